//! Clicks a button that starts one ordinary kind of work, and measures how long after the page the reply comes.
//! Words after `--` choose patterns by name. Fails if a reply comes early with no warning.

use std::process::ExitCode;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use pagehand::serde_json::json;
use pagehand_benches::median;
use pagehand_testing::{Bench, Response};

const ROUNDS: usize = 3;
/// A reply within this many milliseconds of the page is prompt.
const PROMPT: f64 = 150.0;

/// What every pattern's script may use. It calls `done` once a person would see the result at rest.
const PAGE: &str = r"<h1>App</h1><button id=b>Go</button><div id=s></div><p id=o></p>
<style>@keyframes turn{to{rotate:1turn}}@keyframes shrink{to{transform:scaleX(0)}}@keyframes fade{from{opacity:0}}
.wheel{width:20px;height:20px;border:3px solid;border-top-color:transparent;animation:turn 1s linear infinite}</style>
<script>
const done = () => { o.textContent = 'Finished'; localStorage.doneAt = Date.now() };
const get = (ms, options) => fetch(`/after/${ms}`, options);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const worker = (code) => new Worker(URL.createObjectURL(new Blob([code])));
</script>";

/// A name, a script that runs as the page loads, and one that the click runs.
const PATTERNS: [(&str, &str, &str); 30] = [
    ("A change at once", "", "done()"),
    ("A request", "", "get(400).then(done)"),
    ("Three requests in turn", "", "await get(100); await get(200); await get(400); done()"),
    ("Three requests together", "", "Promise.all([get(100), get(200), get(400)]).then(done)"),
    (
        "An XMLHttpRequest",
        "",
        "const x = new XMLHttpRequest; x.onload = done; x.open('GET', '/after/400'); x.send()",
    ),
    ("A debounced request", "", "await sleep(300); await get(200); done()"),
    (
        "A request that fails and is tried again",
        "",
        "await fetch('/missing'); await sleep(500); await get(100); done()",
    ),
    ("A script that is loaded on demand", "", "import('/module.js').then(done)"),
    (
        "A form that loads a page",
        "",
        "s.innerHTML = '<form method=post action=/result></form>'; s.firstChild.submit()",
    ),
    ("A change of route with data", "", "history.pushState(0, '', '/route'); get(200).then(done)"),
    (
        "A spinner over a long timer",
        "",
        "s.innerHTML = '<div class=wheel role=progressbar></div>'; await sleep(1500); s.innerHTML = ''; done()",
    ),
    (
        "A busy region",
        "",
        "s.ariaBusy = true; s.textContent = '…'; await sleep(1200); s.ariaBusy = false; done()",
    ),
    (
        "\"Wird geladen…\"",
        "",
        "s.textContent = 'Wird geladen…'; await sleep(1200); s.textContent = ''; done()",
    ),
    (
        "A dialog that fades in",
        "",
        "s.innerHTML = '<p style=\"animation:fade .3s\">Sure?'; s.onanimationend = done",
    ),
    (
        "An animation by script",
        "",
        "for (let n = 0; n < 20; n++) { s.style.height = `${n * 5}px`; await new Promise(requestAnimationFrame) } done()",
    ),
    (
        "A smooth scroll",
        "document.body.style.height = '3000px'",
        "onscrollend = done; scrollTo({top: 900, behavior: 'smooth'})",
    ),
    (
        "A toast with a timer bar",
        "",
        "s.innerHTML = '<div role=alert>Saved<div role=progressbar style=\"height:4px;background:green;\
         animation:shrink 5s linear forwards\"></div></div>'; done()",
    ),
    (
        "A toast that a timer removes",
        "",
        "s.textContent = 'Saved'; setTimeout(() => s.textContent = '', 3000); done()",
    ),
    ("Slow analytics", "", "get(8000, {method: 'POST', mode: 'no-cors', keepalive: true}); done()"),
    ("A beacon", "", "navigator.sendBeacon('/after/8000'); done()"),
    ("A slow picture", "", "s.innerHTML = '<img width=50 height=50 src=/after/8000>'; done()"),
    (
        "A long poll that is renewed",
        "let stop; var listen = () => { stop?.abort(); stop = new AbortController; \
         get(8000, {signal: stop.signal}).catch(() => {}) }; listen()",
        "listen(); done()",
    ),
    ("A heartbeat", "setInterval(() => get(100), 300)", "done()"),
    ("A clock", "setInterval(() => s.textContent = new Date().toLocaleTimeString(), 250)", "done()"),
    ("A subscription to events", "", "new EventSource('/events'); done()"),
    (
        "A worker",
        "var w = worker('onmessage = () => setTimeout(() => postMessage(1), 400)')",
        "w.onmessage = done; w.postMessage(1)",
    ),
    (
        "WebCrypto",
        "",
        "const key = await crypto.subtle.importKey('raw', new Uint8Array(9), 'PBKDF2', false, ['deriveBits']); \
         await crypto.subtle.deriveBits({name: 'PBKDF2', hash: 'SHA-256', salt: new Uint8Array(9), iterations: 2e6}, \
         key, 256); done()",
    ),
    (
        "IndexedDB",
        "",
        "const open = indexedDB.open(`${Date.now()}`); open.onupgradeneeded = () => open.result.createObjectStore('a'); \
         open.onsuccess = () => { const all = open.result.transaction('a', 'readwrite'); \
         for (let n = 0; n < 3000; n++) all.objectStore('a').put(n, n); all.oncomplete = done }",
    ),
    ("A job that is polled twice", "", "await get(100); await sleep(300); await get(100); done()"),
    (
        "A job that is polled ten times",
        "",
        "for (let n = 0; n < 10; n++) { await get(100); await sleep(200) } done()",
    ),
];

