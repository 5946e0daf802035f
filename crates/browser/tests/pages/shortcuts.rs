//! What spares work must not change an answer.

use std::sync::{Arc, Mutex};

use pagehand_testing::{Bench, Response};
use serde_json::json;

const STYLED: &str = include_str!("styled.html");

async fn names(bench: &Bench) -> Vec<String> {
    let snapshot = bench.session.snapshot().await.unwrap();
    snapshot.entries().iter().map(|entry| entry.name().to_owned()).collect()
}

#[tokio::test]
async fn a_style_counts_however_it_reaches_an_element() {
    let bench = Bench::new().await;
    let sheet = |rules: &str| bench.site.cross_site(&bench.site.respond(Response::of("text/css", rules)));
    let rules = ".far { cursor: pointer } .far-veiled { visibility: hidden }";
    let [cross_origin, imported] =
        [sheet(rules), sheet(&format!("@import '{}';", sheet(rules)))].map(|address| {
            format!("<link rel=stylesheet href={address}><p class=far>yes far<p class=far-veiled>unseen")
        });
    let rules_for_all = [
        "",
        &cross_origin,
        &imported,
        "<style>@scope (#s) { :scope > * { cursor: pointer } }</style><div id=s><p>yes scope</p></div>",
        "<style>@scope (#s) { cursor: pointer }</style><p id=s>yes scope</p>",
        "<style>#d::details-content { cursor: pointer }</style><details id=d open><p>yes part</p></details>",
        "<style>#n { &::before { content: 'yes ' } }</style><button id=n>nested</button>",
        "<style>*|ins { cursor: pointer }</style><ins>yes namespace</ins>",
    ];
    for more in rules_for_all {
        bench.show(format!("{STYLED}{more}")).await;
        let (names, text) = (names(&bench).await, bench.read().await);
        assert!(names.iter().all(|name| name.starts_with("yes")), "{names:?}");
        assert_eq!(names.len(), 42 + usize::from(!more.is_empty()), "{names:?}");
        assert!(!text.contains("unseen"), "{text}");
    }
}

/// A page that runs a script when it is told to, between two calls and with no action behind it.
struct Puppet {
    bench: Bench,
    order: Arc<Mutex<String>>,
}

impl Puppet {
    async fn show(html: &str) -> Self {
        let (bench, order) = (Bench::new().await, Arc::<Mutex<String>>::default());
        let given = Arc::clone(&order);
        bench.site.route("/order", move |_| {
            Response::of("text/plain", std::mem::take(&mut *given.lock().unwrap()))
        });
        bench.site.route("/frame", |_| Response::page("<a href=inner>Inner</a>"));
        let obey = "setInterval(async () => { const order = await (await fetch('/order')).text();
            if (order) eval(order), hit('done') }, 30)";
        bench.show(format!("{html}<script>{obey}</script>")).await;
        Self { bench, order }
    }

    async fn run(&self, script: &str) {
        script.clone_into(&mut self.order.lock().unwrap());
        self.bench.saw(&["done"]).await;
    }
}

#[tokio::test]
async fn a_second_list_shows_what_changed_with_no_mutation() {
    let page = Puppet::show(
        "<style>#a { color: red }</style><p id=a>Ruled</p><p id=b>Heard</p><div id=c>Host</div><input id=d aria-label=D>
         <div id=e style='height:30px;overflow:hidden'><div style='height:3000px'></div><button>Far</button></div>
         <div role=button><div id=g style='height:30px;overflow:auto'><div style='height:3000px'></div><a href=#>Deep</a></div></div>
         <iframe id=f srcdoc='<style>button { display: none }</style><button>Framed</button>'></iframe>
         <iframe id=h srcdoc='<style>@media (min-width: 500px) { p { cursor: pointer } }</style><p>Widened'></iframe>",
    )
    .await;
    for (script, news) in [
        ("document.styleSheets[0].cssRules[0].style.cursor = 'pointer'", "clickable \"Ruled\""),
        ("b.addEventListener('click', () => {})", "clickable \"Heard\""),
        ("c.attachShadow({ mode: 'closed' }).innerHTML = '<p>Shut</p>'", "[unread: closed shadow root]"),
        ("d.value = 'typed'", "value=\"typed\""),
        ("e.scrollTop = 9000", "button \"Far\"\n"),
        ("g.scrollTop = 9000", "link \"Deep\"\n"),
        ("f.contentDocument.styleSheets[0].deleteRule(0)", "button \"Framed\""),
        ("h.width = 600", "clickable \"Widened\""),
    ] {
        page.bench.list().await;
        let before = page.bench.list().await;
        assert!(!before.contains(news), "{before}");
        page.run(script).await;
        let after = page.bench.list().await;
        assert!(after.contains(news), "{script}: {after}");
    }
}

