use crate::rules::{Bid, MAX_SEATS, PerSeat, Points, Seat};

/// What a table with real cards may do, and the engine cannot (REGLER.md § 12).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct HouseRules {
    /// A number may be bid and played without a partner.
    pub alone: bool,
    /// The tricks of a round, where jokers make them another number than the rules give: 1 to 20.
    pub tricks: Option<u8>,
    /// What one player writes counts at once, as when a table has one phone.
    pub unconfirmed: bool,
}

impl HouseRules {
    pub(crate) const MAX_TRICKS: u8 = 20;

    /// The tricks that the fewest jokers give, when every card is dealt: 18, 13, 11 or 9.
    #[cfg(feature = "tournament")]
    pub(crate) fn tricks_with_jokers(seats: usize) -> u8 {
        52_usize.div_ceil(seats.max(1)) as u8
    }
}

/// What a row has for each seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Figures {
    /// The tricks that it took. Those of the declaring side may be left out.
    Tricks(PerSeat<Option<u8>>),
    /// What it won or lost.
    Points(PerSeat<Points>),
}

/// One round, as it was written down. With points, all else may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Row {
    /// Who won the auction.
    pub declarer: Option<Seat>,
    /// The bid, or a pass if all passed.
    pub bid: Option<Bid>,
    /// The declarer's partner.
    pub partner: Option<Seat>,
    /// The tricks or the points.
    pub figures: Figures,
}

fn per_seat<T: Copy + Default>(values: &[T]) -> PerSeat<T> {
    // No table has so many seats, and none has none, so a sheet refuses the row either way.
    let values = if values.len() > MAX_SEATS { &[] } else { values };
    PerSeat::from_fn(values.len(), |seat| values[seat.index()])
}

impl Row {
    /// A round that was played, with each seat's tricks.
    pub fn of_tricks(
        declarer: Seat,
        bid: Bid,
        partner: Option<Seat>,
        tricks: &[Option<u8>],
    ) -> Row {
        Row {
            declarer: Some(declarer),
            bid: Some(bid),
            partner,
            figures: Figures::Tricks(per_seat(tricks)),
        }
    }

    /// A round of which only each seat's points are known.
    pub fn of_points(points: &[Points]) -> Row {
        Row { declarer: None, bid: None, partner: None, figures: Figures::Points(per_seat(points)) }
    }

    /// A deal that all passed. As a correction, it strikes a round out.
    pub fn passed(seats: usize) -> Row {
        Row {
            declarer: None,
            bid: Some(Bid::Pass),
            partner: None,
            figures: Figures::Tricks(PerSeat::new(seats.min(MAX_SEATS))),
        }
    }

    pub(crate) fn with_tricks(self, tricks: &[Option<u8>]) -> Row {
        Row { figures: Figures::Tricks(per_seat(tricks)), ..self }
    }

    /// Whether its numbers are those that any table of this size could write, possible or not.
    pub(crate) fn fits(&self, seats: usize) -> bool {
        let figures_fit = match self.figures {
            Figures::Tricks(tricks) => {
                tricks.len() == seats && tricks.iter().flatten().all(|&tricks| tricks < 100)
            }
            Figures::Points(points) => {
                points.len() == seats
                    && points.iter().all(|points| points.to_f64().abs() <= 50_000.0)
            }
        };
        let bid_fits = !matches!(self.bid, Some(Bid::Tricks(0 | 30..)));
        figures_fit
            && bid_fits
            && [self.declarer, self.partner].iter().flatten().all(|seat| seat.index() < seats)
    }
}

/// What one player asks the table to agree to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Motion {
    /// The next round of the sheet, or a correction of an earlier one. Its rounds count from 1.
    Round { number: u16, row: Row },
    /// The game stops unfinished, and the scores stand.
    Stop,
}
