//! Naming a node for a reader by a selector, such as `main > ul > li:nth-child(3)`.

use std::cell::OnceCell;

use ahash::AHashMap;

use crate::syntax::Tag;
use crate::tree::{AddressMap, AddressSet, ChildIter, Node, Walk};

/// The most elements that a selector names. A deeper place is named by its innermost ones.
const MAX_STEPS: usize = 10;

/// The selectors of some nodes of one tree. Finding them takes two walks, however many they are.
#[derive(Clone)]
pub(crate) struct Places(AddressMap<String>);

/// A node on the way from the root to the one that the walk is at.
struct Visit<'a> {
    node: &'a Node,
    /// Its number among the elements of its parent.
    position: usize,
    rest: ChildIter<'a>,
    elements_passed: usize,
    /// How many of its children have each name. Counted on first need.
    names: OnceCell<AHashMap<&'a str, usize>>,
}

impl Places {
    pub(crate) fn new<'a>(root: &Node, wanted: impl IntoIterator<Item = &'a Node>) -> Places {
        let mut wanted: AddressSet = wanted.into_iter().map(Node::address).collect();
        let mut places = AddressMap::default();
        let mut landmarks: AHashMap<String, usize> = AHashMap::new();
        for name in Walk::uncapped(root).take_while(|_| !wanted.is_empty()).filter_map(landmark) {
            *landmarks.entry(name).or_default() += 1;
        }
        let mut way = vec![Visit::new(root, 1)];
        while let Some(visit) = way.last().filter(|_| !wanted.is_empty()) {
            if wanted.remove(&visit.node.address()) {
                places.extend(selector(&way, &landmarks).map(|it| (visit.node.address(), it)));
            }
            while let Some(visit) = way.last_mut() {
                if let Some(child) = visit.rest.next() {
                    visit.elements_passed += usize::from(child.is_element());
                    let position = visit.elements_passed;
                    way.push(Visit::new(child, position));
                    break;
                }
                way.pop();
            }
        }
        Places(places)
    }

    /// The selector of `node`, or if it is no element, of the element that holds it. Outside every
    /// element that is `(top)`. A node that occurs twice gets that of its first place.
    pub(crate) fn of(&self, node: &Node) -> &str {
        self.0.get(&node.address()).map_or("(top)", String::as_str)
    }
}

impl<'a> Visit<'a> {
    fn new(node: &'a Node, position: usize) -> Visit<'a> {
        let rest = node.children().iter();
        Visit { node, position, rest, elements_passed: 0, names: OnceCell::new() }
    }

    fn has_several(&self, name: &str) -> bool {
        let names = self.names.get_or_init(|| {
            let mut names = AHashMap::new();
            for name in self.node.children().iter().filter_map(Node::name) {
                *names.entry(name).or_default() += 1;
            }
            names
        });
        names[name] > 1
    }
}

/// The selector of the last element on `way`. It starts at the nearest landmark that the page has once.
fn selector(way: &[Visit<'_>], landmarks: &AHashMap<String, usize>) -> Option<String> {
    let elements =
        way.iter().enumerate().rev().filter_map(|(at, it)| Some((at, it, it.node.name()?)));
    let mut steps = Vec::new();
    for (at, visit, name) in elements.take(MAX_STEPS) {
        if let Some(unique) = landmark(visit.node).filter(|name| at > 0 && landmarks[name] == 1) {
            steps.push(unique);
            break;
        }
        steps.push(match at > 0 && way[at - 1].has_several(name) {
            true => format!("{}:nth-child({})", escaped(name), visit.position),
            false => escaped(name),
        });
    }
    steps.reverse();
    (!steps.is_empty()).then(|| steps.join(" > "))
}

/// A short selector that may well match only `element`.
fn landmark(element: &Node) -> Option<String> {
    match element.attribute("id").filter(|id| !id.is_empty()) {
        _ if matches!(element.tag(), Tag::Head | Tag::Body | Tag::Main) => {
            element.name().map(escaped)
        }
        id => Some(format!("#{}", escaped(id?))),
    }
}

fn escaped(name: &str) -> String {
    let mut out = String::new();
    let _ = cssparser::serialize_identifier(name, &mut out);
    out
}
