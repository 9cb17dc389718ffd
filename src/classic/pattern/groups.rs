//! Groups: sets of candidates of which exactly one is true. They are the digits of a cell, and the
//! places of a digit in a unit.
//!
//! A group's *members* are nine bits. A candidate is in four groups, so all that it is linked to
//! fit in one word, a *neighbourhood*:
//!
//! ```text
//! bits    48..57         32..41      16..25      0..9
//!         its column     its row     its box     its cell
//! ```
//!
//! Links are tried in the order of those bits.

use std::ops::Index;

use super::{ALL_DIGITS, Mark, MarkSet, Marks};
use crate::base::bits;
use crate::board::{SPOTS, UNIT_SETS, UNITS, UNITS_OF, spot_of};

/// The 27 units, rounded up to whole vectors.
pub const UNIT_LANES: usize = 32;

/// The bits that a group has in a neighbourhood.
const FIELD: usize = 16;

/// The bits of a neighbourhood that stand for the cell, and those for the three units.
pub const IN_CELL: u64 = ALL_DIGITS as u64;
pub const IN_UNITS: u64 = IN_CELL * 0x0001_0001_0001_0000;

/// The cells come first, by spot, and then the units of each digit.
#[derive(Clone, Copy, PartialEq)]
pub struct Group(u16);

pub enum GroupKind {
    Cell { spot: usize },
    Unit { unit: usize, digit: usize },
}

impl Group {
    const COUNT: usize = SPOTS + 9 * UNIT_LANES;

    const fn of_unit(unit: u8, digit: usize) -> Self {
        Self((SPOTS + UNIT_LANES * digit) as u16 + unit as u16)
    }

    #[inline(always)]
    pub const fn kind(self) -> GroupKind {
        match (self.0 as usize).checked_sub(SPOTS) {
            None => GroupKind::Cell { spot: self.0 as usize },
            Some(at) => GroupKind::Unit { unit: at % UNIT_LANES, digit: at / UNIT_LANES },
        }
    }

    /// The group's nine candidates on an empty board.
    pub fn marks(self) -> MarkSet {
        match self.kind() {
            GroupKind::Cell { spot } => MarkSet::of(ALL_DIGITS, 1 << spot),
            GroupKind::Unit { unit, digit } => MarkSet::of(1 << digit, UNIT_SETS[unit]),
        }
    }

    #[inline(always)]
    fn member(self, bit: usize) -> Mark {
        MEMBERS[usize::from(self.0)][bit % FIELD]
    }
}

/// For each group, the candidate that each bit stands for.
static MEMBERS: [[Mark; FIELD]; Group::COUNT] = {
    let mut members = [[Mark::new(0, 0); FIELD]; Group::COUNT];
    let mut index = 0;
    while index < 9 * Group::COUNT {
        let (group, bit) = (index / 9, index % 9);
        members[group][bit] = match Group(group as u16).kind() {
            GroupKind::Cell { spot } => Mark::new(spot, bit),
            GroupKind::Unit { unit, digit } => {
                Mark::new(spot_of(UNITS[unit % 27][bit] as usize), digit)
            }
        };
        index += 1;
    }
    members
};

/// Where a candidate lives.
#[derive(Clone, Copy)]
struct Home {
    groups: [Group; 4],
    /// The candidate's bit in each of its groups.
    own: [u16; 4],
    /// The bits of all the others. One that shares two groups with it has only the first bit.
    seen: u64,
}

static HOMES: [Home; Mark::COUNT] = {
    let mut homes = [Home { groups: [Group(0); 4], own: [0; 4], seen: 0 }; Mark::COUNT];
    let mut index = 0;
    while index < 81 * 9 {
        let (cell, digit) = (index / 9, index % 9);
        let (y, x, spot) = (cell / 9, cell % 9, spot_of(cell));
        let [row, column, block] = UNITS_OF[spot];
        let groups = [
            Group(spot as u16),
            Group::of_unit(block, digit),
            Group::of_unit(row, digit),
            Group::of_unit(column, digit),
        ];
        let own = [1 << digit, 1 << (y % 3 * 3 + x % 3), 1 << x, 1 << y];
        let unseen = word([own[0], own[1], 0o7 << (x / 3 * 3), 0o7 << (y / 3 * 3)]);
        homes[Mark::new(spot, digit).number()] = Home { groups, own, seen: !unseen };
        index += 1;
    }
    homes
};

#[inline(always)]
const fn word([a, b, c, d]: [u16; 4]) -> u64 {
    a as u64 | (b as u64) << FIELD | (c as u64) << (2 * FIELD) | (d as u64) << (3 * FIELD)
}

/// A set of candidates, as the members of every group.
#[derive(Clone)]
pub struct Groups([u16; Group::COUNT]);

impl Groups {
    pub const EMPTY: Self = Self([0; Group::COUNT]);

    pub fn new(marks: &Marks) -> Self {
        let mut groups = Self::EMPTY;
        let (cells, units) = groups.0.split_at_mut(SPOTS);
        cells.copy_from_slice(&marks.candidates());
        for (digit, units) in units.chunks_exact_mut(UNIT_LANES).enumerate() {
            units[..27].copy_from_slice(&marks.places_by_unit(digit));
        }
        groups
    }

