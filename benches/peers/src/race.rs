//! Timing that survives a noisy machine.
//!
//! The speed of a shared machine can halve from one second to the next. So the contenders run in
//! turn on each input, each keeps its best time for that input over several rounds, and those times
//! are summed.

use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 9;

type Run<'a, I> = Box<dyn FnMut(&I) + 'a>;

pub struct Race<'a, I> {
    inputs: &'a [I],
    contenders: Vec<(&'static str, u32, Run<'a, I>)>,
}

impl<'a, I> Race<'a, I> {
    pub fn new(inputs: &'a [I]) -> Self {
        Race { inputs, contenders: Vec::new() }
    }

    /// Adds a contender, whose time includes dropping its result. The first is the yardstick.
    pub fn add<T>(self, name: &'static str, run: impl FnMut(&I) -> T + 'a) -> Self {
        self.add_scaled(name, 1, run)
    }

    /// Adds a slow contender that does one `scale`th of the work, and whose time is scaled up.
    pub fn add_scaled<T>(
        mut self,
        name: &'static str,
        scale: u32,
        mut run: impl FnMut(&I) -> T + 'a,
    ) -> Self {
        self.contenders.push((
            name,
            scale,
            Box::new(move |input| drop(black_box(run(black_box(input))))),
        ));
        self
    }

    /// Prints each contender's throughput, given the bytes of all inputs.
    pub fn report_throughput(self, bytes: usize) {
        self.report(|time| format!("{:.0} MB/s", bytes as f64 / 1e6 / time.as_secs_f64()));
    }

    /// Prints each contender's time for one of the `operations` that it does over all inputs.
    pub fn report_latency(self, operations: usize) {
        self.report(|time| format!("{:.2} µs", time.as_secs_f64() * 1e6 / operations as f64));
    }

    fn report(mut self, describe: impl Fn(Duration) -> String) {
        let mut totals = vec![Duration::ZERO; self.contenders.len()];
        for input in self.inputs {
            let mut best = vec![Duration::MAX; totals.len()];
            for _ in 0..ROUNDS {
                for ((_, scale, run), best) in self.contenders.iter_mut().zip(&mut best) {
                    let start = Instant::now();
                    run(input);
                    *best = (start.elapsed() * *scale).min(*best);
                }
            }
            totals.iter_mut().zip(best).for_each(|(total, best)| *total += best);
        }
        for ((name, ..), total) in self.contenders.iter().zip(&totals) {
            row(
                name,
                format!("{:>12} {:>8.2}×", describe(*total), totals[0].div_duration_f64(*total)),
            );
        }
    }
}

/// Prints one line of results.
pub fn row(name: &str, figures: impl std::fmt::Display) {
    println!("  {name:<44} {figures}");
}
