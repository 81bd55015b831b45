use std::fmt;

use crate::lang::{Lang, say};
use crate::rules::{Bid, Points, Seat};

/// Why no legal round gives a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Impossible {
    NoContract,
    PassWithFigures,
    BidOutOfRange { lowest: u8, highest: u8 },
    NoSolo,
    NoPartner { bid: Bid },
    PartnerOnAlone { bid: Bid },
    OwnPartner,
    TricksMissing { seat: Seat },
    TrickCount { written: u16, needed: u8 },
    NotTricks { seat: Seat, points: Points },
    CannotBeMade { bid: Bid, defenders: u16 },
    CannotFail { bid: Bid, defenders: u16 },
    WrongStake { seat: Seat, bid: Bid, written: Points, stake: Points },
    NoRound,
    AfterTheEnd { last: u16 },
}

impl Impossible {
    /// The seat whose cell is most likely wrong.
    pub fn seat(&self) -> Option<Seat> {
        match *self {
            Impossible::TricksMissing { seat }
            | Impossible::NotTricks { seat, .. }
            | Impossible::WrongStake { seat, .. } => Some(seat),
            _ => None,
        }
    }

    /// The cause, or the likely slip.
    #[rustfmt::skip]
    pub fn message(&self, lang: Lang) -> String {
        match *self {
            Impossible::NoContract => say!(lang,
                "a round needs a declarer and a bid, unless all passed",
                "en runde må ha budvinner og bud, hvis ikke alle passet"),
            Impossible::PassWithFigures => say!(lang,
                "all passed, so the round can have no declarer, tricks or points",
                "alle passet, så runden kan ikke ha budvinner, stikk eller poeng"),
            Impossible::BidOutOfRange { lowest, highest } => say!(lang,
                "a bid must be from {lowest} to {highest}",
                "et bud må være fra {lowest} til {highest}"),
            Impossible::NoSolo => say!(lang, "these rules have no SOLO", "disse reglene har ikke SOLO"),
            Impossible::NoPartner { bid } => say!(lang,
                "a bid of {bid} needs a partner under these rules",
                "et bud på {bid} må ha makker etter disse reglene"),
            Impossible::PartnerOnAlone { bid } => say!(lang,
                "{bid} is played alone, so there is no partner",
                "{bid} spilles alene, så det er ingen makker"),
            Impossible::OwnPartner => say!(lang,
                "the declarer cannot be the partner too",
                "budvinneren kan ikke også være makker"),
            Impossible::TricksMissing { .. } => say!(lang,
                "a defender's tricks are missing; write 0 for none",
                "stikkene til en motspiller mangler; skriv 0 for ingen"),
            Impossible::TrickCount { written, needed } => say!(lang,
                "the tricks add up to {written}, and a round has {needed}",
                "stikkene blir {written} til sammen, og en runde har {needed}"),
            Impossible::NotTricks { points, .. } => say!(lang,
                "a defender gets one point for each trick, so not {points}",
                "en motspiller får ett poeng per stikk, altså ikke {points}"),
            Impossible::CannotBeMade { bid, defenders } => say!(lang,
                "the defenders have {defenders} tricks, so a bid of {bid} cannot have been made",
                "motspillerne har {defenders} stikk, så et bud på {bid} kan ikke være klart"),
            Impossible::CannotFail { bid, defenders } => say!(lang,
                "the defenders have only {defenders} tricks, so a bid of {bid} cannot have failed",
                "motspillerne har bare {defenders} stikk, så et bud på {bid} kan ikke ha røket"),
            Impossible::WrongStake { bid, written, stake, .. } => say!(lang,
                "if the bid was {bid}, this player should have {stake} points, not {written}",
                "hvis budet var {bid}, skal denne spilleren ha {stake} poeng, ikke {written}"),
            Impossible::NoRound => say!(lang,
                "no bid gives these points under these rules",
                "ingen bud gir disse poengene etter disse reglene"),
            Impossible::AfterTheEnd { last } => say!(lang,
                "the game was over after round {last}, under these rules",
                "kampen var over etter runde {last}, etter disse reglene"),
        }
    }
}

impl fmt::Display for Impossible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message(Lang::English))
    }
}

impl std::error::Error for Impossible {}
