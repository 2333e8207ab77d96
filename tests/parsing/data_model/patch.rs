use coppice_html::standard::{
    self, NodeId, ParseOptions, ParsedDocument, PatchEdit, PatchError, PatchPlan, PatchReason,
    PatchStep,
};

use crate::data_model::document;

/// Plans edits written `VERB TARGET [ARGUMENT]`. A target is an id, or the name or text of a node,
/// with a `'` for each earlier one to pass over.
fn plan(parsed: &ParsedDocument, edits: &[&str]) -> Result<PatchPlan, PatchError> {
    let edit = |edit: &&str| {
        let mut words = edit.splitn(3, ' ');
        let [verb, target, argument] = [(); 3].map(|()| words.next().unwrap_or_default());
        let target = target.parse().map(NodeId).unwrap_or_else(|_| {
            let name = target.trim_end_matches('\'');
            let nodes =
                parsed.html().filter(|node| node.has_name(name) || node.as_text() == Some(name));
            parsed.node_id(nodes[target.len() - name.len()]).unwrap()
        });
        let (name, value) = argument.split_once('=').unwrap_or_default();
        match verb {
            "remove" => PatchEdit::RemoveNode { target },
            "text" => PatchEdit::ReplaceText { target, value: argument.into() },
            "before" => PatchEdit::InsertHtmlBefore { target, html: argument.into() },
            "after" => PatchEdit::InsertHtmlAfter { target, html: argument.into() },
            "set" => PatchEdit::SetAttr { target, name: name.into(), value: value.into() },
            "unset" => PatchEdit::RemoveAttr { target, name: argument.into() },
            _ => panic!("unknown verb {verb}"),
        }
    };
    standard::compute_patch(parsed, &edits.iter().map(edit).collect::<Vec<_>>())
}

const REOPENED: &str = "<p><b id=1>x</p>y";
const ADOPTED: &str = "<b>x<p>y</b>z</p>";
const SELECTED: &str = "<select><button><selectedcontent></button><option><i id=1>x</i></option>";

#[test]
fn each_edit_replaces_its_own_range() {
    #[rustfmt::skip]
    let rows: &[(&str, &[&str], &str)] = &[
        ("é<P>x</P>\r\n", &["remove p"], "é\r\n"),
        ("<p>x", &["text x <&\u{A0}\">"], "<p>&lt;&amp;&nbsp;\"&gt;"),
        ("<script>x</script>", &["text x a<b</scripts>"], "<script>a<b</scripts></script>"),
        ("<title>x</title>", &["text x </title>"], "<title>&lt;/title&gt;</title>"),
        ("<plaintext>x", &["text x </plaintext>"], "<plaintext></plaintext>"),
        ("<i>x</i>", &["remove i", "after i 3", "before i 1", "before i 2"], "123"),
        ("<p A = 'x' b>", &["set p a=<\">"], "<p a=\"&lt;&quot;&gt;\" b>"),
        ("<svg VIEWBOX=x>", &["set svg viewbox=y"], "<svg viewBox=\"y\">"),
        ("<p a='>' >", &["set p B=1", "set p c="], "<p a='>'  b=\"1\" c=\"\">"),
        ("<br a='x'/>", &["set br b=1"], "<br a='x' b=\"1\"/>"),
        ("<a href=x/>", &["set a b=1"], "<a href=x/ b=\"1\">"),
        ("<a c c=x/>", &["set a b=1"], "<a c c=x/ b=\"1\">"),
        ("<p xml:lang=x>", &["set p xml:lang=y"], "<p xml:lang=\"y\">"),
        ("x<body a=1>", &["set body a=2"], "x<body a=\"2\">"),
        ("<p\r\n a=1 b=2>", &["unset p A"], "<p b=2>"),
        ("<p a='1'b='2'  c>", &["unset p b"], "<p a='1'c>"),
        ("<p a='1'b='2'>", &["unset p a"], "<p b='2'>"),
        ("<a b=c d='e'/>", &["unset a d"], "<a b=c />"),
        ("<a b='c' d='e'/>", &["unset a d"], "<a b='c'/>"),
        ("<a b=c d='e' f='g'/>", &["unset a d", "unset a f"], "<a b=c  />"),
        ("<a b=c d='e'/>", &["unset a d", "set a b=1"], "<a b=\"1\"/>"),
        ("<a b c='d' =e>", &["unset a c"], "<a b /  =e>"),
        ("<svg><g / a>x", &["unset g a"], "<svg><g / >x"),
        ("<a href=>", &["set a x=1", "set a y=2"], "<a href=\"\" x=\"1\" y=\"2\">"),
        ("<a b b = >", &["set a x=1"], "<a b b = \"\" x=\"1\">"),
        ("<a href= >", &["set a href=1", "set a x=2"], "<a href=\"1\"  x=\"2\">"),
        ("<a href =>", &["unset a href"], "<a>"),
        ("<a b=c=>", &["set a x=1"], "<a b=c= x=\"1\">"),
        ("<pre>x</pre>", &["text x \ny"], "<pre>\n\ny</pre>"),
        ("<pre>\r\nx</pre>", &["text x \ny"], "<pre>\r\n\ny</pre>"),
        ("<pre>\rx</pre>", &["text x \ny"], "<pre>\r\n\ny</pre>"),
        ("<textarea>x", &["text x \r\ny"], "<textarea>\n\r\ny"),
        ("<p><b></p><listing>x", &["text x \ny"], "<p><b></p><listing>\n\ny"),
        ("<pre><b>x", &["text x \ny"], "<pre><b>\ny"),
        (REOPENED, &["set b' id=2"], "<p><b id=\"2\">x</p>y"),
        (REOPENED, &["set b a=2", "set b' A=2"], "<p><b id=1 a=\"2\">x</p>y"),
        (REOPENED, &["unset b id", "unset b' id"], "<p><b>x</p>y"),
        (REOPENED, &["text y z"], "<p><b id=1>x</p>z"),
        (ADOPTED, &["set b a=1", "set b' a=1"], "<b a=\"1\">x<p>y</b>z</p>"),
    ];
    for &(source, edits, expected) in rows {
        let parsed = document(source);
        let plan = plan(&parsed, edits).unwrap();
        assert_eq!(standard::apply_patch_plan(&parsed, &plan).unwrap(), expected, "{edits:?}");
    }
}

