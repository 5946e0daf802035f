//! The actions that only look: read, snapshot, forms, links and logs.

use std::sync::{Arc, Weak};
use std::time::Duration;

use pagehand_dom_reader::internal::{Facts, LinkFilter, PAGE_SIZE, Scope, Window};
use pagehand_dom_reader::{Markdown, links};
use pagehand_procedures::{self as action, Action, Target};
use pagehand_sanitize::ErrorKind;
use pagehand_snapshot::Listing;
use pagehand_snapshot::internal::Purpose;

use super::Driver;
use super::look::QueryResult;
use crate::builder::Reach;
use crate::fault::{Fault, Result};
use crate::output::{
    DEFAULT_CHUNK, Links, Output, PAGED_BUDGET, PageInfo, Paging, Reading, Report, Snapshot,
};
use crate::tab::{Realm, Tab};

/// How long a look waits for a document that began to arrive by itself.
const LOADING_PATIENCE: Duration = Duration::from_secs(1);

/// Which part of the numbered list is wanted.
#[derive(Default)]
pub(super) struct Wanted<'a> {
    pub(super) target: Option<&'a Target>,
    pub(super) find: Option<&'a str>,
    pub(super) forms: bool,
    pub(super) offset: usize,
    pub(super) limit: usize,
}

/// The whole text that the last read took its chunk from, kept for the next chunk.
pub(super) struct Text {
    markdown: Markdown,
    is_shown: bool,
    page: PageInfo,
    realm: Weak<Realm>,
    scope: Scope,
    edition: Option<u64>,
}

impl Text {
    fn is_of(&self, realm: &Arc<Realm>, scope: &Scope, edition: Option<u64>) -> bool {
        self.realm.as_ptr() == Arc::as_ptr(realm)
            && self.scope == *scope
            && edition.is_some()
            && self.edition == edition
    }
}

impl Driver {
    /// Looking changes nothing, so it is simply done again if the page is replaced meanwhile.
    pub(super) async fn look_until_still(&mut self, action: &Action) -> Result<Output> {
        for _ in 0..3 {
            let mut state = self.tab()?.state().subscribe();
            let loaded = async {
                state
                    .wait_for(|state| !state.load.is_unfinished() || state.interruption().is_some())
                    .await
                    .is_ok()
            };
            tokio::time::timeout(LOADING_PATIENCE, loaded).await.ok();
            match self.look(action).await {
                Err(Fault::Navigated | Fault::Gone) => tokio::time::sleep(Duration::from_millis(20)).await,
                result => return result,
            }
        }
        self.look(action).await
    }

    async fn look(&mut self, action: &Action) -> Result<Output> {
        let limit = PAGE_SIZE;
        Ok(match action {
            Action::Read(read) => Output::Reading(self.read(read).await?),
            Action::Snapshot(own) => {
                let wanted = Wanted {
                    target: own.target.as_ref(),
                    find: own.find.as_deref(),
                    forms: false,
                    offset: own.offset,
                    limit,
                };
                Output::Snapshot(self.list(wanted).await?)
            }
            Action::Forms(own) => Output::Snapshot(
                self.list(Wanted { forms: true, offset: own.offset, limit, ..Wanted::default() }).await?,
            ),
            Action::Links(own) => Output::Links(self.links(own).await?),
            Action::Screenshot(own) => Output::Screenshot(self.screenshot(own).await?),
            _ => Report::paged(
                self.tab()?.state().read(|state| state.log.lines()),
                0,
                "No console errors or failed requests.",
            ),
        })
    }

    async fn read(&mut self, read: &action::Read) -> Result<Reading> {
        let tab = self.tab()?;
        let (realm, scope) = match &read.target {
            Some(target) => self
                .resolve(target, Purpose::Any)
                .await
                .map(|found| (found.realm, Scope::Subtree { key: found.description.key() }))?,
            None => (tab.top().await?, Scope::Page),
        };
        let mut read = read.clone();
        // A run keeps all that its steps read, and pages through that itself.
        read.limit = read.limit.or(self.patience.map(|_| action::internal::limits::READ_CHARS));
        let edition = realm.edition().await?;
        let text = match self.last_text.take() {
            Some(last) if last.is_of(&realm, &scope, edition) => last,
            _ => self.text(&tab, realm, scope, edition).await?,
        };
        let Text { markdown, is_shown, page, .. } = self.last_text.insert(text);
        Ok(Reading::cut(markdown, *is_shown, page.clone(), &read)?)
    }

