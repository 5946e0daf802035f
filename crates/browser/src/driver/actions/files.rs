//! Reading what the session has downloaded. No other file can be named.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pagehand_dom_reader::internal::MAX_PDF_BYTES;
use pagehand_dom_reader::{Dom, Markdown};
use pagehand_procedures::Read;
use pagehand_sanitize::internal::quoted;
use pagehand_sanitize::{Error, ErrorKind, Untrusted, scrub};

use crate::driver::context::Context;
use crate::driver::downloads::{first_bytes, text_of};
use crate::driver::pdf;
use crate::fault::Result;
use crate::output::{PageInfo, Reading};
use crate::task::{lock, unblock};

/// The newest download that has this name or path.
pub(super) fn download_named(cx: &Context<'_>, name: &str) -> Option<PathBuf> {
    let is_named =
        |path: &&PathBuf| *path == Path::new(name) || path.file_name().is_some_and(|own| own == name);
    lock(&cx.services.downloads).iter().rfind(is_named).cloned()
}

pub(super) async fn read(cx: &Context<'_>, name: &str, read: &Read) -> Result<Reading> {
    let path = download_named(cx, name).ok_or_else(|| unknown(cx))?;
    let page = PageInfo { title: scrub(&name_of(&path), cx.secrets()), ..PageInfo::default() };
    let bytes = unblock(move || first_bytes(&path, MAX_PDF_BYTES + 1)).await;
    let bytes = bytes
        .map_err(|error| Error::new(ErrorKind::Storage, format!("The download cannot be read: {error}.")))?;
    let refusal = |reason: &str| Error::new(ErrorKind::InvalidInput, format!("The download {reason}."));
    let dom = if bytes.len() > MAX_PDF_BYTES {
        Err(refusal("is over 50 MiB, which is the limit"))
    } else if pdf::is_pdf(&bytes) {
        let dom = pdf::parse(Arc::new(bytes), String::new()).await;
        dom.unwrap_or_else(|| Err(refusal("is a PDF, which this build does not read")))
    } else {
        text_of(&bytes)
            .map(|text| Dom::from_text(text, ""))
            .ok_or_else(|| refusal("is neither a PDF nor text in UTF-8 or UTF-16"))
    }?;
    let mut read = read.clone().main(false);
    read.limit = read.limit.or(Some(cx.default_chunk()));
    let secrets = cx.secrets().clone();
    Ok(unblock(move || Reading::cut(&Markdown::of(dom.root(), &secrets), true, page, &read)).await?)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn unknown(cx: &Context<'_>) -> Error {
    let names: Vec<_> =
        lock(&cx.services.downloads).iter().rev().take(20).map(|path| quoted(&name_of(path))).collect();
    if names.is_empty() {
        return Error::new(
            ErrorKind::NotFound,
            "This session has saved no download, and no other file can be read.",
        );
    }
    Error::new(ErrorKind::NotFound, "No download of this session has that name. The last ones are:")
        .quoting(Untrusted::line(&names.join(", "), 2000, cx.secrets()))
}
