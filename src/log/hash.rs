use std::fmt;
use std::str::FromStr;

use crate::deal::Seed;
use crate::engine::{Game, STATE_BYTES};

/// A BLAKE3 hash. It prints and parses as 64 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hash(pub(crate) [u8; 32]);

impl Hash {
    /// What comes before the first hash of a chain.
    pub(crate) const ZERO: Hash = Hash([0; 32]);

    pub(crate) fn of(bytes: &[u8]) -> Hash {
        Hash(*blake3::hash(bytes).as_bytes())
    }

    /// Half of the hash, for sets with an entry for each game.
    pub(crate) fn short(self) -> u128 {
        u128::from_le_bytes(*self.0.first_chunk().expect("a hash has 32 bytes"))
    }

    pub(crate) fn derive(self, purpose: &str, input: &[u8]) -> Hash {
        Hash(Seed::from_bytes(self.0).derive_from(purpose, input).to_bytes())
    }

    /// The hash of some bytes, with this one as its key.
    #[inline]
    pub(crate) fn keying(self, bytes: &[u8]) -> Hash {
        Hash(*blake3::keyed_hash(&self.0, bytes).as_bytes())
    }

    /// The hash's bytes.
    pub fn to_bytes(self) -> [u8; 32] {
        self.0
    }

    /// The next link of a game's chain. It is keyed so that a player who is shown a head cannot
    /// try hidden cards against it.
    #[inline]
    pub(crate) fn next(&self, key: &Seed, state: &Game, entry: &[u8]) -> Hash {
        let mut link = Link::EMPTY;
        link.set(self, state, entry);
        link.hash(key)
    }
}

/// The links that are hashed at once.
pub(super) const LANES: usize = 8;
const FIXED: usize = 32 + STATE_BYTES;
/// Two blocks of BLAKE3 hold a move, and four a signed one with its notes.
const SHORT: usize = 128;
const LONG: usize = 256;

/// What goes into one hash of a chain. A reader knows every hash that is claimed, so it fills several and hashes them together.
#[derive(Clone, Copy)]
pub(super) struct Link<'a> {
    /// Zeros fill its last block.
    pub(super) input: [u8; LONG],
    pub(super) length: usize,
    /// An entry that is too long for `input`.
    tail: &'a [u8],
}

impl<'a> Link<'a> {
    pub(super) const EMPTY: Link<'a> = Link { input: [0; LONG], length: 0, tail: &[] };

    #[inline(always)]
    pub(super) fn set(&mut self, before: &Hash, state: &Game, entry: &'a [u8]) {
        self.input[..32].copy_from_slice(&before.0);
        state.write_state(self.input[32..].first_chunk_mut().expect("the state fits"));
        self.input[FIXED..SHORT].fill(0);
        (self.length, self.tail) = (FIXED + entry.len(), &[]);
        // A length that is known here needs no call.
        if let Ok(card) = <&[u8; 5]>::try_from(entry) {
            self.input[FIXED..FIXED + 5].copy_from_slice(card);
        } else if self.length <= LONG {
            self.input[SHORT..].fill(0);
            self.input[FIXED..self.length].copy_from_slice(entry);
        } else {
            (self.length, self.tail) = (FIXED, entry);
        }
    }

    #[inline]
    fn hash(&self, key: &Seed) -> Hash {
        let (key, input) = (key.to_bytes(), &self.input[..self.length]);
        let hash = match self.tail {
            [] => blake3::keyed_hash(&key, input),
            tail => blake3::Hasher::new_keyed(&key).update(input).update(tail).finalize(),
        };
        Hash(*hash.as_bytes())
    }

