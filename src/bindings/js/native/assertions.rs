//! What `testing.ts` asks of the library.

use coppice_html::assertions::{self, SearchError, Subject};
use coppice_html::{Html, Node};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::node::NodeRef;
use crate::version::Version;

/// The string, page or node that an assertion is about.
#[wasm_bindgen]
pub struct Tested(Form);

enum Form {
    Markup(String),
    Page(Html),
    Node(Node),
}

impl Tested {
    fn subject(&self) -> Subject<'_> {
        match &self.0 {
            Form::Markup(markup) => markup.into(),
            Form::Page(page) => page.into(),
            Form::Node(node) => node.into(),
        }
    }
}

#[wasm_bindgen]
impl Tested {
    pub fn markup(markup: String) -> Tested {
        Tested(Form::Markup(markup))
    }

    pub fn page(version: &Version) -> Tested {
        Tested(Form::Page(version.html().clone()))
    }

    pub fn node(node: &NodeRef) -> Tested {
        Tested(Form::Node(node.node()))
    }

    pub fn differences(&self, expected: &Tested, options: &str) -> Result<Option<String>> {
        Ok(assertions::differences(
            self.subject(),
            expected.subject(),
            &serde_json::from_str(options)?,
        )?)
    }

    pub fn absence(&self, pattern: &str) -> Result<Option<String>> {
        assertions::absence(self.subject(), pattern).map_err(|error| match error {
            SearchError::Load(cause) => cause.into(),
            _ => Thrown::new("OptionError", error),
        })
    }

    pub fn snapshot(&self, options: &str) -> Result<String> {
        Ok(assertions::snapshot_with(self.subject(), &serde_json::from_str(options)?)?)
    }
}
