//! Proxies, HTTP authentication, headers and certificates.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use pagehand::{ErrorKind, Event};
use pagehand_testing::{Bench, Response, Site, builder};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use serde_json::json;

use crate::{basic, fenced, header, secret, text_at};

/// Reports once every way to another host has been tried, and a WebSocket to its own.
const LEAKY: &str = "<p>Shop</p><script>\
    const socket = url => new Promise(done => new WebSocket(url).onclose = done);\
    const worker = new Worker(URL.createObjectURL(new Blob([\"new WebSocket('ws://other.test/w').onclose = () => postMessage(1)\"])));\
    window.tried = Promise.allSettled([socket('ws://other.test/'), socket('ws://shop.test/'), fetch('https://other.test/'),\
        fetch('http://127.0.0.1:8/'), new Promise(done => worker.onmessage = done)]).then(() => typeof RTCPeerConnection)</script>";

/// Serves each connection on a thread, for as long as the test's process lives.
fn serve(answer: impl Fn(TcpStream) -> std::io::Result<()> + Send + Sync + 'static) -> u16 {
    let (listener, answer) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(answer));
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = Arc::clone(&answer);
            std::thread::spawn(move || answer(stream));
        }
    });
    port
}

fn answer_with(mut stream: impl Read + Write, html: &str) -> std::io::Result<()> {
    BufReader::new(&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).count();
    write!(
        stream,
        "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{html}",
        html.len()
    )?;
    stream.flush()
}

#[tokio::test]
async fn a_proxy_hears_of_every_host_inside_the_fence_and_of_none_outside() {
    let (bench, proxy) = (Bench::new().await, Site::start());
    proxy.route("http://shop.test/", |request| {
        match header(request, "proxy-authorization") == basic("ana:plum/9") {
            true => Response::page(LEAKY),
            false => Response::page("").status(407).header("Proxy-Authenticate", "Basic realm=\"Proxy\""),
        }
    });
    let through = |address: String| {
        bench
            .browser
            .context()
            .policy(fenced("shop.test"))
            .secrets(secret("pw", "plum/9"))
            .proxy(address)
            .session()
    };
    let session = through(proxy.origin().replace("://", "://ana:$pw@")).await.unwrap();
    assert_eq!(text_at(&session, "http://shop.test/").await, "Shop");
    assert_eq!(session.host().evaluate::<String>("tried").await.unwrap(), "undefined");
    let asked: Vec<_> = proxy.requests().into_iter().map(|request| request.path).collect();
    assert!(
        asked.iter().all(|path| path.contains("shop.test")) && asked.contains(&"shop.test:80".to_owned()),
        "{asked:?}"
    );

    let wrong = through(proxy.origin().replace("://", "://ana:fig@")).await.unwrap();
    let reply = wrong.toolset().call("open", json!({"url": "http://shop.test/"})).await;
    assert!(reply.text().contains("The proxy refused the user name and password"), "{reply}");

    let hosts = Arc::<Mutex<Vec<String>>>::default();
    let seen = Arc::clone(&hosts);
    let socks = serve(move |mut stream| {
        let mut head = [0; 5];
        stream.read_exact(&mut head[..3])?;
        stream.write_all(&[5, 0])?;
        stream.read_exact(&mut head)?;
        let mut name = vec![0; usize::from(head[4]) + 2];
        stream.read_exact(&mut name)?;
        seen.lock().unwrap().push(String::from_utf8_lossy(&name[..name.len() - 2]).into());
        stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        answer_with(stream, LEAKY)
    });
    let session = through(format!("socks5://127.0.0.1:{socks}")).await.unwrap();
    assert_eq!(text_at(&session, "http://shop.test/").await, "Shop");
    session.host().evaluate::<String>("tried").await.unwrap();
    let hosts = hosts.lock().unwrap();
    assert!(hosts.len() >= 2 && hosts.iter().all(|host| host == "shop.test"), "{hosts:?}");
}

