use sudoku_gen::options::StepLimit;
use sudoku_gen::{
    Board, Error, Grid, Grids, Puzzle, Puzzles, Rules, Size, SizedPuzzles, Workers, batch,
};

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

fn boards(puzzles: &[Puzzle]) -> Vec<Board> {
    puzzles.iter().copied().map(Board::from).collect()
}

fn of_size(side: usize) -> Board {
    SizedPuzzles::new(1, Size::new(side).unwrap()).unwrap().get(0).unwrap().0
}

#[test]
fn a_slice_gets_the_answers_that_each_item_gets_alone() -> Result<(), Error> {
    let (mut puzzles, grids): (Vec<_>, Vec<_>) = samples(500).into_iter().unzip();
    puzzles.splice(250..250, [clash(), Puzzle::default()]);
    let workers = Workers::new(3);
    assert!(puzzles.iter().map(Puzzle::solve).eq(workers.solve(&puzzles)?));
    assert!(puzzles.iter().map(Puzzle::grade).eq(batch::grade(&boards(&puzzles), &workers)?));
    let mixed = [boards(&puzzles), vec![of_size(4), of_size(16), of_size(9)]].concat();
    assert!(mixed.iter().map(Board::solve).eq(batch::solve(&mixed, &workers)?));
    assert!(mixed.iter().map(Board::grade).eq(batch::grade(&mixed, &workers)?));
    assert_eq!(batch::count_solutions(&mixed, 2_000, &workers)?[249..253], [1, 0, 2_000, 1]);
    let ranks = batch::rank(&grids, &workers)?;
    assert!(grids.iter().map(Grid::rank).eq(ranks.iter().copied()));
    assert_eq!(batch::unrank(&ranks, &workers)?, grids);
    assert!(matches!(batch::unrank(&[0, Grid::COUNT], &workers), Err(Error::Impossible(_))));
    assert_eq!(workers.solve(&[])?, []);
    Ok(())
}

#[test]
fn a_slice_gets_the_steps_forms_and_scores_that_each_item_gets_alone() -> Result<(), Error> {
    let (mut puzzles, grids): (Vec<_>, Vec<_>) = samples(30).into_iter().unzip();
    puzzles[7] = clash();
    let (all, workers) = (boards(&puzzles), Workers::new(3));
    for (limit, length) in [(StepLimit::All, usize::MAX), (StepLimit::First(2), 2)] {
        let alone = puzzles.iter().map(|it| Some(Vec::from_iter(it.explain()?.take(length))));
        assert!(alone.eq(batch::explain(&all, limit, &workers)?));
    }
    assert!(puzzles.iter().map(Puzzle::rate).eq(batch::rate(&all, &workers)?));
    assert!(all.iter().map(Board::hint).eq(batch::explain(&all, StepLimit::Hint, &workers)?));
    assert!(all.iter().map(|it| it.trace().unwrap()).eq(batch::trace(&all, &workers)?));
    let moves = puzzles.iter().map(|it| it.moves().map(Vec::from));
    assert!(moves.eq(batch::moves(&all, &workers)?));
    assert!(
        puzzles.iter().map(|it| Board::from(it.canonical())).eq(batch::canonical(&all, &workers)?)
    );
    assert!(matches!(batch::rate(&[of_size(4)], &workers), Err(Error::Impossible(_))));

    let answers = Vec::from_iter(grids.into_iter().map(Board::from));
    let scores = batch::score(&all, &answers, &workers)?;
    assert_eq!(scores.iter().map(|score| score.solved).sum::<u64>(), 29);
    assert!(all.iter().zip(&answers).map(|(puzzle, answer)| puzzle.score(answer)).eq(scores));
    Ok(())
}

#[test]
fn each_board_gets_equally_many_copies() {
    let workers = Workers::new(3);
    for board in [4, 9, 16].map(of_size) {
        let (all, mut cells) = (vec![board.clone(); 3], vec![0; 150 * board.cells().len()]);
        batch::augment(&all, 9, &mut cells, &workers).unwrap();
        let copies =
            (0..150).flat_map(|at| board.equivalent(9, at / 50, at % 50).unwrap().cells().to_vec());
        assert!(copies.eq(cells.clone()));
        let short = &mut cells[board.cells().len()..];
        assert!(matches!(batch::augment(&all, 9, short, &workers), Err(Error::Invalid(_))));
        assert!(matches!(batch::augment(&[], 9, &mut cells, &workers), Err(Error::Invalid(_))));
    }
}

#[test]
fn a_variant_has_no_equivalents() {
    let rules = Rules::diagonal(Size::CLASSIC).unwrap();
    let board = Board::empty(Size::CLASSIC).with_rules(Some(rules)).unwrap();
    let of_one = board.equivalent(1, 0, 0).map(drop);
    let mut cells = [0; 2 * 81];
    let of_batch = batch::augment(&[of_size(9), board], 1, &mut cells, &Workers::new(1));
    assert_eq!(cells, [0; 2 * 81]);
    for refusal in [of_one, of_batch] {
        assert!(refusal.unwrap_err().to_string().contains("not for diagonal sudoku"));
    }
}
