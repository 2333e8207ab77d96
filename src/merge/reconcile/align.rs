//! Pairs the atoms of two versions: whole lines first, then words, then what is left of a word.
//!
//! A *line* is a run of text between two tags of blocks. Where equal lines or words repeat, there
//! may be more than one best answer. Aligning `backwards` gives the one at the other extreme, so
//! that the caller can see whether the choice matters.

use std::hash::Hash;

use ahash::{AHashMap, AHashSet};

use super::columns::{Column, columns};
use super::flat::{AtomKind, Flat};
use super::runs::{Run, extend, is_heading, lines_of, owner, words_of};
use crate::diff::hash;
use crate::tree::sequence::{NEW, OLD, Pair, Ranges, common_subsequence, gaps, steadied};

/// What happened between two versions.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::merge) enum Passage {
    /// A tool read the page: the text is the same, and the markup may be anything.
    Loading,
    /// Someone changed the page, and what they left alone is spelled as before.
    Editing,
}

pub(in crate::merge) struct Alignment {
    /// The atoms that stayed, in order.
    pub(in crate::merge) pairs: Vec<Pair>,
    /// The first atoms of two lines of which the second was typed over the first.
    pub(in crate::merge) retyped: Vec<Pair>,
}

struct Aligner<'r, 'a> {
    flats: [&'r Flat<'a>; 2],
    passage: Passage,
    backwards: bool,
    /// For each element, the column that it is in.
    columns: [Vec<Option<Column>>; 2],
    pairs: Vec<Pair>,
    retyped: Vec<Pair>,
}

