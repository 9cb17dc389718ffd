//! `sudoku explain`, the columns that come from its steps, and HTML.

use super::*;

/// It needs a chain.
const HARD: &str =
    "....39.4..6....9....78.....4.8.12......6....1.....7.8.....2....17.....34.5.1.8..7";

#[test]
fn steps_are_numbered_and_one_step_is_a_hint() {
    let folder = Folder::new();
    let (all, hint) =
        (folder.ok(&format!("explain {HARD}")), folder.ok(&format!("explain {HARD} --steps 1")));
    assert!(all.starts_with(&hint));
    let first = "1. hidden-single (1.2): 8 fits only r5c5 in box 5. Place 8 in r5c5.";
    assert!(hint.lines().eq([&format!("Puzzle 1: {HARD}"), first]), "{hint}");
    let numbers = all.lines().filter_map(|line| line.split_once(". ")?.0.parse::<usize>().ok());
    assert!(numbers.clone().eq(1..=numbers.count()));
    assert!(
        all.contains("\n    (1) suppose r") && all.contains(" contradicts (1). Remove "),
        "{all}"
    );
    let solved = folder.ok(&format!("solve {HARD}"));
    assert!(all.lines().last().unwrap().ends_with(&format!(", solution {}", solved.trim_end())));
    folder.run(&format!("explain {HARD} --steps 0")).fails(&["--steps"]);
    folder.run(&format!("explain {HARD} -o steps.csv")).fails(&["text, jsonl, json or html"]);
    assert!(folder.list("").is_empty());
}

#[test]
fn json_agrees_with_the_columns_at_any_thread_count() {
    let folder = Folder::new();
    folder.ok("puzzles -c 60 --seed 2 -o in.jsonl --columns puzzle,solution,se,technique,order");
    let traces = folder.ok("explain in.jsonl --format jsonl -t 1");
    assert_eq!(folder.ok("explain in.jsonl --format jsonl -t 5"), traces);
    assert_eq!(traces.lines().count(), 60);
    for (trace, row) in traces.lines().map(json).zip(folder.read("in.jsonl").lines().map(json)) {
        assert!(["puzzle", "solution", "se"].iter().all(|key| trace[key] == row[key]));
        let steps = trace["steps"].as_array().unwrap();
        let hardest = steps.iter().find(|step| step["se"] == row["se"]).unwrap();
        assert_eq!(hardest["technique"], row["technique"]);
        let placed = steps.iter().flat_map(|step| step["place"].as_array().unwrap());
        let order: Vec<_> = placed.map(|it| format!("r{}c{}", it[0], it[1])).collect();
        assert_eq!(row["order"], order.join(" "));
    }
    let cut = json(&folder.ok(&format!("explain {HARD} --format jsonl --steps 2")));
    let whole = json(&folder.ok(&format!("explain {HARD} --format jsonl")));
    assert_eq!(cut["steps"].as_array().unwrap()[..], whole["steps"].as_array().unwrap()[..2]);
    assert_eq!(cut["se"], whole["se"]);
}

#[test]
fn files_with_steps_or_their_columns_read_back() {
    let folder = Folder::new();
    let columns = "--columns puzzle,se,technique,order";
    let expected = folder.ok(&format!("puzzles -c 40 --seed 3 -o - {columns}"));
    for name in
        ["a.csv", "a.jsonl"].into_iter().chain(cfg!(feature = "parquet").then_some("a.parquet"))
    {
        folder.ok(&format!("puzzles -c 40 --seed 3 -o {name} {columns}"));
        assert_eq!(folder.ok(&format!("grade {name} {columns}")), expected);
        assert_eq!(folder.ok(&format!("solve {name} --all {columns}")), expected);
    }
    folder.ok("explain a.csv -o steps.jsonl");
    assert_eq!(folder.ok(&format!("grade steps.jsonl {columns}")), expected);
}

