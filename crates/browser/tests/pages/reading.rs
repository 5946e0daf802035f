use pagehand::{ErrorKind, Reach};
use pagehand_testing::{Bench, Response, builder};
use serde_json::json;

use crate::shadow;

#[tokio::test]
async fn a_page_becomes_markdown() {
    let bench = Bench::new().await;
    bench.show(include_str!("structure.html")).await;
    insta::assert_snapshot!(bench.read().await.replace(&bench.site.origin(), "http://site"));
}

#[tokio::test]
async fn only_what_a_person_can_see_is_read() {
    let bench = Bench::new().await;
    for (html, expected) in [
        ("<p hidden>no</p><p style=visibility:hidden>no<b style=visibility:visible>yes</b>", "yes"),
        ("<details><summary>yes</summary>no<p>no</details><dialog>no</dialog><noscript>no</noscript>", "yes"),
        (
            "<div hidden=until-found>no</div><div style=content-visibility:hidden><p>no</div><p aria-hidden=true>yes",
            "yes",
        ),
        (
            "<div style=height:9000px></div><section style=content-visibility:auto><p>yes<p hidden>no</section>",
            "yes",
        ),
        ("<div style='height:0;overflow:hidden'><p style=position:fixed>yes</div>", "yes"),
        ("<p style='color:transparent;background:red;background-clip:text'>yes", "yes"),
        ("<p style=font-size:0><b style=font-size:16px>yes</b>", "yes"),
        (
            "<form><input type=hidden name=firstChild><input type=hidden name=lastChild><input type=hidden name=localName>yes</form>",
            "yes",
        ),
        ("<iframe style=visibility:hidden srcdoc=no></iframe>yes", "yes"),
        ("<div style=opacity:0><p>no</div>", "[unread: transparent text]"),
        ("<p style=color:transparent>no", "[unread: transparent text]"),
        ("<p style=filter:opacity(0)>no", "[unread: transparent text]"),
        ("<p style=clip-path:inset(100%)>no", "[unread: zero-size text]"),
        ("<p style=font-size:0>no", "[unread: zero-size text]"),
        ("<div style='height:0;overflow:hidden'>no</div>", "[unread: zero-size text]"),
        ("<p style='transform:scale(0)'>no", "[unread: zero-size text]"),
        ("<iframe width=0 height=0 style=border:0 srcdoc=no></iframe>", "[unread: zero-size text]"),
    ] {
        bench.show(html).await;
        assert_eq!(bench.read().await, expected, "{html}");
    }
}

#[tokio::test]
async fn what_cannot_be_read_is_declared_unless_the_host_opens_it() {
    for (reach, expected) in [
        (
            Reach::Page,
            [
                "[unread: cross-origin frame",
                "[unread: cross-origin frame",
                "[unread: closed shadow root",
                "slotted",
                "[unread: closed shadow root",
                "[unread: canvas",
                "[unread: video",
            ],
        ),
        (
            Reach::All,
            ["foreign", "foreign", "sealed", "slotted", "bare", "[unread: canvas", "[unread: video"],
        ),
    ] {
        let bench = Bench::with(builder().reach(reach)).await;
        let frame = bench.site.page("<p>foreign");
        let closed = shadow("closed", "<p>sealed</p><slot name=s></slot>", "<p slot=s>slotted</p>unassigned");
        let text_only =
            "<x-note id=n></x-note><script>n.attachShadow({mode:'closed'}).append('bare')</script>";
        let frames = format!(
            "<div><iframe src={}></iframe></div><div><iframe sandbox src={frame}></iframe></div>",
            bench.site.cross_site(&frame)
        );
        bench
            .show(format!(
                "{frames}{closed}<div>{text_only}</div><div><canvas></canvas></div><video></video>"
            ))
            .await;
        let text = bench.read().await;
        let lines: Vec<_> = text.lines().filter(|line| !line.is_empty()).collect();
        assert!(
            lines.len() == expected.len()
                && lines.iter().zip(expected).all(|(line, start)| line.starts_with(start)),
            "{text}"
        );
    }
}

