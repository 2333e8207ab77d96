//! The element names that some rule mentions, as one-byte values.

macro_rules! tags {
    ($($variant:ident $name:literal,)*) => {
        /// An element name, ASCII case ignored, in any namespace.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub(crate) enum Tag {
            $($variant,)*
            /// Any name that is not listed.
            Other,
        }

        const TAGS: &[Tag] = &[$(Tag::$variant,)* Tag::Other];
        const NAMES: [&str; TAGS.len()] = [$($name,)* ""];
        const PADDED: [&str; TAGS.len()] = [$(concat!($name, "                "),)* "                "];
    };
}

tags! {
    // The commonest names come first, because each of them has a summary bit to itself.
    A "a", Abbr "abbr", Article "article", Aside "aside", B "b", Blockquote "blockquote",
    Body "body", Br "br", Button "button", Code "code", Dd "dd", Div "div", Dl "dl", Dt "dt",
    Em "em", Figcaption "figcaption", Figure "figure", Footer "footer", Form "form", H1 "h1",
    H2 "h2", H3 "h3", H4 "h4", H5 "h5", H6 "h6", Head "head", Header "header", Hr "hr", I "i",
    Iframe "iframe", Img "img", Input "input", Label "label", Li "li", Link "link", Main "main",
    Meta "meta", Nav "nav", Noscript "noscript", Ol "ol", Option "option", P "p", Pre "pre",
    Script "script", Section "section", Select "select", Source "source", Span "span",
    Strong "strong", Style "style", Svg "svg", Table "table", Td "td", Th "th", Time "time",
    Title "title", Tr "tr", Ul "ul", Video "video",

    Acronym "acronym", Address "address", AnnotationXml "annotation-xml", Applet "applet",
    Area "area", Audio "audio", Base "base", Basefont "basefont", Bdi "bdi", Bdo "bdo",
    Bgsound "bgsound", Big "big", Canvas "canvas", Caption "caption", Center "center",
    Circle "circle", Cite "cite", Col "col", Colgroup "colgroup", Data "data",
    Datalist "datalist", Defs "defs", Del "del", Desc "desc", Details "details", Dfn "dfn",
    Dialog "dialog", Dir "dir", Embed "embed", Fieldset "fieldset", Font "font",
    ForeignObject "foreignobject", Frame "frame", Frameset "frameset", G "g", Hgroup "hgroup",
    Html "html", Image "image", Ins "ins", Kbd "kbd", Keygen "keygen", Legend "legend",
    Listing "listing", Malignmark "malignmark", Map "map", Mark "mark", Marquee "marquee",
    Math "math", Menu "menu", Meter "meter", Mglyph "mglyph", Mi "mi", Mn "mn", Mo "mo",
    Ms "ms", Mtext "mtext", Nobr "nobr", Noembed "noembed", Noframes "noframes",
    Object "object", Optgroup "optgroup", Output "output", Param "param", Path "path",
    Picture "picture", Plaintext "plaintext", Polygon "polygon", Progress "progress", Q "q",
    Rb "rb", Rect "rect", Rp "rp", Rt "rt", Rtc "rtc", Ruby "ruby", S "s", Samp "samp",
    Search "search", Selectedcontent "selectedcontent", Slot "slot", Small "small",
    Strike "strike", Sub "sub", Summary "summary", Sup "sup", Symbol "symbol", Tbody "tbody",
    Template "template", Textarea "textarea", Tfoot "tfoot", Thead "thead", Track "track",
    Tt "tt", U "u", Use "use", Var "var", Wbr "wbr", Xmp "xmp",
}

/// How many tags have a bit of their own in a name summary.
const COMMON: u8 = Tag::Video as u8 + 1;

impl Tag {
    /// The number of tags, `Other` included.
    pub(crate) const COUNT: usize = TAGS.len();

    /// Every tag, in the order of their numbers.
    pub(crate) const ALL: &[Tag] = TAGS;

    /// The tag of `name`, in any ASCII case.
    #[inline]
    pub(crate) const fn of(name: &str) -> Tag {
        let name = name.as_bytes();
        let mut word = 0;
        let mut at = 0;
        while at < name.len() && at < 8 {
            word |= (name[at].to_ascii_lowercase() as u64) << (8 * at);
            at += 1;
        }
        Tag::of_word(word, name)
    }

