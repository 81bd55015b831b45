//! Each kind of entry, with its number.

use serde_bytes::{ByteArray, ByteBuf};

use super::header::{PlayerV1, player_from_wire, player_to_wire};
use super::{fields, leading, not_canonical, put};
use crate::cards::{Card, CardSet, Suit};
use crate::deal::{Deal, Seed};
use crate::engine::Action;
use crate::log::chance::{Pledge, PledgeV1};
use crate::log::sheet_wire::{motion_from_wire, motion_to_wire, row_from_wire, row_to_wire};
use crate::log::{BotPin, Chance, Change, Clock, Command, Entry, Fault, Mark, PlayerKey};
use crate::log::{Receipt, Ruling, Signature, Signed, Verdict};
use crate::paper::HouseRules;
use crate::rules::{Bid, Points, Rules, Seat};

/// Boxed, so that the usual entry, which has none, stays small.
type NotesV1 = Option<
    Box<(Option<String>, Option<u64>, Option<(Option<u8>, String)>, Option<(u32, Vec<u32>)>)>,
>;

const BID: u8 = 0;
const DISCARD: u8 = 1;
const CHOOSE: u8 = 2;
const PLAY: u8 = 3;
const NEXT: u8 = 4;
const DEAL: u8 = 5;
const PLAYER: u8 = 6;
const ADJUST: u8 = 7;
const VOID: u8 = 8;
const ABANDON: u8 = 9;
const CLOCK: u8 = 10;
const TIMED_OUT: u8 = 11;
const RESUME: u8 = 12;
const REVOKE: u8 = 13;
const SUBSTITUTE: u8 = 14;
const END: u8 = 15;
const ABSENT: u8 = 16;
const UNDO: u8 = 17;
const PAPER: u8 = 18;
const WRITE: u8 = 19;
const PROPOSE: u8 = 20;
const CONFIRM: u8 = 21;
const DISPUTE: u8 = 22;
const TO_PAPER: u8 = 23;
const RULED_ROUND: u8 = 24;
const WITH_EVIDENCE: u8 = 25;
const SHOWN: u8 = 26;
const UNCONFIRMED_PAPER: u8 = 27;
const KEEP: u8 = 28;
const CHANCE: u8 = 29;
const KEY: u8 = 30;
const SIGNED: u8 = 31;

