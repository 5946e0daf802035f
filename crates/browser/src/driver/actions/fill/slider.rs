//! Moving an ARIA slider with the keys that a person would press.

use pagehand_procedures::internal::Chord;
use pagehand_sanitize::{Draft, ErrorKind};

use crate::driver::editing;
use crate::driver::element::Element;
use crate::driver::interaction::{Checked, Interaction, remark};
use crate::driver::refs;
use crate::driver::rules::slider::{Stepper, is_at};
use crate::fault::Result;

/// How often the slider is looked at on its way.
const MAX_MOVES: usize = 20;

pub(super) async fn slide_to(
    act: &mut Interaction<'_>,
    slider: &mut Element,
    value: &str,
) -> Result<Checked> {
    let goal = value.trim().parse::<f64>().ok().filter(|goal| goal.is_finite());
    let goal =
        goal.ok_or_else(|| slider.error(ErrorKind::InvalidInput, "Write the value like 7 for this slider:"))?;
    let mut state = slider.realm.slider_state(slider.key()).await?;
    if state.now.is_none() {
        let error =
            slider.error(ErrorKind::NotOperable, "This does not say where it stands, so it is untouched:");
        return Err(error.then("Use browser_drag or browser_press.").into());
    }
    if !(state.min..=state.max).contains(&goal) {
        let message = format!("This goes from {} to {}, so it is untouched:", state.min, state.max);
        return Err(slider.error(ErrorKind::NotOperable, message).into());
    }
    editing::reach(act, slider, false).await?;
    let mut stepper = Stepper::default();
    for _ in 0..MAX_MOVES {
        let Some((key, times)) = stepper.next(state, goal) else { break };
        if !act.input.guard_keys(&slider.realm, slider.key()).await? {
            break;
        }
        act.input.press_repeatedly(&Chord::parse(key)?, times).await?;
        act.check_delivery(slider).await?;
        slider.realm.next_paint().await?;
        state = slider.realm.slider_state(slider.key()).await?;
    }
    act.settle().await?;
    if !act.is_same_page() || !matches!(refs::follow(act, slider).await, Ok(true)) {
        return Ok(Ok(remark("The slider went away after the keys, so its value could not be read back.")));
    }
    Ok(match slider.realm.slider_state(slider.key()).await?.now {
        Some(now) if !is_at(now, goal) => {
            Err(slider.error(ErrorKind::NotOperable, format!("The keys brought this no nearer than {now}:")))
        }
        _ => Ok(Draft::new()),
    })
}
