//! Finds the template words of every question in a corpus (ERI, section 4.2, algorithm 1).
//!
//! A question's candidate templates are its longest common subsequences (LCS) with the other
//! questions, and the longest one that comes up often enough wins. Taken literally, that is ten
//! billion alignments for 100,000 questions. Three facts give the same answer for far less:
//!
//! - Content words match nothing, so questions with the same *skeleton* (the words that remain)
//!   have the same template.
//! - Words that a question lacks cannot change its LCS with another, so the corpus can be
//!   *projected* onto its words, which merges most of the corpus. Similar questions share the
//!   work of projecting.
//! - The corpus is a trie, so one bit-parallel step per node aligns a question with all of it.
//!
//! The paper leaves ties open. Here the earliest subsequence wins them: the one whose last word
//! comes first in the question, then likewise for the word before, and so on.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Mutex;
use std::thread;

/// A token that never matches anything, not even itself.
pub(crate) const CONTENT: u32 = u32::MAX;

/// What a candidate needs to become a template.
pub(crate) struct Rules {
    /// How many other questions, duplicates included, must have it as their LCS with this one.
    pub min_count: usize,
    /// It must hold one of these words, unless there are none.
    pub keywords: Vec<u32>,
}

/// A set of positions in a skeleton, a bit each. Of two subsequences, the earlier is the smaller.
type Positions = u64;

/// Enough skeletons to share the cost of scanning the whole corpus, few enough to balance threads.
const BATCH: usize = 256;

/// For each question, which of its tokens are template words (all false when no candidate
/// qualifies).
///
/// The longest qualifying candidate wins, then the most frequent, then the earliest. It is laid
/// over the question in as few runs as possible, so that the template has few slots. Only a
/// question's first 64 tokens other than [`CONTENT`] take part; any more count as content.
pub(crate) fn mine(questions: &[Vec<u32>], rules: &Rules) -> Vec<Vec<bool>> {
    let skeletons: Vec<Vec<u32>> = questions.iter().map(|question| skeleton(question)).collect();
    let corpus = Trie::new(&skeletons);
    let distinct = distinct_by_similarity(&skeletons);

    let mut templates = vec![0; distinct.len()];
    let batches = Mutex::new(distinct.chunks(BATCH).zip(templates.chunks_mut(BATCH)));
    let next_batch = || batches.lock().expect("taking a batch cannot panic").next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((batch, templates)) = next_batch() {
                    mine_batch(&corpus, batch, rules, templates);
                }
            });
        }
    });

    let templates: HashMap<&[u32], Positions> = distinct.into_iter().zip(templates).collect();
    let marks = questions.iter().zip(&skeletons).map(|(question, skeleton)| {
        mark(question, &words_at(skeleton, templates[skeleton.as_slice()]))
    });
    marks.collect()
}

fn skeleton(question: &[u32]) -> Vec<u32> {
    let words = question.iter().copied().filter(|&word| word != CONTENT);
    words.take(Positions::BITS as usize).collect()
}

fn words_at(skeleton: &[u32], positions: Positions) -> Vec<u32> {
    (0..skeleton.len()).filter(|i| positions >> i & 1 == 1).map(|i| skeleton[i]).collect()
}

fn positions_where(skeleton: &[u32], wanted: impl Fn(u32) -> bool) -> Positions {
    skeleton.iter().enumerate().map(|(i, &word)| Positions::from(wanted(word)) << i).sum()
}

/// Each skeleton once, next to those with the same frequent words. Frequent words decide the size
/// of a projection, so neighbours have a small one in common. The order affects only the speed.
fn distinct_by_similarity(skeletons: &[Vec<u32>]) -> Vec<&[u32]> {
    let mut frequency = Map::<u32, usize>::default();
    for &word in skeletons.iter().flatten() {
        *frequency.entry(word).or_default() += 1;
    }
    let mut distinct: Vec<&[u32]> = skeletons.iter().map(Vec::as_slice).collect();
    distinct.sort_by_cached_key(|&skeleton| {
        let mut words = skeleton.to_vec();
        words.sort_unstable_by_key(|word| (Reverse(frequency[word]), *word));
        words.dedup();
        (words, skeleton)
    });
    distinct.dedup();
    distinct
}

