//! Puts a vendor's safety check to the approver, with the actions that it is about.

use std::sync::Arc;

use pagehand_procedures::Action;
use pagehand_sanitize::internal::{clean_address, quoted, scrub_line};
use pagehand_sanitize::{Error, clean_url};

use super::context::{CallOptions, Context};
use super::{Driver, actions, baseline, in_time, policy};
use crate::approval::Question;

const MAX_CONCERN_CHARS: usize = 1000;
/// How many actions a question names. It gives the number of the rest.
const MAX_NAMED: usize = 10;

impl Driver {
    /// Fails unless a person allows `flagged` in spite of the `concern`.
    pub(crate) async fn check_safety(&mut self, concern: &str, flagged: &[Action]) -> Result<(), Error> {
        let services = Arc::clone(&self.services);
        let mut cx = self.context("safety_check", CallOptions::DIRECT, services.config.context.timeout);
        cx.tabs.sync();
        let mut words: Vec<_> = flagged.iter().take(MAX_NAMED).map(|action| describe(&cx, action)).collect();
        // Later actions meet a page that the earlier ones have changed, so only the first one's element is known.
        if let Some(point) = flagged.first().and_then(point_of) {
            let found = in_time(&services, cx.deadline.clone(), actions::entry_at(&mut cx, point)).await;
            baseline::end(&mut cx);
            if let Ok(entry) = found {
                words[0] += &format!(", on {} {}", entry.role(), quoted(entry.name()));
            }
        }
        if flagged.len() > MAX_NAMED {
            words.push(format!("{} more", flagged.len() - MAX_NAMED));
        }
        let question = Question::Safety {
            concern: scrub_line(concern, MAX_CONCERN_CHARS, cx.secrets()),
            actions: if words.is_empty() { "no input yet".to_owned() } else { words.join("; ") },
            url: cx.tabs.current().map(|tab| clean_url(&tab.url(), cx.secrets())).unwrap_or_default(),
            session: services.events.session,
        };
        policy::approve_flagged(&cx, question).await.map_err(|fault| fault.into_error(services.secrets()))
    }
}

fn describe(cx: &Context<'_>, action: &Action) -> String {
    let subject = match (action, point_of(action)) {
        (_, Some([x, y])) => Some(format!("at {x:.0}, {y:.0}")),
        (Action::Open(open), _) => Some(cx.quote(&clean_address(&open.url, cx.secrets()))),
        (Action::Write(write), _) => write.value.as_deref().map(|value| cx.quote(value)),
        (Action::Press(press), _) => Some(cx.quote(&press.key)),
        _ => action.target().map(|target| cx.quote(&target.to_string())),
    };
    let submits = matches!(action, Action::Write(write) if write.submit).then(|| "and submit".to_owned());
    [Some(action.name().to_owned()), subject, submits].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The point of the viewport at which an action begins.
fn point_of(action: &Action) -> Option<[f64; 2]> {
    let [x, y] = match action {
        _ if action.target().is_some_and(|target| *target != crate::Target::viewport()) => return None,
        Action::Click(click) => [click.x, click.y],
        Action::Hover(hover) => [hover.x, hover.y],
        Action::Scroll(scroll) => [scroll.x, scroll.y],
        Action::Drag(drag) => drag.position,
        _ => return None,
    };
    Some([x?, y?])
}
