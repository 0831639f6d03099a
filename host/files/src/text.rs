//! Users' text, on its way in and out.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
/// A spreadsheet may trim these from the start of a cell first.
const INDENTS: [char; 3] = [' ', '\u{3000}', '\n'];

/// Makes users' text safe for a terminal. Each control character but a line feed or a tab becomes `�`, as does
/// each character that reverses the text after it.
///
/// ```
/// assert_eq!(thetabox_files::text::printable("2 + 2\x1b[2J"), "2 + 2�[2J");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    let drives = |letter: char| {
        (letter.is_control() && !matches!(letter, '\n' | '\t')) || matches!(letter, '\u{202d}' | '\u{202e}')
    };
    if text.contains(drives) {
        text.replace("\r\n", "\n").replace(drives, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// Whether CSV needs an apostrophe before `text`. Text that already looks guarded gets another, so that
/// [`clean`] can always take exactly one off.
pub fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start_matches(INDENTS).starts_with(FORMULA_STARTS)
}

/// A cell without the space around it, and without what kept a spreadsheet from changing it.
#[inline]
pub fn clean(cell: &str) -> &str {
    let plain = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_alphanumeric);
    if plain(cell.as_bytes().first()) && plain(cell.as_bytes().last()) {
        return cell;
    }
    let cell =
        cell.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}'));
    let guarded = cell.strip_prefix('\'').filter(|text| needs_guard(text));
    let guarded = guarded.map(|text| text.trim_start_matches(INDENTS));
    // School systems export 007 as ="007".
    let digits = || {
        cell.strip_prefix("=\"")?.strip_suffix('"').filter(|text| text.bytes().all(|b| b.is_ascii_digit()))
    };
    guarded.or_else(digits).unwrap_or(cell)
}

/// A name as it is compared: whatever its letter case and width.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfkc().collect::<String>().to_lowercase() }
}

/// A heading as it is compared with a usual one: `Student ID` and `student_id` are both `studentid`.
pub fn heading_key(heading: &str) -> String {
    letters(&fold(heading))
}

/// A finite number, in either width, with a decimal point or comma.
pub fn number(text: &str) -> Option<f64> {
    let written_otherwise = |_| fold(text).replace(['−', '–'], "-").replace(',', ".").parse();
    text.parse().or_else(written_otherwise).ok().filter(|number: &f64| number.is_finite())
}

/// Puts 2 before 10, 9B before 10A, and 7B-2 before 7B-10, as a class register does.
pub fn register_order(id: &str) -> impl Ord {
    let rest = id.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let stem = rest.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let [first, last] =
        [&id[..id.len() - rest.len()], &rest[stem.len()..]].map(|it| it.trim_start_matches('0'));
    (rest.len() == id.len(), first.len(), first, stem, last.len(), last, id)
}

/// A column as a spreadsheet names it: A, B, …, AA.
pub fn column_letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

/// Users' text inside a message, cut short if it is long.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(40).collect();
    format!("`{}{}`", shown.replace('\n', " "), if shown.len() < text.len() { "…" } else { "" })
}

/// The first few of some names, for a message.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(8).map(|name| quoted(name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A count with commas between its thousands.
pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// A count with its noun, such as `1 item` or `2,922 examinees`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Whether [folded](fold) text is one of the usual ways to say that there is no value.
pub fn is_absent(folded: &str) -> bool {
    matches!(folded, "na" | "n/a" | "#n/a" | "<na>" | "nan" | "null") || is_dash(folded)
}

/// Whether [folded](fold) text is a dash or a dot, which stands for an empty cell and does not say why.
pub fn is_dash(folded: &str) -> bool {
    matches!(folded, "." | "-" | "−" | "–" | "—" | "―" | "‐" | "ー")
}

/// The letters and digits of a text, which a spreadsheet's handling of spaces and quotes leaves alone.
pub fn letters(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// A number with a true minus sign, and no sign on a rounded zero.
pub fn fixed(number: f64, decimals: usize) -> String {
    // Formatting alone would round 62.5 to the even 62.
    let unit = 10_f64.powi(decimals as i32);
    let digits = format!("{:.decimals$}", (number.abs() * unit).round() / unit);
    let negative = number < 0.0 && digits.bytes().any(|digit| matches!(digit, b'1'..=b'9'));
    if negative { format!("−{digits}") } else { digits }
}

/// The first few of many names, without quotes.
pub fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 8;
    let names: Vec<&str> = names.into_iter().collect();
    match names.split_at_checked(SHOWN) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
