//! A task as a person has shown it, without their corrections and stray clicks.

mod keys;
mod write;

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use pagehand_sanitize::Sensitivity;
use pagehand_snapshot::Locator;

pub use self::keys::{Focus, KeyUse};
pub use self::write::Line;
use crate::{Button, Modifier, limits};

/// An element that a person has worked.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    /// No other element of any page has it.
    pub id: u64,
    /// It has been checked to find this element alone.
    pub locator: Locator,
    /// The one of the [`typed_texts`](Demonstration::typed_texts) that is a whole item of the element's row.
    pub row_key: Option<String>,
}

/// What a field holds.
#[derive(Clone, PartialEq)]
pub enum Content {
    /// Text, a date, a colour or a slider's number.
    Text(String),
    /// The text of a sensitive field. It is kept only to be masked wherever else it shows.
    Secret(Sensitivity, String),
    /// The labels of a native list's chosen options.
    Options(Vec<String>),
    /// The state of a checkbox, a switch or a radio button.
    Checked(bool),
}

/// How a mouse button was pressed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stroke {
    /// Which button.
    pub button: Button,
    /// 2 for the second click of a double click.
    pub count: u8,
    /// The keys that were held.
    pub modifiers: Vec<Modifier>,
}

/// One thing that a person did.
#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    /// The page on which they began.
    Open(String),
    /// A click on a control.
    Click(Element, Stroke),
    /// A click that may have done nothing: on a text field, on plain text, or on empty space, which is no element.
    PassiveClick(Option<Element>, Stroke),
    /// A change to a field.
    Enter {
        /// The field.
        field: Element,
        /// What it held before this change.
        before: Content,
        /// What it holds now.
        now: Content,
    },
    /// A key that is a [command](KeyUse::Command).
    Press(Option<Element>, String),
    /// Files for the chooser that the last click opened.
    Upload,
    /// The answer to a dialog.
    Answer {
        /// Whether with OK.
        accept: bool,
        /// The answer to a prompt.
        text: Option<String>,
        /// Whether the dialog asked about leaving the page, which it does only on some days.
        is_optional: bool,
    },
    /// The back button.
    Back,
    /// The reload button.
    Reload,
    /// The field that was entered last is gone at the end, and so its form was accepted. With a selector for it.
    Gone(Element, String),
    /// Something that no step can do again, in words for the person.
    Gap(&'static str),
}

/// What a page offers at one moment.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Its address.
    pub url: String,
    /// The ids of the controls that it shows.
    pub controls: HashSet<u64>,
}

/// Collects a person's gestures, and writes the procedure that does the same.
#[derive(Default)]
pub struct Demonstration {
    steps: Vec<Kept>,
    last_id: u64,
    page: Outline,
    /// A passive click and the page before it, until the next gesture tells whether it did anything.
    undecided: Option<(Option<Element>, Stroke, Outline)>,
    /// The last text of each sensitive field. It outlives the field's step.
    secrets: BTreeMap<u64, (Sensitivity, String)>,
}

struct Kept {
    id: u64,
    /// For an upload, the click that opened the chooser.
    gesture: Gesture,
    is_upload: bool,
    /// The page's address before the gesture.
    url: String,
}

const TOO_LONG: &str = "The recording is full, and what came after this is not in it.";

impl Gesture {
    fn element(&self) -> Option<&Element> {
        match self {
            Self::Click(element, _) | Self::Gone(element, _) | Self::Enter { field: element, .. } => {
                Some(element)
            }
            Self::PassiveClick(element, _) | Self::Press(element, _) => element.as_ref(),
            Self::Open(_) | Self::Upload | Self::Answer { .. } | Self::Back | Self::Reload | Self::Gap(_) => {
                None
            }
        }
    }
}

impl Demonstration {
    /// Notes how the page stands before the next gesture, or at the end.
    pub fn see(&mut self, page: Outline) {
        self.page = page;
    }

    /// Adds a gesture, or lets it take back an earlier one.
    pub fn add(&mut self, gesture: Gesture) {
        self.decide(Some(&gesture));
        match gesture {
            Gesture::PassiveClick(element, stroke) => {
                self.undecided = Some((element, stroke, self.page.clone()))
            }
            Gesture::Click(element, stroke) => self.click(element, stroke),
            Gesture::Enter { field, before, now } => self.enter(field, before, now),
            Gesture::Upload => match self.steps.last_mut() {
                Some(last) if matches!(last.gesture, Gesture::Click(..) | Gesture::Press(Some(_), _)) => {
                    last.is_upload = true;
                }
                _ => self.push(Gesture::Gap("Files were given to a field that cannot be found again.")),
            },
            Gesture::Back if self.has_just_followed_a_link() => drop(self.steps.pop()),
            Gesture::Gap(_) if self.steps.last().is_some_and(|last| last.gesture == gesture) => {}
            Gesture::Open(_)
            | Gesture::Press(..)
            | Gesture::Answer { .. }
            | Gesture::Back
            | Gesture::Reload
            | Gesture::Gone(..)
            | Gesture::Gap(_) => self.push(gesture),
        }
    }

    /// The person has stopped.
    pub fn finish(&mut self) {
        self.decide(None);
    }

