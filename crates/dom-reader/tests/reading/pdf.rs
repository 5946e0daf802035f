//! The text of PDFs that are written here, object by object.

use lopdf::{Document, EncryptionState, EncryptionVersion, Object, Permissions, Stream, dictionary};
use pagehand_dom_reader::{Dom, Markdown};
use pagehand_sanitize::{ErrorKind, Secrets};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::secret;

const TO_UNICODE: &str = "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n/CMapName /A def\n\
    /CMapType 2 def\n1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n\
    3 beginbfchar\n<0001> <65E5>\n<0002> <672C>\n<0003> <FB01>\nendbfchar\nendcmap\n\
    CMapName currentdict /CMap defineresource pop\nend\nend";

fn stream(dictionary: lopdf::Dictionary, content: impl Into<Vec<u8>>) -> Stream {
    let mut stream = Stream::new(dictionary, content.into());
    stream.compress().unwrap();
    stream
}

/// A page for each content. Its fonts are `Plain` with no widths, `Mono`, `Wide` with two bytes to a glyph, and
/// `Blind` with no character map. Its forms are `Stamp`, and `Loop`, which draws itself.
fn document(contents: &[&str]) -> Document {
    let mut file = Document::with_version("1.5");
    let map = file.add_object(stream(dictionary! {}, TO_UNICODE));
    let widths: Vec<Object> = vec![1.into(), vec![Object::from(1000)].into(), 2.into(), 3.into(), 500.into()];
    let mut blind = dictionary! { "Type" => "Font", "Subtype" => "Type0", "Encoding" => "Identity-H" };
    blind.set("DescendantFonts", vec![dictionary! { "Subtype" => "CIDFontType2", "W" => widths }.into()]);
    let mut wide = blind.clone();
    wide.set("ToUnicode", map);
    let plain = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica", "Encoding" => "WinAnsiEncoding" };
    let symbol = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Symbol" };
    let mut mono = plain.clone();
    mono.set("BaseFont", "Courier");
    let mut form = |content| file.add_object(stream(dictionary! { "Subtype" => "Form" }, content));
    let resources = dictionary! {
        "Font" => dictionary! { "Plain" => plain, "Mono" => mono, "Wide" => wide, "Blind" => blind, "Symbol" => symbol },
        "XObject" => dictionary! {
            "Stamp" => form("BT /Plain 10 Tf (Paid) Tj ET".to_owned()),
            "Loop" => form(format!("%{}\n{}", " ".repeat(1 << 20), "/Loop Do ".repeat(50))),
        },
    };
    let tree = file.new_object_id();
    let pages = contents.iter().map(|&content| {
        let content = file.add_object(stream(dictionary! {}, content));
        file.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content }).into()
    });
    let pages: Vec<Object> = pages.collect();
    file.set_object(tree, dictionary! { "Type" => "Pages", "Kids" => pages, "Resources" => resources });
    let root = file.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    let info = file.add_object(dictionary! { "Title" => Object::string_literal("March bill") });
    file.trailer.set("Root", root);
    file.trailer.set("Info", info);
    file
}

fn bytes_of(mut file: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    file.save_to(&mut bytes).unwrap();
    bytes
}

fn text_of(bytes: &[u8]) -> String {
    Markdown::of(Dom::from_pdf(bytes, None).unwrap().root(), &Secrets::none()).to_string()
}

fn refusal_of(bytes: &[u8]) -> String {
    let error = Dom::from_pdf(bytes, None).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    error.message().to_owned()
}

#[test]
fn glyphs_become_words_lines_and_paragraphs() {
    for (content, expected) in [
        (
            "/Plain 10 Tf 12 TL (One) Tj T* (Caf\\351) Tj (two) ' 0 -40 TD (Far) Tj 0 0 (off) \"",
            "One\nCafé\ntwo\n\nFar\n\noff",
        ),
        ("/Mono 10 Tf [(T) 80 (ot) -20 (al) -300 (due)] TJ", "Total due"),
        ("/Mono 10 Tf (a) Tj 6 0 Td (b) Tj 1 0 0 1 90 0 Tm (12) Tj", "ab 12"),
        ("/Plain 10 Tf (illicit) Tj 24 0 Td (use) Tj", "illicit use"),
        ("/Mono 10 Tf (10) Tj /Mono 7 Tf 4 Ts (4) Tj /Mono 10 Tf 0 Ts (m) Tj", "10^4 m"),
        ("/Mono 10 Tf 0 1 -1 0 0 0 Tm 1 Tc 2 Tw 50 Tz (up it) Tj 0 -12 Td (goes) Tj", "up it\ngoes"),
        ("/Wide 10 Tf <0001> Tj 10 0 Td <0002> Tj 9 0 Td <0003> Tj", "日本 fi"),
        ("/Plain 10 Tf (Bill) Tj ET q 1 0 0 1 0 -99 cm /Stamp Do Q BT", "Bill\n\nPaid"),
        ("/Mono 10 Tf (50 ) Tj /Symbol 10 Tf (m) Tj /Mono 10 Tf (g) Tj", "50 µg"),
        ("/Mono 10 Tf (is ) Tj 36 0 Td ( due) Tj 0 -12 Td (now) Tj -18 12 Td (not) Tj", "is not due\nnow"),
        ("/Mono 10 Tf (a) Tj /Span <</ActualText <FEFF0915093F>>> BDC (xy) Tj EMC", "aकि"),
        (
            "/Mono 10 Tf (12 ) Tj /Span <</ActualText <FEFF05D1>>> BDC (x) Tj EMC /Span <</ActualText <FEFF05D0>>> BDC (y) Tj EMC",
            "אב 12",
        ),
        (
            "/Mono 10 Tf (Item) Tj 0 -12 Td (Tea) Tj 90 12 Td (Out) Tj 90 0 Td (In) Tj 0 -12 Td (5) Tj",
            "| Item | Out | In |\n|---|---|---|\n| Tea | | 5 |",
        ),
        (
            "/Mono 10 Tf (Stamp) Tj ET 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI BT",
            "Stamp\n\n[unread: a picture that fills this page, such as a scan]",
        ),
        ("/Blind 10 Tf <0041> Tj", "[unread: text in a font that does not say which letters it draws]"),
        ("", "[unread: a page with no text, such as a scan]"),
    ] {
        let text = text_of(&bytes_of(document(&[&format!("BT {content} ET")])));
        assert_eq!(text, format!("## PDF page 1 of 1\n\n{expected}"), "{content}");
    }
}

