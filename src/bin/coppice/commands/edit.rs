//! `coppice edit`: a recipe of one rule, given as flags. Each has the name of a recipe's action.

use anyhow::{Context, Result};
use clap::Args;
use coppice_html::edit::Replacement;
use coppice_html::recipe::{ApplyError, Rule};
use coppice_html::{Edit, Place, Recipe, Selector};

use crate::rewriting::Rewriting;
use crate::status::Status;
use crate::values;

/// Change the elements that a CSS selector matches, and keep every other byte
#[derive(Args)]
#[command(override_usage = "coppice edit [OPTIONS] <ACTION>... <SELECTOR> [PATH]...")]
#[command(after_help = "\
Examples:
  coppice edit 'a[href^=http]' --add-token rel=noopener page.html
  coppice edit 'script[src*=tracker]' --remove --tidy --dry-run site/
  coppice edit '*' --rename-class ml-2=ms-2 --replace-url /old/=/new/ --in-place site/
  coppice edit footer --replace-in-text '(\\d{4})-\\d{4}' '${1}-2030' --check site/")]
pub struct EditCommand {
    /// A CSS selector
    #[arg(value_parser = values::selector)]
    selector: Selector,

    /// Take an element's line away with it, and indent an inserted one like its neighbours
    #[arg(long)]
    tidy: bool,

    #[command(flatten)]
    actions: Actions,
    #[command(flatten)]
    rewriting: Rewriting,
}

type Pair = (String, String);

#[derive(Args)]
#[group(required = true, multiple = true)]
#[command(next_help_heading = "Actions (most may be repeated)")]
struct Actions {
    /// Set an attribute
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set_attr: Vec<Pair>,

    /// Remove an attribute
    #[arg(long, value_name = "NAME")]
    remove_attr: Vec<String>,

    /// Rename an attribute, in its place
    #[arg(long, value_name = "OLD=NEW", value_parser = mapping)]
    rename_attr: Vec<Pair>,

    /// Add classes
    #[arg(long, value_name = "WORDS")]
    add_class: Vec<String>,

    /// Remove classes
    #[arg(long, value_name = "WORDS")]
    remove_class: Vec<String>,

    /// Replace a class with one or more others
    #[arg(long, value_name = "OLD=NEW", value_parser = mapping)]
    rename_class: Vec<Pair>,

    /// Add words to a space-separated attribute, such as rel
    #[arg(long, value_name = "NAME=WORDS", value_parser = assignment)]
    add_token: Vec<Pair>,

    /// Remove words from such an attribute
    #[arg(long, value_name = "NAME=WORDS", value_parser = assignment)]
    remove_token: Vec<Pair>,

    /// Replace a word of such an attribute
    #[arg(long, value_name = "NAME=OLD=NEW", value_parser = token_mapping)]
    rename_token: Vec<(String, Pair)>,

    /// Replace a prefix in every URL attribute and srcset candidate; write \= for an = in FROM
    #[arg(long, value_name = "FROM=TO", value_parser = mapping)]
    replace_url: Vec<Pair>,

    /// Replace the matches of a regular expression in an attribute; $1 in TO is a group
    #[arg(long, num_args = 3, value_names = ["NAME", "REGEX", "TO"], allow_hyphen_values = true)]
    replace_in_attr: Vec<String>,

    /// Replace the matches of a regular expression in the text, at any depth
    #[arg(long, num_args = 2, value_names = ["REGEX", "TO"], allow_hyphen_values = true)]
    replace_in_text: Vec<String>,

    /// Give an element that has no id a unique one, made from its text
    #[arg(long)]
    slug_id: bool,

    /// Give the element another name
    #[arg(long, value_name = "NAME")]
    rename: Option<String>,

    /// Make this plain text the element's whole content
    #[arg(long, value_name = "TEXT")]
    set_text: Option<String>,

    /// Make this markup the element's whole content
    #[arg(long, value_name = "MARKUP")]
    set_markup: Option<String>,

    /// Insert markup before the element
    #[arg(long, value_name = "MARKUP")]
    before: Vec<String>,

    /// Insert markup at the start of its content
    #[arg(long, value_name = "MARKUP")]
    prepend: Vec<String>,

    /// Insert markup at the end of its content
    #[arg(long, value_name = "MARKUP")]
    append: Vec<String>,

    /// Insert markup after the element
    #[arg(long, value_name = "MARKUP")]
    after: Vec<String>,

    /// Put markup in the element's place
    #[arg(long, value_name = "MARKUP")]
    replace: Option<String>,

    /// Like --before, for plain text
    #[arg(long, value_name = "TEXT")]
    before_text: Vec<String>,

    /// Like --prepend, for plain text
    #[arg(long, value_name = "TEXT")]
    prepend_text: Vec<String>,

    /// Like --append, for plain text
    #[arg(long, value_name = "TEXT")]
    append_text: Vec<String>,

    /// Like --after, for plain text
    #[arg(long, value_name = "TEXT")]
    after_text: Vec<String>,

    /// Like --replace, for plain text
    #[arg(long, value_name = "TEXT")]
    replace_with_text: Option<String>,

    /// Put the element inside another, such as '<div class="scroll"></div>'
    #[arg(long, value_name = "MARKUP")]
    wrap: Option<String>,

