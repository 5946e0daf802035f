//! What an action has to work with.

use std::sync::Arc;
use std::time::Duration;

use pagehand_procedures::Order;
use pagehand_procedures::internal::limits::READ_CHARS;
use pagehand_sanitize::Secrets;
use pagehand_sanitize::internal::{quoted, scrub_line};
use pagehand_snapshot::internal::Description;

use super::deadline::Deadline;
use super::inspector::Inspector;
use super::services::Services;
use super::state::{Baseline, CallState, CarriedOver};
use super::tabs::Tabs;
use crate::config::{Budget, ContextConfig};
use crate::fault::Result;
use crate::page::Tab;

/// The parts of the driver, lent to one action.
pub(super) struct Context<'a> {
    pub(super) services: &'a Services,
    pub(super) tabs: &'a mut Tabs,
    pub(super) inspector: &'a mut Inspector,
    pub(super) baseline: &'a mut Option<Baseline>,
    pub(super) call: &'a mut CallState,
    pub(super) carried: &'a mut CarriedOver,
    pub(super) deadline: Deadline,
    /// As [`Action::name`](pagehand_procedures::Action::name) gives it.
    pub(super) action_name: &'static str,
    pub(super) options: CallOptions,
}

/// All that differs between a call of its own and a step of a run, where no model looks on.
#[derive(Clone, Copy)]
pub(super) struct CallOptions {
    /// How long to wait for a target to appear.
    pub(super) target_wait: Duration,
    /// Whether the first of several links to one address is taken, such as the pagers above and below a list.
    pub(super) takes_first_equal_link: bool,
    /// The same for two controls that only their places tell apart.
    pub(super) takes_first_twin: bool,
    /// Whether text and links are returned whole, since the caller pages through them itself.
    pub(super) returns_whole: bool,
    /// Whether `resume` waits for the person to hand the page back.
    pub(super) waits_for_hand_back: bool,
    /// Whether the result is only shown to a model. A reading then has refs, and may estimate its total.
    pub(super) is_for_model: bool,
}

impl CallOptions {
    pub(super) const DIRECT: Self = Self {
        target_wait: Duration::ZERO,
        takes_first_equal_link: false,
        takes_first_twin: false,
        returns_whole: false,
        waits_for_hand_back: false,
        is_for_model: false,
    };

    /// A program, like a step, has not looked at the page before it names a target.
    pub(super) const TYPED: Self = Self { target_wait: Duration::from_secs(5), ..Self::DIRECT };

    /// Whether several matches count as one.
    pub(super) fn takes_first_of(&self, matches: &[&Description]) -> bool {
        (self.takes_first_equal_link && matches.iter().all(|other| other.leads_where(matches[0])))
            || (self.takes_first_twin && matches!(matches, [one, other] if one.is_twin_of(other)))
    }

    pub(super) fn of_step(step: &Order) -> Self {
        Self {
            target_wait: step.patience(),
            takes_first_equal_link: true,
            takes_first_twin: false,
            returns_whole: true,
            waits_for_hand_back: true,
            is_for_model: false,
        }
    }
}

impl<'a> Context<'a> {
    pub(super) fn config(&self) -> &'a ContextConfig {
        &self.services.config.context
    }

    pub(super) fn secrets(&self) -> &'a Secrets {
        self.services.secrets()
    }

    pub(super) fn budget(&self) -> Budget {
        self.services.budget()
    }

    /// The length of a reading that names no limit.
    pub(super) fn default_chunk(&self) -> usize {
        if self.options.returns_whole { READ_CHARS } else { self.budget().chunk() }
    }

    /// The caller's own words, masked, cut and quoted for a reply.
    pub(super) fn quote(&self, words: &str) -> String {
        quoted(&scrub_line(words, 200, self.secrets()))
    }

    /// The current tab, if it shows a web page and can take a call.
    pub(super) fn tab(&self) -> Result<Arc<Tab>> {
        let tab = self.tabs.current()?;
        tab.check_readable()?;
        Ok(tab)
    }

    /// Drops the refs, and all else that is known, of documents that are no longer open.
    pub(super) fn forget_left_pages(&mut self) {
        let realms: Vec<_> = self.tabs.all().flat_map(|tab| tab.live_realms()).collect();
        self.inspector.retain(&realms);
    }

    pub(super) fn close_current_tab(&mut self) {
        self.tabs.close_current();
        self.forget_left_pages();
    }

    pub(super) fn close_all_tabs(&mut self) {
        *self.baseline = None;
        self.tabs.close_all();
        self.forget_left_pages();
    }

    pub(super) fn reborrow(&mut self) -> Context<'_> {
        Context {
            services: self.services,
            tabs: self.tabs,
            inspector: self.inspector,
            baseline: self.baseline,
            call: self.call,
            carried: self.carried,
            deadline: self.deadline.clone(),
            action_name: self.action_name,
            options: self.options,
        }
    }
}
