//! One running browser: its tabs, and the events that belong to none of them.

mod context;
mod cookies;
mod downloads;
mod logins;
mod opener;
mod relay;
mod route;
mod session_cookies;
mod supervisor;
mod system_proxy;
mod version;
mod visits;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant};

use chromiumoxide_cdp::cdp::browser_protocol::browser::{BrowserContextId, CloseParams, GetVersionParams};
use chromiumoxide_cdp::cdp::browser_protocol::target::{
    AttachToTargetParams, CreateTargetParams, DetachFromTargetParams, GetTargetInfoParams,
};
use pagehand_sanitize::internal::scrub_line;
use pagehand_sanitize::{Error, ErrorKind};
use serde::Deserialize;
use serde_json::value::RawValue;

pub(crate) use self::context::BrowserContext;
use self::downloads::Downloads;
pub(crate) use self::downloads::save_under_free_name;
#[cfg(feature = "live-view")]
pub(crate) use self::downloads::set_download_folder;
pub(crate) use self::logins::Logins;
use self::opener::{Candidate, TargetInfo};
use self::route::Route;
pub(crate) use self::session_cookies::CookieLease;
use self::session_cookies::SessionCookies;
pub(crate) use self::supervisor::{Lent, Supervisor};
use crate::cdp::{CdpSession, Connection, Listener, decode};
use crate::channel::{Adapter, PageChannel};
use crate::config::{Config, Source};
use crate::fault::{Fault, Result};
use crate::launch::{Process, ProfileObstacle, launch};
use crate::page::{Blocklist, Observer, Tab, TabSetup, TabStatus, auto_attach};
use crate::task::lock;

/// How long a browser may take over a command that involves no page.
const ANSWER_LIMIT: Duration = Duration::from_secs(30);
const MAX_REASON_CHARS: usize = 400;
const CLOSE_TABS_LIMIT: Duration = Duration::from_secs(2);
/// The least time in which a busy browser must show that it still answers.
const LIVENESS_LIMIT: Duration = Duration::from_secs(10);

pub(crate) struct Chromium {
    connection: Arc<Connection>,
    ownership: Mutex<Option<Ownership>>,
    config: Arc<Config>,
    blocklist: Blocklist,
    user_agent: OnceLock<Arc<str>>,
    /// Our own tabs by their target, which is also their main frame.
    tabs: Mutex<HashMap<String, Weak<Tab>>>,
    /// The context of the sessions that share their cookies.
    shared_context: tokio::sync::Mutex<Option<Arc<BrowserContext>>>,
    shared_logins: Arc<Logins>,
    /// The contexts whose logins are to be saved before the browser ends.
    saved_contexts: Mutex<Vec<Weak<BrowserContext>>>,
    /// How the browser's own context reaches the network, if we launched it.
    _route: Option<Route>,
    downloads: Downloads,
    profile_obstacle: Option<ProfileObstacle>,
    /// Only for a browser that we launched.
    session_cookies: Option<Arc<SessionCookies>>,
    /// Tabs reported before auto-attach is confirmed were open already, so they belong to the browser's owner.
    is_set_up: AtomicBool,
}

