//! Scrolling the page or a scroller, a step at a time or until some text is rendered.

mod wheel;

use std::sync::Arc;
use std::time::Instant;

use pagehand_dom_reader::internal::{Key, Scope};
use pagehand_procedures::{Direction, Scroll};
use pagehand_sanitize::{Draft, Error, ErrorKind};
use pagehand_snapshot::internal::{Description, Purpose, best_matches, describe_scroll};

use self::wheel::Panel;
use crate::driver::context::Context;
use crate::driver::element::Element;
use crate::driver::interaction::{Checked, Interaction, remark};
use crate::driver::pointer::scroll_once;
use crate::driver::policy::Request;
use crate::driver::resolve;
use crate::fault::Result;
use crate::output::Outcome;
use crate::page::Realm;
use crate::page::calls::Scroller;

/// What a scroll did.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Moved,
    /// Nothing moved, since there is no more that way.
    AtEnd,
    /// The wheel was turned for as long as it may be, and there is more.
    ShortOfEnd,
    /// The wheel was turned, and no text shows what it did.
    Unknown,
}

/// What is scrolled: a panel that moves by the wheel alone, or else a scroller.
struct Surface<'a> {
    realm: &'a Realm,
    scroller: Scroller,
    has_scroll_bar: bool,
    /// What may be such a panel, until it is seen to ignore the wheel.
    panel: Option<Panel<'a>>,
}

pub(super) async fn scroll(cx: &mut Context<'_>, scroll: &Scroll) -> Result<Outcome> {
    let target = resolve::optional(cx, scroll.target.as_ref()).await?;
    let mut act = Interaction::begin(cx, Request::new("scroll", target.as_ref())).await?;
    if let Some(baseline) = act.baseline.as_mut() {
        baseline.includes_viewport = true;
    }
    let realm = match &target {
        Some(element) => Arc::clone(&element.realm),
        None => act.input.tab().enter_main_frame().await?,
    };
    let (key, to) = (target.as_ref().map(Element::key), scroll.to.unwrap_or(Direction::Down));
    let mut surface = Surface::find(&realm, key, to).await?;
    let checked = match (&scroll.until, key) {
        (Some(text), _) => scroll_until(&mut act, &mut surface, scroll.to, text).await?,
        (None, Some(key)) if scroll.to.is_none() && !surface.scroller.within => {
            // A target that is itself a panel takes a step, as one with a scroll bar does.
            surface.panel.take_if(|panel| panel.key != key);
            let progress = surface.turn_wheel(&mut act, to).await?;
            if progress.is_none() {
                realm.scroll_into_view(key).await?;
            }
            Ok(progress.map_or_else(Draft::new, Progress::remarks))
        }
        (None, _) => Ok(surface.scroll(&mut act, to).await?.remarks()),
    };
    act.settle().await?;
    let mut position = Draft::new();
    if surface.panel.is_none()
        && act.is_same_page()
        && let Ok(now) = realm.scroll_position(surface.scroller.key).await
    {
        let what = if surface.scroller.is_page { "page" } else { "scroller" };
        position.say(format!("The {what} shows {}.", describe_scroll(now)));
    }
    match checked {
        Ok(remarks) => Ok(act.finish().await?.with_remarks(remarks).with_remarks(position)),
        Err(error) => Err(error.with(position).into()),
    }
}

impl Progress {
    fn remarks(self) -> Draft {
        match self {
            Self::Moved => Draft::new(),
            Self::AtEnd => remark("It scrolls no further that way."),
            Self::ShortOfEnd => remark("The end was not reached. Call again to go on from here."),
            Self::Unknown => remark("Nothing there has a scroll bar, so the wheel was turned."),
        }
    }
}

impl<'a> Surface<'a> {
    async fn find(realm: &'a Realm, target: Option<Key>, to: Direction) -> Result<Self> {
        let scroller = realm.find_scroller(target, is_horizontal(to)).await?;
        let position = realm.scroll_position(scroller.key).await?;
        let has_scroll_bar = if is_horizontal(to) {
            position.width > position.shown.width + 1.0
        } else {
            position.height > position.shown.height + 1.0
        };
        let panel = if has_scroll_bar && (scroller.within || target.is_none()) {
            None
        } else {
            realm.find_wheel_panel(target, has_scroll_bar.then_some(scroller.key)).await?
        };
        Ok(Self { realm, scroller, has_scroll_bar, panel: panel.map(|key| Panel::new(realm, key)) })
    }

