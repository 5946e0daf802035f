//! Contexts keep their settings to themselves.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::join_all;
use pagehand::procedures::MemoryStore;
use pagehand::{Browser, ColorScheme, ErrorKind, Notice, Policy, Question, Secrets, Target};
use pagehand_testing::{Bench, Response, Site, builder};
use serde_json::json;

use crate::{basic, fenced, header, secret};

/// A proxy that wants one login, and plays the shop itself.
fn shop_behind_proxy(user: String) -> Site {
    let proxy = Site::start();
    for path in ["/", "/in"] {
        let user = user.clone();
        proxy.route(&format!("http://shop.test{path}"), move |request| {
            if header(request, "proxy-authorization") != basic(&format!("{user}:via-{user}")) {
                return Response::page("").status(407).header("Proxy-Authenticate", "Basic realm=\"Proxy\"");
            }
            match request.body.strip_prefix("pw=") {
                Some(_) => Response::redirect("/").header("Set-Cookie", &format!("user={user}")),
                None => Response::page(format!(
                    "<p id=who>{} <script>document.write(navigator.language)</script></p>\
                     <form method=post action=/in><input type=password name=pw aria-label=Password><button>Enter</button></form>",
                    header(request, "cookie")
                )),
            }
        });
    }
    proxy
}

#[tokio::test(flavor = "multi_thread")]
async fn sixteen_contexts_at_once_share_no_login_approval_secret_or_proxy() {
    let browser = builder().timeout(Duration::from_secs(300)).launch().await.unwrap();
    let visit = async |number: usize| {
        let (user, locale) = (format!("user{number:02}"), ["de-DE", "fr-FR", "ja-JP"][number % 3]);
        let (proxy, asked) = (shop_behind_proxy(user.clone()), Arc::<Mutex<Vec<Question>>>::default());
        let mut secrets = Secrets::none();
        secrets.insert("password", format!("pear-{user}"), ["http://shop.test"]).unwrap();
        let questions = Arc::clone(&asked);
        let policy = if number.is_multiple_of(2) {
            Policy::standard().only("shop.test".parse().unwrap())
        } else {
            Policy::standard()
        };
        let context =
            browser.context().policy(policy).secrets(secrets).locale(locale).approver(move |question| {
                questions.lock().unwrap().push(question);
                async { true }
            });
        let address = proxy.origin().replace("://", &format!("://{user}:via-{user}@"));
        let session = context.proxy(address).session().await.unwrap();

        let url = format!("http://shop.test/?n={number}");
        session.open(&url).await.unwrap();
        let signed_in = session
            .run(pagehand::action::Fill::new(Target::text("Password"), "$password").submit(true))
            .await
            .unwrap();
        assert!(signed_in.text().starts_with(&format!("user={user} {locale}")), "{signed_in}");
        let asked: Vec<_> = asked.lock().unwrap().iter().map(|question| json!(question)).collect();
        assert_eq!(asked, [json!({"kind": "open", "url": url, "by_page": false, "session": session.id()})]);
        (session, proxy, user)
    };
    for (_session, proxy, user) in join_all((0..16).map(visit)).await {
        let posted: Vec<_> = proxy
            .requests()
            .into_iter()
            .filter(|request| request.method == "POST")
            .map(|request| request.body)
            .collect();
        assert_eq!(posted, [format!("pw=pear-{user}")]);
        for request in proxy.requests() {
            assert!(
                ["", &basic(&format!("{user}:via-{user}"))]
                    .contains(&header(&request, "proxy-authorization"))
            );
            assert!(["", &format!("user={user}")].contains(&header(&request, "cookie")));
        }
    }
}

#[tokio::test]
async fn a_device_holds_in_frames_and_popups_and_not_in_the_next_context() {
    const TELL: &str = "<meta name=viewport content=width=device-width><script>hit([navigator.userAgent, navigator.language, \
        (1234.5).toLocaleString(), new Date(0).getHours(), devicePixelRatio, navigator.maxTouchPoints > 0, \
        ...['prefers-color-scheme: dark', 'pointer: coarse'].map(query => matchMedia(`(${query})`).matches)].join(' '))</script>";
    const PHONE: &str = "Phone/1 de-DE 1.234,5 9 3 true true true";
    let bench = Bench::with(builder().user_agent("Desk/1").locale("en-GB").timezone("UTC")).await;
    let context =
        bench.browser.context().viewport(390, 844).scale(3.0).mobile(true).color_scheme(ColorScheme::Dark);
    let phone = context.user_agent("Phone/1").locale("de_DE").timezone("Asia/Tokyo").session().await.unwrap();
    let told = bench.site.route("/told", |_| Response::page(TELL));
    let other_site = bench.site.cross_site(&told);

    let page = format!("{TELL}<iframe src={other_site}></iframe><a href={other_site} target=_blank>More</a>");
    phone.open(bench.site.page(page)).await.unwrap();
    bench.saw(&[PHONE, PHONE]).await;
    phone.click(Target::text("More")).await.unwrap();
    bench.saw(&[PHONE]).await;
    assert_eq!(phone.host().evaluate::<(u32, u32)>("[innerWidth, screen.height]").await.unwrap(), (390, 844));
    for request in bench.site.requests().iter().filter(|request| request.path == "/told") {
        assert_eq!(
            (header(request, "user-agent"), header(request, "accept-language")),
            ("Phone/1", "de-DE,de;q=0.9")
        );
    }

    // A page with no viewport tag is zoomed out, and one that is too wide is panned.
    let far = "<button style='position:absolute;left:1500px;top:2500px' onclick=hit('far')>Far</button>";
    for head in ["", "<meta name=viewport content='width=device-width,initial-scale=1'>"] {
        phone
            .open(bench.site.page(format!("{head}<button onclick=hit('near')>Near</button>{far}")))
            .await
            .unwrap();
        phone.click(Target::text("Far")).await.unwrap();
        let pan = "document.querySelector('button + button').scrollIntoView(); visualViewport.offsetLeft";
        assert_eq!(phone.host().evaluate::<f64>(pan).await.unwrap() > 0.0, !head.is_empty());
        for name in ["Far", "Near"] {
            phone.click(Target::text(name)).await.unwrap();
        }
        bench.saw(&["far", "far", "near"]).await;
    }

    bench.browser.context().session().await.unwrap().open(told).await.unwrap();
    bench.saw(&["Desk/1 en-GB 1,234.5 0 1 false false false"]).await;
    let lost = bench.browser.context().timezone("Mars/Olympus").session().await.unwrap();
    assert!(lost.open(other_site).await.unwrap_err().message().contains("\"Mars/Olympus\" is unknown"));
}

