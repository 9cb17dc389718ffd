//! What the names of columns say. A nested value is named by its keys with dots between.

use crate::files::encode::Field;
pub use crate::files::kept::Role;

/// The column in which our tables give a box that is not the usual one.
pub const BOX_COLUMN: &str = "box";

/// The column in which our tables give the family of one of the hardest puzzles.
pub const FAMILY_COLUMN: &str = "family";

/// If a table has several of these names, the one that is listed first counts.
const PUZZLE_NAMES: [&str; 6] = ["puzzle", "puzzles", "quiz", "quizzes", "question", "questions"];
const SOLUTION_NAMES: [&str; 4] = ["solution", "solutions", "answer", "answers"];

/// Each of these alone plainly names a model's reply. `answer`, `output` and `completion` do not,
/// since datasets use them for the key.
const REPLIES: &str = "prediction predicted pred response reply generation generated guess logit";

/// A name is plain too if one of these owners stands before a reply's name or a noun, as in `model_answer`.
const OWNERS: &str = "model llm predicted pred generated my";
const NOUNS: &str = "answer ans output completion solution grid board label text";

/// Each of these plainly names an answer key, alone or before one more word.
const KEYS: &str = "target label ideal expected truth ground true gold correct reference key";

const PROMPTS: &str = "prompt input instruction problem query";

/// A name that ends in one of these describes a record.
const DESCRIPTIONS: &str =
    "id index name source level difficulty technique remark order box model candidate";

impl Role {
    fn usual_names(self) -> &'static [&'static str] {
        if self == Self::Puzzle { &PUZZLE_NAMES } else { &SOLUTION_NAMES }
    }

    pub fn name(self) -> &'static str {
        self.usual_names()[0]
    }

    /// The place of a name among the usual ones for this role, if it is one.
    #[inline]
    pub fn rank_of(self, name: &str) -> Option<usize> {
        self.usual_names().iter().position(|usual| usual.eq_ignore_ascii_case(name))
    }
}

pub fn last_key(name: &str) -> &str {
    &name[name.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1)..]
}

/// Whether the user means a column by `chosen`. The last key alone will do.
pub fn is_chosen(name: &str, chosen: &str) -> bool {
    [name, last_key(name)].iter().any(|own| own.eq_ignore_ascii_case(chosen.trim()))
}

/// Whether a name is a usual one for the puzzle or for the solution.
pub fn is_usual(name: &str) -> bool {
    Role::Puzzle.rank_of(name).or(Role::Solution.rank_of(name)).is_some()
}

pub fn is_reply(name: &str) -> bool {
    match &words_of(name)[..] {
        [word] => is_among(word, REPLIES),
        [owner, word] => {
            is_among(owner, OWNERS) && [REPLIES, NOUNS].iter().any(|it| is_among(word, it))
        }
        _ => false,
    }
}

pub fn is_key(name: &str) -> bool {
    matches!(&words_of(name)[..], [first] | [first, _] if is_among(first, KEYS))
}

/// Whether a name leaves it open if its column is a key or a reply.
pub fn may_be_key(name: &str) -> bool {
    words_of(name).iter().any(|word| word == "solution" || word == "answer")
}

pub fn is_prompt(name: &str) -> bool {
    words_of(name).last().is_some_and(|last| is_among(last, PROMPTS))
}

pub fn is_description(name: &str) -> bool {
    name.starts_with("Unnamed")
        || words_of(name).last().is_some_and(|it| is_among(it, DESCRIPTIONS))
}

/// The field of a variant's rules that a column holds, by its last key.
#[inline]
pub fn rule_field(name: &str) -> Option<Field> {
    // Each column of each row comes here, and most are ruled out by their last letters.
    let ending = name.as_bytes().last_chunk()?.map(|letter| letter | b' ');
    matches!(&ending, b"ages" | b"cage" | b"ions" | b"iant")
        .then(|| Field::of_rules(last_key(name)))?
}

/// The words of a name's last key, in lower case and in the singular.
fn words_of(name: &str) -> Vec<String> {
    let words = last_key(name).split(|letter: char| !letter.is_alphanumeric());
    let singular = |word: &str| {
        word.strip_suffix('s').filter(|_| word.len() > 3).unwrap_or(word).to_lowercase()
    };
    words.filter(|word| !word.is_empty()).map(singular).collect()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
