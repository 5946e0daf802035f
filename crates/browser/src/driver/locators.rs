//! Checked locators for the elements that a person works, made as those of the history are.

use std::sync::Arc;

use pagehand_dom_reader::internal::{Key, Scope};
use pagehand_snapshot::internal::{Description, Located};
use pagehand_snapshot::{Locator, Refs};

use super::inspector::Inspector;
use super::recorder::namesakes_of;
use crate::config::Config;
use crate::fault::{Fault, Result};
use crate::page::{Realm, Tab};

/// It has an [`Inspector`] of its own, so it does not wait for the driver, and uses up none of the model's refs.
pub(crate) struct Locators(Inspector);

impl Locators {
    pub(crate) fn new(config: &Arc<Config>) -> Self {
        Self(Inspector::new(Arc::clone(config)))
    }

    pub(crate) async fn describe(&mut self, realm: &Realm, key: Key) -> Result<Description> {
        self.0.describe_one(realm, key, false).await?.ok_or(Fault::Gone)
    }

    /// A locator that finds this element alone on the page as it stands, if there is one.
    pub(crate) async fn checked(
        &mut self,
        tab: &Tab,
        realm: &Realm,
        element: &Description,
    ) -> Result<Option<Locator>> {
        let mut refs = Refs::new();
        let entry = refs.issue(std::slice::from_ref(element), &[]).pop();
        // A replay looks for what is no control by its words alone.
        let entry = entry.filter(|entry| element.is_control() || !entry.name().is_empty());
        let Some(locator) = entry.and_then(|entry| refs.locator(entry.reference())) else { return Ok(None) };
        let layout = realm.layout_revision().await?;
        let namesakes = namesakes_of(&mut self.0, tab, (realm, element), &locator, &layout).await?;
        let Some(listed) = namesakes.iter().find(|found| found.key() == element.key()) else {
            return Ok(None);
        };
        let locator = locator.singling_out(listed, &namesakes);
        let is_found =
            matches!(locator.locate(&namesakes), Located::Found(found) if found.key() == element.key());
        Ok(is_found.then(|| locator.allowing_a_count()))
    }

    /// Whether a selector finds something that is shown.
    pub(crate) async fn shows(&mut self, realm: &Realm, selector: &str) -> Result<bool> {
        let found = self.0.describe(realm, &Scope::Selector { selector: selector.to_owned() }).await?;
        Ok(found.iter().any(Description::is_shown))
    }
}
