//! The journal on NOR flash.
//!
//! The first page holds the provisioning. The next two take turns to hold clock marks, so that those never fill
//! the journal. The rest hold records, and are erased only all together.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;

use super::driver::{Driver, Failure, WIDEST_WORD};
use super::log::TOO_LONG;
use super::queue::Queue;
use super::{Need, Store};
use crate::encoding::{Record, Writer};
use crate::{Error, Provision};

/// Stored as the clock mark while the records are erased, so that an erasure which a power cut interrupts is finished.
const ERASING: &[u8] = b"erasing";
/// Room for a clock mark and its count, or for the provisioning.
const SMALL_ENTRY: usize = 128;
const PAGES_BEFORE_RECORDS: u32 = 3;
const UNFIT: Error =
    Error::Parameter("a journal needs 4 or more whole pages in the flash, and words of up to 32 bytes");

type Mark = heapless::Vec<u8, SMALL_ENTRY>;

/// The clock mark with the highest count so far.
#[derive(Default)]
struct LatestMark {
    count: u32,
    mark: Mark,
}

impl LatestMark {
    fn consider(&mut self, entry: Option<&mut [u8]>) {
        let mut mark = &*entry.unwrap_or_default();
        if let Some(count) = u32::take(&mut mark).filter(|&count| count >= self.count) {
            *self = Self { count, mark: mark.try_into().unwrap_or_default() };
        }
    }
}

/// A [`Store`] on a part of a NOR flash. It survives a power cut at any point of any write or erasure.
///
/// It takes any `NorFlash` of embedded-storage 0.3 whose words have up to 32 bytes, and writes no word twice between
/// erasures. Three pages hold the provisioning and the clock, and the rest hold records. Allow those twice
/// [`Bank::journal_len`](crate::Bank::journal_len) for each sitting, and more if words are wider than four bytes;
/// [`Kiosk::has_room`](crate::Kiosk::has_room) is exact.
///
/// On flash with error correction, `read` must return an error of the kind `Other` for a word that cannot be corrected.
/// The store passes over that word's entry, and never writes over it.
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
    flash: Driver<F>,
    range: Range<u32>,
    provisioned: bool,
    records: Queue<F>,
    /// The page of the latest clock mark.
    clock: Queue<F>,
    /// What tells that mark from older ones.
    clock_count: u32,
    /// Whether that mark was [stored again](Self::repeat_mark) since the last boot or erasure.
    is_mark_repeated: bool,
}

impl<F: NorFlash> FlashStore<F> {
    const PAGE: u32 = F::ERASE_SIZE as u32;

    /// Opens the store in `range`, which is four or more whole pages. It finishes an erasure that was cut short,
    /// but never formats: that is for [`install`](Self::install).
    pub fn new(flash: F, range: Range<u32>) -> Result<Self, Error> {
        if range.end.saturating_sub(range.start) / Self::PAGE <= PAGES_BEFORE_RECORDS
            || !range.start.is_multiple_of(Self::PAGE)
            || !range.end.is_multiple_of(Self::PAGE)
            || range.end as usize > flash.capacity()
            || Driver::<F>::WORD > WIDEST_WORD
            || Queue::<F>::PAGE_ROOM <= Queue::<F>::HEADER
        {
            return Err(UNFIT);
        }
        let mut store = Self {
            flash: Driver(flash),
            range,
            provisioned: false,
            records: Queue::empty(0..0),
            clock: Queue::empty(0..0),
            clock_count: 0,
            is_mark_repeated: false,
        };
        store.check_driver()?;
        store.recover()?;
        Ok(store)
    }

    /// The flash, as for other data outside the journal's range.
    pub fn flash(&mut self) -> &mut F {
        &mut self.flash.0
    }

    /// What [`install`](Self::install) stored, if it ever did and that is undamaged.
    pub fn provision(&mut self) -> Result<Option<Provision>, Error> {
        let (page, mut provision) = (self.page(0), None);
        Queue::open(&mut self.flash, page, &mut [0; SMALL_ENTRY], &mut |entry| {
            provision = Provision::from_bytes(entry.unwrap_or_default()).ok();
        })?;
        Ok(provision)
    }

    /// Stores a board's provisioning, and formats the journal unless it holds records. So a board whose unlock code
    /// is lost can be provisioned again, and still export.
    pub fn install(&mut self, provision: &Provision) -> Result<(), Error> {
        let (first_page, record_pages) = (self.page(0), self.record_pages());
        let mut holds_records = self.provisioned && !self.records.is_empty();
        Queue::open(&mut self.flash, record_pages, &mut [], &mut |_| holds_records = true)?;
        // The provisioning goes first, so that no half-erased journal is ever opened.
        self.provisioned = false;
        self.flash.erase(first_page.clone())?;
        if !holds_records {
            self.flash.erase(first_page.end..self.range.end)?;
        }
        Queue::empty(first_page).push(&mut self.flash, &provision.to_bytes())?;
        self.recover()
    }

