//! Making random inputs for comparisons and property tests. Each is a function of a
//! [`Generator`] and a seed, and of nothing else.

mod common;
mod document;
mod edit;
mod source;
mod vocabulary;

use std::fmt::Debug;
use std::sync::{Arc, LazyLock};

pub use edit::{Action, EditStep};
use proptest::strategy::Strategy;
pub use vocabulary::Vocabulary;

use super::arbitrary::Generated;
use crate::random::SeededRandom;
use crate::tree::AttributeBuf;
use crate::{Dialect, Html, Node};

/// The size of a default generator.
const DEFAULT_SIZE: usize = 40;

/// The largest size. A page of it is well within the standard parser's limits.
const MAX_SIZE: usize = 100_000;

/// Makes realistic HTML of a chosen size from a [`Vocabulary`], as `proptest` strategies that shrink.
///
/// The same values come from both crates' `Arbitrary`, for [`Html`], [`Node`], [`AttributeBuf`],
/// [`EditStep`] and the wrappers [`Source`](super::Source), [`TextNode`](super::TextNode),
/// [`CommentNode`](super::CommentNode) and [`DoctypeNode`](super::DoctypeNode).
///
/// ```
/// use coppice_html::{Html, testing::Generator};
/// use proptest::prelude::*;
///
/// proptest!(|(page in Generator::default().size(20).documents())| {
///     prop_assert_eq!(Html::parse(page.to_html()), page);
/// });
/// ```
#[derive(Clone, Debug)]
pub struct Generator {
    size: usize,
    dialect: Dialect,
    vocabulary: Arc<Vocabulary>,
}

/// Lenient pages of size 40, in the default vocabulary.
impl Default for Generator {
    fn default() -> Generator {
        static COMMON: LazyLock<Arc<Vocabulary>> = LazyLock::new(Arc::default);
        Generator { size: DEFAULT_SIZE, dialect: Dialect::Lenient, vocabulary: COMMON.clone() }
    }
}

impl Generator {
    /// About the most nodes in a document, and the most tags and scraps in a source. Values of all
    /// sizes up to it are made. A size above 100,000 counts as that.
    #[must_use]
    pub fn size(self, size: usize) -> Generator {
        Generator { size: size.min(MAX_SIZE), ..self }
    }

    /// The dialect of documents, which says which parser reads them.
    #[must_use]
    pub fn dialect(self, dialect: Dialect) -> Generator {
        Generator { dialect, ..self }
    }

    /// The names, values and words to draw on.
    #[must_use]
    pub fn vocabulary(self, vocabulary: Vocabulary) -> Generator {
        Generator { vocabulary: Arc::new(vocabulary), ..self }
    }

    /// Pages that both parsers read without repair, with spans and source. Lenient ones are mostly
    /// fragments. They shrink only to pages that the parser gives.
    pub fn documents(&self) -> impl Strategy<Value = Html> + Clone + use<> {
        self.strategy(Generator::make_document)
    }

    /// Elements with their content, and sometimes text or a comment.
    pub fn nodes(&self) -> impl Strategy<Value = Node> + Clone + use<> {
        self.strategy(Generator::make_node)
    }

    /// Text nodes, which are never empty.
    pub fn texts(&self) -> impl Strategy<Value = Node> + Clone + use<> {
        self.strategy(Generator::make_text)
    }

    /// Comments.
    pub fn comments(&self) -> impl Strategy<Value = Node> + Clone + use<> {
        self.strategy(Generator::make_comment)
    }

    /// Doctypes, modern and old.
    pub fn doctypes(&self) -> impl Strategy<Value = Node> + Clone + use<> {
        self.strategy(Generator::make_doctype)
    }

    /// Attributes, with and without values.
    pub fn attributes(&self) -> impl Strategy<Value = AttributeBuf> + Clone + use<> {
        self.strategy(Generator::make_attribute)
    }

    /// Messy source text: documents that are oddly spelled or damaged, and tag soup. Beside the
    /// vocabulary it has the names and scraps that parsers and sanitizers treat specially.
    pub fn sources(&self) -> impl Strategy<Value = String> + Clone + use<> {
        self.strategy(Generator::make_source).prop_map(|source| source.0)
    }

    /// Sequences of edits that fit any page: one, and up to one more for every eight of the size.
    pub fn edits(&self) -> impl Strategy<Value = Vec<EditStep>> + Clone + use<> {
        proptest::collection::vec(self.strategy(Generator::make_edit), 1..=1 + self.size / 8)
    }

    /// The one of [`Generator::documents`] that `seed` gives.
    pub fn document(&self, seed: u64) -> Html {
        self.make_document(&mut SeededRandom::new(seed))
    }

    /// The one of [`Generator::sources`] that `seed` gives.
    pub fn source(&self, seed: u64) -> String {
        self.make_source(&mut SeededRandom::new(seed)).0
    }

    /// The source of one page of the series that `coppice compare --seed` generates. Three in four
    /// are valid pages, and the others are messy source.
    ///
    /// ```
    /// let generator = coppice_html::testing::Generator::default();
    /// assert_eq!(generator.case(0, 2), generator.document(2).to_source().unwrap());
    /// assert_eq!(generator.case(0, 3), generator.source(3));
    /// assert_ne!(generator.case(1, 3), generator.case(0, 3));
    /// ```
    pub fn case(&self, seed: u32, case: u32) -> String {
        let seed = u64::from(seed) << 32 | u64::from(case);
        match case % 4 {
            3 => self.source(seed),
            _ => self.document(seed).to_source_lossy(),
        }
    }

    /// A page parsed from messy source, unless that is past a limit.
    pub(super) fn messy_document(&self, seed: u64) -> Option<Html> {
        super::parse_as(self.dialect, &self.source(seed)).ok()
    }

    fn strategy<T: Debug>(&self, make: fn(&Generator, &mut SeededRandom) -> T) -> Generated<T> {
        Generated { generator: self.clone(), make }
    }
}

impl SeededRandom {
    fn one_in(&mut self, cases: usize) -> bool {
        self.below(cases) == 0
    }

    fn any_of<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len().max(1)))
    }
}
