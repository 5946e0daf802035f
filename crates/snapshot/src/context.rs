//! The text around a control, and the rule for when it still means the same.
//!
//! A time may pass, a live figure after the first item may tick, and a remark may come or go. Any other replacement, such
//! as another id, name or amount, makes it another record, unless [`Refs`](crate::Refs) knows its cause.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use pagehand_dom_reader::internal::Facts;
use pagehand_dom_reader::{Kind, Node};
use pagehand_sanitize::Secrets;
use pagehand_sanitize::internal::{digit_value, scrub_line};
use regex::{Captures, Regex};

use crate::words::is_bare_number;

/// How many of a row's first items a locator records.
pub(crate) const KEY_ITEMS: usize = 2;
const MAX_SEGMENTS: usize = 24;
/// A dialog is known by its title and its question, since the rest of it is often a whole form.
const DIALOG_SEGMENTS: usize = 3;
const MAX_SEGMENT_CHARS: usize = 120;
const MAX_CAPTION_CHARS: usize = 60;

/// The runs of text in a row, card or dialog, without the control's own or any button's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    segments: Vec<Segment>,
    shapes: OnceLock<Vec<Shape>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Segment {
    text: String,
    /// Whether it was seen to change by itself, or is marked up as a timer or a count.
    live: bool,
    /// Whether it is a timer's, or says only how long ago.
    is_time: bool,
}

impl Context {
    pub(crate) fn of(control: Node<'_>, secrets: &Secrets) -> Self {
        Self::without(control, |_| false, secrets)
    }

