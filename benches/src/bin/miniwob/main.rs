//! Plays MiniWoB++ through pagehand's tools, with scripted solvers. See `benches/README.md`.

mod agent;
mod pages;
mod score;
mod solvers;
mod view;

use std::process::ExitCode;

use pagehand::Browser;

use self::agent::Agent;
use self::pages::Pages;
use self::score::{Episode, Score};
use self::solvers::Task;

const USAGE: &str = "usage: miniwob [--seeds COUNT] [--transcript] [TASK]...";

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Options {
    tasks: Vec<&'static Task>,
    seeds: u32,
    /// Whether each call and its reply are printed.
    transcript: bool,
}

#[tokio::main]
async fn main() -> ExitCode {
    match run().await {
        Ok(score) => {
            print!("{score}");
            if score.passes() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

async fn run() -> Result<Score> {
    let options = Options::parse(std::env::args().skip(1))?;
    let pages = Pages::serve()?;
    let browser = pagehand_testing::builder().build()?;
    let score = play(&browser, &pages, &options).await;
    browser.close().await?;
    score
}

async fn play(browser: &Browser, pages: &Pages, options: &Options) -> Result<Score> {
    let session = browser.session().await?;
    let mut score = Score::default();
    for task in &options.tasks {
        for seed in 1..=options.seeds {
            let mut agent = Agent::new(session.toolset(), options.transcript);
            let url = pages.episode(task.name, seed)?;
            let solved = async {
                let start = agent.open(&url).await?;
                (task.solve)(&mut agent, &start).await
            };
            let solved = solved.await;
            let episode =
                Episode { reward: pages.reward().await, calls: agent.calls(), bytes: agent.bytes() };
            if let Err(error) = solved {
                eprintln!("{}, seed {seed}: the solver stopped: {error}", task.name);
            }
            if !episode.is_won() {
                let reward = episode.reward.map_or("none".to_owned(), |reward| reward.to_string());
                eprintln!("{}, seed {seed}: lost, with reward {reward}", task.name);
            }
            score.add(task.name, episode);
        }
    }
    Ok(score)
}

impl Options {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self> {
        let mut options = Self { tasks: Vec::new(), seeds: 5, transcript: false };
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--seeds" => {
                    let count = arguments.next().and_then(|count| count.parse().ok());
                    options.seeds = count.filter(|&count| count > 0).ok_or(USAGE)?;
                }
                "--transcript" => options.transcript = true,
                name => options.tasks.push(solvers::TASKS.iter().find(|task| task.name == name).ok_or_else(
                    || {
                        let names: Vec<_> = solvers::TASKS.iter().map(|task| task.name).collect();
                        format!("{USAGE}\nThe tasks: {}", names.join(", "))
                    },
                )?),
            }
        }
        if options.tasks.is_empty() {
            options.tasks.extend(solvers::TASKS);
        }
        Ok(options)
    }
}
