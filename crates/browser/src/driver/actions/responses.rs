//! The data that the page has fetched: listed, searched or read, always after it has been masked.

use pagehand_procedures::Responses;
use pagehand_sanitize::internal::scrub_line;
use pagehand_sanitize::{ErrorKind, clean_url};
use serde_json::Value;

use crate::driver::context::Context;
use crate::driver::policy;
use crate::driver::rules::json_lines;
use crate::fault::{Fault, Result};
use crate::output::{Output, Report};
use crate::record::masked_body;

pub(super) async fn responses(cx: &Context<'_>, wanted: &Responses) -> Result<Output> {
    if !cx.config().responses {
        return Err(policy::denied("The host does not keep responses. Read the page."));
    }
    let mut all = cx.tab()?.responses();
    let mut lines = Vec::new();
    if all.first().is_some_and(|oldest| oldest.id > 1) && wanted.id.is_none() {
        lines.push(format!("[unread: the first {} responses, which were not kept]", all[0].id - 1));
    }
    all.retain(|response| wanted.id.is_none_or(|id| id == response.id));
    if all.is_empty() && wanted.id.is_some() {
        return Err(Fault::new(
            ErrorKind::NotFound,
            "No response has that id. Call without one for the list.",
        ));
    }
    for response in all {
        let title =
            format!("{}: {} {}", response.id, response.status, clean_url(&response.url, cx.secrets()));
        let title = scrub_line(&title, 200, cx.secrets());
        let Some(body) = response.body().await else {
            lines.push(format!("{title} [unread: it is no text, has not ended, or was not kept]"));
            continue;
        };
        if wanted.id.is_none() && wanted.find.is_none() {
            lines.push(format!("{title} ({} bytes)", body.len()));
            continue;
        }
        let body = masked_body(cx.services.records.as_deref(), cx.secrets(), &response.media_type, &body);
        let whole = serde_json::from_str(&body).unwrap_or(Value::String(body));
        let path = wanted.path.as_deref().filter(|&path| path != "/").unwrap_or_default();
        let no_part =
            || Fault::new(ErrorKind::NotFound, "The response has nothing at that path, which begins with /.");
        let part = whole.pointer(path).ok_or_else(no_part)?;
        let found = json_lines::of(part, path, wanted.find.as_deref());
        lines.extend((wanted.id.is_none() && !found.is_empty()).then_some(title));
        lines.extend(found.iter().map(|line| scrub_line(line, usize::MAX, cx.secrets())));
    }
    let if_empty =
        if wanted.find.is_some() { "No response has those words." } else { "The page has fetched no data." };
    Ok(Report::paged(lines, wanted.offset, cx.budget(), if_empty))
}
