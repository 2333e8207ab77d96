//! The trees that documents and fragments give.

use coppice_html::Html;
use coppice_html::standard::{
    self, DocumentMode, FragmentContext, ParseOptions, ScriptingMode, StandardError,
};
use coppice_html::syntax::Namespace;
use coppice_html::tree::AttributeBuf;

#[track_caller]
fn check_in(context: &FragmentContext, rows: &[(&str, &str)]) {
    for (source, expected) in rows {
        let parsed = standard::parse_fragment(source, context, &ParseOptions::default()).unwrap();
        assert_eq!(parsed.html().to_html(), *expected, "{source:?}");
    }
}

#[track_caller]
fn check(rows: &[(&str, &str)]) {
    check_in(&FragmentContext::html("body"), rows);
}

#[test]
fn a_document_gets_the_parts_that_it_leaves_out() {
    for (source, expected) in [
        ("", "<html><head></head><body></body></html>"),
        ("<title>a</title>b", "<html><head><title>a</title></head><body>b</body></html>"),
        ("</head><meta>", "<html><head><meta></head><body></body></html>"),
        ("<?a b?></html><!--c-->d", "<?a b?><html><head></head><body>d</body></html><!--c-->"),
        (
            "<body a=1><body a=2 b><html c>",
            "<html c=\"\"><head></head><body a=\"1\" b=\"\"></body></html>",
        ),
        ("<p> <frameset><frame>x", "<html><head></head><frameset><frame></frameset></html>"),
        ("<p><table>", "<html><head></head><body><p><table></table></p></body></html>"),
    ] {
        assert_eq!(Html::parse_standard(source).unwrap().to_html(), expected, "{source:?}");
    }
}

#[test]
fn the_doctype_chooses_the_document_mode() {
    const HTML4: &str = "<!doctype html public '-//W3C//DTD HTML 4.01 Transitional//EN'";
    for (source, mode) in [
        ("<!DOCTYPE HTML>".into(), DocumentMode::NoQuirks),
        ("<!doctype svg>".into(), DocumentMode::Quirks),
        (format!("{HTML4}>"), DocumentMode::Quirks),
        (format!("{HTML4} ''>"), DocumentMode::Quirks),
        (format!("{HTML4} 'x'>"), DocumentMode::LimitedQuirks),
    ] {
        assert_eq!(crate::standard_parser::spanned(&source).document_mode(), mode, "{source}");
    }
}

#[test]
fn text_is_decoded_by_its_state() {
    check(&[
        ("a\r\nb\rc\0d", "a\nb\ncd"),
        ("&notit; &#x80;&#0;&NotEqualTilde;", "¬it; €\u{FFFD}\u{2242}\u{338}"),
        ("<a href='?a&copy=1&copy'>", "<a href=\"?a&amp;copy=1©\"></a>"),
        ("<textarea>\n<b>&lt;</textarea>", "<textarea>&lt;b&gt;&lt;</textarea>"),
        (
            "<script><!--<script></script>--></script>x",
            "<script><!--<script></script>--></script>x",
        ),
        ("<svg><![CDATA[<a>]]></svg><![CDATA[b]]>", "<svg>&lt;a&gt;</svg><!--[CDATA[b]]-->"),
        ("<?a  b ?><?xml v?><?c", "<?a b ?><!--?xml v?-->"),
    ]);
}

#[test]
fn misnested_formatting_is_mended() {
    check(&[
        ("<b>1<p>2</b>3</p>", "<b>1</b><p><b>2</b>3</p>"),
        ("<p><b>x</p>y", "<p><b>x</b></p><b>y</b>"),
        ("<a>1<div><a>2", "<a>1</a><div><a></a><a>2</a></div>"),
        (
            "<b><i><u><s><em><p></b>x",
            "<b><i><u><s><em></em></s></u></i></b><u><s><em><p><b></b>x</p></em></s></u>",
        ),
        ("<p><b><b><b><b></p>x", "<p><b><b><b><b></b></b></b></b></p><b><b><b>x</b></b></b>"),
        ("<form><span></form>a</span>b", "<form><span>a</span></form>b"),
    ]);
    let reopened = |tags: &str| {
        let page = Html::parse_standard(format!("<p>{tags}</p>x")).unwrap();
        page.walk().filter(|node| node.has_name("b")).count() - tags.matches('<').count()
    };
    assert_eq!(reopened("<b x y><b y x><b x y><b y x><b x y>"), 3);
    assert_eq!(reopened("<b x><b y><b x><b y><b x=1>"), 5);
}

#[test]
fn what_has_no_place_in_a_table_goes_before_it() {
    check(&[
        ("a<table>b<td>c</td>d", "abd<table><tbody><tr><td>c</td></tr></tbody></table>"),
        ("<table> <b><col>x", "<b></b><b>x</b><table> <colgroup><col></colgroup></table>"),
        ("<table><input type=HIDDEN><input>", "<input><table><input type=\"HIDDEN\"></table>"),
        ("<template><tr>x</template>", "<template><tr></tr>x</template>"),
    ]);
}

