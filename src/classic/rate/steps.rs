//! The steps of a solution, as data. See [`Board::explain`](crate::Board::explain).
//!
//! Rows, columns, boxes and digits count from 1. Every type here prints as a player would say
//! it, and serialises as `docs/rating.md` describes.

use serde::{Serialize, Serializer};

pub use super::engine::Steps;
use super::{Se, Technique};

/// One deduction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// How it is found.
    pub technique: Technique,
    /// How hard the step is. The scale is only for plain 9 x 9, so elsewhere this is 0.0, and null in JSON.
    pub se: Se,
    /// The digit that the step fills in, if any. That digit is then removed from the cells that see it.
    pub place: Vec<Candidate>,
    /// The candidates that it shows to be false.
    pub remove: Vec<Candidate>,
    /// Why it holds.
    pub reason: Reason,
}

/// What a step rests on. Each technique uses a few of these fields, and the rest are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// The cells of the pattern; a wing's pivot; or the cell whose candidates start the chains.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Cell>,
    /// The digits of the pattern.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub digits: Vec<u8>,
    /// The units in which it lies.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub units: Vec<Unit>,
    /// For locked candidates and fish, the units that hold all the digit's places in `units`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub covers: Vec<Unit>,
    /// For a direct step, the unit in which the pattern leaves a hidden single.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub single_in: Option<Unit>,
    /// A wing's pincers; the cells that an aligned set must not empty; or the rest of the
    /// naked subset in type 3.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub helpers: Vec<Cell>,
    /// For unique rectangles, loops and graves: candidates of which one must be true.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub extras: Vec<Candidate>,
    /// For a unique pattern, the type from 1 to 4, which says how the extras are used.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub variant: Option<u8>,
    /// The digits of the naked subset in type 3, or the one that only the extras' cells can
    /// hold in type 4.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub locked: Vec<u8>,
    /// For a cage, what its `cells` add up to. An implied cage also has the unit that implies it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sum: Option<u8>,
    /// The chains of the proof. Each starts with an assumption. A single chain ends in a node that denies an
    /// earlier node, or returns to its start as a cycle. If there are several chains, all end in the step's
    /// conclusion.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chains: Vec<Vec<Node>>,
}

/// A claim in a chain, and its link to earlier ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Node {
    /// What the claim is about.
    pub candidate: Candidate,
    /// Whether the candidate is true.
    pub on: bool,
    /// The places in the chain, from 0, of the nodes that it follows from.
    pub from: Vec<usize>,
    /// The unit that links this node to the nodes that it follows from. If there is neither a unit nor a
    /// step, they share its cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<Unit>,
    /// A step that removes the candidate, once those of `from` are gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<Box<Step>>,
}

/// A cell. It prints as `r4c7`, and is `[4, 7]` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The row, counted from the top.
    pub row: u8,
    /// The column, counted from the left.
    pub column: u8,
}

/// A digit in a cell. It prints as `5 in r4c7`, and is `[4, 7, 5]` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Candidate {
    /// Where.
    pub cell: Cell,
    /// Which.
    pub digit: u8,
}

/// A row, a column, a box, or a unit of a variant. It prints as `row 4`, and is `{"row": 4}` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unit {
    /// A row, counted from the top.
    Row(u8),
    /// A column, counted from the left.
    Column(u8),
    /// Row by row, from the top left.
    Box(u8),
    /// A region of a jigsaw. Number 1 has the letter A.
    Region(u8),
    /// Number 1 starts at the top left, and number 2 at the top right.
    Diagonal(u8),
}

impl Step {
    /// A step of the general engine, which places and removes nothing yet.
    pub(crate) fn without_se(technique: Technique, reason: Reason) -> Self {
        Self { technique, se: Se::NONE, place: vec![], remove: vec![], reason }
    }

    /// The step as it prints: a sentence, and below that a line for each node of any chains.
    pub fn text(&self) -> String {
        self.to_string()
    }
}

impl Cell {
    /// The cell that has this place, from 0, on a board with this side.
    pub(crate) fn at(index: usize, side: usize) -> Self {
        Self { row: (index / side) as u8 + 1, column: (index % side) as u8 + 1 }
    }

    /// The cell's place among the 81 cells of a 9 x 9 board, from 0.
    pub fn index(self) -> usize {
        self.index_with_side(9)
    }

    pub(crate) fn index_with_side(self, side: usize) -> usize {
        side * usize::from(self.row - 1) + usize::from(self.column - 1)
    }
}

impl Unit {
    /// The unit that has this place, from 0, among all rows, then all columns, then all boxes, then the diagonals.
    pub(crate) fn at(number: usize, side: usize) -> Self {
        [Self::Row, Self::Column, Self::Box, Self::Diagonal][number / side](
            (number % side) as u8 + 1,
        )
    }

    /// The inverse of [`Self::at`].
    pub(crate) fn number(self, side: usize) -> usize {
        let (kind, own) = match self {
            Self::Row(own) => (0, own),
            Self::Column(own) => (1, own),
            Self::Box(own) | Self::Region(own) => (2, own),
            Self::Diagonal(own) => (3, own),
        };
        kind * side + usize::from(own - 1)
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct StepInJson<'a> {
            technique: Technique,
            se: Option<Se>,
            place: &'a [Candidate],
            remove: &'a [Candidate],
            #[serde(flatten)]
            reason: &'a Reason,
            text: String,
        }

        let &Self { technique, se, ref place, ref remove, ref reason } = self;
        let se = Some(se).filter(|&se| se != Se::NONE);
        StepInJson { technique, se, place, remove, reason, text: self.text() }.serialize(serializer)
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.row, self.column].serialize(serializer)
    }
}

impl Serialize for Candidate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.cell.row, self.cell.column, self.digit].serialize(serializer)
    }
}