#[test]
fn attribute_edits_change_nothing_else_however_the_tag_is_spelled() {
    let read = |parsed: &ParsedDocument| {
        let g = parsed.html().find(|node| node.has_name("g")).unwrap();
        let attributes =
            g.attributes().map(|it| format!("{}={}", it.name(), it.value().unwrap_or("")));
        (attributes.collect::<Vec<_>>(), g.children().len())
    };
    let spellings = |name: &'static str| {
        let after_gap = move |gap| ["", "=1", "='1'"].map(|value| format!("{gap}{name}{value}"));
        [" ", "", "/", " / "].into_iter().flat_map(after_gap)
    };
    for (a, b) in spellings("a").flat_map(|a| spellings("b").map(move |b| (a.clone(), b))) {
        for end in [">", "/>", " />", "=>", " = >", " =c>", "/c>"] {
            let source = format!("<svg><g {a}{b}{end}x");
            let parsed = document(&source);
            for edits in
                [&["unset g a"][..], &["unset g b"], &["set g z=2"], &["unset g b", "set g z=2"]]
            {
                let patched = match plan(&parsed, edits) {
                    Err(error) if error.reason == PatchReason::AttributeNotFound => continue,
                    plan => plan.unwrap(),
                };
                let (mut expected, children) = read(&parsed);
                for edit in edits {
                    match edit.strip_prefix("unset g ") {
                        Some(name) => expected.retain(|it| !it.starts_with(&format!("{name}="))),
                        None => expected.push("z=2".into()),
                    }
                }
                let result = patched.result();
                assert_eq!(read(&document(result)), (expected, children), "{source} {result}");
            }
        }
    }
}

