//! Which legal rounds could give a row. The points always come from [`RoundResult`].

use super::{Figures, HouseRules, Impossible, Row};
use crate::engine::{Contract, RoundResult};
use crate::rules::{Bid, PerSeat, Points, Rules, Seat};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scorer {
    pub(crate) rules: Rules,
    pub(crate) house: HouseRules,
}

/// A contract, and its partner.
type Side = (Contract, Option<Seat>);

fn is_on((contract, partner): Side, seat: Seat) -> bool {
    seat == contract.declarer || Some(seat) == partner
}

impl Scorer {
    pub(crate) fn tricks(&self) -> u8 {
        self.house.tricks.unwrap_or(self.rules.tricks() as u8)
    }

    fn all_bids(&self) -> impl Iterator<Item = Bid> + use<> {
        (1..=self.tricks()).map(Bid::Tricks).chain([Bid::Amerikaner, Bid::Solo])
    }

    /// Each legal bid, and whether it has a partner. That is none where it may go either way.
    pub(crate) fn bids(&self) -> impl Iterator<Item = (Bid, Option<bool>)> {
        self.all_bids().filter(|&bid| self.check_bid(bid).is_ok()).map(|bid| {
            let is_free = self.house.alone && matches!(bid, Bid::Tricks(_));
            (bid, (!is_free).then(|| !self.rules.is_alone(bid)))
        })
    }

    /// Every legal round that gives the row. There is none if all passed, and one if it has tricks.
    pub(crate) fn readings(&self, row: &Row) -> Result<Vec<RoundResult>, Impossible> {
        let is_blank = match row.figures {
            Figures::Tricks(tricks) => tricks.iter().flatten().all(|&tricks| tricks == 0),
            Figures::Points(points) => points.iter().all(|&points| points == Points::ZERO),
        };
        let is_bare = is_blank && row.declarer.or(row.partner).is_none();
        match (row.bid, row.figures) {
            (Some(Bid::Pass) | None, _) if is_bare => Ok(Vec::new()),
            (Some(Bid::Pass), _) => Err(Impossible::PassWithFigures),
            (_, Figures::Points(points)) => self.read_points(row, points),
            (_, Figures::Tricks(tricks)) => {
                let side = self.side_of(row)?;
                self.check_side(side)?;
                self.check_tricks(side, tricks)?;
                Ok(vec![self.score(side, tricks)])
            }
        }
    }

    /// A row that a director lets stand: its result if it has a contract, and its points.
    pub(super) fn force(
        &self,
        row: &Row,
    ) -> Result<(Option<RoundResult>, PerSeat<Points>), Impossible> {
        match row.figures {
            Figures::Points(points) => Ok((None, points)),
            Figures::Tricks(tricks) => self
                .side_of(row)
                .map(|side| self.score(side, tricks))
                .map(|result| (Some(result), result.points)),
        }
    }

    fn side_of(&self, row: &Row) -> Result<Side, Impossible> {
        match (row.declarer, row.bid) {
            (Some(declarer), _) if row.partner == Some(declarer) => Err(Impossible::OwnPartner),
            (Some(declarer), Some(bid)) if bid != Bid::Pass => {
                Ok((Contract { declarer, bid }, row.partner))
            }
            _ => Err(Impossible::NoContract),
        }
    }

    fn check_bid(&self, bid: Bid) -> Result<(), Impossible> {
        let (lowest, highest) = (self.rules.switches().lowest_bid, self.tricks());
        match bid {
            Bid::Tricks(tricks) if !(lowest..=highest).contains(&tricks) => {
                Err(Impossible::BidOutOfRange { lowest, highest })
            }
            Bid::Solo if !self.rules.has_solo() => Err(Impossible::NoSolo),
            _ => Ok(()),
        }
    }

    fn check_side(&self, (Contract { declarer, bid }, partner): Side) -> Result<(), Impossible> {
        self.check_bid(bid)?;
        match (partner, self.rules.is_alone(bid)) {
            (Some(partner), _) if partner == declarer => Err(Impossible::OwnPartner),
            (Some(_), true) => Err(Impossible::PartnerOnAlone { bid }),
            (None, false) if !(self.house.alone && matches!(bid, Bid::Tricks(_))) => {
                Err(Impossible::NoPartner { bid })
            }
            _ => Ok(()),
        }
    }

    fn check_tricks(&self, side: Side, tricks: PerSeat<Option<u8>>) -> Result<(), Impossible> {
        let (written, needed) = (sum(&tricks), self.tricks());
        let blanks = || self.rules.seats().filter(|seat| tricks[seat.index()].is_none());
        match (written.cmp(&needed.into()), blanks().count()) {
            (std::cmp::Ordering::Equal, _) => Ok(()),
            (std::cmp::Ordering::Greater, _) | (_, 0) => {
                Err(Impossible::TrickCount { written, needed })
            }
            (_, 1) => Ok(()),
            _ => blanks()
                .find(|&seat| !is_on(side, seat))
                .map_or(Ok(()), |seat| Err(Impossible::TricksMissing { seat })),
        }
    }

