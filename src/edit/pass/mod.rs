//! Rewrites that remember their results, and so redo only what changed.

mod memo;

use std::convert::Infallible;
use std::fmt;

use memo::Memory;

use crate::content::sanitize::{Cleaner, settle};
use crate::tree::{Mapper, Node, Pruner};
use crate::{Html, SanitizeOptions};

/// A rewrite, held as a value that remembers its results by node address.
///
/// Run on the next version of a page, it redoes only the nodes that differ from its last input,
/// and gives the tree and the spans that a fresh run would. It keeps its latest input and output
/// alive, and nothing older.
///
/// A handler must be pure: what it returns may depend on the node that it is given and on nothing
/// that changes between runs.
///
/// ```
/// use coppice_html::{Html, Node, Pass, Path, SanitizeOptions};
///
/// let mut publish = Pass::sanitize(SanitizeOptions::default())
///     .then(Pass::map(|node| if node.has_name("b") { node.with_name("strong") } else { node.clone() }));
///
/// let draft = Html::parse("<p onclick=x()><b>One</b></p><p>Two</p>");
/// let first = publish.run(&draft);
/// let second = publish.run(&draft.replace(&Path::from([1, 0]), "Three")?);
///
/// assert_eq!(second.to_html(), "<p><strong>One</strong></p><p>Three</p>");
/// assert!(Node::ptr_eq(&first.document().children()[0], &second.document().children()[0]));
/// # Ok::<(), coppice_html::EditError>(())
/// ```
pub struct Pass {
    stages: Vec<(Stage, Option<Memory>)>,
}

type Handler<T> = Box<dyn Fn(&Node) -> T + Send + Sync>;

enum Stage {
    Map(Handler<Node>),
    Prune(Handler<Vec<Node>>),
    Sanitize(SanitizeOptions),
}

impl Pass {
    /// [`Html::map`] as a pass.
    pub fn map(f: impl Fn(&Node) -> Node + Send + Sync + 'static) -> Pass {
        Pass::of(Stage::Map(Box::new(f)))
    }

    /// [`Html::prune`] as a pass.
    pub fn prune<I: IntoIterator<Item = Node>>(
        f: impl Fn(&Node) -> I + Send + Sync + 'static,
    ) -> Pass {
        Pass::of(Stage::Prune(Box::new(move |node| f(node).into_iter().collect())))
    }

    /// [`Html::sanitize`] as a pass.
    pub fn sanitize(options: SanitizeOptions) -> Pass {
        Pass::of(Stage::Sanitize(options))
    }

    /// This pass, then `next` on its result.
    #[must_use]
    pub fn then(mut self, next: Pass) -> Pass {
        self.stages.extend(next.stages);
        self
    }

    /// Runs the pass on `page`.
    ///
    /// The first run costs a few fresh ones. A later one costs about the difference from the last
    /// input. Working out spans also walks the page if a handler returns a node that stands
    /// elsewhere too, and takes a fresh run if the page then repeats a node as well.
    pub fn run(&mut self, page: &Html) -> Html {
        let output = self
            .stages
            .iter_mut()
            .fold(page.clone(), |page, (stage, memory)| stage.run(&page, memory));
        // A repeated node has one remembered result where a fresh run makes several. That shows
        // only in which nodes keep a span when a handler goes on to return one of them.
        let memories = self.stages.iter().filter_map(|(_, memory)| memory.as_ref());
        if memories.skip_while(|memory| !memory.has_repeated_input()).any(Memory::has_claims) {
            return self
                .stages
                .iter()
                .fold(page.clone(), |page, (stage, _)| stage.run_afresh(&page));
        }
        output
    }

    fn of(stage: Stage) -> Pass {
        Pass { stages: vec![(stage, None)] }
    }
}

impl Stage {
    fn run_afresh(&self, page: &Html) -> Html {
        match self {
            Stage::Map(f) => page.map(f),
            Stage::Prune(f) => page.prune(f),
            Stage::Sanitize(options) => page.sanitize(options),
        }
    }

    fn run(&self, page: &Html, memory: &mut Option<Memory>) -> Html {
        // Taken, so that a handler that panics leaves nothing half remembered.
        let last = memory.take();
        // At the lenient cap a result depends on the node's depth, and not on the node alone.
        if page.document().exceeds_cap() || page.document().check_size().is_err() {
            return self.run_afresh(page);
        }
        let as_is = |root, _: &mut _| root;
        let (output, remembered) = match self {
            Stage::Map(f) => Memory::run(
                last,
                page,
                Mapper::new(|node: &Node| Ok::<_, Infallible>(f(node))),
                as_is,
            ),
            Stage::Prune(f) => Memory::run(
                last,
                page,
                Pruner::new(|node: &Node| Ok::<_, Infallible>(f(node))),
                as_is,
            ),
            Stage::Sanitize(options) => {
                let (output, remembered) =
                    Memory::run(last, page, Cleaner::new(options, page.dialect()), settle);
                (output.into_cleaned(), remembered)
            }
        };
        *memory = Some(remembered);
        output
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |(stage, _): &(Stage, _)| match stage {
            Stage::Map(_) => "map",
            Stage::Prune(_) => "prune",
            Stage::Sanitize(_) => "sanitize",
        };
        f.debug_tuple("Pass").field(&self.stages.iter().map(name).collect::<Vec<_>>()).finish()
    }
}
