//! An interface as lines of `subject: fact`, and the rule by which it may change.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;

const REQUIRES: &str = ": requires ";

#[derive(Default)]
pub struct Listing(BTreeSet<String>);

impl Listing {
    /// Notes something that a caller may rely on. No later release may lose it.
    pub fn offers(&mut self, subject: &str, fact: impl Display) {
        self.0.insert(format!("{subject}: {fact}"));
    }

    /// Notes something that a caller must do. A later release may drop or loosen it, and may not add one to a
    /// subject that exists. A numeric bound is written as `minimum 1` or `maxItems 2`.
    pub fn requires(&mut self, subject: &str, condition: impl Display) {
        self.0.insert(format!("{subject}{REQUIRES}{condition}"));
    }

    /// Panics if this breaks the file `frozen/NAME`. With `FREEZE=1`, a listing that passes then replaces the file.
    #[track_caller]
    pub fn assert_keeps(&self, name: &str) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../frozen").join(name);
        let frozen = Self::parse(&std::fs::read_to_string(&path).unwrap());
        let breaks = self.breaks(&frozen);
        assert!(breaks.is_empty(), "This breaks what frozen/{name} promises:\n{}", breaks.join("\n"));
        if std::env::var_os("FREEZE").is_some() {
            std::fs::write(path, self.0.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
        } else {
            assert!(!frozen.0.is_empty(), "frozen/{name} is empty");
        }
    }

    fn parse(text: &str) -> Self {
        Self(text.lines().map(str::to_owned).collect())
    }

    fn breaks(&self, frozen: &Self) -> Vec<String> {
        let lost = frozen.0.difference(&self.0).filter(|line| !line.contains(REQUIRES));
        let tightened = self.0.difference(&frozen.0).filter(|line| {
            line.split_once(REQUIRES).is_some_and(|(subject, condition)| {
                frozen.has(subject) && !frozen.conditions(subject).any(|old| is_looser(condition, old))
            })
        });
        lost.map(|line| format!("- {line}")).chain(tightened.map(|line| format!("+ {line}"))).collect()
    }

    fn has(&self, subject: &str) -> bool {
        self.0.iter().any(|line| line.split_once(": ").is_some_and(|(other, _)| other == subject))
    }

    fn conditions(&self, subject: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(move |line| line.strip_prefix(subject)?.strip_prefix(REQUIRES))
    }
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
        assert_eq!(Listing::parse(present).breaks(&frozen), breaks, "{present}");
    }
}
