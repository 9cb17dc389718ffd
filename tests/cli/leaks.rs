//! Nothing of a test set gets into a training set, and no flag is needed for that.

use std::collections::{HashMap, HashSet};

use crate::filters::column;
use crate::{Folder, GRID, TWO, json};

impl Folder {
    /// The values of a column in each row of an input.
    fn values(&self, input: &str, name: &str) -> Vec<String> {
        let table = self.ok(&format!("convert {input} --columns {name}"));
        table.lines().skip(1).map(String::from).collect()
    }

    fn solutions(&self, input: &str) -> HashSet<String> {
        self.values(input, "solution").into_iter().collect()
    }

    /// Whether `train` and `test` of a folder have no value of a column in common.
    fn keeps_apart(&self, folder: &str, name: &str) -> bool {
        let [train, test] =
            ["train", "test"].map(|split| self.values(&format!("{folder}/{split}"), name));
        HashSet::<_>::from_iter(&train).is_disjoint(&test.iter().collect())
    }
}

#[test]
fn runs_with_different_filters_are_unrelated() {
    let folder = Folder::new();
    let classic = [
        "--clues 30",
        "--clues 40",
        "--clues 30..40",
        "--clues 30 --search",
        "--clues 30 --first-digit 1",
        "--clues 30 --first-digit 2",
        "--difficulty easy",
        "--difficulty easy,hard",
        "--difficulty easy,hard --balance",
        "--symmetry mirror",
        "--se 2.0..3.0",
        "--technique pointing",
        "--solutions many",
    ];
    let sixteen = ["--clues 120", "--clues 130", "--difficulty easy", "--symmetry mirror"];
    for (size, filters, kind) in [(9, &classic[..], "class"), (16, &sixteen, "solution")] {
        let mut files = String::new();
        for (at, filter) in [""].iter().chain(filters).enumerate() {
            folder.ok(&format!("puzzles --size {size} -c 5 --seed 42 -o {at}.csv {filter}"));
            files += &format!(" {at}.csv");
        }
        let distinct = folder.ok(&format!("convert{files} --dedupe {kind}"));
        assert_eq!(distinct.lines().count(), 5 * (1 + filters.len()));
    }
}

#[test]
fn one_request_has_the_same_records_however_it_is_written() {
    let folder = Folder::new();
    let make = |flags| folder.ok(&format!("puzzles -c 3 --seed 1 --format line -o - {flags}"));
    for (one, other) in [
        ("--difficulty hard,easy", "--difficulty easy,hard,easy --effort 3"),
        ("--clues 30", "--clues 30..30 --search=false --symmetry none --first-digit any"),
        ("--se 3", "--se 2.95..3.05 --search"),
        ("--balance", "--balance --difficulty easy,medium,hard,expert,extreme"),
        ("--hardest", "--se 9.9.. --family 1"),
        ("--size 6", "--size 6 --share-solutions"),
    ] {
        assert_eq!(make(one), make(other), "{other}");
    }
}

#[test]
fn train_can_grow_beside_a_fixed_test_set() {
    let makers = [
        "--size 9",
        "--size 16",
        "puzzles --clues 40",
        "puzzles --size 4",
        "puzzles --size 6 --clues 20",
    ];
    for make in makers.into_iter().chain(["puzzles --size 16 --clues 200"]) {
        let folder = Folder::new();
        for (name, splits) in [("small", "train=9,test=10"), ("large", "test=20,extra=5,train=90")]
        {
            folder.ok(&format!("{make} --splits {splits} --seed 42 --format csv -o {name}"));
            folder.ok(&format!("verify {name}"));
        }
        let [small, large] =
            ["small/test", "large/test"].map(|split| folder.values(split, "puzzle"));
        assert_eq!(small, large[..10], "{make}");
        folder.ok("verify small/test large/train");
    }
}

#[test]
fn each_split_is_evenly_spread_also_in_a_short_sequence() {
    let folder = Folder::new();
    folder.ok("puzzles --balance --difficulty easy,medium,extreme --splits dev=3,test=3 --seed 1 --format csv -o all");
    for split in ["all/dev", "all/test"] {
        assert_eq!(HashSet::<_>::from_iter(folder.values(split, "difficulty")).len(), 3);
    }
    for (at, make) in
        ["--clues 24..30 --difficulty easy", "--size 6 --clues 14..20"].iter().enumerate()
    {
        folder.ok(&format!("puzzles {make} --splits train=7,dev=7,test=7 --format csv -o {at}"));
        for split in ["train", "dev", "test"] {
            assert_eq!(
                HashSet::<_>::from_iter(folder.values(&format!("{at}/{split}"), "clues")).len(),
                7
            );
        }
    }
}

