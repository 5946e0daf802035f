//! Who has the page.

use serde::Serialize;

/// Says who has the page, and decides who may change that.
///
/// ```
/// use pagehand_snapshot::internal::{Control, Party};
/// use pagehand_snapshot::Holder;
///
/// let mut control = Control::new();
/// control.take_over(Party::Person);
/// assert!(!control.hand_back(Party::Model));
///
/// let ticket = control.begin_pick(Party::Person).unwrap();
/// control.page_changed();
/// assert!(!control.honours(ticket));
/// assert_eq!(control.holder(), Holder::Person);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Control {
    /// The highest party that has asked for the takeover.
    takeover: Option<Party>,
    is_picking: bool,
    now: Ticket,
}

/// Who asks for a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Party {
    /// A tool call, or a step of a run.
    Model,
    /// The program that embeds the browser.
    Host,
    /// The person who watches.
    Person,
}

/// Who has the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Holder {
    /// The agent, whose calls run.
    Agent,
    /// A person who points at elements. The page receives none of the input.
    Picker,
    /// A person who operates the page.
    Person,
}

/// Binds a pick to the control revision and the page revision at which it began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Ticket {
    control: u64,
    page: u64,
}

impl Control {
    /// The agent has the page.
    pub fn new() -> Self {
        Self::default()
    }

    /// Who has the page.
    pub fn holder(&self) -> Holder {
        match self.takeover {
            _ if self.is_picking => Holder::Picker,
            Some(_) => Holder::Person,
            None => Holder::Agent,
        }
    }

    /// Gives the page to the person, which ends a pick, and says whether `by` may. The model may
    /// only while the agent has the page.
    pub fn take_over(&mut self, by: Party) -> bool {
        self.may_ask(by) && self.revise(self.takeover.max(Some(by)), false)
    }

    /// Whether [`hand_back`](Self::hand_back) would succeed. The model can end neither a pick nor a
    /// takeover that the host or the person has asked for.
    pub fn may_hand_back(&self, by: Party) -> bool {
        by != Party::Model || (!self.is_picking && self.takeover <= Some(Party::Model))
    }

    /// Gives the page to the agent, which ends a pick, and says whether `by` may.
    pub fn hand_back(&mut self, by: Party) -> bool {
        self.may_hand_back(by) && self.revise(None, false)
    }

    /// Begins a pick, unless one is under way or the model asks without having the page.
    pub fn begin_pick(&mut self, by: Party) -> Option<Ticket> {
        (!self.is_picking && self.may_ask(by) && self.revise(self.takeover, true)).then_some(self.now)
    }

    /// Whether this pick is still under way, on the page on which it began.
    pub fn honours(&self, ticket: Ticket) -> bool {
        self.is_picking && ticket == self.now
    }

    /// Whether the page is still the one on which this pick began.
    pub fn is_same_page(&self, ticket: Ticket) -> bool {
        ticket.page == self.now.page
    }

    /// Returns the page to whoever had it before this pick. A late ticket changes nothing.
    pub fn end_pick(&mut self, ticket: Ticket) -> bool {
        self.honours(ticket) && self.revise(self.takeover, false)
    }

    /// The page has navigated, or its tab was closed or left. That ends a pick, but no takeover.
    pub fn page_changed(&mut self) {
        self.now.page += 1;
        self.is_picking = false;
    }

    fn may_ask(&self, by: Party) -> bool {
        by != Party::Model || self.holder() == Holder::Agent
    }

    fn revise(&mut self, takeover: Option<Party>, is_picking: bool) -> bool {
        (self.takeover, self.is_picking) = (takeover, is_picking);
        self.now.control += 1;
        true
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;

    #[derive(Clone, Debug)]
    enum Move {
        TakeOver(Party),
        HandBack(Party),
        BeginPick(Party),
        /// With any ticket that was ever given.
        EndPick(Index),
        PageChanged,
    }

    fn moves() -> impl Strategy<Value = Vec<Move>> {
        let party = || select(&[Party::Model, Party::Host, Party::Person]);
        let one = prop_oneof![
            party().prop_map(Move::TakeOver),
            party().prop_map(Move::HandBack),
            party().prop_map(Move::BeginPick),
            any::<Index>().prop_map(Move::EndPick),
            Just(Move::PageChanged),
        ];
        prop::collection::vec(one, 0..40)
    }

    /// Makes a move, and says whether it was accepted.
    fn play(control: &mut Control, tickets: &mut Vec<Ticket>, one: &Move) -> bool {
        match *one {
            Move::TakeOver(by) => control.take_over(by),
            Move::HandBack(by) => control.hand_back(by),
            Move::BeginPick(by) => control.begin_pick(by).map(|ticket| tickets.push(ticket)).is_some(),
            Move::EndPick(index) => !tickets.is_empty() && control.end_pick(*index.get(tickets)),
            Move::PageChanged => {
                control.page_changed();
                true
            }
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn a_pick_lasts_until_the_next_accepted_move_and_never_revives(moves in moves()) {
            let (mut control, mut tickets, mut live) = (Control::new(), Vec::new(), None);
            for one in &moves {
                let before = control.clone();
                if play(&mut control, &mut tickets, one) {
                    live = matches!(one, Move::BeginPick(_)).then(|| tickets.len() - 1);
                } else {
                    prop_assert_eq!(&control, &before);
                }
                for (index, &ticket) in tickets.iter().enumerate() {
                    prop_assert_eq!(control.honours(ticket), live == Some(index));
                }
                prop_assert_eq!(control.holder() == Holder::Picker, live.is_some());
            }
        }

        #[test]
        fn only_the_host_or_the_person_ends_their_takeover(moves in moves()) {
            let (mut control, mut tickets, mut is_theirs) = (Control::new(), Vec::new(), false);
            for one in &moves {
                play(&mut control, &mut tickets, one);
                match one {
                    Move::TakeOver(Party::Host | Party::Person) => is_theirs = true,
                    Move::HandBack(Party::Host | Party::Person) => {
                        is_theirs = false;
                        prop_assert_eq!(control.holder(), Holder::Agent);
                    }
                    _ => {}
                }
                prop_assert!(!is_theirs || control.holder() != Holder::Agent);
            }
        }

        #[test]
        fn a_pick_returns_the_page_to_whoever_had_it(moves in moves(), navigates: bool) {
            let (mut control, mut tickets) = (Control::new(), Vec::new());
            moves.iter().for_each(|one| _ = play(&mut control, &mut tickets, one));
            let before = control.holder();
            if let Some(ticket) = control.begin_pick(Party::Person) {
                prop_assert!(!control.hand_back(Party::Model));
                if navigates {
                    control.page_changed();
                }
                prop_assert_eq!(control.end_pick(ticket), !navigates);
            }
            prop_assert_eq!(control.holder(), before);
        }
    }
}