    async fn text(
        &mut self,
        tab: &Tab,
        realm: Arc<Realm>,
        scope: Scope,
        edition: Option<u64>,
    ) -> Result<Text> {
        let was_loading = tab.state().read(|state| state.load.is_unfinished());
        let dom = self.capture_text(tab, Arc::clone(&realm), &scope).await?.dom;
        let root =
            if scope == Scope::Page { dom.root() } else { dom.subjects().next().ok_or(Fault::Gone)? };
        // An edition says nothing of the documents of other realms.
        let has_others =
            self.config.reach == Reach::All && dom.nodes().any(|node| node.is(Facts::FOREIGN_FRAME));
        Ok(Text {
            markdown: Markdown::of(root, self.secrets()),
            is_shown: root.is_shown(),
            page: self.page(&dom),
            realm: Arc::downgrade(&realm),
            scope,
            edition: edition.filter(|_| !was_loading && !has_others),
        })
    }

    pub(super) async fn list(
        &mut self,
        Wanted { target, find, forms, offset, limit }: Wanted<'_>,
    ) -> Result<Snapshot> {
        let tab = self.tab()?;
        let (realm, within) = match target {
            Some(target) => self
                .resolve(target, Purpose::Any)
                .await
                .map(|found| (found.realm, Some(found.description.key())))?,
            None => (tab.top().await?, None),
        };
        let realms = match self.config.reach {
            Reach::Page => Vec::new(),
            reach => self.realms_within(Arc::clone(&realm), &tab, within, reach).await?,
        };
        // With one realm and no search, the collector takes the page of the list itself.
        let skipped = if realms.len() <= 1 && find.is_none() { offset } else { 0 };
        let scope = |index| {
            let mut window = Window::new(skipped, (offset - skipped).saturating_add(limit));
            (window.within, window.find) = (within.filter(|_| index == 0), find.map(str::to_owned));
            (window.forms, window.anchored) = (forms, realms.len() > 1);
            Scope::Controls(window)
        };
        let QueryResult { page, mut found, mut total, gaps, .. } = match realms.as_slice() {
            [] => self.sight_at_once(realm, &scope(0)).await?,
            realms => self.sight(realms, scope).await?,
        };
        if let Some(words) = find {
            found.retain(|own| own.mentions(words));
            total = found.len();
        }
        if offset >= total.max(1) {
            return Err(Fault::new(
                ErrorKind::InvalidInput,
                format!("offset {offset} is past the end of the list, total={total}."),
            ));
        }
        found.sort_by_key(|own| own.rank());
        let shown: Vec<_> = found.into_iter().skip(offset - skipped).take(limit).collect();
        let entries = self.issue(&tab, &shown).await?;
        Ok(Snapshot { page, listing: Listing::new(entries, gaps, offset, total, PAGED_BUDGET + 2500) })
    }

    async fn links(&mut self, wanted: &action::Links) -> Result<Links> {
        let filter = LinkFilter::new(wanted.filter.as_deref(), wanted.regex.as_deref())?;
        let tab = self.tab()?;
        let dom = self.capture_text(&tab, tab.top().await?, &Scope::Page).await?.dom;
        let mut all = links(dom.root(), self.secrets());
        all.retain(|link| filter.matches(link));
        let room = if self.patience.is_some() { usize::MAX } else { DEFAULT_CHUNK };
        let (links, paging) = Paging::cut(all, wanted.offset, room, |link| Links::line(link).chars().count());
        Ok(Links { page: self.page(&dom), links, gaps: dom.gaps(self.secrets()), paging })
    }
}