#[inline]
pub(crate) fn encode_entry(entry: &Entry, out: &mut Vec<u8>) {
    let notes: NotesV1 = entry.has_notes().then(|| {
        let command =
            entry.command.clone().map(|command| (command.seat.map(seat_to_wire), command.id));
        let receipt = entry.receipt.clone().map(|receipt| (receipt.worlds, receipt.capped));
        Box::new((entry.actor.clone(), entry.time, command, receipt))
    });
    if let Some(signed) = &entry.signed {
        let (inner, signature) =
            (inner_to_wire(entry.change.clone()), ByteArray::new(signed.signature.0));
        return put(out, &(SIGNED, inner, signed.revision, signature, notes));
    }
    match &entry.change {
        Change::Chance(Chance { secret, club, attempts }) => {
            let attempts =
                attempts.iter().map(|all| Vec::from_iter(all.iter().map(|it| it.to_wire())));
            put(
                out,
                &(CHANCE, ByteArray::new(secret.to_bytes()), club, Vec::from_iter(attempts), notes),
            )
        }
        Change::Key { seat, key } => {
            put(out, &(KEY, seat_to_wire(*seat), ByteArray::new(key.0), notes))
        }
        Change::Action(action) => match *action {
            Action::Play { seat, card } => {
                put(out, &(PLAY, seat_to_wire(seat), card.number(), notes))
            }
            Action::Bid { seat, bid } => {
                put(out, &(BID, seat_to_wire(seat), bid_to_wire(bid), notes))
            }
            Action::Discard { seat, cards } => {
                put(out, &(DISCARD, seat_to_wire(seat), cards.bits(), notes))
            }
            Action::Choose { seat, trump, called } => {
                put(
                    out,
                    &(
                        CHOOSE,
                        seat_to_wire(seat),
                        trump.index() as u8,
                        called.map(Card::number),
                        notes,
                    ),
                );
            }
            Action::Next => put(out, &(NEXT, notes)),
        },
        Change::Deal(deal) => put(
            out,
            &(DEAL, deal.hands().iter().map(|hand| hand.bits()).collect::<Vec<_>>(), notes),
        ),
        Change::Player { seat, player } => {
            put(out, &(PLAYER, seat_to_wire(*seat), player_to_wire(player), notes))
        }
        Change::Substitute { seat, player, by, why } => {
            put(out, &(SUBSTITUTE, seat_to_wire(*seat), player_to_wire(player), by, why, notes))
        }
        Change::Ruling(ruling @ Ruling { evidence: Some(evidence), .. }) => {
            let bare = Change::Ruling(Ruling { evidence: None, ..ruling.clone() });
            put(out, &(WITH_EVIDENCE, inner_to_wire(bare), evidence, notes))
        }
        Change::Paper(HouseRules { alone, tricks, unconfirmed }) => {
            put(out, &(if *unconfirmed { UNCONFIRMED_PAPER } else { PAPER }, alone, tricks, notes))
        }
        Change::Sheet(mark) => match mark {
            Mark::Write(row) => put(out, &(WRITE, row_to_wire(row), notes)),
            Mark::Propose { seat, motion } => {
                put(out, &(PROPOSE, seat_to_wire(*seat), motion_to_wire(motion), notes))
            }
            Mark::Confirm { seat, motion } => {
                put(out, &(CONFIRM, seat_to_wire(*seat), motion_to_wire(motion), notes))
            }
            Mark::Keep { seat, motion } => {
                put(out, &(KEEP, seat_to_wire(*seat), motion_to_wire(motion), notes))
            }
            Mark::Dispute { seat, why } => put(out, &(DISPUTE, seat_to_wire(*seat), why, notes)),
        },
        Change::Ruling(Ruling { verdict, by, why, evidence: None }) => match *verdict {
            Verdict::Paper => put(out, &(TO_PAPER, by, why, notes)),
            Verdict::Round { number, row } => {
                put(out, &(RULED_ROUND, number, row_to_wire(&row), by, why, notes))
            }
            Verdict::Adjust { seat, points } => {
                put(out, &(ADJUST, seat_to_wire(seat), points.quarters(), by, why, notes))
            }
            Verdict::Void => put(out, &(VOID, by, why, notes)),
            Verdict::End => put(out, &(END, by, why, notes)),
            Verdict::Absent { seat } => put(out, &(ABSENT, seat_to_wire(seat), by, why, notes)),
            Verdict::Undo { revision } => put(out, &(UNDO, revision, by, why, notes)),
        },
        Change::Abandon { reason } => put(out, &(ABANDON, reason, notes)),
        Change::Clock(Clock { move_ms, bank_ms, stand_in: BotPin { name, version, settings } }) => {
            put(out, &(CLOCK, move_ms, bank_ms, (name, version, settings), notes))
        }
        Change::TimedOut(action) => {
            put(out, &(TIMED_OUT, inner_to_wire(Change::Action(*action)), notes))
        }
        Change::Shown => put(out, &(SHOWN, notes)),
        Change::Resume => put(out, &(RESUME, notes)),
        Change::Revoke { seat } => put(out, &(REVOKE, seat.map(seat_to_wire), notes)),
    }
}

/// A change within another entry: the bytes that it has as an entry of its own, with no notes.
fn inner_to_wire(change: Change) -> ByteBuf {
    let mut bytes = Vec::with_capacity(16);
    encode_entry(&change.into(), &mut bytes);
    bytes.into()
}

fn move_from_wire(bytes: &[u8], rules: &Rules) -> Result<Action, Fault> {
    // The kind is looked at first, so that entries cannot nest.
    match (leading(bytes)? <= [NEXT]).then(|| decode_change(bytes, rules)).transpose()? {
        Some((Change::Action(action), _)) => Ok(action),
        _ => Err(Fault::malformed("a time-out must hold a move")),
    }
}

