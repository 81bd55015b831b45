//! Each way for an organizer to cheat. He owns the database, so every forgery has valid hashes.

use crate::bots::{Bot, play_out};
use crate::deal::{Deals, Seed};
use crate::log::{Change, GameLog, Header, LogWriter, Player, Ruling, Verdict};
use crate::rules::{Points, Rules, Seat};
use crate::tournament::{
    Checkpoint, Commitment, Plan, Sealer, SigningKey, TournamentError, forgeries,
};
use crate::verify::{Audit, Evidence, Level, Options, Report, Source};

const VALUE: &str = "3,9,14";

struct Evening {
    commitment: Commitment,
    secret: Seed,
    key: SigningKey,
    games: Vec<GameLog>,
}

fn played(header: Header) -> GameLog {
    let mut log = GameLog::new(header).unwrap();
    play_out(&mut log, &[]).unwrap();
    log
}

fn ruling() -> Change {
    Change::Ruling(Ruling::new(
        Verdict::Adjust { seat: Seat::default(), points: Points::whole(-5) },
        "judge",
        "showed a card",
    ))
}

/// The game with its first entries only.
fn cut(log: &GameLog, entries: u64) -> GameLog {
    let mut short = GameLog::new(log.header().clone()).unwrap();
    log.entries().take(entries as usize).for_each(|(entry, _)| drop(short.append(&entry).unwrap()));
    short
}

/// The promised game, with another history from its first entry.
fn played_otherwise(log: &GameLog) -> GameLog {
    let mut other = cut(log, 0);
    other.append(&ruling().into()).unwrap();
    play_out(&mut other, &[]).unwrap();
    other
}

impl Evening {
    fn new() -> Evening {
        let pin = "greedy".parse::<Bot>().unwrap().pin();
        let players = (0..8).map(|number| Player {
            name: Some(format!("player {number}")),
            bot: Some(pin.clone()),
        });
        let mut plan = Plan::new("cup", players.collect(), "a lottery", "with commas");
        (plan.rounds, plan.rules) = (2, Rules::TRADITIONAL);
        let (secret, key) =
            (Seed::for_simulation(1), SigningKey::new("club", &Seed::for_simulation(2)).unwrap());
        let mut evening = Evening {
            commitment: Commitment::new(&plan, &secret).unwrap(),
            secret,
            key,
            games: Vec::new(),
        };
        evening.games = evening.play(VALUE);
        evening.games[0].append(&ruling().into()).unwrap();
        evening
    }

    fn play(&self, value: &str) -> Vec<GameLog> {
        self.commitment
            .games(&self.secret, value)
            .unwrap()
            .iter()
            .map(|log| played(log.header().clone()))
            .collect()
    }

    fn seal(
        &self,
        games: &[GameLog],
        earlier: Vec<Checkpoint>,
    ) -> Result<Checkpoint, TournamentError> {
        let mut sealer = Sealer::new(&[], earlier)?;
        games.iter().try_for_each(|log| sealer.add(log))?;
        sealer.sign(&self.key)
    }

    fn promised(&self) -> Options {
        self.promised_with(Some(self.secret))
    }

    fn promised_with(&self, secret: Option<Seed>) -> Options {
        let (schedules, secrets) = (vec![self.commitment.clone()], secret.into_iter().collect());
        let evidence =
            Evidence { schedules, secrets, dice: vec![VALUE.into()], ..Evidence::default() };
        Options { evidence, ..Options::default() }
    }

    fn sealed(&self) -> Options {
        with(self.seal(&self.games, Vec::new()).unwrap(), &self.key)
    }

    fn with_first(&self, first: GameLog) -> Vec<GameLog> {
        [&[first], &self.games[1..]].concat()
    }

    fn with_header(&self, forge: impl FnOnce(&mut Header)) -> Vec<GameLog> {
        let mut header = self.games[0].header().clone();
        forge(&mut header);
        self.with_first(played(header))
    }
}

fn with(checkpoint: Checkpoint, key: &SigningKey) -> Options {
    let (checkpoints, keys) = (vec![checkpoint], vec![key.verifying_key()]);
    Options {
        evidence: Evidence { checkpoints, keys, ..Evidence::default() },
        ..Options::default()
    }
}

