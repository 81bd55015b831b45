//! Each way for a server to cheat honest phones. It has the club's key and its secret, and writes what it likes.

use serde_json::{Value, json};

use super::Witness;
use super::notes::{DrawNote, Stage, ViewNote, signed};
use crate::bots::Bot;
use crate::deal::{Deals, Seed};
use crate::engine::Action;
use crate::log::chance::Pledge;
use crate::log::{
    Chance, Change, Entry, Fault, GameLog, Hash, Header, LogWriter, Player, Setup, Signed,
};
use crate::rules::{Rules, Seat, Switches};
use crate::tournament::evening::{self, Mend};
use crate::tournament::{Evening, Grounds, Opening, SigningKey, Terms, forgeries};
use crate::verify::{Audit, EvidenceKind, Grade, Level, Options, Report, Source};

mod vectors;

const NAMES: [&str; 4] = ["Åse", "Bo", "Cato", "Dina"];
const DICE: &str = "35166241";

fn secret() -> Seed {
    Seed::for_simulation(1)
}

fn key() -> SigningKey {
    SigningKey::new("club", &Seed::for_simulation(2)).unwrap()
}

fn rules() -> Rules {
    Rules::new(Switches { rounds: Some(1), ..Rules::STANDARD.switches() }).unwrap()
}

fn phones() -> Vec<Witness> {
    (10..14).map(|number| Witness::new(Seed::for_simulation(number))).collect()
}

fn sent(phone: &Witness, part: &str) -> Option<Hash> {
    serde_json::from_value(phone.chance()[part].take()).unwrap()
}

