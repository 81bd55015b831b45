//! Points with luck taken out.
//!
//! A deal's points are what the yardstick would have scored in it, plus what each move changed in that. The first is replaced by its
//! mean over all deals, and each change by its mean over the deals that its maker could not tell from the real one. What is taken
//! away has the mean 0, as far as those deals are imagined rightly.

use serde::Serialize;

use super::league::Studied;
use super::rounded;
use crate::bots::master::yardstick::par;
use crate::engine::Action;
use crate::parallel;
use crate::rules::{MAX_SEATS, Rules};

/// The error that no number of rounds removes, since the deals are imagined by a model. In points a round.
const MODEL_ERROR: f64 = 0.1;
/// A player's spread is drawn towards the league's as by this many rounds, since a few rounds may have missed every large swing.
const ROUNDS_OF_LEAGUE: f64 = 10.0;
/// How far players truly differ in what the others give them: the guess that counts as two players, and the least that is assumed.
const GIFTS_DIFFER_BY: [f64; 2] = [0.5, 0.2];

/// Each figure is a mean for a round.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Skill {
    /// Those that she played out.
    pub rounds: usize,
    /// Without rulings.
    pub points: f64,
    /// It takes two rounds.
    pub points_stderr: Option<f64>,
    /// The points that she can expect among these players.
    pub skill: f64,
    /// Its standard error.
    pub skill_stderr: f64,
    /// Her points less her skill.
    pub luck: f64,
    /// They add up to her skill.
    pub parts: Parts,
    /// Their standard errors.
    pub parts_stderr: Parts,
    /// Her best and worst place by skill, as far as the errors let her be told from others.
    pub places: [usize; 2],
    /// Her points and her skill, added up after each game.
    #[serde(skip)]
    pub(super) trend: Vec<[f64; 2]>,
}

/// The first four are what her own moves gave her, more than those of `expert` without its search would have.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Parts {
    /// Her bids and passes.
    pub bidding: f64,
    /// Her discards, trumps and cards as the declarer.
    pub declaring: f64,
    /// Her cards as the declarer's partner.
    pub partnering: f64,
    /// Her other cards.
    pub defence: f64,
    /// What a seat gets among experts, and what the others' moves gave her or took.
    pub table: f64,
}

const TABLE: usize = 4;

/// One player's round, with the deals that were passed out just before it.
#[derive(Clone, Copy, Default)]
struct Sample {
    game: usize,
    points: f64,
    /// What a seat gets among yardsticks. [`refine`] moves it into the table's part.
    par: f64,
    parts: [f64; 5],
}

impl Sample {
    fn skill(&self) -> f64 {
        self.par + self.parts.iter().sum::<f64>()
    }
}

