//! What `expert` would have done in a person's place, and whether the difference was a mistake or bad luck.

use serde::Serialize;

use super::deals::{Decision, decisions};
use super::weighing::{Care, Weight};
use crate::bots::Bot;
use crate::bots::knowledge::Knowledge;
use crate::bots::master::yardstick::{Move, are_alike};
use crate::deal::Seed;
use crate::engine::Phase;
use crate::lang::{Lang, say};
use crate::rules::Bid;

/// A smaller cost is not held against anybody. In thousandths of a point.
const LEAST_MISTAKE: i32 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Judgement {
    Sound,
    /// It cost something with the cards as they lay, but not by what she could know.
    BadLuck,
    Mistake,
}

pub(crate) struct Advice {
    made: Move,
    /// Her own move, if `expert` has one that is equal to it.
    pub(crate) expert: Move,
    pub(crate) weight: Weight,
    /// What a card cost her side with all hands known, if that was solved.
    pub(crate) tricks_lost: Option<usize>,
}

impl Decision {
    /// A rough cost, if it is worth asking for [`Decision::advice`].
    pub(crate) fn suspicion(&self) -> Option<i32> {
        let cost = self.weigh(self.rival()?, &self.likely_deals(Care::Glance)).cost;
        (cost >= LEAST_MISTAKE).then_some(cost)
    }

    pub(crate) fn advice(&self, tricks_lost: Option<usize>) -> Advice {
        let (view, expert) = (self.view(), self.experts_move());
        match are_alike(&Knowledge::of(&view).expect("it is her turn"), [self.made, expert]) {
            true => Advice {
                made: self.made,
                expert: self.made,
                weight: Weight::default(),
                tricks_lost,
            },
            false => Advice {
                made: self.made,
                expert,
                weight: self.weigh(expert, &self.likely_deals(Care::Verdict)),
                tricks_lost,
            },
        }
    }

    fn experts_move(&self) -> Move {
        let (expert, mut game, mut actions) =
            ("expert".parse::<Bot>().expect("it is built in"), self.before.clone(), Vec::new());
        while actions.is_empty()
            || (matches!(self.made, Move::Declare(_)) && game.table().phase() == Phase::Choose)
        {
            let view = game.view(game.table().turn().expect("a seat is to act"));
            let action =
                expert.decide(&view, &Seed::for_simulation(0)).expect("it is her turn").action;
            game.advance(action).expect("a decision is legal");
            actions.push(action);
        }
        decisions(&self.before, &actions).0[0].made
    }

    /// For [`Decision::advice`], where the whole round is not being solved.
    #[cfg(feature = "server")]
    pub(crate) fn solve(&self) -> Option<usize> {
        let (Move::Play(card), Some(position)) =
            (self.made, crate::solver::Position::of(&self.before))
        else {
            return None;
        };
        let mut solver = crate::solver::Solver::with_memory(super::SOLVER_BYTES);
        solver.set_node_cap(Some(super::NODES_PER_POSITION));
        let own = |team| {
            if position.is_team(position.turn()) { team } else { position.tricks_left() - team }
        };
        super::tricks_lost(
            &solver
                .cards(&position)
                .ok()?
                .into_iter()
                .map(|(card, team)| (card, own(team)))
                .collect(),
            card,
        )
    }
}

impl Advice {
    pub(crate) fn judgement(&self) -> Judgement {
        let Weight { cost, error, .. } = self.weight;
        match () {
            () if cost >= LEAST_MISTAKE.max(2 * error) => Judgement::Mistake,
            () if self.tricks_lost.is_some_and(|tricks| tricks > 0) => Judgement::BadLuck,
            () if !matches!(self.made, Move::Play(_))
                && self.weight.real_cost >= 10 * LEAST_MISTAKE =>
            {
                Judgement::BadLuck
            }
            () => Judgement::Sound,
        }
    }

