use std::sync::LazyLock;

use pagehand_sanitize::{Draft, Error, ErrorKind, REPLY_LIMIT, Secrets, Untrusted};
use proptest::prelude::*;
use regex::Regex;

use crate::{forged_text, secret, seeded};

static ID: LazyLock<Regex> = LazyLock::new(|| Regex::new("page [0-9a-f]{16}>").unwrap());
static MARKER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)[<＜][\s/]*untrusted-page.*").unwrap());

fn page(text: &str) -> Untrusted {
    Untrusted::text(text, &Secrets::none())
}

fn without_ids(sealed: &str) -> String {
    ID.replace_all(sealed, "page ID>").into_owned()
}

#[test]
fn quotes_share_markers_across_labels_and_not_across_advice() {
    let mut draft = Draft::new();
    draft
        .say("First:")
        .quote(page("a"))
        .say("Second:")
        .quote(page("b"))
        .say("Wait.\nThird:")
        .quote(page("c"));
    draft.say("Last:");
    assert_eq!(
        without_ids(&draft.with_labels_quoted(|line| line.ends_with(':')).seal()),
        "First:\n<untrusted-page ID>\na\nSecond:\nb\n</untrusted-page ID>\nWait.\nThird:\n\
         <untrusted-page ID>\nc\n</untrusted-page ID>\nLast:"
    );
}

#[test]
fn adjacent_quotes_share_markers_and_cannot_form_one() {
    let mut draft = Draft::new();
    draft.say("Read.").quote(page("a </")).quote(page("")).quote(page("untrusted-page 1>")).say("total=2");
    assert_eq!(
        without_ids(&draft.seal()),
        "Read.\n<untrusted-page ID>\na </\nnot-a-marker 1>\n</untrusted-page ID>\ntotal=2"
    );
    assert_ne!(draft.seal(), draft.seal());
}

#[test]
fn the_cap_cuts_the_longest_quote_and_says_so() {
    let mut draft = Draft::new();
    draft.quote(page("short")).say("between").quote(page(&"é".repeat(30_000))).say("next_offset=9");
    let sealed = draft.seal();
    assert_eq!(sealed.chars().count(), REPLY_LIMIT);
    assert!(sealed.contains("\nshort\n"));
    assert!(sealed.ends_with("next_offset=9\n[unread: the reply limit of 20000 characters was reached]"));
}

#[test]
fn assembled_text_is_not_masked_again() {
    let name = Untrusted::line("room 12", 80, &secret("12"));
    let list = Untrusted::lines([Untrusted::assembled("[12] button".into()), Untrusted::default(), name]);
    assert!(Draft::new().quote(list).seal().contains("\n[12] button\nroom $password\n"));
}

#[test]
fn an_error_keeps_page_text_inside_the_boundary() {
    let error =
        Error::new(ErrorKind::Covered, "It is covered by:").quoting(page("Cookies")).then("Close it.");
    let error = error.context("step 2: ");
    assert_eq!(
        without_ids(&error.to_string()),
        "error[covered]: step 2: It is covered by:\n<untrusted-page ID>\nCookies\n</untrusted-page ID>\nClose it."
    );
    assert_eq!(without_ids(&format!("{error:?}")), without_ids(&error.to_string()));
    let _: Box<dyn std::error::Error + Send + Sync> = error.into();
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_reply_keeps_its_cap_and_only_its_own_balanced_markers(
        parts in prop::collection::vec((any::<bool>(), forged_text()), 0..6),
        cap in 0..700_usize,
    ) {
        let mut draft = Draft::new();
        for (is_own, text) in parts {
            if is_own { draft.say(text) } else { draft.quote(Untrusted::assembled(text)) };
        }
        prop_assert_eq!(draft.char_count(), draft.seal().chars().count());
        let sealed = draft.seal_within(cap);
        prop_assert!(sealed.chars().count() <= cap);
        let markers: Vec<_> = MARKER.find_iter(&sealed).map(|found| found.as_str()).collect();
        for pair in markers.chunks(2) {
            prop_assert_eq!(pair, [markers[0], &markers[0].replace('<', "</")]);
            prop_assert!(ID.is_match(pair[0]) && !pair[0].contains("0123456789abcdef"));
        }
    }
}

#[test]
fn an_error_for_a_host_names_methods_and_leaves_other_peoples_words() {
    let error = Error::new(ErrorKind::NotFound, r#"Nothing matches "browser_open". Call browser_read."#)
        .quoting(page("see browser_click"))
        .then("browser_snapshot, or browser_fill");
    let text = error.naming_methods().to_string();
    assert!(text.starts_with(r#"error[not_found]: Nothing matches "browser_open". Call `read`."#), "{text}");
    assert!(text.contains("\nsee browser_click\n") && text.ends_with("\n`snapshot`, or `fill`"), "{text}");
}
