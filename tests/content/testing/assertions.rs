//! Equality, containment and snapshots, on strings, pages and nodes.

use coppice_html::assertions::{
    absence, assert_html_contains, assert_html_equal, differences, snapshot,
};
use coppice_html::diff::DiffOptions;
use coppice_html::testing::Generator;
use coppice_html::{Dialect, Html, LoadOptions, Syntax};

use crate::testing::panic_message;

fn load(source: &str) -> Html {
    Html::load_text(source, &LoadOptions::default()).unwrap()
}

#[test]
fn strings_pages_and_nodes_compare_with_each_other() {
    let page = load("<table><tr><td class='b a'> x </table><svg><circle r=1 /><path/></svg></div>");
    let node = |css: &str| page.select(css).unwrap().next().unwrap().node();
    assert_html_equal(node("td"), r#"<td class="a b">x</td>"#);
    assert_html_equal(node("tr"), &load("<tr><td class='a b'>x"));
    assert_html_equal(node("circle"), "<circle r='1'/>");
    assert_html_equal(&page, &page.to_html());
    assert_html_equal(&Html::parse("<p>a"), &load("<p>a</p>"));
    assert_html_equal(&Html::parse_with("<p {{ a }}>b", Syntax::Jinja), "<p {{ a }}> b </p>");

    let differ = |actual: &str, expected: &str| {
        differences(actual, expected, &DiffOptions::default()).unwrap().is_some()
    };
    assert!(differ("<td>a</td>", "a") && differ("<td>a</td>", "<th>a</th>"));
    assert!(
        differ("<p>a</p><img src=x", "<p>a</p>") && differ("<div>a</div></div>", "<div>a</div>")
    );
    assert!(differences(node("td"), "x", &DiffOptions::default()).unwrap().is_some());
}

#[test]
fn a_failure_has_each_change_with_its_place() {
    let actual = "<main>\n<a href=/b>x</a>\n<p>one three</p></main>";
    assert_eq!(
        panic_message(|| assert_html_equal(
            actual,
            "<main><a href=/a>x</a><p>one two</p><hr></main>"
        )),
        r#"the HTML is not as expected; from expected to actual:
  attribute main > a <a>: href="/a" -> href="/b" (line 2)
  text main > p: "one two" -> "one three" (line 3)
  remove main > hr: <hr> (line 1 of expected)"#
    );
}

#[test]
fn a_pattern_is_found_or_the_nearest_is_shown() {
    let page = load("<nav>\n<a href=/a>Tea</a>\n<a class='on big' href=/b>Cake</a></nav><p>x");
    assert_html_contains(&page, "<a class=on href=$_>Cake</a>");
    let nav = page.select("nav").unwrap().next().unwrap().node();
    assert_html_contains(nav, "<nav>$..._</nav>");
    assert!(absence(nav, "<p>x</p>").unwrap().is_some());
    assert_eq!(
        panic_message(|| assert_html_contains(&page, "<a class=on href=$_>Coke</a>")),
        r#"the HTML does not contain <a class=on href=$_>Coke</a>
  nearest is body > nav > a:nth-child(2) (line 3): <a class="on big" href="/b">Cake</a>
    text a: "Coke" -> "Cake""#
    );
    assert!(absence(&page, "<a href='").is_err() && absence(&page, "").is_err());
}

#[test]
fn a_snapshot_has_a_block_on_each_line() {
    let source = "<!doctype html><title>T</title><div ID=a class='z y'>Some <b> bold</b><p>text<br>more</p>\
                  <script> f() </script><pre>a\n <i>b</i></pre></div><table><td>1&lt;2</table>";
    let expected = r#"<!DOCTYPE html>
<html>
  <head>
    <title>T</title>
  </head>
  <body>
    <div class="y z" id="a">Some <b>bold</b>
      <p>text<br>more</p>
      <script>f()</script>
      <pre>a
 <i>b</i></pre>
    </div>
    <table>
      <tbody>
        <tr>
          <td>1&lt;2</td>
        </tr>
      </tbody>
    </table>
  </body>
</html>"#;
    assert_eq!(snapshot(source).unwrap(), expected);
    assert_eq!(snapshot(&load("<td>a<td>b")).unwrap(), "<td>a</td>\n<td>b</td>");
    assert_eq!(load("<td><html>a").select("body").unwrap().count(), 1);
    assert_ne!(snapshot("<p>a<img src=x").unwrap(), snapshot("<p>a").unwrap());
}

/// So a snapshot loses nothing that counts.
#[test]
fn a_snapshot_is_equivalent_to_its_page() {
    for seed in 0..300 {
        let page = Generator::default().dialect(Dialect::Standard).document(seed);
        let stored = snapshot(&page).unwrap();
        assert_html_equal(&stored, &page);
        assert_eq!(snapshot(&stored).unwrap(), stored);
    }
}

#[test]
fn insta_stores_one_snapshot_for_all_that_is_equivalent() {
    insta::allow_duplicates! {
        for source in ["<ul class='b a'><li>Tea<li>Cake</ul>", "<UL class=\"a b\">\n<li>Tea</li> <li>Cake</li></UL>"] {
            let page = Html::parse_standard(source).unwrap();
            insta::assert_snapshot!(snapshot(&page).unwrap(), @r#"
            <ul class="a b">
              <li>Tea</li>
              <li>Cake</li>
            </ul>
            "#);
        }
    }
}
