//! What an approval question says beyond the action, its element and its input.

use pagehand_procedures::{Button, Click};
use pagehand_snapshot::Entry;

pub(crate) fn of_click(click: &Click) -> String {
    let button = match click.button {
        Button::Left => None,
        other => Some(format!("with the {} button", format!("{other:?}").to_lowercase())),
    };
    let keys: Vec<_> = click.modifiers.iter().map(|modifier| format!("{modifier:?}")).collect();
    let held = (!keys.is_empty()).then(|| format!("holding {}", keys.join("+")));
    let point = click.x.zip(click.y).map(|(x, y)| format!("at {x}, {y}"));
    let parts = [Some(of_times(click.count.into())).filter(|times| !times.is_empty()), button, held, point];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub(crate) fn of_times(times: u32) -> String {
    if times > 1 { format!("{times} times") } else { String::new() }
}

/// The name of what is dragged `onto` is the question's input.
pub(crate) fn of_drag(onto: Option<&Entry>, by: Option<[f64; 2]>) -> String {
    match (onto, by) {
        (Some(entry), _) => format!("dropping it on that {}", entry.role()),
        (None, Some([dx, dy])) => format!("by {dx}, {dy} pixels"),
        (None, None) => String::new(),
    }
}

/// Adds the points that a drag passes to the `words` about its end.
pub(crate) fn with_way(words: String, via: &[[f64; 2]]) -> String {
    match via {
        [] => words,
        [[x, y]] => format!("by way of {x}, {y}, {words}"),
        _ => format!("by way of {} points, {words}", via.len()),
    }
}

/// `over` is quoted already.
pub(crate) fn of_write(over: Option<String>, value: &str) -> String {
    let over =
        over.map(|words| format!("{} {words}", if value.is_empty() { "selecting" } else { "in place of" }));
    let enter = value.contains(['\n', '\r']).then(|| "pressing Enter at each line break".to_owned());
    [over, enter].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use pagehand_procedures::{Modifier, Target};

    use super::*;

    #[test]
    fn only_what_is_not_the_default_is_said() {
        let click = Click::new(Target::text("Row"));
        assert_eq!(of_click(&click), "");
        let click = click.button(Button::Right).count(2).modifiers([Modifier::Shift]);
        assert_eq!(of_click(&click), "2 times, with the right button, holding Shift");
        assert_eq!(with_way("there".into(), &[]), "there");
        assert_eq!(with_way("there".into(), &[[1.0, 2.0]; 3]), "by way of 3 points, there");
        assert_eq!(of_write(None, "a"), "");
        assert_eq!(of_write(Some("x".into()), "a\n"), "in place of x, pressing Enter at each line break");
    }
}
