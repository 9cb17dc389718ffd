use std::fs;

use crate::{Folder, GRID, NONE, UNIQUE, json};

/// The header's dictionary and the data of an array.
fn array(folder: &Folder, name: &str) -> (String, Vec<u8>) {
    let bytes = folder.bytes(name);
    (String::from_utf8_lossy(&bytes[10..128]).trim().into(), bytes[128..].to_vec())
}

fn numbers(folder: &Folder, name: &str) -> Vec<i32> {
    let (header, data) = array(folder, name);
    let numbers = Vec::from_iter(data.as_chunks().0.iter().map(|&bytes| i32::from_le_bytes(bytes)));
    assert!(header.contains("'<i4'") && header.contains(&format!("({},)", numbers.len())));
    numbers
}

fn npy(descr: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

fn tokens_of(lines: &str) -> Vec<u8> {
    let cells = lines.bytes().filter(|byte| !byte.is_ascii_whitespace());
    cells.map(|byte| if byte == b'.' { 1 } else { byte - b'0' + 1 }).collect()
}

/// With the splits in `data`, and their conversion in `hrm`.
fn prepared() -> Folder {
    let folder = Folder::new();
    folder.ok("puzzles --splits train=3,test=5 --parts 2 --seed 1 --format csv -o data");
    folder.ok("convert data --format hrm --augment 700 --seed 2 -o hrm");
    folder
}

#[test]
fn the_folder_has_the_layout_and_augments_only_train() {
    let folder = prepared();
    assert_eq!(folder.list("hrm"), ["identifiers.json", "test", "train"]);
    assert_eq!(folder.read("hrm/identifiers.json"), r#"["<blank>"]"#);
    for (split, groups, each) in [("train", 3, 701), ("test", 5, 1)] {
        let file = |name: &str| format!("hrm/{split}/{name}");
        let rows = groups * each;
        assert_eq!(folder.list(&file("")).len(), 6);
        for (name, column) in [("all__inputs.npy", "puzzle"), ("all__labels.npy", "solution")] {
            let line = format!("convert data/{split} --columns {column} --format line");
            let [originals, copies] = ["", " --augment 700 --seed 2"]
                .map(|more| tokens_of(&folder.ok(&(line.clone() + more))));
            let pairs = originals.chunks(81).zip(copies.chunks(700 * 81));
            let expected =
                pairs.flat_map(|(first, rest)| [first, &rest[..(each - 1) * 81]].concat());
            let (header, data) = array(&folder, &file(name));
            assert!(header.contains("'|u1'") && header.contains(&format!("({rows}, 81)")));
            assert!(data.into_iter().eq(expected), "{split} {name}");
        }
        let starts = |step| Vec::from_iter((0..=rows as i32).step_by(step));
        assert_eq!(numbers(&folder, &file("all__puzzle_identifiers.npy")), vec![0; rows]);
        assert_eq!(numbers(&folder, &file("all__puzzle_indices.npy")), starts(1));
        assert_eq!(numbers(&folder, &file("all__group_indices.npy")), starts(each));
        let expected = serde_json::json!({
            "pad_id": 0, "ignore_label_id": 0, "blank_identifier_id": 0, "vocab_size": 11, "seq_len": 81,
            "num_puzzle_identifiers": 1, "total_groups": groups, "total_puzzles": groups,
            "mean_puzzle_examples": 1.0, "sets": ["all"],
        });
        assert_eq!(json(&folder.read(&file("dataset.json"))), expected);
    }
}

#[test]
fn each_input_keeps_its_split_unless_shares_are_given() {
    let folder = prepared();
    folder.ok("puzzles --splits test=2,valid=4 --seed 3 --format jsonl -o more");
    folder.write("one.txt", UNIQUE);
    let splits = |line: &str| {
        let _ = fs::remove_dir_all(folder.path("out"));
        let run = folder.run(&format!("convert {line} --format hrm --json -o out")).exits(0);
        json(&run.err)["splits"].to_string()
    };
    assert_eq!(splits("one.txt"), r#"{"train":1}"#);
    assert_eq!(splits("data/test"), r#"{"test":5}"#);
    assert_eq!(splits("hrm/test data --dedupe exact"), r#"{"test":5,"train":3}"#);
    assert_eq!(splits("more one.txt data --augment 1"), r#"{"test":7,"train":8,"valid":4}"#);
    assert_eq!(folder.ok("convert out/test"), folder.ok("convert more/test data/test"));

    let shared = json(&splits("data more --splits train=50%,b=50% --augment 9 --seed 1"));
    assert_eq!(shared["train"].as_u64().unwrap() / 10 + shared["b"].as_u64().unwrap(), 14);
}

#[test]
fn the_folder_appears_whole_or_not_at_all() {
    let folder = prepared();
    folder.write("cut.txt", format!("{UNIQUE}\n{}", &UNIQUE[1..]));
    let before = (folder.list(""), folder.bytes("hrm/test/all__inputs.npy"));
    let cases: [(&str, &[&str]); _] = [
        ("convert data cut.txt --format hrm -o out", &["cut.txt:2"]),
        ("convert data --exclude data/test --format hrm -o out", &["split test gets no record"]),
        ("convert data/test --augment 2 --format hrm -o out", &["only the split train"]),
        ("convert data --augment 1G --format hrm -o out", &["3000000003 rows"]),
        ("convert data --format hrm -o hrm", &["not empty"]),
        ("convert data --format hrm", &["-o a folder"]),
        ("convert data --format hrm --columns puzzle -o out", &["puzzle and the solution"]),
        ("convert data --format hrm --compression gzip -o out", &["cannot be compressed"]),
        ("puzzles -c 1 --format hrm -o out", &["only convert"]),
        ("puzzles --splits train=1 --format hrm -o out", &["only convert"]),
        ("solve data --format hrm -o out", &["only convert"]),
        ("score hrm/test data/test -o hrm/test/all__inputs.npy --format csv", &["is inside"]),
    ];
    for (line, words) in cases {
        folder.run(line).fails(words);
        assert_eq!((folder.list(""), folder.bytes("hrm/test/all__inputs.npy")), before, "{line}");
    }
}

#[test]
fn a_puzzle_without_a_solution_is_left_out_of_every_array() {
    let folder = Folder::new();
    folder.write("a.txt", format!("{NONE}\n{UNIQUE}\n"));
    let run = folder.run("convert a.txt --format hrm --augment 2 -o hrm").exits(1);
    assert!(run.err.contains("a.txt:1: none: no solution, so it is left out"), "{}", run.err);
    assert_eq!(numbers(&folder, "hrm/train/all__group_indices.npy"), [0, 3]);
    assert_eq!(array(&folder, "hrm/train/all__labels.npy").1[..81], tokens_of(GRID));
}

#[test]
fn every_command_reads_the_folder_and_its_splits() {
    let folder = prepared();
    for command in ["solve", "grade", "explain", "convert --columns puzzle,solution"] {
        let of = |input| folder.ok(&format!("{command} {input}"));
        assert_eq!(of("hrm/test"), of("data/test"));
    }
    folder.ok("verify hrm -c 2108");
    assert!(folder.ok("convert hrm/train hrm/test").ends_with(&folder.ok("convert data/test")));
    assert_eq!(
        folder.ok("convert data/train data/test --exclude hrm/train"),
        folder.ok("convert data/test")
    );
    let stats = json(&folder.ok("stats hrm --json"));
    assert_eq!([&stats["inputs"][0]["records"], &stats["inputs"][1]["records"]], [2103, 5]);

    // Sixteen boards of 4 x 4 have the shape of one 16 x 16.
    for (name, flags) in [("four", "--size 4 -c 16"), ("twelve", "--box 2x6 -c 2")] {
        let table = folder.ok(&format!("puzzles {flags} --columns puzzle,solution,box -o -"));
        folder.pipe(&format!("convert - --format hrm -o {name}"), &table).exits(0);
        assert_eq!(folder.ok(&format!("convert {name} --columns puzzle,solution,box")), table);
    }
}

#[test]
fn a_damaged_folder_is_refused_by_file() {
    let folder = prepared();
    let labels = "hrm/test/all__labels.npy";
    let (whole, data) = (folder.bytes(labels), array(&folder, labels).1);
    let cases = [
        (whole[..whole.len() - 1].to_vec(), "cut off"),
        (npy("|u1", "4, 81", &data[81..]), "has 4 rows"),
        (npy("|u1", "5, 9, 9", &data), "not (N, 81)"),
        (npy("|u1", "5, 81", &[&[0], &data[1..]].concat()), "not from 1 to 10"),
    ];
    for (bytes, cause) in cases {
        folder.write(labels, bytes);
        folder.run("verify hrm").fails(&["all__labels.npy", cause]);
    }
    folder.write("hrm/train/dataset.json", r#"{"seq_len": 900, "vocab_size": 6}"#);
    folder.run("solve hrm").fails(&["dataset.json", "no sudoku"]);
    fs::remove_file(folder.path("hrm/train/dataset.json")).unwrap();
    folder.run("solve hrm").fails(&["dataset.json"]);
}

#[test]
fn answers_to_the_folder_are_tokens_or_logits_with_padding() {
    let folder = prepared();
    let blank = array(&folder, "hrm/test/all__inputs.npy").1.iter().position(|&token| token == 1);
    let mut tokens = array(&folder, "hrm/test/all__labels.npy").1;
    tokens[blank.unwrap()] = 0;
    tokens.extend([0; 81].into_iter().chain([7; 2 * 81]));
    let wide = Vec::from_iter(tokens.iter().flat_map(|&token| i64::from(token).to_le_bytes()));
    let scores = |&token: &u8| (0..11).map(move |at| if at == token { -0.5f32 } else { -3.0 });
    let logits = Vec::from_iter(tokens.iter().flat_map(scores).flat_map(f32::to_le_bytes));
    folder.write("tokens.npy", npy("<i8", "8, 81", &wide));
    folder.write("logits.npy", npy("<f4", "8, 81, 11", &logits));
    let blanks = folder.ok("convert data/test").matches('.').count() as f64;
    for name in ["tokens.npy", "logits.npy"] {
        let card = json(&folder.run(&format!("score hrm/test {name} --json")).exits(1).out);
        assert_eq!([&card["puzzles"], &card["solved"], &card["unreadable"]], [5, 4, 0]);
        assert!((card["cell_accuracy"].as_f64().unwrap() * blanks - (blanks - 1.0)).abs() < 1e-9);
        folder.run(&format!("score hrm {name}")).fails(&["2108", "8 answers"]);
        folder.run(&format!("score data/test {name}")).fails(&[name, "offset of 1"]);
    }

    // Rows that differ are answers to other puzzles, and no padding.
    folder
        .write("more.npy", npy("|u1", "2103, 81", &array(&folder, "hrm/train/all__labels.npy").1));
    folder.run("score hrm/test more.npy").fails(&["2103 rows", "not padding"]);

    // Plain digits are never taken for tokens, nor tokens for digits.
    for answers in ["a.npy", "a.txt", "a.csv"] {
        folder.ok(&format!("solve hrm/test -o {answers}"));
        folder.ok(&format!("score hrm/test {answers}"));
    }
    folder.write("flat.npy", npy("|u1", "5, 81", &array(&folder, "a.npy").1));
    folder.run("score hrm/test flat.npy").fails(&["plain digits"]);
    for line in ["solve", "verify --keep-going"] {
        folder.run(&format!("{line} hrm/test/all__inputs.npy")).fails(&["offset of 1"]);
    }
}
