//! A Rust program gets the same use cases as the command, with the same checks.

use std::path::Path;

use amerikaner_replay::bots::Bot;
use amerikaner_replay::club::{self, Club, ClubError, Import, Inputs, Start};
use amerikaner_replay::log::{Player, Waiting};
use amerikaner_replay::store::{Snapshot, Store};
use amerikaner_replay::tournament::{Commitment, Plan, SigningKey, TournamentError};
use amerikaner_replay::verify::{Audit, Level, Options, Report, Source};
use amerikaner_replay::*;

use crate::{make_move, setup};

on_both_backends!(
    a_bots_turn_is_stored_as_an_audit_recomputes_it,
    a_whole_tournament_runs_with_the_commands_checks,
    an_import_names_every_bad_game_and_stores_nothing,
    an_abandoned_game_offers_no_move,
);

fn audit_with(location: &Path, options: Options) -> Report {
    let mut audit = Audit::new(options);
    audit.check(Source::store("store", &Snapshot::open_for_audit(location).unwrap()), |_| {});
    audit.finish()
}

fn a_bots_turn_is_stored_as_an_audit_recomputes_it(location: &Path) {
    let club = Club::new(Store::create(location).unwrap());
    let genome = include_bytes!("../../fixtures/released/v1/evolution/champion.genome");
    let mut setup = setup("a", 1);
    setup.players[1] = club.enlist(&"pimc:worlds=2:exact=3".parse().unwrap()).unwrap();
    setup.players[2] = club.enlist(&Bot::from_genome(genome).unwrap()).unwrap();
    club.store().create_game(setup).unwrap();
    let mut moves = 0;
    for _ in 0..30 {
        while club.play_bot("a").unwrap().is_some() {
            moves += 1;
        }
        assert!(!matches!(club.store().log("a").unwrap().waiting_for(), Waiting::Bot(..)));
        make_move(club.store(), "a");
    }
    let mut options = Options::default();
    options.bots = true;
    let report = audit_with(location, options);
    assert!(report.is_ok() && moves > 20 && report.bots.decisions == moves, "{report:?}");
}

fn a_whole_tournament_runs_with_the_commands_checks(location: &Path) {
    let players = (0..7).map(|number| {
        let mut player = Player::bot("greedy".parse::<Bot>().unwrap().pin());
        player.name = Some(format!("bot {number}"));
        player
    });
    let mut plan = Plan::new("cup", players.collect(), "dice", "digits");
    let mut switches = Rules::STANDARD.switches();
    switches.rounds = Some(2);
    plan.rules = Rules::new(switches).unwrap();
    let (secret, key) =
        (Seed::for_simulation(1), SigningKey::new("club", &Seed::for_simulation(2)).unwrap());
    let commitment = Commitment::new(&plan, &secret).unwrap();
    let (club, games) = (Club::new(Store::create(location).unwrap()), || Inputs::find([location]));
    let start = |value| club.start(&Start::check(&commitment, &secret, value, &[])?);
    let is_contradiction =
        |error| matches!(error, ClubError::Tournament(TournamentError::Contradiction(_)));

    assert!(is_contradiction(club::standings(&games(), Some(&commitment)).unwrap_err()));
    assert_eq!([start("16").unwrap(), start("16").unwrap()], [2, 0]);
    assert!(is_contradiction(start("61").unwrap_err()));
    assert!(matches!(club::reveal(&commitment, &secret, &games()), Err(ClubError::Refused(_))));
    assert_eq!(club.play_bot_tables(|_| {}).unwrap(), (2, 0));
    club.store().close().unwrap();

    let sealed = club::seal(location, &key, &[]).unwrap();
    assert!(sealed.is_kept);
    assert_eq!(club::standings(&games(), Some(&commitment)).unwrap().table().len(), 7);
    let revealed = club::reveal(&commitment, &secret, &games()).unwrap();
    let (published, secret) = Commitment::read(revealed.as_bytes()).unwrap();
    let mut options = Options::default();
    let evidence = &mut options.evidence;
    (evidence.schedules, evidence.secrets, evidence.dice) =
        (vec![published], Vec::from_iter(secret), vec!["16".into()]);
    (options.evidence.checkpoints, options.evidence.keys) =
        (vec![sealed.checkpoint], vec![key.verifying_key()]);
    assert_eq!(audit_with(location, options).checked, Level::ALL);
}

fn an_import_names_every_bad_game_and_stores_nothing(location: &Path) {
    let good = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/games");
    let refused = Import::check(Inputs::find([good.clone(), good.join("a"), good.join("b")]));
    assert!(matches!(refused, Err(ClubError::Found(findings)) if findings.len() == 2));
    let club = Club::new(Store::create(location).unwrap());
    let import = || club.import(Import::check(Inputs::find([&good])).unwrap()).unwrap();
    assert_eq!((import().new, import().unchanged), (8, 8));
}

fn an_abandoned_game_offers_no_move(location: &Path) {
    let store = Store::create(location).unwrap();
    store.create_game(setup("a", 1)).unwrap();
    let seat = store.view("a", None).unwrap().0.table().turn();
    assert!(store.view("a", seat).unwrap().0.legal().is_some());
    store.abandon("a", "rain").unwrap();
    let (view, _) = store.view("a", seat).unwrap();
    assert!(view.legal().is_none() && !view.is_to_act() && !view.hand().is_empty());
}
