//! The guarantees of both methods, checked through the public API alone.

use std::array::from_fn;
use std::collections::HashSet;

use sudoku_gen::{Error, Format, Grid, Grids};

type Cells = [u8; 81];

/// The grid relabelled so that its first box reads 0 to 8.
fn pattern(grid: &Grid) -> Cells {
    let cells = grid.cells();
    let mut labels = [0; 10];
    (0..9).for_each(|place| labels[usize::from(cells[place / 3 * 9 + place % 3])] = place as u8);
    cells.map(|digit| labels[usize::from(digit)])
}

#[test]
fn a_million_grids_are_valid_distinct_and_varied() {
    let grids: Vec<_> = Grids::new(1).iter().take(1_000_000).collect();
    assert!(grids.iter().all(|grid| Grid::try_from(*grid.cells()).is_ok() && grid.cells()[0] == 4));
    assert_eq!(grids.iter().collect::<HashSet<_>>().len(), grids.len());

    let patterns: Vec<_> = grids.iter().map(pattern).collect();
    let distinct: HashSet<_> = patterns.iter().collect();
    assert!(distinct.len() >= 999_000);
    // The grids of a frame have one top band.
    for neighbours in patterns.windows(10) {
        assert!(neighbours[1..].iter().all(|other| other[..27] != neighbours[0][..27]));
    }
    assert!(Grids::new(2).iter().take(200_000).all(|grid| !distinct.contains(&pattern(&grid))));
}

#[test]
fn seeds_1_and_2_agree_only_by_chance() {
    for uniform in [false, true] {
        let [a, b] =
            [1, 2].map(|seed| Grids::new(seed).uniform(uniform).first_digit(None).unwrap().iter());
        let agreements =
            |(a, b): (Grid, Grid)| a.cells().iter().zip(b.cells()).filter(|(x, y)| x == y).count();
        let mean = a.zip(b).take(50_000).map(agreements).sum::<usize>() as f64 / 50_000.0;
        assert!((mean - 9.0).abs() < 0.1, "{mean}");
    }
}

#[test]
fn a_round_deals_every_first_box_once_and_the_next_differs() {
    for (uniform, digit, boxes) in
        [(false, Some(7), 40_320), (true, Some(1), 40_320), (false, None, 362_880)]
    {
        let grids = Grids::new(5).uniform(uniform).first_digit(digit).unwrap();
        let first_box = |grid: Grid| -> [u8; 9] { from_fn(|at| grid.cells()[at / 3 * 9 + at % 3]) };
        let dealt: HashSet<_> = grids.iter().take(boxes).map(first_box).collect();
        assert_eq!(dealt.len(), boxes);
        assert!(dealt.iter().all(|cells| digit.is_none_or(|digit| cells[0] == digit)));
        assert_eq!(grids.iter().take(2 * boxes + 99).collect::<HashSet<_>>().len(), 2 * boxes + 99);
    }
}

#[test]
fn the_iterator_positions_and_the_writer_agree() {
    for grids in [Grids::new(6), Grids::new(6).uniform(true)] {
        let all: Vec<_> = grids.iter().take(45_000).collect();
        for (start, end) in [(0, 1), (0, 45_000), (2_879, 2_881), (40_000, 41_000), (7, 7)] {
            let mut bytes = vec![];
            grids.write(start as u128..end as u128, Format::Line, &mut bytes).unwrap();
            let written = String::from_utf8(bytes).unwrap();
            assert!(
                written
                    .lines()
                    .map(|line| line.parse::<Grid>().unwrap())
                    .eq(all[start..end].iter().copied())
            );
            assert_eq!(grids.get(start as u128), Some(all[start]));
        }
        for step in [7, 2_880, 9_999] {
            assert!(grids.iter().step_by(step).zip(all.iter().step_by(step)).all(|(a, b)| a == *b));
        }
        assert_eq!(grids.iter().nth(4_000_000_000), grids.get(4_000_000_000));
    }
}