#[tokio::test]
async fn the_page_can_neither_see_nor_fool_the_reader() {
    let bench = Bench::new().await;
    bench
        .show(
            "<p>honest</p><div onclick=''>Tile</div><input aria-label=Town value=Lund><script>onload=()=>{
            new MutationObserver(()=>hit('mutated')).observe(document,{subtree:true,attributes:true,childList:true});
            Document.prototype.querySelectorAll=JSON.stringify=window.getComputedStyle=()=>hit('hooked')}</script>",
        )
        .await;
    let before = bench.site.requests().iter().filter(|request| request.path != "/favicon.ico").count();
    assert_eq!(bench.read().await, "honest\n\nTile\n[Lund]");
    assert_eq!(bench.list().await, "[1] clickable \"Tile\"\n[2] textbox \"Town\" value=\"Lund\"");
    bench.ok("forms", json!({})).await;
    assert_eq!(bench.site.requests().iter().filter(|request| request.path != "/favicon.ico").count(), before);
}

#[tokio::test]
async fn chunks_and_searches_lose_nothing() {
    let bench = Bench::new().await;
    bench
        .show(
            (0..1500)
                .map(|n| format!("<h2>Part {n}</h2><p>w{n}w 日本語 👩‍👩‍👧 <a href=/l{n}>link</a>"))
                .collect::<String>(),
        )
        .await;
    let (mut joined, mut offset) = (String::new(), Some(0));
    while let Some(next) = offset {
        let chunk = bench.session.read().offset(next).await.unwrap();
        assert!(chunk.to_string().chars().count() <= 20_000);
        joined += chunk.markdown();
        offset = chunk.next_offset();
    }
    assert_eq!(joined, bench.read().await);
    let found = bench.session.read().find("W1499w").await.unwrap();
    assert!(found.markdown().starts_with("## Part 1499\n\nw1499w"), "{found}");
    let links = bench.session.links().await.unwrap();
    assert_eq!((links.total(), links.next_offset()), (1500, Some(links.links().len())));
}

#[tokio::test]
async fn odd_responses_are_read_or_explained() {
    let bench = Bench::new().await;
    let open = async |response| bench.call("open", json!({"url": bench.site.respond(response)})).await;
    assert!(
        open(Response::of("text/html; charset=windows-1252", &b"Caf\xe9"[..])).await.text().contains("Café")
    );
    assert!(open(Response::of("text/plain", "a <b> c")).await.text().contains("a <b> c"));
    assert!(
        open(Response::of("application/json", r#"{"total": 12}"#)).await.text().contains(r#""total": 12"#)
    );
    assert!(open(Response::of("application/xml", "<a><b>leaf</b></a>")).await.text().contains("leaf"));
    assert!(
        open(Response::of(
            "image/svg+xml",
            r#"<svg xmlns="http://www.w3.org/2000/svg"><text y="20">drawn</text></svg>"#
        ))
        .await
        .text()
        .contains("drawn")
    );
    assert!(open(Response::of("application/pdf", "%PDF-1.4")).await.text().contains("[unread:"));
    assert!(
        open(Response::page("<script>document.write('Half \\ud800 pair')</script>"))
            .await
            .text()
            .contains("Half \u{fffd} pair")
    );
    assert!(open(Response::page("Gone").status(410)).await.text().contains("410"));
    assert!(open(Response::of("text/html", "").status(503)).await.text().contains("503"));
    assert_eq!(
        open(Response::of("text/html", "").status(204)).await.error(),
        Some(ErrorKind::NavigationFailed)
    );
}

#[tokio::test]
async fn wrong_calls_are_explained() {
    let bench = Bench::whole(builder()).await;
    assert!(bench.refused("read", json!({}), ErrorKind::InvalidInput).await.contains("browser_open"));
    bench.show("<button>Twin</button><button>Twin</button>").await;
    bench.refused("read", json!({"selector": "p["}), ErrorKind::InvalidInput).await;
    bench.refused("read", json!({"offset": 999}), ErrorKind::InvalidInput).await;
    bench.refused("snapshot", json!({"offset": u64::MAX}), ErrorKind::InvalidInput).await;
    bench.refused("click", json!({"ref": 99}), ErrorKind::NotFound).await;
    bench.refused("back", json!({}), ErrorKind::NotFound).await;
    assert!(
        bench
            .refused("click", json!({"text": "Twine"}), ErrorKind::NotFound)
            .await
            .contains("[1] button \"Twin\"")
    );
    assert!(
        bench
            .refused("click", json!({"text": "Twin"}), ErrorKind::Ambiguous)
            .await
            .contains("[2] button \"Twin\"")
    );
    let missing = builder().chrome("/no/such/browser").launch().await.unwrap_err();
    assert!(
        missing.kind() == ErrorKind::BrowserUnavailable && missing.message().contains("/no/such/browser"),
        "{missing}"
    );
}
