//! CommonMark, with GitHub's tables and strikethrough.
//!
//! Text stays text: a reader finds the words of the tree in the output, and no markup that the tree
//! does not have. URLs pass the sanitizer's floor, and the only HTML is a few inline tags without
//! attributes. Whatever Markdown has to repeat stops at a limit, so the output is linear.

mod bare_url;
mod blocks;
mod code;
mod emphasis;
mod escape;
mod inline;
mod line;
mod table;
mod target;

use blocks::Blocks;
use inline::{Inline, Style};
use line::LineKind;
use table::Table;
use target::Target;

use crate::syntax::vocabulary::BLOCK;
use crate::syntax::{Tag, TagSet};
use crate::tree::{Dialect, Edge, Node, Traverse};

/// Writes `node` as CommonMark, with GitHub's tables and strikethrough, in linear time.
///
/// Text is escaped so that it reads back as text, and a link or image keeps its URL only if that
/// passes the sanitizer's floor. Where Markdown has no way to say something, as with `sub` or a
/// line break in a table cell, a bare inline HTML tag says it. Quotes and lists nest 16 deep, and
/// are flat below that.
///
/// ```
/// use coppice_html::{lenient::parse_document, render::render_markdown};
///
/// let page = parse_document("<h1>Tea</h1><ul><li><b>Green</b>, 2*3 g<li>H<sub>2</sub>O</ul>");
/// assert_eq!(render_markdown(&page), "# Tea\n\n- **Green**, 2\\*3 g\n- H<sub>2</sub>O\n");
/// ```
pub fn render_markdown(node: &Node) -> String {
    let mut writer = Writer { dialect: node.dialect(), ..Writer::default() };
    let mut endings = Vec::new();
    let mut traverse = Traverse::new(node);
    while let Some(edge) = traverse.next() {
        match edge {
            Edge::Open(node) => match node.as_text() {
                Some(text) => {
                    writer.text(text);
                    traverse.next();
                }
                None => endings.push(writer.open(node, &mut traverse)),
            },
            Edge::Close(_) => writer.close(endings.pop().unwrap_or(Ending::Nothing)),
        }
    }
    writer.end_paragraph();
    writer.blocks.finish()
}

/// Elements whose content a browser does not show as part of the page.
#[rustfmt::skip]
const UNSHOWN: TagSet = TagSet::named(&[
    "annotation-xml", "datalist", "desc", "iframe", "noembed", "noframes", "script", "style",
    "template", "title",
]);

const PREFORMATTED: TagSet = TagSet::named(&["listing", "plaintext", "pre", "xmp"]);

const BLOCKS: TagSet = BLOCK.union(PREFORMATTED).with(Tag::Legend);

/// Elements whose text stands apart from its neighbours without a line of its own.
const BOXES: TagSet = TagSet::named(&["button", "option", "select", "td", "textarea", "th"]);

fn is_unshown(node: &Node, dialect: Dialect) -> bool {
    match node.tag() {
        Tag::Noscript => dialect != Dialect::StandardScriptless,
        Tag::Other => node.has_name("annotation"),
        tag => UNSHOWN.contains(tag),
    }
}

/// What is left to do when an element closes.
#[derive(Clone, Copy)]
enum Ending {
    Nothing,
    Space,
    Style(Style),
    Block,
    Paragraph,
    Heading(usize),
    Container,
    Item,
    Table,
    Cell,
    /// The end of preformatted text in a heading or a cell, and whether it began a code span.
    Lines(bool),
}

#[derive(Default)]
struct Writer<'a> {
    dialect: Dialect,
    blocks: Blocks,
    inline: Inline<'a>,
    table: Option<Table>,
    /// Whether a heading or a cell is open. Those are one line, so blocks in them become `<br>`.
    one_line: bool,
    /// How many preformatted elements are open in that line.
    open_pres: usize,
    scratch: String,
}

impl<'a> Writer<'a> {
    #[inline]
    fn text(&mut self, text: &str) {
        if self.open_pres == 0 {
            return self.inline.text(text);
        }
        for (at, line) in text.split('\n').enumerate() {
            if at > 0 {
                self.inline.line_break();
            }
            self.inline.text(line);
        }
    }

