//! What a page says about its article in JSON-LD, by the vocabulary of schema.org.

use serde_json::Value;

/// The most authors that are read. Each may mean a search of the whole graph.
const MAX_AUTHORS: usize = 32;

/// The things that a page's scripts describe.
#[derive(Default)]
pub(super) struct Graph {
    /// Each with how well its type suits an article.
    things: Vec<(Rank, Value)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Rank {
    Article,
    Page,
    Other,
}

impl Graph {
    /// Adds what `script` describes. A script that is not JSON says nothing.
    pub(super) fn add(&mut self, script: &str) {
        // Pages wrap the JSON in comments and CDATA, and leave line breaks in its strings.
        let json = script.trim_ascii_start().trim_start_matches(['/', '*', ' ']);
        let json = json.strip_prefix("<![CDATA[").unwrap_or(json);
        let json = json.trim_start_matches(|c| c != '{' && c != '[');
        let read = |json: &str| serde_json::Deserializer::from_str(json).into_iter().next()?.ok();
        let value = read(json).or_else(|| read(&json.replace(['\n', '\r', '\t'], " ")));
        let mut pending: Vec<Value> = value.into_iter().collect();
        while let Some(mut value) = pending.pop() {
            if let Value::Array(values) = value {
                pending.extend(values.into_iter().rev());
            } else {
                let inner = ["@graph", "mainEntity"].map(|key| value.get_mut(key).map(Value::take));
                pending.extend(inner.into_iter().flatten());
                self.things.push((rank(&value), value));
            }
        }
    }

    /// The text under `key` in the article.
    pub(super) fn of_article(&self, key: &str) -> Option<&str> {
        self.ranked(Rank::Article).find_map(|thing| text(&thing[key]))
    }

    /// The text under `key` in the article, or else in the page.
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.described().find_map(|thing| text(&thing[key]))
    }

    /// The names of the people or organisations under `key`.
    pub(super) fn names(&self, key: &str) -> Vec<&str> {
        let name = |party| self.name(party);
        let names = |thing| each(thing).iter().take(MAX_AUTHORS).filter_map(name).collect();
        let parties = self.described().map(|thing| &thing[key]).find(|value| !value.is_null());
        parties.map(names).unwrap_or_default()
    }

    fn name<'g>(&'g self, party: &'g Value) -> Option<&'g str> {
        party.as_str().or_else(|| text(&party["name"])).or_else(|| {
            let id = party["@id"].as_str()?;
            let mut same = self.things.iter().filter(|(_, thing)| thing["@id"] == id);
            same.find_map(|(_, thing)| text(&thing["name"]))
        })
    }

    fn described(&self) -> impl Iterator<Item = &Value> {
        self.ranked(Rank::Article).chain(self.ranked(Rank::Page))
    }

    fn ranked(&self, rank: Rank) -> impl Iterator<Item = &Value> {
        self.things.iter().filter(move |(own, _)| *own == rank).map(|(_, thing)| thing)
    }
}

fn rank(thing: &Value) -> Rank {
    let ends = |suffixes: &[&str]| {
        let mut types = each(&thing["@type"]).iter().filter_map(Value::as_str);
        types.any(|name| suffixes.iter().any(|suffix| name.ends_with(suffix)))
    };
    if ends(&["Article", "Posting", "Recipe", "Report", "Review"]) {
        Rank::Article
    } else if ends(&["Page"]) {
        Rank::Page
    } else {
        Rank::Other
    }
}

/// Any property may have one value or a list of them.
fn each(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn text(value: &Value) -> Option<&str> {
    let first = each(value).first()?;
    let text = [first, &first["@value"], &first["@id"]].into_iter().find_map(Value::as_str);
    text.filter(|text| !text.trim().is_empty())
}
