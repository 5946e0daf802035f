//! Which option of a list is meant, and what to say when none is.

use std::cmp::Reverse;
use std::collections::HashSet;

use pagehand_sanitize::internal::{as_read, quoted, scrub_line};
use pagehand_sanitize::{Error, ErrorKind, Secrets, Untrusted};
use pagehand_snapshot::internal::{best_option, find_words};

use crate::page::calls::ListOption;

/// The most options that an error lists.
pub(crate) const MAX_LISTED: usize = 40;

/// Whether `wanted` is the label, the value or the first line of any option, a disabled one too.
pub(crate) fn has_match(options: &[ListOption], wanted: &str) -> bool {
    !matches(options, wanted).is_empty()
}

fn matches(options: &[ListOption], wanted: &str) -> Vec<usize> {
    let pairs: Vec<_> = options.iter().map(|option| (option.label.as_str(), option.value.as_str())).collect();
    let found = best_option(&pairs, wanted);
    if !found.is_empty() || wanted.trim().is_empty() {
        return found;
    }
    let first_lines: Vec<_> = options.iter().map(|option| (option.first_line.as_str(), "")).collect();
    best_option(&first_lines, wanted)
}

/// The label of the one option that begins with `wanted` as whole words, if just one does and none is called so.
pub(crate) fn completed<'a>(options: &'a [ListOption], wanted: &str) -> Option<&'a str> {
    let words = as_read(wanted);
    let mut labels = options
        .iter()
        .map(|option| option.label.as_str())
        .filter(|label| find_words(&as_read(label), &words) == Some(0));
    labels.next().filter(|first| labels.all(|other| other == *first) && !has_match(options, wanted))
}

/// The index of the one enabled option that `wanted` means, or `None` if it means no option.
/// An error quotes `as_written`, which has placeholders where `wanted` has secrets.
pub(crate) fn find(
    options: &[ListOption],
    wanted: &str,
    as_written: &str,
    secrets: &Secrets,
) -> Result<Option<usize>, Error> {
    let matches = matches(options, wanted);
    let enabled: Vec<_> = matches.iter().copied().filter(|&index| !options[index].disabled).collect();
    let name = quoted(&scrub_line(as_written, 100, secrets));
    // A list of countries often repeats the common ones at its top.
    let repeats = |first: usize, other: usize| {
        !options[other].value.is_empty() && options[other].value == options[first].value
    };
    match *enabled.as_slice() {
        [] if matches.is_empty() => Ok(None),
        [] => {
            Err(Error::new(ErrorKind::NotOperable, format!("The option {name} is disabled. Choose another.")))
        }
        [first, ref rest @ ..] if rest.iter().all(|&other| repeats(first, other)) => Ok(Some(first)),
        ref several => {
            let value = |&index: &usize| {
                Untrusted::line(&format!("value={}", quoted(&options[index].value)), 100, secrets)
            };
            Err(Error::new(ErrorKind::Ambiguous, format!("Several options are called {name}:"))
                .quoting(Untrusted::lines(several.iter().take(MAX_LISTED).map(value)))
                .then("Choose by value, or click one."))
        }
    }
}

/// Whether the first option of a list only asks for a choice, as `Add a filter…` does.
pub(crate) fn is_prompt(first: &ListOption) -> bool {
    let label = first.label.trim();
    first.disabled || matches!(first.value.as_str(), "" | "-1") || label.ends_with(['…', '.', ':', '-', '—'])
}

/// Of a long list it shows first the options that look like the wanted one.
pub(crate) fn not_found(options: &[ListOption], wanted: &str, secrets: &Secrets) -> Error {
    let name = quoted(&scrub_line(wanted, 100, secrets));
    let error = Error::new(ErrorKind::NotFound, format!("There is no option {name}."));
    if options.is_empty() {
        return error.then("The element showed no options. Click it, and see what appears.");
    }
    let mut options = options.to_vec();
    if options.len() > MAX_LISTED {
        let trigrams = trigrams_of(wanted);
        options.sort_by_cached_key(|option| {
            let label = secrets.mask(&option.label).to_lowercase();
            Reverse(trigrams.iter().filter(|&trigram| label.contains(trigram)).count())
        });
    }
    with_options(error, &options, secrets)
}

/// Each run of three letters in the start of a text, in lower case. A shorter text is its own only run.
fn trigrams_of(text: &str) -> Vec<String> {
    let letters: Vec<_> = text.to_lowercase().chars().take(100).collect();
    letters.windows(letters.len().clamp(1, 3)).map(String::from_iter).collect()
}

/// Adds the labels of the enabled options to an error.
pub(crate) fn with_options(error: Error, options: &[ListOption], secrets: &Secrets) -> Error {
    let mut known = HashSet::new();
    let offered: Vec<_> =
        options.iter().filter(|option| !option.disabled && known.insert(&option.label)).collect();
    let listed: Vec<_> = offered
        .iter()
        .take(MAX_LISTED)
        .map(|option| quoted(&scrub_line(&option.label, 80, secrets)))
        .collect();
    let error = error.then("The options are:").quoting(Untrusted::assembled(listed.join(", ")));
    match offered.len() - listed.len() {
        0 => error,
        more => error.then(format!("There are {more} more.")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn option(label: &str, value: &str) -> ListOption {
        ListOption { label: label.into(), value: value.into(), ..ListOption::default() }
    }

    fn found(options: &[ListOption], wanted: &str) -> Result<Option<usize>, ErrorKind> {
        find(options, wanted, wanted, &Secrets::none()).map_err(|error| error.kind())
    }

    #[test]
    fn namesakes_are_one_option_only_if_they_have_one_value() {
        assert_eq!(found(&[option("Peru", "pe"), option("Peru", "pe")], "Peru"), Ok(Some(0)));
        assert_eq!(found(&[option("Ann", "1"), option("Ann", "2")], "Ann"), Err(ErrorKind::Ambiguous));
        assert_eq!(found(&[option("Ann", ""), option("Ann", "")], "Ann"), Err(ErrorKind::Ambiguous));
    }

    #[test]
    fn whole_words_that_begin_just_one_option_are_enough() {
        let options =
            ["Oslo (OSL)", "New York", "New Delhi", "東京都", "京都府"].map(|label| option(label, ""));
        let meant = ["oslo", "Osl", "New", "York", "京都"].map(|wanted| completed(&options, wanted));
        assert_eq!(meant, [Some("Oslo (OSL)"), None, None, None, Some("京都府")]);
    }

    #[test]
    fn a_disabled_option_is_passed_over_or_refused() {
        let disabled = ListOption { disabled: true, ..option("Ann", "1") };
        assert_eq!(found(&[disabled.clone(), option("Ann", "2")], "Ann"), Ok(Some(1)));
        assert_eq!(found(std::slice::from_ref(&disabled), "Ann"), Err(ErrorKind::NotOperable));
        assert_eq!(found(&[disabled], "Bob"), Ok(None));
    }

    #[test]
    fn a_miss_in_a_long_list_shows_the_likely_options_and_counts_the_rest() {
        let mut options: Vec<_> = (0..99).map(|number| option(&format!("Town {number}"), "")).collect();
        options.push(option("Town of Leeds", ""));
        for wanted in ["Leed", "Leds", "ee", "Town Leeds"] {
            let error = not_found(&options, wanted, &Secrets::none()).to_string();
            assert!(
                error.contains("\n\"Town of Leeds\", \"Town 0\"") && error.contains("60 more"),
                "{error}"
            );
        }
        assert!(!not_found(&options, "", &Secrets::none()).to_string().contains("Leeds"));
    }
}
