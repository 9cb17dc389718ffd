//! Scoring a real evaluation: one file of results, several samples, and groups.

use serde_json::{Value, json};

use crate::{Folder, GRID, NONE, TWO, UNIQUE, json};

/// For each puzzle, how many of its five samples are right.
const RIGHT: [usize; 3] = [0, 2, 5];

/// Each puzzle with its samples.
fn evaluation(folder: &Folder, flags: &str) -> Vec<(String, Vec<String>)> {
    let made = folder
        .ok(&format!("puzzles {flags} -c 3 --seed 1 --columns puzzle,solution --no-header -qo-"));
    let sampled = |(line, right): (&str, usize)| {
        let (puzzle, solution) = line.split_once(',').unwrap();
        let sample = |at| {
            if at < right { format!("<answer>{solution}</answer>") } else { "I give up".into() }
        };
        (puzzle.into(), (0..5).map(sample).collect())
    };
    made.lines().zip(RIGHT).map(sampled).collect()
}

fn lines(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| row.to_string() + "\n").collect()
}

/// The share of all choices of `k` samples that have a right one, as a mean over the puzzles.
fn pass_at(k: u32) -> f64 {
    let choices = || (0u32..32).filter(|chosen| chosen.count_ones() == k);
    let passes = |right: usize| choices().filter(|chosen| chosen % (1 << right) != 0).count();
    RIGHT.map(passes).iter().sum::<usize>() as f64 / (3 * choices().count()) as f64
}

#[test]
fn every_sample_is_an_answer_in_any_layout_and_at_every_size() {
    for flags in ["--size 4", "--size 9", "--size 16 --difficulty easy"] {
        let folder = Folder::new();
        let all = evaluation(&folder, flags);
        folder.write("puzzles", lines(all.iter().map(|it| json!({"puzzle": it.0}))));
        let listed = |shape: fn(&String) -> Value| {
            lines(all.iter().map(
                |it| json!({"puzzle": it.0, "responses": Vec::from_iter(it.1.iter().map(shape))}),
            ))
        };
        let row =
            |at: usize, sample: usize| json!({"puzzle": all[at].0, "reply": all[at].1[sample]});
        let printed = |(puzzle, all): &(String, Vec<String>)| {
            format!("{puzzle},\"['{}']\"\n", all.join("\\n', '"))
        };
        for results in [
            listed(|text| json!(text)),
            listed(|text| json!([{"role": "assistant", "content": text}])),
            listed(|text| json!({"finish": "stop", "text": text})),
            format!("puzzle,responses\n{}", String::from_iter(all.iter().map(printed))),
            lines((0..15).map(|at| row(at / 5, at % 5))),
            lines((0..15).map(|at| row(2 - at % 3, at / 3))),
        ] {
            for line in ["score - --json", "score puzzles - --json"] {
                let card = json(&folder.pipe(line, &results).exits(1).out);
                let counts =
                    ["puzzles", "answers", "solved", "unreadable"].map(|key| card[key].as_u64());
                assert_eq!(counts, [3, 15, 7, 8].map(Some), "{line} {results}");
                assert_eq!(card["accuracy"], 7.0 / 15.0);
                let passes = card["pass_at_k"].as_object().unwrap();
                assert!(passes.keys().eq(["1", "2", "4", "5"]));
                for (k, chance) in passes {
                    assert!((chance.as_f64().unwrap() - pass_at(k.parse().unwrap())).abs() < 1e-12);
                }
            }
        }
    }
}

#[test]
fn the_puzzle_with_the_fewest_answers_sets_the_largest_k() {
    let results = [(UNIQUE, vec![GRID; 4]), (TWO, vec![GRID, ""])];
    let results =
        lines(results.map(|(puzzle, replies)| json!({"puzzle": puzzle, "replies": replies})));
    let card = json(&Folder::new().pipe("score - --json --answer-column replies", results).out);
    assert_eq!(
        (&card["pass_at_k"], &card["accuracy"]),
        (&json!({"1": 0.75, "2": 1.0}), &json!(5.0 / 6.0))
    );
}

