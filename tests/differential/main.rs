//! Coppice against others: the standard parser against html5ever, and the sanitizer against a
//! browser.

mod browser;
mod departures;
mod parser;
mod sink;
#[path = "../support/mod.rs"]
mod support;