/// What must be given back when we have done with a browser.
enum Ownership {
    Process(Box<Process>),
    #[cfg(feature = "remote")]
    Link(crate::remote::Link),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attached {
    session_id: String,
    target_info: TargetInfo,
    waiting_for_debugger: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Detached {
    session_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Described {
    target_info: TargetInfo,
}

impl Chromium {
    async fn start(supervisor: &Supervisor) -> Result<Arc<Self>, Error> {
        let config = Arc::clone(&supervisor.config);
        downloads::prepare_folder(&config.context).await?;
        let mut route = None;
        let (ownership, connection) = match (&config.browser.source, &supervisor.lent) {
            (Source::Transport, Some(Lent::Browser(transport))) => {
                (None, Arc::new(Connection::new(Arc::clone(transport))))
            }
            (Source::Page, Some(Lent::Page(channel))) => (None, through(Arc::clone(channel), &config).await?),
            #[cfg(feature = "remote")]
            (Source::PageSocket(remote), _) => {
                (None, through(crate::remote::page_channel(remote, &config)?, &config).await?)
            }
            #[cfg(feature = "extension")]
            (Source::Extension, _) => {
                (None, through(crate::extension::channel(&config).await?, &config).await?)
            }
            (Source::Launch | Source::Transport | Source::Page, _) => {
                route = Route::open(&config.context, true).await?;
                // The host's own arguments come last, so that they can undo these.
                let mut routed = Config::clone(&config);
                routed.browser.arguments.splice(..0, route.iter().flat_map(Route::flags));
                let (process, connection) = launch(&routed).await?;
                (Some(Ownership::Process(Box::new(process))), Arc::new(connection))
            }
            #[cfg(feature = "remote")]
            (Source::Remote(remote), _) => {
                let (link, connection) =
                    crate::remote::attach(remote, &config, supervisor.borrowed.subscribe()).await?;
                (Some(Ownership::Link(link)), connection)
            }
        };
        let process = if let Some(Ownership::Process(process)) = &ownership { Some(process) } else { None };
        let chromium = Arc::new(Self {
            profile_obstacle: process.and_then(|process| process.profile_obstacle.clone()),
            session_cookies: process.map(|process| {
                SessionCookies::new(connection.browser(), process.saved_profile(), &supervisor.failures)
            }),
            is_set_up: AtomicBool::new(false),
            downloads: Downloads::default(),
            blocklist: supervisor.blocklist.clone(),
            user_agent: OnceLock::new(),
            ownership: Mutex::new(ownership),
            tabs: Mutex::default(),
            shared_context: tokio::sync::Mutex::default(),
            shared_logins: Arc::clone(&supervisor.logins),
            saved_contexts: Mutex::default(),
            _route: route,
            connection,
            config,
        });
        version::check(&chromium.product().await?)?;
        let browser = chromium.connection.browser();
        browser.listen(Arc::downgrade(&chromium) as Weak<dyn Listener>);
        in_time(browser.call(auto_attach(&["page", "shared_worker"])))
            .await
            .map_err(|fault| chromium.unavailable(fault))?;
        chromium.is_set_up.store(true, Ordering::Relaxed);
        Ok(chromium)
    }

    /// Gives up a browser that is frozen, or whose connection has died without a word.
    pub(crate) async fn check_liveness(&self) -> Result<()> {
        let limit = self.config.context.timeout.clamp(LIVENESS_LIMIT, ANSWER_LIMIT);
        if self.config.browser.is_replaceable() && !self.connection.answers_within(limit).await {
            self.connection.disconnect();
            return Err(Fault::Disconnected);
        }
        Ok(())
    }

    /// The browser's name and version.
    pub(crate) async fn product(&self) -> Result<String, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Version {
            product: String,
            #[serde(default)]
            user_agent: String,
        }

        let version = in_time(self.connection.browser().call_as(GetVersionParams {})).await;
        let Version { product, user_agent } = version.map_err(|fault| self.unavailable(fault))?;
        self.user_agent.get_or_init(|| user_agent.into());
        Ok(product)
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.connection.is_open()
    }

    pub(crate) fn profile_obstacle(&self) -> Option<&ProfileObstacle> {
        self.profile_obstacle.as_ref()
    }

    /// Call it before a session opens its first tab in the default context.
    pub(crate) async fn lease_cookies(&self) -> Option<CookieLease> {
        self.session_cookies.as_ref()?.lease().await
    }

    /// Opens a blank tab with a session's own `config`, or takes a view of the host's as it is.
    pub(crate) async fn open_tab(
        self: &Arc<Self>,
        context: &BrowserContext,
        config: Arc<Config>,
        observer: Arc<dyn Observer>,
    ) -> Result<Arc<Tab>> {
        let (chromium, context) = (Arc::clone(self), context.id());
        // On a task of its own, so that a caller who gives up leaves no tab that nobody owns.
        let opening = tokio::spawn(in_time(async move {
            let is_view = config.browser.is_page();
            let target = match create_target(&chromium.connection.browser(), context).await {
                Err(Fault::Refused(reason)) if is_view => {
                    Err(no_view(reason.split_once(": ").map_or(&reason, |(_, reason)| reason), &config)
                        .into())
                }
                created => created,
            };
            chromium.take_over(target?, config, observer, is_view).await
        }));
        opening.await.map_err(|_| Fault::Disconnected)?
    }

    /// Takes up a tab that another program has opened.
    pub(crate) async fn adopt_tab(
        self: &Arc<Self>,
        target: &str,
        config: Arc<Config>,
        observer: Arc<dyn Observer>,
    ) -> Result<Arc<Tab>> {
        if self.own_tabs().iter().any(|tab| tab.target() == target && tab.status() == TabStatus::Open) {
            return Err(Fault::new(ErrorKind::InvalidInput, "A session works in the tab to adopt already."));
        }
        let (chromium, target) = (Arc::clone(self), target.to_owned());
        let adopting =
            tokio::spawn(in_time(async move { chromium.take_over(target, config, observer, true).await }));
        adopting.await.map_err(|_| Fault::Disconnected)?.map_err(|fault| match fault {
            Fault::Refused(_) => Fault::new(
                ErrorKind::NotFound,
                "The browser has no open tab with the target id that the host gave. It may have been closed.",
            ),
            other => other,
        })
    }

    async fn take_over(
        &self,
        target: String,
        config: Arc<Config>,
        observer: Arc<dyn Observer>,
        is_adopted: bool,
    ) -> Result<Arc<Tab>> {
        let browser = self.connection.browser();
        let described = browser.call_as(GetTargetInfoParams { target_id: Some(target.clone().into()) });
        let cdp = attach(&browser, &target).await?;
        let Described { target_info } = described.await?;
        if target_info.r#type != "page" {
            browser.send(DetachFromTargetParams { session_id: Some(cdp.id().to_owned().into()) });
            return Err(Fault::Refused("the target is no tab".to_owned()));
        }
        let setup = TabSetup {
            has_owner: is_adopted && !config.browser.is_page(),
            config,
            blocklist: self.blocklist.clone(),
            browser_context: target_info.browser_context_id,
            observer,
            user_agent: self.user_agent.get().cloned().unwrap_or_default(),
        };
        let tab = self.register(Tab::new(cdp, &target, setup, is_adopted.then_some(target_info.url)));
        tab.ready().await?;
        if is_adopted {
            tab.catch_up_with_load().await;
        }
        tab.check_timezone().await?;
        Ok(tab)
    }

    /// Ends a browser that we launched. Of any other, it closes our tabs and nothing else.
    pub(crate) async fn close(&self) {
        let mut ownership = lock(&self.ownership).take();
        // This comes first, since all that follows waits for the browser.
        if let Some(Ownership::Process(process)) = &mut ownership {
            process.give_up_profile();
        }
        self.save_logins().await;
        let browser = self.connection.browser();
        if !matches!(&ownership, Some(Ownership::Process(_))) {
            let closing: Vec<_> = self.own_tabs().iter().map(|tab| tab.close()).collect();
            tokio::time::timeout(CLOSE_TABS_LIMIT, futures_util::future::join_all(closing)).await.ok();
        }
        match ownership {
            Some(Ownership::Process(process)) => {
                if let Some(cookies) = &self.session_cookies {
                    cookies.save().await;
                }
                browser.send(CloseParams {});
                process.end().await;
            }
            #[cfg(feature = "remote")]
            Some(Ownership::Link(link)) => {
                return link.close().await;
            }
            None => {}
        }
        self.connection.close().await;
    }

    fn own_tabs(&self) -> Vec<Arc<Tab>> {
        lock(&self.tabs).values().filter_map(Weak::upgrade).collect()
    }

    fn register(&self, tab: Arc<Tab>) -> Arc<Tab> {
        let mut tabs = lock(&self.tabs);
        tabs.retain(|_, tab| tab.strong_count() > 0);
        tabs.insert(tab.target().to_owned(), Arc::downgrade(&tab));
        tab
    }

    /// A new tab is ours if one of ours opened it. Any other is let go at once.
    fn attached(
        &self,
        browser: &CdpSession,
        Attached { session_id, target_info, waiting_for_debugger }: Attached,
    ) {
        if !waiting_for_debugger {
            if !self.is_set_up.load(Ordering::Relaxed) {
                browser.send(DetachFromTargetParams { session_id: Some(session_id.into()) });
            }
            return;
        }
        if target_info.r#type == "shared_worker" {
            return match self.tab_in_context_of(&target_info) {
                Some(tab) => crate::page::emulation::release_worker(browser, session_id, tab.setup()),
                None => browser.resume_and_detach(session_id),
            };
        }
        let opener = self.own_tabs().into_iter().find(|tab| {
            target_info.was_opened_by(&Candidate {
                target: tab.target(),
                browser_context: tab.setup().browser_context.as_deref(),
                expects_new_tab: tab.state().read(|state| state.expects_new_tab(Instant::now())),
            })
        });
        match opener {
            Some(opener) => {
                let (cdp, setup) = (browser.sibling(&session_id), opener.setup().clone());
                opener.add_popup(self.register(match target_info.opener_id {
                    Some(_) => Tab::new(cdp, &target_info.target_id, setup, None),
                    None => Tab::opened_behind(cdp, &target_info.target_id, setup),
                }));
            }
            None => browser.resume_and_detach(session_id),
        }
    }

