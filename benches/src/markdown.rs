//! Prints a study's figures as a Markdown table.

/// Starts a table whose `headings` are separated by `|`.
pub fn print_header(title: &str, headings: &str) {
    println!("\n### {title}\n\n| {headings} |\n|{}", " --- |".repeat(headings.split('|').count()));
}

/// Neighbouring cells, to three decimals.
pub fn cells(values: impl IntoIterator<Item = f64>) -> String {
    values.into_iter().map(|value| format!("{value:.3}")).collect::<Vec<_>>().join(" | ")
}
