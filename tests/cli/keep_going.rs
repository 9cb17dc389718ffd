//! `--keep-going`: a bad row is lost, and nothing else.

use crate::{Folder, json};

const COUNT: usize = 8;

/// Of each form: what stands before the rows, a row with `P` and `S` for its boards, and the end.
const FORMS: [(&str, &str, &str); 7] = [
    ("", "P\n", ""),
    ("", "P,S\r\n", ""),
    ("id,quiz,answer\n", "7,P,S\n", ""),
    ("quiz;note\n", "\"P\";\"two\nlines\"\n", ""),
    ("", "{\"puzzle\": \"P\", \"solution\": \"S\"}\n", ""),
    ("[\n", "  {\"puzzle\": \"P\", \"solution\": \"S\"},\n", "]\n"),
    ("{\"set\": [\n", "  {\"puzzle\": \"P\"},\n", "]}\n"),
];

/// A puzzle and its solution for each row.
fn pairs(folder: &Folder, flags: &str) -> Vec<(String, String)> {
    let csv =
        folder.ok(&format!("puzzles -c {COUNT} --seed 1 --columns puzzle,solution -o - {flags}"));
    let pair = |line: &str| line.split_once(',').map(|(puzzle, grid)| (puzzle.into(), grid.into()));
    csv.lines().skip(1).filter_map(pair).collect()
}

/// Checks that just the rows at `lost` are unreadable, and that the others keep their index.
#[track_caller]
fn check(folder: &Folder, flags: &str, pairs: &[(String, String)], lost: &[usize]) {
    let text = String::from_utf8_lossy(&folder.bytes("a")).into_owned();
    let kept = (0..pairs.len()).filter(|at| !lost.contains(at));
    let expected = String::from_iter(kept.map(|at| format!("{at},{}\n", pairs[at].0)));
    let run = folder.run(&format!("convert a --keep-going --columns index,puzzle {flags}"));
    assert_eq!(run.out, format!("index,puzzle\n{expected}"), "{text}{}", run.err);
    assert_eq!(run.exits(1).err.matches(": unreadable: ").count(), lost.len(), "{text}");
}

#[test]
fn a_damaged_board_is_set_aside_in_every_form_and_place() {
    let folder = Folder::new();
    for flags in ["", "--size 6"] {
        let pairs = pairs(&folder, flags);
        for (head, row, tail) in FORMS {
            for lost in [&[0][..], &[1], &[2, 3, 4], &[0, 1, COUNT - 1]] {
                let row = |(at, (puzzle, grid)): (usize, &(String, String))| {
                    let damaged =
                        if at % 2 == 0 { puzzle[1..].into() } else { format!("q{}", &puzzle[1..]) };
                    row.replace('S', grid)
                        .replace('P', if lost.contains(&at) { &damaged } else { puzzle })
                };
                let rows = String::from_iter(pairs.iter().enumerate().map(row));
                folder.write("a", format!("{head}{rows}{tail}"));
                check(&folder, flags, &pairs, lost);
            }
        }
    }
}

#[test]
fn so_is_a_line_of_junk_or_one_that_is_cut_off() {
    let folder = Folder::new();
    let pairs = pairs(&folder, "");
    for (head, row, _) in [FORMS[0], FORMS[2], FORMS[4]] {
        let rows = Vec::from_iter(
            pairs.iter().map(|(puzzle, grid)| row.replace('S', grid).replace('P', puzzle)),
        );
        for at in [1, 2, 5, COUNT - 1] {
            for junk in ["oops", "NaN", &rows[at][..30], &rows[at][..60]] {
                let damaged = [rows[..at].concat(), format!("{junk}\n"), rows[at + 1..].concat()];
                folder.write("a", head.to_owned() + &damaged.concat());
                check(&folder, "", &pairs, &[at]);
            }
        }
    }
}

#[test]
fn an_array_goes_on_and_a_table_still_shows_its_size() {
    let folder = Folder::new();
    folder.ok(&format!("puzzles -c {COUNT} --seed 1 --format npy -o a"));
    let mut bytes = folder.bytes("a");
    let last_puzzle_but_one = bytes.len() - 4 * 81;
    bytes[last_puzzle_but_one] = 10;
    folder.write("a", bytes);
    check(&folder, "", &pairs(&folder, ""), &[COUNT - 2]);

    let small = pairs(&folder, "--size 4");
    let rows =
        String::from_iter(small[1..].iter().map(|(puzzle, grid)| format!("{puzzle},{grid}\n")));
    folder.write("a", format!("puzzle,solution\n1,2\n{rows}"));
    check(&folder, "", &small, &[0]);
    folder.write("a", rows);
    folder.run("verify a --keep-going").fails(&["--size 4"]);
}

#[test]
fn verify_and_stats_count_and_list_them() {
    let folder = Folder::new();
    let pairs = pairs(&folder, "");
    let bad = "1,2\n".repeat(30);
    folder.write("a.csv", format!("puzzle,solution\n{},{}\n{bad}", pairs[0].0, pairs[0].1));
    for command in ["verify", "stats", "convert"] {
        folder.run(&format!("{command} a.csv")).fails(&["a.csv:3", "--keep-going"]);
    }
    let report = json(&folder.run("verify a.csv --keep-going --json").exits(1).out);
    assert_eq!((&report["records"], &report["unreadable"]), (&1.into(), &30.into()));
    assert_eq!(
        (&report["faults"][0]["kind"], &report["faults"][0]["line"]),
        (&"unreadable".into(), &3.into())
    );

    let stats = folder.run("stats a.csv --keep-going --json").exits(1);
    assert_eq!(json(&stats.out)["inputs"][0]["unreadable"], 30);
    assert!(stats.err.starts_with("a.csv:3: unreadable") && stats.err.ends_with("and 10 more\n"));

    // Its bad rows would be gone for good.
    let before = folder.read("a.csv");
    assert!(
        folder.run("convert a.csv --keep-going -o a.csv").exits(1).err.contains("left as it was")
    );
    assert_eq!(folder.read("a.csv"), before);
}

#[test]
fn where_the_next_record_is_not_sure_it_is_still_an_error() {
    let folder = Folder::new();
    let pairs = pairs(&folder, "");
    let (puzzle, grid) = &pairs[0];
    let blocks = folder.ok("-c 3 --seed 1 -o -");
    let texts = [
        format!("quiz,note\n{puzzle},\"open\n{puzzle},more\n"),
        format!("{}{}", &blocks[..200], &blocks[202..]),
        format!("{puzzle}\n{grid}\n{}\n{grid}\n", &puzzle[1..]),
        format!("[{{\"puzzle\": \"{puzzle}\"}}, {{\"puzzle: 1}}, {{\"puzzle\": \"{puzzle}\"}}]"),
        "puzzle,solution\n1,2\n".into(),
    ];
    for text in texts {
        assert!(!folder.pipe("verify - --keep-going", text).exits(2).err.contains("would count"));
    }
}
