//! Each way to cheat in an evening. The organizer has the secret and the key, so every forgery is
//! chained and sealed as well as the truth is.

use super::{Entry, Evening, Opening, Terms};
use crate::bots::{Bot, play_out};
use crate::deal::Seed;
use crate::log::{Change, GameLog, LogWriter, Player, Record, Ruling, Verdict};
use crate::rules::{Points, Rules, Seat};
use crate::tournament::{SigningKey, forgeries};
use crate::verify::{Audit, Evidence, Level, Options, Report, Source};

const DICE: [&str; 2] = ["35166241", "22614453"];

#[derive(Clone)]
struct Organizer {
    evening: Evening,
    games: Vec<GameLog>,
}

fn secret() -> Seed {
    Seed::for_simulation(1)
}

fn key(number: u64) -> SigningKey {
    SigningKey::new("club", &Seed::for_simulation(number)).unwrap()
}

fn penalty() -> Change {
    let verdict = Verdict::Adjust { seat: Seat::default(), points: Points::whole(-500) };
    Change::Ruling(Ruling::new(verdict, "judge", "showed a card"))
}

fn greedy(name: &str) -> Player {
    Player { name: Some(name.into()), bot: Some("greedy".parse::<Bot>().unwrap().pin()) }
}

impl Organizer {
    fn new() -> Organizer {
        let terms = Terms { rules: Rules::TRADITIONAL, ..Terms::new("cup") };
        let opening = Opening::new(&terms, &secret(), &key(2).verifying_key(), 0).unwrap();
        (0..9).fold(
            Organizer { evening: Evening::open(opening), games: Vec::new() },
            |all, number| all.check_in(&number.to_string()),
        )
    }

    fn append(mut self, entry: Entry) -> Organizer {
        self.evening.append(entry, 0).unwrap();
        self
    }

    fn check_in(self, id: &str) -> Organizer {
        self.append(Entry::CheckIn(vec![(id.into(), greedy(&format!("player {id}")))]))
    }

    fn roll_call(&self, edit: impl FnOnce(&mut [u16])) -> Entry {
        let games: Vec<_> = self.games.iter().map(GameLog::outcome).collect();
        let mut ranks = self.evening.tally(&games, usize::MAX).ranks(&self.evening.present());
        edit(&mut ranks);
        Entry::RollCall {
            promises: Vec::new(),
            is_final: false,
            pins: self.evening.new_pins(&games),
            ranks,
        }
    }

    fn called(self) -> Organizer {
        let call = self.roll_call(|_| ());
        self.append(call)
    }

    fn draw(&self, dice: &str, edit: impl FnOnce(&mut [Vec<Option<u16>>])) -> Entry {
        let evening = &self.evening;
        let mut tables = evening.seating(
            evening.rounds().len(),
            evening.call.as_ref().unwrap(),
            &secret(),
            dice,
        );
        edit(&mut tables);
        Entry::Draw { outside_value: dice.into(), tables }
    }

    fn played(mut self, dice: &str, edit: impl FnOnce(&mut [Vec<Option<u16>>])) -> Organizer {
        self.evening.append(self.draw(dice, edit), 0).unwrap();
        for mut log in self.evening.games(self.evening.rounds().last().unwrap(), &secret()).unwrap()
        {
            play_out(&mut log, &[]).unwrap();
            self.games.push(log);
        }
        self
    }

    fn round(self, dice: &str) -> Organizer {
        self.called().played(dice, |_| ())
    }

    fn penalised(mut self) -> Organizer {
        self.games[0].append(&penalty().into()).unwrap();
        self
    }

    fn closed(self, edit: impl FnOnce(&mut [(u16, i64)])) -> Organizer {
        let games: Vec<_> = self.games.iter().map(GameLog::outcome).collect();
        let (pins, mut standings) =
            (self.evening.new_pins(&games), self.evening.tally(&games, usize::MAX).standings());
        edit(&mut standings);
        let closed = self.append(Entry::Close { pins, standings, secret: secret() });
        let seal = closed.evening.seal(&key(2)).unwrap();
        closed.append(seal)
    }

    fn finished(self) -> Organizer {
        self.round(DICE[1]).closed(|_| ())
    }

    fn audit_with(&self, records: &[Record], witness: Evidence) -> Report {
        let mut writer = LogWriter::new(Vec::new()).unwrap();
        // The games first and the log backwards, since the order must not matter.
        self.games.iter().for_each(|log| writer.game(log).unwrap());
        records.iter().rev().for_each(|record| writer.record(record).unwrap());
        let file = writer.finish().unwrap();
        let options = Options { evidence: witness, ..Options::default() };
        forgeries::keep(&file, &options);
        let mut audit = Audit::new(options);
        audit.check(Source::reader("cup.amlog", &file[..]), |_| {});
        audit.finish()
    }

