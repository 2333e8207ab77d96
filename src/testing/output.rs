//! Running a transform, and putting its result in a form that can be compared.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::parse_as;
use crate::tree::merge_text;
use crate::{Dialect, Html, Node};

/// Why a transform gave no page.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TransformError {
    /// It returned an error with this message.
    #[error("failed: {0}")]
    Failed(String),
    /// It panicked with this message.
    #[error("panicked: {0}")]
    Panicked(String),
}

/// What a transform may return, and [`assert_html_eq!`](crate::assert_html_eq) takes: an [`Html`],
/// a [`Node`], a string of markup, or a `Result` of one of them.
///
/// Trees are compared with neighbouring text joined. If either side is a string, both are compared
/// as the parser reads their markup, so that spelling makes no difference.
pub trait Output: sealed::Sealed {}

impl<T: sealed::Sealed + ?Sized> Output for T {}

mod sealed {
    use super::{Html, TransformError};

    #[derive(Clone, Debug)]
    pub enum Product {
        Tree(Html),
        Markup(String),
    }

    pub trait Sealed {
        fn product(&self) -> Result<Product, TransformError>;
    }
}

pub(super) use sealed::{Product, Sealed};

impl Sealed for Html {
    fn product(&self) -> Result<Product, TransformError> {
        Ok(Product::Tree(self.clone()))
    }
}

impl Sealed for Node {
    fn product(&self) -> Result<Product, TransformError> {
        Ok(Product::Tree(Html::from_document(self.clone())))
    }
}

impl Sealed for str {
    fn product(&self) -> Result<Product, TransformError> {
        Ok(Product::Markup(self.to_owned()))
    }
}

impl Sealed for String {
    fn product(&self) -> Result<Product, TransformError> {
        self.as_str().product()
    }
}

impl<T: Sealed + ?Sized> Sealed for &T {
    fn product(&self) -> Result<Product, TransformError> {
        T::product(self)
    }
}

impl<T: Sealed, E: Display> Sealed for Result<T, E> {
    fn product(&self) -> Result<Product, TransformError> {
        self.as_ref().map_err(|error| TransformError::Failed(error.to_string()))?.product()
    }
}

/// Adapts a function of strings, such as another library's, to be a transform. It is given the
/// page's [source](Html::to_source), and what it returns is parsed in the page's dialect.
///
/// ```
/// use coppice_html::testing::{Comparison, on_strings};
/// use coppice_html::{Edit, Html};
///
/// let by_tree = |page: &Html| page.rewrite("b", |_| Edit::rename("strong"));
/// let by_text = on_strings(|html| html.replace("<b>", "<strong>").replace("</b>", "</strong>"));
///
/// let found = Comparison::new(by_tree, by_text).run().unwrap();
/// assert!(found.input().to_html().starts_with("<b "));
/// ```
pub fn on_strings<O: Output>(transform: impl Fn(&str) -> O) -> impl Fn(&Html) -> O {
    move |page| transform(&page.to_source())
}

/// What one side made of an input.
pub(super) type Outcome = Result<Html, TransformError>;

impl Product {
    /// The page, with markup parsed in `dialect`.
    pub(super) fn into_page(self, dialect: Dialect) -> Outcome {
        match self {
            Product::Tree(page) => Ok(page),
            Product::Markup(markup) => parse_as(dialect, &markup).map_err(|error| {
                TransformError::Failed(format!("cannot parse its output: {error}"))
            }),
        }
    }

    /// Two results on an equal footing: if one is markup, both are.
    pub(super) fn align(
        sides: [Result<Product, TransformError>; 2],
        dialect: Dialect,
    ) -> [Outcome; 2] {
        let has_markup = sides.iter().any(|side| matches!(side, Ok(Product::Markup(_))));
        sides.map(|side| match side? {
            Product::Tree(page) if has_markup => Product::Markup(page.to_html()).into_page(dialect),
            product => product.into_page(dialect),
        })
    }
}

/// `page` with neighbouring text joined and empty text gone, neither of which shows in markup.
pub(super) fn with_text_joined(page: &Html) -> Html {
    page.map(|node| node.with_children(merge_text(node.children())))
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `transform`, and turns a panic into an error.
///
/// Shrinking may repeat a panic hundreds of times, so the process's panic hook is wrapped, once, in
/// one that is silent about panics caught here and passes on all others.
pub(super) fn run<O: Output>(
    transform: impl Fn(&Html) -> O,
    page: &Html,
) -> Result<Product, TransformError> {
    static WRAP_HOOK: Once = Once::new();
    if !std::thread::panicking() {
        WRAP_HOOK.call_once(|| {
            let hook = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                if !IS_CATCHING.get() {
                    hook(info);
                }
            }));
        });
    }

    let was_catching = IS_CATCHING.replace(true);
    let caught = panic::catch_unwind(AssertUnwindSafe(|| transform(page).product()));
    IS_CATCHING.set(was_catching);
    caught.unwrap_or_else(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(payload.downcast_ref::<&str>().copied());
        Err(TransformError::Panicked(message.unwrap_or("no message").to_owned()))
    })
}
