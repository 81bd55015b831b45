//! What is published of a tournament once it is played.

use std::collections::{BTreeSet, HashSet};

use super::{ClubError, Inputs, Refusal};
use crate::deal::Seed;
use crate::json::composed;
use crate::log::{GameLog, Status};
use crate::tournament::evening::Chains;
use crate::tournament::{Commitment, Evening, Ranking, Standings, TournamentError};
use crate::verify::{Item, Tournaments, why_none};

/// The commitment's file with the secret in it. That gives away every hand of every game, so it is
/// refused until each promised game is among `games`, and is over or erased.
pub fn reveal(commitment: &Commitment, secret: &Seed, games: &Inputs) -> Result<String, ClubError> {
    commitment.check_secret(secret)?;
    let hash = commitment.hash();
    let mut open: BTreeSet<String> = commitment.tables().map(|(id, _)| id).collect();
    let (mut erased, mut running) = (HashSet::new(), HashSet::new());
    games.each_item(None, |item| {
        if let Some(erasure) = item.erasure() {
            erased.insert(erasure.game);
        } else if let Some(log) =
            item.valid_game()?.filter(|log| log.header().commitment() == Some(hash))
        {
            if log.status() == Status::Running {
                running.insert(log.id().to_owned());
            } else {
                open.remove(log.id());
            }
        }
        Ok::<_, ClubError>(())
    })?;
    open.retain(|id| !erased.contains(id) || running.contains(id));
    match open.first() {
        Some(first) => Err(Refusal::SecretInPlay { game: first.clone(), count: open.len() }.into()),
        None => Ok(commitment.to_json(Some(secret))),
    }
}

/// Adds up games, which must all be valid. With a commitment only its games count, and each must be there;
/// a note names the others.
pub fn standings(games: &Inputs, commitment: Option<&Commitment>) -> Result<Standings, ClubError> {
    let hash = commitment.map(Commitment::hash);
    let promised = || commitment.into_iter().flat_map(Commitment::tables).map(|(id, _)| id);
    let (counts, mut seen) = (promised().collect::<HashSet<_>>(), HashSet::new());
    let (mut standings, mut chains) = (Standings::default(), Chains::default());
    let mut unpromised = commitment.map(Unpromised::by);
    games.each_item(None, |item| -> Result<(), ClubError> {
        if let Some(erasure) =
            item.erasure().filter(|erasure| hash.is_none() || counts.contains(&erasure.game))
        {
            standings.add_erasure(erasure);
        }
        if let Item::Record(record) = &item {
            chains.add(record);
        }
        let Some(log) = item.valid_game()? else { return Ok(()) };
        if hash.is_none() || (log.header().commitment() == hash && counts.contains(log.id())) {
            seen.extend(counts.get(log.id()));
            if matches!(&item, Item::Game(game) if game.withheld) {
                standings.withhold(log);
            } else {
                standings.add(log)?;
            }
        } else if let Some(unpromised) = &mut unpromised {
            unpromised.add(log);
        }
        Ok(())
    })?;
    if let Some(note) = unpromised.and_then(Unpromised::note) {
        standings.add_note(note);
    }
    for name in
        chains.openings().iter().filter(|_| hash.is_none()).map(|opening| &opening.terms().name)
    {
        standings.add_note(format!("these are plain points, by name; the tournament {name:?} has standings of its own, which --name gives"));
    }
    match promised().find(|id| !seen.contains(id)) {
        Some(id) => Err(TournamentError::Contradiction(format!(
            "the commitment promises the game {id:?}, and it is not there{}",
            why_none(standings.erased().into_iter().find(|erasure| erasure.game == id).into_iter())
        )))?,
        None => Ok(standings),
    }
}

/// The tournaments of these names, or with no names all, each with its standings. Every draw, deal and
/// rank is made again first, and any finding is an error. An erased game is not: a note and
/// [`Ranking::erased`] name it.
pub fn rankings(games: &Inputs, names: &[&str]) -> Result<Vec<(Evening, Ranking)>, ClubError> {
    let mut evenings = Tournaments::default();
    games.each_source(|source| {
        evenings.add_register(&source);
        let name = source.name().to_owned();
        games.read(source, |item| {
            match (item.valid_game()?, &item) {
                (Some(log), _) => evenings.add_log(log, &name, games.lang),
                (_, Item::Record(record)) => evenings.add_record(record, &name),
                _ => {}
            }
            Ok::<_, ClubError>(())
        })
    })?;
    let (names, known) =
        (Vec::from_iter(names.iter().map(|name| composed(name))), evenings.names());
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_ref())) {
        return Err(Refusal::no_such_tournament(name, &known).into());
    }
    let ranked = evenings
        .ranked(|opening| {
            names.is_empty() || names.iter().any(|name| *name == opening.terms().name)
        })
        .map_err(ClubError::Found)?;
    for (evening, ranking) in &ranked {
        for game in &ranking.erased {
            (games.on_note)(&format!(
                "the game {game:?} was erased, so the tournament {:?} cannot be audited, and counts in no season",
                evening.name()
            ));
        }
    }
    Ok(ranked)
}

/// The games that lie beside a tournament's own.
struct Unpromised<'a> {
    id_start: String,
    entrants: HashSet<&'a str>,
    /// Each id after what speaks against its being a replacement, so that the likely ones come first.
    games: BTreeSet<([bool; 3], String)>,
}

impl<'a> Unpromised<'a> {
    const MOST_NAMED: usize = 10;

    fn by(commitment: &'a Commitment) -> Unpromised<'a> {
        let plan = commitment.plan();
        Unpromised {
            id_start: format!("{}-", plan.name),
            entrants: plan.players.iter().filter_map(|player| player.name.as_deref()).collect(),
            games: BTreeSet::new(),
        }
    }

    fn add(&mut self, log: &GameLog) {
        let players = &log.header().setup().players;
        let mut names = players.iter().filter_map(|player| player.name.as_deref());
        let doubts = [
            log.header().commitment().is_some(),
            !log.id().starts_with(&self.id_start),
            !names.any(|name| self.entrants.contains(name)),
        ];
        self.games.insert((doubts, log.id().to_owned()));
    }

    fn note(self) -> Option<String> {
        let named = self.games.iter().take(Self::MOST_NAMED).map(|(_, id)| format!("{id:?}"));
        let ids = named.collect::<Vec<_>>().join(", ");
        let which = match self.games.len() {
            0 => return None,
            1 => format!("it: the game {ids}"),
            2..=Self::MOST_NAMED => format!("them: the games {ids}"),
            count => format!("them: the games {ids} and {} more", count - Self::MOST_NAMED),
        };
        Some(format!("not counted, since the commitment does not promise {which}"))
    }
}
