//! The calls about fields and editors, the guards on input, and their answers.

use pagehand_dom_reader::Rect;
use pagehand_dom_reader::internal::Key;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::Obstacle;
use crate::fault::Result;
use crate::page::realm::Handles;
use crate::page::{Input, Realm};

calls! {
    impl Realm {
        // Fields.

        /// The field that an element is, or stands for.
        fn field(key: Key) -> Field = "field";
        /// What is drawn for a field whose own box cannot be hit.
        fn visible_part(field: Key) -> Option<Key> = "visiblePart";
        fn focused_element() -> Option<Focused> = "focusedElement";
        /// Notes the fields that show, before an element is clicked. [`Input::focus`] does that too.
        fn note_earlier_fields(key: Key) -> IgnoredAny = "noteEarlierFields";
        /// The focused field, if it has come to show since then.
        fn focused_successor() -> Option<Key> = "focusedSuccessor";
        /// Compares the joined content of fields with `expected`. The content itself comes back only if it `may_show`.
        fn read_back(fields: &[Key], expected: &str, may_show: bool) -> Option<ReadBack> = "readBack";
        /// What a date, time, range or colour field would make of a value, or `None` if it is out of range.
        fn sanitize_value(field: Key, value: &str) -> Option<String> = "sanitizeValue";
        fn is_mac() -> bool = "isMac";

        fn slider_state(slider: Key) -> SliderState = "sliderState";
        /// Whether the focused field has left a pop-up open, and `next_target` is outside that.
        fn open_popup(next_target: Key) -> OpenPopup = "openPopup";

        // The caret and the selection. Offsets count UTF-16 code units.

        /// The text that a field or an editor has in the DOM. It is not masked.
        fn edited_text(field: Key) -> EditedText = "editedText";
        /// `None` if the field is gone. It is not masked.
        fn caret_context(field: Key) -> Option<CaretContext> = "caretContext";
        /// Whether an element has the focus, or holds the selection of the editor that has.
        fn holds_caret(key: Key) -> bool = "holdsCaret";
    }

    impl Input {
        // Guards, which stop input that would reach another element.

        /// Guards a click, unless the element has moved from `area`. With `exact`, any descendant may be hit.
        fn guard_pointer(key: Key, area: Option<Rect>, exact: bool) -> bool = "guardPointer";
        /// Guards typing, unless the element has lost the focus.
        fn guard_keys(key: Key) -> bool = "guardKeys";
        /// Only notes whether input reaches the document of an element, or else that of the focus.
        fn watch_input(key: Option<Key>) -> IgnoredAny = "watchInput";
        fn release_guard() -> GuardReport = "releaseGuard";

        // Fields.

        /// With `select`, it also selects the field's content.
        fn focus(key: Key, select: bool) -> Option<Obstacle> = "focus";
        fn blur() -> IgnoredAny = "blur";
        /// Sets a value or options without an event. Says whether the arrow keys step this field.
        fn set_silently(field: Key, value: Option<&str>, options: &[usize]) -> bool = "setSilently";
        /// Whether the key just pressed moved the value that was set silently.
        fn has_stepped(field: Key) -> bool = "hasStepped";
        /// Fires `input` and `change` for the value that was set silently.
        fn dispatch_change(field: Key) -> IgnoredAny = "dispatchChange";
        /// Submits the form that a field is in, unless its button is disabled. Says whether it did.
        fn submit_form(field: Key) -> bool = "submitForm";

        // The caret and the selection.

        /// Selects a part of the [`edited_text`](Realm::edited_text), and says whether that could be done.
        fn select_range(field: Key, start: usize, end: usize) -> bool = "selectRange";
        /// To the end of the focused field, or of a `part` of the focused editor.
        fn move_caret_to_end(field: Key, part: Option<Key>) -> IgnoredAny = "moveCaretToEnd";
        /// What an editor would copy, or `None` if it leaves copying to the browser. It is not masked.
        fn copy_selection(editor: Key) -> Option<EditedText> = "copySelection";
        /// Offers an editor text as a paste, and says whether it took it.
        fn paste(editor: Key, text: &str) -> bool = "paste";
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct GuardReport {
    pub(crate) delivery: Delivery,
    /// How many keys were pressed in the guarded element.
    pub(crate) keys: usize,
}

/// What became of the input that a guard watched for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Delivery {
    Delivered,
    /// It would have reached another element, and the page was kept from it.
    Stopped,
    /// It reached the page, whose own listener took it before the guard could look.
    Swallowed,
    /// It went where no listener of ours hears it, such as a cross-origin frame.
    Unobservable,
    /// It never reached the page.
    Lost,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Field {
    pub(crate) key: Key,
    pub(crate) kind: FieldKind,
    pub(crate) readonly: bool,
    pub(crate) multiple: bool,
    pub(crate) checked: bool,
    /// The origin of its own frame.
    pub(crate) origin: String,
    /// Whether what was asked about is only a line or a block of this editor.
    pub(crate) is_part: bool,
    /// Whether it only takes the input for an editor that draws the text elsewhere.
    pub(crate) is_proxy: bool,
    /// Whether it holds nothing, not even white space or a picture.
    pub(crate) is_blank: bool,
    /// Whether it is a proxy input that does not say whether it is an editor's or a terminal's.
    pub(crate) may_be_terminal: bool,
    /// Whether what was asked about is in a cell, and has no button or link that a click might work.
    pub(crate) is_cell: bool,
    /// Whether it says that it takes a number.
    pub(crate) is_numeric: bool,
    /// That of its language, if the page names one.
    pub(crate) decimal_mark: Option<char>,
    pub(crate) takes_folder: bool,
    pub(crate) is_in_form: bool,
    /// If it is a section of a date or a box of a code: itself and those after it.
    pub(crate) group: Vec<GroupMember>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct GroupMember {
    pub(crate) key: Key,
    /// Its `aria-valuemax`.
    pub(crate) max: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum FieldKind {
    /// An `input` that takes text.
    Input,
    Textarea,
    /// An editing host for prose.
    Editor,
    /// An editor that may indent, close brackets, and draw only some of its lines.
    CodeEditor,
    /// It acts on each key at once, and has no content to replace or to read back.
    Terminal,
    /// An ARIA spin button that takes digits, such as the month of a date.
    Section,
    /// A native date, time or range, which the arrow keys step.
    Stepped,
    /// An ARIA slider.
    Slider,
    Color,
    /// A checkbox, a switch or a radio button.
    Toggle,
    Select,
    File,
    Other,
}

impl FieldKind {
    /// Whether it has a caret.
    pub(crate) fn takes_text(self) -> bool {
        match self {
            Self::Input
            | Self::Textarea
            | Self::Editor
            | Self::CodeEditor
            | Self::Terminal
            | Self::Section => true,
            Self::Stepped
            | Self::Slider
            | Self::Color
            | Self::Toggle
            | Self::Select
            | Self::File
            | Self::Other => false,
        }
    }
}

/// The element that keys go to.
#[derive(Debug, Deserialize)]
pub(crate) struct Focused {
    pub(crate) key: Key,
    /// Whether it is a cross-origin frame or the host of a closed root, which hides where keys really go.
    pub(crate) opaque: bool,
}

#[derive(Debug, Default, Deserialize)]
pub(crate) struct ReadBack {
    pub(crate) same: bool,
    /// Whether it is an editor that draws only the end of its text, and that end is right.
    pub(crate) partly: bool,
    /// Whether it is the same but for spaces and dashes.
    pub(crate) regrouped: bool,
    /// Whether it holds what it did when it was focused.
    pub(crate) unchanged: bool,
    pub(crate) content: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SliderState {
    pub(crate) now: Option<f64>,
    pub(crate) min: f64,
    pub(crate) max: f64,
    pub(crate) is_vertical: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum OpenPopup {
    None,
    /// Escape would do harm: close a dialog, or take back what was typed.
    ClosesOnBlur,
    ClosesOnEscape,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct EditedText {
    pub(crate) text: String,
    /// Whether there is more, past the limit.
    pub(crate) is_cut: bool,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
pub(crate) struct CaretContext {
    pub(crate) before: String,
    pub(crate) selected: String,
    pub(crate) after: String,
    /// The length of the whole text.
    pub(crate) length: usize,
}
