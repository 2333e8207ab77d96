//! Where html5ever departs from the HTML Standard.

pub struct Departure {
    /// What the Standard says.
    pub rule: &'static str,
    /// An element, some content for it, and what the rule makes of that.
    pub context: &'static str,
    pub source: &'static str,
    pub expected: &'static str,
    /// What every smallest input of this kind holds, with `|` between alternatives. The input is
    /// in lower case, after `^` and the start tag of any context.
    pub signs: &'static [&'static str],
}

pub const DEPARTURES: &[Departure] = &[
    Departure {
        rule: "`<?` and a name start a processing instruction, not a comment",
        context: "div",
        source: "<?a b>",
        expected: "<?a b?>",
        signs: &["<?"],
    },
    Departure {
        rule: "the selected option is copied into `selectedcontent`, which html5ever leaves to a DOM",
        context: "div",
        source: "<select><selectedcontent></selectedcontent><option>a",
        expected: "<select><selectedcontent>a</selectedcontent><option>a</option></select>",
        signs: &["<selectedcontent", "<option"],
    },
    Departure {
        rule: "`search` is special, so the end tag of an element around it does not close it",
        context: "div",
        source: "<q><search></q>a",
        expected: "<q><search>a</search></q>",
        signs: &["<search"],
    },
    Departure {
        rule: "`annotation-xml` bounds a scope, and HTML breaks out of foreign content only up to it",
        context: "div",
        source: "<p><math><annotation-xml encoding=text/html><p>",
        expected: r#"<p><math><annotation-xml encoding="text/html"><p></p></annotation-xml></math></p>"#,
        signs: &["<annotation-xml"],
    },
    Departure {
        rule: "the integration points of SVG and MathML are special",
        context: "div",
        source: "<q><svg><desc></q>a",
        expected: "<q><svg><desc>a</desc></svg></q>",
        signs: &[
            "<svg|<math|<desc|<mi",
            "<desc|<title|<foreignobject|<mi|<mtext",
            "</|<li|<dd|<dt",
        ],
    },
    Departure {
        rule: "in table text, a doctype is a token like any other, and so ends the run of text",
        context: "div",
        source: "<table>a<!doctype> ",
        expected: "a<table> </table>",
        signs: &["<table|<tbody|<thead|<tfoot|<tr|<col", "<!doctype"],
    },
    Departure {
        rule: "in a table body, the start of another part closes an open `thead`",
        context: "table",
        source: "<thead><tbody>",
        expected: "<thead></thead><tbody></tbody>",
        signs: &["<thead", "<tbody|<thead|<tfoot|<caption|<col|</table"],
    },
    Departure {
        rule: "whitespace directly in a `template` is table text, which reopens no formatting",
        context: "div",
        source: "<template><tbody><b></tbody> ",
        expected: "<template><tbody></tbody><b></b> </template>",
        signs: &["<template", "<tbody|<thead|<tfoot|<caption|<col|<tr|<td|<th"],
    },
    Departure {
        rule: "an `input` in the content of a `select` is ignored",
        context: "select",
        source: "<input>",
        expected: "",
        signs: &["^<select><input"],
    },
    Departure {
        rule: "the newline that `pre` skips is the next token, and a parse error is not a token",
        context: "div",
        source: "<pre></>\n",
        expected: "<pre></pre>",
        signs: &["<pre|<listing|<textarea", "></>\n|></>\r|>&#"],
    },
    Departure {
        rule: "an end tag that closes nothing in a foreign fragment still goes to the insertion mode",
        context: "math math",
        source: "<p><b></p><g></b><i>",
        expected: "<p><b></b></p><g></g><i></i>",
        signs: &["^<math>|^<svg>", "</"],
    },
];
