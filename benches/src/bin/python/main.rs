//! What the Python package adds to a call: the same calls from Rust, from Python and from asyncio, in turn.
//!
//! It runs `python3`, in which a release build of the package must be installed.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use pagehand::Session;
use pagehand_benches::{median, milliseconds};
use pagehand_testing::{Site, builder, launcher};

const ROUNDS: usize = 301;
const CALLS: [&str; 4] = ["history", "evaluate", "read", "snapshot"];

#[tokio::main]
async fn main() {
    let (folder, site) = (tempfile::tempdir().unwrap(), Site::start());
    let rows: String = (0..20).map(|row| format!("<p>Order {row} <button>Edit {row}</button>")).collect();
    let page = site.page(&rows);
    let browser = builder().launch().await.unwrap();
    let session = browser.session().await.unwrap();
    session.open(&page).await.unwrap();

    let mut python = Command::new("python3")
        .args(["-c", include_str!("calls.py"), &page])
        .env("PAGEHAND_CHROME", launcher(folder.path()))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = python.stdin.take().unwrap();
    let mut output = BufReader::new(python.stdout.take().unwrap()).lines();

    println!("| Call | Rust | Python | asyncio |\n|---|---:|---:|---:|");
    for name in CALLS {
        let mut times = [Vec::new(), Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            let start = Instant::now();
            call(&session, name).await;
            times[0].push(milliseconds(start));
            input.write_all(format!("{name}\n").as_bytes()).unwrap();
            let line = output.next().expect("python3 has ended. Is pagehand installed in it?").unwrap();
            let [blocking, awaited]: [f64; 2] = serde_json::from_str(&line).unwrap();
            times[1].push(blocking);
            times[2].push(awaited);
        }
        let [rust, blocking, awaited] = times.map(|times| median(&times));
        println!("| `{name}` | {rust:.2} ms | {blocking:.2} ms | {awaited:.2} ms |");
    }
    drop(input);
    python.wait().unwrap();
    browser.close().await.expect("the browser closes");
}

async fn call(session: &Session, name: &str) {
    match name {
        "history" => assert_eq!(session.history().await.unwrap().total(), 1),
        "evaluate" => assert_eq!(session.host().evaluate::<u32>("1 + 1").await.unwrap(), 2),
        "read" => assert!(session.read().await.unwrap().markdown().contains("Order 19")),
        _ => assert_eq!(session.snapshot().await.unwrap().total(), 20),
    }
}
