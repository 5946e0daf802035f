//! What an action did: the page just before the input, and what it shows once it has settled.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pagehand_dom_reader::Markdown;
use pagehand_dom_reader::internal::{Delta, Scope, Start};
use pagehand_sanitize::{Error, ErrorKind, Untrusted, clean_url};
use pagehand_snapshot::Changes;
use pagehand_snapshot::internal::{Busy, Description, Settle};
use serde::de::IgnoredAny;
use serde_json::json;

use super::Driver;
use super::look::unless_lost;
use super::read::Wanted;
use super::windows::Windows;
use crate::builder::Reach;
use crate::fault::{Fault, Result};
use crate::notice::Notice;
use crate::output::{Effects, NewPage, Outcome, PageInfo};
use crate::tab::{Realm, TIMER_CHANNEL, Tab};

/// How much of a new page a reply shows.
const FIRST_CHARACTERS: usize = 1500;
const FIRST_ENTRIES: usize = 30;
/// Beside a jump to an anchor, changes are shown only up to this length.
const FEW_CHANGES: usize = 600;

/// How things stood just before the input.
#[derive(Clone)]
pub(super) struct Baseline {
    pub(super) tab: Arc<Tab>,
    document: u64,
    url: String,
    /// The realms that remember how their documents looked.
    realms: Vec<Arc<Realm>>,
    /// Whether controls that come into the viewport count as changes.
    pub(super) shows_viewport: bool,
}

pub(super) fn channel() -> serde_json::Value {
    json!({"channel": *TIMER_CHANNEL})
}

pub(super) fn dialog_notice(tab: &Tab) -> Option<Notice> {
    tab.state()
        .read(|state| state.dialog.clone())
        .map(|dialog| Notice::Dialog { kind: dialog.kind, message: dialog.message })
}

/// Input that the page answered by leaving, or with a dialog, has done its work.
pub(super) fn sent(result: Result<()>) -> Result<()> {
    result.or_else(|fault| if fault.is_page_moving_on() { Ok(()) } else { Err(fault) })
}

impl Driver {
    /// Remembers the page, so that the reply can say what changed.
    pub(super) async fn begin(&mut self) -> Result<Arc<Tab>> {
        let tab = self.tab()?;
        let mut realms = Vec::new();
        // A listener or a closed root that has come since the last look is news, and shows as a change.
        let top = tab.top().await?;
        let all = match self.config.reach {
            Reach::Page if top.is_informed() => vec![(top.stamp().await?, top)],
            _ => self.realms(&tab).await?.into_iter().map(|placed| (placed.stamp, placed.realm)).collect(),
        };
        for (index, (stamp, realm)) in all.into_iter().enumerate() {
            let input = json!({"channel": *TIMER_CHANNEL, "stamp": stamp});
            let begun = realm.call::<IgnoredAny, _>("begin", input).await;
            if (if index == 0 { Some(begun?) } else { unless_lost(begun)? }).is_some() {
                realms.push(realm);
            }
        }
        self.begin_unseen(&tab, realms);
        Ok(tab)
    }

    /// Begins an action whose reply will show a whole page.
    pub(super) fn begin_unseen(&mut self, tab: &Arc<Tab>, realms: Vec<Arc<Realm>>) {
        self.begin_by(Settle::begin, tab, realms);
    }

    fn begin_by(&mut self, start: fn(&mut Settle, Instant), tab: &Arc<Tab>, realms: Vec<Arc<Realm>>) {
        for each in self.windows.iter().flat_map(Windows::all) {
            // Any other tab may be shown next, and is then waited for if it is still loading.
            let start = if Arc::ptr_eq(each, tab) { start } else { Settle::join };
            each.state().quietly(|state| {
                start(&mut state.settle, Instant::now());
                (state.chooser, state.load.blocked) = (None, None);
            });
        }
        self.begun = Some(Baseline {
            tab: Arc::clone(tab),
            document: tab.document(),
            url: tab.url(),
            realms,
            shows_viewport: false,
        });
    }

    /// Ends the action, unless a dialog has only interrupted it.
    pub(super) fn rest(&mut self) {
        if self.begun.take_if(|begun| dialog_notice(&begun.tab).is_none()).is_some() {
            for tab in self.windows.iter().flat_map(Windows::all) {
                tab.state().quietly(|state| state.settle.end());
                for realm in tab.live_realms() {
                    drop(realm.call::<IgnoredAny, _>("rest", channel()));
                }
            }
        }
    }

    /// Whether the page is still the one on which the action began, and can be spoken to.
    pub(super) fn is_same_page(&mut self) -> bool {
        let (Ok(tab), Some(begun)) = (self.tab(), &self.begun) else { return false };
        Arc::ptr_eq(&tab, &begun.tab) && tab.document() == begun.document
    }

    /// Settles, and says what the action did.
    pub(super) async fn conclude(&mut self) -> Result<Outcome> {
        loop {
            let busy = self.settle().await?;
            match self.outcome(busy).await {
                // The page went on after all, as it does after a slow redirect.
                Err(fault) if fault.is_page_moving_on() => tokio::time::sleep(Duration::from_millis(5)).await,
                outcome => return outcome,
            }
        }
    }

    /// Shows the current tab as a new page.
    pub(super) async fn present(&mut self) -> Result<Outcome> {
        let tab = self.any_tab()?;
        self.begin_by(Settle::join, &tab, Vec::new());
        self.conclude().await
    }

