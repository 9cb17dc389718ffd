//! The rules of a variant in SVG: dashed cages with their sums, thick borders of regions, or marked diagonals.

use crate::board::{Rules, Variant};

/// The side of a cell.
pub const SIDE: usize = 36;

/// How far a cage's outline lies inside its cells.
const INSET: isize = 3;

/// The lines and the words that go over the grid.
pub fn overlay(rules: &Rules) -> String {
    let length = rules.size().side() * SIDE;
    let path = |style: &str, outline: String| {
        format!(r##"<path fill="none" stroke="#1f2328" {style} d="{outline}"/>"##)
    };
    match rules.variant() {
        Variant::Killer => {
            path(r#"stroke-width=".7" stroke-dasharray="2 2""#, outlines(rules, INSET))
                + &sums(rules)
        }
        Variant::Jigsaw => path(r#"stroke-width="2" stroke-linecap="square""#, outlines(rules, 0)),
        Variant::Diagonal => path(
            r#"stroke-width="3" stroke-opacity=".22""#,
            format!("M0 0L{length} {length}M0 {length}L{length} 0"),
        ),
    }
}

/// A line for each edge of each cage or region, this far inside it.
fn outlines(rules: &Rules, inset: isize) -> String {
    let (side, half) = (rules.size().side() as isize, SIDE as isize / 2);
    let number_at = |x: isize, y: isize| {
        let is_on_board = (0..side).contains(&x) && (0..side).contains(&y);
        if is_on_board { rules.by_cell()[(y * side + x) as usize][0] } else { 0 }
    };
    let mut path = String::new();
    for (x, y) in (0..side * side)
        .map(|cell| (cell % side, cell / side))
        .filter(|&(x, y)| number_at(x, y) != 0)
    {
        let is_own = |dx, dy| number_at(x + dx, y + dy) == number_at(x, y);
        for (dx, dy) in
            [(0, -1), (1, 0), (0, 1), (-1, 0)].into_iter().filter(|&(dx, dy)| !is_own(dx, dy))
        {
            // The line stops short at an outer corner, and reaches over at an inner one.
            let [from, to] = [(dy, -dx), (-dy, dx)].map(|(along_x, along_y)| {
                let reach = match (is_own(along_x, along_y), is_own(along_x + dx, along_y + dy)) {
                    (false, _) => half - inset,
                    (true, false) => half,
                    (true, true) => half + inset,
                };
                let at =
                    |line, out, along| (2 * line + 1) * half + out * (half - inset) + along * reach;
                format!("{} {}", at(x, dx, along_x), at(y, dy, along_y))
            });
            path += &format!("M{from} {to}");
        }
    }
    path
}

/// Each sum stands in its cage's first cell, on a patch that hides the outline.
fn sums(rules: &Rules) -> String {
    let (mut patches, mut numbers) = (String::new(), String::new());
    for cage in rules.cages() {
        let ([y, x], sum) = (cage.cells[0].map(|line| line * SIDE + 1), cage.sum.to_string());
        let width = 2 + 5 * sum.len();
        patches += &format!("M{x} {y}h{width}v9h-{width}z");
        numbers += &format!(r#"<tspan x="{}" y="{}">{sum}</tspan>"#, x + 1, y + 8);
    }
    format!(
        r##"<path fill="#fff" d="{patches}"/><text style="font-size:8.5px;text-anchor:start">{numbers}</text>"##
    )
}
