//! A score is true or there is none, and a file is read as it was meant or refused, at every size.

use serde_json::json;

use crate::{Folder, json};

/// Four puzzles of a size in the file `p.csv`, with their solutions and with replies of which two are right.
struct Exam {
    folder: Folder,
    rows: Vec<[String; 3]>,
}

impl Exam {
    fn of_each_size() -> impl Iterator<Item = Self> {
        [4, 9, 16].into_iter().map(|size| {
            let folder = Folder::new();
            folder.ok(&format!(
                "puzzles -c 4 --seed 1 --size {size} --columns puzzle,solution -o p.csv"
            ));
            let text = folder.read("p.csv");
            let pairs = Vec::from_iter(text.lines().skip(1).filter_map(|it| it.split_once(',')));
            let row = |at: usize| [pairs[at].0, pairs[at].1, pairs[at % 2].1].map(String::from);
            Self { rows: (0..4).map(row).collect(), folder }
        })
    }

    /// Writes the file `a`. In `row`, `<P>`, `<K>` and `<R>` stand for the puzzle, the key and the reply.
    fn write(&self, head: &str, row: &str) -> &Self {
        let line = |[p, k, r]: &[String; 3]| {
            row.replace("<P>", p).replace("<K>", k).replace("<R>", r) + "\n"
        };
        self.folder.write("a", head.to_owned() + &String::from_iter(self.rows.iter().map(line)));
        self
    }

    #[track_caller]
    fn solved(&self, inputs: &str) -> serde_json::Value {
        let run = self.folder.run(&format!("score {inputs} --json"));
        assert!(run.out.starts_with('{'), "{}{}", run.err, self.folder.read("a"));
        json(&run.out)["solved"].clone()
    }

    #[track_caller]
    fn refuses(&self, line: &str, words: &[&str]) {
        self.folder.run(line).fails(words);
    }
}

#[test]
fn the_key_is_never_scored() {
    for exam in Exam::of_each_size() {
        for names in [
            "solution,predicted_label",
            "label,pred_label",
            "solution,qwen3_thinking",
            "original_solution,answer",
        ] {
            exam.write(&format!("puzzle,{names}\n"), "<P>,<K>,<R>");
            let is_plain = names.contains("label");
            match is_plain {
                true => assert_eq!(exam.solved("a a"), 2),
                false => exam.refuses("score a a", &["several columns", "--answer-column"]),
            }
            let column = names.split_once(',').unwrap().1;
            assert_eq!(exam.solved(&format!("a a --answer-column {column}")), 2);
        }
        exam.write("question,answer,gpt4\n", "<P>,<K>,I give up")
            .refuses("score a a", &["\"gpt4\""]);
        exam.write("question,answer,gpt4\n", "<P>,<K>,").refuses("score a a", &["\"gpt4\""]);
        exam.write("", "<R>,<K>").refuses("score p.csv a", &["--answer-column"]);
        assert_eq!(exam.solved("p.csv a --answer-column 1"), 2);
        exam.write("", "got <R> expected <K>").refuses("score p.csv a", &["a:3", "two grids"]);
    }
}

#[test]
fn the_puzzle_is_the_one_board_with_blanks() {
    for exam in Exam::of_each_size() {
        let row = |prompt: &str| json!({"prompt": prompt, "response": "<R>"}).to_string();
        for prompt in [
            "Solve <P>.",
            "<puzzle><P></puzzle>",
            "Solve <P>, and reply as in <answer><K></answer>",
        ] {
            assert_eq!(exam.write("", &row(prompt)).solved("a a"), 2, "{prompt}");
        }
        exam.write("", &row("Solve the next one")).refuses("score a a", &["a:1", "prompt"]);
        let other = format!("As {} was, solve <P>", exam.rows[0][0]);
        exam.write("", &row(&other)).refuses("score a a", &["a:2", "several puzzles"]);
        exam.write("id,output\n", "7,<K>").refuses("score a a", &["--puzzle-column"]);
    }
}