    /// A shared worker belongs to no tab, but to a context. The default one is ours only in a browser of our own.
    fn tab_in_context_of(&self, worker: &TargetInfo) -> Option<Arc<Tab>> {
        let tabs = self.own_tabs();
        let in_context =
            |id: Option<&str>| tabs.iter().find(|tab| tab.setup().browser_context.as_deref() == id);
        let in_default = || in_context(None).filter(|_| self.config.browser.is_exclusive());
        in_context(worker.browser_context_id.as_deref()).or_else(in_default).cloned()
    }

    fn unavailable(&self, fault: Fault) -> Error {
        match fault {
            Fault::Disconnected => {
                Error::new(ErrorKind::BrowserUnavailable, "The connection to the browser has ended.")
            }
            other => other.into_error(&self.config.context.secrets),
        }
    }
}

impl Listener for Chromium {
    fn event(&self, browser: &CdpSession, method: &str, params: &RawValue) {
        match method {
            "Target.attachedToTarget" => {
                if let Some(attached) = decode(params) {
                    self.attached(browser, attached);
                }
            }
            "Target.detachedFromTarget" => {
                let Some(Detached { session_id }) = decode(params) else { return };
                self.own_tabs()
                    .iter()
                    .filter(|tab| tab.cdp().id() == session_id)
                    .for_each(|tab| tab.end(TabStatus::Closed));
                browser.sibling(&session_id).detach(&Fault::TabClosed);
            }
            "Browser.downloadWillBegin" => self.downloads.began(browser, params, &self.own_tabs()),
            "Browser.downloadProgress" => self.downloads.progressed(params),
            _ => {}
        }
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.own_tabs().iter().for_each(|tab| drop(tab.close()));
    }
}