#[tokio::test]
async fn kept_markup_gives_way_to_a_change_wherever_it_was_made() {
    let part = |id| format!("<div id={id}><p><span>Part {id}</span></p></div>");
    let parts = ["a", "b", "c", "d", "e", "f"].map(part).concat();
    let page =
        Puppet::show(&format!("<style>.hand {{ cursor: pointer }}</style>{parts}<div id=host></div>")).await;
    let arm = "part.querySelector('span').role = 'button'";
    // The last two changes are made after a pause, where no observer sees them.
    let later = format!("setTimeout(() => {{ {arm}; back(); hit('done') }}); throw 0");
    for (id, script) in [
        ("a", arm.to_owned()),
        ("b", "part.firstChild.className = 'hand'".to_owned()),
        ("c", "part.firstChild.innerHTML = '<button>Part c</button>'".to_owned()),
        ("d", format!("for (let n = 0; n < 3000; n++) host.title = n; {arm}")),
        ("e", format!("part.remove(); const back = () => document.body.append(part); {later}")),
        (
            "f",
            format!("host.attachShadow({{ mode: 'open' }}).append(part); const back = () => {{}}; {later}"),
        ),
    ] {
        let name = format!("Part {id}");
        assert!(!names(&page.bench).await.contains(&name));
        page.run(&format!("const part = {id}; {script}")).await;
        assert!(names(&page.bench).await.contains(&name), "{script}");
    }
}

#[tokio::test]
async fn the_next_chunk_shows_what_changed_with_no_mutation() {
    let page = Puppet::show(
        "<style>#a { display: none }</style><p>Start</p><p id=a>Ruled</p><input id=b><input id=c type=checkbox>
         <a href=next>Next</a><div id=d>Host</div><div id=e><template shadowrootmode=open>Old</template></div>
         <iframe id=f src=/frame></iframe>",
    )
    .await;
    let rest = async || page.bench.ok("read", json!({"offset": 5, "controls": false})).await;
    for (script, news) in [
        ("document.styleSheets[0].deleteRule(0)", "Ruled"),
        ("b.value = 'typed'", "typed"),
        ("c.checked = true", "[x]"),
        ("history.pushState(0, '', '/moved/')", "/moved/next"),
        ("f.contentWindow.history.pushState(0, '', '/framed/')", "/framed/inner"),
        ("d.attachShadow({ mode: 'open' }).innerHTML = 'Shadowed'", "Shadowed"),
        ("e.shadowRoot.firstChild.data = 'New'", "New"),
    ] {
        rest().await;
        let before = rest().await;
        assert!(!before.contains(news), "{before}");
        page.run(script).await;
        let after = rest().await;
        assert!(after.contains(news), "{script}: {after}");
    }
}

#[tokio::test]
async fn a_look_that_waits_for_a_busy_page_shows_what_it_did_meanwhile() {
    for tool in ["snapshot", "read"] {
        let page = Puppet::show("<style>a { display: none }</style><p>Start</p><a href=#>Ruled</a>").await;
        page.bench.ok(tool, json!({})).await;
        assert!(!page.bench.ok(tool, json!({})).await.contains("Ruled"));
        // It says that it is done before it is, and throws so as not to say so again.
        let slowly = "hit('done'); for (const end = Date.now() + 1000; Date.now() < end;);
            document.styleSheets[0].deleteRule(0); throw 0";
        page.run(slowly).await;
        let after = page.bench.ok(tool, json!({})).await;
        assert!(after.contains("Ruled"), "{tool}: {after}");
    }
}

#[tokio::test]
async fn a_page_in_quirks_mode_with_no_scrolling_element_scrolls_and_is_seen_to() {
    let bench = Bench::new().await;
    let page = "<style>html, body { overflow-x: hidden }</style><div style='height:3000px'></div><button>Far</button>";
    bench.ok("open", json!({"url": bench.site.respond(Response::of("text/html", page))})).await;
    assert_eq!(bench.list().await, "[1] button \"Far\" offscreen");
    bench.ok("scroll", json!({"to": "bottom"})).await;
    assert_eq!(bench.list().await, "[1] button \"Far\"");
}

#[tokio::test]
async fn text_with_no_box_of_its_own_is_news_only_once_it_is_unfolded() {
    let bench = Bench::new().await;
    bench
        .show("<details><summary>More</summary><div style='display:contents'>Unfolded</div></details>")
        .await;
    let reply = bench.ok("click", json!({"text": "More"})).await;
    assert!(reply.contains("Unfolded"), "{reply}");
}
