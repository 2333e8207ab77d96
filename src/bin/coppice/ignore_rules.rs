//! The options under "Ignoring", for the commands that compare pages.

use anyhow::Result;
use clap::{Args, ValueEnum};
use coppice_html::Selector;
use coppice_html::diff::DiffOptions;

use crate::values;

#[derive(Args)]
#[command(next_help_heading = "Ignoring")]
pub struct IgnoreRules {
    /// Differences that do not count, with commas between them
    #[arg(long, value_enum, value_name = "KINDS", value_delimiter = ',', ignore_case = true)]
    ignore: Vec<Kind>,

    /// Ignore the elements that this selector matches, with all that they hold; may be repeated
    #[arg(long, value_name = "SELECTOR", value_parser = values::selector)]
    ignore_selector: Vec<Selector>,

    /// Ignore these attributes, with commas between them; a name may end in *
    #[arg(long, visible_alias = "ignore-attribute", value_name = "NAMES", value_delimiter = ',')]
    ignore_attr: Vec<String>,

    /// Ignore what this regular expression matches in text, comments and values; may be repeated
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    ignore_pattern: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Whitespace,
    AttributeOrder,
    ClassOrder,
    Comments,
    BooleanSpelling,
}

impl IgnoreRules {
    pub fn options(&self) -> Result<DiffOptions> {
        let mut options = DiffOptions::default()
            .ignore_whitespace(self.ignore.contains(&Kind::Whitespace))
            .ignore_attribute_order(self.ignore.contains(&Kind::AttributeOrder))
            .ignore_class_order(self.ignore.contains(&Kind::ClassOrder))
            .ignore_comments(self.ignore.contains(&Kind::Comments))
            .ignore_boolean_spelling(self.ignore.contains(&Kind::BooleanSpelling));
        options = self.ignore_selector.iter().cloned().fold(options, DiffOptions::ignore_selector);
        options = self.ignore_attr.iter().fold(options, DiffOptions::ignore_attribute);
        for pattern in &self.ignore_pattern {
            options = options.ignore_pattern(pattern)?;
        }
        Ok(options)
    }
}
