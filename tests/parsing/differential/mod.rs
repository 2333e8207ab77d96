//! Coppice against others: the standard parser against html5ever, and the sanitizer, redlines and
//! DOM steps against a browser.

mod browser;
mod chromium;
mod departures;
mod parser;
mod review;
mod sink;
