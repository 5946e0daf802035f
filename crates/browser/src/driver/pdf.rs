//! A tab that shows a PDF: the file is saved like a download, and its text stands in for the viewer's.

use std::sync::{Arc, Weak};

use pagehand_dom_reader::Dom;
use pagehand_sanitize::internal::download_name;
use pagehand_sanitize::{Error, ErrorKind, Secrets};

use crate::chromium::save_under_free_name;
use crate::fault::Result;
use crate::page::{Observation, PdfFile, Realm, Tab};
use crate::task::unblock;

/// The PDF that was shown last, so that it is fetched, saved and parsed once.
#[derive(Default)]
pub(super) struct PdfCache {
    realm: Weak<Realm>,
    /// `None` in a build that reads no PDF.
    text: Option<Result<Dom, Error>>,
}

impl PdfCache {
    /// The text of the PDF that `realm` is the viewer of, or why there is none.
    pub(super) async fn text_of(
        &mut self,
        tab: &Tab,
        realm: &Arc<Realm>,
    ) -> Result<Option<Result<Dom, Error>>> {
        let context = &tab.setup().config.context;
        let is_wanted = cfg!(feature = "pdf") || context.download_dir.is_some();
        if is_wanted && self.realm.as_ptr() != Arc::as_ptr(realm) {
            let url = tab.url();
            let text = match tab.pdf_copy().take_or_fetch(realm, &url).await? {
                PdfFile::Bytes(bytes) if is_pdf(&bytes) => {
                    let bytes = Arc::new(bytes);
                    if let Some(folder) = context.download_dir.clone() {
                        let (name, bytes) = (file_name(&url, &context.secrets), Arc::clone(&bytes));
                        tab.setup().observer.observe(
                            match unblock(move || save_under_free_name(&bytes, &folder, &name)).await {
                                Ok(path) => Observation::DownloadSaved(path),
                                Err(error) => Observation::DownloadFailed(error.to_string()),
                            },
                        );
                    }
                    parse(bytes, url).await
                }
                PdfFile::Bytes(_) => Some(Err(refusal("is damaged, or its server now sends something else"))),
                PdfFile::TooLarge => Some(Err(refusal("is over 50 MiB"))),
                PdfFile::Unavailable => Some(Err(refusal("could not be fetched from its viewer"))),
            };
            *self = Self { realm: Arc::downgrade(realm), text };
        }
        Ok(self.text.clone())
    }

    /// Drops the text once its page has been left.
    pub(super) fn retain(&mut self, realms: &[Arc<Realm>]) {
        if realms.iter().all(|realm| Arc::as_ptr(realm) != self.realm.as_ptr()) {
            *self = Self::default();
        }
    }
}

fn refusal(reason: &str) -> Error {
    let message =
        format!("The PDF {reason}, so it is neither read nor saved. browser_screenshot shows the viewer.");
    Error::new(ErrorKind::InvalidInput, message)
}

/// Readers look for the header in the first 1,024 bytes.
pub(super) fn is_pdf(bytes: &[u8]) -> bool {
    bytes.windows(5).take(1024).any(|window| window == b"%PDF-")
}

/// The last part of the address's path, as the name of a PDF.
fn file_name(url: &str, secrets: &Secrets) -> String {
    let url = url::Url::parse(url).ok();
    let last = url.as_ref().and_then(|url| url.path_segments()?.rfind(|segment| !segment.is_empty()));
    let encoded = last.unwrap_or("document").replace('+', "%2B").replace('&', "%26").replace('=', "%3D");
    let name: String = url::form_urlencoded::parse(encoded.as_bytes()).map(|(name, _)| name).collect();
    let extension = if name.to_ascii_lowercase().ends_with(".pdf") { "" } else { ".pdf" };
    download_name(&(name + extension), secrets)
}

/// Parses on a thread of its own, which neither a call nor the end of the runtime waits for beyond the limit.
#[cfg(feature = "pdf")]
pub(super) async fn parse(bytes: Arc<Vec<u8>>, url: String) -> Option<Result<Dom, Error>> {
    /// A PDF that takes longer to parse is refused.
    const MAX_PARSING_TIME: std::time::Duration = std::time::Duration::from_secs(15);

    let (sender, parsed) = tokio::sync::oneshot::channel();
    // If no thread can be had, the sender is dropped and the wait ends.
    std::thread::Builder::new().spawn(move || sender.send(Dom::from_pdf(&bytes, Some(&url))).is_ok()).ok();
    let parsed = tokio::time::timeout(MAX_PARSING_TIME, parsed).await.ok().and_then(Result::ok);
    let message = "The PDF takes too long to read. browser_screenshot shows the viewer.";
    Some(parsed.unwrap_or_else(|| Err(Error::new(ErrorKind::InvalidInput, message))))
}

#[cfg(not(feature = "pdf"))]
pub(super) async fn parse(_: Arc<Vec<u8>>, _: String) -> Option<Result<Dom, Error>> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pdf_is_named_after_its_address() {
        for (url, name) in [
            ("https://example.com/bills/May%20%26%20June+1.PDF?token=a#page=2", "May & June+1.PDF"),
            ("https://example.com/invoice/17/", "17.pdf"),
            ("https://example.com/", "document.pdf"),
            ("data:application/pdf;base64,AAAA", "document.pdf"),
            ("https://example.com/..%2F..%2Fa", "a.pdf"),
        ] {
            assert_eq!(file_name(url, &Secrets::none()), name);
        }
    }
}
