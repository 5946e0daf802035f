//! What an action has to work with.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pagehand_procedures::internal::limits::READ_CHARS;
use pagehand_procedures::{Order, Store};
use pagehand_sanitize::internal::{Consent, quoted, scrub_line};
use pagehand_sanitize::{Error, ErrorKind, Secrets};
use pagehand_snapshot::internal::Description;

use super::baseline::Baseline;
use super::clipboard::Clipboard;
use super::deadline::Deadline;
use super::inspector::Inspector;
use super::tabs::Tabs;
use crate::BoxFuture;
use crate::approval::Approver;
use crate::chromium::{Logins, Supervisor};
use crate::config::{Budget, Config, ContextConfig};
use crate::event::Publisher;
use crate::fault::Result;
use crate::output::{NoticeQueue, Picks};
use crate::page::{Observer, Tab};
use crate::record::Records;

/// How long a call waits for a person to approve, pick or hand back.
pub(crate) const MAX_PERSON_WAIT: Duration = Duration::from_secs(600);

/// Gives the value of a deferred secret, by its name.
pub(crate) type SecretSource = Arc<dyn Fn(String) -> BoxFuture<'static, Option<String>> + Send + Sync>;

/// All that a session's driver uses and does not own.
pub(crate) struct Services {
    pub(crate) config: Arc<Config>,
    pub(crate) supervisor: Arc<Supervisor>,
    pub(crate) approver: Option<Arc<dyn Approver>>,
    pub(crate) secret_source: Option<SecretSource>,
    pub(crate) store: Arc<dyn Store>,
    pub(crate) notices: Arc<NoticeQueue>,
    pub(crate) events: Arc<Publisher>,
    pub(crate) observer: Arc<dyn Observer>,
    pub(crate) person: Arc<dyn Person>,
    pub(crate) logins: Arc<Logins>,
    pub(crate) consent: Arc<Mutex<Consent>>,
    pub(crate) clipboard: Arc<Clipboard>,
    pub(crate) records: Option<Arc<Records>>,
    /// The files that the session has saved.
    pub(crate) downloads: Arc<Mutex<Vec<PathBuf>>>,
}

/// The person who may watch a session or take it over, as far as the driver knows of them.
pub(crate) trait Person: Send + Sync {
    /// Fails with `paused` unless the agent has the page.
    fn check_agent_has_page(&self) -> Result<(), Error>;
    /// Resolves, with `paused`, as soon as the agent does not have the page.
    fn takes_page(&self) -> BoxFuture<'_, Error>;
    /// Resolves once the agent has the page.
    fn hands_back(&self) -> BoxFuture<'_, ()>;
    /// Adds a line to the agent's last actions.
    fn show_action(&self, caption: String);
    /// Says how the last of those actions ended.
    fn show_result(&self, error: Option<ErrorKind>);
    /// Closes a native list or picker that a person has left open. It would take the agent's keys.
    fn tidy(&self) -> BoxFuture<'_, ()>;
    /// To be called when another tab may have become the current one.
    fn follow_page(&self);
    fn ask_to_take_over<'a>(self: Arc<Self>, reason: Option<&'a str>) -> BoxFuture<'a, Result<(), Error>>;
    fn ask_to_pick<'a>(self: Arc<Self>, prompt: Option<&'a str>) -> BoxFuture<'a, Result<Picks, Error>>;
}

/// The parts of the driver, lent to one action.
pub(super) struct Context<'a> {
    pub(super) services: &'a Services,
    pub(super) tabs: &'a mut Tabs,
    pub(super) inspector: &'a mut Inspector,
    pub(super) baseline: &'a mut Option<Baseline>,
    pub(super) deadline: Deadline,
    /// As [`Action::name`](pagehand_procedures::Action::name) gives it.
    pub(super) action_name: &'static str,
    pub(super) options: CallOptions,
}

/// All that differs between a call of its own and a step of a run, where no model looks on.
#[derive(Clone, Copy)]
pub(super) struct CallOptions {
    /// How long to wait for a target to appear.
    pub(super) target_wait: Duration,
    /// Whether the first of several links to one address is taken, such as the pagers above and below a list.
    pub(super) takes_first_equal_link: bool,
    /// The same for two controls that only their places tell apart.
    pub(super) takes_first_twin: bool,
    /// Whether text and links are returned whole, since the caller pages through them itself.
    pub(super) returns_whole: bool,
    /// Whether `resume` waits for the person to hand the page back.
    pub(super) waits_for_hand_back: bool,
    /// Whether the result is only shown to a model. A reading then has refs, and may estimate its total.
    pub(super) is_for_model: bool,
}

impl CallOptions {
    pub(super) const DIRECT: Self = Self {
        target_wait: Duration::ZERO,
        takes_first_equal_link: false,
        takes_first_twin: false,
        returns_whole: false,
        waits_for_hand_back: false,
        is_for_model: false,
    };

    /// A program, like a step, has not looked at the page before it names a target.
    pub(super) const TYPED: Self = Self { target_wait: Duration::from_secs(5), ..Self::DIRECT };

    /// Whether several matches count as one.
    pub(super) fn takes_first_of(&self, matches: &[&Description]) -> bool {
        (self.takes_first_equal_link && matches.iter().all(|other| other.leads_where(matches[0])))
            || (self.takes_first_twin && matches!(matches, [one, other] if one.is_twin_of(other)))
    }

    pub(super) fn of_step(step: &Order) -> Self {
        Self {
            target_wait: step.patience(),
            takes_first_equal_link: true,
            takes_first_twin: false,
            returns_whole: true,
            waits_for_hand_back: true,
            is_for_model: false,
        }
    }
}

impl Services {
    pub(super) fn secrets(&self) -> &Secrets {
        &self.config.context.secrets
    }

    pub(super) fn budget(&self) -> Budget {
        self.config.context.budget
    }
}

impl<'a> Context<'a> {
    pub(super) fn config(&self) -> &'a ContextConfig {
        &self.services.config.context
    }

    pub(super) fn secrets(&self) -> &'a Secrets {
        self.services.secrets()
    }

    pub(super) fn budget(&self) -> Budget {
        self.services.budget()
    }

    /// The length of a reading that names no limit.
    pub(super) fn default_chunk(&self) -> usize {
        if self.options.returns_whole { READ_CHARS } else { self.budget().chunk() }
    }

    /// The caller's own words, masked, cut and quoted for a reply.
    pub(super) fn quote(&self, words: &str) -> String {
        quoted(&scrub_line(words, 200, self.secrets()))
    }

    /// The current tab, if it shows a web page and can take a call.
    pub(super) fn tab(&self) -> Result<Arc<Tab>> {
        let tab = self.tabs.current()?;
        tab.check_readable()?;
        Ok(tab)
    }

    /// Drops the refs, and all else that is known, of documents that are no longer open.
    pub(super) fn forget_left_pages(&mut self) {
        let realms: Vec<_> = self.tabs.all().flat_map(|tab| tab.live_realms()).collect();
        self.inspector.retain(&realms);
    }

    pub(super) fn close_current_tab(&mut self) {
        self.tabs.close_current();
        self.forget_left_pages();
    }

    pub(super) fn close_all_tabs(&mut self) {
        *self.baseline = None;
        self.tabs.close_all();
        self.forget_left_pages();
    }

    pub(super) fn reborrow(&mut self) -> Context<'_> {
        Context {
            services: self.services,
            tabs: self.tabs,
            inspector: self.inspector,
            baseline: self.baseline,
            deadline: self.deadline.clone(),
            action_name: self.action_name,
            options: self.options,
        }
    }
}
