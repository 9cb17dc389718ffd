//! Other sizes than 9 x 9, from making them to scoring them.

use crate::{Folder, json};

const HEXADECIMAL: &str = "--symbols 0123456789ABCDEF";

#[test]
fn size_9_is_the_default_engine() {
    let folder = Folder::new();
    for line in ["-c 50 --seed 1 -o -", "puzzles -c 5 --seed 1 -o -"] {
        assert_eq!(folder.ok(&format!("{line} --size 9x9 --box 3x3")), folder.ok(line));
    }
}

#[test]
fn every_format_reads_back_with_any_box_and_symbols() {
    let folder = Folder::new();
    let mut formats = vec!["text", "line", "pretty", "csv", "jsonl", "npy"];
    formats.extend(cfg!(feature = "parquet").then_some("parquet"));
    for flags in
        ["--size 4", "--box 3x2", "--size 10", HEXADECIMAL, "--symbols ABCDEFGHI", "--size 25"]
    {
        for kind in ["-c 3", "puzzles -c 3 --difficulty easy"] {
            let make = format!("{kind} --seed 1 {flags}");
            let lines = folder.ok(&format!("{make} --format line -o -"));
            assert_eq!(lines.lines().count(), 3);
            for format in &formats {
                folder.ok(&format!("{make} --format {format} -o made"));
                let read =
                    folder.ok(&format!("convert made {flags} --columns puzzle --format line"));
                assert_eq!(read, lines, "{make} as {format}");
                folder.ok(&format!("verify made {flags} -c 3"));
            }
        }
    }
}

#[test]
fn our_tables_and_folders_keep_their_size_and_box() {
    let folder = Folder::new();
    let mut outputs = vec![
        "a.csv",
        "a.jsonl",
        "b --parts 1 --format npy",
        "a.csv.gz",
        "lines --parts 2 --format text",
    ];
    outputs.extend(cfg!(feature = "parquet").then_some("a.parquet"));
    let make = "puzzles --box 2x6 -c 4 --seed 1";
    let solutions = folder.ok(&format!("{make} --columns solution --format csv -o -"));
    for output in outputs {
        folder.ok(&format!("{make} -o {output}"));
        let name = output.split(' ').next().unwrap();
        let solved = folder.ok(&format!("solve {name}"));
        assert!(solved.lines().count() == 4 && solved.lines().all(|grid| solutions.contains(grid)));
        folder.ok(&format!("verify {name} --size 12"));
        folder.run(&format!("solve {name} --box 6x2")).fails(&["boxes of 2 x 6"]);
    }
    let manifest = json(&folder.read("lines/manifest.json"));
    assert_eq!((&manifest["format_version"], &manifest["box"]), (&3.into(), &"2x6".into()));
    folder.run("puzzles --size 12 -c 4 --seed 1 -o lines --parts 2 --format text").fails(&["box"]);
}

#[test]
fn loose_text_needs_its_size_and_the_error_names_it() {
    let folder = Folder::new();
    for side in [4, 6, 12, 16, 25] {
        for format in ["line", "text", "pretty"] {
            folder.ok(&format!("-c 2 --seed 1 --size {side} --format {format} -o a.txt"));
            let text = folder.read("a.txt");
            let advice = format!("--size {side}");
            assert!(!folder.run("solve a.txt").fails(&[&advice]).err.contains("mend"));
            folder.pipe("verify -", text).fails(&[&advice]);
        }
    }
    // A large board is no title, even among those of 9 x 9.
    let large = folder.ok("-c 1 --seed 1 --size 16 --format line -o -");
    folder.pipe("solve -", format!("{0}\n{large}{0}\n", crate::UNIQUE)).fails(&[":2:"]);
}

#[test]
fn solving_counting_and_listing_agree() {
    let folder = Folder::new();
    folder.write("a.txt", "...3..4114..3...\n................\n11..............\n");
    let solved = folder.run("solve a.txt --size 4").exits(1).out;
    let lines = Vec::from_iter(solved.lines());
    assert!(
        lines[0] == "4123234114323214" && lines[1].ends_with(" multiple") && lines[2] == "none"
    );
    assert_eq!(folder.run("solve a.txt --size 4 --count").out, "1\n288\n0\n");

    let sorted = |text: String| {
        let mut grids = Vec::from_iter(text.split_whitespace().map(String::from));
        grids.sort();
        grids
    };
    let listed = sorted(folder.ok("solve ................ --size 4 --all"));
    assert_eq!(listed, sorted(folder.ok("--size 4 -c 288 --format line -o -")));
    folder.run("--size 4 -c 289").fails(&["288 distinct grids"]);
}

