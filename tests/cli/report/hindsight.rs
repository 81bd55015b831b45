//! What the report says of each round, against the solver asked afresh at every card.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::fs::{self, File};
use std::path::Path;

use amerikaner_replay::log::{GameLog, Step};
use amerikaner_replay::solver::{Position, Solver};
use amerikaner_replay::verify::{Item, Report, Source};
use amerikaner_replay::web::{ReportOptions, report_data};
use amerikaner_replay::{Action, Bid, Game, Seat};
use serde_json::{Value, json};

use super::{frames, said};

fn games_in(folder: &str) -> Vec<GameLog> {
    let mut games = Vec::new();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
        let Ok(()) = Source::reader("game", File::open(file.unwrap().path()).unwrap())
            .try_for_each::<Infallible>(|item| {
                if let Item::Game(game) = item {
                    games.extend(game.log);
                }
                Ok(())
            });
    }
    games
}

struct Side {
    seats: Vec<Seat>,
    needed: usize,
}

impl Side {
    fn of(played_out: &Game) -> Option<Side> {
        let result = played_out.table().result()?;
        let needed = match result.contract.bid {
            Bid::Tricks(tricks) => tricks.into(),
            _ => played_out.table().rules().tricks(),
        };
        Some(Side {
            seats: result.partner.into_iter().chain([result.contract.declarer]).collect(),
            needed,
        })
    }

    fn taken(&self, game: &Game) -> usize {
        self.seats.iter().map(|seat| usize::from(game.table().tricks_won()[seat.index()])).sum()
    }

    fn can_make(&self, game: &Game, solver: &mut Solver) -> bool {
        let lacking = self.needed.saturating_sub(self.taken(game));
        Position::of(game).map_or(lacking == 0, |it| solver.can_take(&it, lacking).unwrap())
    }
}

/// Checks one round's line, and returns how it begins.
fn check_round(data: &Value, cards: &[Step], solver: &mut Solver) -> Option<&'static str> {
    let side = Side::of(&cards.last()?.after)?;
    let line = &data["rounds"][usize::from(cards[0].before.table().round())];
    let fate = &said(data, &line["fate"])[0];
    solver.clear();
    let mut turns = cards
        .iter()
        .filter(|step| side.can_make(&step.before, solver) != side.can_make(&step.after, solver));
    let (decider, made) = (turns.next_back(), line["made"] == true);
    assert_eq!(line["decidedAt"], json!(decider.map(|step| step.step)), "{fate}");
    let opening = match (decider, made) {
        (None, false) => "could not be made",
        (None, true) => "the defence had no way",
        (Some(_), false) => "lost in",
        (Some(_), true) => "given away in",
    };
    assert!(fate.starts_with(opening), "{fate}");
    if let Some(step) = decider {
        let Some(Action::Play { seat, card }) = step.entry.action() else { unreachable!() };
        let trick = step.before.table().tricks_played() + 1;
        assert!(fate.starts_with(&format!("{opening} trick {trick} by {} ", card.pretty())));
        let better = step.before.view(seat).legal_cards().iter().filter(|&card| {
            let (after, _) = step.before.apply(Action::Play { seat, card }).unwrap();
            side.can_make(&after, solver) != made
        });
        let named = fate.rsplit("; ").next()?.split([' ', ',']);
        let named = named.filter(|word| word.starts_with(['♠', '♥', '♦', '♣'])).map(str::to_owned);
        assert_eq!(BTreeSet::from_iter(named), better.map(|card| card.pretty()).collect());
    }
    Some(opening)
}

fn data_and_cards(log: &GameLog) -> (Value, Vec<Step>) {
    let data = report_data(log, &[], &Report::default(), None, &ReportOptions::default());
    let cards = log.steps().filter(|step| matches!(step.entry.action(), Some(Action::Play { .. })));
    (serde_json::from_str(&data).unwrap(), cards.collect())
}

fn rounds(cards: &[Step]) -> impl Iterator<Item = &[Step]> {
    cards.chunk_by(|a, b| a.before.table().round() == b.before.table().round())
}

#[test]
fn where_a_contract_was_lost_agrees_with_the_solver_in_every_round_of_the_fixtures() {
    let (mut solver, mut openings) = (Solver::new(), Vec::new());
    for log in ["fixtures/games", "fixtures/bots"].into_iter().flat_map(games_in) {
        let (data, cards) = data_and_cards(&log);
        openings.extend(rounds(&cards).filter_map(|it| check_round(&data, it, &mut solver)));
    }
    println!("{} rounds", openings.len());
    assert_eq!(BTreeSet::from_iter(openings).len(), 4, "every kind of line must have been met");
}

#[test]
fn the_costs_account_for_every_trick_between_best_play_and_the_result() {
    let games = games_in("fixtures/games");
    let log = games.iter().find(|log| log.players().len() == 6).unwrap();
    let ((data, cards), mut costly) = (data_and_cards(log), 0);
    for round in rounds(&cards) {
        let side = Side::of(&round[round.len() - 1].after).unwrap();
        let mut tricks = Solver::new().tricks(&Position::of(&round[0].before).unwrap()).unwrap();
        for step in round {
            let frame = frames(&data).iter().find(|frame| frame["step"] == step.step).unwrap();
            let cost = frame["hindsight"]["cost"].as_u64().unwrap_or(0) as usize;
            let declares = side.seats.contains(&step.before.table().turn().unwrap());
            tricks = if declares { tricks - cost } else { tricks + cost };
            assert!(frame["hindsight"]["turn"].is_null() || cost > 0, "{frame}");
            costly += cost;
        }
        assert_eq!(tricks, side.taken(&round[round.len() - 1].after));
    }
    assert!(costly > 0);
}