#[test]
fn a_puzzle_without_exactly_one_solution_gets_no_rating() {
    let (folder, input) = (Folder::new(), [UNIQUE, TWO, NONE, GRID].join("\n"));
    let rated = folder.pipe("grade - --columns se,technique,order", &input).exits(1);
    assert_eq!(
        rated.out,
        "se,technique,order\n1.0,full-house,r1c4 r1c1 r1c3 r1c2\n,,\n,,\n0.0,,\n"
    );
    let run = folder.pipe("explain - --format jsonl", &input).exits(1);
    assert!(run.err.contains(":2: multiple solutions") && run.err.contains(":3: no solution"));
    let empty = serde_json::json!({"puzzle": TWO, "solution": null, "se": null, "steps": []});
    assert_eq!(json(run.out.lines().nth(1).unwrap()), empty);
    assert!(folder.pipe("explain -", &input).exits(1).out.contains("It has no solution"));
}

#[test]
fn a_book_has_its_puzzles_and_then_their_answers() {
    let folder = Folder::new();
    folder.ok("puzzles -c 7 --seed 1 -o book.html");
    let (book, table) = (folder.read("book.html"), folder.ok("puzzles -c 7 --seed 1 -o -"));
    let (puzzles, answers) = book.split_once("<h2>Answers</h2>").unwrap();
    let figures = |part: &str| Vec::from_iter(part.split("<figure>").skip(1).map(String::from));
    let (puzzles, answers) = (figures(puzzles), figures(answers));
    assert_eq!((puzzles.len(), answers.len()), (7, 7));
    for (at, row) in table.lines().skip(1).enumerate() {
        let [puzzle, solution, _, grade] = Vec::from_iter(row.split(','))[..] else { panic!() };
        let number = format!("<b>{}</b>", at + 1);
        let clues = format!(">{}</text>", puzzle.replace('.', ""));
        assert!([&number, grade, &clues].iter().all(|it| puzzles[at].contains(it)));
        assert!(answers[at].contains(&number) && answers[at].contains(solution));
    }
    let grids = folder.ok("-c 5 --format html -o -");
    assert!(grids.matches("<figure>").count() == 5 && !grids.contains("Answers"));
    folder.run("verify book.html").fails(&["book.html", "an HTML page"]);
}

#[test]
fn a_page_of_steps_draws_each_and_needs_no_other_file() {
    let folder = Folder::new();
    let steps = json(&folder.ok(&format!("explain {HARD} --format jsonl")))["steps"].clone();
    let page = folder.ok(&format!("explain {HARD} --format html"));
    let drawn: Vec<_> = page.split("<div class=\"step\">").skip(1).collect();
    assert_eq!(drawn.len(), steps.as_array().unwrap().len());
    for (drawn, step) in drawn.iter().zip(steps.as_array().unwrap()) {
        let count = |class: &str| drawn.matches(&format!("class=\"{class}")).count();
        let length = |list: &serde_json::Value| list.as_array().map_or(0, Vec::len);
        assert_eq!(
            [count("place"), count("remove")],
            [&step["place"], &step["remove"]].map(length)
        );
        assert!(count("link") + 1 >= length(&step["chains"][0]));
    }
    assert!(!page.contains("http") && !page.contains("src="));
}

#[test]
fn a_page_that_no_browser_could_open_is_refused() {
    let folder = Folder::new();
    folder.run("-c 10001 -o grids.html").fails(&["10,000", "browser"]);
    folder.run("puzzles -c 1M --format html").fails(&["10,000"]);
    folder.run("puzzles -c 9 --format html --parts 2 -o run").fails(&["parts", "html"]);
    assert!(folder.list("").is_empty());
    folder.ok("puzzles -c 10001 --clues 40 -o many.csv");
    folder.run("solve many.csv -o page.html").fails(&["10,000"]);
    assert!(folder.run("explain many.csv --format html").fails(&["32 MiB"]).out.is_empty());
    assert_eq!(folder.list(""), ["many.csv"]);
}
