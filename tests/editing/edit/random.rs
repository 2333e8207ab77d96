//! Random edits against a model that copies the whole tree.

use coppice_html::edit::EditError;
use coppice_html::testing::{Action, EditStep, Generator, Vocabulary};
use coppice_html::{Html, Node, Path, Place};
use proptest::prelude::*;

use crate::support::markup::markup;
use crate::support::model::Model;
use crate::support::{PARSERS, seeded};

pub fn steps() -> impl Strategy<Value = Vec<EditStep>> {
    let vocabulary = Vocabulary::empty()
        .elements(["div", "p", "span", "a", "ul"])
        .attribute("*", "title", ["a"])
        .attribute("a", "href", ["/a"]);
    Generator::default().vocabulary(vocabulary).edits()
}

/// The next version; `None` if the step does not apply.
pub fn apply(step: &EditStep, page: &Html) -> Option<Html> {
    match step.apply(page) {
        Err(EditError::WrongTarget { .. } | EditError::Unwritable { .. }) => None,
        result => Some(result.unwrap()),
    }
}

/// Whether the model can follow the step. Templates and the root have rules of their own, and so
/// has markup that is held as text.
fn is_modelled(step: &EditStep, page: &Html) -> bool {
    let is_plain =
        |path: &Path| *path != Path::root() && !page.get(path).unwrap().has_name("template");
    let target = page.get(&step.target(page)).unwrap();
    let is_parsed_anew = matches!(step.action(), Action::Unwrap | Action::Rename(_))
        && page.dialect().is_standard()
        && ["noscript", "iframe", "noembed", "noframes"].iter().any(|name| target.has_name(name));
    !is_parsed_anew && [step.target(page), step.other(page)].iter().all(is_plain)
}

fn apply_to_model(step: &EditStep, page: &Html, model: &mut Model) {
    let (target, other) = (step.target(page), step.other(page));
    let new = |node: &Node| Model::of(&Html::from_document(node.clone())).children.remove(0);
    let (own, copy) = (find(model, &target).clone(), find(model, &other).clone());
    let replacement = match step.action() {
        Action::Remove => vec![],
        Action::Unwrap => own.children,
        Action::Wrap(wrapper) => vec![Model { children: vec![own], ..new(wrapper) }],
        Action::Replace(node) => vec![Model { span: own.span, ..new(node) }],
        Action::Insert(place, node) => return insert(model, &target, *place, new(node)),
        Action::Paste(place) => return insert(model, &target, *place, copy),
        Action::MoveTo(place) => {
            find(model, &target).node = Node::element("moved");
            insert(model, &other, *place, own);
            return remove_moved(model);
        }
        Action::SetAttribute(set) => {
            let node = own.node.with_attribute(set.name(), set.value().unwrap_or_default());
            vec![Model { node, ..own }]
        }
        Action::RemoveAttribute(name) => {
            vec![Model { node: own.node.without_attribute(name), ..own }]
        }
        Action::Rename(name) => vec![Model { node: own.node.with_name(name), ..own }],
        other => panic!("the model lacks {other:?}"),
    };
    let index = *target.indexes().last().unwrap();
    find(model, &target.parent().unwrap()).children.splice(index..=index, replacement);
}

fn find<'m>(model: &'m mut Model, path: &Path) -> &'m mut Model {
    path.indexes().iter().fold(model, |model, &index| &mut model.children[index])
}

fn insert(model: &mut Model, path: &Path, place: Place, new: Model) {
    let index = *path.indexes().last().unwrap();
    match place {
        Place::Before => find(model, &path.parent().unwrap()).children.insert(index, new),
        Place::Start => find(model, path).children.insert(0, new),
        Place::End => find(model, path).children.push(new),
        Place::After => find(model, &path.parent().unwrap()).children.insert(index + 1, new),
    }
}

fn remove_moved(model: &mut Model) {
    model.children.retain(|child| !child.node.has_name("moved"));
    model.children.iter_mut().for_each(remove_moved);
}

fn drop_empty_text(model: &mut Model) {
    model.children.retain(|child| child.node.as_text() != Some(""));
    model.children.iter_mut().for_each(drop_empty_text);
}

fn join_text(model: &mut Model) {
    model.children.dedup_by(|next, joined| {
        let texts = joined.node.as_text().zip(next.node.as_text()).map(|(a, b)| [a, b].concat());
        texts.map(|text| (joined.node, joined.span) = (text.into(), None)).is_some()
    });
    model.children.iter_mut().for_each(join_text);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn edits_agree_with_a_naive_model(source in markup(), parser in 0..2usize, steps in steps()) {
        let mut page = PARSERS[parser](&source);
        let mut model = Model::of(&page);
        for step in steps {
            let Some(next) = apply(&step, &page).filter(|_| is_modelled(&step, &page)) else { continue };
            apply_to_model(&step, &page, &mut model);
            page = next;
            // The lenient parser gives an empty `script` an empty text, which is no concern here.
            let (mut expected, mut actual) = (model.clone(), Model::of(&page));
            drop_empty_text(&mut actual);
            drop_empty_text(&mut expected);
            join_text(&mut expected);
            prop_assert_eq!(actual, expected);
            model = Model::of(&page);
        }
    }

    #[test]
    fn the_source_reparses_to_the_edited_tree(source in markup(), parser in 0..2usize, steps in steps()) {
        let parse = PARSERS[parser];
        let mut page = parse(&source);
        for step in steps {
            page = apply(&step, &page).unwrap_or(page);
            let written = page.to_source_lossy();
            prop_assert!(parse(&written) == page || parse(&page.to_html()) != page, "{written:?}\n{page:?}");
        }
    }
}
