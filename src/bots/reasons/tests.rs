use super::*;
use crate::deal::{Deals, Seed};
use crate::engine::Game;
use crate::lang::Lang;
use crate::rules::Rules;

/// Every decision of one bot against itself, in the first round of some games.
fn decisions(bot: &str, games: u64) -> Vec<(View, Decision, Reasons)> {
    let (bot, mut found): (Bot, _) = (bot.parse().unwrap(), Vec::new());
    for seed in (0..games).map(Seed::for_simulation) {
        let mut game = Game::new(Rules::STANDARD, Deals::Seeded(seed)).unwrap();
        while let Some(view) = game.table().turn().map(|seat| game.view(seat)) {
            let decision = bot.decide(&view, &seed).unwrap();
            game.advance(decision.action).unwrap();
            let reasons = Reasons::of(&bot, &view, &decision);
            found.push((view, decision, reasons));
        }
    }
    found
}

#[test]
fn each_bot_names_the_kinds_of_decision_that_it_makes() {
    for (bot, expected) in [
        ("random", &["Forced", "Random"][..]),
        ("greedy", &["EqualCards", "Forced", "RuleOfThumb"]),
        ("pimc:fast", &["Compared", "EqualCards", "Forced"]),
        ("master:worlds=0", &["EqualCards", "Forced", "Instinct", "OneCandidate", "RuleOfThumb"]),
        ("neat", &["EqualCards", "Forced", "Rated"]),
    ] {
        let mut kinds = std::collections::BTreeSet::new();
        for (view, _, reasons) in decisions(bot, 6) {
            let choices = view.legal().unwrap().actions().len();
            assert_eq!(reasons.points[0] == Point::Forced, choices == 1, "{bot}");
            assert_ne!(reasons.sentences(Lang::English), reasons.sentences(Lang::Norwegian));
            let kind = format!("{:?}", reasons.points[0]);
            kinds.insert(kind.split([' ', '(']).next().unwrap().to_owned());
        }
        assert_eq!(Vec::from_iter(kinds), expected, "{bot}");
    }
}

#[test]
fn every_legal_card_and_bid_is_listed_or_accounted_for() {
    for bot in ["pimc:fast", "master:worlds=4", "neat"] {
        for (view, decision, reasons) in decisions(bot, 4) {
            let is_countable = matches!(view.table().phase(), Phase::Auction | Phase::Play);
            let Some(first) = reasons.candidates.first().filter(|_| is_countable) else { continue };
            let unlisted = reasons.points.iter().map(|point| match point {
                Point::Equals(cards) => cards.len(),
                Point::RankedLow(moves) if bot.starts_with("master") => moves.len(),
                _ => 0,
            });
            let told = reasons.candidates.len() + unlisted.sum::<usize>();
            assert_eq!(told, view.legal().unwrap().actions().len(), "{bot}");
            assert_eq!(first.action, decision.action);
        }
    }
}

#[test]
fn a_discard_names_the_trump_that_it_spares() {
    for bot in ["greedy", "pimc:fast", "master:worlds=0", "master:worlds=4", "neat"] {
        let (all, mut discards) = (decisions(bot, 6), 0);
        for ((_, decision, reasons), (_, next, _)) in all.iter().zip(&all[1..]) {
            let is_discard = matches!(decision.action, Action::Discard { .. });
            let meant = reasons.points.iter().find_map(|point| match *point {
                Point::TrumpMeant(suit) => Some(suit),
                _ => None,
            });
            assert_eq!(meant.is_some(), is_discard, "{bot}");
            discards += usize::from(is_discard);
            // A bot that weighs its moves weighs the trump anew, and may change its mind.
            if let (Action::Choose { trump, .. }, []) = (next.action, &reasons.candidates[..]) {
                assert!(!is_discard || meant == Some(trump), "{bot}");
            }
            for candidate in &reasons.candidates {
                assert_eq!(candidate.trump.is_some(), is_discard, "{bot}");
                if let (Action::Discard { cards, .. }, Some(trump)) =
                    (candidate.action, candidate.trump)
                {
                    // `neat` rates every card, and only its choice need make sense.
                    let is_idle = bot == "neat" && candidate.action != decision.action;
                    assert!(is_idle || cards.in_suit(trump).is_empty(), "{bot}");
                }
            }
        }
        assert_eq!(discards, 6, "{bot}");
    }
}

#[test]
fn a_choice_that_does_not_have_the_best_figure_alone_says_why() {
    let (mut ties, mut passed_over) = (0, 0);
    for (_, _, reasons) in decisions("pimc:fast", 40) {
        let Some((chosen, others)) = reasons.candidates.split_first() else { continue };
        let text = reasons.sentences(Lang::English).join(" ");
        for rival in others.iter().filter(|it| it.action != chosen.action) {
            let is_big = matches!(rival.action, Action::Bid { bid, .. } if bid >= Bid::Amerikaner);
            if is_big && rival.millipoints > chosen.millipoints {
                // The stake is 50 points, so each of ten deals moves the mean by 10.
                let made = 5 + rival.millipoints / 10_000;
                let expected = format!("AMERIKANER was passed over: it was made in {made} of 10");
                assert!(text.contains(&expected), "{text}");
                passed_over += 1;
            } else if !is_big && rival.millipoints == chosen.millipoints {
                assert!(text.contains("It was level with"), "{text}");
                ties += 1;
            }
        }
    }
    assert!(ties > 0 && passed_over > 0, "{ties} {passed_over}");
}

#[test]
fn a_bot_whose_clock_left_it_no_world_says_so() {
    let game = Game::new(Rules::STANDARD, Deals::Seeded(Seed::for_simulation(1))).unwrap();
    let view = game.view(game.table().turn().unwrap());
    for (bot, fallback) in
        [("pimc:ms=1", Point::RuleOfThumb(Habit::Bid)), ("master:ms=1", Point::Instinct)]
    {
        let bot: Bot = bot.parse().unwrap();
        let no_work = Some(&Default::default());
        let decision = bot.recompute(&view, &Seed::for_simulation(2), no_work).unwrap();
        assert_eq!(Reasons::of(&bot, &view, &decision).points, [Point::OutOfTime, fallback]);
    }
}
