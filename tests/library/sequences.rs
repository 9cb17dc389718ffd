//! One code path for every size, with the records of the command.

use sudoku_gen::{
    Board, Difficulty, Error, Format, Grids, Puzzles, Size, SizedGrids, SizedPuzzles, Workers,
};

fn of_command(args: &str) -> String {
    let args = format!("{args} -c 5 --seed 3 --format line -q -o -");
    let output = assert_cmd::cargo::cargo_bin_cmd!("sudoku").args(args.split(' ')).unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn sized_sequences_have_the_records_of_the_command() -> Result<(), Error> {
    let lines =
        |boards: Vec<Board>| String::from_iter(boards.iter().map(|board| format!("{board}\n")));
    for side in [4, 9, 16] {
        let grids = SizedGrids::new(3, Size::new(side)?)?;
        assert_eq!(lines(grids.iter().take(5).collect()), of_command(&format!("--size {side}")));

        let puzzles = SizedPuzzles::new(3, Size::new(side)?)?.difficulties([Difficulty::Easy]);
        let expected = of_command(&format!("puzzles --size {side} --difficulty easy"));
        assert_eq!(
            lines(puzzles.iter().take(5).map(|record| record.unwrap().0).collect()),
            expected
        );
        let mut written = vec![];
        puzzles.write(0..5, Format::Line, &mut written)?;
        assert_eq!(written, expected.as_bytes());
    }
    Ok(())
}

#[test]
fn at_9_the_sized_sequences_are_the_typed_ones() -> Result<(), Error> {
    let grids = SizedGrids::new(1, Size::CLASSIC)?;
    assert!(grids.iter().take(3_000).eq(Grids::new(1).iter().take(3_000).map(Board::from)));
    let (puzzle, solution) = Puzzles::new(1).clues(30..=30)?.get(7)?;
    assert_eq!(
        SizedPuzzles::new(1, Size::CLASSIC)?.clues(30..=30)?.get(7)?,
        (puzzle.into(), solution.into())
    );
    assert_eq!(SizedGrids::new(1, Size::new(4)?)?.iter().count(), 288);
    Ok(())
}

#[test]
fn cells_come_from_any_ranges_of_positions() -> Result<(), Error> {
    let (ranges, workers) = ([200..203, 2..3, 9..9, 2..20], Workers::new(3));
    let positions = || ranges.iter().cloned().flatten();
    for size in [4, 9, 16].map(|side| Size::new(side).unwrap()) {
        let [mut x, mut y] = [(); 2].map(|()| vec![0; 22 * size.cells()]);
        let grids = SizedGrids::new(1, size)?;
        grids.fill_cells(&ranges, &mut x, &mut [], &workers)?;
        assert!(positions().flat_map(|at| grids.get(at).unwrap().cells().to_vec()).eq(x.clone()));

        let puzzles = SizedPuzzles::new(1, size)?.difficulties([Difficulty::Easy]);
        puzzles.fill_cells(&ranges, &mut x, &mut y, &workers)?;
        let filled = x.chunks(size.cells()).zip(y.chunks(size.cells()));
        for (position, cells) in positions().zip(filled) {
            let (puzzle, solution) = puzzles.get(position)?;
            assert_eq!((puzzle.cells(), solution.cells()), cells);
        }
        assert!(matches!(
            puzzles.fill_cells(&ranges[1..], &mut x, &mut y, &workers),
            Err(Error::Invalid(_))
        ));
        let beyond = [0..1, u128::MAX - 21..u128::MAX];
        assert!(matches!(
            puzzles.fill_cells(&beyond, &mut x, &mut y, &workers),
            Err(Error::Impossible(_))
        ));
    }
    Ok(())
}