    /// The tricks that are left go to one blank seat. How a side shared them changes no score.
    fn score(&self, side: Side, tricks: PerSeat<Option<u8>>) -> RoundResult {
        let left = u16::from(self.tricks()).saturating_sub(sum(&tricks)) as u8;
        let blank = self
            .rules
            .seats()
            .filter(|seat| tricks[seat.index()].is_none())
            .max_by_key(|&seat| is_on(side, seat));
        let won = PerSeat::from_fn(tricks.len(), |seat| {
            tricks[seat.index()].unwrap_or(if Some(seat) == blank { left } else { 0 })
        });
        RoundResult::out_of(self.tricks(), &self.rules, side.0, side.1, won)
    }

    /// The sides that agree with the row's own columns, and whose declarer has the points of the bid.
    fn sides(&self, row: &Row, points: PerSeat<Points>) -> impl Iterator<Item = Side> {
        let bids = self.all_bids().filter(|&bid| row.bid.is_none_or(|own| own == bid));
        let contracts = bids.flat_map(move |bid| {
            let stake = self.rules.stakes(bid).0;
            let has_stake = move |seat: &Seat| {
                [stake, -stake].contains(&points[seat.index()])
                    || (row.bid.is_some() && row.declarer.is_some())
            };
            let declarers =
                self.rules.seats().filter(|&seat| row.declarer.is_none_or(|own| own == seat));
            declarers.filter(has_stake).map(move |declarer| Contract { declarer, bid })
        });
        let partners = || {
            self.rules
                .seats()
                .map(Some)
                .chain([None])
                .filter(|&partner| row.partner.is_none() || row.partner == partner)
        };
        contracts
            .flat_map(move |contract| partners().map(move |partner| (contract, partner)))
            .filter(|&side| self.check_side(side).is_ok())
    }

    fn read_points(
        &self,
        row: &Row,
        points: PerSeat<Points>,
    ) -> Result<Vec<RoundResult>, Impossible> {
        row.bid.map_or(Ok(()), |bid| self.check_bid(bid))?;
        if let (Some(_), Some(_), Some(_)) = (row.declarer, row.bid, row.partner) {
            self.check_side(self.side_of(row)?)?;
        }
        let (mut readings, mut nearest) = (Vec::new(), None);
        for side in self.sides(row, points) {
            match self.try_side(side, points) {
                Ok(result) => readings.push(result),
                Err((distance, slip)) if nearest.is_none_or(|(least, _)| distance <= least) => {
                    nearest = Some((distance, slip))
                }
                Err(_) => {}
            }
        }
        match nearest {
            _ if !readings.is_empty() => Ok(readings),
            Some((_, slip)) => Err(slip),
            None => Err(Impossible::NoRound),
        }
    }

    /// An error comes with how far the row is from this side's, so that the likeliest slip can be told.
    fn try_side(
        &self,
        side: Side,
        points: PerSeat<Points>,
    ) -> Result<RoundResult, ((usize, u32), Impossible)> {
        let ((Contract { declarer, bid }, partner), of) = (side, |seat: Seat| points[seat.index()]);
        let (stakes, is_made) = (self.rules.stakes(bid), of(declarer) > Points::ZERO);
        let mut slips = Vec::new();
        for (seat, stake) in
            [(declarer, stakes.0)].into_iter().chain(partner.map(|seat| (seat, stakes.1)))
        {
            let (written, stake) = (of(seat), if is_made { stake } else { -stake });
            let slip = Impossible::WrongStake { seat, bid, written, stake };
            slips.extend(
                (written != stake)
                    .then_some((written.quarters().abs().abs_diff(stake.quarters().abs()), slip)),
            );
        }
        let tricks = PerSeat::from_fn(points.len(), |seat| {
            let taken = u8::try_from(of(seat).quarters() / 4)
                .ok()
                .filter(|&taken| Points::whole(taken.into()) == of(seat));
            if !is_on(side, seat) && taken.is_none() {
                slips.push((0, Impossible::NotTricks { seat, points: of(seat) }));
            }
            (!is_on(side, seat)).then_some(taken.unwrap_or(0))
        });
        let (defenders, needed) = (sum(&tricks), self.tricks());
        let result = (defenders <= needed.into()).then(|| self.score(side, tricks));
        slips.extend(match result.map(|result| result.made) {
            Some(made) if made == is_made => None,
            Some(true) => Some((0, Impossible::CannotFail { bid, defenders })),
            _ if is_made => Some((0, Impossible::CannotBeMade { bid, defenders })),
            _ => Some((0, Impossible::TrickCount { written: defenders, needed })),
        });
        match slips.first() {
            Some(&(gap, slip)) => Err(((slips.len(), gap), slip)),
            None => Ok(result.expect("too many tricks are a slip")),
        }
    }
}

fn sum(tricks: &[Option<u8>]) -> u16 {
    tricks.iter().flatten().map(|&tricks| u16::from(tricks)).sum()
}
