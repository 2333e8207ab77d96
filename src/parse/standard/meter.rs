//! Counting what a parse uses, against its budgets.
//!
//! The first failure is kept, and the parser looks for it between tokens and in any loop that
//! could run long. So the rules of parsing need not pass errors about.

use super::ResourceUsage;
use crate::tree::limits::{
    Budget, Budgets, Deadline, LEAST_EXPANSION_BASE, Signal, Spent, StandardError,
};

/// The most decoded input that is ever taken. Even when every byte becomes three, as a NUL can,
/// offsets then fit in 32 bits.
const MAX_DECODED_BYTES: u64 = 1 << 30;
/// Nodes are numbered in 32 bits too.
const MAX_NODES: u64 = 1 << 31;
const STEPS_BETWEEN_CHECKS: u64 = 1 << 14;

#[derive(Debug)]
pub(crate) struct Meter {
    budgets: Budgets,
    limits: [u64; Budget::COUNT],
    deadline: Deadline,
    failure: Option<StandardError>,
    steps: u64,
    /// The count of steps past which the limit and the deadline are next looked at.
    next_check: u64,
    /// The bytes of markup in the copies made so far.
    copied: u64,
    pub(super) usage: ResourceUsage,
}

impl Meter {
    pub(crate) fn start(budgets: &Budgets, signal: Option<&Signal>) -> Meter {
        let mut limits =
            std::array::from_fn(|at| budgets.limit(Budget::ALL[at]).unwrap_or(u64::MAX));
        for (budget, most) in
            [(Budget::DecodedUtf8Bytes, MAX_DECODED_BYTES), (Budget::Nodes, MAX_NODES)]
        {
            limits[budget as usize] = most.min(limits[budget as usize]);
        }
        let mut meter = Meter {
            budgets: *budgets,
            limits,
            deadline: Deadline::start(budgets.limit(Budget::TimeMs), signal),
            failure: None,
            steps: 0,
            next_check: 0,
            copied: 0,
            usage: ResourceUsage::default(),
        };
        meter.check_progress();
        meter
    }

    pub(super) fn budgets(&self) -> &Budgets {
        &self.budgets
    }

    #[inline]
    pub(super) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub(super) fn status(&self) -> Result<(), StandardError> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// The status after a look at the clock and the signal.
    pub(super) fn status_now(&mut self) -> Result<(), StandardError> {
        self.check_progress();
        self.status()
    }

    /// Fails if `used` is more than `budget` allows.
    #[inline]
    pub(super) fn check(&mut self, budget: Budget, used: usize) {
        if used as u64 > self.limits[budget as usize] {
            self.exceed(budget);
        }
    }

    #[inline]
    pub(super) fn step(&mut self, steps: usize) {
        self.steps += steps as u64;
        if self.steps > self.next_check {
            self.check_progress();
        }
    }

    /// Fails now if steps that are sure to come would be too many.
    pub(super) fn foresee_steps(&mut self, steps: usize) {
        if self.steps + steps as u64 > self.limits[Budget::Steps as usize] {
            self.exceed(Budget::Steps);
        }
    }

    /// Watches the deadline during work that is counted elsewhere.
    #[inline]
    pub(super) fn tick(&mut self) {
        if let Err(failure) = self.deadline.tick() {
            self.failure.get_or_insert(failure);
        }
    }

    pub(super) fn count_input(&mut self, bytes: usize) {
        self.usage.input_bytes += bytes;
        self.check(Budget::InputBytes, self.usage.input_bytes);
    }

    pub(super) fn reach_decoded(&mut self, bytes: usize) {
        self.usage.decoded_utf8_bytes = bytes;
        self.check(Budget::DecodedUtf8Bytes, bytes);
    }

    #[inline]
    pub(super) fn count_node(&mut self) {
        self.steps += 1;
        self.usage.nodes += 1;
        self.check(Budget::Nodes, self.usage.nodes);
    }

    /// Counts a copy of `markup` bytes, made when `read` bytes of input have been read.
    pub(super) fn count_copy(&mut self, markup: usize, read: usize) {
        self.copied += markup as u64;
        let base = read.max(LEAST_EXPANSION_BASE) as u64;
        if self.copied + read as u64 > base.saturating_mul(self.limits[Budget::Expansion as usize])
        {
            self.exceed(Budget::Expansion);
        }
        self.step(1);
    }

    #[inline]
    pub(super) fn reach_depth(&mut self, depth: u32) {
        if depth as usize > self.usage.max_depth {
            self.usage.max_depth = depth as usize;
            self.check(Budget::Depth, self.usage.max_depth);
        }
    }

    pub(super) fn count_errors(&mut self, errors: usize) {
        self.usage.parse_errors += errors;
        self.check(Budget::ParseErrors, self.usage.parse_errors);
        self.step(errors);
    }

    /// Whether one tag may have this many attributes, of this many bytes.
    #[inline]
    pub(super) fn allows_attributes(&self, attributes: usize, bytes: usize) -> bool {
        attributes as u64 <= self.limits[Budget::AttributesPerElement as usize]
            && bytes as u64 <= self.limits[Budget::AttributeBytes as usize]
    }

    #[inline]
    pub(super) fn count_attributes(&mut self, attributes: usize, bytes: usize) {
        self.usage.attributes += attributes;
        self.usage.attribute_utf8_bytes += bytes;
    }

    pub(super) fn spent(&self) -> Spent {
        let (nodes, errors) = (self.usage.nodes as u64, self.usage.parse_errors as u64);
        Spent { nodes, errors, steps: self.steps, copied: self.copied }
    }

    /// What has been used so far.
    pub(super) fn usage(&self) -> ResourceUsage {
        ResourceUsage { steps: self.budgets.limit(Budget::Steps).map(|_| self.steps), ..self.usage }
    }

    #[cold]
    pub(super) fn check_progress(&mut self) {
        if let Err(failure) = self.deadline.check() {
            self.failure.get_or_insert(failure);
        }
        self.foresee_steps(0);
        self.next_check =
            self.limits[Budget::Steps as usize].min(self.steps + STEPS_BETWEEN_CHECKS);
    }

    #[cold]
    fn exceed(&mut self, budget: Budget) {
        self.failure.get_or_insert(StandardError::exceeded(budget, self.limits[budget as usize]));
    }
}
