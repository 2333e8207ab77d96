//! Tree edits, range edits and recipes.

use coppice_html::{Edit, Html, Node, OwnedCursor, Path};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::node::{NodeRef, selector};
use crate::offsets::{byte, bytes, range_json};
use crate::version::Version;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ editFor(node: NodeRef): string }")]
    pub type Handler;

    #[wasm_bindgen(method, catch, js_name = editFor)]
    fn edit_for(this: &Handler, node: NodeRef) -> std::result::Result<String, JsValue>;
}

/// An `Edit` of `edit.ts`. Each of its actions has a name, arguments, and whether those may hold code.
type Actions = Vec<(String, Vec<String>, bool)>;

fn edit_of(actions: &Actions) -> Result<Edit> {
    actions.iter().try_fold(Edit::default(), |all, (name, arguments, has_code)| {
        let edit = match (&**name, &Vec::from_iter(arguments.iter().map(String::as_str))[..]) {
            ("tidy", _) => Edit::default().tidy(),
            ("move-to", [place, path]) => {
                Edit::move_to(place.parse()?, serde_json::from_str(path)?)
            }
            (name, arguments) => Edit::named(name, arguments)?,
        };
        Ok(all.and(if *has_code { edit.with_code() } else { edit }))
    })
}

/// `attributes` holds each name, followed by its value.
fn element(name: &str, attributes: &[String]) -> Node {
    let pairs = attributes.as_chunks().0.iter();
    pairs.fold(Node::element(name), |it, [name, value]| it.with_attribute(name, value))
}

#[wasm_bindgen]
impl Version {
    /// `edits` is a JSON list of pairs: a path, and its actions.
    pub fn edit_all(&self, edits: &str) -> Result<Version> {
        let listed: Vec<(Path, Actions)> = serde_json::from_str(edits)?;
        let edits = listed.into_iter().map(|(path, actions)| Ok((path, edit_of(&actions)?)));
        Ok(Version::edited(self.html().edit_all(edits.collect::<Result<Vec<_>>>()?)?))
    }

    pub fn rewrite_all(&self, css: &str, actions: &str) -> Result<Version> {
        let edit = edit_of(&serde_json::from_str(actions)?)?;
        Ok(Version::edited(self.html().rewrite_all(&selector(css)?, &edit)?))
    }

    pub fn rewrite(&self, css: &str, handler: &Handler) -> Result<Version> {
        // Most handlers give one edit again and again, and it may hold a regular expression.
        let mut last = (String::new(), Edit::default());
        let mut ask = |node: &Node| -> Result<Edit> {
            // The match may have been rewritten inside, so it is in no version.
            let alone = OwnedCursor::new(Html::from_document(node.clone())).child(0);
            let node = NodeRef::new(&self.0, alone.expect("the match is the only child"));
            let actions = handler.edit_for(node).map_err(Thrown)?;
            if actions != last.0 {
                let edit = edit_of(&serde_json::from_str(&actions)?)?;
                last = (actions, edit);
            }
            Ok(last.1.clone())
        };
        let mut thrown = None;
        let rewritten = self.html().rewrite(&selector(css)?, |node| match thrown {
            None => ask(node).map_err(|error| thrown = Some(error)).ok(),
            Some(_) => None,
        });
        thrown.map_or_else(|| Ok(Version::edited(rewritten?)), Err)
    }

    pub fn wrap_range(
        &self,
        start: usize,
        end: usize,
        name: &str,
        attributes: Vec<String>,
    ) -> Result<Version> {
        let range = bytes(&self.written()?, start, end)?;
        Ok(Version::new(self.html().wrap_range(range, element(name, &attributes))?))
    }

    pub fn toggle_mark(
        &self,
        start: usize,
        end: usize,
        name: &str,
        attributes: Vec<String>,
    ) -> Result<Version> {
        let range = bytes(&self.written()?, start, end)?;
        Ok(Version::new(self.html().toggle_mark(range, element(name, &attributes))?))
    }

    pub fn has_mark(&self, start: usize, end: usize, name: &str) -> Result<bool> {
        Ok(self.html().has_mark(bytes(&self.written()?, start, end)?, name)?)
    }

    pub fn selection(&self) -> String {
        range_json(self.html(), self.html().selection()).to_string()
    }

    pub fn unwrap_range(&self, start: usize, end: usize, name: &str) -> Result<Version> {
        Ok(Version::new(self.html().unwrap_range(bytes(&self.written()?, start, end)?, name)?))
    }

    pub fn delete_range(&self, start: usize, end: usize) -> Result<Version> {
        Ok(Version::new(self.html().delete_range(bytes(&self.written()?, start, end)?)?))
    }

    pub fn paste(&self, start: usize, end: usize, markup: &str) -> Result<Version> {
        Ok(Version::new(self.html().paste(bytes(&self.written()?, start, end)?, markup)?))
    }

    pub fn split_block(&self, offset: usize) -> Result<Version> {
        Ok(Version::new(self.html().split_block(byte(&self.written()?, offset)?)?))
    }

    pub fn join_blocks(&self, offset: usize) -> Result<Version> {
        Ok(Version::new(self.html().join_blocks(byte(&self.written()?, offset)?)?))
    }
}

#[wasm_bindgen]
pub struct Recipe(coppice_html::Recipe);

#[wasm_bindgen(getter_with_clone)]
pub struct Applied {
    html: Html,
    pub counts: String,
}

#[wasm_bindgen]
impl Recipe {
    /// `includes` is a JSON object of texts, by their paths.
    pub fn from_toml(text: &str, includes: &str) -> Result<Recipe> {
        let includes: Value = serde_json::from_str(includes)?;
        let missing = || std::io::Error::other("it is not in `includes`");
        let read = |name: &str| includes[name].as_str().map(String::from).ok_or_else(missing);
        Ok(Recipe(coppice_html::Recipe::from_toml_including(text, read)?))
    }

    pub fn check(&self, page: &Version) -> Result<String> {
        Ok(serde_json::to_string(&self.0.check(page.html())?)?)
    }

    pub fn test(&self) -> String {
        let trials =
            self.0.test().into_iter().map(|it| json!({"name": it.name, "failure": it.failure}));
        Value::from_iter(trials).to_string()
    }

    pub fn leftovers(&self, page: &Version, edited: &Version) -> String {
        let found = self.0.leftovers(page.html(), edited.html()).into_iter().map(|it| {
            json!({"kind": it.kind, "name": it.name, "line": it.location.line, "column": it.location.column})
        });
        Value::from_iter(found).to_string()
    }

    pub fn selectors(&self) -> Vec<String> {
        self.0.rules().iter().map(|rule| rule.selector().as_str().into()).collect()
    }

    pub fn apply(&self, page: &Version) -> Result<Applied> {
        let applied = self.0.apply(page.html())?;
        let counts = applied.counts().iter();
        let counts =
            counts.map(|count| json!({"matched": count.matched, "changed": count.changed}));
        Ok(Applied { counts: Value::from_iter(counts).to_string(), html: applied.into_html() })
    }
}

#[wasm_bindgen]
impl Applied {
    pub fn into_version(self) -> Version {
        Version::edited(self.html)
    }
}
