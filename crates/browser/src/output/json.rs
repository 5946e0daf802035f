//! Results as data.

use pagehand_dom_reader::Gap;
use pagehand_snapshot::Image;
use serde_json::{Value, json};

use super::Notice;
use super::{Ending, Picks};
use super::{Outcome, Output, Rows, TabInfo, Table};

impl Output {
    /// The same as data, for scripts: an object with a `kind`, such as `outcome`. Later releases may add keys.
    ///
    /// Page text stands in it with no boundary, except in `remark` and `transcript`, which are worded for
    /// a model. Of an image it has the type and the size, and [`images`](Self::images) has the bytes.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Outcome(value) => outcome(value),
            Self::Reading(value) => json!({
                "kind": "reading", "url": value.url(), "title": value.title(), "markdown": value.markdown(),
                "unread": reasons(value.gaps()), "total": value.total(), "next_offset": value.next_offset(),
                "remark": value.remark,
            }),
            Self::Snapshot(value) => json!({
                "kind": "snapshot", "url": value.url(), "title": value.title(), "entries": value.entries(),
                "unread": reasons(value.gaps()), "total": value.total(), "next_offset": value.next_offset(),
            }),
            Self::Links(value) => json!({
                "kind": "links", "url": value.url(), "title": value.title(),
                "links": each(value.links(), |link| json!({"url": link.url(), "text": link.text()})),
                "unread": reasons(value.gaps()), "total": value.total(), "next_offset": value.next_offset(),
            }),
            Self::Screenshot(value) => json!({
                "kind": "screenshot", "media_type": value.image.media_type(), "width": value.image.width(),
                "height": value.image.height(), "marks": value.marks(), "remark": value.remark,
            }),
            Self::Run(value) => json!({
                "kind": "run", "readings": value.readings(), "notices": each(value.notices(), Notice::to_json),
                "images": each(value.images(), image), "transcript": value.whole(),
                "steps": value.steps(), "tables": each(value.tables(), rows),
            }),
            Self::Rows(value) => rows(value),
            Self::Picks(value) => picks(value),
            Self::Tabs(value) => json!({"kind": "tabs", "tabs": each(value.tabs(), tab)}),
            Self::Report(value) => json!({
                "kind": "report", "lines": value.lines(), "total": value.total(), "next_offset": value.next_offset(),
                "remark": value.remark,
            }),
        }
    }
}

impl Notice {
    /// The same as data: an object with a `kind`, such as `download_saved`.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Alert(message) => json!({"kind": "alert", "message": message}),
            Self::Dialog { kind, message } => json!({"kind": "dialog", "dialog": kind, "message": message}),
            Self::DownloadCancelled(name) => json!({"kind": "download_cancelled", "name": name}),
            Self::DownloadRunning(name) => json!({"kind": "download_running", "name": name}),
            Self::DownloadSaved(path) => json!({"kind": "download_saved", "path": path.to_string_lossy()}),
            Self::Blocked(host) => json!({"kind": "blocked", "host": host}),
            Self::RequestFailed { reason, url } => {
                json!({"kind": "request_failed", "reason": reason, "url": url})
            }
            Self::NotFollowed(scheme) => json!({"kind": "not_followed", "scheme": scheme}),
            Self::FileChooser => json!({"kind": "file_chooser"}),
            Self::Healed(entry) => json!({"kind": "healed", "entry": entry}),
            Self::Picked(picked) => json!({"kind": "picked", "picks": picks(picked)}),
            Self::Appeared(text) => json!({"kind": "appeared", "text": text}),
            Self::ProfileInUse => json!({"kind": "profile_in_use"}),
            Self::StateNotLoaded(parts) => json!({"kind": "state_not_loaded", "parts": parts}),
            Self::DialogAnswered { message, accepted } => {
                json!({"kind": "dialog_answered", "message": message, "accepted": accepted})
            }
            Self::Remark(message) => json!({"kind": "remark", "message": message}),
        }
    }
}

fn outcome(value: &Outcome) -> Value {
    let listing = value.0.new_page.as_ref().map(|new_page| &new_page.listing);
    let earlier = value.earlier_changes();
    json!({
        "kind": "outcome", "url": value.url(), "title": value.title(), "navigated": value.navigated(),
        "status": value.status(), "changed": value.changed_anything(), "text": value.text(), "entries": value.entries(),
        "added": value.changes().added(), "removed": value.changes().removed(), "new_text": value.changes().text(),
        "scrolled": value.changes().scrolled(), "unread": reasons(value.gaps()),
        "total": listing.map(|listing| listing.total()),
        "next_offset": listing.and_then(|listing| listing.next_offset()),
        "settled": value.is_settled(), "busy": value.0.busy, "notices": each(value.notices(), Notice::to_json),
        "remark": value.remark(), "passing_text": value.changes().passing_text(),
        "earlier": {"text": earlier.text(), "added": earlier.added(), "removed": earlier.removed()},
    })
}

fn rows(value: &Rows) -> Value {
    let mut data = table(value);
    (data["kind"], data["url"], data["title"]) = ("rows".into(), value.url().into(), value.title().into());
    (data["total"], data["next_offset"]) = (value.total().into(), value.next_offset().into());
    data["remark"] = value.remark.as_str().into();
    data
}

/// A table, with each row by its headers.
pub(crate) fn table(value: &Table) -> Value {
    let by_header = |row: &Vec<String>| value.headers().iter().cloned().zip(row.iter().cloned()).collect();
    json!({
        "headers": value.headers(), "rows": each(value.rows(), by_header),
        "footer": each(value.footer(), by_header), "unread": reasons(value.gaps()),
    })
}

fn picks(value: &Picks) -> Value {
    let ending = match value.ending() {
        Ending::Finished => "finished",
        Ending::PageChanged => "page_changed",
        Ending::Interrupted => "interrupted",
        Ending::TimedOut => "timed_out",
    };
    json!({
        "kind": "picks", "references": value.references(), "images": each(value.images(), image),
        "lost": value.lost(), "cancelled": value.ending() != Ending::Finished, "ending": ending,
    })
}

fn tab(value: &TabInfo) -> Value {
    json!({"tab": value.number(), "title": value.title(), "url": value.url(), "current": value.is_current()})
}

pub(crate) fn image(value: &Image) -> Value {
    json!({"media_type": value.media_type(), "width": value.width(), "height": value.height()})
}

fn reasons(gaps: &[Gap]) -> Value {
    each(gaps, |gap| gap.reason().into())
}

fn each<T>(items: &[T], convert: impl Fn(&T) -> Value) -> Value {
    items.iter().map(convert).collect()
}
