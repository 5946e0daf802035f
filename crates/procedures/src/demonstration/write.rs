//! From the gestures that were kept to steps, parameters and placeholders.

use pagehand_sanitize::internal::{clip, holds_card_number, quoted};
use pagehand_sanitize::{Error, Secrets, Sensitivity};
use pagehand_snapshot::Locator;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Content, Demonstration, Element, Gesture, Kept};
use crate::mistake::invalid;
use crate::procedure::{check_storable, mask_json};
use crate::recording::storable_url;
use crate::{
    Back, Click, Dialog, Fill, Open, Param, Press, Procedure, Reload, Select, Step, Target, Upload, Wait,
};

/// A shorter secret, such as one digit of a code, would be found in texts that have nothing to do with it.
const MIN_MASKED_CHARS: usize = 4;
/// A shorter text may be a later element's name by chance.
const MIN_ECHO_CHARS: usize = 3;
const MAX_PARAM_NAME_CHARS: usize = 30;
/// Of a name or a value that is shown to the person.
const MAX_SHOWN_CHARS: usize = 80;

/// One step in words, for the person who has shown it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Line {
    /// What [`Demonstration::remove`] takes.
    pub id: u64,
    /// Such as `Fill textbox "Title" with <<title>>`.
    pub text: String,
    /// Whether it is something that no step can do. No procedure is written until it is removed.
    pub is_gap: bool,
}

struct Writer<'a> {
    host_secrets: &'a Secrets,
    /// The host's, and those that the person has typed.
    secrets: Secrets,
    /// Each text that the person has typed into a sensitive field, with its placeholder.
    placeholders: Vec<(String, String)>,
    /// Each with what the person gave for it.
    params: Vec<(Param, String)>,
}

impl Demonstration {
    /// The steps so far, in words.
    pub fn lines(&self, secrets: &Secrets) -> Vec<Line> {
        let mut writer = Writer::new(self, secrets);
        let line = |kept: &Kept| {
            let (step, text) = writer.step(kept);
            Line { id: kept.id, text, is_gap: step.is_none() }
        };
        self.steps.iter().map(line).collect()
    }

    /// The procedure that does the same. It holds no secret, and nothing that was typed.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if a gap is left, or the name, the steps or the parameters are not valid.
    pub fn procedure(&self, name: &str, description: &str, secrets: &Secrets) -> Result<Procedure, Error> {
        let mut writer = Writer::new(self, secrets);
        let mut builder = Procedure::builder(name).description(description);
        for (index, kept) in self.steps.iter().enumerate() {
            let gap =
                || invalid(format!("Step {} cannot be replayed. Remove it, or record again.", index + 1));
            builder = builder.template(writer.step(kept).0.ok_or_else(gap)?);
        }
        for (param, _) in writer.params {
            builder = builder.param(param);
        }
        let procedure = builder.build()?;
        check_storable(&json!(procedure), &writer.secrets).map(|()| procedure)
    }
}

impl<'a> Writer<'a> {
    fn new(demonstration: &Demonstration, host_secrets: &'a Secrets) -> Self {
        let mut writer = Self {
            host_secrets,
            secrets: host_secrets.clone(),
            placeholders: Vec::new(),
            params: Vec::new(),
        };
        // The texts of the steps that are left get the plain names.
        for kept in &demonstration.steps {
            if let Gesture::Enter { now: Content::Secret(kind, text), .. } = &kept.gesture {
                writer.placeholder(*kind, text);
            }
        }
        for (kind, text) in demonstration.secrets.values() {
            writer.placeholder(*kind, text);
        }
        writer
    }

