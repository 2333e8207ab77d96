//! [`Spelling`]: where the source spells the parts of a match.
//!
//! The matcher sees only the tree. A rewrite needs bytes, to keep what was captured as it was written.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::found::{Field, FieldKind, Neighbours};
use super::row::Point;
use super::tokens::has_optional_end;
use crate::Html;
use crate::parse::reparse::{Decoding, StartTag, TextMap};
use crate::provenance::Flags;
use crate::render::MarkupRules;
use crate::syntax::Tag;
use crate::tree::{AddressMap, Node};

/// The bytes of a text, and its map from the start of those.
type PlacedMap = Rc<(Range<usize>, TextMap)>;

/// The source of a page whose spans are up to date.
pub(crate) struct Spelling<'a> {
    pub(crate) page: &'a Html,
    pub(crate) source: Cow<'a, str>,
    /// Each takes a reading of its text, which may have many matches in it.
    text_maps: RefCell<AddressMap<Option<PlacedMap>>>,
}

impl<'a> Spelling<'a> {
    pub(crate) fn of(page: &'a Html) -> Spelling<'a> {
        let source = page.parsed_source().unwrap_or_default();
        Spelling { page, source, text_maps: RefCell::default() }
    }

    /// The bytes of `node`. One that has no end tag stops at its last content.
    pub(crate) fn node(&self, node: &Node) -> Option<Range<usize>> {
        let record = self.page.provenance().record(node)?;
        let all = record.bounds();
        let is_open_ended = node.is_element() && record.end_tag().is_none();
        self.source.get(all.clone())?;
        let end = self.end_of_page_element(node);
        Some(if is_open_ended && end.is_none() {
            self.trim_end(all)
        } else {
            all.start..end.unwrap_or(all.end)
        })
    }

    /// The end of the end tag of `html` or `body`, which to the standard parser closes nothing. `None` if
    /// there is no such tag, or content follows it.
    fn end_of_page_element(&self, node: &Node) -> Option<usize> {
        let is_open =
            matches!(node.tag(), Tag::Html | Tag::Body) && self.page.dialect().is_standard();
        let mut end = is_open.then(|| self.trim_end(0..self.source.len()).end)?;
        for name in ["body", "html"] {
            let rest = self.source[end..].trim_ascii_start();
            let tag = format!("</{name}>");
            if rest.get(..tag.len()).is_some_and(|own| own.eq_ignore_ascii_case(&tag)) {
                end = self.source.len() - rest.len() + tag.len();
                if node.has_name(name) {
                    return Some(end);
                }
            }
        }
        None
    }

    /// `range` without the white space, `</body>` and `</html>` that it ends with. The parser puts
    /// those in whatever element is still open.
    pub(super) fn trim_end(&self, range: Range<usize>) -> Range<usize> {
        let mut bytes = self.source.as_bytes()[range.clone()].trim_ascii_end();
        for tag in [b"</html>", b"</body>"].iter().filter(|_| self.page.dialect().is_standard()) {
            let (rest, last) = bytes.split_at(bytes.len().saturating_sub(tag.len()));
            bytes = if last.eq_ignore_ascii_case(*tag) { rest.trim_ascii_end() } else { bytes };
        }
        range.start..range.start + bytes.len()
    }

    /// The bytes of some neighbours; `None` if there are none, or no one stretch spells them.
    pub(super) fn content(
        &self,
        Neighbours { row, range, .. }: &Neighbours<'_>,
    ) -> Option<Range<usize>> {
        let (Point { index, offset }, end) = (range.start, range.end);
        let first = row.get(index).filter(|_| !range.is_empty())?;
        let start = match offset {
            0 => self.node(first)?.start,
            _ => self.text_map(first).map(|map| map.0.start + map.1.to_source(offset))?,
        };
        let end = match end.offset {
            0 => self.node(row.get(end.index - 1)?)?.end,
            len => {
                let last = row.get(end.index)?;
                let (at, _) = last.as_text()?[..len].char_indices().next_back()?;
                let map = self.text_map(last)?;
                map.0.start + map.1.spelling(at..len).last()?.end
            }
        };
        Some(start..end).filter(|bytes| self.source.get(bytes.clone()).is_some())
    }

    /// How `part` of a text node is written, less any stray tag in it.
    pub(super) fn text(&self, node: &Node, part: Range<usize>) -> Option<String> {
        let map = self.text_map(node)?;
        let source = &self.source[map.0.clone()];
        map.1.spelling(part).into_iter().map(|piece| source.get(piece)).collect()
    }

    /// How `part` of a name or a value is written.
    pub(super) fn field(&self, of: Field<'_>, part: Range<usize>) -> Option<String> {
        let range = match of.kind {
            FieldKind::Name => self.start_tag(of.node)?.name,
            FieldKind::Value(index) => {
                self.start_tag(of.node)?.attributes.get(index)?.value.clone()?
            }
            FieldKind::AttributeName | FieldKind::Leaf => return None,
        };
        let source = &self.source[range];
        if of.kind == FieldKind::Name {
            return source.get(part).filter(|_| source.len() == of.text.len()).map(String::from);
        }
        let read = |decoding| TextMap::new(source, of.text, self.page.dialect(), decoding);
        let map = read(Decoding::Raw).or_else(|| read(Decoding::Value))?;
        source.get(map.to_source(part.start)..map.to_source(part.end)).map(String::from)
    }

    pub(super) fn start_tag(&self, element: &Node) -> Option<StartTag> {
        self.page.start_tag(element).map(|(_, tag)| tag).filter(|tag| tag.range.is_some())
    }

    /// Why other markup cannot take the place of the tags of `element`, if it cannot.
    pub(super) fn check_tags(&self, element: &Node) -> Result<(), String> {
        let name = element.name().unwrap_or_default();
        let found = self.page.provenance().record(element).zip(self.start_tag(element));
        let Some((record, tag)) = found else {
            return Err(format!(
                "the source has no tag for the <{name}>, which the parser implied"
            ));
        };
        let is_closed = record.end_tag().is_some()
            || tag.is_whole_element
            || self.end_of_page_element(element).is_some()
            || tag.ends_in_slash && element.children().is_empty()
            || MarkupRules::for_root(self.page.document()).is_void(element)
            || has_optional_end(name, self.page.syntax());
        if record.flags.has(Flags::MISNESTED) || record.flags.has(Flags::DISTURBED) {
            Err(format!("the <{name}> is misnested, so no one stretch of the source stands for it"))
        } else if !is_closed {
            Err(format!(
                "no end tag closes the <{name}>; close it, or use actions such as `rename`"
            ))
        } else {
            Ok(())
        }
    }

    fn text_map(&self, text: &Node) -> Option<PlacedMap> {
        let mut maps = self.text_maps.borrow_mut();
        maps.entry(text.address()).or_insert_with(|| self.page.text_map(text).map(Rc::new)).clone()
    }
}

impl Html {
    /// The text that spells `node` in this version's [source](Html::to_source), with every byte as it
    /// is written there. `None` if the node is not in this version, the parser implied it or put it
    /// together from several places, or the version has no exact source.
    ///
    /// ```
    /// use coppice_html::{Edit, Html};
    ///
    /// let page = Html::parse("<p><A HREF='/a'>&copy;</A>").rewrite("a", |_| Edit::add_class("x"))?;
    /// let link = page.select("a")?.next().unwrap();
    /// assert_eq!(page.source_of(link.node()).unwrap(), "<A HREF='/a' class=\"x\">&copy;</A>");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn source_of(&self, node: &Node) -> Option<String> {
        let fresh = self.refresh_spans().ok()?;
        let span = fresh.span(node).or_else(|| fresh.span(fresh.follow(self, node)?.node()))?;
        Some(fresh.provenance().parsed()?.source().slice(span.bytes()).into_owned())
    }
}
