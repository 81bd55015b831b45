//! Seats and cards, from the secret and an outside value. Frozen, and specified in `docs/evenings.md`.

use super::fold::Call;
use super::{DrawnRound, DrawnTable, Evening, Pairing, Scoring};
use crate::deal::{Draws, Seed};
use crate::log::{Change, Entry, GameLog, Player};
use crate::paper::HouseRules;
use crate::tournament::mixing::Mixing;
use crate::tournament::promise::{Promised, group_name};
use crate::tournament::seating::{self, History};
use crate::tournament::{TournamentError, invalid};

fn members_of(round: &DrawnRound) -> Vec<Vec<u16>> {
    let members = |table: &DrawnTable| table.seats.iter().flatten().map(|&it| it as u16).collect();
    round.tables.iter().map(members).collect()
}

impl Call {
    /// Those who have a seat, and those who are level for the last seats of a final, which go by lot.
    pub(crate) fn in_line(&self, seats: usize) -> [Vec<u16>; 2] {
        let mut ranks = self.ranks.clone();
        ranks.sort_unstable();
        let first_out = ranks.get(seats).filter(|_| self.is_final);
        let is_tied = first_out.is_some_and(|rank| *rank == ranks[seats - 1]);
        let those = |is_among: &dyn Fn(&u16) -> bool| {
            let all = self.present.iter().zip(&self.ranks);
            all.filter(|(_, rank)| is_among(rank)).map(|(&member, _)| member).collect()
        };
        [
            those(&|rank| first_out.is_none_or(|out| rank < out)),
            those(&|rank| is_tied && Some(rank) == first_out),
        ]
    }
}

impl Evening {
    /// It does not depend on the log's head, which the organizer could vary at will.
    fn root(&self, secret: &Seed, round: u32, call: &Call, dice: &str) -> Seed {
        let chance = call.chance(dice);
        let input =
            [&self.opening().hash().0[..], &u64::from(round).to_le_bytes(), chance.as_bytes()];
        secret.derive_from("round", &input.concat())
    }

    /// The tables of the round that follows the first `earlier` ones.
    pub(crate) fn seating(
        &self,
        earlier: usize,
        call: &Call,
        secret: &Seed,
        outside_value: &str,
    ) -> Vec<Vec<Option<u16>>> {
        let (terms, present) = (self.terms(), call.present.len());
        let (wanted, is_filled) = (terms.rules.seat_count(), terms.fill.is_some());
        let root = self.root(secret, earlier as u32 + 1, call, outside_value);
        let mut draws = Draws::new(&root.derive("seating", 0));
        let tables = if call.is_final {
            let mut leaders = seating::in_order(&call.present, Some(&call.ranks), &mut draws);
            leaders.truncate(wanted);
            vec![leaders]
        } else {
            let sizes = match is_filled {
                true => seating::spread(present, present.div_ceil(wanted)),
                false => seating::table_sizes(present, wanted),
            };
            let ranks = (terms.pairing == Pairing::Swiss).then_some(&call.ranks[..]);
            let (history, present) = (&self.history(earlier), &call.present[..]);
            if self.opening().is_first_version() {
                history.seat(present, ranks, &sizes, wanted, &mut draws)
            } else {
                let first = self.rounds()[..earlier].first().map(members_of).unwrap_or_default();
                Mixing { history, present, ranks, sizes: &sizes, wanted }.seat(&first, &mut draws)
            }
        };
        let seat = |members: Vec<u16>| {
            let mut seats: Vec<_> = members.into_iter().map(Some).collect();
            if is_filled {
                seats.resize(wanted, None);
            }
            draws.shuffle(&mut seats);
            seats
        };
        tables.into_iter().map(seat).collect()
    }

    fn history(&self, rounds: usize) -> History {
        let mut history = History::new(self.members().len());
        // A final that a round follows was void.
        for round in self.rounds()[..rounds].iter().filter(|round| !round.is_final) {
            history.record(&members_of(round), self.terms().rules.seat_count());
        }
        history
    }

    pub(super) fn shares_deals(&self, round: &DrawnRound) -> bool {
        self.terms().scoring == Scoring::Duplicate && !round.is_final
    }

    /// Who has a seat that was drawn, as the game's header is to have her.
    pub(crate) fn player_in(&self, round: &DrawnRound, seat: Option<usize>) -> Player {
        let place = seat.and_then(|member| round.call.present.binary_search(&(member as u16)).ok());
        place.map_or(Player { name: None, bot: self.terms().fill.clone() }, |place| {
            round.call.players[place].clone()
        })
    }

    fn house_rules(&self, seats: usize) -> Option<HouseRules> {
        let house = self.terms().paper?;
        if self.opening().is_first_version() || seats == self.terms().rules.seat_count() {
            return Some(house);
        }
        Some(HouseRules {
            tricks: house.tricks.map(|_| HouseRules::tricks_with_jokers(seats)),
            ..house
        })
    }

    /// The names of those who were level for a final's last seats.
    pub(crate) fn by_lot(&self, call: &Call) -> Vec<String> {
        let [_, tied] = call.in_line(self.terms().rules.seat_count());
        call.names_of(&tied)
    }

    /// A round's games, before their first move.
    pub(crate) fn games(
        &self,
        round: &DrawnRound,
        secret: &Seed,
    ) -> Result<Vec<GameLog>, TournamentError> {
        let (root, is_shared) = (
            self.root(secret, round.number, &round.call, &round.outside_value),
            self.shares_deals(round),
        );
        let group = is_shared.then(|| group_name(self.name(), round.number));
        let promised =
            Promised { commitment: self.opening().hash(), rules: self.terms().rules, group };
        let game = |(table, number): (&DrawnTable, u64)| {
            // The key is shared too, so that equal bots have equal luck in their sampling.
            let [deals, key] = ["deals", "key"]
                .map(|purpose| root.derive(purpose, if is_shared { 0 } else { number }));
            let mut log = promised.game(
                table.game.clone(),
                table.seats.iter().map(|&seat| self.player_in(round, seat)).collect(),
                deals,
                key,
            )?;
            let clock = self.terms().clock.clone().map(Change::Clock);
            let clock = clock.map(|clock| Entry { time: Some(round.time), ..clock.into() });
            let paper =
                self.house_rules(table.seats.len()).map(|house| Change::Paper(house).into());
            for entry in paper.iter().chain(&clock) {
                log.append(entry).map_err(invalid)?;
            }
            Ok(log)
        };
        round.tables.iter().zip(1..).map(game).collect()
    }
}
