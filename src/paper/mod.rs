//! Tables with real cards: a round as a score sheet has it, whether it is possible, and the totals.
//!
//! No card is recorded, so only the scores can be checked. They come from the engine's own scoring.
//!
//! ```
//! use amerikaner_replay::log::{Change, GameLog, Header, Mark, Setup};
//! use amerikaner_replay::paper::{HouseRules, Row};
//! use amerikaner_replay::{Bid, Deals, Points, Rules, Seat, Seed};
//!
//! let setup = Setup::new("kitchen", Rules::STANDARD, Deals::Given);
//! let mut log = GameLog::new(Header::live(setup, Seed::for_simulation(1)))?;
//! log.append(&Change::Paper(HouseRules::default()).into())?;
//! let round = |tricks| Row::of_tricks(Seat::default(), Bid::Tricks(8), Seat::new(2), &[None, Some(2), None, Some(tricks)]);
//! log.append(&Change::Sheet(Mark::Write(round(1))).into())?;
//! assert_eq!(log.game().table().scores()[..], [16, 2, 8, 1].map(Points::whole));
//! assert_eq!(log.append(&Change::Sheet(Mark::Write(round(11))).into()).unwrap_err().code(), "impossible-round");
//! # Ok::<(), amerikaner_replay::log::Fault>(())
//! ```

mod impossible;
mod row;
mod scorer;
mod sheet;

pub use impossible::Impossible;
pub use row::{Figures, HouseRules, Motion, Row};
pub(crate) use scorer::Scorer;
pub use sheet::{Line, Sheet};