/// A card or a bid with no notes, which most entries are. It has one spelling, so nothing is left to check.
#[inline]
pub(in crate::log) fn bare_move(bytes: &[u8]) -> Option<Action> {
    // MessagePack's list of four, and its nil.
    let [0x94, kind, seat, number @ ..0x80, 0xC0] = *bytes else { return None };
    let seat = Seat::new(seat.into())?;
    match kind {
        PLAY => Some(Action::Play { seat, card: Card::from_number(number)? }),
        BID => Some(Bid::from_code(number))
            .filter(|&bid| bid_to_wire(bid) == number)
            .map(|bid| Action::Bid { seat, bid }),
        _ => None,
    }
}

#[inline]
pub(crate) fn of_bare_card(seat: Seat, card: Card) -> [u8; 5] {
    [0x94, PLAY, seat_to_wire(seat), card.number(), 0xC0]
}

/// `scratch` is reused between calls, to spare an allocation for each entry.
#[inline]
pub(crate) fn decode_entry(
    bytes: &[u8],
    rules: &Rules,
    scratch: &mut Vec<u8>,
) -> Result<Entry, Fault> {
    let (mut entry, notes) = match leading(bytes)? {
        [SIGNED] => decode_signed(bytes, rules)?,
        _ => decode_change(bytes, rules).map(|(change, notes)| (change.into(), notes))?,
    };
    if let Some(notes) = notes {
        let (actor, time, command, receipt) = *notes;
        (entry.actor, entry.time) = (actor, time);
        entry.receipt = receipt.map(|(worlds, capped)| Receipt { worlds, capped });
        if let Some((seat, id)) = command {
            entry.command = Some(Command { seat: seat.map(seat_from_wire).transpose()?, id });
        }
    }
    scratch.clear();
    encode_entry(&entry, scratch);
    if scratch == bytes { Ok(entry) } else { Err(not_canonical()) }
}

fn decode_signed(bytes: &[u8], rules: &Rules) -> Result<(Entry, NotesV1), Fault> {
    let (_, inner, revision, signature, notes): (u8, ByteBuf, u64, ByteArray<64>, NotesV1) =
        fields(bytes)?;
    // The kind is looked at first, so that entries cannot nest.
    let [BID..=PLAY | PROPOSE..=DISPUTE | KEEP] = leading(&inner)? else {
        return Err(Fault::malformed("only a seat's move or mark can be signed"));
    };
    let signed = Some(Box::new(Signed { revision, signature: Signature(*signature) }));
    Ok((Entry { signed, ..decode_change(&inner, rules)?.0.into() }, notes))
}

#[inline]
fn decode_change(bytes: &[u8], rules: &Rules) -> Result<(Change, NotesV1), Fault> {
    let [kind] = leading(bytes)?;
    Ok(match kind {
        PLAY | BID => {
            let (_, seat, code, notes): (u8, u8, u8, NotesV1) = fields(bytes)?;
            let seat = seat_from_wire(seat)?;
            let action = match kind {
                PLAY => Action::Play { seat, card: card_from_wire(code)? },
                _ => Action::Bid { seat, bid: Bid::from_code(code) },
            };
            (Change::Action(action), notes)
        }
        DISCARD => {
            let (_, seat, cards, notes): (u8, u8, u64, NotesV1) = fields(bytes)?;
            (
                Change::Action(Action::Discard {
                    seat: seat_from_wire(seat)?,
                    cards: cards_from_wire(cards)?,
                }),
                notes,
            )
        }
        CHOOSE => {
            let (_, seat, trump, called, notes): (u8, u8, u8, Option<u8>, NotesV1) = fields(bytes)?;
            let trump = *Suit::ALL.get(usize::from(trump)).ok_or_else(|| no_such("suit", trump))?;
            let called = called.map(card_from_wire).transpose()?;
            (Change::Action(Action::Choose { seat: seat_from_wire(seat)?, trump, called }), notes)
        }
        NEXT => (Change::Action(Action::Next), fields::<(u8, NotesV1)>(bytes)?.1),
        _ => decode_rare_change(kind, bytes, rules)?,
    })
}

