//! Who signed her moves. A key's last signature covers all that it has signed in a seat, so only that one is checked.

use serde::Serialize;

use super::Finding;
use super::valid::Valid;
use crate::lang::{Lang, say};
use crate::log::kinds::Effect;
use crate::log::{GameLog, PlayerKey};
use crate::rules::{MAX_SEATS, Seat};

/// The signing in an audit's valid games.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Signatures {
    /// The games in which a seat has had a key.
    pub games: u64,
    /// The moves and marks that are signed.
    pub signed: u64,
    /// Those that people made in such games without a key.
    pub unsigned: u64,
    /// The games of people in which no seat had a key.
    pub keyless_games: u64,
    /// The first 1,000 seats of people in games with keys.
    pub seats: Vec<SignedSeat>,
}

/// One person's seat in a game where some seat has had a key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SignedSeat {
    /// The game's id.
    pub game: String,
    /// The seat.
    pub seat: Seat,
    /// Its first player.
    pub player: String,
    /// Each key that it has had.
    pub keys: Vec<PlayerKey>,
    /// The moves and marks that are signed.
    pub signed: u64,
    /// Those that a person made without a key.
    pub unsigned: u64,
}

impl Signatures {
    const MAX_LISTED: usize = 1000;

    pub(super) fn of(game: Valid<'_>, lang: Lang) -> Signatures {
        // A memory never skips a game with keys.
        if let Valid::Folded(log) = game
            && log.signing.is_some()
        {
            let seats = SignedSeat::all(log, lang);
            let sum = |count: fn(&SignedSeat) -> u64| seats.iter().map(count).sum();
            let (signed, unsigned) = (sum(|it| it.signed), sum(|it| it.unsigned));
            return Signatures { games: 1, signed, unsigned, keyless_games: 0, seats };
        }
        let takes_person = |entry: crate::log::Entry| matches!(entry.change.effect(), Effect::Seat(_, player) if player.bot.is_none());
        let has_people = game.header().setup.players.iter().any(|player| player.bot.is_none())
            || (game.may_have_interventions() && game.entries().any(takes_person));
        Signatures { keyless_games: has_people.into(), ..Signatures::default() }
    }

    pub(super) fn add(&mut self, more: Signatures) {
        self.games += more.games;
        self.signed += more.signed;
        self.unsigned += more.unsigned;
        self.keyless_games += more.keyless_games;
        let room = Signatures::MAX_LISTED - self.seats.len();
        self.seats.extend(more.seats.into_iter().take(room));
    }

    /// Without Ed25519 no signature is checked.
    pub(super) fn are_whole(&self) -> bool {
        cfg!(feature = "tournament") && self.games > 0 && self.unsigned + self.keyless_games == 0
    }
}

impl SignedSeat {
    pub(super) fn all(log: &GameLog, lang: Lang) -> Vec<SignedSeat> {
        let signers = log.signing.as_ref().map_or(&[][..], |signing| &signing.signers);
        let mut unsigned = log.signing.as_ref().map_or([0; MAX_SEATS], |signing| signing.unsigned);
        // The fold counts from the first key on.
        let mut players = log.header().setup.players.clone();
        let before = signers.first().map_or(log.revision(), |first| first.since);
        for (entry, _) in log.entries().take(before as usize) {
            if let Effect::Seat(seat, player) = entry.change.effect() {
                players[seat.index()] = player.clone();
            }
            let mover = entry.change.mover().filter(|seat| players[seat.index()].bot.is_none());
            mover.into_iter().for_each(|seat| unsigned[seat.index()] += 1);
        }
        let setup = log.header().setup();
        let of_seat = |(seat, first): (Seat, &crate::log::Player)| {
            let own = || signers.iter().filter(|signer| signer.seat == seat);
            let (keys, signed) =
                (Vec::from_iter(own().map(|it| it.key)), own().map(|it| it.count).sum());
            let (game, player, unsigned) =
                (log.id().into(), first.label(seat, lang), unsigned[seat.index()]);
            (first.bot.is_none() || !keys.is_empty() || unsigned > 0).then_some(SignedSeat {
                game,
                seat,
                player,
                keys,
                signed,
                unsigned,
            })
        };
        setup.rules.seats().zip(&setup.players).filter_map(of_seat).collect()
    }

    /// One line for people. It quotes users' text.
    pub fn describe(&self, lang: Lang) -> String {
        let SignedSeat { game, player, signed, unsigned, .. } = self;
        say!(
            lang,
            "game {game}, the seat of {player}: signed: {signed}, not signed: {unsigned}",
            "kamp {game}, plassen til {player}: signert: {signed}, ikke signert: {unsigned}"
        )
    }
}

/// A finding for each key whose last signature does not hold.
#[cfg(feature = "tournament")]
pub(super) fn forgeries(game: Valid<'_>, lang: Lang) -> Vec<Finding> {
    let Valid::Folded(log) = game else { return Vec::new() };
    let signers = log.signing.iter().flat_map(|signing| &signing.signers);
    let forged = signers
        .filter(|it| it.last.is_some_and(|last| !it.key.has_signed(it.moves, &last.signature)));
    let finding = |signer: &crate::log::signing::Signer| {
        let player = log.header().setup.players[signer.seat.index()].label(signer.seat, lang);
        let cause = crate::lang::words!(
            "the moves in the seat of {player}, or what was shown there, are not what its key signed",
            "trekkene på plassen til {player}, eller det som ble vist der, er ikke det nøkkelen signerte"
        );
        Finding::new(super::Code::Unsigned, cause).in_game(log.id())
    };
    forged.map(finding).collect()
}

#[cfg(not(feature = "tournament"))]
pub(super) fn forgeries(_: Valid<'_>, _: Lang) -> Vec<Finding> {
    Vec::new()
}
