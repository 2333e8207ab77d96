//! `coppice edit`: a recipe of one rule, given as flags. Each has the name of a recipe's action.

use anyhow::{Context, Result};
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Args, Command, FromArgMatches};
use coppice_html::edit::{ACTIONS, Form, NamedAction};
use coppice_html::recipe::{ApplyError, Rule};
use coppice_html::{Edit, Place, Recipe, Selector};

use crate::rewriting::Rewriting;
use crate::status::Status;
use crate::subject::{Subject, SubjectOptions};
use crate::values;

/// Change the elements that a CSS selector or a pattern matches, and keep every other byte
#[derive(Args)]
#[command(
    override_usage = "coppice edit [OPTIONS] <ACTION>... <SELECTOR | --pattern MARKUP> [PATH]..."
)]
#[command(after_help = "\
Examples:
  coppice edit 'a[href^=http]' --add-token rel=noopener page.html
  coppice edit 'script[src*=tracker]' --remove --dry-run site/
  coppice edit '*' --rename-class ml-2=ms-2 --replace-url /old/=/new/ --in-place site/
  coppice edit --pattern '<b $...A>$...B</b>' --replace '<strong $...A>$...B</strong>' page.html
  coppice edit footer --replace-in-text '(\\d{4})-\\d{4}' '${1}-2030' --check site/")]
pub struct EditCommand {
    #[command(flatten)]
    subject: SubjectOptions,

    /// Leave alone the elements that this selector matches, with all that is in them
    #[arg(long, value_name = "SELECTOR", value_parser = values::selector)]
    skip: Option<Selector>,

    /// Take an element's line away with it, and indent what is inserted, wrapped or unwrapped [default]
    #[arg(long, overrides_with = "no_tidy", hide_short_help = true)]
    tidy: bool,

    /// Leave all white space as it is, and insert markup just as it is given
    #[arg(long, overrides_with = "tidy")]
    no_tidy: bool,

    #[command(flatten)]
    actions: Actions,
    #[command(flatten)]
    rewriting: Rewriting,
}

/// The actions that were given, in the order of [`ACTIONS`]. Their flags are made from that list.
struct Actions {
    calls: Vec<(&'static NamedAction, Vec<String>)>,
    move_to: Option<(Place, Selector)>,
}

const MOVE_TO: &str = "move-to";

impl EditCommand {
    pub fn run(mut self) -> Result<Status> {
        let rule = match self.subject.take(&mut self.rewriting.batch)? {
            Subject::Selector(selector) => Rule::new(selector, self.actions.to_edit()?),
            Subject::Pattern(pattern) => {
                let calls = self.actions.calls.iter();
                let calls = calls
                    .map(|(action, words)| (*action, words.iter().map(String::as_str).collect()));
                Rule::for_pattern(pattern, &Vec::from_iter(calls))?
            }
        };
        let mut rule = self
            .skip
            .into_iter()
            .fold(if self.no_tidy { rule } else { rule.tidy() }, Rule::skipping);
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
    /// A flag is the user's own text, so it may hold template code.
    fn to_edit(&self) -> Result<Edit> {
        let mut all = Edit::default();
        for (action, arguments) in &self.calls {
            let edit = action.edit(&Vec::from_iter(arguments.iter().map(String::as_str)));
            // Checking after each flag blames the one that brought the mistake.
            let so_far = edit.map(|edit| all.and(edit.with_code()));
            all = so_far
                .and_then(|it| it.check().map(|()| it))
                .with_context(|| format!("--{}", action.name()))?;
        }
        Ok(all)
    }
}

fn with_flags() -> impl Iterator<Item = &'static NamedAction> {
    ACTIONS.iter().filter(|action| action.form() != Form::Call)
}

impl Args for Actions {
    fn augment_args(command: Command) -> Command {
        let move_to = Arg::new(MOVE_TO)
            .long(MOVE_TO)
            .value_name("PLACE=SELECTOR")
            .value_parser(destination)
            .help("Move the element to a place (before, start, end or after) at the one that SELECTOR matches");
        let flags = with_flags().map(flag).chain([move_to]);
        let flags =
            flags.map(|flag| flag.group("actions").help_heading("Actions (most may be repeated)"));
        command.group(ArgGroup::new("actions").required(true).multiple(true)).args(flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Actions::augment_args(command)
    }
}

impl FromArgMatches for Actions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Actions, clap::Error> {
        let calls = with_flags().flat_map(|action| {
            let given: Vec<Vec<String>> = match action.form() {
                Form::Switch => Vec::from_iter(matches.get_flag(action.name()).then(Vec::new)),
                Form::Fields => {
                    let occurrences = matches.get_occurrences(action.name()).into_iter().flatten();
                    occurrences.map(|words| words.cloned().collect()).collect()
                }
                _ => matches.get_many(action.name()).into_iter().flatten().cloned().collect(),
            };
            given.into_iter().map(move |arguments| (action, arguments))
        });
        Ok(Actions { calls: calls.collect(), move_to: matches.get_one(MOVE_TO).cloned() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Actions::from_arg_matches(matches).map(|actions| *self = actions)
    }
}

fn flag(action: &'static NamedAction) -> Arg {
    let flag = Arg::new(action.name())
        .long(action.name())
        .help(action.summary())
        .action(ArgAction::Append);
    let names: Vec<String> = action.parameters().iter().map(|name| name.to_uppercase()).collect();
    match action.form() {
        Form::Switch => flag.action(ArgAction::SetTrue),
        Form::Fields => flag.num_args(names.len()).value_names(names).allow_hyphen_values(true),
        _ => {
            let usage = names.join("=");
            let parse = move |word: &str| split(word, names.len()).ok_or_else(|| expected(&names));
            flag.value_name(usage).value_parser(parse)
        }
    }
}

/// The `count` arguments in `word`. Each but the last ends at an `=` that has no backslash before it.
fn split(mut word: &str, count: usize) -> Option<Vec<String>> {
    let mut arguments = Vec::new();
    for _ in 1..count {
        let at =
            word.match_indices('=').map(|(at, _)| at).find(|&at| !word[..at].ends_with('\\'))?;
        arguments.push(word[..at].replace("\\=", "="));
        word = &word[at + 1..];
    }
    arguments.push(word.into());
    Some(arguments)
}

fn expected(names: &[String]) -> String {
    let hint =
        if names.ends_with(&["VALUE".into()]) { ", or NAME= for an empty value" } else { "" };
    format!("expected {}{hint}", names.join("="))
}

fn destination(argument: &str) -> Result<(Place, Selector), String> {
    let (place, css) =
        argument.split_once('=').ok_or("expected PLACE=SELECTOR, such as end=body")?;
    Ok((place.parse::<Place>().map_err(|error| error.to_string())?, values::selector(css)?))
}
