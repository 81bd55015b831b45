//! The mistakes of an evening that were put right, and whose each seat then is.

use std::sync::Arc;

use super::entry::{self, Mend, StandIn};
use super::fold::Call;
use super::{Breach, DrawnRound, Evening};
use crate::lang::words;
use crate::log::Hash;
use crate::tournament::Grounds;
use crate::tournament::people::{Amendment, Identities};

/// Of each kind, since an audit goes through them at every roll call.
const MAX_MENDS: usize = 1000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Mended {
    /// The roll calls that were taken back, each with its round.
    pub(crate) recalled: Vec<(usize, Call, Grounds)>,
    swaps: Vec<Swap>,
    /// The head at the closing that an appeal has set aside, until the next.
    pub(super) appeal: Option<Hash>,
    is_cancelled: bool,
    pub(crate) stand_ins: Vec<StandIn>,
    /// What its closings took along from the club's register.
    pub(crate) register: Vec<Amendment>,
}

#[derive(Clone, Debug)]
struct Swap {
    /// The number of entries before it.
    after: usize,
    round: u32,
    members: [usize; 2],
    #[cfg_attr(not(feature = "club"), allow(dead_code, reason = "only a desk looks for repeats"))]
    grounds: Grounds,
}

fn has_room(count: usize) -> Result<(), Breach> {
    Breach::unless(count < MAX_MENDS, || {
        words!(
            "a tournament may have 1,000 corrections of each kind",
            "en turnering kan ha 1000 rettelser av hvert slag"
        )
    })
}

impl Evening {
    /// Whether a closing has been set aside, and the next is not made yet.
    pub fn is_under_appeal(&self) -> bool {
        self.mended.appeal.is_some()
    }

    /// Whether it was called off, and so counts in no season.
    pub fn is_cancelled(&self) -> bool {
        self.mended.is_cancelled
    }

    pub(super) fn mend(&mut self, mend: Mend, grounds: Grounds) -> Result<(), Breach> {
        grounds.check()?;
        match mend {
            Mend::Recall => {
                has_room(self.mended.recalled.len())?;
                let round = self.rounds().len() + 1;
                let recalled =
                    self.call.take().map(|call| self.mended.recalled.push((round, call, grounds)));
                Breach::unless(recalled.is_some(), || {
                    words!(
                        "no roll call waits for its dice. A round that is drawn cannot be taken back, but its games can be voided",
                        "ingen opprop venter på terninger. En runde som er trukket, kan ikke tas tilbake, men kampene kan annulleres"
                    )
                })?;
            }
            Mend::Swap { round, members } => {
                let members = members.map(usize::from);
                has_room(self.mended.swaps.len()).and(self.check_swap(round, members))?;
                self.mended.swaps.push(Swap {
                    after: self.records().len(),
                    round,
                    members,
                    grounds,
                });
            }
            Mend::Appeal => {
                has_room(self.closings.len())?;
                Breach::unless(self.is_closed(), || {
                    words!(
                        "an appeal follows no closing",
                        "en anke følger ikke etter noen avslutning"
                    )
                })?;
                self.mended.appeal = Some(self.head());
            }
            Mend::Cancel(is_cancelled) => self.mended.is_cancelled = is_cancelled,
            Mend::Rename(number, name) => {
                entry::check_name(&name)?;
                let member = self.members.get_mut(usize::from(number));
                Breach::unless(member.map(|member| member.name = name).is_some(), || {
                    words!("a new name is no member's", "et nytt navn hører ikke til noen spiller")
                })?;
            }
        }
        Ok(())
    }

    fn check_swap(&self, number: u32, members: [usize; 2]) -> Result<(), Breach> {
        let round = self.rounds().iter().find(|round| round.number == number);
        let is_drawn_person = |member: usize| {
            round.is_some_and(|round| {
                round.tables.iter().any(|table| table.seats.contains(&Some(member)))
                    && self.player_in(round, Some(member)).bot.is_none()
            })
        };
        Breach::unless(members[0] != members[1] && members.into_iter().all(is_drawn_person), || {
            words!(
                "only two people who were both drawn in round {number} can have had each other's chairs",
                "bare to personer som begge ble trukket i runde {number}, kan ha byttet stol"
            )
        })
    }

