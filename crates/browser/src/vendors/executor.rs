//! Runs translated calls through a [`Toolset`], which is its only way to the browser.

use std::sync::{Arc, Mutex};

use pagehand_procedures::{Action, Screenshot, TabOp, Tabs};
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::Image;
use serde_json::json;

use super::advice::{Names, reword};
use super::mouse::{Effect, Mouse};
use super::screen::{self, Screen};
use super::step::{self, Step};
use crate::config::Budget;
use crate::output::{Notice, Output, Report, TabInfo};
use crate::task::lock;
use crate::toolset::{Reply, Toolset, Turn};

#[derive(Clone, Debug)]
pub(super) struct Executor {
    pub(super) toolset: Toolset,
    names: Names,
    mouse: Arc<Mutex<Mouse>>,
    screen: Arc<Mutex<Option<Screen>>>,
}

/// One call of a model's, translated.
pub(super) struct Call<'a> {
    /// For the trace, if it is refused.
    pub(super) name: &'a str,
    pub(super) steps: Result<Vec<Step>, Error>,
    /// Why the vendor wants a person to allow it, if it does.
    pub(super) concern: Option<String>,
}

/// What came of a call. Its steps end with the first that failed.
pub(super) struct Done {
    pub(super) steps: Vec<StepDone>,
    /// Whether a person has allowed it in spite of the vendor's concern.
    pub(super) is_acknowledged: bool,
}

pub(super) struct StepDone {
    pub(super) reply: Reply,
    pub(super) notices: Vec<Notice>,
    pub(super) navigated: bool,
}

/// The page after a call.
pub(super) struct View {
    /// The screenshot, or a blank picture if none could be taken.
    pub(super) image: Image,
    /// The page's address, cleaned. It is `about:blank` with a blank picture.
    pub(super) url: String,
    /// What the picture does not show, if there is anything.
    pub(super) caveat: Option<String>,
}

impl Executor {
    pub(super) fn new(toolset: Toolset, names: Names) -> Self {
        Self { toolset, names, mouse: Arc::default(), screen: Arc::default() }
    }

    pub(super) async fn call(&self, turn: &mut Turn, Call { name, steps, concern }: Call<'_>) -> Done {
        let acts = steps.as_ref().map_or(true, |steps| steps.iter().any(Step::acts));
        let mut admitted = self.toolset.if_offered(turn.admit(steps.and_then(step::validate), acts));
        if let (Ok(steps), Some(concern)) = (&admitted, &concern) {
            let flagged: Vec<_> = steps.iter().filter_map(Step::preview).collect();
            admitted = self.toolset.session.check_safety(concern, &flagged).await.and(admitted);
        }
        let is_acknowledged = concern.is_some() && admitted.is_ok();
        let steps = match admitted {
            Ok(steps) => self.run_all(name, steps).await,
            Err(error) => vec![self.word(Err(self.refuse(name, error).await), acts)],
        };
        if let Some(last) = steps.last() {
            turn.note(&last.reply, acts);
        }
        Done { steps, is_acknowledged }
    }

    /// Takes the screenshot that goes with a result.
    pub(super) async fn view(&self) -> Result<View, Error> {
        let result = self.screenshot().await;
        let shot = if let Ok(Output::Screenshot(shot)) = &result { Some(shot.clone()) } else { None };
        let done = self.word(result, false);
        let Some(shot) = shot else {
            let caveat = format!("The picture is blank, since no screenshot could be taken.\n{}", done.reply);
            return Ok(View { image: screen::blank()?, url: "about:blank".to_owned(), caveat: Some(caveat) });
        };
        let has_caveat = done.has_news() || shot.remark.contains("[unread:");
        Ok(View { image: shot.image, url: shot.url, caveat: has_caveat.then_some(done.reply.text) })
    }

    /// The last screenshot's size. If there has been none, one is taken.
    pub(super) async fn screen(&self) -> Option<Screen> {
        if self.last_screen().is_none() {
            self.screenshot().await.ok();
        }
        self.last_screen()
    }

    pub(super) fn budget(&self) -> Budget {
        self.toolset.session.config().budget
    }

    pub(super) fn last_screen(&self) -> Option<Screen> {
        *lock(&self.screen)
    }

    pub(super) async fn tabs(&self) -> Result<Vec<TabInfo>, Error> {
        match self.toolset.run(Tabs::new(TabOp::List).into()).await {
            Ok(Output::Tabs(tabs)) => Ok(tabs.tabs().to_vec()),
            // A listing has no arguments that could be invalid, so this says that no page is open.
            Err(error) if error.kind() != ErrorKind::InvalidInput => Err(error),
            Ok(_) | Err(_) => Ok(Vec::new()),
        }
    }

    async fn run_all(&self, name: &str, steps: Vec<Step>) -> Vec<StepDone> {
        let (mut done, count) = (Vec::new(), steps.len());
        for (index, step) in steps.into_iter().enumerate() {
            let acts = step.acts();
            let Some(mut result) = self.run(name, step).await.transpose() else { continue };
            // A step that only prepares the next would say "Nothing changed." of a call that changes something.
            if index + 1 < count
                && matches!(&result, Ok(Output::Outcome(outcome)) if !outcome.changed_anything() && outcome.side_notes().is_empty())
            {
                continue;
            }
            if count > 1 {
                let place = format!("The call stopped at step {} of its {count}. ", index + 1);
                result = result.map_err(|error| error.context(place));
            }
            let has_failed = result.is_err();
            done.push(self.word(result, acts));
            if has_failed {
                break;
            }
        }
        done
    }

