//! Moving a panel that has no scroll bar, by turning the wheel over it and watching its text.

use std::time::Instant;

use pagehand_dom_reader::internal::Key;
use pagehand_procedures::Direction;

use super::{Progress, is_horizontal};
use crate::driver::frames::to_top_page;
use crate::driver::interaction::Interaction;
use crate::driver::rules::wheel::Pace;
use crate::fault::Result;
use crate::page::calls::WheelEffect;
use crate::page::{Point, Realm};

/// The most rounds of turning and looking, in one step and on the way to an end.
const MAX_STEP_ROUNDS: usize = 12;
const MAX_END_ROUNDS: usize = 100;
/// One round on the way to an end. Some panels heed the delta, and others count the turns.
const END_DELTA: f64 = 20_000.0;
const END_TURNS: u32 = 10;
/// How many turns a step has where nothing shows how far they go.
const BLIND_TURNS: u32 = 4;

pub(super) struct Panel<'a> {
    realm: &'a Realm,
    pub(super) key: Key,
    /// Where the wheel is turned and what it does there, from the first turn on.
    pointer: Option<(Point, Pace)>,
}

impl<'a> Panel<'a> {
    pub(super) fn new(realm: &'a Realm, key: Key) -> Self {
        Self { realm, key, pointer: None }
    }

    /// Returns `None` if the panel does not listen to the wheel.
    pub(super) async fn scroll(
        &mut self,
        act: &mut Interaction<'_>,
        to: Direction,
    ) -> Result<Option<Progress>> {
        let (point, mut pace) = match self.pointer.take() {
            Some(known) => known,
            None => {
                let point =
                    to_top_page(self.realm, act.input.visible_point(self.realm, self.key, None).await?)
                        .await?;
                act.input.move_mouse(point).await?;
                let panel = act.input.watch_wheel(self.realm, self.key, is_horizontal(to)).await?;
                (point, Pace::new(panel.extent, panel.delta))
            }
        };
        let wheel = Wheel { realm: self.realm, panel: self.key, point, to };
        let progress = match to {
            Direction::Top | Direction::Bottom => wheel.go_to_end(act).await,
            _ => wheel.step(act, &mut pace).await,
        };
        self.pointer = Some((point, pace));
        progress
    }

    /// Whether one turn against `to` moves the panel. That turn is taken back.
    pub(super) async fn moves_back(&self, act: &mut Interaction<'_>, to: Direction) -> Result<bool> {
        let Some((point, pace)) = &self.pointer else { return Ok(false) };
        let wheel = Wheel { realm: self.realm, panel: self.key, point: *point, to };
        let moves = matches!(
            wheel.turn(act, 1, -pace.delta()).await?,
            WheelEffect::Shifted(_) | WheelEffect::Replaced
        );
        if moves {
            wheel.turn(act, 1, pace.delta()).await?;
        }
        Ok(moves)
    }
}

/// The wheel over a panel, and the way in which it is turned.
struct Wheel<'a> {
    realm: &'a Realm,
    panel: Key,
    point: Point,
    to: Direction,
}

impl Wheel<'_> {
    async fn step(&self, act: &mut Interaction<'_>, pace: &mut Pace) -> Result<Option<Progress>> {
        let mut covered = 0.0;
        for _ in 0..MAX_STEP_ROUNDS {
            let (turns, delta) = (pace.next_turns(covered), pace.delta());
            if turns == 0 {
                break;
            }
            match self.turn(act, turns, delta).await? {
                WheelEffect::Shifted(distance) => {
                    pace.record(turns, distance);
                    covered += distance;
                }
                // Rows may have been skipped, so the turns are taken back, and made again more gently.
                WheelEffect::Replaced if pace.reduce_delta() => _ = self.turn(act, turns, -delta).await?,
                WheelEffect::Replaced => break,
                WheelEffect::Unreadable => {
                    self.turn(act, BLIND_TURNS - 1, delta).await?;
                    return Ok(Some(Progress::Unknown));
                }
                WheelEffect::Still | WheelEffect::Ignored if covered > 0.0 => break,
                WheelEffect::Still | WheelEffect::Ignored if pace.increase_delta() => {}
                WheelEffect::Still => return Ok(Some(Progress::AtEnd)),
                WheelEffect::Ignored => return Ok(None),
            }
        }
        Ok(Some(Progress::Moved))
    }

    async fn go_to_end(&self, act: &mut Interaction<'_>) -> Result<Option<Progress>> {
        for round in 0..MAX_END_ROUNDS {
            match self.turn(act, if round == 0 { 1 } else { END_TURNS }, END_DELTA).await? {
                WheelEffect::Shifted(_) | WheelEffect::Replaced
                    if Instant::now() < act.deadline.wait_until() => {}
                WheelEffect::Shifted(_) | WheelEffect::Replaced => break,
                WheelEffect::Still => {
                    return Ok(Some(if round == 0 { Progress::AtEnd } else { Progress::Moved }));
                }
                WheelEffect::Unreadable => return Ok(Some(Progress::Unknown)),
                WheelEffect::Ignored => return Ok(None),
            }
        }
        Ok(Some(Progress::ShortOfEnd))
    }

    async fn turn(&self, act: &mut Interaction<'_>, turns: u32, delta: f64) -> Result<WheelEffect> {
        let horizontal = is_horizontal(self.to);
        let delta =
            if matches!(self.to, Direction::Up | Direction::Top | Direction::Left) { -delta } else { delta };
        let (dx, dy) = if horizontal { (delta, 0.0) } else { (0.0, delta) };
        act.input.watch_wheel(self.realm, self.panel, horizontal).await?;
        act.input.restart_settling();
        for _ in 0..turns {
            act.input.wheel(self.point, dx, dy).await?;
        }
        act.settle().await?;
        self.realm.wheel_effect(self.panel, horizontal).await
    }
}
