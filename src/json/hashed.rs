//! Reads the JSON Lines form of a log. Each part becomes the block that the binary form holds,
//! so both forms are checked by the same code and carry the same hashes.

use super::lines::Line;
use super::names::ORIGINS;
use super::node::Node;
use super::paper;
use super::read;
use crate::log::chance::Pledge;
use crate::log::file::Trailer;
use crate::log::items::put_item;
use crate::log::{
    BotPin, Change, Clock, Command, Entry, FILE_VERSION, Fault, HEADER_VERSION, Header, Player,
};
use crate::log::{Chance, Hash, Mark, Signed};
use crate::log::{RULES_VERSION, Receipt, Record, RecordKind, Ruling, Setup, Verdict, wire};
use crate::rules::Rules;

pub(super) const FORMAT: &str = "amerikaner-log";

/// What a line with `format` starts.
pub(crate) enum Part {
    Game,
    Record(Record),
    End(Trailer),
    /// A kind from a later version, in a file whose layout we know.
    Unknown(Fault),
}

/// The part that this line starts, or none if it does not claim to be of a hashed log.
pub(crate) fn part(value: &serde_json::Value) -> Option<Result<Part, Fault>> {
    let node = Node::of_hashed_log(value);
    // A plain transcript may have a `format` of its own, which is ignored like any other field.
    (value["format"] == FORMAT || (node.has("format") && node.has("kind"))).then(|| read_part(node))
}

fn read_part(node: Node<'_>) -> Result<Part, Fault> {
    node.get("format").named(&[(FORMAT, ())])?;
    // A game's version is that of its header, and a newer one stops that game alone.
    if kind(node).is_ok_and(|kind| kind == "game") {
        return Ok(Part::Game);
    }
    check_version(node, FILE_VERSION)?;
    match &*kind(node)? {
        "end" => {
            node.expect_keys(&["format", "version", "kind", "games", "records", "digest"])?;
            let count = |key| node.get(key).whole(0..=u64::MAX);
            Ok(Part::End(Trailer {
                games: count("games")?,
                records: count("records")?,
                digest: node.get("digest").parsed()?,
            }))
        }
        _ => {
            let kind = match node.get("kind").code(&RecordKind::NAMED) {
                Ok(kind) => kind,
                Err(newer) => return Ok(Part::Unknown(newer)),
            };
            node.expect_keys(&["format", "version", "kind", "data"])?;
            let data = hex::decode(node.get("data").text()?)
                .map_err(|_| node.get("data").error("expected hex digits"))?;
            Record::checked(kind, data).map(Part::Record)
        }
    }
}

/// In lower case, so that `ACTION` is not taken for a kind from a newer version.
fn kind(node: Node<'_>) -> Result<String, Fault> {
    node.get("kind").text().map(str::to_ascii_lowercase)
}

fn check_version(node: Node<'_>, known: u8) -> Result<(), Fault> {
    wire::check_version("format version", node.get("version").whole(0..=u64::MAX)?, known)
}

/// A game's bytes, up to the first line that cannot be read.
pub(crate) fn game_body(lines: &[Line]) -> (Vec<u8>, Option<Fault>) {
    let mut body = Vec::with_capacity(lines.iter().map(|line| line.bytes.len()).sum());
    let mut read_all = || {
        let value = lines[0].parse()?;
        let node = Node::of_hashed_log(&value);
        let header = header(node)?;
        put_item(&mut body, &wire::encode_header(&header), &node.get("hash").parsed()?);
        let mut bytes = Vec::new();
        for line in &lines[1..] {
            if line.packed > 0 {
                body.extend_from_slice(&line.bytes);
                continue;
            }
            let (entry, hash) = any_entry(line, &header.setup.rules)?;
            bytes.clear();
            wire::encode_entry(&entry, &mut bytes);
            put_item(&mut body, &bytes, &hash);
        }
        Ok(())
    };
    let fault = read_all().err();
    (body, fault)
}