#[tokio::test]
async fn logins_and_headers_reach_only_their_secrets_hosts_and_a_401_says_how_to_sign_in() {
    let bench = Bench::with(
        builder()
            .secrets(secret("key", "pear-tree-41"))
            .http_auth("staff", "$key")
            .header("X-Key", "Key $key"),
    )
    .await;
    let site = &bench.site;
    let rota = site.route("/rota", |request| {
        match header(request, "authorization") == basic("staff:pear-tree-41") {
            true => Response::page(format!("<p>Rota, for {}", header(request, "x-key"))),
            false => Response::page("<p>Staff only")
                .status(401)
                .header("WWW-Authenticate", "Basic realm=\"Staff\""),
        }
    });
    assert_eq!(text_at(&bench.session, &rota).await, "Rota, for Key $key");
    let away =
        bench.ok("open", json!({"url": site.respond(Response::redirect(&site.cross_site(&rota)))})).await;
    assert!(away.contains("Staff only") && away.contains("http_auth"), "{away}");
    let back = site.cross_site(&site.respond(Response::redirect(&rota)));
    assert_eq!(text_at(&bench.session, &back).await, "Rota, for", "another host has started this one");
    for request in site.requests().iter().filter(|request| header(request, "host").starts_with("localhost")) {
        assert_eq!((header(request, "x-key"), header(request, "authorization")), ("", ""), "{request:?}");
    }

    let wrong = bench.browser.context().secrets(secret("key", "fig-tree-14")).session().await.unwrap();
    let refused = wrong.open(&rota).await.unwrap();
    assert!(refused.status() == Some(401) && refused.to_string().contains("The server refused"), "{refused}");
}

#[tokio::test]
async fn a_password_in_an_address_reaches_no_event_log_history_or_record() {
    let folder = tempfile::tempdir().unwrap();
    let bench = Bench::with(builder().trace(folder.path()).har(folder.path().join("a.har"))).await;
    let mut events = bench.session.events();
    let page =
        bench.site.route("/", |request| match header(request, "authorization") == basic("ana:plum-9") {
            true => Response::page("<p>Welcome</p><img src=missing.png>"),
            false => Response::page("").status(401).header("WWW-Authenticate", "Basic"),
        });
    let url = page.replace("://", "://ana:plum-9@");
    let mut said = bench.ok("open", json!({"url": url})).await;
    assert!(said.contains("Welcome"));
    said += &bench.ok("batch", json!({"steps": [{"action": "open", "url": url}, {"action": "logs"}]})).await;
    assert!(said.contains("missing.png"));
    for url in ["ana:plum-9@nowhere.test/", "ftp://ana:plum-9@nowhere.test/"] {
        said += bench.call("open", json!({"url": url})).await.text();
    }
    said += &bench.ok("history", json!({})).await;
    bench.session.close().await.unwrap();
    drop(bench);
    let mut decisions = 0;
    while let Some(event) = events.next().await {
        decisions += usize::from(matches!(event, Event::Decision { .. }));
        said += &format!("{event:?}{}", json!(event));
    }
    for file in ["steps.jsonl", "a.har"] {
        said += &std::fs::read_to_string(folder.path().join(file)).unwrap();
    }
    let encoded = basic("ana:plum-9");
    assert!(decisions >= 2 && !said.contains("plum-9") && !said.contains(&encoded), "{said}");
}

#[tokio::test]
async fn an_authority_and_a_servers_own_certificate_are_trusted_and_no_other() {
    let params = |name: &str, is_ca| {
        let mut params = CertificateParams::new([name.to_owned()]).unwrap();
        params.distinguished_name.push(rcgen::DnType::CommonName, format!("{name} {is_ca:?}"));
        params.is_ca = is_ca;
        params
    };
    let authority = params("ca.test", IsCa::Ca(BasicConstraints::Unconstrained));
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let server = |name: &str, is_signed: bool| {
        let (key, params) = (KeyPair::generate().unwrap(), params(name, IsCa::ExplicitNoCa));
        let certificate =
            if is_signed { params.signed_by(&key, &authority) } else { params.self_signed(&key) }.unwrap();
        let key = rustls::pki_types::PrivatePkcs8KeyDer::from(key.serialize_der());
        #[allow(deprecated, reason = "ring is the provider that the library is built with")]
        let config = rustls::ServerConfig::builder().with_no_client_auth();
        let config = Arc::new(config.with_single_cert(vec![certificate.der().clone()], key.into()).unwrap());
        let port = serve(move |stream| {
            let tls = rustls::ServerConnection::new(Arc::clone(&config)).unwrap();
            answer_with(rustls::StreamOwned::new(tls, stream), "<p>Staging")
        });
        (format!("https://localhost:{port}/"), certificate.pem())
    };
    let [signed, own, misnamed, stranger] =
        [("localhost", true), ("localhost", false), ("other.test", true), ("localhost", false)]
            .map(|(name, is_signed)| server(name, is_signed));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("trusted.pem");
    std::fs::write(&file, authority.pem() + &own.1).unwrap();

    let session = builder().trust_cert(file).build().unwrap().context().session().await.unwrap();
    for (url, _) in [signed, own] {
        assert_eq!(text_at(&session, &url).await, "Staging");
    }
    for (url, _) in [misnamed, stranger] {
        let error = session.open(url).await.unwrap_err();
        assert!(
            error.kind() == ErrorKind::NavigationFailed && error.message().contains("ERR_CERT"),
            "{error}"
        );
    }
}
