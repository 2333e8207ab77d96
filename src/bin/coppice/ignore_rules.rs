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
    ignore: Vec<IgnoredKind>,

    /// Ignore the elements that this selector matches, with all that they hold; may be repeated
    #[arg(long, value_name = "SELECTOR", value_parser = values::selector)]
    ignore_selector: Vec<Selector>,

    /// Ignore these attributes, with commas between them; a name may end in *
    #[arg(long, visible_alias = "ignore-attribute", value_name = "NAMES", value_delimiter = ',')]
    ignore_attr: Vec<String>,

    /// Ignore what this regular expression matches in text, comments and values; may be repeated
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    ignore_pattern: Vec<String>,

    /// The same, only within SELECTOR, @ATTRIBUTE or SELECTOR@ATTRIBUTE; may be repeated
    #[arg(long, num_args = 2, value_names = ["SCOPE", "REGEX"], allow_hyphen_values = true)]
    ignore_pattern_in: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum IgnoredKind {
    /// All that cannot matter to a browser, or to a script that reads values
    Equivalent,
    /// Ids that are renamed along with all that mentions them
    IdNames,
    Whitespace,
    AttributeOrder,
    ClassOrder,
    Comments,
    BooleanSpelling,
}

impl IgnoreRules {
    pub fn options(&self) -> Result<DiffOptions> {
        let mut options = DiffOptions::default()
            .ignore_equivalent(self.ignore.contains(&IgnoredKind::Equivalent))
            .ignore_id_names(self.ignore.contains(&IgnoredKind::IdNames))
            .ignore_whitespace(self.ignore.contains(&IgnoredKind::Whitespace))
            .ignore_attribute_order(self.ignore.contains(&IgnoredKind::AttributeOrder))
            .ignore_class_order(self.ignore.contains(&IgnoredKind::ClassOrder))
            .ignore_comments(self.ignore.contains(&IgnoredKind::Comments))
            .ignore_boolean_spelling(self.ignore.contains(&IgnoredKind::BooleanSpelling));
        options = self.ignore_selector.iter().cloned().fold(options, DiffOptions::ignore_selector);
        options = self.ignore_attr.iter().fold(options, DiffOptions::ignore_attribute);
        for pattern in &self.ignore_pattern {
            options = options.ignore_pattern(pattern)?;
        }
        for pair in self.ignore_pattern_in.chunks_exact(2) {
            options = options.ignore_pattern_in(&pair[0], &pair[1])?;
        }
        Ok(options)
    }
}
