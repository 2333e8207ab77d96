//! The WebAssembly half of the npm package, which only converts values. The public API is the
//! TypeScript in `../src`: it checks the types of arguments, and calls this.
//!
//! Offsets cross the boundary in UTF-16 units, and records as JSON text. Versions, nodes and the like
//! stay on this side, behind handles that wasm-bindgen frees when JavaScript drops them.

mod assertions;
mod compare;
mod content;
mod edit;
mod error;
mod history;
mod merge;
mod node;
mod offsets;
mod pattern;
mod suggestions;
mod version;
