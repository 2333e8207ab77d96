//! The generators and the shrinker, as `proptest` and `quickcheck` want them.

use std::fmt::Debug;

use proptest::strategy::{BoxedStrategy, NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::shrink::{Reducible, Search};
use super::{EditStep, Generator};
use crate::random::SeededRandom;
use crate::tree::AttributeBuf;
use crate::{Html, Node};

/// Messy source text, as an `Arbitrary` type; see [`Generator::sources`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source(pub String);

/// A text node, as an `Arbitrary` type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextNode(pub Node);

/// A comment, as an `Arbitrary` type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CommentNode(pub Node);

/// A doctype, as an `Arbitrary` type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DoctypeNode(pub Node);

/// The strategy whose values `make` makes.
#[derive(Clone, Debug)]
pub(super) struct Generated<T> {
    pub(super) generator: Generator,
    pub(super) make: fn(&Generator, &mut SeededRandom) -> T,
}

impl<T: Reducible + Debug> Strategy for Generated<T> {
    type Tree = Shrinking<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let seed = proptest::num::u64::ANY.new_tree(runner)?.current();
        let value = (self.make)(&self.generator, &mut SeededRandom::new(seed));
        Ok(Shrinking { search: Search::new(value), candidate: None })
    }
}

pub(super) struct Shrinking<T> {
    search: Search<T>,
    /// The value on trial, unless that is the best so far.
    candidate: Option<T>,
}

impl<T: Reducible + Debug> ValueTree for Shrinking<T> {
    type Value = T;

    fn current(&self) -> T {
        self.candidate.as_ref().unwrap_or(&self.search.best).clone()
    }

    fn simplify(&mut self) -> bool {
        if let Some(failed) = self.candidate.take() {
            self.search.accept(failed);
        }
        self.candidate = self.search.next();
        self.candidate.is_some()
    }

    /// Offers the next candidate, and after the last one goes back to the best.
    fn complicate(&mut self) -> bool {
        let was_on_trial = self.candidate.is_some();
        if was_on_trial {
            self.candidate = self.search.next();
        }
        was_on_trial
    }
}

/// Implements both crates' `Arbitrary`. A wrapper shrinks as the field that it names.
macro_rules! arbitrary {
    ($($type:ty = $wrap:expr, $make:ident $(.$field:tt)?;)*) => {$(
        impl proptest::arbitrary::Arbitrary for $type {
            type Parameters = Generator;
            type Strategy = BoxedStrategy<$type>;

            fn arbitrary_with(generator: Generator) -> Self::Strategy {
                Generated { generator, make: Generator::$make }.prop_map($wrap).boxed()
            }
        }

        impl quickcheck::Arbitrary for $type {
            fn arbitrary(source: &mut quickcheck::Gen) -> $type {
                let mut random = SeededRandom::new(quickcheck::Arbitrary::arbitrary(source));
                $wrap(Generator::default().size(source.size()).$make(&mut random))
            }

            fn shrink(&self) -> Box<dyn Iterator<Item = $type>> {
                Box::new(Search::new(self$(.$field)?.clone()).map($wrap))
            }
        }
    )*};
}

arbitrary! {
    Html = std::convert::identity, make_document;
    Node = std::convert::identity, make_node;
    AttributeBuf = std::convert::identity, make_attribute;
    Source = std::convert::identity, make_source;
    EditStep = std::convert::identity, make_edit;
    TextNode = TextNode, make_text.0;
    CommentNode = CommentNode, make_comment.0;
    DoctypeNode = DoctypeNode, make_doctype.0;
}
