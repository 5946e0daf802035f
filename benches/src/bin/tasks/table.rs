//! The results, as Markdown.

use std::fmt;
use std::time::Duration;

use crate::driver::Driver;

/// What one driver spent on one task.
#[derive(Default)]
pub struct Outcome {
    pub calls: usize,
    pub bytes: usize,
    pub time: Duration,
    pub failure: Option<String>,
}

pub struct Table {
    drivers: Vec<Driver>,
    /// A task's name, and its outcome for each driver.
    rows: Vec<(&'static str, Vec<Outcome>)>,
}

impl Table {
    pub fn new(drivers: &[Driver]) -> Self {
        Self { drivers: drivers.to_vec(), rows: Vec::new() }
    }

    /// Fills the next cell of a task's row.
    pub fn add(&mut self, task: &'static str, outcome: Outcome) {
        match self.rows.iter_mut().find(|(name, _)| *name == task) {
            Some((_, outcomes)) => outcomes.push(outcome),
            None => self.rows.push((task, vec![outcome])),
        }
    }

    fn write_row(&self, f: &mut fmt::Formatter, title: &str, cell: impl Fn(usize) -> String) -> fmt::Result {
        writeln!(f, "| {title} | {} |", (0..self.drivers.len()).map(cell).collect::<Vec<_>>().join(" | "))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "The drivers are scripts, not models. A cell has calls, the replies' size, and time.\n")?;
        self.write_row(f, "Task", |column| self.drivers[column].name())?;
        writeln!(f, "|---|{}", "---|".repeat(self.drivers.len()))?;
        for (task, outcomes) in &self.rows {
            self.write_row(f, task, |column| {
                let mark = if outcomes[column].failure.is_some() { "**failed**" } else { "✓" };
                format!("{mark} {}", sum([&outcomes[column]]))
            })?;
        }

        let outcomes = |column: usize| self.rows.iter().map(move |(_, outcomes)| &outcomes[column]);
        self.write_row(f, "**Succeeded**", |column| {
            let successes = outcomes(column).filter(|outcome| outcome.failure.is_none());
            format!("{} of {}", successes.count(), self.rows.len())
        })?;
        self.write_row(f, "**Total**", |column| sum(outcomes(column)))?;
        // A failure ends early or waits for a timeout, so totals that include one do not compare.
        let rows = self.rows.iter().map(|(_, outcomes)| outcomes);
        let common: Vec<_> = rows.filter(|row| row.iter().all(|outcome| outcome.failure.is_none())).collect();
        if common.len() < self.rows.len() {
            let title = format!("**Total of the {} that all did**", common.len());
            self.write_row(f, &title, |column| sum(common.iter().map(|row| &row[column])))?;
            writeln!(f)?;
        }

        for (task, outcomes) in &self.rows {
            for (driver, outcome) in self.drivers.iter().zip(outcomes) {
                if let Some(failure) = &outcome.failure {
                    let reason = failure.split_whitespace().collect::<Vec<_>>().join(" ");
                    writeln!(f, "- {task}, {}: {reason:.240}", driver.name())?;
                }
            }
        }
        Ok(())
    }
}

fn sum<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> String {
    let (mut calls, mut bytes, mut time) = (0, 0, Duration::ZERO);
    for outcome in outcomes {
        calls += outcome.calls;
        bytes += outcome.bytes;
        time += outcome.time;
    }
    format!("{calls}, {:.1} KB, {:.1} s", bytes as f64 / 1000.0, time.as_secs_f64())
}
