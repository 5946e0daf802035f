//! The text of a page, across its frames: as plain Markdown, or as the view with its controls in their places.

use std::sync::{Arc, Weak};

use pagehand_dom_reader::internal::{Facts, Scope, Start};
use pagehand_dom_reader::{Capture, Dom, Markdown};
use pagehand_snapshot::internal::{Description, View};

use super::{Inspector, STILL_LOADING};
use crate::config::Reach;
use crate::driver::frames::{MAX_FRAMES, foreign_frames, unless_frame_lost};
use crate::fault::{Fault, Result};
use crate::output::PageInfo;
use crate::page::{Realm, Tab};

/// How far past a first chunk the page is read, so that the chunk ends as it would in the whole text.
const HEAD_MARGIN: usize = 1500;

/// What a text gives beside the page's words.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::driver) struct Form {
    pub(in crate::driver) has_links: bool,
    pub(in crate::driver) has_controls: bool,
}

/// The text of a page, of its start, or of an element.
pub(in crate::driver) struct Reading {
    pub(in crate::driver) markdown: Markdown,
    pub(in crate::driver) is_shown: bool,
    pub(in crate::driver) page: PageInfo,
    /// About what share of the page it is, if it is only the start.
    pub(in crate::driver) share: Option<f64>,
    has_other_realms: bool,
}

/// A reading, with all that it depends on.
pub(super) struct Text {
    reading: Reading,
    realm: Weak<Realm>,
    scope: Scope,
    form: Form,
    /// The text revision for which it holds, if one can vouch for it.
    revision: Option<u64>,
    secrets_version: usize,
}

impl Inspector {
    /// The text of a scope, with that of the cross-origin frames in it where the host's reach allows it.
    pub(in crate::driver) async fn capture_text(
        &mut self,
        tab: &Tab,
        realm: &Arc<Realm>,
        scope: &Scope,
    ) -> Result<Capture> {
        self.capture_frames(tab, realm, scope, None).await
    }

    /// A scope as Markdown. The last one is used again if the page can prove that it has not changed.
    pub(in crate::driver) async fn read_text(
        &mut self,
        tab: &Tab,
        realm: Arc<Realm>,
        scope: Scope,
        form: Form,
    ) -> Result<&Reading> {
        let (revision, secrets_version) =
            (realm.text_revision().await?, self.config.context.secrets.version());
        if let Some(last) = self.last_text.take()
            && last.realm.as_ptr() == Arc::as_ptr(&realm)
            && (&last.scope, last.form, last.secrets_version) == (&scope, form, secrets_version)
            && revision.is_some_and(|revision| last.revision == Some(revision))
        {
            return Ok(&self.last_text.insert(last).reading);
        }
        let was_loading = tab.is_loading();
        let reading = self.read(tab, &realm, &scope, form).await?;
        let revision = revision.filter(|_| !was_loading && !reading.has_other_realms);
        let text = Text { reading, realm: Arc::downgrade(&realm), scope, form, revision, secrets_version };
        Ok(&self.last_text.insert(text).reading)
    }

    /// The start of a page, which holds more than `characters` and reads as the whole does. `None` if it does not.
    pub(in crate::driver) async fn read_head(
        &mut self,
        tab: &Tab,
        characters: usize,
        form: Form,
    ) -> Result<Option<Reading>> {
        let scope = Scope::Head { characters: characters + HEAD_MARGIN };
        let head = self.read(tab, &tab.enter_main_frame().await?, &scope, form).await?;
        let is_enough = head.markdown.as_str().chars().count() >= characters + HEAD_MARGIN / 2;
        Ok((is_enough || head.share.is_none()).then_some(head))
    }

    async fn read(&mut self, tab: &Tab, realm: &Arc<Realm>, scope: &Scope, form: Form) -> Result<Reading> {
        let mut controls = form.has_controls.then(Vec::new);
        let Capture { dom, share, .. } = self.capture_frames(tab, realm, scope, controls.as_mut()).await?;
        let root = match scope {
            Scope::Subtree { .. } => dom.subjects().next().ok_or(Fault::Gone)?,
            _ => dom.root(),
        };
        let markdown = match controls {
            Some(found) => {
                let view = View::new(&found, self.issue_refs(tab, &found).await?);
                view.read(root, form.has_links, self.secrets())
            }
            None if form.has_links => Markdown::of(root, self.secrets()),
            None => Markdown::without_links(root, self.secrets()),
        };
        // A realm's revision says nothing of the documents of other realms.
        let has_other_realms =
            self.config.context.reach == Reach::All && dom.nodes().any(|node| node.is(Facts::FOREIGN_FRAME));
        Ok(Reading {
            markdown,
            is_shown: root.is_shown(),
            page: self.page_info(tab, &dom),
            share,
            has_other_realms,
        })
    }

    /// With `controls`, the capture is a view's, and they are added to it.
    async fn capture_frames(
        &mut self,
        tab: &Tab,
        realm: &Arc<Realm>,
        scope: &Scope,
        mut controls: Option<&mut Vec<Description>>,
    ) -> Result<Capture> {
        let mut capture = self.capture_frame(realm, scope, controls.as_deref_mut()).await?;
        if capture.dom.is_file_viewer() && !matches!(scope, Scope::Subtree { .. }) {
            let text = match realm.xml_source().await? {
                Some(source) => Some(Ok(Dom::from_text(source, capture.dom.url()))),
                None => self.pdf.text_of(tab, realm).await?,
            };
            match text {
                Some(Ok(text)) => (capture.dom, capture.start, capture.more) = (text, Start::Top, false),
                // The action that led here has worked, and only a read of the PDF fails.
                Some(Err(error)) if matches!(scope, Scope::Lead { .. }) => {
                    capture.dom.declare(error.message())
                }
                Some(Err(error)) => return Err(error.into()),
                None => {}
            }
            return Ok(capture);
        }
        let mut waiting = Vec::new();
        if self.config.context.reach == Reach::All {
            waiting.extend(foreign_frames(&capture.dom).map(|(key, _)| (Arc::clone(realm), key)));
        }
        let scope = if matches!(scope, Scope::Lead { .. }) { scope } else { &Scope::Page };
        for next in 0..MAX_FRAMES {
            let Some((outer, key)) = waiting.get(next).cloned() else { break };
            let entered = async {
                let inner = tab.enter_frame(&outer, key).await?;
                Ok((self.capture_frame(&inner, scope, controls.as_deref_mut()).await?, inner))
            };
            if let Some((inside, inner)) = unless_frame_lost(entered.await)? {
                waiting.extend(foreign_frames(&inside.dom).map(|(key, _)| (Arc::clone(&inner), key)));
                capture.more |= inside.more;
                capture.dom.graft(key, inside.dom);
            }
        }
        if tab.is_loading() {
            capture.dom.declare(STILL_LOADING);
        }
        Ok(capture)
    }

    async fn capture_frame(
        &mut self,
        realm: &Realm,
        scope: &Scope,
        controls: Option<&mut Vec<Description>>,
    ) -> Result<Capture> {
        let Some(controls) = controls else {
            realm.find_closed_roots().await?;
            return self.capture(realm, scope).await;
        };
        let (layout, ()) = tokio::try_join!(realm.layout_revision(), realm.refresh_cdp_facts())?;
        let mut capture = realm.capture(scope, &layout, true).await?;
        self.add_values(realm, &mut capture).await?;
        if let Some(mut described) = capture.controls.take() {
            self.add_values_and_addresses(realm, &mut described.dom).await?;
            controls.extend(Description::all(&described, self.secrets()));
        }
        Ok(capture)
    }
}
