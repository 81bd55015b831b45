//! The table of proofs. Nodes of one shape share a chain of patterns, and a pattern names only the
//! owners of the ranks that mattered, so one proof serves many nodes. Keys are exact, never hashes.

use super::cpu::Cpu;
use super::node::{Node, Proof, TOPS};

/// A bound below this says "at least so many tricks", and one from here up "at most".
const AT_MOST: u8 = 32;
/// The bound of an unused pattern, which answers no need.
const UNUSED: u8 = 127;
const FIRST_SLOTS: usize = 1 << 10;

/// Eight patterns, laid out to be compared at once.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Block {
    /// Bits 0 and 1 of the seat that holds each of the top eight cards of each suit.
    pub(super) owners: [[u32; 8]; 2],
    /// The cards whose owners matter.
    pub(super) masks: [u32; 8],
    pub(super) bounds: [u8; 8],
    /// The older block of the chain, or 0.
    next: u32,
    /// The block's place in `extras`, or 0 while none of its patterns needs one.
    extra: u32,
    used: u32,
}

/// What a block has no room for, and few patterns need.
#[derive(Clone, Copy, Default, PartialEq)]
struct Extra {
    /// The cards whose owners matter, from the ninth of each suit down, with their owners' bits 0 and 1.
    low_mask: u32,
    low_owners: [u32; 2],
    /// Bit 2 of the owners of the top cards and of the low ones, at tables of five and six.
    far_owners: [u32; 2],
}

const EMPTY: Block =
    Block { owners: [[0; 8]; 2], masks: [0; 8], bounds: [UNUSED; 8], next: 0, extra: 0, used: 0 };

/// A shape, with the sides, the number of seats and whether there is trump.
#[derive(Clone, Copy, Default)]
struct Slot {
    low: u64,
    /// The rest of the key in 40 bits, then the newest block in 24. Zero in a free slot.
    high: u64,
}

const BLOCK_BITS: u32 = 24;

impl Slot {
    #[inline(always)]
    fn block(self) -> usize {
        (self.high & ((1 << BLOCK_BITS) - 1)) as usize
    }
}

/// A node as the table knows it.
#[derive(Clone, Copy)]
pub(super) struct Key {
    slot: Slot,
    owners: [u32; 2],
}

/// The cards whose seats have this bit set.
#[inline(always)]
fn owners<const N: usize>(node: &Node<N>, bit: usize) -> u64 {
    (0..N).filter(|seat| seat >> bit & 1 == 1).fold(0, |cards, seat| cards | node.hands[seat])
}

impl Extra {
    #[inline(always)]
    fn of<const N: usize>(cpu: impl Cpu, node: &Node<N>, ranks: u64) -> Extra {
        let far = owners(node, 2) & ranks;
        Extra {
            low_mask: cpu.top_bytes(ranks >> 8),
            low_owners: [
                cpu.top_bytes((owners(node, 0) & ranks) >> 8),
                cpu.top_bytes((owners(node, 1) & ranks) >> 8),
            ],
            far_owners: [cpu.top_bytes(far), cpu.top_bytes(far >> 8)],
        }
    }
}

impl Key {
    #[inline(always)]
    pub(super) fn of<const N: usize>(cpu: impl Cpu, node: &Node<N>, need: i32) -> Key {
        let context = u64::from(node.friends >> 1) | (node.trumps & 1) << 5 | (N as u64 - 3) << 6;
        let far_shape = match N {
            // Three seats have few shapes, whose chains grow so long that it pays to split them by the need.
            3 => need as u64,
            4 => 0,
            _ => (node.shape >> 64) as u64,
        };
        let slot = Slot { low: node.shape as u64, high: (far_shape << 8 | context) << BLOCK_BITS };
        Key { slot, owners: [cpu.top_bytes(owners(node, 0)), cpu.top_bytes(owners(node, 1))] }
    }
}

pub(super) struct Table {
    slots: Vec<Slot>,
    shapes: usize,
    /// Block 0 is never used, so that 0 can mean none. The room for all is reserved at once: the system
    /// gives memory only as it is touched, and growing would copy it all.
    blocks: Vec<Block>,
    /// Place 0 asks for nothing, and stands for every block that has no extras.
    extras: Vec<[Extra; 8]>,
    most_blocks: usize,
}

impl Table {
    /// A block, its extras, and its share of the slots while they are being doubled.
    const BYTES_PER_BLOCK: usize =
        size_of::<Block>() + size_of::<[Extra; 8]>() + 6 * size_of::<Slot>();

    pub(super) fn new(bytes: usize) -> Table {
        let most_blocks =
            (bytes / Table::BYTES_PER_BLOCK).clamp(FIRST_SLOTS / 8, (1 << BLOCK_BITS) - 1);
        let mut table = Table {
            slots: Vec::new(),
            shapes: 0,
            blocks: Vec::with_capacity(most_blocks),
            extras: Vec::new(),
            most_blocks,
        };
        table.clear();
        table
    }

