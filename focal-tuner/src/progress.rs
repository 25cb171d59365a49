//! The progress bar. It is drawn on standard error, if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::settings::Settings;

const TEMPLATE: &str = "{prefix} {bar:24} {percent:>3}% {elapsed} {wide_msg}";
const STEPS: u64 = 1000;

pub(crate) struct Progress<'a> {
    bar: ProgressBar,
    settings: &'a Settings,
    /// The most evaluations that the search can make.
    most: usize,
}

impl<'a> Progress<'a> {
    /// `size` is that of the space, if it is known.
    pub(crate) fn new(settings: &'a Settings, size: Option<usize>) -> Self {
        let bar = if settings.shows_progress {
            ProgressBar::new(STEPS)
        } else {
            ProgressBar::hidden()
        };
        if let Ok(style) = ProgressStyle::with_template(TEMPLATE) {
            bar.set_style(style);
        }
        bar.set_prefix(format!("Tuning {}", settings.name.escape_debug()));
        Self {
            bar: bar.with_finish(ProgressFinish::AndClear),
            settings,
            most: settings.evaluation_limit().min(size.unwrap_or(usize::MAX)),
        }
    }

    pub(crate) fn say(&self, message: &'static str) {
        self.bar.set_message(message);
    }

    pub(crate) fn show(&self, evaluations: usize, spent: Duration, best: Option<Duration>) {
        let by_count = evaluations as f64 / self.most as f64;
        let limit = self.settings.max_time;
        let by_time = limit.map_or(0.0, |limit| spent.div_duration_f64(limit));
        let share = by_count.max(by_time).min(1.0);
        self.bar.set_position((share * STEPS as f64) as u64);
        let best = best.map_or(String::new(), |best| format!(", the best takes {best:.2?}"));
        self.bar.set_message(format!("{evaluations} tried{best}"));
    }
}
