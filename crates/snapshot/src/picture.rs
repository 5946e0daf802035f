//! Screenshots: blanked where they must be, marked with refs, and bounded in size.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, Rgb, RgbImage, imageops};
use pagehand_dom_reader::Rect;
use pagehand_sanitize::{Error, ErrorKind};

const GREY: Rgb<u8> = Rgb([128, 128, 128]);
const WHITE: Rgb<u8> = Rgb([255, 255, 255]);
const MARK_COLOURS: [Rgb<u8>; 4] =
    [Rgb([200, 0, 60]), Rgb([0, 90, 200]), Rgb([0, 120, 60]), Rgb([140, 40, 180])];
/// The digits on a grid of 3 by 5, a bit for each dot.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
const DOT: f64 = 2.0;

/// A screenshot being prepared.
#[derive(Debug)]
pub struct Picture {
    pixels: RgbImage,
    /// The part of the viewport that the image shows.
    shows: Rect,
}

/// An encoded PNG or JPEG.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    bytes: Vec<u8>,
    media_type: &'static str,
    width: u32,
    height: u32,
    /// Empty unless it is too large for a model.
    parts: Vec<Image>,
}

impl Picture {
    /// Decodes a PNG or JPEG of the part `shows` of the viewport.
    pub fn decode(bytes: &[u8], shows: Rect) -> Result<Self, Error> {
        Ok(Self { pixels: image::load_from_memory(bytes).map_err(unusable)?.into_rgb8(), shows })
    }

    /// The same with one pixel for each CSS pixel, whatever the scale of the screen that it was taken on.
    pub fn in_css_pixels(self) -> Self {
        let [width, height] = [self.shows.width, self.shows.height].map(|side| (side.round() as u32).max(1));
        // A clip is rounded to whole pixels, which is no reason to blur it.
        if self.pixels.width().abs_diff(width) <= 1 && self.pixels.height().abs_diff(height) <= 1 {
            return self;
        }
        Self { pixels: imageops::resize(&self.pixels, width, height, imageops::FilterType::Triangle), ..self }
    }

    /// Only the whole pixels inside a box of the viewport, if there are any.
    pub fn crop(&self, rect: Rect) -> Option<Self> {
        let Rect { x, y, width, height } = self.in_pixels(rect);
        let (left, top) = (x.ceil() as u32, y.ceil() as u32);
        let (right, bottom) = ((x + width) as u32, (y + height) as u32);
        let part =
            imageops::crop_imm(&self.pixels, left, top, right.checked_sub(left)?, bottom.checked_sub(top)?);
        Some(Self { pixels: part.to_image(), shows: rect }).filter(|part| !part.pixels.is_empty())
    }

    /// Paints over a box of the viewport.
    pub fn blank(&mut self, rect: Rect) {
        self.fill(self.in_pixels(rect), GREY);
    }

    /// Draws a frame round a box of the viewport, with a ref at its corner.
    pub fn mark(&mut self, rect: Rect, reference: u32) {
        let Rect { x, y, width, height } = self.in_pixels(rect);
        if x + width <= 0.0
            || y + height <= 0.0
            || x >= f64::from(self.pixels.width())
            || y >= f64::from(self.pixels.height())
        {
            return;
        }
        let ink = MARK_COLOURS[reference as usize % MARK_COLOURS.len()];
        for (x, y, width, height) in [
            (x, y, width, 1.0),
            (x, y + height - 1.0, width, 1.0),
            (x, y, 1.0, height),
            (x + width - 1.0, y, 1.0, height),
        ] {
            self.fill(Rect { x, y, width, height }, ink);
        }
        let digits = reference.to_string();
        let (x, y) = (x.max(0.0).floor(), (y - 4.0 * DOT).max(0.0).floor());
        self.fill(Rect { x, y, width: (digits.len() as f64 * 4.0 + 1.0) * DOT, height: 7.0 * DOT }, ink);
        for (place, digit) in digits.bytes().enumerate() {
            for dot in (0..15).filter(|dot| DIGITS[usize::from(digit - b'0')] >> (14 - dot) & 1 == 1) {
                let (column, row) = ((place * 4 + 1 + dot % 3) as f64, (1 + dot / 3) as f64);
                self.fill(Rect { x: x + column * DOT, y: y + row * DOT, width: DOT, height: DOT }, WHITE);
            }
        }
    }

    /// Encodes it within a size and a number of bytes: as a PNG where that fits, and otherwise as a
    /// JPEG, made smaller until it does.
    pub fn encode(&self, max_width: u32, max_height: u32, max_bytes: usize) -> Result<Image, Error> {
        let (width, height) = self.pixels.dimensions();
        let mut scale =
            (f64::from(max_width) / f64::from(width)).min(f64::from(max_height) / f64::from(height)).min(1.0);
        loop {
            let scaled = |side: u32| ((f64::from(side) * scale) as u32).max(1);
            let smaller =
                (scale < 1.0).then(|| imageops::thumbnail(&self.pixels, scaled(width), scaled(height)));
            let pixels = smaller.as_ref().unwrap_or(&self.pixels);
            let mut image = Image {
                bytes: Vec::new(),
                media_type: "image/png",
                width: pixels.width(),
                height: pixels.height(),
                parts: Vec::new(),
            };
            pixels.write_to(&mut Cursor::new(&mut image.bytes), ImageFormat::Png).map_err(unusable)?;
            if image.bytes.len() > max_bytes {
                (image.bytes, image.media_type) = (Vec::new(), "image/jpeg");
                JpegEncoder::new_with_quality(&mut image.bytes, 80).encode_image(pixels).map_err(unusable)?;
            }
            if image.bytes.len() <= max_bytes {
                return Ok(image);
            }
            if image.width.max(image.height) <= 8 {
                return Err(Error::new(
                    ErrorKind::InvalidInput,
                    format!("No picture fits in {max_bytes} bytes."),
                ));
            }
            scale *= 0.75;
        }
    }

