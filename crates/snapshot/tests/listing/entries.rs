use pagehand_sanitize::Sensitivity;
use pagehand_snapshot::{Listing, Refs};

use crate::outline::{capture, described};
use crate::{secrets, shown};

#[test]
fn each_page_is_listed_as_the_cases_say() {
    let mut wrong = Vec::new();
    for case in include_str!("cases/entries.txt").replace('\r', "").trim_end().split("\n\n") {
        let (title, case) = case.split_once('\n').unwrap();
        let (page, expected) = case.split_once("\n=>\n").unwrap();
        let entries = Refs::new().issue(&described(page), &[]);
        let listed = entries.iter().map(|entry| shown(entry.line())).collect::<Vec<_>>().join("\n");
        wrong.extend((listed != expected).then(|| format!("{title}\n{listed}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn an_entry_gives_the_parts_of_its_line() {
    let page = "li | \"INV-1\"\n  a* | href=https://example.com/1 | \"Open\" | OFFSCREEN\n\
                div* | role=slider | aria-valuenow=7";
    let entries = Refs::new().issue_placed(&described(page));
    let link = &entries[0];
    assert_eq!((link.role(), link.name(), link.link()), ("link", "Open", Some("/1")));
    assert_eq!((link.context(), link.is_offscreen()), (Some("INV-1"), true));
    assert_eq!((link.value(), entries[1].value()), (None, Some("7")));
    assert!(link.to_string().starts_with("<untrusted-page "));
}

#[test]
fn a_field_in_a_frame_is_placed_in_the_top_page() {
    let page = r##"input* | type=PASSWORD | IN_MODAL | {"selector": "#pin"}"##;
    let mut field = described(page).remove(0);
    assert_eq!((field.tag(), &*field.input_type()), ("input", "password"));
    assert_eq!(field.sensitivity(), Some(Sensitivity::Password));
    assert!(field.is_control() && field.is_shown() && field.is_in_modal());

    field.place_in(field.entry().rect(), true);
    field.prefix_selector("iframe >>> ");
    let entry = field.entry();
    assert_eq!((entry.rect().x, entry.rect().y, entry.selector()), (20.0, 40.0, Some("iframe >>> #pin")));
    assert!(entry.is_offscreen() && !field.is_in_modal());
}

#[test]
fn a_modal_comes_first_and_the_viewport_next() {
    let mut found =
        described("button* | \"C\" | OFFSCREEN\nbutton* | \"B\"\nbutton* | \"A\" | IN_MODAL | OFFSCREEN");
    found.sort_by_key(|element| element.rank());
    assert_eq!(found.iter().map(|element| element.entry().name()).collect::<String>(), "ABC");
}

#[test]
fn a_list_counts_its_gaps_and_says_where_it_ends() {
    let page = "button* | \"Play\"\ncanvas\nvideo\ncanvas";
    let entries = Refs::new().issue(&described(page), &[]);
    let last = Listing::new(entries, capture(page).dom.gaps(&secrets()), 150, 151, 1000);
    assert_eq!((last.entries().len(), last.gaps().len(), last.total()), (1, 3, 151));
    assert_eq!(shown(last.lines()), "[1] button \"Play\"\n[unread: canvas] ×2\n[unread: video]");
    assert!(last.to_string().ends_with(">\nThe last 1 shown, total=151"));
    assert_eq!(last.without_gaps_in("Intro [unread: canvas]").gaps().len(), 1);
    assert_eq!(Listing::default().to_string(), "No entries, total=0");
}
