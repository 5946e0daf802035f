//! Which keys bring an ARIA slider to a value. How far each key moves it is found out by pressing it.

use crate::page::calls::SliderState;

/// From this many presses of an arrow key on, the page keys are tried.
const MANY_PRESSES: f64 = 30.0;
/// The most presses of one key between two looks at the slider.
const MAX_PRESSES: f64 = 500.0;

#[derive(Default)]
pub(crate) struct Stepper {
    /// How far one press of the key that goes up has moved the slider: an arrow key, then a page key.
    steps: [Option<f64>; 2],
    has_tried_ends: bool,
    /// The last move: which of `steps` it used, where it began, and its presses, negative for the opposite key.
    last: Option<(usize, f64, f64)>,
}

impl Stepper {
    /// The next key and how often to press it, or `None` if no key would bring the slider nearer to `goal`.
    pub(crate) fn next(&mut self, slider: SliderState, goal: f64) -> Option<(&'static str, usize)> {
        let now = slider.now?;
        if let Some((kind, from, presses)) = self.last.take()
            && self.steps[kind].is_none()
        {
            self.steps[kind] = Some((now - from) / presses);
        }
        if is_at(now, goal) {
            return None;
        }
        if (is_at(goal, slider.min) || is_at(goal, slider.max))
            && !std::mem::replace(&mut self.has_tried_ends, true)
        {
            return Some((if is_at(goal, slider.min) { "Home" } else { "End" }, 1));
        }
        let presses_of = |step: Option<f64>| match step {
            None => (goal - now).signum(),
            Some(0.0) => 0.0,
            Some(step) => ((goal - now) / step).round().clamp(-MAX_PRESSES, MAX_PRESSES),
        };
        let [arrows, pages] = self.steps.map(presses_of);
        let (kind, presses) =
            if arrows.abs() >= MANY_PRESSES && pages != 0.0 { (1, pages) } else { (0, arrows) };
        let arrow_keys =
            if slider.is_vertical { ["ArrowUp", "ArrowDown"] } else { ["ArrowRight", "ArrowLeft"] };
        self.last = Some((kind, now, presses));
        let key = [arrow_keys, ["PageUp", "PageDown"]][kind][usize::from(presses < 0.0)];
        (presses != 0.0).then_some((key, presses.abs() as usize))
    }
}

/// Steps such as 0.1 do not add up exactly.
pub(crate) fn is_at(value: f64, goal: f64) -> bool {
    (value - goal).abs() <= 1e-9 * goal.abs().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where a slider from 0 to 1000 ends, and after how many presses. A step of 0 is a key that it ignores.
    fn slide(from: f64, goal: f64, arrow: f64, page: f64) -> (f64, usize) {
        let (mut stepper, mut now, mut pressed) = (Stepper::default(), from, 0);
        for _ in 0..20 {
            let state = SliderState { now: Some(now), min: 0.0, max: 1000.0, is_vertical: false };
            let Some((key, times)) = stepper.next(state, goal) else { return (now, pressed) };
            let step = match key {
                "ArrowRight" => arrow,
                "ArrowLeft" => -arrow,
                "PageUp" => page,
                "PageDown" => -page,
                _ => 0.0,
            };
            now = (now + step * times as f64).clamp(0.0, 1000.0);
            pressed += times;
        }
        panic!("it never stops");
    }

    #[test]
    fn it_arrives_whichever_keys_the_slider_knows() {
        assert_eq!(slide(0.0, 7.0, 1.0, 0.0), (7.0, 7));
        assert_eq!(slide(500.0, 490.0, -2.0, 0.0).0, 490.0, "right to left");
        assert_eq!(slide(0.0, 1000.0, 10.0, 0.0).0, 1000.0, "no End key");
        assert_eq!(slide(0.0, 777.0, 1.0, 0.0).0, 777.0, "no page keys");
        assert!(matches!(slide(0.0, 777.0, 1.0, 100.0), (777.0, ..50)));
    }

    #[test]
    fn it_stops_at_the_nearest_value_and_on_a_slider_that_does_not_move() {
        assert_eq!(slide(0.0, 12.0, 5.0, 0.0).0, 10.0);
        assert_eq!(slide(3.0, 12.0, 0.0, 0.0), (3.0, 1));
    }
}
