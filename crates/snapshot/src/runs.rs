//! Folds a run of entries that differ in nothing but their refs, such as the days of a heat map, into one line.

use crate::entry::Entry;
use crate::state::EntryState;

/// With fewer entries, the line that folds them saves too little.
const MIN_RUN: usize = 8;
/// The same for controls that have a name of their own, which a model is more likely to want one by one.
const MIN_NAMED_RUN: usize = 25;

/// The entries that share each line, in order.
pub(crate) fn by_line(entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    entries.chunk_by(Entry::is_like).flat_map(|run| {
        let is_named = !run[0].name.is_empty() && !run[0].is(EntryState::Guessed);
        let folds = run.len() >= if is_named { MIN_NAMED_RUN } else { MIN_RUN };
        run.chunks(if folds { run.len() } else { 1 })
    })
}

/// The line of one item of [`by_line`].
pub(crate) fn line_of(run: &[Entry]) -> String {
    run.first().map(|first| first.written() + &remark_on(run)).unwrap_or_default()
}

/// What that line says of the entries after its first.
pub(crate) fn remark_on(run: &[Entry]) -> String {
    let Some(others) = run.get(1..).filter(|others| !others.is_empty()) else { return String::new() };
    let ranges = others.chunk_by(|a, b| a.reference + 1 == b.reference).map(|range| match range {
        [first, .., last] => format!("{}-{}", first.reference, last.reference),
        _ => range[0].reference.to_string(),
    });
    let refs = ranges.collect::<Vec<_>>().join(", ");
    format!(" (and {} more like it: refs {refs})", others.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(refs: impl IntoIterator<Item = (u32, &'static str)>) -> Vec<String> {
        let entry = |(reference, name): (u32, &str)| Entry {
            reference,
            role: "button",
            name: name.into(),
            states: if name == "day" { vec![EntryState::Guessed] } else { Vec::new() },
            ..Entry::default()
        };
        by_line(&refs.into_iter().map(entry).collect::<Vec<_>>()).map(line_of).collect()
    }

    #[test]
    fn a_long_run_is_one_line_that_names_every_ref() {
        let days = (2..9).chain([20, 31, 32]).map(|reference| (reference, "day"));
        assert_eq!(
            lines([(1, "Save")].into_iter().chain(days)),
            [r#"[1] button "Save""#, r#"[2] button "day" guessed (and 9 more like it: refs 3-8, 20, 31-32)"#]
        );
        assert_eq!(lines((1..8).map(|reference| (reference, "day"))).len(), 7);
        assert_eq!(
            [24, 25].map(|count| lines((1..=count).map(|reference| (reference, "Add"))).len()),
            [24, 1]
        );
    }
}
