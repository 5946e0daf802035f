//! The ways of using a tool that are measured. Each turns steps into the fewest calls that it can.

mod agent_browser;
mod pagehand;
mod playwright;

use pagehand_benches::tool::Kind;
use serde_json::Value;

use crate::step::Step;

/// How long any tool may wait for a text.
const WAIT_SECONDS: u64 = 25;

/// A tool's name, without the server's prefix, and its arguments.
pub type Call = (&'static str, Value);

#[derive(Clone, Copy, PartialEq)]
pub enum Driver {
    Pagehand,
    Playwright,
    AgentBrowser,
    /// agent-browser answers a batch at much greater length than single calls, so neither way is its best
    /// in both calls and bytes.
    AgentBrowserUnbatched,
}

impl Driver {
    pub const ALL: [Self; 4] =
        [Self::Pagehand, Self::Playwright, Self::AgentBrowser, Self::AgentBrowserUnbatched];

    pub fn kind(self) -> Kind {
        match self {
            Self::Pagehand => Kind::Pagehand,
            Self::Playwright => Kind::Playwright,
            Self::AgentBrowser | Self::AgentBrowserUnbatched => Kind::AgentBrowser,
        }
    }

    /// What chooses it on the command line.
    pub fn argument(self) -> &'static str {
        ["pagehand", "playwright", "agent-browser", "agent-browser-unbatched"][self as usize]
    }

    pub fn name(self) -> String {
        let manner = if self == Self::AgentBrowserUnbatched { ", unbatched" } else { "" };
        format!("{}{manner}", self.kind().name())
    }

    pub fn calls(self, steps: &[Step]) -> Vec<Call> {
        match self {
            Self::Pagehand => pagehand::calls(steps),
            Self::Playwright => playwright::calls(steps),
            Self::AgentBrowser => agent_browser::batched_calls(steps),
            Self::AgentBrowserUnbatched => agent_browser::calls(steps),
        }
    }

    /// The text of a reply, as lines.
    pub fn decode(self, reply: String) -> String {
        if self == Self::AgentBrowser { agent_browser::decode_batch(&reply).unwrap_or(reply) } else { reply }
    }
}