    /// For a field with a label of its own: the same without the parts of the row that are other fields'.
    pub(crate) fn apart_from_fields(control: Node<'_>, secrets: &Secrets) -> Option<Self> {
        let holds_other_field = |part: Node<'_>| {
            let is_field = |node: Node<'_>| {
                node.is_field() || matches!(node.role(), "combobox" | "slider" | "spinbutton")
            };
            !control.ancestors().any(|around| around == part)
                && part
                    .descendants(|_| true)
                    .any(|node| is_field(node) || (node != part && node.tag() == "label"))
        };
        (control.row().is_some() && !control.label_text().is_empty())
            .then(|| Self::without(control, holds_other_field, secrets))
    }

    fn without(control: Node<'_>, is_left_out: impl Fn(Node<'_>) -> bool + Copy, secrets: &Secrets) -> Self {
        let Some(row) = control.row() else { return Self::default() };
        let most = if is_dialog(row) { DIALOG_SEGMENTS } else { MAX_SEGMENTS };
        // The other links of a menu say nothing about this one.
        let own_item =
            control.ancestors().take_while(|&around| around != row).find(|around| around.tag() == "li");
        let menu = own_item.filter(|_| control.tag() == "a").and_then(|item| item.ancestors().next());
        let tells_the_record = |node: Node<'_>| {
            node == row
                || node != control
                    && Some(node) != menu
                    && !is_left_out(node)
                    && !node.is(Facts::EDITABLE)
                    && !matches!(node.tag(), "button" | "select" | "textarea" | "output" | "svg")
                    && !matches!(
                        node.attribute("role"),
                        Some("button" | "status" | "alert" | "tooltip" | "listbox" | "menu")
                    )
        };
        let mut runs: Vec<(Node<'_>, String, bool)> = Vec::new();
        let mut adjacent = false;
        for node in row.descendants(tells_the_record) {
            let is_text = node.kind() == Kind::Text && !node.is(Facts::GENERATED) && !node.is_glyph();
            match (node.ancestors().next(), runs.last_mut()) {
                (Some(parent), Some((last, text, _))) if is_text && adjacent && *last == parent => {
                    text.push_str(node.text())
                }
                (Some(parent), _) if is_text && !node.text().trim().is_empty() && node.is_shown() => {
                    if runs.len() == most {
                        break;
                    }
                    runs.push((parent, node.text().to_owned(), node.is_relative_time()));
                    adjacent = true;
                }
                _ => adjacent = false,
            }
        }
        // A secret that markup has split in two is whole again only in the joined text.
        if !secrets.is_empty() {
            let joined: String = runs.iter().map(|(_, text, _)| text.as_str()).collect();
            let apart: String = runs.iter().map(|(_, text, _)| secrets.mask(text)).collect();
            if secrets.mask(&joined) != apart {
                return Self::from_texts([(scrub_line(&joined, MAX_SEGMENT_CHARS, secrets), false)]);
            }
        }
        Self::from_segments(runs.into_iter().map(|(parent, text, is_time)| Segment {
            text: scrub_line(&text, MAX_SEGMENT_CHARS, secrets),
            live: is_live(parent),
            is_time: is_time || parent.role() == "timer",
        }))
    }

    pub(crate) fn from_texts(texts: impl IntoIterator<Item = (String, bool)>) -> Self {
        Self::from_segments(texts.into_iter().map(|(text, live)| Segment { text, live, is_time: false }))
    }

    fn from_segments(segments: impl Iterator<Item = Segment>) -> Self {
        let says =
            |segment: &Segment| segment.text.chars().any(|c| c.is_alphanumeric() || "$€£¥#".contains(c));
        Self { segments: segments.filter(says).collect(), shapes: OnceLock::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().map(|segment| segment.text.as_str())
    }

    pub(crate) fn text(&self) -> String {
        self.texts().collect::<Vec<_>>().join(" ")
    }

    /// The first items that do not tick, for finding the record on another day.
    pub(crate) fn stable_items(&self) -> Vec<&str> {
        let lasting = self.segments.iter().zip(self.shapes()).filter(|(segment, shape)| {
            !segment.live && with_ascii_digits(&segment.text) == shape.strict && !segment.text.ends_with('…')
        });
        lasting.take(KEY_ITEMS).map(|(segment, _)| segment.text.as_str()).collect()
    }

    /// Those as one text, or all of the row if all of it ticks.
    pub(crate) fn stable_text(&self) -> String {
        let items = self.stable_items();
        if items.is_empty() { self.text() } else { items.join(" ") }
    }

    /// Whether `now` is the record that `self` was.
    pub(crate) fn still_holds(&self, now: &Self) -> bool {
        if self.is_empty()
            || self
                .segments
                .iter()
                .map(|segment| &segment.text)
                .eq(now.segments.iter().map(|segment| &segment.text))
        {
            return true;
        }
        let (old, new) = (self.shapes(), now.shapes());
        let (shorter, longer) = if old.len() <= new.len() { (old, new) } else { (new, old) };
        // Where all the text ticks, the numbers are all that tells one record from the next.
        let anchored = shorter.iter().any(|shape| shape.strict.chars().any(char::is_alphanumeric));
        let same = |a: &Shape, b: &Shape| a.fits(b) && (anchored || a.live || b.live);
        if !self.has_key_of(now, 1) {
            return false;
        }
        // Among bare numbers, as in a week of a calendar, one more number is no remark.
        let is_bare = |shape: &Shape| !shape.live && is_bare_number(&shape.strict);
        if shorter.len() != longer.len() && longer.iter().all(is_bare) {
            return false;
        }
        let mut rest = longer.iter();
        shorter.first().zip(longer.first()).is_some_and(|(a, b)| same(a, b))
            && shorter.iter().all(|a| rest.any(|b| same(a, b)))
    }

    /// How many of its first items tell the record from those of its `twins`. A number may be only its position, so the
    /// key goes on to the first words that do, if there are any.
    pub(crate) fn key_length(&self, twins: &HashMap<&str, usize>) -> Option<usize> {
        let is_own = |segment: &Segment| twins.get(segment.text.as_str()) == Some(&1) && !segment.is_time;
        let is_worded = |segment: &Segment| !segment.live && segment.text.contains(char::is_alphabetic);
        let worded = self.segments.iter().position(|segment| is_own(segment) && is_worded(segment));
        Some(worded.or_else(|| self.segments.iter().position(is_own))? + 1)
    }

    /// Whether `now` begins with the same `length` items, apart from the times in them.
    pub(crate) fn has_key_of(&self, now: &Self, length: usize) -> bool {
        let (old, new) = (self.shapes(), now.shapes());
        old.iter()
            .take(length)
            .map(|shape| &shape.strict)
            .eq(new.iter().take(length).map(|shape| &shape.strict))
    }

    /// Whether `now` has every item of this one's key, in order.
    pub(crate) fn keeps_key_in(&self, now: &Self, length: usize) -> bool {
        let mut rest = now.shapes().iter();
        self.shapes().iter().take(length).all(|old| rest.any(|new| old.strict == new.strict))
    }

    /// The items of `now` that this does not have.
    pub(crate) fn new_in<'a>(&self, now: &'a Self) -> impl Iterator<Item = &'a str> {
        now.texts().filter(|text| self.texts().all(|old| old != *text))
    }

    /// An index key that any two contexts of one record share, and most others do not.
    pub(crate) fn bucket_key(&self) -> String {
        self.shapes().first().map(|first| without_numbers(&first.strict)).unwrap_or_default()
    }

    fn shapes(&self) -> &[Shape] {
        self.shapes.get_or_init(|| if self.is_empty() { Vec::new() } else { self.find_shapes() })
    }

    /// A time's number and its unit may be in two segments.
    fn find_shapes(&self) -> Vec<Shape> {
        let joined = self
            .segments
            .iter()
            .map(|it| if it.is_time { "·" } else { &it.text })
            .collect::<Vec<_>>()
            .join("\n");
        let joined = with_ascii_digits(&joined);
        let strict = TICKS.replace_all(&joined, blank);
        let loose = without_numbers(&strict);
        let forms = self.segments.iter().zip(strict.split('\n').zip(loose.split('\n')));
        forms
            .map(|(segment, (strict, loose))| Shape {
                strict: strict.to_owned(),
                loose: loose.to_owned(),
                clocks: CLOCK
                    .find_iter(&with_ascii_digits(&segment.text))
                    .map(|clock| Clock::parse(clock.as_str()))
                    .collect(),
                live: segment.live,
            })
            .collect()
    }
}

