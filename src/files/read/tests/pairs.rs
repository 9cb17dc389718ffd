use super::*;

fn texts() -> [[String; 2]; 3] {
    let samples = samples(3, &mut rng(22));
    [0, 1, 2].map(|n| [samples[n].0, samples[n].1].map(|cells| Puzzle(cells).to_string()))
}

/// Each record as its puzzle and its solution, or a dash.
fn pairs(text: String) -> String {
    let pair = |record: &Record| {
        format!(
            "{}+{}",
            record.puzzle,
            record.solution.map_or("-".into(), |solution| solution.to_string())
        )
    };
    Vec::from_iter(read(text).unwrap().iter().map(pair)).join(" ")
}

#[test]
fn once_a_grid_solves_the_puzzle_before_it_the_file_is_held_to_that() {
    let [[a, x], [b, y], [c, z]] = texts();
    assert_eq!(pairs(format!("{a}\n{x}\n{b}\n{z}\n")), format!("{a}+{x} {b}+{z}"));
    assert_eq!(pairs(format!("{x}\n{a}\n{y}\n{c}\n")), format!("{x}+- {a}+- {y}+- {c}+-"));
    assert_refused(format!("{a}\n{x}\n{b}\n{c}\n{z}\n"), "f:3: no complete grid follows");
    assert_refused(format!("{a}\n{x}\n{b}\n"), "f:3: no complete grid follows");
    assert_refused(format!("{a}\n{x}\n{y}\n"), "f:3: this grid follows no puzzle");
    assert_refused(format!("{a}\n{z}\n{b}\n{y}\n"), "f:2: this grid does not solve the puzzle");
}

#[test]
fn a_pair_is_found_after_a_long_run_of_either_kind() {
    let [[a, x], [b, y], _] = texts();
    for (run, is_eager) in [(&a, false), (&a, true), (&x, false)] {
        let mut reader =
            Reader::new("f", Cursor::new(format!("{}{b}\n{y}\n", format!("{run}\n").repeat(999))));
        reader.options.ignores_solutions = is_eager;
        let records: Vec<_> = reader.map(Result::unwrap).collect();
        assert!(records.iter().map(|record| record.line).eq(1..=1_000));
        assert_eq!(records[999].solution.is_some(), !is_eager);
    }
}

#[test]
fn labels_pair_even_a_wrong_solution() {
    let [[a, x], [b, y], [c, z]] = texts();
    assert_eq!(pairs(format!("Puzzle\n{a}\nMy answer: {y}\n")), format!("{a}+{y}"));
    assert_eq!(pairs(format!("q: {a}\nsolution: {b}\n")), format!("{a}+{b}"));
    let book = format!("Puzzle 1: {a}\nPuzzle 2: {c}\nSolution 1: {x}\nSolution 2: {z}\n");
    assert_refused(book, "f:3: solution 1 follows puzzle 2");
    assert_eq!(pairs(format!("{a}\nSolved\n{b}\nSolved\n")), format!("{a}+- {b}+-"));
}
