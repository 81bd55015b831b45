//! What a club signs for a phone. Frozen, and specified in `docs/witness.md`.

use std::fmt::Write;

use crate::deal::Deals;
use crate::log::chance::Pledge;
use crate::log::signing::Signer;
use crate::log::{Chance, GameLog, Hash, Header, PlayerKey, wire};
use crate::rules::Seat;
use crate::tournament::evening::Call;
use crate::tournament::{Evening, VerifyingKey};

const OF_DRAW: &str = "amerikaner-replay chance 1";
const OF_VIEW: &str = "amerikaner-replay shown 1";

#[cfg(feature = "server")]
pub(crate) fn signed(text: &str, key: &crate::tournament::SigningKey) -> String {
    format!("{text}\n{}", key.signature_of(text))
}

/// A note's text, if this key has signed it.
pub(crate) fn text_of<'a>(note: &'a str, key: &VerifyingKey) -> Option<&'a str> {
    let (text, signatures) = note.split_at(note.find("\n\n")? + 1);
    key.check(text, &signatures[1..]).ok().map(|()| text)
}

/// How far one attempt at a draw had come.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage<'a> {
    Called,
    Listed,
    /// With its dice, or none.
    Drawn(&'a str),
}

#[derive(Clone)]
pub(crate) struct DrawNote<'a> {
    pub(crate) commitment: Hash,
    pub(crate) name: &'a str,
    pub(crate) round: usize,
    pub(crate) call: Hash,
    pub(crate) stage: Stage<'a>,
    /// Each promise, and whether its value is missing.
    pub(crate) promises: Vec<(Hash, bool)>,
}

impl<'a> DrawNote<'a> {
    pub(crate) fn text(&self) -> String {
        let DrawNote { commitment, name, round, call, .. } = self;
        let stage = match self.stage {
            Stage::Called => "called".into(),
            Stage::Listed => "listed".into(),
            Stage::Drawn("") => "drawn".into(),
            Stage::Drawn(dice) => format!("drawn {dice}"),
        };
        let mut text = format!(
            "{OF_DRAW}\ncommitment {commitment}\nof {name}\nround {round} call {call}\n{stage}\n"
        );
        for &(promise, is_missing) in &self.promises {
            let mark = if is_missing { " missing" } else { "" };
            writeln!(text, "{promise}{mark}").expect("a string takes any text");
        }
        text
    }