/// Whether a control's name is the same. Only one that ticks may change its numbers, as "Resend in 28 s" does.
pub(crate) fn same_name(old: &str, new: &str, ticks: bool) -> bool {
    old == new || (ticks && without_numbers(old) == without_numbers(new))
}

/// Whether an element is a timer or was seen to tick, or holds one that is.
pub(crate) fn ticks(element: Node<'_>) -> bool {
    let is_timer = |node: Node<'_>| node.attribute("role").is_some() && node.role() == "timer";
    element.descendants(|_| true).take(MAX_SEGMENTS).any(|node| node.is(Facts::TICKING) || is_timer(node))
}

/// A heading without a number in brackets at its end, which counts what is under it.
pub(crate) fn without_count(heading: &str) -> &str {
    let count = heading.strip_suffix([')', '）']).and_then(|rest| rest.rsplit_once(['(', '（']));
    count.filter(|(_, count)| is_bare_number(count)).map_or(heading, |(words, _)| words.trim_end())
}

/// The words beside a field that label it to the eye, though no markup says so.
pub(crate) fn caption_of(field: Node<'_>, secrets: &Secrets) -> Option<String> {
    // A checkbox in a row selects the record, and must not take the name of the record's link.
    let takes_a_value = field.is_field() && !matches!(field.role(), "checkbox" | "radio" | "button");
    field.row().filter(|&row| takes_a_value && !is_dialog(row))?;
    match Context::of(field, secrets).segments.as_slice() {
        // A second text is a hint or a validation message, which may come and go.
        [caption] | [caption, _] if !caption.live && caption.text.chars().count() <= MAX_CAPTION_CHARS => {
            Some(caption.text.clone())
        }
        _ => None,
    }
}

pub(crate) fn is_dialog(node: Node<'_>) -> bool {
    matches!(node.role(), "dialog" | "alertdialog")
}

fn is_live(element: Node<'_>) -> bool {
    let named_so = |attribute| element.attribute(attribute).is_some_and(|words| LIVE_CLASS.is_match(words));
    element.is(Facts::TICKING) || element.role() == "timer" || named_so("class") || named_so("id")
}

/// A segment without what may tick.
#[derive(Clone, Debug)]
struct Shape {
    /// Without what the words themselves mark as a time.
    strict: String,
    /// Without any number.
    loose: String,
    clocks: Vec<Clock>,
    live: bool,
}

impl Shape {
    fn fits(&self, other: &Self) -> bool {
        if self.live || other.live {
            return self.loose == other.loose;
        }
        self.strict == other.strict && self.clocks.iter().zip(&other.clocks).all(|(a, b)| a.is_near(b))
    }
}

#[derive(Clone, Debug)]
struct Clock {
    /// In the smallest unit shown.
    value: u32,
    has_seconds: bool,
}

impl Clock {
    fn parse(text: &str) -> Self {
        let parts: Vec<u32> = text.split(':').map(|part| part.parse().unwrap_or(0)).collect();
        Self { value: parts.iter().fold(0, |total, part| total * 60 + part), has_seconds: parts.len() == 3 }
    }

    /// The 09:00 appointment is not the 09:30 one.
    fn is_near(&self, other: &Self) -> bool {
        self.value.abs_diff(other.value) <= if self.has_seconds { 600 } else { 4 }
    }
}

fn with_ascii_digits(text: &str) -> String {
    text.chars().map(|c| digit_value(c).and_then(|digit| char::from_digit(digit, 10)).unwrap_or(c)).collect()
}

fn without_numbers(text: &str) -> String {
    NUMBER.replace_all(text, "·").into_owned()
}

/// Keeps the borders of the segments that a match spans.
fn blank(found: &Captures<'_>) -> String {
    found[0].split('\n').map(|_| "·").collect::<Vec<_>>().join("\n")
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is fixed and valid")
}

