//! The data model's rules for a tree that did not come straight from the standard parser.
//!
//! A tree that passes can be written to the letter: every name reads back as one name. What text,
//! comments and processing instructions hold is not checked.

use ahash::AHashSet;

use crate::render::standard::write_attribute_name;
use crate::specified::{Guard, TreeRef};
use crate::syntax::{Namespace, Tag, is_ncname};
use crate::tree::limits::StandardError;
use crate::tree::{Attribute, Category, Doctype, Node, Walk};

const TAG_NAME: &str = "a name with no control character, space, `/`, `<` or `>`";
const ATTRIBUTE_NAME: &str = "a name with no control character, space, quote, `/`, `=` or `>`";
const LOWER_CASE: &str = "a name with no ASCII capital, as HTML has";
const NCNAME: &str = "an XML name with no colon";
const OWN_PREFIX: &str = "a prefix that may stand for this namespace";

/// Checks all of `tree`, and names the first part that breaks a rule.
pub(crate) fn validate(tree: TreeRef<'_>, guard: &mut Guard<'_>) -> Result<(), StandardError> {
    if tree.is_trusted() {
        return guard.deadline.tick();
    }
    let refuse = |node: &Node, violation: Violation| {
        tree.invalid(|other| Node::ptr_eq(other, node), &violation.part, violation.expected)
    };
    let is_content = tree.root().category() == Category::TemplateContent;
    require(!is_content, "", "a template around this content")
        .map_err(|violation| refuse(tree.root(), violation))?;
    for node in Walk::uncapped(tree.root()) {
        guard.meet(node)?;
        check_node(node, tree.is_fragment()).map_err(|violation| refuse(node, violation))?;
    }
    Ok(())
}

pub(crate) fn is_valid_attribute_name(name: &str) -> bool {
    is_name_without(name, &[' ', '"', '\'', '/', '=', '>'])
}

fn is_valid_tag_name(name: &str) -> bool {
    is_name_without(name, &[' ', '/', '<', '>'])
}

fn is_name_without(name: &str, forbidden: &[char]) -> bool {
    !name.is_empty() && !name.contains(|c: char| c.is_control() || forbidden.contains(&c))
}

