//! Numbers, strings and tables as bytes. Reading checks every bound.

use std::hash::Hash;

use ahash::AHashMap;

use super::{HistoryError, Result};

/// How many steps of work, such as counting one node, each byte of a file may ask for.
const WORK_PER_BYTE: usize = 8;

#[derive(Default)]
pub(super) struct Output(pub(super) Vec<u8>);

impl Output {
    /// Unsigned LEB128.
    pub(super) fn long(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    pub(super) fn number(&mut self, number: usize) {
        self.long(number as u64);
    }

    pub(super) fn flag(&mut self, flag: bool) {
        self.number(flag.into());
    }

    /// 0 for `None`, and otherwise one more than the number.
    pub(super) fn optional(&mut self, number: Option<usize>) {
        self.number(number.map_or(0, |number| number + 1));
    }

    /// `number` as its distance from `previous`, which it then becomes.
    pub(super) fn step(&mut self, previous: &mut usize, number: usize) {
        let distance = number.abs_diff(*previous) as u64;
        self.long(2 * distance - u64::from(number < *previous));
        *previous = number;
    }

    pub(super) fn string(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len());
        self.0.extend_from_slice(bytes);
    }

    pub(super) fn optional_string(&mut self, text: Option<&str>) {
        self.optional_bytes(text.map(str::as_bytes));
    }

    pub(super) fn optional_bytes(&mut self, bytes: Option<&[u8]>) {
        self.flag(bytes.is_some());
        bytes.into_iter().for_each(|bytes| self.bytes(bytes));
    }

    /// The position of `item` among `choices`.
    pub(super) fn choice<T: PartialEq>(&mut self, choices: &[T], item: T) {
        self.number(choices.iter().position(|choice| *choice == item).unwrap_or(choices.len()));
    }

    pub(super) fn table<K>(&mut self, table: Table<K>) {
        self.number(table.ids.len());
        self.0.extend(table.entries.0);
    }
}

/// Entries that are written once each, and numbered in order.
pub(super) struct Table<K> {
    ids: AHashMap<K, usize>,
    entries: Output,
}

impl<K> Default for Table<K> {
    fn default() -> Self {
        Table { ids: AHashMap::new(), entries: Output::default() }
    }
}

impl<K: Hash + Eq> Table<K> {
    pub(super) fn get(&self, key: &K) -> Option<usize> {
        self.ids.get(key).copied()
    }

    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    /// The number of the entry for `key`. If it is new, `write` writes it.
    pub(super) fn entry(&mut self, key: K, write: impl FnOnce(&mut Output)) -> usize {
        let next = self.ids.len();
        *self.ids.entry(key).or_insert_with(|| {
            write(&mut self.entries);
            next
        })
    }

    /// Adds an entry that was written aside, because it refers to others in this table.
    pub(super) fn add(&mut self, key: K, entry: &Output) -> usize {
        self.entry(key, |entries| entries.0.extend_from_slice(&entry.0))
    }
}

pub(super) struct Input<'a> {
    bytes: &'a [u8],
    offset: usize,
    work_left: usize,
    version: u32,
}

impl<'a> Input<'a> {
    pub(super) fn new(bytes: &'a [u8], offset: usize, version: u32) -> Input<'a> {
        Input { bytes, offset, work_left: bytes.len().saturating_mul(WORK_PER_BYTE), version }
    }

    /// The version of the format.
    pub(super) fn version(&self) -> u32 {
        self.version
    }

    pub(super) fn fault(&self, cause: &'static str) -> HistoryError {
        HistoryError::Invalid { offset: self.offset, reason: cause.into() }
    }

    pub(super) fn ensure(&self, holds: bool, cause: &'static str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.fault(cause)) }
    }

    /// What has not been read yet.
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.offset..]
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.offset == self.bytes.len()
    }

    /// Accounts for work that a few bytes of references have asked for.
    pub(super) fn spend(&mut self, work: usize) -> Result<()> {
        self.ensure(work <= self.work_left, "it expands far beyond its own size")?;
        self.work_left -= work;
        Ok(())
    }

    #[inline]
    pub(super) fn long(&mut self) -> Result<u64> {
        match self.bytes.get(self.offset) {
            Some(&byte) if byte < 0x80 => {
                self.offset += 1;
                Ok(byte.into())
            }
            _ => self.long_of_several_bytes(),
        }
    }

    fn long_of_several_bytes(&mut self) -> Result<u64> {
        let mut number = 0u128;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.take(1)?[0];
            number |= u128::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return number.try_into().map_err(|_| self.fault("a number is too large"));
            }
        }
        Err(self.fault("a number is too long"))
    }

    pub(super) fn number(&mut self) -> Result<usize> {
        self.long()?.try_into().map_err(|_| self.fault("a number is too large"))
    }

    pub(super) fn flag(&mut self) -> Result<bool> {
        self.pick(&[false, true]).copied()
    }

    pub(super) fn optional(&mut self) -> Result<Option<usize>> {
        Ok(self.number()?.checked_sub(1))
    }

    pub(super) fn step(&mut self, previous: &mut usize) -> Result<usize> {
        self.try_step(previous).ok_or_else(|| self.fault("a step leads out of range"))
    }

    /// This and the next two are read for each key, where passing an error around would be most of
    /// the cost.
    #[inline(always)]
    pub(super) fn try_step(&mut self, previous: &mut usize) -> Option<usize> {
        let code = self.try_number()?;
        *previous = match code % 2 {
            1 => previous.checked_sub(code / 2 + 1),
            _ => previous.checked_add(code / 2),
        }?;
        Some(*previous)
    }

    #[inline(always)]
    pub(super) fn try_number(&mut self) -> Option<usize> {
        match *self.bytes.get(self.offset)? {
            byte @ ..0x80 => {
                self.offset += 1;
                Some(byte.into())
            }
            _ => self.number().ok(),
        }
    }

    #[inline(always)]
    pub(super) fn try_take(&mut self, len: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.offset..self.offset.checked_add(len)?)?;
        self.offset += len;
        Some(taken)
    }

    pub(super) fn string(&mut self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| self.fault("a string is not UTF-8"))
    }

    pub(super) fn bytes(&mut self) -> Result<&'a [u8]> {
        let len = self.number()?;
        self.take(len)
    }

    pub(super) fn optional_string(&mut self) -> Result<Option<&'a str>> {
        self.flag()?.then(|| self.string()).transpose()
    }

    pub(super) fn optional_bytes(&mut self) -> Result<Option<&'a [u8]>> {
        self.flag()?.then(|| self.bytes()).transpose()
    }

    /// The entry of `table` whose number comes next.
    pub(super) fn pick<'t, T>(&mut self, table: &'t [T]) -> Result<&'t T> {
        let id = self.number()?;
        self.entry(table, id)
    }

    pub(super) fn entry<'t, T>(&self, table: &'t [T], id: usize) -> Result<&'t T> {
        table.get(id).ok_or_else(|| self.fault("a number refers to nothing"))
    }

    /// A count, and then that many entries. Each is read with those before it at hand.
    pub(super) fn list<T>(
        &mut self,
        mut read: impl FnMut(&mut Self, &[T]) -> Result<T>,
    ) -> Result<Vec<T>> {
        // The count is not trusted with an allocation. Every entry takes a byte, so the loop ends.
        let mut entries = Vec::new();
        for _ in 0..self.number()? {
            entries.push(read(self, &entries)?);
        }
        Ok(entries)
    }

    pub(super) fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        self.try_take(len).ok_or_else(|| self.fault("a table runs past the end"))
    }
}
