//! Changes that are joined.

use super::check_joined;

#[test]
fn changes_to_one_tag_are_joined() {
    check_joined(&[
        ["<a x=1 y=2>", "<a x=3 y=2>", "<a x=1 y='4'>", "<a x=3 y='4'>"],
        ["<a x=1>", "<a x=1 z=3>", "<a x=1 y=2>", "<a x=1 y=2 z=3>"],
        ["<a>", "<a b=1>", "<a id=2>", "<a id=2 b=1>"],
        ["<a x=1 y=2>", "<a y=2>", "<a x=1>", "<a>"],
        ["<a x=1 y=2>", "<a y=2 x=1>", "<a x=5 y=2>", "<a y=2 x=5>"],
        ["<a x=1>", "<a x=\"1\">", "<a x=2>", "<a x=\"2\">"],
        ["<a>", "<a x=1 y=2>", "<a x=1>", "<a x=1 y=2>"],
        ["<a class='a b'>", "<a class='a b d'>", "<a class='b c'>", "<a class='b c d'>"],
        ["<a class='a b'>", "<a class='x b'>", "<a class='a y'>", "<a class='x y'>"],
        ["<a class='a b'>", "<a class='c a b'>", "<a class='a b c'>", "<a class='c a b'>"],
        ["<a class='a b'>", "<a class='b a'>", "<a class='b'>", "<a class='b'>"],
        ["<a class=a>", "<a class='a b'>", "<a class=\"a c\">", "<a class='a b c'>"],
        ["<a title='a b c'>", "<a title='x b c'>", "<a title='a b y'>", "<a title='x b y'>"],
        [
            "<a style='a:1;b:2'>",
            "<a style='a:3;b:2'>",
            "<a style='a:1;b:4'>",
            "<a style='a:3;b:4'>",
        ],
        [
            "<a style='a: 1;'>",
            "<a style='a: 1; b: 2;'>",
            "<a style='a: 3;'>",
            "<a style='a: 3; b: 2;'>",
        ],
        ["<b>a b</b>", "<i>a b</i>", "<b id=x>a b</b>", "<i id=x>a b</i>"],
        ["<img src=a>", "<img src=a />", "<img src=a alt=b>", "<img src=a alt=b />"],
    ]);
}

#[test]
fn changes_to_neighbours_are_joined() {
    check_joined(&[
        ["<p>a b c", "<p>x b c", "<p>a y c", "<p>x y c"],
        ["<p>a b c", "<p>x b z", "<p>a y c", "<p>x y z"],
        ["<p>a b c", "<p>b c", "<p>a c", "<p>c"],
        ["<p>a b c", "<p>a b X c", "<p>a c", "<p>a X c"],
        ["<p>a b c", "<p>a X b c", "<p>a\nb c", "<p>a X\nb c"],
        ["<p>a b", "<p>a X b", "<p>a  y z", "<p>a X  y z"],
        ["<p>a b c</p>", "<p>a b X c</p>", "<p>a b</p>", "<p>a b X</p>"],
        ["<p>a b c</p>", "<p>a X b c</p>", "<p>b c</p>", "<p>X b c</p>"],
        ["<p>a b c", "<p>x y c", "<p>a y c", "<p>x y c"],
        ["<p>a b c", "<p>a b c d", "<p>z a b c", "<p>z a b c d"],
        ["<p>a &amp; b", "<p>x &amp; b", "<p>a &amp; &copy;", "<p>x &amp; &copy;"],
        [
            "<p>今日は晴れ、明日は雨",
            "<p>昨日は晴れ、明日は雨",
            "<p>今日は晴れ、明日は雪",
            "<p>昨日は晴れ、明日は雪",
        ],
        ["<!-- a b c -->", "<!-- x b c -->", "<!-- a b y -->", "<!-- x b y -->"],
        [
            "<ul><li>a<li>b</ul>",
            "<ul><li>x<li>b</ul>",
            "<ul><li>a<li>y</ul>",
            "<ul><li>x<li>y</ul>",
        ],
        ["<ul><li>a<li>b</ul>", "<ul><li>b</ul>", "<ul><li>a<li>y</ul>", "<ul><li>y</ul>"],
        [
            "<ul><li>a<li>b</ul>",
            "<ul><li>a<li>n<li>b</ul>",
            "<ul><li>a</ul>",
            "<ul><li>a<li>n</ul>",
        ],
        [
            "<ul><li>a<li>b<li>c<li>d</ul>",
            "<ul><li>c<li>d</ul>",
            "<ul><li>a<li>d</ul>",
            "<ul><li>d</ul>",
        ],
        [
            "<ul><li>a</ul>",
            "<ul><li>a<li>b</ul>",
            "<ul><li>a<li>b<li>c</ul>",
            "<ul><li>a<li>b<li>c</ul>",
        ],
        ["<p>a</p>", "<p>n</p><p>a</p>", "<p class=x>a</p>", "<p>n</p><p class=x>a</p>"],
        [
            "<p>0<p>0<p>0<p>0<p>0",
            "<p>1<p>0<p>0<p>0<p>2",
            "<p>0<p>0<p>3<p>0<p>0",
            "<p>1<p>0<p>3<p>0<p>2",
        ],
        [
            "<ul>\r\n <li>a</li>\r\n <li>b</li>\r\n</ul>",
            "<ul>\r\n <li>a</li>\r\n <li>b</li>\r\n <li>c</li>\r\n</ul>",
            "<ul>\r\n <li>a</li>\r\n <li>b!</li>\r\n</ul>",
            "<ul>\r\n <li>a</li>\r\n <li>b!</li>\r\n <li>c</li>\r\n</ul>",
        ],
    ]);
}

