use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::hashed::FORMAT;
use super::names::{ORIGINS, name_of};
use super::write::Source;
use crate::log::file::{GAME, RECORD, Tally, Trailer};
use crate::log::{
    BotPin, Change, Command, Entry, FILE_VERSION, GameLog, HEADER_VERSION, Hash, Player,
};
use crate::log::{Mark, PlayerKey, Signature, Signed};
use crate::log::{RULES_VERSION, Receipt, Record, RecordKind, Ruling, Verdict};

/// Writes a log as JSON Lines, with the hashes of the binary form. It is valid only after
/// [`JsonLogWriter::finish`].
pub struct JsonLogWriter<W> {
    out: W,
    tally: Tally,
}

impl<W: Write> JsonLogWriter<W> {
    /// Starts a file.
    pub fn new(out: W) -> JsonLogWriter<W> {
        JsonLogWriter { out, tally: Tally::default() }
    }

    /// The output.
    pub fn get_ref(&self) -> &W {
        &self.out
    }

    /// Adds a game.
    pub fn game(&mut self, log: &GameLog) -> io::Result<()> {
        self.header(log)?;
        self.entries(log, 0, log.revision())
    }

    /// Begins a game, all of whose present entries must follow.
    pub(crate) fn header(&mut self, log: &GameLog) -> io::Result<()> {
        self.tally.add(GAME, Hash::of(log.body()));
        self.line(&Line::Header(log))
    }

    /// Goes on with the entries after one revision, up to another.
    pub(crate) fn entries(&mut self, log: &GameLog, after: u64, until: u64) -> io::Result<()> {
        let mut entries = log.entries_after(after).take((until - after) as usize);
        entries.try_for_each(|(entry, hash)| self.line(&Line::Entry(&entry, hash)))
    }

    #[cfg(feature = "server")]
    pub(crate) fn get_mut(&mut self) -> &mut W {
        &mut self.out
    }

    /// Adds a record. It must come before the games that need it.
    pub fn record(&mut self, record: &Record) -> io::Result<()> {
        self.tally.add(RECORD, Hash::of(&record.encode()));
        self.line(&Line::Record(record))
    }

    /// Writes the trailer, flushes, and returns the output.
    pub fn finish(mut self) -> io::Result<W> {
        self.line(&Line::End(self.tally.trailer()))?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn line(&mut self, line: &Line<'_>) -> io::Result<()> {
        let mut text = serde_json::to_string(line)?;
        // Readers compose the file's letters, and a hashed name must not change. Escapes are left alone.
        if super::composed(&text) != text {
            text = text
                .encode_utf16()
                .map(|unit| match u8::try_from(unit) {
                    Ok(byte @ ..0x80) => char::from(byte).to_string(),
                    _ => format!("\\u{unit:04x}"),
                })
                .collect();
        }
        if text.len() > crate::log::MAX_ENTRY_BYTES {
            return Err(io::Error::other(
                "a line would be over 1 MiB: write a .amlog file instead",
            ));
        }
        writeln!(self.out, "{text}")
    }
}

enum Line<'a> {
    Header(&'a GameLog),
    Entry(&'a Entry, Hash),
    Record(&'a Record),
    End(Trailer),
}

impl Serialize for Line<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Line::Header(log) => {
                let (header, setup) = (log.header(), log.header().setup());
                object!(out, {
                    "format": FORMAT,
                    "version": HEADER_VERSION,
                    "kind": "game",
                    "rulesVersion": RULES_VERSION,
                    "id": setup.id,
                    "origin": name_of(&ORIGINS, header.origin),
                    "regler": setup.rules,
                    "frø": Source(&setup.deals),
                    "players": setup.players,
                    "key": header.key.reveal(),
                    "commitment": header.commitment,
                    "group": header.group,
                    "hash": log.head_at(0),
                })
            }
            Line::Entry(entry, hash) => {
                let mut map = out.serialize_map(None)?;
                change_entries(&mut map, &entry.change)?;
                entry.actor.iter().try_for_each(|actor| map.serialize_entry("actor", actor))?;
                entry.time.iter().try_for_each(|time| map.serialize_entry("time", time))?;
                entry
                    .command
                    .iter()
                    .try_for_each(|command| map.serialize_entry("command", command))?;
                entry
                    .receipt
                    .iter()
                    .try_for_each(|receipt| map.serialize_entry("receipt", receipt))?;
                entry.signed.iter().try_for_each(|signed| map.serialize_entry("signed", signed))?;
                map.serialize_entry("hash", hash)?;
                map.end()
            }
            Line::Record(record) => object!(out, {
                "format": FORMAT,
                "version": FILE_VERSION,
                "kind": name_of(&RecordKind::NAMED, record.kind()),
                "data": hex::encode(record.data()),
            }),
            Line::End(Trailer { games, records, digest }) => object!(out, {
                "format": FORMAT, "version": FILE_VERSION, "kind": "end", "games": games, "records": records, "digest": digest,
            }),
        }
    }
}