fn audit(games: &[GameLog], options: Options) -> Report {
    let mut audit = Audit::new(options);
    for log in games {
        let mut writer = LogWriter::new(Vec::new()).unwrap();
        writer.game(log).unwrap();
        audit.check(Source::reader("game.amlog", &writer.finish().unwrap()[..]), |_| {});
    }
    audit.finish()
}

#[track_caller]
fn assert_caught(games: &[GameLog], options: Options, code: &str) {
    let mut writer = LogWriter::new(Vec::new()).unwrap();
    games.iter().for_each(|log| writer.game(log).unwrap());
    forgeries::keep(&writer.finish().unwrap(), &options);
    let report = audit(games, options);
    assert!(
        !report.findings.is_empty() && report.findings.iter().all(|finding| finding.code == code),
        "{report:?}"
    );
    assert_eq!(report.checked, [Level::Rules, Level::Hashes, Level::Bots]);
}

#[test]
fn an_honest_evening_passes_every_level_whole_and_one_game_at_a_time() {
    let evening = Evening::new();
    let (mut options, Evidence { checkpoints, keys, .. }) =
        (evening.promised(), evening.sealed().evidence);
    (options.evidence.checkpoints, options.evidence.keys) = (checkpoints, keys);
    assert_eq!(audit(&evening.games, options.clone()).checked, Level::ALL);
    assert_eq!(
        audit(&evening.games[1..2], Options { game: Some("cup-r1-t2".into()), ..options }).checked,
        Level::ALL
    );
}

#[test]
fn a_commitment_catches_every_other_start_than_the_promised_one() {
    let evening = Evening::new();
    let caught = |games: Vec<GameLog>, code| assert_caught(&games, evening.promised(), code);
    caught(
        evening.with_header(|header| header.setup.deals = Deals::Seeded(Seed::for_simulation(9))),
        "chosen-seed",
    );
    caught(evening.play("3, 9, 14"), "other-outside-value");
    caught(evening.with_header(|header| header.setup.players.swap(0, 1)), "swapped-seats");
    caught(evening.with_header(|header| header.setup.rules = Rules::STANDARD), "other-rules");
    caught(evening.with_header(|header| header.key = Seed::for_simulation(9)), "other-header");
    caught(evening.with_header(|header| header.commitment = None), "other-commitment");
    caught(evening.games[1..].to_vec(), "dropped-game");

    let again = evening.with_header(|header| header.setup.id.push('b')).remove(0);
    caught([&evening.games[..], &[again]].concat(), "played-again");
    caught([&evening.games[..], &[played_otherwise(&evening.games[0])]].concat(), "played-again");

    let mut replaced = cut(&evening.games[0], 5);
    replaced
        .append(&Change::Player { seat: Seat::default(), player: Player::named("a ringer") }.into())
        .unwrap();
    caught(evening.with_first(replaced), "player-replaced");

    let mut steered = cut(&evening.games[0], 5);
    let player = Player::bot("pimc:fast:nodes=9".parse::<Bot>().unwrap().pin());
    let substitute =
        Change::Substitute { seat: Seat::default(), player, by: "judge".into(), why: "ill".into() };
    steered.append(&substitute.into()).unwrap();
    caught(evening.with_first(steered.clone()), "steerable-bot");
    assert_caught(&[steered], Options::default(), "steerable-bot");

    let promise = |secret| evening.promised_with(secret);
    assert_caught(&evening.games, promise(Some(Seed::for_simulation(9))), "wrong-secret");
    assert_eq!(audit(&evening.games, promise(None)).unchecked[0].code, "secret-unrevealed");
}

#[test]
fn a_seal_catches_every_change_to_what_it_covers_and_is_not_renewed_over_one() {
    let evening = Evening::new();
    let first = &evening.games[0];
    let earlier = evening.seal(&evening.games, Vec::new()).unwrap();
    for (games, code) in [
        (evening.with_first(cut(first, first.revision() - 1)), "seal-shortened"),
        (evening.with_first(played_otherwise(first)), "seal-rewritten"),
        (evening.games[1..].to_vec(), "seal-removed"),
    ] {
        // A replayed game may also be shorter than the sealed one.
        let mut games = games;
        while code == "seal-rewritten" && games[0].revision() < first.revision() {
            games[0].append(&ruling().into()).unwrap();
        }
        assert_caught(&games, evening.sealed(), code);
        assert!(matches!(
            evening.seal(&games, vec![earlier.clone()]),
            Err(TournamentError::Contradiction(_))
        ));
    }
}

