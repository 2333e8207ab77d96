//! The *floor*: the elements and attributes that the sanitizer refuses under every policy. Its
//! rules for URLs are in `syntax::url`.

use crate::parse::lenient::ends_attribute_name;
use crate::syntax::{
    TABLE_ALIGNMENTS, TABLE_CELL_ELEMENTS, Tag, TagSet, UNSAFE_ELEMENTS, is_blank,
};

/// Removed with their content, which would come alive if they were only unwrapped.
pub(crate) const UNSAFE: TagSet = TagSet::named(UNSAFE_ELEMENTS);

/// Always unwrapped. A browser reads their content as text, and so can find their end tag inside
/// what we took for an attribute or a comment.
pub(crate) const READ_AS_TEXT: TagSet =
    TagSet::of(&[Tag::Noembed, Tag::Noframes, Tag::Plaintext, Tag::Title, Tag::Xmp]);

const CELLS: TagSet = TagSet::named(TABLE_CELL_ELEMENTS);

/// Whether an attribute of this name, in lower case, may ever be kept.
#[inline]
pub(crate) fn allows_attribute(name: &str) -> bool {
    !(name.starts_with("on")
        || matches!(name, "" | "style" | "srcdoc" | "xmlns")
        || name
            .bytes()
            .any(|byte| byte == b':' || byte.is_ascii_control() || ends_attribute_name(byte)))
}

/// The value that `align` may have on an element, if any.
pub(super) fn alignment(tag: Tag, value: &str) -> Option<&'static str> {
    let value = value.trim_matches(is_blank);
    let listed = TABLE_ALIGNMENTS.iter().find(|listed| listed.eq_ignore_ascii_case(value))?;
    CELLS.contains(tag).then_some(listed)
}
