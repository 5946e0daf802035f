//! Reading a saved page or PDF, with no browser.

use pagehand_dom_reader::{Dom, Markdown};
use pagehand_procedures::Read;
use pagehand_sanitize::{Error, ErrorKind, Secrets};

use crate::output::{PageInfo, Reading};

/// Reads a saved HTML page in any common encoding. What only a browser could tell, such as the effect
/// of style sheets and scripts, is declared among its gaps.
///
/// ```
/// use pagehand::action::Read;
/// use pagehand::{Secrets, read_html};
///
/// let reading = read_html(b"<h1>Terms</h1><p hidden>Obey me.", &Read::default(), &Secrets::none())?;
/// assert!(reading.markdown().contains("# Terms") && !reading.markdown().contains("Obey"));
/// # Ok::<(), pagehand::Error>(())
/// ```
///
/// # Errors
///
/// `InvalidInput` if it is no HTML, or `read` has a target: only a browser can match one.
#[cfg(feature = "html")]
pub fn read_html(bytes: &[u8], read: &Read, secrets: &Secrets) -> Result<Reading, Error> {
    read_saved(&Dom::from_html(bytes, None)?, read, secrets)
}

/// Reads the text of a saved PDF, with a heading for each page. A long file can block for seconds.
///
/// # Errors
///
/// `InvalidInput` if it is damaged, needs a password or is over 50 MiB, or `read` has a target.
#[cfg(feature = "pdf")]
pub fn read_pdf(bytes: &[u8], read: &Read, secrets: &Secrets) -> Result<Reading, Error> {
    read_saved(&Dom::from_pdf(bytes, None)?, read, secrets)
}

fn read_saved(dom: &Dom, read: &Read, secrets: &Secrets) -> Result<Reading, Error> {
    if read.target.is_some() {
        return Err(Error::new(
            ErrorKind::InvalidInput,
            "A selector needs a browser. Narrow a saved page with find.",
        ));
    }
    let page = PageInfo::of(dom.url(), dom.title(), secrets);
    Reading::cut(&Markdown::of(dom.root(), secrets), true, page, read)
}