    /// A step as a template, unless it is a gap, and in words.
    fn step(&mut self, kept: &Kept) -> (Option<Value>, String) {
        let element = kept.gesture.element();
        let locator = element.map(|element| element.locator.for_history(&self.secrets)).unwrap_or_default();
        let target = Target::locator(locator.clone());
        // Before the step's own parameter exists, which must not stand in its own target.
        let echoes = element.map(|element| self.echoes(element)).unwrap_or_default();
        let subject = subject_of(&locator, &echoes);
        let (step, words, argument): (Step, _, _) = match &kept.gesture {
            _ if kept.is_upload => {
                let file = self.param("file", format!("The path of a file for {subject}."), "", false);
                let words = format!("Upload {file} to {subject}");
                (Upload::new(target, [""]).into(), words, Some(("paths", json!([file]))))
            }
            Gesture::Open(url) => {
                let url = storable_url(url, &self.secrets);
                (Open::new(&url).into(), format!("Open {}", clip(&url, 2 * MAX_SHOWN_CHARS)), None)
            }
            Gesture::Click(_, stroke) | Gesture::PassiveClick(_, stroke) => {
                let click = Click::new(target).button(stroke.button).count(stroke.count);
                let verb = if stroke.count > 1 { "Double-click" } else { "Click" };
                (click.modifiers(stroke.modifiers.clone()).into(), format!("{verb} {subject}"), None)
            }
            Gesture::Enter { now, .. } => self.entry(&locator, &subject, now),
            Gesture::Press(Some(_), key) => {
                (Press::new(key).target(target).into(), format!("Press {key} in {subject}"), None)
            }
            Gesture::Press(None, key) => (Press::new(key).into(), format!("Press {key}"), None),
            Gesture::Answer { accept, text, is_optional } => {
                let step = Step::from(Dialog::new(*accept));
                let step = if *is_optional { step.optional() } else { step };
                match text.as_deref().map(|text| self.typed("answer", "the page's question", text)) {
                    Some(text) => {
                        (step, format!("Answer the dialog with {text}"), Some(("text", json!(text))))
                    }
                    None => (step, format!("{} the dialog", if *accept { "Accept" } else { "Cancel" }), None),
                }
            }
            Gesture::Back => (Back::new().into(), "Go back".to_owned(), None),
            Gesture::Reload => (Reload::new().into(), "Reload".to_owned(), None),
            Gesture::Gone(_, selector) => {
                // A wait has no locator for a parameter to stand in.
                let step = Step::from(Wait::selector(selector).gone(true));
                return (
                    Some(mask_json(&step.to_template(&[]), &self.secrets)),
                    format!("Check that {subject} is gone"),
                );
            }
            Gesture::Upload => return (None, "Files were given to no field.".to_owned()),
            Gesture::Gap(words) => return (None, (*words).to_owned()),
        };
        let mut template = mask_json(&step.to_template(&[]), &self.secrets);
        for (part, placeholder) in echoes {
            template["locator"][part] = placeholder.into();
        }
        if let Some((key, value)) = argument {
            template[key] = value;
        }
        (Some(template), words)
    }