const CLOCK_PATTERN: &str = r"(?-u:\b)[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?-u:\b)";
static CLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(CLOCK_PATTERN));
static LIVE_CLASS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)(^|[-_ ])(count|counter|countdown|timer|clock|ticker|elapsed)($|[-_ ])")
});
/// A clock, and a time in English. The collector marks those in other languages.
static TICKS: LazyLock<Regex> = LazyLock::new(|| {
    let span = r"(?:[0-9]+|an?) ?\n?(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)";
    pattern(&format!(
        r"(?i){CLOCK_PATTERN}|\b(?:just now|(?:{span} ?)+\s(?:ago|left|remaining|elapsed)|in\s{span}|[0-9]+\s?(?:s|secs?|seconds?))\b"
    ))
});
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d[\d,.]*"));

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// Segments are parted by `|`, and `~` marks a live one.
    fn row(text: &str) -> Context {
        Context::from_texts(text.split('|').map(|part| (part.replace('~', ""), part.starts_with('~'))))
    }

    #[test]
    fn what_ticks_is_no_change() {
        for (old, new) in [
            ("Ana|12:00:01", "Ana|12:00:09"),
            ("Ana|09:59", "Ana|10:00"),
            ("Ana|59 seconds ago", "Ana|1 minute ago"),
            ("Ana|just now", "Ana|2 min ago"),
            ("Build 7, running for 8s", "Build 7, running for 31s"),
            ("Post|~12|views", "Post|~1,300|views"),
            ("Ana|~17", "Ana|~940"),
            ("Upload|~4%", "Upload|~80%"),
            ("~04:59", "~03:10"),
            ("Ana|Paid", "Ana|Saved just now|Paid"),
            ("Name|This is required", "Name"),
        ] {
            assert!(row(old).still_holds(&row(new)), "{old} -> {new}");
            assert_eq!(row(old).bucket_key(), row(new).bucket_key());
        }
    }

    #[test]
    fn another_id_name_or_amount_is_a_change() {
        for (old, new) in [
            ("Ana", "Ben"),
            ("Ana", "Ana Maria"),
            ("INV-204|Acme", "INV-205|Acme"),
            ("17|Pending", "18|Pending"),
            ("Acme|120", "Acme|450"),
            ("Post|1 like", "Post|2 likes"),
            ("~500円", "~900円"),
            ("2 Säcke", "20 Säcke"),
            ("~Order 17|Pending", "~Order 18|Pending"),
            ("Dentist|09:00", "Dentist|09:30"),
            ("09:00", "09:01"),
            ("Massage 30 min", "Massage 60 min"),
            ("Ana|Pending", "Pending"),
            ("Ana|3 views", "Ben|3 views"),
            ("Ana", ""),
            ("2|3", "2|3|4|5"),
        ] {
            assert!(!row(old).still_holds(&row(new)), "{old} -> {new}");
        }
    }

    #[test]
    fn only_a_name_that_ticks_may_change_its_number() {
        assert!(same_name("Resend in 28s", "Resend in 9s", true));
        assert!(!same_name("Resend in 28s", "Resend now", true));
        assert!(!same_name("Sell 100 shares", "Sell 900 shares", false));
        assert_eq!(
            ["Cart (2)", "Order 17", "Ana (away)"].map(without_count),
            ["Cart", "Order 17", "Ana (away)"]
        );
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn only_the_record_decides(
            names in ("[A-Z][a-z]{2,8}", "[A-Z][a-z]{2,8}"),
            ids in (0..3u32, 0..3u32),
            cents in (100..103u32, 100..103u32),
            same_name in any::<bool>(),
            ticks in (0..600u32, 0..600u32),
            live in any::<bool>(),
        ) {
            let names = (names.0.clone(), if same_name { names.0 } else { names.1 });
            let mark = if live { "~" } else { "" };
            let record = |name: &str, id, cents: u32, tick: u32| row(&format!(
                "{mark}INV-{id}|{name}|${}.{:02}|12:{:02}:{:02}|~{tick} views", cents / 100, cents % 100, tick / 60, tick % 60
            ));
            let (old, new) = (record(&names.0, ids.0, cents.0, ticks.0), record(&names.1, ids.1, cents.1, ticks.1));
            prop_assert_eq!(old.still_holds(&new), names.0 == names.1 && ids.0 == ids.1 && cents.0 == cents.1);
        }

        #[test]
        fn any_text_holds_for_itself_and_never_panics(old in "[ -~€日|]{0,60}", new in "[ -~€日|]{0,60}") {
            prop_assert!(row(&old).still_holds(&row(&old)));
            if !row(&old).is_empty() && !row(&new).is_empty() {
                prop_assert_eq!(row(&old).still_holds(&row(&new)), row(&new).still_holds(&row(&old)));
            }
        }
    }
}