/// A connection that leads to the host's pages as if to a browser.
async fn through(channel: Arc<dyn PageChannel>, config: &Config) -> Result<Arc<Connection>, Error> {
    let adapter = Adapter::connect(channel).await.map_err(|reason| no_view(&reason, config))?;
    Ok(Arc::new(Connection::new(Arc::new(adapter))))
}

fn no_view(reason: &str, config: &Config) -> Error {
    let reason = scrub_line(reason, MAX_REASON_CHARS, &config.context.secrets);
    Error::new(
        ErrorKind::BrowserUnavailable,
        format!("The page cannot be had: {}.", reason.trim_end_matches('.')),
    )
}

/// Opens a blank tab, and gives its id.
async fn create_target(browser: &CdpSession, context: Option<BrowserContextId>) -> Result<String> {
    // A tab behind another draws no frames, so each has a window.
    let create = CreateTargetParams {
        new_window: Some(true),
        browser_context_id: context,
        ..CreateTargetParams::new("about:blank")
    };
    Ok(browser.call(create).await?.target_id.into())
}

async fn attach(browser: &CdpSession, target: &str) -> Result<CdpSession> {
    let attach = AttachToTargetParams { flatten: Some(true), target_id: target.to_owned().into() };
    Ok(browser.sibling(browser.call(attach).await?.session_id.as_ref()))
}

async fn in_time<T>(call: impl Future<Output = Result<T>>) -> Result<T> {
    let silent = |_| Fault::new(ErrorKind::BrowserUnavailable, "The browser does not answer. Try again.");
    tokio::time::timeout(ANSWER_LIMIT, call).await.map_err(silent)?
}
