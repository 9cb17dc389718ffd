//! Adding up the scores of a file, for all answers and for each group of them.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::{io, iter};

use bytemuck::{Pod, Zeroable};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::Score;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::base::sort::Sorter;
use crate::board::BoardRef;
use crate::classic::grade::Difficulty;

/// The memory for finding the answers that share a puzzle. What does not fit spills to a temporary file.
const MEMORY: u64 = 16 << 20;

/// The scores of a whole file of answers, or of one group of them. It serialises to `sudoku score --json`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scorecard {
    /// The sum for all answers.
    pub all: Score,
    /// The sums by difficulty. Puzzles without exactly one solution have none.
    pub by_difficulty: BTreeMap<Option<Difficulty>, Score>,
    /// For each k, the unbiased estimate of the chance that at least one of k answers solves a puzzle, as a mean
    /// over the puzzles. The values of k are the powers of two below the fewest answers that a puzzle has, and that
    /// number itself.
    pub pass_at_k: BTreeMap<u64, f64>,
    /// The scores for each value of the column that they are [grouped by](crate::Reader::by). The key is `None` for
    /// answers that have no value there.
    pub by: BTreeMap<Option<String>, Self>,
    /// How many answers were missing or unreadable, or had no digit.
    pub unreadable: u64,
    /// The column that the answers are from, if their file has columns.
    pub answer_column: Option<String>,
}

/// The score of one answer, with all that it is added up by.
pub struct Marked<'a> {
    pub puzzle: BoardRef<'a>,
    pub difficulty: Option<Difficulty>,
    /// Its value in the column that groups the answers, if there is such a column.
    pub group: Option<Option<String>>,
    pub score: Score,
    pub is_readable: bool,
}

/// A scorecard in the making.
pub struct Totals {
    /// The card for all answers, and then one for each group.
    cards: Vec<Scorecard>,
    groups: HashMap<Option<String>, u32>,
    /// A [`Try`] for each answer, under the first hash of its puzzle.
    tries: Sorter,
    hashers: [RandomState; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Try {
    second_hash: u64,
    /// The place of its group's card, or 0 if it has no group.
    card: u32,
    /// The place of its puzzle's difficulty, or more if that has none.
    difficulty: u16,
    solved: u16,
}

/// For each number of answers and of right answers among them, how many puzzles have those.
type TryCounts = BTreeMap<(u64, u64), u64>;

impl Totals {
    pub fn new(answer_column: Option<String>) -> Self {
        Self {
            cards: vec![Scorecard { answer_column, ..Scorecard::default() }],
            groups: HashMap::new(),
            tries: Sorter::new(size_of::<Try>(), MEMORY),
            hashers: Default::default(),
        }
    }

    pub fn add(
        &mut self,
        Marked { puzzle, difficulty, group, score, is_readable }: Marked<'_>,
    ) -> io::Result<()> {
        let next = self.cards.len() as u32;
        let card = group.map_or(0, |group| *self.groups.entry(group).or_insert(next));
        self.cards.extend((card == next).then(Scorecard::default));
        // The puzzles are counted at the end, when it is known which are repeated.
        let score = Score { puzzles: 0, ..score };
        for at in cards_of(card) {
            let card = &mut self.cards[at];
            card.all += score;
            *card.by_difficulty.entry(difficulty).or_default() += score;
            card.unreadable += u64::from(!is_readable);
        }
        let [hash, second_hash] = self.hashers.each_ref().map(|hasher| hasher.hash_one(puzzle));
        let difficulty = difficulty.map_or(u16::MAX, |difficulty| difficulty as u16);
        let attempt = Try { second_hash, card, difficulty, solved: score.solved as u16 };
        self.tries.add(hash, bytemuck::bytes_of(&attempt))
    }

    pub fn finish(mut self, cancel: &Cancel) -> Result<Scorecard> {
        let mut spreads = vec![TryCounts::new(); self.cards.len()];
        // For the puzzles of one hash and each of their cards: the difficulty, the answers and the right answers.
        let (mut counts, mut current) = (BTreeMap::<(u64, usize), (u16, u64, u64)>::new(), None);
        loop {
            let next = self.tries.take(cancel)?;
            if std::mem::replace(&mut current, next.map(|(hash, _)| hash)) != current {
                for ((_, at), (difficulty, answers, solved)) in std::mem::take(&mut counts) {
                    let card = &mut self.cards[at];
                    let difficulty = Difficulty::VARIANTS.get(usize::from(difficulty)).copied();
                    card.all.puzzles += 1;
                    card.by_difficulty.entry(difficulty).or_default().puzzles += 1;
                    *spreads[at].entry((answers, solved)).or_default() += 1;
                }
            }
            let Some((_, row)) = next else { break };
            let Try { second_hash, card, difficulty, solved } = bytemuck::pod_read_unaligned(row);
            for at in cards_of(card) {
                let count = counts.entry((second_hash, at)).or_default();
                *count = (difficulty, count.1 + 1, count.2 + u64::from(solved));
            }
        }
        self.cards
            .iter_mut()
            .zip(&spreads)
            .for_each(|(card, spread)| card.pass_at_k = pass_at_k(spread));
        let mut take = |at: u32| std::mem::take(&mut self.cards[at as usize]);
        Ok(Scorecard {
            by: self.groups.into_iter().map(|(name, at)| (name, take(at))).collect(),
            ..take(0)
        })
    }
}

/// The places of the cards that count an answer.
fn cards_of(group: u32) -> impl Iterator<Item = usize> {
    iter::once(0).chain((group > 0).then_some(group as usize))
}

/// With n answers of which c are right, k of them are all wrong with the chance C(n - c, k) / C(n, k).
fn pass_at_k(spread: &TryCounts) -> BTreeMap<u64, f64> {
    let Some(&(fewest, _)) = spread.keys().next() else { return BTreeMap::new() };
    let mean_at = |k: u64| {
        let passes = spread.iter().map(|(&(answers, solved), &puzzles)| {
            let wrong =
                |drawn| (answers - solved).saturating_sub(drawn) as f64 / (answers - drawn) as f64;
            puzzles as f64 * (1.0 - (0..k).map(wrong).product::<f64>())
        });
        passes.sum::<f64>() / spread.values().sum::<u64>() as f64
    };
    (0..=fewest.ilog2()).map(|power| 1 << power).chain([fewest]).map(|k| (k, mean_at(k))).collect()
}

impl Scorecard {
    fn figures(&self) -> Value {
        let figures_of = |score: &Score| {
            json!({
                "puzzles": score.puzzles,
                "answers": score.answers,
                "solved": score.solved,
                "accuracy": score.accuracy(),
                "cell_accuracy": score.cell_accuracy(),
            })
        };
        let by_difficulty = self.by_difficulty.iter().map(|(difficulty, score)| {
            (difficulty.map_or("ungraded".into(), |it| it.to_string()), figures_of(score))
        });
        let mut json = figures_of(&self.all);
        json["unreadable"] = self.unreadable.into();
        json["pass_at_k"] = json!(self.pass_at_k);
        json["by_difficulty"] = Map::from_iter(by_difficulty).into();
        json
    }
}

impl Serialize for Scorecard {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut json = self.figures();
        json["answer_column"] = self.answer_column.clone().into();
        if !self.by.is_empty() {
            // No value is empty, so that key is free for the answers without a value.
            let groups = self
                .by
                .iter()
                .map(|(name, card)| (name.clone().unwrap_or_default(), card.figures()));
            json["by"] = Map::from_iter(groups).into();
        }
        json.serialize(out)
    }
}
