//! Whether a player's cards do better in the real deal than in others that she could not tell from it.
//!
//! An honest move follows from her view, so the real deal is one among equals. Only cards that differ from the yardstick's are
//! looked at, and only their difference from it. What any good player reads from the table then cancels, also where the imagined
//! deals miss it.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::figures::Sight;
use super::league::Studied;
use super::people::Who;
use super::{rounded, upper_tail};
use crate::lang::{Lang, say};
use crate::text::signs;

/// With fewer rounds one who sees every hand is often missed, and with under a quarter of them nobody is named.
pub(super) const ENOUGH_ROUNDS: usize = 60;
const FEWEST_ROUNDS: usize = 15;
/// The most that an honest player risks from her own test, and again from a pair's.
const CHANCE_FOR_EACH: f64 = 0.0005;
/// The most that some honest player of a league risks from her own test.
const CHANCE_FOR_ALL: f64 = 0.02;
/// For each unit of variance, the excess that is put down to reading the table better than the model does.
const ALLOWANCE: f64 = 0.05;
/// Two cards of one round can hang on the same hidden card, so the variance of their sum is larger.
const CLUSTERING: f64 = 1.1;
const MOST_EVIDENCE: usize = 5;

/// What a test says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Signal {
    /// It would often miss one who sees every hand.
    TooLittlePlay,
    /// Her play is like that of honest players.
    Nothing,
    /// There is a reason to look.
    Look,
}

/// The test of one player.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Suspicion {
    /// What it says.
    pub signal: Signal,
    /// In standard deviations. Honest play lies around 0, or a little below.
    pub score: f64,
    /// The chance that honest play scores as high.
    pub chance: f64,
    /// Her most striking cards, if there is a reason to look.
    pub evidence: Vec<Evidence>,
}

/// Two who both score high in the rounds that they play at one table.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// Their names.
    pub names: [String; 2],
    /// Those rounds.
    pub rounds: usize,
    /// The chance that two honest players both score as high as the lower of these.
    pub chance: f64,
    /// Their most striking cards.
    pub evidence: Vec<Evidence>,
}

/// A card that did better than an expert's would have, as it seldom would in other deals.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The game's id.
    pub game: String,
    /// From 1.
    pub round: u32,
    /// As `replay`, `bot explain` and a report's address count.
    pub step: u64,
    /// Hers.
    pub card: String,
    /// The expert's.
    pub expert: String,
    /// In how many of the imagined deals hers was better too.
    pub better: u8,
    /// Their number.
    pub imagined: u8,
}

/// The tests of a league, taken together.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FairPlay {
    /// A player is named if her chance is below this.
    pub threshold: f64,
    /// The chance that anybody is named if all are honest.
    pub false_flag_chance: f64,
    /// Those who have played enough together.
    pub pairs_tested: usize,
    /// Those that are named.
    pub pairs: Vec<Pair>,
}

impl Evidence {
    /// It quotes the game's id.
    #[rustfmt::skip]
    pub fn describe(&self, lang: Lang) -> String {
        let Evidence { game, round, step, card, expert, better, imagined } = self;
        say!(lang,
            "{game}, round {round}, step {step}: {card} did better than the expert's {expert}, as in {better} of {imagined} other deals",
            "{game}, runde {round}, steg {step}: {card} gikk bedre enn ekspertens {expert}, som i {better} av {imagined} andre givinger")
    }
}

#[derive(Clone, Default)]
struct Tally {
    rounds: usize,
    excess: f64,
    variance: f64,
    /// The greatest excesses, each with the places of its deal and its move.
    striking: Vec<(f64, usize, usize)>,
}

impl Sight {
    /// How far the real deal lies above the mean of all, and the variance of that if it is any one of them.
    fn excess(self) -> (f64, f64) {
        let mut counts = self.imagined.map(f64::from);
        counts[usize::from(self.real)] += 1.0;
        let all: f64 = counts.iter().sum();
        let mean = (counts[2] - counts[0]) / all;
        (f64::from(self.real) - 1.0 - mean, (counts[2] + counts[0]) / all - mean * mean)
    }
}

