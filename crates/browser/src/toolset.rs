//! A session as JSON tools, for a model.

mod reply;
pub(crate) mod shape;
mod turn;

use std::sync::Arc;

use pagehand_procedures::{Action, Tool};
use pagehand_sanitize::{Error, ErrorKind};
use serde_json::Value;

pub use self::reply::Reply;
pub(crate) use self::reply::base64;
pub use self::shape::{Shape, ToolCall};
pub(crate) use self::turn::Turn;
use crate::driver::{ActionFilter, Conversation};
use crate::output::{Notice, Output};
use crate::session::Session;

/// The tools of one [`Session`]. A failed call is a [`Reply`] too, since the model is to read it.
///
/// A toolset remembers what its model has been shown, and refuses a ref that none of its replies, and no typed call's result, has had. Clones share
/// that memory and the session, but each has its own choice of tools.
///
/// ```
/// use pagehand::serde_json::json;
/// use pagehand::{Browser, Shape};
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), pagehand::Error> {
/// let session = Browser::builder().build()?.session().await?;
/// let toolset = session.toolset().only(["browser_open", "browser_read"])?;
/// assert_eq!(toolset.definitions(Shape::Anthropic)[1]["name"], "browser_read");
///
/// // What the model answered. It calls a tool that it was not given.
/// let said = json!({"role": "assistant", "content": [
///     {"type": "tool_use", "id": "toolu_1", "name": "browser_click", "input": {"text": "Buy"}},
/// ]});
/// let messages = toolset.answer(Shape::Anthropic, &said).await?;
/// assert_eq!(messages[0]["content"][0]["is_error"], true);
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Toolset {
    pub(crate) session: Session,
    filter: ActionFilter,
    is_folded: bool,
    conversation: Arc<Conversation>,
}

impl Session {
    /// The same session as JSON tools for a model.
    ///
    /// While another toolset of the session exists, the new one is another model's, which has been shown nothing.
    /// Otherwise it goes on where the last one stopped.
    pub fn toolset(&self) -> Toolset {
        Toolset {
            session: self.clone(),
            filter: ActionFilter::default(),
            is_folded: false,
            conversation: self.conversation(),
        }
    }
}

impl Toolset {
    /// Leaves out every tool but these. A name may lack `browser_`.
    ///
    /// A tool that is left out is `denied`, also as an action of `browse` or a step of a batch or a
    /// procedure, of which no step then runs. A repeat's `next` needs `browser_click`, and a new tab needs
    /// `browser_open`. The session's own methods are not affected.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if a name is no tool's.
    pub fn only(self, tools: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        Ok(Self { filter: self.filter.only(tools)?, ..self })
    }

    /// Leaves out these tools, with the effect that [`only`](Self::only) describes.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if a name is no tool's.
    pub fn without(self, tools: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        Ok(Self { filter: self.filter.without(tools)?, ..self })
    }

    /// Lists one `browse` tool with an `action` argument, in place of the `browser_*` tools.
    ///
    /// Default: a tool for each action.
    #[must_use]
    pub fn browse(self, browse: bool) -> Self {
        Self { is_folded: browse, ..self }
    }

    /// Forgets what the model has been shown, for a host that has trimmed or restarted the conversation. Its refs are
    /// refused until a reply shows them again, and a site's navigation is told in full again.
    pub fn forget(&self) {
        self.session.forget(&self.conversation);
    }

    /// The tools that the host has enabled, and has not left out.
    pub fn tools(&self) -> Vec<Tool> {
        let config = self.session.config();
        let is_enabled = |tool: &Tool| match tool.name() {
            "browser_upload" => config.upload_root.is_some(),
            "browser_tabs" => config.tabs,
            "browser_responses" => config.responses,
            _ => true,
        };
        let mut tools = Tool::subset(|tool| {
            config.policy.offers_browser() && is_enabled(tool) && self.filter.has(tool.name())
        });
        let is_action = |tool: &Tool| tool.name().starts_with("browser_");
        if self.is_folded && tools.iter().any(is_action) {
            let browse = Tool::browse(&tools);
            tools.retain(|tool| !is_action(tool));
            tools.insert(0, browse);
        }
        tools
    }

    /// The [tools](Self::tools), as the `tools` of an API.
    pub fn definitions(&self, shape: Shape) -> Vec<Value> {
        shape.definitions(&self.tools())
    }

    /// Runs one tool call. `arguments` is an object, or a string that holds one as JSON.
    ///
    /// It may be cancelled, as any call of a [`Session`] may.
    pub async fn call(&self, tool: &str, arguments: Value) -> Reply {
        let given = self.session.arguments_to_trace(&arguments);
        self.perform(Action::parse(tool, arguments), tool, given).await
    }

    /// Runs every tool call in what a model has `said`, and gives the messages to append to the conversation.
    /// There are none if it called no tool. [`Shape`] says what goes in and comes out for each API.
    ///
    /// Parallel calls run in order, since they share a page. Once one fails that does more than look, later
    /// such calls are answered with an error and not run, so that a half-filled form is not sent.
    ///
    /// No call runs if the turn was cut off or refused: each is answered with an error. Give the whole response, since
    /// its content does not say how it ended.
    ///
    /// If it is cancelled, calls that have run keep their effect, and their replies are lost.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if `said` does not have this shape. Nothing has run then.
    pub async fn answer(&self, shape: Shape, said: &Value) -> Result<Vec<Value>, Error> {
        let (mut replies, mut turn) = (Vec::new(), Turn::of(shape, said));
        for ToolCall { id, name, arguments } in shape.written_calls(said)? {
            let given = self.session.arguments_to_trace(&arguments);
            let action = Action::parse(&name, arguments);
            let acts = !action.as_ref().is_ok_and(Action::is_reading);
            let reply = self.perform(turn.admit(action, acts), &name, given).await;
            turn.note(&reply, acts);
            replies.push((id, reply));
        }
        Ok(shape.results(replies))
    }

    async fn perform(&self, action: Result<Action, Error>, tool: &str, arguments: Value) -> Reply {
        let result = match self.if_offered(action) {
            Ok(action) => self.run(action).await,
            Err(error) => {
                self.session.record_refusal(tool, arguments, &error).await;
                Err(error)
            }
        };
        let notices = self.notices_for(&result);
        let reply = Reply::of(result, &notices, self.session.config().budget);
        self.note_shown(reply.text());
        reply
    }

    /// Passes a call on, unless the policy offers no browser.
    pub(crate) fn if_offered<T>(&self, call: Result<T, Error>) -> Result<T, Error> {
        let unattended = "The browser is not available to an unattended agent. Go on without it.";
        let is_offered = self.session.config().policy.offers_browser();
        call.and_then(|call| is_offered.then_some(call).ok_or(Error::new(ErrorKind::Denied, unattended)))
    }

    /// Runs an action as this toolset's model.
    pub(crate) async fn run(&self, action: Action) -> Result<Output, Error> {
        self.session.perform(action, &self.filter, Some(&self.conversation)).await
    }

    /// Takes the notices that go with the reply to a result.
    pub(crate) fn notices_for(&self, result: &Result<Output, Error>) -> Vec<Notice> {
        // What the person picks while they have the page waits for a reply that the model can act on.
        let is_paused = result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Paused);
        if is_paused { Vec::new() } else { self.session.take_notices() }
    }

    /// Lets the model use the refs in a text that it is shown.
    pub(crate) fn note_shown(&self, text: &str) {
        self.conversation.note_reply(text);
    }
}
