//! Reading nodes and attributes through serde.

use std::fmt;

use serde::de::{DeserializeOwned, DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::MAX_SERDE_DEPTH;
use super::load::{Loader, Values};
use crate::syntax::Namespace;
use crate::tree::{AttributeBuf, Node};

/// Takes what [`Node::from_json`] does, or fails past [`MAX_SERDE_DEPTH`].
impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Node, D::Error> {
        load(Loader::default(), deserializer)
    }
}

pub(crate) fn load<'de, D: Deserializer<'de>>(
    mut loader: Loader,
    deserializer: D,
) -> Result<Node, D::Error> {
    OneNode(&mut loader).deserialize(deserializer)?;
    loader.finish().map_err(Error::custom)
}

struct OneNode<'l>(&'l mut Loader);

impl<'de> DeserializeSeed<'de> for OneNode<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.0.open_node();
        if self.0.depth() > MAX_SERDE_DEPTH {
            return Err(Error::custom(format!(
                "the tree is deeper than serde's limit of {MAX_SERDE_DEPTH}; use `from_json`"
            )));
        }
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for OneNode<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a node at {}", self.0.fault(None, "").path())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if self
                .0
                .key(&key, &mut MapValues(&mut map, Default::default()))
                .map_err(Error::custom)?
            {
                map.next_value_seed(ChildList(self.0))?;
            }
        }
        self.0.close_node().map_err(Error::custom)
    }
}

struct MapValues<'m, 'de, A>(&'m mut A, std::marker::PhantomData<&'de ()>);

impl<'de, A: MapAccess<'de>> Values for MapValues<'_, 'de, A> {
    fn next<T: DeserializeOwned>(&mut self) -> Result<T, String> {
        self.0.next_value().map_err(|error| error.to_string())
    }
}

struct ChildList<'l>(&'l mut Loader);

impl<'de> DeserializeSeed<'de> for ChildList<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for ChildList<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of nodes at {}", self.0.fault(Some("children"), "").path())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(OneNode(self.0))?.is_some() {}
        Ok(())
    }
}

impl<'de> Deserialize<'de> for AttributeBuf {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<AttributeBuf, D::Error> {
        deserializer.deserialize_map(OneAttribute)
    }
}

/// Written by hand, because a derived impl would also take a list, or `null` for no value.
struct OneAttribute;

impl<'de> Visitor<'de> for OneAttribute {
    type Value = AttributeBuf;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an attribute")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<AttributeBuf, A::Error> {
        const KEYS: &[&str] = &["name", "value", "namespace"];
        let mut values: [Option<String>; 3] = Default::default();
        while let Some(key) = map.next_key::<String>()? {
            let at = KEYS
                .iter()
                .position(|known| *known == key)
                .ok_or_else(|| Error::unknown_field(&key, KEYS))?;
            if values[at].replace(map.next_value()?).is_some() {
                return Err(Error::duplicate_field(KEYS[at]));
            }
        }
        let [name, value, namespace] = values.each_ref().map(Option::as_deref);
        let name = name.ok_or_else(|| Error::missing_field("name"))?;
        Ok(AttributeBuf::from_parts(name, value, namespace.map(Namespace::from_uri)))
    }
}
