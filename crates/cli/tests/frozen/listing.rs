//! An interface as lines of `subject: fact`, and the rule by which it may change.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;

const REQUIRES: &str = ": requires ";

#[derive(Default)]
pub struct Listing(BTreeSet<String>);

impl Listing {
    /// Notes something that a caller may rely on. To lose it is a break.
    pub fn offers(&mut self, subject: &str, fact: impl Display) {
        self.0.insert(format!("{subject}: {fact}"));
    }

    /// Notes something that a caller must do. A later release may drop or loosen it, and may not add one to a
    /// subject that exists. A numeric bound is written as `minimum 1` or `maxItems 2`.
    pub fn requires(&mut self, subject: &str, condition: impl Display) {
        self.0.insert(format!("{subject}{REQUIRES}{condition}"));
    }

    /// Panics if this breaks the file `frozen/NAME` with no upgrade step in the changelog. With `FREEZE=1`, a listing that passes then replaces the file.
    #[track_caller]
    pub fn assert_keeps(&self, name: &str) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../frozen").join(name);
        let frozen = Self::parse(&std::fs::read_to_string(&path).unwrap());
        let breaks = self.breaks(&frozen, upgrade_steps(include_str!("../../../../CHANGELOG.md")));
        assert!(
            breaks.is_empty(),
            "This breaks what frozen/{name} promises, with no upgrade step:\n{}",
            breaks.join("\n")
        );
        if std::env::var_os("FREEZE").is_some() {
            std::fs::write(path, self.0.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
        } else {
            assert!(!frozen.0.is_empty(), "frozen/{name} is empty");
        }
    }

    fn parse(text: &str) -> Self {
        Self(text.lines().map(str::to_owned).collect())
    }

    fn breaks(&self, frozen: &Self, upgrade_steps: &str) -> Vec<String> {
        let has_no_step = |line: &&String| {
            line.split_once(": ").is_none_or(|(subject, _)| !upgrade_steps.contains(&format!("`{subject}`")))
        };
        let lost = frozen.0.difference(&self.0).filter(|line| !line.contains(REQUIRES));
        let tightened = self.0.difference(&frozen.0).filter(|line| {
            line.split_once(REQUIRES).is_some_and(|(subject, condition)| {
                frozen.has(subject) && !frozen.conditions(subject).any(|old| is_looser(condition, old))
            })
        });
        let lost = lost.filter(has_no_step).map(|line| format!("- {line}"));
        lost.chain(tightened.filter(has_no_step).map(|line| format!("+ {line}"))).collect()
    }

    fn has(&self, subject: &str) -> bool {
        self.0.iter().any(|line| line.split_once(": ").is_some_and(|(other, _)| other == subject))
    }

    fn conditions(&self, subject: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(move |line| line.strip_prefix(subject)?.strip_prefix(REQUIRES))
    }
}

/// The steps that the next release asks of its users.
fn upgrade_steps(changelog: &str) -> &str {
    let unreleased = changelog.split("\n## ").find(|section| section.starts_with("Unreleased"));
    unreleased
        .and_then(|section| section.split("\n### ").find(|part| part.starts_with("Upgrading")))
        .unwrap_or("")
}

/// Whether two conditions are the same kind of numeric bound, and `new` allows all that `old` does.
fn is_looser(new: &str, old: &str) -> bool {
    fn bound(condition: &str) -> Option<(&str, f64)> {
        let (keyword, limit) = condition.split_once(' ')?;
        Some((keyword, limit.parse().ok()?))
    }
    let (Some((keyword, new)), Some((old_keyword, old))) = (bound(new), bound(old)) else { return false };
    keyword == old_keyword
        && (keyword.starts_with("min") && new <= old || keyword.starts_with("max") && new >= old)
}

#[test]
fn only_a_loss_or_a_tighter_requirement_is_a_break() {
    let frozen = Listing::parse("a: x\na: requires minimum 1\na: requires maximum 3\na: requires key");
    for (present, breaks) in [
        ("a: x", &[][..]),
        ("a: x\na: y\nb: z\nb: requires key", &[]),
        ("a: x\na: requires minimum 0\na: requires maximum 10\na: requires key", &[]),
        ("a: y", &["- a: x"]),
        ("a: x\na: requires other", &["+ a: requires other"]),
        ("a: x\na: requires minimum 2", &["+ a: requires minimum 2"]),
        ("a: x\na: requires maximum 2", &["+ a: requires maximum 2"]),
        ("a: x\na: requires maxItems 9", &["+ a: requires maxItems 9"]),
    ] {
        assert_eq!(Listing::parse(present).breaks(&frozen, ""), breaks, "{present}");
    }
}

#[test]
fn a_break_passes_only_with_an_upgrade_step_for_the_next_release() {
    let changelog =
        "# Changelog\n## Unreleased\n### New\n`a`\n### Upgrading\n`b` is gone.\n## 1.0\n### Upgrading\n`c`";
    let frozen = Listing::parse("a: x\nb: x\nc: x");
    assert_eq!(Listing::default().breaks(&frozen, upgrade_steps(changelog)), ["- a: x", "- c: x"]);
}
