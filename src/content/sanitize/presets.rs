//! Policies for the commonest jobs. Each is a starting point that the setters can change.

use super::{Forced, SanitizeOptions, UrlRule};

impl SanitizeOptions {
    /// The policy that is called `name`: one of [`SanitizeOptions::PRESETS`], with `-` or `_`.
    pub fn preset(name: &str) -> Option<SanitizeOptions> {
        Some(match &*name.to_ascii_lowercase().replace('_', "-") {
            "default" => SanitizeOptions::default(),
            "plain-text" => SanitizeOptions::for_plain_text(),
            "comments" => SanitizeOptions::for_comments(),
            "articles" => SanitizeOptions::for_articles(),
            "toolkit" => SanitizeOptions::toolkit(),
            _ => return None,
        })
    }

    /// The names that [`SanitizeOptions::preset`] knows.
    pub const PRESETS: [&str; 5] = ["default", "plain-text", "comments", "articles", "toolkit"];

    /// Keeps text and no element at all.
    pub fn for_plain_text() -> SanitizeOptions {
        SanitizeOptions::default().drop_elements(["title"]).elements([""; 0]).attributes([""; 0])
    }

    /// Keeps what a visitor's comment needs: paragraphs, emphasis, lists, quotes, code with its
    /// language, and links marked as the visitor's. It has no headings, tables or images.
    pub fn for_comments() -> SanitizeOptions {
        #[rustfmt::skip]
        let elements = [
            "a", "b", "blockquote", "br", "code", "del", "em", "i", "kbd", "li", "ol", "p", "pre",
            "q", "s", "strong", "sub", "sup", "ul",
        ];
        SanitizeOptions::for_plain_text()
            .elements(elements)
            .schemes(["http", "https", "mailto"])
            .allow_attributes("a", ["href", "title"])
            .allow_attributes("ol", ["start"])
            .allow_classes("code", ["language-*"])
            .force(Forced::tokens("a", "rel", ["nofollow", "noopener", "ugc"]).on_external_links())
    }

    /// Keeps what an author's article needs: the default elements, and also images, audio and
    /// video over HTTPS, and ids under the prefix `user-content-`.
    pub fn for_articles() -> SanitizeOptions {
        let media = |attribute| UrlRule::new("*", attribute).schemes(["https"]);
        SanitizeOptions::default()
            .drop_elements(["title"])
            .allow_elements(["audio", "picture", "source", "track", "video"])
            .allow_attributes("*", ["id"])
            .allow_attributes("audio", ["controls", "src"])
            .allow_attributes("details", ["open"])
            .allow_attributes("img", ["loading", "sizes", "src", "srcset"])
            .allow_attributes("source", ["media", "sizes", "src", "srcset", "type"])
            .allow_attributes("th", ["scope"])
            .allow_attributes("time", ["datetime"])
            .allow_attributes("track", ["kind", "label", "src", "srclang"])
            .allow_attributes("video", ["controls", "poster", "src"])
            .allow_classes("code", ["language-*"])
            .restrict_urls(media("poster"))
            .restrict_urls(media("src"))
            .restrict_urls(media("srcset"))
            .id_prefix("user-content-")
            .force(Forced::tokens("a", "rel", ["noopener"]).on_external_links())
    }
}
