//! What holds of identity for any table, whatever its cells say.

use proptest::prelude::*;

use crate::description::Description;
use crate::locator::{Located, Locator, Parameters};
use crate::matching::{Purpose, best_matches};
use crate::refs::Refs;
use crate::testing::{page, seeded};

/// Keys that begin, end or hold one another, of each form.
const KEYS: [[&str; 5]; 3] = [
    ["Ana", "Ana Maria", "Maria", "Anabel", "Ben"],
    ["INV-20", "INV-204", "INV-2", "INV-402", "XINV-20"],
    ["17", "170", "7", "1017", "71"],
];
const VALUES: [&str; 6] = ["Paid", "Not paid", "09:17", "09:18", "17.50", "Qty 17"];
const NAMES: [&str; 6] = ["Delete", "Delete all", "Undelete", "Sell 100", "Sell 900", "Sell 1000"];

/// A row's key, and then its cells.
type Row = Vec<&'static str>;

/// A table, and that table on another day: other rows, in another order, with other cells. A cell may be another row's key.
fn tables() -> impl Strategy<Value = (Vec<Row>, Vec<Row>)> {
    let table = |keys: [&'static str; 5]| {
        let cells = prop::collection::vec(prop::sample::select([&keys[..], &VALUES].concat()), 0..3);
        let keys = prop::sample::subsequence(keys.to_vec(), 2..5).prop_shuffle();
        (keys, prop::collection::vec(cells, 4)).prop_map(|(keys, cells)| {
            keys.into_iter().zip(cells).map(|(key, cells)| [vec![key], cells].concat()).collect::<Vec<Row>>()
        })
    };
    prop::sample::select(KEYS.to_vec()).prop_flat_map(move |keys| (table(keys), table(keys)))
}

/// A button in each row, with the elements numbered from `first`, and every text passed through `write`.
fn draw(rows: &[Row], name: &str, first: u64, write: fn(&str) -> String) -> Vec<Description> {
    let (name, rows) = (write(name), rows.iter().map(|row| write(&row.join("|"))).collect::<Vec<_>>());
    let controls = rows.iter().zip(first..).map(|(row, key)| (key, "button", name.as_str(), row.as_str()));
    page(&controls.collect::<Vec<_>>())
}

fn as_written(text: &str) -> String {
    text.to_owned()
}

/// Armenian letters and Arabic-Indic digits, one for one.
fn in_other_script(text: &str) -> String {
    let moved = |c: char, from: char, to: char| char::from_u32(c as u32 - from as u32 + to as u32).unwrap();
    let write = |c| match c {
        'a'..='z' => moved(c, 'a', 'ա'),
        'A'..='Z' => moved(c, 'A', 'Ա'),
        '0'..='9' => moved(c, '0', '٠'),
        _ => c,
    };
    text.chars().map(write).collect()
}

fn listed(page: &[Description]) -> Refs {
    let mut refs = Refs::new();
    refs.issue(page, &[]);
    refs
}

/// The step that a click on the first row's button records. With a `value`, that stands for the row as a parameter.
fn recorded(page: &[Description], value: Option<String>) -> Locator {
    let mut locator = listed(page).locator(1).unwrap().singling_out(&page[0], page);
    if let Some(value) = value {
        locator.context.clone_from(&value);
        locator.bind(Parameters { context: vec![value], ..Parameters::default() });
    }
    locator
}

/// The index of the row that a replay presses in.
fn pressed(locator: &Locator, page: &[Description]) -> Option<usize> {
    match locator.locate(page) {
        Located::Found(found) | Located::Healed(found) => page.iter().position(|it| it.key == found.key),
        Located::Ambiguous(_) | Located::Missing(_) => None,
    }
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn no_change_to_a_name_or_a_key_keeps_a_ref(
        (then, now) in tables(),
        names in prop::array::uniform2(prop::sample::select(NAMES.to_vec())),
    ) {
        let mut refs = listed(&draw(&then, names[0], 1, as_written));
        let is_same = |row: &Row| names[0] == names[1] && row[0] == then[0][0];
        // The page writes into the same elements, or draws new ones.
        let recycled = draw(&now, names[1], 1, as_written);
        prop_assert!(is_same(&now[0]) || !refs.still_holds(1, &recycled[0]));
        if let Some(successor) = refs.follow(1, &draw(&now, names[1], 10, as_written)) {
            prop_assert!(is_same(&now[successor.key.0 as usize - 10]));
        }
    }

    #[test]
    fn a_recorded_step_finds_its_record_and_never_another((then, now) in tables()) {
        let page = draw(&then, "Delete", 1, as_written);
        let locator = recorded(&page, None);
        prop_assert_eq!(pressed(&locator, &page), Some(0));
        if let Some(index) = pressed(&locator, &draw(&now, "Delete", 10, as_written)) {
            prop_assert_eq!(now[index][0], then[0][0]);
        }
    }

    #[test]
    fn a_parameter_finds_the_record_that_has_it_as_its_key((then, now) in tables(), index in 0..5_usize) {
        let value = KEYS.iter().find(|keys| keys.contains(&then[0][0])).unwrap()[index];
        let locator = recorded(&draw(&then, "Delete", 1, as_written), Some(value.to_owned()));
        let found = pressed(&locator, &draw(&now, "Delete", 10, as_written));
        prop_assert_eq!(found, now.iter().position(|row| row[0] == value));
    }

    #[test]
    fn another_script_gives_the_same_verdicts(
        (then, now) in tables(),
        names in prop::array::uniform2(prop::sample::select(NAMES.to_vec())),
        is_renamed in any::<bool>(),
        words in prop::sample::select([KEYS.concat(), VALUES.to_vec()].concat()),
    ) {
        let name = names[usize::from(is_renamed)];
        let verdicts = |write: fn(&str) -> String| {
            let (old, new) = (draw(&then, names[0], 1, write), draw(&now, name, 1, write));
            let ticked: Vec<Row> =
                then.iter().map(|row| row.iter().map(|&it| if it == "09:17" { "09:18" } else { it }).collect()).collect();
            (
                [&new, &draw(&ticked, name, 1, write)].map(|page| listed(&old).still_holds(1, &page[0])),
                [None, Some(write(words))].map(|value| pressed(&recorded(&old, value), &new)),
                best_matches(&new, Some(&write(names[0])), None, Purpose::Click).len(),
                new.iter().map(|element| element.mention_in_record(&write(words))).collect::<Vec<_>>(),
            )
        };
        prop_assert_eq!(verdicts(as_written), verdicts(in_other_script));
    }
}
