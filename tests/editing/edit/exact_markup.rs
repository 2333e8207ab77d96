//! A rule writes all of its markup, and its layout leaves alone the white space that is content.

use super::noscript::check;

#[test]
#[rustfmt::skip]
fn markup_that_would_lose_a_tag_is_refused() {
    let page = "<form><p>a</p></form>";
    check(&[
        ["select = 'p'\nafter = '<form id=x><input></form>'", page, "!drop the tag <form"],
        ["select = 'p'\nafter = '<td>x</td>'", page, "!drop the tag <td>"],
        ["select = 'p'\nset-markup = '<tr>x'", page, "!drop the tag <tr>"],
        ["select = 'p'\nreplace = '<img src=\"a'", page, "!breaks off"],
        ["select = 'p'\nafter = '<b>&copy x</b>'", page, "<form><p>a</p><b>&copy x</b></form>"],
    ]);
}

#[test]
#[rustfmt::skip]
fn indentation_stays_out_of_comments_values_and_pre() {
    check(&[
        ["select = 'p'\nwrap = '<div></div>'", "<p>\n  <!-- a\n  b -->\n</p>\n", "<div>\n  <p>\n    <!-- a\n  b -->\n  </p>\n</div>\n"],
        ["select = 'pre'\nwrap = '<div></div>'", "<body>\n<pre>a\nb", "<body>\n<div><pre>a\nb</div>"],
        ["select = 'hr'\nafter = \"<img alt='a\\nb'>\"", "<div>\n  <hr>\n</div>", "<div>\n  <hr>\n  <img alt='a\nb'>\n</div>"],
    ]);
}
