//! JSON as lines that each stand alone: a JSON pointer, and the small value there.

use serde_json::Value;

/// A larger object or array is told member by member, and a longer string in parts.
const MAX_LINE_BYTES: usize = 300;

/// The lines of `value`, which stands at `pointer`. With `words`, only those that have them, in any case.
pub(crate) fn of(value: &Value, pointer: &str, words: Option<&str>) -> Vec<String> {
    let (mut lines, mut waiting) = (Vec::new(), vec![(pointer.to_owned(), value)]);
    let words = words.map(str::to_lowercase);
    while let Some((pointer, value)) = waiting.pop() {
        let text = value.to_string();
        let is_long = text.len() > MAX_LINE_BYTES;
        let member = |key: &str| format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
        match value {
            Value::Object(members) if is_long => {
                waiting.extend(members.iter().rev().map(|(key, inner)| (member(key), inner)))
            }
            Value::Array(items) if is_long => {
                waiting.extend(
                    items.iter().enumerate().rev().map(|(index, inner)| (member(&index.to_string()), inner)),
                );
            }
            Value::String(long) if is_long => {
                lines.extend(parts(long).map(|part| format!("{pointer} {part}")))
            }
            _ => lines.push(format!("{pointer} {text}")),
        }
    }
    lines.retain(|line| words.as_ref().is_none_or(|words| line.to_lowercase().contains(words)));
    lines
}

/// The lines of a text, with long ones cut after a space or a mark where there is one.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let most = rest.floor_char_boundary(4 * MAX_LINE_BYTES);
            let end =
                rest[..most].rfind([' ', ',', '>']).filter(|_| most < rest.len()).map_or(most, |at| at + 1);
            let part;
            (part, rest) = rest.split_at(end);
            Some(part).filter(|part| !part.is_empty())
        })
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_hit_comes_with_its_record_and_a_pointer_that_leads_there() {
        let data = json!({"a/b": (0..40).map(|week| json!({"week": week, "sold": 4700 + week})).collect::<Vec<_>>()});
        assert_eq!(of(&data, "", Some("4711")), [r#"/a~1b/11 {"week":11,"sold":4711}"#]);
        assert_eq!(of(&data, "", None).len(), 40);
    }

    #[test]
    fn a_long_text_loses_nothing() {
        let text = "déjà vu ".repeat(900);
        assert_eq!(parts(&text).collect::<String>(), text);
        assert_eq!(of(&json!(text), "", None).len(), 8);
    }
}