#[test]
fn splits_of_grids_are_not_relabellings_of_each_other() {
    let folder = Folder::new();
    folder.ok("--splits train=2k,test=100 --seed 42 --format line -o set");
    // The top band, with its digits named in the order in which they appear.
    let bands = |split| {
        let band = |grid: &String| Vec::from_iter(grid[..27].chars().map(|digit| grid.find(digit)));
        HashSet::<_>::from_iter(folder.solutions(split).iter().map(band))
    };
    assert!(bands("set/train").intersection(&bands("set/test")).count() <= 1);
}

#[test]
fn the_grids_of_4_are_dealt_among_the_splits() {
    let folder = Folder::new();
    let cases = [
        ("--clues 8 --splits train=10k,test=500", [252, 36]),
        ("--clues 4 --splits train=23584,test=2144", [264, 24]),
        ("--first-digit 2 --splits train=2k,test=2k", [60, 12]),
        ("--splits train=10k,test=50k --parts 3", [108, 180]),
    ];
    for (at, (flags, expected)) in cases.into_iter().enumerate() {
        folder.ok(&format!("puzzles --size 4 {flags} --seed 1 --format csv -o {at}"));
        let [train, test] =
            ["train", "test"].map(|split| folder.solutions(&format!("{at}/{split}")));
        assert!(train.is_disjoint(&test));
        assert_eq!([train.len(), test.len()], expected, "{flags}");
        folder.ok(&format!("verify {at}"));
        assert!(folder.read(&format!("{at}/README.md")).contains("No solution is in two splits"));
    }
    folder.ok("--size 4 --splits train=280,test=8 --format csv -o grids");
    folder.ok("verify grids -c 288");
    folder
        .run("puzzles --size 4 --clues 4 --splits train=25000,test=728 --format csv -o all")
        .fails(&["does not fit"]);
    assert!(!folder.path("all").exists());
}

#[test]
fn excluding_drops_what_shares_a_solution_at_every_size() {
    let folder = Folder::new();
    for (size, [fewer, more]) in [(4, [6, 8]), (9, [30, 40]), (16, [150, 200])] {
        let make = format!("puzzles --size {size} --seed 1 --share-solutions");
        folder.ok(&format!("{make} -c 30 --clues {more} -o train.csv"));
        folder.ok(&format!("{make} -c 20 --clues {fewer} -o test.csv"));
        folder.run("verify train.csv test.csv").exits(1);
        folder.ok("convert train.csv --exclude test.csv -o clean.csv");
        assert_eq!(
            folder.solutions("clean.csv"),
            &folder.solutions("train.csv") - &folder.solutions("test.csv")
        );
    }
    // One puzzle with two solutions is the same puzzle with either.
    folder.write("a.csv", format!("{TWO},{GRID}\n"));
    folder.write("b.csv", format!("{TWO}\n"));
    assert_eq!(folder.ok("convert a.csv --exclude b.csv"), "");
}

#[test]
fn a_family_goes_to_one_split_from_any_table_or_folder() {
    let folder = Folder::new();
    let make = "puzzles --hardest --family 6 -c 24 --seed 1";
    folder.ok(&format!("{make} --parts 1 --format line -o run"));
    let mut inputs = vec!["run", "a.csv", "a.jsonl", "a.json"];
    inputs.extend(cfg!(feature = "parquet").then_some("a.parquet"));
    let table = folder.ok("convert run --columns puzzle,family");
    assert_eq!(column(&table, "family").concat(), "000000111111222222333333");
    let families = HashMap::<_, _>::from_iter(
        column(&table, "puzzle").into_iter().zip(column(&table, "family")),
    );
    for pair in inputs.windows(2) {
        folder.ok(&format!("convert {} --sort random --dedupe exact -o {}", pair[0], pair[1]));
    }
    for input in inputs {
        folder.ok(&format!(
            "convert {input} --splits train=50%,test=50% --seed 1 --format line -o set"
        ));
        let [train, test] = ["set/train", "set/test"].map(|split| {
            HashSet::<_>::from_iter(
                folder.values(split, "puzzle").iter().map(|puzzle| families[&**puzzle]),
            )
        });
        assert!(train.is_disjoint(&test) && train.len() + test.len() == 4, "{input}");
        std::fs::remove_dir_all(folder.path("set")).unwrap();
    }
    // Splits that keep the column `family` open again as a folder.
    folder.ok("convert a.csv --splits train=50%,test=50% --seed 1 --format csv -o tables");
    assert!(folder.read("tables/test/part-00001.csv").contains("family"));
    folder.ok("verify tables");
    // The same puzzles without their families would go by their solutions.
    folder.ok("convert run -o bare.txt");
    folder
        .run("convert run bare.txt --splits train=50%,test=50% --seed 1 --format line -o set")
        .fails(&["would leak"]);
}

