//! What a session's driver uses and does not own.

use super::clipboard::Clipboard;
use crate::BoxFuture;
use crate::approval::Approver;
use crate::chromium::{Logins, Supervisor};
use crate::config::{Budget, Config};
use crate::event::Publisher;
use crate::fault::Result;
use crate::output::{NoticeQueue, Picks};
use crate::page::Observer;
use crate::record::Records;
use pagehand_procedures::Store;
use pagehand_sanitize::internal::Consent;
use pagehand_sanitize::{Error, ErrorKind, Secrets};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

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

impl Services {
    pub(super) fn secrets(&self) -> &Secrets {
        &self.config.context.secrets
    }

    pub(super) fn budget(&self) -> Budget {
        self.config.context.budget
    }
}
