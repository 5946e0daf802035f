//! A reply, taken apart into its text and its entries.

use std::sync::LazyLock;

use regex::Regex;

use crate::Result;

const QUOTED: &str = r#""(?:[^"\\]|\\.)*""#;

static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"^(?<sign>[-+] )?\[(?<ref>\d+)\] (?<role>\S+) (?<name>{QUOTED})(?: value=(?<value>{QUOTED}))?(?:.*? in (?<place>{QUOTED}))?"
    ))
});

#[derive(Clone, Default)]
pub struct View {
    /// The lines of text, without the page's address, which holds the seed.
    pub lines: Vec<String>,
    /// The entries that are listed, or that came or changed.
    pub entries: Vec<Entry>,
}

#[derive(Clone)]
pub struct Entry {
    pub reference: u32,
    pub role: String,
    pub name: String,
    pub value: String,
    /// What follows `in`.
    pub place: String,
}

impl View {
    pub fn of(reply: &str) -> Self {
        let mut view = Self::default();
        let is_frame = |line: &str| line.contains("untrusted-page ") || line.contains(" | http://");
        for line in reply.lines().filter(|line| !line.is_empty() && !is_frame(line)) {
            let Some(entry) = ENTRY.captures(line) else {
                view.lines.push(line.to_owned());
                continue;
            };
            let part = |name| entry.name(name).map_or("", |part| part.as_str());
            let text = |name| serde_json::from_str(part(name)).unwrap_or_default();
            if let (Ok(reference), "" | "+ ") = (part("ref").parse(), part("sign")) {
                let role = part("role").to_owned();
                view.entries.push(Entry {
                    reference,
                    role,
                    name: text("name"),
                    value: text("value"),
                    place: text("place"),
                });
            }
        }
        view
    }

    /// The groups of a pattern, in the first line of text that it matches.
    pub fn parse<const N: usize>(&self, source: &str) -> Result<[&str; N]> {
        self.parse_all(source).into_iter().next().ok_or_else(|| format!("no line matches {source}").into())
    }

    /// The groups of a pattern, in each line of text that it matches.
    pub fn parse_all<const N: usize>(&self, source: &str) -> Vec<[&str; N]> {
        let pattern = pattern(source);
        let found = self.lines.iter().filter_map(|line| pattern.captures(line));
        found
            .map(|groups| std::array::from_fn(|at| groups.get(at + 1).map_or("", |group| group.as_str())))
            .collect()
    }

    pub fn find(&self, test: impl Fn(&Entry) -> bool) -> Result<&Entry> {
        self.entries.iter().find(|entry| test(entry)).ok_or_else(|| {
            let names: Vec<_> = self.entries.iter().map(|entry| &entry.name).collect();
            format!("the entry that it looks for is not among {names:?}").into()
        })
    }

    pub fn named(&self, name: &str) -> Result<&Entry> {
        self.find(|entry| entry.name == name)
    }

    /// The first entry with a role.
    pub fn first(&self, role: &str) -> Result<&Entry> {
        self.find(|entry| entry.role == role)
    }

    /// Every entry with a role.
    pub fn all(&self, role: &str) -> Vec<&Entry> {
        self.entries.iter().filter(|entry| entry.role == role).collect()
    }
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the solvers' patterns are fixed and valid")
}
