//! JSON, boards over several lines, prompts and completions.

use std::fs;

use crate::{Folder, GRID, NONE, SUDOKU, TWO, UNIQUE, json};

fn objects(lines: &str) -> serde_json::Value {
    lines.lines().map(json).collect()
}

#[test]
fn json_is_the_list_of_the_objects_of_json_lines() {
    let folder = Folder::new();
    folder.write("a.txt", format!("{UNIQUE}\n{TWO}\n"));
    let lines = [
        "-c 7000 --seed 1",
        "puzzles -c 70 --seed 1",
        "solve a.txt",
        "unrank 5",
        "solve --all a.txt",
    ];
    for line in lines.into_iter().chain([&*format!("explain {UNIQUE}")]) {
        folder.ok(&format!("{line} -o a.json"));
        assert_eq!(
            json(&folder.read("a.json")),
            objects(&folder.ok(&format!("{line} --format jsonl -o -")))
        );
    }
    assert_eq!(folder.ok("convert a.txt --difficulty hard --format json"), "[]\n");
    assert_eq!(
        folder.ok("convert a.txt --columns clues --format json --line-ending crlf"),
        "[\r\n{\"clues\":77},\r\n{\"clues\":77}\r\n]\r\n"
    );
    folder.ok("-c 7000 --seed 1 -o a.json.gz");
    folder.ok("verify a.json.gz -c 7000");
}

#[test]
fn a_board_in_a_table_is_spelled_as_its_format_is() {
    let folder = Folder::new();
    for size in [4, 9, 16] {
        let made = format!("puzzles -c 1 --seed 1 --size {size} --columns puzzle -o -");
        let plain = |format| folder.ok(&format!("{made} --format {format} --line-ending lf"));
        let line = plain("line");
        let rows = line.trim().as_bytes().chunks(size).map(|row| str::from_utf8(row).unwrap());
        let rows = Vec::from_iter(rows).join("\n");
        for (style, text) in [("rows", rows), ("text", plain("text")), ("pretty", plain("pretty"))]
        {
            let table = |format| folder.ok(&format!("{made} --board {style} --format {format}"));
            assert_eq!(json(&table("jsonl --line-ending crlf"))["puzzle"], text.trim_end());
            if style != "pretty" {
                assert_eq!(table("csv --no-header"), format!("\"{}\"\n", text.trim_end()));
            }
        }
    }
}

#[test]
fn every_such_table_is_read_back_and_its_completions_are_right() {
    let folder = Folder::new();
    for size in [4, 9, 12] {
        let made = format!("puzzles -c 3 --seed 1 --size {size}");
        folder.ok(&format!("{made} --columns puzzle,solution -o plain.csv"));
        for style in ["line", "rows", "text", "pretty"] {
            let tables = [
                "--columns prompt,completion -o a.csv",
                "--columns prompt,completion -o a.json",
                "--columns completion,puzzle --no-header -o a.csv",
                "--columns puzzle,solution -o a.jsonl",
            ];
            let is_refused = |table: &&str| style == "pretty" && table.contains("puzzle --no");
            for table in tables.into_iter().filter(|table| !is_refused(table)) {
                folder.ok(&format!("{made} --board {style} {table}"));
                let name = table.rsplit(' ').next().unwrap();
                let read =
                    folder.ok(&format!("convert {name} --size {size} --columns puzzle,solution"));
                assert_eq!(read, folder.read("plain.csv"), "{size} {style} {table}");
                folder.ok(&format!("score plain.csv {name}"));
            }
        }
    }
}

#[test]
fn a_completion_has_the_steps_of_its_own_puzzle_and_a_right_solution() {
    let folder = Folder::new();
    let wrong = GRID.replace('1', "2");
    folder.write("a.csv", format!("puzzle,solution\n{UNIQUE},{wrong}\n{TWO},\n{NONE},\n"));
    let run = folder.run("convert a.csv --columns completion --format jsonl").exits(1);
    let rows = objects(&run.out);
    let explained = folder.ok(&format!("explain {UNIQUE} --line-ending lf"));
    let steps = &explained[explained.find("1. ").unwrap()..explained.find("SE ").unwrap()];
    assert_eq!(
        rows[0]["completion"],
        format!("<think>\n{steps}</think>\n<answer>\n{GRID}\n</answer>")
    );
    assert!(rows[1]["completion"].as_str().unwrap().starts_with("<answer>\n"));
    assert!(rows[2]["completion"].is_null() && run.err.contains("a.csv:4: none"));

    folder.ok("puzzles -c 2 --seed 1 -o b.csv");
    let table = "--columns puzzle,completion --format jsonl";
    for change in ["--augment 2 --seed 1", "--canonical", "--clues 40 --seed 1"] {
        let changed = folder.ok(&format!("convert b.csv {change} {table}"));
        assert_eq!(folder.pipe(&format!("grade - {table}"), &changed).exits(0).out, changed);
    }
}

