//! Serves the browser and computer tools that Anthropic, OpenAI and Google define, and train their models on.
//!
//! Each call is translated into pagehand's [actions](crate::action), which take the same road as a [`Toolset`]'s. So the
//! policy, the fence, secrets, masking, read-back and the records all hold.
//!
//! ```
//! use pagehand::Browser;
//! use pagehand::serde_json::json;
//! use pagehand::vendors::Vendor;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), pagehand::Error> {
//! let session = Browser::builder().build()?.session().await?;
//! let tools = session.toolset().for_vendor(Vendor::Anthropic);
//! assert_eq!(tools.definitions()[0]["type"], "browser_toolset_20260801");
//!
//! // What the model answered. No member runs a script.
//! let said = json!({"role": "assistant", "content": [{
//!     "type": "tool_use", "id": "toolu_1", "toolset_name": "browser",
//!     "name": "javascript_exec", "input": {"text": "document.cookie"},
//! }]});
//! let messages = tools.answer(&said).await?;
//! assert_eq!(messages[0]["content"][0]["is_error"], true);
//! # Ok(())
//! # }
//! ```

mod advice;
mod anthropic;
mod executor;
mod find;
mod gemini;
mod input;
mod mouse;
mod openai;
mod screen;
mod step;

use pagehand_procedures::Tool;
use pagehand_sanitize::Error;
use serde_json::Value;

use self::executor::Executor;
use crate::task::boxed;
use crate::toolset::{Shape, Toolset};

/// pagehand's own tools that are offered beside those of every vendor, since none has their like.
const BESIDE_ALL: [&str; 9] = [
    "browser_select",
    "browser_dialog",
    "browser_batch",
    "browser_history",
    "browser_handoff",
    "browser_resume",
    "store_procedure",
    "run_procedure",
    "edit_procedure",
];

/// Whose tools a model is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Vendor {
    /// The toolset `browser_toolset_20260801` of the Messages API, in the [shape](Shape::Anthropic) of that API.
    Anthropic,
    /// The tool `computer` of the Responses API, in the [shape](Shape::OpenAiResponses) of that API.
    OpenAi,
    /// The tool `computerUse` of `generateContent`, in the [shape](Shape::Gemini) of that API.
    Gemini,
}

/// A [`Toolset`] in the terms of one vendor. Clones share all of its state.
#[derive(Clone, Debug)]
pub struct VendorTools {
    vendor: Vendor,
    executor: Executor,
}

impl Toolset {
    /// The same tools in the terms of a [vendor](crate::vendors). What this toolset leaves out stays out.
    pub fn for_vendor(self, vendor: Vendor) -> VendorTools {
        let names = match vendor {
            Vendor::Anthropic => anthropic::NAMES,
            Vendor::OpenAi => openai::NAMES,
            Vendor::Gemini => gemini::NAMES,
        };
        VendorTools { vendor, executor: Executor::new(self.browse(false), names) }
    }
}

impl VendorTools {
    /// The `tools` of a request: the vendor's own, and then pagehand's for what that lacks, such as dialogs, handoff,
    /// batches and procedures. There are none if the policy offers no browser.
    pub fn definitions(&self) -> Vec<Value> {
        let offered = self.executor.toolset.tools();
        if offered.is_empty() {
            return Vec::new();
        }
        let is_offered = |name: &str| offered.iter().any(|tool| tool.name() == name);
        let (own, beside, shape) = match self.vendor {
            Vendor::Anthropic => (anthropic::definition(is_offered), anthropic::BESIDE, Shape::Anthropic),
            Vendor::OpenAi => (openai::definition(), openai::BESIDE, Shape::OpenAiResponses),
            Vendor::Gemini => (gemini::definition(), gemini::BESIDE, Shape::Gemini),
        };
        let beside = Tool::subset(|tool| {
            is_offered(tool.name()) && BESIDE_ALL.iter().chain(beside).any(|name| *name == tool.name())
        });
        std::iter::once(own).chain(shape.definitions(&beside)).collect()
    }

    /// Runs every call in what a model has `said`, and gives what to append to the conversation. There is nothing if
    /// it called no tool.
    ///
    /// The rules of [`Toolset::answer`] hold, for the order of calls, failures, a turn that was cut off, and cancelling.
    /// A call of a tool of the host's own is answered as unknown, so take those out first.
    ///
    /// A call that the vendor has flagged runs only if the [`Approver`](crate::Approver) allows its
    /// [`Question::Safety`](crate::Question::Safety), under every policy. Otherwise the check is not acknowledged, and the
    /// vendor may refuse the next request.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if `said` is no response of this vendor's API. Nothing has run then.
    pub async fn answer(&self, said: &Value) -> Result<Vec<Value>, Error> {
        let results = match self.vendor {
            Vendor::Anthropic => boxed(anthropic::answer(&self.executor, said)).await,
            Vendor::OpenAi => boxed(openai::answer(&self.executor, said)).await,
            Vendor::Gemini => boxed(gemini::answer(&self.executor, said)).await,
        }?;
        // Some replies have no place in a vendor's results, so only the refs that are in those count as shown.
        for result in &results {
            self.executor.toolset.note_shown(&result.to_string());
        }
        Ok(results)
    }
}
