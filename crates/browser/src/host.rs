//! What the program that embeds the browser may do in a session, and a model may not.

mod data;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pagehand_sanitize::{Error, ErrorKind};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::data::Match;
use crate::driver::data::{self as found, Found};
use crate::fault::{Fault, Result};
pub use crate::output::Table;
use crate::page::Tab;
use crate::session::Session;
use crate::storage_state::StorageState;
use crate::task::{boxed, lock, unblock};

/// How often a page may be replaced under a call that only looks.
const MAX_RETRIES: usize = 3;

/// The host's own handle on a [`Session`]. Clones share it, and each keeps the session alive.
///
/// The host is trusted. No policy is asked, and what it gets is neither masked nor inside a boundary, so keep that
/// from a model. Nothing here is a tool, is in the history, the events or the trace, or takes a notice.
///
/// Calls go to the current tab at once, even while an action waits for approval or a person has the page. Each ends
/// within the session's [timeout](crate::Builder::timeout), and may be cancelled.
///
/// ```no_run
/// #[derive(serde::Deserialize)]
/// struct Invoice {
///     #[serde(rename = "Total")]
///     total: f64,
/// }
///
/// # async fn check(session: pagehand::Session) -> Result<(), pagehand::Error> {
/// let host = session.host();
/// let invoices: Vec<Invoice> = host.table("#invoices").await?.deserialize()?;
/// let in_cart: u32 = host.evaluate("window.cart.length").await?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Host(Session);

impl Session {
    /// The host's own handle: scripts, data and logins. It is never a tool.
    pub fn host(&self) -> Host {
        Host(self.clone())
    }
}

impl Host {
    /// The value of a script in the page's own world, by way of JSON. A promise is awaited, and a function is
    /// called. If no page is open, a blank one is.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if the script throws, or its value does not fit `T`. After a `Timeout`, a script that holds
    /// up the page is ended.
    pub async fn evaluate<T: DeserializeOwned>(&self, script: impl AsRef<str>) -> Result<T, Error> {
        self.run_script(script.as_ref(), None).await
    }

    /// Calls a function such as `name => app.greet(name)`, as [`evaluate`](Self::evaluate) does. The argument
    /// travels as JSON, so text in it stays text.
    pub async fn evaluate_with<T: DeserializeOwned>(
        &self,
        function: impl AsRef<str>,
        argument: impl Serialize,
    ) -> Result<T, Error> {
        let argument = serde_json::to_value(argument).map_err(|error| {
            Error::new(ErrorKind::InvalidInput, "The argument cannot be written as JSON.").caused_by(error)
        })?;
        self.run_script(function.as_ref(), Some(argument)).await
    }

    /// Runs a script before the page's own in every document from now on, in frames and pop-ups too.
    pub fn add_init_script(&self, script: impl Into<String>) {
        let (script, observer) = (script.into(), self.0.observer());
        // A tab that opens meanwhile takes the list first, and is then among the open ones.
        let tabs = observer.handoff.open_tabs();
        lock(&observer.init_scripts).push(script.clone());
        for tab in tabs {
            tab.add_init_script(&script);
        }
    }

    /// Sends a command of the Chrome DevTools Protocol to the current tab, and gives its result. If no page is
    /// open, a blank one is. It can undo what pagehand has set up, as `Fetch.disable` would.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if `params` is neither an object nor null, or the browser refuses.
    pub async fn cdp(&self, method: impl AsRef<str>, params: Value) -> Result<Value, Error> {
        if !params.is_object() && !params.is_null() {
            return Err(Error::new(
                ErrorKind::InvalidInput,
                "The parameters of a CDP command are an object.",
            ));
        }
        let tab = self.tab(true).await?;
        self.in_time(tab.command(method.as_ref(), params)).await
    }

    /// The page's true address, with nothing masked.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if no page is open, as for the other calls that look at one.
    pub async fn url(&self) -> Result<String, Error> {
        Ok(self.tab(false).await?.url())
    }

