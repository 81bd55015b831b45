//! Whole evenings, drawn from a seed, and run by two clubs on one store. In a folder a crash tears every
//! write, and the evening goes on from what is left. `AMERIKANER_TEST_SEED` repeats a failure.

use std::fs;
use std::path::{Path, PathBuf};

use amerikaner_replay::club::{Club, ClubError, Inputs};
use amerikaner_replay::log::{Change, Hash, Mark, Status, Verdict};
use amerikaner_replay::paper::{HouseRules, Motion, Row};
use amerikaner_replay::store::{Filter, Instruction, Store, StoreError, Submission};
use amerikaner_replay::tournament::{Arrival, Evening, Pairing, Scoring, SigningKey, Terms};
use amerikaner_replay::verify::Options;
use amerikaner_replay::{Points, Seat, Seed};
use tempfile::TempDir;

use crate::evenings::ruling;
use crate::simulation::seeds;
use crate::steps::beside;

const NAME: &str = "cup";

#[test]
fn evenings_in_a_folder_survive_a_crash_at_every_write() {
    for seed in seeds(3) {
        let folder = TempDir::new().unwrap();
        Simulation::new(seed, folder.path().into(), Some(folder)).run();
    }
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn evenings_in_a_database_survive_every_step_being_sent_to_both_servers() {
    for seed in seeds(2) {
        Simulation::new(seed, crate::cluster::Database::new().url.into(), None).run();
    }
}

#[derive(Debug)]
enum Step {
    Open(Terms),
    CheckIn(Vec<Arrival>),
    Withdraw(String),
    NewLink(String),
    Timer,
    RollCall { is_final: bool },
    Draw(String),
    Instruct(String, Instruction),
    Move(String, Submission),
    Close,
}

impl Step {
    /// Whether it was carried out. Only a refusal may keep it from that.
    fn take(&self, club: &Club) -> bool {
        let desk = club.desk(NAME);
        let outcome = match self {
            Step::Open(terms) => {
                club.open_tournament(terms, Some(Seed::for_simulation(1))).map(drop)
            }
            Step::CheckIn(arrivals) => desk.check_in(arrivals).map(drop),
            Step::Withdraw(name) => desk.withdraw(name).map(drop),
            Step::NewLink(name) => desk.replace_link(name).map(drop),
            Step::Timer => desk.set_timer(Some(std::time::Duration::from_secs(60))).map(drop),
            Step::RollCall { is_final } => desk.roll_call(*is_final).map(drop),
            Step::Draw(dice) => desk.draw(dice, false).map(drop),
            Step::Instruct(id, instruction) => club.instruct(id, instruction).map(drop),
            Step::Move(id, submission) => club.submit(id, submission).map(drop),
            Step::Close => desk.close().map(drop),
        };
        match outcome {
            Ok(()) => true,
            Err(ClubError::Refused(_) | ClubError::Store(StoreError::Refused(_))) => false,
            // A closing at the other club can come between the club's check and the store's.
            Err(ClubError::Store(StoreError::TournamentClosed(_))) => false,
            Err(error) => panic!("{self:?}: {error}"),
        }
    }

    /// The others mean something new each time.
    fn is_safe_to_repeat(&self) -> bool {
        !matches!(self, Step::NewLink(_) | Step::Timer)
    }
}

struct Simulation {
    seed: Seed,
    draws: u64,
    location: PathBuf,
    clubs: [Club; 2],
    /// Dropped after the clubs, which close the store in it.
    folder: Option<TempDir>,
}

fn serve(location: &Path) -> [Club; 2] {
    let store = Store::open_or_create(location).unwrap();
    let key = || SigningKey::new("club", &Seed::for_simulation(2)).unwrap();
    [beside(&store, location), store].map(|store| Club::with_time(store, || 1).with_key(key()))
}

impl Simulation {
    fn new(seed: u64, location: PathBuf, folder: Option<TempDir>) -> Simulation {
        println!("seed {seed}");
        let (seed, clubs) = (Seed::for_simulation(seed), serve(&location));
        Simulation { seed, draws: 0, location, clubs, folder }
    }

    fn run(mut self) {
        let mut terms = Terms::new(NAME);
        terms.scoring = [Scoring::Duplicate, Scoring::Placement, Scoring::Points][self.below(3)];
        terms.pairing = [Pairing::Rotate, Pairing::Swiss][self.below(2)];
        if terms.scoring != Scoring::Duplicate && self.below(2) == 0 {
            terms.paper = Some(HouseRules::default());
        }
        assert!(self.step(Step::Open(terms)));
        let first = (0..6 + self.below(6)).map(|number| Arrival::named(format!("P{number}")));
        assert!(self.step(Step::CheckIn(first.collect())));
        for round in 0..2 + self.below(2) {
            self.end_tables();
            if self.below(2) == 0 {
                let is_final = self.below(4) == 0;
                self.step(Step::RollCall { is_final });
                self.wander(2);
            }
            let dice = || Step::Draw(format!("3516624{}", round + 1));
            if !self.step(dice()) {
                self.step(Step::RollCall { is_final: false });
                self.step(dice());
            }
            self.wander(8);
        }
        self.close_against_an_undoing();
        let head = self.state();
        self.wander(6);
        assert_eq!(self.state(), head, "a closed evening has changed");

        let file = tempfile::Builder::new().suffix(".amlog").tempfile().unwrap();
        self.clubs[0].desk(NAME).write_evidence(&file).unwrap();
        for path in [&self.location, file.path()] {
            let report = Inputs::find([path]).audit(Options::default(), None).unwrap();
            assert!(report.is_ok() && report.games > 0, "{report:?}");
        }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.draws += 1;
        let bytes = self.seed.derive("draw", self.draws).to_bytes();
        u32::from_le_bytes(*bytes.first_chunk().unwrap()) as usize % bound
    }

    fn evening(&self) -> Evening {
        self.clubs[0].desk(NAME).evening().unwrap()
    }

    /// The hashes of all that the store holds.
    fn state(&self) -> Vec<Hash> {
        let store = self.clubs[0].store();
        let games = store.list(&Filter::default(), None, usize::MAX).unwrap();
        let records = store.records().unwrap();
        records.iter().map(|it| it.hash()).chain(games.iter().map(|it| it.head)).collect()
    }

    fn running(&self) -> Vec<String> {
        let mut running = Filter::default();
        running.status = Some(Status::Running);
        let games = self.clubs[0].store().list(&running, None, usize::MAX).unwrap();
        games.into_iter().map(|game| game.id).collect()
    }

    fn end_tables(&mut self) {
        for id in self.running() {
            assert!(self.step(Step::Instruct(id, ruling(Verdict::End).into())));
        }
    }

    fn wander(&mut self, steps: usize) {
        for _ in 0..steps {
            let evening = self.evening();
            let member = evening.members()[self.below(evening.members().len())].name.clone();
            let tables = Vec::from_iter(evening.tables());
            let step = match self.below(10) {
                0 => Step::CheckIn(vec![Arrival::named(format!("P{}", self.below(14)))]),
                1 if evening.members().iter().filter(|it| it.present).count() > 3 => {
                    Step::Withdraw(member)
                }
                2 => Step::NewLink(member),
                _ if tables.is_empty() || self.below(12) == 0 => Step::Timer,
                _ => {
                    let recent = self.below(tables.len().min(4));
                    self.at_table(tables[tables.len() - 1 - recent].game.clone())
                }
            };
            self.step(step);
        }
    }

    fn at_table(&mut self, id: String) -> Step {
        let log = self.clubs[0].store().log(&id).unwrap();
        let (seats, command) = (log.players().len(), self.draws.to_string());
        let seat = Seat::new(self.below(seats)).unwrap();
        let change = match (self.below(8), log.sheet(), log.game().table().turn()) {
            (0, ..) => ruling(Verdict::Adjust { seat, points: Points::whole(-3) }),
            (1, ..) => {
                ruling([Verdict::End, Verdict::Void, Verdict::Absent { seat }][self.below(3)])
            }
            (2 | 3, ..) => ruling(Verdict::Undo { revision: log.revision().max(1) }),
            (_, Some(sheet), _) => {
                let number = sheet.lines().len() as u16 + 1;
                let motion = Motion::Round { number, row: Row::passed(seats) };
                let marks = [Mark::Propose { seat, motion }, Mark::Confirm { seat, motion }];
                Change::Sheet(marks[self.below(2)].clone())
            }
            (_, None, turn) => {
                let actions = log.game().legal().actions();
                let (seat, action) = (turn.unwrap_or_default(), actions[self.below(actions.len())]);
                return Step::Move(id, Submission::new(seat, action, log.revision(), command));
            }
        };
        let has_id = matches!(change, Change::Sheet(_)) || self.below(2) == 0;
        let mut instruction = Instruction::from(change);
        instruction.command_id = has_id.then_some(command);
        Step::Instruct(id, instruction)
    }

    /// Takes a step, has it torn by a crash, and takes it again at both clubs.
    fn step(&mut self, step: Step) -> bool {
        let (before, club) = (self.state(), self.below(2));
        let is_taken = step.take(&self.clubs[club]);
        let after = self.state();
        assert!(is_taken || after == before, "{step:?} was refused, and left something");
        let is_torn = self.folder.is_some() && after != before;
        if is_torn {
            self.tear_last_write();
            assert_eq!(self.state(), before, "a crash left a part of {step:?}");
        }
        if step.is_safe_to_repeat() {
            assert_eq!(self.at_once([&step, &step]), [is_taken; 2], "{step:?}");
        } else if is_torn {
            assert!(step.take(&self.clubs[1 - club]));
        }
        assert_eq!(self.state(), after, "repeating {step:?} gave something else");
        self.check_withholding();
        is_taken
    }

    /// A step of several writes would keep all but its last.
    fn tear_last_write(&mut self) {
        let (journal, remains) =
            (fs::read(self.location.join("journal")).unwrap(), TempDir::new().unwrap());
        let kept = journal.len() - 1 - self.below(60);
        fs::write(remains.path().join("journal"), &journal[..kept]).unwrap();
        (self.location, self.clubs) = (remains.path().into(), serve(remains.path()));
        self.folder = Some(remains);
    }

    fn at_once(&self, [first, second]: [&Step; 2]) -> [bool; 2] {
        std::thread::scope(|scope| {
            let second = scope.spawn(|| second.take(&self.clubs[1]));
            [first.take(&self.clubs[0]), second.join().unwrap()]
        })
    }

    /// The store's own reading of the evening must agree with the club's.
    fn check_withholding(&self) {
        let (evening, running, club) = (self.evening(), self.running(), &self.clubs[1]);
        assert_eq!(club.desk(NAME).evening().unwrap().head(), evening.head());
        for round in evening.rounds() {
            let id = &round.tables[0].game;
            let is_shared = club.store().log(id).unwrap().header().group().is_some();
            let is_playing = round.tables.iter().any(|table| running.contains(&table.game));
            let is_open = is_playing || club.may_resume(id).unwrap();
            assert_eq!(club.store().withholds(id).unwrap(), is_shared && is_open, "{id}");
        }
    }

    fn close_against_an_undoing(&mut self) {
        let last = self.running().pop();
        self.end_tables();
        if let Some(id) = last {
            let revision = self.clubs[0].store().log(&id).unwrap().revision();
            let undo = Step::Instruct(id, ruling(Verdict::Undo { revision }).into());
            let [is_closed, is_undone] = self.at_once([&Step::Close, &undo]);
            assert!(is_closed != is_undone && is_closed == self.running().is_empty());
            self.end_tables();
        }
        assert!(self.step(Step::Close));
    }
}
