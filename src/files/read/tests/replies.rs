//! Which board of a reply is its answer.

use super::*;

/// A board in each way that models write one.
fn spellings(board: &Cells) -> Vec<String> {
    let word = line(board, ".", "");
    let rows = |before: &str, between: &str, after: &str| {
        block(board, |row| format!("{before}{}{after}", line(row, ".", between)), "")
    };
    let numbered = |label: fn(usize) -> String| {
        let row = |(at, row)| format!("{}{}\n", label(at + 1), line(row, ".", " "));
        board.chunks(9).enumerate().map(row).collect()
    };
    let latex = rows("", " & ", r" \\ \hline");
    vec![
        format!("It is **{word}**."),
        format!("(`{word}`), I think"),
        format!("answer:{word}!"),
        format!(r"$\text{{{word}}}$"),
        format!("So: {}", line(board, ".", ", ")),
        rows("", "", ""),
        [&word[..27], &word[27..54], &word[54..]].join("\n"),
        format!("```\n{}```", rows("", " ", "")),
        rows("| **", "** | **", "** |"),
        rows("- [", ", ", "],"),
        rows("<tr><td>", "</td><td>", "</td></tr>"),
        format!("\\[\\begin{{array}}{{|c|c|c|}}\n{latex}\\end{{array}}\\]"),
        latex.replace('\n', " "),
        numbered(|number| format!("Row {number}: ")),
        numbered(|number| format!("{number}. ")),
        forms::nested(board, "0"),
    ]
}

#[test]
fn the_last_of_the_fullest_boards_counts_in_any_spelling() {
    let [(puzzle, first), (_, last)] = samples(2, &mut rng(31))[..] else { unreachable!() };
    let [puzzles, firsts, lasts] = [puzzle, first, last].map(|board| spellings(&board));
    for (puzzle, first) in puzzles.iter().zip(&firsts) {
        for text in &lasts {
            let reply = format!("Try\n{first}\nNo, wait.\n{text}\nThe puzzle was\n{puzzle}\nDone.");
            assert_eq!(Puzzle::in_reply(&reply), Some(Puzzle(last)), "{reply}");
        }
    }
}

#[test]
fn tags_outrank_the_rest_and_thoughts_never_count() {
    let [(partial, _), (_, grid)] = samples(2, &mut rng(32))[..] else { unreachable!() };
    let [p, g] = [partial, grid].map(Puzzle);
    for (reply, expected) in [
        (format!("<answer>{p}</answer> or {g}"), Some(p)),
        (format!(r"{g} \boxed{{\text{{{p}}}}} {g}"), Some(p)),
        (format!("<think><answer>{g}</answer></think>{p}"), Some(p)),
        (format!("{g}</think>{p}"), Some(p)),
        (format!("<think>{g}"), None),
        (format!("<ANSWER>\n{g}"), Some(g)),
        (format!(r"So r1c1 is \boxed{{5}}: {g}"), Some(g)),
        (format!("<answer>{}</answer> {g}", &g.to_string()[1..]), None),
        (format!("It is {g}1"), None),
        (format!("{g} <answer>No solution</answer>"), None),
        (String::from_iter(grid.map(|cell| format!("{cell}.000e+00 "))), Some(g)),
    ] {
        assert_eq!(Puzzle::in_reply(&reply), expected, "{reply}");
    }
}

#[test]
fn our_own_explanation_does_not_hide_the_grid() {
    let (puzzles, workers) = (crate::Puzzles::new(1), crate::Workers::new(1));
    for (puzzle, solution) in (0..100).map(|position| puzzles.get(position).unwrap()) {
        let mut steps = vec![];
        let writer = crate::Writer::new(&mut steps, Format::Text, &workers);
        crate::stream::explain(vec![puzzle], Default::default(), writer).unwrap();
        let steps = String::from_utf8(steps).unwrap();
        for text in spellings(&solution.0) {
            assert_eq!(Puzzle::in_reply(&format!("{steps}{text}")), Some(solution.into()));
        }
    }
}

#[test]
fn only_the_last_message_of_the_assistant_counts() {
    let grid = crate::Grid::default();
    let text = grid.to_string();
    let (right, unsure) = (("assistant", &*text), ("assistant", "I am not sure."));
    assert_eq!(
        crate::Board::in_chat([unsure, right, ("user", "Thanks!")], Default::default()),
        Some(grid.into())
    );
    assert_eq!(crate::Board::in_chat([right, unsure, ("user", &text)], Default::default()), None);
}

#[test]
fn hostile_replies_are_read_in_linear_time() {
    for piece in ["<think>", "</answer>", r"\boxed{", "<a", r"\begin{", "1 ", "1\n", "x.", "1)"] {
        assert_eq!(
            Puzzle::in_reply(&format!("{}.", piece.repeat(200_001))).is_some(),
            piece == "1\n"
        );
    }
}