#[test]
fn foreign_names_get_their_case_and_namespace() {
    check(&[
        (
            "<svg VIEWBOX=1><CLIPPATH/><foreignobject><p>",
            "<svg viewBox=\"1\"><clipPath></clipPath><foreignObject><p></p></foreignObject></svg>",
        ),
        ("<svg><g></p>", "<svg><g></g></svg><p></p>"),
        ("<math definitionurl><mi><b>", "<math definitionURL=\"\"><mi><b></b></mi></math>"),
    ]);
    let page = Html::parse_standard("<svg xlink:href=a><p xlink:href=b>").unwrap();
    let namespaces: Vec<_> =
        page.walk().flat_map(|node| node.attributes()).map(|own| own.namespace()).collect();
    assert_eq!(namespaces, [Some(Namespace::XLink), None]);
}

#[test]
fn a_select_holds_ordinary_content() {
    check(&[
        (
            "<select><div><option><b>a</select>b",
            "<select><div><option><b>a</b></option></div></select><b>b</b>",
        ),
        ("<select><option>a<hr><select>b", "<select><option>a</option><hr></select>b"),
        ("<select><input>", "<select></select><input>"),
    ]);
}

#[test]
fn selectedcontent_shows_the_selected_option() {
    const SHOW: &str = "<selectedcontent>old</selectedcontent>";
    for (source, shown) in [
        (format!("<select>{SHOW}<option>a<option>b"), "a"),
        (format!("<select>{SHOW}<option>a<option selected><i>b</i></select>"), "b"),
        (
            format!(
                "<select>{SHOW}<option disabled>a<optgroup disabled><option>b</optgroup><option>c"
            ),
            "c",
        ),
        (format!("<select><option>a</option>{SHOW}"), "aold"),
        (format!("<select multiple>{SHOW}<option selected>a"), "old"),
        (format!("<select size=2>{SHOW}<option>a"), "old"),
        (format!("<select><option>a{SHOW}</option>"), "old"),
        (format!("<select>{SHOW}<datalist><option>a"), "old"),
    ] {
        let page = Html::parse_standard(&source).unwrap();
        let display = page.walk().find(|node| node.has_name("selectedcontent")).unwrap();
        assert_eq!(coppice_html::render::render_text(display), shown, "{source}");
    }
}

#[test]
fn the_scripting_mode_decides_what_noscript_holds() {
    for (mode, is_markup) in [(ScriptingMode::Inert, false), (ScriptingMode::Disabled, true)] {
        let parsed = standard::parse(
            "<noscript><link></noscript>",
            &ParseOptions::default().scripting_mode(mode),
        )
        .unwrap();
        assert_eq!(parsed.html().walk().any(|node| node.has_name("link")), is_markup);
        assert_eq!(parsed.scripting_mode(), mode);
    }
}

#[test]
fn a_fragment_follows_its_context() {
    let annotation = FragmentContext::new(Namespace::MathMl, "annotation-xml");
    check_in(&FragmentContext::html("TR"), &[("<td>a</tr><td>b", "<td>a</td><td>b</td>")]);
    check_in(&FragmentContext::html("title"), &[("<b></title>", "&lt;b&gt;&lt;/title&gt;")]);
    check_in(&FragmentContext::new(Namespace::Svg, "title"), &[("<b>", "<b></b>")]);
    check_in(&FragmentContext::html("select"), &[("<select><input><option>", "<option></option>")]);
    check_in(&FragmentContext::html("form"), &[("<form>a", "a")]);
    check_in(&FragmentContext::html("p").has_form_ancestor(true), &[("<form>a", "a")]);
    check_in(&FragmentContext::html("div"), &[("<p><table>", "<p></p><table></table>")]);
    check_in(
        &FragmentContext::html("div").document_mode(DocumentMode::Quirks),
        &[("<p><table>", "<p><table></table></p>")],
    );
    check_in(&annotation, &[("<x/>a", "<x></x>a")]);
    check_in(&annotation.attribute(("encoding", "TEXT/html")), &[("<x/>a", "<x>a</x>")]);
}

#[test]
fn a_context_that_could_not_exist_is_refused() {
    let div = || FragmentContext::html("div");
    for (context, path) in [
        (FragmentContext::html(" div"), "context.localName"),
        (FragmentContext::html("a:b"), "context.localName"),
        (FragmentContext::new(Namespace::XLink, "a"), "context.namespaceUri"),
        (div().attribute(("1", "")), "context.attributes[0].localName"),
        (div().attribute(("a", "")).attribute(("A", "")), "context.attributes[1]"),
        (
            div().attribute(AttributeBuf::new("a", "").in_namespace(Namespace::Svg)),
            "context.attributes[0].namespaceUri",
        ),
    ] {
        let error = standard::parse_fragment("", &context, &ParseOptions::default()).unwrap_err();
        assert!(
            matches!(&error, StandardError::Configuration { option, .. } if option == path),
            "{error}"
        );
    }
}
