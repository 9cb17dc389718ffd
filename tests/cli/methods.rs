//! The method that a run takes when the command names none.

use std::collections::BTreeSet;

use crate::{Folder, json};

#[test]
fn puzzles_take_the_quickest_method_unless_one_is_chosen() {
    let folder = Folder::new();
    let cases = [
        ("", "attempts"),
        ("--clues 23", "attempts"),
        ("--clues 24..50 --difficulty easy,hard", "attempts"),
        ("--clues 30 --difficulty hard", "attempts"),
        ("--clues 19 --search=false", "attempts"),
        ("--clues 19", "search"),
        ("--clues 22..30", "search"),
        ("--clues 24 --symmetry mirror", "search"),
        ("--clues 40 --difficulty hard", "search"),
        ("--clues 40 --balance", "search"),
        ("--clues 30 --search", "search"),
        ("--se 9.0..", "search"),
        ("--se 9.5..9.9", "search"),
        ("--se 10.0.. --search", "search"),
        ("--se 10.0.. --symmetry diagonal", "search"),
        ("--se 10.0.. --clues 21", "search"),
        ("--se 9.5..", "hardest"),
        ("--se 10.0..", "hardest"),
        ("--se 10.0 --clues 25 --difficulty extreme", "hardest"),
    ];
    for (at, (flags, expected)) in cases.into_iter().enumerate() {
        let line = format!("puzzles -c 1 --parts 1 --prepare -o {at} {flags}");
        folder.ok(&line);
        let manifest = json(&folder.read(&format!("{at}/manifest.json")));
        let method = ["hardest", "search"].into_iter().find(|&key| manifest[key] == true);
        assert_eq!(method.unwrap_or("attempts"), expected, "{flags}");
        // The same command finds its own choice there.
        folder.ok(&line);
    }
}

#[test]
fn a_default_method_gives_the_records_of_that_method() {
    let folder = Folder::new();
    let make = |flags: &str| folder.ok(&format!("{flags} -c 2 --seed 1 -o -"));
    for (usual, same, other) in [
        ("puzzles --clues 22", "--search", "--search=false"),
        ("puzzles --se 10.0..", "--hardest", "--family 2"),
        ("--size 16", "--uniform", "--uniform=false"),
        ("--size 9", "--uniform=false", "--uniform"),
    ] {
        assert_eq!(make(usual), make(&format!("{usual} {same}")));
        assert_ne!(make(usual), make(&format!("{usual} {other}")));
    }
}

#[test]
fn uniform_grids_start_with_any_digit_unless_it_is_given() {
    let folder = Folder::new();
    folder.ok("--splits train=200 --format line -o set");
    let starts = |line: &str| {
        String::from_iter(BTreeSet::from_iter(
            folder.ok(line).lines().flat_map(|it| it.chars().next()),
        ))
    };
    assert_eq!(starts("convert set"), "123456789");
    for (flags, digits) in
        [("", "4"), ("--uniform", "123456789"), ("--uniform --student-id 17", "9")]
    {
        assert_eq!(starts(&format!("-c 200 --seed 1 --format line -o - {flags}")), digits);
    }
}

#[test]
fn a_folder_keeps_the_choices_that_a_later_command_leaves_open() {
    let folder = Folder::new();
    for (at, (common, chosen, other)) in [
        ("-c 4", "--uniform --first-digit 2", "--uniform=false"),
        ("--splits train=2,test=2", "--uniform=false", "--first-digit any"),
        ("puzzles -c 4 --clues 22", "--search=false --share-solutions", "--search"),
    ]
    .into_iter()
    .enumerate()
    {
        let line = |name: &str, flags: &str| {
            format!("{common} --seed 1 --parts 2 --format line -o {name}{at} {flags}")
        };
        folder.ok(&line("whole", chosen));
        folder.ok(&line("resumed", &format!("{chosen} --part 1")));
        folder.run(&line("resumed", other)).fails(&["another run"]);
        folder.ok(&line("resumed", ""));
        assert_eq!(
            folder.ok(&format!("solve resumed{at}")),
            folder.ok(&format!("solve whole{at}"))
        );
    }
}
