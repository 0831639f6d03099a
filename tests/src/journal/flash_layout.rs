//! `FlashStore` against sequential-storage, whose queues are the stored format.

use std::ops::Range;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use embedded_storage::nor_flash::{ErrorType, NorFlash};
use embedded_storage_async::nor_flash as asynchronous;
use proptest::collection::vec;
use proptest::prelude::*;
use sequential_storage::cache::{Cache, Uncached};
use sequential_storage::queue::{QueueConfig, QueueStorage};
use thetabox::synthetic::generator;
use thetabox_core::{Provision, Store};

use super::ecc_flash::EccFlash;
use super::fixtures::Exam;
use super::mock_flash::{Logged, MockFlash, PAGE, provision};
use crate::exams::fixtures::fixed_length;
use crate::support::seeded;

const PAGES: usize = 7;
const RECORDS: Range<u32> = 3 * PAGE as u32..(PAGES * PAGE) as u32;

struct Awaitable<'f, F>(&'f mut F);

impl<F: ErrorType> ErrorType for Awaitable<'_, F> {
    type Error = F::Error;
}

impl<F: NorFlash> asynchronous::ReadNorFlash for Awaitable<'_, F> {
    const READ_SIZE: usize = F::READ_SIZE;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), F::Error> {
        self.0.read(offset, bytes)
    }

    fn capacity(&self) -> usize {
        self.0.capacity()
    }
}

impl<F: NorFlash> asynchronous::NorFlash for Awaitable<'_, F> {
    const WRITE_SIZE: usize = F::WRITE_SIZE;
    const ERASE_SIZE: usize = F::ERASE_SIZE;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), F::Error> {
        self.0.erase(from, to)
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), F::Error> {
        self.0.write(offset, bytes)
    }
}

fn finish<T>(future: impl Future<Output = T>) -> T {
    let Poll::Ready(output) = pin!(future).poll(&mut Context::from_waker(Waker::noop())) else {
        panic!("the mock flash never waits")
    };
    output
}

fn their_queue<F: NorFlash>(
    flash: &mut F,
) -> QueueStorage<Awaitable<'_, F>, Cache<Uncached, Uncached, Uncached>> {
    QueueStorage::new(Awaitable(flash), QueueConfig::new(RECORDS), Cache::new_uncached())
}

fn they_append(flash: &mut impl NorFlash, record: &[u8]) -> bool {
    finish(their_queue(flash).push(record, false)).is_ok()
}

fn they_read(flash: &mut impl NorFlash) -> Vec<Vec<u8>> {
    let mut queue = their_queue(flash);
    let mut entries = finish(queue.iter()).unwrap();
    std::iter::from_fn(|| finish(entries.next(&mut [0; PAGE])).unwrap().map(|entry| entry.to_vec())).collect()
}

fn we_read(flash: &mut impl Logged) -> Vec<Vec<u8>> {
    let mut records = Vec::new();
    flash.store().scan(&mut [0; PAGE], &mut |record| records.push(record.to_vec())).unwrap();
    records
}

fn exam() -> Exam {
    Exam::new(10, &fixed_length(3))
}

fn write_the_same<const WORD: usize>(provision: &Provision, records: &[Vec<u8>]) {
    let mut ours = EccFlash::<WORD>::erased(PAGES);
    ours.store().install(provision).unwrap();
    let mut theirs = ours.clone();
    for record in records {
        assert_eq!(ours.store().append(record).is_ok(), they_append(&mut theirs, record));
        assert_eq!(
            ours.words[RECORDS.start as usize / WORD..],
            theirs.words[RECORDS.start as usize / WORD..]
        );
    }
    assert_eq!(we_read(&mut ours), they_read(&mut theirs));
}

#[test]
fn both_write_the_same_words_until_the_flash_is_full() {
    let provision = provision(&exam(), 1);
    let record = prop_oneof![9 => vec(any::<u8>(), 0..120), 1 => vec(any::<u8>(), 420..510)];
    proptest!(seeded(48), |(records in vec(record, 1..40))| {
        write_the_same::<1>(&provision, &records);
        write_the_same::<4>(&provision, &records);
        write_the_same::<8>(&provision, &records);
        write_the_same::<32>(&provision, &records);
    });
}

#[test]
fn what_it_left_after_power_cuts_is_read_whole_and_added_to() {
    let new = MockFlash::provisioned(&exam(), PAGES);
    let append = (vec(any::<u8>(), 1..300), proptest::option::weighted(0.3, any::<u64>()));
    proptest!(seeded(256), |(appends in vec(append, 1..20))| {
        let mut flash = new.clone();
        for (record, cut) in &appends {
            let mut uncut = MockFlash::holding(flash.bytes.clone());
            they_append(&mut uncut, record);
            let done = cut.map_or(uncut.log.len(), |cut| cut as usize % uncut.log.len().max(1));
            uncut.log[..done].iter().for_each(|operation| flash.complete(operation));
            if let (Some(torn), Some(cut)) = (uncut.log.get(done), *cut) {
                torn.tear(&mut flash.bytes, (cut >> 32) as usize % torn.len(), true, &mut generator(cut, 0));
            }
            prop_assert_eq!(we_read(&mut flash), they_read(&mut flash));
        }
        let mut expected = they_read(&mut flash);
        expected.extend(flash.store().append(b"last").ok().map(|()| b"last".to_vec()));
        prop_assert_eq!(we_read(&mut flash), expected);
    });
}

/// That crate erases a first page that holds only torn records, and uses it last.
#[test]
fn a_journal_that_it_wrapped_around_is_read_in_order_and_added_to() {
    let mut flash = MockFlash::provisioned(&exam(), PAGES);
    assert!(they_append(&mut flash, &[0; 400]));
    flash.bytes[RECORDS.start as usize + 100] = 0xFF;
    let mut records: Vec<_> = (1..=4).map(|filling| vec![filling; 400]).collect();
    for record in &records {
        assert!(they_append(&mut flash, record));
        they_read(&mut flash);
    }
    assert_eq!(flash.bytes[RECORDS.start as usize + 100], 4);
    records.push(vec![5; 40]);
    flash.store().append(&records[4]).unwrap();
    assert!(flash.store().append(&[6; 400]).is_err());
    assert_eq!((we_read(&mut flash), they_read(&mut flash)), (records.clone(), records));
}