    fn audit(&self, witness: Evidence) -> Report {
        self.audit_with(self.evening.records(), witness)
    }

    /// With one more record, which the organizer's own program would refuse.
    fn audit_and(&self, entry: Entry) -> Report {
        self.audit_with(
            &[self.evening.records(), &[entry.record(self.evening.head(), 0)]].concat(),
            witness(),
        )
    }
}

fn honest() -> Organizer {
    Organizer::new().round(DICE[0]).penalised().finished()
}

/// She saw the commitment and the dice.
fn witness() -> Evidence {
    let openings = vec![Organizer::new().evening.opening().clone()];
    Evidence { openings, dice: DICE.map(String::from).into(), ..Evidence::default() }
}

/// She also kept the signed heads.
fn careful_witness() -> Evidence {
    let evening = honest().evening;
    Evidence {
        signed_heads: [1, 2].map(|round| evening.signed_head(round, &key(2)).unwrap()).into(),
        ..witness()
    }
}

#[track_caller]
fn assert_caught(report: Report, code: &str) {
    assert_eq!(report.findings.first().map(|finding| finding.code), Some(code), "{report:#?}");
    assert!(!report.checked.contains(&Level::Deals) && !report.checked.contains(&Level::Seal));
}

#[test]
fn an_honest_evening_passes_every_level_and_shows_its_ruling() {
    let report = honest().audit(careful_witness());
    assert_eq!((&report.findings, &report.unchecked), (&Vec::new(), &Vec::new()));
    assert_eq!(
        report.checked,
        [Level::Rules, Level::Hashes, Level::Bots, Level::Deals, Level::Seal]
    );
    assert_eq!(report.interventions.rulings, 1);
}

#[test]
fn dice_that_the_witness_lacks_are_not_passed() {
    let report = honest().audit(Evidence { dice: vec![DICE[0].into()], ..witness() });
    assert_eq!((report.findings.len(), report.unchecked[0].code), (0, "level-unchecked"));
}

#[test]
fn a_chosen_seating() {
    let forged = Organizer::new().called().played(DICE[0], |tables| tables[0].swap(0, 1));
    assert_caught(forged.finished().audit(witness()), "chosen-seating");
}

#[test]
fn a_draw_made_again() {
    assert_caught(Organizer::new().round("66666666").finished().audit(witness()), "drawn-again");
    let called = Organizer::new().called();
    assert_caught(called.audit_and(called.roll_call(|_| ())), "drawn-again");
    for spelling in ["3516 6241", "3516-6241"] {
        assert_caught(called.audit_and(called.draw(spelling, |_| ())), "drawn-again");
    }
    let second = called.draw("66666666", |_| ()).record(called.evening.head(), 0);
    assert_caught(
        honest().audit_with(&[honest().evening.records(), &[second]].concat(), witness()),
        "drawn-again",
    );
}

#[test]
fn a_check_in_slipped_in_after_the_dice() {
    let rebuilt = Organizer::new().check_in("friend").round(DICE[0]).finished();
    assert_caught(rebuilt.audit(careful_witness()), "late-check-in");
    let late = Organizer::new().called().check_in("friend");
    assert_caught(
        late.audit_and(late.draw(DICE[0], |tables| tables[0][0] = Some(9))),
        "late-check-in",
    );
}

#[test]
fn a_ruling_that_is_removed_or_left_out() {
    let clean = Organizer::new().round(DICE[0]).finished();
    let mut removed = honest();
    removed.games[0] = clean.games[0].clone();
    assert_caught(removed.audit(witness()), "hidden-ruling");
    assert_caught(clean.audit(careful_witness()), "log-rewritten");
    assert_caught(clean.penalised().audit(witness()), "hidden-ruling");
}

#[test]
fn a_dropped_round_or_game_or_entry() {
    let mut short = Organizer::new().round(DICE[0]).penalised().closed(|_| ());
    assert_caught(short.audit(witness()), "dropped-round");
    short.games = honest().games;
    assert_caught(short.audit(Evidence::default()), "dropped-round");
    let mut forged = honest();
    assert_caught(
        forged.audit_with(
            &[&forged.evening.records()[..3], &forged.evening.records()[4..]].concat(),
            witness(),
        ),
        "log-rewritten",
    );
    forged.games.remove(1);
    assert_caught(forged.audit(witness()), "dropped-game");
}

