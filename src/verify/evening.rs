//! One evening's log against its games: every draw, deal and rank is made again.

use std::collections::HashSet;

use super::evening_games::{EveningGames, Played};
use super::fair_deals::{seed_of, unpromised};
use super::{Finding, Newer};
use crate::deal::Seed;
use crate::log::outcome::Outcome;
use crate::tournament::Evening;
use crate::tournament::evening::{Breach, Pin};

pub(super) struct Inquiry<'a> {
    evening: &'a Evening,
    /// For each table of every round, its game, if that is there and began as it was drawn.
    games: Vec<Option<&'a Played>>,
    pub(super) findings: Vec<Finding>,
    pub(super) newer: Vec<Newer>,
}

impl Breach {
    pub(super) fn in_evening(self, evening: &Evening) -> Finding {
        let message = format!("the tournament {:?}: {}", evening.name(), self.message);
        match self.code {
            "unsupported" => Finding::unchecked(self.code, message),
            code => Finding::new(code, message),
        }
    }
}

impl<'a> Inquiry<'a> {
    /// `misses` says whether a game that is not there should have been.
    pub(super) fn hold(
        evening: &'a Evening,
        secret: Option<Seed>,
        games: &'a EveningGames,
        misses: &dyn Fn(&str) -> bool,
    ) -> Inquiry<'a> {
        let mut inquiry =
            Inquiry { evening, games: Vec::new(), findings: Vec::new(), newer: Vec::new() };
        secret.iter().for_each(|secret| inquiry.check_seating(secret));
        inquiry.match_games(secret, games, misses);
        inquiry.check_results();
        inquiry
    }

    /// Every game as it is now, if each is there.
    pub(super) fn outcomes(&self) -> Option<Vec<Outcome>> {
        self.games.iter().map(|game| game.map(Played::now)).collect()
    }

    fn find(&mut self, code: &'static str, message: impl ToString) {
        self.findings.push(Breach::new(code, message).in_evening(self.evening));
    }

    fn check_seating(&mut self, secret: &Seed) {
        for (earlier, round) in self.evening.rounds().iter().enumerate() {
            let drawn = self.evening.seating(earlier, &round.call, secret, &round.outside_value);
            let drawn = drawn
                .into_iter()
                .map(|seats| Vec::from_iter(seats.into_iter().map(|seat| seat.map(usize::from))));
            if !drawn.eq(round.tables.iter().map(|table| table.seats.clone())) {
                let cause = "does not have the seats that the secret and its outside value give";
                self.find("chosen-seating", format!("round {} {cause}", round.number));
            }
        }
    }

    fn match_games(
        &mut self,
        secret: Option<Seed>,
        games: &'a EveningGames,
        misses: &dyn Fn(&str) -> bool,
    ) {
        let (evening, mut seeds) = (self.evening, HashSet::new());
        for round in evening.rounds() {
            let promised = match evening.games(round, &secret.unwrap_or(Seed::from_bytes([0; 32])))
            {
                Ok(promised) => promised,
                Err(error) => {
                    self.games.extend(round.tables.iter().map(|_| None));
                    self.find("chosen-seating", error);
                    continue;
                }
            };
            for log in promised {
                let (id, game) = (log.id(), games.played.get(log.id()));
                seeds.extend(seed_of(log.header()).filter(|_| secret.is_some()));
                let fault = match (game, games.excused.get(id)) {
                    (_, Some(Some(why))) => Some(Finding::new(
                        "erased-promised",
                        format!("a tournament drew this game, and it was erased: {why}"),
                    )),
                    (Some(game), _) => game.fault(&log, secret.is_some()),
                    (None, None) if misses(id) => Some(Finding::new(
                        "dropped-game",
                        "the tournament drew this game, and it is not there",
                    )),
                    (None, _) => None,
                };
                self.games.push(game.filter(|_| fault.is_none()));
                self.findings.extend(fault.map(|fault| fault.in_game(id)));
            }
        }
        let drawn: HashSet<_> = evening.tables().map(|table| &table.game).collect();
        let next_round = format!("{}-r{}-t", evening.name(), evening.rounds().len() + 1);
        for (id, Played { header, .. }) in games.played.iter().filter(|(id, _)| !drawn.contains(id))
        {
            let finding = match unpromised(header, evening.opening().hash(), &seeds) {
                Some(finding) if finding.code != "played-again" && id.starts_with(&next_round) => {
                    Some(Finding::new(
                        "dropped-round",
                        "the game is of a round that the tournament's log does not have",
                    ))
                }
                finding => finding,
            };
            self.findings.extend(finding.map(|finding| finding.in_game(id)));
        }
    }

    fn check_results(&mut self) {
        let evening = self.evening;
        // Each game as it was last pinned. A hole is a game that has its finding, or was not asked for.
        let mut pinned = Vec::new();
        for (number, call) in (1..).map_while(|number| Some((number, evening.call_of(number)?))) {
            let when = format!("the roll call before round {number}");
            let Some(games) = self.follow(&call.pins, &mut pinned, &when) else { continue };
            let tally = evening.tally(&games);
            if tally.is_decided {
                self.find("drawn-again", format!("round {number} follows a final that counts"));
            } else if tally.ranks(&call.present) != call.ranks {
                self.find(
                    "edited-standings",
                    format!("the standings at {when} are not those that the games give"),
                );
            }
        }
        for closing in &evening.closings {
            let games = self.follow(&closing.pins, &mut pinned, "the closing");
            if games.is_some_and(|games| evening.tally(&games).standings() != closing.standings) {
                self.find(
                    "edited-standings",
                    "its final standings are not those that the games give",
                );
            }
        }
        if evening.is_closed() {
            self.check_afterwards(&pinned);
        }
    }

    /// Moves the pinned games on, and gives them if none is missing.
    fn follow(
        &mut self,
        pins: &[Pin],
        pinned: &mut Vec<Option<Outcome>>,
        when: &str,
    ) -> Option<Vec<Outcome>> {
        for pin in pins {
            let place = pin.game as usize;
            pinned.resize(pinned.len().max(place + 1), None);
            pinned[place] = self.games[place].and_then(|game| {
                let fail = |finding: Box<Finding>| {
                    self.games[place] = None;
                    self.findings.push(finding.in_game(&game.header.setup.id));
                };
                game.at(pin, when).map_err(fail).ok()
            });
        }
        pinned.iter().copied().collect()
    }

    fn check_afterwards(&mut self, pinned: &[Option<Outcome>]) {
        for (game, then) in self.games.iter().zip(pinned).filter_map(|(game, then)| game.zip(*then))
        {
            let (id, now) = (&game.header.setup.id, game.now());
            if now.rulings > then.rulings || (now.status, now.seats) != (then.status, then.seats) {
                let cause =
                    "the game has a ruling or a correction that the final standings leave out";
                self.findings.push(Finding::new("hidden-ruling", cause).in_game(id));
            } else if now.revision > then.revision {
                self.newer.push(Newer {
                    game: id.clone(),
                    sealed: true,
                    entries: now.revision - then.revision,
                });
            }
        }
    }
}
