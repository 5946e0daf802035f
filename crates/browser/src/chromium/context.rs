//! Browser contexts: each a set of cookies and storage, with its own way to the network.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use chromiumoxide_cdp::cdp::browser_protocol::browser::{
    BrowserContextId, PermissionDescriptor, PermissionSetting, SetPermissionParams,
};
use chromiumoxide_cdp::cdp::browser_protocol::target::{
    CreateBrowserContextParams, DisposeBrowserContextParams,
};
use futures_util::future::{join_all, try_join_all};
use serde_json::Value;
use tokio::runtime::Handle;

use super::downloads::{self, Downloads};
use super::route::Route;
use super::{Chromium, Logins, in_time};
use crate::cdp::{CdpSession, RawCommand};
use crate::config::ContextConfig;
use crate::fault::Result;
use crate::page::{Observer, Tab};
use crate::task::lock;

/// The permissions that are denied in our contexts, by their names in the Permissions API.
const DENIED: [&str; 5] = ["camera", "microphone", "geolocation", "notifications", "clipboard-read"];

/// One that we created lasts as long as this does.
pub(crate) struct BrowserContext {
    pub(super) browser: CdpSession,
    /// `None` for the browser's own.
    id: Option<BrowserContextId>,
    is_created: bool,
    /// Whether its cookies end with the browser.
    pub(super) is_throwaway: bool,
    /// Whether it has been signed out, and so is saved no more.
    pub(super) is_discarded: AtomicBool,
    pub(super) logins: Arc<Logins>,
    /// The runtime that serves its browser.
    pub(crate) runtime: Handle,
    /// What it could not take of the state that it began with, until a session has been told.
    pub(super) not_loaded: Mutex<Vec<String>>,
    _route: Option<Route>,
}

impl BrowserContext {
    fn existing(browser: CdpSession, id: Option<BrowserContextId>, logins: Arc<Logins>) -> Self {
        Self {
            browser,
            id,
            is_created: false,
            is_throwaway: false,
            is_discarded: AtomicBool::new(false),
            logins,
            runtime: Handle::current(),
            not_loaded: Mutex::default(),
            _route: None,
        }
    }

    /// Whether it is the browser's default context.
    pub(crate) fn is_default(&self) -> bool {
        self.id.is_none()
    }

    pub(crate) fn discard(&self) {
        self.is_discarded.store(true, Ordering::Relaxed);
    }

    pub(super) fn id(&self) -> Option<BrowserContextId> {
        self.id.clone()
    }

    pub(crate) fn holds(&self, tab: &Tab) -> bool {
        self.id.as_ref().is_some_and(|id| Some(id.inner()) == tab.setup().browser_context.as_ref())
    }

    pub(crate) fn take_not_loaded(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.not_loaded))
    }

    /// Denies the permissions and takes charge of the downloads.
    async fn restrict(&self, config: &ContextConfig) -> Result<()> {
        downloads::prepare_folder(config).await?;
        let denials = DENIED.map(|name| {
            self.browser.call(SetPermissionParams {
                browser_context_id: self.id(),
                ..SetPermissionParams::new(PermissionDescriptor::new(name), PermissionSetting::Denied)
            })
        });
        in_time(self.browser.call(Downloads::behaviour(self.id(), config.download_dir.as_deref()))).await?;
        in_time(try_join_all(denials)).await.map(drop)
    }
}

impl Chromium {
    /// The context of the sessions that share their cookies.
    pub(crate) async fn shared_context(&self) -> Result<Arc<BrowserContext>> {
        let mut shared = self.shared_context.lock().await;
        let context = match &*shared {
            Some(context) if !context.is_discarded.load(Ordering::Relaxed) => return Ok(Arc::clone(context)),
            // The browser's default context cannot be emptied, so another takes its place.
            Some(_) => self.new_context(&self.config.context, Arc::clone(&self.shared_logins)).await?,
            None => self.prepare_shared_context().await?,
        };
        Ok(Arc::clone(shared.insert(context)))
    }

    /// Has the next session find an empty shared context, if that is a throwaway one. `None` if there is none yet.
    pub(super) async fn discard_shared_context(&self) -> Option<bool> {
        let mut shared = self.shared_context.lock().await;
        let context = shared.clone()?;
        if context.is_throwaway {
            context.discard();
            shared.take_if(|context| context.is_created && !self.config.browser.is_launched());
        }
        Some(context.is_throwaway)
    }

