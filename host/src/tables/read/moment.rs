//! Puts times in order as exports write them, in any language, without guessing at a date.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::fast::FixedState;
use regex_lite::Regex;

use crate::tables::text::fold;

/// A year, a month, a day and a second.
type Moment = [i64; 4];

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
];
const MORNING: [&str; 4] = ["am", "午前", "上午", "오전"];
const AFTERNOON: [&str; 4] = ["pm", "午後", "下午", "오후"];

static CLOCK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\d{1,2}):(\d\d)(?::(\d\d))?").expect("the pattern is valid"));

/// The two ways in which a time may be read. They differ for `1/2/26`, and for a month whose name is not known, which
/// comes before another in one and after it in the other. An attempt's number is read as a year.
pub fn readings(cell: &str) -> Option<[Moment; 2]> {
    let text = fold(cell);
    let clock = CLOCK.captures(&text);
    let date = &text[..clock.as_ref().map_or(text.len(), |clock| clock.get(0).map_or(0, |it| it.start()))];
    let [hour, minute, second] =
        [1, 2, 3].map(|part| clock.as_ref().and_then(|it| it.get(part)?.as_str().parse().ok()).unwrap_or(0));
    let plain = text.replace(". ", "").replace('.', "");
    let has =
        |marks: [&str; 4]| plain.split(|it: char| !it.is_alphabetic()).any(|word| marks.contains(&word));
    let hour: i64 = if has(AFTERNOON) {
        hour % 12 + 12
    } else if has(MORNING) {
        hour % 12
    } else {
        hour
    };
    let time = 3600 * hour + 60 * minute + second;

    let numbers: Vec<i64> =
        date.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect();
    let words: Vec<&str> =
        date.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let is_named = |month: &&str| words.iter().any(|word| word == month || *word == &month[..3]);
    Some(match (&numbers[..], MONTHS.iter().position(is_named)) {
        (&[number], _) if words.is_empty() => [[number, 0, 0, time]; 2],
        (&[day, year], Some(month)) => [[year, month as i64, day, time]; 2],
        (&[day, year], None) => {
            let month = (FixedState::default().hash_one(words) >> 1) as i64;
            [[year, month, day, time], [year, -month, day, time]]
        }
        (&[year @ (32..), month, day], _) => [[year, month, day, time]; 2],
        (&[day @ (13..), month, year] | &[month, day @ (13..), year], _) => [[year, month, day, time]; 2],
        (&[one, other, year], _) => [[year, one, other, time], [year, other, one, time]],
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::readings;

    /// Whether the first is the earlier, by each reading.
    fn is_earlier(one: &str, other: &str) -> [bool; 2] {
        let [one, other] = [one, other].map(|time| readings(time).unwrap());
        [0, 1].map(|reading| one[reading] < other[reading])
    }

    #[test]
    fn times_are_ordered_where_that_is_certain() {
        for (earlier, later) in [
            ("2", "10"),
            ("Monday, 12 January 2026, 9:00 AM", "Monday, 12 January 2026, 1:00 PM"),
            ("30 April 2026  12:10 AM", "1 Dec 2026  12:05 PM"),
            ("12. März 2026 09:00", "13. März 2026 08:00"),
            ("2026/01/05 9:00:00 午前 GMT+9", "2026/01/05 1:00:00 午後 GMT+9"),
            ("2026/01/05 9:00:00 a. m.", "2026/01/05 1:00:00 p. m."),
            ("2025-12-31T23:59:59", "2026-01-01T00:00:00"),
            ("1/5/26 9:00", "1/6/26 8:00"),
            ("31/01/2026 9:00", "13/02/2026 8:00"),
        ] {
            assert_eq!(is_earlier(earlier, later), [true; 2], "{earlier}");
        }
        for (one, other) in [("1/2/26 9:00", "2/1/26 9:00"), ("12. März 2026 09:00", "1. Mai 2026 09:00")] {
            let [first, second] = is_earlier(one, other);
            assert_ne!(first, second, "{one}");
        }
    }
}
