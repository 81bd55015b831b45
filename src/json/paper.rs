//! Score sheets as JSON, in logs and over HTTP.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::node::Node;
use super::read;
use crate::log::Fault;
use crate::paper::{Figures, HouseRules, Line, Motion, Row, Sheet};
use crate::rules::{Bid, PerSeat, Points, Seat};

pub(crate) fn house(node: Node<'_>) -> Result<HouseRules, Fault> {
    node.expect_keys(&["alone", "tricks", "confirm"])?;
    let tricks = node.get("tricks").optional(|tricks| tricks.whole(1..=HouseRules::MAX_TRICKS))?;
    let (alone, confirm) =
        (node.get("alone").optional(Node::flag)?, node.get("confirm").optional(Node::flag)?);
    Ok(HouseRules { alone: alone == Some(true), tricks, unconfirmed: confirm == Some(false) })
}

/// A row that has neither tricks nor points has a blank for each seat.
pub(crate) fn row(node: Node<'_>, seats: usize) -> Result<Row, Fault> {
    node.expect_keys(&["declarer", "bid", "partner", "tricks", "points"])?;
    let tricks = node
        .get("tricks")
        .optional(|all| all.list(|one| one.optional(|count| count.whole(0..=99))))?;
    let figures = match (tricks, node.get("points").optional(|all| all.list(read::points))?) {
        (Some(_), Some(_)) => return Err(node.error("a round has tricks or points, not both")),
        (None, Some(points)) => Row::of_points(&points),
        (Some(tricks), None) => Row::passed(seats).with_tricks(&tricks),
        (None, None) => Row::passed(seats),
    };
    Ok(Row {
        declarer: node.get("declarer").optional(read::seat)?,
        bid: node.get("bid").optional(read::bid)?,
        partner: node.get("partner").optional(read::seat)?,
        ..figures
    })
}

pub(crate) fn number(node: Node<'_>) -> Result<u16, Fault> {
    node.whole(1..=u16::MAX)
}

pub(crate) fn motion(node: Node<'_>, seats: usize) -> Result<Motion, Fault> {
    if node.value == "stop" {
        return Ok(Motion::Stop);
    }
    node.expect_keys(&["number", "row"])?;
    Ok(Motion::Round { number: number(node.get("number"))?, row: row(node.get("row"), seats)? })
}

impl Serialize for HouseRules {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.unconfirmed {
            true => object!(out, { "alone": self.alone, "tricks": self.tricks, "confirm": false }),
            false => object!(out, { "alone": self.alone, "tricks": self.tricks }),
        }
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("declarer", &self.declarer)?;
        map.serialize_entry("bid", &self.bid)?;
        map.serialize_entry("partner", &self.partner)?;
        match self.figures {
            Figures::Tricks(tricks) => map.serialize_entry("tricks", &tricks[..])?,
            Figures::Points(points) => map.serialize_entry("points", &points[..])?,
        }
        map.end()
    }
}

impl Serialize for Motion {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Motion::Round { number, row } => object!(out, { "number": number, "row": row }),
            Motion::Stop => out.serialize_str("stop"),
        }
    }
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let made = self.outcome().map(|(_, made)| made);
        object!(out, { "row": self.row, "made": made, "points": self.points, "totals": self.totals(), "ruled": self.is_ruled, "counts": self.counts })
    }
}

#[derive(Serialize)]
struct Proposal {
    seat: Seat,
    motion: Motion,
    points: Option<PerSeat<Points>>,
}

#[derive(Serialize)]
struct AllowedBid {
    bid: Bid,
    partner: Option<bool>,
}

impl Serialize for Sheet {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let proposal = self.proposal().map(|(seat, motion)| {
            let line = if let Motion::Round { number, row } = motion {
                self.judge(number, row, false).ok()
            } else {
                None
            };
            Proposal { seat, motion, points: line.map(|line| line.points) }
        });
        object!(out, {
            "house": self.house(),
            "tricks": self.scorer.tricks(),
            "bids": Vec::from_iter(self.scorer.bids().map(|(bid, partner)| AllowedBid { bid, partner })),
            "carried": self.carried(),
            "rounds": self.lines(),
            "proposal": proposal,
        })
    }
}
