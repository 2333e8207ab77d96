//! Building our kind of tree from html5ever's tree builder.

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};

use coppice_html::Node;
use coppice_html::standard::DocumentMode;
use coppice_html::syntax::Namespace;
use coppice_html::tree::AttributeBuf;
use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, QualName};

/// A mutable tree, whose nodes are known by their index. The document is the first.
pub struct Sink {
    entries: RefCell<Vec<Entry>>,
    mode: Cell<DocumentMode>,
}

struct Entry {
    /// The node, without its children.
    node: Node,
    name: Option<QualName>,
    is_integration_point: bool,
    parent: Option<usize>,
    children: Vec<usize>,
    content: Option<usize>,
}

impl Sink {
    pub fn new() -> Sink {
        let sink = Sink { entries: RefCell::default(), mode: Cell::default() };
        sink.add(Node::document([""; 0]));
        sink
    }

    fn add(&self, node: Node) -> usize {
        let mut entries = self.entries.borrow_mut();
        entries.push(Entry {
            node,
            name: None,
            is_integration_point: false,
            parent: None,
            children: Vec::new(),
            content: None,
        });
        entries.len() - 1
    }

    /// Puts `child` in `parent`, before `sibling` or else last.
    fn insert(&self, parent: usize, sibling: Option<usize>, child: NodeOrText<usize>) {
        let child = match child {
            NodeOrText::AppendNode(child) => child,
            NodeOrText::AppendText(text) => self.add(Node::text(&*text)),
        };
        self.remove_from_parent(&child);
        let mut entries = self.entries.borrow_mut();
        entries[child].parent = Some(parent);
        let row = &mut entries[parent].children;
        let at = sibling
            .map_or(row.len(), |sibling| row.iter().position(|&own| own == sibling).unwrap());
        row.insert(at, child);
    }
}

fn freeze(entries: &[Entry], at: usize) -> Node {
    let Entry { node, children, content, .. } = &entries[at];
    let children = content.iter().chain(children).map(|&child| freeze(entries, child));
    node.with_children(coppice_html::tree::merge_text(children))
}

fn attribute(Attribute { name, value }: Attribute) -> AttributeBuf {
    let plain = match name.prefix.filter(|prefix| !prefix.is_empty()) {
        Some(prefix) => AttributeBuf::new(format!("{}:{}", &*prefix, &*name.local), &*value),
        None => AttributeBuf::new(&*name.local, &*value),
    };
    if name.ns.is_empty() { plain } else { plain.in_namespace(Namespace::from_uri(&name.ns)) }
}

impl TreeSink for Sink {
    type Handle = usize;
    type Output = (Node, DocumentMode);
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> (Node, DocumentMode) {
        (freeze(&self.entries.borrow(), 0), self.mode.get())
    }

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn get_document(&self) -> usize {
        0
    }

    fn elem_name<'a>(&'a self, target: &'a usize) -> Ref<'a, QualName> {
        Ref::map(self.entries.borrow(), |entries| entries[*target].name.as_ref().unwrap())
    }

    fn create_element(
        &self,
        name: QualName,
        attributes: Vec<Attribute>,
        flags: ElementFlags,
    ) -> usize {
        let element = Node::element_in(Namespace::from_uri(&name.ns), &*name.local);
        let at = self.add(element.with_attributes(attributes.into_iter().map(attribute)));
        let content = flags.template.then(|| self.add(Node::template_content([""; 0])));
        let entry = &mut self.entries.borrow_mut()[at];
        (entry.name, entry.content) = (Some(name), content);
        entry.is_integration_point = flags.mathml_annotation_xml_integration_point;
        at
    }

    fn create_comment(&self, text: StrTendril) -> usize {
        self.add(Node::comment(&*text))
    }

    fn create_pi(&self, target: StrTendril, data: StrTendril) -> usize {
        self.add(Node::processing_instruction(&*target, &*data))
    }

    fn append(&self, parent: &usize, child: NodeOrText<usize>) {
        self.insert(*parent, None, child);
    }

    fn append_before_sibling(&self, sibling: &usize, child: NodeOrText<usize>) {
        let parent = self.entries.borrow()[*sibling].parent.unwrap();
        self.insert(parent, Some(*sibling), child);
    }

    fn append_based_on_parent_node(&self, table: &usize, above: &usize, child: NodeOrText<usize>) {
        let has_parent = self.entries.borrow()[*table].parent.is_some();
        if has_parent {
            self.append_before_sibling(table, child)
        } else {
            self.append(above, child)
        }
    }

    fn append_doctype_to_document(&self, name: StrTendril, public: StrTendril, system: StrTendril) {
        let doctype = self.add(Node::doctype(&*name, Some(&public), Some(&system)));
        self.append(&0, NodeOrText::AppendNode(doctype));
    }

    fn get_template_contents(&self, target: &usize) -> usize {
        self.entries.borrow()[*target].content.unwrap()
    }

    fn same_node(&self, a: &usize, b: &usize) -> bool {
        a == b
    }

    fn set_quirks_mode(&self, mode: QuirksMode) {
        self.mode.set(match mode {
            QuirksMode::Quirks => DocumentMode::Quirks,
            QuirksMode::LimitedQuirks => DocumentMode::LimitedQuirks,
            QuirksMode::NoQuirks => DocumentMode::NoQuirks,
        });
    }

    fn add_attrs_if_missing(&self, target: &usize, attributes: Vec<Attribute>) {
        let mut entries = self.entries.borrow_mut();
        let element = &mut entries[*target].node;
        for new in attributes.into_iter().map(attribute) {
            if element.attribute(new.name()).is_none() {
                *element = element.with_attribute(new.name(), new.value().unwrap());
            }
        }
    }

    fn remove_from_parent(&self, target: &usize) {
        let mut entries = self.entries.borrow_mut();
        if let Some(parent) = entries[*target].parent.take() {
            entries[parent].children.retain(|child| child != target);
        }
    }

    fn reparent_children(&self, node: &usize, new_parent: &usize) {
        let children = self.entries.borrow()[*node].children.clone();
        children
            .into_iter()
            .for_each(|child| self.append(new_parent, NodeOrText::AppendNode(child)));
    }

    fn is_mathml_annotation_xml_integration_point(&self, element: &usize) -> bool {
        self.entries.borrow()[*element].is_integration_point
    }

    fn allow_declarative_shadow_roots(&self, _: &usize) -> bool {
        false
    }
}
