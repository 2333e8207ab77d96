//! The main calls of every part, together on one page, as a program would make them.

use coppice_html::{DistillOptions, History, Html, Node, SanitizeOptions, diff, standard};

#[test]
fn errors_can_be_cloned_and_sent() {
    use coppice_html::{edit, history, json, sanitize, select, testing, tree};

    fn check<E: std::error::Error + Clone + Send + Sync + 'static>() {}
    check::<diff::DiffError>();
    check::<edit::EditError>();
    check::<edit::MapError<std::fmt::Error>>();
    check::<edit::SpliceError>();
    check::<history::HistoryError>();
    check::<json::JsonError>();
    check::<sanitize::PolicyError>();
    check::<select::SelectorError>();
    check::<standard::PatchError>();
    check::<standard::StandardError>();
    check::<testing::TransformError>();
    check::<tree::LimitError>();
}

#[test]
fn the_parts_fit_together() -> Result<(), Box<dyn std::error::Error>> {
    let source = "<h1>Café</h1><p onclick=x()>Cut hazel to the ground in winter.</p><p>old</p>";

    let page: Html = Html::parse(source);
    let leaf: &Node = page.walk().find(|node| node.as_text().is_some()).unwrap();
    assert_eq!(page.span(leaf).map(|span| (span.bytes(), span.utf16())), Some((4..9, 4..8)));
    assert!(Node::ptr_eq(page.map(|node: &Node| node.clone()).document(), page.document()));
    assert_eq!(
        page.sanitize(&SanitizeOptions::default()).to_html(),
        source.replace(" onclick=x()", "")
    );

    let parsed = standard::parse(source, &standard::ParseOptions::default())?;
    assert_eq!(parsed.html().distill(&DistillOptions::default()).to_text(), page.to_text());

    let page: Html = Html::parse_standard(source)?;
    let path = page.path_of(page.walk().last().unwrap()).unwrap();
    let edited: Html = page.replace(&path, Node::text("new"))?;
    assert_eq!(edited.to_source().unwrap(), source.replace("old", "new"));
    assert_eq!(
        edited.splice_source(9..9, "s")?.to_source().unwrap(),
        edited.to_source().unwrap().replace("é", "és")
    );
    assert_eq!(diff(&page, &edited).apply(&page)?, edited);

    let mut history = History::new(page.clone());
    history.commit(edited);
    assert_eq!(history.undo(), Some(&page));
    assert!(page.article(&Default::default()).content().to_markdown().starts_with("Cut hazel"));

    let found = coppice_html::testing::Comparison::new(Html::clone, |page: &Html| {
        page.sanitize(&SanitizeOptions::default())
    });
    let smallest = found.corpus(vec![page]).seed(1).run().map(|example| example.input().to_html());
    assert!(smallest.is_some_and(|input| input.len() < source.len()));
    Ok(())
}