    /// The candidates at each spot, a bit for each digit.
    #[inline(always)]
    pub fn cells(&self) -> &[u16; SPOTS] {
        self.0.first_chunk().expect("the cells come first")
    }

    /// For each digit, its places in each unit, a bit for each of the unit's cells.
    #[inline(always)]
    pub fn units(&self) -> &[[u16; UNIT_LANES]; 9] {
        self.0[SPOTS..].as_chunks().0.first_chunk().expect("the units come last")
    }

    #[inline(always)]
    pub fn insert(&mut self, mark: Mark) {
        let Home { groups, own, .. } = &HOMES[mark.number()];
        for (group, own) in groups.iter().zip(own) {
            self.0[usize::from(group.0)] |= own;
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, mark: Mark) {
        let Home { groups, own, .. } = &HOMES[mark.number()];
        for (group, own) in groups.iter().zip(own) {
            self.0[usize::from(group.0)] &= !own;
        }
    }

    #[inline(always)]
    pub fn members(&self, group: Group) -> impl Iterator<Item = Mark> + Clone + use<> {
        bits::ones(self[group]).map(move |bit| group.member(bit))
    }

    /// The groups whose members pass a test, in order.
    #[inline(always)]
    pub fn matching(&self, test: impl Fn(u16) -> bool) -> impl Iterator<Item = Group> {
        // Every group is written and only those that pass are kept, so there is no branch to guess.
        let mut kept = [Group(0); Group::COUNT];
        let mut count = 0;
        for (group, &members) in (0..).zip(&self.0) {
            kept[count] = Group(group);
            count += usize::from(test(members));
        }
        kept.into_iter().take(count)
    }

    /// The candidates that share a group with `mark`, among the bits `within` of its neighbourhood.
    #[inline(always)]
    pub fn weak_links(
        &self,
        mark: Mark,
        within: u64,
    ) -> impl Iterator<Item = (Group, Mark)> + Clone + use<> {
        let home = &HOMES[mark.number()];
        links(home, self.neighbourhood(home) & home.seen & within)
    }

    /// Like [`Self::weak_links`], but only those that are the one other member of a group.
    #[inline(always)]
    pub fn strong_links(
        &self,
        mark: Mark,
        within: u64,
    ) -> impl Iterator<Item = (Group, Mark)> + Clone + use<> {
        const LOWEST: u64 = word([1; 4]);
        const HIGHEST: u64 = LOWEST << (FIELD - 1);
        let home = &HOMES[mark.number()];
        let others = self.neighbourhood(home) & !word(home.own) & within;
        // The highest bit of each field stops the borrow, and then catches the carry.
        let without_first = others & ((others | HIGHEST) - LOWEST);
        let has_several = (without_first + (HIGHEST - LOWEST)) & HIGHEST;
        links(home, others & !(has_several - (has_several >> (FIELD - 1))))
    }

    #[inline(always)]
    fn neighbourhood(&self, home: &Home) -> u64 {
        let [a, b, c, d] = home.groups;
        word([self[a], self[b], self[c], self[d]])
    }
}

#[inline(always)]
fn links(home: &'static Home, neighbourhood: u64) -> impl Iterator<Item = (Group, Mark)> + Clone {
    bits::ones(neighbourhood).map(|bit| {
        let group = home.groups[bit / FIELD];
        (group, group.member(bit))
    })
}

impl Index<Group> for Groups {
    type Output = u16;

    #[inline(always)]
    fn index(&self, group: Group) -> &u16 {
        &self.0[usize::from(group.0)]
    }
}

/// The candidates of a board, held both by digit and by group.
#[derive(Clone)]
pub struct Position {
    pub marks: Marks,
    pub groups: Groups,
}

impl Position {
    pub fn new(marks: &Marks) -> Self {
        Self { marks: marks.clone(), groups: Groups::new(marks) }
    }

    #[inline(always)]
    pub fn remove(&mut self, mark: Mark) {
        self.marks.places.remove(mark);
        self.groups.remove(mark);
    }
}

#[cfg(test)]
#[test]
fn links_are_those_of_the_groups_as_sets() {
    for record in crate::Puzzles::new(6).iter().take(20) {
        let Position { marks, groups } = Position::new(&Marks::new(&record.unwrap().0.0));
        for mark in marks.places.marks() {
            let (mut weak, mut strong) = (Vec::<(Group, Mark)>::new(), vec![]);
            for group in HOMES[mark.number()].groups {
                let members = Vec::from_iter((group.marks() & marks.places).marks());
                assert!(members.contains(&mark) && groups.members(group).eq(members.clone()));
                for &other in members.iter().filter(|&&other| other != mark) {
                    strong.extend((members.len() == 2).then_some((group, other)));
                    if weak.iter().all(|link| link.1 != other) {
                        weak.push((group, other));
                    }
                }
            }
            assert!(groups.weak_links(mark, IN_CELL | IN_UNITS).eq(weak));
            assert!(groups.strong_links(mark, IN_CELL | IN_UNITS).eq(strong));
        }
    }
}