    /// The place of the first link that has another hash than is claimed. There may be fewer claims than links.
    pub(super) fn first_false(
        links: &[Link<'_>; LANES],
        claimed: &[Hash],
        key: &Seed,
    ) -> Option<usize> {
        #[cfg(target_arch = "x86_64")]
        let hashes = super::lanes::hashes(&key.to_bytes(), links);
        #[cfg(not(target_arch = "x86_64"))]
        let hashes = None::<[Hash; LANES]>;
        (0..claimed.len()).find(|&place| match &hashes {
            Some(hashes) if links[place].tail.is_empty() => hashes[place] != claimed[place],
            _ => links[place].hash(key) != claimed[place],
        })
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Hash {
    type Err = super::Fault;

    fn from_str(text: &str) -> Result<Hash, super::Fault> {
        hex::FromHex::from_hex(text)
            .map(Hash)
            .map_err(|_| super::Fault::malformed("a hash is 64 hex digits"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::log::items::items;
    use crate::log::{Change, GameLog, Header, Setup};
    use crate::{Deal, Deals, Phase, Rules};

    #[test]
    fn links_that_are_hashed_together_agree_with_the_crate_at_every_length() {
        let (mut links, mut noise) = ([Link::EMPTY; LANES], [0; 4096]);
        blake3::Hasher::new().finalize_xof().fill(&mut noise);
        let game = Game::new(Rules::STANDARD, Deals::Original(1)).unwrap();
        let mut state = [0; STATE_BYTES];
        game.write_state(&mut state);
        for (length, own) in (0..300).flat_map(|length| (0..LANES).map(move |own| (length, own))) {
            let key = Seed::for_simulation((length * LANES + own) as u64);
            let mut claimed: [Hash; LANES] = std::array::from_fn(|lane| {
                let other = usize::from(key.to_bytes()[lane]) >> (length % 4);
                let entry =
                    &noise[length + 99 * lane..][..if lane == own { length } else { other }];
                let before = Hash::of(entry);
                links[lane].set(&before, &game, entry);
                Hash(key.to_bytes()).keying(&[&before.0[..], &state, entry].concat())
            });
            assert_eq!(Link::first_false(&links, &claimed, &key), None, "{length}");
            claimed[own].0[length % 32] ^= 1 << own;
            assert_eq!(Link::first_false(&links, &claimed, &key), Some(own));
            assert_eq!(Link::first_false(&links, &claimed[..own], &key), None);
        }
    }

    /// A game of two played rounds, with arbitrary moves.
    fn played(seats: u8, deals: Deals) -> GameLog {
        let mut switches = Rules::STANDARD.switches();
        (switches.seats, switches.rounds) = (seats, Some(2));
        let rules = Rules::new(switches).unwrap();
        let mut log = GameLog::new(Header::simulated(Setup::new("game", rules, deals))).unwrap();
        while log.game().table().phase() != Phase::Finished {
            let actions = log.game().legal().actions();
            let change = if actions.is_empty() {
                let hands =
                    Game::new(rules, Deals::Original(log.revision() as u32)).unwrap().hands();
                Change::Deal(Deal::new(&rules, &hands).unwrap())
            } else {
                Change::Action(actions[usize::from(log.head().0[0]) % actions.len()])
            };
            log.append(&change.into()).unwrap();
        }
        log
    }

    /// The head after the rest of the log is folded onto a state that was saved at `revision`.
    fn head_from(log: &GameLog, revision: usize, saved: &Value) -> Hash {
        let mut game: Game = serde_json::from_value(saved.clone()).unwrap();
        let rest = log.entries().zip(items(log.body()).skip(1)).skip(revision);
        rest.fold(log.head_at(revision as u64).unwrap(), |head, ((entry, _), (bytes, _))| {
            (game, _) = match entry.change {
                Change::Deal(deal) => game.deal(&deal).unwrap(),
                _ => game.apply(entry.action().unwrap()).unwrap(),
            };
            head.next(&log.header().key, &game, bytes)
        })
    }

    #[test]
    fn folding_on_from_any_saved_state_gives_the_same_head() {
        let sources = [Deals::Seeded(Seed::for_simulation(1)), Deals::Original(1), Deals::Given];
        for log in (3..=6).flat_map(|seats| sources.map(|deals| played(seats, deals))) {
            for (revision, step) in log.steps().enumerate() {
                let mut saved = serde_json::to_value(&step.before).unwrap();
                assert_eq!(head_from(&log, revision, &saved), log.head());
                saved["budhistorikk"].take();
                assert_eq!(head_from(&log, revision, &saved), log.head());
            }
        }
    }

    #[test]
    fn folding_on_from_a_changed_state_gives_another_head() {
        let log = played(4, Deals::Original(1));
        let step = log
            .steps()
            .find(|step| step.after.table().round() > 0 && step.after.table().rounds_played() > 0)
            .unwrap();
        let mut saved = serde_json::to_value(&step.after).unwrap();
        saved["totalPoeng"][0] = 0.25.into();
        assert_ne!(head_from(&log, step.revision as usize, &saved), log.head());
    }
}