    /// A chip that answers no read would pass for a new one, and be formatted once it did.
    fn check_driver(&mut self) -> Result<(), Failure> {
        for page in self.range.clone().step_by(F::ERASE_SIZE) {
            if self.flash.read(page, 1, &mut |_| true)? {
                return Ok(());
            }
        }
        Err(Failure::Driver)
    }

    fn recover(&mut self) -> Result<(), Error> {
        if self.provision()?.is_none() {
            return Ok(());
        }
        let mut latest = LatestMark::default();
        for index in [1, 2] {
            let (page, before) = (self.page(index), latest.count);
            let queue =
                Queue::open(&mut self.flash, page, &mut [0; SMALL_ENTRY], &mut |it| latest.consider(it))?;
            if index == 1 || latest.count > before {
                self.clock = queue;
            }
        }
        // A torn mark may have the next count, and read well at a later boot.
        self.clock_count = latest.count.saturating_add(1);
        let pages = self.record_pages();
        self.records = Queue::open(&mut self.flash, pages, &mut [], &mut |_| {})?;
        self.provisioned = true;
        if latest.mark == ERASING { self.finish_erasing() } else { Ok(()) }
    }

    fn finish_erasing(&mut self) -> Result<(), Error> {
        self.flash.erase(self.record_pages())?;
        self.records = Queue::empty(self.record_pages());
        self.is_mark_repeated = false;
        self.save_clock(&[])
    }

    /// The latest mark of the time, which is empty if there is none.
    fn mark(&mut self) -> Result<Mark, Failure> {
        let mut latest = LatestMark::default();
        self.clock.read(&mut self.flash, &mut [0; SMALL_ENTRY], &mut |entry| latest.consider(entry))?;
        Ok(if latest.mark == ERASING { Mark::new() } else { latest.mark })
    }

    /// Buries an old [`ERASING`] before records are added. Otherwise one word that reads differently at the next boot
    /// could make it the latest mark, and those records would be erased.
    #[inline(never)]
    fn repeat_mark(&mut self) -> Result<(), Error> {
        let mark = self.mark()?;
        self.save_clock(&mark)?;
        self.is_mark_repeated = true;
        Ok(())
    }

    fn page(&self, index: u32) -> Range<u32> {
        let start = self.range.start + index * Self::PAGE;
        start..start + Self::PAGE
    }

    fn record_pages(&self) -> Range<u32> {
        self.page(PAGES_BEFORE_RECORDS).start..self.range.end
    }

    fn check(&self) -> Result<(), Error> {
        if self.provisioned { Ok(()) } else { Err(Error::NotProvisioned) }
    }
}

impl<F: NorFlash> Store for FlashStore<F> {
    fn append(&mut self, record: &[u8]) -> Result<(), Error> {
        self.check()?;
        if !self.is_mark_repeated {
            self.repeat_mark()?;
        }
        Ok(self.records.push(&mut self.flash, record)?)
    }

    fn save_clock(&mut self, mark: &[u8]) -> Result<(), Error> {
        self.check()?;
        let count = self.clock_count.saturating_add(1);
        let mut buffer = [0; SMALL_ENTRY];
        let mut out = Writer::new(&mut buffer);
        count.put(&mut out);
        out.extend(mark.iter().copied());
        let entry = out.finish().ok_or(TOO_LONG)?;
        if self.clock.push(&mut self.flash, entry).is_err() {
            let other_page = self.page(if self.clock.start() == self.page(1).start { 2 } else { 1 });
            self.flash.erase(other_page.clone())?;
            let mut other = Queue::empty(other_page);
            other.push(&mut self.flash, entry)?;
            self.clock = other;
        }
        self.clock_count = count;
        Ok(())
    }

    fn scan(&mut self, buffer: &mut [u8], visit: &mut dyn FnMut(&mut [u8])) -> Result<(), Error> {
        self.check()?;
        let mut all_fit = true;
        self.records
            .read(&mut self.flash, buffer, &mut |record| all_fit &= record.map(&mut *visit).is_some())?;
        let mark = &mut self.mark()?;
        if !mark.is_empty() {
            visit(mark);
        }
        if all_fit { Ok(()) } else { Err(TOO_LONG) }
    }

    fn has_room(&mut self, need: Need) -> Result<bool, Error> {
        self.check()?;
        let overhead = Queue::<F>::HEADER + Driver::<F>::WORD - 1;
        let bytes = need.bytes.saturating_add(need.records.saturating_mul(overhead));
        // A record does not straddle pages, so the end of each may go unused.
        let unused = need.largest.saturating_add(overhead);
        let Some(ends) = bytes.checked_div(Queue::<F>::PAGE_ROOM.saturating_sub(unused)) else {
            return Ok(false);
        };
        Ok(bytes.saturating_add(ends.saturating_add(1).saturating_mul(unused)) <= self.records.room())
    }

    fn erase(&mut self) -> Result<(), Error> {
        self.save_clock(ERASING)?;
        self.finish_erasing()
    }
}
