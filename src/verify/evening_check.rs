//! One evening's log against its games: every draw, deal and rank is made again.

use super::ledger::Promises;
use super::promised::Played;
use super::tournaments::Tournaments;
use super::{Code, Finding, Newer};
use crate::deal::Seed;
use crate::lang::{Words, say, words};
use crate::log::outcome::Outcome;
use crate::tournament::evening::{Breach, Pin};
use crate::tournament::{DrawnTable, Evening};

pub(super) struct EveningCheck<'a> {
    evening: &'a Evening,
    source: &'a str,
    /// For each table of every round, its game, if that is there and began as it was drawn.
    games: Vec<Option<&'a Played>>,
    pub(super) findings: Vec<Finding>,
    pub(super) newer: Vec<Newer>,
}

impl Breach {
    pub(super) fn in_evening(self, evening: &Evening, source: &str) -> Finding {
        let (name, cause) = (evening.name(), &self.words);
        let placed = |lang| {
            say!(lang, "the tournament {name:?}: {}", "turneringen {name:?}: {}", cause.get(lang))
        };
        Finding::new(self.code, Words::of(placed)).in_source(source)
    }
}

impl<'a> EveningCheck<'a> {
    /// `breach` is what cut the log short, and `misses` says whether a game that is not there should have been.
    pub(super) fn hold(
        evening: &'a Evening,
        breach: Option<Breach>,
        all: &'a Tournaments,
        misses: &dyn Fn(&str) -> bool,
    ) -> EveningCheck<'a> {
        let (source, secret) = (all.source_of(evening), all.secret_of(evening));
        let (games, findings, newer) = Default::default();
        let mut evening_check = EveningCheck { evening, source, games, findings, newer };
        secret.iter().for_each(|secret| evening_check.check_seating(secret));
        evening_check.match_games(secret, all, misses);
        evening_check.check_results();
        for act in evening.taken_names() {
            let cause = |lang| {
                say!(
                    lang,
                    "{}, a name that another played under (entry {})",
                    "{}, et navn som en annen har spilt under (oppføring {})",
                    act.describe(lang).trim_end_matches('.'),
                    act.entry
                )
            };
            evening_check.find(Code::NameTaken, Words::of(cause));
        }
        if let Some(breach) = breach {
            // The games after the breach are unknown to the log, which is no further fault.
            let unknown = [Code::DroppedRound, Code::UnpromisedGame].map(Code::name);
            evening_check.findings.retain(|finding| !unknown.contains(&finding.code));
            evening_check.findings.insert(0, breach.in_evening(evening, source));
        }
        evening_check
    }

    /// Every game as it is now, if each is there or erased.
    pub(super) fn outcomes(&self, all: &Tournaments) -> Option<Vec<Outcome>> {
        let outcome = |(game, table): (&Option<&Played>, &DrawnTable)| {
            game.map(Played::now).or_else(|| {
                let (_, erasure) = all.ledger.erased.get(&table.game)?.first()?;
                Some(Outcome::erased(erasure, table.seats.len()))
            })
        };
        self.games.iter().zip(self.evening.tables()).map(outcome).collect()
    }

    fn find(&mut self, code: Code, words: Words) {
        self.findings.push(Breach::new(code, words).in_evening(self.evening, self.source));
    }

    fn check_seating(&mut self, secret: &Seed) {
        for (earlier, round) in self.evening.rounds().iter().enumerate() {
            let drawn = self.evening.seating(earlier, &round.call, secret, &round.outside_value);
            let drawn = drawn
                .into_iter()
                .map(|seats| Vec::from_iter(seats.into_iter().map(|seat| seat.map(usize::from))));
            if !drawn.eq(round.tables.iter().map(|table| table.seats.clone())) {
                let cause = words!(
                    "round {} does not have the seats that the secret and its dice give",
                    "runde {} har ikke plassene som hemmeligheten og terningene gir",
                    round.number
                );
                self.find(Code::ChosenSeating, cause);
            }
        }
    }

    fn match_games(
        &mut self,
        secret: Option<Seed>,
        all: &'a Tournaments,
        misses: &dyn Fn(&str) -> bool,
    ) {
        let (evening, made_up) = (self.evening, Seed::from_bytes([0; 32]));
        let rounds =
            evening.rounds().iter().map(|round| evening.games(round, &secret.unwrap_or(made_up)));
        let promised = match rounds.collect::<Result<Vec<_>, _>>() {
            Ok(rounds) => rounds.concat(),
            Err(error) => {
                self.games = evening.tables().map(|_| None).collect();
                return self.find(Code::ChosenSeating, Code::ChosenSeating.quoting(error));
            }
        };
        let (games, findings) = all.ledger.hold_to(&Promises {
            commitment: evening.opening().hash(),
            games: &promised,
            has_secret: secret.is_some(),
            source: Some(self.source),
            misses,
            is_known: &|commitment| all.knows(commitment),
        });
        let next_round = format!("{}-r{}-t", evening.name(), evening.rounds().len() + 1);
        self.games = games;
        self.findings.extend(findings.into_iter().map(|mut finding| {
            let is_next = finding.game.as_ref().is_some_and(|id| id.starts_with(&next_round));
            if finding.code != Code::UnpromisedGame.name() || !is_next {
                return finding;
            }
            finding.code = Code::DroppedRound.name();
            finding.worded(words!(
                "the game is of a round that the tournament's log does not have",
                "kampen hører til en runde som turneringens logg ikke har"
            ))
        }));
    }

    fn check_results(&mut self) {
        let evening = self.evening;
        // Each game as it was last pinned. A hole is a game that has its finding, or was not asked for.
        let mut pinned = Vec::new();
        for (number, call) in evening.calls() {
            let when = words!("the roll call before round {number}", "oppropet før runde {number}");
            let Some(games) = self.follow(&call.pins, &mut pinned, &when) else { continue };
            let tally = evening.tally(&games, call.end.0);
            if tally.is_decided {
                self.find(
                    Code::DrawnAgain,
                    words!(
                        "round {number} follows a final that counts",
                        "runde {number} følger etter en finale som teller"
                    ),
                );
            } else if tally.ranks(&call.present) != call.ranks {
                let cause = words!(
                    "the standings before round {number} are not those that the games give",
                    "stillingen før runde {number} er ikke den som kampene gir"
                );
                self.find(Code::EditedStandings, cause);
            }
        }
        for closing in &evening.closings {
            let games =
                self.follow(&closing.pins, &mut pinned, &words!("the closing", "avslutningen"));
            if games.is_some_and(|games| {
                evening.tally(&games, closing.end.0).standings() != closing.standings
            }) {
                let cause = words!(
                    "its final standings are not those that the games give",
                    "sluttstillingen er ikke den som kampene gir"
                );
                self.find(Code::EditedStandings, cause);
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
        when: &Words,
    ) -> Option<Vec<Outcome>> {
        for pin in pins {
            let place = pin.game as usize;
            pinned.resize(pinned.len().max(place + 1), None);
            pinned[place] = self.games[place].and_then(|game| {
                let fail = |finding: Box<Finding>| {
                    self.games[place] = None;
                    self.findings.push(*finding);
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
                let cause = words!(
                    "the game has a ruling or a correction that the final standings leave out",
                    "kampen har en avgjørelse eller rettelse som sluttstillingen ikke har med"
                );
                self.findings.push(
                    Finding::new(Code::HiddenRuling, cause).in_game(id).in_source(&game.source),
                );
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