fn is_lower_case(name: &str) -> bool {
    !name.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// A part of a node, and what should have been there.
struct Violation {
    part: String,
    expected: &'static str,
}

impl Violation {
    fn within(self, list: &str, index: usize) -> Violation {
        Violation { part: format!(".{list}[{index}]{}", self.part), ..self }
    }
}

fn require(holds: bool, part: &str, expected: &'static str) -> Result<(), Violation> {
    if holds { Ok(()) } else { Err(Violation { part: part.into(), expected }) }
}

fn check_node(node: &Node, in_fragment: bool) -> Result<(), Violation> {
    if let Some(doctype) = node.as_doctype() {
        return check_doctype(doctype);
    }
    if let (Some(namespace), Some(local_name)) = (node.namespace(), node.local_name()) {
        check_element_name(namespace, node.prefix(), local_name)?;
        check_attributes(node, namespace == Namespace::Html)?;
    }
    if node.html_tag() == Tag::Template {
        let content = node.children().first().map(Node::category);
        require(content == Some(Category::TemplateContent), ".templateContent", "a content node")?;
        return require(node.children().len() == 1, ".children", "nothing beside the content");
    }
    check_placement(node, node.category() == Category::Document && !in_fragment)
}

fn check_doctype(doctype: Doctype<'_>) -> Result<(), Violation> {
    require(is_valid_tag_name(doctype.name()), ".name", TAG_NAME)?;
    let ids = [
        (".externalId.publicId", doctype.public_id()),
        (".externalId.systemId", doctype.system_id()),
    ];
    ids.into_iter().try_for_each(|(part, id)| {
        let has_both = id.is_some_and(|id| id.contains('"') && id.contains('\''));
        require(!has_both, part, "an identifier with at most one kind of quote")
    })
}

fn check_placement(parent: &Node, is_document: bool) -> Result<(), Violation> {
    let (mut has_doctype, mut has_element) = (false, false);
    for (index, child) in parent.children().iter().enumerate() {
        let (fits, expected) = match child.category() {
            Category::Document => (false, "a node other than a document"),
            Category::TemplateContent => (false, "a content node only in an HTML template"),
            Category::Doctype if !is_document => (false, "a doctype only as a document's child"),
            Category::Doctype => (
                !std::mem::replace(&mut has_doctype, true) && !has_element,
                "at most one doctype, before the element",
            ),
            Category::Element if is_document => {
                (!std::mem::replace(&mut has_element, true), "at most one element in a document")
            }
            Category::Text => (!is_document, "no text directly in a document"),
            _ => continue,
        };
        require(fits, "", expected).map_err(|violation| violation.within("children", index))?;
    }
    Ok(())
}

fn check_element_name(
    namespace: Namespace<'_>,
    prefix: Option<&str>,
    local_name: &str,
) -> Result<(), Violation> {
    if matches!(namespace, Namespace::Html | Namespace::Svg | Namespace::MathMl) {
        require(is_valid_tag_name(local_name), ".localName", TAG_NAME)?;
        let may_have_capitals = namespace != Namespace::Html;
        return require(may_have_capitals || is_lower_case(local_name), ".localName", LOWER_CASE);
    }
    require(namespace != Namespace::Xmlns, ".namespaceUri", "a namespace other than XMLNS")?;
    check_qualified_name(namespace, prefix, local_name)?;
    let is_reserved = |prefix| prefix == "xmlns" || prefix == "xml" && namespace != Namespace::Xml;
    require(!prefix.is_some_and(is_reserved), ".prefix", OWN_PREFIX)
}

fn check_qualified_name(
    namespace: Namespace<'_>,
    prefix: Option<&str>,
    local_name: &str,
) -> Result<(), Violation> {
    require(!namespace.uri().is_empty(), ".namespaceUri", "a namespace that is not empty")?;
    require(is_ncname(local_name), ".localName", NCNAME)?;
    require(prefix.is_none_or(is_ncname), ".prefix", NCNAME)
}

fn check_attributes(element: &Node, is_html: bool) -> Result<(), Violation> {
    let (mut expanded_names, mut written_names) = (AHashSet::new(), AHashSet::new());
    let is_alone = element.attributes().len() == 1;
    for (index, attribute) in element.attributes().enumerate() {
        let is_new = is_alone || {
            let mut written = String::new();
            write_attribute_name(&mut written, attribute);
            written.make_ascii_lowercase();
            expanded_names.insert((attribute.namespace(), attribute.local_name()))
                && written_names.insert(written)
        };
        check_attribute_name(attribute, is_html)
            .and_then(|()| require(is_new, "", "a name that no earlier attribute has"))
            .map_err(|violation| violation.within("attributes", index))?;
    }
    Ok(())
}

fn check_attribute_name(attribute: Attribute<'_>, is_html: bool) -> Result<(), Violation> {
    let local_name = attribute.local_name();
    let Some(namespace) = attribute.namespace() else {
        require(is_valid_attribute_name(local_name), ".localName", ATTRIBUTE_NAME)?;
        return require(!is_html || is_lower_case(local_name), ".localName", LOWER_CASE);
    };
    check_qualified_name(namespace, attribute.prefix(), local_name)?;
    let fits = |prefix| match namespace {
        Namespace::XLink => prefix == "xlink",
        Namespace::Xml => prefix == "xml",
        Namespace::Xmlns => prefix == "xmlns" && local_name != "xmlns",
        _ => prefix != "xml" && prefix != "xmlns",
    };
    require(attribute.prefix().is_none_or(fits), ".prefix", OWN_PREFIX)
}
