//! Stats as text for a terminal.

use std::fmt::Write;
use std::ops::Range;

use indicatif::HumanCount;

use super::{Bars, Overlap, Stats};

/// The characters of a bar: where there is room for fewer, the inputs go in several blocks.
const SHORTEST_BAR: usize = 8;
const LONGEST_BAR: usize = 30;

/// Between two columns.
const GAP: usize = 2;

/// The last character of a bar, by its eighths.
const TIPS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// The characters of each part of a line.
struct Widths {
    label: usize,
    count: usize,
    bar: usize,
}

impl Stats {
    /// Bars for each input side by side, and then the overlaps, in lines of up to `width` characters.
    /// The look may change between releases.
    pub fn to_text(&self, width: usize) -> String {
        let charts = Vec::from_iter(self.charts());
        let values = charts.iter().flat_map(|(_, rows)| rows).map(|bars| GAP + bars.value.len());
        let label = values.fold("unreadable".len(), usize::max);
        let most = self.inputs.iter().map(|input| input.records.max(input.unreadable)).max();
        let count = HumanCount(most.unwrap_or(0)).to_string().len();

        let room = width.saturating_sub(label);
        let beside_bar = GAP + count + 1;
        let blocks = self.inputs.len().div_ceil((room / (beside_bar + SHORTEST_BAR)).max(1));
        let abreast = self.inputs.len().div_ceil(blocks.max(1)).max(1);
        let widths = Widths {
            label,
            count,
            bar: (room / abreast).saturating_sub(beside_bar).clamp(1, LONGEST_BAR),
        };

        let mut sections = vec![];
        for first in (0..self.inputs.len()).step_by(abreast) {
            let inputs = first..self.inputs.len().min(first + abreast);
            sections.push(self.heading(inputs.clone(), &widths));
            for (field, rows) in &charts {
                let lines = rows.iter().map(|bars| widths.bars(bars, inputs.clone()));
                sections.push(format!("{field}\n{}", String::from_iter(lines)));
            }
        }
        if !self.overlaps.is_empty() {
            sections.push(self.overlaps_text(width));
        }
        sections.join("\n")
    }

    fn heading(&self, inputs: Range<usize>, widths: &Widths) -> String {
        let inputs = &self.inputs[inputs];
        let names =
            inputs.iter().map(|input| shortened(&input.path, widths.count + 1 + widths.bar));
        let mut text = widths.line("", names);
        text += &widths.line("records", inputs.iter().map(|input| widths.number(input.records)));
        if inputs.iter().any(|input| input.unreadable > 0) {
            text += &widths
                .line("unreadable", inputs.iter().map(|input| widths.number(input.unreadable)));
        }
        text
    }

    fn overlaps_text(&self, width: usize) -> String {
        const AND: &str = " and ";
        let mut text = String::new();
        for overlap in self.overlaps.iter().filter(|overlap| !overlap.is_empty()) {
            let names = overlap
                .paths
                .each_ref()
                .map(|path| shortened(path, width.saturating_sub(AND.len()) / 2));
            let _ = writeln!(text, "{}", names.join(AND));
            for (name, count) in Overlap::NAMES.iter().zip(overlap.counts()) {
                text.extend(
                    count
                        .map(|count| format!("  {name:20} {:>9}\n", HumanCount(count).to_string())),
                );
            }
        }
        match (text.is_empty(), self.overlaps.iter().any(Overlap::is_empty)) {
            (true, _) => "No two share a puzzle or a solution.\n".into(),
            (_, true) => text + "No other two share a puzzle or a solution.\n",
            _ => text,
        }
    }
}

impl Widths {
    fn line(&self, label: &str, cells: impl Iterator<Item = String>) -> String {
        let width = self.count + 1 + self.bar;
        let cells = String::from_iter(cells.map(|cell| format!("{:GAP$}{cell:width$}", "")));
        format!("{label:0$}{cells}", self.label).trim_end().to_owned() + "\n"
    }

    fn number(&self, count: u64) -> String {
        format!("{:>1$}", HumanCount(count).to_string(), self.count)
    }

    fn bars(&self, Bars { value, each }: &Bars<'_>, inputs: Range<usize>) -> String {
        let cell = |&(count, length): &(u64, f64)| {
            // Whatever occurs at all gets a sliver.
            let eighths = (length * (self.bar * TIPS.len()) as f64).ceil() as usize;
            let bar = "█".repeat(eighths / TIPS.len()) + TIPS[eighths % TIPS.len()];
            if count == 0 { String::new() } else { format!("{} {bar}", self.number(count)) }
        };
        self.line(&format!("{:GAP$}{value}", ""), each[inputs].iter().map(cell))
    }
}

/// The end of a path, which tells most, with nothing that a terminal would act on.
fn shortened(path: &str, width: usize) -> String {
    let characters = Vec::from_iter(
        path.chars().map(|character| if character.is_control() { '?' } else { character }),
    );
    match characters.len().checked_sub(width.max(1)) {
        Some(excess @ 1..) => ['…'].iter().chain(&characters[excess + 1..]).collect(),
        _ => characters.into_iter().collect(),
    }
}
