//! Surveys: one group for each cause, however the causes are mixed.

use coppice_html::compare::{Accepted, Survey};
use coppice_html::testing::{Comparison, Generator, laws, on_strings};
use coppice_html::{Dialect, Edit, Html, Node};

use crate::support;

fn page(source: &str) -> Html {
    Html::parse_standard(source).unwrap()
}

fn keys(survey: &Survey) -> Vec<&str> {
    let mut keys: Vec<_> = survey.groups().iter().map(|group| group.key()).collect();
    keys.sort_unstable();
    keys
}

/// The survey of one page, on which the two transforms give these outputs.
fn between(old: &str, new: &str) -> Survey {
    Comparison::new(|_| old, |_| new).examine("page", &page(""))
}

/// Keys are stored in users' files, so this table also keeps them as they are.
#[test]
fn each_kind_of_difference_has_its_key() {
    let rows: &[(&str, &str, &[&str])] = &[
        ("<P CLASS='a'>x", "<p class=a>x</p>", &[]),
        ("a<font>b<i>c</i></font>d", "ab<i>c</i>d", &["element-dropped font"]),
        (
            "<p>a</p> <aside> <p>a <b>b</b></p> </aside> <p>a</p>",
            "<p>a</p>  <p>a</p>",
            &["element-dropped aside"],
        ),
        ("<table><td>a</table>", "<div><table><td>a</table></div>", &["element-added div"]),
        ("<b id=1>a</b>", "<strong id=1>a</strong>", &["element-renamed b strong"]),
        ("<p>one</p><h1>two</h1>", "<h1>two</h1><p>one</p>", &["structure"]),
        ("<p><b>a</b>b</p>", "<p><b>ab</b></p>", &["structure"]),
        ("<span><span><span>.", ".", &["element-dropped span"]),
        ("<p id=a><span>L", "<p>L", &["attribute-dropped id", "element-dropped span"]),
        (
            "<div class=a>\n        <span>\n        </span>\n</div>",
            "<div>\n</div>",
            &["attribute-dropped class", "element-dropped span"],
        ),
        ("<section><img>a", "<ins><img></ins>a", &["element-added ins", "element-dropped section"]),
        ("<b><img>", "<strong><ins><img>", &["element-added ins", "element-renamed b strong"]),
        ("<h4 id=a>", "<h5>", &["element-renamed h4 h5"]),
        ("a<!--b-->c", "ac", &["comment-dropped"]),
        ("<!doctype html>", "", &["doctype-dropped"]),
        (
            "<p title=a><i title=b>",
            "<p><i lang=c>",
            &["attribute-added lang", "attribute-dropped title"],
        ),
        ("<p id=a lang=b>", "<p lang=b id=a>", &["attribute-order"]),
        ("<p data-a data-b onclick=c>", "<p onclick=c>", &["attribute-dropped data-*"]),
        (
            "<p data-a data-b data-c data-d>",
            "<p data-c data-d>",
            &["attribute-dropped data-a", "attribute-dropped data-b"],
        ),
        ("<p class='a b' id=a>", "<p class=a id=b>", &["value class tokens dropped", "value id"]),
        ("<a href=http://h/?a>", "<a href=https://h/>", &["url-query href", "url-scheme href"]),
        (
            "<img src=a><q cite='a b'>",
            "<img src=//h/a><q cite=a%20b>",
            &["url-escapes other", "url-host src"],
        ),
        (
            "<script>a</script><style>a</style>",
            "<script>b</script><style></style>",
            &["inside script", "inside style"],
        ),
        ("a  b", "a b", &["white-space"]),
        (
            "a&nbsp;— <i title=a—b>b’s",
            "a - <i title=a-b>b's",
            &["text-gains U+0027", "text-gains U+002D"],
        ),
        ("a&nbsp; b", "a  b", &["text-gains U+0020"]),
        ("<h1>Tea for two</h1>", "<h1>TEA FOR TWO</h1>", &["upper-case"]),
        ("café crè&shy;me", "cafe creme", &["text-dropped non-ascii"]),
        ("one two three 45", "one three", &["text-dropped digits", "text-dropped words"]),
        ("a grey cat, greyish", "a gray cat, grayish", &["text-replaced a"]),
    ];
    for (old, new, expected) in rows {
        assert_eq!(keys(&between(old, new)), *expected, "{old} -> {new}");
    }
}

#[test]
fn surveys_merge_in_any_order_and_through_json() {
    let outputs =
        [("<p data-a data-b><hr>", "<p>"), ("<p data-c>", "<p>"), ("a", "a"), ("<hr><hr>", "<hr>")];
    let parts = outputs.map(|(old, new)| {
        Comparison::new(on_strings(str::to_owned), |_| new).examine(old, &page(old))
    });
    let merged = |order: [usize; 4]| {
        let mut all = Survey::default();
        for at in order {
            all.merge(serde_json::from_str(&serde_json::to_string(&parts[at]).unwrap()).unwrap());
        }
        all.consolidate();
        all
    };
    let all = merged([0, 1, 2, 3]);
    assert_eq!(all, merged([3, 2, 1, 0]));
    let found: Vec<_> =
        all.groups().iter().map(|group| (group.key(), group.pages(), group.input())).collect();
    assert_eq!(
        found,
        [("attribute-dropped data-*", 2, "<p data-c>"), ("element-dropped hr", 2, "<hr><hr>")]
    );
    assert_eq!((all.pages(), all.differing()), (4, 3));

    for known in [Accepted::from(&all).to_string(), serde_json::to_string(&all).unwrap()] {
        let mut later = parts[1].clone();
        later.accept(&Accepted::parse(&known).unwrap());
        assert!(later.groups().is_empty());
    }
}

