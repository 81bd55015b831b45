//! A tournament as the room follows it: on the desk, on the projector, and on each player's phone.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::answer::{Called, Common, FinalTable, OwnGame, RoomPart, TableStanding};
use super::subject::{MemberNumber, TournamentName};
use super::{Club, Refusal};
use crate::lang::Lang;
use crate::log::{GameLog, Hash, Status};
use crate::rules::Seat;
use crate::store::{StoreError, Summary};
use crate::tournament::{DrawnTable, Evening};

/// Hundreds of phones ask every few seconds, and the standings fold every game. So a board may lag by this much.
const MAY_LAG: Duration = Duration::from_secs(1);
const KEPT_FOR: Duration = Duration::from_secs(600);

/// All is worked out once, so that a poll costs the same in any field.
pub(super) struct Board {
    made: Instant,
    /// The counts of writes and of calls that it was made at.
    made_of: Option<(u64, u64)>,
    pub(super) evening: Arc<Evening>,
    pub(super) common: Arc<Common>,
    pub(super) common_version: Hash,
    pub(super) room: Arc<RoomPart>,
    pub(super) room_version: Hash,
    /// By member.
    own: Vec<(Option<bool>, Vec<OwnGame>)>,
}

impl Board {
    /// Whether she is in the roll call, if there is one, and her tables.
    pub(super) fn of(&self, MemberNumber(number): MemberNumber) -> (Option<bool>, &[OwnGame]) {
        self.own.get(number).map_or((None, &[]), |(is_called, games)| (*is_called, games))
    }
}

/// The latest board of each tournament.
#[derive(Default)]
pub(super) struct Boards {
    latest: Mutex<HashMap<TournamentName, Arc<Board>>>,
    touches: AtomicU64,
}

impl Boards {
    /// So that the director sees her own step at once, and a revoked link fails at once.
    pub(super) fn forget(&self) {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// Tells of a change that the store does not see.
    pub(super) fn touch(&self) {
        self.touches.fetch_add(1, Ordering::SeqCst);
    }
}

pub(super) fn version_of(part: &impl Serialize) -> Hash {
    Hash::of(&serde_json::to_vec(part).expect("an answer has string keys"))
}

impl Club {
    pub(super) fn board(&self, name: &TournamentName) -> Result<Arc<Board>, Refusal> {
        let boards = &self.host.boards;
        let mut latest = boards.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let now =
            self.store.changes().map(|writes| (writes, boards.touches.load(Ordering::SeqCst)));
        let is_fresh = |board: &&Arc<Board>| {
            board.made.elapsed() < MAY_LAG || (now.is_some() && board.made_of == now)
        };
        if let Some(board) = latest.get(name).filter(is_fresh) {
            return Ok(board.clone());
        }
        let mut board = Arc::new(self.make_board(name, now)?);
        // Otherwise a link that was replaced meanwhile would lead to the new tokens of its seats.
        while board.evening.lost_links() != self.evening_named(name)?.lost_links() {
            board = Arc::new(self.make_board(name, now)?);
        }
        latest.retain(|_, board| board.made.elapsed() < KEPT_FOR);
        latest.insert(name.clone(), board.clone());
        Ok(board)
    }

    fn make_board(&self, name: &str, made_of: Option<(u64, u64)>) -> Result<Board, Refusal> {
        let (evening, tokens) = (self.evening_named(name)?, self.served_tokens()?);
        let mut own =
            vec![(evening.call.as_ref().map(|_| false), Vec::new()); evening.members().len()];
        for &number in evening.call.iter().flat_map(|call| &call.present) {
            own[usize::from(number)].0 = Some(true);
        }
        let (mut tables, mut last_table) = (BTreeMap::new(), None);
        for round in evening.rounds() {
            for (DrawnTable { game, seats, .. }, place) in round.tables.iter().zip(1..) {
                let is_withheld = match self.store.withholds(game) {
                    Err(StoreError::Erased(_)) => {
                        tables.insert(game.clone(), erased(seats.len()));
                        continue;
                    }
                    is_withheld => is_withheld?,
                };
                self.store.read(game, |log| {
                    let standing = standing(log, is_withheld, self.is_calling(game));
                    for (seat, member) in log.game().table().rules().seats().zip(seats) {
                        let Some(member) = *member else { continue };
                        own[member].1.push(OwnGame {
                            game: game.as_str().into(),
                            round: round.number,
                            table: place,
                            seat,
                            token: tokens.of_seat(log, seat).filter(|_| is_first_player(log, seat)),
                            status: standing.status,
                            names: standing.names.clone(),
                        });
                    }
                    last_table = round.is_final.then(|| FinalTable {
                        game: game.as_str().into(),
                        token: tokens.of_spectators(log),
                    });
                    tables.insert(game.clone(), standing);
                })?;
            }
        }
        let common = self.common_part(&evening)?;
        let room = RoomPart {
            r#final: last_table,
            players: evening.members().to_vec(),
            rounds: evening.rounds().iter().map(|round| evening.seated(round)).collect(),
            tables,
        };
        let common_version = version_of(&common);
        Ok(Board {
            made: Instant::now(),
            made_of,
            room_version: version_of(&(common_version, &room)),
            common_version,
            common: Arc::new(common),
            room: Arc::new(room),
            own,
            evening,
        })
    }

    fn common_part(&self, evening: &Evening) -> Result<Common, Refusal> {
        let (key, rounds) = (self.key_of(evening)?, evening.rounds());
        let called = rounds.len() + usize::from(evening.call.is_some());
        let signed_head = |round| Some(evening.signed_head(round, key.as_ref()?)?.to_string());
        Ok(Common {
            opening: evening.opening().clone(),
            closed: evening.is_closed(),
            present: evening.present().len(),
            roll_call: evening.call.as_ref().map(|call| Called {
                round: called,
                r#final: call.is_final,
                present: call.present.len(),
            }),
            signed_heads: (1..=called).map(signed_head).collect(),
            outside_values: rounds.iter().map(|round| round.outside_value.clone()).collect(),
            ends: rounds.last().and_then(|round| round.ends),
            ranking: self.ranking(evening)?,
        })
    }
}

impl Evening {
    fn lost_links(&self) -> u32 {
        self.members().iter().map(|member| member.lost_links).sum()
    }
}

/// Her link leads to the seat for as long as she is the one who sits there.
fn is_first_player(log: &GameLog, seat: Seat) -> bool {
    log.players()[seat.index()] == log.header().setup().players[seat.index()]
}

fn erased(seats: usize) -> TableStanding {
    TableStanding {
        status: Status::Voided,
        names: vec!["–".into(); seats],
        scores: None,
        played: 0,
        turn: None,
        moved: None,
        on_paper: false,
        is_calling: false,
    }
}

fn standing(log: &GameLog, is_withheld: bool, is_calling: bool) -> TableStanding {
    let (summary, table) = (Summary::of(log), log.game().table());
    let score = |seat: Seat| table.scores()[seat.index()] + log.adjustment(seat);
    TableStanding {
        status: summary.status,
        names: table.rules().seats().map(|seat| log.player_name(seat, Lang::English)).collect(),
        scores: (!is_withheld).then(|| table.rules().seats().map(score).collect()),
        played: table.rounds_played().into(),
        turn: summary.turn,
        moved: summary.moved.or(summary.began),
        on_paper: log.sheet().is_some(),
        is_calling,
    }
}
