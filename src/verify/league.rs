//! A league's games against its policy, and against the standings that they must give.

use std::collections::{BTreeMap, HashMap};

use super::tournaments::Tournaments;
use super::{Code, Evidence, Finding, Options};
use crate::deal::Deals;
use crate::json::composed;
use crate::lang::words;
use crate::log::kinds::Effect;
use crate::log::{Change, GameLog, Hash, Player, Ruling, Status};
use crate::rules::{Rules, Switches};
use crate::tournament::evening::{Breach, Deed};
use crate::tournament::{Evening, Standings, folded};

/// What a league allows, as its `league.toml` states it. Each part that is unset allows anything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Policy {
    /// The rules of every game, but for the number of seats.
    pub rules: Option<Rules>,
    /// The number of seats, outside tournaments, whose draws can give any.
    pub seats: Option<u8>,
    /// Who may play, spelt as in the standings.
    pub players: Option<Vec<String>>,
    /// Who may rule, and seat a substitute.
    pub directors: Option<Vec<String>>,
    /// The keys and the commitments that it trusts. With any, each tournament must have one of them.
    pub evidence: Evidence,
    /// The hash of each trusted commitment, with its rounds' outside values.
    pub dice: HashMap<Hash, Vec<String>>,
    /// The same in a policy that the audited change has put in this one's place.
    pub(crate) proposed_dice: Option<HashMap<Hash, Vec<String>>>,
}

#[derive(Default)]
pub(super) struct League {
    standings: Standings,
    /// The games by their first deal.
    deals: HashMap<Vec<u64>, Vec<Dealt>>,
    findings: Vec<Finding>,
    /// What is wrong with a game that names a commitment, unless that turns out to be here.
    unless_drawn: Vec<(Hash, Finding)>,
}

struct Dealt {
    id: String,
    source: String,
    /// The tables of a duplicate round share their deals.
    group: Option<(Hash, String)>,
    is_new: bool,
}

impl League {
    /// `old_entries` is how many of its entries were there before the change that is audited, if the game was.
    pub(super) fn add_game(
        &mut self,
        log: &GameLog,
        source: &str,
        old_entries: Option<u64>,
        options: &Options,
    ) {
        let mut findings = Vec::from_iter(
            self.standings.add(log).err().map(|it| Finding::quoting(Code::NoStandings, it)),
        );
        let anything = Policy::default();
        let policy = options.policy.as_ref().unwrap_or(&anything);
        if options.policy.is_some() && findings.is_empty() {
            self.note_deal(log, source, old_entries.is_none());
        }
        if options.policy.is_some() && old_entries.is_none() {
            let commitment = log.header().commitment();
            findings.extend(policy.check_start(log, commitment.is_some()));
            if let Some(commitment) = commitment {
                let cause = words!(
                    "the game names a tournament whose log is not here",
                    "kampen viser til en turnering som loggen mangler for"
                );
                let untrusted =
                    policy.names_tournaments().then(|| Finding::new(Code::LeagueUntrusted, cause));
                let all = untrusted.into_iter().chain(policy.check_start(log, false));
                let new = all
                    .filter(|it| !findings.contains(it))
                    .map(|it| it.in_game(log.id()).in_source(source));
                self.unless_drawn.extend(new.map(|finding| (commitment, finding)));
            }
        }
        findings.extend(policy.check_entries(log, old_entries));
        self.findings.extend(findings.into_iter().map(|it| it.in_game(log.id()).in_source(source)));
    }

    fn note_deal(&mut self, log: &GameLog, source: &str, is_new: bool) {
        let first = log.header().setup().deals.deal(&log.header().setup().rules, 0);
        let given = || {
            log.entries().find_map(|(entry, _)| {
                if let Change::Deal(deal) = entry.change { Some(deal) } else { None }
            })
        };
        let Some(deal) = first
            .or_else(given)
            .filter(|_| log.status() != Status::Voided && log.sheet().is_none())
        else {
            return;
        };
        // Sorted, so that the same hands in other seats are the same deal.
        let mut hands = Vec::from_iter(deal.hands().iter().map(|hand| hand.bits()));
        hands.sort_unstable();
        let group = log.header().commitment().zip(log.header().group().map(str::to_owned));
        self.deals.entry(hands).or_default().push(Dealt {
            id: log.id().into(),
            source: source.into(),
            group,
            is_new,
        });
    }

