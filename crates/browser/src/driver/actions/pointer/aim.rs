//! Where the pointer is to go: onto an element, to a point of it, or to a point of the viewport.

use pagehand_procedures::{By, Target};
use pagehand_sanitize::ErrorKind;
use pagehand_snapshot::internal::Purpose;

use crate::driver::context::Context;
use crate::driver::element::Element;
use crate::driver::frames;
use crate::driver::interaction::Interaction;
use crate::driver::policy::Request;
use crate::driver::refs;
use crate::driver::resolve;
use crate::driver::{baseline, pointer};
use crate::fault::{Fault, Result};
use crate::page::Point;
use crate::page::calls::HitOptions;

pub(super) struct Aim {
    /// For a point of the viewport, what lies there.
    pub(super) element: Element,
    pub(super) offset: Option<Point>,
    /// Whether `offset` is from the viewport's corner, and not from the element's.
    pub(super) is_in_viewport: bool,
}

impl Aim {
    pub(super) async fn of(
        cx: &mut Context<'_>,
        target: &Target,
        [x, y]: [Option<f64>; 2],
        purpose: Purpose,
    ) -> Result<Self> {
        let offset = x.zip(y).map(|(x, y)| Point { x, y });
        let Some(point) = offset.filter(|_| *target.by() == By::Viewport) else {
            return Ok(Self {
                element: resolve::target(cx, target, purpose).await?,
                offset,
                is_in_viewport: false,
            });
        };
        // Taking the baseline surveys the page, which tells what control lies at the point.
        let realm = baseline::take(cx).await?.enter_main_frame().await?;
        let outside = || {
            Fault::new(
                ErrorKind::InvalidInput,
                "That point is outside the viewport. Scroll first, or give a target.",
            )
        };
        let key = realm.element_at(point).await?.ok_or_else(outside)?;
        Ok(Self { element: refs::by_key(cx, &realm, key).await?, offset, is_in_viewport: true })
    }

    pub(super) async fn begin<'a>(
        &self,
        cx: &'a mut Context<'_>,
        request: Request<'_>,
    ) -> Result<Interaction<'a>> {
        if self.is_in_viewport {
            if let (Some(records), Some(Point { x, y })) = (&cx.services.records, self.offset) {
                records.show_point(x, y);
            }
            Interaction::begin_keeping_baseline(cx, request).await
        } else {
            Interaction::begin(cx, request).await
        }
    }

    /// A point of the top page at which the pointer reaches the element.
    pub(super) async fn hit_point(
        &mut self,
        act: &mut Interaction<'_>,
        options: HitOptions,
    ) -> Result<Point> {
        let Self { element, offset, is_in_viewport } = self;
        let Some(point) = offset.filter(|_| *is_in_viewport) else {
            return Ok(pointer::hit_point(act, element, HitOptions { offset: *offset, ..options }).await?.0);
        };
        refs::verify(act, element).await?;
        if element.realm.element_at(point).await? == Some(element.key()) {
            Ok(point)
        } else {
            Err(Fault::Gone)
        }
    }

    /// Moves the mouse there for a press, whose arrival is watched.
    pub(super) async fn approach(&mut self, act: &mut Interaction<'_>) -> Result<Point> {
        let options = HitOptions { offset: self.offset, ..HitOptions::CLICK };
        if !self.is_in_viewport {
            return pointer::approach(act, &mut self.element, options).await;
        }
        let point = self.hit_point(act, options).await?;
        act.input.move_mouse(point).await?;
        act.input.watch_input(&self.element.realm, Some(self.element.key())).await?;
        Ok(point)
    }

    /// The point as it stands now in the top page, whatever lies over it.
    pub(super) async fn visible_point(&self, act: &Interaction<'_>) -> Result<Point> {
        let Self { element, offset, is_in_viewport } = self;
        if let Some(point) = offset.filter(|_| *is_in_viewport) {
            return Ok(point);
        }
        let point = act.input.visible_point(&element.realm, element.key(), *offset).await?;
        frames::to_top_page(&element.realm, point).await
    }
}
