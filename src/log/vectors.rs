//! The test vectors in `docs/format.md` are what the code gives.

use super::items::items;
use super::*;
use crate::engine::STATE_BYTES;
use crate::json::JsonLogWriter;
use crate::{Action, Bid, CardSet, Deal, Deals, Game, Points, Rules, Seat, Seed, Suit};

fn is_documented(block: &str) -> bool {
    let manual = include_str!("../../docs/format.md").replace("\r\n", "\n");
    manual
        .split("```")
        .skip(1)
        .step_by(2)
        .any(|fenced| fenced.split_once('\n').is_some_and(|(_language, text)| text == block))
}

#[track_caller]
pub(crate) fn assert_documented(lines: impl IntoIterator<Item = String>) {
    let block: String = lines.into_iter().map(|line| line + "\n").collect();
    assert!(is_documented(&block), "docs/format.md lacks this block:\n<<<\n{block}>>>");
}

pub(crate) fn counting_seed() -> Seed {
    Seed::from_bytes(std::array::from_fn(|index| index as u8))
}

fn seat(index: usize) -> Seat {
    Seat::new(index).unwrap()
}

fn state_hex(game: &Game) -> String {
    let mut bytes = [0; STATE_BYTES];
    game.write_state(&mut bytes);
    hex::encode(bytes)
}

#[test]
fn derived_keys() {
    let seed = counting_seed();
    let live = GameLog::new(Header::live(Setup::new("a", Rules::STANDARD, Deals::Given), seed));
    assert_documented([
        format!("deal 0        {}", seed.derive("deal", 0).reveal()),
        format!("deal 1        {}", seed.derive("deal", 1).reveal()),
        format!("bot 0         {}", live.unwrap().bot_key(Default::default()).reveal()),
        format!("simulation 7  {}", Seed::for_simulation(7).reveal()),
    ]);
}

#[test]
fn shuffles() {
    let mut five_without_kitty = Rules::TRADITIONAL.switches();
    five_without_kitty.seats = 5;
    let ids = |cards: CardSet| cards.iter().map(|card| format!(" {card}")).collect::<String>();
    for (deals, rules, round) in [
        (Deals::Seeded(counting_seed()), Rules::STANDARD, 0),
        (Deals::Seeded(counting_seed()), Rules::new(five_without_kitty).unwrap(), 1),
        (Deals::Original(42), Rules::STANDARD, 0),
    ] {
        let deal = deals.deal(&rules, round).unwrap();
        let hands =
            rules.seats().map(|seat| format!("seat {seat} {}", ids(deal.hands()[seat.index()])));
        let kitty = (rules.kitty_size() > 0).then(|| format!("kitty  {}", ids(deal.kitty())));
        assert_documented(hands.chain(kitty));
    }
}

#[test]
fn a_whole_round() {
    let setup = Setup::new("round", Rules::STANDARD, Deals::Original(42));
    let mut log = GameLog::new(Header::derived(setup, Origin::Imported)).unwrap();
    let mut lines = vec![format!("key      {}", log.header().key.reveal())];
    log.append(&Action::Bid { seat: seat(1), bid: Bid::Tricks(12) }.into()).unwrap();
    while log.revision() < 55 {
        log.append(&log.game().legal().actions()[0].into()).unwrap();
        if [12, 54, 55].contains(&log.revision()) {
            lines.push(format!("state {} {}", log.revision(), state_hex(log.game())));
            lines.push(format!("hash {}  {}", log.revision(), log.head()));
        }
    }
    assert_documented(lines);
}

/// A live game with every optional field, and every kind of entry but NESTE.
fn log_of_every_kind() -> GameLog {
    let bot = BotPin { name: "pimc".into(), version: 1, settings: "worlds=20".into() };
    let mut setup = Setup::new("demo", Rules::STANDARD, Deals::Given);
    (setup.players[0], setup.players[1]) = (Player::named("Åse"), Player::bot(bot));
    let (commitment, group) = (Some(Hash::of(b"abc")), Some("A".into()));
    let header = Header { commitment, group, ..Header::live(setup, counting_seed()) };

    // Each seat is dealt one suit, and the twos are the kitty.
    let twos: CardSet = CardSet::DECK.iter().filter(|card| card.rank() == 2).collect();
    let hands = Suit::ALL.map(|suit| CardSet::of_suit(suit) - twos);
    let ruling = |verdict, why| Change::Ruling(Ruling::new(verdict, "Per", why)).into();
    let entries: [Entry; 9] = [
        Change::Deal(Deal::new(&Rules::STANDARD, &hands).unwrap()).into(),
        Entry {
            time: Some(1_700_000_000_000),
            command: Some(Command { seat: Some(seat(1)), id: "c1".into() }),
            receipt: Some(Receipt { worlds: 20, capped: vec![3] }),
            ..Action::Bid { seat: seat(1), bid: Bid::Solo }.into()
        },
        Change::Player { seat: seat(1), player: Player::named("Ola") }.into(),
        Action::Discard { seat: seat(1), cards: twos }.into(),
        Action::Choose { seat: seat(1), trump: Suit::Hearts, called: None }.into(),
        Entry {
            actor: Some("Kari".into()),
            ..Action::Play { seat: seat(1), card: "HA".parse().unwrap() }.into()
        },
        ruling(Verdict::Adjust { seat: seat(2), points: Points::from_quarters(-10) }, "late"),
        Change::Abandon { reason: "fire drill".into() }.into(),
        ruling(Verdict::Void, "unfinished"),
    ];
    let mut log = GameLog::new(header).unwrap();
    entries.iter().for_each(|entry| drop(log.append(entry).unwrap()));
    log
}

#[test]
fn a_file_in_both_forms() {
    let (log, record) = (log_of_every_kind(), Record::new(RecordKind::Commitment, b"abc".into()));
    let mut text = JsonLogWriter::new(Vec::new());
    text.record(&record).and(text.game(&log)).unwrap();
    assert_documented(String::from_utf8(text.finish().unwrap()).unwrap().lines().map(String::from));

    assert_documented(items(log.body()).map(|(bytes, _)| hex::encode(bytes)));
    assert_eq!(GameLog::check(log.body().to_vec()).into_result().unwrap().head(), log.head());

    let mut binary = LogWriter::new(Vec::new()).unwrap();
    binary.record(&record).and(binary.game(&log)).unwrap();
    let file = binary.finish().unwrap();
    assert_documented([
        format!("length  {}", file.len()),
        format!("start   {}", hex::encode(&file[..24])),
        format!("end     {}", hex::encode(&file[file.len() - 42..])),
        format!("BLAKE3  {}", Hash::of(&file)),
    ]);
}

#[test]
fn a_wrong_or_partial_vector_is_not_found() {
    let first = format!("deal 0        {}\n", counting_seed().derive("deal", 0).reveal());
    assert!(!is_documented(&first) && !is_documented("length  0\n"));
}

#[test]
fn later_entries() {
    use crate::verify::{Item, Source};

    let mut firsts = std::collections::BTreeMap::new();
    let file = std::fs::File::open("fixtures/released/v2/games.jsonl").unwrap();
    let read = Source::reader("games.jsonl", file).try_for_each(|item| {
        let Item::Game(game) = item else { return Ok(()) };
        for (bytes, _) in items(game.log.ok_or("a game is damaged")?.body()).skip(1) {
            // The kind follows the array's first byte.
            firsts.entry(bytes[1]).or_insert_with(|| hex::encode(bytes));
        }
        Ok::<_, &str>(())
    });
    assert_eq!(read, Ok(()));
    assert_documented((10..=24).map(|kind| format!("{kind} {}", firsts[&kind])));
}
