//! Choosing in a list that a page draws itself: add what is missing, take out what is not wanted, and check what it shows.

use pagehand_procedures::Select;
use pagehand_sanitize::internal::Destination;
use pagehand_sanitize::{Draft, Error, ErrorKind, Untrusted};

use super::search::Search;
use super::{UNCHECKED, popup};
use crate::driver::actions::boxed;
use crate::driver::element::Element;
use crate::driver::interaction::{Checked, Interaction, sent};
use crate::driver::refs;
use crate::driver::rules::choices::{Holds, Shown};
use crate::driver::rules::options;
use crate::driver::{pointer, typing};
use crate::fault::Result;
use crate::page::calls::{HitOptions, ListOption, ListStage, Mark, Piece};

/// A list, and what has been done to it so far.
struct Widget<'a> {
    list: Element,
    /// The field that filters its options.
    search: Option<Element>,
    destination: Destination<'a>,
    /// Whether we have opened it.
    opened: bool,
    /// The options that it has offered, the likeliest first.
    offered: Vec<ListOption>,
    /// The wanted options, each with what the list displayed before it was clicked, if it had to be.
    wanted: Vec<(ListOption, Option<Vec<Piece>>)>,
    /// Whether Backspace may have taken out wanted tokens too.
    has_erased: bool,
    remarks: Draft,
}

/// A failure that is reported with all that did change.
type Step = Result<Result<(), Error>>;

pub(super) async fn select(
    act: &mut Interaction<'_>,
    mut list: Element,
    search: Option<Element>,
    destination: Destination<'_>,
    select: &Select,
) -> Result<Checked> {
    refs::verify(act, &mut list).await?;
    let (offered, wanted, remarks) = Default::default();
    let mut widget =
        Widget { list, search, destination, opened: false, offered, wanted, has_erased: false, remarks };
    let mut checked = match widget.choose_all(act, &select.options).await {
        Err(fault) if fault.is(ErrorKind::StaleRef) && widget.opened => {
            let message = "This was clicked, and was then replaced before the choice was complete:";
            let now = fault.into_error(act.secrets()).details();
            return Ok(Err(Error::new(ErrorKind::NotOperable, message).with(now)));
        }
        checked => checked?,
    };
    // Each round of erasing leaves fewer unwanted tokens, and the wanted ones after them.
    while checked.is_ok() && act.is_same_page() && !select.keeps_others {
        checked = boxed(|| widget.remove_others(act)).await?;
        if checked.is_err() || !std::mem::take(&mut widget.has_erased) {
            break;
        }
        widget.wanted.clear();
        checked = widget.choose_all(act, &select.options).await?;
        widget.remarks = Draft::new();
    }
    if checked.is_ok() && act.is_same_page() {
        checked = boxed(|| widget.check(act)).await?;
    }
    // An open list would cover what is to be operated next. Of namesakes, one is still to be clicked.
    if widget.opened && !is_ambiguous(&checked) && act.is_same_page() {
        sent(popup::close(act, &widget.list).await)?;
    }
    if select.keeps_others && widget.wanted.iter().any(|(option, _)| option.is_one_of_several) {
        widget.remarks.say("This list takes several options, and keeps those that were chosen before.");
    }
    Ok(checked.map(|()| widget.remarks))
}

fn is_ambiguous<T>(result: &Result<T, Error>) -> bool {
    result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Ambiguous)
}

