//! Times a list, a click and a whole read of pages of several shapes, beside two things that
//! Chromium itself does: its accessibility tree, and the least that any list can cost.
//!
//! `pages [NAME…]` measures only the pages whose names contain one of the arguments.

use std::time::Instant;

use pagehand::{Session, Target};
use pagehand_benches::{DOC_PAGES, Nudger, PROBE, median, milliseconds, npm_install, serve_docs};
use pagehand_testing::{Bench, Raw};
use serde_json::json;

const ROUNDS: usize = 7;

/// Finds the visible controls, measures them, and sends 150.
const BARE_SCAN: &str = "JSON.stringify([...document.querySelectorAll('a[href],button,input,select,textarea,summary,[role],[tabindex]')]
    .filter(e => e.checkVisibility()).map(e => [e, e.getBoundingClientRect().y]).slice(0, 150).map(([e, y]) => [e.textContent, y]))";

const SHADOW_ROOTS: &str = "<script>customElements.define('x-row', class extends HTMLElement { constructor() { super();
    this.attachShadow({mode: 'open'}).innerHTML = '<style>p{margin:2px}</style><p><slot></slot> <button>Open</button>' } })
    document.write(Array.from({length: 3000}, (_, n) => `<x-row>Record ${n}</x-row>`).join(''))</script>";

/// A thousand rows, drawn again ten times a second for the sake of a clock.
const REACT_APP: &str = "<div id=app></div><script src=/npm/react/umd/react.production.min.js></script>
    <script src=/npm/react-dom/umd/react-dom.production.min.js></script><script>const h = React.createElement;
    function App() {
      const [ticks, set] = React.useState(0);
      React.useEffect(() => { setInterval(() => set((ticks) => ticks + 1), 100) }, []);
      return [h('p', {key: 'clock'}, `Tick ${ticks}`), ...Array.from({length: 1000}, (_, n) =>
        h('div', {key: n}, h('span', {onClick() {}}, `Order ${n}`), h('button', {onClick() {}}, 'Open')))];
    }
    ReactDOM.createRoot(app).render(h(App))</script>";

#[tokio::main]
async fn main() {
    let Bench { session, browser, site, .. } = Bench::new().await;
    let (docs, nudger) = (serve_docs(&site), Nudger::new(&site));
    site.folder("/npm/", npm_install("npm-react", &["react@18.3.1", "react-dom@18.3.1"]));
    let rows: String =
        (0..5000).map(|n| format!("<tr><td>INV-{n}<td>Acme<td><a href=/{n}>Open</a>")).collect();
    let shapes = [
        ("long table", format!("<table>{rows}</table>")),
        ("shadow roots", SHADOW_ROOTS.into()),
        ("busy React app", REACT_APP.into()),
    ];
    let doc_pages = DOC_PAGES.map(|(name, path)| (name, format!("{docs}{path}")));
    let mut pages = Vec::from(doc_pages);
    pages.extend(shapes.map(|(name, html)| (name, site.page(format!("{PROBE}{html}")))));
    let names: Vec<_> = std::env::args().skip(1).collect();
    if let Some(unknown) = names.iter().find(|part| !pages.iter().any(|(name, _)| name.contains(*part))) {
        let known: Vec<_> = pages.iter().map(|(name, _)| name).collect();
        eprintln!("No page has {unknown:?} in its name. The pages are {known:?}.");
        std::process::exit(2);
    }
    pages.retain(|(name, _)| names.is_empty() || names.iter().any(|part| name.contains(part)));

    println!(
        "| Page | Entries | List | Bare scan | `getFullAXTree` | Click | Whole read | Read in chunks | Whole list |\n|---|---|---|---|---|---|---|---|---|"
    );
    let mut raw = Raw::launch();
    for (name, url) in pages {
        raw.open(&url, "document.querySelectorAll('*').length > 300");
        let mut time = |rounds, method, params: serde_json::Value| {
            let sample = |_| {
                let start = Instant::now();
                assert!(raw.send(method, params.clone()).len() > 60, "{method} gave nothing");
                milliseconds(start)
            };
            median(&(0..rounds).map(sample).collect::<Vec<_>>())
        };
        let scan = time(ROUNDS, "Runtime.evaluate", json!({"expression": BARE_SCAN}));
        let tree = time(3, "Accessibility.getFullAXTree", json!({}));
        // The tree stays on once asked for, and a busy page would take a core.
        raw.open("about:blank", "true");

        session.open(url).await.unwrap();
        let [list, click, read] = measure(&session, &nudger).await;
        let chunks = read_in_chunks(&session, &nudger).await;
        nudger.nudge(0);
        let (start, mut offset, mut entries, mut calls, mut bytes) = (Instant::now(), Some(0), 0, 0, 0);
        while let Some(next) = offset {
            let page = session.snapshot().offset(next).await.unwrap();
            (offset, entries, calls, bytes) = (
                page.next_offset(),
                entries + page.entries().len(),
                calls + 1,
                bytes + page.to_string().len(),
            );
        }
        let whole = format!("{:.0} ms, {calls} calls, {} KB", milliseconds(start), bytes / 1000);
        println!(
            "| {name} | {entries} | {list:.0} ms | {scan:.0} ms | {tree:.0} ms | {click:.0} ms | {read:.0} ms | {chunks} | {whole} |"
        );
    }
    browser.close().await.expect("the browser closes");
}

/// The median list, click and read. Each list is of a page that has just changed.
async fn measure(session: &Session, nudger: &Nudger) -> [f64; 3] {
    let probe = session.snapshot().target(Target::text("Probe")).await.unwrap().entries()[0].reference();
    let mut samples: [Vec<f64>; 3] = Default::default();
    for round in 1..=ROUNDS {
        let added = format!("Added{round}");
        let start = Instant::now();
        assert!(session.click(probe).await.unwrap().to_string().contains(&added));
        samples[1].push(milliseconds(start));
        let nudged = nudger.nudge(round);
        let start = Instant::now();
        assert!(session.snapshot().await.unwrap().to_string().contains(&nudged));
        samples[0].push(milliseconds(start));
        let start = Instant::now();
        assert!(session.read().limit(10_000_000).await.unwrap().to_string().contains(&added));
        samples[2].push(milliseconds(start));
    }
    samples.map(|samples| median(&samples))
}

async fn read_in_chunks(session: &Session, nudger: &Nudger) -> String {
    let nudged = nudger.nudge(ROUNDS + 1);
    let (start, mut offset, mut calls, mut text) = (Instant::now(), Some(0), 0, String::new());
    while let Some(next) = offset {
        let chunk = session.read().offset(next).await.unwrap();
        (offset, calls) = (chunk.next_offset(), calls + 1);
        text += chunk.markdown();
    }
    assert!(text.contains(&nudged));
    format!("{:.0} ms, {calls} calls", milliseconds(start))
}