    pub(super) async fn outcome(&mut self, busy: Option<Busy>) -> Result<Outcome> {
        let mut effects = Effects { busy: busy.map(|busy| busy.to_string()), ..Effects::default() };
        let begun = self.begun.clone().ok_or(Fault::TabClosed)?;
        if let Ok(tab) = self.any_tab() {
            let is_same_page = Arc::ptr_eq(&tab, &begun.tab) && tab.document() == begun.document;
            effects.page = PageInfo { url: clean_url(&tab.url(), self.secrets()), title: String::new() };
            effects.moved = tab.url() != begun.url;
            match dialog_notice(&tab) {
                Some(dialog) => effects.notices.push(dialog),
                None if is_same_page && !begun.realms.is_empty() => {
                    self.compare(&tab, &begun, &mut effects).await?
                }
                None => self.arrive(&tab, &mut effects).await?,
            }
            if tab.state().quietly(|state| state.chooser.take()).is_some() {
                effects.notices.push(Notice::FileChooser);
            }
            effects.notices.extend(tab.state().read(|state| {
                state.downloads.values().take(4).cloned().map(Notice::DownloadRunning).collect::<Vec<_>>()
            }));
        } else {
            effects.remarks.say("No page is open now. Call browser_open.");
        }
        effects.notices.splice(0..0, self.mailbox.take());
        Ok(Outcome(Box::new(effects)))
    }

    async fn compare(&mut self, tab: &Tab, begun: &Baseline, effects: &mut Effects) -> Result<()> {
        let mut jumped = false;
        for (index, placed) in self.realms(tab).await?.into_iter().enumerate() {
            let realm = &placed.realm;
            let input = json!({"viewport": begun.shows_viewport, "stamp": placed.stamp});
            let delta = realm.call::<Option<Delta>, _>("changes", input).await;
            let Some(mut delta) = (if index == 0 { delta? } else { unless_lost(delta)?.flatten() }) else {
                if index == 0 {
                    return self.arrive(tab, effects).await;
                }
                effects.remarks.say("A frame has loaded: see browser_snapshot.");
                continue;
            };
            self.clear_values(realm, &mut delta.controls).await?;
            self.clear_values(realm, &mut delta.text).await?;
            let found = Description::all(&delta.controls, &self.config.secrets);
            effects.changes.absorb(&delta, &found, &mut self.refs, &self.config.secrets);
            if index == 0 {
                effects.page = self.page(&delta.text.dom);
                let fragment = |url: &str| url.split_once('#').map(|(_, fragment)| fragment.to_owned());
                jumped = delta.anchored && fragment(&tab.url()) != fragment(&begun.url);
            }
        }
        if jumped {
            if effects.changes.lines().char_count() > FEW_CHANGES {
                effects.changes = Changes::default();
            }
            self.arrive(tab, effects).await?;
        }
        Ok(())
    }

    async fn arrive(&mut self, tab: &Tab, effects: &mut Effects) -> Result<()> {
        self.forget_left_pages();
        let load = tab.state().read(|state| state.load.clone());
        // An error status with no body gets Chromium's own page, which is none of the site's.
        if load.is_error_page && load.status.is_none_or(|status| status < 400) {
            return Err(
                self.navigation_failure(&tab.url(), load.failure.as_deref().unwrap_or("an unknown error"))
            );
        }
        if load.is_error_page {
            effects.new_page = Some(NewPage { status: load.status, ..NewPage::default() });
            return Ok(());
        }
        super::permit::check_scheme(&tab.url())?;
        let lead =
            self.capture_text(tab, tab.top().await?, &Scope::Lead { characters: FIRST_CHARACTERS }).await?;
        let chunk = Markdown::of(lead.dom.root(), self.secrets()).chunk(0, FIRST_CHARACTERS * 4 / 3)?;
        let part = match lead.start {
            Start::Anchor => Some("from the anchor on"),
            Start::Main => Some("from the main content on"),
            _ => (lead.more || chunk.next_offset().is_some()).then_some("only the first part"),
        };
        let snapshot = self.list(Wanted { limit: FIRST_ENTRIES, ..Wanted::default() }).await?;
        let listing = snapshot.listing.without_gaps_in(chunk.text());
        effects.page = snapshot.page;
        effects.new_page =
            Some(NewPage { status: load.status, text: chunk.text().trim_end().to_owned(), part, listing });
        Ok(())
    }

    pub(super) fn navigation_failure(&self, url: &str, reason: &str) -> Fault {
        let advice = match reason {
            _ if reason.contains("ERR_CERT") || reason.contains("ERR_SSL") => {
                "Its certificate or its TLS cannot be trusted. If the site has no https, write http:// in full."
            }
            _ if reason.contains("TOO_MANY_REDIRECTS") => "It redirects in a loop.",
            _ if reason.contains("ERR_PROXY") && self.config.policy.fence().is_some() => {
                "Its host is outside the allowed ones."
            }
            _ => "Check the address, or try again later.",
        };
        let reason: String = reason.chars().filter(|c| c.is_ascii_graphic() || *c == ' ').take(80).collect();
        let error = Error::new(ErrorKind::NavigationFailed, format!("The page did not load: {reason}."));
        error.quoting(Untrusted::assembled(clean_url(url, self.secrets()))).then(advice).into()
    }
}