#[cold]
fn decode_rare_change(kind: u8, bytes: &[u8], rules: &Rules) -> Result<(Change, NotesV1), Fault> {
    Ok(match kind {
        DEAL => {
            let (_, hands, notes): (u8, Vec<u64>, NotesV1) = fields(bytes)?;
            let hands = hands.into_iter().map(cards_from_wire).collect::<Result<Vec<_>, _>>()?;
            (Change::Deal(Deal::new(rules, &hands).map_err(Fault::malformed)?), notes)
        }
        PLAYER => {
            let (_, seat, player, notes): (u8, u8, PlayerV1, NotesV1) = fields(bytes)?;
            (
                Change::Player { seat: seat_from_wire(seat)?, player: player_from_wire(player) },
                notes,
            )
        }
        ADJUST => {
            let (_, seat, quarters, by, why, notes): (u8, u8, i32, String, String, NotesV1) =
                fields(bytes)?;
            let verdict = Verdict::Adjust {
                seat: seat_from_wire(seat)?,
                points: Points::from_quarters(quarters),
            };
            (Change::Ruling(Ruling { verdict, by, why, evidence: None }), notes)
        }
        VOID | END | TO_PAPER => {
            let (_, by, why, notes): (u8, String, String, NotesV1) = fields(bytes)?;
            let verdict = match kind {
                VOID => Verdict::Void,
                END => Verdict::End,
                _ => Verdict::Paper,
            };
            (Change::Ruling(Ruling { verdict, by, why, evidence: None }), notes)
        }
        ABSENT => {
            let (_, seat, by, why, notes): (u8, u8, String, String, NotesV1) = fields(bytes)?;
            let verdict = Verdict::Absent { seat: seat_from_wire(seat)? };
            (Change::Ruling(Ruling { verdict, by, why, evidence: None }), notes)
        }
        UNDO => {
            let (_, revision, by, why, notes): (u8, u64, String, String, NotesV1) = fields(bytes)?;
            (
                Change::Ruling(Ruling {
                    verdict: Verdict::Undo { revision },
                    by,
                    why,
                    evidence: None,
                }),
                notes,
            )
        }
        SUBSTITUTE => {
            let (_, seat, player, by, why, notes): (u8, u8, PlayerV1, _, _, NotesV1) =
                fields(bytes)?;
            let (seat, player) = (seat_from_wire(seat)?, player_from_wire(player));
            (Change::Substitute { seat, player, by, why }, notes)
        }
        ABANDON => {
            let (_, reason, notes): (u8, String, NotesV1) = fields(bytes)?;
            (Change::Abandon { reason }, notes)
        }
        CLOCK => {
            let (_, move_ms, bank_ms, (name, version, settings), notes): (u8, _, _, _, NotesV1) =
                fields(bytes)?;
            (
                Change::Clock(Clock {
                    move_ms,
                    bank_ms,
                    stand_in: BotPin { name, version, settings },
                }),
                notes,
            )
        }
        TIMED_OUT => {
            let (_, action, notes): (u8, ByteBuf, NotesV1) = fields(bytes)?;
            (Change::TimedOut(move_from_wire(&action, rules)?), notes)
        }
        CHANCE => {
            let (_, secret, club, attempts, notes): (
                u8,
                ByteArray<32>,
                String,
                Vec<Vec<PledgeV1>>,
                NotesV1,
            ) = fields(bytes)?;
            let attempts =
                attempts.into_iter().map(|all| all.into_iter().map(Pledge::from_wire).collect());
            (
                Change::Chance(Chance {
                    secret: Seed::from_bytes(*secret),
                    club,
                    attempts: attempts.collect(),
                }),
                notes,
            )
        }
        KEY => {
            let (_, seat, key, notes): (u8, u8, ByteArray<32>, NotesV1) = fields(bytes)?;
            (Change::Key { seat: seat_from_wire(seat)?, key: PlayerKey(*key) }, notes)
        }
        SHOWN => (Change::Shown, fields::<(u8, NotesV1)>(bytes)?.1),
        RESUME => (Change::Resume, fields::<(u8, NotesV1)>(bytes)?.1),
        REVOKE => {
            let (_, seat, notes): (u8, Option<u8>, NotesV1) = fields(bytes)?;
            (Change::Revoke { seat: seat.map(seat_from_wire).transpose()? }, notes)
        }
        WITH_EVIDENCE => {
            let (_, inner, evidence, notes): (u8, ByteBuf, String, NotesV1) = fields(bytes)?;
            // The kind is looked at first, so that entries cannot nest.
            match (leading(&inner)? != [WITH_EVIDENCE])
                .then(|| decode_change(&inner, rules))
                .transpose()?
            {
                Some((Change::Ruling(ruling), _)) => {
                    (Change::Ruling(Ruling { evidence: Some(evidence), ..ruling }), notes)
                }
                _ => return Err(Fault::malformed("evidence must be that of a ruling")),
            }
        }
        _ => decode_paper_change(kind, bytes)?,
    })
}

