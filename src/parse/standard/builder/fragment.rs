//! Setting up to parse a fragment:
//! <https://html.spec.whatwg.org/multipage/parsing.html#parsing-html-fragments>.

use super::class::Class;
use super::stack::Name;
use super::{Context, Mode, TreeBuilder};
use crate::parse::drafts::{Arena, Content};
use crate::parse::standard::tokenizer::{State, TagToken};
use crate::provenance::FragmentContext;
use crate::syntax::{Namespace, Tag};
use crate::tree::limits::Budget;
use crate::tree::{Node, Space};

impl TreeBuilder<'_> {
    pub(in crate::parse::standard) fn enter(&mut self, context: &FragmentContext) {
        let element = context.element();
        self.count_context(element);
        let tag = element.html_tag();
        self.context = Some(Context { tag, class: Class::of_node(element) });
        self.document_mode = context.document_mode;
        self.tokenizer.state = match tag {
            Tag::Title | Tag::Textarea => State::Rcdata,
            Tag::Style | Tag::Xmp | Tag::Iframe | Tag::Noembed | Tag::Noframes => State::Rawtext,
            Tag::Noscript if self.scripting => State::Rawtext,
            Tag::Script => State::ScriptData,
            Tag::Plaintext => State::Plaintext,
            _ => State::Data,
        };

        // The scratch `html` element stands on the stack, but its children go to the root.
        let html = self.create(Content::Element(TagToken::implied(Tag::Html), Space::Html), None);
        let class = Class::of(Tag::Html, Space::Html);
        self.arena[html].open =
            self.stack.push(html, Arena::ROOT, Name::html(Tag::Html), Tag::Html, class, 1);
        if tag == Tag::Template {
            self.template_modes.push(Mode::InTemplate);
        }
        // The pointer only has to be set, to something that is not open.
        self.form = context.is_in_form().then_some(Arena::ROOT);
        self.mode = self.appropriate_mode();
    }

    fn count_context(&mut self, element: &Node) {
        self.meter.count_node();
        self.meter.check(Budget::AttributesPerElement, element.attributes().len());
        let bytes = element.attributes().map(|attribute| {
            let prefix = match attribute.namespace() {
                Some(Namespace::XLink) => "xlink:",
                Some(Namespace::Xml) => "xml:",
                Some(_) if attribute.name() != "xmlns" => "xmlns:",
                _ => "",
            };
            prefix.len() + attribute.name().len() + attribute.value().map_or(0, str::len)
        });
        self.meter.check(Budget::AttributeBytes, bytes.sum());
    }
}