pub(super) fn any_entry(line: &Line, rules: &Rules) -> Result<(Entry, Hash), Fault> {
    let value = line.parse()?;
    let node = Node::of_hashed_log(&value);
    Ok((entry(node, rules)?, node.get("hash").parsed()?))
}

fn header(node: Node<'_>) -> Result<Header, Fault> {
    check_version(node, HEADER_VERSION)?;
    wire::check_version(
        "rules version",
        node.get("rulesVersion").whole(0..=u64::MAX)?,
        RULES_VERSION,
    )?;
    node.expect_keys(&[
        "format",
        "version",
        "kind",
        "rulesVersion",
        "id",
        "origin",
        "regler",
        "frø",
        "players",
        "key",
        "commitment",
        "group",
        "hash",
    ])?;
    let setup = Setup {
        id: node.get("id").string()?,
        rules: read::rules(node.get("regler"))?,
        players: node.get("players").list(player)?,
        deals: read::deals(node.get("frø"))?,
    };
    Ok(Header {
        setup,
        origin: node.get("origin").code(&ORIGINS)?,
        key: node.get("key").parsed()?,
        commitment: node.get("commitment").optional(Node::parsed)?,
        group: node.get("group").optional(Node::string)?,
    })
}

pub(crate) fn player(node: Node<'_>) -> Result<Player, Fault> {
    node.expect_keys(&["name", "bot"])?;
    Ok(Player {
        name: node.get("name").optional(Node::string)?,
        bot: node.get("bot").optional(pin)?,
    })
}

pub(crate) fn pin(node: Node<'_>) -> Result<BotPin, Fault> {
    node.expect_keys(&["name", "version", "settings"])?;
    let version = node.get("version").whole(0..=u32::MAX)?;
    Ok(BotPin {
        name: node.get("name").string()?,
        version,
        settings: node.get("settings").string()?,
    })
}

pub(crate) fn clock(node: Node<'_>) -> Result<Clock, Fault> {
    let millis = |key| node.get(key).whole(0..=u32::MAX);
    Ok(Clock {
        move_ms: millis("moveMs")?,
        bank_ms: millis("bankMs")?,
        stand_in: pin(node.get("standIn"))?,
    })
}

fn chance(node: Node<'_>) -> Result<Chance, Fault> {
    let pledge = |node: Node<'_>| {
        node.expect_keys(&["who", "promise", "value"])?;
        let (who, promise) = (node.get("who").whole(0..=u16::MAX)?, node.get("promise").parsed()?);
        Ok(Pledge { who, promise, value: node.get("value").optional(Node::parsed)? })
    };
    let attempts = node.get("attempts").list(|attempt| attempt.list(pledge))?;
    Ok(Chance { secret: node.get("secret").parsed()?, club: node.get("club").string()?, attempts })
}

