use sudoku_gen::{Error, Grid, Grids, Puzzle, Puzzles, Workers};

use crate::{clash, samples};

#[test]
fn a_slice_of_any_length_is_filled_from_any_position() {
    for (uniform, threads) in [(false, 1), (false, 5), (true, 2)] {
        let (grids, workers) = (Grids::new(2).uniform(uniform), Workers::new(threads));
        for (start, length) in [(0, 0), (7, 1), (40_300, 41), (2_879, 9_000)] {
            let mut filled = vec![Grid::default(); length];
            grids.fill(start, &mut filled, &workers).unwrap();
            assert!(
                (start..).zip(filled).all(|(position, grid)| grids.get(position) == Some(grid))
            );
        }
        let mut two = [[0; 81]; 2];
        let outcome = grids.fill(grids.capacity() - 1, &mut two, &workers);
        assert!(matches!(outcome, Err(Error::Impossible(_))) && two == [[0; 81]; 2]);
    }
}

#[test]
fn puzzles_fill_two_slices() {
    let (mut x, mut y) = ([[0; 81]; 300], [Grid::default(); 300]);
    let (puzzles, workers) = (Puzzles::new(1), Workers::new(3));
    puzzles.fill(20, &mut x, &mut y, &workers).unwrap();
    let expected = samples(320).into_iter().skip(20).map(|(puzzle, grid)| (*puzzle.cells(), grid));
    assert!(x.into_iter().zip(y).eq(expected));
    assert!(matches!(puzzles.fill(0, &mut x, &mut y[1..], &workers), Err(Error::Invalid(_))));
    assert!(matches!(puzzles.fill(u128::MAX, &mut x, &mut y, &workers), Err(Error::Impossible(_))));
}

#[test]
fn a_slice_gets_the_answers_that_each_item_gets_alone() {
    let (mut puzzles, grids): (Vec<_>, Vec<_>) = samples(500).into_iter().unzip();
    puzzles.splice(250..250, [clash(), Puzzle::default()]);
    let workers = Workers::new(3);
    assert!(puzzles.iter().map(Puzzle::solve).eq(workers.solve(&puzzles).unwrap()));
    assert!(puzzles.iter().map(Puzzle::grade).eq(workers.grade(&puzzles).unwrap()));
    assert_eq!(workers.count_solutions(&puzzles, 2_000).unwrap()[249..253], [1, 0, 2_000, 1]);
    let ranks = workers.rank(&grids).unwrap();
    assert!(grids.iter().map(Grid::rank).eq(ranks.iter().copied()));
    assert_eq!(workers.unrank(&ranks).unwrap(), grids);
    assert!(matches!(workers.unrank(&[0, Grid::COUNT]), Err(Error::Impossible(_))));
    assert_eq!(workers.solve(&[]).unwrap(), []);
}

#[test]
fn puzzles_come_from_any_positions() {
    let (mut x, mut y) = ([Puzzle::default(); 4], [Grid::default(); 4]);
    let (puzzles, workers, positions) = (Puzzles::new(1), Workers::new(3), [900, 2, 2, 1 << 40]);
    puzzles.fill_at(positions, &mut x, &mut y, &workers).unwrap();
    assert!(x.into_iter().zip(y).eq(positions.map(|position| puzzles.get(position).unwrap())));
    assert!(matches!(puzzles.fill_at(0..3, &mut x, &mut y, &workers), Err(Error::Invalid(_))));
    let beyond = puzzles.fill_at([0, u128::MAX, 1, 2], &mut x, &mut y, &workers);
    assert!(matches!(beyond, Err(Error::Impossible(_))));
}

#[test]
fn a_slice_gets_the_steps_forms_and_scores_that_each_item_gets_alone() {
    let (mut puzzles, grids): (Vec<_>, Vec<_>) = samples(30).into_iter().unzip();
    puzzles[7] = clash();
    let workers = Workers::new(3);
    for (limit, length) in [(None, usize::MAX), (Some(2), 2)] {
        let alone = puzzles.iter().map(|it| Some(Vec::from_iter(it.explain()?.take(length))));
        assert!(alone.eq(workers.explain(&puzzles, limit).unwrap()));
    }
    assert!(puzzles.iter().map(Puzzle::canonical).eq(workers.canonical(&puzzles).unwrap()));
    let pairs = Vec::from_iter(puzzles.into_iter().zip(grids.into_iter().map(Puzzle::from)));
    let scores = workers.score(&pairs).unwrap();
    assert_eq!(scores.iter().map(|score| score.solved).sum::<u64>(), 29);
    assert!(pairs.iter().map(|(puzzle, answer)| puzzle.score(answer)).eq(scores));
}

#[test]
fn each_board_gets_equally_many_copies() {
    let boards = Vec::from_iter(samples(3).into_iter().map(|(puzzle, _)| puzzle));
    let (workers, mut copies) = (Workers::new(3), [Puzzle::default(); 150]);
    workers.augment(&boards, 9, &mut copies).unwrap();
    let copies_of = |(at, board): (u64, Puzzle)| (0..50).map(move |n| board.equivalent(9, at, n));
    assert!((0..).zip(boards.clone()).flat_map(copies_of).eq(copies));
    assert!(matches!(workers.augment(&boards, 9, &mut copies[1..]), Err(Error::Invalid(_))));
    assert!(matches!(workers.augment(&[], 9, &mut copies), Err(Error::Invalid(_))));
}
