//! Seats that sign their moves, and the running hashes that they sign. Frozen, and specified in `docs/witness.md`.

use std::fmt;
use std::str::FromStr;

use super::kinds::Effect;
use super::{Change, Entry, Fault, GameLog, Hash, Mark};
use crate::engine::{Action, Game, SIGHT_BYTES};
use crate::paper::{Figures, Motion};
use crate::rules::{MAX_SEATS, Seat};

/// The public half of a player's Ed25519 key. It prints and parses as 64 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlayerKey(pub(crate) [u8; 32]);

/// A player's signature. It prints and parses as 128 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature(pub(crate) [u8; 64]);

macro_rules! in_hex {
    ($($type:ident $cause:literal;)*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&hex::encode(self.0))
            }
        }

        impl FromStr for $type {
            type Err = Fault;

            fn from_str(text: &str) -> Result<$type, Fault> {
                hex::FromHex::from_hex(text).map($type).map_err(|_| Fault::malformed($cause))
            }
        }
    )*};
}

in_hex! {
    PlayerKey "a player's key is 64 hex digits";
    Signature "a signature is 128 hex digits";
}

#[cfg(any(feature = "store", feature = "tournament"))]
impl PlayerKey {
    pub(crate) fn has_signed(&self, message: Hash, signature: &Signature) -> bool {
        let signature = ed25519_dalek::Signature::from_bytes(&signature.0);
        ed25519_dalek::VerifyingKey::from_bytes(&self.0)
            .is_ok_and(|key| key.verify_strict(&message.0, &signature).is_ok())
    }

    /// Whether anything can be signed with it, and not by anybody.
    #[cfg(feature = "server")]
    pub(crate) fn is_sound(&self) -> bool {
        ed25519_dalek::VerifyingKey::from_bytes(&self.0).is_ok_and(|key| !key.is_weak())
    }
}

/// What a player's phone adds to her move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signed {
    /// The revision that she chose it at.
    pub revision: u64,
    /// Of this move, all her earlier ones, and all that she was shown.
    pub signature: Signature,
}

/// One key's time in one seat.
#[derive(Clone)]
#[cfg_attr(not(feature = "server"), allow(dead_code, reason = "a server tells a phone the rest"))]
pub(crate) struct Signer {
    pub(crate) seat: Seat,
    pub(crate) key: PlayerKey,
    /// The revision that its entry led to.
    pub(crate) since: u64,
    pub(crate) moves: Hash,
    pub(crate) count: u64,
    /// The last signature, which is of `moves`.
    pub(crate) last: Option<Signed>,
    pub(crate) shown: Hash,
    /// What `shown` was until its last change.
    pub(crate) before: Hash,
    sight: [u8; SIGHT_BYTES],
}

#[derive(Clone, Default)]
pub(crate) struct Signing {
    /// Every key that a seat has had, oldest first.
    pub(crate) signers: Vec<Signer>,
    /// Each seat's place among them.
    present: [Option<usize>; MAX_SEATS],
    /// The last revision that is not that of a clock's restart.
    settled: u64,
    /// The moves that each seat's people have made without a key, since any seat first had one.
    pub(crate) unsigned: [u64; MAX_SEATS],
}

/// Where `shown` and `moves` begin.
pub(crate) fn starts(game: Hash, seat: Seat, since: u64, key: &PlayerKey) -> [Hash; 2] {
    let input = [&[seat.index() as u8][..], &since.to_le_bytes(), &key.0].concat();
    ["shown", "moves"].map(|purpose| game.derive("seat", &input).derive(purpose, &[0; 8]))
}

/// `moves` after one more. `write_round` adds what she knew of the round.
pub(crate) fn after_move(
    moves: Hash,
    (revision, shown): (u64, Hash),
    change: &Change,
    write_round: impl FnOnce(&mut Vec<u8>),
) -> Hash {
    let mut input = Vec::with_capacity(256);
    input.extend(revision.to_le_bytes());
    input.extend(shown.0);
    let count_at = input.len();
    input.extend([0; 4]);
    write_numbers(change, &mut |number| input.extend(number.to_le_bytes()));
    let count = (input.len() - count_at) as u32 / 4 - 1;
    input[count_at..][..4].copy_from_slice(&count.to_le_bytes());
    write_round(&mut input);
    moves.derive("move", &input)
}

fn write_numbers(change: &Change, put: &mut impl FnMut(i32)) {
    let mut all = |numbers: &[i32]| numbers.iter().for_each(|&number| put(number));
    let seat = |seat: Option<Seat>| seat.map_or(-1, |seat| seat.index() as i32);
    let (kind, motion) = match change {
        Change::Action(Action::Bid { bid, .. }) => return all(&[0, bid.code().into()]),
        Change::Action(Action::Discard { cards, .. }) => {
            all(&[1]);
            return cards.iter().for_each(|card| all(&[card.number().into()]));
        }
        Change::Action(Action::Choose { trump, called, .. }) => {
            return all(&[2, trump.index() as i32, called.map_or(-1, |it| it.number().into())]);
        }
        Change::Action(Action::Play { card, .. }) => return all(&[3, card.number().into()]),
        Change::Sheet(Mark::Propose { motion, .. } | Mark::Keep { motion, .. }) => (4, motion),
        Change::Sheet(Mark::Confirm { motion, .. }) => (5, motion),
        Change::Sheet(Mark::Dispute { why, .. }) => {
            all(&[6]);
            return why.bytes().for_each(|byte| all(&[byte.into()]));
        }
        _ => return,
    };
    all(&[kind]);
    let Motion::Round { number, row } = motion else { return };
    let bid = row.bid.map_or(-1, |bid| bid.code().into());
    all(&[(*number).into(), seat(row.declarer), bid, seat(row.partner)]);
    match row.figures {
        Figures::Tricks(tricks) => {
            all(&[0]);
            tricks.iter().for_each(|count| all(&[count.map_or(-1, i32::from)]));
        }
        Figures::Points(points) => {
            all(&[1]);
            points.iter().for_each(|points| all(&[points.quarters()]));
        }
    }
}