    /// The tag of `name`, given its first eight bytes in lower case as a little-endian word.
    #[inline(always)]
    pub(crate) const fn of_word(word: u64, name: &[u8]) -> Tag {
        let tag = BUCKETS[bucket_of(word)];
        let known = NAMES[tag as usize].as_bytes();
        let is_it = (WORDS[tag as usize] == word) & (known.len() == name.len());
        if is_it && (name.len() <= 8 || known.eq_ignore_ascii_case(name)) {
            tag
        } else {
            Tag::Other
        }
    }

    /// The name in lower case; empty for `Other`.
    #[inline]
    pub(crate) const fn as_str(self) -> &'static str {
        NAMES[self as usize]
    }

    /// Appends the name. A copy of fixed length is one instruction, where any other is a call.
    #[inline(always)]
    pub(crate) fn push_name(self, out: &mut String) {
        let end = out.len() + self.as_str().len();
        out.push_str(&PADDED[self as usize][..16]);
        out.truncate(end);
    }

    /// This tag's bit in a summary of the names below a node. Rare names share bits.
    #[inline]
    pub(crate) const fn summary_bit(self) -> u64 {
        1 << self.summary_index()
    }

    /// Which bit that is.
    #[inline]
    pub(crate) const fn summary_index(self) -> u8 {
        SUMMARY_INDEXES[self as usize]
    }
}

static SUMMARY_INDEXES: [u8; Tag::COUNT] = {
    let (mut indexes, mut tag) = ([63; Tag::COUNT], 0);
    while tag < Tag::Other as u8 {
        indexes[tag as usize] = if tag < COMMON { tag } else { COMMON + tag % (63 - COMMON) };
        tag += 1;
    }
    indexes
};

/// The factor was found by trying random ones, until no two names shared a bucket.
const fn bucket_of(word: u64) -> usize {
    (word.wrapping_mul(0x7119_58F2_D5EB_B5A5) >> 54) as usize
}

static WORDS: [u64; Tag::COUNT] = {
    let mut words = [0; Tag::COUNT];
    let mut index = 0;
    while index < Tag::COUNT {
        let name = NAMES[index].as_bytes();
        let mut at = 0;
        while at < name.len() && at < 8 {
            words[index] |= (name[at] as u64) << (8 * at);
            at += 1;
        }
        index += 1;
    }
    words
};

/// A perfect hash table. A name is looked up for every tag in the input, where one
/// multiplication is several times cheaper than a general string hash.
static BUCKETS: [Tag; 1024] = {
    let mut buckets = [Tag::Other; 1024];
    let mut index = 0;
    while index < Tag::Other as usize {
        let bucket = bucket_of(WORDS[index]);
        assert!(matches!(buckets[bucket], Tag::Other), "`bucket_of` needs another factor");
        buckets[bucket] = TAGS[index];
        index += 1;
    }
    buckets
};

/// A set of tags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TagSet([u64; 3]);

impl TagSet {
    pub(crate) const EMPTY: TagSet = TagSet([0; 3]);

    pub(crate) const fn of(tags: &[Tag]) -> TagSet {
        let mut set = TagSet::EMPTY;
        let mut at = 0;
        while at < tags.len() {
            set = set.with(tags[at]);
            at += 1;
        }
        set
    }

    /// The set of `names`, for constants: a name without a tag fails the build.
    pub(crate) const fn named(names: &[&str]) -> TagSet {
        let mut set = TagSet::EMPTY;
        let mut at = 0;
        while at < names.len() {
            let tag = Tag::of(names[at]);
            assert!(!matches!(tag, Tag::Other), "a vocabulary holds an unlisted name");
            set = set.with(tag);
            at += 1;
        }
        set
    }

    pub(crate) const fn with(mut self, tag: Tag) -> TagSet {
        self.0[tag as usize / 64] |= 1 << (tag as usize % 64);
        self
    }

    pub(crate) const fn union(self, other: TagSet) -> TagSet {
        TagSet([self.0[0] | other.0[0], self.0[1] | other.0[1], self.0[2] | other.0[2]])
    }

    #[inline]
    pub(crate) const fn contains(&self, tag: Tag) -> bool {
        self.0[tag as usize / 64] >> (tag as usize % 64) & 1 == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_finds_its_tag_in_any_case() {
        for &tag in TAGS {
            let mut name = String::new();
            tag.push_name(&mut name);
            assert_eq!(Tag::of(&name), tag);
            assert_eq!(name, tag.as_str());
            assert_eq!(Tag::of(&tag.as_str().to_uppercase()), tag);
        }
    }

    #[test]
    fn near_misses_are_other() {
        for name in ["a\0", "blockquotes", "blockquotx", "blockquo", "dív", "h7"] {
            assert_eq!(Tag::of(name), Tag::Other, "{name:?}");
        }
    }
}
