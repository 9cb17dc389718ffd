use std::collections::HashSet;

use sudoku_gen::options::LineEnding;
use sudoku_gen::{Field, Format, Grid, Grids, Layout, Puzzle, Puzzles};

use crate::{TEXT_FORMATS, clash, convert, samples, written};

#[test]
fn boards_parse_from_every_text_that_is_written() {
    for format in TEXT_FORMATS {
        for (blank, ending) in ".0_xX*-".chars().zip([LineEnding::Lf, LineEnding::Crlf].repeat(4)) {
            if (format, blank) == (Format::Csv, '-') {
                continue;
            }
            let layout = Layout::new(format).blank(blank).unwrap().line_ending(ending);
            let text = |fields: &[Field], record| {
                let layout = layout.clone().columns(fields.to_vec());
                String::from_utf8(written(layout, |it| convert(vec![record], it))).unwrap()
            };
            for (puzzle, grid) in samples(8).into_iter().chain([Default::default()]) {
                let both = text(&[Field::Puzzle, Field::Solution, Field::Clues], (puzzle, grid));
                assert_eq!(both.parse::<Puzzle>().ok(), Some(puzzle), "{both}");
                assert_eq!(both.parse::<Grid>().ok(), format.is_table().then_some(grid));
                assert_eq!(text(&[Field::Solution], (puzzle, grid)).parse::<Grid>().unwrap(), grid);
            }
        }
    }
    let two = format!("{0}\n{0}\n", Grid::default());
    assert_eq!(two.parse::<Grid>().unwrap_err().to_string(), "2 records instead of one");
}

#[test]
fn boards_are_strings_to_serde_and_a_grid_must_be_valid() {
    let pair = samples(1)[0];
    let json = serde_json::to_string(&pair).unwrap();
    assert_eq!(json, format!("[\"{}\",\"{}\"]", pair.0, pair.1));
    assert_eq!(serde_json::from_str::<(Puzzle, Grid)>(&json).unwrap(), pair);
    let error = serde_json::from_str::<(Grid, Grid)>(&json).unwrap_err();
    assert!(error.to_string().starts_with("unfinished grid"), "{error}");
}

#[test]
fn boards_are_indexed_and_converted() {
    let grid = Grid::default();
    assert_eq!((grid.rank(), grid[80], grid[(3, 1)]), (0, 2, 6));
    assert_eq!(Grid::try_from(Puzzle::from(grid)).unwrap(), grid);
    assert!(std::panic::catch_unwind(|| grid[(0, 9)]).is_err());
}

#[test]
fn solutions_are_listed_and_counted() {
    let mut cells: [u8; 81] = Grid::default().into();
    cells[..27].fill(0);
    let puzzle = Puzzle::try_from(cells).unwrap();
    let all: HashSet<_> = puzzle.solutions().collect();
    // The top band of this grid has the most fillings that a band can have.
    assert_eq!((all.len(), puzzle.count_solutions(u64::MAX)), (1_728, 1_728));
    assert!(all.iter().all(|grid| grid.cells()[27..] == cells[27..]));
    assert_eq!([0, 5].map(|limit| puzzle.count_solutions(limit)), [0, 5]);
    assert_eq!((clash().solutions().next(), clash().count_solutions(9)), (None, 0));
}

/// Stepping this far one by one would take years.
#[test]
fn iterators_skip_in_constant_time() {
    const FAR: usize = usize::MAX / 64;
    let (grids, puzzles) = (Grids::new(1).uniform(true), Puzzles::new(1));
    assert_eq!(grids.iter().skip(FAR).nth(FAR), grids.get(2 * FAR as u128));
    let far = puzzles.iter().skip(FAR).nth(FAR).unwrap().unwrap();
    assert_eq!(far, puzzles.get(2 * FAR as u128).unwrap());
}