fn samples(deals: &[Studied<'_>], people: usize) -> Vec<Vec<Sample>> {
    let rules_of = |it: &Studied<'_>| *it.seated.deal.start.table().rules();
    let mut all_rules = Vec::<Rules>::new();
    for rules in deals.iter().map(rules_of) {
        all_rules.extend(Some(rules).filter(|rules| !all_rules.contains(rules)));
    }
    let (pars, mut samples) =
        (parallel::map(all_rules, |rules| (rules, par(&rules))), vec![Vec::new(); people]);
    for game in deals.chunk_by(|a, b| a.game == b.game) {
        let par = pars
            .iter()
            .find(|(rules, _)| *rules == rules_of(&game[0]))
            .map_or(0.0, |&(_, par)| par);
        let mut open = [Sample { game: game[0].game.0, ..Sample::default() }; MAX_SEATS];
        let mut owners = [None; MAX_SEATS];
        for Studied { seated, figures, .. } in game {
            let result = seated.result();
            for ((sample, owner), who) in open.iter_mut().zip(&mut owners).zip(seated.seats.iter())
            {
                if std::mem::replace(owner, *who) != *who {
                    (sample.par, sample.parts) = (0.0, [0.0; 5]);
                }
            }
            open.iter_mut().for_each(|sample| sample.par += par);
            for ((act, mover), judged) in
                seated.deal.acts.iter().zip(&seated.movers).zip(&figures.moves)
            {
                let Some((_, weight)) = &judged.rival else { continue };
                let own_part = match (act.action, result) {
                    _ if act.is_shared
                        || mover.is_none()
                        || *mover != seated.seats[act.seat.index()] =>
                    {
                        TABLE
                    }
                    (Action::Bid { .. }, _) => 0,
                    (_, Some(result)) if result.contract.declarer == act.seat => 1,
                    (_, Some(result)) if result.partner == Some(act.seat) => 2,
                    _ => 3,
                };
                for (seat, (sample, gain)) in open.iter_mut().zip(weight.gains).enumerate() {
                    sample.parts[if seat == act.seat.index() { own_part } else { TABLE }] +=
                        f64::from(gain) / 1000.0;
                }
            }
            let Some(result) = result else { continue };
            for ((sample, who), points) in
                open.iter_mut().zip(seated.seats.iter()).zip(result.points.iter())
            {
                who.iter().for_each(|&who| {
                    samples[who].push(Sample { points: points.to_f64(), ..*sample })
                });
                (sample.par, sample.parts) = (0.0, [0.0; 5]);
            }
        }
    }
    samples
}

/// The mean, and the sum of the squared differences from it.
fn moments(samples: &[Sample], figure: impl Fn(&Sample) -> f64) -> (f64, f64) {
    let mean = samples.iter().map(&figure).sum::<f64>() / samples.len() as f64;
    (mean, samples.iter().map(|it| square(figure(it) - mean)).sum())
}

/// Takes two more kinds of luck out of the table's part, and gives the variance that this adds to each player's mean.
///
/// What the others' moves give her is mostly chance, so it is drawn towards the league's mean, as far as the players' figures differ
/// by chance alone. And a careful player gets less from good cards than the yardstick would, so too much luck was taken from her.
/// That shows as skill that falls when luck rises, and is given back.
fn refine(samples: &mut [Vec<Sample>]) -> Vec<f64> {
    let (all, gift) = (samples.concat(), |it: &Sample| it.parts[TABLE]);
    let (of_league, squares) = moments(&all, gift);
    let spread = squares / (all.len().max(2) - 1) as f64;
    let noise = |own: &[Sample]| variance_of_mean(own, gift, spread);
    let regulars = samples.iter().filter(|own| own.len() as f64 >= ROUNDS_OF_LEAGUE);
    let excesses = regulars.map(|own| square(moments(own, gift).0 - of_league) - noise(own));
    let (count, sum) = excesses
        .fold((2.0, 2.0 * square(GIFTS_DIFFER_BY[0])), |(count, sum), excess| {
            (count + 1.0, sum + excess)
        });
    let differences = (sum / count).max(square(GIFTS_DIFFER_BY[1]));
    // The seats of one round share their gifts, so a round is one sample.
    let league_noise = spread * 4.0 / all.len() as f64;
    let refine_one = |own: &mut Vec<Sample>| {
        if own.is_empty() {
            return 0.0;
        }
        let (pull, count) = (noise(own) / (noise(own) + differences), own.len() as f64);
        let lucks = Vec::from_iter(own.iter().map(|it| it.points - it.skill()));
        for sample in own.iter_mut() {
            sample.parts[TABLE] +=
                std::mem::take(&mut sample.par) + pull * (of_league - sample.parts[TABLE]);
        }
        let (skill, luck) = (moments(own, Sample::skill).0, lucks.iter().sum::<f64>() / count);
        let together: f64 =
            own.iter().zip(&lucks).map(|(it, own)| (it.skill() - skill) * (own - luck)).sum();
        let slope = together / lucks.iter().map(|own| square(own - luck)).sum::<f64>().max(1.0);
        let share = (-slope).clamp(0.0, 1.0) * count / (count + 2.0 * ROUNDS_OF_LEAGUE);
        own.iter_mut().zip(lucks).for_each(|(sample, luck)| sample.parts[TABLE] += share * luck);
        square(pull) * (differences + league_noise)
    };
    samples.iter_mut().map(refine_one).collect()
}

fn square(figure: f64) -> f64 {
    figure * figure
}

/// `of_league` is the variance of the figure among all players' rounds.
fn variance_of_mean(own: &[Sample], figure: impl Fn(&Sample) -> f64, of_league: f64) -> f64 {
    let count = own.len() as f64;
    (moments(own, figure).1 + ROUNDS_OF_LEAGUE * of_league)
        / (count - 1.0 + ROUNDS_OF_LEAGUE)
        / count
}

/// None for one who has played no round.
pub(super) fn of_each(deals: &[Studied<'_>], people: usize) -> Vec<Option<Skill>> {
    let mut samples = samples(deals, people);
    let added = refine(&mut samples);
    // The five parts, and their sum.
    let figure = |place: usize| {
        move |it: &Sample| it.parts.get(place).copied().unwrap_or_else(|| it.skill())
    };
    let all = samples.concat();
    let of_league: [f64; 6] =
        std::array::from_fn(|place| moments(&all, figure(place)).1 / (all.len().max(2) - 1) as f64);
    let skill_of = |own: &[Sample], added: f64| {
        let count = own.len() as f64;
        let estimate = |place: usize| {
            let variance = variance_of_mean(own, figure(place), of_league[place]);
            (moments(own, figure(place)).0, variance + if place >= TABLE { added } else { 0.0 })
        };
        let parts = |shown: fn((f64, f64)) -> f64| {
            let [bidding, declaring, partnering, defence, table] =
                std::array::from_fn(|place| rounded(shown(estimate(place))));
            Parts { bidding, declaring, partnering, defence, table }
        };
        let ((points, squares), (skill, variance), mut sums) =
            (moments(own, |it| it.points), estimate(5), [0.0; 2]);
        let trend = own.chunk_by(|a, b| a.game == b.game).map(|game| {
            game.iter().for_each(|it| sums = [sums[0] + it.points, sums[1] + it.skill()]);
            sums.map(f64::round)
        });
        Skill {
            rounds: own.len(),
            points: rounded(points),
            points_stderr: (own.len() > 1)
                .then(|| rounded((squares / (count - 1.0) / count).sqrt())),
            skill: rounded(skill),
            skill_stderr: rounded((variance + square(MODEL_ERROR)).sqrt()),
            luck: rounded(points - skill),
            parts: parts(|(mean, _)| mean),
            parts_stderr: parts(|(_, variance)| variance.sqrt()),
            places: [0; 2],
            trend: trend.collect(),
        }
    };
    let mut skills = Vec::from_iter(
        samples
            .iter()
            .zip(added)
            .map(|(own, added)| (!own.is_empty()).then(|| skill_of(own, added))),
    );
    let field =
        Vec::from_iter(skills.iter().flatten().map(|it| (it.skill, square(it.skill_stderr))));
    for own in skills.iter_mut().flatten() {
        let variance = square(own.skill_stderr);
        let clearly = |sign: f64| {
            field
                .iter()
                .filter(|(skill, other)| {
                    sign * (skill - own.skill) > 1.96 * (variance + other).sqrt()
                })
                .count()
        };
        own.places = [1 + clearly(1.0), field.len() - clearly(-1.0)];
    }
    skills
}