impl Tally {
    fn of(deals: &[Studied<'_>], number: usize, who: Who) -> Tally {
        let (Studied { seated, figures, .. }, mut tally) =
            (deals[number], Tally { rounds: 1, ..Tally::default() });
        for (place, judged) in
            figures.moves.iter().enumerate().filter(|&(place, _)| seated.movers[place] == Some(who))
        {
            let Some(sight) = judged.sight else { continue };
            let (excess, variance) = sight.excess();
            (tally.excess, tally.variance) = (tally.excess + excess, tally.variance + variance);
            tally.striking.extend((sight.real == 2).then_some((excess, number, place)));
        }
        tally
    }

    fn add(&mut self, more: &Tally) {
        (self.rounds, self.excess, self.variance) =
            (self.rounds + more.rounds, self.excess + more.excess, self.variance + more.variance);
        self.striking.extend(&more.striking);
        self.striking.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.striking.truncate(MOST_EVIDENCE);
    }

    /// A few lucky cards are commoner than a normal curve says, so a high score is measured as a count of rare events would be.
    fn score(&self) -> f64 {
        let (excess, variance) =
            (self.excess - ALLOWANCE * self.variance, CLUSTERING * self.variance);
        match () {
            () if variance <= 0.0 => 0.0,
            () if excess <= 0.0 => excess / variance.sqrt(),
            () => (2.0 * ((variance + excess) * libm::log1p(excess / variance) - excess))
                .max(0.0)
                .sqrt(),
        }
    }

    fn evidence(&self, deals: &[Studied<'_>]) -> Vec<Evidence> {
        let shown = |&(_, number, place): &(f64, usize, usize)| {
            let Studied { game, seated, figures } = deals[number];
            let (act, judged) = (&seated.deal.acts[place], &figures.moves[place]);
            let imagined = judged.sight?.imagined;
            Some(Evidence {
                game: game.1.into(),
                round: seated.deal.number(),
                step: act.step,
                card: signs::action(act.action),
                expert: judged.rival.as_ref()?.0.clone(),
                better: imagined[2],
                imagined: imagined.iter().sum(),
            })
        };
        self.striking.iter().filter_map(shown).collect()
    }
}

pub(super) fn test(
    deals: &[Studied<'_>],
    names: &[(String, Option<String>)],
) -> (Vec<Suspicion>, FairPlay) {
    let (mut alone, mut together) =
        (vec![Tally::default(); names.len()], BTreeMap::<_, [Tally; 2]>::new());
    let mut met = HashSet::new();
    for (number, deal) in deals.iter().enumerate().filter(|(_, it)| it.seated.result().is_some()) {
        let mut players = Vec::from_iter(deal.seated.movers.iter().flatten().copied());
        // A deal that she plays again brings the same luck, and she may remember it.
        players.retain(|&who| met.insert((who, deal.seated.deal.start.hands())));
        players.sort_unstable();
        let tallies =
            Vec::from_iter(players.iter().map(|&who| (who, Tally::of(deals, number, who))));
        for (place, (who, own)) in tallies.iter().enumerate() {
            alone[*who].add(own);
            for (other, others) in &tallies[place + 1..] {
                together
                    .entry([*who, *other])
                    .or_default()
                    .iter_mut()
                    .zip([own, others])
                    .for_each(|(sum, more)| sum.add(more));
            }
        }
    }
    together.retain(|_, [one, _]| one.rounds >= FEWEST_ROUNDS);
    let (tested, pairs_tested) =
        (alone.iter().filter(|it| it.rounds >= FEWEST_ROUNDS).count() as f64, together.len());
    let threshold = CHANCE_FOR_EACH.min(CHANCE_FOR_ALL / tested.max(1.0));
    let suspicion = |tally: &Tally| {
        let chance = upper_tail(tally.score());
        let (signal, evidence) = match tally.rounds {
            FEWEST_ROUNDS.. if chance < threshold => (Signal::Look, tally.evidence(deals)),
            ENOUGH_ROUNDS.. => (Signal::Nothing, Vec::new()),
            _ => (Signal::TooLittlePlay, Vec::new()),
        };
        Suspicion { signal, score: rounded(tally.score()), chance, evidence }
    };
    // Each of the two must stand out, or a cheat would drag in whoever sits with her.
    let pair = |(who, [one, other]): (&[Who; 2], &[Tally; 2])| {
        let (chance, mut both) = (upper_tail(one.score().min(other.score())), one.clone());
        both.add(other);
        (chance < CHANCE_FOR_EACH).then(|| Pair {
            names: who.map(|who| names[who].0.clone()),
            rounds: one.rounds,
            chance: chance * chance,
            evidence: both.evidence(deals),
        })
    };
    let false_flag_chance =
        tested * threshold + pairs_tested as f64 * CHANCE_FOR_EACH * CHANCE_FOR_EACH;
    let pairs = together.iter().filter_map(pair).collect();
    (
        alone.iter().map(suspicion).collect(),
        FairPlay { threshold, false_flag_chance, pairs_tested, pairs },
    )
}
