//! The part of an action in which it may send input.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::try_join;
use pagehand_procedures::internal::Chord;
use pagehand_sanitize::{Draft, Error, ErrorKind};
use url::Url;

use super::context::Context;
use super::element::Element;
use super::policy::{self, Permit, Request};
use super::{baseline, outcome, settle, traced};
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::page::calls::{Delivery, OpenPopup};
use crate::page::{Input, Tab};

/// An action that the policy has allowed, and whose baseline has been taken. Nothing else can make an [`Input`].
///
/// It ends with [`finish`](Self::finish), which settles and reports. It derefs to its [`Context`].
pub(super) struct Interaction<'a> {
    cx: Context<'a>,
    pub(super) input: Input,
    /// What the action fails with if the page turns out not to have changed, where reading back could not tell.
    pub(super) failure_if_unchanged: Option<Error>,
}

/// What reading back found after the input: remarks for the reply, or why the action has failed. Such a
/// failure is reported with all that did change.
pub(super) type Checked = Result<Draft, Error>;

impl<'a> Interaction<'a> {
    /// Begins an action whose reply shows what changed in the page.
    pub(super) async fn begin(cx: &'a mut Context<'_>, request: Request<'_>) -> Result<Self> {
        let target = request.element;
        let permit = policy::approve_act(cx, request).await?;
        cx.tabs.sync();
        if let Some(target) = target {
            traced::trace_element(cx, target, !target.description.entry().is_offscreen()).await;
        }
        // The page answers this while the baseline is taken.
        let popup = target.map(|target| (target, target.realm.open_popup(target.key())));
        let tab = baseline::take(cx).await?;
        cx.call.has_acted = true;
        let mut act = Self::new(cx, tab, &permit);
        if let Some((target, popup)) = popup {
            act.close_popup(target, popup.await).await?;
        }
        Ok(act)
    }

    /// Begins an action whose reply shows a whole page.
    pub(super) async fn begin_navigation(cx: &'a mut Context<'_>, request: Request<'_>) -> Result<Self> {
        let permit = policy::approve_act(cx, request).await?;
        cx.tabs.sync();
        let tab = cx.tabs.current()?;
        tab.state().check()?;
        baseline::take_for_new_page(cx, &tab);
        Ok(Self::new(cx, tab, &permit))
    }

    /// Begins an action that keeps the baseline that there is, such as that of the action that raised a dialog.
    pub(super) async fn begin_keeping_baseline(
        cx: &'a mut Context<'_>,
        request: Request<'_>,
    ) -> Result<Self> {
        let target = request.element;
        let permit = policy::approve_act(cx, request).await?;
        let tab = cx.tabs.current()?;
        if let Some(target) = target {
            traced::trace_element(cx, target, true).await;
        }
        cx.call.has_acted = true;
        if cx.baseline.is_none() {
            baseline::take_for_new_page(cx, &tab);
        }
        Ok(Self::new(cx, tab, &permit))
    }

    /// Begins to open an address, in the current tab or a new one. It starts the browser if need be.
    pub(super) async fn begin_open(cx: &'a mut Context<'_>, url: &Url, in_new_tab: bool) -> Result<Self> {
        let permit = policy::approve_open(cx, url).await?;
        cx.tabs.sync();
        let tab = cx.tabs.prepare_to_navigate(in_new_tab, &cx.deadline).await;
        cx.forget_left_pages();
        let tab = tab?;
        baseline::take_for_new_page(cx, &tab);
        Ok(Self::new(cx, tab, &permit))
    }

    fn new(cx: &'a mut Context<'_>, tab: Arc<Tab>, permit: &Permit) -> Self {
        Self { cx: cx.reborrow(), input: Input::new(tab, permit), failure_if_unchanged: None }
    }

    /// Waits until the work that the input so far has started is over.
    pub(super) async fn settle(&mut self) -> Result<()> {
        settle::wait(self).await.map(drop)
    }

    /// Whether the page is still the one on which the action began, and can take a call.
    pub(super) fn is_same_page(&self) -> bool {
        let (Ok(tab), Some(baseline)) = (self.tab(), &self.baseline) else { return false };
        baseline.is_same_document(&tab) && !tab.state().read(|state| state.has_popups)
    }

