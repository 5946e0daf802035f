//! Which boxes of a screenshot are blanked, and where a frame's boxes lie in it.

use pagehand_dom_reader::internal::Facts;
use pagehand_dom_reader::{Dom, Node, Rect};
use pagehand_sanitize::Secrets;
use pagehand_sanitize::internal::{holds_card_number, strip_invisible};

/// The collector sends this much of a value, in UTF-16 code units.
const MAX_VALUE_LENGTH: usize = 100_000;

/// How a realm's viewport lies in the top page's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    /// Where its first pixel lies.
    unit: Rect,
    /// The part of the picture that shows it.
    pub(crate) clip: Rect,
}

impl Placement {
    pub(crate) fn top(clip: Rect) -> Self {
        Self { unit: Rect { x: 0.0, y: 0.0, width: 1.0, height: 1.0 }, clip }
    }

    /// That of a frame in this realm, unless it is scaled to nothing.
    pub(crate) fn inner(&self, unit: Rect, clip: Rect) -> Option<Self> {
        Some(Self { unit: self.transform(unit), clip })
            .filter(|inner| inner.unit.width > 0.0 && inner.unit.height > 0.0)
    }

    /// What the picture shows of a box of this realm, in the top page's viewport.
    pub(crate) fn place(&self, area: Rect) -> Option<Rect> {
        let (area, clip) = (self.transform(area), self.clip);
        let (x, y) = (area.x.max(clip.x), area.y.max(clip.y));
        let width = (area.x + area.width).min(clip.x + clip.width) - x;
        let height = (area.y + area.height).min(clip.y + clip.height) - y;
        (width > 0.0 && height > 0.0).then_some(Rect { x, y, width, height })
    }

    /// The part of this realm's viewport that the picture shows.
    pub(crate) fn shown_part(&self) -> Rect {
        let Self { unit, clip } = self;
        Rect {
            x: (clip.x - unit.x) / unit.width,
            y: (clip.y - unit.y) / unit.height,
            width: clip.width / unit.width,
            height: clip.height / unit.height,
        }
    }

    fn transform(&self, Rect { x, y, width, height }: Rect) -> Rect {
        let unit = self.unit;
        Rect {
            x: unit.x + x * unit.width,
            y: unit.y + y * unit.height,
            width: width * unit.width,
            height: height * unit.height,
        }
    }
}

/// Whether a field is not sensitive, and all that it holds was seen and is no card number.
pub(crate) fn may_show(field: Node<'_>) -> bool {
    field.sensitivity().is_none()
        && match field.value() {
            Some(value) => value.encode_utf16().count() < MAX_VALUE_LENGTH,
            None => !field.is(Facts::FILLED) && !holds_card_number(&field.visible_text(MAX_VALUE_LENGTH)),
        }
}

/// Whether all of a document was read, and none of it is a secret.
pub(crate) fn is_free_of_secrets(document: &Dom, secrets: &Secrets) -> bool {
    let texts: Vec<_> = document.nodes().map(|node| (node.text(), Some(Rect::default()))).collect();
    document.gaps(secrets).is_empty() && boxes_of_secrets(&texts, secrets).is_empty()
}

/// The boxes of those `texts` that hold a secret or a part of one, in any spelling that a reading masks.
pub(crate) fn boxes_of_secrets(texts: &[(&str, Option<Rect>)], secrets: &Secrets) -> Vec<Rect> {
    let mut is_secret = vec![false; texts.len()];
    // Two texts may be parts of one word, or lie in different blocks.
    for joint in ["", "\n"] {
        let (mut joined, mut ends) = (String::new(), Vec::with_capacity(texts.len()));
        for (text, _) in texts {
            joined.extend([&strip_invisible(text), joint]);
            ends.push(joined.len());
        }
        for found in secrets.occurrences(&joined) {
            let first = ends.partition_point(|&end| end <= found.start);
            is_secret[first..=ends.partition_point(|&end| end < found.end)].fill(true);
        }
    }
    texts.iter().zip(is_secret).filter_map(|((_, area), is_secret)| area.filter(|_| is_secret)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rect(x: f64, y: f64, width: f64, height: f64) -> Rect {
        Rect { x, y, width, height }
    }

    #[test]
    fn only_the_texts_that_hold_part_of_a_secret_are_blanked() {
        let mut secrets = Secrets::none();
        secrets.insert("password", "tr0ub&4dor", ["example.com"]).unwrap();
        secrets.insert("pin", "73", ["example.com"]).unwrap();
        let texts =
            ["Yours:", "TR0ub%", "264dor", "Seat", "73", "1730", "tr\u{200b}0ub", " ", "&4dor", "End"];
        let texts: Vec<_> =
            texts.into_iter().zip(0..).map(|(text, x)| (text, Some(rect(x.into(), 0.0, 1.0, 1.0)))).collect();
        let blanked: Vec<_> = boxes_of_secrets(&texts, &secrets).iter().map(|area| area.x).collect();
        assert_eq!(blanked, [1.0, 2.0, 4.0, 6.0, 7.0, 8.0]);
    }

    #[test]
    fn a_box_in_a_scaled_frame_is_moved_and_clipped() {
        let top = Placement::top(rect(0.0, 0.0, 800.0, 600.0));
        let frame = top.inner(rect(100.0, 50.0, 0.5, 0.5), rect(100.0, 50.0, 200.0, 100.0)).unwrap();
        assert_eq!(frame.shown_part(), rect(0.0, 0.0, 400.0, 200.0));
        assert_eq!(frame.place(rect(300.0, 20.0, 999.0, 20.0)), Some(rect(250.0, 60.0, 50.0, 10.0)));
        assert_eq!(frame.place(rect(0.0, 200.0, 9.0, 9.0)), None);
        assert!(top.inner(Rect::default(), top.clip).is_none());
    }
}