#[test]
fn another_games_checkpoint_the_wrong_key_and_an_edited_note_prove_nothing() {
    let evening = Evening::new();
    let (own, other) = (&evening.games[..1], &evening.games[1]);
    let of_other = Checkpoint::of_game(&evening.key, other.id(), other.revision(), other.head());
    assert_caught(own, with(of_other.clone(), &evening.key), "seal-other-game");

    let impostor = SigningKey::new("club", &Seed::for_simulation(3)).unwrap();
    assert_caught(
        own,
        with(
            Checkpoint::of_game(&impostor, own[0].id(), own[0].revision(), own[0].head()),
            &evening.key,
        ),
        "seal-signature",
    );
    let edited =
        Checkpoint::read(of_other.to_string().replace("r1-t2", "r1-t1").as_bytes()).unwrap();
    assert_caught(own, with(edited, &evening.key), "seal-signature");
}

#[test]
fn what_is_newer_than_a_seal_is_named_and_the_next_seal_names_the_last() {
    let evening = Evening::new();
    let early = evening.seal(&[cut(&evening.games[0], 10)], Vec::new()).unwrap();
    let report = audit(&evening.games[..2], with(early.clone(), &evening.key));
    let newer: Vec<_> = report.newer.iter().map(|newer| (newer.sealed, newer.entries)).collect();
    assert!(
        report.is_ok()
            && report.checked.contains(&Level::Seal)
            && newer
                == [(true, evening.games[0].revision() - 10), (false, evening.games[1].revision())]
    );
    assert!(
        evening
            .seal(&evening.games, vec![early.clone()])
            .unwrap()
            .to_string()
            .contains(&format!("after {}\n", early.hash()))
    );
}

#[test]
fn the_derivations_are_frozen() {
    let evening = Evening::new();
    let file = include_str!("../../../fixtures/tournament/commitment.json");
    let (commitment, secret) = Commitment::read(file.as_bytes()).unwrap();
    let seal =
        Checkpoint::read(&include_bytes!("../../../fixtures/tournament/seal.txt")[..]).unwrap();
    let games: Vec<_> = commitment
        .games(&secret.unwrap(), VALUE)
        .unwrap()
        .iter()
        .map(|log| played(log.header().clone()))
        .collect();
    assert_eq!(evening.seal(&games, Vec::new()).unwrap().games, seal.games);
}

#[test]
fn two_clubs_with_one_name_for_their_cups_each_find_their_own_games() {
    let ours = Evening::new();
    let (secret, key) =
        (Seed::for_simulation(5), SigningKey::new("club", &Seed::for_simulation(6)).unwrap());
    let commitment = Commitment::new(ours.commitment.plan(), &secret).unwrap();
    let mut theirs = Evening { commitment, secret, key, games: Vec::new() };
    theirs.games = theirs.play("1,2,3");
    let games = [&ours.games[..], &theirs.games].concat();

    let mut options = ours.sealed();
    let evidence = &mut options.evidence;
    (evidence.schedules, evidence.secrets) =
        (vec![theirs.commitment.clone(), ours.commitment.clone()], vec![ours.secret, secret]);
    evidence.dice = vec![VALUE.into(), "1,2,3".into()];
    evidence.keys.extend(theirs.sealed().evidence.keys);
    evidence.checkpoints.extend(theirs.sealed().evidence.checkpoints);
    let report = audit(&games, options.clone());
    assert_eq!((&report.checked[..], &report.newer[..]), (Level::ALL, &[][..]), "{report:?}");
    let forged = [&ours.with_first(cut(&ours.games[0], 5))[..], &theirs.games].concat();
    assert_eq!(audit(&forged, options).findings[0].code, "seal-shortened");
    let half = audit(&games, ours.promised());
    assert!(half.is_ok() && !half.checked.contains(&Level::Deals), "{half:?}");
}
