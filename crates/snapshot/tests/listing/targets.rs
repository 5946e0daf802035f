use pagehand_snapshot::Refs;
use pagehand_snapshot::internal::{Purpose, best_matches};

use crate::outline::described;

#[test]
fn a_role_narrows_a_target_and_the_purpose_breaks_a_tie() {
    let found =
        described("input* | type=search | aria-label=Find\nbutton* | \"Find\"\nselect* | aria-label=Find");
    let roles = |text, role, purpose| {
        best_matches(&found, text, role, purpose)
            .iter()
            .map(|element| element.entry().role())
            .collect::<Vec<_>>()
    };
    assert_eq!(roles(Some("Find"), None, Purpose::Any), ["searchbox", "button", "combobox"]);
    assert_eq!(roles(Some("Find"), None, Purpose::Select), ["combobox"]);
    assert_eq!(roles(Some("Fin"), Some(" Button"), Purpose::Any), ["button"]);
    assert_eq!(roles(None, Some("textbox"), Purpose::Any), ["searchbox"]);
}

#[test]
fn a_search_needs_every_word_in_the_entry_or_its_record() {
    let button = &described("li | \"INV-1 Acme\"\n  button* | \"Delete\"")[0];
    assert!(button.mentions("acme DELETE button"));
    assert!(!button.mentions("bolt delete"));
}

#[test]
fn only_links_to_the_same_other_page_count_as_one() {
    let are_one = |first: &str, second: &str| {
        let link = |query| format!("a* | href=https://example.com/list?{query} | \"Next\"\n");
        let found = described(&(link(first) + &link(second)));
        found[0].leads_where(&found[1])
    };
    assert!(are_one("page=3", "page=3"));
    assert!(!are_one("page=3", "page=4"));
    assert!(!are_one("page=2#more", "page=2#more"));
}

#[test]
fn a_lone_button_goes_stale_with_the_heading_of_its_section() {
    let under = |heading: &str| described(&format!("section\n  h2 | \"{heading}\"\n  button* | \"Delete\""));
    let mut refs = Refs::new();
    refs.issue(&under("Acme"), &[]);
    assert!(refs.still_holds(1, &under("Acme")[0]));
    assert!(!refs.still_holds(1, &under("Bolt")[0]));
}

#[test]
fn the_refs_of_a_page_that_was_left_stay_used() {
    let (page, mut refs) = (described("button* | \"Save\""), Refs::new());
    refs.issue(&page, &[]);
    refs.retain(|_| false);
    assert!(refs.get(1).is_none() && refs.was_issued(1) && !refs.was_issued(2));
    assert_eq!(refs.issue(&page, &[])[0].reference(), 2);
}
