//! The progress bar and the summary line, both on standard error.

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use sudoku_gen::Workers;
use sudoku_gen::clients::Target;
use sudoku_gen::results::Progress;

const TICK: Duration = Duration::from_millis(200);

/// Workers, and the bar that shows their progress.
pub struct Bar {
    pub workers: Workers,
    bar: ProgressBar,
    noun: &'static str,
    asked_threads: usize,
    started: Instant,
}

impl Bar {
    /// The bar shows only on a terminal.
    pub fn new(noun: &'static str, threads: Option<NonZeroUsize>, is_hidden: bool) -> Self {
        let asked_threads = threads.map_or(0, NonZeroUsize::get);
        let mut workers = Workers::new(asked_threads);
        let mut bar = ProgressBar::hidden();
        if !is_hidden && std::io::stderr().is_terminal() {
            bar = ProgressBar::no_length().with_message(noun);
            set_style(&bar, "{spinner} {human_pos} {msg}, {rate}");
            let bar = bar.clone();
            workers = workers.on_progress(move |progress| show(&bar, progress));
        }
        Self { workers, bar, noun, asked_threads, started: Instant::now() }
    }

    /// Keeps the bar moving between records that come seldom. It costs a thread.
    pub fn ticking(self) -> Self {
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(TICK);
        }
        self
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
    pub fn summarise(&self, count: u64, destination: impl std::fmt::Display, target: &Target) {
        let noun = if count == 1 { self.noun.trim_end_matches('s') } else { self.noun };
        let seconds = self.started.elapsed().as_secs_f64();
        let rate = rate_in_words(count, seconds);
        let count = HumanCount(count);
        let remarks = self.remarks(target);
        self.conclude(format_args!(
            "{count} {noun} to {destination}, in {seconds:.3} s ({rate}){remarks}"
        ));
    }

    /// What ends a summary: that fewer workers ran than were asked for, and where an old file went.
    pub fn remarks(&self, target: &Target) -> String {
        let (ran, asked) = (self.workers.threads(), self.asked_threads);
        let workers =
            (ran < asked).then(|| format!("{ran} of {asked} workers ran, one for each core"));
        workers
            .into_iter()
            .chain(backup_in_words(target))
            .map(|remark| format!("; {remark}"))
            .collect()
    }

    /// Puts any line in place of the bar.
    pub fn conclude(&self, message: impl std::fmt::Display) {
        self.bar.finish_and_clear();
        crate::tell(message);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

pub fn backup_in_words(target: &Target) -> Option<String> {
    target.backup().map(|backup| format!("the old file is kept as {}", backup.display()))
}

fn show(bar: &ProgressBar, progress: Progress) {
    if let Some(total) = progress.total.filter(|&total| bar.length() != Some(total)) {
        if bar.length().is_none() {
            set_style(bar, "{spinner} {wide_bar} {human_pos}/{human_len} {msg}, {rate}{left}");
        }
        bar.set_length(total);
    }
    bar.set_position(progress.done);
}

fn set_style(bar: &ProgressBar, template: &str) {
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = out.write_str(&rate_in_words(state.pos(), state.elapsed().as_secs_f64()));
    };
    let left = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let rest = state.len().unwrap_or(0).saturating_sub(state.pos()) as f64 / state.pos() as f64;
        if let Ok(left) = Duration::try_from_secs_f64(rest * state.elapsed().as_secs_f64()) {
            let _ = write!(out, ", {:#} left", HumanDuration(left));
        }
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style.with_key("rate", rate).with_key("left", left));
    }
}

fn rate_in_words(count: u64, seconds: f64) -> String {
    match count as f64 / seconds {
        _ if count == 0 => format!("{seconds:.0} s so far"),
        rate if rate >= 1.0 => format!("{}/s", HumanCount(rate.round() as u64)),
        rate => format!("{:.0} s each", 1.0 / rate),
    }
}

#[cfg(test)]
#[test]
fn a_slow_rate_is_a_time_for_each() {
    let words =
        [(5_000, 2.0), (1, 1.0), (10, 11.0), (2, 6.2), (0, 4.0)].map(|(n, s)| rate_in_words(n, s));
    assert_eq!(words, ["2,500/s", "1/s", "1 s each", "3 s each", "4 s so far"]);
}
