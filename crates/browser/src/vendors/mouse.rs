//! Joins a press of the mouse button, the moves after it and its release into one click or drag.
//!
//! No button stays down between a session's calls: a person may take the page at any time, and an approval has to name
//! both ends of a drag. So nothing is sent before the release, and the replies until then say so.

use pagehand_procedures::{Action, Click, Hover};
use pagehand_sanitize::Error;

use super::input::invalid;
use super::step::{self, Point};

/// The left button, as the model believes it to be.
#[derive(Debug, Default)]
pub(super) struct Mouse(Option<Stroke>);

#[derive(Debug)]
struct Stroke {
    from: Point,
    via: Vec<Point>,
    hold_ms: u64,
}

#[derive(Debug, PartialEq)]
pub(super) enum Effect {
    Run(Box<Action>),
    /// Nothing is sent yet. These words tell the model.
    Deferred(&'static str),
}

impl Mouse {
    pub(super) fn down(&mut self, from: Point) -> Result<Effect, Error> {
        self.check_up()?;
        self.0 = Some(Stroke { from, via: Vec::new(), hold_ms: 0 });
        Ok(Effect::Deferred(
            "The press is noted. The page gets it when you release the button, as one click or drag.",
        ))
    }

    pub(super) fn move_to(&mut self, to: Point) -> Result<Effect, Error> {
        let Some(stroke) = &mut self.0 else { return Ok(run(Hover::at(to[0], to[1]))) };
        if stroke.via.last().unwrap_or(&stroke.from) != &to {
            stroke.via.push(to);
        }
        step::drag(stroke.from, &stroke.via, to)?;
        Ok(Effect::Deferred("The move is noted. The page gets the whole drag when you release the button."))
    }

    pub(super) fn up(&mut self, at: Point) -> Result<Effect, Error> {
        let Stroke { from, mut via, hold_ms } =
            self.0.take().ok_or_else(|| invalid("The mouse button is not down. Press it first."))?;
        via.pop_if(|last| *last == at);
        if via.is_empty() && from == at {
            return Ok(run(Click::at(at[0], at[1]).hold_ms(hold_ms)));
        }
        step::drag(from, &via, at).map(run)
    }

    /// While the button is down, a pause counts as time for which it is held, and other input is refused.
    pub(super) fn admit(&mut self, action: Box<Action>) -> Result<Effect, Error> {
        if let (Some(stroke), Action::Wait(wait)) = (&mut self.0, &*action)
            && let Some(ms) = wait.ms
        {
            stroke.hold_ms = stroke.hold_ms.saturating_add(ms);
            return Ok(Effect::Deferred(
                "The wait is noted. A click holds the button that long, and a drag does not pause.",
            ));
        }
        if !action.is_reading() {
            self.check_up()?;
        }
        Ok(Effect::Run(action))
    }

    /// Drops a press that has not been sent, and says whether there was one.
    pub(super) fn cancel(&mut self) -> bool {
        self.0.take().is_some()
    }

    fn check_up(&self) -> Result<(), Error> {
        let message =
            "The mouse button is down, and until its release there can only be moves, waits and looks.";
        if self.0.is_some() { Err(invalid(message)) } else { Ok(()) }
    }
}

fn run(action: impl Into<Action>) -> Effect {
    Effect::Run(Box::new(action.into()))
}

#[cfg(test)]
mod tests {
    use pagehand_procedures::{Press, Screenshot, Wait};

    use super::*;

    fn pressed() -> Mouse {
        let mut mouse = Mouse::default();
        assert!(matches!(mouse.down([1.0, 2.0]), Ok(Effect::Deferred(_))));
        mouse
    }

    #[test]
    fn a_release_in_place_is_a_click_that_is_held_for_the_waits() {
        let mut mouse = pressed();
        for ms in [200, 300] {
            assert!(matches!(mouse.admit(Box::new(Wait::ms(ms).into())), Ok(Effect::Deferred(_))));
        }
        assert_eq!(mouse.up([1.0, 2.0]).unwrap(), run(Click::at(1.0, 2.0).hold_ms(500)));
        assert!(mouse.up([1.0, 2.0]).is_err());
        assert_eq!(mouse.move_to([5.0, 5.0]).unwrap(), run(Hover::at(5.0, 5.0)));
    }

    #[test]
    fn moves_are_the_way_of_a_drag() {
        let mut mouse = pressed();
        for point in [[1.0, 2.0], [9.0, 2.0], [9.0, 8.0]] {
            mouse.move_to(point).unwrap();
        }
        let expected = step::drag([1.0, 2.0], &[[9.0, 2.0]], [9.0, 8.0]).unwrap();
        assert_eq!(mouse.up([9.0, 8.0]).unwrap(), run(expected));
    }

    #[test]
    fn only_looks_pass_while_the_button_is_down_and_the_way_is_bounded() {
        let mut mouse = pressed();
        assert_eq!(mouse.admit(Box::new(Screenshot::new().into())).unwrap(), run(Screenshot::new()));
        assert!(mouse.admit(Box::new(Press::new("a").into())).is_err() && mouse.down([0.0, 0.0]).is_err());
        assert_eq!((0..200).take_while(|&x| mouse.move_to([x.into(), 0.0]).is_ok()).count(), 100);
        assert!(mouse.cancel() && !mouse.cancel());
    }
}
