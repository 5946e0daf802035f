//! Turns what a session's tabs observe into notices for the model and events for the host.

use std::sync::Arc;

use pagehand_sanitize::clean_url;
use pagehand_sanitize::internal::{bare_url, host_and_port_of, host_of};

use crate::driver::Person;
use crate::event::Event;
use crate::output::Notice;
use crate::page::{Observation, Observer, Prompt, Tab};
use crate::person::Handoff;

pub(super) struct SessionObserver(pub(super) Arc<Handoff>);

impl Observer for SessionObserver {
    fn tab_opened(&self, tab: &Arc<Tab>) {
        self.0.add_tab(tab);
    }

    fn observe(&self, observation: Observation) {
        let handoff = &self.0;
        let notice = match observation {
            Observation::Navigated(url) => {
                handoff.events.publish(|| Event::Navigation { url: self.for_event(&url) });
                return handoff.follow_page();
            }
            Observation::StatusChanged => return handoff.follow_page(),
            Observation::Blocked(url) => {
                handoff.events.publish(|| Event::Blocked { url: self.for_event(&url) });
                Notice::Blocked(handoff.scrub(&self.blocked_host(&url)))
            }
            Observation::AlertDismissed(message) => Notice::Alert(handoff.scrub(&message)),
            Observation::DialogDeclined => Notice::Remark("A dialog in another tab was declined.".to_owned()),
            Observation::SchemeNotFollowed(scheme) => Notice::NotFollowed(handoff.scrub(&scheme)),
            Observation::PromptDeclined(prompt) => self.declined(prompt),
            Observation::DownloadCancelled(name) => Notice::DownloadCancelled(name),
            Observation::DownloadSaved(path) => Notice::DownloadSaved(path),
            Observation::DownloadFailed(reason) => {
                Notice::Remark(format!("A download could not be saved: {reason}."))
            }
        };
        handoff.notices.push(notice);
    }

    fn is_private(&self) -> bool {
        self.0.is_private()
    }
}

impl SessionObserver {
    /// With the port, where the fence lets the same host through on another.
    fn blocked_host(&self, url: &str) -> String {
        let host = host_of(url).unwrap_or_default();
        let fence = self.0.config.context.policy.fence().map(ToString::to_string).unwrap_or_default();
        let mut with_ports = fence.split(", ").filter_map(|pattern| pattern.rsplit_once(':'));
        let is_port_at_fault = with_ports.any(|(name, _)| host.ends_with(name.trim_start_matches('*')));
        host_and_port_of(url).filter(|_| is_port_at_fault).unwrap_or(host)
    }

    fn declined(&self, prompt: Prompt) -> Notice {
        let what = match prompt {
            Prompt::Passkey => "The page asked for a passkey",
            Prompt::ScreenCapture => "The page asked to capture the screen",
            Prompt::ServerPassword => "A server asked the browser for a user name and password (HTTP 401)",
            Prompt::ProxyPassword => "A proxy asked the browser for a user name and password (HTTP 407)",
        };
        let needs_window = matches!(prompt, Prompt::Passkey | Prompt::ScreenCapture);
        let advice = if needs_window && self.0.config.browser.is_hidden() {
            "Only a person at a visible browser can answer that."
        } else {
            "A person can answer that after browser_handoff."
        };
        Notice::Remark(format!("{what}, which was declined. {advice} Look for another way."))
    }

    /// While a person has the page, a form may have put what they typed into the query, so that is left out.
    fn for_event(&self, url: &str) -> String {
        let url = clean_url(url, &self.0.config.context.secrets);
        if self.is_private() { bare_url(&url) } else { url }
    }
}