/// Projects the corpus onto the batch's words, then halves the batch, so that each projection
/// starts from one that is only a little larger.
fn mine_batch(corpus: &Trie, batch: &[&[u32]], rules: &Rules, templates: &mut [Positions]) {
    let corpus = corpus.project(&batch.concat());
    if let [skeleton] = batch {
        templates[0] = Alignment::new(skeleton, &corpus).template(rules).unwrap_or(0);
    } else {
        let half = batch.len().div_ceil(2);
        for (batch, templates) in batch.chunks(half).zip(templates.chunks_mut(half)) {
            mine_batch(&corpus, batch, rules, templates);
        }
    }
}

/// A multiset of word sequences. Parents come before their children.
struct Trie {
    nodes: Vec<Node>,
    /// The distinct words, sorted. Nodes hold indices into it, so look-ups by word are arrays.
    words: Vec<u32>,
}

const ROOT: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    /// An index into [`Trie::words`]; meaningless at the root.
    letter: u32,
    /// How many sequences end here.
    count: u32,
}

/// The edges of a trie, by parent and letter. They are needed only while it is being built.
type Edges = Map<(u32, u32), u32>;

impl Trie {
    fn new(sequences: &[Vec<u32>]) -> Self {
        let (mut trie, mut edges) = (Self::empty(&sequences.concat()), Edges::default());
        for sequence in sequences {
            let end = sequence.iter().fold(ROOT, |node, &word| {
                let letter = trie.letter(word).expect("the trie has every word");
                trie.child(&mut edges, node, letter)
            });
            trie.nodes[end as usize].count += 1;
        }
        trie
    }

    /// The same sequences with only `words` left in them.
    fn project(&self, words: &[u32]) -> Self {
        let mut trie = Self::empty(words);
        let mut edges = Edges::with_capacity_and_hasher(self.nodes.len(), Default::default());
        let letters: Vec<Option<u32>> = self.words.iter().map(|&word| trie.letter(word)).collect();
        let mut images = vec![ROOT; self.nodes.len()];
        trie.nodes[0].count = self.nodes[0].count;
        for (i, node) in self.nodes.iter().enumerate().skip(1) {
            let parent = images[node.parent as usize];
            images[i] = match letters[node.letter as usize] {
                Some(letter) => trie.child(&mut edges, parent, letter),
                None => parent,
            };
            trie.nodes[images[i] as usize].count += node.count;
        }
        trie
    }

    fn empty(words: &[u32]) -> Self {
        let mut words = words.to_vec();
        words.sort_unstable();
        words.dedup();
        Self { nodes: vec![Node::default()], words }
    }

    fn letter(&self, word: u32) -> Option<u32> {
        self.words.binary_search(&word).ok().map(|letter| letter as u32)
    }

    #[inline]
    fn child(&mut self, edges: &mut Edges, parent: u32, letter: u32) -> u32 {
        *edges.entry((parent, letter)).or_insert_with(|| {
            self.nodes.push(Node { parent, letter, count: 0 });
            (self.nodes.len() - 1) as u32
        })
    }
}

/// The LCS tables of one skeleton against every sequence of a corpus that includes it.
struct Alignment<'a> {
    skeleton: &'a [u32],
    corpus: &'a Trie,
    /// A column of the table for each node: the positions at which one more word of the skeleton
    /// lengthens its LCS with the path to that node. Their number is the length of the LCS.
    steps: Vec<Positions>,
}

impl<'a> Alignment<'a> {
    fn new(skeleton: &'a [u32], corpus: &'a Trie) -> Self {
        let matches: Vec<Positions> =
            corpus.words.iter().map(|&word| positions_where(skeleton, |w| w == word)).collect();
        let mut steps: Vec<Positions> = vec![0; corpus.nodes.len()];
        for (i, node) in corpus.nodes.iter().enumerate().skip(1) {
            // The bit-vector LCS recurrence: the carry moves each step down to the first match
            // since the step before it, and a match after the last step adds one.
            let (flat, matches) = (!steps[node.parent as usize], matches[node.letter as usize]);
            steps[i] = !(flat.wrapping_add(flat & matches) | (flat & !matches));
        }
        Self { skeleton, corpus, steps }
    }

