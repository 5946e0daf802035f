//! Choosing in a list that a page draws itself: open it, find the option, click it, and tidy up.

use std::time::Instant;

use pagehand_dom_reader::internal::Key;
use pagehand_procedures::internal::Chord;
use pagehand_sanitize::internal::{quoted, scrub_line};
use pagehand_sanitize::{Draft, Error, ErrorKind, check_typing};
use pagehand_snapshot::internal::best_option;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::{Choice, MAX_LISTED, options_of, pairs};
use crate::driver::Driver;
use crate::driver::effects::sent;
use crate::driver::fill::{Field, Kind, ReadBack};
use crate::driver::pointer::Intent;
use crate::driver::resolve::Element;
use crate::driver::scroll::Scroller;
use crate::fault::{Fault, Result};

/// A list, and what has been done to it so far.
struct Widget {
    list: Element,
    /// The field that filters its options.
    search: Option<Element>,
    origin: String,
    opened: bool,
    /// Whether it says that it takes several options.
    multiple: bool,
    clicked: Vec<Clicked>,
}

struct Clicked {
    key: Key,
    label: String,
    headline: String,
}

#[derive(Deserialize)]
struct Traits {
    multiple: bool,
    /// The option's first line, which is often all that is shown of a choice.
    headline: String,
}

impl Driver {
    pub(super) async fn select_aria(
        &mut self,
        list: Element,
        search: Option<Element>,
        field: &Field,
        wanted: &[String],
    ) -> Result<Result<Draft, Error>> {
        let (list, origin) = (self.by_ref(list.reference).await?, field.origin.clone());
        let mut widget = Widget { list, search, origin, opened: false, multiple: false, clicked: Vec::new() };
        let mut remarks = Draft::new();
        let mut checked = Ok(());
        for wanted in wanted {
            if checked.is_ok() && self.is_same_page() {
                checked = self.choose(&mut widget, wanted, &mut remarks).await?;
            }
        }
        if checked.is_ok() && self.is_same_page() {
            checked = check_choices(&widget, &mut remarks).await?;
        }
        // An open list would cover what is to be operated next. Of namesakes, one is still to be clicked.
        let is_done = !checked.as_ref().is_err_and(|error| error.kind() == ErrorKind::Ambiguous);
        if widget.opened && is_done && self.is_same_page() {
            sent(self.close_list(&widget.list).await)?;
        }
        if widget.multiple {
            remarks.say("This list takes several options, and keeps those that were chosen before.");
        }
        Ok(checked.map(|()| remarks))
    }

    async fn choose(
        &mut self,
        widget: &mut Widget,
        wanted: &str,
        remarks: &mut Draft,
    ) -> Result<Result<(), Error>> {
        let mut options = self.open_list(widget).await?;
        let mut seen = options.clone();
        let mut before_search = None;
        if let Some(search) = &mut widget.search
            && best_option(&pairs(&options), wanted).is_empty()
        {
            let typed =
                check_typing(wanted, search.description.sensitivity(), &widget.origin, self.secrets())?;
            before_search = Some(self.search_text(search).await?);
            self.search_for(search, typed.expose()).await?;
            options = options_of(&widget.list, true).await?;
            seen.splice(0..0, options.clone());
        }
        options = self.scroll_through(&widget.list, options, wanted, &mut seen).await?;
        let option = self.one_of(&options, wanted, wanted);
        if let Ok(Some(index)) = option {
            self.click_option(widget, &options[index]).await?;
        }
        if !self.is_same_page() {
            return Ok(Ok(()));
        }
        // Unless it now stands for the choice, the text of the search is taken back.
        let is_ambiguous = option.as_ref().is_err_and(|error| error.kind() == ErrorKind::Ambiguous);
        if let (Some(search), Some(before)) = (&mut widget.search, before_search)
            && !is_ambiguous
            && (!matches!(option, Ok(Some(_))) || shows_token(&widget.list, wanted).await?)
            && self.search_text(search).await? == wanted
        {
            self.search_for(search, &before).await?;
        }
        Ok(match option {
            Ok(Some(_)) => Ok(()),
            // Many lists stop offering what has been chosen.
            Ok(None) if shows_token(&widget.list, wanted).await? => {
                remarks
                    .say(format!("{} was already chosen.", quoted(&scrub_line(wanted, 100, self.secrets()))));
                Ok(())
            }
            Ok(None) => Err(self.miss(wanted, &seen)),
            Err(error) => Err(error),
        })
    }

