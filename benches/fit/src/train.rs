//! Training one network, by Adam with weight decay and dropout.

use coppice_html::fitting::{HIDDEN, Network, Units, WEIGHT_STEP};
use fastrand::Rng;

pub struct Settings {
    pub steps: usize,
    pub batch: usize,
    pub rate: f32,
    pub decay: f32,
    /// The chance that a feature is left out of a row, so that no one of them is relied on.
    pub dropout: f32,
}

/// The features of one example that are not zero, by position.
pub type Row = Vec<(u16, f32)>;

/// Trains a network on `rows`, each drawn as often as its weight says. `errors` is given a row's
/// index and its outputs, and replaces them by the slope of the loss in each.
pub fn train(
    rows: &[(Row, f32)],
    (features, outputs): (usize, usize),
    settings: &Settings,
    errors: impl Fn(usize, &mut [f32]),
) -> Network {
    let mut random = Rng::with_seed(1);
    let mut noise = |count, size: f32| -> Vec<Units> {
        (0..count).map(|_| std::array::from_fn(|_| (random.f32() - 0.5) * size)).collect()
    };
    let mut network = Network { inputs: noise(features + 1, 0.2), outputs: noise(outputs, 0.8) };
    network.inputs[0] = [0.3; HIDDEN];
    let running = |sum: &mut f64, (_, weight): &(Row, f32)| {
        *sum += f64::from(*weight);
        Some(*sum)
    };
    let cumulative: Vec<f64> = rows.iter().scan(0.0, running).collect();

    let zeros = vec![[0.0; HIDDEN]; features + 1 + outputs];
    let (mut slopes, mut means, mut squares) = (zeros.clone(), zeros.clone(), zeros);
    let (mut row, mut results) = (Row::new(), vec![0.0; outputs]);
    for step in 0..settings.steps {
        for _ in 0..settings.batch {
            let drawn = random.f64() * cumulative[rows.len() - 1];
            let at = cumulative.partition_point(|&sum| sum < drawn);
            row.clear();
            let stays = rows[at].0.iter().filter(|_| random.f32() >= settings.dropout);
            row.extend(stays.map(|&(column, value)| (column, value / (1.0 - settings.dropout))));
            let units = network.units(&[(0, &row)]);
            (0..outputs).for_each(|output| results[output] = network.output(output, &units));
            errors(at, &mut results);

            let mut back = [0.0; HIDDEN];
            for (output, &error) in results.iter().enumerate() {
                add(&mut slopes[features + 1 + output], &units, error);
                add(&mut back, &network.outputs[output], error);
            }
            let back = std::array::from_fn(|unit| if units[unit] > 0.0 { back[unit] } else { 0.0 });
            add(&mut slopes[0], &back, 1.0);
            row.iter().for_each(|&(column, value)| {
                add(&mut slopes[1 + usize::from(column)], &back, value)
            });
        }

        let rate = settings.rate * (1.0 - step as f32 / settings.steps as f32);
        let warmth = 1.0 - 0.99f32.powi(step as i32 + 1);
        for (at, weights) in network.inputs.iter_mut().chain(&mut network.outputs).enumerate() {
            for unit in 0..HIDDEN {
                // Decay in the slope draws the weights of rare features to zero.
                let slope = std::mem::take(&mut slopes[at][unit]) / settings.batch as f32
                    + settings.decay * weights[unit];
                means[at][unit] += 0.1 * (slope - means[at][unit]);
                squares[at][unit] += 0.01 * (slope * slope - squares[at][unit]);
                weights[unit] -=
                    rate * means[at][unit] / ((squares[at][unit] / warmth).sqrt() + 1e-5);
            }
        }
    }
    // What is scored, and what the next network learns from, is what the table can hold.
    let weights = network.inputs.iter_mut().chain(&mut network.outputs).flatten();
    weights.for_each(|weight| *weight = (*weight / WEIGHT_STEP).round() * WEIGHT_STEP);
    network
}

fn add(sum: &mut Units, units: &Units, factor: f32) {
    sum.iter_mut().zip(units).for_each(|(sum, unit)| *sum += unit * factor);
}