    /// The winning candidate. Short candidates are by far the most numerous, and going from the
    /// longest down means that they are seldom traced at all.
    fn template(&self, rules: &Rules) -> Option<Positions> {
        let keyed = |word| rules.keywords.is_empty() || rules.keywords.contains(&word);
        let keywords = positions_where(self.skeleton, keyed);
        let whole = positions_where(self.skeleton, |_| true);

        let mut by_length = vec![Vec::new(); self.skeleton.len() + 1];
        for (i, node) in self.corpus.nodes.iter().enumerate() {
            if node.count > 0 {
                by_length[self.steps[i].count_ones() as usize].push(i);
            }
        }
        by_length.iter().rev().find_map(|ends| {
            let mut counts = Map::<Positions, usize>::default();
            for &end in ends {
                *counts.entry(self.lcs(end)).or_default() += self.corpus.nodes[end].count as usize;
            }
            // A question does not vouch for itself.
            counts.entry(whole).and_modify(|count| *count -= 1);
            counts
                .into_iter()
                .filter(|&(lcs, count)| count >= rules.min_count.max(1) && lcs & keywords != 0)
                .max_by_key(|&(lcs, count)| (count, Reverse(lcs)))
                .map(|(lcs, _)| lcs)
        })
    }

    /// The earliest LCS with the path to `node`. A word sequence has only one earliest placement,
    /// so counting positions is counting word sequences.
    fn lcs(&self, mut node: usize) -> Positions {
        let (mut lcs, mut unread): (Positions, Positions) = (0, !0);
        while let Some(last) = (self.steps[node] & unread).checked_ilog2() {
            let Node { parent, letter, .. } = self.corpus.nodes[node];
            if self.corpus.words[letter as usize] == self.skeleton[last as usize] {
                lcs |= 1 << last;
                unread = (1 << last) - 1;
            } else {
                // The word at `last` is matched further up, and nothing after it is.
                unread = !0 >> (Positions::BITS - 1 - last);
            }
            node = parent as usize;
        }
        lcs
    }
}

/// Lays `template`, a subsequence of `question`, over it in the fewest runs, leftmost on a tie.
fn mark(question: &[u32], template: &[u32]) -> Vec<bool> {
    let runs = |places: &[usize]| places.chunk_by(|a, b| a + 1 == *b).count();
    // The best placement of the template so far for each place at which it can end.
    let mut placements: Vec<Vec<usize>> = vec![Vec::new()];
    for &word in template {
        let extend_to = |place: usize| {
            placements
                .iter()
                .filter(|places| places.last().is_none_or(|&last| last < place))
                .map(|places| [places.as_slice(), &[place]].concat())
                .min_by_key(|places| runs(places))
        };
        let places = (0..question.len()).filter(|&place| question[place] == word);
        placements = places.take(Positions::BITS as usize).filter_map(extend_to).collect();
    }
    let best = placements.into_iter().min_by_key(|places| runs(places)).unwrap_or_default();
    (0..question.len()).map(|place| best.contains(&place)).collect()
}

type Map<K, V> = HashMap<K, V, BuildHasherDefault<Fibonacci>>;

/// Fibonacci hashing. The keys are our own small integers, and SipHash would dominate the run time.
#[derive(Default)]
struct Fibonacci(u64);