    /// Gives the options that show, after a click on the list if none did.
    async fn open_list(&mut self, widget: &mut Widget) -> Result<Vec<Choice>> {
        self.renew(&mut widget.list).await?;
        let list = &mut widget.list;
        let mut options = options_of(list, widget.opened).await?;
        if options.is_empty() && list.description.entry().is("expanded") {
            let input = json!({"key": list.key(), "opening": true, "anywhere": true});
            options = list.realm.call("options", input).await?;
        }
        if options.is_empty() {
            let mut face = self.face_of(list).await?;
            self.tap(&mut face, Intent::TYPE).await?;
            self.settle().await?;
            widget.opened = true;
            self.renew(list).await?;
            options = options_of(list, true).await?;
        }
        Ok(options)
    }

    async fn close_list(&mut self, list: &Element) -> Result<()> {
        if !is_open(list).await? {
            return Ok(());
        }
        if list.realm.call("ownsEscape", list.key()).await? {
            return self.tab()?.press(&Chord::parse("Escape")?).await;
        }
        // Escape might close the dialog too, and lose all that has been entered in it.
        list.realm.call::<IgnoredAny, _>("blur", 0).await?;
        self.settle().await?;
        if !self.is_same_page() || !is_open(list).await? {
            return Ok(());
        }
        let mut face = self.face_of(list).await?;
        match self.tap(&mut face, Intent::TYPE).await {
            // The choice stands, and the reply shows that the list is open.
            Err(fault) if fault.is(ErrorKind::Covered) || fault.is(ErrorKind::NotOperable) => Ok(()),
            other => other,
        }
    }

    async fn search_text(&self, search: &Element) -> Result<String> {
        let cleared = !self.fields.withholds(search.key());
        let input = json!({"key": search.key(), "expected": "", "cleared": cleared});
        let held: Option<ReadBack> = search.realm.call("readBack", input).await?;
        Ok(held.and_then(|held| held.content).unwrap_or_default())
    }

    async fn search_for(&mut self, search: &mut Element, text: &str) -> Result<()> {
        self.renew(search).await?;
        self.focus(search, true).await?;
        self.type_into(search, Kind::Line, text).await?;
        self.settle().await.map(drop)
    }

    async fn click_option(&mut self, widget: &mut Widget, option: &Choice) -> Result<()> {
        let key = option.key.ok_or(Fault::Gone)?;
        let Traits { multiple, headline } = widget.list.realm.call("optionTraits", key).await?;
        widget.multiple |= multiple;
        // In a list of several choices, another click would take the choice back.
        if !(multiple && option.selected) {
            let mut entry = self.by_key(&widget.list.realm, key).await?;
            self.tap(&mut entry, Intent::OPERATE).await?;
            self.settle().await?;
            widget.clicked.push(Clicked { key, label: option.label.clone(), headline });
        }
        Ok(())
    }

    /// A long list may draw only the options in view.
    async fn scroll_through(
        &mut self,
        found: &Element,
        mut options: Vec<Choice>,
        wanted: &str,
        seen: &mut Vec<Choice>,
    ) -> Result<Vec<Choice>> {
        if !best_option(&pairs(&options), wanted).is_empty() {
            return Ok(options);
        }
        let Some(first) = options.first().and_then(|option| option.key) else { return Ok(options) };
        let scroller: Scroller = found.realm.call("scroller", json!({"key": first, "across": false})).await?;
        let mut to = "top";
        while !scroller.is_page
            && best_option(&pairs(&options), wanted).is_empty()
            && Instant::now() < self.deadline.last_call()
        {
            if !self.scroll_once(&found.realm, scroller.key, to).await? && to == "down" {
                break;
            }
            to = "down";
            options = options_of(found, true).await?;
            seen.extend(options.iter().take(MAX_LISTED).cloned());
        }
        Ok(options)
    }
}

/// Checks that the list shows every option that was clicked as chosen.
async fn check_choices(widget: &Widget, remarks: &mut Draft) -> Result<Result<(), Error>> {
    let list = &widget.list;
    for (index, Clicked { key, label, headline }) in widget.clicked.iter().rev().enumerate() {
        let input = json!({"key": list.key(), "option": key, "label": label, "headline": headline});
        let message = match list.realm.call("showsChoice", input).await? {
            Some(true) => continue,
            Some(false) if index == 0 => "The option was clicked, but this does not show it as chosen:",
            Some(false) => "This does not show all of the options as chosen. It may take only one:",
            None => {
                remarks.say("The list was drawn anew, so the choice could not be read back.");
                break;
            }
        };
        return Ok(Err(list.refusal(ErrorKind::NotOperable, message)));
    }
    Ok(Ok(()))
}

async fn is_open(list: &Element) -> Result<bool> {
    list.realm.call("isOpen", list.key()).await
}

async fn shows_token(list: &Element, label: &str) -> Result<bool> {
    list.realm.call("showsToken", json!({"key": list.key(), "label": label})).await
}
