use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use pagehand_dom_reader::Rect;
use pagehand_sanitize::ErrorKind;
use pagehand_snapshot::internal::Picture;

const BLACK: Rgb<u8> = Rgb([0, 0, 0]);

fn rect(x: f64, y: f64, width: f64, height: f64) -> Rect {
    Rect { x, y, width, height }
}

/// A black screenshot of a viewport of 50 by 40 CSS pixels, on a screen with two pixels for each.
fn screenshot() -> Picture {
    let mut png = Cursor::new(Vec::new());
    RgbImage::new(100, 80).write_to(&mut png, ImageFormat::Png).unwrap();
    Picture::decode(png.get_ref(), rect(0.0, 0.0, 50.0, 40.0)).unwrap()
}

fn pixels(picture: &Picture) -> RgbImage {
    image::load_from_memory(picture.encode(1000, 1000, usize::MAX).unwrap().bytes()).unwrap().into_rgb8()
}

#[test]
fn a_crop_holds_only_whole_pixels_inside_the_box() {
    let part =
        screenshot().crop(rect(10.2, 10.0, 20.0, 5.0)).unwrap().encode(1000, 1000, usize::MAX).unwrap();
    assert_eq!((part.media_type(), part.width(), part.height()), ("image/png", 39, 10));
    assert!(screenshot().crop(rect(60.0, 0.0, 9.0, 9.0)).is_none());
}

#[test]
fn a_mark_frames_its_box_and_writes_the_ref() {
    let mut picture = screenshot();
    picture.mark(rect(-20.0, 0.0, 10.0, 10.0), 2);
    assert!(pixels(&picture).pixels().all(|pixel| *pixel == BLACK));

    picture.mark(rect(10.0, 10.0, 30.0, 20.0), 7);
    let marked = pixels(&picture);
    assert!(marked[(79, 59)] != BLACK && marked[(78, 58)] == BLACK && marked[(80, 60)] == BLACK);
    let dot =
        |column: u32, row: u32| if marked[(22 + 2 * column, 14 + 2 * row)].0 == [255; 3] { '#' } else { ' ' };
    let digit = [0, 1, 2, 3, 4].map(|row| (0..3).map(|column| dot(column, row)).collect::<String>());
    assert_eq!(digit, ["###", "  #", "  #", " # ", " # "]);
}

#[test]
fn what_cannot_be_decoded_or_made_to_fit_is_an_error() {
    assert_eq!(
        Picture::decode(b"<html>", Rect::default()).unwrap_err().kind(),
        ErrorKind::BrowserUnavailable
    );
    assert_eq!(screenshot().encode(100, 100, 10).unwrap_err().kind(), ErrorKind::InvalidInput);
}