#[test]
fn the_first_refusal_wins() {
    use PatchReason::*;
    #[rustfmt::skip]
    let rows: &[(&str, &[&str], PatchReason)] = &[
        ("<p>x", &["remove 0"], InvalidEdit),
        ("<p>x", &["set 99 =x"], NodeNotFound),
        ("<p>x", &["unset 1 a"], NodeNotFound),
        ("<p>x", &["set x =x"], InvalidEditTarget),
        ("<p>x", &["remove 99", "set p a b=x"], InvalidEdit),
        ("<svg>", &["set svg XLINK:href=x"], AttributeNamespaceUnsupported),
        ("<math>", &["unset math xmlns"], AttributeNamespaceUnsupported),
        ("<p a>", &["set p a=1", "unset p A"], ConflictingEdits),
        (REOPENED, &["set b id=2", "set b' id=3"], ConflictingEdits),
        (REOPENED, &["set b id=2", "unset b' id"], ConflictingEdits),
        (REOPENED, &["set b id=2", "set b' id=2", "set b' id=2"], ConflictingEdits),
        ("<p>x", &["remove 99"], MissingNodeSpan),
        ("<p>x", &["after 1 x"], MissingNodeSpan),
        ("<p>x", &["text 99 x"], NodeNotFound),
        ("<p>x", &["text p x"], InvalidEditTarget),
        ("<p>x", &["unset body a"], AttributeNotFound),
        (SELECTED, &["set i id=2"], AttributeSpanMissing),
        (SELECTED, &["unset i id"], AttributeSpanMissing),
        ("<p>x", &["remove p", "remove x", "before body x"], NonInputSpanProvenance),
        ("<p>x", &["set body a=1"], NonInputSpanProvenance),
        ("x<body a>", &["unset body a"], NonInputSpanProvenance),
        ("x</i>y", &["text xy z"], NonInputSpanProvenance),
        (REOPENED, &["remove b'"], MisnestedTarget),
        (REOPENED, &["before b' x"], MisnestedTarget),
        (ADOPTED, &["remove b"], MisnestedTarget),
        (ADOPTED, &["after b x"], MisnestedTarget),
        (ADOPTED, &["after b' x"], MisnestedTarget),
        ("x</br>", &["set br a=1"], ElementStartTagNotFound),
        ("<style>x</style>", &["text x </STYLE/"], UnrepresentableTextValue),
        ("<noscript>x</noscript>", &["text x </noscript\n"], UnrepresentableTextValue),
        ("<script>x</script>y", &["text x <!--<script>"], UnrepresentableTextValue),
        ("<p>x", &["text x y", "remove p"], OverlappingEdits),
    ];
    for &(source, edits, reason) in rows {
        assert_eq!(plan(&document(source), edits).unwrap_err().reason, reason, "{edits:?}");
    }
}

#[test]
fn a_refusal_names_its_edit() {
    let parsed = document("<p>x");
    let error = plan(&parsed, &["text x y", "remove p"]).unwrap_err();
    assert_eq!(error.to_string(), "cannot patch node 3: its edit overlaps another");
    let error = plan(&parsed, &["unset p id"]).unwrap_err();
    assert_eq!((error.target, error.detail.as_deref()), (Some(NodeId(4)), Some("id")));
    let error = plan(&parsed, &["set p id=a", "remove p"]).unwrap_err();
    let message = "cannot patch the attribute \"id\" of node 4: its edit overlaps another";
    assert_eq!((error.to_string().as_str(), error.detail.as_deref()), (message, Some("id")));
}

#[test]
fn steps_follow_the_source() {
    let parsed = document("😀<i>x</i><b></b>");
    let steps = |edits| -> Vec<String> {
        let describe = |step: &PatchStep| match step {
            PatchStep::Slice(span) => format!("{:?}", span.utf16()),
            PatchStep::Insert { at, text, .. } => format!("{text}@{}", at.utf16().start),
        };
        plan(&parsed, edits).unwrap().steps().iter().map(describe).collect()
    };
    assert_eq!(steps(&[]), ["0..17"]);
    assert_eq!(steps(&["remove b", "text x y"]), ["0..5", "y@5", "6..10", "@10"]);
}

#[test]
fn a_plan_needs_source_and_spans_and_belongs_to_one_parse() {
    let parse = |options| standard::parse("<p>", &options).unwrap();
    let (bare, no_spans) =
        (parse(ParseOptions::default()), parse(ParseOptions::default().retain_source(true)));
    assert_eq!(plan(&bare, &[]).unwrap_err().reason, PatchReason::SourceNotRetained);
    assert_eq!(plan(&no_spans, &[]).unwrap_err().reason, PatchReason::SpansNotCaptured);

    let parsed = document("<p>");
    let plan = plan(&parsed, &[]).unwrap();
    let apply = |to| standard::apply_patch_plan(&to, &plan).map_err(|error| error.reason);
    assert_eq!(apply(parsed.clone()), Ok("<p>".into()));
    assert_eq!(apply(bare), Err(PatchReason::SourceNotRetained));
    assert_eq!(apply(document("<p>")), Err(PatchReason::PlanSourceMismatch));
}
