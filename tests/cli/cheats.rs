//! Honest players and cheats, and their games. The benchmark of `analyze` uses them too.

use amerikaner_replay::bots::Bot;
use amerikaner_replay::log::{GameLog, Header, Player, Setup};
use amerikaner_replay::solver::{Layout, Position, Solver};
use amerikaner_replay::{Action, Bid, Card, CardSet, Deals, Game, Phase, Rules, Seat, Seed};

/// How a player chooses her cards. Her bot does all else.
#[derive(Clone, Copy, PartialEq)]
pub enum Habit {
    Honest,
    /// One card in six is drawn at random.
    Noisy,
    /// At one turn in so many she sees every hand, and plays the lowest of the best cards.
    Looks(u64),
    /// She always sees every hand, and keeps her bot's card if it is among the best.
    Hides,
    /// She sees the hand of this seat.
    Shares(usize),
}

struct Dice(Seed, u64);

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        self.1 += 1;
        u64::from_le_bytes(*self.0.derive("dice", self.1).to_bytes().first_chunk().unwrap()) % bound
    }
}

fn setup(seed: Seed, rounds: u16) -> Setup {
    let mut switches = Rules::STANDARD.switches();
    switches.rounds = Some(rounds);
    Setup::new(
        format!("g-{:.12}", seed.reveal()),
        Rules::new(switches).unwrap(),
        Deals::Seeded(seed),
    )
}

/// The moves of a game at four seats.
pub fn play(seed: Seed, rounds: u16, seats: [(&str, Habit); 4]) -> Vec<Action> {
    let mut game = GameLog::new(Header::simulated(setup(seed, rounds))).unwrap().first_state();
    let (bots, mut dice) = (seats.map(|(bot, _)| bot.parse::<Bot>().unwrap()), Dice(seed, 0));
    let (mut solver, mut actions) = (Solver::new(), Vec::new());
    while game.table().phase() != Phase::Finished {
        let action = game.table().turn().map_or(Action::Next, |seat| {
            let key = seed.derive("seat", seat.index() as u64);
            match bots[seat.index()].decide(&game.view(seat), &key).unwrap().action {
                Action::Play { card, .. } => Action::Play {
                    seat,
                    card: choose(&game, card, seats[seat.index()].1, &mut solver, &mut dice),
                },
                other => other,
            }
        });
        game.advance(action).unwrap();
        actions.push(action);
    }
    actions
}

/// The same game under these names.
pub fn log_of(seed: Seed, rounds: u16, actions: &[Action], names: [String; 4]) -> GameLog {
    let mut setup = setup(seed, rounds);
    setup.players = names.map(Player::named).into();
    let mut log = GameLog::new(Header::simulated(setup)).unwrap();
    actions.iter().for_each(|&action| drop(log.append(&action.into()).unwrap()));
    log
}

fn choose(game: &Game, usual: Card, habit: Habit, solver: &mut Solver, dice: &mut Dice) -> Card {
    let seat = game.table().turn().unwrap();
    let legal = Vec::from_iter(game.view(seat).legal_cards());
    let deals = match habit {
        _ if legal.len() == 1 => return usual,
        Habit::Noisy if dice.below(6) == 0 => {
            return legal[dice.below(legal.len() as u64) as usize];
        }
        Habit::Looks(turns) if dice.below(turns) == 0 => vec![game.hands().to_vec()],
        Habit::Hides => vec![game.hands().to_vec()],
        Habit::Shares(mate) => (0..8).map(|_| redealt(game, [seat.index(), mate], dice)).collect(),
        _ => return usual,
    };
    let mut sums = vec![0; legal.len()];
    for hands in deals {
        let layout = layout(game, hands);
        let sign = if layout.team.contains(&seat) { 1 } else { -1 };
        solver.clear();
        let values = solver.cards(&Position::new(&layout).unwrap()).unwrap();
        sums.iter_mut().zip(values).for_each(|(sum, (_, tricks))| *sum += sign * tricks as i32);
    }
    let is_kept = |card: Card| card == usual && !matches!(habit, Habit::Looks(_));
    let best =
        legal.iter().zip(sums).max_by_key(|&(&card, sum)| (sum, is_kept(card), 14 - card.rank()));
    *best.unwrap().0
}

fn layout(game: &Game, hands: Vec<CardSet>) -> Layout {
    let (table, trick) = (game.table(), game.table().current_trick());
    let holds_call =
        |seat: &Seat| table.called().is_some_and(|card| hands[seat.index()].contains(card));
    let partner = table
        .partner()
        .or(table.rules().seats().find(holds_call))
        .filter(|_| table.contract().unwrap().bid != Bid::Solo);
    let mut layout = Layout::default();
    layout.team = [table.contract().unwrap().declarer].into_iter().chain(partner).collect();
    (layout.trump, layout.trick, layout.first_trick) =
        (table.trump(), trick.cards().into(), table.tricks_played() == 0);
    layout.leader = trick.plays().next().map_or(table.turn().unwrap(), |(seat, _)| seat);
    (layout.called, layout.hands) = (table.called().filter(|_| layout.first_trick), hands);
    layout
}

/// The hands, with the cards that these seats have not seen stirred until little is left of the real deal.
fn redealt(game: &Game, seen: [usize; 2], dice: &mut Dice) -> Vec<CardSet> {
    let (table, mut holders) = (game.table(), game.hands().to_vec());
    holders.push(game.face_down());
    let mut lacks = [CardSet::EMPTY; 5];
    for trick in table.tricks().map(|(trick, _)| trick).chain([table.current_trick()]) {
        for (seat, _) in trick.plays().filter(|(_, card)| card.suit() != trick.cards()[0].suit()) {
            lacks[seat.index()] |= CardSet::of_suit(trick.cards()[0].suit());
        }
    }
    let declarer = table.contract().unwrap().declarer.index();
    [declarer, 4].into_iter().for_each(|it| lacks[it] |= CardSet::from_iter(table.called()));
    let unseen = (0..5).filter(|&it| !seen.contains(if it == 4 { &declarer } else { &it }));
    let mut cards =
        Vec::from_iter(unseen.flat_map(|it| holders[it].iter().map(move |card| (it, card))));
    for _ in 0..8 * cards.len() {
        let [a, b] = [(); 2].map(|()| dice.below(cards.len() as u64) as usize);
        let ((one, first), (other, second)) = (cards[a], cards[b]);
        if one != other && !lacks[one].contains(second) && !lacks[other].contains(first) {
            (holders[one], holders[other]) =
                ((holders[one] - first) | second, (holders[other] - second) | first);
            (cards[a].1, cards[b].1) = (second, first);
        }
    }
    holders[..4].into()
}
