//! Choosing options: in a native list, or in an ARIA one by opening it and clicking.

mod aria;

use pagehand_dom_reader::internal::Key;
use pagehand_procedures::Select;
use pagehand_sanitize::internal::{quoted, scrub_line};
use pagehand_sanitize::{Draft, Error, ErrorKind, Untrusted};
use pagehand_snapshot::internal::{Purpose, best_option};
use serde::Deserialize;
use serde_json::json;

use super::Driver;
use super::effects::sent;
use super::fill::{Field, Kind};
use super::pointer::Intent;
use super::resolve::Element;
use crate::fault::{Fault, Result};
use crate::output::Outcome;

const MAX_LISTED: usize = 40;

#[derive(Clone, Deserialize)]
struct Choice {
    /// None in a native list.
    key: Option<Key>,
    label: String,
    value: String,
    disabled: bool,
    selected: bool,
}

impl Driver {
    pub(super) async fn select(&mut self, select: &Select) -> Result<Outcome> {
        let outer = self.resolve(&select.target, Purpose::Select).await?;
        let (inner, field) = self.field_in(outer.clone()).await?;
        let is_list = |found: &Element| matches!(found.entry.role(), "combobox" | "listbox");
        let mut found = if is_list(&outer) && !is_list(&inner) { outer } else { inner.clone() };
        if matches!(found.entry.role(), "link" | "checkbox" | "radio" | "switch" | "slider" | "file") {
            return Err(found
                .refusal(ErrorKind::NotOperable, "This has no options:")
                .then("Use browser_click or browser_fill.")
                .into());
        }
        self.permit_act("choose in", Some(&found), &select.options.join(", ")).await?;
        self.begin().await?;
        if field.kind == Kind::Select {
            let checked = self.select_native(&mut found, &field, &select.options).await?;
            return self.conclude_checked(checked).await;
        }
        let search = Some(inner).filter(|_| field.kind == Kind::Line && !field.readonly);
        let checked = self.select_aria(found, search, &field, &select.options).await?;
        self.conclude_checked(checked).await
    }

    /// A native list's popup is no part of the page, and would swallow the keys that follow.
    pub(super) async fn not_for_clicking(&mut self, found: &Element) -> Fault {
        let error =
            found.refusal(ErrorKind::NotOperable, "This is a native list. Choose in it with browser_select:");
        options_of(found, false)
            .await
            .map_or_else(|fault| fault, |options| self.listing(error, &options).into())
    }

    async fn select_native(
        &mut self,
        found: &mut Element,
        field: &Field,
        wanted: &[String],
    ) -> Result<Result<Draft, Error>> {
        if wanted.len() != 1 && !field.multiple {
            return Err(found.refusal(ErrorKind::InvalidInput, "This takes exactly one option:").into());
        }
        self.aim(found, Intent::TYPE).await?;
        self.focus(found, false).await?;
        let options = options_of(found, false).await?;
        let mut chosen = Vec::new();
        for wanted in wanted {
            let typed = self.secrets().expand(wanted, &field.origin)?;
            chosen.push(
                self.one_of(&options, typed.expose(), wanted)?.ok_or_else(|| self.miss(wanted, &options))?,
            );
        }
        let holds = |options: &[Choice]| {
            options.iter().enumerate().all(|(index, option)| option.selected == chosen.contains(&index))
        };
        let mut remarks = Draft::new();
        if holds(&options) {
            remarks.say("That was already chosen.");
            return Ok(Ok(remarks));
        }
        let tab = self.tab()?;
        sent(self.place(&tab, found, None, &chosen).await)?;
        self.settle().await?;
        if self.is_same_page() {
            let labels = |options: &[Choice], is: &dyn Fn(usize, &Choice) -> bool| -> Vec<String> {
                options
                    .iter()
                    .enumerate()
                    .filter(|(index, option)| is(*index, option))
                    .map(|(_, option)| option.label.clone())
                    .collect()
            };
            match options_of(found, false).await {
                Ok(now)
                    if labels(&now, &|_, option| option.selected)
                        == labels(&options, &|index, _| chosen.contains(&index)) => {}
                Ok(_) => {
                    return Ok(Err(
                        found.refusal(ErrorKind::NotOperable, "The page did not keep the choice in:")
                    ));
                }
                Err(Fault::Gone) => {
                    _ = remarks.say("The list was drawn anew, so the choice could not be read back.")
                }
                Err(fault) => sent(Err(fault))?,
            }
        }
        Ok(Ok(remarks))
    }

    fn one_of(&self, options: &[Choice], wanted: &str, as_written: &str) -> Result<Option<usize>, Error> {
        let matches = best_option(&pairs(options), wanted);
        let enabled: Vec<_> = matches.iter().copied().filter(|&index| !options[index].disabled).collect();
        let name = quoted(&scrub_line(as_written, 100, self.secrets()));
        match enabled.as_slice() {
            [] if matches.is_empty() => Ok(None),
            [] => Err(Error::new(
                ErrorKind::NotOperable,
                format!("The option {name} is disabled. Choose another."),
            )),
            // A list of countries often repeats the common ones at its top.
            [first, rest @ ..]
                if rest.iter().all(|&other| {
                    !options[other].value.is_empty() && options[other].value == options[*first].value
                }) =>
            {
                Ok(Some(*first))
            }
            several => {
                let values = several.iter().take(MAX_LISTED).map(|&index| {
                    Untrusted::line(&format!("value={}", quoted(&options[index].value)), 100, self.secrets())
                });
                Err(Error::new(ErrorKind::Ambiguous, format!("Several options are called {name}:"))
                    .quoting(Untrusted::lines(values))
                    .then("Choose by value, or click one."))
            }
        }
    }

    fn miss(&self, wanted: &str, options: &[Choice]) -> Error {
        let error = Error::new(
            ErrorKind::NotFound,
            format!("There is no option {}.", quoted(&scrub_line(wanted, 100, self.secrets()))),
        );
        let mut options = options.to_vec();
        if options.len() > MAX_LISTED {
            let start: String = wanted.to_lowercase().chars().take(3).collect();
            options.sort_by_key(|option| !self.secrets().mask(&option.label).to_lowercase().contains(&start));
        }
        if options.is_empty() {
            error.then("The element showed no options. Click it, and see what appears.")
        } else {
            self.listing(error, &options)
        }
    }

    fn listing(&self, error: Error, options: &[Choice]) -> Error {
        let mut known = std::collections::HashSet::new();
        let labels: Vec<_> =
            options.iter().filter(|option| !option.disabled && known.insert(&option.label)).collect();
        let listed: Vec<_> = labels
            .iter()
            .take(MAX_LISTED)
            .map(|option| quoted(&scrub_line(&option.label, 80, self.secrets())))
            .collect();
        let more = if labels.len() > MAX_LISTED {
            format!("There are {} more.", labels.len() - MAX_LISTED)
        } else {
            String::new()
        };
        error.then("The options are:").quoting(Untrusted::assembled(listed.join(", "))).then(more)
    }
}

async fn options_of(found: &Element, opening: bool) -> Result<Vec<Choice>> {
    found.realm.call("options", json!({"key": found.key(), "opening": opening})).await
}

fn pairs(options: &[Choice]) -> Vec<(&str, &str)> {
    options.iter().map(|option| (option.label.as_str(), option.value.as_str())).collect()
}
