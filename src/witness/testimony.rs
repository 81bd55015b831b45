//! All that one phone saw, as a witness file has it. Anybody can write one, so only its notes bind the club.

use std::io;

use serde::{Deserialize, Serialize};

use crate::log::file::{self, PREAMBLE};
use crate::log::{Fault, Hash, LogWriter, PlayerKey, Record, RecordKind, wire};

const MAX_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Testimony {
    pub(super) version: u8,
    pub(crate) key: PlayerKey,
    pub(crate) club: Option<String>,
    pub(crate) commitment: Option<Hash>,
    pub(crate) member: Option<String>,
    pub(crate) draws: Vec<HeardDraw>,
    /// The last note of each unbroken stretch of a game.
    pub(crate) views: Vec<String>,
    pub(crate) doubts: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct HeardDraw {
    pub(crate) note: String,
    /// Whether no later note had come yet.
    pub(crate) live: bool,
    pub(crate) value: Option<Hash>,
    pub(crate) left_out: bool,
    pub(crate) agrees: Option<bool>,
}

impl Testimony {
    /// Whether a file begins as a witness file does.
    pub(crate) fn is_in(file: &[u8]) -> bool {
        let block = file.strip_prefix(&PREAMBLE).and_then(|rest| rest.first_chunk());
        matches!(block, Some(&[file::RECORD, _, _, _, _, kind]) if kind == RecordKind::Witness as u8)
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Testimony, Fault> {
        let mut blocks = bytes.get(PREAMBLE.len()..).filter(|_| Testimony::is_in(bytes));
        let block = blocks.as_mut().map(file::read_block);
        let block =
            block.and_then(|read| read.ok()?.ok()?).filter(|it| it.payload.len() <= MAX_BYTES);
        let block = block
            .ok_or_else(|| Fault::malformed("this is no witness file, or one of over 16 MiB"))?;
        let damaged = |error| Fault::Malformed(format!("what the phone saw is damaged: {error}"));
        let value: serde_json::Value =
            serde_json::from_slice(block.payload.get(1..).unwrap_or_default()).map_err(damaged)?;
        wire::check_version("witness version", value["version"].as_u64().unwrap_or(0), 1)?;
        serde_json::from_value(value).map_err(damaged)
    }

    /// A witness that the evidence brings along is left out, since it is not hers.
    pub(super) fn file(&self, evidence: &[u8]) -> io::Result<Vec<u8>> {
        let mut writer = LogWriter::new(Vec::new())?;
        writer.record(&Record::new(RecordKind::Witness, serde_json::to_vec(self)?))?;
        let mut rest = evidence.strip_prefix(&PREAMBLE).unwrap_or_default();
        while let Ok(Some(block)) = file::read_block(&mut rest)? {
            let is_witness = block.tag == file::RECORD
                && block.payload.first() == Some(&(RecordKind::Witness as u8));
            if block.tag != file::END && !is_witness {
                writer.block(block.tag, &block.payload)?;
            }
        }
        writer.finish()
    }
}
