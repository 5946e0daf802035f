use proptest::prelude::*;

use super::*;
use crate::Dom;

fn main_of(html: &str, like: Option<&Collection>) -> Option<Collection> {
    let dom = Dom::from_html(html.as_bytes(), Some("https://shop.example/")).unwrap();
    Collection::main(dom.root(), like).unwrap()
}

fn lines(collection: &Collection) -> Vec<String> {
    let Grid { headers, rows, .. } = collection.grid();
    [headers].iter().chain(&rows).map(|row| row.join("|")).collect()
}

#[test]
fn a_table_wins_over_navigation_and_takes_the_header_that_stands_above_it() {
    let nav = format!("<nav><ul>{}</ul></nav>", "<li><a href=/x>A long name of a section</a>".repeat(20));
    let html = format!(
        "{nav}<table><tr><th>No<th>Sum</table><table><tr><td><a href=/1>A1</a><td>5<tr><td>A2<td>6</table>"
    );
    let table = main_of(&html, None).unwrap();
    assert_eq!(lines(&table), ["No|Sum", "A1|5", "A2|6"]);
    assert_eq!(table.grid().links, ["https://shop.example/1", ""]);
    let sections = "<div class=bar><h1>Shop</h1><p>Open</p></div><div class=bar><h2>News</h2><address>Bath</address></div>";
    assert!(main_of(sections, None).is_none());
    assert!(main_of(&format!("{nav}<p>Nothing here</p>"), None).is_none());
}

#[test]
fn cards_keep_their_columns_where_parts_are_missing_or_many() {
    let card = |class, name, tags: &[&str], price| {
        let tags: String = tags.iter().map(|tag| format!("<div class=tag>{tag}</div>")).collect();
        format!(
            "<div class={class}><h3>{name}</h3>{tags}<div class=label>Price:</div><div class=price>{price}</div></div>"
        )
    };
    let cards = [
        card("odd", "Tea", &["new", "hot"], 3),
        card("even", "Jam", &[], 4),
        card("odd", "Rye", &["old"], 5),
    ];
    let mut all = main_of(&format!("<h1>Shop</h1><div class=list>{}</div>", cards.concat()), None).unwrap();
    assert_eq!(lines(&all), ["1|2|Price", "Tea|new, hot|3", "Jam||4", "Rye|old|5"]);

    let last_page = format!("<h1>Shop</h1><div class=list>{}</div>", card("odd", "Oil", &[], 6));
    all.extend(&main_of(&last_page, Some(&all)).unwrap(), 0);
    assert_eq!(lines(&all)[4], "Oil||6");
}

#[test]
fn rows_that_are_not_drawn_stay_declared_until_they_are_reached() {
    let html = "<table aria-rowcount=9><tr><th>A<th>B<tr><td>1<td>22</table>";
    let mut all = main_of(html, None).unwrap();
    all.extend(&all.clone(), 1);
    all.declare("page 2");
    assert_eq!((all.is_partly_drawn(), all.gaps.len(), all.records[0].longest_text()), (true, 2, "22"));
    all.mark_reached();
    assert_eq!((all.records.len(), all.gaps[0].reason()), (1, "page 2"));
}

fn records(numbers: impl Iterator<Item = usize>) -> Vec<Record> {
    numbers
        .map(|number| Record { cells: vec![("a".into(), number.to_string())], link: String::new() })
        .collect()
}

#[test]
fn an_overlap_survives_a_changed_row_and_is_doubted_among_equal_ones() {
    let changed = records([4, 5, 99, 7, 8, 9, 10].into_iter());
    assert_eq!(Overlap::of(&records(0..9), &changed), Some(Overlap { count: 5, is_doubtful: false }));
    assert_eq!(Overlap::of(&records(0..9), &records(9..20)), None);
    let equal = records([1; 8].into_iter());
    assert!(Overlap::of(&equal, &equal).unwrap().is_doubtful);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn views_that_overlap_join_to_the_list(steps in prop::collection::vec(0..9_usize, 1..30), alike in 1..3_usize) {
        let view = |start: usize| Collection { records: records((start..start + 12).map(|n| n / alike)), ..Collection::default() };
        let (mut all, mut start) = (view(0), 0);
        for step in steps {
            let later = view(start + step);
            all.extend(&later, Overlap::of(&view(start).records, &later.records).unwrap().count);
            start += step;
        }
        prop_assert_eq!(all.records, records((0..start + 12).map(|n| n / alike)));
    }
}