#[test]
fn a_game_copied_under_another_id_or_played_again() {
    let mut forged = honest();
    let mut header = forged.games[1].header().clone();
    (header.setup.id, header.commitment) = ("cup-extra".into(), None);
    forged.games.push(GameLog::new(header).unwrap());
    assert_caught(forged.audit(witness()), "played-again");

    let mut forged = honest();
    forged.games[1] = GameLog::new(forged.games[1].header().clone()).unwrap();
    forged.games[1]
        .append(&Change::Ruling(Ruling::new(Verdict::End, "judge", "time")).into())
        .unwrap();
    assert_caught(forged.audit(witness()), "game-rewritten");
}

#[test]
fn edited_standings() {
    let played = Organizer::new().round(DICE[0]);
    let call = played.roll_call(|ranks| ranks[0] += 1);
    assert_caught(
        played.clone().append(call).played(DICE[1], |_| ()).closed(|_| ()).audit(witness()),
        "edited-standings",
    );
    assert_caught(
        played.round(DICE[1]).closed(|standings| standings[0].1 += 1).audit(witness()),
        "edited-standings",
    );
}

#[test]
fn another_commitment_or_key() {
    let other = Opening::new(&Terms::new("cup"), &secret(), &key(2).verifying_key(), 0).unwrap();
    assert_caught(
        honest().audit(Evidence { openings: vec![other], ..witness() }),
        "other-commitment",
    );
    let keys = vec![key(3).verifying_key()];
    assert_caught(
        honest().audit(Evidence { keys: keys.clone(), ..Evidence::default() }),
        "seal-signature",
    );
    // The commitment has shown whose the file is, so it is the key that is astray.
    let report = honest().audit(Evidence { keys, ..witness() });
    assert_eq!((report.findings.len(), report.unchecked.len()), (0, 1));
}

#[test]
fn a_substitute_is_a_finding_only_if_nobody_declared_it() {
    let (seat, player) = (Seat::default(), greedy("a ringer"));
    let with = |change: Change| {
        let mut organizer = Organizer::new().round(DICE[0]);
        let mut log = GameLog::new(organizer.games[0].header().clone()).unwrap();
        log.append(&change.into()).unwrap();
        play_out(&mut log, &[]).unwrap();
        organizer.games[0] = log;
        organizer.finished().audit(witness())
    };
    assert_caught(with(Change::Player { seat, player: player.clone() }), "player-replaced");
    assert!(
        with(Change::Substitute { seat, player, by: "judge".into(), why: "ill".into() }).is_ok()
    );
}

#[test]
fn the_file_alone_shows_a_chosen_seating_and_a_seal_that_does_not_hold() {
    let forged = Organizer::new().called().played(DICE[0], |tables| tables[0].swap(0, 1));
    assert_caught(forged.finished().audit(Evidence::default()), "chosen-seating");

    let (whole, other) = (honest(), Organizer::new().round(DICE[0]).finished());
    let [unsealed @ .., _] = whole.evening.records() else { panic!() };
    let sealed_by = |seal: Entry| {
        let seal = seal.record(unsealed.last().unwrap().hash(), 0);
        whole.audit_with(&[unsealed, &[seal]].concat(), Evidence::default())
    };
    assert_caught(whole.audit_with(unsealed, Evidence::default()), "seal-signature");
    assert_caught(sealed_by(other.evening.seal(&key(2)).unwrap()), "seal-signature");
    assert_eq!(
        sealed_by(whole.evening.seal(&key(3)).unwrap()).unchecked[0].code,
        "level-unchecked"
    );
    let report = sealed_by(whole.evening.seal(&key(2)).unwrap());
    assert!(report.is_ok() && report.checked == [Level::Rules, Level::Hashes, Level::Bots]);
}

#[test]
fn a_name_taken_from_another_and_a_substitute_that_can_be_steered() {
    let renamed = Organizer::new()
        .round(DICE[0])
        .round(DICE[1])
        .append(Entry::CheckIn(vec![("0".into(), greedy("player 1"))]));
    assert_caught(renamed.closed(|_| ()).audit(witness()), "name-taken");

    let mut organizer = Organizer::new().round(DICE[0]);
    let mut log = GameLog::new(organizer.games[0].header().clone()).unwrap();
    let player = Player::bot("pimc:fast:nodes=9".parse::<Bot>().unwrap().pin());
    log.append(
        &Change::Substitute {
            seat: Seat::default(),
            player,
            by: "judge".into(),
            why: "ill".into(),
        }
        .into(),
    )
    .unwrap();
    play_out(&mut log, &[]).unwrap();
    organizer.games[0] = log;
    assert_caught(organizer.finished().audit(witness()), "steerable-bot");
}

#[test]
fn a_withdrawal_before_the_next_round_is_listed() {
    let report =
        Organizer::new().round(DICE[0]).append(Entry::Withdraw(3)).finished().audit(witness());
    let [act] = &report.tournaments[0].acts[..] else { panic!("{report:?}") };
    assert!(report.is_ok() && act.describe(Default::default()).contains("player 3"));
}