    pub(crate) fn is_downloading_for(&self, observer: &Arc<dyn Observer>) -> bool {
        self.downloads.is_running_for(observer)
    }

    /// A context of our own, signed in as `logins` are.
    pub(crate) async fn new_context(
        &self,
        config: &ContextConfig,
        logins: Arc<Logins>,
    ) -> Result<Arc<BrowserContext>> {
        let (browser, route) =
            (self.connection.browser(), Route::open(config, self.config.browser.is_launched()).await?);
        let create = CreateBrowserContextParams {
            dispose_on_detach: Some(true),
            proxy_server: route.as_ref().map(|route| route.server.clone()),
            proxy_bypass_list: route.as_ref().map(|route| route.bypass_list.clone()),
            ..Default::default()
        };
        let id = Some(in_time(browser.call(create)).await?.browser_context_id);
        let mut context = BrowserContext::existing(browser, id, logins);
        (context.is_created, context.is_throwaway, context._route) = (true, true, route);
        context.restrict(config).await?;
        self.sign_in(context).await
    }

    /// The context of an adopted tab, which stays as its owner has it.
    pub(crate) async fn context_of(&self, tab: &Tab, logins: Arc<Logins>) -> Result<Arc<BrowserContext>> {
        let browser = self.connection.browser();
        let listed = in_time(browser.call(RawCommand::new("Target.getBrowserContexts", Value::Null))).await?;
        // The browser's own context has an id too, but no command takes it.
        let is_listed = |id: &String| {
            listed["browserContextIds"].as_array().is_some_and(|all| all.contains(&id.as_str().into()))
        };
        let id = tab.setup().browser_context.clone().filter(is_listed);
        logins.visited(&tab.url());
        Ok(Arc::new(BrowserContext::existing(browser, id.map(BrowserContextId::new), logins)))
    }

    /// Keeps the shared logins for the next browser, where they would end with this one.
    pub(super) async fn keep_shared_logins(&self) {
        if let Some(context) = &*self.shared_context.lock().await
            && !context.is_discarded.load(Ordering::Relaxed)
            && context.keep_logins().await.is_err()
        {
            context.logins.mark_lost();
        }
    }

    /// Writes each file of logins that the host has asked for.
    pub(super) async fn save_logins(&self) {
        let contexts: Vec<_> =
            std::mem::take(&mut *lock(&self.saved_contexts)).iter().filter_map(Weak::upgrade).collect();
        join_all(contexts.iter().map(|context| context.save_logins_or_note())).await;
        // The browser is about to end, and would give a later save less than this one.
        contexts.iter().for_each(|context| context.discard());
    }

    async fn prepare_shared_context(&self) -> Result<Arc<BrowserContext>> {
        let (browser, config) = (&self.config.browser, &self.config.context);
        let logins = Arc::clone(&self.shared_logins);
        if browser.is_page() {
            return Ok(Arc::new(BrowserContext::existing(self.connection.browser(), None, logins)));
        }
        // These are set for a whole context, and the owner's must stay as it is.
        let needs_own = browser.is_exclusive()
            || browser.isolated
            || config.restricts_network()
            || config.download_dir.is_some();
        if needs_own && !browser.is_launched() {
            return self.new_context(config, logins).await;
        }
        let mut context = BrowserContext::existing(self.connection.browser(), None, logins);
        if browser.is_launched() {
            context.is_throwaway = browser.isolated || self.profile_obstacle.is_some();
            context.restrict(config).await?;
        } else {
            in_time(context.browser.call(Downloads::watching())).await?;
        }
        self.sign_in(context).await
    }

    /// A context is saved only once it has been loaded, or it would replace a file by less than that holds.
    async fn sign_in(&self, context: BrowserContext) -> Result<Arc<BrowserContext>> {
        context.load_logins().await?;
        let context = Arc::new(context);
        if context.saves_logins() {
            let mut saved = lock(&self.saved_contexts);
            saved.retain(|context| context.strong_count() > 0);
            saved.push(Arc::downgrade(&context));
            context.save_logins_as_they_change();
        }
        Ok(context)
    }
}

impl Drop for BrowserContext {
    fn drop(&mut self) {
        if let Some(id) = self.id.take().filter(|_| self.is_created) {
            self.browser.send(DisposeBrowserContextParams::new(id));
        }
    }
}
