use std::collections::HashSet;

use sudoku_gen::{Board, Grid, Puzzle, Puzzles, Solved};

use crate::{CLASH, Folder, GRID, NONE, TWO, UNIQUE, json};

fn rows(table: &str) -> Vec<Vec<&str>> {
    table.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

fn board(text: &str) -> Puzzle {
    text.parse().unwrap()
}

#[test]
fn any_format_becomes_the_file_that_would_have_been_made() {
    let folder = Folder::new();
    let mut formats = vec!["csv", "jsonl", "npy", "csv.gz"];
    formats.extend(cfg!(feature = "parquet").then_some("parquet"));
    for make in ["-c 300", "puzzles -c 300"] {
        for format in &formats {
            let is_table = make.starts_with('p') && *format != "npy";
            let columns = if is_table { " --columns puzzle,solution" } else { "" };
            folder.ok(&format!("{make} --seed 1 -o made.{format}{columns}"));
        }
        for (from, to) in
            formats.iter().flat_map(|from| formats[..4].iter().map(move |to| (from, to)))
        {
            folder.ok(&format!("convert made.{from} -o new.{to}"));
            assert!(
                folder.bytes(&format!("new.{to}")) == folder.bytes(&format!("made.{to}")),
                "{from} to {to}"
            );
        }
        for format in ["text", "line", "pretty"] {
            let made = folder.ok(&format!("{make} --seed 1 --format {format} -o -"));
            assert_eq!(folder.ok(&format!("convert made.npy --format {format}")), made);
        }
    }
}

#[test]
fn columns_are_worked_out_and_the_index_counts_on_through_the_inputs() {
    let folder = Folder::new();
    folder.write("a", format!("My puzzles\n{UNIQUE}\n{TWO}\n"));
    let run =
        folder.pipe("convert a - --blank 0 --columns id=index,puzzle,clues,remark", CLASH).exits(0);
    let [unique, two, clash] = [UNIQUE, TWO, CLASH].map(|it| it.replace('.', "0"));
    assert_eq!(
        rows(&run.out),
        [["0", &unique, "77", ""], ["1", &two, "77", "multiple"], ["2", &clash, "2", "none"]]
    );
    assert!(run.err.starts_with("3 read, 0 dropped, 3 written to standard output"), "{}", run.err);
    assert!(run.err.ends_with("lines passed over: 1\n"));

    assert_eq!(
        folder.pipe("convert - --columns solution --format line", UNIQUE).out,
        format!("{GRID}\n")
    );
    folder.run("convert a --columns puzzle,clues -o a.npy").fails(&["csv", "npy"]);
    folder
        .run("convert a --columns puzzle,solution --format line")
        .fails(&["puzzle or the solution"]);
}

#[test]
fn nothing_is_lost_in_silence() {
    let folder = Folder::new();
    folder.write("mixed", format!("{TWO}\n{UNIQUE} {GRID}\n"));
    assert!(
        folder
            .run("convert mixed --format csv")
            .exits(0)
            .err
            .starts_with("mixed:2: this record holds more")
    );

    let text = format!("{UNIQUE}\n{NONE}\n");
    folder.write("a", &text);
    let run = folder.run("convert a --columns puzzle,solution --format npy -o a").exits(1);
    assert!(run.err.contains("a:2: none: no solution, so it is left out"), "{}", run.err);
    folder.run("convert mixed --exclude a -o a").fails(&["replace", "--exclude"]);
    folder.run("convert a gone -o a").fails(&["gone"]);
    folder.run("convert - --exclude -").fails(&["only once"]);
    folder.pipe("convert a - --dedupe exact -o a", &GRID[1..]).fails(&["80 cells"]);
    assert_eq!(folder.read("a"), text);
}

#[test]
fn each_kind_of_duplicate_is_dropped_and_the_first_stays() {
    let folder = Folder::new();
    let [unique, two, none] = [UNIQUE, TWO, NONE].map(board);
    let moved =
        |it: Puzzle| Puzzle::try_from(&Board::from(it).equivalent(1, 0, 0).unwrap()).unwrap();
    let sibling = board(&GRID.replacen('9', ".", 1));
    let boards = [unique, two, unique, moved(unique), sibling, moved(two), none, moved(none), two];
    folder.write("a", String::from_iter(boards.map(|it| format!("{it}\n"))));
    folder.write("test", moved(moved(two)).to_string());
    for (flags, kept) in [
        ("--dedupe exact", "0 1 3 4 5 6 7"),
        ("--dedupe symmetry", "0 1 4 6"),
        ("--dedupe exact --canonical", "0 1 4 6"),
        ("--dedupe solution", "0 1 3 5 6 7"),
        ("--exclude test", "0 2 3 4 6 7"),
        (&format!("--exclude test --exclude {NONE} --dedupe exact"), "0 3 4"),
    ] {
        let run = folder.run(&format!("convert a --columns index --json {flags}")).exits(0);
        assert_eq!(rows(&run.out).concat().join(" "), kept, "{flags}");
        let (summary, written) = (json(&run.err), kept.split(' ').count());
        assert_eq!(
            ["read", "dropped", "written"].map(|key| &summary[key]),
            [9, 9 - written, written]
        );
    }
}

#[test]
fn spilling_and_threads_change_nothing() {
    let folder = Folder::new();
    folder.ok("-c 60k --seed 1 -o a.npy");
    folder.ok("-c 60k --seed 1 --skip 40k -o b.npy");
    folder.ok("-c 1 --seed 1 --skip 7 -o test.npy");
    let all = folder.ok("-c 100k --seed 1 --format line -o -");
    let excluded = folder.ok("convert test.npy");
    for flags in ["--memory 16M -t 3", "-t 1"] {
        let out = folder
            .ok(&format!("convert a.npy b.npy a.npy --dedupe exact --exclude test.npy {flags}"));
        assert!(out == all.replace(&excluded, ""), "{flags}");
    }
}

#[test]
fn the_canonical_form_keeps_its_solution() {
    let folder = Folder::new();
    folder.ok("puzzles -c 200 --seed 1 -o a.npy");
    let out = folder.ok("convert a.npy --canonical --format csv");
    for (row, made) in rows(&out).iter().zip(Puzzles::new(1).iter()) {
        assert_eq!(board(row[0]), made.unwrap().0.canonical());
        assert_eq!(board(row[0]).solve(), Solved::Unique(row[1].parse().unwrap()));
    }
    let form = folder.ok(&format!("convert --canonical {CLASH}"));
    assert_eq!(form, format!("{}1.1\n", ".".repeat(78)).replace("...1.1", "..1..1"));
}

#[test]
fn copies_are_equivalent_distinct_and_judged_as_they_are_written() {
    let folder = Folder::new();
    folder.ok("puzzles -c 3 --seed 1 -o a.txt");
    let line = "convert a.txt --augment 2500 --seed 7 --columns index,puzzle,solution,rating";
    let out = folder.ok(&format!("{line} -t 1"));
    assert!(out == folder.ok(&format!("{line} -t 4")));
    assert_eq!(HashSet::<_>::from_iter(rows(&out).iter().map(|row| row[1])).len(), 7_500);
    for (at, row) in (0..).zip(rows(&out)).step_by(97) {
        let (index, copy) = (at / 2_500, at % 2_500);
        let (puzzle, solution) = Puzzles::new(1).get(index.into()).unwrap();
        assert_eq!(
            (row[0], board(row[1]).into()),
            (&*index.to_string(), Board::from(puzzle).equivalent(7, index, copy).unwrap())
        );
        assert_eq!(
            Board::from(row[2].parse::<Grid>().unwrap()),
            Board::from(solution).equivalent(7, index, copy).unwrap()
        );
        assert_eq!(row[3], board(row[1]).grade().unwrap().rating().to_string());
    }
    let columns = "--columns puzzle,difficulty,se,order";
    for flags in ["--augment 4", "--canonical", "--clues 30..40"] {
        let out = folder.ok(&format!("convert a.txt {flags} {columns}"));
        assert_eq!(folder.pipe(&format!("grade - {columns}"), &out).out, out);
    }
}

#[test]
fn a_fresh_seed_is_reported() {
    let run = Folder::new().pipe("convert - --augment 2", UNIQUE).exits(0);
    let seed = run.err.split("seed ").nth(1).unwrap().split(',').next().unwrap();
    assert_eq!(
        Folder::new().pipe(&format!("convert - --augment 2 --seed {seed}"), UNIQUE).out,
        run.out
    );
}

#[test]
fn added_clues_are_from_the_solution_and_evenly_spread() {
    let folder = Folder::new();
    folder.ok("puzzles -c 120 --seed 1 --clues 25 -o a.txt");
    let before = folder.ok("convert a.txt");
    let mut counts = [0; 82];
    for (old, new) in before.lines().zip(folder.ok("convert a.txt --clues 17..34 --seed 1").lines())
    {
        assert!(old.chars().zip(new.chars()).all(|(old, new)| old == '.' || old == new));
        assert_eq!(board(new).solve(), board(old).solve());
        counts[board(new).clues()] += 1;
    }
    assert_eq!(counts[25..=34], [12; 10]);

    let run = folder.run("convert a.txt --clues 20").exits(0);
    assert!(run.out == before && run.err.contains("with more clues already: 120"));
    let flawed = format!("{TWO}\n{NONE}\n{TWO} {GRID}\n");
    let run = folder.pipe("convert - --clues 81", flawed).exits(1);
    assert_eq!(run.out, format!("{TWO}\n{NONE}\n{GRID}\n"));
    assert!(run.err.starts_with("standard input:1: multiple solutions, so no clues are added"));
    folder.run("convert a.txt --clues 30..20").fails(&["--clues", "backwards"]);
}

#[test]
fn a_book_has_answers_and_its_own_numbers() {
    let page = Folder::new()
        .pipe("convert - --dedupe exact --format html", format!("{UNIQUE}\n{UNIQUE}\n{NONE}\n"))
        .out;
    assert_eq!(["<b>1</b>", "<b>2</b>", "<b>3</b>"].map(|it| page.matches(it).count()), [2, 1, 0]);
}

#[test]
#[cfg(feature = "parquet")]
fn too_little_memory_for_parquet_is_refused() {
    let folder = Folder::new();
    folder.ok("-c 5 --seed 1 -o a.txt");
    folder.run("convert a.txt --memory 16M -o a.parquet").fails(&["--memory of 32M"]);
    folder.run("convert a.txt --memory 31M --splits a=100% -o a").fails(&["--memory of 32M"]);
    folder.run("convert a.txt --memory 16M --columns completion -o a.csv.gz").fails(&["32M"]);
    folder.ok("convert a.txt --memory 32M -o a.parquet");
    folder.ok("convert a.txt --memory 16M -o a.csv");
}
