//! The JSON names of the values that are written as strings.

use crate::engine::Phase;
use crate::log::Origin;
use crate::rules::{Amerikaner, FirstBid, WinnerRule};

pub(crate) const PHASES: [(&str, Phase); 7] = [
    ("GIVING", Phase::Dealing),
    ("BUDRUNDE", Phase::Auction),
    ("VRAK", Phase::Discard),
    ("VELG", Phase::Choose),
    ("SPILL", Phase::Play),
    ("RUNDE_SLUTT", Phase::RoundOver),
    ("FERDIG", Phase::Finished),
];
pub(super) const AMERIKANERS: [(&str, Amerikaner); 3] = [
    ("MED_MAKKER", Amerikaner::WithPartner),
    ("ALENE", Amerikaner::Alone),
    ("ALENE_UTEN_TRUMF", Amerikaner::AloneNoTrump),
];
pub(super) const FIRST_BIDS: [(&str, FirstBid); 2] =
    [("FORHÅND", FirstBid::Forehand), ("GIVER", FirstBid::Dealer)];
pub(super) const WINNER_RULES: [(&str, WinnerRule); 2] =
    [("BUDLAG", WinnerRule::DeclaringSide), ("HØYEST", WinnerRule::Highest)];
pub(super) const ORIGINS: [(&str, Origin); 3] =
    [("live", Origin::Live), ("imported", Origin::Imported), ("simulated", Origin::Simulated)];

pub(super) fn name_of<T: PartialEq>(names: &[(&'static str, T)], value: T) -> &'static str {
    names.iter().find(|(_, known)| *known == value).expect("every value has a name").0
}
