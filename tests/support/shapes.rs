//! Markup that is built to make a tool slow.

/// Markup in which each part between `[` and `]` repeats, with `#` counting up.
pub const LINEAR: &[&str] = &[
    "[<div>]x",
    "[<b>]x",
    "[<b id=#>]x",
    "[<b id=#>][<a></a>][</i>]",
    "[<table><tr><td>]x",
    "[<template>]x",
    "<svg>[<g>][</x>]",
    "[<span>][</x>][<p>x</p>][<li>x</li>][<table></table>][</body>]",
    "[<form><span></form>]",
    "<p[ a#]>[<html a#><body a#>]",
    "<p[ a=1]>",
    "[<custom-#></custom-#>]",
    "[<b><p>x</b>y</p>]",
    "<b>[<div>][</b>]",
    "<b>[<span><div>][</b>]",
    "[<i id=#>]<div>[<br>][</i>]",
    "<table>[text<tr a=&amp;>][text<br>]",
    "[<][&]&#[9];&[a];<!--[<!--][--]>",
    "<script>[</scrip]",
    "<p>[\r][\0][x\r\n\0][text</x>]",
    "<select><selectedcontent></selectedcontent>[<div>][<option selected>#]",
    "[<ul><li>x][<blockquote>x]",
    "<ol>[<li>x</li>]",
    "[text<x>text</x>]",
    "<a href='/?q=&[amp;]'>x</a>[<a b=\"]",
    "<table><tr>[<th colspan=999999999>x][<tr><td>x]",
];

/// Shapes whose standard tree is quadratic.
pub const AMPLIFYING: &[&str] = &[
    "<p>[<b id=#>][<p>x]",
    "<p><a title='[xxxxxxxx]'>[<p>x]",
    // The tree is small here, but each copy has the whole tag as its source.
    "<p><b[        ]>[<p>x]",
    "<p><b[ a=1 a=2]>[<p>x]",
];

pub fn expand(shape: &str, count: usize) -> String {
    let repeat = |part: &str| (0..count).map(|n| part.replace('#', &n.to_string())).collect();
    shape
        .split(['[', ']'])
        .enumerate()
        .map(|(at, part)| if at % 2 == 1 { repeat(part) } else { part.to_owned() })
        .collect()
}