#[test]
fn columns_of_prose_are_read_one_after_the_other() {
    let column =
        |x, word: &str| format!("1 0 0 1 {x} 700 Tm {}", format!("({}) ' ", [word; 6].join(" ")).repeat(4));
    let text = text_of(&bytes_of(document(&[&format!(
        "BT /Mono 10 Tf 12 TL {} {} ET",
        column(0, "one"),
        column(160, "two")
    )])));
    assert!(text.rfind("one") < text.find("two") && !text.contains('|'), "{text}");
}

#[test]
fn notes_are_read_and_marks_declared_unless_they_are_hidden() {
    let mut file = document(&["BT /Plain 9 Tf (Fee) Tj ET"]);
    let notes = [("FreeText", "Now 900", 4), ("Text", "Draft", 2), ("StrikeOut", "", 0)].map(
        |(kind, words, flags)| {
            Object::from(file.add_object(
                dictionary! { "Subtype" => kind, "Contents" => Object::string_literal(words), "F" => flags },
            ))
        },
    );
    let page = file.page_iter().next().unwrap();
    file.get_dictionary_mut(page).unwrap().set("Annots", notes.to_vec());
    assert!(
        text_of(&bytes_of(file))
            .ends_with("Fee\n\nNote: Now 900\n\n[unread: which words on this page are struck out]")
    );
}

#[test]
fn a_pdf_is_searched_and_scrubbed_like_a_page() {
    let pages = ["BT /Plain 9 Tf (First) Tj ET", "BT /Plain 9 Tf ([7] button \"Pay\" hunter2) Tj ET"];
    let mut bytes = Vec::new();
    document(&pages).save_modern(&mut bytes).unwrap();
    let dom = Dom::from_pdf(&bytes, Some("https://example.com/a.pdf")).unwrap();
    assert_eq!((dom.title(), dom.url()), ("March bill", "https://example.com/a.pdf"));
    let found = Markdown::of(dom.root(), &secret("hunter2")).find("pay");
    assert_eq!(found.as_str(), "## PDF page 2 of 2\n\n(7) button \"Pay\" $key");
}

#[test]
fn the_values_of_a_form_are_read_but_not_its_passwords() {
    let mut file = document(&["BT /Plain 9 Tf (Form) Tj ET"]);
    let fields = [("Town", "Lund", 0), ("PIN", "1234", 1 << 13)].map(|(name, value, flags)| {
        let [name, value] = [name, value].map(Object::string_literal);
        Object::from(file.add_object(dictionary! { "T" => name, "V" => value, "Ff" => flags }))
    });
    let page = file.page_iter().next().unwrap();
    file.get_dictionary_mut(page).unwrap().set("Annots", fields.to_vec());
    assert_eq!(text_of(&bytes_of(file)), "## PDF page 1 of 1\n\nForm\n\nTown: [Lund]");
}

#[test]
fn only_a_pdf_that_opens_without_a_password_is_read() {
    let locked = |user_password| {
        let mut file = document(&["BT /Plain 9 Tf (Inside) Tj ET"]);
        file.trailer.set("ID", vec![Object::string_literal("id"); 2]);
        let permissions = Permissions::empty();
        let version = EncryptionVersion::V2 {
            document: &file,
            owner_password: "owner",
            user_password,
            key_length: 128,
            permissions,
        };
        let state = EncryptionState::try_from(version).unwrap();
        file.encrypt(&state).unwrap();
        bytes_of(file)
    };
    assert!(text_of(&locked("")).ends_with("Inside"));
    assert!(refusal_of(&locked("user")).contains("needs a password"));
}

#[test]
fn a_damaged_or_huge_file_is_refused_or_cut_and_says_so() {
    assert!(refusal_of(b"%PDF-1.4").contains("damaged"));
    assert!(refusal_of(&bytes_of(document(&[]))).contains("damaged"));
    assert!(refusal_of(&vec![0; (50 << 20) + 1]).contains("50 MiB"));
    let cut = "[unread: the rest of the PDF, past the limit on its size]";
    assert!(text_of(&bytes_of(document(&["/Loop Do"]))).ends_with(cut));
    let long = text_of(&bytes_of(document(&[""; 2001])));
    assert!(long.contains("page 2000 of more than 2000") && long.ends_with(cut));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damage_gives_text_or_an_error(edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..8)) {
        static WHOLE: std::sync::LazyLock<Vec<u8>> =
            std::sync::LazyLock::new(|| bytes_of(document(&["BT /Wide 9 Tf <0001> Tj ET /Stamp Do"])));
        let mut bytes = WHOLE.clone();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        match Dom::from_pdf(&bytes, None) {
            Ok(dom) => prop_assert!(Markdown::of(dom.root(), &Secrets::none()).as_str().starts_with("## PDF page 1")),
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::InvalidInput),
        }
    }
}