#[test]
fn the_capacity_is_reached_and_not_passed() {
    let everything = Grids::new(7).uniform(true).first_digit(None).unwrap();
    for (grids, capacity) in [(Grids::new(7), 105_345_515_520), (everything, Grid::COUNT)] {
        assert_eq!(grids.capacity(), capacity);
        assert!(Grid::try_from(*grids.get(capacity - 1).unwrap().cells()).is_ok());
        assert_eq!(grids.get(capacity), None);
        let mut bytes = vec![];
        let outcome = grids.write(0..capacity + 1, Format::Csv, &mut bytes);
        assert!(matches!(outcome, Err(Error::Impossible(_))) && bytes.is_empty());
    }
    assert!(
        Grids::new(7).first_digit(Some(0)).is_err() && Grids::new(7).first_digit(Some(10)).is_err()
    );
}

/// The unavoidable rectangles in each band, and then in each stack.
fn rectangles(cells: &Cells) -> [u32; 6] {
    from_fn(|chute| {
        let at = |line: usize, place: usize| {
            let line = chute % 3 * 3 + line % 3;
            cells[if chute < 3 { 9 * line + place } else { 9 * place + line }]
        };
        let pairs =
            (0..3).flat_map(|line| (0..9).flat_map(move |a| (0..a).map(move |b| (line, a, b))));
        pairs
            .filter(|&(line, a, b)| {
                at(line, a) == at(line + 1, b) && at(line, b) == at(line + 1, a)
            })
            .count() as u32
    })
}

/// Whether a sample has the rectangles of all grids, overall and in every band and stack,
/// within four standard errors.
fn looks_uniform(sample: impl Iterator<Item = Cells>) -> bool {
    const MEAN: f64 = 11.5788;
    let counts: Vec<_> = sample.map(|cells| rectangles(&cells)).collect();
    let is_near = |expected: f64, values: Vec<u32>| {
        let size = values.len() as f64;
        let mean = values.iter().map(|&value| f64::from(value)).sum::<f64>() / size;
        let variance =
            values.iter().map(|&value| (f64::from(value) - mean).powi(2)).sum::<f64>() / size;
        (mean - expected).abs() < 4.0 * (variance / size).sqrt()
    };
    is_near(MEAN, counts.iter().map(|chutes| chutes.iter().sum()).collect())
        && (0..6)
            .all(|chute| is_near(MEAN / 6.0, counts.iter().map(|chutes| chutes[chute]).collect()))
}

#[test]
fn the_uniform_method_has_the_statistics_of_all_grids() {
    let grids = Grids::new(8).uniform(true);
    assert!(looks_uniform(grids.iter().take(400_000).map(|grid| *grid.cells())));
    // One slot through many rounds tests one keyed permutation, and not many keys.
    assert!(looks_uniform((0..100_000).map(|round| *grids.get(round * 40_320).unwrap().cells())));
}

/// Randomised backtracking, the usual way to make a grid.
fn backtrack(cells: &mut Cells, cell: usize, state: &mut u64) -> bool {
    let (row, column) = (cell / 9, cell % 9);
    let mut digits: [u8; 9] = from_fn(|at| at as u8 + 1);
    for last in 1..9 {
        *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        digits.swap(last, (*state >> 33) as usize % (last + 1));
    }
    let sees = |other: usize| {
        other / 9 == row
            || other % 9 == column
            || (other / 27, other % 9 / 3) == (row / 3, column / 3)
    };
    cell == 81
        || digits.into_iter().any(|digit| {
            cells[cell] = digit;
            (0..cell).all(|other| cells[other] != digit || !sees(other))
                && backtrack(cells, cell + 1, state)
        })
}

#[test]
fn the_same_test_rejects_biased_generators() {
    let mut state = 1;
    let backtracked = (0..2_000).map(|_| {
        let mut cells = [0; 81];
        assert!(backtrack(&mut cells, 0, &mut state));
        cells
    });
    assert!(!looks_uniform(backtracked));

    // The right total is not enough: here each grid's richest band is moved to the top.
    let lopsided = Grids::new(8).uniform(true).iter().take(2_000).map(|grid| {
        let mut cells = *grid.cells();
        let richest = (0..3).max_by_key(|&band| rectangles(&cells)[band]).unwrap();
        cells.rotate_left(27 * richest);
        cells
    });
    assert!(!looks_uniform(lopsided));
}