#[tokio::test]
async fn folders_stores_and_fences_are_a_contexts_own_and_a_policy_does_not_lift_the_browsers_fence() {
    let (folder, site) = (tempfile::tempdir().unwrap(), Site::start());
    let browser = builder().policy(fenced("127.0.0.1")).build().unwrap();
    let file = site
        .respond(Response::of("text/csv", "a,b").header("Content-Disposition", "attachment; filename=a.csv"));
    let page = site.page(format!("<a href={file}>Export</a>"));
    let context =
        browser.context().policy(Policy::trusted()).download_dir(folder.path()).upload_root(folder.path());
    let ada = context.store(MemoryStore::new()).session().await.unwrap();
    let bob = browser.context().policy(fenced("localhost")).session().await.unwrap();

    assert_eq!(ada.open(site.cross_site(&page)).await.unwrap_err().kind(), ErrorKind::Denied);
    assert_eq!(bob.open(&page).await.unwrap_err().kind(), ErrorKind::Denied);
    ada.open(&page).await.unwrap();
    bob.open(site.cross_site(&site.page(format!("<a href={}>Export</a>", site.cross_site(&file)))))
        .await
        .unwrap();
    ada.click(Target::text("Export")).await.unwrap();
    assert_eq!(ada.host().download(Duration::from_secs(60)).await.unwrap(), folder.path().join("a.csv"));
    let cancelled = bob.click(Target::text("Export")).await.unwrap();
    assert_eq!(cancelled.notices(), [Notice::DownloadCancelled("a.csv".to_owned())]);
    assert_eq!(bob.host().download(Duration::from_secs(60)).await.unwrap_err().kind(), ErrorKind::Denied);

    let can_upload = |session: &pagehand::Session| {
        session.toolset().tools().iter().any(|tool| tool.name() == "browser_upload")
    };
    assert_eq!([&ada, &bob].map(can_upload), [true, false]);
    let procedure = json!({"name": "look", "description": "Reads the page.", "steps": [{"action": "read"}]});
    assert_eq!(ada.toolset().call("store_procedure", procedure).await.error(), None);
    assert_eq!(bob.run_procedure("look").await.unwrap_err().kind(), ErrorKind::NotFound);
    ada.run_procedure("look").await.unwrap();
}

#[tokio::test]
async fn a_bad_setting_is_named_with_no_flag_and_no_password() {
    let browser = Browser::builder().secrets(secret("key", "plum-9")).build().unwrap();
    let (context, here) = (|| browser.context(), env!("CARGO_MANIFEST_DIR"));
    for (context, words) in [
        (context().viewport(0, 800), "viewport"),
        (context().scale(f64::NAN), "scale"),
        (context().locale("de-DE.UTF-8"), "no locale"),
        (context().user_agent("a\r\nX: 1"), "user agent"),
        (context().proxy("ftp://ana:plum-9@host"), "proxy"),
        (context().proxy("socks5://ana:plum-9@host"), "SOCKS"),
        (context().proxy("http://ana:$key@elsewhere.test"), "proxy's host"),
        (context().http_auth("ana", "plum-9"), "must name one of the secrets"),
        (context().secrets(Secrets::none()).header("X-Key", "$key"), "X-Key"),
        (context().save_state(here), "not a file"),
        (context().trace(""), "path"),
        (context().cdp_target("1").proxy("host:1"), "adopted tab"),
    ] {
        let error = context.session().await.unwrap_err().to_string();
        assert!(error.contains(words) && !error.contains("plum") && !error.contains("--"), "{error}");
    }
}

#[tokio::test]
async fn a_launch_error_has_its_source_and_names_no_flag() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    for builder in [
        builder().chrome("/no/such/browser"),
        builder().isolated(false).data_dir(file),
        builder().trust_cert("/no/such.pem"),
    ] {
        let error = builder.launch().await.unwrap_err();
        assert!(
            std::error::Error::source(&error).is_some_and(|source| source.is::<std::io::Error>()),
            "{error}"
        );
        assert!(!error.to_string().contains("--"), "{error}");
    }
}

#[tokio::test]
async fn a_profile_in_use_is_a_typed_notice_or_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let saved = || builder().isolated(false).data_dir(folder.path());
    let first = saved().require_profile(true).launch().await.unwrap();
    let refusal = saved().require_profile(true).launch().await.unwrap_err();
    assert!(
        refusal.kind() == ErrorKind::BrowserUnavailable && refusal.message().contains("in use"),
        "{refusal}"
    );
    let second = Bench::with(saved()).await;
    assert_eq!(second.session.open("data:text/html,a").await.unwrap().notices(), [Notice::ProfileInUse]);
    first.close().await.unwrap();
}
