//! Random edits against a model that copies the whole tree.

use coppice_html::{Category, Edit, EditError, Html, Node, Path, Place};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::markup::markup;
use crate::support::model::Model;
use crate::support::{PARSERS, seeded};

/// An edit, at a node that is chosen by its place in the walk.
#[derive(Clone, Debug)]
pub struct Step {
    target: Index,
    other: Index,
    place: Place,
    text: &'static str,
    kind: usize,
}

pub fn steps() -> impl Strategy<Value = Vec<Step>> {
    let (places, texts) = (
        select(&[Place::Before, Place::Start, Place::End, Place::After][..]),
        select(&["", "x", "p;", "b>", "\n", "é<&'"][..]),
    );
    let step = (any::<Index>(), any::<Index>(), places, texts, 0..11usize)
        .prop_map(|(target, other, place, text, kind)| Step { target, other, place, text, kind });
    prop::collection::vec(step, 1..6)
}

impl Step {
    /// The paths of the target and of another node. Templates have rules of their own.
    fn paths(&self, page: &Html) -> Option<[Path; 2]> {
        let mut paths = vec![Path::root()];
        for at in 0.. {
            let Some(path) = paths.get(at).cloned() else { break };
            paths.extend((0..page.get(&path)?.children().len()).map(|index| path.child(index)));
        }
        paths.retain(|path| {
            page.get(path).is_some_and(|node| {
                !node.has_name("template")
                    && !matches!(node.category(), Category::Document | Category::TemplateContent)
            })
        });
        (!paths.is_empty())
            .then(|| [self.target, self.other].map(|index| index.get(&paths).clone()))
    }

    /// The next version; `None` if the edit does not apply.
    pub fn apply(&self, page: &Html) -> Option<Html> {
        let [target, other] = self.paths(page)?;
        let edit = match self.kind {
            0 => Edit::remove(),
            1 => Edit::unwrap(),
            2 => Edit::wrap(Node::element("div")),
            3 => Edit::replace(self.text),
            4 => Edit::insert(self.place, self.text),
            5 => Edit::insert(self.place, page.get(&other)?),
            6 => Edit::move_to(self.place, other),
            7 => Edit::set_attribute("title", self.text),
            8 => Edit::remove_attribute("href"),
            9 => Edit::rename("span"),
            _ => Edit::insert(self.place, Node::element("p")),
        };
        match page.edit(&target, edit) {
            Err(EditError::WrongTarget { .. } | EditError::Unwritable { .. }) => None,
            result => Some(result.unwrap()),
        }
    }

    fn apply_to_model(&self, page: &Html, model: &mut Model) {
        let [target, other] = self.paths(page).unwrap();
        let new = |node: Node, span| Model { node, span, children: Vec::new() };
        let (own, copy) = (find(model, &target).clone(), find(model, &other).clone());
        let replacement = match self.kind {
            0 => vec![],
            1 => own.children,
            2 => vec![Model { children: vec![own], ..new(Node::element("div"), None) }],
            3 => vec![new(self.text.into(), own.span)],
            4 => return insert(model, &target, self.place, new(self.text.into(), None)),
            5 => return insert(model, &target, self.place, copy),
            6 => {
                find(model, &target).node = Node::element("moved");
                insert(model, &other, self.place, own);
                return remove_moved(model);
            }
            7 => vec![Model { node: own.node.with_attribute("title", self.text), ..own }],
            8 => vec![Model { node: own.node.without_attribute("href"), ..own }],
            9 => vec![Model { node: own.node.with_name("span"), ..own }],
            _ => return insert(model, &target, self.place, new(Node::element("p"), None)),
        };
        let index = *target.indexes().last().unwrap();
        find(model, &target.parent().unwrap()).children.splice(index..=index, replacement);
    }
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
            let Some(next) = step.apply(&page) else { continue };
            step.apply_to_model(&page, &mut model);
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
            page = step.apply(&page).unwrap_or(page);
            let written = page.to_source();
            prop_assert!(parse(&written) == page || parse(&page.to_html()) != page, "{written:?}\n{page:?}");
        }
    }
}