/// When a reply came.
#[derive(Clone, Copy)]
enum Timing {
    /// This many milliseconds after the page was done.
    After(f64),
    Early {
        has_warning: bool,
    },
}

fn serve_routes(bench: &Bench) {
    let routes = [
        ("/module.js", Response::of("text/javascript", "").after(200)),
        ("/events", Response::of("text/event-stream", ": hello\n\n").endless()),
        ("/result", Response::page(format!("{PAGE}<script>done()</script>")).after(200)),
    ];
    for (path, response) in routes {
        bench.site.route(path, move |_| response.clone());
    }
    for delay in [100, 200, 400, 8000] {
        bench.site.route(&format!("/after/{delay}"), move |_| Response::of("text/plain", "").after(delay));
    }
}

async fn click(bench: &Bench, on_load: &str, on_click: &str) -> Timing {
    bench.show(format!("{PAGE}<script>{on_load}; b.onclick = async () => {{ {on_click} }}</script>")).await;
    // A model takes longer than this to answer.
    tokio::time::sleep(Duration::from_millis(1200)).await;
    let reply = bench.ok("click", json!({"text": "Go"})).await;
    let now = SystemTime::now().duration_since(UNIX_EPOCH).expect("the clock is set").as_secs_f64() * 1000.0;
    if !reply.contains("Finished") {
        return Timing::Early { has_warning: reply.contains("not settled") };
    }
    let done_at: f64 = bench.session.host().evaluate("+localStorage.doneAt").await.expect("the page answers");
    Timing::After(now - done_at)
}

#[tokio::main]
async fn main() -> ExitCode {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let is_wanted = |name: &str| wanted.iter().all(|word| name.contains(word));
    let bench = Bench::new().await;
    serve_routes(&bench);
    let (mut total, mut prompt, mut unwarned) = (0, 0, 0);
    println!("| The click starts | The reply comes |\n|---|---:|");
    for (name, on_load, on_click) in PATTERNS.into_iter().filter(|(name, ..)| is_wanted(name)) {
        let (mut delays, mut warnings) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            match click(&bench, on_load, on_click).await {
                Timing::After(delay) => delays.push(delay),
                Timing::Early { has_warning } => warnings.push(has_warning),
            }
        }
        total += 1;
        if warnings.contains(&false) {
            unwarned += 1;
            println!("| {name} | **early, with no warning** |");
        } else if !warnings.is_empty() {
            println!("| {name} | early, with a warning |");
        } else {
            prompt += usize::from(median(&delays) <= PROMPT);
            println!("| {name} | {:.0} ms later |", median(&delays));
        }
    }
    println!("\n{prompt} of {total} come within {PROMPT} ms, and {unwarned} early with no warning.");
    bench.browser.close().await.expect("the browser closes");
    if unwarned == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
