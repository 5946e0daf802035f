//! Saved pages, read with no browser.

mod address;
mod convert;
mod decode;
mod fields;
mod style;
mod tree;
mod xhtml;

use pagehand_sanitize::{Error, ErrorKind};

use crate::dom::Dom;

/// A larger file is refused.
const MAX_BYTES: usize = 64 << 20;

impl Dom {
    /// Reads a saved page with no browser. Needs the `html` feature.
    ///
    /// The encoding comes from a byte order mark, from the bytes themselves or from `<meta charset>`.
    /// Markup is parsed as a browser parses it, with declarative shadow roots and `srcdoc` frames.
    /// XHTML is read too.
    /// Other frames and closed shadow roots are [gaps](crate::Node::gap), as they are in a live page.
    ///
    /// Only a browser's default styles and `style` attributes apply, and no script runs. Where the
    /// page has style sheets or scripts, its [limits](Dom::limits) say so. They also say if reading
    /// stopped early: at 6,000 levels of nesting, at 2,000,000 nodes, or at markup that would take
    /// seconds to repair.
    ///
    /// Relative links are resolved against `<base>` and `url`, or else the address that the browser
    /// noted when it saved the page. With none of those they stay relative. A `file:` URL is
    /// ignored, so that no path of this machine is shown.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] if the file is empty, is over 64 MiB, or is something other than
    /// HTML, such as a PDF, an image or an MHTML archive.
    ///
    /// # Examples
    ///
    /// ```
    /// use pagehand_dom_reader::{Dom, Markdown};
    /// use pagehand_sanitize::Secrets;
    ///
    /// let page = Dom::from_html(b"<H1>Caf\xe9</H1><A HREF=menu>Menu", Some("https://example.com/"))?;
    /// let text = Markdown::of(page.root(), &Secrets::none());
    /// assert_eq!(text.as_str(), "# Café\n\n[https://example.com/menu] Menu");
    /// # Ok::<(), pagehand_sanitize::Error>(())
    /// ```
    pub fn from_html(bytes: &[u8], url: Option<&str>) -> Result<Dom, Error> {
        if bytes.len() > MAX_BYTES {
            return Err(refusal("The file is over 64 MiB. Save the page as HTML only, or open its URL."));
        }
        Ok(convert::convert(&xhtml::as_html(&decode::decode(bytes)?), url))
    }
}

fn refusal(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidInput, message.into())
}
