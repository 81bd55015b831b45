//! Every bot that this program can play and recompute, by name and version.
//!
//! A row never leaves the list and its play never changes, since recorded games pin it.

use super::bot::Kind;
use super::master::Master;
use super::neat::Neat;
use super::settings::Settings;

/// The server's bot for a request that names none.
#[cfg(feature = "server")]
pub(crate) const DEFAULT_OPPONENT: &str = "master";

/// What a name means without `version=`. Scripts rely on the heads that it gives.
pub(super) const DEFAULT_VERSION: u32 = 1;

#[derive(Debug)]
#[cfg_attr(
    not(feature = "cli"),
    allow(dead_code, reason = "only the command reads genomes' files")
)]
pub(super) struct Model {
    pub(super) name: &'static str,
    pub(super) version: u32,
    /// The bot before any setting.
    pub(super) defaults: fn() -> Kind,
    /// Whether the command takes `NAME:FILE` for a genome's file.
    takes_genome: bool,
}

static MODELS: [Model; 9] = [
    Model::new("random", 1, || Kind::Random),
    Model::new("greedy", 1, || Kind::Greedy),
    Model::new("pimc", 1, || Kind::Pimc(Settings::fixed(20, 7))),
    Model::new("master", 1, || Kind::Master(Master::FIRST)),
    Model::new("master", 2, || Kind::Master(Master::SECOND)),
    Model { takes_genome: true, ..Model::new("neat", 1, || Kind::Neat(Neat::champion())) },
    Model::new("beginner", 1, || Kind::Master(Master::BEGINNER)),
    Model::new("regular", 1, || Kind::Master(Master::REGULAR)),
    Model::new("expert", 1, || Kind::Master(Master::EXPERT)),
];

impl Model {
    const fn new(name: &'static str, version: u32, defaults: fn() -> Kind) -> Model {
        Model { name, version, defaults, takes_genome: false }
    }

    pub(super) fn find(name: &str, version: u32) -> Result<&'static Model, String> {
        let named = || MODELS.iter().filter(|model| model.name == name);
        named().find(|model| model.version == version).ok_or_else(|| {
            match named().map(|model| model.version).max() {
                Some(newest) => format!("the newest version of {name} is {newest}"),
                None => {
                    let firsts = MODELS.iter().filter(|model| model.version == DEFAULT_VERSION);
                    let names: Vec<_> = firsts.map(|model| model.name).collect();
                    format!("the bots are {}", names.join(", "))
                }
            }
        })
    }
}

/// The `FILE` of `NAME:FILE`, for a bot that takes a genome.
#[cfg(feature = "cli")]
pub(crate) fn genome_file(text: &str) -> Option<&str> {
    let (name, file) = text.trim().split_once(':')?;
    Model::find(name, DEFAULT_VERSION).ok().filter(|model| model.takes_genome).map(|_| file)
}
