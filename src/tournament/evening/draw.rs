//! Seats and cards, from the secret and an outside value. Frozen, and specified in `docs/format.md`.

use super::fold::Call;
use super::{DrawnRound, DrawnTable, Evening, Pairing, Scoring};
use crate::deal::{Draws, Seed};
use crate::log::{Change, GameLog, Player};
use crate::tournament::promise::{Promised, group_name};
use crate::tournament::seating::{self, History};
use crate::tournament::{TournamentError, invalid};

impl Evening {
    /// It does not depend on the log's head, which the organizer could vary at will.
    fn root(&self, secret: &Seed, round: u32, outside_value: &str) -> Seed {
        let input = [
            &self.opening().hash().0[..],
            &u64::from(round).to_le_bytes(),
            outside_value.as_bytes(),
        ];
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
        let root = self.root(secret, earlier as u32 + 1, outside_value);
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
            self.history(earlier).seat(&call.present, ranks, &sizes, wanted, &mut draws)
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
        let members = |table: &DrawnTable| {
            table.seats.iter().flatten().map(|&member| member as u16).collect()
        };
        for round in &self.rounds()[..rounds] {
            history.record(
                &Vec::from_iter(round.tables.iter().map(members)),
                self.terms().rules.seat_count(),
            );
        }
        history
    }

    pub(super) fn shares_deals(&self, round: &DrawnRound) -> bool {
        self.terms().scoring == Scoring::Duplicate && !round.is_final
    }

    /// Who has a seat that was drawn, as the game's header is to have her.
    pub(super) fn player_in(&self, round: &DrawnRound, seat: Option<usize>) -> Player {
        let place = seat.and_then(|member| round.call.present.binary_search(&(member as u16)).ok());
        place.map_or(Player { name: None, bot: self.terms().fill.clone() }, |place| {
            round.call.players[place].clone()
        })
    }

    /// A round's games, before their first move.
    pub(crate) fn games(
        &self,
        round: &DrawnRound,
        secret: &Seed,
    ) -> Result<Vec<GameLog>, TournamentError> {
        let (root, is_shared) =
            (self.root(secret, round.number, &round.outside_value), self.shares_deals(round));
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
            self.terms()
                .paper
                .iter()
                .try_for_each(|&house| log.append(&Change::Paper(house).into()).map(drop))
                .map_err(invalid)?;
            Ok(log)
        };
        round.tables.iter().zip(1..).map(game).collect()
    }
}
