//! Measures how far two sets of numbers lie apart.

use std::fmt;

/// Rarer choices are never taken, and their logarithms say little.
const LEAST_CHANCE: f32 = 1e-4;

#[derive(Default)]
pub struct Gap {
    differences: Vec<f32>,
    rows: usize,
    same_top: usize,
}

impl Gap {
    /// Compares logarithms, which are the logits but for a constant.
    pub fn add_chances(&mut self, ours: &[Vec<f32>], reference: &[Vec<f32>]) {
        assert_eq!(ours.len(), reference.len());
        for (ours, reference) in ours.iter().zip(reference) {
            self.add_row(ours, reference, |chance| chance.max(LEAST_CHANCE).ln());
        }
    }

    /// Compares the chances of yes or no as distributions over both.
    pub fn add_verdicts(&mut self, ours: &[f32], reference: &[f32]) {
        let both =
            |chances: &[f32]| Vec::from_iter(chances.iter().map(|&yes| vec![yes, 1.0 - yes]));
        self.add_chances(&both(ours), &both(reference));
    }

    pub fn add_values(&mut self, ours: &[f32], reference: &[f32]) {
        self.add_row(ours, reference, |value| value);
    }

    fn add_row(&mut self, ours: &[f32], reference: &[f32], scale: fn(f32) -> f32) {
        assert_eq!(ours.len(), reference.len());
        assert!(ours.iter().chain(reference).all(|value| value.is_finite()));
        // Those that are both at the floor would flatter the mean.
        let pairs = ours.iter().zip(reference).map(|(&a, &b)| (scale(a), scale(b)));
        let above_floor = pairs.filter(|&pair| pair != (scale(0.0), scale(0.0)));
        self.differences.extend(above_floor.map(|(a, b)| (a - b).abs()));

        let top = |row: &[f32]| (0..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b]));
        self.rows += 1;
        self.same_top += usize::from(top(ours) == top(reference));
    }

    pub fn mean(&self) -> f32 {
        self.differences.iter().sum::<f32>() / self.differences.len() as f32
    }

    pub fn worst(&self) -> f32 {
        self.differences.iter().copied().fold(0.0, f32::max)
    }

    /// The share of rows whose largest number is in the same place.
    pub fn agreement(&self) -> f32 {
        self.same_top as f32 / self.rows as f32
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mean, worst, percent) = (self.mean(), self.worst(), 100.0 * self.agreement());
        write!(f, "mean {mean:.5}, worst {worst:.5}, same top in {percent:.1}% of {}", self.rows)
    }
}