    pub(super) fn finish(
        mut self,
        all: &Tournaments,
        evenings: &[&Evening],
        options: &Options,
    ) -> Vec<Finding> {
        let is_here = |hash: &Hash| {
            all.brought.contains(hash) || evenings.iter().any(|it| it.opening().hash() == *hash)
        };
        let mut later = Vec::from_iter(
            self.unless_drawn.into_iter().filter(|(hash, _)| !is_here(hash)).map(|(_, it)| it),
        );
        for games in self.deals.values_mut() {
            games.sort_by_key(|game| game.is_new);
            let first = &games[0];
            let is_repeat = |game: &&Dealt| {
                game.is_new
                    && game.id != first.id
                    && (game.group.is_none() || game.group != first.group)
            };
            later.extend(games.iter().filter(is_repeat).map(|game| {
                let cause = words!(
                    "the game has the cards of the game {:?}",
                    "kampen har de samme kortene som kampen {:?}",
                    first.id
                );
                Finding::new(Code::LeagueSeed, cause).in_game(&game.id).in_source(&game.source)
            }));
        }
        // Only a tournament that is here makes an id its own.
        let mut by_id = BTreeMap::<_, Vec<_>>::new();
        all.ledger.rows.iter().for_each(|row| by_id.entry(&row.id).or_default().push(row));
        for (id, rows) in by_id
            .iter()
            .filter(|(_, rows)| rows.iter().any(|row| row.commitment != rows[0].commitment))
        {
            later.extend(
                rows.iter().filter(|row| !row.commitment.is_some_and(|it| all.knows(it))).map(
                    |row| {
                        let cause =
                            words!("another game has this id", "en annen kamp har denne id-en");
                        Finding::new(Code::NoStandings, cause).in_game(id).in_source(&row.source)
                    },
                ),
            );
        }
        later.sort_by(|a, b| (&a.source, &a.game).cmp(&(&b.source, &b.game)));
        let is_new = |evening: &&&Evening| {
            options
                .against
                .as_ref()
                .is_none_or(|it| !it.tournaments.contains_key(&evening.opening().hash()))
        };
        for evening in evenings.iter().filter(is_new).filter(|it| {
            options
                .policy
                .as_ref()
                .is_some_and(|policy| policy.names_tournaments() && !policy.vouches_for(it))
        }) {
            let (name, key) = (evening.name(), evening.opening().key());
            let cause = words!(
                "league.toml does not have this commitment of the tournament {name:?}; it lists another of that name, or lacks the key {key}",
                "league.toml har ikke denne forpliktelsen for turneringen {name:?}; den har en annen med det navnet, eller mangler nøkkelen {key}"
            );
            later
                .push(Finding::new(Code::LeagueUntrusted, cause).in_source(all.source_of(evening)));
        }
        for evening in evenings {
            let before = options
                .against
                .as_ref()
                .and_then(|it| it.tournaments.get(&evening.opening().hash()));
            let (old_entries, was_closed) =
                before.map_or((0, false), |it| (it.end.0 as usize, it.is_closed));
            let breach = options
                .policy
                .as_ref()
                .and_then(|it| it.check_acts(evening, old_entries, was_closed));
            later.extend(breach.map(|breach| breach.in_evening(evening, all.source_of(evening))));
        }
        [self.findings, later].concat()
    }
}

impl Policy {
    fn names_tournaments(&self) -> bool {
        !(self.evidence.keys.is_empty() && self.dice.is_empty())
    }

    /// Anybody can write a trusted key into a commitment, so it must also have sealed the closing. And a key
    /// does not vouch for an evening that it has put in the place of a listed one.
    pub(super) fn vouches_for(&self, evening: &Evening) -> bool {
        let is_sealed = || {
            !evening.is_under_appeal()
                && self.evidence.keys.iter().any(|key| evening.check_seal(key).is_ok())
        };
        let is_rival = self.evidence.openings.iter().any(|it| it.is_rival_of(evening.opening()));
        self.dice.contains_key(&evening.opening().hash()) || (!is_rival && is_sealed())
    }

