//! Which card to try first. The order changes the work, and never an answer.
//!
//! Each card is described by a few features, each a cell of a table, and scores the sum of their
//! weights. `fit.rs` fits the weights so that the card with the cheapest proof comes first.

use super::node::{LANE, Node, Trick, lowest_bit, shift_of};

/// The cells for one size of table. It is a power of two, so that indexing needs no check.
pub(super) const CELLS: usize = 1 << 16;
pub(super) type Weights = [u8; CELLS];

/// For three seats, for four, and for five and six. Each byte is signed.
static FITTED: &[u8; 3 * CELLS] = include_bytes!("order.bin");

pub(super) fn fitted(seats: usize) -> &'static Weights {
    &FITTED.as_chunks().0[seats.min(5) - 3]
}

/// Takes the features of the moves at one node.
pub(super) trait Sink {
    /// What the cards of one suit have in common.
    type Shared: Copy;

    fn share<const K: usize>(&self, cells: [usize; K]) -> Self::Shared;
    fn card<const K: usize>(&mut self, card: u64, shared: Self::Shared, cells: [usize; K]);
}

/// The cell for these values, each with the number of values that it can take.
macro_rules! cell {
    ($table:ident $(, $value:expr => $count:expr)+) => {{
        const { assert!(1 $(* $count)+ <= $table.end - $table.start) };
        let mut index = 0;
        $(index = index * $count + $value as usize;)+
        $table.start + index
    }};
}

macro_rules! tables {
    ($start:expr;) => { const _: () = assert!($start <= CELLS); };
    ($start:expr; $name:ident: $size:expr, $($rest:tt)*) => {
        const $name: std::ops::Range<usize> = $start..$start + $size;
        tables!($name.end; $($rest)*);
    };
}

tables! { 0;
    LEAD_HONOURS: 6144, LEAD_LENGTHS: 6144, LEAD_RUFFS: 3072, LEAD_TRUMPS: 6144, LEAD_GOAL: 3072, LEAD_FIT: 3072,
    FOLLOW_TRICK: 11264, FOLLOW_HONOURS: 8192, FOLLOW_GOAL: 1024,
    RUFF_TRICK: 5632, RUFF_HONOURS: 2048, RUFF_GOAL: 1024,
    DISCARD_HONOURS: 3072, DISCARD_LENGTHS: 2048, DISCARD_CARD: 1024, DISCARD_LINK: 2048,
}

/// How many of a lane's first `bits` bits are set: a unary length, capped.
#[inline(always)]
fn count(lengths: u64, shift: u32, bits: u32) -> u32 {
    (lengths >> shift & ((1 << bits) - 1)).count_ones()
}

/// Which of four groups holds each of a suit's top cards, given two bits that tell the groups apart.
#[inline(always)]
fn owners([low, high]: [u64; 2], shift: u32, cards: u32) -> u64 {
    let mask = (1 << cards) - 1;
    (low >> shift & mask) | (high >> shift & mask) << cards
}

/// How many more tricks the mover's side needs, and how many it can lose, each up to four kinds.
#[inline(always)]
fn goal(need: i32, left: i32) -> i32 {
    (need - 1).min(3) * 4 + (left - need).min(3)
}

/// Some seats taken together.
#[derive(Clone, Copy)]
struct Group {
    cards: u64,
    longest: u64,
    /// The suits that one of them can ruff, in the bit of each top card.
    ruffs: u64,
}

impl Group {
    #[inline(always)]
    fn of<const N: usize>(node: &Node<N>, seats: u32) -> Group {
        let mut group = Group { cards: 0, longest: 0, ruffs: 0 };
        for seat in 0..N {
            let (member, lengths) =
                (u64::from(seats >> seat & 1).wrapping_neg(), node.lengths[seat]);
            group.cards |= node.hands[seat] & member;
            group.longest |= lengths & member;
            group.ruffs |= !lengths & member & (lengths & node.trumps & 1).wrapping_neg();
        }
        group
    }
}

