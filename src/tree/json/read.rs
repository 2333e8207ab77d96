//! Reading JSON text in a loop. Only the nesting of nodes is read here; `serde_json` reads the rest.

use serde::de::DeserializeOwned;

use super::JsonError;
use super::load::{Loader, Values};
use crate::tree::Node;

impl Node {
    /// Loads a tree that [`Node::to_json`] or the like wrote, at any depth. Spans are ignored.
    ///
    /// ```
    /// let error = coppice_html::Node::from_json(r#"{"category":"document","children":[{"category":"text"}]}"#);
    /// assert_eq!(error.unwrap_err().path(), "$.children[0].value");
    /// ```
    ///
    /// # Errors
    ///
    /// On bad JSON; a missing, unknown or mistyped key; and in a lenient tree, a void element with
    /// children or nesting past the cap.
    pub fn from_json(json: &str) -> Result<Node, JsonError> {
        let mut text = Text(json.trim_start_matches('\u{FEFF}'));
        let mut loader = Loader::default();
        let mut next = Expect::Node;
        loop {
            let fault = |loader: &Loader, message: String| loader.fault(None, message);
            next = match next {
                Expect::Node => {
                    loader.open_node();
                    text.expect('{').map_err(|message| fault(&loader, message))?;
                    if text.eat('}') { Expect::Nothing } else { Expect::Key }
                }
                Expect::Key => {
                    let key = text.next::<String>().and_then(|key| text.expect(':').map(|()| key));
                    let key = key.map_err(|message| fault(&loader, message))?;
                    if !loader.key(&key, &mut text)? {
                        Expect::MoreKeys
                    } else {
                        text.expect('[').map_err(|message| loader.fault(Some(&key), message))?;
                        if text.eat(']') { Expect::MoreKeys } else { Expect::Node }
                    }
                }
                Expect::MoreKeys if text.eat(',') => Expect::Key,
                Expect::MoreKeys => text
                    .expect('}')
                    .map(|()| Expect::Nothing)
                    .map_err(|message| fault(&loader, message))?,
                Expect::Nothing => {
                    loader.close_node()?;
                    if loader.depth() == 0 {
                        break;
                    } else if text.eat(',') {
                        Expect::Node
                    } else {
                        text.expect(']')
                            .map_err(|message| loader.fault(Some("children"), message))?;
                        Expect::MoreKeys
                    }
                }
            };
        }
        if !text.rest().is_empty() {
            return Err(JsonError::new("$", "more text follows the tree"));
        }
        loader.finish()
    }
}

/// What comes next in the innermost node.
enum Expect {
    Node,
    Key,
    MoreKeys,
    Nothing,
}

struct Text<'a>(&'a str);

impl<'a> Text<'a> {
    fn rest(&self) -> &'a str {
        self.0.trim_start_matches([' ', '\t', '\n', '\r'])
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest().strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    fn expect(&mut self, mark: char) -> Result<(), String> {
        match self.rest().chars().next() {
            _ if self.eat(mark) => Ok(()),
            Some(found) => Err(format!("expected `{mark}`, found {found:?}")),
            None => Err(format!("expected `{mark}`, but the text ends")),
        }
    }
}

impl Values for Text<'_> {
    fn next<T: DeserializeOwned>(&mut self) -> Result<T, String> {
        let mut values = serde_json::Deserializer::from_str(self.0).into_iter();
        let value = values.next().ok_or("the text ends")?.map_err(|error| {
            // Its line and column count from this value, and would mislead.
            let place = format!(" at line {} column {}", error.line(), error.column());
            error.to_string().replace(&place, "")
        })?;
        self.0 = &self.0[values.byte_offset()..];
        Ok(value)
    }
}
