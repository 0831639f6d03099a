//! The journal on NOR flash, in sequential-storage's queues.
//!
//! The first page holds the provisioning. The next two take turns to hold clock marks, so that those never fill
//! the journal. The rest hold records, and are erased only all together.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;
use sequential_storage::cache::{Cache, Uncached};
use sequential_storage::queue::{QueueConfig, QueueStorage};

use super::driver::{Blocking, Failure, run};
use super::log::TOO_LONG;
use super::{Need, Store};
use crate::encoding::{Record, Writer};
use crate::{Error, Provision};

/// Stored as the clock mark while the records are erased, so that an erasure which a power cut interrupts is finished.
const ERASING: &[u8] = b"erasing";
/// Room for a clock mark and its count, or for the provisioning, in whole words of any flash.
const SMALL_ENTRY: usize = 128;
const PAGES_BEFORE_RECORDS: u32 = 3;
const UNFIT: Error =
    Error::Parameter("a journal needs 4 or more whole pages in the flash, and words of up to 32 bytes");

type Queue<'f, F> = QueueStorage<Blocking<'f, F>, Cache<Uncached, Uncached, Uncached>>;

/// A [`Store`] on a part of a NOR flash. It survives a power cut at any point of any write or erasure.
///
/// It takes any `NorFlash` of embedded-storage 0.3 whose words have up to 32 bytes, and writes no word twice between
/// erasures. Three pages hold the provisioning and the clock, and the rest hold records. Allow those twice
/// [`Bank::journal_len`](crate::Bank::journal_len) for each sitting, and more if words are wider than four bytes;
/// [`Kiosk::has_room`](crate::Kiosk::has_room) is exact.
///
/// New flash has to be [provisioned](Self::install), even for an unsealed bank.
///
/// ```
/// use embedded_storage::nor_flash::NorFlash;
/// use thetabox_core::{Bank, Error, FlashStore, Kiosk, Provision, kiosk};
///
/// /// `line` and `code` are what `thetabox provision` printed for this board.
/// fn boot<'a, F: NorFlash>(
///     bank: &'a Bank<'a>,
///     flash: F,
///     line: &str,
///     code: &str,
///     workspace: &'a mut [u8],
/// ) -> Result<kiosk!('a, FlashStore<F>, questions: 30, items: 500, width: 0), Error> {
///     let mut store = FlashStore::new(flash, 0..64 * 1024)?;
///     if store.provision()?.is_none() {
///         store.install(&Provision::from_code(line)?)?;
///     }
///     let provision = store.provision()?.ok_or(Error::NotProvisioned)?;
///     let key = bank.open_key().map_or_else(|| provision.unlock(bank, code), Ok)?;
///     Kiosk::open(bank, key, store, workspace)
/// }
/// ```
#[derive(Debug)]
pub struct FlashStore<F> {
    flash: F,
    range: Range<u32>,
    provisioned: bool,
    /// The page of the latest clock mark, and the count that tells it from older ones.
    clock: (u32, u32),
}

impl<F: NorFlash> FlashStore<F> {
    const PAGE: u32 = F::ERASE_SIZE as u32;

    /// Opens the store in `range`, which is four or more whole pages. It finishes an erasure that was cut short,
    /// but never formats: that is for [`install`](Self::install).
    pub fn new(flash: F, range: Range<u32>) -> Result<Self, Error> {
        let pages = range.end.saturating_sub(range.start) / Self::PAGE;
        if pages <= PAGES_BEFORE_RECORDS
            || !range.end.is_multiple_of(Self::PAGE)
            || range.end as usize > flash.capacity()
        {
            return Err(UNFIT);
        }
        let mut store = Self { flash, range, provisioned: false, clock: (1, 0) };
        store.recover()?;
        Ok(store)
    }

    /// The flash, as for other data outside the journal's range.
    pub fn flash(&mut self) -> &mut F {
        &mut self.flash
    }

    /// What [`install`](Self::install) stored, if it ever did.
    pub fn provision(&mut self) -> Result<Option<Provision>, Error> {
        let mut provision = None;
        self.read(self.page(0), &mut [0; SMALL_ENTRY], &mut |entry| {
            provision = Provision::from_bytes(entry).ok()
        })?;
        Ok(provision)
    }

    /// Stores a board's provisioning, and formats the journal unless it holds records. So a board whose unlock code
    /// is lost can be provisioned again, and still export.
    pub fn install(&mut self, provision: &Provision) -> Result<(), Error> {
        let mut holds_records = false;
        let read = self.read(self.records(), &mut [0; 2 * SMALL_ENTRY], &mut |_| holds_records = true)?;
        if !holds_records && (read || !self.provisioned) {
            self.wipe(self.page(1).start..self.range.end)?;
        }
        self.wipe(self.page(0))?;
        self.push(self.page(0), &provision.to_bytes())?;
        self.recover()
    }

    fn recover(&mut self) -> Result<(), Error> {
        self.provisioned = self.provision()?.is_some();
        let mut erasing = false;
        if self.provisioned {
            self.latest_mark(&mut |mark| erasing = mark == ERASING)?;
        }
        if erasing { self.finish_erasing() } else { Ok(()) }
    }

