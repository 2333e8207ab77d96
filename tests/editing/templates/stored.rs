//! A template keeps its syntax, its code and its names' case through JSON, a history and a diff.

use coppice_html::{Diff, Edit, History, Html, Syntax, diff};
use proptest::prelude::*;

use crate::templates::parse::{custom, source, syntax};

const SOURCE: &str = r#"<Card [% if a %]onClick="[[ f("b") ]]"[% endif %]>[[ c < d ]]<BR></Card>"#;

fn history() -> History {
    let page = Html::parse_with(SOURCE, custom());
    let mut history = History::new(page.clone());
    history.commit(
        page.rewrite("card", |_| Edit::set_attribute("itemId", "[[ e ]]").with_code()).unwrap(),
    );
    history
}

#[test]
fn the_frozen_json_opens() {
    let page = Html::from_json(include_str!("../../formats/tree-2-custom.json")).unwrap();
    assert_eq!((page.syntax(), &page), (Some(custom()), &Html::parse_with(SOURCE, custom())));
}

#[test]
fn a_saved_history_keeps_custom_delimiters() {
    let mut loaded = History::from_bytes(&history().to_bytes().unwrap()).unwrap();
    assert_eq!(loaded.current().syntax(), Some(custom()));
    assert_eq!(
        loaded.current().to_source().unwrap(),
        SOURCE.replace("%]>", r#"%] itemId="[[ e ]]">"#)
    );
    let typed = loaded.undo().unwrap().splice_source(0..0, "[[ <b> ]]").unwrap();
    assert_eq!(typed, Html::parse_with(format!("[[ <b> ]]{SOURCE}"), custom()));
}

#[test]
fn a_loaded_tree_is_edited_by_its_syntax() {
    let page =
        Html::from_json(&Html::parse_with("<Input>a</Input>", Syntax::Vue).to_json()).unwrap();
    let page = page.rewrite("Input", |_| Edit::set_attribute("[ngModel]", "b")).unwrap();
    assert_eq!(page.to_html(), r#"<Input [ngModel]="b">a</Input>"#);
}

proptest! {
    #![proptest_config(crate::support::seeded(300))]

    #[test]
    fn every_stored_form_keeps_a_template(syntax in syntax(), old in source(16), new in source(16)) {
        let [old, new] = [old, new].map(|source| Html::parse_with(source, syntax));
        let by_serde: Html = serde_json::from_value(serde_json::to_value(&new).unwrap()).unwrap();
        let history = History::from_bytes(&History::new(new.clone()).to_bytes().unwrap()).unwrap();
        let patched = Diff::from_json(&diff(&old, &new).to_json()).unwrap().apply(&old).unwrap();
        for page in [&Html::from_json(&new.to_json()).unwrap(), &by_serde, history.current(), &patched] {
            prop_assert_eq!((page, page.syntax(), page.to_html()), (&new, Some(syntax), new.to_html()));
        }
    }
}
