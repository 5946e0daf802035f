//! The text of a file that the session has downloaded.

use super::context::Context;
use super::pdf;
use crate::task::unblock;
use pagehand_sanitize::internal::{clip, decode_text};
use pagehand_sanitize::{Draft, Untrusted, scrub};
use std::fs::File;
use std::io::{self, Read as _};
use std::path::Path;

/// How much of a download the reply that tells of it has, and how much is read for that.
const START_CHARS: usize = 600;
const START_BYTES: usize = 64 << 10;

/// The first words of a download that is text.
pub(super) async fn start_of(cx: &Context<'_>, path: &Path) -> Draft {
    let (mut draft, path) = (Draft::new(), path.to_owned());
    let bytes = unblock(move || first_bytes(&path, START_BYTES)).await.unwrap_or_default();
    // The cut may have parted a character.
    let cuts = if bytes.len() == START_BYTES { 0..4 } else { 0..1 };
    let text = cuts.filter(|_| !pdf::is_pdf(&bytes)).find_map(|cut| text_of(&bytes[..bytes.len() - cut]));
    if let Some(text) = text.filter(|text| !text.trim().is_empty()) {
        let mut text = scrub(text.trim(), cx.secrets());
        cx.secrets().blank_across_lines(&mut text);
        let start = clip(&text, START_CHARS);
        draft.say(if start == text {
            "The download holds:"
        } else {
            "The download begins so, and browser_read with file reads it:"
        });
        draft.quote(Untrusted::assembled(start.into_owned()));
    }
    draft
}

pub(super) fn text_of(bytes: &[u8]) -> Option<String> {
    decode_text(bytes).ok().filter(|text| !text.contains('\0')).map(|text| text.replace("\r\n", "\n"))
}

pub(super) fn first_bytes(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most as u64).read_to_end(&mut bytes).map(|_| bytes)
}
