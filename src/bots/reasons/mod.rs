//! Why a bot moved as it did. It reads a finished [`Decision`], and has no say in any.

mod words;

use std::cmp::Reverse;

use super::bot::Kind;
use super::knowledge::Knowledge;
use super::{Bot, Candidate, Decision, greedy, master, neat, pimc};
use crate::cards::{CardSet, Suit};
use crate::engine::{Action, Legal, Phase, View};
use crate::rules::Bid;
use crate::text::signs;

/// A decision, taken apart for people.
pub(crate) struct Reasons {
    /// In the order in which they are told.
    points: Vec<Point>,
    /// The bot's choice, then the other candidates from the best down.
    pub(crate) candidates: Vec<Candidate>,
    /// Whether the candidates' figures are a network's ratings, and not points.
    pub(crate) are_ratings: bool,
}

/// One thing that there is to say.
#[derive(Clone, Debug, PartialEq)]
enum Point {
    Forced,
    EqualCards,
    Random,
    RuleOfThumb(Habit),
    /// The clock left it no world.
    OutOfTime,
    /// A network chose, and nothing was played out.
    Instinct,
    /// Every line that it considers begins with this move.
    OneCandidate,
    Compared {
        worlds: u32,
    },
    Rated,
    Figures(Figures),
    TrumpMeant(Suit),
    /// Legal cards that a lower one stands for.
    Equals(CardSet),
    /// Moves that `master`'s network kept off its shortlist.
    RankedLow(Vec<Action>),
    FewDeclarations,
    LastDiscardOnly,
    Tie(Vec<Action>, Tiebreak),
    /// `pimc`'s own rule for AMERIKANER and SOLO.
    BigBid {
        bid: Bid,
        made: u32,
        worlds: u32,
    },
}

/// Which rule of thumb.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Habit {
    Bid,
    Discard,
    Trump,
    Lead,
    Follow,
}

/// Whose points the figures are.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Figures {
    AsDeclarer,
    OwnStake,
    DefendersShare,
    Lead,
    LeadAndGame,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tiebreak {
    /// They differ by less than is shown.
    Hair,
    Tricks,
    CheapestCard,
    LowestBid,
    Favourite,
    First,
}

impl Reasons {
    /// `decision` is the one that the bot makes from `view`.
    pub(crate) fn of(bot: &Bot, view: &View, decision: &Decision) -> Reasons {
        let mut candidates = decision.candidates.clone();
        candidates.sort_by_key(|it| Reverse((it.millipoints, it.millitricks)));
        // A discard can be listed once for each trump, and then the best of them was meant.
        if let Some(chosen) = candidates.iter().position(|it| it.action == decision.action) {
            candidates[..=chosen].rotate_right(1);
        }
        let worlds = decision.receipt.as_ref().map_or(0, |receipt| receipt.worlds());
        let points = Knowledge::of(view).map_or_else(Vec::new, |known| {
            let case = Case { kind: bot.kind(), known, worlds, candidates: &candidates };
            if candidates.is_empty() { case.unweighed() } else { case.weighed() }
        });
        Reasons { points, candidates, are_ratings: matches!(bot.kind(), Kind::Neat(_)) }
    }

    /// What a receipt alone tells of a decision that took worlds.
    pub(crate) fn of_work(worlds: u32) -> Reasons {
        let points = vec![Point::Compared { worlds }];
        Reasons { points, candidates: Vec::new(), are_ratings: false }
    }
}

/// A figure in thousandths, rounded as it is shown.
pub(crate) fn shown(thousandths: i64) -> f64 {
    ((thousandths + 5).div_euclid(10)) as f64 / 100.0
}

struct Case<'a> {
    kind: &'a Kind,
    known: Knowledge<'a>,
    worlds: u32,
    candidates: &'a [Candidate],
}

