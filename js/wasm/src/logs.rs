//! Recording and auditing. JavaScript holds each log as a whole log file, so no move lives only here.

use std::io;

use amerikaner_replay::Action;
use amerikaner_replay::bots::{Bot, Turn};
use amerikaner_replay::json::JsonLogWriter;
use amerikaner_replay::log::{Entry, GameLog, Header, LogWriter, Player, Record, Setup, Waiting};
use amerikaner_replay::verify::{Audit, Item, Options, Source};
use serde_json::{Value, json};

use crate::message::{self, Answer, Refusal, Request, to_json};

/// A game, and the records that came before it in its file.
struct File {
    records: Vec<Record>,
    log: GameLog,
}

impl File {
    /// The games of a file that is sound from start to end.
    fn read_all(name: &str, bytes: &[u8]) -> Result<Vec<File>, Refusal> {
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

    fn read(request: &Request<'_>) -> Result<File, Refusal> {
        File::read_all("log", request.data)?.pop().ok_or(Refusal::new("no-games", "no game"))
    }

    fn bytes(&self) -> Vec<u8> {
        let write = || {
            let mut writer = LogWriter::new(Vec::new())?;
            self.records.iter().try_for_each(|record| writer.record(record))?;
            writer.game(&self.log)?;
            writer.finish()
        };
        write().expect("memory takes every write")
    }

    fn summary(&self) -> Value {
        let log = &self.log;
        json!({
            "id": log.id(),
            "head": log.head(),
            "status": log.status().name(),
            "players": log.players(),
            "state": to_json(log.game()),
        })
    }

    fn append(mut self, entry: &Entry) -> Result<Answer, Refusal> {
        let events = self.log.append(entry)?;
        let answer =
            json!({ "summary": self.summary(), "handling": entry.action(), "hendelser": events });
        Ok(Answer { data: self.bytes(), ..Answer::of(&answer) })
    }
}

pub fn new(request: &Request<'_>) -> Result<Answer, Refusal> {
    let options = &request.arguments["options"];
    message::check_keys("options", options, &["id", "regler", "frø", "players"])?;
    let id: String = message::read("id", &options["id"])?;
    let mut setup = Setup::new(id, message::read("regler", &options["regler"])?, request.deals()?);
    if let Some(players) = message::read::<Option<Vec<Value>>>("players", &options["players"])? {
        setup.players = players.iter().map(player).collect::<Result<_, _>>()?;
    }
    // With its genome, a program that ships another network can still audit the game.
    let mut records = Vec::new();
    for pin in setup.players.iter().filter_map(|player| player.bot.as_ref()) {
        let genome = Bot::from_pin(pin, &[])?.genome().cloned();
        records.extend(genome.filter(|genome| !records.contains(genome)));
    }
    let file = File { records, log: GameLog::new(Header::live(setup, request.entropy("key")?))? };
    Ok(Answer { data: file.bytes(), ..Answer::of(&file.summary()) })
}

fn player(value: &Value) -> Result<Player, Refusal> {
    if let Some(name) = value.as_str() {
        return Ok(Player::named(name));
    }
    let mut player = Player::default();
    if !value.is_null() {
        message::check_keys("players", value, &["name", "bot"])?;
        player.name = message::read("players: name", &value["name"])?;
        if let Some(bot) = message::read::<Option<String>>("players: bot", &value["bot"])? {
            player.bot = Some(bot.parse::<Bot>()?.pin());
        }
    }
    Ok(player)
}

/// Answers with each game's summary and length, and with their files one after the other.
pub fn read_all(request: &Request<'_>) -> Result<Answer, Refusal> {
    let (mut games, mut data) = (Vec::new(), Vec::new());
    for file in File::read_all(&request.get::<String>("name")?, request.data)? {
        let bytes = file.bytes();
        games.push(json!({ "summary": file.summary(), "length": bytes.len() }));
        data.extend(bytes);
    }
    Ok(Answer { data, ..Answer::of(&games) })
}

pub fn append(request: &Request<'_>) -> Result<Answer, Refusal> {
    let (file, action) = (File::read(request)?, request.action()?);
    // Such a move would fail every later audit of the bots.
    if let Waiting::Bot(seat, _) = file.log.waiting_for()
        && action.seat() == Some(seat)
    {
        return Err(Refusal::new("bot-seat", format!("seat {seat} is a bot's: use playBot")));
    }
    file.append(&action.into())
}

pub fn play_bot(request: &Request<'_>) -> Result<Answer, Refusal> {
    let file = File::read(request)?;
    let entry = match (Turn::of(&file.log), file.log.waiting_for()) {
        (Some(turn), _) => turn.decide(&file.records)?.into(),
        (_, Waiting::Person(seat)) => {
            return Err(Refusal::new(
                "person-seat",
                format!("seat {seat} is a person's: use append"),
            ));
        }
        // Between rounds it goes on. Anywhere else the log says why it cannot.
        _ => Action::Next.into(),
    };
    file.append(&entry)
}

pub fn text(request: &Request<'_>) -> Result<Answer, Refusal> {
    let file = File::read(request)?;
    let write = || -> io::Result<Vec<u8>> {
        let mut writer = JsonLogWriter::new(Vec::new());
        file.records.iter().try_for_each(|record| writer.record(record))?;
        writer.game(&file.log)?;
        writer.finish()
    };
    let data = write().map_err(|error| Refusal::malformed("the log", error))?;
    Ok(Answer { data, ..Answer::of(&()) })
}

pub fn verify(request: &Request<'_>) -> Result<Answer, Refusal> {
    fn get<T: serde::de::DeserializeOwned>(from: &Value, key: &str) -> Result<Option<T>, Refusal> {
        message::read(key, &from[key])
    }
    let given = &request.arguments["options"];
    let keys = [
        "name",
        "game",
        "bots",
        "maxWorlds",
        "require",
        "expectGames",
        "requireFinished",
        "allowAbandoned",
    ];
    message::check_keys("options", given, &keys)?;
    let mut options = Options::default();
    options.game = get(given, "game")?;
    options.bots = get(given, "bots")?.unwrap_or_default();
    options.max_worlds = get(given, "maxWorlds")?;
    options.allow_abandoned = get(given, "allowAbandoned")?.unwrap_or_default();
    options.expect_games = get(given, "expectGames")?;
    options.require_finished = get(given, "requireFinished")?.unwrap_or_default();
    for level in get::<Vec<String>>(given, "require")?.unwrap_or_default() {
        options.require.push(level.parse().map_err(|error| Refusal::malformed("require", error))?);
    }
    let name: String = get(given, "name")?.unwrap_or("input".into());
    let mut audit = Audit::new(options);
    audit.check(Source::reader(&name, request.data), |_| {});
    Ok(Answer::of(&audit.finish()))
}