#[test]
fn the_hardest_completions_leave_out_their_chains_and_stay_readable() {
    let folder = Folder::new();
    let monster =
        "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1";
    folder.ok(&format!("convert {monster} --columns prompt,completion -o a.csv"));
    let text = folder.read("a.csv");
    assert!(text.contains("nested-chains") && text.contains("a contradiction follows"));
    assert!(text.len() < 32 << 10 && !text.contains("(1)"));
    folder.ok("score a.csv a.csv");
}

#[test]
fn a_prompt_and_a_title_stay_text() {
    let folder = Folder::new();
    let prompt = "Löse \"{puzzle}\",\n\\n {other} {puzzle}";
    let convert = |flags: &[&str]| {
        folder.execute(SUDOKU, ["convert", UNIQUE].into_iter().chain(flags.iter().copied()), b"")
    };
    let filled = prompt.replace("{puzzle}", UNIQUE);
    assert_eq!(json(&convert(&["--prompt", prompt, "--format", "jsonl"]).out)["prompt"], filled);
    let csv = format!("puzzle,prompt\n{UNIQUE},\"{}\"\n", filled.replace('"', "\"\""));
    assert_eq!(convert(&["--prompt", prompt]).out, csv);
    convert(&["--prompt", "=cmd|{puzzle}"]).fails(&["formula"]);

    let page = convert(&["--title", "- </title><b>A & B", "--format", "html"]).exits(0).out;
    let escaped = "- &lt;/title&gt;&lt;b&gt;A &amp; B";
    assert!(page.contains(&format!("<title>{escaped}</title>")));
    assert!(page.contains(&format!("<h1>{escaped}</h1>")));
    assert!(!convert(&["--format", "html"]).out.contains("<h1>"));
}

#[test]
fn the_usual_prompt_fits_the_board() {
    let folder = Folder::new();
    let cases = [
        ("--size 4 --blank 0", ["4 x 4", "\"0\" is a blank", "from 1 to 4 once"]),
        ("--box 2x6", ["12 x 12", "2 rows and 6 columns", "1 to 9 and A to C once"]),
        ("--size 16 --board text", ["16 x 16", "4 rows and 4 columns", "from 1 to 16 once"]),
        ("--symbols abcd", ["4 x 4", "2 rows and 2 columns", "symbol of abcd once"]),
    ];
    for (flags, words) in cases {
        let row =
            json(&folder.ok(&format!("puzzles -c 1 {flags} --columns prompt --format jsonl -o -")));
        assert!(words.iter().all(|word| row["prompt"].as_str().unwrap().contains(word)), "{row}");
    }
}

#[test]
fn an_array_can_hold_the_puzzles_alone() {
    let folder = Folder::new();
    folder.ok("puzzles -c 5 --seed 1 --columns puzzle -o alone.npy");
    folder.ok("puzzles -c 5 --seed 1 -o a.csv");
    folder.ok("convert a.csv --columns puzzle -o converted.npy");
    assert_eq!(folder.bytes("alone.npy").len(), 128 + 5 * 81);
    assert_eq!(folder.bytes("alone.npy"), folder.bytes("converted.npy"));
}

#[test]
fn parts_keep_these_layouts() {
    let folder = Folder::new();
    let layouts = [
        "--format json",
        "--format csv --no-header",
        "--format csv --board rows --size 6 --no-header",
        "--format csv --columns puzzle,prompt,completion --prompt go:{puzzle}",
    ];
    for (at, layout) in layouts.into_iter().enumerate() {
        let line = format!("puzzles --splits a=4,b=2 --parts 2 --seed 1 {layout} -o {at}");
        folder.ok(&line);
        assert_eq!(json(&folder.read(&format!("{at}/manifest.json")))["format_version"], 3);
        folder.run(&format!("{line} --blank 0")).fails(&["another run"]);

        // The card's command makes the same bytes.
        let card = folder.read(&format!("{at}/README.md")).replace('\'', "");
        folder.ok(card.lines().find_map(|line| line.strip_prefix("sudoku ")).unwrap());
        let part = format!("a/{}", folder.list("dataset/a")[0]);
        assert_eq!(folder.read(&format!("dataset/{part}")), folder.read(&format!("{at}/{part}")));
        fs::remove_dir_all(folder.path("dataset")).unwrap();

        // Without checksums, a part is judged by its length.
        fs::remove_dir_all(folder.path(&format!("{at}/.checksums"))).unwrap();
        folder.ok(&format!("verify {at} -c 6"));
        let text = folder.read(&format!("{at}/{part}"));
        folder.write(&format!("{at}/{part}"), &text[..text.len() - 9]);
        folder.run(&line).fails(&["damaged"]);
    }
}

#[test]
fn a_long_table_that_is_nearly_all_in_quotes_is_still_a_table() {
    let folder = Folder::new();
    let make = "puzzles --size 10 -c 1200 --clues 50 --seed 3";
    folder.ok(&format!("{make} --columns prompt,completion --board text -o a.csv"));
    assert!(folder.bytes("a.csv").len() > 4 << 20);
    assert_eq!(folder.ok("convert a.csv"), folder.ok(&format!("{make} --format line -o -")));
}
