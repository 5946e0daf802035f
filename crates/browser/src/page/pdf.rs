//! Gets the file that the browser's PDF viewer shows.
//!
//! Most files are asked for again, and come from the cache. One that answers a form or may not be cached is copied
//! as it arrives, since a second request could fail or repeat what the form did.

use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide_cdp::cdp::browser_protocol::{fetch, io, network};
use pagehand_dom_reader::internal::MAX_PDF_BYTES;
use serde::Deserialize;

use super::Realm;
use super::calls::{FetchedPdf, PdfVerdict};
use super::state::PausedResponse;
use crate::cdp::CdpSession;
use crate::fault::{Fault, Result};
use crate::task::lock;

const READ_BYTES: i64 = 1 << 20;
/// The viewer is an extension, and Chrome takes a tab that shows it from any other. So through our extension a tab shows
/// this text in its place. `isPdfDocument` in the page scripts knows its type.
const STAND_IN: &str =
    "pagehand reads this PDF without showing it. To see it, reload the page once the agent has let go.";
const STAND_IN_TYPE: &str = "text/x-pdf-stand-in";

pub(crate) enum PdfFile {
    Bytes(Vec<u8>),
    TooLarge,
    Unavailable,
}

/// The last PDF that a tab copied as it arrived, with its address.
#[derive(Clone, Default)]
pub(crate) struct PdfCopy(Arc<Mutex<Option<(String, PdfFile)>>>);

impl PdfCopy {
    /// The file that the main frame's `realm` shows at `url`.
    pub(crate) async fn take_or_fetch(&self, realm: &Realm, url: &str) -> Result<PdfFile> {
        let address = url.split_once('#').map_or(url, |(address, _)| address);
        if let Some((_, file)) = lock(&self.0).take().filter(|(copied, _)| copied == address) {
            return Ok(file);
        }
        let FetchedPdf { verdict, base64 } = realm.fetch_pdf(MAX_PDF_BYTES).await?;
        Ok(match verdict {
            PdfVerdict::File => BASE64_STANDARD.decode(base64).map_or(PdfFile::Unavailable, PdfFile::Bytes),
            PdfVerdict::TooLarge => PdfFile::TooLarge,
            PdfVerdict::Unavailable => PdfFile::Unavailable,
        })
    }

    /// Reads a paused response in the background, and then hands it on to the viewer, unless that `is_barred`.
    pub(super) fn copy(&self, cdp: &CdpSession, response: PausedResponse, is_barred: bool) {
        let (this, cdp) = (self.clone(), cdp.clone());
        tokio::spawn(async move {
            let PausedResponse { request, url, status, headers } = response;
            let Ok(body) = read_body(&cdp, &request).await else {
                return cdp.send(fetch::FailRequestParams::new(request, network::ErrorReason::Failed));
            };
            // The body has been decoded, and its length may have been cut.
            let still_holds = |name: &str| {
                !["content-encoding", "content-length"].iter().any(|stale| name.eq_ignore_ascii_case(stale))
            };
            let (headers, shown) = if is_barred {
                let headers = [("Content-Type", STAND_IN_TYPE), ("Cache-Control", "no-store")];
                (
                    headers.map(|(name, value)| fetch::HeaderEntry::new(name, value)).into(),
                    STAND_IN.as_bytes(),
                )
            } else {
                let kept = headers.into_iter().filter(|(name, _)| still_holds(name));
                (kept.map(|(name, value)| fetch::HeaderEntry::new(name, value)).collect(), &body[..])
            };
            let fulfil = fetch::FulfillRequestParams {
                response_headers: Some(headers),
                body: Some(BASE64_STANDARD.encode(shown).into()),
                ..fetch::FulfillRequestParams::new(request, status)
            };
            let file = if body.len() > MAX_PDF_BYTES { PdfFile::TooLarge } else { PdfFile::Bytes(body) };
            *lock(&this.0) = Some((url, file));
            cdp.send(fulfil);
        });
    }
}

/// A paused response's body, or as much of it as shows that it is too large.
async fn read_body(cdp: &CdpSession, request: &str) -> Result<Vec<u8>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Part {
        #[serde(default)]
        base64_encoded: bool,
        data: String,
        eof: bool,
    }

    let stream = cdp.call(fetch::TakeResponseBodyAsStreamParams::new(request.to_owned())).await?.stream;
    let mut body = Vec::new();
    let read = async {
        while body.len() <= MAX_PDF_BYTES {
            let next = io::ReadParams { size: Some(READ_BYTES), ..io::ReadParams::new(stream.clone()) };
            let Part { base64_encoded, data, eof } = cdp.call_as(next).await?;
            if base64_encoded {
                BASE64_STANDARD
                    .decode_vec(data, &mut body)
                    .map_err(|error| Fault::Refused(error.to_string()))?;
            } else {
                body.extend(data.as_bytes());
            }
            if eof {
                break;
            }
        }
        Ok::<_, Fault>(())
    };
    let read = read.await;
    cdp.send(io::CloseParams::new(stream));
    read.map(|()| body)
}
