//! Times each call that looks at or acts on a page, on pages of four shapes and two sizes.
//!
//! The calls go through the toolset, and each is checked. Before each, the page is changed from another tab,
//! so that none can answer from an earlier capture. A cell is one run.

use std::time::{Duration, Instant};

use pagehand::{Session, Target};
use pagehand_benches::milliseconds;
use pagehand_testing::Site;
use serde_json::{Value, json};

use crate::{Result, header};

/// The records of the smaller page. The larger has ten times as many.
const RECORDS: usize = 500;
/// The calls after `open`, and so the number of the last change.
const CALLS: usize = 15;
const HIT_TIMEOUT: Duration = Duration::from_secs(60);

/// A name, the element around the records, and a record, in which `#` stands for its number.
const SHAPES: [(&str, &str, &str); 4] = [
    ("Table with links", "table", "<tr><td>Invoice #<td>Acme Ltd<td><a href=/#>Open</a>"),
    ("List with buttons", "ul", "<li>Order # for Acme Ltd <button>Cancel</button>"),
    ("Labelled fields", "form", "<p><label for=f#>Answer #</label> <input id=f#>"),
    (
        "Prose",
        "article",
        "<p>Clause # says that <em>either party</em> may end the lease, with a month's notice.",
    ),
];

/// Comes before the records. A message from [`CHANGER`] changes both ends of the page.
const START: &str = "<p id=first></p><script>new BroadcastChannel('change').onmessage = () => {
    const n = window.changes = (window.changes ?? 0) + 1;
    first.innerHTML = `<a href=/changed>First ${n}.</a> <input aria-label='First ${n}.'>`;
    last.innerHTML = `<button>Last ${n}.</button>`;
    requestAnimationFrame(() => setTimeout(() => hit('changed')));
    }</script>";

/// Comes after the records, so that a search for a target has to pass them all.
const END: &str = "<p><button onclick=\"hit('click')\">Send</button>
    <label for=remark>Remark</label> <input id=remark oninput=\"if (value == 'Paid') hit('fill')\">
    <label>Currency <select onchange=\"hit('select')\"><option>Euro<option>Yen</select></label>
    <button onmouseenter=\"hit('hover')\">Help</button><p id=last></p><div style=height:100vh></div>
    <script>addEventListener('scroll', () => {
    if (document.documentElement.getBoundingClientRect().bottom < innerHeight + 1) hit('scroll') })</script>";

const CHANGER: &str = "<button onclick=\"new BroadcastChannel('change').postMessage('')\">Change</button>";

/// What shows that a call did its work.
enum Proof {
    /// The reply has the latest change at the start of the page.
    Start,
    /// The reply has the latest change at the end of the page.
    End,
    Image,
    /// The page reported this event.
    Hit(&'static str),
    /// The call did not fail. A wait fails when its text is missing.
    Success,
}

pub async fn table(site: &Site, divisor: usize) -> Result {
    let browser = pagehand_testing::builder().timeout(Duration::from_secs(120)).launch().await?;
    let (changer, session) = (browser.session().await?, browser.session().await?);
    changer.open(site.page(CHANGER)).await?;
    let small = RECORDS.div_ceil(divisor);
    let page = |(_, parent, record): (&str, &str, &str), count: usize| {
        let records: String = (0..count).map(|n| record.replace('#', &n.to_string())).collect();
        site.page(format!("{START}<{parent}>{records}</{parent}>{END}"))
    };

    // The first run of each call loads and compiles code, which is no part of its cost on a page.
    measure(site, &session, &changer, &page(SHAPES[0], 1)).await?;
    let mut columns = Vec::new();
    for shape in SHAPES {
        let once = measure(site, &session, &changer, &page(shape, small)).await?;
        let tenfold = measure(site, &session, &changer, &page(shape, small * 10)).await?;
        columns.push((once, tenfold));
    }
    browser.close().await?;

    let title = format!("Each call, in ms, on {small} → {} records", small * 10);
    header(&title, &[&["Call"][..], &SHAPES.map(|(name, ..)| name)].concat());
    for (row, (name, _)) in columns[0].0.iter().enumerate() {
        let cells = columns.iter().map(|(once, tenfold)| {
            let (once, tenfold) = (once[row].1, tenfold[row].1);
            format!("{once:.0} → {tenfold:.0} ({:.1}×)", tenfold / once)
        });
        println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    Ok(())
}

/// Each call's name and milliseconds.
async fn measure(
    site: &Site,
    session: &Session,
    changer: &Session,
    url: &str,
) -> Result<Vec<(&'static str, f64)>> {
    // Leaving a large page takes time, which would be charged to the next one.
    session.open(site.page("<p>Empty")).await?;
    let (toolset, start) = (session.toolset(), Instant::now());
    let opened = toolset.call("open", json!({"url": url})).await;
    let mut times = vec![("open", milliseconds(start))];
    if opened.error().is_some() {
        return Err(opened.to_string().into());
    }

    let send = session.snapshot().target(Target::text("Send")).await?;
    let send = send.entries().first().ok_or("the page has no Send button")?.reference();
    for (index, (name, tool, arguments, proof)) in calls(json!(send)).into_iter().enumerate() {
        changer.click(Target::text("Change")).await?;
        wait_for_hit(site, "changed").await?;
        let start = Instant::now();
        let reply = toolset.call(tool, arguments).await;
        times.push((name, milliseconds(start)));
        let is_proved = reply.error().is_none()
            && match proof {
                Proof::Start => reply.text().contains(&format!("First {}.", index + 1)),
                Proof::End => reply.text().contains(&format!("Last {}.", index + 1)),
                Proof::Image => !reply.images().is_empty(),
                Proof::Hit(event) => wait_for_hit(site, event).await.is_ok(),
                Proof::Success => true,
            };
        if !is_proved {
            return Err(format!("{name} did not do its work: {:.500}", reply.text()).into());
        }
    }
    Ok(times)
}

/// A row's name, its tool, the arguments and the proof. `send` is the ref of the Send button.
fn calls(send: Value) -> [(&'static str, &'static str, Value, Proof); CALLS] {
    [
        ("snapshot", "snapshot", json!({}), Proof::Start),
        ("snapshot with find", "snapshot", json!({"find": "Last"}), Proof::End),
        ("read, first chunk", "read", json!({}), Proof::Start),
        ("read, whole", "read", json!({"limit": 10_000_000}), Proof::End),
        ("read with find", "read", json!({"find": "Last"}), Proof::End),
        ("links", "links", json!({}), Proof::Start),
        ("forms", "forms", json!({}), Proof::Start),
        ("screenshot", "screenshot", json!({}), Proof::Image),
        ("click by text", "click", json!({"text": "Send"}), Proof::Hit("click")),
        ("click by ref", "click", json!({"ref": send}), Proof::Hit("click")),
        ("fill by label", "fill", json!({"text": "Remark", "value": "Paid"}), Proof::Hit("fill")),
        ("select", "select", json!({"text": "Currency", "option": "Yen"}), Proof::Hit("select")),
        ("hover", "hover", json!({"text": "Help"}), Proof::Hit("hover")),
        ("scroll", "scroll", json!({"to": "bottom"}), Proof::Hit("scroll")),
        ("wait for a text", "wait", json!({"text": format!("Last {CALLS}.")}), Proof::Success),
    ]
}

async fn wait_for_hit(site: &Site, event: &str) -> Result {
    let reported = async {
        while !site.take_hits().iter().any(|hit| hit == event) {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(HIT_TIMEOUT, reported)
        .await
        .map_err(|_| format!("the page did not report {event}").into())
}
