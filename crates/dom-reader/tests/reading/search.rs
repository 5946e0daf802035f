//! Finding passages, and cutting chunks.

use pagehand_sanitize::ErrorKind;

use crate::read;

const GUIDE: &str = "<h1>Guide</h1><p>Intro</p>
    <h2>Refunds</h2><p>Within <a href=/days>ninety</a> days.</p><p>Other</p><p>It’s NINETY.</p>
    <h3>Steps</h3><ul><li><div>Write</div><div>to us</div><li>Wait</ul><pre>ask()\nwait()</pre>
    <h2>Prices</h2><table><tr><th>Plan<th>Cost<tr><td>A<td>5<tr><td>B|C<td>7</table>
    <dl><dt>VAT<dd>A tax<dt>Fee<dd>A charge</dl>";

fn find(needle: &str) -> String {
    read(GUIDE).find(needle).to_string()
}

#[test]
fn hits_stand_under_one_heading_path() {
    let found = read(GUIDE).find("Ninety");
    let expected = "# Guide\n\n## Refunds\n\nWithin [https://example.com/days] ninety days.\n\nIt’s NINETY.";
    assert_eq!((found.as_str(), found.hits()), (expected, 2));
    assert_eq!(found.find("it's").as_str(), "# Guide\n\n## Refunds\n\nIt’s NINETY.");
}

#[test]
fn markup_does_not_interrupt_a_match_and_is_searched_last() {
    assert!(find("within \n ninety days").ends_with("days."));
    assert!(find("example.com/days").ends_with("days."));
    assert_eq!(read("<a href=/tax>Home</a><p>A tax").find("tax").as_str(), "A tax");
}

#[test]
fn a_passage_is_an_item_a_row_a_definition_or_a_block_of_code() {
    assert!(find("to us").ends_with("### Steps\n\n- Write\n  to us"));
    assert!(find("ask(").ends_with("### Steps\n\n```\nask()\nwait()\n```"));
    assert_eq!(find("b|c"), "# Guide\n\n## Prices\n\n| Plan | Cost |\n|---|---|\n| B\\|C | 7 |");
    assert!(find("vat").ends_with("## Prices\n\nVAT\n: A tax"));
}

#[test]
fn a_heading_brings_its_section() {
    let found = find("refunds");
    assert!(found.contains("Other") && found.ends_with("wait()\n```") && !found.contains("Intro"), "{found}");
}

#[test]
fn a_long_section_says_where_it_goes_on() {
    let whole =
        read(&format!("<h1>Größe</h1>{}", (0..900).map(|n| format!("<p>line {n}")).collect::<String>()));
    let found = whole.find("GRÖSSE").to_string();
    let (shown, note) = found.rsplit_once("\n\n").unwrap();
    let offset = note.rsplit_once('=').unwrap().1.trim_end_matches(']').parse().unwrap();
    assert!(shown.len() < 4_000);
    assert_eq!(format!("{shown}\n\n{}", whole.chunk(offset, usize::MAX).unwrap().text()), whole.as_str());
}

#[test]
fn a_huge_passage_is_cut_around_its_hits() {
    let filler = "lörem ipsum ".repeat(1_000);
    let found = read(&format!("<p>{filler}needle {filler}needle {filler}")).find("needle").to_string();
    assert!(found.starts_with("… ") && found.ends_with(" …") && found.len() < 900, "{found}");
    assert_eq!(found.matches("needle").count(), 2);

    let lines = "let x = 1;\n".repeat(1_000);
    let found = read(&format!("<pre>{lines}needle();\n{lines}</pre>")).find("needle").to_string();
    assert!(found.starts_with("```\n…\nlet x") && found.ends_with("1;\n…\n```"), "{found}");
}

#[test]
fn a_miss_still_says_what_was_not_searched() {
    for needle in ["absent", " "] {
        let found = read("<p>text</p><canvas></canvas><canvas></canvas>").find(needle);
        assert_eq!((found.as_str(), found.hits()), ("[unread: canvas]", 0));
    }
}

#[test]
fn chunks_end_at_the_best_place_in_reach() {
    let first = |html: &str, limit| read(html).chunk(0, limit).unwrap().text().to_owned();
    assert_eq!(first("<p>one two three<h2>Next</h2><p>four five", 26), "one two three\n\n");
    assert_eq!(first("<p>one<br>two three four", 12), "one\n");
    assert_eq!(first("<p>one two three", 10), "one two ");
    assert_eq!(first("<p>ab👩‍👩‍👧", 5), "ab");
    assert_eq!(first("<p>🇸🇪🇩🇪", 3), "🇸🇪");
}

#[test]
fn wrong_offsets_and_limits_are_refused() {
    let text = read("<p>four");
    assert_eq!(text.chunk(4, 1).unwrap().next_offset(), None);
    assert_eq!(text.chunk(5, 1).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(text.chunk(0, 0).unwrap_err().kind(), ErrorKind::InvalidInput);
}
