//! A saved state, read from JSON. It is played again from its deal, and must come out the same.

use super::compare::{compare, to_value};
use super::names::PHASES;
use super::node::Node;
use super::read;
use crate::cards::Card;
use crate::engine::{Game, Saved};
use crate::log::Fault;
use crate::rules::{PerSeat, Seat};

/// Fields that are taken as they are, or that the original's states lack.
const NOT_DERIVED: [&str; 4] = ["regler", "frø", "spilteRunder", "budhistorikk"];

pub(crate) fn game(node: Node<'_>) -> Result<Game, Fault> {
    node.expect_keys(&[])?;
    let impossible = |cause: String| Fault::Malformed(format!("the state is impossible: {cause}"));
    let game = saved(node)?.restore().map_err(impossible)?;
    let derived = to_value(&game);
    for (key, truth) in derived
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| !NOT_DERIVED.contains(&key.as_str()))
    {
        compare(node.get(key), truth).map_err(|fault| impossible(fault.to_string()))?;
    }
    Ok(game)
}

fn saved(node: Node<'_>) -> Result<Saved, Fault> {
    let rules = read::rules(node.get("regler"))?;
    let seats = rules.seat_count();
    let said = |node: Node<'_>| {
        Ok((read::seat_among(node.get("spiller"), seats)?, read::bid(node.get("bud"))?))
    };
    let play = |node: Node<'_>| {
        Ok((read::seat_among(node.get("spiller"), seats)?, read::card(node.get("kort"))?))
    };
    let mut plays: Vec<(Seat, Card)> =
        node.get("historikk").list(|trick| trick.get("kort").list(play))?.concat();
    plays.extend(node.get("bord").list(play)?);
    if node.value.get("frø").is_none() {
        return Err(node.get("frø").expected("a seed, or null for deals given by hand"));
    }
    let auction = node.get("budrunde");
    Ok(Saved {
        rules,
        deals: read::deals(node.get("frø"))?,
        phase: node.get("fase").named(&PHASES)?,
        turn: node.get("iTur").optional(|seat| read::seat_among(seat, seats))?,
        round: node.get("rundeNr").whole(0..=u16::MAX)?,
        rounds_played: node.get("spilteRunder").optional(|rounds| rounds.whole(0..=u16::MAX))?,
        scores: per_seat(node.get("totalPoeng"), seats, read::points)?,
        round_points: node
            .get("sisteRunde")
            .optional(|result| per_seat(result.get("delta"), seats, read::points))?,
        hands: per_seat(node.get("hender"), seats, read::cards)?,
        passed: per_seat(auction.get("passet"), seats, |passed| passed.flag())?,
        highest: auction.get("høyeste").optional(said)?,
        bids: node.get("budhistorikk").optional(|bids| bids.list(said))?,
        discard: read::cards(node.get("vrak"))?,
        trump: node.get("trumf").optional(read::suit)?,
        called: node.get("etterlyst").optional(read::card)?,
        plays,
    })
}

fn per_seat<T: Copy + Default>(
    node: Node<'_>,
    seats: usize,
    read: impl FnMut(Node<'_>) -> Result<T, Fault>,
) -> Result<PerSeat<T>, Fault> {
    let values = node.list(read)?;
    if values.len() != seats {
        return Err(
            node.error(format!("it lists {} seats, and the table has {seats}", values.len()))
        );
    }
    Ok(PerSeat::from_fn(seats, |seat| values[seat.index()]))
}