    /// The last field that was entered before a click or a key, with a selector for it, if its markup names it.
    pub fn last_sent_field(&self) -> Option<(Element, String)> {
        let gestures = self.steps.iter().rev().map(|step| &step.gesture);
        let mut earlier =
            gestures.skip_while(|gesture| !matches!(gesture, Gesture::Click(..) | Gesture::Press(..)));
        let field = earlier.find(|gesture| matches!(gesture, Gesture::Enter { .. }))?.element()?;
        let is_plain = |value: &&String| value.chars().all(|c| c.is_alphanumeric() || "-_.:[] ".contains(c));
        let selector =
            |name| Some(format!("[{name}=\"{}\"]", field.locator.attributes.get(name).filter(is_plain)?));
        Some((field.clone(), ["name", "data-testid", "id"].into_iter().find_map(selector)?))
    }

    /// Removes the step of a [`Line`].
    pub fn remove(&mut self, id: u64) {
        self.steps.retain(|step| step.id != id);
    }

    /// What has been typed into ordinary fields, the latest first.
    pub fn typed_texts(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().rev().filter_map(|step| match &step.gesture {
            Gesture::Enter { now: Content::Text(text), .. } => Some(text.as_str()),
            _ => None,
        })
    }

    /// Keeps a passive click only if it led somewhere, opened what `next` works, or closed what the last step did.
    fn decide(&mut self, next: Option<&Gesture>) {
        let Some((element, stroke, before)) = self.undecided.take() else { return };
        let id_of = |gesture: &Gesture| gesture.element().map(|element| element.id);
        let is_only_in = |one: &Outline, other: &Outline, id: Option<u64>| {
            id.is_some_and(|id| one.controls.contains(&id) && !other.controls.contains(&id))
        };
        let has_opened = before.url != self.page.url
            || is_only_in(&self.page, &before, next.and_then(id_of))
            || matches!(next, Some(Gesture::Upload | Gesture::Answer { .. }));
        let has_closed =
            is_only_in(&before, &self.page, self.steps.last().and_then(|last| id_of(&last.gesture)));
        let gesture = match element {
            _ if !has_opened && !has_closed => return,
            Some(element) => Gesture::Click(element, stroke),
            None if has_opened => {
                Gesture::Gap("A click did something, on an element that cannot be found again.")
            }
            None => Gesture::Press(None, "Escape".to_owned()),
        };
        self.push_at(gesture, before.url);
    }

    fn click(&mut self, element: Element, stroke: Stroke) {
        match self.steps.last_mut().map(|last| &mut last.gesture) {
            Some(Gesture::Click(first, earlier)) if stroke.count > 1 && first.id == element.id => {
                *earlier = stroke
            }
            _ => self.push(Gesture::Click(element, Stroke { count: 1, ..stroke })),
        }
    }

    /// A field's later content replaces its earlier one, unless a step between them may have used that.
    fn enter(&mut self, field: Element, before: Content, now: Content) {
        if let Content::Secret(kind, text) = &now {
            self.secrets.insert(field.id, (*kind, text.clone()));
        }
        let is_entry = |step: &&Kept| matches!(step.gesture, Gesture::Enter { .. });
        let start = self.steps.len() - self.steps.iter().rev().take_while(is_entry).count();
        let earlier = (start..self.steps.len()).find(|&index| {
            self.steps[index].gesture.element().is_some_and(|other| is_same_field(other, &field))
        });
        let Some(index) = earlier else {
            if before != now {
                self.push(Gesture::Enter { field, before, now });
            }
            return;
        };
        let Gesture::Enter { field: first, before: original, now: content } = &mut self.steps[index].gesture
        else {
            return;
        };
        if first.id != field.id {
            *first = field;
        }
        *content = now;
        if original == content {
            self.steps.remove(index);
        }
    }

    /// Whether the last step is a link that led to the present page, so that going back takes it back.
    fn has_just_followed_a_link(&self) -> bool {
        self.steps.last().is_some_and(|last| {
            matches!(&last.gesture, Gesture::Click(link, _) if link.locator.attributes.contains_key("href"))
                && last.url != self.page.url
        })
    }

    fn push(&mut self, gesture: Gesture) {
        self.push_at(gesture, self.page.url.clone());
    }

    fn push_at(&mut self, gesture: Gesture, url: String) {
        if self.steps.len() <= limits::STEPS {
            let gesture = if self.steps.len() == limits::STEPS { Gesture::Gap(TOO_LONG) } else { gesture };
            self.last_id += 1;
            self.steps.push(Kept { id: self.last_id, gesture, is_upload: false, url });
        }
    }
}

/// The radio buttons of one group are one field.
fn is_same_field(one: &Element, other: &Element) -> bool {
    let group = |Element { locator, .. }: &Element| {
        locator.attributes.get("name").filter(|_| locator.role == "radio").cloned()
    };
    one.id == other.id || (group(one).is_some() && group(one) == group(other))
}

/// Hides the content, which may be a password.
impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Content").finish_non_exhaustive()
    }
}

impl fmt::Debug for Demonstration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Demonstration").field("steps", &self.steps.len()).finish_non_exhaustive()
    }
}