fn decode_paper_change(kind: u8, bytes: &[u8]) -> Result<(Change, NotesV1), Fault> {
    Ok(match kind {
        PAPER | UNCONFIRMED_PAPER => {
            let (_, alone, tricks, notes): (u8, _, _, NotesV1) = fields(bytes)?;
            (Change::Paper(HouseRules { alone, tricks, unconfirmed: kind != PAPER }), notes)
        }
        WRITE => {
            let (_, row, notes): (u8, _, NotesV1) = fields(bytes)?;
            (Change::Sheet(Mark::Write(row_from_wire(row)?)), notes)
        }
        PROPOSE | CONFIRM | KEEP => {
            let (_, seat, motion, notes): (u8, _, _, NotesV1) = fields(bytes)?;
            let (seat, motion) = (seat_from_wire(seat)?, motion_from_wire(motion)?);
            (
                Change::Sheet(match kind {
                    PROPOSE => Mark::Propose { seat, motion },
                    CONFIRM => Mark::Confirm { seat, motion },
                    _ => Mark::Keep { seat, motion },
                }),
                notes,
            )
        }
        DISPUTE => {
            let (_, seat, why, notes): (u8, _, _, NotesV1) = fields(bytes)?;
            (Change::Sheet(Mark::Dispute { seat: seat_from_wire(seat)?, why }), notes)
        }
        RULED_ROUND => {
            let (_, number, row, by, why, notes): (u8, _, _, String, String, NotesV1) =
                fields(bytes)?;
            (
                Change::Ruling(Ruling::new(
                    Verdict::Round { number, row: row_from_wire(row)? },
                    by,
                    why,
                )),
                notes,
            )
        }
        _ => return Err(Fault::Unsupported(format!("entry kind {kind}"))),
    })
}

/// A number that no table allows must not take the code of a pass or a big bid, and pass as one.
#[inline]
pub(in crate::log) fn bid_to_wire(bid: Bid) -> u8 {
    if Bid::from_code(bid.code()) == bid { bid.code() } else { u8::MAX }
}

#[inline]
pub(in crate::log) fn seat_to_wire(seat: Seat) -> u8 {
    seat.index() as u8
}

#[inline]
pub(in crate::log) fn seat_from_wire(seat: u8) -> Result<Seat, Fault> {
    Seat::new(seat.into()).ok_or_else(|| no_such("seat", seat))
}

#[inline]
fn card_from_wire(number: u8) -> Result<Card, Fault> {
    Card::from_number(number).ok_or_else(|| no_such("card number", number))
}

fn cards_from_wire(bits: u64) -> Result<CardSet, Fault> {
    CardSet::from_bits(bits).ok_or_else(|| Fault::malformed("a set of cards has more than 52 bits"))
}

#[cold]
fn no_such(what: &str, number: u8) -> Fault {
    Fault::Malformed(format!("there is no {what} {number}"))
}
