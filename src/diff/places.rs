//! Naming a node for a reader by a selector, such as `main > ul > li:nth-child(3)`.

use ahash::AHashMap;

use crate::syntax::Tag;
use crate::tree::{Address, AddressMap, Node, Walk};

/// The most elements that a selector names. A deeper place is named by its innermost ones.
const MAX_STEPS: usize = 10;

/// The selector of every node of one tree. Making it walks the tree, and then each name is quick.
#[derive(Clone)]
pub(crate) struct Places(AddressMap<Place>);

#[derive(Clone)]
struct Place {
    /// An element's part of the selector.
    step: Option<Box<str>>,
    /// `None` where the step alone tells the element from all others.
    parent: Option<Address>,
}

impl Places {
    pub(crate) fn new(root: &Node) -> Places {
        let mut landmarks: AHashMap<String, usize> = AHashMap::new();
        for name in Walk::uncapped(root).filter_map(landmark) {
            *landmarks.entry(name).or_default() += 1;
        }
        let mut places = AddressMap::default();
        let top = Place { step: root.name().map(escaped).map(Into::into), parent: None };
        places.insert(root.address(), top);
        for parent in Walk::uncapped(root).filter(|node| !node.children().is_empty()) {
            let mut namesakes: AHashMap<&str, usize> = AHashMap::new();
            for name in parent.children().iter().filter_map(Node::name) {
                *namesakes.entry(name).or_default() += 1;
            }
            let mut position = 0;
            for child in parent.children().iter() {
                position += usize::from(child.is_element());
                let unique = landmark(child).filter(|name| landmarks[name] == 1);
                let parent = unique.is_none().then(|| parent.address());
                let step = unique.or(child.name().map(|name| match namesakes[name] {
                    1 => escaped(name),
                    _ => format!("{}:nth-child({position})", escaped(name)),
                }));
                places
                    .entry(child.address())
                    .or_insert(Place { step: step.map(Into::into), parent });
            }
        }
        Places(places)
    }

    /// The selector of `node`, or if it is no element, of the element that holds it. Outside every
    /// element that is `(top)`. A node that occurs twice gets that of one of its places.
    pub(crate) fn of(&self, node: &Node) -> String {
        let outward =
            std::iter::successors(self.0.get(&node.address()), |place| self.0.get(&place.parent?));
        let mut steps: Vec<_> =
            outward.filter_map(|it| it.step.as_deref()).take(MAX_STEPS).collect();
        steps.reverse();
        if steps.is_empty() { "(top)".into() } else { steps.join(" > ") }
    }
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
