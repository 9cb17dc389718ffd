//! The 280 ways to divide nine labels into three unordered columns.

use crate::classic::band::Triples;
use crate::layout::PARTITIONS;

/// C(9, 3)
const TRIPLES: usize = 84;

/// Partitions are written with each triple ascending and the triples ascending, and numbered
/// in lexicographic order. Number 0 is the standard one.
pub struct Partitions {
    triples: Vec<[u8; 3]>,
    /// For each partition, the numbers of its triples.
    all: Vec<[usize; 3]>,
    /// For each partition, the relabelling that makes it standard: each label's place in it.
    places: Vec<[u8; 16]>,
    triple_of_mask: [u8; 512],
    number_of_two_triples: Vec<u16>,
    relative: Vec<[u16; PARTITIONS]>,
}

impl Partitions {
    pub fn new() -> Self {
        let triples: Vec<[u8; 3]> = (0..9)
            .flat_map(|a| (a + 1..9).flat_map(move |b| (b + 1..9).map(move |c| [a, b, c])))
            .collect();
        let mut this = Self {
            triples: triples.clone(),
            all: vec![],
            places: vec![],
            triple_of_mask: [0; 512],
            number_of_two_triples: vec![0; TRIPLES * TRIPLES],
            relative: vec![],
        };
        for (number, &triple) in (0..).zip(&triples) {
            this.triple_of_mask[mask(triple)] = number;
        }
        for (a, b) in (0..TRIPLES).flat_map(|a| (a + 1..TRIPLES).map(move |b| (a, b))) {
            let rest = 0x1ff & !mask(triples[a]) & !mask(triples[b]);
            let c = usize::from(this.triple_of_mask[rest]);
            if rest.count_ones() == 3 && b < c {
                for (x, y) in [(a, b), (a, c), (b, a), (b, c), (c, a), (c, b)] {
                    this.number_of_two_triples[x * TRIPLES + y] = this.all.len() as u16;
                }
                this.all.push([a, b, c]);
            }
        }
        for number in 0..PARTITIONS {
            let inverse = invert(this.labels(number));
            let mut places = [0; 16];
            places[..9].copy_from_slice(&inverse);
            this.places.push(places);
            this.relative.push(this.relabelled(inverse));
        }
        this
    }

    pub fn triples(&self, number: usize) -> Triples {
        self.all[number].map(|triple| self.triples[triple])
    }

    pub fn labels(&self, number: usize) -> [u8; 9] {
        let triples = self.triples(number);
        std::array::from_fn(|place| triples.as_flattened()[place])
    }

    pub fn places(&self, number: usize) -> [u8; 16] {
        self.places[number]
    }

    pub fn number(&self, triples: &Triples) -> usize {
        let [a, b] = [0, 1].map(|at| usize::from(self.triple_of_mask[mask(triples[at])]));
        self.number_of_two_triples[a * TRIPLES + b].into()
    }

    /// What each partition becomes when label `l` is renamed `names[l]`.
    pub fn relabelled(&self, names: [u8; 9]) -> [u16; PARTITIONS] {
        let image =
            |triple: &[u8; 3]| self.triple_of_mask[mask(triple.map(|l| names[usize::from(l)]))];
        let images: Vec<usize> = self.triples.iter().map(|triple| image(triple).into()).collect();
        std::array::from_fn(|number| {
            let [a, b, _] = self.all[number];
            self.number_of_two_triples[images[a] * TRIPLES + images[b]]
        })
    }

    /// What each partition becomes under the relabelling that makes `first` standard.
    pub fn relative_to(&self, first: usize) -> &[u16; PARTITIONS] {
        &self.relative[first]
    }

    /// The number of the *member* that three boxes' partitions are once the first is standard.
    pub fn member(&self, [first, second, third]: [usize; 3]) -> usize {
        let relative = self.relative_to(first);
        usize::from(relative[second]) * PARTITIONS + usize::from(relative[third])
    }
}

fn mask([a, b, c]: [u8; 3]) -> usize {
    1 << a | 1 << b | 1 << c
}

pub fn invert(permutation: [u8; 9]) -> [u8; 9] {
    let mut inverse = [0; 9];
    for (place, item) in (0..).zip(permutation) {
        inverse[usize::from(item)] = place;
    }
    inverse
}