#[inline(always)]
pub(super) fn leads<const N: usize>(
    node: &Node<N>,
    mut moves: u64,
    need: i32,
    sink: &mut impl Sink,
) {
    // An opponent who plays after every friend is worse to lead towards than one who plays before.
    let late_seats = u32::MAX << (node.friends.ilog2() + 1);
    let friend = Group::of(node, node.friends & !1);
    let (early, late) = (Group::of(node, !node.friends & !late_seats), Group::of(node, late_seats));
    let planes = [friend.cards | late.cards, early.cards | late.cards];
    let (own, enemy_longest) = (node.lengths[0], early.longest | late.longest);
    let has_trump = |lengths: u64| lengths & node.trumps & 1;
    let trump_holders =
        has_trump(friend.longest) * 4 + has_trump(early.longest) * 2 + has_trump(late.longest);
    let trump_length = |lengths: u64| count(lengths & node.trumps, 0, 3);
    let trump_lengths =
        trump_length(own) * 16 + trump_length(friend.longest) * 4 + trump_length(enemy_longest);
    let goal = goal(need, node.left);

    while moves != 0 {
        let shift = shift_of(moves);
        let mut cards = moves & LANE << shift;
        moves ^= cards;
        let kind = if node.trumps >> shift != 0 { 0 } else { 1 + has_trump(enemy_longest) };
        let length = |lengths: u64| count(lengths, shift, 3);
        let own_length = count(own >> 1, shift, 3);
        let ruffs = (friend.ruffs >> shift & 1) * 4
            + (early.ruffs >> shift & 1) * 2
            + (late.ruffs >> shift & 1);
        let (top_two, top_four) = (owners(planes, shift, 2), owners(planes, shift, 4));
        let shared = sink.share([
            cell!(LEAD_LENGTHS, kind => 3, own_length => 4, length(friend.longest) => 4, length(early.longest) => 4, length(late.longest) => 4, trump_holders => 8),
            cell!(LEAD_TRUMPS, kind == 0 => 2, owners(planes, 0, 2) & node.trumps => 16, trump_lengths => 64, (top_two & 4 == 0) as u64 + (top_two & 5 == 0) as u64 => 3),
        ]);
        let highest = lowest_bit(cards);
        while cards != 0 {
            let card = lowest_bit(cards);
            cards ^= card;
            let (place, is_lowest) = (card.trailing_zeros() - shift, cards == 0);
            let end = u32::from(card == highest) * 2 + u32::from(is_lowest);
            let in_run = (node.hands[0] & card << 1 != 0) as u32;
            sink.card(card, shared, [
                cell!(LEAD_HONOURS, kind => 3, top_four => 256, place.min(3) => 4, is_lowest => 2),
                cell!(LEAD_RUFFS, kind => 3, ruffs => 8, top_two => 16, end => 4, in_run => 2),
                cell!(LEAD_GOAL, kind => 3, goal => 16, top_two => 16, ruffs >= 4 => 2, is_lowest => 2),
                cell!(LEAD_FIT, kind => 3, top_two => 16, own_length => 4, length(friend.longest) => 4, length(enemy_longest >> 1).min(1) => 2, is_lowest => 2),
            ]);
        }
    }
}

/// The greater of two cards in a trick is the stronger. A discard has no strength.
#[inline(always)]
fn strength(cards: u64, led: u64, trumps: u64) -> u32 {
    let (following, ruffing) = (cards & led, cards & trumps);
    if following != 0 {
        64 - following.trailing_zeros() % 16 - 32
    } else {
        // With no trump this is 64 less 64.
        64 - ruffing.trailing_zeros()
    }
}

/// What the seat at `place` knows of the trick and of those who play after him.
struct Prospects {
    seating: u32,
    situation: u32,
    best: u32,
    enemy_best: u32,
    friend_wins: bool,
    later_friends: u64,
    later_enemies: u64,
}

impl Prospects {
    #[inline(always)]
    fn new<const N: usize>(node: &Node<N>, trick: &Trick, place: usize, side: u32) -> Prospects {
        let (mut friend_best, mut enemy_best, mut later_friends, mut later_enemies) = (0, 0, 0, 0);
        for seat in place + 1..N {
            let (hand, is_friend) = (node.hands[seat], u64::from(side >> seat & 1).wrapping_neg());
            let strongest = strength(hand, trick.led, node.trumps);
            friend_best = friend_best.max(strongest & is_friend as u32);
            enemy_best = enemy_best.max(strongest & !is_friend as u32);
            later_friends |= hand & is_friend;
            later_enemies |= hand & !is_friend;
        }
        let (best, friend_wins) =
            (strength(trick.best, trick.led, node.trumps), side >> trick.winner & 1 == 1);
        let (next, last) = (side >> (place + 1) & 1, side >> (N - 1) & 1);
        let seating =
            [0, 1 + next, 3 + next * 2 + last, 7 + next * 2 + last][(N - 1 - place).min(3)];
        let flags =
            [friend_wins, best > enemy_best, friend_best > best.max(enemy_best), enemy_best > 32];
        let situation = flags.iter().fold(0, |all, &flag| all * 2 + u32::from(flag));
        Prospects {
            seating,
            situation,
            best,
            enemy_best,
            friend_wins,
            later_friends,
            later_enemies,
        }
    }

    /// 0 if a card loses, 1 if it only beats the trick so far, 2 if it only beats what is to come, 3 if it wins.
    #[inline(always)]
    fn power(&self, strength: u32) -> u32 {
        u32::from(strength > self.best) + 2 * u32::from(strength > self.enemy_best)
    }
}

/// The moves of the seat at `place`, which is not the leader. `need` is the leader's side's.
#[inline(always)]
pub(super) fn replies<const N: usize>(
    node: &Node<N>,
    trick: &Trick,
    place: usize,
    moves: u64,
    need: i32,
    sink: &mut impl Sink,
) {
    let is_friend = node.friends >> place & 1 == 1;
    let side = if is_friend { node.friends } else { !node.friends };
    let goal = goal(if is_friend { need } else { node.left - need + 1 }, node.left);
    let prospects = Prospects::new(node, trick, place, side);
    if moves & trick.led != 0 {
        follows(node, trick, place, moves, goal, &prospects, sink);
    } else {
        let (friend, enemy) = (Group::of(node, side & !(1 << place)), Group::of(node, !side));
        ruffs(
            node,
            place,
            moves & node.trumps,
            goal,
            &prospects,
            [friend.cards, enemy.cards],
            sink,
        );
        discards(node, place, moves & !node.trumps, &friend, &enemy, sink);
    }
}

