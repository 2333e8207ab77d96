//! `Diff::to_json` and `Diff::from_json`: the stored form of a diff, which docs/reference/diff.md describes.
//!
//! The types here are generic over how a subtree is held: as a [`Node`] for serde, which must recurse,
//! or as JSON text that the node's own loops write and read, at any depth.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;

use super::change::{Edit, Entry, text_of};
use super::path_table::{PathId, PathIndex, PathTable, ROOT};
use super::{Change, ChangeKind, Diff, DiffError, NEW, OLD, Side, Tree};
use crate::tree::json::{DIALECTS, meaning, spelling};
use crate::tree::{AttributeBuf, Node};

const FORMAT: &str = "coppice-diff";
pub(super) const VERSION: u64 = 1;

/// A longer path than this is written relative to the one before it.
const FULL_PATH: usize = 64;

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<N> {
    format: String,
    version: u64,
    old: StoredSide,
    new: StoredSide,
    changes: Vec<StoredChange<N>>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    ignored: Vec<StoredChange<N>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredSide {
    fingerprint: String,
    dialect: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    cleaned: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredChange<N> {
    kind: StoredKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    old: Option<End<N>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<End<N>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredKind {
    Insert,
    Remove,
    Move,
    Text,
    Comment,
    Attribute,
    Rename,
}

/// What a change says about one version.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct End<N> {
    /// How many indexes of this side's previous path come before `path`.
    #[serde(skip_serializing_if = "Option::is_none")]
    keep: Option<usize>,
    path: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<N>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attribute: Option<AttributeBuf>,
}

impl Diff {
    /// Writes the diff as compact JSON, at any depth. It walks both trees to fingerprint them.
    ///
    /// Ignored changes are left out, since they are often nonces or personal data. If there are any,
    /// the stored diff can be read but not applied; see [`Diff::to_json_with_ignored`].
    ///
    /// ```
    /// use coppice_html::{Diff, Html, diff};
    ///
    /// let (old, new) = (Html::parse("<p>a"), Html::parse("<p>b"));
    /// let json = diff(&old, &new).to_json();
    /// assert_eq!(Diff::from_json(&json)?.apply(&old)?, new);
    /// # Ok::<(), coppice_html::diff::DiffError>(())
    /// ```
    pub fn to_json(&self) -> String {
        self.write_json(false)
    }

    /// [`Diff::to_json`] with the ignored changes and their values too, so that it can be applied.
    pub fn to_json_with_ignored(&self) -> String {
        self.write_json(true)
    }

    fn write_json(&self, with_ignored: bool) -> String {
        let raw = |node: Node| RawValue::from_string(node.to_json()).expect("a node writes JSON");
        let stored = self.store(with_ignored, raw);
        serde_json::to_string(&stored).expect("these values and this writer cannot fail")
    }

    /// Loads a diff that [`Diff::to_json`] wrote.
    ///
    /// # Errors
    ///
    /// If the text is not a diff, or is one in a later version of the format.
    pub fn from_json(json: &str) -> Result<Diff, DiffError> {
        let json = json.trim_start_matches('\u{FEFF}');
        // A later version may have other keys, and its number is the better thing to report.
        serde_json::from_str::<Header>(json).map_err(DiffError::invalid)?.check()?;
        let stored: Stored<&RawValue> = serde_json::from_str(json).map_err(DiffError::invalid)?;
        stored.restore(|raw| Node::from_json(raw.get()).map_err(|error| error.to_string()))
    }

    fn store<N>(&self, with_ignored: bool, hold: impl Fn(Node) -> N) -> Stored<N> {
        let mut paths = self.sides.each_ref().map(|side| PathWriter::new(&side.paths));
        let [changes, ignored] = [false, true].map(|ignored| {
            let entries = self
                .entries
                .iter()
                .filter(|entry| entry.ignored == ignored && (with_ignored || !ignored));
            entries.map(|entry| store_change(Change::new(self, entry), &mut paths, &hold)).collect()
        });
        let [old, new] = self.sides.each_ref().map(|side| StoredSide {
            fingerprint: format!("{:016x}", side.fingerprint()),
            dialect: spelling(&DIALECTS, side.dialect).unwrap_or_default().into(),
            cleaned: side.cleaned,
        });
        Stored { format: FORMAT.into(), version: VERSION, old, new, changes, ignored }
    }
}

fn store_change<N>(
    change: Change<'_>,
    paths: &mut [PathWriter<'_>; 2],
    hold: impl Fn(Node) -> N,
) -> StoredChange<N> {
    let Entry { places, edit, .. } = change.entry;
    let [old, new] = [OLD, NEW].map(|side| {
        let (keep, path) = paths[side].write(places[side]?);
        let mut end = End { keep, path, node: None, value: None, index: None, attribute: None };
        match edit {
            // A subtree is held to the limits of the tree that it is in.
            Edit::Subtree(node) => {
                end.node = Some(hold(node.with_dialect(change.diff.sides[side].dialect)))
            }
            Edit::Move { .. } => {}
            Edit::Text(nodes) => end.value = Some(text_of(&nodes[side]).into()),
            Edit::Attribute { states, .. } => {
                (end.index, end.attribute) = states[side].clone().unzip()
            }
            Edit::Rename(names) => end.value = Some(names[side].clone()),
        }
        Some(end)
    });
    let (name, count) = match edit {
        Edit::Move { name, count } => (Some(name.clone()), Some(*count)),
        Edit::Attribute { element, .. } => (Some(element.clone()), None),
        _ => (None, None),
    };
    let kind = match change.kind() {
        ChangeKind::Insert(_) => StoredKind::Insert,
        ChangeKind::Remove(_) => StoredKind::Remove,
        ChangeKind::Move { .. } => StoredKind::Move,
        ChangeKind::Text { .. } => StoredKind::Text,
        ChangeKind::Comment { .. } => StoredKind::Comment,
        ChangeKind::Attribute { .. } => StoredKind::Attribute,
        ChangeKind::Rename { .. } => StoredKind::Rename,
    };
    StoredChange { kind, name, count, old, new }
}

impl Header {
    fn check(self) -> Result<(), DiffError> {
        match self.version {
            _ if self.format != FORMAT => {
                Err(DiffError::invalid(format_args!("the format is not {FORMAT:?}")))
            }
            VERSION => Ok(()),
            version => Err(DiffError::UnknownVersion { version }),
        }
    }
}

impl<N> Stored<N> {
    fn restore(self, load: impl Fn(N) -> Result<Node, String>) -> Result<Diff, DiffError> {
        Header { format: self.format, version: self.version }.check()?;
        let mut paths = [PathReader::default(), PathReader::default()];
        let mut entries = Vec::new();
        for (key, list) in [("changes", self.changes), ("ignored", self.ignored)] {
            for (at, change) in list.into_iter().enumerate() {
                let fault = |cause| DiffError::invalid(format_args!("{key}[{at}]: {cause}"));
                let places = change.places(&mut paths).map_err(fault)?;
                let edit = change.edit(&load).map_err(fault)?;
                entries.push(Entry {
                    places,
                    nodes: [None, None],
                    edit,
                    ignored: key == "ignored",
                });
            }
        }
        let [old, new] = paths.map(|paths| paths.directory.table);
        Ok(Diff { sides: [self.old.restore(old)?, self.new.restore(new)?], entries })
    }
}

impl StoredSide {
    fn restore(self, places: PathTable) -> Result<Side, DiffError> {
        let hash = u64::from_str_radix(&self.fingerprint, 16)
            .map_err(|_| DiffError::invalid("a fingerprint is not 16 hexadecimal digits"))?;
        let dialect = meaning(&DIALECTS, &self.dialect).map_err(DiffError::invalid)?;
        Ok(Side {
            tree: Tree::Hashed(hash),
            dialect,
            cleaned: self.cleaned,
            paths: places,
            selectors: None,
        })
    }
}

impl<N> StoredChange<N> {
    fn places(&self, paths: &mut [PathReader; 2]) -> Result<[Option<PathId>; 2], String> {
        let old = self.old.as_ref().map(|end| paths[OLD].read(end)).transpose()?;
        let new = self.new.as_ref().map(|end| paths[NEW].read(end)).transpose()?;
        Ok([old, new])
    }

    fn edit(self, load: impl Fn(N) -> Result<Node, String>) -> Result<Edit, String> {
        fn need<T>(value: Option<T>, key: &str) -> Result<T, String> {
            value.ok_or_else(|| format!("`{key}` is missing"))
        }
        let values = |old: End<N>, new: End<N>| {
            Ok::<_, String>([need(old.value, "old.value")?, need(new.value, "new.value")?])
        };
        Ok(match (self.kind, self.old, self.new) {
            (StoredKind::Insert, None, Some(end)) | (StoredKind::Remove, Some(end), None) => {
                Edit::Subtree(load(need(end.node, "node")?)?)
            }
            (StoredKind::Move, Some(_), Some(_)) => {
                let count = need(self.count.filter(|&count| count > 0), "count")?;
                Edit::Move { name: need(self.name, "name")?, count }
            }
            (StoredKind::Text, Some(old), Some(new)) => {
                Edit::Text(values(old, new)?.map(Node::text))
            }
            (StoredKind::Comment, Some(old), Some(new)) => {
                Edit::Text(values(old, new)?.map(Node::comment))
            }
            (StoredKind::Rename, Some(old), Some(new)) => Edit::Rename(values(old, new)?),
            (StoredKind::Attribute, Some(old), Some(new)) => {
                let states = [old, new].map(|end| end.index.zip(end.attribute));
                need(states.iter().flatten().next(), "attribute")?;
                Edit::Attribute { element: need(self.name, "name")?, states }
            }
            _ => return Err("`old` and `new` do not suit the kind".into()),
        })
    }
}

struct PathWriter<'a> {
    places: &'a PathTable,
    depths: Vec<usize>,
    previous: PathId,
}

impl<'a> PathWriter<'a> {
    fn new(places: &'a PathTable) -> PathWriter<'a> {
        let mut depths = vec![0; places.len()];
        (1..places.len()).for_each(|place| depths[place] = depths[places.step(place).0] + 1);
        PathWriter { places, depths, previous: ROOT }
    }

    fn write(&mut self, place: PathId) -> (Option<usize>, Vec<usize>) {
        let (mut a, mut b) = (place, std::mem::replace(&mut self.previous, place));
        let keep = (self.depths[place] > FULL_PATH).then(|| {
            while a != b {
                (a, b) = (self.places.step(a.max(b)).0, a.min(b));
            }
            self.depths[a]
        });
        (keep, self.places.tail(place, self.depths[place] - keep.unwrap_or(0)))
    }
}

#[derive(Default)]
struct PathReader {
    directory: PathIndex,
    /// The places along the previous path.
    previous: Vec<PathId>,
}

impl PathReader {
    fn read<N>(&mut self, end: &End<N>) -> Result<PathId, String> {
        let keep = end.keep.unwrap_or(0);
        if keep > self.previous.len() {
            return Err("`keep` is longer than the previous path".into());
        }
        self.previous.truncate(keep);
        let mut place = self.previous.last().copied().unwrap_or(ROOT);
        for &index in &end.path {
            place = self.directory.place(place, index);
            self.previous.push(place);
        }
        Ok(place)
    }
}

/// Writes what [`Diff::to_json`] does, or fails on a subtree that is too deep for serde.
impl Serialize for Diff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.store(false, |node| node).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Diff {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Diff, D::Error> {
        Stored::<Node>::deserialize(deserializer)?.restore(Ok).map_err(de::Error::custom)
    }
}
