//! Tells what each input of a person is aimed at, while they record. The page is asked before it gets the input, which
//! may leave it.

use std::sync::Arc;

use pagehand_dom_reader::internal::Key;
use pagehand_procedures::internal::demonstration::{
    Content, Demonstration, Element, Focus, Gesture, KeyUse, Outline, Stroke,
};
use pagehand_procedures::{Button, Modifier};
use pagehand_snapshot::EntryState;
use pagehand_snapshot::internal::{Description, Mention};

use super::watched_field::WatchedField;
use crate::config::Config;
use crate::driver::Locators;
use crate::fault::Result;
use crate::page::calls::{Field, FieldKind, Focused, FrameAnswer};
use crate::page::{Point, Realm, Tab};
use crate::person::chooser::OpenChooser;
use crate::person::page_calls::in_time;
use crate::person::{Input, Modifiers, Phase};

/// A button that comes up further than this from where it went down has dragged, in CSS pixels.
const MAX_CLICK_TRAVEL: f64 = 16.0;

const OUT_OF_REACH: Gesture =
    Gesture::Gap("Input went into a frame of another site, or a closed shadow root.");
const NOT_READY: Gesture = Gesture::Gap("Input came while the page was loading or busy.");
const NO_LOCATOR: Gesture = Gesture::Gap("Input went to an element that cannot be found again.");
const DRAG: Gesture = Gesture::Gap("Dragging is not recorded.");
const LOOSE_KEYS: Gesture = Gesture::Gap("Characters that are typed outside a field are not recorded.");

pub(super) struct Gestures {
    pub(super) demonstration: Demonstration,
    locators: Locators,
    /// The field that the person is changing.
    field: Option<WatchedField>,
    /// Where a mouse button is down, and what that is if it comes up there.
    press: Option<(Point, Gesture)>,
}

/// An element that is about to get input.
struct Receiver {
    realm: Arc<Realm>,
    description: Description,
    /// The element itself, the field that it stands for, or the editor that it is a part of.
    field: Field,
    /// `None` if no locator finds it.
    element: Option<Element>,
}

impl Gestures {
    /// Begins on the page that `url` has led to.
    pub(super) fn new(config: &Arc<Config>, url: String) -> Self {
        let mut demonstration = Demonstration::default();
        demonstration.add(Gesture::Open(url));
        Self { demonstration, locators: Locators::new(config), field: None, press: None }
    }

    /// Notes an input, and passes it on.
    pub(super) async fn deliver(&mut self, tab: &Tab, input: Input) {
        let dialog = tab.state().read(|state| Some(state.dialog.as_ref()?.kind.clone()));
        match (&input, dialog.as_deref()) {
            (Input::Dialog { accept, text }, Some(kind)) if kind != "alert" => {
                let text = text.clone().filter(|_| *accept && kind == "prompt");
                self.demonstration.add(Gesture::Answer {
                    accept: *accept,
                    text,
                    is_optional: kind == "beforeunload",
                });
            }
            (&Input::Mouse { phase: Phase::Up, x, y, .. }, _) => {
                self.release(Point { x, y });
                input.deliver(tab).await;
                return self.note_content(tab, "").await;
            }
            // The page takes no other input while it has a dialog open.
            (_, Some(_)) => {}
            (&Input::Mouse { phase: Phase::Down, x, y, button, clicks, modifiers, .. }, None) => {
                let button = [Button::Left, Button::Middle, Button::Right].get(usize::from(button));
                if let Some(&button) = button {
                    let stroke = Stroke { button, count: clicks.clamp(1, 3), modifiers: held(modifiers) };
                    self.press(tab, Point { x, y }, stroke).await;
                }
            }
            (Input::Key { down: true, key, modifiers, .. }, None) => {
                let (key, modifiers) = (key.clone(), held(*modifiers));
                let typed = if key.chars().count() == 1 { key.as_str() } else { "" };
                return self.type_in(tab, input, &key, &modifiers, typed).await;
            }
            (Input::Text { text } | Input::Paste { text }, None) => {
                let typed = text.clone();
                // To the rules, a text is as any character is.
                return self.type_in(tab, input, "a", &[], &typed).await;
            }
            (Input::Back | Input::Reload, None) => {
                self.look_again(tab).await;
                self.demonstration.add(if input == Input::Back { Gesture::Back } else { Gesture::Reload });
            }
            (_, None) => {}
        }
        input.deliver(tab).await;
    }

    /// Gives a field the person's choice from a card, and notes it. Returns false if the page has refused it.
    pub(super) async fn choose(&mut self, tab: &Tab, open: &OpenChooser, value: &str) -> bool {
        let gap = match open.realm.parent() {
            Some(_) => Some(OUT_OF_REACH),
            None => in_time(tab, self.watch_key(tab, open.field)).await.unwrap_or(Some(NOT_READY)),
        };
        if !open.choose(value).await {
            return false;
        }
        // The choice may have led to another page, so the field is not read.
        let option =
            value.parse::<usize>().ok().and_then(|index| open.content["options"][index]["label"].as_str());
        let now = match option {
            Some(label) => Content::Options(vec![label.to_owned()]),
            None => Content::Text(value.to_owned()),
        };
        if let Some(gesture) = gap.or_else(|| self.field.as_mut()?.change_to(now)) {
            self.demonstration.add(gesture);
        }
        true
    }

