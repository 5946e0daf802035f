//! Rewrites XHTML as the HTML that means the same.
//!
//! An HTML parser ignores the slash of `<title/>` or `<script src="…"/>`, and takes the rest of the file for their
//! content. It also takes a CDATA section for a comment.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// How many bytes may come before the root element.
const PROLOG: usize = 4_096;
const VOID: [&str; 14] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track",
    "wbr",
];

/// Any other text is returned as it is.
pub(super) fn as_html(text: &str) -> Cow<'_, str> {
    static XML_ONLY: LazyLock<Regex> = LazyLock::new(|| {
        let empty_element =
            r#"<([A-Za-z][A-Za-z0-9:._-]*)(?:\s+[^\s<>=/]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*\s*/>"#;
        Regex::new(&format!(r"(?s)<!\[CDATA\[(.*?)(?:\]\]>|\z)|{empty_element}"))
            .expect("the pattern is valid")
    });
    if !is_xhtml(text) {
        return text.into();
    }
    XML_ONLY.replace_all(text, |found: &Captures<'_>| match (found.get(1), found.get(2)) {
        (Some(data), _) => data.as_str().replace('&', "&amp;").replace('<', "&lt;"),
        (_, Some(tag)) if !VOID.contains(&tag.as_str().to_ascii_lowercase().as_str()) => {
            format!("{}></{}>", found[0].trim_end_matches("/>"), tag.as_str())
        }
        _ => found[0].to_owned(),
    })
}

fn is_xhtml(text: &str) -> bool {
    let prolog = &text[..text.floor_char_boundary(PROLOG)];
    let root = prolog.split_once("<html").and_then(|(_, rest)| rest.split('>').next());
    prolog.trim_start().starts_with("<?xml")
        || root.is_some_and(|root| root.contains("http://www.w3.org/1999/xhtml"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_elements_are_closed_and_cdata_is_text_in_xhtml_only() {
        let body = r#"<title/><script src='a/>.js' /><br/><p><![CDATA[1 < 2 & <b/>]]></p>"#;
        let html = "<title></title><script src='a/>.js' ></script><br/><p>1 &lt; 2 &amp; &lt;b/></p>";
        for start in ["<?xml version='1.0'?>", "<html xmlns='http://www.w3.org/1999/xhtml'>"] {
            assert_eq!(as_html(&format!("{start}{body}")), format!("{start}{html}"));
        }
        assert_eq!(as_html(body), body);
    }
}
