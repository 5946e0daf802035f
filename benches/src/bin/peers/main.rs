//! Runs pagehand, Playwright MCP and agent-browser in turn, over MCP, on the same pages, and checks
//! each answer. An argument names a file for the chart. Linux only, since it reads memory from `/proc`.

mod chart;

use std::time::{Duration, Instant};

use pagehand_benches::tool::{self, Kind, Tool};
use pagehand_benches::{DOC_PAGES, Nudger, median, milliseconds, serve_docs};
use pagehand_testing::Site;
use serde_json::json;

const PASSES: usize = 3;
const ROUNDS: usize = 3;

/// A figure's name, and its samples for each of [`Kind::ALL`].
type Figure = (String, [Vec<f64>; 3]);

fn main() {
    let programs = tool::install();
    let site = Site::start();
    let (docs, hello) = (serve_docs(&site), site.page("<p>hello</p>"));
    let nudger = Nudger::new(&site);
    let mut figures: Vec<Figure> = Vec::new();
    for _ in 0..PASSES {
        for (column, kind) in Kind::ALL.into_iter().enumerate() {
            let mut record = |name: &str, value: f64| {
                let row = figures.iter().position(|(known, _)| known == name).unwrap_or(figures.len());
                figures.resize(figures.len().max(row + 1), (name.to_owned(), Default::default()));
                figures[row].1[column].push(value);
            };
            let start = Instant::now();
            let mut tool = Tool::start(kind, &programs, &[]);
            tool.open(&hello);
            record("Start to first page, ms", milliseconds(start));
            for (size, path) in DOC_PAGES {
                measure_page(&mut tool, &nudger, &format!("{docs}{path}"), &mut |figure, unit, value| {
                    record(&format!("{figure}, {size}, {unit}"), value)
                });
            }
            let (start, (calls, bytes)) = (Instant::now(), tool.spent);
            search(&mut tool, &docs);
            record("Search task, ms", milliseconds(start));
            record("Search task, calls", (tool.spent.0 - calls) as f64);
            record("Search task, KB", (tool.spent.1 - bytes) as f64 / 1000.0);
            record("Host memory, MB", tool.peak_megabytes());
        }
    }

    let medians: Vec<_> = figures
        .iter()
        .map(|(name, samples)| (name.as_str(), samples.each_ref().map(|own| median(own))))
        .collect();
    println!(
        "| Median | {} | Best peer ÷ pagehand |\n|---|---|---|---|---|",
        Kind::ALL.map(Kind::name).join(" | ")
    );
    for (name, [ours, first, second]) in &medians {
        println!("| {name} | {ours:.0} | {first:.0} | {second:.0} | {:.1} |", first.min(*second) / ours);
    }
    if let Some(path) = std::env::args().nth(1) {
        std::fs::write(path, chart::svg(&medians)).expect("the chart can be written");
    }
}

fn measure_page(tool: &mut Tool, nudger: &Nudger, url: &str, record: &mut dyn FnMut(&str, &str, f64)) {
    tool.open(url);
    // Lets the page's own start-up end, so that it is charged to no tool.
    std::thread::sleep(Duration::from_millis(1500));
    let probe = tool.find("button", "Probe");
    for round in 1..=ROUNDS {
        let added = format!("Added{round}");
        let start = Instant::now();
        assert!(tool.click(&probe).contains(&added) || tool.list().contains(&added), "{added} never showed");
        record("Click until its effect is in hand", "ms", milliseconds(start));
        let nudged = nudger.nudge(round);
        let start = Instant::now();
        let list = tool.list();
        record("List", "ms", milliseconds(start));
        record("List size", "KB", list.len() as f64 / 1000.0);
        assert!(list.contains(&nudged), "the list lacks {nudged}");
        let start = Instant::now();
        let text = tool.read();
        record("Whole read", "ms", milliseconds(start));
        record("Whole read", "KB", text.len() as f64 / 1000.0);
        assert!(
            text.len() > 15_000
                && ["transferring ownership", "Blanket Implementations"].iter().any(|end| text.contains(end)),
            "{:?} read too little",
            tool.kind
        );
    }
}

/// Searches the documentation for `retain_mut`, opens the result, and gets its example, each tool by
/// its shortest way.
fn search(tool: &mut Tool, docs: &str) {
    const RESULT: &str = "Retains only the elements specified by the predicate, ";
    tool.open(&format!("{docs}std/index.html"));
    let link = tool.find("link", "\"Search\"");
    tool.click(&link);
    let field = tool.find("searchbox", "Run search");
    tool.fill(&field, "retain_mut");
    tool.wait_for(RESULT);
    let result = tool.find("link", RESULT);
    let mut shown = tool.click(&result);
    for _ in 0..5 {
        if shown.contains("vec.retain_mut(|x|") {
            return;
        }
        shown = match tool.kind {
            Kind::Pagehand => tool.call("read", json!({"find": "retain_mut"})),
            Kind::Playwright => tool.call("find", json!({"text": "vec.retain_mut("})),
            Kind::AgentBrowser => tool.call("read", json!({"filter": "vec.retain_mut("})),
        };
    }
    panic!("{:?} did not reach the example: {shown:.300}", tool.kind);
}