    /// It follows from her own view.
    #[rustfmt::skip]
    pub(crate) fn in_foresight(&self, lang: Lang) -> String {
        let (own, other, cost) = (self.made.signs(), self.expert.signs(), shown(self.weight.cost, lang));
        let own = match self.made {
            Move::Bid(Bid::Tricks(_)) => say!(lang, "The bid {own}", "Budet {own}"),
            Move::Declare(_) => say!(lang, "The choice {own}", "Valget {own}"),
            _ => own,
        };
        match self.judgement() {
            _ if self.expert == self.made => say!(lang, "{own}: the expert would have done the same.", "{own}: eksperten ville ha gjort det samme."),
            Judgement::Mistake => say!(lang, "{own} was a mistake. Knowing no more, the expert would have chosen {other}, which is worth about {cost} points more against the others.", "{own} var en feil. Uten å vite mer ville eksperten ha valgt {other}, som er verdt omtrent {cost} poeng mer mot de andre."),
            _ if self.weight.cost < 100 => say!(lang, "{own}: the expert would have chosen {other}, which is worth no more.", "{own}: eksperten ville ha valgt {other}, som ikke er verdt mer."),
            _ => say!(lang, "{own}: the expert would have chosen {other}. It may be worth {cost} points more, which is too little or too unsure to call a mistake.", "{own}: eksperten ville ha valgt {other}. Det kan være verdt {cost} poeng mer, men det er for lite eller for usikkert til å kalles en feil."),
        }
    }

    /// It tells of the other hands.
    #[rustfmt::skip]
    pub(crate) fn in_hindsight(&self, lang: Lang) -> Option<String> {
        let points = shown(self.weight.real_cost, lang);
        let loss = match self.tricks_lost {
            Some(0) => None,
            Some(1) => Some(say!(lang, "a trick", "ett stikk")),
            Some(tricks) => Some(say!(lang, "{tricks} tricks", "{tricks} stikk")),
            None if matches!(self.made, Move::Play(_)) => return None,
            None => (self.weight.real_cost > 0).then(|| say!(lang, "about {points} points", "omtrent {points} poeng")),
        };
        Some(match (self.judgement(), loss) {
            (Judgement::Mistake, Some(loss)) => say!(lang, "With the cards as they lay it cost {loss}.", "Slik kortene lå, kostet det {loss}."),
            (Judgement::Mistake, None) => say!(lang, "With the cards as they lay it cost nothing, which was luck.", "Slik kortene lå, kostet det ingenting, og det var flaks."),
            (Judgement::BadLuck, Some(loss)) => say!(lang, "With the cards as they lay it cost {loss}. That was bad luck, and no mistake.", "Slik kortene lå, kostet det {loss}. Det var uflaks, og ingen feil."),
            _ => return None,
        })
    }
}

fn shown(thousandths: i32, lang: Lang) -> String {
    lang.decimal(format_args!("{:.1}", f64::from(thousandths) / 1000.0))
}

/// A person's costliest decisions in a seat, the worst first: each with its round and its step. With `sees_all`, hindsight is asked too.
#[cfg(feature = "server")]
pub(crate) fn costliest(
    log: &crate::log::GameLog,
    seat: crate::Seat,
    count: usize,
    sees_all: bool,
) -> Vec<(u32, u64, Advice)> {
    use std::cmp::Reverse;
    let deals = super::deals::deals(log);
    let own = deals
        .iter()
        .rev()
        .take(LAST_DEALS)
        .flat_map(|deal| deal.decisions().into_iter().map(move |it| (deal, it)));
    let own = own.filter(|(deal, it)| {
        let act = &deal.acts[it.place];
        act.seat == seat
            && act.is_persons()
            && act.sitter.player.name == log.players()[seat.index()].name
    });
    let suspects =
        crate::parallel::map(own.collect(), |(deal, it)| Some((it.suspicion()?, deal, it)));
    let mut suspects = Vec::from_iter(suspects.into_iter().flatten());
    suspects.sort_by_key(|&(cost, ..)| Reverse(cost));
    let mut advised = Vec::from_iter(
        suspects.into_iter().take(4 * count).map(|(_, deal, it)| (it.advice(None), deal, it)),
    );
    advised.retain(|(advice, ..)| advice.judgement() == Judgement::Mistake);
    advised.sort_by_key(|(advice, ..)| Reverse(advice.weight.cost));
    let told = |(advice, deal, it): (Advice, &super::deals::Deal, Decision)| {
        (
            deal.number(),
            deal.acts[it.place].step,
            Advice { tricks_lost: sees_all.then(|| it.solve()).flatten(), ..advice },
        )
    };
    advised.into_iter().take(count).map(told).collect()
}

/// Of a longer game, only so many are coached.
pub(crate) const LAST_DEALS: usize = 40;
