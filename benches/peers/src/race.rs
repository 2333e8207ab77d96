//! Timing that survives a noisy machine.
//!
//! The speed of a shared machine can halve from one second to the next. So the contenders run in
//! turn on each input, each keeps its best time for that input over several rounds, and those times
//! are summed. Whole pages are timed by the thread's own clock, since on a busy machine no run of a
//! long job goes uninterrupted.

use std::hint::black_box;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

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
        let start = ThreadTime::now();
        self.report(|| start.elapsed(), |time| throughput(bytes, time));
    }

    /// [`Race::report_throughput`] for work that other processes do.
    pub fn report_wall_throughput(self, bytes: usize) {
        let start = Instant::now();
        self.report(|| start.elapsed(), |time| throughput(bytes, time));
    }

    /// Prints each contender's time for one of the `operations` that it does over all inputs.
    pub fn report_latency(self, operations: usize) {
        // The thread's clock takes too long to read for these.
        let start = Instant::now();
        self.report(
            || start.elapsed(),
            |time| format!("{:.2} µs", time.as_secs_f64() * 1e6 / operations as f64),
        );
    }

    fn report(mut self, clock: impl Fn() -> Duration, describe: impl Fn(Duration) -> String) {
        let mut totals = vec![Duration::ZERO; self.contenders.len()];
        for input in self.inputs {
            let mut best = vec![Duration::MAX; totals.len()];
            for _ in 0..ROUNDS {
                for ((_, scale, run), best) in self.contenders.iter_mut().zip(&mut best) {
                    let start = clock();
                    run(input);
                    *best = ((clock() - start) * *scale).min(*best);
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

fn throughput(bytes: usize, time: Duration) -> String {
    format!("{:.0} MB/s", bytes as f64 / 1e6 / time.as_secs_f64())
}

/// Prints one line of results.
pub fn row(name: &str, figures: impl std::fmt::Display) {
    println!("  {name:<44} {figures}");
}
