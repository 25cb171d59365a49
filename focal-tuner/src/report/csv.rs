//! All the candidates as CSV.

use super::ranking::Report;

const COLUMNS: [&str; 5] = ["verdict", "nanoseconds", "gain", "finalist", "reason"];

impl Report {
    pub(crate) fn csv(&self) -> String {
        let names = self.reference.config().iter().map(|(name, _)| name);
        let heading: Vec<&str> = names.chain(COLUMNS).collect();
        let mut lines: Vec<String> = vec![heading.join(",")];
        for candidate in &self.candidates {
            let time = candidate.time().map(|time| time.as_nanos().to_string());
            let gain = self.gain(candidate).map(|gain| format!("{gain:.4}"));
            let values = &candidate.config().values;
            let mut cells: Vec<String> = values.iter().map(usize::to_string).collect();
            cells.extend([
                candidate.verdict().to_string(),
                time.unwrap_or_default(),
                gain.unwrap_or_default(),
                candidate.is_finalist().to_string(),
                candidate.reason().map(quoted).unwrap_or_default(),
            ]);
            lines.push(cells.join(","));
        }
        lines.join("\n") + "\n"
    }
}

/// A cell on one line. A spreadsheet would run one that begins like a formula.
fn quoted(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let text = words.join(" ").replace('"', "\"\"");
    let is_like_formula = text.starts_with(['=', '+', '-', '@']);
    format!("\"{}{text}\"", if is_like_formula { "'" } else { "" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_reason_stays_one_cell_of_text() {
        assert_eq!(super::quoted("=a.cl, \"b\"\r\n  c"), r#""'=a.cl, ""b"" c""#);
    }
}
