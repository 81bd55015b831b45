//! A sheet's rows and motions as MessagePack. Frozen, and specified in `docs/format.md`.

use super::Fault;
use super::wire::{bid_to_wire, seat_from_wire, seat_to_wire};
use crate::paper::{Figures, Motion, Row};
use crate::rules::{Bid, Points};

pub(super) type RowV1 =
    (Option<u8>, Option<u8>, Option<u8>, Option<Vec<Option<u8>>>, Option<Vec<i32>>);
/// None stops the game.
pub(super) type MotionV1 = Option<(u16, RowV1)>;

pub(super) fn row_to_wire(row: &Row) -> RowV1 {
    let (tricks, points) = match row.figures {
        Figures::Tricks(tricks) => (Some(tricks.to_vec()), None),
        Figures::Points(points) => {
            (None, Some(points.iter().map(|points| points.quarters()).collect()))
        }
    };
    (
        row.declarer.map(seat_to_wire),
        row.bid.map(bid_to_wire),
        row.partner.map(seat_to_wire),
        tricks,
        points,
    )
}

pub(super) fn row_from_wire((declarer, bid, partner, tricks, points): RowV1) -> Result<Row, Fault> {
    let row =
        Row::of_points(&Vec::from_iter(points.into_iter().flatten().map(Points::from_quarters)));
    Ok(Row {
        declarer: declarer.map(seat_from_wire).transpose()?,
        bid: bid.map(Bid::from_code),
        partner: partner.map(seat_from_wire).transpose()?,
        ..tricks.map_or(row, |tricks| row.with_tricks(&tricks))
    })
}

pub(super) fn motion_to_wire(motion: &Motion) -> MotionV1 {
    match motion {
        Motion::Round { number, row } => Some((*number, row_to_wire(row))),
        Motion::Stop => None,
    }
}

pub(super) fn motion_from_wire(motion: MotionV1) -> Result<Motion, Fault> {
    motion.map_or(Ok(Motion::Stop), |(number, row)| {
        Ok(Motion::Round { number, row: row_from_wire(row)? })
    })
}
