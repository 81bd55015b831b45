//! A tournament as the room follows it: on the desk, on the projector, and on each player's phone.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::extract::State;
use axum::http::Uri;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::app::App;
use super::reply::{self, JSON, Refusal, Reply};
use super::request::{GamePath, Token, query};
use super::tokens::Guest;
use crate::lang::Lang;
use crate::log::{GameLog, Hash};
use crate::store::Summary;
use crate::tournament::Evening;

/// Hundreds of phones ask every few seconds, and the standings fold every game.
const FRESH_FOR: Duration = Duration::from_secs(1);

pub(super) struct Board {
    made: Instant,
    pub(super) evening: Evening,
    /// What everybody is told.
    common: Value,
    /// Each game's standing, by its id.
    tables: Map<String, Value>,
}

/// The latest board of each tournament.
#[derive(Default)]
pub(super) struct Boards(Mutex<HashMap<String, Arc<Board>>>);

impl Boards {
    /// So that the director sees her own step at once, and a revoked link fails at once.
    pub(super) fn forget(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

impl App {
    fn board(&self, name: &str) -> Result<Arc<Board>, Refusal> {
        let mut boards = self.boards.0.lock().unwrap_or_else(PoisonError::into_inner);
        boards.retain(|_, board| board.made.elapsed() < FRESH_FOR);
        if !boards.contains_key(name) {
            boards.insert(name.to_owned(), Arc::new(self.make_board(name)?));
        }
        Ok(boards[name].clone())
    }

    fn make_board(&self, name: &str) -> Result<Board, Refusal> {
        let desk = self.club.desk(name);
        let evening = desk.evening()?;
        let (key, rounds) = (desk.committed_key(&evening).ok(), evening.rounds());
        let called = rounds.len() + usize::from(evening.call.is_some());
        let heads =
            (1..=called).map(|round| Some(evening.signed_head(round, key.as_ref()?)?.to_string()));
        let common = json!({
            "opening": evening.opening(),
            "closed": evening.is_closed(),
            "present": evening.present().len(),
            "rollCall": evening.call.as_ref().map(|call| json!({ "round": called, "final": call.is_final, "present": call.present.len() })),
            "signedHeads": Vec::from_iter(heads),
            "outsideValues": Vec::from_iter(rounds.iter().map(|round| &round.outside_value)),
            "ends": rounds.last().and_then(|round| round.ends),
            "ranking": self.club.ranking(&evening)?,
        });
        let mut tables = Map::new();
        for table in evening.tables() {
            let is_withheld = self.store().withholds(&table.game)?;
            tables.insert(
                table.game.clone(),
                self.store().read(&table.game, |log| {
                    table_of(log, is_withheld, self.is_calling(log.id()))
                })?,
            );
        }
        Ok(Board { made: Instant::now(), evening, common, tables })
    }

    /// The operator is no guest. Only she is told that a tournament does not exist.
    pub(super) fn admit_to_tournament(
        &self,
        token: &str,
        name: &str,
    ) -> Result<(Arc<Board>, Option<Guest>), Refusal> {
        let tokens = &self.config.tokens;
        if tokens.is_operator(token) {
            return Ok((self.board(name)?, None));
        }
        let board = tokens
            .is_for_tournament(token, name)
            .then(|| self.board(name))
            .ok_or_else(Refusal::unauthorized)??;
        let guest = tokens.guest_of(token, &board.evening).ok_or_else(Refusal::unauthorized)?;
        Ok((board, Some(guest)))
    }

    /// Her own tables, with a seat's token for as long as she is the one who sits there.
    fn own_part(&self, board: &Board, number: usize) -> Result<Value, Refusal> {
        let (evening, mut games) = (&board.evening, Vec::new());
        for (table, seat) in evening.seats_of(number) {
            let is_hers = |log: &GameLog| {
                log.players()[seat.index()] == log.header().setup().players[seat.index()]
            };
            let token = self.store().read(&table.game, |log| {
                self.config.tokens.of_seat(log, seat).filter(|_| is_hers(log))
            })?;
            let place = evening.rounds().iter().find_map(|round| {
                Some((round.number, round.tables.iter().position(|own| own == table)? + 1))
            });
            let ((round, place), standing) =
                (place.unwrap_or_default(), &board.tables[&table.game]);
            games.push(json!({ "game": table.game, "round": round, "table": place, "seat": seat, "token": token, "status": standing["status"], "names": standing["names"] }));
        }
        let is_called = evening.call.as_ref().map(|call| call.present.contains(&(number as u16)));
        Ok(json!({ "member": evening.members()[number], "isCalled": is_called, "games": games }))
    }
}

fn table_of(log: &GameLog, is_withheld: bool, is_calling: bool) -> Value {
    let (summary, table) = (Summary::of(log), log.game().table());
    let scores =
        table.rules().seats().map(|seat| table.scores()[seat.index()] + log.adjustment(seat));
    json!({
        "status": summary.status.name(),
        "names": Vec::from_iter(table.rules().seats().map(|seat| log.player_name(seat, Lang::English))),
        "scores": (!is_withheld).then(|| Vec::from_iter(scores)),
        "played": table.rounds_played(),
        "turn": summary.turn,
        "moved": summary.moved.or(summary.began),
        "onPaper": log.sheet().is_some(),
        "isCalling": is_calling,
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Known {
    version: Option<String>,
}

pub(super) async fn show(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    uri: Uri,
) -> Reply {
    app.blocking(move |app| {
        let (board, guest) = app.admit_to_tournament(&token, &id)?;
        let (mut answer, evening) = (board.common.clone(), &board.evening);
        if let Some(Guest::Player(number)) = guest {
            answer["own"] = app.own_part(&board, number)?;
        } else {
            let last_game = evening
                .rounds()
                .last()
                .filter(|round| round.is_final)
                .map(|round| &round.tables[0].game);
            let watch = |game: &String| {
                app.store().read(
                    game,
                    |log| json!({ "game": game, "token": app.config.tokens.of_spectators(log) }),
                )
            };
            answer["final"] = json!(last_game.map(watch).transpose()?);
            answer["players"] = json!(evening.members());
            answer["rounds"] =
                evening.rounds().iter().map(|round| evening.round_to_json(round)).collect();
            answer["tables"] = board.tables.clone().into();
        }
        let text = answer.to_string();
        let version = format!("{:.16}", Hash::of(text.as_bytes()));
        let text =
            if query::<Known>(&uri)?.version.as_ref() == Some(&version) { "null" } else { &text };
        Ok(reply::typed(
            JSON,
            format!(r#"{{"board":{text},"now":{},"version":"{version}"}}"#, app.club.now()),
        ))
    })
    .await
}