impl Case<'_> {
    fn phase(&self) -> Phase {
        self.known.table.phase()
    }

    /// The legal cards that the bot tells apart.
    fn distinct_cards(&self) -> CardSet {
        match self.kind {
            Kind::Master(_) => master::distinct_cards(&self.known),
            Kind::Neat(_) => neat::senses::distinct_cards(&self.known),
            _ => pimc::distinct_cards(&self.known),
        }
    }

    fn unweighed(&self) -> Vec<Point> {
        let (known, phase) = (&self.known, self.phase());
        let is_forced = match known.view.legal() {
            Some(Legal::Discard { .. }) | None => false,
            Some(legal) => legal.actions().len() == 1,
        };
        let habit = match phase {
            Phase::Auction => Habit::Bid,
            Phase::Discard => Habit::Discard,
            Phase::Choose => Habit::Trump,
            _ if known.table.led_suit().is_none() => Habit::Lead,
            _ => Habit::Follow,
        };
        let mut points = match self.kind {
            _ if is_forced => return vec![Point::Forced],
            Kind::Random => return vec![Point::Random],
            _ if phase == Phase::Play && self.distinct_cards().len() == 1 => {
                vec![Point::EqualCards]
            }
            Kind::Greedy => vec![Point::RuleOfThumb(habit)],
            Kind::Pimc(_) if pimc::has_question(known) => {
                vec![Point::OutOfTime, Point::RuleOfThumb(habit)]
            }
            Kind::Master(master) if master.has_question(known) => {
                let is_late = (master.work.worlds > 0).then_some(Point::OutOfTime);
                let is_networks = matches!(phase, Phase::Auction | Phase::Play);
                let basis = if is_networks { Point::Instinct } else { Point::RuleOfThumb(habit) };
                is_late.into_iter().chain([basis]).collect()
            }
            Kind::Neat(_) => vec![Point::Instinct],
            Kind::Pimc(_) | Kind::Master(_) => vec![Point::OneCandidate],
        };
        // With nothing to weigh, each of these bots has its strongest suit in mind.
        if phase == Phase::Discard {
            points.extend(greedy::intended_trump(known).map(Point::TrumpMeant));
        }
        points
    }

    fn weighed(&self) -> Vec<Point> {
        let figures = match self.kind {
            Kind::Master(master) if master.plays_for_game(&self.known) => {
                Some(Figures::LeadAndGame)
            }
            Kind::Master(_) => Some(Figures::Lead),
            Kind::Pimc(_) if self.phase() == Phase::Auction => Some(Figures::AsDeclarer),
            Kind::Pimc(_) if self.known.attacks() => Some(Figures::OwnStake),
            Kind::Pimc(_) => Some(Figures::DefendersShare),
            Kind::Random | Kind::Greedy | Kind::Neat(_) => None,
        };
        let mut points = match figures {
            Some(figures) => vec![Point::Compared { worlds: self.worlds }, Point::Figures(figures)],
            None => vec![Point::Rated],
        };
        points.extend(self.candidates[0].trump.map(Point::TrumpMeant));
        points.extend(self.tie());
        points.extend(self.candidates.iter().filter_map(|it| self.big_bid(it)));
        points.extend(self.unlisted());
        points
    }

    /// `pimc` takes or leaves AMERIKANER and SOLO by a threshold, whatever their figures are.
    fn goes_by_threshold(&self, candidate: &Candidate) -> Option<Bid> {
        match (self.kind, candidate.action) {
            (Kind::Pimc(_), Action::Bid { bid: bid @ (Bid::Amerikaner | Bid::Solo), .. }) => {
                Some(bid)
            }
            _ => None,
        }
    }

    fn tie(&self) -> Option<Point> {
        let (chosen, others) = self.candidates.split_first()?;
        let looks_level = |it: &&Candidate| {
            it.action != chosen.action
                && shown(it.millipoints) == shown(chosen.millipoints)
                && self.goes_by_threshold(it).or(self.goes_by_threshold(chosen)).is_none()
        };
        let closest = others.iter().find(looks_level)?;
        let tiebreak = |rival: &Candidate| match (self.kind, self.phase()) {
            _ if rival.millipoints != chosen.millipoints => Tiebreak::Hair,
            (Kind::Pimc(_), Phase::Auction) => Tiebreak::LowestBid,
            (Kind::Pimc(_), _) if rival.millitricks > chosen.millitricks => Tiebreak::Hair,
            (Kind::Pimc(_), _) if rival.millitricks < chosen.millitricks => Tiebreak::Tricks,
            (Kind::Pimc(_), Phase::Play) => Tiebreak::CheapestCard,
            (Kind::Master(_), _) => Tiebreak::Favourite,
            _ => Tiebreak::First,
        };
        let level = others.iter().filter(looks_level);
        let rivals = level.filter(|it| tiebreak(it) == tiebreak(closest)).map(|it| it.action);
        Some(Point::Tie(rivals.collect(), tiebreak(closest)))
    }

    /// It is told where the figures alone would mislead.
    fn big_bid(&self, candidate: &Candidate) -> Option<Point> {
        let bid = self.goes_by_threshold(candidate)?;
        let (worlds, stake) = (self.worlds, self.known.rules().stakes(bid).0.to_f64());
        // The figure is the stake times the share that is made, less the share that fails.
        let share = (candidate.millipoints as f64 / 1000.0 / stake + 1.0) / 2.0;
        let made = (share * f64::from(worlds)).round() as u32;
        (candidate.millipoints >= 0).then_some(Point::BigBid { bid, made, worlds })
    }

    fn unlisted(&self) -> Vec<Point> {
        let (known, seat) = (&self.known, self.known.seat);
        let (equals, considered): (_, Vec<_>) = match (self.phase(), self.kind) {
            (Phase::Play, _) => {
                let distinct = self.distinct_cards();
                let plays = signs::sorted(distinct);
                let plays = plays.map(|card| Action::Play { seat, card }).collect();
                (known.view.legal_cards() - distinct, plays)
            }
            (Phase::Auction, _) => {
                let bids = known.table.legal_bids().map(|bid| Action::Bid { seat, bid });
                (CardSet::EMPTY, bids.collect())
            }
            (Phase::Discard, Kind::Neat(_)) => return vec![Point::LastDiscardOnly],
            _ => return vec![Point::FewDeclarations],
        };
        let is_unlisted = |action: &Action| self.candidates.iter().all(|it| it.action != *action);
        let low: Vec<_> = considered.into_iter().filter(is_unlisted).collect();
        let equals = (!equals.is_empty()).then_some(Point::Equals(equals));
        equals.into_iter().chain((!low.is_empty()).then_some(Point::RankedLow(low))).collect()
    }
}

#[cfg(test)]
mod tests;