    /// Encodes it whole, and also in [parts](Image::parts) of equal height if it is higher than `max_part_height`.
    pub fn encode_with_parts(&self, max_part_height: u32, max_bytes: usize) -> Result<Image, Error> {
        let (width, height) = self.pixels.dimensions();
        let mut image = self.encode(width, height, max_bytes)?;
        if height > max_part_height {
            let step = height.div_ceil(height.div_ceil(max_part_height));
            for top in (0..height).step_by(step as usize) {
                let pixels = imageops::crop_imm(&self.pixels, 0, top, width, step).to_image();
                image.parts.push(Self { pixels, shows: self.shows }.encode(width, step, max_bytes)?);
            }
        }
        Ok(image)
    }

    fn in_pixels(&self, rect: Rect) -> Rect {
        let scale = f64::from(self.pixels.width()) / self.shows.width;
        let Rect { x, y, width, height } = rect;
        Rect {
            x: (x - self.shows.x) * scale,
            y: (y - self.shows.y) * scale,
            width: width * scale,
            height: height * scale,
        }
    }

    fn fill(&mut self, rect: Rect, colour: Rgb<u8>) {
        // A cast saturates, so a box may lie anywhere.
        let span =
            |start: f64, size: f64, end: u32| start.floor() as u32..((start + size).ceil() as u32).min(end);
        for y in span(rect.y, rect.height, self.pixels.height()) {
            for x in span(rect.x, rect.width, self.pixels.width()) {
                self.pixels.put_pixel(x, y, colour);
            }
        }
    }
}

impl Image {
    /// The encoded file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// `image/png` or `image/jpeg`.
    pub fn media_type(&self) -> &'static str {
        self.media_type
    }

    /// The image's width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The image's height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// What to give a model: the image itself, or a tall one's parts from top to bottom. Model APIs refuse a picture
    /// of over 2,000 pixels a side, or shrink it until it cannot be read.
    pub fn parts(&self) -> &[Self] {
        if self.parts.is_empty() { std::slice::from_ref(self) } else { &self.parts }
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}, {}×{}, {} bytes)", self.media_type, self.width, self.height, self.bytes.len())
    }
}

fn unusable(error: image::ImageError) -> Error {
    Error::new(ErrorKind::BrowserUnavailable, format!("The browser's screenshot is unusable: {error}."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noise(width: u32, height: u32) -> Picture {
        let pixels = RgbImage::from_fn(width, height, |x, y| {
            Rgb([0, 8, 16]
                .map(|shift| ((x * 7919 + y).wrapping_mul(2_654_435_761).rotate_left(x % 31) >> shift) as u8))
        });
        Picture {
            pixels,
            shows: Rect { x: 100.0, y: 0.0, width: f64::from(width) / 2.0, height: f64::from(height) / 2.0 },
        }
    }

    #[test]
    fn a_blank_covers_its_box_at_any_scale() {
        let mut picture = noise(40, 40);
        picture.blank(Rect { x: 105.0, y: -1e9, width: 5.0, height: 2e9 });
        let is_blank = |x| (0..40).all(|y| *picture.pixels.get_pixel(x, y) == GREY);
        assert_eq!([9, 10, 19, 20].map(is_blank), [false, true, true, false]);
    }

    #[test]
    fn the_parts_of_a_tall_picture_hold_each_of_its_rows_once() {
        let picture = noise(10, 250);
        let image = picture.encode_with_parts(100, usize::MAX).unwrap();
        assert_eq!(image.parts().iter().map(Image::height).collect::<Vec<_>>(), [84, 84, 82]);
        let decoded = |part: &Image| image::load_from_memory(part.bytes()).unwrap().into_rgb8().into_raw();
        assert_eq!(image.parts().iter().flat_map(decoded).collect::<Vec<_>>(), picture.pixels.into_raw());
        assert_eq!(noise(10, 100).encode_with_parts(100, usize::MAX).unwrap().parts().len(), 1);
    }

    #[test]
    fn a_picture_from_a_dense_screen_gets_css_pixels() {
        assert_eq!(noise(40, 20).in_css_pixels().pixels.dimensions(), (20, 10));
    }

    #[test]
    fn an_image_keeps_within_its_bounds() {
        let image = noise(400, 200).encode(300, 300, 9000).unwrap();
        assert!(image.bytes.len() <= 9000 && image.width <= 300, "{image:?}");
        assert_eq!(image.media_type, "image/jpeg");
    }
}
