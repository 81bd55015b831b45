use std::fmt;
use std::ops::{Deref, DerefMut};

pub(crate) const MAX_SEATS: usize = 6;

/// A place at the table, numbered clockwise from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(u8);

impl Seat {
    /// The seat with this number, if a table of six has it.
    pub const fn new(index: usize) -> Option<Seat> {
        if index < MAX_SEATS { Some(Seat(index as u8)) } else { None }
    }

    /// The seat's number.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The seats of a table of this size.
    pub(crate) fn all(seats: usize) -> impl DoubleEndedIterator<Item = Seat> + Clone {
        (0..seats as u8).map(Seat)
    }

    /// The seat `steps` places clockwise, for at most one turn of the table.
    #[inline]
    pub(crate) const fn after(self, steps: usize, seats: usize) -> Seat {
        let index = self.index() + steps;
        Seat(if index >= seats { index - seats } else { index } as u8)
    }

    /// How many places clockwise from `first` this seat is.
    #[inline]
    pub(crate) const fn counted_from(self, first: Seat, seats: usize) -> usize {
        self.after(seats - first.index(), seats).index()
    }

    /// This seat in a mask of seats.
    #[inline]
    pub(crate) const fn bit(self) -> u8 {
        1 << self.0
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One value for each seat of a table. It is used as a slice, indexed by [`Seat::index`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PerSeat<T> {
    values: [T; MAX_SEATS],
    seats: u8,
}

impl<T: Copy + Default> PerSeat<T> {
    pub(crate) fn new(seats: usize) -> PerSeat<T> {
        PerSeat { values: [T::default(); MAX_SEATS], seats: seats as u8 }
    }

    pub(crate) fn from_fn(seats: usize, mut value: impl FnMut(Seat) -> T) -> PerSeat<T> {
        let mut all = PerSeat::new(seats);
        Seat::all(seats).for_each(|seat| all.values[seat.index()] = value(seat));
        all
    }

    /// The values of all six seats; those that the table lacks have the default.
    #[inline]
    pub(crate) fn padded(&self) -> &[T; MAX_SEATS] {
        &self.values
    }
}

impl<T> Deref for PerSeat<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.values[..usize::from(self.seats)]
    }
}

impl<T> DerefMut for PerSeat<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values[..usize::from(self.seats)]
    }
}

impl<T: fmt::Debug> fmt::Debug for PerSeat<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}
