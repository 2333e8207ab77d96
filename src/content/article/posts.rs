//! Finding the posts of a thread, so that a rule can part each from the next.

use ahash::AHashMap;

use super::flat_page::{FlatPage, Kind, Passage};
use super::topics::of_markup_word;
use super::weigh::Weights;
use crate::syntax::{Tag, TagSet};

const POST_TAGS: TagSet =
    TagSet::named(&["article", "div", "li", "section", "table"]).with(Tag::Other);

/// The most passages on a page that [`bare_thread`] looks at. Larger pages are the model's.
const MAX_BARE_PASSAGES: usize = 60;

/// How many entries at the start of a post are searched for its author or date.
const SIGNATURE_ENTRIES: usize = 64;

/// If the page is small, and nearly all its prose is in posts: for each passage, whether to keep it.
/// The model was fitted on whole pages, and misjudges one that has little around its thread.
pub(super) fn bare_thread(flat: &FlatPage<'_>, weights: &Weights) -> Option<Vec<bool>> {
    if flat.passages.len() > MAX_BARE_PASSAGES {
        return None;
    }
    let prose: Vec<bool> = flat.passages.iter().map(Passage::is_prose).collect();
    let (posts, share) = find(flat, weights, &prose, false)?;
    if share < 0.9 || posts.iter().any(|&post| weights.of[post].opens_with_story) {
        return None;
    }
    let mut kept = vec![false; flat.passages.len()];
    for post in posts {
        for at in flat.passages_in(flat.below(post)) {
            let passage = &flat.passages[at];
            let around = flat.ancestry(passage.holder).take_while(|&inner| inner > post);
            let topics = around.fold(0, |topics, inner| topics | weights.of[inner].topics);
            let is_extra = topics & topics_of(&["button", "share", "signature", "nav"]) != 0;
            kept[at] = !is_extra && (!passage.is_links() || topics & topics_of(&["user"]) != 0);
        }
    }
    Some(kept)
}

/// The entries of the `kept` posts that follow other kept prose, in order.
pub(super) fn later_posts(
    flat: &FlatPage<'_>,
    weights: &Weights,
    kept: &[bool],
    is_forum: bool,
) -> Vec<usize> {
    let Some((mut posts, _)) = find(flat, weights, kept, is_forum) else { return Vec::new() };
    // An opening post that is marked up in its own way is parted from the first reply too.
    let first = flat.passages.iter().zip(kept).find(|(passage, kept)| **kept && passage.is_prose());
    let has_opening = first.is_some_and(|(passage, _)| passage.entries.start < posts[0]);
    posts.split_off(usize::from(!has_opening))
}

/// The most numerous siblings that are marked up alike, look like posts, and hold most of the
/// `counted` passages; and their share of those.
fn find(
    flat: &FlatPage<'_>,
    weights: &Weights,
    counted: &[bool],
    is_forum: bool,
) -> Option<(Vec<usize>, f32)> {
    let mut lengths = vec![0; flat.entries.len()];
    for (passage, _) in flat.passages.iter().zip(counted).filter(|(_, counted)| **counted) {
        lengths[passage.block] += passage.length;
    }
    let post_topics = topics_of(&["post", "message", "comment"]);
    // For each kind of sibling: their entries, last first, and the length of their counted text.
    let mut groups = AHashMap::<_, (Vec<usize>, usize)>::new();
    for (at, entry) in flat.entries.iter().enumerate().skip(1).rev() {
        if lengths[at] == 0 {
            continue;
        }
        lengths[entry.parent] += lengths[at];
        let weight = &weights.of[at];
        let is_named = weight.topics & post_topics != 0 || entry.tag == Tag::Article;
        let is_post = || match is_forum {
            true => is_named || entry.end - at > 8,
            false => is_named && is_surely_post(flat, weights, at),
        };
        if entry.kind != Kind::Text && POST_TAGS.contains(entry.tag) && is_post() {
            let (posts, length) =
                groups.entry((entry.parent, entry.tag, weight.class)).or_default();
            posts.push(at);
            *length += lengths[at];
        }
    }
    let threads =
        groups.into_values().filter(|(posts, length)| posts.len() > 1 && length * 2 > lengths[0]);
    let (mut posts, length) = threads.max_by_key(|(posts, _)| (posts.len(), posts[0]))?;
    posts.reverse();
    Some((posts, length as f32 / lengths[0] as f32))
}

/// Whether the element at `index` is called a post, and not a part of one such as `post-section`,
/// or has an author or a date of its own.
fn is_surely_post(flat: &FlatPage<'_>, weights: &Weights, index: usize) -> bool {
    let mut classes = flat.entries[index].node.attribute("class").unwrap_or_default().split(' ');
    let signature = topics_of(&["user", "date"]);
    classes.any(|class| {
        ["post", "message", "comment", "reply", "answer"].iter().any(|word| class.ends_with(word))
    }) || flat
        .below(index)
        .take(SIGNATURE_ENTRIES)
        .any(|inner| weights.of[inner].topics & signature != 0)
}

#[inline]
fn topics_of(words: &[&str]) -> u64 {
    words.iter().fold(0, |topics, word| topics | of_markup_word(word.as_bytes()))
}
