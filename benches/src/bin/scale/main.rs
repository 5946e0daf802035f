//! How time and memory grow with the page, with the length of a run, and with the number of sessions.
//!
//! `scale [calls|size|run|sessions] [DIVISOR]` prints Markdown tables: all four, or the one named. The
//! divisor shrinks every size, for a quick look in a debug build. Each row that shows memory is measured in a
//! process of its own, so that its memory is its own and the site's is not counted.

mod calls;

use std::num::NonZero;
use std::process::Command;
use std::time::{Duration, Instant};

use pagehand::{Browser, Session, Target};
use pagehand_benches::memory::{browser_memory, host};
use pagehand_testing::{Response, Site};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const USAGE: &str = "usage: scale [calls|size|run|sessions] [DIVISOR]";
const PARTS: [&str; 4] = ["calls", "size", "run", "sessions"];
const FORM: &str = "<input aria-label=Name id=n><button onclick='o.textContent=n.value'>Go</button><p id=o>";
/// The calls in one round of [`round`].
const ROUND: usize = 4;

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let divisor = |word: &str| word.parse().map(NonZero::<usize>::get).map_err(|_| USAGE);
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => PARTS.into_iter().try_for_each(|part| table(part, 1)),
        [part] if PARTS.contains(&part) => table(part, 1),
        [number] => PARTS.into_iter().try_for_each(|part| table(part, divisor(number)?)),
        [part, number] => table(part, divisor(number)?),
        [part, url, count, size] => {
            tokio::runtime::Runtime::new()?.block_on(measure(part, url, count.parse()?, size.parse()?))
        }
        _ => Err(USAGE.into()),
    }
}

fn table(part: &str, divisor: usize) -> Result {
    let site = Site::start();
    let rows = |url: &str, count: usize, size: usize| -> Result {
        let arguments = [part, url, &count.to_string(), &size.to_string()];
        let status = Command::new(std::env::current_exe()?).args(arguments).status()?;
        status.success().then_some(()).ok_or_else(|| format!("{part} failed").into())
    };

    match part {
        "calls" => tokio::runtime::Runtime::new()?.block_on(calls::table(&site, divisor)),
        "size" => {
            header("Page size", &["Elements", "Markup", "open", "snapshot", "read", "links", "Host peak"]);
            let paragraph = format!("<p data-state='{}'>{}</p>", "x".repeat(3700), "Some words. ".repeat(23));
            [2_000_000 / divisor, 20_000_000 / divisor].into_iter().try_for_each(|bytes| {
                let count = bytes / paragraph.len();
                rows(&site.respond(Response::page(paragraph.repeat(count))), count, bytes)
            })
        }
        "run" => {
            header("A long run", &["Actions", "Elapsed", "Host memory", "Browser memory"]);
            rows(&site.page(FORM), 1, 5000 / divisor)
        }
        "sessions" => {
            header(
                "Sessions in one browser",
                &["Private sessions", "Opening all", "Actions a second", "Host peak", "Browser memory"],
            );
            [1, 4, 16].into_iter().try_for_each(|sessions| rows(&site.page(FORM), sessions, 192 / divisor))
        }
        _ => Err(USAGE.into()),
    }
}

fn header(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), "---:|".repeat(columns.len()));
}

async fn measure(part: &str, url: &str, count: usize, size: usize) -> Result {
    let browser = pagehand_testing::builder().timeout(Duration::from_secs(120)).launch().await?;
    let measured = match part {
        "size" => page(&browser, url, count, size).await,
        "run" => long_run(&browser, url, size).await,
        _ => sessions(&browser, url, count, size).await,
    };
    browser.close().await?;
    measured
}

async fn page(browser: &Browser, url: &str, elements: usize, bytes: usize) -> Result {
    let session = browser.session().await?;
    session.open("data:text/html,warm").await?;
    let times = [
        time(session.open(url)).await?,
        time(session.snapshot()).await?,
        time(session.read()).await?,
        time(session.links()).await?,
    ];
    let times = times.map(|time| format!("{} ms", time.as_millis())).join(" | ");
    println!("| {elements} | {:.1} MB | {times} | {} |", bytes as f64 / 1e6, host("VmHWM:"));
    Ok(())
}

async fn long_run(browser: &Browser, url: &str, actions: usize) -> Result {
    let (session, started) = (browser.session().await?, Instant::now());
    let rounds = actions.div_ceil(ROUND);
    for number in 0..rounds {
        if number % 25 == 0 {
            session.open(url).await?;
        }
        round(&session, &number.to_string()).await?;
        if (number + 1) % rounds.div_ceil(5) == 0 {
            let seconds = started.elapsed().as_secs_f64();
            println!(
                "| {} | {seconds:.1} s | {} | {} |",
                (number + 1) * ROUND,
                host("VmRSS:"),
                browser_memory()
            );
        }
    }
    Ok(())
}

/// The same number of actions in all, shared between the sessions.
async fn sessions(browser: &Browser, url: &str, count: usize, actions: usize) -> Result {
    let (mut opening, started) = (tokio::task::JoinSet::new(), Instant::now());
    for _ in 0..count {
        let (session, url) = (browser.private_session().await?, url.to_owned());
        opening.spawn(async move { session.open(url).await.map(|_| session) });
    }
    let sessions = opening.join_all().await.into_iter().collect::<std::result::Result<Vec<_>, _>>()?;
    let opened = started.elapsed().as_millis();

    let (mut working, started) = (tokio::task::JoinSet::new(), Instant::now());
    let rounds = actions.div_ceil(ROUND * count);
    for (owner, session) in sessions.iter().cloned().enumerate() {
        working.spawn(async move {
            for number in 0..rounds {
                round(&session, &format!("{owner}-{number}")).await?;
            }
            Ok(())
        });
    }
    working.join_all().await.into_iter().collect::<Result>()?;
    let rate = (rounds * ROUND * count) as f64 / started.elapsed().as_secs_f64();
    println!("| {count} | {opened} ms | {rate:.0} | {} | {} |", host("VmHWM:"), browser_memory());
    Ok(())
}

async fn round(session: &Session, word: &str) -> Result {
    session.snapshot().await?;
    session.fill(Target::text("Name"), word).await?;
    session.click(Target::text("Go")).await?;
    let shown = session.read().selector("#o").await?;
    (shown.markdown() == word).then_some(()).ok_or_else(|| format!("typed {word}, and read {shown}").into())
}

async fn time<T>(
    call: impl IntoFuture<Output = std::result::Result<T, pagehand::Error>>,
) -> Result<Duration> {
    let started = Instant::now();
    call.await?;
    Ok(started.elapsed())
}