impl Change {
    /// The seat whose own move or mark this is.
    pub(crate) fn mover(&self) -> Option<Seat> {
        match self.effect() {
            Effect::Move(action) => action.seat(),
            Effect::Mark(mark) => mark.seat(),
            _ => None,
        }
    }
}

impl Signing {
    fn show(&mut self, game: &Game) {
        let mut sight = game.table().sight();
        for place in self.present.into_iter().flatten() {
            let signer = &mut self.signers[place];
            sight[..8].copy_from_slice(&game.hands()[signer.seat.index()].bits().to_le_bytes());
            if sight != signer.sight {
                (signer.before, signer.sight) = (signer.shown, sight);
                signer.shown = signer.shown.keying(&sight);
            }
        }
    }
}

impl GameLog {
    /// The key that signs for a seat now.
    pub fn key_of(&self, seat: Seat) -> Option<PlayerKey> {
        self.signer(seat).map(|signer| signer.key)
    }

    pub(crate) fn signer(&self, seat: Seat) -> Option<&Signer> {
        let signing = self.signing.as_ref()?;
        Some(&signing.signers[signing.present[seat.index()]?])
    }

    /// The seat and what it must have signed, for an entry that has a signature as it must.
    pub(super) fn to_sign(&self, entry: &Entry) -> Result<Option<(Seat, Hash)>, Fault> {
        let is_persons = |seat: &Seat| {
            self.players().get(seat.index()).is_some_and(|player| player.bot.is_none())
        };
        let signer = entry.change.mover().filter(is_persons).and_then(|seat| self.signer(seat));
        let settled = self.signing.as_ref().map_or(0, |signing| signing.settled);
        match (signer, entry.signed.as_deref()) {
            (None, None) => Ok(None),
            (None, Some(_)) => Err(Fault::malformed("only a seat that has a key can sign")),
            (Some(&Signer { seat, moves, shown, .. }), Some(&Signed { revision, .. }))
                if (settled..=self.revision()).contains(&revision) =>
            {
                let round = |out: &mut Vec<u8>| self.game().write_round(seat, out);
                Ok(Some((seat, after_move(moves, (revision, shown), &entry.change, round))))
            }
            (Some(_), _) => Err(Fault::Unsigned),
        }
    }

    /// The fold takes a signature on trust, since an audit need check only each key's last.
    #[cfg(feature = "store")]
    pub(crate) fn check_signature(&self, entry: &Entry) -> Result<(), Fault> {
        let Some(((seat, moves), signed)) = self.to_sign(entry)?.zip(entry.signed.as_deref())
        else {
            return Ok(());
        };
        let holds = self.key_of(seat).is_some_and(|key| key.has_signed(moves, &signed.signature));
        holds.then_some(()).ok_or(Fault::Unsigned)
    }

    /// Takes in an entry that the rest of the fold has accepted. `unseats` is a seat that it gives to somebody else.
    pub(super) fn follow_signers(
        &mut self,
        entry: &Entry,
        signed: Option<(Seat, Hash)>,
        unseats: Option<Seat>,
    ) {
        let (effect, revision) = (entry.change.effect(), self.revision() + 1);
        if let Effect::Key(seat, &key) = effect {
            let (game, signing) = (self.first_head(), self.signing.get_or_insert_default());
            let [shown, moves] = starts(game, seat, revision, &key);
            signing.present[seat.index()] = Some(signing.signers.len());
            let (since, before, sight) = (revision, shown, [0xFF; SIGHT_BYTES]);
            let signer =
                Signer { seat, key, since, moves, count: 0, last: None, shown, before, sight };
            signing.signers.push(signer);
        }
        let Some(mut signing) = self.signing.take() else { return };
        match (signed, entry.change.mover()) {
            (Some((seat, moves)), _) => {
                let place = signing.present[seat.index()].expect("only a seat with a key signs");
                let signer = &mut signing.signers[place];
                (signer.moves, signer.count) = (moves, signer.count + 1);
                signer.last = entry.signed.as_deref().copied();
            }
            (None, Some(seat)) if self.players()[seat.index()].bot.is_none() => {
                signing.unsigned[seat.index()] += 1
            }
            (None, _) => {}
        }
        if let Some(seat) = if let Effect::Revoke(seat) = effect { seat } else { unseats } {
            signing.present[seat.index()] = None;
        }
        if !matches!(effect, Effect::Resume) {
            signing.settled = revision;
        }
        signing.show(self.game());
        self.signing = Some(signing);
    }
}
