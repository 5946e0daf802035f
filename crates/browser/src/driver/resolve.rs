//! From a target to the one element that it means, or to an error that says why not.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pagehand_dom_reader::internal::{Key, Scope, Window};
use pagehand_procedures::{By, Target};
use pagehand_sanitize::internal::{quoted, scrub_line};
use pagehand_sanitize::{Draft, Error, ErrorKind, Untrusted};
use pagehand_snapshot::internal::{Description, Located, Purpose, best_matches};
use pagehand_snapshot::{Entry, Locator};

use super::Driver;
use super::look::{Placed, QueryResult, refresh};
use crate::fault::{Fault, Result};
use crate::notice::Notice;
use crate::tab::{Realm, Tab};

const MAX_LISTED: usize = 12;
/// How many controls are searched for a redesigned target, or for those nearest to a missing one.
const MAX_SEARCHED: usize = 1500;
/// How long a step waits for its exact target before it takes a redesigned one.
const HEALING_DELAY: Duration = Duration::from_millis(750);
pub(super) const POLL: Duration = Duration::from_millis(50);

/// An element, with the ref by which it is verified again before any input.
#[derive(Clone)]
pub(super) struct Element {
    pub(super) realm: Arc<Realm>,
    pub(super) reference: u32,
    pub(super) description: Description,
    pub(super) entry: Entry,
}

impl Element {
    pub(super) fn key(&self) -> Key {
        self.description.key()
    }

    /// An error about this element, which it quotes.
    pub(super) fn refusal(&self, kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::new(kind, message).quoting(self.entry.line())
    }
}

impl Driver {
    /// As a step of a run, it waits for the target to appear.
    pub(super) async fn resolve(&mut self, target: &Target, purpose: Purpose) -> Result<Element> {
        if let By::Ref(reference) = target.by() {
            return self.by_ref(*reference).await;
        }
        let started = Instant::now();
        let until = (started + self.patience.unwrap_or_default()).min(self.deadline.last_call());
        loop {
            let (tab, looked) = (self.tab()?, Instant::now());
            let is_last = looked >= until;
            let found = match target.by() {
                By::Locator(locator) => {
                    self.by_locator(&tab, locator, is_last || started.elapsed() >= HEALING_DELAY).await
                }
                _ => self.by_query(&tab, target, purpose).await,
            };
            match found {
                Ok(Some(found)) if is_last || found.description.is_shown() => return Ok(found),
                Ok(None) if is_last => return Err(self.not_found(&tab, target).await),
                Ok(_) => {}
                Err(Fault::Navigated | Fault::Gone) if !is_last => {}
                Err(fault) => return Err(fault),
            }
            tokio::time::sleep_until((Instant::now() + POLL.max(looked.elapsed())).min(until).into()).await;
        }
    }

    /// The element of a ref, if it still means what the model was shown.
    pub(super) async fn by_ref(&mut self, reference: u32) -> Result<Element> {
        if !self.refs.was_issued(reference) {
            return Err(Fault::new(
                ErrorKind::NotFound,
                format!("There is no ref {reference}. Call browser_snapshot for the refs."),
            ));
        }
        let left = || {
            Fault::new(
                ErrorKind::StaleRef,
                format!("Ref {reference} is from a page that is no longer shown. Call browser_snapshot."),
            )
        };
        let tab =
            self.tab().map_err(|fault| if fault.is(ErrorKind::InvalidInput) { left() } else { fault })?;
        let (key, shown) =
            self.refs.get(reference).map(|(key, entry)| (key, entry.clone())).ok_or_else(left)?;
        let realm = tab.realm_of(key).ok_or_else(left)?;
        let mut now = self.describe(&realm, vec![key], false).await?.pop();
        if now.as_ref().is_some_and(|now| !self.refs.still_holds(reference, now)) {
            refresh(&realm).await?;
            now = self.describe(&realm, vec![key], true).await?.pop();
        }
        let stale = |message: String| Error::new(ErrorKind::StaleRef, message).quoting(shown.line());
        let description = match now {
            Some(now) if self.refs.still_holds(reference, &now) => now,
            Some(now) if !now.is_shown() => {
                let hidden = Error::new(ErrorKind::NotOperable, "This is hidden now:").quoting(shown.line());
                return Err(hidden.then("Open what holds it, or call browser_snapshot.").into());
            }
            Some(now) => {
                let error = stale(format!(
                    "Ref {reference} no longer means what it did, and nothing was done. It was:"
                ));
                let standing = self.refs.issue_placed(std::slice::from_ref(&now));
                return Err(error
                    .then("What stands there now:")
                    .quoting(lines(&standing))
                    .then("Use that ref if it is what you want.")
                    .into());
            }
            None => {
                refresh(&realm).await?;
                let mut window = Window::new(0, MAX_SEARCHED);
                window.find =
                    Some(shown.name().trim_end_matches('…').to_owned()).filter(|_| !shown.is("guessed"));
                let capture = self.capture(&realm, &Scope::Controls(window)).await?;
                let namesakes = Description::all(&capture, self.secrets());
                match self.refs.follow(reference, &namesakes) {
                    Some(heir) => heir.clone(),
                    None => {
                        let error = stale(format!(
                            "Ref {reference} is gone from the page, and nothing was done. It was:"
                        ));
                        return Err(self
                            .with_nearest(&tab, error, &self.refs.locator(reference).unwrap_or_default())
                            .await);
                    }
                }
            }
        };
        Ok(Element { realm, reference, description, entry: shown })
    }

