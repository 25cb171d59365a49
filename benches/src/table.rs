//! Printing the libraries' times as a Markdown table.

use crate::library::NAMES;
use crate::times::{Times, three_digits};

impl Times {
    pub fn print(&self, work: &str, note: &str) {
        let times: Vec<String> = (0..NAMES.len())
            .map(|contender| self.cell(contender))
            .collect();
        let ratios: Vec<String> = (1..NAMES.len())
            .map(|contender| three_digits(self.ratio(contender)))
            .collect();
        println!(
            "| {work} | {} | {} | {note} |",
            times.join(" | "),
            ratios.join(" | ")
        );
    }
}

pub fn print_heading() {
    let ratios: Vec<String> = NAMES[1..].iter().map(|name| format!("÷ {name}")).collect();
    println!(
        "| Work | {} | {} | Note |",
        NAMES.join(" | "),
        ratios.join(" | ")
    );
    println!("|---|{}---|", "--:|".repeat(2 * NAMES.len() - 1));
}