    /// None unless it has the one spelling.
    pub(crate) fn read(text: &'a str) -> Option<DrawNote<'a>> {
        let mut lines = text.lines().skip(1);
        let commitment = lines.next()?.strip_prefix("commitment ")?.parse().ok()?;
        let name = lines.next()?.strip_prefix("of ")?;
        let (round, call) = lines.next()?.strip_prefix("round ")?.split_once(" call ")?;
        let stage = match lines.next()? {
            "called" => Stage::Called,
            "listed" => Stage::Listed,
            drawn => Stage::Drawn(drawn.strip_prefix("drawn")?.trim_start()),
        };
        let promise = |line: &str| Some((line.get(..64)?.parse().ok()?, line.len() > 64));
        let (round, call) = (round.parse().ok()?, call.parse().ok()?);
        let promises = lines.map(promise).collect::<Option<_>>()?;
        Some(DrawNote { commitment, name, round, call, stage, promises })
            .filter(|it| it.text() == text)
    }

    fn at(&self, stage: Stage<'a>, pledges: &[Pledge]) -> DrawNote<'a> {
        let promise = |it: &Pledge| (it.promise, stage != Stage::Called && it.value.is_none());
        DrawNote { stage, promises: pledges.iter().map(promise).collect(), ..*self }
    }

    pub(crate) fn of_call(
        evening: &'a Evening,
        round: usize,
        call: &Call,
        stage: Stage<'a>,
    ) -> DrawNote<'a> {
        let (commitment, name, promises) = (evening.opening().hash(), evening.name(), Vec::new());
        DrawNote { commitment, name, round, call: call.end.1, stage, promises }
            .at(stage, &call.pledges)
    }

    /// All that an evening's log stands for, in order.
    pub(crate) fn of_evening(evening: &'a Evening) -> Vec<DrawNote<'a>> {
        let of_call = |(round, call): (usize, &Call)| {
            let drawn = evening.rounds().get(round - 1).filter(|it| it.call.end == call.end);
            let stages = [
                Some(Stage::Called),
                (call.is_listed && call.needs_dice()).then_some(Stage::Listed),
                drawn.map(|drawn| Stage::Drawn(&drawn.outside_value)),
            ];
            stages.map(|stage| Some(DrawNote::of_call(evening, round, call, stage?)))
        };
        evening.calls().into_iter().flat_map(of_call).flatten().collect()
    }

    /// The same for a table, whose last attempt has come to `last`.
    pub(crate) fn of_table(
        header: &'a Header,
        chance: &Chance,
        last: Stage<'a>,
    ) -> Vec<DrawNote<'a>> {
        let mut undealt = header.clone();
        undealt.setup.deals = Deals::Given;
        let (undealt, count) = (wire::encode_header(&undealt), chance.attempts.len());
        let of_attempt = |(pledges, number): (&Vec<Pledge>, u64)| {
            let input = [&number.to_le_bytes()[..], &undealt].concat();
            let call = Hash(header.key.derive_from("call", &input).to_bytes());
            let (commitment, name, promises) = (chance.commitment(), &*header.setup.id, Vec::new());
            let note = DrawNote { commitment, name, round: 1, call, stage: last, promises };
            let end = if number + 1 < count as u64 { Stage::Listed } else { last };
            [
                Some(note.at(Stage::Called, pledges)),
                (end != Stage::Called).then(|| note.at(end, pledges)),
            ]
        };
        chance.attempts.iter().zip(0..).flat_map(of_attempt).flatten().collect()
    }
}

/// What a seat has been shown of a game, and has signed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ViewNote<'a> {
    /// That of its evening or its table, or else zeros.
    pub(crate) commitment: Hash,
    pub(crate) id: &'a str,
    /// The header's hash.
    pub(crate) game: Hash,
    pub(crate) revision: u64,
    pub(crate) head: Hash,
    pub(crate) seat: Seat,
    pub(crate) key: PlayerKey,
    pub(crate) since: u64,
    pub(crate) moves: Hash,
    pub(crate) shown: Hash,
}

impl<'a> ViewNote<'a> {
    /// None unless the seat has a key.
    pub(crate) fn of(log: &'a GameLog, seat: Seat) -> Option<ViewNote<'a>> {
        let &Signer { key, since, moves, shown, .. } = log.signer(seat)?;
        let commitment =
            log.header().commitment().or(log.chance.as_ref().map(|it| it.commitment()));
        let (id, game, revision, head) = (log.id(), log.first_head(), log.revision(), log.head());
        let commitment = commitment.unwrap_or(Hash::ZERO);
        Some(ViewNote { commitment, id, game, revision, head, seat, key, since, moves, shown })
    }

    pub(crate) fn text(&self) -> String {
        let ViewNote { commitment, id, game, revision, head, seat, key, since, moves, shown } =
            self;
        format!(
            "{OF_VIEW}\ncommitment {commitment}\nof {id}\ngame {game} entries {revision} head {head}\n\
             seat {seat} key {key} since {since}\nmoves {moves} shown {shown}\n"
        )
    }

    /// None unless it has the one spelling.
    pub(crate) fn read(text: &'a str) -> Option<ViewNote<'a>> {
        let [_, commitment, id, rest] = Vec::from_iter(text.splitn(4, '\n'))[..] else {
            return None;
        };
        let values = Vec::from_iter(rest.split_whitespace().skip(1).step_by(2));
        let [game, revision, head, seat, key, since, moves, shown] = values[..] else {
            return None;
        };
        let note = ViewNote {
            commitment: commitment.strip_prefix("commitment ")?.parse().ok()?,
            id: id.strip_prefix("of ")?,
            game: game.parse().ok()?,
            revision: revision.parse().ok()?,
            head: head.parse().ok()?,
            seat: Seat::new(seat.parse().ok()?)?,
            key: key.parse().ok()?,
            since: since.parse().ok()?,
            moves: moves.parse().ok()?,
            shown: shown.parse().ok()?,
        };
        Some(note).filter(|note| note.text() == text)
    }
}
