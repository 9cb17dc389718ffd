//! The progress bar and the summary line, both on standard error.

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::time::Instant;

use indicatif::{HumanCount, ProgressBar, ProgressState, ProgressStyle};
use sudoku_gen::{Progress, Workers};

/// Workers, and the bar that shows their progress.
pub struct Bar {
    pub workers: Workers,
    bar: ProgressBar,
    noun: &'static str,
    started: Instant,
}

impl Bar {
    /// The bar shows only on a terminal.
    pub fn new(noun: &'static str, threads: Option<NonZeroUsize>, is_hidden: bool) -> Self {
        let mut workers = Workers::new(threads.map_or(0, NonZeroUsize::get));
        let mut bar = ProgressBar::hidden();
        if !is_hidden && std::io::stderr().is_terminal() {
            bar = ProgressBar::no_length().with_message(noun);
            set_style(&bar, "{spinner} {human_pos} {msg}, {rate}/s");
            let bar = bar.clone();
            workers = workers.on_progress(move |progress| show(&bar, progress));
        }
        Self { workers, bar, noun, started: Instant::now() }
    }

    /// Prints a line without tearing the bar.
    pub fn note(&self, message: impl std::fmt::Display) {
        self.bar.suspend(|| crate::tell(message));
    }

    /// The seconds so far, and the rate that this many records make.
    pub fn timing(&self, count: u64) -> (f64, u64) {
        let seconds = self.started.elapsed().as_secs_f64();
        (seconds, (count as f64 / seconds) as u64)
    }

    /// Puts a summary in place of the bar.
    pub fn summarise(&self, count: u64, destination: impl std::fmt::Display) {
        let noun = if count == 1 { self.noun.trim_end_matches('s') } else { self.noun };
        let (seconds, rate) = self.timing(count);
        let (count, rate) = (HumanCount(count), HumanCount(rate));
        self.bar.finish_and_clear();
        crate::tell(format_args!("{count} {noun} to {destination}, in {seconds:.3} s ({rate}/s)"));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn show(bar: &ProgressBar, progress: Progress) {
    if let Some(total) = progress.total.filter(|&total| bar.length() != Some(total)) {
        if bar.length().is_none() {
            set_style(bar, "{wide_bar} {human_pos}/{human_len} {msg}, {rate}/s, {eta} left");
        }
        bar.set_length(total);
    }
    bar.set_position(progress.done);
}

fn set_style(bar: &ProgressBar, template: &str) {
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = write!(out, "{}", HumanCount(state.per_sec() as u64));
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style.with_key("rate", rate));
    }
}