    /// Gives `None` if there was nothing to do.
    async fn run(&self, name: &str, step: Step) -> Result<Option<Output>, Error> {
        let effect = match step {
            Step::Find(query) => return super::find::find(&self.toolset, &query).await.map(Some),
            Step::EnterTab(number) => {
                if self.tabs().await?.iter().any(|tab| tab.is_current() && tab.number() == number) {
                    return Ok(None);
                }
                lock(&self.mouse).admit(Box::new(Tabs::new(TabOp::Switch).tab(number).into()))
            }
            Step::Run(action) => lock(&self.mouse).admit(action),
            Step::MouseDown(point) => lock(&self.mouse).down(point),
            Step::MouseMove(point) => lock(&self.mouse).move_to(point),
            Step::MouseUp(point) => lock(&self.mouse).up(point),
        };
        match effect {
            Ok(Effect::Run(action)) => self.run_action(*action).await.map(Some),
            Ok(Effect::Deferred(words)) => Ok(Some(Report::saying(words))),
            Err(error) => Err(self.refuse(name, error).await),
        }
    }

    async fn run_action(&self, action: Action) -> Result<Output, Error> {
        let read = match &action {
            Action::Read(read) if read.limit == Some(step::READ_LIMIT) && read.find.is_none() => {
                Some(read.clone())
            }
            _ => None,
        };
        let output = self.toolset.run(action).await?;
        // No vendor's tool takes an offset, and an offset holds only with the arguments that it came from.
        if let (Some(mut read), Output::Reading(reading)) = (read, &output)
            && let Some(offset) = reading.next_offset()
        {
            read.offset = offset;
            let words = format!("To read on, call browser_read with {}.", json!(read));
            self.toolset.session.notify(Notice::Remark(words));
        }
        Ok(output)
    }

    async fn screenshot(&self) -> Result<Output, Error> {
        let output = self.toolset.run(Screenshot::new().into()).await?;
        if let Output::Screenshot(shot) = &output {
            let pixels = [shot.image.width(), shot.image.height()].map(f64::from);
            *lock(&self.screen) = Some(Screen { shows: shot.size, pixels });
        }
        Ok(output)
    }

    /// Records a call that never became an action. Its arguments are left out: the records cannot tell which were to be typed.
    async fn refuse(&self, name: &str, error: Error) -> Error {
        self.toolset.session.record_refusal(name, json!({}), &error).await;
        error
    }

    fn word(&self, mut result: Result<Output, Error>, acts: bool) -> StepDone {
        if acts && result.is_err() && lock(&self.mouse).cancel() {
            result = result
                .map_err(|error| error.then("The press of the mouse button is dropped, and was never sent."));
        }
        let waiting = self.toolset.notices_for(&result);
        let notices = [result.as_ref().map_or(&[][..], Output::notices), &waiting].concat();
        let navigated = matches!(&result, Ok(Output::Outcome(outcome)) if outcome.navigated());
        let mut reply = Reply::of(result, &waiting, self.budget());
        reply.text = reword(&reply.text, self.names);
        StepDone { reply, notices, navigated }
    }
}

impl<'a> Call<'a> {
    /// A call of one of pagehand's own tools.
    pub(super) fn ordinary(name: &'a str, arguments: serde_json::Value) -> Self {
        Self {
            name,
            steps: Action::parse(name, arguments).map(|action| vec![Step::run(action)]),
            concern: None,
        }
    }
}

impl StepDone {
    /// Whether the reply has something that a picture of the page would not show.
    pub(super) fn has_news(&self) -> bool {
        self.reply.error.is_some() || self.notices.iter().any(|notice| !matches!(notice, Notice::Appeared(_)))
    }
}

/// The replies of several steps as one. The earliest make way if they are too long together.
pub(super) fn join(steps: impl IntoIterator<Item = StepDone>, budget: Budget) -> Reply {
    let replies: Vec<_> = steps.into_iter().map(|step| step.reply).collect();
    let mut length = 0;
    let fits = |reply: &&Reply| {
        length += reply.text.chars().count() + 1;
        length <= budget.0
    };
    let dropped = replies.len().saturating_sub(replies.iter().rev().take_while(fits).count().max(1));
    let unread = (dropped > 0)
        .then(|| format!("[unread: the first {dropped} replies of this call, past the reply limit]"));
    let texts: Vec<_> =
        unread.as_deref().into_iter().chain(replies[dropped..].iter().map(Reply::text)).collect();
    let error = replies.last().and_then(Reply::error);
    let images = replies.iter().filter(|_| error.is_none()).flat_map(Reply::images).cloned().collect();
    Reply { text: texts.join("\n"), images, error }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_replies_end_as_the_last_did_and_declare_what_made_way() {
        let done = |reply| StepDone { reply, notices: Vec::new(), navigated: false };
        let budget = Budget(4000);
        let long = || Reply::new("a".repeat(3000));
        let joined = join([long(), long(), Error::new(ErrorKind::Covered, "No.").into()].map(done), budget);
        assert_eq!(joined.error(), Some(ErrorKind::Covered));
        assert!(
            joined.text().starts_with("[unread: the first 1 ")
                && joined.text().ends_with("a\nerror[covered]: No.")
        );
        assert_eq!(join([done(Reply::new("a".repeat(8000)))], budget).text().len(), 8000);
        assert_eq!(join([], budget).text(), "");
    }
}
