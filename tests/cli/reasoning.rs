//! Data that teaches reasoning: hints, traces, `--think` and chats.

use serde_json::{Value, json};

use super::*;

/// It has many solutions, but a plain search wanders for ever before it meets one.
const MAZE: &str =
    ".....6....59.....82....8....45........3........6..3.54...325..6..................";

fn rows(text: &str) -> Vec<Value> {
    text.lines().map(json).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn hints_alone_solve_a_puzzle_that_needs_removals() {
    let folder = Folder::new();
    for size in [6, 9, 12] {
        let make = format!("puzzles --size {size} --difficulty medium -c 1 --seed 1 --format line");
        let mut cells = folder.ok(&format!("{make} -o -")).trim_end().as_bytes().to_vec();
        let (solution, mut longest) =
            (folder.pipe(&format!("solve - --size {size}"), &cells).out, 0);
        while cells.contains(&b'.') {
            let hint =
                folder.pipe(&format!("explain - --size {size} --hint --format jsonl"), &cells);
            let hint = json(&hint.exits(0).out);
            let (last, removals) = hint["steps"].as_array().unwrap().split_last().unwrap();
            assert!(removals.iter().all(|step| step["place"] == json!([])));
            let [row, column, digit] = [0, 1, 2].map(|at| last["place"][0][at].as_u64().unwrap());
            cells[(size * (row - 1) + column - 1) as usize] = b"0123456789ABC"[digit as usize];
            longest = longest.max(removals.len());
        }
        assert_eq!(cells, solution.trim_end().as_bytes());
        assert!(longest > 0 || size == 9, "{size}");
    }
    let hint = folder.ok(&format!("explain {UNIQUE} --hint"));
    assert!(hint.lines().count() == 2 && !hint.contains(GRID), "{hint}");
    folder.run(&format!("explain {UNIQUE} --hint --steps 2")).fails(&["--hint", "--steps"]);
}

#[test]
fn text_json_pages_and_columns_have_the_same_steps_at_every_size() {
    let folder = Folder::new();
    for shape in ["--size 4", "--size 9", "--box 2x6", "--size 16"] {
        folder.ok(&format!(
            "puzzles {shape} -c 2 --seed 1 --columns puzzle,order,completion -o a.jsonl"
        ));
        folder.ok("explain a.jsonl -o steps.jsonl");
        let (words, page) = (
            folder.ok("explain a.jsonl --line-ending lf"),
            folder.ok("explain a.jsonl --format html"),
        );
        let (table, explained) = (rows(&folder.read("a.jsonl")), rows(&folder.read("steps.jsonl")));
        let mut count = 0;
        for (row, explained) in table.iter().zip(&explained) {
            let steps = explained["steps"].as_array().unwrap();
            let numbered =
                (1..).zip(steps).map(|(at, it)| format!("{at}. {}\n", text(&it["text"])));
            let numbered = String::from_iter(numbered);
            assert!(words.contains(&numbered));
            assert!(
                text(&row["completion"]).starts_with(&format!("<think>\n{numbered}</think>\n"))
            );
            let placed = steps.iter().flat_map(|step| step["place"].as_array().unwrap());
            let order = Vec::from_iter(placed.map(|it| format!("r{}c{}", it[0], it[1])));
            assert_eq!(row["order"], order.join(" "));
            assert_eq!(explained["se"].is_null(), shape != "--size 9");
            count += steps.len();
        }
        assert_eq!(page.matches("<div class=\"step\"><svg").count(), count);
        assert_eq!(folder.ok("solve steps.jsonl"), folder.ok("solve a.jsonl"));
    }
    folder.run("puzzles -c 1 --technique trial").fails(&["no known puzzle", "trial"]);
}

#[test]
fn a_completion_thinks_as_it_is_told_and_is_right() {
    let folder = Folder::new();
    for shape in ["--size 4", "--size 9", "--size 16 --clues 110"] {
        let make = |flags: &str| {
            let columns = "--columns puzzle,solution,trace,completion";
            folder.ok(&format!("puzzles {shape} -c 5 --seed 1 {columns} -o a.jsonl {flags}"));
            let report = json(&folder.ok("score a.jsonl --answer-column completion --json"));
            assert_eq!(report["accuracy"], 1.0);
            rows(&folder.read("a.jsonl"))
        };
        assert_eq!(make(""), make("--think steps"));
        for (traced, silent) in make("--think trace").iter().zip(make("--think none")) {
            let answer = format!("<answer>\n{}\n</answer>", text(&silent["solution"]));
            let thoughts = format!("<think>\n{}\n</think>\n", text(&traced["trace"]));
            assert_eq!(
                [&silent["completion"], &traced["completion"]],
                [&answer, &(thoughts + &answer)]
            );
        }
    }
    let usual = folder.ok("puzzles -c 1 --think none -o -");
    assert!(usual.starts_with("puzzle,solution,clues,difficulty,completion\n"));
    folder.run("puzzles -c 1 --think trace --columns puzzle").fails(&["--think", "completion"]);
    folder.run("puzzles -c 1 --think trace -o b.npy").fails(&["npy"]);
    folder.run("puzzles -c 1 --think aloud").fails(&["steps", "trace", "none"]);
    let lettered = "puzzles -c 1 --symbols ABCD --columns completion -o -";
    folder.run(lettered).fails(&["--think none"]);
    folder.ok(&format!("{lettered} --think none"));
}

#[test]
fn only_a_puzzle_with_a_solution_has_a_trace() {
    let (folder, input) = (Folder::new(), [UNIQUE, TWO, NONE, GRID].join("\n"));
    let table = folder.pipe("solve - --columns trace,guesses --format jsonl", &input).exits(1).out;
    let expected = [
        json!({"trace": "r1c1=1 r1c2=2 r1c3=3 r1c4=4", "guesses": 0}),
        json!({"trace": "r1c1?1 r1c2=2 r4c1=2 r4c2=1", "guesses": 1}),
        json!({"trace": null, "guesses": null}),
        json!({"trace": "", "guesses": 0}),
    ];
    assert_eq!(rows(&table), expected);

    // Of several solutions, the answer is the one that the trace reaches.
    let empty = ".".repeat(81);
    let reply = folder.ok(&format!("solve {empty} --columns completion --think trace"));
    assert!(reply.contains("r1c1?1 r1c2?2 r1c3?3") && reply.contains("<answer>\n123456789"));
}

#[test]
fn guesses_are_counted_sorted_and_worked_out_for_each_copy() {
    let folder = Folder::new();
    for size in [4, 9, 10] {
        folder.ok(&format!(
            "puzzles --size {size} -c 40 --seed 1 --columns puzzle,guesses,trace -o a.jsonl"
        ));
        let table = rows(&folder.read("a.jsonl"));
        let guesses = |row: &Value| row["guesses"].as_u64().unwrap();
        assert!(
            table.iter().all(|it| guesses(it) == text(&it["trace"]).matches('?').count() as u64)
        );

        let mut sorted = table.clone();
        sorted.sort_by_key(guesses);
        assert_eq!(rows(&folder.ok("convert a.jsonl --sort guesses --format jsonl")), sorted);
        let counts =
            &json(&folder.ok("stats a.jsonl --columns guesses --json"))["inputs"][0]["guesses"];
        for alike in sorted.chunk_by(|a, b| guesses(a) == guesses(b)) {
            assert_eq!(counts[guesses(&alike[0]).to_string()], alike.len());
        }
        folder.ok("convert a.jsonl --augment 2 --seed 1 --columns * -o b.jsonl");
        let again = folder.ok("grade b.jsonl --columns puzzle,guesses,trace --format jsonl");
        assert_eq!(folder.read("b.jsonl"), again);
    }
    let input = [NONE, TWO, UNIQUE].join("\n");
    let sorted = folder.pipe("convert - --sort guesses", input).exits(0).out;
    assert!(sorted.lines().eq([UNIQUE, TWO, NONE]));
}

#[test]
fn a_trace_is_never_taken_for_a_board() {
    let folder = Folder::new();
    for size in [4, 9, 10] {
        let make = format!("puzzles --size {size} -c 100 --seed 1");
        let puzzles = folder.ok(&format!("{make} --format line -o -"));
        for columns in
            ["puzzle,trace", "search=trace,guesses,moves=order,puzzle", "trace,puzzle --no-header"]
        {
            folder.ok(&format!("{make} --columns {columns} -o a.csv"));
            assert_eq!(folder.ok(&format!("convert a.csv --size {size}")), puzzles, "{columns}");
        }
    }
}

#[test]
fn a_trace_past_the_limit_is_refused_and_one_below_it_is_read_back() {
    let folder = Folder::new();
    folder.write("a.txt", [UNIQUE, MAZE].join("\n"));
    for command in [
        "solve a.txt --columns trace -o b.csv",
        "stats a.txt --columns guesses",
        "convert a.txt --sort guesses -o b.csv",
    ] {
        folder.run(command).fails(&["index 1", "100,000 events"]);
    }
    assert_eq!(folder.list(""), ["a.txt"]);

    let columns = "--columns puzzle,trace,completion --think trace";
    folder.ok(&format!("puzzles --size 16 --seed 1 --skip 10 -c 1 {columns} -o b.csv"));
    assert!(folder.bytes("b.csv").len() > 1 << 20);
    folder.ok("verify b.csv -c 1");
}

#[test]
fn messages_are_the_prompt_and_the_completion_as_a_chat() {
    let folder = Folder::new();
    for shape in ["--size 4", "--size 9", "--box 2x6"] {
        let make = format!(
            "puzzles {shape} -c 4 --seed 1 --think trace --board text --prompt \"{{puzzle}}\"\n"
        );
        let table =
            folder.ok(&format!("{make} --columns prompt,completion,messages --format jsonl -o -"));
        for row in rows(&table) {
            let [prompt, completion] = [&row["prompt"], &row["completion"]];
            let chat = json!([{"role": "user", "content": prompt}, {"role": "assistant", "content": completion}]);
            assert_eq!(row["messages"], chat);
        }
        let pairs =
            folder.ok(&format!("puzzles {shape} -c 4 --seed 1 --columns puzzle,solution -o -"));
        let chats = folder.ok(&format!("{make} --columns messages --format jsonl -o -"));
        for format in
            ["jsonl", "json"].into_iter().chain(cfg!(feature = "parquet").then_some("parquet"))
        {
            folder.ok(&format!("{make} --columns messages -o a.{format}"));
            assert_eq!(folder.ok(&format!("convert a.{format} --columns puzzle,solution")), pairs);
            assert_eq!(
                rows(&folder.ok(&format!("convert a.{format} --columns * --format jsonl")))[0]["messages"],
                rows(&chats)[0]["messages"]
            );
            assert_eq!(json(&folder.ok(&format!("score a.{format} --json")))["accuracy"], 1.0);
        }
    }
    let none = folder.run(&format!("solve {NONE} --columns messages --format jsonl")).exits(1);
    assert_eq!(none.out, "{\"messages\":null}\n");
    folder.run("puzzles -c 1 --columns messages").fails(&["messages", "jsonl or parquet"]);
}

#[test]
fn a_folder_keeps_what_it_thinks_with() {
    let folder = Folder::new();
    let make = "puzzles --size 6 --splits train=4,test=2 --seed 1 --columns puzzle,messages --format jsonl -o set";
    folder.ok(&format!("{make} --think trace"));
    assert!(folder.read("set/README.md").contains("--think trace"));
    let part = folder.read("set/test/part-00001.jsonl");
    fs::remove_file(folder.path("set/test/part-00001.jsonl")).unwrap();
    folder.run(&format!("{make} --think steps")).fails(&["think is \"trace\" there"]);
    folder.ok(make);
    assert_eq!(folder.read("set/test/part-00001.jsonl"), part);
    folder.ok("verify set -c 6");
}
