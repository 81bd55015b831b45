/// A measured mean.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean, or 0 if nothing was measured.
    pub mean: f64,
    /// Its standard error. That takes at least two independent samples.
    pub stderr: Option<f64>,
}

/// Exact sums over independent samples. Each is a total over observations that need not be
/// independent, such as the games of one seed.
#[derive(Default)]
pub(super) struct Samples {
    count: u32,
    totals: i128,
    sizes: i128,
    totals_squared: i128,
    sizes_squared: i128,
    products: i128,
}

impl Samples {
    pub(super) fn add(&mut self, total: i64, size: usize) {
        let (total, size) = (i128::from(total), size as i128);
        self.count += 1;
        self.totals += total;
        self.sizes += size;
        self.totals_squared += total * total;
        self.sizes_squared += size * size;
        self.products += total * size;
    }

    /// The mean of an observation.
    pub(super) fn estimate(&self) -> Estimate {
        let (count, size) = (f64::from(self.count), self.sizes.max(1) as f64);
        let mean = self.totals as f64 / size;
        // The sum over the samples of (total − mean × size)².
        let residuals = self.totals_squared as f64 - 2.0 * mean * self.products as f64
            + mean * mean * self.sizes_squared as f64;
        let stderr = || (residuals.max(0.0) * count / (count - 1.0)).sqrt() / size;
        Estimate { mean, stderr: (self.count > 1).then(stderr) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate(samples: &[(i64, usize)]) -> Estimate {
        let mut sums = Samples::default();
        samples.iter().for_each(|&(total, size)| sums.add(total, size));
        sums.estimate()
    }

    #[test]
    fn the_error_is_that_of_the_samples_and_not_of_their_observations() {
        assert_eq!(estimate(&[(1, 1), (5, 1)]), Estimate { mean: 3.0, stderr: Some(2.0) });
        assert_eq!(estimate(&[(4, 4), (20, 4)]), Estimate { mean: 3.0, stderr: Some(2.0) });
        assert_eq!(estimate(&[(2, 4), (1, 2)]), Estimate { mean: 0.5, stderr: Some(0.0) });
    }

    #[test]
    fn one_sample_has_no_error_to_show() {
        assert_eq!(estimate(&[(3, 4)]), Estimate { mean: 0.75, stderr: None });
    }
}