    fn finish_erasing(&mut self) -> Result<(), Error> {
        self.wipe(self.records())?;
        self.save_clock(&[])
    }

    /// The page that is not in use may be half erased, so whatever cannot be read is passed over.
    fn latest_mark(&mut self, visit: &mut dyn FnMut(&mut [u8])) -> Result<(), Error> {
        let (mut clock, mut latest) = ((1, 0), heapless::Vec::<u8, SMALL_ENTRY>::new());
        for page in [1, 2] {
            self.read(self.page(page), &mut [0; SMALL_ENTRY], &mut |entry| {
                let mut mark = &*entry;
                if let Some(count) = u32::take(&mut mark).filter(|&count| count >= clock.1) {
                    (clock, latest) = ((page, count), mark.try_into().unwrap_or_default());
                }
            })?;
        }
        self.clock = clock;
        if !latest.is_empty() {
            visit(&mut latest);
        }
        Ok(())
    }

    fn page(&self, index: u32) -> Range<u32> {
        let start = self.range.start + index * Self::PAGE;
        start..start + Self::PAGE
    }

    fn records(&self) -> Range<u32> {
        self.page(PAGES_BEFORE_RECORDS).start..self.range.end
    }

    fn check(&self) -> Result<(), Error> {
        if self.provisioned { Ok(()) } else { Err(Error::NotProvisioned) }
    }

    fn queue(&mut self, range: Range<u32>) -> Result<Queue<'_, F>, Error> {
        let config = QueueConfig::try_new(range).map_err(|_| UNFIT)?;
        Ok(QueueStorage::new(Blocking(&mut self.flash), config, Cache::new_uncached()))
    }

    fn wipe(&mut self, range: Range<u32>) -> Result<(), Error> {
        Ok(self.flash.erase(range.start, range.end).map_err(Failure::of)?)
    }

    #[inline(never)]
    fn push(&mut self, range: Range<u32>, entry: &[u8]) -> Result<(), Error> {
        Ok(run(self.queue(range)?.push(entry, false))?)
    }

    /// Visits each entry, skipping any whose checksum fails. Returns false if damage stopped it before the end.
    #[inline(never)]
    fn read(
        &mut self,
        range: Range<u32>,
        buffer: &mut [u8],
        visit: &mut dyn FnMut(&mut [u8]),
    ) -> Result<bool, Error> {
        let mut queue = self.queue(range)?;
        let failure = match run(queue.iter()) {
            Err(failure) => failure,
            Ok(mut entries) => loop {
                match run(entries.next(buffer)) {
                    Ok(Some(entry)) => visit(entry.into_buf()),
                    Ok(None) => return Ok(true),
                    Err(failure) => break failure,
                }
            },
        };
        if matches!(failure, Failure::Full | Failure::Damaged) { Ok(false) } else { Err(failure.into()) }
    }
}

impl<F: NorFlash> Store for FlashStore<F> {
    fn append(&mut self, record: &[u8]) -> Result<(), Error> {
        self.check()?;
        self.push(self.records(), record)
    }

    fn save_clock(&mut self, mark: &[u8]) -> Result<(), Error> {
        self.check()?;
        let (mut page, count) = (self.clock.0, self.clock.1.saturating_add(1));
        let mut buffer = [0; SMALL_ENTRY];
        let mut out = Writer::new(&mut buffer);
        count.put(&mut out);
        out.extend(mark.iter().copied());
        let entry = out.finish().ok_or(TOO_LONG)?;
        if self.push(self.page(page), entry).is_err() {
            page = 3 - page;
            self.wipe(self.page(page))?;
            self.push(self.page(page), entry)?;
        }
        self.clock = (page, count);
        Ok(())
    }

    fn scan(&mut self, buffer: &mut [u8], visit: &mut dyn FnMut(&mut [u8])) -> Result<(), Error> {
        self.check()?;
        if self.read(self.records(), buffer, visit)? {
            self.latest_mark(visit)
        } else {
            Err(Failure::Damaged.into())
        }
    }

    fn has_room(&mut self, need: Need) -> Result<bool, Error> {
        self.check()?;
        let word = F::WRITE_SIZE.max(F::READ_SIZE);
        let overhead = Queue::<F>::item_overhead_size() as usize + word - 1;
        let bytes = need.bytes.saturating_add(need.records.saturating_mul(overhead));
        // A record does not straddle pages, so the end of each may go unused.
        let unused = need.largest.saturating_add(overhead);
        let Some(ends) = bytes.checked_div(F::ERASE_SIZE.saturating_sub(2 * word + unused)) else {
            return Ok(false);
        };
        let left = run(self.queue(self.records())?.space_left())?;
        Ok(bytes.saturating_add((ends + 1).saturating_mul(unused)) <= left as usize)
    }

    fn erase(&mut self) -> Result<(), Error> {
        self.save_clock(ERASING)?;
        self.finish_erasing()
    }
}