    /// What a selector or a text finds now.
    pub(super) async fn search(&mut self, tab: &Tab, by: &By) -> Result<QueryResult> {
        let realms = self.realms(tab).await?;
        match by {
            By::Selector(selector) => {
                super::permit::check_selector(selector, self.secrets())?;
                let (realms, selector) = within_frame(&realms, selector);
                self.sight(realms, |_| Scope::Selector { selector: selector.to_owned() }).await
            }
            By::Text(text) => self.sight(&realms, |_| Scope::Text { text: text.clone() }).await,
            _ => self.sight(&realms, |_| Scope::Controls(Window::new(0, MAX_SEARCHED))).await,
        }
    }

    async fn by_query(&mut self, tab: &Tab, target: &Target, purpose: Purpose) -> Result<Option<Element>> {
        let QueryResult { found, total, is_cut, .. } = self.search(tab, target.by()).await?;
        let text = if let By::Text(text) = target.by() { Some(text.as_str()) } else { None };
        let mut best = best_matches(&found, text, target.wanted_role(), purpose);
        // A run has nobody to choose between the pagers above and below its results, and need not.
        if self.patience.is_some() && best.iter().all(|own| own.leads_where(best[0])) {
            best.truncate(1);
        }
        match best.as_slice() {
            [] => Ok(None),
            // Of a selector's very many matches only the first were looked at, so one that has the role need not be alone.
            [one] if !is_cut => self.take(tab, one).await.map(Some),
            several => {
                let more = if total > found.len() { " or more" } else { "" };
                Err(self
                    .ambiguous(
                        tab,
                        &format!("{}{more} elements match {}.", several.len(), self.quote(target)),
                        several,
                    )
                    .await)
            }
        }
    }

    async fn by_locator(&mut self, tab: &Tab, locator: &Locator, may_heal: bool) -> Result<Option<Element>> {
        let realms = self.realms(tab).await?;
        let mut window = Window::new(0, MAX_SEARCHED);
        window.find =
            Some(format!("{} {}", locator.name.trim_end_matches('…'), locator.context.trim_end_matches('…')));
        let mut found = self.sight(&realms, |_| Scope::Controls(window.clone())).await?.found;
        // Its context may be a heading, and its name a guess or the text of something that is no control.
        for scope in [
            Scope::Text { text: locator.name.trim_end_matches('…').to_owned() },
            Scope::Controls(Window::new(0, MAX_SEARCHED)),
        ] {
            if !matches!(locator.locate(&found), Located::Found(_) | Located::Ambiguous(_)) {
                let mut more = self.sight(&realms, |_| scope.clone()).await?.found;
                more.retain(|own| {
                    (own.is_control() || locator.role == own.entry().role())
                        && found.iter().all(|known| known.key() != own.key())
                });
                found.append(&mut more);
            }
        }
        match locator.locate(&found) {
            Located::Found(one) => self.take(tab, one).await.map(Some),
            Located::Healed(one) if may_heal => {
                let found = self.take(tab, one).await?;
                self.mailbox.leave(Notice::Healed(Box::new(found.entry.clone())));
                Ok(Some(found))
            }
            Located::Ambiguous(several) if may_heal => {
                Err(self.ambiguous(tab, "Several elements fit the target equally.", &several).await)
            }
            _ => Ok(None),
        }
    }

