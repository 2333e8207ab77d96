//! A neural network with one hidden layer, and the text in which its weights are stored.

/// How many units the hidden layer has.
pub const HIDDEN: usize = 16;

/// One number for each hidden unit.
pub type Units = [f32; HIDDEN];

/// A stored weight is a whole number of these.
pub const WEIGHT_STEP: f32 = 0.01;

/// Each hidden unit is the sum of its weighted features, or zero if that is negative. Each output
/// is a weighted sum of the units.
#[derive(Clone, Debug, Default)]
pub struct Network {
    /// What each feature adds to the units. The first row is added whatever the features are.
    pub inputs: Vec<Units>,
    /// The weights of the units in each output.
    pub outputs: Vec<Units>,
}

impl Network {
    /// Reads the network called `name` from lines of `network row weight…`.
    pub(super) fn parse(table: &str, name: &str) -> Network {
        let mut network = Network::default();
        for line in table.lines() {
            let mut words = line.split_ascii_whitespace();
            let rows = match (words.next(), words.next()) {
                (Some(own), Some(row)) if own == name && row.starts_with("output.") => {
                    &mut network.outputs
                }
                (Some(own), _) if own == name => &mut network.inputs,
                _ => continue,
            };
            let mut weights = words.filter_map(|word| word.parse::<i16>().ok());
            rows.push(std::array::from_fn(|_| {
                f32::from(weights.next().unwrap_or(0)) * WEIGHT_STEP
            }));
        }
        network
    }

    /// The hidden units for a row of features, which may come in several parts. Each part gives
    /// the position that its features count from.
    #[inline]
    pub fn units(&self, parts: &[(usize, &[(u16, f32)])]) -> Units {
        let mut units = self.inputs.first().copied().unwrap_or_default();
        for &(start, features) in parts {
            let rows = self.inputs.get(1 + start..).unwrap_or_default();
            for &(column, value) in features {
                let Some(weights) = rows.get(usize::from(column)) else { continue };
                for (unit, weight) in units.iter_mut().zip(weights) {
                    *unit += weight * value;
                }
            }
        }
        units.map(|unit| unit.max(0.0))
    }

    /// The output at `index`, as the logarithm of odds.
    #[inline]
    pub fn output(&self, index: usize, units: &Units) -> f32 {
        self.outputs
            .get(index)
            .map_or(0.0, |weights| weights.iter().zip(units).map(|(a, b)| a * b).sum())
    }
}

/// The probability with these logarithmic odds.
#[inline]
pub fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
