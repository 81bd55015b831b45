use serde::{Deserialize, Serialize};

/// One row of the learning curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Generation {
    /// From 1.
    #[serde(rename = "generation")]
    pub number: u32,
    /// Whether the title changed hands.
    pub new_champion: bool,
    /// The champion's edge against `greedy`, in points for each round.
    pub edge: f64,
    /// The share of those rounds in which a seat of the champion declared.
    pub declared: f64,
    /// The share of its contracts that it made.
    pub made: f64,
    /// The points for each deal that the fittest member's bids lost against the best in hindsight.
    pub bidding_regret: f64,
    /// The species in the population.
    pub species: u32,
    /// The champion's hidden nodes.
    pub hidden_nodes: u32,
    /// The champion's enabled links.
    pub links: u32,
}
