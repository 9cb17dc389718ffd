//! The progress bar and the summary line, both on standard error.

use std::io::IsTerminal;
use std::time::Instant;

use indicatif::{HumanCount, ProgressBar, ProgressState, ProgressStyle};
use sudoku_gen::internal::vector_level;

use crate::output::Target;

pub struct Progress {
    bar: ProgressBar,
    noun: &'static str,
    started: Instant,
}

impl Progress {
    /// The bar shows only on a terminal, and never among records that go to the same one.
    pub fn new(noun: &'static str, is_quiet: bool, target: Option<&Target>) -> Self {
        let is_shown = !is_quiet
            && std::io::stderr().is_terminal()
            && !target.is_some_and(Target::is_terminal);
        let bar = if is_shown { ProgressBar::no_length() } else { ProgressBar::hidden() };
        let progress = Self { bar, noun, started: Instant::now() };
        progress.set_style("{spinner} {human_pos} {msg}, {rate}/s");
        progress
    }

    pub fn expect(&self, total: u128) {
        if self.bar.length().is_none() {
            self.set_style("{wide_bar} {human_pos}/{human_len} {msg}, {rate}/s, {eta} left");
        }
        self.bar.update(|state| state.set_len(total.try_into().unwrap_or(u64::MAX)));
    }

    pub fn advance(&self, records: u64) {
        self.bar.inc(records);
    }

    /// Prints a line without tearing the bar.
    pub fn note(&self, message: impl std::fmt::Display) {
        self.bar.suspend(|| crate::tell(message));
    }

    pub fn finish(self) -> Summary {
        Summary {
            noun: self.noun,
            count: self.bar.position(),
            seconds: self.started.elapsed().as_secs_f64(),
        }
    }

    fn set_style(&self, template: &str) {
        if !self.bar.is_hidden()
            && let Ok(style) = ProgressStyle::with_template(&template.replace("{msg}", self.noun))
        {
            let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                let _ = write!(out, "{}", HumanCount(state.per_sec() as u64));
            };
            self.bar.set_style(style.with_key("rate", rate));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

pub struct Summary {
    noun: &'static str,
    count: u64,
    seconds: f64,
}

impl Summary {
    fn rate(&self) -> u64 {
        (self.count as f64 / self.seconds) as u64
    }

    pub fn line(&self, target: &Target, seed: Option<u64>) -> String {
        let noun = if self.count == 1 { self.noun.trim_end_matches('s') } else { self.noun };
        let seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        let (count, seconds, rate) =
            (HumanCount(self.count), self.seconds, HumanCount(self.rate()));
        format!("{count} {noun} to {target}{seed}, in {seconds:.3} s ({rate}/s)")
    }

    pub fn json(
        &self,
        target: &Target,
        seed: u64,
        bytes: u64,
        threads: usize,
    ) -> serde_json::Value {
        serde_json::json!({
            "count": self.count,
            "bytes": bytes,
            "path": target.path().map_or("-".into(), |path| path.to_string_lossy()),
            "seed": seed,
            "threads": threads,
            "seconds": self.seconds,
            "rate": self.rate(),
            "vector_level": vector_level(),
        })
    }
}
