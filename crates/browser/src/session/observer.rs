//! Turns what a session's tabs observe into notices for the model and events for the host.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pagehand_sanitize::clean_url;
use pagehand_sanitize::internal::{Consent, Passage, bare_url, host_and_port_of, host_of};
use serde_json::value::RawValue;

use super::downloads::EndedDownloads;
use crate::chromium::Logins;
use crate::driver::{Clipboard, Person};
use crate::event::{Actor, Download, Event, EventMeta};
use crate::output::Notice;
use crate::page::{Observation, Observer, Prompt, Tab};
use crate::person::Handoff;
use crate::record::Records;
use crate::task::lock;

pub(crate) struct SessionObserver {
    pub(crate) handoff: Arc<Handoff>,
    pub(crate) downloads: EndedDownloads,
    pub(super) saved: Arc<Mutex<Vec<PathBuf>>>,
    pub(crate) init_scripts: Mutex<Vec<String>>,
    pub(super) logins: Arc<Logins>,
    pub(super) consent: Arc<Mutex<Consent>>,
    pub(super) clipboard: Arc<Clipboard>,
    pub(super) records: Option<Arc<Records>>,
}

impl Observer for SessionObserver {
    fn tab_opened(&self, tab: &Arc<Tab>) {
        self.handoff.add_tab(tab);
    }

    fn observe(&self, observation: Observation) {
        let handoff = &self.handoff;
        let notice = match observation {
            Observation::Navigated(url) => {
                self.publish(|meta| Event::Navigation { url: self.for_event(&url), meta });
                return handoff.follow_page();
            }
            Observation::StatusChanged => return handoff.follow_page(),
            Observation::Copied(report) => return self.clipboard.set(&report),
            Observation::CopiedByPerson(report) => return drop(handoff.copies.send(report)),
            Observation::Blocked(url) => {
                self.publish(|meta| Event::Blocked { url: self.for_event(&url), meta });
                Notice::Blocked(handoff.scrub(&self.blocked_host(&url)))
            }
            Observation::RequestFailed { reason, url } => Notice::RequestFailed {
                reason: handoff.scrub(&reason),
                url: handoff.scrub(&bare_url(&self.for_event(&url))),
            },
            Observation::AlertDismissed(message) => Notice::Alert(handoff.scrub(&message)),
            Observation::DialogDeclined => Notice::Remark("A dialog in another tab was declined.".to_owned()),
            Observation::DialogAnsweredByOwner { message, accepted } => {
                Notice::DialogAnswered { message: handoff.scrub(&message), accepted }
            }
            Observation::SchemeNotFollowed(scheme) => Notice::NotFollowed(handoff.scrub(&scheme)),
            Observation::PromptDeclined(prompt) => self.declined(prompt),
            Observation::LoginRefused(prompt) => {
                let who = if prompt == Prompt::ProxyPassword { "proxy" } else { "server" };
                Notice::Remark(format!(
                    "The {who} refused the user name and password that the host gave. Trying again will not help."
                ))
            }
            Observation::DownloadBegan(name) => return self.downloaded(Download::Began(name)),
            Observation::DownloadLeftToOwner => {
                Notice::Remark("A download began, and is left to the program that owns this tab.".to_owned())
            }
            Observation::DownloadCancelled(name) => {
                self.downloaded(Download::Cancelled(name.clone()));
                Notice::DownloadCancelled(name)
            }
            Observation::DownloadSaved(path) => {
                lock(&self.saved).push(path.clone());
                self.downloaded(Download::Saved(path.clone()));
                Notice::DownloadSaved(path)
            }
            Observation::DownloadedByPerson(download) => return handoff.offer_download(download),
            Observation::DownloadFailed(reason) => {
                self.downloaded(Download::Failed(reason.clone()));
                Notice::Remark(format!("A download could not be saved: {reason}."))
            }
        };
        handoff.notices.push(notice);
    }

    fn is_private(&self) -> bool {
        self.handoff.is_private()
    }

    fn private_download_dir(&self) -> Option<PathBuf> {
        self.handoff.private_download_dir()
    }

    fn passage(&self, url: &str, initiators: &[String]) -> Passage {
        lock(&self.consent).passage(&self.handoff.config.context.policy, url, initiators)
    }

    fn cdp_event(&self, method: &str, params: &RawValue, is_main_session: bool) {
        // A frame of another site has another process, and storage that is kept apart from that site's own.
        if is_main_session {
            self.logins.cdp_event(method, params);
        }
        if let Some(records) = &self.records {
            records.cdp_event(method, params, self.is_private());
        }
    }

    fn value_entered(&self, report: &str) {
        if let Some(records) = &self.records {
            records.value_entered(report, self.is_private());
        }
    }

    fn init_scripts(&self) -> Vec<String> {
        lock(&self.init_scripts).clone()
    }
}

impl SessionObserver {
    fn publish(&self, event: impl FnOnce(EventMeta) -> Event) {
        self.handoff.events.publish_by(self.is_private().then_some(Actor::Person), event);
    }

    fn downloaded(&self, download: Download) {
        self.downloads.push(&download);
        self.publish(|meta| Event::Download { download, meta });
    }

    /// With the port, where the fence lets the same host through on another.
    fn blocked_host(&self, url: &str) -> String {
        let is_port_at_fault =
            self.handoff.config.context.policy.fence().is_some_and(|fence| fence.has_host_of(url));
        if is_port_at_fault { host_and_port_of(url) } else { host_of(url) }.unwrap_or_default()
    }

    fn declined(&self, prompt: Prompt) -> Notice {
        let what = match prompt {
            Prompt::Passkey => "The page asked for a passkey",
            Prompt::ScreenCapture => "The page asked to capture the screen",
            Prompt::ServerPassword => "A server asked the browser for a user name and password (HTTP 401)",
            Prompt::ProxyPassword => "A proxy asked the browser for a user name and password (HTTP 407)",
        };
        let needs_window = matches!(prompt, Prompt::Passkey | Prompt::ScreenCapture);
        let advice = if needs_window && self.handoff.config.browser.is_hidden() {
            "Only a person at a visible browser can answer that."
        } else {
            "A person can answer that after browser_handoff."
        };
        let remedy = match prompt {
            Prompt::ServerPassword => {
                "To sign in, the host sets http_auth: a user name, and a secret for this site."
            }
            Prompt::ProxyPassword => "To sign in, the host puts them in the proxy's address.",
            Prompt::Passkey | Prompt::ScreenCapture => "Look for another way.",
        };
        Notice::Remark(format!("{what}, which was declined. {advice} {remedy}"))
    }

    /// While a person has the page, a form may have put what they typed into the query, so that is left out.
    fn for_event(&self, url: &str) -> String {
        let url = clean_url(url, &self.handoff.config.context.secrets);
        if self.is_private() { bare_url(&url) } else { url }
    }
}
