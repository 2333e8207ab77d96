//! A program's answers so far, so that it is not given the same input twice.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, OnceLock};

use super::{Answer, lock};

/// How many bytes of answers are kept. Past that the largest go, since what recurs is mostly the
/// small inputs that shrinking ends on.
const BUDGET: usize = 96 << 20;
/// About what keeping an answer takes beside its text.
const OVERHEAD: usize = 160;

/// Two independent hashes of an input.
type Key = [u64; 2];

#[derive(Default)]
pub struct Cache {
    hashers: [RandomState; 2],
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// An answer that is being computed has an empty cell, on which other threads wait.
    answers: HashMap<Key, Arc<OnceLock<Answer>>>,
    by_size: BTreeSet<(usize, Key)>,
    bytes: usize,
}

impl Cache {
    pub fn get(&self, input: &str) -> Option<Answer> {
        let key = self.key(input);
        lock(&self.state).answers.get(&key)?.get().cloned()
    }

    pub fn get_or_compute(&self, input: &str, compute: impl FnOnce() -> Answer) -> Answer {
        let key = self.key(input);
        let cell = lock(&self.state).answers.entry(key).or_default().clone();
        let answer = cell.get_or_init(compute).clone();

        let (Ok(text) | Err(text)) = &answer;
        let (size, mut state) = (text.len() + OVERHEAD, lock(&self.state));
        if state.by_size.insert((size, key)) {
            state.bytes += size;
        }
        while state.bytes > BUDGET
            && let Some((size, key)) = state.by_size.pop_last()
        {
            state.bytes -= size;
            state.answers.remove(&key);
        }
        answer
    }

    fn key(&self, input: &str) -> Key {
        self.hashers.each_ref().map(|hasher| hasher.hash_one(input))
    }
}
