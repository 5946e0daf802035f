//! Enforces what the policy decides.

use std::time::Duration;

use pagehand_procedures::{Action, TabOp};
use pagehand_sanitize::internal::{may_load, scrub_line, strip_invisible};
use pagehand_sanitize::{Decision, Error, ErrorKind, clean_url, parse_address};

use super::Driver;
use super::resolve::Element;
use crate::approval::Question;
use crate::event::Event;
use crate::fault::{Fault, Result};

/// After this long with no answer, the answer is no.
const MAX_WAIT: Duration = Duration::from_secs(600);

impl Driver {
    /// What can be decided before a browser is started or a target is found.
    pub(super) async fn permit(&mut self, action: &Action) -> Result<()> {
        if let Decision::Deny(error) = self.config.policy.read() {
            return Err(error.into());
        }
        let address = match action {
            Action::Tabs(_) if !self.config.tabs => {
                return Err(denied("The host has not turned tabs on. Pop-ups open in the same tab."));
            }
            Action::Upload(_) if self.config.upload_root.is_none() => {
                return Err(denied("The host has set no upload root, so no file can be uploaded."));
            }
            Action::Open(open) => &open.url,
            Action::Tabs(tabs) if tabs.op == TabOp::Open => tabs.url.as_deref().unwrap_or_default(),
            _ => return Ok(()),
        };
        let url = parse_address(address)?;
        let question =
            Question::Open { url: strip_invisible(&self.secrets().mask(url.as_str())).into_owned() };
        self.decide(self.config.policy.open(&url), question).await
    }

    /// Asks about an action in the page, where the policy says to. The target is verified after this.
    pub(super) async fn permit_act(
        &mut self,
        action: &'static str,
        target: Option<&Element>,
        input: &str,
    ) -> Result<()> {
        let entry = target.map(|found| found.description.entry());
        let question = Question::Act {
            action,
            role: entry.map(|entry| entry.role().to_owned()).unwrap_or_default(),
            name: entry.map(|entry| entry.name().to_owned()).unwrap_or_default(),
            input: scrub_line(input, 300, self.secrets()),
            url: clean_url(&self.any_tab()?.url(), self.secrets()),
        };
        self.decide(self.config.policy.act(), question).await
    }

    async fn decide(&self, decision: Decision, question: Question) -> Result<()> {
        let asked = matches!(decision, Decision::Ask) && self.config.approver.is_some();
        let verdict = match (decision, &self.config.approver) {
            (Decision::Allow, _) => Ok(()),
            (Decision::Deny(error), _) => Err(error.into()),
            (Decision::Ask, None) => Err(denied(
                "This needs a person's approval, and there is nobody to ask. The host can allow the site, or use the trusted policy.",
            )),
            (Decision::Ask, Some(approver)) => {
                let answer = self
                    .deadline
                    .suspended(tokio::time::timeout(MAX_WAIT, approver.approve(question.clone())))
                    .await;
                if answer == Ok(true) {
                    Ok(())
                } else {
                    Err(denied("The person did not allow it. Do not try again unless they ask you to."))
                }
            }
        };
        self.mailbox.events.publish(|| Event::Decision { question, allowed: verdict.is_ok(), asked });
        verdict
    }
}

/// A page may have come by another way than `open`. What it made itself has `about:` or `blob:`.
pub(super) fn check_scheme(url: &str) -> Result<()> {
    if may_load(url) || url.starts_with("about:blank") || url.starts_with("blob:") {
        return Ok(());
    }
    Err(denied("The tab shows something that is not a web page, and it is not read. Call browser_open."))
}

fn denied(message: &str) -> Fault {
    Error::new(ErrorKind::Denied, message).into()
}

/// Many pages copy a field's value into its attribute, where a selector could ask for it letter by letter.
pub(super) fn check_selector(selector: &str, secrets: &pagehand_sanitize::Secrets) -> Result<()> {
    if !secrets.is_empty() && pagehand_sanitize::internal::probes_attributes(selector) {
        return Err(denied(
            "With secrets in use, a selector may match parts of class, id, name and type only. Match the whole value, or use text.",
        ));
    }
    Ok(())
}
