//! The network's outputs. Each rates one kind of candidate.

use crate::rules::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Head(u8);

#[derive(Clone, Copy)]
pub(super) enum Role {
    Declarer,
    Partner,
    Defender,
}

/// What a card does to the trick.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    LeadTrump,
    LeadSide,
    Duck,
    Overtake,
    Ruff,
    Shed,
}

impl Head {
    pub(crate) const COUNT: usize = 33;

    pub(crate) const TRUMP: Head = Head(8);
    pub(crate) const DISCARD: Head = Head(9);
    pub(crate) const CALL: Head = Head(10);
    pub(crate) const PASS: Head = Head(11);
    pub(crate) const NUMBER: Head = Head(12);
    pub(crate) const AMERIKANER: Head = Head(13);
    pub(crate) const ALONE: Head = Head(14);

    /// The tricks that a hand can expect as declarer. They differ too much between tables to share a head.
    pub(super) fn tricks(rules: &Rules) -> Head {
        Head(2 * (rules.switches().seats - 3) + u8::from(rules.switches().kitty))
    }

    pub(super) fn card(role: Role, purpose: Purpose) -> Head {
        Head(15 + 6 * role as u8 + purpose as u8)
    }

    pub(crate) fn all() -> impl Iterator<Item = Head> {
        (0..Head::COUNT as u8).map(Head)
    }

    /// The number of its output node.
    pub(crate) fn node(self) -> u32 {
        super::genome::INPUTS as u32 + u32::from(self.0)
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    /// How many of the inputs describe its candidates. The others are 0.
    #[cfg(feature = "cli")]
    pub(crate) fn inputs(self) -> usize {
        use super::senses;
        match self.0 {
            0..=7 => senses::PROSPECT_INPUTS,
            8 => senses::HAND_INPUTS,
            9 => senses::DISCARD_INPUTS,
            10 => senses::CALL_INPUTS,
            11..=14 => senses::BID_INPUTS,
            _ => senses::CARD_INPUTS,
        }
    }
}