    /// Whether the last swap of this round is the same, and for the same reason.
    #[cfg(feature = "club")]
    pub(crate) fn repeats_swap(&self, round: u32, [a, b]: [usize; 2], grounds: &Grounds) -> bool {
        let last = self.mended.swaps.iter().rfind(|swap| swap.round == round);
        last.is_some_and(|swap| {
            [[a, b], [b, a]].contains(&swap.members) && swap.grounds == *grounds
        })
    }

    pub(super) fn stand_in(&mut self, stand_in: StandIn) -> Result<(), Breach> {
        has_room(self.mended.stand_ins.len())?;
        let table = self.tables().nth(stand_in.game as usize);
        let fits = table.is_some_and(|table| usize::from(stand_in.seat) < table.seats.len())
            && usize::from(stand_in.member) < self.members().len();
        self.mended.stand_ins.push(stand_in);
        Breach::unless(fits, || {
            words!(
                "a substitute is no member, or has no seat",
                "en vikar er ukjent, eller har ingen plass"
            )
        })
    }

    /// The entry that takes the merges and splits of its members along, so that a season of files follows them.
    /// Names stay in the store.
    #[cfg(feature = "club")]
    pub(crate) fn news_of(&self, register: &Identities) -> Option<entry::Entry> {
        use crate::tournament::people::Revision::{Forget, Rename};
        let known = &self.mended.register;
        let entries = register.about(self.members().iter().map(|member| &*member.id)).into_iter();
        let news = entries.filter(|entry| {
            !matches!(entry.change, Rename { .. } | Forget { .. }) && !known.contains(entry)
        });
        let news = Vec::from_iter(news.take(MAX_MENDS - known.len()).map(Amendment::to_json));
        (!news.is_empty() && !self.is_closed()).then_some(entry::Entry::Register(news))
    }

    /// The evening as a store with this register knows it.
    pub(crate) fn with_register(mut self, register: Arc<Identities>) -> Evening {
        self.register = Some(register);
        self
    }

    pub(super) fn take_along(&mut self, entries: &[String]) -> Result<(), Breach> {
        for text in entries {
            has_room(self.mended.register.len())?;
            self.mended.register.push(Amendment::read(text.as_bytes())?);
        }
        Ok(())
    }

    /// Whose result each seat of a round's tables is, once the log has this many entries.
    pub(crate) fn credited_at(
        &self,
        round: &DrawnRound,
        entries: usize,
    ) -> Vec<Vec<Option<usize>>> {
        let swaps = self.mended.swaps.iter();
        let swaps = swaps.filter(|swap| swap.round == round.number && swap.after < entries);
        let mut tables = Vec::from_iter(round.tables.iter().map(|table| table.seats.clone()));
        for &Swap { members: [a, b], .. } in swaps {
            for member in
                tables.iter_mut().flatten().flatten().filter(|member| [a, b].contains(member))
            {
                *member = a + b - *member;
            }
        }
        tables
    }

    /// Whose result each seat of a round's tables is now.
    pub(crate) fn credited(&self, round: &DrawnRound) -> Vec<Vec<Option<usize>>> {
        self.credited_at(round, usize::MAX)
    }

    /// Every roll call, also those that were taken back, in order and with its round.
    pub(crate) fn calls(&self) -> Vec<(usize, &Call)> {
        let held = (1..).map_while(|round| Some((round, self.call_of(round)?)));
        let recalled = self.mended.recalled.iter().map(|(round, call, _)| (*round, call));
        let mut calls = Vec::from_iter(held.chain(recalled));
        calls.sort_by_key(|(_, call)| call.end.0);
        calls
    }
}
