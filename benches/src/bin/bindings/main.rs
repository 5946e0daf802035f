//! What a binding adds to a call: the same calls from Rust and from the binding, in turn.
//!
//! `bindings python` runs `python3`, and `bindings node` runs `node` in the working folder. The package must be installed
//! there, built with the same profile as this program.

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
    let (program, arguments, columns): (_, &[_], &[_]) = match std::env::args().nth(1).as_deref() {
        Some("python") => ("python3", &["-c", include_str!("calls.py")], &["Rust", "Python", "asyncio"]),
        Some("node") => {
            ("node", &["--input-type=module", "--eval", include_str!("calls.js")], &["Rust", "Node"])
        }
        _ => panic!("usage: bindings python|node"),
    };
    let (folder, site) = (tempfile::tempdir().unwrap(), Site::start());
    let rows: String = (0..20).map(|row| format!("<p>Order {row} <button>Edit {row}</button>")).collect();
    let page = site.page(&rows);
    let browser = builder().launch().await.unwrap();
    let session = browser.session().await.unwrap();
    session.open(&page).await.unwrap();

    let mut binding = Command::new(program)
        .args(arguments)
        .arg(&page)
        .env("PAGEHAND_CHROME", launcher(folder.path()))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = binding.stdin.take().unwrap();
    let mut output = BufReader::new(binding.stdout.take().unwrap()).lines();

    println!("| Call | {} |\n|---|{}", columns.join(" | "), "---:|".repeat(columns.len()));
    for name in CALLS {
        let mut times = vec![Vec::new(); columns.len()];
        for _ in 0..ROUNDS {
            let start = Instant::now();
            call(&session, name).await;
            times[0].push(milliseconds(start));
            input.write_all(format!("{name}\n").as_bytes()).unwrap();
            let line = output.next().expect("it has ended. Is pagehand installed for it?").unwrap();
            for (times, time) in times[1..].iter_mut().zip(serde_json::from_str::<Vec<f64>>(&line).unwrap()) {
                times.push(time);
            }
        }
        let medians: Vec<_> = times.iter().map(|times| format!("{:.2} ms", median(times))).collect();
        println!("| `{name}` | {} |", medians.join(" | "));
    }
    drop(input);
    binding.wait().unwrap();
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
