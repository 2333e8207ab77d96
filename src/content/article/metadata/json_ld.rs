//! What a page says about its article in JSON-LD, by the vocabulary of schema.org.

use serde_json::Value;

/// The most authors that are read. Each may mean a search of the whole graph.
pub(super) const MAX_AUTHORS: usize = 256;

/// The JSON in `script`, read as leniently as sites write it. What is not JSON gives nothing.
pub(super) fn parse(script: &str) -> Vec<Value> {
    // Pages wrap the JSON in comments and CDATA, and put several values in one script.
    let json = script.trim_ascii_start().trim_start_matches(['/', '*', ' ']);
    let json = json.strip_prefix("<![CDATA[").unwrap_or(json);
    let json = json.trim_start_matches(|c| c != '{' && c != '[');
    let read = |json: &str| -> Vec<Value> {
        serde_json::Deserializer::from_str(json).into_iter().map_while(Result::ok).collect()
    };
    Some(read(json)).filter(|values| !values.is_empty()).unwrap_or_else(|| read(&mended(json)))
}

/// `json` without the line breaks in strings and the trailing commas that templates leave.
fn mended(json: &str) -> String {
    let mut out = String::with_capacity(json.len());
    let (mut in_string, mut is_escaped) = (false, false);
    for c in json.chars() {
        if !in_string && matches!(c, '}' | ']') {
            out.truncate(out.trim_end_matches([' ', ',']).len());
        }
        in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        out.push(if c.is_ascii_control() { ' ' } else { c });
    }
    out
}

/// The things that a page's scripts describe, those most like the page's own article first.
pub(super) struct Graph<'v> {
    things: Vec<(Rank, &'v Value)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Article,
    /// May be the page's subject, or a reader's word on it.
    Review,
    Page,
    Other,
}

impl<'v> Graph<'v> {
    pub(super) fn of(documents: &'v [Value]) -> Graph<'v> {
        let mut things = Vec::new();
        let mut pending: Vec<&Value> = documents.iter().rev().collect();
        while let Some(value) = pending.pop() {
            if let Value::Array(values) = value {
                pending.extend(values.iter().rev());
            } else {
                pending.extend(
                    ["@graph", "graph", "mainEntity"].iter().filter_map(|key| value.get(key)),
                );
                things.push((rank(value), value));
            }
        }
        things.sort_by_key(|(rank, _)| *rank);
        Graph { things }
    }

    /// The types of all the things.
    pub(super) fn types(&self) -> impl Iterator<Item = &'v str> {
        self.things.iter().flat_map(|(_, thing)| types(thing))
    }

    /// The text under the first of `keys` that the article has.
    pub(super) fn of_article(&self, keys: &[&str]) -> Option<&'v str> {
        let mut articles = self.things.iter().filter(|(rank, _)| *rank <= Rank::Review);
        articles.find_map(|(_, thing)| keys.iter().find_map(|key| text(&thing[key])))
    }

    /// The text under `key` in the article, or else in the page.
    pub(super) fn get(&self, key: &str) -> Option<&'v str> {
        self.described().find_map(|thing| text(&thing[key]))
    }

    /// The URL under `key` in the article, or else in the page.
    pub(super) fn url(&self, key: &str) -> Option<&'v str> {
        self.described().find_map(|thing| link(&thing[key]))
    }

    /// All the texts under `key` in the article, or else in the page. Only the first few may refer
    /// to other things, since each of those means a search of the graph.
    pub(super) fn texts(&self, key: &str) -> Vec<&'v str> {
        let mut searches = 0..MAX_AUTHORS;
        let mut read =
            |value| text(value).or_else(|| searches.next().and_then(|_| self.resolve(value, text)));
        let texts = |thing: &'v Value| each(&thing[key]).iter().filter_map(&mut read).collect();
        self.described().map(texts).find(|texts: &Vec<_>| !texts.is_empty()).unwrap_or_default()
    }

    /// The URL of the picture of the article, the page or its product.
    pub(super) fn image(&self) -> Option<&'v str> {
        let products = self.of_type("Product");
        let mut things = self.described().chain(products);
        let keys = ["image", "primaryImageOfPage", "thumbnailUrl"];
        let image =
            things.find_map(|thing| keys.iter().find_map(|key| each(thing.get(key)?).first()))?;
        let url = |image: &'v Value| link(&image["url"]).or_else(|| link(&image["contentUrl"]));
        image.as_str().or_else(|| self.resolve(image, url))
    }

    pub(super) fn product_description(&self) -> Option<&'v str> {
        let mut products = self.of_type("Product").chain(self.of_type("ProductGroup"));
        products.find_map(|product| text(&product["description"]))
    }

    /// The name of the site.
    pub(super) fn site(&self) -> Option<String> {
        self.of_type("WebSite").find_map(name)
    }

    /// The names of the people or organisations under `key`.
    pub(super) fn names(&self, key: &str) -> Vec<String> {
        let name = |party| self.resolve(party, name);
        let parties = self.described().filter_map(|thing| thing.get(key)).take(4);
        let mut names =
            parties.map(|all| each(all).iter().take(MAX_AUTHORS).filter_map(name).collect());
        names.find(|names: &Vec<_>| !names.is_empty()).unwrap_or_default()
    }

    /// What `read` finds in `value`, or else in the thing that it refers to.
    fn resolve<T>(&self, value: &'v Value, read: impl Fn(&'v Value) -> Option<T>) -> Option<T> {
        read(value).or_else(|| {
            let wanted = id(value).or(value.as_str())?;
            let mut same = self.things.iter().filter(|(_, thing)| id(thing) == Some(wanted));
            same.find_map(|(_, thing)| read(thing))
        })
    }

    fn described(&self) -> impl Iterator<Item = &'v Value> {
        self.things.iter().take_while(|(rank, _)| *rank < Rank::Other).map(|(_, thing)| *thing)
    }

    fn of_type(&self, name: &str) -> impl Iterator<Item = &'v Value> {
        self.things
            .iter()
            .map(|(_, thing)| *thing)
            .filter(move |thing| types(thing).any(|own| own.ends_with(name)))
    }
}

