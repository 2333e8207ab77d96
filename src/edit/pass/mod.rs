//! Rewrites that remember their results, and so redo only what changed.

mod cache;

use std::convert::Infallible;
use std::fmt;

pub(crate) use cache::StageCache;

use crate::Html;
use crate::tree::{Mapper, Node, Pruner};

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
/// # Ok::<(), coppice_html::edit::EditError>(())
/// ```
pub struct Pass {
    stages: Vec<(Box<dyn Stage>, Option<StageCache>)>,
}

/// One rewrite of a pass. Both ways to run it give the same tree and spans.
pub(crate) trait Stage: Send + Sync {
    fn name(&self) -> &'static str;
    fn run_afresh(&self, page: &Html) -> Html;
    fn run_after(&self, last: Option<StageCache>, page: &Html) -> (Html, StageCache);
}

impl Pass {
    /// [`Html::map`] as a pass.
    pub fn map(f: impl Fn(&Node) -> Node + Send + Sync + 'static) -> Pass {
        Pass::of(Map(Box::new(f)))
    }

    /// [`Html::prune`] as a pass.
    pub fn prune<I: IntoIterator<Item = Node>>(
        f: impl Fn(&Node) -> I + Send + Sync + 'static,
    ) -> Pass {
        Pass::of(Prune(Box::new(move |node| f(node).into_iter().collect())))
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
        let mut output = page.clone();
        for (stage, cache) in &mut self.stages {
            // Taken, so that a handler that panics leaves nothing half remembered.
            let last = cache.take();
            // At the lenient cap a result depends on the node's depth, and not on the node alone.
            if output.document().check_limits().is_err() {
                output = stage.run_afresh(&output);
            } else {
                let (next, remembered) = stage.run_after(last, &output);
                (output, *cache) = (next, Some(remembered));
            }
        }
        // A repeated node has one remembered result where a fresh run makes several. That shows
        // only in which nodes keep a span when a handler goes on to return one of them.
        let caches = self.stages.iter().filter_map(|(_, cache)| cache.as_ref());
        if caches
            .skip_while(|cache| !cache.has_repeated_input())
            .any(StageCache::has_shared_results)
        {
            return self
                .stages
                .iter()
                .fold(page.clone(), |page, (stage, _)| stage.run_afresh(&page));
        }
        output
    }

    pub(crate) fn of(stage: impl Stage + 'static) -> Pass {
        Pass { stages: vec![(Box::new(stage), None)] }
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.stages.iter().map(|(stage, _)| stage.name()).collect();
        f.debug_tuple("Pass").field(&names).finish()
    }
}

type Handler<T> = Box<dyn Fn(&Node) -> T + Send + Sync>;

struct Map(Handler<Node>);

impl Stage for Map {
    fn name(&self) -> &'static str {
        "map"
    }

    fn run_afresh(&self, page: &Html) -> Html {
        page.map(&self.0)
    }

    fn run_after(&self, last: Option<StageCache>, page: &Html) -> (Html, StageCache) {
        let mapper = Mapper::new(|node: &Node| Ok::<_, Infallible>(self.0(node)));
        StageCache::run(last, page, mapper, |root, _| root)
    }
}

struct Prune(Handler<Vec<Node>>);

impl Stage for Prune {
    fn name(&self) -> &'static str {
        "prune"
    }

    fn run_afresh(&self, page: &Html) -> Html {
        page.prune(&self.0)
    }

    fn run_after(&self, last: Option<StageCache>, page: &Html) -> (Html, StageCache) {
        let pruner = Pruner::new(|node: &Node| Ok::<_, Infallible>(self.0(node)));
        StageCache::run(last, page, pruner, |root, _| root)
    }
}
