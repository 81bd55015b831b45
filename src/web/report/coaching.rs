//! The coach's word on people's moves: those that were mistakes, and those that cost a trick.

use std::collections::HashMap;

use super::hindsight::Hindsight;
use super::texts::{TextId, Texts};
use crate::log::GameLog;
use crate::parallel;
use crate::review::coach::{Judgement, LAST_DEALS};
use crate::review::deals::{Deal, Decision, deals};
use crate::text::Sight;

/// By step: what follows from her view, and perhaps what follows from all hands.
pub(super) fn of(
    log: &GameLog,
    hindsight: &Hindsight,
    sight: Sight,
    texts: &mut Texts,
) -> HashMap<u64, Vec<TextId>> {
    let advise = |(deal, decision): (&Deal, Decision)| {
        let (act, lost) = (&deal.acts[decision.place], hindsight.cost_of(&decision));
        let is_costly = lost.is_some_and(|tricks| tricks > 0);
        let advice =
            (is_costly || decision.suspicion().is_some()).then(|| decision.advice(lost))?;
        (is_costly || advice.judgement() == Judgement::Mistake).then_some((act.step, advice))
    };
    let deals = deals(log);
    let all = deals
        .iter()
        .rev()
        .take(LAST_DEALS)
        .flat_map(|deal| deal.decisions().into_iter().map(move |it| (deal, it)));
    let own = all.filter(|(deal, it)| {
        deal.acts[it.place].is_persons() && sight.sees(deal.acts[it.place].seat)
    });
    let mut told = HashMap::new();
    for (step, advice) in parallel::map(own.collect(), advise).into_iter().flatten() {
        let mut parts = vec![texts.add(|lang| advice.in_foresight(lang))];
        if sight == Sight::Everybody && advice.in_hindsight(Default::default()).is_some() {
            parts.push(texts.add(|lang| advice.in_hindsight(lang).unwrap_or_default()));
        }
        told.insert(step, parts);
    }
    told
}
