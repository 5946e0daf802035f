//! Files as people save them.

use encoding_rs::{Encoding, ISO_2022_JP, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use pagehand_dom_reader::{Dom, Markdown};
use pagehand_sanitize::{ErrorKind, Secrets};

fn text(bytes: &[u8], url: Option<&str>) -> String {
    Markdown::of(Dom::from_html(bytes, url).unwrap().root(), &Secrets::none()).to_string()
}

#[test]
fn unicode_is_read_whatever_it_declares() {
    let html = "<meta charset=windows-1252><p>Größe 請求書 🙂";
    for html in [html.to_owned(), format!("\u{feff}{html}")] {
        let little: Vec<_> = html.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<_> = html.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [html.as_bytes(), &little, &big] {
            assert_eq!(text(bytes, None), "Größe 請求書 🙂");
        }
    }
    let wide: Vec<_> = "\u{feff}<p>Größe".chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    assert_eq!(text(&wide, None), "Größe");
    assert_eq!(text(b"<meta charset=utf-8>Gr\xc3\xb6\xc3\x9fe \xc3", None), "Größe \u{fffd}");
}

#[test]
fn legacy_encodings_are_read_declared_or_not() {
    let cases: [(&Encoding, &str); 4] = [
        (WINDOWS_1252, "Café, größer als €5"),
        (SHIFT_JIS, "請求書をお送りします。ご確認ください。"),
        (ISO_2022_JP, "請求書をお送りします。"),
        (WINDOWS_1251, "Счёт будет отправлен завтра утром"),
    ];
    for (encoding, words) in cases {
        let declared =
            format!("<META HTTP-EQUIV=Content-Type CONTENT='text/html; CHARSET={}'>", encoding.name());
        for head in [&declared, "", "<meta charset=utf-8>", "<!-- <meta charset=koi8-r> -->"] {
            assert_eq!(text(&encoding.encode(&format!("{head}<p>{words}")).0, None), words, "{head}");
        }
    }
}

#[test]
fn other_files_are_refused_by_name() {
    let cases: [(&[u8], &str); 7] = [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "PNG"),
        (b"\x1f\x8b\x08\0", "gzip"),
        (b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0", "binary"),
        (b"From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n", "MHTML"),
    ];
    for (bytes, cause) in cases {
        let error = Dom::from_html(bytes, None).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn links_resolve_against_what_is_known() {
    let link = |head: &str, url| text(format!("{head}<a href=a.pdf>A</a>").as_bytes(), url);
    let saved = "<!DOCTYPE html>\n<!-- saved from url=(0026)https://example.com/docs/x -->";
    assert_eq!(link(saved, None), "[https://example.com/docs/a.pdf] A");
    assert_eq!(link(saved, Some("https://example.net/")), "[https://example.net/a.pdf] A");
    assert_eq!(link("<base href=https://example.org/b/>", None), "[https://example.org/b/a.pdf] A");
    assert_eq!(link("<base href=/docs/>", None), "[/docs/a.pdf] A");
    assert_eq!(link("", Some("file:///home/ann/page.html")), "[a.pdf] A");
}

#[test]
fn only_what_the_page_needs_a_browser_for_is_declared() {
    let limits = |html: &str| Dom::from_html(html.as_bytes(), None).unwrap().limits().join("; ");
    assert_eq!(limits("<script type=application/ld+json>{}</script><link rel=icon>"), "");
    assert!(limits("<link rel=Stylesheet>").starts_with("style sheets"));
    assert!(limits("<script src=a.js></script>").starts_with("scripts"));
}

#[test]
fn the_title_is_the_first_outside_svg() {
    let dom = Dom::from_html(b"<svg><title>Icon</title></svg><title> A\r\n page </title>", None).unwrap();
    assert_eq!(dom.title(), "A page");
}

#[test]
fn endless_nesting_is_cut_and_declared() {
    let text = text(format!("<p>start</p>{}end", "<span>".repeat(100_000)).as_bytes(), None);
    assert_eq!(text, "start\n\n[unread: the rest of the file, which is nested over 6,000 levels deep]");
}