    async fn scroll(&mut self, act: &mut Interaction<'_>, to: Direction) -> Result<Progress> {
        let had_panel = self.panel.is_some();
        Ok(match self.turn_wheel(act, to).await? {
            Some(progress) => progress,
            None if had_panel && !self.has_scroll_bar => Progress::Unknown,
            None if scroll_once(act, self.realm, self.scroller.key, to).await? => Progress::Moved,
            None => Progress::AtEnd,
        })
    }

    /// Returns `None` if there is no panel that listens to the wheel.
    async fn turn_wheel(&mut self, act: &mut Interaction<'_>, to: Direction) -> Result<Option<Progress>> {
        let Some(panel) = &mut self.panel else { return Ok(None) };
        let mut progress = panel.scroll(act, to).await?;
        // A panel at its end may let the wheel pass. It gives itself away by moving the other way, and back.
        if progress.is_none() && panel.moves_back(act, to).await? {
            progress = Some(Progress::AtEnd);
        }
        if progress.is_none() {
            self.panel = None;
        }
        Ok(progress)
    }

    /// Brings a text into view, if it is rendered.
    async fn reveal(&self, act: &mut Interaction<'_>, text: &str) -> Result<bool> {
        let container = self.panel.as_ref().map_or(self.scroller.key, |panel| panel.key);
        let mut found = act.inspector.describe(self.realm, &Scope::Text { text: text.to_owned() }).await?;
        let inside =
            self.realm.contained(container, &found.iter().map(Description::key).collect::<Vec<_>>()).await?;
        found.retain(|description| inside.contains(&description.key()));
        let Some(goal) = best_matches(&found, Some(text), None, Purpose::Any).first().map(|goal| goal.key())
        else {
            return Ok(false);
        };
        // Scrolling by script would put a panel out of step with its own idea of where it is.
        if self.panel.is_some() && !self.realm.shows_in_panel(container, goal).await? {
            return Ok(false);
        }
        self.realm.scroll_into_view(if self.panel.is_some() { container } else { goal }).await?;
        Ok(true)
    }
}

async fn scroll_until(
    act: &mut Interaction<'_>,
    surface: &mut Surface<'_>,
    to: Option<Direction>,
    text: &str,
) -> Result<Checked> {
    let name = act.quote(text);
    let mut step = match to {
        Some(Direction::Top) => Direction::Up,
        Some(Direction::Bottom) | None => Direction::Down,
        Some(other) => other,
    };
    // With no direction given, what lies above is searched last.
    let mut may_wrap = to.is_none();
    let began_at_top = surface.realm.scroll_position(surface.scroller.key).await?.shown.y <= 0.0;
    loop {
        if surface.reveal(act, text).await? {
            return Ok(Ok(remark(format!("{name} is in view."))));
        }
        if Instant::now() >= act.deadline.wait_until() {
            let message = format!("{name} was not reached in time. Call again to go on from here.");
            return Ok(Err(Error::new(ErrorKind::Timeout, message)));
        }
        let progress = match surface.panel {
            Some(_) => surface.turn_wheel(act, step).await?,
            None => Some(surface.scroll(act, step).await?),
        };
        match progress {
            // With `None`, the scroller has taken the panel's place, and is searched before it is moved.
            None | Some(Progress::Moved | Progress::ShortOfEnd) => {}
            Some(Progress::AtEnd) if may_wrap && surface.panel.is_some() => {
                (may_wrap, step) = (false, Direction::Up)
            }
            Some(Progress::AtEnd) if may_wrap && !began_at_top => {
                may_wrap = false;
                surface.scroll(act, Direction::Top).await?;
            }
            Some(Progress::AtEnd) => {
                return Ok(Err(Error::new(
                    ErrorKind::NotFound,
                    format!("{name} did not appear before the end."),
                )));
            }
            Some(Progress::Unknown) => {
                let message =
                    format!("The wheel was turned, but no text shows there, so {name} cannot be looked for.");
                return Ok(Err(Error::new(ErrorKind::NotFound, message)));
            }
        }
    }
}

fn is_horizontal(direction: Direction) -> bool {
    matches!(direction, Direction::Left | Direction::Right)
}