#[test]
fn a_key_beside_each_sample_is_not_scored_and_a_damaged_board_is_one_answer() {
    let sample = json!({"gold": GRID, "text": "no idea"});
    let rows = Vec::from_iter((0..8).map(|row| &GRID[9 * row..][..9]));
    let replies =
        [json!([sample, sample]), json!([sample]), json!(rows), json!(vec![1; 80]), json!([])];
    let results = lines(replies.map(|reply| json!({"puzzle": UNIQUE, "responses": reply})));
    for flag in ["", " --answer-column responses.text"] {
        let card =
            json(&Folder::new().pipe(&format!("score - --json{flag}"), &results).exits(1).out);
        assert_eq!([&card["answers"], &card["solved"]], [6, 0], "{flag}");
    }
}

#[test]
fn a_sample_with_two_possible_answers_needs_the_flag() {
    let sample = json!({"solution": GRID, "mine": "no idea", "model": "a"});
    let results = lines([json!({"puzzle": UNIQUE, "responses": [sample, sample]})]);
    let folder = Folder::new();
    folder.pipe("score -", &results).fails(&["\"responses.mine\"", "--answer-column"]);
    folder.pipe("score - --answer-column responses.mine", &results).exits(1);
    folder.pipe("score - --answer-column responses.solution", &results).exits(0);
}

#[test]
fn groups_come_from_either_file_or_from_a_field() {
    let folder = Folder::new();
    folder.write("puzzles.csv", format!("source,puzzle\nweb,{UNIQUE}\nbook,{TWO}\n"));
    let results = format!(
        "model,puzzle,reply\na,{UNIQUE},{GRID}\na,{TWO},{GRID}\nb,{TWO},no\n,{UNIQUE},no\nb,{TWO},{GRID}\n"
    );
    folder.write("results.csv", &results);
    let groups = |line: &str| {
        let card = json(&folder.run(&format!("score {line} --json")).exits(1).out);
        let figures = |(name, it): (&String, &Value)| {
            format!("{name}: {} {} {}", it["puzzles"], it["answers"], it["solved"])
        };
        Vec::from_iter(card["by"].as_object().unwrap().iter().map(figures))
    };
    assert_eq!(groups("results.csv --by model"), [": 1 1 0", "a: 2 2 2", "b: 1 2 1"]);
    assert_eq!(groups("puzzles.csv results.csv --by model"), groups("results.csv --by model"));
    assert_eq!(groups("puzzles.csv results.csv --by source"), ["book: 1 3 2", "web: 1 2 1"]);
    assert_eq!(groups("results.csv --by difficulty"), [": 1 3 2", "easy: 1 2 1"]);
    assert_eq!(groups("results.csv --by se"), [": 1 3 2", "1.0: 1 2 1"]);
    folder.run("score results.csv --by modle").fails(&["no column \"modle\""]);

    let report = folder.run("score results.csv --by model").out;
    assert!(report.contains("pass@2 100.0%") && report.contains("3 of 5 solved"), "{report}");
    let scored = results.lines().zip(["solved", "true", "true", "false", "false", "true"]);
    let scored = String::from_iter(scored.map(|(row, solved)| format!("{row},{solved}\n")));
    assert_eq!(folder.run("score results.csv --columns *,solved -o-").out, scored);
}

#[test]
fn one_file_must_have_both_the_puzzles_and_the_answers() {
    for text in [GRID.into(), UNIQUE.into(), format!("solution\n{GRID}\n")] {
        Folder::new().pipe("score -", text).fails(&["both a puzzle and an answer"]);
    }
}

#[test]
fn solving_gives_its_summary_as_json() {
    let text = [UNIQUE, TWO, NONE, UNIQUE].join("\n");
    for flag in ["", " --count", " --all"] {
        let summary =
            json(&Folder::new().pipe(&format!("solve - --json{flag}"), &text).exits(1).err);
        assert_eq!(
            ["count", "unique", "multiple", "none"].map(|key| summary[key].clone()),
            [4, 2, 1, 1]
        );
    }
}