    pub(super) fn clear(&mut self) {
        // The next position is likely to need about as many slots as this one did.
        let slots = self.shapes.next_power_of_two().max(FIRST_SLOTS);
        self.slots.clear();
        self.slots.resize(slots, Slot::default());
        self.blocks.clear();
        self.blocks.push(EMPTY);
        self.extras.clear();
        self.extras.push(Default::default());
        self.shapes = 0;
    }

    #[cfg(test)]
    pub(super) fn bytes(&self) -> usize {
        self.slots.capacity() * size_of::<Slot>()
            + self.blocks.len() * size_of::<Block>()
            + self.extras.capacity() * size_of::<[Extra; 8]>()
    }

    /// The slot that has this key, or the free one where it belongs.
    #[inline(always)]
    fn place(&self, key: Slot) -> usize {
        let mixed = (key.low ^ (key.high >> BLOCK_BITS).wrapping_mul(0xD6E8_FEB8_6659_FD93))
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mut at = (mixed >> (64 - self.slots.len().trailing_zeros())) as usize;
        loop {
            let slot = self.slots[at];
            if ((slot.low ^ key.low) | (slot.high ^ key.high) >> BLOCK_BITS == 0) | (slot.high == 0)
            {
                return at;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    pub(super) fn find<const N: usize>(
        &self,
        cpu: impl Cpu,
        node: &Node<N>,
        key: &Key,

        need: i32,
    ) -> Option<Proof> {
        let mut at = self.slots[self.place(key.slot)].block();
        while at != 0 {
            let block = &self.blocks[at];
            let mut found = cpu.matches(block, key.owners, need as u8);
            while found != 0 {
                let pattern = found.ilog2() as usize & 7;
                let (made, top) =
                    (block.bounds[pattern] < AT_MOST, cpu.top_cards(block.masks[pattern]));
                if N <= 4 && block.extra == 0 {
                    return Some(Proof::new(made, top));
                }
                let extra = &self.extras[block.extra as usize][pattern];
                let ranks = top | cpu.top_cards(extra.low_mask) << 8;
                if Extra::of(cpu, node, ranks) == *extra {
                    return Some(Proof::new(made, ranks));
                }
                found ^= 1 << pattern;
            }
            at = block.next as usize;
        }
        None
    }

    #[inline(always)]
    pub(super) fn store<const N: usize>(
        &mut self,
        cpu: impl Cpu,
        node: &Node<N>,
        key: &Key,
        need: i32,
        proof: Proof,
    ) {
        // Every card above one that matters, matters.
        let mut ranks = proof.ranks();
        for shift in [1, 2, 4, 8] {
            ranks |= (ranks >> shift) & ((0x1FFF >> shift) * TOPS);
        }

        if self.blocks.len() >= self.most_blocks || 2 * self.shapes >= self.slots.len() {
            self.make_room();
        }
        let place = self.place(key.slot);
        let mut at = self.slots[place].block();
        if at == 0 || self.blocks[at].used == 8 {
            self.shapes += usize::from(at == 0);
            self.blocks.push(Block { next: at as u32, ..EMPTY });
            at = self.blocks.len() - 1;
            self.slots[place] = Slot { high: key.slot.high | at as u64, ..key.slot };
        }
        let block = &mut self.blocks[at];
        let pattern = block.used as usize & 7;
        block.used += 1;
        (block.owners[0][pattern], block.owners[1][pattern]) = (key.owners[0], key.owners[1]);
        block.masks[pattern] = cpu.top_bytes(ranks);
        block.bounds[pattern] = if proof.made() { need as u8 } else { AT_MOST + need as u8 - 1 };
        let extra = Extra::of(cpu, node, ranks);
        if extra != Extra::default() {
            if block.extra == 0 {
                block.extra = self.extras.len() as u32;
                if self.extras.len() == self.extras.capacity() {
                    self.extras
                        .reserve_exact(self.extras.len().min(self.most_blocks - self.extras.len()));
                }
                self.extras.push(Default::default());
            }
            self.extras[block.extra as usize][pattern] = extra;
        }
    }

    /// Grows up to the cap, and then starts afresh.
    #[cold]
    fn make_room(&mut self) {
        if self.blocks.len() >= self.most_blocks {
            self.clear();
        }
        if 2 * self.shapes >= self.slots.len() {
            let doubled = vec![Slot::default(); 2 * self.slots.len()];
            for slot in std::mem::replace(&mut self.slots, doubled)
                .into_iter()
                .filter(|slot| slot.high != 0)
            {
                let place = self.place(slot);
                self.slots[place] = slot;
            }
        }
    }
}
