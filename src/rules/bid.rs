use std::fmt;

/// What a seat says in the auction. A greater bid tops a lesser one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Bid {
    /// Leaves the auction for good.
    Pass,
    /// The declaring side takes at least this many tricks.
    Tricks(u8),
    /// The declaring side takes every trick.
    Amerikaner,
    /// The declarer takes every trick alone.
    Solo,
}

impl Bid {
    /// The byte that stands for this bid in logs and hashes. Legal numbers end at 17.
    pub(crate) const fn code(self) -> u8 {
        match self {
            Bid::Pass => 0,
            Bid::Tricks(tricks) => tricks,
            Bid::Amerikaner => 30,
            Bid::Solo => 31,
        }
    }

    pub(crate) const fn from_code(code: u8) -> Bid {
        match code {
            0 => Bid::Pass,
            30 => Bid::Amerikaner,
            31 => Bid::Solo,
            tricks => Bid::Tricks(tricks),
        }
    }

    /// The tricks that make it, out of all those of a round.
    #[inline]
    pub(crate) fn tricks_needed(self, all: u8) -> u8 {
        if let Bid::Tricks(tricks) = self { tricks } else { all }
    }

    /// The bid with this name, in any letter case. Numbers have no name.
    pub(crate) fn named(name: &str) -> Option<Bid> {
        [("PASS", Bid::Pass), ("AMERIKANER", Bid::Amerikaner), ("SOLO", Bid::Solo)]
            .into_iter()
            .find_map(|(known, bid)| known.eq_ignore_ascii_case(name).then_some(bid))
    }
}

impl fmt::Display for Bid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Bid::Pass => f.pad("PASS"),
            Bid::Tricks(tricks) => tricks.fmt(f),
            Bid::Amerikaner => f.pad("AMERIKANER"),
            Bid::Solo => f.pad("SOLO"),
        }
    }
}