#[test]
fn copies_stay_in_the_split_of_their_original_at_small_sizes() {
    for size in [4, 6] {
        let folder = Folder::new();
        folder.ok(&format!("puzzles --size {size} -c 500 --seed 1 -o a.csv"));
        let splits = "--splits train=80%,test=20% --seed 1";
        for (name, layout) in
            [("table", "--format csv --columns index,puzzle"), ("hrm", "--format hrm")]
        {
            folder.ok(&format!("convert a.csv {splits} --augment 60 {layout} -o {name}"));
            assert!(folder.keeps_apart(name, "solution"), "{size} {name}");
        }
        let [train, test] =
            ["train", "test"].map(|split| folder.read(&format!("table/{split}/part-00001.csv")));
        let originals = |table| HashSet::<_>::from_iter(column(table, "index"));
        assert_eq!(originals(&train).len() + originals(&test).len(), 500);
        assert!(
            HashSet::<_>::from_iter(column(&test, "puzzle")).len() > 20 * originals(&test).len()
        );

        folder.ok(&format!("convert a.csv a.csv {splits} --format csv -o twice"));

        folder.run("convert table --augment 2 --format hrm -o out").fails(&["add --splits"]);
        folder.ok("convert a.csv --augment 2 --seed 1 -o copies.csv");
        folder.ok("convert copies.csv --sort random --seed 1 -o shuffled.csv");
        for input in [&["copies.csv"][..], &["copies.csv", "shuffled.csv"]][usize::from(size == 6)]
        {
            folder
                .run(&format!("convert {input} {splits} --format csv -o out"))
                .fails(&[input, "copies"]);
        }
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn a_folder_that_would_leak_is_refused() {
    let folder = Folder::new();
    for (size, [fewer, more]) in [(9, [30, 40]), (16, [150, 200])] {
        let make = format!("puzzles --size {size} --seed 1 --share-solutions --format csv");
        folder.ok(&format!("{make} --clues {more} --splits train=5,test=5 -o a{size}"));
        folder.ok(&format!("{make} --clues {fewer} --splits train=8,test=2 -o b{size}"));
        folder.ok(&format!("convert a{size} b{size} --format hrm -o joined{size}"));
        assert!(folder.keeps_apart(&format!("joined{size}"), "solution"));

        folder.ok(&format!("{make} --clues {fewer} --skip 875T -c 2 -o loose.csv"));
        for format in ["hrm", "csv"] {
            let line = format!("convert a{size} loose.csv --format {format} -o {format}{size}");
            folder.run(&line).fails(&["in test", "loose.csv:", "in train", "--dedupe solution"]);
            folder.ok(&format!("{line} --dedupe solution"));
        }
    }
    // One puzzle with two solutions goes where each of them does.
    let other = format!("21{}12{}", &GRID[2..27], &GRID[29..]);
    folder.write("two.csv", format!("{TWO},{GRID}\n{TWO},{other}\n"));
    let line = "convert two.csv --splits train=50%,test=50% --seed 1 --format csv -o two";
    folder.run(line).fails(&["the same puzzle"]);
}

#[test]
fn a_folder_of_splits_converts_to_the_same_splits_and_is_merged_only_by_name() {
    for size in [4, 9, 16] {
        let folder = Folder::new();
        folder.ok(&format!(
            "puzzles --size {size} --splits train=4,dev=1,test=2 --format csv -o data"
        ));
        let run = folder.run("convert data --format jsonl --sort clues --json -o out").exits(0);
        assert_eq!(json(&run.err)["splits"], json(r#"{"train": 4, "dev": 1, "test": 2}"#));
        for split in ["train", "dev", "test"] {
            assert_eq!(
                folder.solutions(&format!("out/{split}")),
                folder.solutions(&format!("data/{split}"))
            );
        }
        folder.ok("verify out -c 7");

        for line in [
            "convert data",
            "convert out -o train.jsonl",
            "grade data -o a.csv",
            "solve data -o a.csv",
        ] {
            folder.run(line).fails(&["3 splits", "name each"]);
        }
        assert_eq!(folder.list(""), ["data", "out"]);
        assert_eq!(folder.ok("convert data/train data/test").lines().count(), 6);
    }
}

#[test]
fn hrm_refuses_several_inputs_that_belong_to_no_split() {
    let folder = Folder::new();
    for (seed, name) in ["train", "test"].into_iter().enumerate() {
        folder.ok(&format!("puzzles -c 3 --seed {seed} -o {name}.csv"));
        folder.ok(&format!("convert {name}.csv --splits {name}=100% --format csv -o {name}-set"));
    }
    folder.run("convert train.csv test.csv --format hrm -o hrm").fails(&["which is the test set"]);
    folder.ok("convert train-set test-set --format hrm -o hrm");
    assert_eq!(folder.solutions("hrm/test"), folder.solutions("test.csv"));
}
