//! A rule writes all of its markup, and its layout leaves alone the white space that is content.

use super::noscript::{check, load};
use super::pattern_rules::recipe;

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

#[test]
#[rustfmt::skip]
fn pieces_that_meet_read_as_they_did_apart() {
    let (off, on) = ("pattern = '<pre><code>$...A</code></pre>'\nreplace = '<pre>$...A</pre>'", "pattern = '<pre>$...A</pre>'\nreplace = '<pre><code>$...A</code></pre>'");
    check(&[
        ["text = 'zone'\nreplace = 'region'", "<p>?a=1&zone=2</p>", "!character reference"],
        ["pattern = '<b>$A</b>'\nreplace = '$A'", "<p>AT&<b>copy</b>", "!character reference"],
        ["pattern = '<b>$A</b>'\nreplace = '$A'", "<p>AT&<b>T</b>", "<p>AT&T"],
        [off, "<pre><code>\nx</code></pre>", "<pre>\n\nx</pre>"],
        [on, "<pre>\r\nx</pre>", "<pre><code>x</code></pre>"],
        [on, "<pre>\n\nx</pre>", "<pre><code>\nx</code></pre>"],
        ["text = 'a'\nreplace = ''", "<pre>a\nb</pre>", "<pre>\n\nb</pre>"],
    ]);
}

#[test]
#[rustfmt::skip]
fn what_is_spared_or_matched_is_not_lost() {
    let (remove, rename) = ("select = 'p'\nremove = true", "\n[[rule]]\nname = 'q'\nselect = 'b'\nrename = 'u'");
    check(&[
        [remove, "<!-- coppice-ignore: keep --><p>a</p>", "<!-- coppice-ignore: keep --><p>a</p>"],
        [remove, "<p>a</p><!-- coppice-ignore-file: vendored -->", "<p>a</p><!-- coppice-ignore-file: vendored -->"],
        ["select = 'p:not(.x), hr'\nremove = true", "<!-- coppice-ignore p:not(.x), hr --><p>a</p><hr>", "<!-- coppice-ignore p:not(.x), hr --><p>a</p>"],
        [&format!("select = 'b'\nbefore = '<hr>'{rename}"), "<div><!-- coppice-ignore q --><b>a</b></div><b>c</b>", "<div><!-- coppice-ignore q --><hr><b>a</b></div><hr><u>c</u>"],
        [&format!("select = 'i'\nunwrap = true{rename}"), "<p><!-- coppice-ignore q --><i><b>a</b><b>c</b></i>", "<p><!-- coppice-ignore q --><b>a</b><b>c</b>"],
        ["select = 'div'\nskip = 'code'\nset-text = 'x'", "<div><code>a</code></div>", "!holds a <code>"],
        ["pattern = '<li>$...A</li>'\nset-markup = '<i>$...A</i>'", "<ul><li>a<ul><li>b</li></ul></li></ul>", "!another match"],
    ]);
}

#[test]
fn a_check_has_whole_fixes_and_only_real_changes() {
    let findings = recipe("text = 'a'\nwrap = '<b></b>'").check(&load("<p>a a</p>")).unwrap();
    let fixes = Vec::from_iter(findings.iter().map(|it| &*it.fix.as_ref().unwrap().new));
    assert_eq!(fixes, ["<b>a</b>"; 2]);
    let page = load("<body><p>x</p><script>1</script></body></html>\n");
    let rule = recipe("select = 'script'\nmove-to = { end = 'body' }");
    assert!(rule.check(&page).unwrap().is_empty());
}
