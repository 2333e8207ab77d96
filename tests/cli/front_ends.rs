//! The table of cases that every front end runs, here through the library and the command.
//!
//! A case has a `file` with a `source`, perhaps a `context`, and one result: `edited` or `refused`
//! for an action on the matches of `select`, or `sanitized`, or `markdown`. With `bytes`, each
//! character of the source and the result stands for one byte.

use std::error::Error;

use coppice_html::{Edit, Html, LoadOptions, SanitizeOptions};
use serde::Deserialize;

use crate::Site;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Case {
    case: String,
    file: String,
    source: String,
    bytes: bool,
    context: Option<String>,
    select: String,
    action: String,
    arguments: Vec<String>,
    edited: Option<String>,
    refused: Option<String>,
    sanitized: Option<String>,
    markdown: Option<String>,
}

impl Case {
    fn stored(&self, text: &str) -> Vec<u8> {
        if self.bytes { text.chars().map(|it| it as u8).collect() } else { text.into() }
    }

    fn arguments(&self) -> Vec<&str> {
        self.arguments.iter().map(String::as_str).collect()
    }
}

fn check(run: impl Fn(&Case, &Site) -> Result<Vec<u8>, Box<dyn Error>>) {
    let cases: Vec<Case> = serde_json::from_str(include_str!("../front-ends.json")).unwrap();
    for case in &cases {
        let site = Site::new(&[]);
        site.write(&case.file, case.stored(&case.source));
        let expected = [&case.edited, &case.sanitized, &case.markdown].into_iter().flatten().next();
        match (run(case, &site), expected, &case.refused) {
            (Ok(found), Some(expected), _) if found == case.stored(expected) => {}
            (Err(error), _, Some(cause)) if error.to_string().contains(cause) => {}
            (other, ..) => {
                panic!("{}: {:?}", case.case, other.map(|it| it.escape_ascii().to_string()))
            }
        }
    }
}

#[test]
fn through_the_library() {
    check(|case, site| {
        let options = case.context.iter().fold(LoadOptions::default(), |it, name| it.context(name));
        let page = Html::load_with(site.path(&case.file), &options)?;
        if case.sanitized.is_some() {
            return Ok(page.sanitize(&SanitizeOptions::default()).to_source()?.into());
        } else if case.markdown.is_some() {
            return Ok(page.to_markdown().into());
        }
        let edit = Edit::named(&case.action, &case.arguments())?;
        Ok(page.rewrite(&*case.select, |_| edit.clone())?.to_bytes()?)
    });
}

#[test]
fn through_the_command() {
    check(|case, site| {
        let mut command = site.command(match (&case.sanitized, &case.markdown) {
            (Some(_), _) => "sanitize",
            (_, Some(_)) => "render --to markdown",
            _ => "edit",
        });
        if !case.action.is_empty() {
            command.args([&case.select, &format!("--{}", case.action)]);
            match &*case.action {
                "set-attr" | "replace-url" => command.arg(case.arguments.join("=")),
                _ => command.args(&case.arguments),
            };
        }
        command.args(case.context.iter().map(|name| format!("--context={name}")));
        let output = command.arg(&case.file).output()?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(String::from_utf8(output.stderr)?.into())
        }
    });
}
