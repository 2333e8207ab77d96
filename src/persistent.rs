//! The persistent collections, imported here alone.
//!
//! `im` is archived upstream, and switching to its fork `imbl` is a change to this file. Its open
//! advisories concern `OrdSet` and elements that panic when dropped, so neither may be used.

pub(crate) type HashMap<K, V> = im::HashMap<K, V, ahash::RandomState>;
