//! What each player was dealt, against chance.

use std::collections::HashSet;

use serde::Serialize;

use super::league::Studied;
use super::{rounded, upper_tail};
use crate::cards::CardSet;
use crate::lang::{Lang, say};

/// With fewer deals, a normal curve says too little of the chances.
const FEWEST_DEALS: u32 = 10;

/// A player's hands as they were dealt, before any kitty.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Cards {
    /// Also those that were passed out.
    pub deals: u32,
    /// Her aces.
    pub aces: u32,
    /// What chance gives.
    pub expected_aces: f64,
    /// Four for each ace, three for a king, two for a queen and one for a jack.
    pub honours: u32,
    /// What chance gives.
    pub expected_honours: f64,
    /// The chance of aces or honours that are as far from that, on either side.
    pub chance: f64,
    /// The same for somebody among all the players.
    pub chance_for_anybody: f64,
    /// Of the aces and of the honours.
    #[serde(skip)]
    variances: [f64; 2],
}

/// The sum of the cards' values, and the mean and variance of that for as many from the deck.
fn drawn(hand: CardSet, deck: CardSet, value: fn(u8) -> u32) -> (u32, f64, f64) {
    let sum =
        |cards: CardSet, power| cards.iter().map(|card| value(card.rank()).pow(power)).sum::<u32>();
    let (size, all) = (hand.len() as f64, deck.len() as f64);
    let mean = f64::from(sum(deck, 1)) / all;
    (
        sum(hand, 1),
        size * mean,
        size * (f64::from(sum(deck, 2)) / all - mean * mean) * (all - size) / (all - 1.0),
    )
}

impl Cards {
    pub(super) fn of_each(deals: &[Studied<'_>], people: usize) -> Vec<Cards> {
        let (mut each, mut held) = (vec![Cards::default(); people], HashSet::new());
        for Studied { seated, .. } in deals {
            let (deck, hands) =
                (seated.deal.start.table().rules().deck(), seated.deal.start.hands());
            for (who, &hand) in seated.seats.iter().zip(hands.iter()) {
                // A seed that is played again is no new draw.
                who.iter()
                    .filter(|&&who| held.insert((who, hand)))
                    .for_each(|&who| each[who].add(hand, deck));
            }
        }
        let players = each.iter().filter(|it| it.deals > 0).count();
        each.iter_mut().filter(|it| it.deals > 0).for_each(|it| it.conclude(players));
        each
    }

    fn add(&mut self, hand: CardSet, deck: CardSet) {
        let aces = drawn(hand, deck, |rank| u32::from(rank == 14));
        let honours = drawn(hand, deck, |rank| rank.saturating_sub(10).into());
        (self.deals, self.aces, self.honours) =
            (self.deals + 1, self.aces + aces.0, self.honours + honours.0);
        (self.expected_aces, self.expected_honours) =
            (self.expected_aces + aces.1, self.expected_honours + honours.1);
        self.variances = [self.variances[0] + aces.2, self.variances[1] + honours.2];
    }

    /// Of the aces and of the honours, in standard deviations.
    fn scores(&self) -> [f64; 2] {
        let [aces, honours] = [
            f64::from(self.aces) - self.expected_aces,
            f64::from(self.honours) - self.expected_honours,
        ];
        [aces / self.variances[0].sqrt(), honours / self.variances[1].sqrt()]
    }

    fn conclude(&mut self, players: usize) {
        let [aces, honours] = self.scores().map(f64::abs);
        // Two sides of two figures.
        self.chance = (4.0 * upper_tail(aces.max(honours))).min(1.0);
        self.chance_for_anybody = -libm::expm1(players as f64 * libm::log1p(-self.chance));
        (self.expected_aces, self.expected_honours) =
            (rounded(self.expected_aces), rounded(self.expected_honours));
    }

    /// In sentences for the player herself.
    #[rustfmt::skip]
    pub fn describe(&self, lang: Lang) -> String {
        let Cards { deals, aces, expected_aces, honours, expected_honours, .. } = self;
        let ([by_aces, by_honours], share) = (self.scores(), 100.0 * f64::from(*honours) / expected_honours);
        let side = match (if by_aces.abs() > by_honours.abs() { by_aces } else { by_honours }) < 0.0 {
            true => lang.pick("poor", "dårlige"),
            false => lang.pick("good", "gode"),
        };
        let times = 1.0 / self.chance.max(1e-6);
        let verdict = match () {
            () if *deals < FEWEST_DEALS => say!(lang, "That is too few deals to say more.", "Det er for få givinger til å si mer."),
            () if self.chance > 0.1 => say!(lang, "Those are ordinary cards.", "Det er helt vanlige kort."),
            () if self.chance_for_anybody > 0.01 => say!(lang, "Those are {side} cards. One player in {times:.0} is as far from the mean, so it is no surprise that somebody here is.", "Det er {side} kort. Én av {times:.0} spillere ligger like langt fra snittet, så det er ikke rart at noen her gjør det."),
            () => say!(lang, "Those are unusually {side} cards, also among so many players: one in {times:.0} is as far from the mean. An audit shows whether the deals were drawn as promised.", "Det er uvanlig {side} kort, også blant så mange spillere: én av {times:.0} ligger like langt fra snittet. En kontroll viser om kortene ble trukket som lovet."),
        };
        say!(lang,
            "Deals: {deals}. Aces: {aces}, where chance gives {expected_aces:.0}. High cards: {share:.0}% of what chance gives. {verdict}",
            "Givinger: {deals}. Ess: {aces}, der tilfeldigheten gir {expected_aces:.0}. Honnører: {share:.0} % av det tilfeldigheten gir. {verdict}")
    }
}
