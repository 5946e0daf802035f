//! Which PDFs have to be copied as they arrive.

use pagehand_dom_reader::internal::MAX_PDF_BYTES;

use super::event::RequestEvent;

/// A response whose headers have arrived, and whose body waits to be taken.
#[derive(Debug, PartialEq)]
pub(crate) struct PausedResponse {
    pub(crate) request: String,
    pub(crate) url: String,
    pub(crate) status: u16,
    pub(crate) headers: Vec<(String, String)>,
}

impl PausedResponse {
    /// The response, if it is a PDF for the viewer that the browser's cache will not give again, or
    /// any such PDF where the viewer `is_barred`.
    pub(super) fn of_pdf_to_copy(event: &RequestEvent, is_barred: bool) -> Option<Self> {
        let header = |name: &str| {
            let values =
                event.response_headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
            values.map(|header| header.value.trim().to_ascii_lowercase()).collect::<Vec<_>>().join(",")
        };
        let status = event.response_status_code.filter(|status| matches!(status, 200 | 201))?;
        let is_shown = header("content-type").starts_with("application/pdf")
            && !header("content-disposition").starts_with("attachment");
        let is_uncached = event.request.method != "GET" || header("cache-control").contains("no-store");
        let is_too_large =
            header("content-length").parse().is_ok_and(|length: u64| length > MAX_PDF_BYTES as u64);
        (is_shown && (is_barred || (is_uncached && !is_too_large))).then(|| Self {
            request: event.request_id.clone(),
            url: event.request.url.clone(),
            status,
            headers: event
                .response_headers
                .iter()
                .map(|header| (header.name.clone(), header.value.clone()))
                .collect(),
        })
    }
}