#[test]
fn an_edit_follows_what_was_moved_wrapped_or_laid_out_afresh() {
    check_joined(&[
        [
            "<p>a b</p><hr><p>c d e</p>",
            "<hr><p>c d e</p><p>a b</p>",
            "<p>a x</p><hr><p>c d e</p>",
            "<hr><p>c d e</p><p>a x</p>",
        ],
        [
            "<ol><li>a b c d<li>e</ol><ul><li>f</ul>",
            "<ol><li>e</ol><ul><li>f<li>a b c x</ul>",
            "<ol><li id=y>a b c d<li>e</ol><ul><li>f</ul>",
            "<ol><li>e</ol><ul><li>f<li id=y>a b c x</ul>",
        ],
        ["<p>a b</p>", "<div><p>a b</p></div>", "<p>a c</p><hr>", "<div><p>a c</p></div><hr>"],
        ["<div><p>a b</p></div>", "<p>a b</p>", "<div><p>a c</p></div>", "<p>a c</p>"],
        ["<p>a b c", "<p>a <b>b</b> c", "<p>a x c", "<p>a <b>x</b> c"],
        ["<p>a b c d</p>", "<p>a b</p><p>c d</p>", "<p>a b c x</p>", "<p>a b</p><p>c x</p>"],
        ["<p>a b\nc d", "<p>a\nb c\nd", "<p>a b\nx d", "<p>a\nb x\nd"],
        [
            "<ul>\n<li>a</li>\n</ul>",
            "<nav>\r\n  <ul>\r\n    <li>a</li>\r\n  </ul>\r\n</nav>",
            "<ul>\n<li>b</li>\n</ul>",
            "<nav>\r\n  <ul>\r\n    <li>b</li>\r\n  </ul>\r\n</nav>",
        ],
        [
            "<ul>\n<li>a</li>\n</ul>",
            "<ul>\r\n\t<li>a</li>\r\n</ul>",
            "<ul>\n<li>a</li>\n<li>b</li>\n</ul>",
            "<ul>\r\n\t<li>a</li>\r\n\t<li>b</li>\r\n</ul>",
        ],
    ]);
}

#[test]
fn white_space_keeps_the_meaning_that_both_sides_give_it() {
    check_joined(&[
        ["<p><b>a </b> c", "<p><b>a</b> c", "<p><b>a </b>c", "<p><b>a</b> c"],
        ["<p>a </p> <p>c", "<p>a</p> <p>c", "<p>a </p><p>c", "<p>a</p><p>c"],
        [
            "<code>a\n  b</code>",
            "<pre><code>a\n  b</code></pre>",
            "<code>a b</code>",
            "<pre><code>a\n  b</code></pre>",
        ],
        [
            "<i>\na\nb\nc\n</i>",
            "<pre><i>\na\nb\nc\n</i></pre>",
            "<i>\na\n b\nc\n</i>",
            "<pre><i>\na\nb\nc\n</i></pre>",
        ],
        [
            "<p>a</p>\n",
            "<p>a</p>\r\n",
            "<img\n src=a>\n<p>a</p>\n",
            "<img\r\n src=a>\r\n<p>a</p>\r\n",
        ],
        ["<p>a</p>\r\n", "<p>a</p>\n", "<hr>\r\n<p>a</p>\r\n", "<hr>\n<p>a</p>\n"],
    ]);
}

#[test]
fn an_edit_stays_with_its_element_among_like_ones() {
    let card = |name: &str, price: &str| {
        format!("<div>\n<h3>{name}</h3>\n<p>In stock</p>\n<p>{price}</p>\n</div>\n")
    };
    let cards = |all: [[&str; 2]; 2]| String::from_iter(all.map(|[name, price]| card(name, price)));
    let year = |[li, b]: [&str; 2]| {
        let march = format!(
            "<li class='m{li}'><a href=#{li}><b{b}>+</b></a><a href=3>March 1 2</a><i>(5)</i></li>"
        );
        format!("<ul><li class='m'><a href=#><b>+</b></a><ul>{march}</ul></li></ul>")
    };
    check_joined(&[
        [
            &cards([["Ash", "20"], ["Elm", "20"]]),
            &cards([["Elm", "20"], ["Ash", "20"]]),
            &cards([["Ash", "25"], ["Elm", "20"]]),
            &cards([["Elm", "20"], ["Ash", "25"]]),
        ],
        [&year(["", ""]), &year(["", " id=c"]), &year(["x", ""]), &year(["x", " id=c"])],
    ]);
}