    /// A PNG of the viewport, in device pixels. Unlike [`Session::screenshot`], it blanks nothing.
    pub async fn screenshot(&self) -> Result<Vec<u8>, Error> {
        self.png(false).await
    }

    /// The same as [`screenshot`](Self::screenshot), of the whole page.
    pub async fn full_page_screenshot(&self) -> Result<Vec<u8>, Error> {
        self.png(true).await
    }

    pub(crate) async fn png(&self, full_page: bool) -> Result<Vec<u8>, Error> {
        let tab = self.tab(false).await?;
        self.in_time(tab.plain_screenshot(full_page)).await
    }

    /// The page as it would be printed, with its backgrounds. The paper is Letter unless its CSS chooses another.
    pub async fn pdf(&self) -> Result<Vec<u8>, Error> {
        let tab = self.tab(false).await?;
        self.in_time(tab.print()).await
    }

    /// Gives this session one more secret, such as a one-time code, or gives one a new value. From now on it can be
    /// typed as `$name` on `hosts`, and is masked. So are its last eight values.
    ///
    /// # Errors
    ///
    /// As for [`Secrets::insert`](crate::Secrets::insert), or `InvalidInput` after 1,000 additions.
    pub fn add_secret(
        &self,
        name: impl AsRef<str>,
        value: impl AsRef<str>,
        hosts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), Error> {
        let hosts: Vec<_> = hosts.into_iter().map(|host| host.as_ref().to_owned()).collect();
        self.0.config().secrets.set(name.as_ref(), value.as_ref(), &hosts)
    }

    /// The session's cookies, and the local storage of each origin that it was given or has visited. It waits for a
    /// call that is under way, and starts the browser if need be.
    pub async fn state(&self) -> Result<StorageState, Error> {
        let _in_use = self.0.in_use();
        boxed(async { self.0.driver().await.storage_state().await }).await.map_err(|fault| self.error(fault))
    }

    /// The one HTML or ARIA table that a CSS selector finds, or that is inside what it finds.
    ///
    /// # Errors
    ///
    /// `NotFound` or `Ambiguous` unless exactly one such table is shown. `InvalidInput` for a selector that is not
    /// valid, or a table of more than 1,000 columns or 128 MiB.
    pub async fn table(&self, selector: impl AsRef<str>) -> Result<Table, Error> {
        let found = self.find(selector.as_ref(), &[]).await?;
        unblock(move || Table::among(&found)).await
    }

    /// Every element that a CSS selector matches, shown or not, in every open shadow root and readable frame. Each
    /// has the values of these `attributes`.
    ///
    /// # Errors
    ///
    /// `InvalidInput` for a selector that is not valid, or has more than 10,000 matches.
    pub async fn matches(&self, selector: impl AsRef<str>, attributes: &[&str]) -> Result<Vec<Match>, Error> {
        let names: Vec<_> = attributes.iter().map(|&name| name.to_owned()).collect();
        let found = self.find(selector.as_ref(), &names).await?;
        Ok(unblock(move || found.iter().flat_map(|found| Match::all(found, &names)).collect()).await)
    }

    /// The file of the oldest download that this has not given yet. It may have ended before the call, so click
    /// first and ask afterwards.
    ///
    /// # Errors
    ///
    /// `Denied` if the session has no [download folder](crate::Builder::download_dir). `Timeout` if none ends within
    /// `limit`. `NavigationFailed` if it broke off, and `Storage` if it could not be saved.
    pub async fn download(&self, limit: Duration) -> Result<PathBuf, Error> {
        if self.0.config().download_dir.is_none() {
            return Err(Error::new(
                ErrorKind::Denied,
                "Downloads are cancelled, since the session has no download folder.",
            ));
        }
        let waiting = async {
            // The wait may be longer than the idle limit, and a release would end the download.
            loop {
                let _in_use = self.0.in_use();
                let next = self.0.observer().downloads.next();
                if let Ok(ended) = tokio::time::timeout(self.0.config().idle / 2, next).await {
                    return ended;
                }
            }
        };
        let late =
            || Error::new(ErrorKind::Timeout, format!("No download ended within {} s.", limit.as_secs_f64()));
        tokio::time::timeout(limit, waiting).await.map_err(|_| late())?
    }

