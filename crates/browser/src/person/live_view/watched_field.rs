//! The field that a person is changing while they record, and what it holds.

use std::sync::Arc;

use pagehand_dom_reader::internal::Key;
use pagehand_procedures::internal::demonstration::{Content, Element, Focus, Gesture};

use crate::driver::Locators;
use crate::fault::Result;
use crate::page::Realm;
use crate::page::calls::{Field, FieldKind, ListStage, Mark};

pub(super) struct WatchedField {
    pub(super) focus: Focus,
    realm: Arc<Realm>,
    element: Element,
    kind: FieldKind,
    /// The field and the boxes after it, if it is the first of a row of boxes for a code.
    boxes: Vec<Key>,
    /// Whether the page has passed the focus on to one of those boxes, so that they are one field.
    spans_boxes: bool,
    content: Content,
}

impl WatchedField {
    pub(super) async fn new(
        realm: Arc<Realm>,
        element: Element,
        field: &Field,
        focus: Focus,
        locators: &mut Locators,
    ) -> Result<Self> {
        let boxes =
            field.group.iter().map(|member| member.key).filter(|_| field.kind == FieldKind::Input).collect();
        let content = Content::Text(String::new());
        let mut watched =
            Self { focus, realm, element, kind: field.kind, boxes, spans_boxes: false, content };
        watched.content = watched.read(locators).await?;
        Ok(watched)
    }

    /// Whether keys that go to `focused` still go to this field.
    pub(super) fn follows_focus_to(&mut self, focused: Key) -> bool {
        let is_own = focused.0 == self.element.id;
        self.spans_boxes |= !is_own && self.boxes.contains(&focused);
        is_own || self.boxes.contains(&focused)
    }

    pub(super) async fn read(&self, locators: &mut Locators) -> Result<Content> {
        let key = Key(self.element.id);
        // A page may make a field a password field only once it holds something.
        let sensitivity = match self.content {
            Content::Secret(kind, _) => Some(kind),
            _ => locators.describe(&self.realm, key).await?.sensitivity(),
        };
        let text = match self.kind {
            FieldKind::Select => {
                let options = self.realm.options(key, ListStage::Closed).await?.into_iter();
                let chosen = options.filter(|option| option.mark == Mark::Ticked);
                return Ok(Content::Options(chosen.map(|option| option.label).collect()));
            }
            FieldKind::Editor | FieldKind::CodeEditor | FieldKind::Section => {
                self.realm.edited_text(key).await?.text
            }
            _ => {
                let keys = if self.spans_boxes { &self.boxes[..] } else { &[key] };
                self.realm.field_values(keys).await?.into_iter().map(|(_, value, _)| value).collect()
            }
        };
        Ok(match sensitivity {
            Some(kind) => Content::Secret(kind, text),
            None => Content::Text(text),
        })
    }

    /// The gesture that has led to `now`, unless the field held that already.
    pub(super) fn change_to(&mut self, now: Content) -> Option<Gesture> {
        let now = match (&self.content, now) {
            (Content::Secret(kind, _), Content::Text(text)) => Content::Secret(*kind, text),
            (_, now) => now,
        };
        let before = std::mem::replace(&mut self.content, now.clone());
        (before != now).then(|| Gesture::Enter { field: self.element.clone(), before, now })
    }

    /// The same where the page has moved on before the field could be read, as after the last digit of a code.
    pub(super) fn guess(&mut self, typed: &str) -> Option<Gesture> {
        match &self.content {
            Content::Text(text) | Content::Secret(_, text) => {
                self.change_to(Content::Text(format!("{text}{typed}")))
            }
            Content::Options(_) | Content::Checked(_) => {
                Some(Gesture::Gap("The page moved on before the choice in a list could be read."))
            }
        }
    }

    /// Enter was an edit, unless the field is empty or gone now. Then it has sent what the field held.
    pub(super) fn after_enter(&mut self, now: Option<Content>) -> Option<Gesture> {
        match now {
            Some(now) if now != Content::Text(String::new()) => self.change_to(now),
            _ => {
                self.content = Content::Text(String::new());
                Some(Gesture::Press(Some(self.element.clone()), "Enter".to_owned()))
            }
        }
    }
}
