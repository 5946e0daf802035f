//! What the page scripts are asked, and what they answer.

use pagehand_dom_reader::internal::{Delta, Key};
use pagehand_dom_reader::{Capture, Rect};
use serde::{Deserialize, Serialize};

use crate::page::Point;

/// Why an element cannot take input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Obstacle {
    Disabled,
    Readonly,
    Inert,
    Hidden,
    /// It has `pointer-events: none`.
    NoPointerEvents,
    /// It did not take the focus, or lost it again.
    Unfocusable,
    /// No scrolling brings it into view.
    Unreachable,
}

/// What a point on an element is wanted for.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct HitOptions {
    /// From the element's corner, where the caller has chosen the point.
    pub(crate) offset: Option<Point>,
    pub(crate) must_be_enabled: bool,
    /// Whether the field's own decoration, such as its placeholder, may lie over the point.
    pub(crate) for_typing: bool,
    /// Whether a drop zone may lie over the point.
    pub(crate) for_drop: bool,
}

impl HitOptions {
    pub(crate) const CLICK: Self =
        Self { offset: None, must_be_enabled: true, for_typing: false, for_drop: false };
    pub(crate) const TYPE: Self = Self { for_typing: true, ..Self::CLICK };
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub(crate) enum HitTest {
    /// `area` is the element's box, by which a later look tells whether it has moved.
    Hit {
        point: Point,
        area: Option<Rect>,
    },
    Covered {
        cover: Key,
    },
    Blocked {
        obstacle: Obstacle,
    },
}

#[derive(Debug, Deserialize)]
pub(crate) struct WheelPanel {
    /// How much of it shows in the direction of travel, in CSS pixels.
    pub(crate) extent: f64,
    /// The last delta that moved it by less than that.
    pub(crate) delta: Option<f64>,
}

/// What turning the wheel did to a panel, judging by its text.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum WheelEffect {
    /// Some lines are still in view, and have moved by this many pixels.
    Shifted(f64),
    /// Other lines are in view, so some may have been skipped.
    Replaced,
    /// The panel listens to the wheel, and did not move.
    Still,
    /// The panel listens to the wheel, and has no text to judge by.
    Unreadable,
    /// Nothing shows that the panel listens to the wheel.
    Ignored,
}

/// When an ARIA list's options are asked for. A list that names no popup has those that its opening showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum ListStage {
    /// Before it is opened. Options that show elsewhere now are another list's.
    Closed,
    /// After we have opened it.
    Opened,
    /// It was open already, so any option that shows may be its own.
    FoundOpen,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ListOption {
    /// None in a native list.
    pub(crate) key: Option<Key>,
    pub(crate) label: String,
    /// A shorter name for it: the first line of its label, or the label of a `datalist`'s value.
    #[serde(default)]
    pub(crate) first_line: String,
    pub(crate) value: String,
    pub(crate) disabled: bool,
    #[serde(default)]
    pub(crate) mark: Mark,
    /// Whether its list says that it takes several.
    #[serde(default)]
    pub(crate) is_one_of_several: bool,
    /// Whether it is a menu's item, which does something each time.
    #[serde(default)]
    pub(crate) is_command: bool,
}

/// What an option's own markup says of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Mark {
    /// It is chosen.
    Ticked,
    /// It is chosen, or the arrow keys are on it.
    Selected,
    Denied,
    #[default]
    None,
}

/// What a list displays of its choices. Its words are not masked.
#[derive(Default, Deserialize)]
pub(crate) struct Display {
    pub(crate) pieces: Vec<Piece>,
    /// Those of the options that were asked about.
    pub(crate) marks: Vec<Mark>,
}

