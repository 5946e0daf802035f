//! No page hands an address to another program.

use std::path::Path;
use std::process::Command;

use pagehand_testing::{Bench, Response, builder, chrome};
use tempfile::TempDir;

use crate::{WITNESS, click, is_told, takes_input};

/// A browser on whose `PATH` these programs come first, and only note in `started` that they were run.
async fn browser_with(folder: &Path, programs: &str) -> Bench {
    // Written by another process, since a file that any of our threads has open for writing cannot be run.
    let script = r#"cd "$0" && mkdir bin
        for name in $1; do printf '#!/bin/sh\necho "$0 $*" >> "%s/started"\n' "$0" > bin/$name; done
        printf '#!/bin/sh\nPATH="%s/bin:$PATH" exec "%s" "$@"\n' "$0" "$2" > browser
        chmod +x bin/* browser"#;
    assert!(
        Command::new("sh")
            .args(["-c", script])
            .arg(folder)
            .arg(programs)
            .arg(chrome())
            .status()
            .unwrap()
            .success()
    );
    Bench::whole(builder().chrome(folder.join("browser"))).await
}

fn started(folder: &Path) -> String {
    std::fs::read_to_string(folder.join("started")).unwrap_or_default()
}

/// With `xdg-settings` replaced, this is what holds on any system and in an attached browser.
#[tokio::test]
async fn a_navigation_to_another_scheme_never_reaches_the_system() {
    let folder = TempDir::new().unwrap();
    let bench = browser_with(folder.path(), "xdg-settings xdg-email xdg-open").await;
    let redirect = bench.site.respond(Response::redirect("chat://room"));
    let button = |script: &str| format!("<button onclick=\"{script}\">Go</button>");
    let frame = |url: &str| {
        button(&format!("f=document.createElement('iframe');f.src='{url}';document.body.append(f)"))
    };
    let inner = bench.site.cross_site(&bench.site.page("<script>location='inner:1'</script>"));
    let cases = [
        ("tel:", "<a href=tel:5550100>Go</a>".to_owned()),
        (
            "mailto:",
            "<a href=mailto:a@example.test target=_blank onclick=event.stopPropagation()>Go</a>".to_owned(),
        ),
        ("sms:", "<form action=sms:1><button>Go</button></form>".to_owned()),
        ("news:", "<form action=news:1 target=_blank><button>Go</button></form>".to_owned()),
        ("mailto:", button("location='mailto:a@example.test'")),
        ("call:", button("window.open('call://1')")),
        ("meet:", frame("meet://1")),
        ("inner:", frame(&inner)),
        ("chat:", frame(&redirect)),
        ("chat:", format!("<a href={redirect}>Go</a>")),
        ("chat:", format!("<a href={redirect} target=_blank>Go</a>")),
    ];
    for (scheme, html) in cases {
        println!("{html}");
        bench.show(format!("{html}{WITNESS}")).await;
        is_told(&bench, click(&bench, "Go").await, scheme).await;
        takes_input(&bench).await;
    }
    let opened =
        bench.show(format!("{WITNESS}<meta http-equiv=refresh content='0;url=mailto:a@example.test'>")).await;
    is_told(&bench, opened, "mailto:").await;
    takes_input(&bench).await;
    let refusal = bench.call("open", serde_json::json!({"url": redirect})).await;
    assert!(
        refusal.text().contains("error[denied]") && refusal.text().contains("chat:"),
        "{}",
        refusal.text()
    );
    takes_input(&bench).await;
    assert_eq!(started(folder.path()), "");
}

#[tokio::test]
async fn what_no_script_can_cancel_is_dropped_by_a_launched_browser() {
    let folder = TempDir::new().unwrap();
    let bench = browser_with(folder.path(), "xdg-email xdg-open").await;
    for scheme in ["mailto:", "meet:"] {
        // A page with no origin gets no `navigate` event.
        let page = format!(
            "data:text/html,<button onclick=\"location='{scheme}a'\">Go</button><input aria-label=Note>"
        );
        bench.ok("open", serde_json::json!({"url": page})).await;
        is_told(&bench, click(&bench, "Go").await, scheme).await;
        bench.ok("fill", serde_json::json!({"text": "Note", "value": "still here"})).await;
    }
    bench.show(WITNESS).await;
    takes_input(&bench).await;
    assert_eq!(started(folder.path()), "");
}

#[tokio::test]
async fn a_link_that_the_page_handles_itself_is_left_to_it() {
    let bench = Bench::new().await;
    bench.show("<a href=tel:1 onclick=\"hit(event.defaultPrevented);return false\">Call</a>").await;
    assert!(!click(&bench, "Call").await.contains("Not followed"));
    bench.saw(&["false"]).await;
}