    pub(super) async fn take(&mut self, tab: &Tab, description: &Description) -> Result<Element> {
        let entry = self.issue(tab, std::slice::from_ref(description)).await?.pop().ok_or(Fault::Gone)?;
        let realm = tab.realm_of(description.key()).ok_or(Fault::Navigated)?;
        Ok(Element { realm, reference: entry.reference(), description: description.clone(), entry })
    }

    /// An element that a script has pointed out.
    pub(super) async fn by_key(&mut self, realm: &Realm, key: Key) -> Result<Element> {
        let tab = self.tab()?;
        let description = self.describe(realm, vec![key], false).await?.pop().ok_or(Fault::Gone)?;
        self.take(&tab, &description).await
    }

    async fn ambiguous(&mut self, tab: &Tab, message: &str, several: &[&Description]) -> Fault {
        let listed: Vec<_> = several.iter().take(MAX_LISTED).map(|&own| own.clone()).collect();
        match self.issue(tab, &listed).await {
            Ok(entries) => Error::new(ErrorKind::Ambiguous, message)
                .quoting(lines(&entries))
                .then("Choose one by its ref.")
                .into(),
            Err(fault) => fault,
        }
    }

    async fn not_found(&mut self, tab: &Tab, target: &Target) -> Fault {
        let error = |what: &str| Error::new(ErrorKind::NotFound, format!("Nothing matches {what}."));
        let (error, like) = match target.by() {
            By::Locator(locator) => (error("the target"), (**locator).clone()),
            By::Selector(words) | By::Text(words) => (error(&self.quote(target)), Locator::named(words)),
            _ => (error("the ref"), Locator::default()),
        };
        self.with_nearest(tab, error, &like).await
    }

    async fn with_nearest(&mut self, tab: &Tab, error: Error, like: &Locator) -> Fault {
        let nearest = async {
            let realms = self.realms(tab).await?;
            let QueryResult { found, gaps, .. } =
                self.sight(&realms, |_| Scope::Controls(Window::new(0, MAX_SEARCHED / 3))).await?;
            let nearest: Vec<_> = like.nearest(&found).into_iter().cloned().collect();
            let mut draft = Draft::new();
            if !nearest.is_empty() {
                draft.say("The nearest controls now:").quote(lines(&self.issue(tab, &nearest).await?));
            }
            gaps.iter().take(3).for_each(|gap| _ = draft.quote(Untrusted::assembled(gap.to_string())));
            Ok::<_, Fault>(draft)
        };
        error
            .with(nearest.await.unwrap_or_default())
            .then("Call browser_snapshot to see what is there.")
            .into()
    }

    /// The caller's own words for a target.
    fn quote(&self, target: &Target) -> String {
        let words = |text: &str| quoted(&scrub_line(text, 200, self.secrets()));
        let role = target.wanted_role().map(|role| format!(" with role {}", words(role))).unwrap_or_default();
        match target.by() {
            By::Selector(selector) => format!("selector {}{role}", words(selector)),
            By::Text(text) => format!("text {}{role}", words(text)),
            _ => "the target".to_owned(),
        }
    }
}

pub(super) fn lines(entries: &[Entry]) -> Untrusted {
    Untrusted::lines(entries.iter().map(Entry::line))
}

/// `frame(2) …` is matched in the second frame of another origin alone, and `>>> …` in the page's own.
fn within_frame<'a>(realms: &'a [Placed], selector: &'a str) -> (&'a [Placed], &'a str) {
    let numbered = selector.strip_prefix("frame(").and_then(|rest| rest.split_once(") "));
    match numbered.and_then(|(number, rest)| Some((number.parse::<usize>().ok()?, rest))) {
        Some((number, rest)) => (realms.get(number).map_or(&[], std::slice::from_ref), rest),
        None if selector.starts_with(">>>") => (&realms[..1], selector),
        None => (realms, selector),
    }
}
