//! Words of flash that were written whole, and later fail to read.

use thetabox_core::{Command, Error, FlashStore, Store};

use super::ecc_flash::{EccFlash, Word};
use super::fixtures::{Exam, admit};
use super::mock_flash::{Logged, Operation, PAGE, provision};
use crate::exams::fixtures::fixed_length;

const WORD: usize = 8;
const PAGES: usize = 12;
const FIRST_RECORD_WORD: usize = 3 * PAGE / WORD;

/// Two sittings that follow an erasure, and their codes. The first one's confirmation is the last record.
fn two_sittings(exam: &Exam) -> (EccFlash<WORD>, [String; 2]) {
    let mut flash = EccFlash::erased(PAGES);
    flash.store().install(&provision(exam, 1)).unwrap();
    let mut desk = exam.boot(flash.store()).unwrap();
    desk.does(admit("old")).finishes(|_| true);
    desk.confirm(1).unwrap();
    desk.does(Command::Erase);
    let codes = ["ana", "ben"].map(|examinee| desk.does(admit(examinee)).finishes(|_| true));
    desk.confirm(1).unwrap();
    flash.log.clear();
    (flash, codes)
}

fn records(flash: &mut EccFlash<WORD>) -> usize {
    let mut count = 0;
    flash.store().scan(&mut [0; PAGE], &mut |_| count += 1).unwrap();
    count
}

#[test]
fn any_one_word_costs_at_most_its_own_record_and_nothing_is_written_over() {
    let exam = Exam::new(10, &fixed_length(4));
    let (mut whole, codes) = two_sittings(&exam);
    let (count, mut reported) = (records(&mut whole), 0);
    assert_eq!(count, 2 * (1 + 4 + 1) + 1);
    let is_written = |word: &Word<WORD>| *word != Word::Erased;
    let last_record = whole.words.iter().rposition(is_written).unwrap() - 4;
    for (index, &word) in whole.words.iter().enumerate() {
        let mut flash = whole.clone();
        flash.words[index] = Word::Unreadable;
        if flash.store().provision().unwrap().is_none() {
            assert!(index < PAGE / WORD);
            flash.store().install(&provision(&exam, 2)).unwrap();
        }
        let missing = count - records(&mut flash);
        assert!(missing <= usize::from(index >= FIRST_RECORD_WORD && is_written(&word)), "word {index}");
        let mut desk = exam.boot(flash.store()).unwrap();
        // The last record cannot be told from one that a power cut tore.
        let lost = desk.kiosk.lost_records() as usize;
        assert_eq!(lost, if index < last_record { missing } else { 0 }, "word {index}");
        reported += lost;
        let third = desk.does(admit("cho")).finishes(|_| false);

        if index >= FIRST_RECORD_WORD {
            flash.words[index] = word;
        }
        let mut desk = exam.boot(flash.store()).unwrap();
        assert_eq!(
            [1, 2, 3].map(|sitting| desk.code(sitting)),
            [&*codes[0], &codes[1], &third],
            "word {index}"
        );
    }
    assert!(reported > 70, "{reported}");
}

#[test]
fn a_whole_page_is_reported_and_kept() {
    let exam = Exam::new(10, &fixed_length(4));
    let (mut flash, _) = two_sittings(&exam);
    let count = records(&mut flash);
    flash.words[FIRST_RECORD_WORD..][..PAGE / WORD].fill(Word::Unreadable);
    let missing = count - records(&mut flash);
    let mut desk = exam.boot(flash.store()).unwrap();
    assert!(missing > 6 && desk.kiosk.lost_records() as usize == missing, "{missing}");
    desk.does(admit("cho")).finishes(|_| true);
    assert!(flash.log.iter().all(|operation| matches!(operation, Operation::Write(..))));
}

/// A torn header may read well at one boot and fail at the next, with erased words between it and the next record.
#[test]
fn records_after_a_torn_one_outlast_its_header() {
    let mut flash = EccFlash::<WORD>::erased(4);
    flash.store().install(&provision(&Exam::new(10, &fixed_length(4)), 1)).unwrap();
    flash.store().append(&[1; 40]).unwrap();
    let header = FIRST_RECORD_WORD + 1;
    flash.words[header + 1..][..5].fill(Word::Erased);
    flash.store().append(&[2; 40]).unwrap();
    flash.words[header] = Word::Unreadable;
    flash.store().append(&[3; 8]).unwrap();
    let mut found = Vec::new();
    flash.store().scan(&mut [0; 64], &mut |record| found.push(record.to_vec())).unwrap();
    assert_eq!(found, [vec![2; 40], vec![3; 8]]);
}

#[test]
fn a_torn_order_to_erase_that_reads_well_only_later_erases_nothing() {
    let exam = Exam::new(10, &fixed_length(4));
    let (mut flash, _) = two_sittings(&exam);
    let mut erased = flash.clone();
    erased.store().erase().unwrap();
    erased.log.iter().take_while(|it| matches!(it, Operation::Write(..))).for_each(|it| flash.complete(it));
    let last = flash.words[..FIRST_RECORD_WORD].iter().rposition(|&word| word != Word::Erased).unwrap();
    let word = std::mem::replace(&mut flash.words[last], Word::Unreadable);
    let code = exam.boot(flash.store()).unwrap().does(admit("cho")).finishes(|_| true);
    flash.words[last] = word;
    assert_eq!(exam.boot(flash.store()).unwrap().code(3), code);
}

#[test]
fn a_torn_answer_that_reads_well_only_later_does_not_displace_the_one_given_after_it() {
    let exam = Exam::new(10, &fixed_length(4));
    let mut flash = EccFlash::<WORD>::erased(PAGES);
    flash.store().install(&provision(&exam, 1)).unwrap();
    exam.boot(flash.store()).unwrap().does(admit("ana")).does(Command::Choose(1));
    let last = flash.words.iter().rposition(|&word| word != Word::Erased).unwrap();
    let word = std::mem::replace(&mut flash.words[last], Word::Unreadable);
    let code = exam.boot(flash.store()).unwrap().does(Command::Resume).finishes(|_| true);
    flash.words[last] = word;
    assert_eq!(exam.boot(flash.store()).unwrap().code(1), code);
}

#[test]
fn a_chip_that_reads_nothing_is_not_taken_for_a_new_one() {
    let mut flash = EccFlash::<WORD>::erased(PAGES);
    flash.words.fill(Word::Unreadable);
    let opened = FlashStore::new(&mut flash, 0..(PAGES * PAGE) as u32);
    assert_eq!(opened.err(), Some(Error::Storage("flash driver failed")));
}