    /// The step that gives a field its content, the same in words, and the argument that is a template.
    fn entry(
        &mut self,
        locator: &Locator,
        subject: &str,
        content: &Content,
    ) -> (Step, String, Option<(&'static str, Value)>) {
        let target = Target::locator(locator.clone());
        let names = [Some(&locator.label), Some(&locator.name), locator.attributes.get("name")];
        let name = names.into_iter().flatten().find(|name| name.contains(char::is_alphanumeric));
        let name = name.map_or("value", String::as_str);
        let value = match content {
            Content::Checked(is_checked) => {
                let words = format!("{} {subject}", if *is_checked { "Check" } else { "Uncheck" });
                return (Fill::new(target, is_checked.to_string()).into(), words, None);
            }
            Content::Options(labels) => {
                let labels: Vec<_> =
                    labels.iter().map(|label| self.secrets.mask(label).into_owned()).collect();
                let (step, chosen) = (Select::new(target, &labels).into(), shown(&labels.join(", ")));
                let [label] = labels.as_slice() else {
                    return (step, format!("Choose {chosen} in {subject}"), None);
                };
                let option = self.param(name, format!("The option to choose in {subject}."), label, true);
                return (
                    step,
                    format!("Choose {option} ({chosen}) in {subject}"),
                    Some(("options", json!([option]))),
                );
            }
            Content::Text(text) | Content::Secret(_, text) if text.is_empty() => {
                return (Fill::new(target, "").into(), format!("Clear {subject}"), None);
            }
            Content::Secret(kind, text) => self.placeholder(*kind, text),
            Content::Text(text) => self.typed(name, subject, text),
        };
        (Fill::new(target, "").into(), format!("Fill {subject} with {value}"), Some(("value", json!(value))))
    }

    /// What stands for a text in an ordinary field: a secret's placeholder if it is one, and else a new parameter.
    fn typed(&mut self, name: &str, subject: &str, text: &str) -> String {
        let masked = self.secrets.mask(text).into_owned();
        if holds_card_number(text) {
            self.placeholder(Sensitivity::Card, text)
        } else if masked != text && is_placeholder(&masked) {
            masked
        } else {
            let is_date = text.split('-').map(str::len).eq([4, 2, 2]) && !text.contains(char::is_alphabetic);
            let format = if is_date { ", as YYYY-MM-DD" } else { "" };
            self.param(name, format!("What to enter in {subject}{format}."), text, false)
        }
    }

    /// The host's own name for a secret that it knows, and else one that says what kind it is.
    fn placeholder(&mut self, kind: Sensitivity, text: &str) -> String {
        let masked = self.host_secrets.mask(text);
        if masked != text && is_placeholder(&masked) {
            return masked.into_owned();
        }
        if let Some((_, placeholder)) = self.placeholders.iter().find(|(known, _)| known == text) {
            return placeholder.clone();
        }
        let stem = match kind {
            Sensitivity::OneTimeCode => "$code",
            Sensitivity::Card => "$card",
            _ => "$password",
        };
        let placeholder = first_free(stem, |name| self.placeholders.iter().any(|(_, taken)| taken == name));
        if text.chars().count() >= MIN_MASKED_CHARS {
            self.secrets = self.secrets.clone().also_masking(&placeholder, [text]);
        }
        if !text.is_empty() {
            self.placeholders.push((text.to_owned(), placeholder.clone()));
        }
        placeholder
    }

    /// Declares a parameter that is named after `words`, and gives its placeholder.
    fn param(&mut self, words: &str, description: String, given: &str, is_default: bool) -> String {
        let words = words.to_lowercase();
        let words: Vec<_> =
            words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem: String = words.join("_").chars().take(MAX_PARAM_NAME_CHARS).collect();
        let name =
            first_free(stem.trim_end_matches('_'), |name| self.params.iter().any(|(it, _)| it.name == name));
        let param = if is_default { Param::with_default(&name, given) } else { Param::required(&name) };
        self.params.push((param.description(description), given.to_owned()));
        format!("<<{name}>>")
    }

    /// The parts of a locator that repeat what was typed earlier, as a search's result does, each with its parameter.
    /// Left as they are, they would find the recorded record in a run for another.
    fn echoes(&self, element: &Element) -> Vec<(&'static str, String)> {
        let Element { locator, row_key, .. } = element;
        let param_for = |text: &str| {
            let is_it = |given: &str| given.trim().to_lowercase() == text.trim().to_lowercase();
            let (param, _) = self.params.iter().rfind(|(param, given)| param.required && is_it(given))?;
            (text.chars().count() >= MIN_ECHO_CHARS).then(|| format!("<<{}>>", param.name))
        };
        // A button's or a field's name is the page's own word, whatever was typed.
        let may_be_echo = !matches!(&*locator.role, "button" | "textbox" | "searchbox" | "combobox");
        let name = param_for(&locator.name).filter(|_| may_be_echo);
        let is_in_context = |key: &&str| locator.context.to_lowercase().contains(&key.trim().to_lowercase());
        let context = row_key.as_deref().filter(is_in_context).and_then(param_for);
        [("name", name), ("context", context)]
            .into_iter()
            .filter_map(|(part, it)| Some((part, it?)))
            .collect()
    }
}

/// An element in words, such as `button "Delete" in "INV-204"`.
fn subject_of(locator: &Locator, echoes: &[(&str, String)]) -> String {
    let part = |name: &str, text: &str| match echoes.iter().find(|(part, _)| *part == name) {
        Some((_, placeholder)) => Some(placeholder.clone()),
        None => (!text.is_empty()).then(|| shown(text)),
    };
    let context = part("context", &locator.context).map(|context| format!("in {context}"));
    [Some(locator.role.clone()), part("name", &locator.name), context]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

fn shown(text: &str) -> String {
    quoted(&clip(text, MAX_SHOWN_CHARS))
}

fn is_placeholder(text: &str) -> bool {
    text.strip_prefix('$').is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

/// `stem`, or else `stem_2`, `stem_3` and so on.
fn first_free(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
