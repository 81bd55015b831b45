//! A recorded game, and its file.

use std::io;

#[cfg(feature = "bots")]
use amerikaner_replay::bots::{Bot, Turn};
use amerikaner_replay::json::JsonLogWriter;
use amerikaner_replay::json::numbers::Numbers;
use amerikaner_replay::log::{
    Entry, GameLog, Hash, Header, LogWriter, Player, Record, Setup, Waiting,
};
use amerikaner_replay::verify::{Item, Source};
use amerikaner_replay::{Action, Deals};
use serde::Serialize;
use serde_json::{Value, json};

use crate::message::{self, Answer, Refusal, Request};

/// A game, and the records that came before it in its file.
pub struct File {
    pub records: Vec<Record>,
    pub log: GameLog,
}

#[derive(Serialize)]
pub struct Summary {
    id: String,
    head: Hash,
    status: &'static str,
    players: Vec<Player>,
}

#[derive(Serialize)]
struct Listed {
    summary: Summary,
    length: usize,
}

impl File {
    /// The games of a file that is sound from start to end.
    pub fn read_all(name: &str, bytes: &[u8]) -> Result<Vec<File>, Refusal> {
        let (mut records, mut files) = (Vec::new(), Vec::new());
        Source::reader(name, bytes).try_for_each(|item| {
            match item {
                Item::Game(game) => {
                    game.problem.map_or(Ok(()), Err)?;
                    files.extend(game.log.map(|log| File { records: records.clone(), log }));
                }
                Item::Record(record) => records.push(record),
                Item::Problem(problem) => return Err(Refusal::from(*problem)),
                _ => {}
            }
            Ok(())
        })?;
        Ok(files)
    }

    pub fn bytes(&self) -> Vec<u8> {
        let write = || {
            let mut writer = LogWriter::new(Vec::new())?;
            self.records.iter().try_for_each(|record| writer.record(record))?;
            writer.game(&self.log)?;
            writer.finish()
        };
        write().expect("memory takes every write")
    }

    pub fn summary(&self) -> Summary {
        let log = &self.log;
        Summary {
            id: log.id().into(),
            head: log.head(),
            status: log.status().name(),
            players: log.players().into(),
        }
    }

    /// Its summary and its file.
    pub fn saved(&self) -> Answer {
        Answer { data: self.bytes(), ..Answer::of(&self.summary()) }
    }

    pub fn text(&self) -> Result<Answer, Refusal> {
        let write = || -> io::Result<Vec<u8>> {
            let mut writer = JsonLogWriter::new(Vec::new());
            self.records.iter().try_for_each(|record| writer.record(record))?;
            writer.game(&self.log)?;
            writer.finish()
        };
        let data = write().map_err(|error| Refusal::malformed("the log", error))?;
        Ok(Answer { data, ..Answer::of(&self.summary()) })
    }

    /// Writes the next state, the events and the action.
    fn record(&mut self, entry: &Entry, out: &mut Numbers) -> Result<(), Refusal> {
        let events = self.log.append(entry)?;
        out.game(self.log.game());
        out.events(&events);
        entry.action().into_iter().for_each(|action| out.action(action));
        Ok(())
    }

    pub fn append(&mut self, action: Action, out: &mut Numbers) -> Result<(), Refusal> {
        // Such a move would fail every later audit of the bots.
        if let Waiting::Bot(seat, _) = self.log.waiting_for()
            && action.seat() == Some(seat)
        {
            return Err(Refusal::new("bot-seat", format!("seat {seat} is a bot's: use playBot")));
        }
        self.record(&action.into(), out)
    }

    pub fn play_bot(&mut self, out: &mut Numbers) -> Result<Answer, Refusal> {
        let entry = match self.log.waiting_for() {
            Waiting::Person(seat) => {
                let advice = format!("seat {seat} is a person's: use append");
                return Err(Refusal::new("person-seat", advice));
            }
            _ => self.due()?,
        };
        self.record(&entry, out)?;
        Ok(Answer::of(
            &json!({ "summary": self.summary(), "move": { "handling": entry.action(), "receipt": entry.receipt } }),
        ))
    }

    /// Puts back a move that [`File::play_bot`] gave.
    pub fn restore(&mut self, request: &Request<'_>) -> Result<Answer, Refusal> {
        let mut entry = Entry::from(request.action()?);
        entry.receipt = request.get("receipt")?;
        self.log.append(&entry)?;
        Ok(Answer::of(&true))
    }

    /// With no bot to act it is `NESTE`, and the log says if that cannot be.
    #[cfg(feature = "bots")]
    fn due(&self) -> Result<Entry, Refusal> {
        Ok(match Turn::of(&self.log) {
            Some(turn) => turn.decide(&self.records)?.into(),
            None => Action::Next.into(),
        })
    }

    #[cfg(not(feature = "bots"))]
    fn due(&self) -> Result<Entry, Refusal> {
        match self.log.waiting_for() {
            Waiting::Bot(..) => Err(Refusal::no_bots()),
            _ => Ok(Action::Next.into()),
        }
    }
}

pub fn new(request: &Request<'_>) -> Result<Answer, Refusal> {
    let options = &request.arguments["options"];
    message::check_keys("options", options, &["id", "regler", "frø", "players"])?;
    let id: String = message::read("id", &options["id"])?;
    let mut setup = Setup::new(id, message::read("regler", &options["regler"])?, request.deals()?);
    let mut records = Vec::new();
    if let Some(players) = message::read::<Option<Vec<Value>>>("players", &options["players"])? {
        let players = players.iter().map(|value| player(value, &mut records));
        setup.players = players.collect::<Result<_, _>>()?;
    }
    // A player can find a numeric seed from one hand, so such a game is no evidence of fair play.
    let header = match setup.deals {
        Deals::Original(_) => Header::simulated(setup),
        _ => Header::live(setup, request.entropy("key")?),
    };
    Ok(File { records, log: GameLog::new(header)? }.saved())
}

fn player(value: &Value, records: &mut Vec<Record>) -> Result<Player, Refusal> {
    if let Some(name) = value.as_str() {
        return Ok(Player::named(name));
    }
    let mut player = Player::default();
    if !value.is_null() {
        message::check_keys("players", value, &["name", "bot"])?;
        player.name = message::read("players: name", &value["name"])?;
        if let Some(bot) = message::read::<Option<String>>("players: bot", &value["bot"])? {
            let genome = seat_bot(&mut player, &bot)?;
            records.extend(genome.filter(|genome| !records.contains(genome)));
        }
    }
    Ok(player)
}

/// Gives the bot's genome. With it, a program that ships another network can still audit the game.
#[cfg(feature = "bots")]
fn seat_bot(player: &mut Player, name: &str) -> Result<Option<Record>, Refusal> {
    let bot: Bot = name.parse()?;
    player.bot = Some(bot.pin());
    Ok(bot.genome().cloned())
}

#[cfg(not(feature = "bots"))]
fn seat_bot(_: &mut Player, _: &str) -> Result<Option<Record>, Refusal> {
    Err(Refusal::no_bots())
}

/// Answers with each game's summary and length, and with their files one after the other.
pub fn read_all(request: &Request<'_>) -> Result<Answer, Refusal> {
    let (mut games, mut data) = (Vec::new(), Vec::new());
    for file in File::read_all(&request.get::<String>("name")?, request.data())? {
        let bytes = file.bytes();
        games.push(Listed { summary: file.summary(), length: bytes.len() });
        data.extend(bytes);
    }
    Ok(Answer { data, ..Answer::of(&games) })
}