    /// Releases the guard on an element, and fails unless the input has reached it.
    pub(super) async fn check_delivery(&self, element: &Element) -> Result<()> {
        self.judge_delivery(self.input.release_guard(&element.realm).await?.delivery, Some(element))
    }

    /// Fails if the input was stopped, or if it was lost on a page that has not moved on.
    pub(super) fn judge_delivery(&self, delivery: Delivery, element: Option<&Element>) -> Result<()> {
        let (kind, what, advice) = match delivery {
            Delivery::Delivered => return Ok(()),
            Delivery::Lost if !self.is_same_page() => return Ok(()),
            Delivery::Swallowed | Delivery::Unobservable => {
                self.services
                    .notices
                    .remark("The input was sent, and could not be seen to reach its element.");
                return Ok(());
            }
            Delivery::Stopped => (
                ErrorKind::Covered,
                "The page changed just as the input came, so the input was stopped.",
                "Call browser_snapshot, and try again.",
            ),
            Delivery::Lost => (
                ErrorKind::NotOperable,
                "The input never reached the page, so nothing was done.",
                "Something of the browser's own may be in the way. Try again, or open the page anew.",
            ),
        };
        let error = match element {
            Some(element) => element.error(kind, format!("{what} It was meant for:")),
            None => Error::new(kind, what),
        };
        Err(error.then(advice).into())
    }

    /// Closes a pop-up that the focused field has left open, such as a date picker, unless `target` is in it.
    async fn close_popup(&mut self, target: &Element, popup: Result<OpenPopup>) -> Result<()> {
        match popup {
            // A target that is gone is followed, or refused, when it is verified.
            Ok(OpenPopup::None) | Err(Fault::Gone | Fault::Navigated) => return Ok(()),
            Ok(OpenPopup::ClosesOnBlur) => _ = self.input.blur(&target.realm).await?,
            Ok(OpenPopup::ClosesOnEscape) => self.input.press(&Chord::parse("Escape")?).await?,
            Err(fault) => return Err(fault),
        }
        self.settle().await?;
        self.input.restart_settling();
        Ok(())
    }

    /// Settles, and says what the action did.
    pub(super) async fn finish(mut self) -> Result<Outcome> {
        let outcome = outcome::when_settled(&mut self).await?;
        match self.failure_if_unchanged {
            Some(error) if !outcome.changed_anything() => Err(error.with(outcome.side_notes()).into()),
            _ => Ok(outcome),
        }
    }

    /// The same for an action whose last input was guarded. It fails unless that has reached `element`.
    pub(super) async fn finish_guarded(self, element: &Element) -> Result<Outcome> {
        // The page draws its next frame whether or not we have asked, and to miss it costs a whole frame more.
        let delivery = async { sent(self.check_delivery(element).await) };
        try_join(delivery, settle::look_early(self.input.tab()).map(Ok)).await?;
        self.finish().await
    }

    /// The same for an action whose result was read back.
    pub(super) async fn finish_checked(self, checked: Checked) -> Result<Outcome> {
        let outcome = self.finish().await?;
        match checked {
            Ok(remarks) => Ok(outcome.with_remarks(remarks)),
            Err(error) if outcome.changed_anything() || !outcome.notices().is_empty() => {
                Err(error.with(outcome.draft()).into())
            }
            Err(error) => Err(error.into()),
        }
    }
}

impl<'a> Deref for Interaction<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        &self.cx
    }
}

impl<'a> DerefMut for Interaction<'a> {
    fn deref_mut(&mut self) -> &mut Context<'a> {
        &mut self.cx
    }
}

/// Takes input that the page answered by leaving, or with a dialog, as sent: its call gets no answer of its own.
pub(super) fn sent(result: Result<()>) -> Result<()> {
    result.or_else(|fault| if fault.is_page_moving_on() { Ok(()) } else { Err(fault) })
}

/// A draft with one sentence of our own.
pub(super) fn remark(words: impl Into<String>) -> Draft {
    let mut draft = Draft::new();
    draft.say(words.into());
    draft
}
