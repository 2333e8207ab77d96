//! The two parsers, their specifications, selectors and reparsing.

mod data_model;
mod differential;
mod select;
mod splice;
mod standard_parser;
#[path = "../support/mod.rs"]
mod support;
mod toolkit;