fn rank(thing: &Value) -> Rank {
    let ends = |suffixes: &[&str]| {
        types(thing).any(|name| suffixes.iter().any(|suffix| name.ends_with(suffix)))
    };
    if ends(&["Article", "Posting", "Question", "Recipe", "Report"]) && !is_faq_entry(thing) {
        Rank::Article
    } else if ends(&["Review"]) {
        Rank::Review
    } else if ends(&["Page"]) {
        Rank::Page
    } else {
        Rank::Other
    }
}

/// The question of a thread has an author. One of a list of frequent questions has none.
fn is_faq_entry(thing: &Value) -> bool {
    thing.get("author").is_none() && types(thing).any(|name| name.ends_with("Question"))
}

/// The context of schema.org lets `type` and `id` stand for `@type` and `@id`.
fn types(thing: &Value) -> impl Iterator<Item = &str> {
    each(thing.get("@type").unwrap_or(&thing["type"])).iter().filter_map(Value::as_str)
}

fn id(thing: &Value) -> Option<&str> {
    thing.get("@id").unwrap_or(&thing["id"]).as_str()
}

/// The name of a person or an organisation, unless `party` only refers to one.
fn name(party: &Value) -> Option<String> {
    if let Some(name) = party.as_str() {
        return Some(name.to_owned())
            .filter(|name| !name.contains("://") && !name.starts_with('#'));
    }
    let in_parts = || {
        let parts = ["givenName", "additionalName", "familyName"].map(|key| text(&party[key]));
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
            .filter(|name| !name.is_empty())
    };
    let whole = [&party["name"], &party["@value"], &party["author"]].into_iter().find_map(text);
    let other = || ["legalName", "alternateName"].iter().find_map(|key| text(&party[key]));
    whole.map(str::to_owned).or_else(in_parts).or_else(|| other().map(str::to_owned))
}

/// Any property may have one value or a list of them, which may be wrapped in `@list` or `@set`.
fn each(value: &Value) -> &[Value] {
    let only = value.as_array().filter(|all| all.len() == 1).map_or(value, |all| &all[0]);
    let value = ["@list", "@set"].iter().find_map(|key| only.get(key)).unwrap_or(value);
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// A string, or the name of a thing. An `@id` is no name.
fn text(value: &Value) -> Option<&str> {
    let first = each(value).first()?;
    literal(first).or_else(|| literal(each(&first["name"]).first()?))
}

/// A URL, or that of a thing.
fn link(value: &Value) -> Option<&str> {
    let first = each(value).first()?;
    literal(first).or_else(|| id(first)).or_else(|| literal(&first["url"]))
}

fn literal(value: &Value) -> Option<&str> {
    value.as_str().or(value["@value"].as_str()).filter(|text| !text.trim().is_empty())
}
