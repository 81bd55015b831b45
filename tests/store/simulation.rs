//! Writers, followers, clocks, kills, lost answers and restores, drawn from a seed and compared
//! with a model in memory. One thread runs it all on a time of its own, so a seed repeats a failure:
//! name it in `AMERIKANER_TEST_SEED`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use amerikaner_replay::bots::Bot;
use amerikaner_replay::club::Club;
use amerikaner_replay::log::{Hash, Setup};
use amerikaner_replay::store::{NewsFeed, Outcome, Position, StoreError, Submission};
use amerikaner_replay::*;

use crate::clocks::Time;

const MOVE_MS: u64 = 100;
const BANK_MS: u64 = 300;

/// `AMERIKANER_TEST_SEEDS` gives another count.
pub fn seeds(count: u64) -> Vec<u64> {
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let all = || Vec::from_iter(0..number("AMERIKANER_TEST_SEEDS").unwrap_or(count));
    number("AMERIKANER_TEST_SEED").map_or_else(all, |seed| vec![seed])
}

#[test]
fn a_folder_agrees_with_the_model() {
    for seed in seeds(6) {
        let folder = tempfile::tempdir().unwrap();
        let mut names = (0..).map(|number: u32| folder.path().join(number.to_string()));
        Simulation::run(seed, &mut || names.next().unwrap());
    }
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_database_agrees_with_the_model() {
    for seed in seeds(2) {
        Simulation::run(seed, &mut || crate::cluster::Database::new().url.clone().into());
    }
}

/// A game as it must be, worked out apart from the library's log and clock.
#[derive(Clone)]
struct Model {
    game: Game,
    /// The head at each revision. It is unknown for an entry that no answer has told of.
    heads: Vec<Option<Hash>>,
    since: u64,
    banks: [u64; 4],
    misses: [u8; 4],
}

impl Model {
    fn bank(&self) -> u64 {
        self.game.table().turn().map_or(0, |seat| self.banks[seat.index()])
    }

    fn deadline(&self, awake_since: u64) -> Option<u64> {
        let is_running = self.game.table().phase() != Phase::Finished
            && self.misses.iter().any(|&misses| misses < 3);
        is_running.then(|| self.since.max(awake_since) + MOVE_MS + self.bank())
    }

    fn charge(&self, now: u64) -> u64 {
        self.deadline(0).map_or(0, |_| (now - self.since).saturating_sub(MOVE_MS).min(self.bank()))
    }

    fn play(&mut self, action: Action, now: u64, timed_out: bool, head: Hash) {
        if let Some(seat) = action.seat().map(Seat::index) {
            self.banks[seat] -= self.charge(now);
            self.misses[seat] = if timed_out { self.misses[seat] + 1 } else { 0 };
        }
        self.game.advance(action).unwrap();
        self.since = now;
        self.heads.push(Some(head));
    }

    fn next_action(&self) -> Action {
        let greedy = |seat| {
            "greedy".parse::<Bot>().unwrap().decide(&self.game.view(seat), &Seed::for_simulation(0))
        };
        self.game.table().turn().map_or(Action::Next, |seat| greedy(seat).unwrap().action)
    }
}

#[derive(Default)]
struct Follower {
    feed: Option<NewsFeed>,
    position: Option<Position>,
    seen: BTreeMap<String, Vec<Hash>>,
}

struct Simulation {
    seed: Seed,
    draws: u64,
    time: Time,
    awake_since: u64,
    location: PathBuf,
    club: Club,
    games: BTreeMap<String, Model>,
    /// Moves that were stored, and whose answers were lost.
    unanswered: Vec<(String, Submission, u64, Hash)>,
    followers: [Follower; 2],
    backup: Option<(PathBuf, BTreeMap<String, Model>)>,
    was_restored: bool,
}

impl Simulation {
    fn run(seed: u64, new_location: &mut dyn FnMut() -> PathBuf) {
        println!("seed {seed}");
        let (time, location) = (Time::default(), new_location());
        let (club, seed) = (time.serve(&location), Seed::for_simulation(seed));
        let (games, unanswered, followers, backup, was_restored) = Default::default();
        let mut run = Simulation {
            seed,
            draws: 0,
            time,
            awake_since: 0,
            location,
            club,
            games,
            unanswered,
            followers,
            backup,
            was_restored,
        };
        run.create();
        for _ in 0..600 {
            let (id, follower) =
                (format!("g{}", run.below(run.games.len() as u64)), run.below(2) as usize);
            match run.below(200) {
                0 => run.back_up(new_location()),
                1 => run.restore(),
                2..5 => run.kill(new_location),
                5..7 => run.create(),
                7..17 => run.followers[follower].feed = None,
                17..40 => _ = run.follow(follower),
                40..50 => run.retry(),
                50..80 => {
                    let passed = run.below(250);
                    run.time.set(run.time.now() + passed);
                }
                80..130 => run.tick(&id),
                _ => run.act(&id),
            }
        }
        for follower in 0..2 {
            while run.follow(follower) {}
            let lengths = run.followers[follower].seen.iter().map(|(id, heads)| (id, heads.len()));
            assert!(lengths.eq(run.games.iter().map(|(id, model)| (id, model.heads.len()))));
        }
        let report = crate::audit(&run.location);
        assert!(report.is_ok() && report.actions > 50, "{report:?}");
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.draws += 1;
        u64::from_le_bytes(*self.seed.derive("draw", self.draws).to_bytes().first_chunk().unwrap())
            % bound
    }

    fn create(&mut self) {
        let (id, deals) =
            (format!("g{}", self.games.len()), Deals::Seeded(Seed::for_simulation(self.below(99))));
        let mut clock = self.club.clock(MOVE_MS as u32, &"greedy".parse().unwrap()).unwrap();
        clock.bank_ms = BANK_MS as u32;
        let version =
            self.club.create_game(Setup::new(&id, Rules::STANDARD, deals), Some(clock)).unwrap();
        let (game, heads) =
            (Game::new(Rules::STANDARD, deals).unwrap(), vec![None, Some(version.head)]);
        self.games.insert(
            id,
            Model { game, heads, since: self.time.now(), banks: [BANK_MS; 4], misses: [0; 4] },
        );
    }

    fn act(&mut self, id: &str) {
        let (is_lost, now) = (self.below(5) == 0, self.time.now());
        let model = self.games.get_mut(id).unwrap();
        let (action, revision) = (model.next_action(), model.heads.len() as u64 - 1);
        let mut submission = Submission::new(
            action.seat().unwrap_or_default(),
            action,
            revision,
            revision.to_string(),
        );
        submission.expected_head = model.heads[revision as usize];
        let Outcome::Applied(version) = self.club.submit(id, &submission).unwrap() else {
            panic!("refused")
        };
        if model.since < self.awake_since && model.charge(now) > 0 {
            (model.since, model.misses) = (self.awake_since, [0; 4]);
            model.heads.push(None);
        }
        model.play(action, now, false, version.head);
        assert_eq!(version.revision, model.heads.len() as u64 - 1);
        self.unanswered
            .extend(is_lost.then(|| (id.into(), submission, version.revision, version.head)));
    }

    /// The move is a duplicate, unless a restore has taken it away.
    fn retry(&mut self) {
        let Some((id, submission, revision, head)) = self.unanswered.pop() else { return };
        let Some(model) = self.games.get(&id) else { return };
        let had = |revision: u64, head| model.heads.get(revision as usize) == Some(&head);
        if had(revision, Some(head)) {
            assert!(
                matches!(self.club.submit(&id, &submission), Ok(Outcome::Duplicate(first)) if first.head == head)
            );
        } else if !had(submission.expected_revision, submission.expected_head) {
            let refused = self.club.submit(&id, &submission);
            assert!(
                matches!(refused, Err(club::ClubError::Store(StoreError::Diverged(_)))),
                "{refused:?}"
            );
        }
    }

    fn tick(&mut self, id: &str) {
        let (model, now) = (self.games.get_mut(id).unwrap(), self.time.now());
        let deadline = model.deadline(self.awake_since);
        assert_eq!(self.club.deadline(id).unwrap(), deadline);
        let moved = self.club.play_bot(id).unwrap();
        assert_eq!(moved.is_some(), deadline.is_some_and(|deadline| deadline <= now));
        moved
            .into_iter()
            .for_each(|version| model.play(model.next_action(), now, true, version.head));
    }

    /// Reads a page, and says whether there may be more. The second follower is a process of its own.
    fn follow(&mut self, number: usize) -> bool {
        let limit = 1 + self.below(40) as usize;
        let follower = &mut self.followers[number];
        let feed = follower.feed.get_or_insert_with(|| match number {
            0 => self.club.store().news(follower.position),
            _ => NewsFeed::open(&self.location, follower.position).unwrap(),
        });
        let page = match feed.page(limit) {
            Err(StoreError::Diverged(_)) if self.was_restored => {
                *follower = Follower::default();
                return true;
            }
            page => page.unwrap(),
        };
        for news in &page {
            let (seen, version) =
                (follower.seen.entry(news.game.to_string()).or_default(), news.update.version);
            assert_eq!(version.revision, seen.len() as u64, "skipped or repeated");
            seen.push(version.head);
            follower.position = Some(news.position);
        }
        for (id, seen) in &follower.seen {
            let heads = &self.games[id].heads[..seen.len()];
            assert!(
                heads.iter().zip(seen).all(|(head, seen)| head.is_none_or(|head| head == *seen)),
                "another history"
            );
        }
        !page.is_empty()
    }

    /// A folder is left as it lies, without being closed.
    fn kill(&mut self, new_location: &mut dyn FnMut() -> PathBuf) {
        if self.location.is_dir() {
            let remains = new_location();
            copy_folder(&self.location, &remains);
            self.location = remains;
        }
        self.start();
    }

    fn start(&mut self) {
        self.awake_since = self.time.now() + self.below(2000);
        self.time.set(self.awake_since);
        self.followers.iter_mut().for_each(|follower| follower.feed = None);
        self.club = self.time.serve(&self.location);
    }

    fn back_up(&mut self, to: PathBuf) {
        backup(&self.location, &to);
        self.backup = Some((to, self.games.clone()));
    }

    fn restore(&mut self) {
        if let Some((location, games)) = self.backup.take() {
            (self.location, self.games, self.was_restored) = (location, games, true);
            self.start();
        }
    }
}

fn backup(from: &Path, to: &Path) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_amerikaner-replay"));
    assert!(
        command.arg("backup").arg(from).arg("--out").arg(to).output().unwrap().status.success()
    );
}

fn copy_folder(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from).into_iter().flatten() {
        let target = to.join(entry.path().strip_prefix(from).unwrap());
        // The store's own threads may replace a file meanwhile, as they may just before a kill.
        let _ = if entry.file_type().is_dir() {
            std::fs::create_dir(target)
        } else {
            std::fs::copy(entry.path(), target).map(drop)
        };
    }
}
