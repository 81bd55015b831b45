//! A tournament as the room follows it: on the desk, on the projector, and on each player's phone.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::answer::{Called, Common, FinalTable, OwnGame, Recalled, RoomPart, TableStanding};
use super::subject::{MemberNumber, TournamentName};
use super::{Club, Refusal};
use crate::lang::Lang;
use crate::log::{GameLog, Hash, Status};
use crate::rules::Seat;
use crate::store::{StoreError, Summary};
use crate::tournament::{DrawnTable, Evening};
use crate::witness::notes::DrawNote;

/// Hundreds of phones ask every few seconds, and the standings fold every game. So a board may lag by this much.
const MAY_LAG: Duration = Duration::from_secs(1);
const KEPT_FOR: Duration = Duration::from_secs(600);

/// All is worked out once, so that a poll costs the same in any field.
pub(super) struct Board {
    made: Instant,
    /// The count of writes that it was made at.
    made_of: Option<u64>,
    pub(super) evening: Arc<Evening>,
    pub(super) common: Arc<Common>,
    pub(super) common_version: Hash,
    pub(super) room: Arc<RoomPart>,
    pub(super) room_version: Hash,
    /// By member.
    pub(super) labels: Vec<String>,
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
}

impl Boards {
    /// So that the director sees her own step at once, and a revoked link fails at once.
    pub(super) fn forget(&self) {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

pub(super) fn version_of(part: &impl Serialize) -> Hash {
    Hash::of(&serde_json::to_vec(part).expect("an answer has string keys"))
}

impl Club {
    pub(super) fn board(&self, name: &TournamentName) -> Result<Arc<Board>, Refusal> {
        let boards = &self.host.boards;
        let mut latest = boards.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let now = self.store.changes();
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

    fn make_board(&self, name: &str, made_of: Option<u64>) -> Result<Board, Refusal> {
        let (evening, tokens) = (self.evening_named(name)?, self.served_tokens()?);
        let mut own =
            vec![(evening.call.as_ref().map(|_| false), Vec::new()); evening.members().len()];
        let seats = evening.terms().rules.seat_count();
        for number in evening.call.iter().flat_map(|call| call.in_line(seats).concat()) {
            own[usize::from(number)].0 = Some(true);
        }
        let (mut tables, mut last_table, mut places) = (BTreeMap::new(), None, 0..);
        let (labels, calling) = (evening.labels(), self.calling()?);
        for round in evening.rounds() {
            for ((DrawnTable { game, seats: drawn }, seats), number) in
                round.tables.iter().zip(evening.credited(round)).zip(1..)
            {
                let place = places.next().expect("numbers do not run out");
                let is_withheld = match self.store.withholds(game) {
                    Err(StoreError::Erased(_)) => {
                        tables.insert(game.clone(), erased(seats.len()));
                        continue;
                    }
                    is_withheld => is_withheld?,
                };
                self.store.read(game, |log| {
                    let mut standing = standing(log, is_withheld, calling.contains(game));
                    for (seat, member) in seats.iter().enumerate() {
                        if let Some(member) =
                            member.filter(|_| drawn[seat] != *member && !standing.substituted[seat])
                        {
                            standing.names[seat].clone_from(&labels[member]);
                        }
                    }
                    for (seat, &member) in log.game().table().rules().seats().zip(&seats) {
                        let holder = evening.holder(place, log, seat);
                        let stand_in = holder
                            .filter(|_| holder != member && standing.substituted[seat.index()]);
                        for member in member.into_iter().chain(stand_in) {
                            own[member].1.push(OwnGame {
                                game: game.as_str().into(),
                                round: round.number,
                                table: number,
                                seat,
                                token: tokens.of_seat(log, seat).filter(|_| holder == Some(member)),
                                status: standing.status,
                                names: standing.names.clone(),
                            });
                        }
                    }
                    last_table = round.is_final.then(|| FinalTable {
                        game: game.as_str().into(),
                        token: tokens.of_spectators(log),
                    });
                    tables.insert(game.clone(), standing);
                })?;
            }
        }
        let is_void = |last: &FinalTable| tables[&*last.game].status == Status::Voided;
        let common = self.common_part(
            &evening,
            &labels,
            last_table.as_ref().is_some_and(|it| !is_void(it)),
            tables.values().any(|table| table.status == Status::Running),
        )?;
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
            labels,
            evening,
        })
    }

    fn common_part(
        &self,
        evening: &Evening,
        labels: &[String],
        in_final: bool,
        playing: bool,
    ) -> Result<Common, Refusal> {
        let rounds = evening.rounds();
        let called = rounds.len() + usize::from(evening.call.is_some());
        Ok(Common {
            opening: evening.opening().clone(),
            closed: evening.is_closed(),
            cancelled: evening.is_cancelled(),
            under_appeal: evening.is_under_appeal(),
            in_final,
            recalled: evening
                .mended
                .recalled
                .iter()
                .map(|(round, _, grounds)| Recalled { round: *round, grounds: grounds.clone() })
                .collect(),
            present: evening.present().len(),
            roll_call: evening.call.as_ref().filter(|_| !evening.has_ended()).map(|call| {
                let named = |some: Vec<u16>| {
                    some.into_iter().map(|it| labels[usize::from(it)].clone()).collect()
                };
                let [players, by_lot] = call.in_line(evening.terms().rules.seat_count()).map(named);
                Called {
                    round: called,
                    r#final: call.is_final,
                    present: call.present.len(),
                    players,
                    by_lot,
                    needs_dice: call.needs_dice(),
                    missing: if call.is_listed { call.phones()[1].clone() } else { Vec::new() },
                }
            }),
            takes_phones: evening.takes_phones(),
            gathering: self.is_gathering(evening)?,
            notes: DrawNote::of_evening(evening).len(),
            drawn: rounds.len(),
            playing,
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
        substituted: vec![false; seats],
    }
}

fn standing(log: &GameLog, is_withheld: bool, is_calling: bool) -> TableStanding {
    let (summary, table) = (Summary::of(log), log.game().table());
    let score = |seat: Seat| table.scores()[seat.index()] + log.adjustment(seat);
    TableStanding {
        status: summary.status,
        names: table
            .rules()
            .seats()
            .zip(log.players())
            .map(|(seat, player)| player.shown(seat, Lang::English))
            .collect(),
        scores: (!is_withheld).then(|| table.rules().seats().map(score).collect()),
        played: table.rounds_played().into(),
        turn: summary.turn,
        moved: summary.moved.or(summary.began),
        on_paper: log.sheet().is_some(),
        is_calling,
        substituted: log
            .players()
            .iter()
            .zip(&log.header().setup().players)
            .map(|(now, first)| now != first)
            .collect(),
    }
}
