use std::fmt;
use std::ops::{Add, AddAssign, Neg};

/// A score, exact to the quarter point (REGLER.md § 8).
///
/// ```
/// use amerikaner_replay::Points;
///
/// assert_eq!((Points::whole(12) + Points::from_quarters(2)).to_string(), "12.5");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(i32);

impl Points {
    /// No points.
    pub const ZERO: Points = Points(0);

    /// A whole number of points.
    pub const fn whole(points: i32) -> Points {
        Points(points.saturating_mul(4))
    }

    /// A number of quarter points.
    pub const fn from_quarters(quarters: i32) -> Points {
        Points(quarters)
    }

    /// The points that this number stands for, if it is a multiple of a quarter within range.
    pub fn from_f64(points: f64) -> Option<Points> {
        let quarters = points * 4.0;
        (f64::from(quarters as i32) == quarters).then_some(Points(quarters as i32))
    }

    /// The score in quarter points.
    pub const fn quarters(self) -> i32 {
        self.0
    }

    /// The score as a number. Quarters are exact in binary, so nothing is rounded.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / 4.0
    }
}

impl Add for Points {
    type Output = Points;

    fn add(self, other: Points) -> Points {
        Points(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Points {
    fn add_assign(&mut self, other: Points) {
        *self = *self + other;
    }
}

impl Neg for Points {
    type Output = Points;

    fn neg(self) -> Points {
        Points(self.0.saturating_neg())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(f)
    }
}

impl fmt::Debug for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
