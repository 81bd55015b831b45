//! The hashed bytes of a view, from the JSON that a player is sent. `engine/layout.rs` makes the same from the game.

use crate::cards::Card;
use crate::engine::{SIGHT_BYTES, phase_code};
use crate::json::names::PHASES;
use crate::json::node::Node;
use crate::json::read;
use crate::log::Fault;
use crate::rules::{Bid, MAX_SEATS, Seat};

const NONE: u8 = 0xFF;

fn seat(node: Node<'_>) -> Result<u8, Fault> {
    Ok(node.optional(read::seat)?.map_or(NONE, |seat| seat.index() as u8))
}

fn plays(node: Node<'_>) -> Result<Vec<(Seat, Card)>, Fault> {
    let play =
        |play: Node<'_>| Ok((read::seat(play.get("spiller"))?, read::card(play.get("kort"))?));
    Ok(node.optional(|all| all.list(play))?.unwrap_or_default())
}

fn write_trick(out: &mut [u8], plays: &[(Seat, Card)]) {
    out[0] = plays.first().map_or(NONE, |(seat, _)| seat.index() as u8);
    for (seat, card) in plays {
        let place = &mut out[1 + seat.index()];
        // No game gives a seat two cards, and none has this byte.
        *place = if *place == NONE { card.number() } else { NONE - 1 };
    }
}

pub(super) fn sight(view: Node<'_>) -> Result<[u8; SIGHT_BYTES], Fault> {
    let (mut out, auction, last) =
        ([NONE; SIGHT_BYTES], view.get("budrunde"), view.get("forrigeStikk"));
    let (highest, contract) = (auction.get("høyeste"), view.get("melding"));
    let scores = view.get("totalPoeng").list(read::points)?;
    let won = view.get("stikkVunnet").list(|count| count.whole(0..=u8::MAX))?;
    out[..8].copy_from_slice(&read::cards(view.get("dinHånd"))?.bits().to_le_bytes());
    for seat in 0..MAX_SEATS {
        let score = scores.get(seat).map_or(0, |points| points.quarters());
        out[8 + 4 * seat..][..4].copy_from_slice(&score.to_le_bytes());
        out[42 + seat] = won.get(seat).copied().unwrap_or(0);
    }
    out[32..34].copy_from_slice(&view.get("rundeNr").whole(0..=u16::MAX)?.to_le_bytes());
    let passed = auction.get("passet").list(|has| has.flag())?;
    let declarer = seat(view.get("budvinner"))?;
    out[34..42].copy_from_slice(&[
        phase_code(view.get("fase").named(&PHASES)?),
        seat(view.get("vinner"))?,
        passed.iter().zip(0..MAX_SEATS).map(|(&has, seat)| u8::from(has) << seat).sum(),
        if declarer == NONE { seat(highest.get("spiller"))? } else { declarer },
        highest.get("bud").optional(read::bid)?.map_or(0, Bid::code),
        view.get("trumf").optional(read::suit)?.map_or(NONE, |suit| suit.index() as u8),
        view.get("etterlyst").optional(read::card)?.map_or(NONE, Card::number),
        seat(view.get("makker"))?,
    ]);
    write_trick(&mut out[48..55], &plays(view.get("bord"))?);
    write_trick(&mut out[55..62], &plays(last.get("kort"))?);
    out[62] = seat(last.get("vinner"))?;
    out[63] = match contract.value["type"].as_str() {
        None => 0,
        Some("tall") => contract.get("bud").whole(0..=u8::MAX)?,
        Some(name) => Bid::named(name).map_or(NONE, Bid::code),
    };
    Ok(out)
}

pub(super) fn round(view: Node<'_>) -> Result<Vec<u8>, Fault> {
    let said = |bid: Node<'_>| Ok([seat(bid.get("spiller"))?, read::bid(bid.get("bud"))?.code()]);
    let mut out = view.get("budhistorikk").list(said)?.concat();
    out.push(NONE);
    for (seat, card) in view.get("historikk").list(|trick| plays(trick.get("kort")))?.concat() {
        out.extend([seat.index() as u8, card.number()]);
    }
    out.extend(read::cards(view.get("dittVrak"))?.bits().to_le_bytes());
    Ok(out)
}
