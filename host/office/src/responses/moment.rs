//! Puts times in order as exports write them, in any language, without guessing at a date.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::fast::FixedState;
use regex_lite::Regex;
use thetabox_files::text::{fold, number};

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

/// The ways in which a time may be read, where each is possible: with the year, the day or the month first. A month
/// whose name is not known comes before another in one and after it in the next. An attempt's number is read as a day.
fn readings(cell: &str) -> Option<[Option<Moment>; 3]> {
    // A spreadsheet counts days, with the time as a fraction.
    if let Some(days) = number(cell) {
        return Some([Some([0, 0, days as i64, (days.fract() * 86_400.0) as i64]); 3]);
    }
    let text = fold(cell);
    let clock = CLOCK.captures(&text);
    let date = &text[..clock.as_ref().map_or(text.len(), |clock| clock.get(0).map_or(0, |it| it.start()))];
    let [hour, minute, second] =
        [1, 2, 3].map(|part| clock.as_ref().and_then(|it| it.get(part)?.as_str().parse().ok()).unwrap_or(0));
    let plain = text.replace(". ", "").replace('.', "");
    let has = |marks: [&str; 4]| words(&plain).iter().any(|word| marks.contains(word));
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
    let all_words = words(date);
    let is_named = |month: &&str| all_words.iter().any(|word| word == month || *word == &month[..3]);
    // A weekday's name comes before the day.
    let after_day = words(date.trim_start_matches(|it: char| !it.is_ascii_digit()));
    let dated = |year, month, day| (month <= 12 && day <= 31).then_some([year, month, day, time]);
    Some(match (&numbers[..], MONTHS.iter().position(is_named)) {
        (&[day, year], Some(month)) => [dated(year, month as i64, day); 3],
        (&[day, year], None) if !all_words.is_empty() => {
            let name = if after_day.is_empty() { all_words } else { after_day };
            let month = (FixedState::default().hash_one(name) >> 1) as i64;
            [None, Some([year, month, day, time]), Some([year, -month, day, time])]
        }
        (&[first, second, third], _) => {
            [dated(first, second, third), dated(third, second, first), dated(third, first, second)]
        }
        _ => return None,
    })
}

fn words(text: &str) -> Vec<&str> {
    text.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty()).collect()
}

/// The place of the earliest of `cells` (the latest if `sign` is -1), if every reading that fits them all agrees.
pub fn foremost<'a>(cells: impl Iterator<Item = &'a str>, sign: i64) -> Option<usize> {
    let times: Vec<_> = cells.map(readings).collect::<Option<_>>()?;
    let mut places = (0..3).filter_map(|reading| {
        let moments: Vec<Moment> = times.iter().map(|time| time[reading]).collect::<Option<_>>()?;
        (0..moments.len()).min_by_key(|&at| moments[at].map(|part| sign * part))
    });
    places.next().filter(|&first| places.all(|place| place == first))
}

#[cfg(test)]
mod tests {
    use super::foremost;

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
            ("46027.75", "46028.25"),
            ("1/5/2026 9:00", "1/13/2026 8:00"),
            ("Montag, 12. Januar 2026, 09:00", "Dienstag, 13. Januar 2026, 08:00"),
            ("1/5/26 9:00", "1/6/26 8:00"),
            ("31/01/2026 9:00", "13/02/2026 8:00"),
        ] {
            let places = [1, -1].map(|sign| foremost([later, earlier].into_iter(), sign));
            assert_eq!(places, [Some(1), Some(0)], "{earlier}");
        }
        for pair in [
            ["1/2/26 9:00", "2/1/26 9:00"],
            ["26/01/20 9:00", "26/02/03 9:00"],
            ["12. März 2026 09:00", "1. Mai 2026 09:00"],
        ] {
            assert_eq!(foremost(pair.into_iter(), 1), None, "{pair:?}");
        }
    }
}