#[test]
fn failures_and_laws_have_groups() {
    let fragile = on_strings(|html| match html {
        _ if html.contains('!') => panic!("index {} is out of range", html.len()),
        _ if html.contains('?') => Err(format!("bad mark: {html}")),
        _ => Ok(html.to_owned()),
    });
    let corpus = || ["<p>No!", "<p>Why?", "<p>What?", "<p>Fine"].map(page);
    let survey = Comparison::new(Html::clone, &fragile).corpus(corpus()).cases(0).survey();
    let found: Vec<_> =
        survey.groups().iter().map(|group| (group.key(), group.pages(), group.input())).collect();
    assert_eq!(found, [("new-fails bad mark", 2, "?"), ("new-fails panic - index", 1, "!")]);
    assert_eq!(survey.groups()[0].outputs().unwrap()[1], Err("bad mark: ?"));
    assert_eq!(
        keys(&Comparison::new(&fragile, &fragile).examine("", &page("?"))),
        ["both-fails bad mark"]
    );

    let shouting = on_strings(|html| html.replace("<p>", "").to_uppercase());
    assert_eq!(
        keys(&laws::keeps_text(&shouting).corpus(corpus()).cases(0).survey()),
        ["upper-case"]
    );
    assert_eq!(
        keys(&laws::changes_only("i", &shouting).unwrap().corpus(corpus()).cases(0).survey()),
        ["law"]
    );
}

#[test]
fn an_example_that_does_not_recur_is_left_as_it_is() {
    let mut survey = between("a", "b");
    let group = survey.groups_mut().next().unwrap();
    assert!(!Comparison::new(Html::clone, Html::clone).shrink(group) && group.outputs().is_none());
    assert!(survey.to_string().contains("did not show the difference"));
}

type Plant = (&'static str, Box<dyn Fn(&Html) -> Html>);

fn editing(key: &'static str, selector: &'static str, edit: Edit) -> Plant {
    (key, Box::new(crate::testing::rewriting(selector, move |_| edit.clone())))
}

/// Ten independent differences, each with the key that it should get. The last three are given.
fn plants(rare: [Plant; 3]) -> Vec<Plant> {
    let retext = |node: &Node| match node.as_text() {
        Some(text) if text.contains('\u{A0}') => Node::text(text.replace('\u{A0}', " ")),
        _ => node.clone(),
    };
    let secure = |link: &Node| {
        Edit::set_attribute("href", link.attribute("href").unwrap().replacen(':', "s:", 1))
    };
    let mut plants = vec![
        editing(
            "attribute-added referrerpolicy",
            "a:not([referrerpolicy])",
            Edit::set_attribute("referrerpolicy", "origin"),
        ),
        editing("attribute-dropped title", "[title]", Edit::remove_attribute("title")),
        editing("element-dropped span", "span", Edit::unwrap()),
        editing("element-dropped aside", "aside", Edit::remove()),
        editing("element-renamed b strong", "b", Edit::rename("strong")),
        ("url-scheme href", Box::new(crate::testing::rewriting("a[href^='http:']", secure))),
        ("text-gains U+0020", Box::new(move |page| page.map(retext))),
    ];
    plants.extend(rare);
    plants
}

#[track_caller]
fn assert_all_found(plants: &[Plant], corpus: Vec<Html>) -> Survey {
    let planted = |page: &Html| plants.iter().fold(page.clone(), |page, plant| plant.1(&page));
    let survey = Comparison::new(Html::clone, planted).corpus(corpus).cases(0).survey();
    assert!(plants.iter().all(|plant| keys(&survey).contains(&plant.0)), "{survey}");
    assert!(survey.groups().len() <= 15, "{survey}");
    assert!(survey.groups().iter().all(|group| group.input().len() < 100), "{survey}");
    survey
}

#[test]
fn planted_differences_are_found_in_generated_pages() {
    let generator = Generator::default().dialect(Dialect::Standard);
    let mut corpus: Vec<_> = (0..100).map(|seed| generator.document(seed)).collect();
    corpus.push(page("<p title=a>1&nbsp;<span><mark accesskey=b>2</mark><wbr></span><kbd>3</kbd>"));
    let rare = [
        editing("attribute-dropped accesskey", "mark", Edit::remove_attribute("accesskey")),
        editing("element-dropped wbr", "wbr", Edit::remove()),
        editing("element-renamed kbd code", "kbd", Edit::rename("code")),
    ];
    assert_all_found(&plants(rare), corpus);
}

#[test]
#[ignore = "needs COPPICE_TEST_DATA"]
fn ten_planted_differences_are_found_in_200_real_pages() {
    let corpus = support::pages().iter().take(200).map(|(_, source)| page(source)).collect();
    let rare = [
        editing("element-dropped acronym", "acronym", Edit::remove()),
        editing("element-renamed kbd code", "kbd", Edit::rename("code")),
        editing("attribute-dropped itemref", "[itemref]", Edit::remove_attribute("itemref")),
    ];
    let survey = assert_all_found(&plants(rare), corpus);
    println!("{survey}");
    assert!(survey.groups().iter().filter(|group| group.pages() == 1).count() >= 3, "{survey}");
}