    fn open(&mut self, node: &'a Node, traverse: &mut Traverse<'a>) -> Ending {
        let tag = node.tag();
        let style = match tag {
            Tag::Em | Tag::I => Some(Style::Emphasis),
            Tag::Strong | Tag::B => Some(Style::Strong),
            Tag::Del | Tag::S | Tag::Strike => Some(Style::Strike),
            Tag::Code | Tag::Samp | Tag::Tt => Some(Style::Code),
            Tag::Ins | Tag::Kbd | Tag::Mark | Tag::Sub | Tag::Sup | Tag::U => {
                Some(Style::Html(tag))
            }
            Tag::A => Target::of(node, "href").map(|target| self.inline.link(target)),
            _ => None,
        };
        match (style, tag) {
            (Some(style), _) if self.inline.begin(style) => return Ending::Style(style),
            (_, Tag::Img) if self.open_pres == 0 => self.inline.image(node),
            (_, Tag::Br) if self.inline.ends_line() && !self.one_line => self.end_paragraph(),
            (_, Tag::Br) => self.inline.line_break(),
            _ if is_unshown(node, self.dialect) => traverse.skip_children(),
            _ if self.one_line && PREFORMATTED.contains(tag) => {
                self.inline.line_break();
                self.open_pres += 1;
                return Ending::Lines(self.inline.begin(Style::Code));
            }
            _ if BOXES.contains(tag) && (self.one_line || !BLOCK.contains(tag)) => {
                self.inline.text(" ");
                return Ending::Space;
            }
            _ if BLOCKS.contains(tag) => {
                self.end_block();
                return if self.one_line { Ending::Block } else { self.open_block(node, traverse) };
            }
            _ => {}
        }
        Ending::Nothing
    }

    fn open_block(&mut self, node: &'a Node, traverse: &mut Traverse<'a>) -> Ending {
        let tag = node.tag();
        match (tag, &mut self.table) {
            (Tag::P, _) => {
                self.blocks.loosen();
                return Ending::Paragraph;
            }
            (Tag::H1 | Tag::H2 | Tag::H3 | Tag::H4 | Tag::H5 | Tag::H6, _) => {
                self.one_line = true;
                return Ending::Heading(1 + tag as usize - Tag::H1 as usize);
            }
            (Tag::Blockquote, _) if self.blocks.open_quote() => return Ending::Container,
            (Tag::Ul | Tag::Menu | Tag::Dir, _) if self.blocks.open_list(None) => {
                return Ending::Container;
            }
            (Tag::Ol, _) if self.blocks.open_list(Some(number(node, "start").unwrap_or(1))) => {
                return Ending::Container;
            }
            (Tag::Li, _) if self.blocks.open_item() => return Ending::Item,
            (Tag::Li, _) if self.blocks.open_stray_item() => return Ending::Container,
            (Tag::Hr, _) => self.blocks.rule(),
            (Tag::Table, None) if table::holds_data(node, traverse.fork(node)) => {
                self.table = Some(Table::default());
                return Ending::Table;
            }
            (Tag::Thead | Tag::Tbody | Tag::Tfoot, Some(table)) => table.begin_group(tag),
            (Tag::Tr, Some(table)) => table.begin_row(),
            (Tag::Td | Tag::Th, Some(table)) => {
                table.begin_cell(node);
                self.one_line = true;
                return Ending::Cell;
            }
            _ if PREFORMATTED.contains(tag) => {
                code::write_block(&mut self.scratch, node, traverse.fork(node), self.dialect);
                traverse.skip_children();
                self.write_scratch();
            }
            _ => {}
        }
        Ending::Block
    }

    fn close(&mut self, ending: Ending) {
        match ending {
            Ending::Nothing => {}
            Ending::Space => self.inline.text(" "),
            Ending::Style(style) => self.inline.end(style),
            Ending::Block => self.end_block(),
            Ending::Paragraph => {
                self.end_paragraph();
                self.blocks.loosen();
            }
            Ending::Heading(level) => {
                self.one_line = false;
                if !self.inline.is_empty() {
                    self.scratch.extend([&"######"[..level], " "]);
                    self.inline.flush(&mut self.scratch, LineKind::Heading);
                    self.write_scratch();
                }
            }
            Ending::Container => {
                self.end_paragraph();
                self.blocks.close();
            }
            Ending::Item => {
                self.end_paragraph();
                self.blocks.close_item();
            }
            Ending::Table => {
                self.end_paragraph();
                if let Some(table) = self.table.take() {
                    table.write(&mut self.scratch);
                    self.write_scratch();
                }
            }
            Ending::Cell => {
                self.one_line = false;
                if let Some(table) = &mut self.table {
                    table.end_cell(|out| self.inline.flush(out, LineKind::Cell));
                }
            }
            Ending::Lines(began_code) => {
                self.open_pres -= 1;
                if began_code {
                    self.inline.end(Style::Code);
                }
                self.inline.line_break();
            }
        }
    }

    #[inline]
    fn end_block(&mut self) {
        if self.one_line { self.inline.line_break() } else { self.end_paragraph() }
    }

    #[inline]
    fn end_paragraph(&mut self) {
        if !self.inline.is_empty() {
            self.inline.flush(&mut self.scratch, LineKind::Paragraph);
            self.write_scratch();
        }
    }

    fn write_scratch(&mut self) {
        if !self.scratch.is_empty() {
            self.blocks.write(&self.scratch);
            self.scratch.clear();
        }
    }
}

/// The number that the attribute called `name` starts with.
fn number(element: &Node, name: &str) -> Option<u32> {
    let value = element.attribute(name)?.trim_ascii_start();
    let digits = value.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| value[..digits].parse().unwrap_or(u32::MAX))
}
