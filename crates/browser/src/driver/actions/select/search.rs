//! Typing into the field that filters a list's options, and taking that back.

use pagehand_sanitize::Typed;

use crate::driver::element::Element;
use crate::driver::interaction::Interaction;
use crate::driver::refs;
use crate::driver::typing;
use crate::fault::Result;

/// What a search field was before an option's name was typed into it.
pub(super) struct Search {
    before: String,
    was_redacted: bool,
    typed: Typed,
}

impl Search {
    /// Notes what `field` holds. Nothing is typed yet.
    pub(super) async fn prepare(act: &Interaction<'_>, field: &Element, typed: Typed) -> Result<Self> {
        let was_redacted = act.inspector.redactions.is_redacted(field.key());
        let held = field.realm.read_back(&[field.key()], "", !was_redacted).await?;
        // A secret from an earlier choice is not typed again.
        let before = held.and_then(|held| held.content).filter(|text| act.secrets().mask(text) == *text);
        Ok(Self { before: before.unwrap_or_default(), was_redacted, typed })
    }

    pub(super) async fn begin(&self, act: &mut Interaction<'_>, field: &mut Element) -> Result<()> {
        replace_text(act, field, self.typed.expose()).await
    }

    /// Whether the field holds just what was typed.
    pub(super) async fn stands(&self, field: &Element) -> Result<bool> {
        Ok(field
            .realm
            .read_back(&[field.key()], self.typed.expose(), false)
            .await?
            .is_some_and(|held| held.same))
    }

    /// Puts back what the field held, unless the page has replaced the text itself. A secret is taken back in any
    /// case, since the page may have kept a part of it.
    pub(super) async fn take_back(&self, act: &mut Interaction<'_>, field: &mut Element) -> Result<()> {
        if self.typed.has_secret() || self.stands(field).await? {
            replace_text(act, field, &self.before).await?;
        }
        let held = field.realm.read_back(&[field.key()], &self.before, false).await?;
        if !self.was_redacted && held.is_some_and(|held| held.same) {
            act.inspector.redactions.unredact(field.key());
        }
        Ok(())
    }

    /// After a choice. A field that holds a secret whole shows its placeholder, and may take other text again.
    pub(super) async fn keep(&self, act: &mut Interaction<'_>, field: &Element) -> Result<()> {
        if self.typed.has_secret() && !self.was_redacted && self.stands(field).await? {
            act.inspector.redactions.unredact(field.key());
        }
        Ok(())
    }

    pub(super) fn has_secret(&self) -> bool {
        self.typed.has_secret()
    }
}

pub(super) async fn replace_text(act: &mut Interaction<'_>, field: &mut Element, text: &str) -> Result<()> {
    // A field that is redacted only for the secret in it takes its earlier text again.
    let redactions = &act.inspector.redactions;
    let is_lifted = redactions.is_redacted(field.key()) && !redactions.asks_for_secret(field.key());
    refs::refresh(act, field).await?;
    typing::focus(act, field, true).await?;
    field.is_being_changed = true;
    if is_lifted {
        field.description.forget_sensitivity();
    }
    typing::type_over(act, field, text).await?;
    act.settle().await
}
