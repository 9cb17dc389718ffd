//! `--hardest` and `--family`.

use std::collections::BTreeSet;

use super::filters::column;
use super::*;
use sudoku_gen::{Puzzle, Solved};

const FAMILIES: &str = "puzzles --seed 1 --hardest --family 4";

#[test]
fn members_are_minimal_truly_rated_and_all_different() {
    let folder = Folder::new();
    let table = folder.ok(&format!("{FAMILIES} -c 8 --first-digit 7 -o -"));
    assert!(table.starts_with("puzzle,solution,clues,difficulty,se,family\n"));
    assert_eq!(column(&table, "family").concat(), "00001111");
    let solutions = BTreeSet::from_iter(column(&table, "solution"));
    assert!(solutions.len() == 8 && solutions.iter().all(|solution| solution.starts_with('7')));

    let mut forms = BTreeSet::new();
    for row in table.lines().skip(1) {
        let values = Vec::from_iter(row.split(','));
        let puzzle: Puzzle = values[0].parse().unwrap();
        assert_eq!(puzzle.solve(), Solved::Unique(values[1].parse().unwrap()));
        let se = puzzle.rate().unwrap().se();
        assert!(se.tenths() >= 100 && se.to_string() == values[4], "{row}");
        assert!(forms.insert(puzzle.canonical().to_string()));
        for cell in (0..81).filter(|&cell| puzzle[cell] != 0) {
            let mut fewer = *puzzle.cells();
            fewer[cell] = 0;
            assert_eq!(Puzzle::try_from(fewer).unwrap().count_solutions(2), 2, "{row}");
        }
    }
}

#[test]
fn the_order_of_filling_is_that_of_the_puzzle_as_written() {
    let folder = Folder::new();
    let columns = "--columns puzzle,se,technique,order";
    let table = folder.ok(&format!("puzzles --seed 1 --hardest -c 1 {columns} -o -"));
    assert_eq!(folder.pipe(&format!("grade - {columns}"), &table).exits(0).out, table);
}

#[test]
fn threads_skip_and_parts_change_no_record() {
    let folder = Folder::new();
    let line = format!("{FAMILIES} --format jsonl");
    let whole = folder.ok(&format!("{line} -c 6 -t 1 -o -"));
    let rest = folder.ok(&format!("{line} -c 3 --skip 3 -t 5 --effort 9 -o -"));
    assert!(rest.lines().eq(whole.lines().skip(3)));

    folder.ok(&format!("{line} -c 6 --parts 2 --part 2 -o run"));
    folder.ok(&format!("{line} -c 6 --parts 2 -o run"));
    assert_eq!(folder.read("run/part-00001.jsonl") + &folder.read("run/part-00002.jsonl"), whole);
    folder.ok("verify run");
    let manifest = json(&folder.read("run/manifest.json"));
    let recorded = ["format_version", "hardest", "family"].map(|key| &manifest[key]);
    assert_eq!(serde_json::json!(recorded), json("[3, true, 4]"));
    folder.run("puzzles --seed 1 --format jsonl -c 6 --parts 2 -o run").fails(&["hardest is true"]);
}

#[test]
fn ratings_and_clues_narrow_it() {
    let table =
        Folder::new().ok("puzzles --seed 1 --hardest --se 9.0..10.2 --clues 25..26 -c 2 -o -");
    assert!(table.starts_with("puzzle,solution,clues,difficulty,se\n"));
    assert_eq!(BTreeSet::from_iter(column(&table, "clues")), ["25", "26"].into());
    assert!(column(&table, "se").iter().all(|se| ["10.0", "10.1", "10.2"].contains(se)));
}

#[test]
fn a_family_is_never_in_two_splits() {
    let folder = Folder::new();
    folder.ok(&format!("{FAMILIES} --format csv --splits train=2,test=2 --skip 3 -o set"));
    let families =
        |split| column(&folder.read(&format!("set/{split}/part-00001.csv")), "family").join(" ");
    assert_eq!([families("train"), families("test")], ["0 1", "411505920 411505921"]);
    let card = folder.read("set/README.md");
    assert!(card.contains("puzzles --hardest --family 4 --splits") && card.contains("tridagon"));
}

#[test]
fn what_it_cannot_give_is_refused_at_once() {
    let folder = Folder::new();
    let cases: [(&str, &[&str]); 15] = [
        ("--hardest --symmetry mirror", &["symmetry does not go with hardest"]),
        ("--hardest --difficulty extreme", &["difficulty does not"]),
        ("--hardest --technique nested-chains", &["technique does not"]),
        ("--hardest --balance", &["balance does not"]),
        ("--hardest --solutions many", &["solutions does not"]),
        ("--se 11.1.. --search", &["search does not", "11.1 or more implies"]),
        ("--hardest --se ..9.9", &["10.0 or more", "9.9"]),
        ("--hardest --se 12.5..", &["out of reach", "at most 11.7"]),
        ("--hardest --clues 20..25", &["20 clues", "22 to 29"]),
        ("--hardest --clues 30", &["30 clues", "22 to 29"]),
        ("--hardest --skip 1881169913", &["1881169920 distinct"]),
        ("--hardest --first-digit 1 --skip 209018880", &["209018880 distinct"]),
        ("--hardest --family 0", &["--family"]),
        ("--se 9.0.. --family 2", &["add hardest"]),
        ("--columns puzzle,family", &["hardest", "column family"]),
    ];
    for (flags, words) in cases {
        folder.run(&format!("puzzles -c 8 {flags}")).fails(words);
    }
    assert!(folder.list("").is_empty());
    folder.pipe("grade - --columns family=family", "").fails(&["column family"]);
}

#[test]
fn too_little_effort_gives_up_at_any_number_of_threads() {
    let folder = Folder::new();
    for threads in [1, 4] {
        let line = format!("puzzles --seed 1 -c 3 --se 11.1.. --effort 0.0005 -t {threads}");
        folder.run(&line).fails(&["SE 11.1 or more at position 0", "more effort"]);
    }
}