#[test]
fn conversions_and_scores_work_at_16() {
    let folder = Folder::new();
    folder.ok("puzzles --size 16 -c 6 --difficulty easy,medium --balance --seed 1 -o a.csv");
    assert_eq!(
        folder.ok("grade a.csv --columns puzzle,solution,clues,difficulty"),
        folder.read("a.csv")
    );

    let report =
        json(&folder.run("convert a.csv a.csv --dedupe exact --augment 3 --clues 150 --seed 1 --json -o b.npy").exits(0).err);
    assert_eq!((&report["duplicates"], &report["written"]), (&6.into(), &18.into()));
    folder.ok("verify b.npy -c 18");
    assert_eq!(folder.ok("grade b.npy --columns clues"), format!("clues\n{}", "150\n".repeat(18)));
    folder.run("verify a.csv a.csv").exits(1);

    let grids = folder.ok("solve a.csv --format text --line-ending lf");
    let reply = |(at, grid): (usize, &str)| {
        let text =
            if at == 2 { "I give up.".into() } else { format!("Step 1: I got\n{grid}\nDone.") };
        format!("{}\n", serde_json::json!({ "response": text }))
    };
    folder.write(
        "replies.jsonl",
        String::from_iter(grids.split_terminator("\n\n").enumerate().map(reply)),
    );
    let card = json(&folder.run("score a.csv replies.jsonl --json").exits(1).out);
    assert_eq!((&card["solved"], &card["unreadable"]), (&5.into(), &1.into()));
}

#[test]
fn what_is_only_for_9_is_refused_by_name() {
    let folder = Folder::new();
    folder.ok("puzzles --size 6 -c 2 --seed 1 -o a.csv");
    let cases = [
        ("puzzles --size 6 -c 1 --se 3", "--se"),
        ("puzzles --size 6 -c 1 --technique x-wing", "--technique"),
        ("puzzles --size 6 -c 1 --hardest", "--hardest"),
        ("puzzles --size 6 -c 1 --columns technique", "technique"),
        ("grade a.csv --columns se", "se"),
        ("rank a.csv", "rank"),
        ("convert a.csv --canonical", "canonical"),
        ("convert a.csv --dedupe symmetry", "canonical"),
        ("convert a.csv --exclude a.csv --exclude-by class", "excluding"),
        ("verify a.csv --up-to-symmetry", "symmetry"),
    ];
    for (line, name) in cases {
        folder.run(line).fails(&[name, "only for 9 x 9, not for 6 x 6"]);
    }
    assert_eq!(folder.list(""), ["a.csv"]);
}

#[test]
fn an_impossible_request_names_its_cause() {
    let folder = Folder::new();
    let cases = [
        ("-c 1 --size 7", "the sizes are 4, 6, 8"),
        ("-c 1 --size 16x9", "such as 16 or 16x16"),
        ("-c 1 --size 12 --box 2x5", "gives size 10, not 12"),
        ("-c 1 --box 1x4", "at least 2 x 2"),
        ("-c 1 --size 4 --first-digit 5", "1 to 4"),
        ("-c 1 --size 16 --symbols 0123", "needs 16 symbols"),
        ("puzzles -c 1 --symbols 0123 --blank 0", "one of the symbols"),
        ("puzzles -c 1 --size 4 --difficulty hard", "is easy"),
        ("puzzles -c 1 --size 16 --difficulty extreme", "up to size 12"),
        ("puzzles -c 1 --size 6 --clues 7", "fewer than 8"),
        ("puzzles -c 1 --size 6 --clues 37", "at most 36"),
        ("puzzles -c 1 --size 6 --clues 13 --symmetry rotate180", "multiple of 2"),
        ("puzzles -c 1 --size 16 --clues 40 --effort 0.0001", "with 40 clues at position 0"),
    ];
    for (line, cause) in cases {
        folder.run(line).fails(&[cause]);
    }
    assert!(folder.list("").is_empty());
}

#[test]
fn too_many_clues_for_the_difficulty_are_refused_at_once() {
    let folder = Folder::new();
    for flags in [
        "--size 16 --clues 255 --difficulty hard",
        "--size 6 --clues 35 --difficulty hard",
        "--size 6 --clues 31 --difficulty medium,expert --parts 2 -o run",
        "--size 25 --clues 620..625 --balance",
        "--size 6 --clues 10..35 --difficulty hard",
    ] {
        let run = folder.run(&format!("puzzles -c 99 {flags}")).fails(&["out of reach"]);
        assert!(!run.err.contains("--parts") && folder.list("").is_empty(), "{flags}");
    }
    folder.ok("puzzles -c 9 --size 6 --clues 35 --difficulty easy,hard");
}

#[test]
fn digits_that_outnumber_their_cells_stall_no_command() {
    let folder = Folder::new();
    for (edge, digits) in [(4, 3), (4, 4), (5, 3), (5, 5)] {
        let side = edge * edge;
        let mut cells = vec![0; side * side];
        // In the top row, the digits are barred from all but the first box, which has one cell too few.
        (digits - 1..edge).for_each(|column| cells[column] = side - column);
        for (digit, stack) in (0..digits).flat_map(|digit| (1..edge).map(move |at| (digit, at))) {
            let row = 1 + (digit + stack) % (edge - 1);
            cells[row * side + stack * edge + digit] = digit + 1;
        }
        let text = String::from_iter(
            cells.iter().map(|&cell| char::from(b".123456789ABCDEFGHIJKLMNOP"[cell])),
        );
        let run = |command| folder.pipe(&format!("{command} - --size {side}"), &text).exits(1);
        assert_eq!(run("solve").out.trim(), "none");
        assert_eq!(json(&run("verify --json").out)["unsolvable"], 1);
    }
}
