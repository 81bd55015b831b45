//! What a score sheet or a typed round does not say of itself.

use crate::cli::args;
use crate::paper::HouseRules;
use crate::verify::{Cells, Reading};

#[derive(clap::Args)]
#[command(next_help_heading = "Score sheets and typed rounds")]
pub struct PaperArgs {
    /// Their rules: standard, traditional, or switches as JSON, such as '{"målPoeng":52}'
    #[arg(long, default_value = "standard", value_name = "PRESET")]
    rules: String,
    /// What a sheet's cells hold: tricks, each round's points, or running totals
    #[arg(long, default_value = "tricks", value_name = "tricks|points|totals")]
    cells: Cells,
    #[command(flatten)]
    house: HouseArgs,
}

#[derive(clap::Args)]
pub struct HouseArgs {
    /// On paper, a number may be bid and played without a partner
    #[arg(long)]
    alone: bool,
    /// On paper, the tricks of a round, where jokers make them another number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(HouseRules::MAX_TRICKS)))]
    tricks: Option<u8>,
    /// On paper, jokers make the deal come out even: 18, 13, 11 or 9 tricks at three to six seats
    #[arg(long, conflicts_with = "tricks")]
    pub jokers: bool,
}

impl HouseArgs {
    pub fn rules(&self) -> HouseRules {
        HouseRules { alone: self.alone, tricks: self.tricks, unconfirmed: false }
    }
}

impl PaperArgs {
    pub fn reading(&self) -> anyhow::Result<Reading> {
        Ok(Reading {
            rules: args::rules(&self.rules, None)?,
            house: self.house.rules(),
            cells: self.cells,
            jokers: self.house.jokers,
        })
    }
}
