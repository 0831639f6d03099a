//! Other people's banks, held to an independent census of their kinds.

use std::path::Path;

use thetabox::Progress;
use thetabox::tables::{ItemSheet, SheetItem};
use thetabox_core::Arrangement;

use super::exports::assert_round_trips;
use super::feedback::practice;
use super::{fixed_form, key};
use crate::support::{records, reference_data};

fn read(folder: &str, file: &str) -> Vec<SheetItem> {
    ItemSheet::survey(&Path::new(folder).join(file), Progress::Hidden).map_or(Vec::new(), |it| it.sheet.items)
}

#[test]
fn nearly_all_questions_are_read_as_their_kind_and_pack_and_export() {
    let Some(folder) = reference_data("questions") else { return };
    let (mut wanted, mut found) = (0, 0);
    for row in records(&std::fs::read_to_string(Path::new(&folder).join("census.csv")).unwrap()) {
        let (file, stated) = (row.text("file"), |kind| row.number(kind) as usize);
        let (items, count) = (read(&folder, file), stated("questions") - stated("other"));
        (wanted, found) = (wanted + count, found + items.len().min(count));
        let of = |arrangement| {
            items
                .iter()
                .filter(|item| item.composite.as_ref().is_some_and(|key| key.arrangement == arrangement))
                .count()
        };
        let written = items.iter().filter(|item| item.written.is_some()).count();
        if items.len() == count && count > 0 {
            let kinds = [of(Arrangement::Match), of(Arrangement::Order), written];
            assert_eq!(kinds, ["match", "order", "essay"].map(stated), "{file}");
        }
        if !items.is_empty() {
            let sheet = ItemSheet { items };
            assert_eq!(fixed_form(&sheet).err(), None, "{file}");
            assert_round_trips(&sheet);
        }
    }
    println!("{found} of {wanted} questions are read");
    assert!(100 * found >= 98 * wanted, "{found} of {wanted}");
}

/// The expected keys are those that the files state.
#[test]
fn the_standard_s_examples_have_their_keys() {
    let Some(folder) = reference_data("questions") else { return };
    for (file, expected) in [
        (
            "qti/2.2-items/gap_match.xml",
            "Gaps: [winter 100, spring -100, summer -100, autumn -100]; 2×[winter -50, spring -50, summer 100, autumn -50]",
        ),
        ("qti/2.2-items/text_entry.xml", "Single: [\"York\"! 100, \"york\"! 50]"),
        ("qti/canvas-1.2-items/canvas_multiple_fib.xml", "Gaps: [\"red|Red\" 100]; [\"blue|Blue\" 100]"),
        ("moodle-xml/moodle/type-numerical.xml", "6.2..6.3"),
    ] {
        assert_eq!(key(&read(&folder, file)[0]), expected);
    }
}

/// `feedback_census.py` made the counts.
#[test]
fn the_questions_that_have_feedback_are_those_of_an_independent_count() {
    let Some(folder) = reference_data("questions") else { return };
    let (counts, mut differences) = (records(include_str!("feedback_census.csv")), Vec::new());
    for row in records(&std::fs::read_to_string(Path::new(&folder).join("census.csv")).unwrap()) {
        let (file, items) = (row.text("file"), read(&folder, row.text("file")));
        let counted = counts
            .iter()
            .find(|it| it.text("file") == file)
            .map_or(0, |it| it.number("with_feedback") as usize);
        let found = items.iter().filter(|item| item.comments().next().is_some()).count();
        let unread = (row.number("questions") as usize).saturating_sub(items.len());
        differences.extend(
            (!(found..=found + unread).contains(&counted)).then(|| format!("{file}: {found} of {counted}")),
        );
        if found > 0 {
            let notes = practice(&ItemSheet { items }).notes;
            println!(
                "{file}: {found} of {counted} {:?}",
                Vec::from_iter(notes.iter().filter(|it| it.contains("feedback")))
            );
        }
    }
    assert_eq!(differences, [""; 0]);
}
