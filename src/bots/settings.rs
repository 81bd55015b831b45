//! How much work a bot that samples worlds does.

use std::fmt;
use std::ops::RangeInclusive;

/// Every trick of the longest round.
pub(super) const ALL_TRICKS: u32 = 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Settings {
    pub(super) worlds: u32,
    /// The last tricks of each world, which are solved exactly.
    pub(super) exact: u32,
    /// A world that takes more nodes is played greedily to its end.
    pub(super) node_cap: Option<u32>,
    /// With a time budget, a decision may finish fewer worlds.
    pub(super) millis: Option<u32>,
}

impl Settings {
    pub(super) const fn fixed(worlds: u32, exact: u32) -> Settings {
        Settings { worlds, exact, node_cap: None, millis: None }
    }

    /// Takes one `key=value`.
    pub(super) fn set(&mut self, setting: &str) -> Result<(), String> {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        let within = |range: RangeInclusive<u32>| {
            let number = value.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| {
                format!("{key} must be from {} to {}, not {value:?}", range.start(), range.end())
            })
        };
        match key {
            "worlds" => self.worlds = within(1..=100_000)?,
            "exact" => self.exact = within(0..=ALL_TRICKS)?,
            "nodes" => self.node_cap = Some(within(1..=u32::MAX)?),
            "ms" => self.millis = Some(within(1..=3_600_000)?),
            _ => {
                return Err(format!(
                    "{setting:?} is no preset, and none of worlds=, exact=, nodes= and ms="
                ));
            }
        }
        Ok(())
    }
}

/// As a header pins them.
impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "worlds={},exact={}", self.worlds, self.exact)?;
        self.node_cap.iter().try_for_each(|nodes| write!(f, ",nodes={nodes}"))?;
        self.millis.iter().try_for_each(|millis| write!(f, ",ms={millis}"))
    }
}