impl Hasher for Fibonacci {
    fn write_u64(&mut self, n: u64) {
        // The high bits of a product are the well-mixed ones, and the table indexes by the low.
        self.0 = (self.0 ^ n).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn write_u32(&mut self, n: u32) {
        self.write_u64(n.into());
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Mines questions of one letter a word, `_` for content, and shows template words in capitals.
    fn mined(questions: &[&str], min_count: usize, keywords: &str) -> Vec<String> {
        let tokens = |text: &str| -> Vec<u32> {
            text.chars().map(|c| if c == '_' { CONTENT } else { c.into() }).collect()
        };
        let corpus: Vec<Vec<u32>> = questions.iter().map(|question| tokens(question)).collect();
        let marks = mine(&corpus, &Rules { min_count, keywords: tokens(keywords) });
        let show = |(c, marked): (char, bool)| if marked { c.to_ascii_uppercase() } else { c };
        questions.iter().zip(marks).map(|(q, m)| q.chars().zip(m).map(show).collect()).collect()
    }

    #[test]
    fn the_longest_candidate_that_is_frequent_enough_wins() {
        let questions = ["ab_c", "abc_", "a_b", "_ab"];
        assert_eq!(mined(&questions, 1, ""), ["AB_C", "ABC_", "A_B", "_AB"]);
        assert_eq!(mined(&questions, 2, ""), ["AB_c", "ABc_", "A_B", "_AB"]);
        assert_eq!(mined(&questions, 3, ""), ["ab_c", "abc_", "A_B", "_AB"]);
    }

    #[test]
    fn a_template_needs_a_keyword() {
        assert_eq!(mined(&["wabc", "abc", "w"], 1, "w"), ["Wabc", "abc", "W"]);
    }

    #[test]
    fn ties_go_to_the_more_frequent_then_the_earlier() {
        assert_eq!(mined(&["ab", "a", "b", "b"], 1, "")[0], "aB");
        assert_eq!(mined(&["ab", "a", "b"], 1, "")[0], "Ab");
        assert_eq!(mined(&["ab", "ba"], 1, ""), ["Ab", "Ba"]);
    }

    #[test]
    fn template_words_form_the_fewest_runs() {
        assert_eq!(mined(&["a_ab_ab", "ab"], 1, "")[0], "a_AB_ab");
    }

    #[test]
    fn empty_and_overlong_questions_are_handled() {
        assert!(mined(&[], 1, "").is_empty());
        assert_eq!(mined(&["", "__", "__", "a"], 0, ""), ["", "__", "__", "a"]);
        let long = "a_".repeat(70);
        assert_eq!(mined(&[&long, &long], 1, "")[0], "A_".repeat(64) + &"a_".repeat(6));
    }

    /// The textbook table, with the earliest LCS itself in each cell.
    fn plain_lcs(a: &[u32], b: &[u32]) -> Positions {
        let mut table: Vec<Vec<Positions>> = vec![vec![0; b.len() + 1]; a.len() + 1];
        for i in 0..a.len() {
            for j in 0..b.len() {
                let matched = Positions::from(a[i] == b[j] && a[i] != CONTENT) << i;
                table[i + 1][j + 1] = [table[i][j] | matched, table[i][j + 1], table[i + 1][j]]
                    .into_iter()
                    .max_by_key(|&lcs| (lcs.count_ones(), Reverse(lcs)))
                    .unwrap();
            }
        }
        table[a.len()][b.len()]
    }

    /// Algorithm 1 for question `i`, as the paper writes it.
    fn plain_template(questions: &[Vec<u32>], i: usize, rules: &Rules) -> Vec<u32> {
        let mut candidates: HashMap<Vec<u32>, (usize, Positions)> = HashMap::new();
        for j in (0..questions.len()).filter(|&j| j != i) {
            let lcs = plain_lcs(&questions[i], &questions[j]);
            let words = words_at(&questions[i], lcs);
            if rules.keywords.is_empty() || words.iter().any(|w| rules.keywords.contains(w)) {
                candidates.entry(words).or_insert((0, lcs)).0 += 1;
            }
        }
        candidates
            .into_iter()
            .filter(|(_, (count, _))| *count >= rules.min_count)
            .max_by_key(|(words, (count, lcs))| (words.len(), *count, Reverse(*lcs)))
            .map_or(Vec::new(), |(words, _)| words)
    }

    #[test]
    fn equals_the_plain_algorithm_on_random_corpora() {
        let mut rng = fastrand::Rng::with_seed(1);
        for case in 0..400 {
            // Mostly small corpora; some span several batches, and some fill all 64 positions.
            let (size, lengths) = match case % 100 {
                0 => (3 * BATCH, 4..10),
                1..10 => (rng.usize(0..12), 60..65),
                _ => (rng.usize(0..50), 0..rng.usize(1..14)),
            };
            let (vocabulary, content) = (rng.u32(1..12), rng.u32(0..3));
            let mut questions = vec![Vec::new(); size];
            for question in &mut questions {
                for _ in 0..rng.usize(lengths.clone()) {
                    let is_content = rng.u32(0..4) < content;
                    question.push(if is_content { CONTENT } else { rng.u32(0..vocabulary) });
                }
            }
            let keywords = (0..rng.usize(0..3)).map(|_| rng.u32(0..vocabulary)).collect();
            let rules = Rules { min_count: rng.usize(0..6), keywords };

            for (i, marks) in mine(&questions, &rules).iter().enumerate() {
                assert_eq!(marks.len(), questions[i].len());
                let marked = questions[i].iter().zip(marks).filter(|(_, marked)| **marked);
                let template: Vec<u32> = marked.map(|(&word, _)| word).collect();
                assert_eq!(template, plain_template(&questions, i, &rules), "case {case}, {i}");
            }
        }
    }
}