    /// Move the element to a place (before, start, end or after) at the one that SELECTOR matches
    #[arg(long, value_name = "PLACE=SELECTOR", value_parser = destination)]
    move_to: Option<(Place, Selector)>,

    /// Remove the element with its content
    #[arg(long, conflicts_with_all = ["set_attr", "remove_attr", "set_text"])]
    remove: bool,

    /// Remove the element's tags, and keep its content
    #[arg(long, conflicts_with_all = ["set_attr", "remove_attr", "remove"])]
    unwrap: bool,
}

impl EditCommand {
    pub fn run(self) -> Result<Status> {
        let edit = self.actions.to_edit()?;
        let mut rule = Rule::new(self.selector, if self.tidy { edit.tidy() } else { edit });
        if let Some((place, destination)) = self.actions.move_to {
            rule = rule.moving_to(place, destination);
        }
        let explain = |error: ApplyError| {
            let cause = anyhow::Error::new(error.cause().clone());
            error
                .location()
                .into_iter()
                .fold(cause, |cause, at| cause.context(format!("the element at {at}")))
        };
        self.rewriting.run(&Recipe::new([rule]), explain, |_, _| {})
    }
}

impl Actions {
    fn to_edit(&self) -> Result<Edit> {
        let mut edits: Vec<Edit> = Vec::new();
        edits.extend(self.set_attr.iter().map(|(name, value)| Edit::set_attribute(name, value)));
        edits.extend(self.remove_attr.iter().map(Edit::remove_attribute));
        edits.extend(self.rename_attr.iter().map(|(old, new)| Edit::rename_attribute(old, new)));
        edits.extend(self.add_class.iter().map(|words| Edit::add_tokens("class", words)));
        edits.extend(self.remove_class.iter().map(|words| Edit::remove_tokens("class", words)));
        edits.extend(self.rename_class.iter().map(|(old, new)| Edit::rename_class(old, new)));
        edits.extend(self.add_token.iter().map(|(name, words)| Edit::add_tokens(name, words)));
        edits
            .extend(self.remove_token.iter().map(|(name, words)| Edit::remove_tokens(name, words)));
        edits.extend(
            self.rename_token.iter().map(|(name, (old, new))| Edit::rename_token(name, old, new)),
        );
        edits.extend(self.replace_url.iter().map(|(from, to)| Edit::replace_url(from, to)));
        for [name, from, to] in self.replace_in_attr.as_chunks().0 {
            edits.push(Edit::replace_in_attribute(
                name,
                Replacement::regex(from, to).context("--replace-in-attr")?,
            ));
        }
        for [from, to] in self.replace_in_text.as_chunks().0 {
            edits.push(Edit::replace_in_text(
                Replacement::regex(from, to).context("--replace-in-text")?,
            ));
        }
        edits.extend(self.slug_id.then(Edit::slug_id));
        edits.extend(self.rename.iter().map(Edit::rename));
        edits.extend(self.set_text.iter().map(Edit::set_text));
        edits.extend(self.set_markup.iter().map(Edit::set_markup));
        for (place, markup, text) in [
            (Place::Before, &self.before, &self.before_text),
            (Place::Start, &self.prepend, &self.prepend_text),
            (Place::End, &self.append, &self.append_text),
            (Place::After, &self.after, &self.after_text),
        ] {
            edits.extend(markup.iter().map(|markup| Edit::insert_markup(place, markup)));
            edits.extend(text.iter().map(|text| Edit::insert(place, text.as_str())));
        }
        edits.extend(self.replace.iter().map(Edit::replace_markup));
        edits.extend(self.replace_with_text.as_deref().map(Edit::replace));
        edits.extend(self.wrap.iter().map(Edit::wrap_markup));
        edits.extend(self.remove.then(Edit::remove));
        edits.extend(self.unwrap.then(Edit::unwrap));
        Ok(edits.into_iter().fold(Edit::default(), Edit::and))
    }
}

fn assignment(argument: &str) -> Result<Pair, &'static str> {
    let parts = argument.split_once('=').filter(|(name, _)| !name.is_empty());
    let (name, value) = parts.ok_or("expected NAME=VALUE, or NAME= for an empty value")?;
    Ok((name.into(), value.into()))
}

/// Splits at the first `=` that has no backslash before it.
fn mapping(argument: &str) -> Result<Pair, &'static str> {
    let mut signs = argument.match_indices('=').map(|(at, _)| at);
    let at = signs.find(|&at| !argument[..at].ends_with('\\')).ok_or("expected OLD=NEW")?;
    Ok((argument[..at].replace("\\=", "="), argument[at + 1..].into()))
}

fn token_mapping(argument: &str) -> Result<(String, Pair), &'static str> {
    let parts = assignment(argument).and_then(|(name, rest)| Ok((name, mapping(&rest)?)));
    parts.map_err(|_| "expected NAME=OLD=NEW")
}

fn destination(argument: &str) -> Result<(Place, Selector), String> {
    let (place, css) =
        argument.split_once('=').ok_or("expected PLACE=SELECTOR, such as end=body")?;
    Ok((place.parse::<Place>().map_err(|error| error.to_string())?, values::selector(css)?))
}