    /// Shows the demonstration how the page stands, for a gesture that has no target.
    async fn look_again(&mut self, tab: &Tab) {
        self.field = None;
        if in_time(tab, self.look(tab)).await.is_none() {
            self.demonstration.see(Outline { url: tab.url(), ..Outline::default() });
        }
    }

    /// Ends the demonstration. If the last form has gone by now, a replay checks that it does so too.
    pub(super) async fn finish(&mut self, tab: Option<&Tab>) {
        if let Some(tab) = tab {
            self.look_again(tab).await;
        }
        self.demonstration.finish();
        let Some((tab, (field, selector))) = tab.zip(self.demonstration.last_sent_field()) else { return };
        let is_shown = async { self.locators.shows(&*tab.enter_main_frame().await?, &selector).await };
        if in_time(tab, is_shown).await == Some(false) {
            self.demonstration.add(Gesture::Gone(field, selector));
        }
    }

    async fn press(&mut self, tab: &Tab, point: Point, stroke: Stroke) {
        self.field = None;
        // The first click of two may be leading to another page.
        let unanswered = (stroke.count == 1).then_some(NOT_READY);
        let gesture = in_time(tab, self.click_at(tab, point, stroke)).await.unwrap_or(unanswered);
        self.press = gesture.map(|gesture| (point, gesture));
    }

    fn release(&mut self, point: Point) {
        let Some((start, gesture)) = self.press.take() else { return };
        let has_dragged = (point.x - start.x).hypot(point.y - start.y) > MAX_CLICK_TRAVEL;
        match gesture {
            // The person has selected some of a field's text.
            Gesture::PassiveClick(Some(field), _) if has_dragged && field.locator.role == "textbox" => {}
            _ if has_dragged => self.demonstration.add(DRAG),
            gesture => self.demonstration.add(gesture),
        }
    }

    /// What a click would be. On a field that the pointer sets it is nothing, and that field is watched.
    async fn click_at(&mut self, tab: &Tab, point: Point, stroke: Stroke) -> Result<Option<Gesture>> {
        let realm = self.look(tab).await?;
        let receiver = match realm.clicked_element(point).await? {
            FrameAnswer::InFrame(_) => return Ok(Some(OUT_OF_REACH)),
            FrameAnswer::Here(None) => return Ok(Some(Gesture::PassiveClick(None, stroke))),
            FrameAnswer::Here(Some(key)) => self.receiver(tab, realm, key).await?,
        };
        let is_active =
            receiver.description.is_control() && !receiver.description.entry().is(EntryState::Disabled);
        Ok(match receiver.kind() {
            _ if !is_active => Some(Gesture::PassiveClick(receiver.element, stroke)),
            FieldKind::Toggle if stroke.button == Button::Left => Some(receiver.flip()),
            FieldKind::Toggle | FieldKind::Slider | FieldKind::Other => {
                Some(receiver.element.map_or(NO_LOCATOR, |element| Gesture::Click(element, stroke)))
            }
            FieldKind::Select | FieldKind::Stepped | FieldKind::Color => self.watch(receiver).await?,
            // Its arrows step the number.
            FieldKind::Input if receiver.description.input_type() == "number" => self.watch(receiver).await?,
            FieldKind::Input
            | FieldKind::Textarea
            | FieldKind::Editor
            | FieldKind::CodeEditor
            | FieldKind::Terminal
            | FieldKind::Section
            | FieldKind::File => Some(Gesture::PassiveClick(receiver.element, stroke)),
        })
    }

    /// Passes on a key or a text. `typed` is what it would add to a field.
    async fn type_in(&mut self, tab: &Tab, input: Input, key: &str, held: &[Modifier], typed: &str) {
        if KeyUse::of(key, held, Focus::Field) == KeyUse::Ignored {
            self.field.take_if(|_| key == "Tab");
            return input.deliver(tab).await;
        }
        let gesture = in_time(tab, self.key_gesture(tab, key, held)).await.unwrap_or(Some(NOT_READY));
        input.deliver_and_wait(tab).await;
        match (gesture, &mut self.field) {
            (Some(gesture), _) => {
                self.field = None;
                self.demonstration.add(gesture);
            }
            (None, Some(field)) if key == "Enter" => {
                let now = in_time(tab, field.read(&mut self.locators)).await;
                // As in a chat, where Enter sends the text and empties the field.
                if let Some(gesture) = field.after_enter(now) {
                    self.demonstration.add(gesture);
                }
            }
            (None, _) => self.note_content(tab, typed).await,
        }
    }

