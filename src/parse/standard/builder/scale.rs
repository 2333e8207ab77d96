//! The builder's work is linear at any depth.
//!
//! A parse's `steps` count only the loops that say so. This counts every look at the stack, the
//! formatting list and the arena, so no search of them can go unnoticed.

use std::cell::Cell;

use crate::parse::standard::{ParseOptions, read};

thread_local!(static LOOKS: Cell<usize> = const { Cell::new(0) });

pub(in crate::parse) fn count_look() {
    LOOKS.set(LOOKS.get() + 1);
}

/// A beginning, and then parts that each repeat, with `#` counting up.
const SHAPES: &[(&str, &[&str])] = &[
    ("", &["<div>"]),
    ("", &["<span>"]),
    ("", &["<blockquote>x"]),
    ("", &["<ul><li>x"]),
    ("", &["<table><tr><td>"]),
    ("", &["<template>"]),
    ("<svg>", &["<g>", "</x>"]),
    ("", &["<span>", "</x>"]),
    ("", &["<span>", "<p>x</p>"]),
    ("", &["<span>", "<li>x</li>"]),
    ("", &["<span>", "<table></table>"]),
    ("", &["<span>", "</h1></p></li></body><rt></template><html><button></button>"]),
    ("", &["<form><span></form>"]),
    ("", &["<a><table><td><span>", "</table><a>"]),
    ("", &["<b>"]),
    ("", &["<b id=#>"]),
    ("", &["<b id=#>", "<b></b><a></a></i>"]),
    ("", &["<b id=#><object>", "</b></object>"]),
    ("", &["<b><p>x</b>y</p>"]),
    ("<b>", &["<div>", "</b>"]),
    ("<b>", &["<span><div>", "</b>"]),
    ("<b>", &["<i id=#><div>", "</b>"]),
    ("", &["<i id=#>", "<div>", "</i>"]),
    ("<table>", &["x<tr>", "<span>", "x<br>"]),
    ("<select><selectedcontent></selectedcontent>", &["<div>", "<option selected>#"]),
    ("", &["<select><object>", "<selectedcontent>"]),
];

#[test]
fn ten_times_the_input_takes_ten_times_the_looks() {
    for (start, parts) in SHAPES {
        let [small, large] = [100, 1000].map(|count| {
            let repeated = parts.iter().flat_map(|part| (0..count).map(move |n| (part, n)));
            let rest: String =
                repeated.map(|(part, n)| part.replace('#', &n.to_string())).collect();
            LOOKS.set(0);
            read::text(
                &format!("{start}{rest}"),
                None,
                &ParseOptions::default().capture_spans(true),
            )
            .unwrap();
            LOOKS.get()
        });
        assert!(small > 100 && large < 11 * small, "{start}{parts:?}: {small}, then {large}");
    }
}
