use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use super::cards::Cards;
use super::figures::{self, Figures};
use super::people::{People, Who};
use super::{Analysis, Memory, Player, fair_play, skill};
use crate::engine::{Action, Game};
use crate::log::{GameLog, Hash, Origin, Status};
use crate::parallel;
use crate::review::deals::{Deal, deals};
use crate::rules::PerSeat;
use crate::tournament::{Evening, Ranking};

/// The games that are to be judged together.
pub struct League {
    pub(super) people: People,
    pub(super) games: Vec<Played>,
    /// The tables of present rounds, which an undoing could start again.
    present: HashSet<(Hash, String)>,
    cancelled: HashSet<Hash>,
    /// Each deal with its game's id, and with its players. A copy has at least one of them in common.
    taken: HashSet<(Hash, String)>,
    seen: HashSet<(Hash, Vec<Option<Who>>)>,
}

pub(super) struct Played {
    pub(super) id: String,
    began: Option<u64>,
    pub(super) deals: Vec<Seated>,
}

/// A whole deal, and who played it.
pub(super) struct Seated {
    pub(super) deal: Deal,
    pub(super) end: Game,
    key: Hash,
    /// Who made each move. The clock's are nobody's.
    pub(super) movers: Vec<Option<Who>>,
    /// Whose round each seat's is: the first who made a move there herself. So nobody can walk away from a contract.
    pub(super) seats: PerSeat<Option<Who>>,
}

/// A deal with all that is known of it.
#[derive(Clone, Copy)]
pub(super) struct Studied<'a> {
    /// Its place among the games, and its id.
    pub(super) game: (usize, &'a str),
    pub(super) seated: &'a Seated,
    pub(super) figures: &'a Figures,
}

fn actions_of(deal: &Deal) -> Vec<Action> {
    deal.acts.iter().map(|act| act.action).collect()
}

impl League {
    /// The players of these tournaments are known by the club's register, and all others by their names.
    pub fn new(evenings: &[(Evening, Ranking)]) -> League {
        let (mut present, mut cancelled) = (HashSet::new(), HashSet::new());
        for (evening, _) in evenings {
            let (commitment, tables) = (
                evening.opening().hash(),
                evening.present_round().into_iter().flat_map(|it| &it.tables),
            );
            present.extend(tables.map(|table| (commitment, table.game.clone())));
            cancelled.extend(evening.is_cancelled().then_some(commitment));
        }
        League {
            people: People::of(evenings),
            games: Vec::new(),
            present,
            cancelled,
            taken: HashSet::new(),
            seen: HashSet::new(),
        }
    }

    /// Takes the deals of a game that were played out or passed out, unless another copy of it has given them. It says false, and
    /// takes none, if the game does not count, or people may still play it. Of several copies, give the newest log first.
    pub fn add(&mut self, log: &GameLog) -> bool {
        let (status, commitment) = (log.status(), log.header().commitment());
        let may_go_on = (status == Status::Running && log.header().origin() == Origin::Live)
            || (log.is_suspended()
                && commitment.is_some_and(|it| self.present.contains(&(it, log.id().into()))));
        if may_go_on {
            return false;
        }
        let counts =
            status != Status::Voided && commitment.is_none_or(|it| !self.cancelled.contains(&it));
        let (outcome, mut known) = (log.outcome(), HashMap::new());
        let mut played = Played { id: log.id().into(), began: log.times().0, deals: Vec::new() };
        for deal in deals(log).into_iter().filter(|deal| deal.is_whole) {
            let (mut seats, mut movers, mut end) =
                (PerSeat::new(log.players().len()), Vec::new(), deal.start.clone());
            for act in &deal.acts {
                let is_absent = outcome.seats[act.seat.index()].is_absent && act.sitter.since == 0;
                let who = || (!is_absent).then(|| self.people.in_seat(log, act.seat, &act.sitter));
                let mover = known
                    .entry((act.seat, act.sitter.since))
                    .or_insert_with(who)
                    .filter(|_| !act.is_clocks);
                seats[act.seat.index()] = Option::or(seats[act.seat.index()], mover);
                movers.push(mover);
                end.advance(act.action).expect("a log holds only legal moves");
            }
            let key = figures::key(&deal.start, &actions_of(&deal));
            if self.taken.insert((key, played.id.clone()))
                && self.seen.insert((key, seats.to_vec()))
                && counts
            {
                played.deals.push(Seated { deal, end, key, movers, seats });
            }
        }
        if !played.deals.is_empty() {
            let place =
                self.games.partition_point(|it| (it.began, &it.id) <= (played.began, &played.id));
            self.games.insert(place, played);
        }
        counts
    }

    fn all(&self) -> impl Iterator<Item = &Seated> {
        self.games.iter().flat_map(|game| &game.deals)
    }

    /// How often [`League::analyze`] will call its `progress`.
    pub fn deal_count(&self) -> usize {
        self.all().count()
    }

    /// Works out deals until `goes_on` says no, and gives the number that the memory then has.
    pub fn prepare(&self, memory: &Memory, goes_on: &(dyn Fn() -> bool + Sync)) -> usize {
        let has = |it: &Seated| {
            memory.recall(it.key).or_else(|| goes_on().then(|| it.figures(memory))).is_some()
        };
        parallel::map(self.all().collect(), has).into_iter().filter(|&has| has).count()
    }

    pub(super) fn study<T>(
        &self,
        memory: &Memory,
        progress: &(dyn Fn() + Sync),
        read: impl FnOnce(&[Studied<'_>]) -> T,
    ) -> T {
        let figures = parallel::map(self.all().collect(), |it| (it.figures(memory), progress()).0);
        let deals =
            self.games.iter().enumerate().flat_map(|(place, game)| {
                game.deals.iter().map(move |it| ((place, &*game.id), it))
            });
        read(&Vec::from_iter(deals.zip(&figures).map(|((game, seated), figures)| Studied {
            game,
            seated,
            figures,
        })))
    }

    /// It takes about a tenth of a second for each deal that the memory lacks, on all cores.
    pub fn analyze(&self, memory: &Memory, progress: &(dyn Fn() + Sync)) -> Analysis {
        self.study(memory, progress, |deals| {
            let names = self.people.names();
            let skills = skill::of_each(deals, names.len());
            let (suspicions, fair_play) = fair_play::test(deals, &names);
            let cards = Cards::of_each(deals, names.len());
            let each = names.into_iter().zip(skills).zip(cards).zip(suspicions);
            let mut players =
                Vec::from_iter(each.filter_map(|((((name, id), skill), cards), own)| {
                    let flagged = own.signal == super::Signal::Look
                        || fair_play.pairs.iter().any(|it| it.names.contains(&name));
                    Some(Player { name, id, skill: skill?, cards, flagged, fair_play: own })
                }));
            players.sort_by(|a, b| {
                b.skill.skill.total_cmp(&a.skill.skill).then_with(|| a.name.cmp(&b.name))
            });
            let rounds = deals.iter().filter(|it| it.seated.result().is_some()).count();
            Analysis { games: self.games.len(), rounds, players, fair_play }
        })
    }
}

impl Seated {
    fn figures(&self, memory: &Memory) -> Arc<Figures> {
        memory.recall(self.key).unwrap_or_else(|| {
            memory.keep(self.key, Figures::of(&self.deal.start, &actions_of(&self.deal)))
        })
    }

    /// None if all passed.
    pub(super) fn result(&self) -> Option<crate::RoundResult> {
        self.end.table().result()
    }
}

impl fmt::Debug for League {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("League").field("games", &self.games.len()).finish_non_exhaustive()
    }
}