    /// Works from now on in a tab that another program has opened, named by its CDP target id. The session's other
    /// tabs are closed. It waits for a call that is under way.
    ///
    /// The tab is never closed, keeps its size and its downloads, and its owner has two seconds to answer each
    /// dialog before the session sees it.
    ///
    /// # Errors
    ///
    /// `NotFound` if there is no such tab. `InvalidInput` if another session works in it, or this one has a fence, a
    /// proxy, a download folder or a login state, which need a context of its own.
    pub async fn adopt(&self, target_id: impl AsRef<str>) -> Result<(), Error> {
        let (_in_use, target_id) = (self.0.in_use(), target_id.as_ref());
        boxed(async { self.0.driver().await.adopt(target_id).await }).await.map_err(|fault| self.error(fault))
    }

    /// Writes the logins and the records of a session that is about to be dropped.
    pub(crate) async fn finish(&self) -> Result<(), Error> {
        let mut saved = Ok(());
        if self.0.config().save_state.is_some() {
            saved = self.0.driver().await.save_logins().await.map_err(|fault| self.error(fault));
        }
        saved.and(self.0.finish_records().await)
    }

    async fn run_script<T: DeserializeOwned>(
        &self,
        script: &str,
        argument: Option<Value>,
    ) -> Result<T, Error> {
        let tab = self.tab(true).await?;
        let value =
            self.in_time(async { tab.state().check().map(|()| tab.evaluate(script, argument))?.await }).await;
        if value.as_ref().is_err_and(|error| error.kind() == ErrorKind::Timeout) {
            tab.stop_endless_script().await;
        }
        // Serde's message may quote the value, which is the page's and may be a secret.
        serde_json::from_value(value?).map_err(|error| {
            let message = format!("The script's value does not fit {}:", std::any::type_name::<T>());
            let said = pagehand_sanitize::Untrusted::line(&error.to_string(), 300, &self.0.config().secrets);
            Error::new(ErrorKind::InvalidInput, message).quoting(said)
        })
    }

    async fn find(&self, selector: &str, attributes: &[String]) -> Result<Vec<Found>, Error> {
        let tab = self.tab(false).await?;
        let finding = async {
            for _ in 0..MAX_RETRIES {
                match found::find(&tab, selector, attributes).await {
                    Err(Fault::Navigated) => {}
                    other => return other,
                }
            }
            Err(Fault::Navigated)
        };
        self.in_time(boxed(finding)).await
    }

    /// The current tab. Only where there is none does it wait for the driver.
    async fn tab(&self, may_open: bool) -> Result<Arc<Tab>, Error> {
        let (_in_use, handoff) = (self.0.in_use(), &self.0.observer().handoff);
        if let Some(tab) = handoff.tab() {
            return Ok(tab);
        }
        let no_page = || Error::new(ErrorKind::InvalidInput, "No page is open. Open one first.");
        // The call that has the driver may be waiting for an approver that has called this.
        let mut driver =
            tokio::time::timeout(self.0.config().timeout, self.0.driver()).await.map_err(|_| no_page())?;
        let tab = boxed(driver.tab_for_host(may_open)).await.map_err(|fault| self.error(fault))?;
        let tab = tab.ok_or_else(no_page)?;
        tab.state().check().map(|()| tab).map_err(|fault| self.error(fault))
    }

    async fn in_time<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T, Error> {
        let (_in_use, limit) = (self.0.in_use(), self.0.config().timeout);
        let late = |_| {
            Error::new(
                ErrorKind::Timeout,
                format!("The page did not answer within {} s.", limit.as_secs_f64()),
            )
        };
        tokio::time::timeout(limit, work).await.map_err(late)?.map_err(|fault| self.error(fault))
    }

    fn error(&self, fault: Fault) -> Error {
        fault.into_error(&self.0.config().secrets)
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Host").field(&self.0).finish()
    }
}
