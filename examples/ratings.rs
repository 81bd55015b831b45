//! Keeps Elo ratings from the feed of all games, beside the server that writes them.
//!
//! Run it with `cargo run --example ratings -- STORE ratings.json`. Kill it whenever you like: the
//! ratings and the feed's position are saved as one, so every game counts exactly once.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::time::Duration;

use amerikaner_replay::log::{Change, Status};
use amerikaner_replay::store::{News, NewsFeed, NewsKind};
use amerikaner_replay::{Event, Points};
use serde::{Deserialize, Serialize};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// All that is kept between runs.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ratings {
    position: Option<String>,
    /// Whole points above or below 1500.
    pub players: BTreeMap<String, i64>,
    /// Who sits at each running game.
    tables: BTreeMap<String, Vec<Option<String>>>,
    /// What each game gave, so that a late voiding or an erasure can take it back.
    changes: BTreeMap<String, Vec<(String, i64)>>,
}

impl Ratings {
    /// What the last run saved, if there was one.
    pub fn load(file: &Path) -> Outcome<Ratings> {
        Ok(if file.exists() {
            serde_json::from_slice(&std::fs::read(file)?)?
        } else {
            Ratings::default()
        })
    }

    /// The feed, from where these ratings have come to.
    pub fn follow(&self, store: &Path) -> Outcome<NewsFeed> {
        Ok(NewsFeed::open(store, self.position.as_deref().map(str::parse).transpose()?)?)
    }

    /// Takes in a page, and replaces the file in one step.
    pub fn save_with(&mut self, page: &[News], file: &Path) -> Outcome<()> {
        page.iter().for_each(|news| self.take(news));
        let draft = tempfile::NamedTempFile::new_in(file.with_file_name("."))?;
        std::fs::write(&draft, serde_json::to_vec(self)?)?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(file).map(drop)?)
    }

    fn take(&mut self, news: &News) {
        let game = &*news.game;
        self.position = Some(news.position.to_string());
        if let NewsKind::Created { players, .. } = &news.kind {
            self.tables
                .insert(game.into(), players.iter().map(|player| player.name.clone()).collect());
        }
        if let (Some(Change::Player { seat, player }), Some(table)) =
            (&news.update.notice, self.tables.get_mut(game))
        {
            table[seat.index()].clone_from(&player.name);
        }
        if news.status == Some(Status::Running) {
            return;
        }
        let table = self.tables.remove(game).unwrap_or_default();
        // The last card of a game ends its last round. A game whose events are withheld goes unrated.
        for event in &news.update.events {
            if let Event::RoundOver { scores, .. } = event {
                self.rate(game, &table, scores);
            }
        }
        if matches!(news.status, Some(Status::Voided) | None) {
            for (name, change) in self.changes.remove(game).unwrap_or_default() {
                *self.players.entry(name).or_default() -= change;
            }
        }
    }

    /// Each pair of named players counts as one match.
    fn rate(&mut self, game: &str, table: &[Option<String>], scores: &[Points]) {
        let rating = |name: &String| self.players.get(name).copied().unwrap_or(0) as f64;
        let named =
            || table.iter().zip(scores).filter_map(|(name, score)| Some((name.as_ref()?, score)));
        let changes = named().map(|(name, score)| {
            let surprises = named().map(|(other, theirs)| {
                let result = 0.5 + 0.5 * f64::from(score.cmp(theirs) as i8);
                result - 1.0 / (1.0 + 10f64.powf((rating(other) - rating(name)) / 400.0))
            });
            (name.clone(), (10.0 * surprises.sum::<f64>()).round() as i64)
        });
        let changes: Vec<_> = changes.collect();
        for (name, change) in &changes {
            *self.players.entry(name.clone()).or_default() += change;
        }
        self.changes.insert(game.into(), changes);
    }
}

fn main() -> Outcome<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [store, file] = &arguments[..] else { return Err("usage: ratings STORE FILE".into()) };
    let mut ratings = Ratings::load(file.as_ref())?;
    let mut feed = ratings.follow(store.as_ref())?;
    loop {
        let (page, before) = (feed.wait(10_000, Duration::from_secs(60))?, ratings.players.clone());
        ratings.save_with(&page, file.as_ref())?;
        for (name, rating) in
            ratings.players.iter().filter(|&(name, rating)| before.get(name) != Some(rating))
        {
            println!("{name:?}: {}", 1500 + rating);
        }
    }
}
