//! The picture that answers a call of a computer tool, and the points of it that a model names.

use base64::prelude::{BASE64_STANDARD, Engine};
use pagehand_dom_reader::Rect;
use pagehand_sanitize::Error;
use pagehand_snapshot::Image;
use pagehand_snapshot::internal::Picture;

use super::input::invalid;
use super::step::Point;

/// A vendor shows a page's address to the model outside our boundary, so the page gets little room there.
pub(super) const MAX_URL_CHARS: usize = 300;
/// A PNG of one grey pixel.
const GREY_PIXEL: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==";
/// The size of the picture that stands in for a screenshot.
const BLANK: Rect = Rect { x: 0.0, y: 0.0, width: 320.0, height: 200.0 };

/// The last screenshot that a model was given.
#[derive(Clone, Copy, Debug)]
pub(super) struct Screen {
    /// The size of what it shows, in CSS pixels.
    pub(super) shows: [f64; 2],
    /// Its own size, which is smaller if it had to be shrunk.
    pub(super) pixels: [f64; 2],
}

impl Screen {
    /// A point or a distance in the picture's pixels, in CSS pixels.
    pub(super) fn scale_pixels(self, point: Point) -> Point {
        [0, 1].map(|axis| (point[axis] * self.shows[axis] / self.pixels[axis]).round())
    }

    /// A point or a distance in thousandths of the picture's sides, in CSS pixels.
    pub(super) fn scale_thousandths(self, point: Point) -> Point {
        [0, 1].map(|axis| (point[axis] * self.shows[axis] / 1000.0).trunc())
    }
}

/// A plain grey picture, for an API that needs one where no screenshot can be taken.
pub(super) fn blank() -> Result<Image, Error> {
    let bytes = BASE64_STANDARD.decode(GREY_PIXEL).map_err(|error| invalid(error.to_string()))?;
    Picture::decode(&bytes, BLANK)?.in_css_pixels().encode(u32::MAX, u32::MAX, usize::MAX)
}
