//! Rows of named numbers, which are the input of a [`Network`](super::Network).

/// A table with one row for each thing that is described. Every row that is not empty is given the same features in
/// the same order, so a feature is known by its position. Zeros are not stored.
#[derive(Debug, Default)]
pub struct Features {
    values: Vec<(u16, f32)>,
    row_ends: Vec<usize>,
    column: u16,
    group: &'static str,
    /// The names of the columns, if they were asked for. Only fitting needs them.
    names: Option<Vec<String>>,
}

impl Features {
    pub(super) fn new(records_names: bool) -> Features {
        Features { names: records_names.then(Vec::new), ..Features::default() }
    }

    /// The position and the value of each feature of a row that is not zero.
    pub fn row(&self, row: usize) -> &[(u16, f32)] {
        let start = row.checked_sub(1).map_or(0, |before| self.row_ends[before]);
        &self.values[start..self.row_ends[row]]
    }

    /// The name of each feature, as `group.name`.
    #[cfg(any(test, feature = "fitting"))]
    pub fn names(&self) -> &[String] {
        self.names.as_deref().unwrap_or_default()
    }

    pub(super) fn reserve(&mut self, values: usize) {
        self.values.reserve(values);
    }

    /// Names the group of the features that follow.
    #[inline]
    pub(super) fn group(&mut self, group: &'static str) {
        self.group = group;
    }

    /// Adds a feature whose value is roughly between 0 and 1.
    #[inline]
    pub(super) fn put(&mut self, name: &str, value: f32) {
        if self.names.is_some() {
            self.record_names(&[name]);
        }
        if value != 0.0 {
            self.values.push((self.column, value));
        }
        self.column += 1;
    }

    #[inline]
    pub(super) fn flag(&mut self, name: &str, is_set: bool) {
        self.put(name, f32::from(u8::from(is_set)));
    }

    /// Adds a count or a length, on a logarithmic scale on which 255 is 1.
    #[inline]
    pub(super) fn size(&mut self, name: &str, size: usize) {
        // A float's bits are a piecewise linear logarithm, which is the same on every platform.
        let log2 = (size as f32 + 1.0).to_bits() as f32 / (1 << 23) as f32 - 127.0;
        self.put(name, log2 / 8.0);
    }

    #[inline]
    pub(super) fn share(&mut self, name: &str, part: usize, whole: usize) {
        self.put(name, part as f32 / whole.max(1) as f32);
    }

    /// Adds a group of flags, one for each of `names`, from the low bits of `bits`.
    #[inline]
    pub(super) fn flags(&mut self, group: &'static str, names: &[&str], mut bits: u64) {
        self.group = group;
        if self.names.is_some() {
            self.record_names(names);
        }
        while bits != 0 {
            self.values.push((self.column + bits.trailing_zeros() as u16, 1.0));
            bits &= bits - 1;
        }
        self.column += names.len() as u16;
    }

    pub(super) fn end_row(&mut self) {
        self.row_ends.push(self.values.len());
        self.column = 0;
    }

    #[cold]
    fn record_names(&mut self, new: &[&str]) {
        let is_first_row = self.row_ends.last().is_none_or(|&end| end == 0);
        if let Some(names) = self.names.as_mut().filter(|_| is_first_row) {
            names.extend(new.iter().map(|name| format!("{}.{name}", self.group)));
        }
    }
}
