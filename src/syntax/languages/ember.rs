//! Ember. Its code is that of Handlebars, but a compiler reads its tags: `<Button>` is no `<button>`.

use super::handlebars::HANDLEBARS;
use super::{Language, Markup};

pub(super) const EMBER: Language = Language {
    name: "ember",
    aliases: &["glimmer"],
    extensions: &[],
    markup: Markup::Compiled { implies_end_tags: false },
    ..HANDLEBARS
};
