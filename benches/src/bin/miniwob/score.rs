//! The results, and their table.

use std::fmt;

use crate::pages::VERSION;

/// The share of episodes that has to be won, in percent.
const PASS_MARK: usize = 95;

#[derive(Clone, Copy)]
pub struct Episode {
    /// The task's raw reward, from -1 to 1. An episode that did not end has none.
    pub reward: Option<f64>,
    pub calls: usize,
    pub bytes: usize,
}

impl Episode {
    pub fn is_won(&self) -> bool {
        self.reward.is_some_and(|reward| reward > 0.0)
    }

    fn is_partly_won(&self) -> bool {
        self.is_won() && self.reward < Some(1.0)
    }
}

#[derive(Default)]
pub struct Score(Vec<(&'static str, Episode)>);

impl Score {
    pub fn add(&mut self, task: &'static str, episode: Episode) {
        self.0.push((task, episode));
    }

    pub fn passes(&self) -> bool {
        100 * count(&self.0, Episode::is_won) >= PASS_MARK * self.0.len()
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| Task | Won | Calls | Reply bytes |\n|---|--:|--:|--:|")?;
        let tasks = self.0.chunk_by(|a, b| a.0 == b.0).map(|episodes| (episodes[0].0, episodes));
        for (name, episodes) in tasks.chain([("**Total**", self.0.as_slice())]) {
            let sum = |of: fn(&Episode) -> usize| episodes.iter().map(|(_, own)| of(own)).sum::<usize>();
            let (won, calls, bytes) =
                (count(episodes, Episode::is_won), sum(|own| own.calls), sum(|own| own.bytes));
            writeln!(f, "| {name} | {won}/{} | {calls} | {bytes} |", episodes.len())?;
        }
        let share = 100.0 * count(&self.0, Episode::is_won) as f64 / self.0.len() as f64;
        let partly = count(&self.0, Episode::is_partly_won);
        writeln!(
            f,
            "\nMiniWoB++ {VERSION}: {share:.1}% of episodes won, {partly} of them with a partial reward."
        )?;
        writeln!(f, "The solvers are scripts, not a model. The time limit of each episode is lifted.")
    }
}

fn count(episodes: &[(&str, Episode)], test: fn(&Episode) -> bool) -> usize {
    episodes.iter().filter(|(_, episode)| test(episode)).count()
}