impl Widget<'_> {
    async fn open(&mut self, act: &mut Interaction<'_>) -> Result<Vec<ListOption>> {
        let shown = boxed(|| popup::open(act, &mut self.list, &mut self.opened)).await?;
        self.note_offered(&shown);
        Ok(shown)
    }

    fn note_offered(&mut self, shown: &[ListOption]) {
        let labels: std::collections::HashSet<_> = shown.iter().map(|option| &option.label).collect();
        self.offered.retain(|known| !labels.contains(&known.label));
        self.offered.splice(0..0, shown.iter().cloned());
    }

    async fn pieces(&self) -> Result<Vec<Piece>> {
        Ok(self.list.realm.display_of(self.list.key(), &[]).await?.pieces)
    }

    fn holds(&self, pieces: &[Piece], option: &ListOption) -> Holds {
        Shown { pieces, offered: &self.offered }.holds(option, self.list.entry.role() == "listbox")
    }

    async fn choose_all(&mut self, act: &mut Interaction<'_>, all: &[String]) -> Step {
        for written in all {
            if let Err(error) = boxed(|| self.choose(act, written)).await? {
                return Ok(Err(error));
            }
            if !act.is_same_page() {
                break;
            }
        }
        Ok(Ok(()))
    }

    async fn choose(&mut self, act: &mut Interaction<'_>, written: &str) -> Step {
        let secrets = act.secrets();
        let wanted = self.destination.expand(written, secrets)?;
        let mut shown = self.open(act).await?;
        // Many lists stop offering what has been chosen.
        let token = ListOption {
            label: wanted.expose().to_owned(),
            is_one_of_several: true,
            ..ListOption::default()
        };
        if !options::has_match(&shown, wanted.expose())
            && self.holds(&self.pieces().await?, &token) == Holds::Yes
        {
            self.remarks.say(format!("{} was already chosen.", act.quote(written)));
            self.wanted.push((ListOption { is_one_of_several: false, ..token }, None));
            return Ok(Ok(()));
        }
        let mut search = None;
        // Where the search field takes no text of the model's, the option is looked for among those that show.
        let may_search = shown.is_empty() || self.destination.check_typing(written, secrets).is_ok();
        if let Some(field) =
            self.search.as_mut().filter(|_| may_search && !options::has_match(&shown, wanted.expose()))
        {
            field.is_being_changed = self.opened;
            let typed = self.destination.check_typing(written, secrets)?;
            search.insert(Search::prepare(act, field, typed).await?).begin(act, field).await?;
            shown = popup::options_of(&self.list, ListStage::Opened).await?;
            self.note_offered(&shown);
        }
        let clicked = self.find_and_click(act, shown, [written, wanted.expose()]).await;
        if !act.is_same_page() {
            return clicked.map(|_| Ok(()));
        }
        let is_token =
            search.is_some() && clicked.is_ok() && self.holds(&self.pieces().await?, &token) == Holds::Yes;
        // Unless it now stands for the choice, or for namesakes to choose among, the text of the search is taken back.
        if let (Some(field), Some(search)) = (&mut self.search, &search) {
            match &clicked {
                Ok(Ok(())) if !is_token || !search.stands(field).await? => search.keep(act, field).await?,
                Ok(option) if is_ambiguous(option) && !search.has_secret() => {}
                Ok(_) => search.take_back(act, field).await?,
                Err(_) => _ = search.take_back(act, field).await,
            }
        }
        clicked
    }

    async fn find_and_click(
        &mut self,
        act: &mut Interaction<'_>,
        shown: Vec<ListOption>,
        [written, wanted]: [&str; 2],
    ) -> Step {
        let mut shown = popup::scroll_to_option(act, &self.list, shown, wanted, &mut self.offered).await?;
        let whole_label = options::completed(&self.offered, wanted).map(str::to_owned);
        if let Some(label) = &whole_label {
            shown = popup::scroll_to_option(act, &self.list, shown, label, &mut self.offered).await?;
        }
        Ok(match options::find(&shown, whole_label.as_deref().unwrap_or(wanted), written, act.secrets()) {
            Ok(Some(index)) => Ok(boxed(|| self.click_unless_held(act, shown.swap_remove(index))).await?),
            Ok(None) => Err(options::not_found(&self.offered, written, act.secrets())),
            Err(error) => Err(error),
        })
    }

    /// In a list of several, another click would take the choice back. Not all such lists say what they are.
    async fn click_unless_held(&mut self, act: &mut Interaction<'_>, mut option: ListOption) -> Result<()> {
        let before = self.pieces().await?;
        let held = self.holds(&before, &option);
        if held == Holds::Yes {
            self.wanted.push((option, None));
            return Ok(());
        }
        popup::click(act, &self.list, &option).await?;
        if held == Holds::MarkOnly
            && act.is_same_page()
            && self.holds(&self.pieces().await?, &option) != Holds::Yes
        {
            // A highlight would have stayed. If the mark is gone, it was a choice, which the click took back.
            let shown = self.open(act).await?;
            let Some(again) =
                shown.into_iter().find(|now| now.label == option.label && now.mark != Mark::Selected)
            else {
                self.remarks.say(UNCHECKED);
                self.wanted.push((option, None));
                return Ok(());
            };
            popup::click(act, &self.list, &again).await?;
            option = again;
        }
        self.wanted.push((option, Some(before)));
        Ok(())
    }

    /// Takes out each choice that is not wanted: by its token's button, by its option, or by Backspace.
    async fn remove_others(&mut self, act: &mut Interaction<'_>) -> Step {
        let mut tried = Vec::new();
        while act.is_same_page() {
            let (pieces, wanted): (_, Vec<_>) =
                (self.pieces().await?, self.wanted.iter().map(|(option, _)| option.clone()).collect());
            let (shown, wanted) =
                (Shown { pieces: &pieces, offered: &self.offered }, wanted.iter().collect::<Vec<_>>());
            let token = shown.other_token(&wanted).cloned();
            let token = token.as_ref();
            let displayed =
                shown.other_choices(&wanted).find(|other| self.holds(&pieces, other) == Holds::Yes).cloned();
            let takes_several = wanted.iter().any(|option| option.is_one_of_several);
            // A list of one that displays another option has not taken the choice, as the check will say.
            let displays_wanted = wanted.iter().any(|option| !shown.spelling(option).is_empty());
            let mut option = None;
            if token.is_none_or(|token| token.remover.is_none())
                && (takes_several || (displays_wanted && displayed.is_some()))
            {
                let mut shown = self.open(act).await?;
                if let Some(displayed) = &displayed {
                    shown =
                        popup::scroll_to_option(act, &self.list, shown, &displayed.label, &mut self.offered)
                            .await?;
                }
                let is_other = |option: &ListOption| {
                    wanted
                        .iter()
                        .all(|wanted| !options::has_match(std::slice::from_ref(option), &wanted.label))
                };
                option = shown
                    .into_iter()
                    .find(|option| is_other(option) && self.holds(&pieces, option) == Holds::Yes);
            }
            let Some(words) = option.as_ref().map(|option| &option.label).or(token.map(|token| &token.text))
            else {
                break;
            };
            if tried.contains(words) {
                let error = self.list.error(
                    ErrorKind::NotOperable,
                    "The options were chosen, but another could not be taken out of:",
                );
                return Ok(Err(error.then("It is:").quoting(Untrusted::line(words, 100, act.secrets()))));
            }
            tried.push(words.clone());
            match (&option, token) {
                (Some(option), _) => popup::click(act, &self.list, option).await?,
                (None, Some(token)) => self.remove_token(act, token, pieces.len()).await?,
                (None, None) => {}
            }
        }
        Ok(Ok(()))
    }

    /// A token with no button goes by Backspace, after all those that follow it.
    async fn remove_token(&mut self, act: &mut Interaction<'_>, token: &Piece, tokens: usize) -> Result<()> {
        // Either may open the list.
        self.opened = true;
        if let Some(remover) = token.remover {
            let mut button = refs::by_key(act, &self.list.realm, remover).await?;
            pointer::click(act, &mut button, HitOptions::CLICK).await?;
            return act.settle().await;
        }
        for _ in 0..2 * tokens {
            let is_there = self.pieces().await?.iter().any(|piece| piece.text == token.text);
            let Some(field) = self.search.as_mut().filter(|_| is_there) else { break };
            (field.is_being_changed, self.has_erased) = (true, true);
            typing::focus(act, field, false).await?;
            typing::press_in(act, field, "Backspace").await?;
            act.settle().await?;
        }
        Ok(())
    }

    /// Checks that the list shows each option that was clicked as chosen.
    async fn check(&mut self, act: &mut Interaction<'_>) -> Step {
        // A list that is drawn anew with other words has no successor. What stands in its place may confirm the choice,
        // but may also be the list of the next record, and so cannot deny it.
        let is_replaced = !refs::follow(act, &mut self.list).await?;
        let clicked =
            self.wanted.iter().rev().filter_map(|(option, before)| Some((option, before.as_ref()?)));
        for (index, (option, before)) in clicked.enumerate() {
            let display = self.list.realm.display_of(self.list.key(), option.key.as_slice()).await?;
            let mark = display.marks.first().copied().unwrap_or_default();
            let message = match (Shown { pieces: &display.pieces, offered: &self.offered })
                .took(option, mark, before)
            {
                Holds::Yes => continue,
                Holds::No if !is_replaced && index == 0 => {
                    "The option was clicked, but this does not show it as chosen:"
                }
                Holds::No if !is_replaced => {
                    "This does not show all of the options as chosen. It may take only one:"
                }
                Holds::No | Holds::MarkOnly | Holds::Unknown => {
                    self.remarks.say(UNCHECKED);
                    break;
                }
            };
            return Ok(Err(self.list.error(ErrorKind::NotOperable, message)));
        }
        Ok(Ok(()))
    }
}
