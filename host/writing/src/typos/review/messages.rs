//! Findings as a compiler would print them.

use std::fmt;

use thetabox_files::text::printable;
use unicode_width::UnicodeWidthChar;

use super::{Mark, Review};

/// Columns of the line that are shown on each side of a finding.
const CONTEXT_COLUMNS: usize = 32;

impl fmt::Display for Review {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for text in self.texts.iter().filter(|text| !text.findings.is_empty()) {
            let place =
                text.document.table.as_ref().map_or(text.name(), |table| format!("{table}[{}]", text.name()));
            let letters: Vec<char> = text.document.text.chars().collect();
            for mark in &text.findings {
                let before: String = clipped(letters[..mark.start].iter().rev()).iter().rev().collect();
                let after: String = clipped(letters[mark.end..].iter()).iter().collect();
                let [place, before, found, after, advice] =
                    [&place, &before, &mark.found, &after, &mark.advice()].map(|text| one_line(text));
                let level = if mark.style { "style" } else { "typo" };
                writeln!(
                    out,
                    "{place}:{}:{}: {level}: {}: {advice}",
                    mark.line,
                    mark.column,
                    mark.kind.description()
                )?;
                writeln!(out, "  {before}{found}{after}")?;
                let underline = if mark.style { "~" } else { "^" }.repeat(width(&found).max(1));
                writeln!(out, "  {}{underline}", " ".repeat(width(&before)))?;
            }
        }
        Ok(())
    }
}

impl Mark {
    fn advice(&self) -> String {
        match self.suggestion.as_deref() {
            None => self.found.clone(),
            Some("") => format!("delete {}", self.found),
            Some(suggestion) => format!("{} → {suggestion}", self.found),
        }
    }
}

/// The letters up to the line's end, or as many as fit and an ellipsis.
fn clipped<'t>(letters: impl Iterator<Item = &'t char>) -> Vec<char> {
    let (mut shown, mut used) = (Vec::new(), 0);
    for &letter in letters.take_while(|letter| !matches!(letter, '\n' | '\r')) {
        used += columns(letter).max(1);
        if used > CONTEXT_COLUMNS {
            // Not …, which some terminals draw twice as wide as others.
            shown.extend(['.'; 3]);
            break;
        }
        shown.push(letter);
    }
    shown
}

fn one_line(text: &str) -> String {
    printable(text).replace(['\t', '\n'], " ")
}

fn width(text: &str) -> usize {
    text.chars().map(columns).sum()
}

fn columns(letter: char) -> usize {
    // Unicode joins half-width voicing marks to the kana before them, but terminals give each a column.
    if matches!(letter, 'ﾞ' | 'ﾟ') { 1 } else { letter.width().unwrap_or(1) }
}
