//! Any text comes back as it was written, and damaged files are packed or refused.

use proptest::prelude::*;
use thetabox::tables::ItemSheet;

use super::gift::escaped;
use super::{aiken, fixed_form, gift, parse, shown};
use crate::support::seeded;

const WORDS: &str = r"[a-c表é:#={}~\\/<&.]([a-c表é:#={}~\\/<&.% ]{0,10}[a-c=\\])?";

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn written_questions_read_back(question in WORDS, options in prop::collection::vec(WORDS, 2..=10), key in 0..10_usize) {
        let key = key % options.len();
        let each = |line: &dyn Fn(usize, &str) -> String| -> String {
            options.iter().enumerate().map(|(at, option)| line(at, option)).collect()
        };
        let letter = |at: usize| char::from(b'A' + at as u8);
        let marked = each(&|at, option| format!("{}{} #why\n", if at == key { '=' } else { '~' }, escaped(option)));
        let lettered = each(&|at, option| format!("{}. {option}\n", letter(at)));
        for (name, text) in [
            ("q.gift", format!("[plain]{}{{{marked}}}", escaped(&question))),
            ("q.aiken", format!("{question}\n{lettered}ANSWER: {}", letter(key))),
        ] {
            let item = parse(name, text).unwrap().remove(0);
            let read = Vec::from_iter(item.options.iter().map(ToString::to_string));
            prop_assert_eq!((&*item.question, &read, item.key), (&*question, &options, Some(key as u8)));
        }
    }

    #[test]
    fn a_tolerance_accepts_exactly_its_range(value in -99_999..99_999_i64, tolerance in 0..999_i64, exponent in -30..30) {
        let gift = format!("?{{#{value}e{exponent}:{tolerance}e{exponent}}}");
        let key = parse("q.gift", gift).unwrap().remove(0).typed.unwrap();
        for (offset, is_right) in [(10 * tolerance, true), (10 * tolerance + 1, false)] {
            for tenths in [10 * value - offset, 10 * value + offset] {
                prop_assert_eq!(key.accepts(&format!("{tenths}e{}", exponent - 1)), Ok(is_right));
            }
        }
    }

    #[test]
    fn a_damaged_file_is_refused_by_name_or_packs(edits in prop::collection::vec((any::<prop::sample::Index>(), "[:#={}~%<>\n\\\\A.表]?"), 1..4)) {
        for (name, sample) in [("q.gift", gift::EXPORT), ("q.aiken", aiken::QUIZ)] {
            let mut letters: Vec<_> = sample.chars().map(String::from).collect();
            for (at, replacement) in &edits {
                at.get_mut(&mut letters).clone_from(replacement);
            }
            match shown(name, letters.concat()) {
                Ok(items) => prop_assert_eq!(fixed_form(&ItemSheet { items }).err(), None),
                Err(message) => prop_assert!(message.contains(name) && message.contains("line ")),
            }
        }
    }
}