pub(in crate::merge) fn align(
    flats: [&Flat<'_>; 2],
    passage: Passage,
    backwards: bool,
) -> Alignment {
    let columns = flats.map(columns);
    let mut aligner =
        Aligner { flats, passage, backwards, columns, pairs: vec![], retyped: vec![] };
    aligner.lines();
    aligner.pairs.sort_unstable();
    aligner.word_ends();
    Alignment { pairs: aligner.pairs, retyped: aligner.retyped }
}

impl Aligner<'_, '_> {
    fn common<T: Hash + Eq>(&self, mut lists: [Vec<T>; 2]) -> Vec<Pair> {
        if !self.backwards {
            return common_subsequence([&lists[OLD], &lists[NEW]]);
        }
        lists.iter_mut().for_each(|list| list.reverse());
        let pairs = common_subsequence([&lists[OLD], &lists[NEW]]).into_iter().rev();
        pairs.map(|pair| [OLD, NEW].map(|side| lists[side].len() - 1 - pair[side])).collect()
    }

    /// `pairs` of `runs`, and those that have equal keys in the gaps between them.
    fn fill(&self, runs: &[Vec<Run>; 2], pairs: Vec<Pair>) -> Vec<Pair> {
        let mut all = Vec::new();
        for (gap, pair) in gaps(runs.each_ref().map(|runs| 0..runs.len()), pairs) {
            if gap.iter().all(|range| !range.is_empty()) {
                let keys = |side: usize| runs[side][gap[side].clone()].iter().map(|run| run.key);
                let keys = [OLD, NEW].map(|side| Vec::from_iter(keys(side)));
                let found = steadied(&keys, self.common(keys.clone()));
                let found = found.iter().map(|[a, b]| [gap[OLD].start + a, gap[NEW].start + b]);
                all.extend(found.filter(|pair| {
                    let columns = [OLD, NEW].map(|side| self.column(side, &runs[side][pair[side]]));
                    !matches!(columns, [Some(old), Some(new)] if old.excludes(new))
                }));
            }
            all.extend(pair);
        }
        all
    }

    fn column(&self, side: usize, run: &Run) -> Option<Column> {
        self.columns[side][self.flats[side].atoms[run.atoms.start].parent()]
    }

    fn keep(&mut self, runs: [&Run; 2]) {
        let [old, new] = [OLD, NEW].map(|side| {
            let atoms = &self.flats[side].atoms;
            runs[side].atoms.clone().filter(|&at| atoms[at].is_solid())
        });
        self.pairs.extend(old.zip(new).map(Pair::from));
    }

    fn lines(&mut self) {
        let plain = self.flats.map(|flat| lines_of(flat, false));
        let exact =
            (self.passage == Passage::Editing).then(|| self.flats.map(|it| lines_of(it, true)));
        let pairs = exact.as_ref().map(|exact| self.fill(exact, vec![])).unwrap_or_default();
        let pairs = self.fill(&plain, pairs);
        let left = Vec::from_iter(gaps(plain.each_ref().map(|lines| 0..lines.len()), pairs));

        // A line that is gone here and turns up elsewhere has moved, and lends no words to others.
        let mut unpaired = [AHashSet::new(), AHashSet::new()];
        for (exact, (gap, _)) in exact.iter().flat_map(|it| std::iter::repeat(it).zip(&left)) {
            for side in [OLD, NEW] {
                unpaired[side].extend(exact[side][gap[side].clone()].iter().map(|line| line.key));
            }
        }
        let has_moved = |side: usize, at: usize| {
            exact.as_ref().is_some_and(|exact| unpaired[1 - side].contains(&exact[side][at].key))
        };
        for (gap, pair) in left {
            let changed = [OLD, NEW].map(|side| {
                // It is no sign of a move that the text of one cell turns up in another.
                let is_cell = |at: usize| self.column(side, &plain[side][at]).is_some();
                let stayed = gap[side].clone().filter(|&at| is_cell(at) || !has_moved(side, at));
                Vec::from_iter(stayed.map(|at| plain[side][at].clone()))
            });
            if changed.iter().all(|lines| !lines.is_empty()) {
                self.words(&changed);
            }
            if let Some([old, new]) = pair {
                self.keep([&plain[OLD][old], &plain[NEW][new]]);
            }
        }
    }

    /// Aligns some changed `lines`. Any two paragraphs share a "the", so words count only between
    /// lines that share many: first each line's best partner, and then the halves of splits and joins.
    fn words(&mut self, lines: &[Vec<Run>; 2]) {
        let words = [OLD, NEW].map(|side| words_of(self.flats[side], self.passage, &lines[side]));
        let lines_at = |pair: &Pair| [OLD, NEW].map(|side| words[side][pair[side]].line);
        let weigh = |pairs: &[Pair]| {
            let mut shared: AHashMap<[u32; 2], usize> = AHashMap::new();
            for pair in pairs {
                *shared.entry(lines_at(pair)).or_default() += words[OLD][pair[OLD]].atoms.len();
            }
            shared
        };
        // How much of each line is left once `pairs` are taken out.
        let rest = |pairs: &[Pair]| {
            [OLD, NEW].map(|side| {
                let mut sizes: AHashMap<u32, usize> = AHashMap::new();
                let mut taken = pairs.iter().map(|pair| pair[side]).peekable();
                for (at, word) in words[side].iter().enumerate() {
                    let is_left = taken.next_if_eq(&at).is_none();
                    *sizes.entry(word.line).or_default() += usize::from(is_left) * word.atoms.len();
                }
                sizes
            })
        };
        let shorter = |sizes: &[AHashMap<u32, usize>; 2], [old, new]: [u32; 2]| {
            sizes[OLD][&old].min(sizes[NEW][&new])
        };

        let mut pairs = self.fill_words(&words);
        let (mut shared, sizes) = (weigh(&pairs), rest(&[]));
        // Two lines are as alike as all the words that both have, whichever of those were paired.
        let held = words
            .each_ref()
            .map(|words| AHashSet::from_iter(words.iter().map(|it| (it.line, it.key))));
        for (lines, weight) in &mut shared {
            let side = usize::from(sizes[NEW][&lines[NEW]] < sizes[OLD][&lines[OLD]]);
            let own = &words[side][words[side].partition_point(|it| it.line < lines[side])..];
            let own = own.iter().take_while(|word| word.line == lines[side]);
            *weight = own
                .filter(|it| held[1 - side].contains(&(lines[1 - side], it.key)))
                .map(|it| it.atoms.len())
                .sum();
        }
        let mut best: AHashMap<(usize, u32), usize> = AHashMap::new();
        for (lines, &weight) in &shared {
            for side in [OLD, NEW] {
                let most = best.entry((side, lines[side])).or_default();
                *most = weight.max(*most);
            }
        }
        pairs.retain(|pair| {
            let (lines, weight) = (lines_at(pair), shared[&lines_at(pair)]);
            4 * weight > shorter(&sizes, lines)
                && [OLD, NEW].iter().all(|&side| best[&(side, lines[side])] == weight)
        });
        let pairs = extend(&words, pairs);
        let (partners, sizes) = (weigh(&pairs), rest(&pairs));
        let mut pairs = self.fill(&words, pairs);
        let shared = weigh(&pairs);
        pairs.retain(|pair| {
            let lines = lines_at(pair);
            partners.contains_key(&lines) || 2 * shared[&lines] >= shorter(&sizes, lines)
        });
        pairs.iter().for_each(|&[old, new]| self.keep([&words[OLD][old], &words[NEW][new]]));

        if self.passage == Passage::Editing {
            let mut from = [0; 2];
            let index = |side: usize, line: u32| lines[side].partition_point(|it| it.line < line);
            for pair in pairs.iter().map(Some).chain([None]) {
                let to = [OLD, NEW].map(|side| {
                    pair.map_or(lines[side].len(), |it| index(side, lines_at(it)[side]))
                });
                self.retype(
                    [OLD, NEW].map(|side| &lines[side][from[side].min(to[side])..to[side]]),
                );
                from = to.map(|at| at + 1);
            }
        }
    }

    /// The words that stayed. Where it costs none, they are paired within one link or button, so that
    /// deleting the first of `Guide to Film` and `Guide to Theatre` takes no words of the second.
    fn fill_words(&self, words: &[Vec<Run>; 2]) -> Vec<Pair> {
        let plain = self.fill(words, vec![]);
        let owner = |side: usize, word: &Run| {
            let flat = self.flats[side];
            owner(flat, word.atoms.start).map(|at| flat.elements[at].key)
        };
        let is_apart =
            |pair: &Pair| owner(OLD, &words[OLD][pair[OLD]]) != owner(NEW, &words[NEW][pair[NEW]]);
        if self.passage == Passage::Loading || !plain.iter().any(is_apart) {
            return plain;
        }
        let owned = [OLD, NEW].map(|side| {
            let own = |word: &Run| Run { key: hash((word.key, owner(side, word))), ..word.clone() };
            Vec::from_iter(words[side].iter().map(own))
        });
        std::cmp::max_by_key(plain, self.fill(words, self.fill(&owned, vec![])), Vec::len)
    }

    /// Pairs lines that share too few words, by their places and the names of their blocks.
    fn retype(&mut self, lines: [&[Run]; 2]) {
        let names = [OLD, NEW].map(|side| {
            let name = |line: &Run| self.flats[side].block_of(line.atoms.start).name();
            Vec::from_iter(lines[side].iter().map(name))
        });
        let pairs = match names.each_ref().map(Vec::as_slice) {
            [[old], [new]] if is_heading(old) && is_heading(new) => vec![[0, 0]],
            _ => self.common(names),
        };
        if let ([], [[old, ..], [new, ..]]) = (&pairs[..], lines) {
            // A container that lost all its blocks, or got its first, is still that container.
            let first = [old, new].map(|line| line.atoms.start);
            let is_emptied = |side: usize| {
                let (flat, other) = (self.flats[side], self.flats[1 - side]);
                let key = flat.block_of(first[side]).key;
                flat.atoms[first[side]].kind == AtomKind::Empty
                    && lines[side].len() == 1
                    && other.ancestors(first[1 - side]).any(|at| other.elements[at].key == key)
            };
            self.retyped.extend((is_emptied(OLD) || is_emptied(NEW)).then_some(first));
        }
        for pair in pairs {
            let lines = [OLD, NEW].map(|side| &lines[side][pair[side]..=pair[side]]);
            let words =
                [OLD, NEW].map(|side| words_of(self.flats[side], self.passage, lines[side]));
            let same = self.fill(&words, vec![]);
            if same.is_empty() {
                self.retyped.push(lines.map(|line| line[0].atoms.start));
            }
            same.iter().for_each(|&[old, new]| self.keep([&words[OLD][old], &words[NEW][new]]));
        }
    }

    /// Pairs the spaces, and the letters that a changed word has kept at its ends.
    fn word_ends(&mut self) {
        let flats = self.flats;
        let all = flats.map(|flat| 0..flat.atoms.len());
        for (gap, pair) in gaps(all.clone(), std::mem::take(&mut self.pairs)) {
            let letters = match self.passage {
                // An editor that drops `</td><td>` makes one word of two.
                Passage::Loading => self.letters(&gap),
                Passage::Editing => self.respaced(&gap),
            };
            self.pairs.extend(letters.into_iter().chain(pair));
        }
        let lines = |pair: Pair| [OLD, NEW].map(|side| flats[side].atoms[pair[side]].line);
        let mut retyped = self.retyped.iter().copied().peekable();
        let (mut pairs, mut before) = (Vec::with_capacity(self.pairs.len()), None);
        for (gap, after) in gaps(all, std::mem::take(&mut self.pairs)) {
            if gap.iter().all(|range| !range.is_empty()) {
                let inside =
                    std::iter::from_fn(|| retyped.next_if(|pair| pair[OLD] < gap[OLD].end));
                let mut partners =
                    Vec::from_iter(before.into_iter().chain(inside).chain(after).map(lines));
                partners.dedup();
                self.fill_gap(gap, &partners, &mut pairs);
            }
            pairs.extend(after);
            before = after;
        }
        self.pairs = pairs;
    }

    /// Adds the `pairs` at the ends of what each two of the `partners`, which are lines, have in `gap`.
    fn fill_gap(&self, gap: Ranges, partners: &[[u32; 2]], pairs: &mut Vec<Pair>) {
        let flats = self.flats;
        let content = [OLD, NEW].map(|side| {
            Vec::from_iter(gap[side].clone().filter(|&at| flats[side].atoms[at].is_content()))
        });
        // An image whose `src` the other side has too did not get a new one.
        let empties = [OLD, NEW].map(|side| {
            let atoms = content[side].iter().map(|&at| flats[side].atoms[at]);
            AHashSet::<u64>::from_iter(
                atoms.filter(|it| it.kind == AtomKind::Empty).map(|it| it.key),
            )
        });
        let is_same = |&pair: &Pair| {
            let [old, new] = [OLD, NEW].map(|side| flats[side].atoms[pair[side]]);
            let names = [OLD, NEW].map(|side| flats[side].parent_of(pair[side]).name());
            let is_elsewhere =
                || empties[NEW].contains(&old.key) || empties[OLD].contains(&new.key);
            old.key == new.key
                || ([old.kind, new.kind] == [AtomKind::Empty; 2]
                    && names[OLD] == names[NEW]
                    && !is_elsewhere())
        };
        let mut found: Vec<Pair> = Vec::new();
        for (index, lines) in partners.iter().enumerate() {
            let [old, new] = [OLD, NEW].map(|side| {
                let is_passed = |&at: &usize| {
                    flats[side].atoms[at].line < lines[side]
                        || found.last().is_some_and(|last| at <= last[side])
                };
                let rest = &content[side][content[side].partition_point(is_passed)..];
                &rest[..rest.partition_point(|&at| flats[side].atoms[at].line == lines[side])]
            });
            // Where a line was split or joined, the two do not begin or end together.
            let is_apart = |other: Option<&[u32; 2]>| {
                other.is_none_or(|it| it[OLD] != lines[OLD] && it[NEW] != lines[NEW])
            };
            let both = |(&old, &new): (&usize, &usize)| [old, new];
            let len = found.len();
            if is_apart(partners[..index].last()) {
                found.extend(old.iter().zip(new).map(both).take_while(is_same));
            }
            let ([old, new], len) = ([old, new].map(|own| &own[found.len() - len..]), found.len());
            if is_apart(partners.get(index + 1)) {
                found.extend(old.iter().rev().zip(new.iter().rev()).map(both).take_while(is_same));
                found[len..].reverse();
            }
        }
        for (gap, pair) in gaps(gap, found) {
            pairs.extend(self.respaced(&gap).into_iter().chain(pair));
        }
    }

    /// The solid atoms of `gap`, if both sides have the same. A join makes one word of two, and a split
    /// two of one.
    fn respaced(&self, gap: &Ranges) -> Vec<Pair> {
        let flats = self.flats;
        let [old, new] = [OLD, NEW]
            .map(|side| gap[side].clone().filter(move |&at| flats[side].atoms[at].is_solid()));
        let key = |side: usize| move |at: usize| flats[side].atoms[at].key;
        let is_same = old.clone().map(key(OLD)).eq(new.clone().map(key(NEW)));
        if is_same { old.zip(new).map(Pair::from).collect() } else { Vec::new() }
    }

    /// The characters of the new side of `gap`, if the old side has them all.
    fn letters(&self, gap: &Ranges) -> Vec<Pair> {
        let solid = |side: usize| {
            let atoms = &self.flats[side].atoms;
            let found = gap[side].clone().filter(|&at| atoms[at].kind == AtomKind::Char);
            found.map(|at| (at, atoms[at].key)).unzip::<_, _, Vec<_>, Vec<_>>()
        };
        let (new, new_keys) = solid(NEW);
        if new.is_empty() {
            return Vec::new();
        }
        let (old, old_keys) = solid(OLD);
        let pairs = self.common([old_keys, new_keys]);
        let is_whole = pairs.len() == new.len();
        pairs.into_iter().filter(|_| is_whole).map(|[a, b]| [old[a], new[b]]).collect()
    }
}