#[test]
fn answers_beside_their_puzzles_are_paired_by_them() {
    for mut exam in Exam::of_each_size() {
        exam.rows.reverse();
        for (head, row) in [
            ("puzzle,reply\n", "<P>,<R>"),
            ("", "<P> -> <R>"),
            ("", r#"{"input":"Solve <P>","output":"<R>"}"#),
        ] {
            assert_eq!(exam.write(head, row).solved("p.csv a"), 2, "{row}");
        }
        exam.rows[0] = exam.rows[1].clone();
        exam.write("puzzle,reply\n", "<P>,<R>").refuses("score p.csv a", &["no answer to"]);
    }
}

#[test]
fn damaged_rules_are_refused() {
    for exam in Exam::of_each_size() {
        for (name, rules) in [
            ("cages", json!([{"sum": 3}])),
            ("regions", json!("AABB")),
            ("variant", json!("thermo")),
        ] {
            exam.write("", &json!({"puzzle": "<P>", "reply": "<K>", name: rules}).to_string());
            for line in ["score a a", "solve a"] {
                exam.refuses(line, &["a:1", name.trim_end_matches('s')]);
            }
        }
        let apart = json!({"columns": ["puzzle", "cages"], "data": [[exam.rows[0][0], "A=3"]]});
        exam.folder.write("a", apart.to_string());
        exam.refuses("solve a", &["a cage is such as"]);
        assert_eq!(exam.write("puzzle,reply,variant,cages\n", "<P>,<R>,classic,").solved("a a"), 2);
    }
}

#[test]
fn symbols_that_start_at_0_must_be_given() {
    let folder = Folder::new();
    for symbols in ["0123", "012345678", "0123456789ABCDEF"] {
        let flag = format!("--symbols {symbols}");
        for (make, format) in [("", "csv"), ("", "jsonl"), ("", "line"), ("puzzles", "csv")] {
            folder.ok(format!("{make} -c 20 --seed 1 {flag} --format {format} -o a").trim());
            folder.run(&format!("verify a --size {}", symbols.len())).fails(&[&flag]);
            folder.ok(&format!("verify a {flag}"));
        }
    }
}

#[test]
fn files_as_people_have_them_give_their_puzzles() {
    for exam in Exam::of_each_size() {
        let side = exam.rows[0][0].len().isqrt();
        let keys = String::from_iter(exam.rows.iter().map(|row| format!("{}\n", row[1])));
        let solves = |text: String| {
            exam.folder.write("a", &text);
            assert!(exam.folder.ok(&format!("solve a --size {side}")) == keys, "{text:.999}");
        };
        let each = |write: &dyn Fn(&str) -> String| {
            String::from_iter(exam.rows.iter().map(|row| write(&row[0])))
        };
        let cells = |row: &[u8], blank: &str, between| {
            let word =
                |&cell| char::from(cell).to_digit(36).map_or(blank.into(), |it| it.to_string());
            Vec::from_iter(row.iter().map(word)).join(between)
        };
        let block = |puzzle: &str, row: &dyn Fn(usize, &[u8]) -> String| {
            String::from_iter(
                puzzle.as_bytes().chunks(side).enumerate().map(|(at, it)| row(at, it) + "\n"),
            ) + "\n"
        };
        solves(
            "id,puzzle\n".to_owned()
                + &each(&|it| format!("7,\"[{}]\"\n", cells(it.as_bytes(), "None", ", "))),
        );
        solves(each(&|it| format!("{{\"time\":1704103200000000,\"board\":\"{it}\"}}\n")));
        solves(each(&|it| {
            block(it, &|at, row| format!("Row {}: {}", at + 1, cells(row, ".", " ")))
        }));
        solves(each(&|it| {
            let boxes = |row: &[u8]| {
                String::from_iter(
                    row.chunks(side.isqrt()).map(|it| format!("|{}", String::from_utf8_lossy(it))),
                )
            };
            block(it, &|_, row| boxes(row).replace('.', " ") + "|")
        }));
        let puzzles = Vec::from_iter(exam.rows.iter().map(|row| &row[0]));
        solves(json!({"example": puzzles[1], "puzzles": puzzles}).to_string());
        let columns = "--columns prompt,completion,puzzle --prompt Solve:{puzzle}.";
        exam.folder.ok(&format!("convert p.csv {columns} -o own.jsonl"));
        solves(exam.folder.read("own.jsonl"));
    }
}

#[test]
fn json_keeps_its_box_and_the_size_of_a_long_list() {
    let folder = Folder::new();
    let made = json(&folder.ok("puzzles -c 2 --seed 1 --box 3x2 --format json -o -"));
    let column = |name: &str| json!({"0": made[0][name], "1": made[1][name]});
    folder.write("a", json!({"puzzle": column("puzzle"), "box": column("box")}).to_string());
    assert!(folder.ok("convert a --columns puzzle --format csv").contains(",3x2\n"));
    let grids = folder.ok("-c 2500 --size 16 --uniform=false --format json -o -");
    folder.write("a", format!("{{\"name\": \"large\", \"data\": {grids}}}"));
    assert_eq!(json(&folder.ok("verify a --json"))["grids"], 2500);
}

#[test]
fn an_error_names_its_cause() {
    let folder = Folder::new();
    let [puzzle, grid] = ["0310200404001043", "4312213434211243"];
    let large = folder.ok("puzzles -c 1 --seed 1 --columns puzzle,solution --no-header -o -");
    for (rows, cause) in [
        (format!("{puzzle},{grid}\n{large}"), "this board is 9 x 9, not 4 x 4"),
        (format!("{},{grid}\n", &puzzle[1..]), "dropped the leading zeros"),
        (format!("{puzzle},{}0\n", &grid[..15]), "the 16th digit"),
        (format!("{puzzle},4.31221E+15\n"), "a spreadsheet"),
    ] {
        folder.pipe("solve -", format!("puzzle,solution\n{rows}")).fails(&[cause]);
    }
    folder.pipe("solve -", format!("{large}{puzzle}\n")).fails(&["this board is 4 x 4, not 9 x 9"]);
    let wide = Vec::from_iter(large.encode_utf16().flat_map(u16::to_le_bytes));
    folder.pipe("solve -", wide).fails(&["UTF-16", "save it as text in UTF-8"]);
}

#[test]
fn a_file_of_many_rows_reads_alike_on_any_threads() {
    let folder = Folder::new();
    for format in ["csv", "jsonl", "json", "npy", "pretty"] {
        folder.ok(&format!("puzzles -c 3000 --clues 60 --seed 1 --format {format} -o a"));
        let expected = folder.ok("puzzles -c 3000 --clues 60 --seed 1 --format line -o -");
        for threads in [1, 4] {
            assert!(folder.ok(&format!("convert a -t {threads}")) == expected, "{format}");
        }
    }
}