#[inline(always)]
fn follows<const N: usize>(
    node: &Node<N>,
    trick: &Trick,
    place: usize,
    mut moves: u64,
    goal: i32,
    prospects: &Prospects,
    sink: &mut impl Sink,
) {
    let shift = shift_of(moves);
    let earlier =
        node.all & !(prospects.later_friends | prospects.later_enemies | node.hands[place]);
    let top_four =
        owners([prospects.later_friends | earlier, prospects.later_enemies | earlier], shift, 4);
    let (shared, highest) = (sink.share([]), lowest_bit(moves));
    while moves != 0 {
        let card = lowest_bit(moves);
        moves ^= card;
        let rank = card.trailing_zeros() - shift;
        let (power, is_lowest) = (prospects.power(32 - rank), moves == 0);
        let is_cheapest = is_lowest | (prospects.power(32 - moves.trailing_zeros() % 16) != power);
        let forces_all = prospects.later_enemies & trick.led & !(card - 1) == 0;
        sink.card(card, shared, [
            cell!(FOLLOW_TRICK, prospects.seating => 11, prospects.situation => 16, power => 4, is_lowest => 2, is_cheapest => 2, forces_all => 2, card == highest => 2),
            cell!(FOLLOW_HONOURS, place == N - 1 => 2, top_four => 256, rank.min(3) => 4, is_lowest => 2, prospects.friend_wins => 2),
            cell!(FOLLOW_GOAL, goal => 16, power => 4, is_lowest => 2, prospects.friend_wins => 2, trick.led == node.trumps => 2, place == N - 1 => 2),
        ]);
    }
}

#[inline(always)]
fn ruffs<const N: usize>(
    node: &Node<N>,
    place: usize,
    mut moves: u64,
    goal: i32,
    prospects: &Prospects,
    planes: [u64; 2],
    sink: &mut impl Sink,
) {
    let (shared, length) = (sink.share([]), count(node.lengths[place] >> 1, 0, 3));
    while moves != 0 {
        let card = lowest_bit(moves);
        moves ^= card;
        let (power, is_lowest) = (prospects.power(64 - card.trailing_zeros()), moves == 0);
        let is_cheapest = is_lowest | (prospects.power(64 - moves.trailing_zeros()) != power);
        sink.card(card, shared, [
            cell!(RUFF_TRICK, prospects.seating => 11, prospects.situation => 16, power => 4, is_lowest => 2, is_cheapest => 2, planes[1] & LANE == 0 => 2),
            cell!(RUFF_HONOURS, owners(planes, 0, 3) => 64, length => 4, card.trailing_zeros().min(3) => 4, power == 3 => 2),
            cell!(RUFF_GOAL, goal => 16, prospects.situation >> 1 => 8, power => 4, is_lowest => 2),
        ]);
    }
}

#[inline(always)]
fn discards<const N: usize>(
    node: &Node<N>,
    place: usize,
    mut moves: u64,
    friend: &Group,
    enemy: &Group,
    sink: &mut impl Sink,
) {
    let own = node.lengths[place];
    let has_trump = |lengths: u64| lengths & node.trumps & 1;
    let trump_holders =
        has_trump(own) * 4 + has_trump(friend.longest) * 2 + has_trump(enemy.longest);
    while moves != 0 {
        let shift = shift_of(moves);
        let mut cards = moves & LANE << shift;
        moves ^= cards;
        let length = |lengths: u64| count(lengths, shift, 13) as i32;
        let (own_length, enemy_length, friend_length) =
            (length(own), length(enemy.longest), length(friend.longest));
        let (kept, surplus) =
            ((own_length - 1).min(3), (own_length - enemy_length).clamp(-1, 2) + 1);
        let planes = [friend.cards, enemy.cards];
        let shared = sink.share([
            cell!(DISCARD_HONOURS, owners(planes, shift, 3) => 64, kept => 4, surplus => 4, (own_length - friend_length).clamp(-1, 1) + 1 => 3),
            cell!(DISCARD_LENGTHS, trump_holders => 8, (own_length - 1).min(5) => 6, enemy_length.min(5) => 6, friend_length.min(5) => 6),
            cell!(DISCARD_LINK, trump_holders => 8, owners(planes, shift, 2) => 16, kept => 4, enemy_length.min(3) => 4),
        ]);
        while cards != 0 {
            let card = lowest_bit(cards);
            cards ^= card;
            let (above, below) = (
                count(enemy.cards & (card - 1), shift, 13),
                count(enemy.cards & !(card - 1), shift, 13),
            );
            let in_run = node.hands[place] & card << 1 != 0;
            sink.card(card, shared, [cell!(DISCARD_CARD, cards == 0 => 2, above.min(3) => 4, below.min(3) => 4, kept => 4, surplus => 4, in_run => 2)]);
        }
    }
}