/// An answer of `/chance`, with every note.
fn told(commitment: Hash, member: Option<&str>, notes: &[DrawNote<'_>], gathering: bool) -> Value {
    let notes = Vec::from_iter(notes.iter().map(|note| signed(&note.text(), &key())));
    let club = key().verifying_key().to_string();
    json!({ "club": club, "commitment": commitment, "member": member, "gathering": gathering, "follows": true, "notes": notes })
}

/// An answer of `/view`.
fn view(log: &GameLog, seat: Seat) -> Value {
    let proof = ViewNote::of(log, seat).zip(log.signer(seat)).map(|(note, signer)| {
        json!({ "note": signed(&note.text(), &key()), "club": key().verifying_key().to_string(), "before": signer.before })
    });
    json!({ "head": log.head(), "visning": log.game().view(seat), "proof": proof })
}

fn greedy_move(log: &GameLog) -> (Seat, Action) {
    let seat = log.game().table().turn().unwrap_or_default();
    let decision = "greedy".parse::<Bot>().unwrap().decide(&log.game().view(seat), &secret());
    (seat, decision.map_or(Action::Next, |decision| decision.action))
}

fn signed_by(phone: &mut Witness, log: &GameLog, (seat, action): (Seat, Action)) -> Entry {
    let seen = view(log, seat);
    phone.see(&seen, &[]).unwrap();
    let signature = phone.sign(&seen, &json!({ "handling": action })).unwrap();
    let signed = Box::new(Signed { revision: log.revision(), signature });
    Entry { signed: action.seat().map(|_| signed), ..action.into() }
}

fn audit(files: &[Vec<u8>]) -> Report {
    let mut options = Options::default();
    for file in files.iter().filter(|file| EvidenceKind::of(file).is_some()) {
        options.evidence.add(EvidenceKind::Witness, file).unwrap();
    }
    if let [only] = files {
        forgeries::keep(only, &options);
    }
    let mut audit = Audit::new(options);
    files.iter().for_each(|file| audit.check(Source::reader("cup.amlog", &file[..]), |_| ()));
    audit.finish()
}

#[track_caller]
fn assert_proved(report: Report) {
    let verdict = report.verdict(Default::default());
    assert_eq!(
        verdict.grade,
        Grade::Proved,
        "{:?} {:?} {:?}",
        report.findings,
        report.unchecked,
        verdict.open
    );
    assert!(verdict.summary.contains("if you saved this file yourself"));
    assert!(
        !format!("{:?}", verdict.shown.iter().map(|it| &it.text).collect::<Vec<_>>())
            .contains("hash")
    );
}

#[track_caller]
fn assert_caught(report: Report, code: &str) {
    assert!(
        report.findings.iter().any(|it| it.code == code),
        "{:?} {:?}",
        report.findings,
        report.unchecked
    );
}

/// Nobody is accused, and the verdict says why the level is not proved.
#[track_caller]
fn assert_doubted(report: Report, level: Level, words: &str) {
    let verdict = report.verdict(Default::default());
    assert!(
        report.is_ok() && !report.checked.contains(&level),
        "{:?} {:?}",
        report.findings,
        report.unchecked
    );
    assert!(
        verdict.open.iter().any(|it| it.level == level.name() && it.text.contains(words)),
        "{:?}",
        verdict.open
    );
}

/// An evening of four, whose phones are in the order of their numbers.
#[derive(Clone)]
struct Room {
    evening: Evening,
    game: Option<GameLog>,
    phones: Vec<Witness>,
}

impl Room {
    fn new() -> Room {
        let terms = Terms { rules: rules(), ..Terms::new("cup") };
        let evening =
            Evening::open(Opening::new(&terms, &secret(), &key().verifying_key(), 0).unwrap());
        let people = NAMES.map(|name| (name.to_owned(), Player::named(name)));
        Room { evening, game: None, phones: phones() }
            .append(evening::Entry::CheckIn(people.into()))
    }

    fn tell(mut self, gathering: bool) -> Room {
        let (commitment, notes) =
            (self.evening.opening().hash(), DrawNote::of_evening(&self.evening));
        for (phone, name) in self.phones.iter_mut().zip(NAMES) {
            phone.hear(&told(commitment, Some(name), &notes, gathering)).unwrap();
        }
        self
    }

    fn append(mut self, entry: evening::Entry) -> Room {
        self.evening.append(entry, 0).unwrap();
        self
    }

    /// Calls the roll with the promises of these members.
    fn call(self, members: &[u16]) -> Room {
        let room = self.tell(!members.is_empty());
        let promise =
            |&member: &u16| (member, sent(&room.phones[usize::from(member)], "promise").unwrap());
        let (promises, pins, ranks) =
            (members.iter().map(promise).collect(), Vec::new(), vec![0; 4]);
        room.append(evening::Entry::RollCall { is_final: false, pins, ranks, promises }).tell(false)
    }

    fn list(self, lost: &[u16]) -> Room {
        let value = |it: &Pledge| {
            sent(&self.phones[usize::from(it.who)], "value").filter(|_| !lost.contains(&it.who))
        };
        let values = self.evening.call.as_ref().unwrap().pledges.iter().map(value).collect();
        self.append(evening::Entry::Values(values)).tell(false)
    }

    fn recall(self) -> Room {
        self.append(evening::Entry::Mend(Mend::Recall, Grounds::new("Liv", "again")))
    }

    fn draw(self, dice: &str) -> Room {
        let tables = self.evening.seating(0, self.evening.call.as_ref().unwrap(), &secret(), dice);
        let mut room =
            self.append(evening::Entry::Draw { outside_value: dice.into(), tables }).tell(false);
        let mut log = room.evening.games(&room.evening.rounds()[0], &secret()).unwrap().remove(0);
        for seat in Seat::all(4) {
            log.append(&Change::Key { seat, key: room.phone_at(seat).key() }.into()).unwrap();
        }
        Room { game: Some(log), ..room }
    }

    fn drawn() -> Room {
        Room::new().call(&[0, 1, 2, 3]).list(&[]).draw("")
    }

    fn phone_at(&mut self, seat: Seat) -> &mut Witness {
        &mut self.phones[self.evening.rounds()[0].tables[0].seats[seat.index()].unwrap()]
    }

    fn log(&self) -> GameLog {
        self.game.clone().unwrap()
    }

    /// Every phone is shown each step.
    fn put(mut self, entry: &Entry) -> Room {
        let mut log = self.log();
        log.append(entry).unwrap();
        Seat::all(4).for_each(|seat| drop(self.phone_at(seat).see(&view(&log, seat), &[])));
        Room { game: Some(log), ..self }
    }

    fn play(mut self, moves: usize) -> Room {
        for _ in 0..moves {
            let (log, Some(_)) = (self.log(), self.log().game().table().turn()) else { break };
            let (seat, action) = greedy_move(&log);
            let entry = signed_by(self.phone_at(seat), &log, (seat, action));
            log.check_signature(&entry).unwrap();
            self = self.put(&entry);
        }
        self
    }

    /// Until the second trick is to be led.
    fn one_trick(self) -> Room {
        if self.log().game().table().tricks_played() == 0 { self.play(1).one_trick() } else { self }
    }

    /// Stops the table if it is playing, and gives the published file.
    fn close(&self) -> Vec<u8> {
        let (mut evening, mut log) = (self.evening.clone(), self.log());
        let _ = log.append(
            &Change::Ruling(crate::log::Ruling::new(crate::log::Verdict::End, "Liv", "time"))
                .into(),
        );
        let games = [log.outcome()];
        let (pins, standings) =
            (evening.new_pins(&games), evening.tally(&games, usize::MAX).standings());
        evening.append(evening::Entry::Close { pins, standings, secret: secret() }, 0).unwrap();
        evening.append(evening.seal(&key()).unwrap(), 0).unwrap();
        let mut writer = LogWriter::new(Vec::new()).unwrap();
        evening.records().iter().for_each(|record| writer.record(record).unwrap());
        writer.game(&log).and_then(|()| writer.finish()).unwrap()
    }

    fn heard_by(&self, member: usize) -> Report {
        audit(&[self.phones[member].file(&self.close())])
    }

    fn heard_at(&mut self, seat: Seat) -> Report {
        let evidence = self.close();
        audit(&[self.phone_at(seat).file(&evidence)])
    }
}

#[test]
fn an_honest_evening_is_proved_to_each_phone_and_to_nobody_else() {
    let early = Room::drawn().play(9);
    let room = early.clone().play(100);
    (0..4).for_each(|member| assert_proved(room.heard_by(member)));
    assert_proved(audit(&[early.phones[0].file(&[]), room.close()]));
    assert_eq!(
        audit(&[early.phones[0].file(&[])]).verdict(Default::default()).grade,
        Grade::Unchecked
    );
    let bare = audit(&[room.close()]);
    assert_eq!(bare.checked, [Level::Rules, Level::Hashes, Level::Bots, Level::Signed]);
    assert_eq!(bare.draws[0].phones, NAMES);
}

#[test]
fn a_phone_that_is_left_out_says_so_and_accuses_nobody() {
    let room = Room::new().call(&[0, 1, 3]).list(&[]).draw("").play(9);
    assert_doubted(room.heard_by(2), Level::Deals, "was left out");
    assert_proved(room.heard_by(1));
    // Nor can a witness that comes with the published file vouch for her.
    let planted = room.phones[1].file(&room.close());
    assert_doubted(audit(&[room.phones[2].file(&planted)]), Level::Deals, "was left out");
    assert_doubted(audit(&[room.phones[2].file(&[]), planted]), Level::Deals, "was left out");
}

#[test]
fn a_lost_value_takes_dice_that_she_must_have_seen() {
    let listed = Room::new().call(&[0, 1, 2, 3]).list(&[2]);
    let no_dice = evening::Entry::Draw {
        outside_value: String::new(),
        tables: vec![(0..4).map(Some).collect()],
    };
    assert_eq!(listed.evening.clone().append(no_dice, 0).unwrap_err().code.name(), "drawn-again");
    let mut room = listed.draw(DICE).play(9);
    assert_doubted(room.heard_by(2), Level::Deals, "lacks the value that the phone sent");
    assert_eq!(room.phones[0].dice_to_confirm(), [(1, DICE.to_owned())]);
    room.phones[0].confirm_dice(1, true);
    room.phones[1].confirm_dice(1, false);
    assert!(
        room.heard_by(0)
            .verdict(Default::default())
            .shown
            .iter()
            .any(|it| it.text.contains("rest on dice: 1"))
    );
    assert_proved(room.heard_by(0));
    assert_doubted(room.heard_by(1), Level::Deals, "not those that she saw");
    assert_eq!(room.heard_by(3).draws[0].missing, ["Cato"]);
}

#[test]
fn dice_prove_nothing_to_a_phone_that_got_the_roll_call_after_them() {
    let mut room = Room::new().call(&[]).draw(DICE);
    room.phones[0] = phones().remove(0);
    let mut room = room.tell(false).play(9);
    room.phones.iter_mut().for_each(|phone| phone.confirm_dice(1, true));
    assert_doubted(room.heard_by(0), Level::Deals, "before they were rolled");
    assert_proved(room.heard_by(1));
}

#[test]
fn a_draw_that_is_made_twice_is_caught_and_one_that_is_begun_again_is_counted() {
    for first in [Room::new().call(&[0, 1, 2, 3]), Room::drawn()] {
        let again =
            Room { phones: first.phones, ..Room::new() }.call(&[0, 1, 2, 3]).list(&[]).draw("");
        assert_caught(again.heard_by(0), "drawn-again");
    }
    let thrown_away = |count| {
        let room = (0..count).fold(Room::new(), |room, _| room.call(&[0, 1, 2, 3]).recall());
        room.call(&[0, 1, 2, 3]).list(&[]).draw("").play(5).heard_by(0)
    };
    assert!(
        thrown_away(1)
            .verdict(Default::default())
            .shown
            .iter()
            .any(|it| it.text.contains("another try: 1"))
    );
    assert_eq!(thrown_away(2).tournaments[0].acts.len(), 2);
    assert_doubted(thrown_away(3), Level::Deals, "after 3 attempts");
}

#[test]
fn a_value_counts_only_for_the_roll_call_that_it_was_sent_for() {
    let first = Room::new().call(&[0, 1, 2, 3]);
    let values = Vec::from_iter(first.phones.iter().take(3).map(|phone| sent(phone, "value")));
    let promises =
        (0..).zip(values.iter().map(|value| Pledge::promise_of(value.unwrap()))).collect();
    let call =
        evening::Entry::RollCall { is_final: false, pins: Vec::new(), ranks: vec![0; 4], promises };
    let room = first.recall().append(call).append(evening::Entry::Values(values)).draw("").play(5);
    assert_doubted(room.heard_by(0), Level::Deals, "had no part");
}

#[test]
fn a_move_that_is_forged_or_replayed_is_refused_and_caught() {
    let mut room = Room::drawn().one_trick();
    let (log, (seat, action)) = (room.log(), greedy_move(&room.log()));
    assert_eq!(log.clone().append(&action.into()).unwrap_err(), Fault::Unsigned);
    let earlier = log.signer(seat).unwrap().last.unwrap();
    let replayed = Entry { signed: Some(Box::new(earlier)), ..action.into() };
    assert_eq!(log.clone().append(&replayed).unwrap_err(), Fault::Unsigned);

    let other = *log.game().legal().actions().iter().find(|other| **other != action).unwrap();
    let genuine = signed_by(room.phone_at(seat), &log, (seat, action)).signed.map(|it| *it);
    for signed in [genuine.unwrap(), Signed { revision: log.revision(), ..earlier }] {
        let forged = Entry { signed: Some(Box::new(signed)), ..other.into() };
        assert_eq!(log.check_signature(&forged), Err(Fault::Unsigned));
        let mut cheated = room.clone().put(&forged);
        assert_caught(audit(&[cheated.close()]), "unsigned");
        let seen = view(&cheated.log(), seat);
        assert!(cheated.phone_at(seat).sign(&seen, &json!({ "handling": action })).is_err());
        // Giving her the key again hides nothing.
        let own = Change::Key { seat, key: cheated.phone_at(seat).key() };
        let hidden =
            cheated.put(&Change::Revoke { seat: Some(seat) }.into()).put(&own.into()).play(100);
        assert_caught(audit(&[hidden.close()]), "unsigned");
    }
}

#[test]
fn moves_that_are_dropped_or_reordered_are_caught_by_what_the_club_signed() {
    let (early, seat) = (Room::drawn().play(12), Seat::default());
    let late = early.clone().play(4);
    let rewound = Room { game: early.game.clone(), ..late.clone() };
    assert_caught(rewound.clone().heard_at(seat), "seal-shortened");
    let (mover, _) = greedy_move(&early.log());
    let rival = Change::Revoke { seat: None };
    let mut shifted = rewound.put(&rival.into());
    assert_eq!(shifted.phone_at(seat).doubts(), 1);
    let next = late.log().entries().nth(early.log().revision() as usize).unwrap().0;
    assert_eq!(shifted.log().append(&next).unwrap_err(), Fault::Unsigned);
    assert_caught(shifted.play(100).heard_at(mover), "seal-rewritten");
}

#[test]
fn a_swapped_key_is_shown_by_her_file() {
    let (room, seat) = (Room::drawn().play(8), Seat::default());
    let mut stolen = room.clone();
    let own = std::mem::replace(stolen.phone_at(seat), Witness::new(Seed::for_simulation(99)));
    let swap = Change::Key { seat, key: stolen.phone_at(seat).key() };
    assert!(room.log().append(&swap.clone().into()).is_err());
    let mut stolen =
        stolen.put(&Change::Revoke { seat: Some(seat) }.into()).put(&swap.into()).play(100);
    assert_eq!(audit(&[stolen.close()]).interventions.new_phones, 1);
    *stolen.phone_at(seat) = own;
    assert_doubted(stolen.heard_at(seat), Level::Signed, "that it did not sign");
}

#[test]
fn a_false_trick_is_not_drawn_and_convicts_a_club_that_signs_for_it() {
    let mut before = Room::drawn().one_trick();
    let (seat, mut after) = (Seat::default(), before.clone().play(1));
    let (mut seen, log) = (view(&after.log(), seat), after.log());
    let mut step = seen["visning"].clone();
    step["bord"][0]["kort"] = json!({ "farge": "S", "verdi": 2 });
    assert_ne!(step, seen["visning"]);

    let mut phone = before.phone_at(seat).clone();
    assert!(phone.clone().see(&seen, &[seen["visning"].clone()]).unwrap());
    assert!(!phone.see(&seen, std::slice::from_ref(&step)).unwrap());
    *after.phone_at(seat) = phone;
    assert_doubted(after.heard_at(seat), Level::Seal, "had not signed");

    let sight = super::view::sight(crate::json::node::Node::root(&step)).unwrap();
    let shown = log.signer(seat).unwrap().before.keying(&sight);
    let note = ViewNote { shown, ..ViewNote::of(&log, seat).unwrap() };
    (seen["proof"]["note"], seen["visning"]) = (signed(&note.text(), &key()).into(), step);
    let mut phone = before.phone_at(seat).clone();
    assert!(phone.see(&seen, &[]).unwrap());
    *after.phone_at(seat) = phone;
    assert_caught(after.play(100).heard_at(seat), "false-view");
}

#[test]
fn different_histories_for_different_phones_are_caught() {
    let start = Room::drawn().play(12);
    let (mut ours, theirs) = (start.clone().play(100), start.put(&Change::Shown.into()).play(9));
    ours.phones[1] = theirs.phones[1].clone();
    assert_proved(ours.heard_by(0));
    assert_caught(ours.heard_by(1), "seal-rewritten");
}

#[test]
fn a_file_that_a_player_has_made_up_accuses_nobody() {
    let room = Room::drawn().play(100);
    let (own_key, mut state) = (SigningKey::new("club", &secret()).unwrap(), json!(room.phones[0]));
    let note = state["seen"]["views"][0].as_str().unwrap().to_owned();
    let false_text = note[..=note.find("\n\n").unwrap()].replace("since ", "since 1");
    let file = |state: &Value| {
        serde_json::from_value::<Witness>(state.clone()).unwrap().file(&room.close())
    };
    state["seen"]["views"][0] = note.replace("since ", "since 1").into();
    let edited = file(&state);
    state["seen"]["club"] = own_key.verifying_key().to_string().into();
    (state["seen"]["views"], state["seen"]["draws"]) =
        (json!([signed(&false_text, &own_key)]), json!([]));
    for report in [edited, file(&state)].map(|file| audit(&[file])) {
        assert_eq!((report.findings.len(), report.unchecked[0].code), (0, "unused-evidence"));
        assert!(!report.checked.contains(&Level::Deals));
    }
}

/// A table of friends whose seed comes from these attempts.
fn table(attempts: Vec<Vec<Pledge>>) -> (Header, Chance) {
    let chance = Chance { secret: secret(), club: key().verifying_key().to_string(), attempts };
    let setup = Setup::new("friday", rules(), Deals::Seeded(chance.seed()));
    let setup = Setup { players: NAMES.map(Player::named).into(), ..setup };
    (Header::live(setup, Seed::for_simulation(3)), chance)
}

/// One phone shuffles a table. `tell` gives it each answer.
fn shuffled(phone: &mut Witness, mut tell: impl FnMut(&mut Witness, Value)) -> GameLog {
    let commitment = table(Vec::new()).1.commitment();
    tell(phone, told(commitment, None, &[], true));
    let mut pledge = Pledge { who: 1, promise: sent(phone, "promise").unwrap(), value: None };
    let (header, chance) = table(vec![vec![pledge]]);
    tell(
        phone,
        told(commitment, None, &DrawNote::of_table(&header, &chance, Stage::Called), false),
    );
    pledge.value = sent(phone, "value");
    let (header, chance) = table(vec![vec![pledge]]);
    tell(
        phone,
        told(commitment, None, &DrawNote::of_table(&header, &chance, Stage::Drawn("")), false),
    );
    let mut log = GameLog::new(header).unwrap();
    log.append(&Change::Chance(chance).into()).unwrap();
    log
}

#[test]
fn a_table_keeps_the_first_shuffle_that_a_phone_took_part_in() {
    let mut phone = phones().remove(0);
    let file = |phone: &Witness, log: &GameLog| {
        let mut writer = LogWriter::new(Vec::new()).unwrap();
        phone.file(&writer.game(log).and_then(|()| writer.finish()).unwrap())
    };
    let first = shuffled(&mut phone, |phone, answer| drop(phone.hear(&answer)));
    assert!(audit(&[file(&phone, &first)]).checked.contains(&Level::Deals));
    let second = shuffled(&mut phone, |phone, answer| drop(phone.hear(&answer)));
    assert_caught(audit(&[file(&phone, &second)]), "drawn-again");
    let mut stacked = GameLog::new(second.header().clone()).unwrap();
    assert!(stacked.append(&first.entries().next().unwrap().0).is_err());
}

#[test]
fn which_values_are_said_to_be_lost_chooses_nothing_once_the_dice_are_rolled() {
    let called = Room::new().call(&[0, 1, 2, 3]);
    let [one, other] = [1, 2].map(|lost| called.clone().list(&[lost]).draw(DICE));
    assert_eq!(one.log().header().setup(), other.log().header().setup());
}

#[test]
fn a_phone_that_is_shown_another_seat_than_its_own_proves_no_deal() {
    let (mut room, seat) = (Room::drawn().play(5), Seat::default());
    let (seen, other) = (view(&room.log(), seat), Seat::new(1).unwrap());
    room.phone_at(other).see(&seen, &[]).unwrap();
    assert_doubted(room.heard_at(other), Level::Deals, "another seat");
}

#[test]
fn a_table_is_not_proved_by_a_decoy_or_by_a_key_that_the_club_holds() {
    let mut phone = phones().remove(0);
    let mut honest = shuffled(&mut phone, |phone, answer| drop(phone.hear(&answer)));
    for (seat, mut own) in Seat::all(4).zip((20..).map(Seed::for_simulation).map(Witness::new)) {
        honest.append(&Change::Key { seat, key: own.key() }.into()).unwrap();
        own.see(&view(&honest, seat), &[]).unwrap();
    }
    let (seat, action) = greedy_move(&honest);
    let mut forger = Witness::new(Seed::for_simulation(20 + seat.index() as u64));
    honest.append(&signed_by(&mut forger, &honest, (seat, action))).unwrap();
    let file = |logs: &[&GameLog]| {
        let mut writer = LogWriter::new(Vec::new()).unwrap();
        logs.iter().for_each(|log| writer.game(log).unwrap());
        phone.file(&writer.finish().unwrap())
    };
    assert_doubted(audit(&[file(&[&honest])]), Level::Signed, "signed for no seat");

    let value = Hash::of(b"chosen");
    let (header, chance) = table(vec![vec![Pledge {
        who: 1,
        promise: Pledge::promise_of(value),
        value: Some(value),
    }]]);
    let setup = Setup { id: "stacked".into(), ..header.setup().clone() };
    let mut stacked = GameLog::new(Header::live(setup, Seed::for_simulation(4))).unwrap();
    stacked.append(&Change::Chance(chance).into()).unwrap();
    assert!(audit(&[file(&[&honest])]).checked.contains(&Level::Deals));
    assert!(!audit(&[file(&[&honest, &stacked])]).checked.contains(&Level::Deals));
}
