//! Coppice against others: the standard parser against html5ever, and the sanitizer, redlines,
//! DOM steps, visible text and form controls against a browser.

mod browser;
mod chromium;
mod content;
mod departures;
mod parser;
mod review;
mod sink;
