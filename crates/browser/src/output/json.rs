//! Results as data.

use pagehand_dom_reader::Gap;
use pagehand_snapshot::Image;
use serde_json::{Value, json};

use super::{Outcome, Output, TabInfo};
use crate::notice::Notice;
use crate::person::{Ending, Picks};

impl Output {
    /// The same as data, for scripts: an object with a `kind`, such as `outcome`. Later releases may add keys.
    ///
    /// Page text stands in it with no boundary, except in `remark` and `transcript`, which are worded for
    /// a model. Of an image it has the type and the size, and [`images`](Self::images) has the bytes.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Outcome(own) => outcome(own),
            Self::Reading(own) => json!({
                "kind": "reading", "url": own.url(), "title": own.title(), "markdown": own.markdown(),
                "unread": reasons(own.gaps()), "total": own.total(), "next_offset": own.next_offset(),
                "remark": own.remark,
            }),
            Self::Snapshot(own) => json!({
                "kind": "snapshot", "url": own.url(), "title": own.title(), "entries": own.entries(),
                "unread": reasons(own.gaps()), "total": own.total(), "next_offset": own.next_offset(),
            }),
            Self::Links(own) => json!({
                "kind": "links", "url": own.url(), "title": own.title(),
                "links": each(own.links(), |link| json!({"url": link.url(), "text": link.text()})),
                "unread": reasons(own.gaps()), "total": own.total(), "next_offset": own.next_offset(),
            }),
            Self::Screenshot(own) => json!({
                "kind": "screenshot", "media_type": own.image.media_type(), "width": own.image.width(),
                "height": own.image.height(), "marks": own.marks(), "remark": own.remark,
            }),
            Self::Run(own) => json!({
                "kind": "run", "readings": own.readings(), "notices": each(own.notices(), Notice::to_json),
                "images": each(own.images(), image), "transcript": own.whole(),
            }),
            Self::Picks(own) => picks(own),
            Self::Tabs(own) => json!({"kind": "tabs", "tabs": each(own.tabs(), tab)}),
            Self::Report(own) => json!({
                "kind": "report", "lines": own.lines(), "total": own.total(), "next_offset": own.next_offset(),
                "remark": own.remark,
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
            Self::NotFollowed(scheme) => json!({"kind": "not_followed", "scheme": scheme}),
            Self::FileChooser => json!({"kind": "file_chooser"}),
            Self::Healed(entry) => json!({"kind": "healed", "entry": entry}),
            Self::Picked(picked) => json!({"kind": "picked", "picks": picks(picked)}),
            Self::Remark(message) => json!({"kind": "remark", "message": message}),
        }
    }
}

fn outcome(own: &Outcome) -> Value {
    let listing = own.0.new_page.as_ref().map(|new_page| &new_page.listing);
    json!({
        "kind": "outcome", "url": own.url(), "title": own.title(), "navigated": own.navigated(),
        "status": own.status(), "changed": own.changed_anything(), "text": own.text(), "entries": own.entries(),
        "added": own.changes().added(), "removed": own.changes().removed(), "new_text": own.changes().text(),
        "scrolled": own.changes().scrolled(), "unread": reasons(own.gaps()),
        "total": listing.map(|listing| listing.total()),
        "next_offset": listing.and_then(|listing| listing.next_offset()),
        "settled": own.is_settled(), "busy": own.0.busy, "notices": each(own.notices(), Notice::to_json),
        "remark": own.remark(),
    })
}

fn picks(own: &Picks) -> Value {
    let ending = match own.ending() {
        Ending::Finished => "finished",
        Ending::PageChanged => "page_changed",
        Ending::Interrupted => "interrupted",
        Ending::TimedOut => "timed_out",
    };
    json!({
        "kind": "picks", "references": own.references(), "images": each(own.images(), image),
        "lost": own.lost(), "cancelled": own.ending() != Ending::Finished, "ending": ending,
    })
}

fn tab(own: &TabInfo) -> Value {
    json!({"tab": own.number(), "title": own.title(), "url": own.url(), "current": own.is_current()})
}

pub(crate) fn image(own: &Image) -> Value {
    json!({"media_type": own.media_type(), "width": own.width(), "height": own.height()})
}

fn reasons(gaps: &[Gap]) -> Value {
    each(gaps, |gap| gap.reason().into())
}

fn each<T>(items: &[T], convert: impl Fn(&T) -> Value) -> Value {
    items.iter().map(convert).collect()
}