    /// The step that a key is. For a key that edits there is none, and its field is watched.
    async fn key_gesture(&mut self, tab: &Tab, key: &str, held: &[Modifier]) -> Result<Option<Gesture>> {
        let focused = tab.enter_main_frame().await?.focused_element().await?;
        if let (Some(field), Some(focused)) = (&mut self.field, &focused)
            && field.follows_focus_to(focused.key)
            && KeyUse::of(key, held, field.focus) == KeyUse::Edit
        {
            return Ok(None);
        }
        self.field = None;
        let realm = self.look(tab).await?;
        let receiver = match focused {
            Some(Focused { opaque: true, .. }) => return Ok(Some(OUT_OF_REACH)),
            Some(Focused { key, .. }) => Some(self.receiver(tab, realm, key).await?),
            None => None,
        };
        let focus = receiver.as_ref().map_or(Focus::Page, Receiver::focus);
        Ok(match (KeyUse::of(key, held, focus), receiver) {
            (KeyUse::Edit, Some(receiver)) => self.watch(receiver).await?,
            (KeyUse::Flip, Some(receiver)) => Some(receiver.flip()),
            (KeyUse::Command(chord), receiver) => {
                let target = receiver.filter(|_| focus != Focus::Page).and_then(|receiver| receiver.element);
                Some(Gesture::Press(target, chord))
            }
            (KeyUse::Loose, _) => Some(LOOSE_KEYS),
            (KeyUse::Ignored | KeyUse::Edit | KeyUse::Flip, _) => None,
        })
    }

    /// Notes what the watched field holds now.
    async fn note_content(&mut self, tab: &Tab, typed: &str) {
        let Some(field) = &mut self.field else { return };
        let gesture = match in_time(tab, field.read(&mut self.locators)).await {
            Some(now) => field.change_to(now),
            None => field.guess(typed),
        };
        if let Some(gesture) = gesture {
            self.demonstration.add(gesture);
        }
    }

    /// Surveys the page, and shows the demonstration how it stands.
    async fn look(&mut self, tab: &Tab) -> Result<Arc<Realm>> {
        let realm = tab.enter_main_frame().await?;
        realm.refresh_cdp_facts().await?;
        let controls = realm.shown_controls(&realm.layout_revision().await?).await?;
        self.demonstration
            .see(Outline { url: tab.url(), controls: controls.iter().map(|key| key.0).collect() });
        Ok(realm)
    }

    async fn receiver(&mut self, tab: &Tab, realm: Arc<Realm>, key: Key) -> Result<Receiver> {
        let field = realm.field(key).await?;
        let description = self.locators.describe(&realm, key).await?;
        let is_in_row = |text: &&str| description.mention_in_record(text) == Some(Mention::Items);
        let row_key = self.demonstration.typed_texts().find(is_in_row).map(str::to_owned);
        let locator = self.locators.checked(tab, &realm, &description).await?;
        let element = locator.map(|locator| Element { id: key.0, locator, row_key });
        Ok(Receiver { realm, description, field, element })
    }

    async fn watch_key(&mut self, tab: &Tab, field: Key) -> Result<Option<Gesture>> {
        let realm = self.look(tab).await?;
        let receiver = self.receiver(tab, realm, field).await?;
        self.watch(receiver).await
    }

    /// Watches a field from now on, or gives the gap that its changes leave.
    async fn watch(&mut self, receiver: Receiver) -> Result<Option<Gesture>> {
        let focus = receiver.focus();
        let Some(element) = receiver.element else { return Ok(Some(NO_LOCATOR)) };
        let watching = WatchedField::new(receiver.realm, element, &receiver.field, focus, &mut self.locators);
        self.field = Some(watching.await?);
        Ok(None)
    }
}

impl Receiver {
    /// An element that only has a field in it is no field itself.
    fn kind(&self) -> FieldKind {
        if self.field.key == self.description.key() { self.field.kind } else { FieldKind::Other }
    }

    fn focus(&self) -> Focus {
        match self.kind() {
            FieldKind::Input if self.description.input_type() == "number" => Focus::Number,
            FieldKind::Input => Focus::Line,
            FieldKind::Textarea
            | FieldKind::Editor
            | FieldKind::CodeEditor
            | FieldKind::Section
            | FieldKind::Stepped
            | FieldKind::Color
            | FieldKind::Select => Focus::Field,
            FieldKind::Toggle => Focus::Toggle,
            _ if !self.description.is_control() => Focus::Page,
            FieldKind::Terminal | FieldKind::Slider | FieldKind::File | FieldKind::Other => Focus::Control,
        }
    }

    fn flip(self) -> Gesture {
        let Some(field) = self.element else { return NO_LOCATOR };
        let was = self.field.checked;
        let now = !was || field.locator.role.ends_with("radio");
        Gesture::Enter { field, before: Content::Checked(was), now: Content::Checked(now) }
    }
}

fn held(Modifiers { alt, control, meta, shift }: Modifiers) -> Vec<Modifier> {
    let all = [
        (alt, Modifier::Alt),
        (control, Modifier::Control),
        (meta, Modifier::Meta),
        (shift, Modifier::Shift),
    ];
    all.into_iter().filter_map(|(is_held, modifier)| is_held.then_some(modifier)).collect()
}
