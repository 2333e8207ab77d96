//! The text of fields and tables.

use coppice_html::Html;
use coppice_html::records::{Table, text_of};

use crate::support::PARSERS;

#[track_caller]
fn check(rows: &[(&str, &str)]) {
    for (source, text) in rows {
        for parse in PARSERS {
            assert_eq!(text_of(parse(source).document()), *text, "{source}");
        }
    }
}

#[test]
fn raised_and_lowered_text_joins_no_number() {
    check(&[
        ("3×10<sup>6</sup>/L", "3×10^6/L"),
        ("10<sup>−<i>3</i>2</sup> 2<sup>n</sup> 101<sub>2</sub>", "10^−32 2^n 101_2"),
        ("10<span style='vertical-align:super'>6</span>", "10^6"),
        ("42<sup><a href=#n>1</a></sup> m, 7<a href=#n><sup>2</sup></a>", "42[1] m, 7[2]"),
        ("in 2019.<sup>3</sup> for $19.<sup>99</sup>", "in 2019.^3 for $19.99"),
        ("4<sup><a href=#m>1</a></sup><sup><a href=#n>2</a></sup>", "4[1][2]"),
        ("<sup>1</sup>42", "1 42"),
        ("1<sup>1</sup>⁄<sub>2</sub>, 2<sup>3</sup>/<sub>4</sub>", "1 1⁄2, 2 3/4"),
        (
            "1<sup>st</sup> H<sub>2</sub>O m<sup>2</sup> 9<sup>[1]</sup> 8 <sup>1</sup>",
            "1st H2O m2 9[1] 8 1",
        ),
        ("1<sup hidden>2</sup><sup></sup>0", "10"),
    ]);
    let page = Html::parse("<table><tr><td>10<sup>6</sup><td><sup>1</sup></table>");
    let table = Table::with_hidden(&page.document().children()[0]).unwrap();
    assert_eq!(Vec::from_iter(table.rows().flatten()), ["10^6", "1"]);
}

#[test]
fn what_a_browser_sets_apart_stays_apart() {
    check(&[
        ("<title>T</title>a", "T\na"),
        ("a<select><option>S<option>M</select>b", "a\nS\nM\nb"),
        (
            "<fieldset><legend>a</legend>b<button>c</button><button>d</button></fieldset>",
            "a\nb c d",
        ),
        ("a<span style=display:block>b</span><p style=display:flex><i>c</i><i>d</i>", "a\nb\nc\nd"),
        ("<p style=white-space:pre-line>a\n b<i style=white-space:normal>\nc</i>", "a\nb c"),
        (
            "<svg><title>icon</title></svg>5<video>No video</video><datalist><option>x</datalist>",
            "5",
        ),
    ]);
}
