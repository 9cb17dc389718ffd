use crate::{CLASH, Folder, GRID, NONE, TWO, UNIQUE, json};

/// An equivalent record: transposed, with two digits swapped.
fn disguised(cells: &str) -> String {
    let swap = |cell| match cell {
        b'1' => '2',
        b'2' => '1',
        other => char::from(other),
    };
    (0..81).map(|cell| swap(cells.as_bytes()[cell % 9 * 9 + cell / 9])).collect()
}

#[test]
fn every_kind_of_fault_is_counted_and_located() {
    let folder = Folder::new();
    folder.write("a.txt", format!("# a\n{GRID}\n{CLASH}\n{NONE}\n"));
    folder.write("b.txt", format!("{GRID}\n{TWO}\n{UNIQUE},{}\n", disguised(GRID)));
    let expected = "\
        a.txt:3: digit 5 twice in column 3\n\
        a.txt:4: no solution\n\
        b.txt:1: same as a.txt:2\n\
        b.txt:2: more than one solution\n\
        b.txt:3: the given solution changes the clue in row 1, column 5\n\
        6 records (grids: 2, puzzles: 4), invalid: 1, duplicates: 1, unsolvable: 1, multiple solutions: 1, wrong solution: 1; shared solutions: 1\n";
    assert_eq!(folder.run("verify a.txt b.txt").exits(1).out, expected);

    let report = json(&folder.run("verify a.txt b.txt --json").exits(1).out);
    let counts = ["records", "invalid", "duplicates", "unsolvable", "multiple", "wrong_solution"];
    assert_eq!(counts.map(|name| report[name].as_u64().unwrap()), [6, 1, 1, 1, 1, 1]);
    assert_eq!(
        report["faults"][2],
        serde_json::json!({"kind": "duplicate", "file": "b.txt", "line": 1, "reason": "same as a.txt:2"})
    );
}

#[test]
fn the_count_and_the_first_digit_are_checked() {
    let folder = Folder::new();
    folder.ok("-c 30");
    assert_eq!(
        folder.ok("verify sudoku.txt --count 30 --first-digit 4"),
        "30 records (grids: 30, puzzles: 0), no faults\n"
    );
    assert!(
        folder
            .run("verify sudoku.txt --count 31")
            .exits(1)
            .out
            .contains("expected 31 records, found 30")
    );
    let out = folder.run("verify sudoku.txt --first-digit 5").exits(1).out;
    assert!(
        out.contains("sudoku.txt:11: the first digit is 4, not 5")
            && out.contains("... and 10 more")
    );
}

#[test]
fn equivalent_records_are_duplicates_only_up_to_symmetry() {
    let folder = Folder::new();
    let train = folder.ok("puzzles -c 50 --seed 1 --format line -o -") + GRID;
    let leaks: Vec<_> = train.lines().skip(48).map(disguised).collect();
    folder.write("train", &train);
    folder.write("test", leaks.join("\n"));
    folder.ok("verify train test");
    let out = folder.run("verify train test --up-to-symmetry").exits(1).out;
    assert!(
        out.starts_with("test:1: equivalent to train:49\n")
            && out.ends_with("duplicates: 3; shared solutions: 2\n"),
        "{out}"
    );
}

#[test]
fn spilling_to_disk_finds_the_same_duplicates() {
    let folder = Folder::new();
    folder.ok("-c 400k --seed 1 -o a.npy");
    folder.ok("-c 1k --seed 1 --skip 399,700 -o b.txt");
    let spilled = folder.run("verify a.npy b.txt --memory 16M").exits(1).out;
    assert!(
        spilled.starts_with("b.txt:1: same as a.npy:399701\n")
            && spilled.ends_with("duplicates: 300\n")
    );
    assert_eq!(spilled, folder.run("verify a.npy b.txt").out);
}

#[test]
fn a_file_that_cannot_be_read_is_trouble_and_not_a_fault() {
    let folder = Folder::new();
    folder.write("a.gz", b"\x1f\x8b\x08\0");
    folder.write("empty", "");
    for (name, cause) in
        [("a.gz", "gzip"), ("empty", "no grids"), ("gone", "gone"), (".", "manifest.json")]
    {
        assert_eq!(folder.run(&format!("verify {name}")).fails(&[name, cause]).out, "");
    }
}

#[test]
fn a_shared_solution_is_a_fault_across_inputs_and_on_request_anywhere() {
    let folder = Folder::new();
    folder.ok("puzzles -c 30 --seed 1 --clues 40 --share-solutions -o a.csv");
    folder.ok("puzzles -c 30 --seed 1 --clues 30 --share-solutions --skip 20 -o b.txt");
    folder.ok("-c 25 --seed 1 --uniform -o c.npy");
    let out = folder.run("verify a.csv b.txt").exits(1).out;
    assert!(out.starts_with("b.txt:1: shares its solution with a.csv:22\n"), "{out}");
    assert!(out.ends_with("puzzles: 60), shared solutions: 10\n"));
    // Grids hide no leak, wherever they stand.
    for files in [
        "a.csv b.txt c.npy",
        "a.csv c.npy b.txt",
        "c.npy b.txt a.csv --up-to-symmetry --memory 16M",
    ] {
        let report = json(&folder.run(&format!("verify {files} --json")).exits(1).out);
        assert_eq!(
            ["shared_solutions", "leaks", "duplicates"].map(|key| &report[key]),
            [35, 10, 0]
        );
    }
    folder.ok("convert a.csv b.txt --columns puzzle -o both.csv");
    for (files, count) in [("both.csv", 10), ("a.csv c.npy", 25), ("c.npy a.csv", 25)] {
        let out = folder.ok(&format!("verify {files}"));
        assert!(out.ends_with(&format!("no faults; shared solutions: {count}\n")), "{out}");
        folder.run(&format!("verify {files} --distinct-solutions")).exits(1);
    }
}

#[test]
fn an_empty_solution_is_a_fault_unless_there_is_none_to_give() {
    let folder = Folder::new();
    let table = format!("My set\npuzzle,solution\n{UNIQUE},\n{NONE},\n");
    let report = json(&folder.pipe("verify - --json", &table).exits(1).out);
    assert_eq!(["wrong_solution", "unsolvable", "passed_over"].map(|key| &report[key]), [1, 1, 1]);
    assert_eq!(report["faults"][0]["line"], 3);
    assert!(folder.pipe("verify -", &table).out.ends_with("; lines passed over: 1\n"));
    assert_eq!(folder.pipe("solve -", table).out, format!("{GRID}\nnone\n"));
}
