//! The bindings' types for the options are made from the library's table. `UPDATE_SCHEMA=1` writes them again.

use std::path::Path;

use pagehand::internal::{Setting, Takes, settings};

const NOTE: &str =
    "Made from the library's table of options by crates/browser/tests/sdk/bindings.rs. Do not edit.";

/// An option's type in Python, and in TypeScript.
fn types(setting: &Setting) -> [String; 2] {
    let names = match setting.takes {
        Takes::Choice(choices, _) => {
            let words: Vec<_> = choices.iter().map(|(word, _)| format!("{word:?}")).collect();
            return [format!("Literal[{}]", words.join(", ")), words.join(" | ")];
        }
        Takes::Switch(_) => ["bool", "boolean"],
        Takes::Seconds(_) | Takes::Number(_) => ["float", "number"],
        Takes::Text(_) => ["str", "string"],
        Takes::Texts(_) => ["Sequence[str]", "string[]"],
        Takes::Pairs(_) => ["Mapping[str, str]", "Record<string, string>"],
        Takes::Path(_) => ["FilePath", "string"],
        Takes::Paths(_) => ["Sequence[FilePath]", "string[]"],
        Takes::Json(_) => ["FilePath | Mapping[str, Any]", "string | object"],
        Takes::Feature(feature) => panic!("the tests are built with every feature, and lack {feature}"),
    };
    names.map(str::to_owned)
}

/// The lines for a context's options, and those for a browser's.
fn members(line: impl Fn(&Setting) -> String) -> [String; 2] {
    [true, false].map(|is_per_context| {
        let chosen = settings().filter(|(_, setting)| setting.is_per_context == is_per_context);
        chosen.map(|(_, setting)| line(setting)).collect()
    })
}

fn assert_current(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bindings").join(file);
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "run this test with UPDATE_SCHEMA=1");
}

#[test]
fn python_has_every_option() {
    let [context, browser] = members(|setting| format!("    {}: {}\n", setting.key(), types(setting)[0]));
    let text = format!(
        r#""""{NOTE}"""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

FilePath: TypeAlias = str | PathLike[str]


class Settings(TypedDict, total=False):
    """The settings that a context may have too."""

{context}

class BrowserOptions(Settings, total=False):
    """The settings of a browser, and of its sessions."""

{browser}"#
    );
    assert_current("python/python/pagehand/_settings.py", &text);
}

#[test]
fn node_has_every_option() {
    let [context, browser] = members(|setting| {
        let help = setting.help.split(" [default").next().unwrap();
        let unit = if matches!(setting.takes, Takes::Seconds(_)) { ", in seconds" } else { "" };
        format!("  /** {help}{unit} */\n  {}?: {};\n", setting.key(), types(setting)[1])
    });
    let text = format!(
        "// {NOTE}

/** The settings that a context may have too. */
export interface Settings {{
{context}}}

/** The settings of a browser, and of its sessions. */
export interface BrowserSettings extends Settings {{
{browser}}}
"
    );
    assert_current("node/src/settings.ts", &text);
}