    fn check_start(&self, log: &GameLog, is_drawn: bool) -> Vec<Finding> {
        let setup = log.header().setup();
        let (own, mut findings) = (setup.rules.switches(), Vec::new());
        let seats = self.seats.filter(|_| !is_drawn).unwrap_or(own.seats);
        if let Some(rules) =
            self.rules.filter(|rules| Switches { seats, ..rules.switches() } != own)
        {
            let [theirs, mut ours] =
                [setup.rules, rules].map(|it| serde_json::to_value(it).unwrap_or_default());
            ours["antallSpillere"] = seats.into();
            let keys = theirs
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(key, value)| ours[key] != **value);
            let changed =
                Vec::from_iter(keys.map(|(key, value)| format!("{key} = {value} ({})", ours[key])))
                    .join(", ");
            let cause = words!(
                "the game has other rules than the league, whose own are in brackets: {changed}",
                "kampen har andre regler enn ligaen, som har dem i parentes: {changed}"
            );
            findings.push(Finding::new(Code::LeagueRules, cause));
        }
        if matches!(setup.deals, Deals::Original(_)) {
            let cause = words!(
                "the game has a numeric seed, which a player can choose, or find from one hand",
                "kampen har et tall som frø, og det kan en spiller velge, eller finne ut fra én hånd"
            );
            findings.push(Finding::new(Code::LeagueSeed, cause));
        }
        // A bot that fills a tournament's table is nobody's result.
        let ranked = setup.players.iter().filter(|player| !is_drawn || player.name.is_some());
        findings.extend(ranked.filter_map(|player| self.stranger(player, is_drawn)));
        findings.dedup();
        findings
    }

    fn stranger(&self, player: &Player, is_drawn: bool) -> Option<Finding> {
        let players = self.players.as_ref()?;
        let Some(name) = player.name.as_deref().map(composed) else {
            let cause = words!(
                "a seat has no name, so it is none of the league's players",
                "en plass har ikke noe navn, så den er ingen av ligaens spillere"
            );
            return Some(Finding::new(Code::LeaguePlayer, cause));
        };
        // A draw puts their ids after the names of namesakes.
        let bare = name
            .strip_suffix(')')
            .and_then(|it| it.rsplit_once(" ("))
            .filter(|_| is_drawn)
            .map(|it| it.0);
        let is_listed =
            players.iter().map(|it| composed(it)).any(|it| it == name || Some(&*it) == bare);
        let cause = words!(
            "{name:?} is not among the league's players",
            "{name:?} er ikke blant ligaens spillere"
        );
        (!is_listed).then(|| Finding::new(Code::LeaguePlayer, cause))
    }

    /// The first new correction in a tournament's log that none of the directors has made.
    fn check_acts(
        &self,
        evening: &Evening,
        old_entries: usize,
        was_closed: bool,
    ) -> Option<Breach> {
        let acts = evening.story().into_iter().filter(|act| act.entry > old_entries);
        // A desk gives numbers and nicknames by itself.
        let mut mends =
            acts.filter(|act| !matches!(act.kind, Deed::Register { .. } | Deed::Rename { .. }));
        mends.find_map(|act| {
            let by = act.grounds?.by;
            match &self.directors {
                Some(directors) if directors.iter().all(|it| folded(it) != folded(&by)) => Some(Breach::new(
                    Code::LeagueDirector,
                    words!("it has a correction by {by:?}, who is not among the league's directors", "den har en rettelse av {by:?}, som ikke er blant ligaens turneringsledere"),
                )),
                None if was_closed => Some(Breach::new(
                    Code::AgainstChanged,
                    words!("it was closed, and has been changed; only one of the directors in league.toml may do that", "den var avsluttet, og er endret; det kan bare en av turneringslederne i league.toml gjøre"),
                )),
                _ => None,
            }
        })
    }

    /// The first thing wrong in the entries that are new.
    fn check_entries(&self, log: &GameLog, old_entries: Option<u64>) -> Option<Finding> {
        let was_over = old_entries.is_some_and(|old| {
            log.outcomes().iter().any(|it| it.revision == old && it.status != Status::Running)
        });
        log.entries_after(old_entries.unwrap_or(0)).zip(old_entries.unwrap_or(0) + 1..).find_map(|((entry, _), number)| {
            let by = match &entry.change {
                Change::Ruling(Ruling { by, .. }) | Change::Substitute { by, .. } => Some(by),
                _ => None,
            };
            match (by, &self.directors, entry.change.effect()) {
                (Some(by), Some(directors), _) if directors.iter().all(|it| folded(it) != folded(by)) => {
                    let cause = words!("the game has a ruling by {by:?}, who is not among the league's directors", "kampen har en avgjørelse av {by:?}, som ikke er blant ligaens turneringsledere");
                    Some(Finding::new(Code::LeagueDirector, cause))
                }
                (_, _, Effect::Revoke(_) | Effect::Shown) => None,
                (None, ..) | (_, None, _) if was_over => {
                    let cause = words!("the game was over, and has been changed; only one of the directors in league.toml may do that", "kampen var ferdig, og er endret; det kan bare en av turneringslederne i league.toml gjøre");
                    Some(Finding::new(Code::AgainstChanged, cause))
                }
                (by, _, Effect::Seat(_, player)) if by.is_none() || player.bot.is_none() => self.stranger(player, log.header().commitment().is_some()),
                _ => None,
            }.map(|finding| finding.at_entry(number))
        })
    }
}
