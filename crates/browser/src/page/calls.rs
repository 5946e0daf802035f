//! The seam between Rust and the page scripts: one typed method for each entry of their `calls` object.
//!
//! Calls that only look are methods of [`Realm`]. Those that the page can notice are methods of [`Input`],
//! and so need the policy's consent. Each is sent at once, whether or not its future is awaited.

mod answers;
pub(super) mod scripts;
#[cfg(test)]
mod typescript;

use std::collections::BTreeMap;

use pagehand_dom_reader::internal::{FieldValue, Key, OverviewCapture, Scope, Scroll};
use pagehand_dom_reader::{Capture, Rect};
use pagehand_procedures::Direction;
use pagehand_snapshot::internal::{Activity, Ticket};
use serde::de::IgnoredAny;
use serde_json::json;

pub(crate) use self::answers::*;
use super::realm::Handles;
use super::{Input, LayoutRevision, Point, Realm};
use crate::fault::Result;

/// Each line is `fn method(arguments) -> Answer = "entry of calls";`. The entry gets the arguments in their order, and
/// then the nodes whose handles follow a semicolon.
macro_rules! calls {
    (
        impl Realm {$(
            $(#[$doc:meta])*
            fn $method:ident($($argument:ident: $kind:ty),* $(; $nodes:ident)?) -> $answer:ty = $name:literal;
        )*}
        impl Input {$(
            $(#[$input_doc:meta])*
            fn $input_method:ident($($input_argument:ident: $input_kind:ty),*) -> $input_answer:ty = $input_name:literal;
        )*}
    ) => {
        impl Realm {$(
            $(#[$doc])*
            pub(crate) fn $method(
                &self,
                $($argument: $kind,)*
                $($nodes: Handles)?
            ) -> impl Future<Output = Result<$answer>> + use<> {
                self.call($name, json!([$($argument),*]), Handles::new()$(.into_iter().chain($nodes).collect())?)
            }
        )*}

        impl Input {$(
            $(#[$input_doc])*
            pub(crate) fn $input_method(
                &self,
                realm: &Realm,
                $($input_argument: $input_kind),*
            ) -> impl Future<Output = Result<$input_answer>> + use<> {
                realm.call($input_name, json!([$($input_argument),*]), Handles::new())
            }
        )*}

        /// Each entry's name and signature, from which `generated/protocol.d.ts` is made.
        #[cfg(test)]
        pub(super) const SIGNATURES: &[(&str, &str)] = &[
            $(($name, stringify!(fn $method($($argument: $kind,)* $($nodes: Handles)?) -> $answer)),)*
            $(($input_name, stringify!(fn $input_method($($input_argument: $input_kind),*) -> $input_answer)),)*
        ];
    };
}

mod fields;

pub(crate) use self::fields::*;

calls! {
    impl Realm {
        // Capturing.

        /// What a reply shows of a new page. `None` for a document with no body.
        fn overview(characters: usize, entries: usize, layout: &LayoutRevision) -> Option<OverviewCapture> = "overview";
        /// A capture without the values of fields. The last survey is reused if `layout` shows that it holds.
        ///
        /// With `is_view`, a text has its controls in it.
        fn capture(scope: &Scope, layout: &LayoutRevision, is_view: bool) -> Capture = "capture";
        /// What these fields hold.
        fn field_values(keys: &[Key]) -> Vec<FieldValue> = "fieldValues";
        /// Those of these elements that have left the page.
        fn detached(keys: &[Key]) -> Vec<Key> = "detached";
        /// Computes the style and layout that are due.
        fn flush_layout() -> IgnoredAny = "flushLayout";
        fn text_revision_at(layout: &LayoutRevision) -> Option<u64> = "textRevisionAt";
        /// The file that the document is the viewer of, unless it has more than `max_bytes`.
        fn fetch_pdf(max_bytes: usize) -> FetchedPdf = "fetchPdf";
        /// The source of the file that a viewer shows, unless that is a PDF.
        fn xml_source() -> Option<String> = "xmlSource";
        fn parent_of(key: Key) -> Option<Key> = "parentOf";
        /// That of the page's language, if the page names one.
        fn decimal_mark() -> Option<char> = "decimalMark";

        /// All that a selector finds in any root, with these attributes. Past `limit`, only how many they are.
        fn capture_matches(selector: &str, attributes: &[String], limit: usize) -> CapturedMatches = "captureMatches";

        /// Those of `keys` that lie in the smallest record or section around one of the elements `words`.
        fn keys_within(keys: &[Key], words: &[Key]) -> Vec<Key> = "keysWithin";
        /// Those of `keys` that lie under one of these headers.
        fn keys_under(keys: &[Key], headers: &[Key]) -> Vec<Key> = "keysUnder";
        /// The cells in the rows of `keys`, under these headers.
        fn cells_at(keys: &[Key], headers: &[Key]) -> Vec<Key> = "cellsAt";

        // What only CDP can see.

        /// Tells the collector which nodes have these backend ids.
        fn add_listening_nodes(ids: &[i64]; nodes) -> IgnoredAny = "addListeningNodes";
        /// Tells the collector the backend ids of all nodes that listen for clicks.
        fn set_listening_nodes(ids: &[i64]) -> IgnoredAny = "setListeningNodes";
        /// Tells the collector of the closed shadow roots that hold these nodes.
        fn add_closed_roots(; nodes) -> IgnoredAny = "addClosedRoots";
        /// Elements that look empty yet take up room, and so may host a closed root. Each is named once.
        fn empty_hosts() -> Vec<Key> = "emptyHosts";
        /// How many children the shadow roots that the collector knows have.
        fn count_shadow_children(expected: i64) -> i64 = "countShadowChildren";

        // Before and after an action.

        /// Remembers the page, starts to note the work that it begins, and says what it has done since the last
        /// action.
        fn begin_action(layout: &LayoutRevision, is_wait: bool) -> BetweenCalls = "beginAction";
        /// Lets the page draw a frame and run its tasks, and says what it is still doing.
        fn activity(has_just_loaded: bool) -> Activity = "activity";
        /// Whether the page has no timer, animation, worker or work of the browser's under way.
        fn is_at_rest() -> bool = "isAtRest";
        /// What has changed since [`begin_action`](Self::begin_action). With `must_be_quiet`, the page must not have
        /// changed since the last [`activity`](Self::activity).
        fn report(includes_viewport: bool, layout: &LayoutRevision, must_be_quiet: bool) -> Report = "report";
        /// The text that has appeared since this was last asked.
        fn take_appearances() -> Appearances = "takeAppearances";
        /// Forgets what has appeared, and starts to note what does.
        fn restart_appearances() -> IgnoredAny = "restartAppearances";
        /// Whether what a selector finds reads differently than before the last action that was no wait.
        fn has_text_changed(selector: &str, layout: &LayoutRevision) -> bool = "hasTextChanged";
        fn end_action() -> IgnoredAny = "endAction";
        /// Resolves once the page has drawn a frame.
        fn next_frame() -> IgnoredAny = "nextFrame";
        /// Resolves once the page has drawn two frames, so that the first is on the screen.
        fn next_paint() -> IgnoredAny = "nextPaint";

        /// Whether a field holds input that has been neither sent nor taken back.
        fn has_unsent_input() -> bool = "hasUnsentInput";

        // Geometry.

        /// The control, or else the element, at a point of the viewport.
        fn element_at(point: Point) -> Option<Key> = "elementAt";
        /// The key that works a control which is there for screen readers alone, and has no room for a pointer.
        fn screen_reader_key(key: Key) -> Option<String> = "screenReaderKey";
        /// Carries a point from a cross-origin frame's viewport into this one, whatever lies over the frame.
        fn point_from_frame(frame: Key, point: Point) -> Point = "pointFromFrame";
        /// Where an element's middle would be if nothing were scrolled.
        fn document_position(key: Key) -> Point = "documentPosition";
        /// Reading needs this too, so it is no input.
        fn scroll_into_view(key: Key) -> IgnoredAny = "scrollIntoView";
        /// The scroller in or around an element. With no element: an open dialog's, the page's, or the largest.
        fn find_scroller(key: Option<Key>, horizontal: bool) -> Scroller = "findScroller";
        fn scroll_position(scroller: Key) -> Scroll = "scrollPosition";
        /// Those of `keys` that `container` holds.
        fn contained(container: Key, keys: &[Key]) -> Vec<Key> = "contained";

        /// What may move by the wheel alone, in or around an element and short of `scroller`.
        fn find_wheel_panel(key: Option<Key>, scroller: Option<Key>) -> Option<Key> = "findWheelPanel";
        /// What the wheel has done to a panel since [`Input::watch_wheel`].
        fn wheel_effect(panel: Key, horizontal: bool) -> WheelEffect = "wheelEffect";
        /// Whether an element lies in the part of a panel that shows.
        fn shows_in_panel(panel: Key, key: Key) -> bool = "showsInPanel";
        /// Whether the page has accepted what was dragged over it since [`Input::watch_drop`].
        fn accepts_drop() -> bool = "acceptsDrop";

        /// How many of the screen's pixels one CSS pixel takes.
        fn device_scale() -> f64 = "deviceScale";
        /// What a screenshot of a part of the viewport would show. With `wants_text`, all text too, which is not masked.
        fn drawn_content(area: Rect, wants_text: bool) -> DrawnContent = "drawnContent";

        // Lists of options.

        fn options(list: Key, stage: ListStage) -> Vec<ListOption> = "options";
        /// The one control that plain words stand before, as its caption, unless that is a button or a link.
        fn control_after(words: Key) -> Option<Key> = "controlAfter";
        /// The suggestions of an input's `datalist`, or `None` if it has none.
        fn suggestions(field: Key) -> Option<Vec<ListOption>> = "suggestions";
        /// What an ARIA list displays of its choices, and how these options are marked now.
        fn display_of(list: Key, options: &[Key]) -> Display = "displayOf";
        /// Whether an ARIA list's popup is open.
        fn is_list_open(list: Key) -> bool = "isListOpen";
        /// Whether Escape would close a list's popup and no dialog around it.
        fn escape_closes_list_only(list: Key) -> bool = "escapeClosesListOnly";

        // Picking, and typing by hand.

        /// Remembers password fields as they are typed in, since a "show" button may turn them into plain ones.
        /// Stops noting the text that appears.
        fn begin_handoff() -> IgnoredAny = "beginHandoff";
        fn begin_pick(ticket: Ticket, prompt: &str, max: usize) -> IgnoredAny = "beginPick";
        /// The field whose native list or picker is open.
        fn open_chooser(clicked: Option<Point>) -> FrameAnswer<Option<NativeChooser>> = "openChooser";
        /// Sets such a field for a person, and says whether it took the value.
        #[cfg_attr(not(feature = "live-view"), expect(dead_code, reason = "only a live view offers a choice"))]
        fn choose(field: Key, value: &str) -> bool = "choose";
        /// Sends the focused element a paste, and says whether the page took it.
        fn paste_for_person(text: &str) -> FrameAnswer<bool> = "pasteForPerson";
        /// Surveys the page, and gives the controls that it shows.
        #[cfg_attr(not(feature = "live-view"), expect(dead_code, reason = "only a live view records"))]
        fn shown_controls(layout: &LayoutRevision) -> Vec<Key> = "shownControls";
        /// What a person's click at a point would work, as of the last survey.
        #[cfg_attr(not(feature = "live-view"), expect(dead_code, reason = "only a live view records"))]
        fn clicked_element(point: Point) -> FrameAnswer<Option<Key>> = "clickedElement";
        /// Waits for the person's step after the first `known`, or for the end of the pick.
        fn next_pick(ticket: Ticket, known: usize) -> Option<PickStep> = "nextPick";
        fn show_pick_overlay(shown: bool) -> IgnoredAny = "showPickOverlay";
        fn end_pick(ticket: Ticket) -> IgnoredAny = "endPick";
        /// A picked element without anything private: with all of its text, and with only that in view.
        fn capture_picked(key: Key) -> [Capture; 2] = "capturePicked";
        /// The elements that a reference may mean: that at its path first, then those that hold `word`.
        fn reference_candidates(path: &str, word: &str) -> Candidates = "referenceCandidates";
        fn screenshot_area(key: Key, margin: u32) -> ScreenshotArea = "screenshotArea";
        /// What a picture of a part of the viewport would show that it must not.
        fn private_content_in(area: Rect, wants_text: bool) -> PrivateContent = "privateContentIn";
    }

    impl Input {
        /// Lets the input that follows paste only `copy`, a text for each media type, until the guard is released.
        fn own_clipboard(copy: &BTreeMap<String, String>) -> IgnoredAny = "ownClipboard";

        // The pointer.

        /// Scrolls an element into view, and finds a point of its realm's viewport that hits it: on `words`, if it
        /// shows them.
        fn hit_point(key: Key, words: Option<&str>, options: HitOptions) -> HitTest = "hitPoint";
        /// Carries a point from a cross-origin frame's viewport into this one, unless something covers it.
        fn hit_point_from_frame(frame: Key, point: Point) -> HitTest = "hitPointFromFrame";
        /// Scrolls an element into view, and gives that point of it, or the middle of what shows, whatever lies over it.
        fn visible_point(key: Key, offset: Option<Point>) -> Point = "visiblePoint";
        /// Scrolls to the nearest thing around an element that the pointer can reach, and gives a point on it.
        fn hover_point_around(key: Key) -> Option<Point> = "hoverPointAround";
        /// Notes what a panel shows, and keeps the wheel from scrolling what is around it.
        fn watch_wheel(panel: Key, horizontal: bool) -> WheelPanel = "watchWheel";
        /// Starts to watch a drag in an element's frame, and keeps the browser from opening what is dropped.
        fn watch_drop(key: Key) -> IgnoredAny = "watchDrop";
        /// Says whether the scroller moved.
        fn scroll(scroller: Key, to: Direction) -> bool = "scroll";
        fn scroll_by_views(scroller: Key, views: f64) -> bool = "scrollByViews";
    }
}
