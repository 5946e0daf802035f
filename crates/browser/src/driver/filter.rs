//! Which actions a model may ask for.

use std::collections::BTreeSet;
use std::sync::Arc;

use pagehand_procedures::{Action, Replay, Step, TabOp, Tool};
use pagehand_sanitize::internal::{clip, quoted};
use pagehand_sanitize::{Error, ErrorKind};

/// The default leaves nothing out.
#[derive(Clone, Debug, Default)]
pub(crate) struct ActionFilter {
    /// The names of actions.
    left_out: Arc<BTreeSet<String>>,
}

impl ActionFilter {
    pub(crate) fn only(&self, tools: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        Ok(self.leaving_out(&(&every_action() - &actions_of(tools)?)))
    }

    pub(crate) fn without(&self, tools: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        Ok(self.leaving_out(&actions_of(tools)?))
    }

    pub(crate) fn has(&self, tool: &str) -> bool {
        !self.left_out.contains(action_of(tool))
    }

    pub(crate) fn check(&self, action: &Action) -> Result<(), Error> {
        let implied = match action {
            Action::Tabs(tabs) if tabs.op == TabOp::Open => Some("open"),
            Action::Rows(rows) if rows.next.is_some() => Some("click"),
            _ => None,
        };
        match std::iter::once(action.name()).chain(implied).find(|name| !self.has(name)) {
            Some(name) => Err(Error::new(
                ErrorKind::Denied,
                format!("The host does not offer {name}. Go on with the tools that you were given."),
            )),
            None => Ok(()),
        }
    }

    /// Starts a run, unless it could come to an action that is left out.
    pub(crate) fn replay(&self, steps: Vec<Step>) -> Result<Replay, Error> {
        let replay = Replay::new(steps.clone())?;
        for (label, action) in Step::actions_in(&steps) {
            self.check(&action)
                .map_err(|error| error.context(format!("{label}: ")).then("No step was run."))?;
        }
        Ok(replay)
    }

    fn leaving_out(&self, actions: &BTreeSet<String>) -> Self {
        Self { left_out: Arc::new(&*self.left_out | actions) }
    }
}

fn action_of(tool: &str) -> &str {
    tool.strip_prefix("browser_").unwrap_or(tool)
}

fn every_action() -> BTreeSet<String> {
    Tool::all().iter().map(|tool| action_of(tool.name()).to_owned()).collect()
}

fn actions_of(tools: impl IntoIterator<Item = impl AsRef<str>>) -> Result<BTreeSet<String>, Error> {
    let known = every_action();
    let unknown = |tool: &str| {
        let names = known.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
        let message = format!("{} is not a tool. Choose among: {names}.", quoted(&clip(tool, 100)));
        Error::new(ErrorKind::InvalidInput, message)
    };
    let find = |tool: &str| known.get(action_of(tool)).cloned().ok_or_else(|| unknown(tool));
    tools.into_iter().map(|tool| find(tool.as_ref())).collect()
}