fn entry(node: Node<'_>, rules: &Rules) -> Result<Entry, Fault> {
    let ruling = |verdict| {
        let ruling = Ruling::new(verdict, node.get("by").text()?, node.get("why").text()?);
        Ok(Change::Ruling(Ruling {
            evidence: node.get("evidence").optional(Node::string)?,
            ..ruling
        }))
    };
    let row = || paper::row(node.get("row"), rules.seat_count());
    let motion = || paper::motion(node.get("motion"), rules.seat_count());
    let mark = |mark| Ok(Change::Sheet(mark));
    let seat = || read::seat(node.get("seat"));
    let (change, own_keys): (Result<Change, Fault>, &[&str]) = match &*kind(node)? {
        "action" => (read::action(node.get("handling")).map(Change::Action), &["handling"]),
        "deal" => (read::deal(node.get("giving"), rules).map(Change::Deal), &["giving"]),
        "player" => (
            Ok(Change::Player { seat: seat()?, player: player(node.get("player"))? }),
            &["seat", "player"],
        ),
        "adjust" => {
            let verdict =
                Verdict::Adjust { seat: seat()?, points: read::points(node.get("points"))? };
            (ruling(verdict), &["seat", "points", "by", "why"])
        }
        "void" => (ruling(Verdict::Void), &["by", "why"]),
        "stop" => (ruling(Verdict::End), &["by", "why"]),
        "absent" => (ruling(Verdict::Absent { seat: seat()? }), &["seat", "by", "why"]),
        "undo" => {
            let revision = node.get("revision").whole(0..=u64::MAX)?;
            (ruling(Verdict::Undo { revision }), &["revision", "by", "why"])
        }
        "substitute" => {
            let (seat, player) = (seat()?, player(node.get("player"))?);
            let (by, why) = (node.get("by").string()?, node.get("why").string()?);
            (Ok(Change::Substitute { seat, player, by, why }), &["seat", "player", "by", "why"])
        }
        "abandon" => {
            (node.get("reason").string().map(|reason| Change::Abandon { reason }), &["reason"])
        }
        "clock" => (clock(node).map(Change::Clock), &["moveMs", "bankMs", "standIn"]),
        "timeout" => (read::action(node.get("handling")).map(Change::TimedOut), &["handling"]),
        "paper" => (paper::house(node.get("house")).map(Change::Paper), &["house"]),
        "write" => (mark(Mark::Write(row()?)), &["row"]),
        "propose" => {
            (mark(Mark::Propose { seat: seat()?, motion: motion()? }), &["seat", "motion"])
        }
        "keep" => (mark(Mark::Keep { seat: seat()?, motion: motion()? }), &["seat", "motion"]),
        "confirm" => {
            (mark(Mark::Confirm { seat: seat()?, motion: motion()? }), &["seat", "motion"])
        }
        "dispute" => (
            mark(Mark::Dispute { seat: seat()?, why: node.get("why").string()? }),
            &["seat", "why"],
        ),
        "to-paper" => (ruling(Verdict::Paper), &["by", "why"]),
        "round" => {
            let verdict =
                Verdict::Round { number: paper::number(node.get("number"))?, row: row()? };
            (ruling(verdict), &["number", "row", "by", "why"])
        }
        "chance" => (chance(node).map(Change::Chance), &["secret", "club", "attempts"]),
        "key" => {
            (Ok(Change::Key { seat: seat()?, key: node.get("key").parsed()? }), &["seat", "key"])
        }
        "shown" => (Ok(Change::Shown), &[]),
        "resume" => (Ok(Change::Resume), &[]),
        "revoke" => {
            (node.get("seat").optional(read::seat).map(|seat| Change::Revoke { seat }), &["seat"])
        }
        _ => return Err(node.get("kind").unsupported()),
    };
    let evidence: &[&str] =
        if matches!(change, Ok(Change::Ruling(_)) | Err(_)) { &["evidence"] } else { &[] };
    node.expect_keys(
        &[own_keys, evidence, &["kind", "actor", "time", "command", "receipt", "signed", "hash"]]
            .concat(),
    )?;
    Ok(Entry {
        change: change?,
        actor: node.get("actor").optional(Node::string)?,
        time: node.get("time").optional(|time| time.whole(0..=u64::MAX))?,
        command: node.get("command").optional(|command| {
            command.expect_keys(&["seat", "id"])?;
            Ok(Command {
                seat: command.get("seat").optional(read::seat)?,
                id: command.get("id").string()?,
            })
        })?,
        signed: node.get("signed").optional(|signed| {
            signed.expect_keys(&["revision", "signature"])?;
            let revision = signed.get("revision").whole(0..=u64::MAX)?;
            Ok(Box::new(Signed { revision, signature: signed.get("signature").parsed()? }))
        })?,
        receipt: node.get("receipt").optional(|receipt| {
            receipt.expect_keys(&["worlds", "capped"])?;
            let count = |node: Node<'_>| node.whole(0..=u32::MAX);
            Ok(Receipt {
                worlds: count(receipt.get("worlds"))?,
                capped: receipt.get("capped").list(count)?,
            })
        })?,
    })
}