pub(crate) fn change_entries<M: SerializeMap>(
    map: &mut M,
    change: &Change,
) -> Result<(), M::Error> {
    match change {
        Change::Action(action) => {
            map.serialize_entry("kind", "action")?;
            map.serialize_entry("handling", action)
        }
        Change::Deal(deal) => {
            map.serialize_entry("kind", "deal")?;
            map.serialize_entry("giving", deal)
        }
        Change::Player { seat, player } => {
            map.serialize_entry("kind", "player")?;
            map.serialize_entry("seat", seat)?;
            map.serialize_entry("player", player)
        }
        Change::Substitute { seat, player, by, why } => {
            map.serialize_entry("kind", "substitute")?;
            map.serialize_entry("seat", seat)?;
            map.serialize_entry("player", player)?;
            map.serialize_entry("by", by)?;
            map.serialize_entry("why", why)
        }
        Change::Ruling(ruling) => ruling_entries(map, ruling),
        Change::Abandon { reason } => {
            map.serialize_entry("kind", "abandon")?;
            map.serialize_entry("reason", reason)
        }
        Change::Clock(clock) => {
            map.serialize_entry("kind", "clock")?;
            map.serialize_entry("moveMs", &clock.move_ms)?;
            map.serialize_entry("bankMs", &clock.bank_ms)?;
            map.serialize_entry("standIn", &clock.stand_in)
        }
        Change::TimedOut(action) => {
            map.serialize_entry("kind", "timeout")?;
            map.serialize_entry("handling", action)
        }
        Change::Paper(house) => {
            map.serialize_entry("kind", "paper")?;
            map.serialize_entry("house", house)
        }
        Change::Sheet(mark) => mark_entries(map, mark),
        Change::Chance(chance) => {
            map.serialize_entry("kind", "chance")?;
            map.serialize_entry("secret", &chance.secret.reveal())?;
            map.serialize_entry("club", &chance.club)?;
            map.serialize_entry("attempts", &chance.attempts)
        }
        Change::Key { seat, key } => {
            map.serialize_entry("kind", "key")?;
            map.serialize_entry("seat", seat)?;
            map.serialize_entry("key", key)
        }
        Change::Shown => map.serialize_entry("kind", "shown"),
        Change::Resume => map.serialize_entry("kind", "resume"),
        Change::Revoke { seat } => {
            map.serialize_entry("kind", "revoke")?;
            map.serialize_entry("seat", seat)
        }
    }
}

fn mark_entries<M: SerializeMap>(map: &mut M, mark: &Mark) -> Result<(), M::Error> {
    let kind = match mark {
        Mark::Write(_) => "write",
        Mark::Propose { .. } => "propose",
        Mark::Confirm { .. } => "confirm",
        Mark::Dispute { .. } => "dispute",
        Mark::Keep { .. } => "keep",
    };
    map.serialize_entry("kind", kind)?;
    mark.seat().iter().try_for_each(|seat| map.serialize_entry("seat", seat))?;
    match mark {
        Mark::Write(row) => map.serialize_entry("row", row),
        Mark::Propose { motion, .. } | Mark::Confirm { motion, .. } | Mark::Keep { motion, .. } => {
            map.serialize_entry("motion", motion)
        }
        Mark::Dispute { why, .. } => map.serialize_entry("why", why),
    }
}

fn ruling_entries<M: SerializeMap>(map: &mut M, ruling: &Ruling) -> Result<(), M::Error> {
    match ruling.verdict {
        Verdict::Void => map.serialize_entry("kind", "void")?,
        Verdict::Paper => map.serialize_entry("kind", "to-paper")?,
        Verdict::Round { number, row } => {
            map.serialize_entry("kind", "round")?;
            map.serialize_entry("number", &number)?;
            map.serialize_entry("row", &row)?;
        }
        // A file's trailer has the kind "end".
        Verdict::End => map.serialize_entry("kind", "stop")?,
        Verdict::Absent { seat } => {
            map.serialize_entry("kind", "absent")?;
            map.serialize_entry("seat", &seat)?;
        }
        Verdict::Undo { revision } => {
            map.serialize_entry("kind", "undo")?;
            map.serialize_entry("revision", &revision)?;
        }
        Verdict::Adjust { seat, points } => {
            map.serialize_entry("kind", "adjust")?;
            map.serialize_entry("seat", &seat)?;
            map.serialize_entry("points", &points)?;
        }
    }
    map.serialize_entry("by", &ruling.by)?;
    map.serialize_entry("why", &ruling.why)?;
    ruling.evidence.iter().try_for_each(|evidence| map.serialize_entry("evidence", evidence))
}

serialize! {
    Player: |player, out| object!(out, { "name": player.name, "bot": player.bot });
    BotPin: |bot, out| object!(out, { "name": bot.name, "version": bot.version, "settings": bot.settings });
    PlayerKey: |key, out| out.collect_str(key);
    Signature: |signature, out| out.collect_str(signature);
    Signed: |signed, out| object!(out, { "revision": signed.revision, "signature": signed.signature });
    Command: |command, out| object!(out, { "seat": command.seat, "id": command.id });
    Receipt: |receipt, out| object!(out, { "worlds": receipt.worlds, "capped": receipt.capped });
    Ruling: |ruling, out| {
        let mut map = out.serialize_map(None)?;
        ruling_entries(&mut map, ruling)?;
        map.end()
    };
}
