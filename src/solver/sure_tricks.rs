//! Answers without search, from tricks that nothing can take away. No rule here assumes that the
//! sides alternate.

use super::cpu::Cpu;
use super::node::{LANE, Node, Proof, TOPS, filled_lanes, lane_of, lowest_bit};

#[inline(always)]
pub(super) fn decide<const N: usize>(cpu: impl Cpu, node: &Node<N>, need: i32) -> Option<Proof> {
    let own_trumps =
        (0..N).fold(0, |cards, seat| cards | node.hands[seat] & node.if_friend(seat)) & node.trumps;
    let their_trumps = (node.all & node.trumps) ^ own_trumps;
    // No more can be cashed than the side's trumps, and the rest of the suits whose top card it has.
    let own = (0..N).fold(0, |cards, seat| cards | node.hands[seat] & node.if_friend(seat));
    let longest =
        (0..N).fold(0, |longest, seat| longest | node.lengths[seat] & node.if_friend(seat));
    let most = (longest & (((own & TOPS) * LANE) | node.trumps)).count_ones() as i32;
    if most >= need
        && let Some(ranks) = cash(cpu, node, need, their_trumps)
    {
        return Some(Proof::new(true, ranks));
    }
    let to_defeat = node.left - need + 1;
    if their_trumps.count_ones() as i32 >= to_defeat {
        for seat in 1..N {
            if let Some(ranks) =
                trump_tricks(cpu, node.hands[seat] & their_trumps, own_trumps, to_defeat)
            {
                return Some(Proof::new(false, ranks));
            }
        }
    }
    if to_defeat == 1 {
        guarded(node, own_trumps).map(|ranks| Proof::new(false, ranks))
    } else {
        None
    }
}

/// Whether an opponent must get a trick, because the leader's side runs out of winners first.
///
/// The side is granted a trick for each of its trumps and for each round of its side suits, but for
/// one suit, in which an opponent keeps the top card to the end. That must not be a suit that one of
/// the side can lead for another to ruff.
#[inline(always)]
fn guarded<const N: usize>(node: &Node<N>, own_trumps: u64) -> Option<u64> {
    let (mut own, mut longest, mut ruffed) = (0, 0, 0);
    for seat in 0..N {
        let friend = node.if_friend(seat);
        let has_trump = (node.lengths[seat] & node.trumps & 1).wrapping_neg() & friend;
        ruffed |= longest & has_trump
            | node.lengths[seat] & friend & u64::from(own & node.trumps != 0).wrapping_neg();
        own |= node.hands[seat] & friend;
        longest |= node.lengths[seat] & friend;
    }
    let longest = longest & !node.trumps;
    let winners = (own_trumps.count_ones() + longest.count_ones()) as i32;
    let mut guards = TOPS & !own & longest & !ruffed;
    while guards != 0 {
        let guard = lowest_bit(guards);
        if winners - ((longest & lane_of(guard)).count_ones() as i32) < node.left {
            return Some(guard);
        }
        guards ^= guard;
    }
    None
}

/// Each trump of one hand falls in a trick of its own, which only a higher trump of the other side
/// can take. So a hand's top n trumps win n tricks, less the enemy's trumps among them.
#[inline(always)]
fn trump_tricks(cpu: impl Cpu, held: u64, enemy: u64, wanted: i32) -> Option<u64> {
    let spare = held.count_ones() as i32 - wanted;
    if spare < 0 {
        return None;
    }
    if enemy.count_ones() as i32 <= spare {
        return Some(0);
    }
    let mut rest = held ^ cpu.first_bits(held, wanted as u32 - 1);
    for losses in 0..=spare as u32 {
        let card = lowest_bit(rest);
        if (enemy & (card - 1)).count_ones() <= losses {
            return Some(card);
        }
        rest ^= card;
    }
    None
}

/// The rounds of each suit that a hand wins from the top, in unary, and those that need rank to win.
#[inline(always)]
fn winners<const N: usize>(node: &Node<N>, seat: usize) -> (u64, u64) {
    let hand = node.hands[seat];
    let top_run = hand & !(hand + TOPS);
    let longest_other = (0..N)
        .fold(0, |longest, other| longest | if other == seat { 0 } else { node.lengths[other] });
    // When the others have run out, the small cards win too.
    let runs_the_suit = !filled_lanes(longest_other & !top_run);
    (top_run | node.lengths[seat] & runs_the_suit, top_run & longest_other)
}

/// One hand draws trumps from the top and cashes its side winners, then crosses to a friend's side
/// winners. The trumps that are left add their sure tricks.
#[inline(always)]
fn cash<const N: usize>(
    cpu: impl Cpu,
    node: &Node<N>,
    need: i32,
    their_trumps: u64,
) -> Option<u64> {
    let friend =
        if node.friends > 1 { (node.friends & !1).trailing_zeros() as usize % N } else { 0 };
    let friend_draws = node.hands[friend] & node.lengths[0] & node.trumps & 1 != 0;
    let (first, second) = if friend_draws { (friend, 0) } else { (0, friend) };
    let (first_rounds, first_ranks) = winners(node, first);
    let drawn = first_rounds & node.trumps;

    // An enemy with trumps left ruffs when he cannot follow. A friend with only trumps left must.
    let (mut unruffed, mut most) = (!node.trumps, node.left);
    for seat in 0..N {
        let trumps = node.lengths[seat] & node.trumps;
        let keeps_trumps = u64::from(trumps & !drawn != 0).wrapping_neg();
        unruffed &= node.lengths[seat] | !keeps_trumps | node.if_friend(seat);
        most = most.min(node.left - (trumps & !drawn & node.if_friend(seat)).count_ones() as i32);
    }
    let (second_rounds, second_ranks) = winners(node, second);
    // A suit that both could run is one that neither holds.
    let second_rounds = second_rounds & unruffed & !first_rounds;
    let entry = lowest_bit(second_rounds & node.lengths[first] & TOPS);
    let rounds = drawn | first_rounds & unruffed | if entry != 0 { second_rounds } else { 0 };
    let ranks = |rounds: u64| {
        rounds & (first_ranks | second_ranks) | if rounds & second_rounds != 0 { entry } else { 0 }
    };

    let cashed = most.min(rounds.count_ones() as i32);
    if cashed >= need {
        let own = rounds & !second_rounds;
        return Some(ranks(
            cpu.first_bits(if own.count_ones() as i32 >= need { own } else { rounds }, need as u32),
        ));
    }
    let wanted = need - cashed + drawn.count_ones() as i32;
    let sure =
        |seat: usize| trump_tricks(cpu, node.hands[seat] & node.trumps, their_trumps, wanted);
    let trump_ranks = match sure(first) {
        None if drawn == 0 => sure(second),
        found => found,
    };
    trump_ranks.map(|trump_ranks| trump_ranks | ranks(cpu.first_bits(rounds, cashed as u32)))
}