/// The words that one element of a [`Display`] has of its own.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Piece {
    pub(crate) key: Key,
    pub(crate) text: String,
    /// Its tag and class, with its parent's. The tokens of one list are alike in that.
    pub(crate) shape: String,
    /// Whether it is the value of a field that can be typed in, and so may be a search.
    pub(crate) is_typed: bool,
    /// Whether it is in the list's own element, and not only beside it.
    pub(crate) is_inside: bool,
    /// The button that takes it out, if it is a token that has one.
    pub(crate) remover: Option<Key>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scroller {
    pub(crate) key: Key,
    /// Whether it is the target or inside it, and not around it.
    pub(crate) within: bool,
    pub(crate) is_page: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Candidates {
    pub(crate) captures: Vec<Capture>,
    /// Whether there are no others.
    pub(crate) is_complete: bool,
}

/// One thing that a person does in a pick.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum PickStep {
    Add(Key),
    /// Takes out the last element.
    Undo,
}

/// The answer of a call about a person's input, which may have gone into a cross-origin frame.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum FrameAnswer<T> {
    Here(T),
    /// The call has to be made again in this frame.
    InFrame(Key),
}

/// A native list or picker that is open.
#[derive(Debug, Deserialize)]
pub(crate) struct NativeChooser {
    pub(crate) key: Key,
    /// What the live view needs to offer the same choice.
    pub(crate) content: serde_json::Value,
}

/// The part of the viewport that a picture of an element shows.
#[derive(Debug, Deserialize, PartialEq)]
pub(crate) struct ScreenshotArea {
    pub(crate) area: Rect,
    pub(crate) viewport: Rect,
}

#[derive(Debug, Deserialize)]
pub(crate) struct PrivateContent {
    /// Why the area must not be shown, if an input or a sensitive region lies in it.
    pub(crate) reason: Option<String>,
    /// The text in the area, to be searched for secrets.
    pub(crate) text: String,
    /// The cross-origin frames in the area, each with the area in its own viewport.
    pub(crate) frames: Vec<(Key, Rect)>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct FetchedPdf {
    pub(crate) verdict: PdfVerdict,
    #[serde(default)]
    pub(crate) base64: String,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum PdfVerdict {
    File,
    TooLarge,
    Unavailable,
}

/// What the page did between two actions.
#[derive(Debug, Deserialize)]
pub(crate) struct BetweenCalls {
    pub(crate) appearances: Appearances,
    pub(crate) controls: Option<LateControls>,
}

/// The controls that changed between two actions.
#[derive(Debug, Deserialize)]
pub(crate) struct LateControls {
    pub(crate) controls: Capture,
    pub(crate) gone: Vec<Key>,
}

/// What a realm says of an action that has ended.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Report {
    /// `gone` is the text that came and went.
    Changes { delta: Box<Delta>, gone: Appearances },
    /// The page was not remembered before the action.
    NoBaseline,
    /// It has changed again since it was found quiet.
    StillChanging,
}

/// Text as it was when it appeared, a status or an alert first.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct Appearances {
    pub(crate) passages: Vec<Capture>,
    /// Whether more appeared than is given.
    pub(crate) more: bool,
}

/// What a screenshot would show of one realm. Boxes are in its viewport.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DrawnContent {
    /// The fields that hold something, which are the subjects of `capture`.
    pub(crate) fields: Vec<(Key, Rect)>,
    pub(crate) capture: Capture,
    /// The frames whose content is not in this answer.
    pub(crate) frames: Vec<DrawnFrame>,
    /// All text nodes in order, each with its box if the screenshot shows it.
    pub(crate) texts: Vec<(String, Option<Rect>)>,
    /// Placeholders, generated text and the like.
    pub(crate) own_texts: Vec<(String, Rect)>,
    /// Whether there is more text, past the limit.
    pub(crate) is_cut: bool,
    /// Whether the realm is the viewer of a PDF, in which nothing was looked for.
    pub(crate) is_pdf: bool,
}

#[derive(Debug, Deserialize)]
pub(crate) struct DrawnFrame {
    pub(crate) key: Key,
    pub(crate) area: Rect,
    /// Where the first pixel of its own viewport lies, unless it is turned or mirrored.
    pub(crate) unit: Option<Rect>,
}

#[derive(Deserialize)]
pub(crate) struct CapturedMatches {
    /// Each match, with the value of each attribute that was asked for.
    pub(crate) matches: Vec<(Key, Vec<Option<String>>)>,
    pub(crate) total: usize,
    pub(crate) capture: Capture,
}
