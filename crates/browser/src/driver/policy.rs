//! Enforces what the policy decides. Nothing else can make a [`Permit`].

use pagehand_sanitize::internal::{clip, probes_attributes, scrub_line, strip_invisible};
use pagehand_sanitize::{Decision, ErrorKind, Secrets, clean_url};
use pagehand_snapshot::internal::Description;
use url::Url;

use super::context::Context;
use super::element::Element;
use super::services::MAX_PERSON_WAIT;
use crate::approval::Question;
use crate::event::Event;
use crate::fault::{Fault, Result};
use crate::page::InputPermit;
use crate::task::lock;

/// How much of what is to be typed a question shows.
const MAX_INPUT_CHARS: usize = 300;

/// Proof that the policy, or the person whom it had asked, has allowed an action.
pub(super) struct Permit(());

impl InputPermit for Permit {}

/// An action in the page, as it is put to a person.
pub(super) struct Request<'a> {
    /// What follows "Let the agent", such as "upload to".
    phrase: &'static str,
    pub(super) element: Option<&'a Element>,
    input: &'a str,
    detail: String,
}

impl<'a> Request<'a> {
    pub(super) fn new(phrase: &'static str, element: impl Into<Option<&'a Element>>) -> Self {
        Self { phrase, element: element.into(), input: "", detail: String::new() }
    }

    /// Names what is to be typed, pressed, chosen or uploaded.
    pub(super) fn with(self, input: &'a str) -> Self {
        Self { input, ..self }
    }

    /// Says what else will happen, such as "3 times". Words of the page or the model in it are masked and quoted.
    pub(super) fn detail(self, detail: String) -> Self {
        Self { detail, ..self }
    }
}

pub(super) fn check_browser_is_offered(cx: &Context<'_>) -> Result<()> {
    if let Decision::Deny(error) = cx.config().policy.read() { Err(error.into()) } else { Ok(()) }
}

pub(super) fn needs_no_approval(cx: &Context<'_>) -> bool {
    matches!(cx.config().policy.act(), Decision::Allow)
}

/// It needs no page, so a browser is started only for an address that is allowed.
pub(super) async fn approve_open(cx: &Context<'_>, url: &Url) -> Result<Permit> {
    approve_address(cx, url, cx.config().policy.open(url), false).await
}

/// The same for a private address to which a page on a public host leads.
pub(super) async fn approve_detour(cx: &Context<'_>, url: &Url) -> Result<Permit> {
    approve_address(cx, url, cx.config().policy.detour(url), true).await
}

/// The answer also holds for the requests that pages make to that host later.
async fn approve_address(cx: &Context<'_>, url: &Url, decision: Decision, by_page: bool) -> Result<Permit> {
    let mut shown = url.clone();
    if url.password().is_some() {
        shown.set_password(Some("***")).ok();
    }
    let shown = strip_invisible(&cx.secrets().mask(shown.as_str())).into_owned();
    let is_asked = matches!(decision, Decision::Ask) && cx.services.approver.is_some();
    let question = Question::Open { url: shown, by_page, session: cx.services.events.session };
    let verdict = decide(cx, decision, question).await;
    match &verdict {
        Ok(_) => lock(&cx.services.consent).approve(url),
        Err(_) if is_asked => lock(&cx.services.consent).refuse(url),
        Err(_) => {}
    }
    verdict
}

/// A person may take long to answer, so the element has to be verified again afterwards.
pub(super) async fn approve_act(cx: &Context<'_>, request: Request<'_>) -> Result<Permit> {
    let description = request.element.map(|element| &element.description);
    let entry = description.map(Description::entry);
    let input = scrub_line(request.input, usize::MAX, cx.secrets());
    let length = input.chars().count();
    let cut = (length > MAX_INPUT_CHARS).then(|| format!("{length} characters in all"));
    let details = [Some(request.detail).filter(|detail| !detail.is_empty()), cut];
    let question = Question::Act {
        action: cx.action_name,
        phrase: request.phrase,
        role: entry.map(|entry| entry.role().to_owned()).unwrap_or_default(),
        name: entry.map(|entry| entry.name().to_owned()).unwrap_or_default(),
        shown: description.and_then(Description::words_unlike_name).unwrap_or_default(),
        record: description.map(Description::record).unwrap_or_default(),
        input: clip(&input, MAX_INPUT_CHARS).into_owned(),
        detail: details.into_iter().flatten().collect::<Vec<_>>().join(", "),
        url: clean_url(&cx.tabs.current()?.url(), cx.secrets()),
        session: cx.services.events.session,
    };
    decide(cx, cx.config().policy.act(), question).await
}

/// A vendor's safety check needs a person, whatever the policy allows.
#[cfg(feature = "vendors")]
pub(super) async fn approve_flagged(cx: &Context<'_>, question: Question) -> Result<()> {
    let nobody = "The vendor's safety check needs a person's approval, and there is nobody to ask.";
    let decision = match cx.services.approver {
        Some(_) => Decision::Ask,
        None => Decision::Deny(pagehand_sanitize::Error::new(ErrorKind::Denied, nobody)),
    };
    decide(cx, decision, question).await.map(drop)
}

async fn decide(cx: &Context<'_>, decision: Decision, question: Question) -> Result<Permit> {
    let asked = matches!(decision, Decision::Ask) && cx.services.approver.is_some();
    let verdict = match (decision, &cx.services.approver) {
        (Decision::Allow, _) => Ok(Permit(())),
        (Decision::Deny(error), _) => Err(error.into()),
        (Decision::Ask, None) => Err(denied(
            "This needs a person's approval, and there is nobody to ask. The host can allow the site, or use the trusted policy.",
        )),
        (Decision::Ask, Some(approver)) => {
            let asking = tokio::time::timeout(MAX_PERSON_WAIT, approver.decide(question.clone()));
            match cx.deadline.suspended(asking).await {
                Ok(decided) => decided.map(Permit).map_err(Fault::from),
                Err(_) => Err(denied(
                    "Nobody answered within 10 minutes. Do not try again unless the person asks you to.",
                )),
            }
        }
    };
    cx.services.events.publish(|meta| Event::Decision { question, allowed: verdict.is_ok(), asked, meta });
    verdict
}

/// Many pages copy a field's value into its attribute, where a selector could ask for it letter by letter.
pub(super) fn check_selector(selector: &str, secrets: &Secrets) -> Result<()> {
    if !secrets.is_empty() && probes_attributes(selector) {
        return Err(denied(
            "With secrets in use, a selector may match parts of class, id, name and type only. Match the whole value, or use text.",
        ));
    }
    Ok(())
}

pub(super) fn denied(message: &str) -> Fault {
    Fault::new(ErrorKind::Denied, message)
}
