//! The longest increasing subsequence, which tells the siblings that stayed in order from those that
//! moved. Diffs and write-back use it.

/// The indexes of a longest strictly increasing run of `values`, not necessarily adjacent.
pub(crate) fn longest_increasing(values: &[usize]) -> Vec<usize> {
    // `ends[n]` is the index of the smallest value that ends a run of n + 1.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(values.len());
    for (at, &value) in values.iter().enumerate() {
        let len = ends.partition_point(|&end| values[end] < value);
        previous.push(ends[..len].last().copied());
        match ends.get_mut(len) {
            Some(end) if values[*end] > value => *end = at,
            Some(_) => {}
            None => ends.push(at),
        }
    }
    let mut run: Vec<usize> =
        std::iter::successors(ends.last().copied(), |&at| previous[at]).collect();
    run.reverse();
    run
}
