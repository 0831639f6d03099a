//! Calls the core's public functions with values that the compiler cannot see. tests/src/devices/no_panic.rs reads
//! the optimised assembly, in which no function but the canary may still have a path to a panic.
//!
//! Left out are the stretching of passphrases, which no board does, and `shown_score`, which formats a float.

#![no_std]
#![no_main]

use core::fmt::{self, Display, Write};
use core::hint::black_box;

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use thetabox_core::format::{
    self, BankLayout, CostWeights, ItemRecord, Likelihood, Optimiser, Record, Rules, Selection, Surprise,
};

use thetabox_core::*;
use thetabox_firmware::board::{self, entry};

/// Any value of its type, for all that the compiler knows. The program never runs.
fn any<T>() -> T {
    // SAFETY: never executed.
    unsafe { black_box(core::ptr::dangling::<T>()).read_volatile() }
}

/// Keeps each expression from being optimised away.
macro_rules! keep {
    ($($value:expr),* $(,)?) => {{ $(black_box(&$value);)* }};
}

struct Sink;

impl Write for Sink {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        keep!(text);
        any()
    }
}

impl Extend<u8> for Sink {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
        bytes.into_iter().for_each(|byte| keep!(byte));
    }
}

/// A driver that may read anything, and fail in any way.
struct AnyFlash<const WORD: usize, const PAGE: usize>;

impl<const WORD: usize, const PAGE: usize> ErrorType for AnyFlash<WORD, PAGE> {
    type Error = NorFlashErrorKind;
}

impl<const WORD: usize, const PAGE: usize> ReadNorFlash for AnyFlash<WORD, PAGE> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        keep!(offset, bytes.as_mut_ptr(), bytes.len());
        any()
    }

    fn capacity(&self) -> usize {
        any()
    }
}

impl<const WORD: usize, const PAGE: usize> NorFlash for AnyFlash<WORD, PAGE> {
    const WRITE_SIZE: usize = WORD;
    const ERASE_SIZE: usize = PAGE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        keep!(from, to);
        any()
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        keep!(offset, bytes);
        any()
    }
}

fn show(value: impl Display) {
    keep!(write!(Sink, "{value}"));
}

fn models() {
    keep!(Curve::two_pl(any(), any()), Curve::three_pl(any(), any(), any()));
    keep!(Curve::partial_credit(any(), any()));
    let curve: Curve = any();
    keep!(curve.discrimination(), curve.difficulty(), curve.highest_score());
    keep!(curve.probability(any(), any()), curve.information(any()));
    let prior: Prior = any();
    keep!(Prior::normal(any(), any()), prior.with_shape(any()), prior.mean(), prior.sd(), prior.is_normal());
    keep!(prior.nodes().sum::<f32>(), prior.log_density(any()));
    let network: Network = any();
    keep!(network.width(), network.check(), any::<Optimiser>().check(), any::<Surprise>().of(any()));
    keep!(network.fold_in::<64>(any::<&[(Response, Surprise)]>().iter().copied()));
    keep!(any::<CostWeights>().check(), any::<CostWeights>().surprise(any(), any()));
    show(any::<ModelKind>());
}

fn estimates() {
    let responses = || any::<&[Response]>().iter().copied();
    let posterior: &mut Posterior = any();
    keep!(Posterior::new(any()), Posterior::after(any(), responses()), Likelihood::of(any(), any()));
    posterior.observe(any());
    posterior.include(any());
    any::<&mut Likelihood>().combine(any());
    keep!(posterior.eap(responses()), posterior.map(responses()), posterior.wle(responses()));
    keep!(any::<Method>().name());
}

fn banks() {
    keep!(Bank::open(any()));
    let bank: &Bank = any();
    keep!(bank.fingerprint(), bank.title(), bank.model(), bank.rules(), bank.prior(), bank.network());
    keep!(bank.items().last(), bank.curve(any()), bank.question(any()), bank.has_wording());
    keep!(bank.language(), bank.scored_items().last(), bank.is_scored(any()), bank.longest_exam());
    keep!(bank.topics().last(), bank.topic_of(any()), bank.enemies(any()).last(), bank.codebook());
    keep!(bank.scale_score(any()), bank.grades().last(), bank.grade(any()));
    keep!(any::<ItemId>().index(), any::<Selection>().name());
    keep!(any::<Rules>().may_stop_early(), any::<Rules>().shortest());
}

fn sessions() {
    keep!(words_for_items(any()), <Session>::check(any()), <Session>::start(any(), any()));
    let session: &mut Session = any();
    session.exclude(any());
    session.tick(any());
    session.add_time(any());
    keep!(session.seconds_left(), session.option_order(any(), any()), session.restore(any()));
    keep!(session.step(), session.choose(any()), session.mark(any()), session.answers());
    keep!(session.estimate(), session.estimate_by(any()), session.outcome(), any::<Session>().finish(any()));
    let receipt: &Receipt<64> = any();
    keep!(receipt.report::<64>(any()), receipt.seen(any()).map(Iterator::last));
    keep!(any::<Report>().topics().last(), any::<StopReason>().name());
    show(any::<SittingId>());
    show(any::<Error>());
}

fn formats() {
    keep!(FileKind::of(any()), any::<FileKind>().version());
    keep!(format::open::<BankLayout>(any(), any()), format::unframe(any(), any()));
    let table = Table::<ItemRecord>::new(any());
    keep!(table.len(), table.is_empty(), table.get(any()), table.slice(any()), table.iter().last());
    any::<ItemRecord>().put(&mut Sink);
}

fn questions() {
    let question: &Question = any();
    keep!(question.input(), question.score(any()));
    let bank: &Bank = any();
    keep!(bank.name(any()), bank.longest_question(), bank.has_images(), bank.check_text_only());
    keep!(bank.image_len(any()), bank.secret(any()), bank.seal(), bank.is_sealed(), bank.workspace_len());
    keep!(bank.written_questions(), bank.written_seconds(), bank.written_name(any()));
    keep!(bank.reveal_written(any(), any(), any()), bank.journal_len());
}

fn keys() {
    let (bank, key): (&Bank, &Key) = (any(), any());
    keep!(key.tag(any()), key.derive(any()), key.wrap(any()), key == any::<&Key>());
    keep!(bank.open_key(), bank.check_key(key), bank.reveal(any(), key, any()));
    keep!(bank.reveal_image(any(), key, any()), bank.reveal_secret(any(), key, any()));
    keep!(key.seal_attachment(any()), key.open_attachment(any()), Admission::check_examinee(any()));
    let provision: &Provision = any();
    keep!(
        Provision::new(bank, key, any(), any()),
        provision.unlock(bank, any()),
        Provision::from_code(any())
    );
    show(provision.code());
    show(UnlockCode::new(any()));
}

fn kiosks() {
    type AnyKiosk<'a> = Kiosk<'a, &'a mut dyn Store>;
    keep!(AnyKiosk::check(any(), any()), AnyKiosk::open(any(), any(), any(), any()));
    let kiosk: &mut AnyKiosk = any();
    keep!(kiosk.apply(any(), any()), kiosk.screen(), kiosk.has_room(), kiosk.summary(any()));
    keep!(kiosk.result_code(any()).map(show), kiosk.is_key(any()), any::<AnyKiosk>().into_store());
    keep!(SealedResult::from_code(any(), any()), any::<SealedResult>().open(any(), any()));
    let transcript: &Transcript = any();
    keep!(transcript.facts().last(), transcript.summary(), transcript.receipt::<64>());
    keep!(transcript.written().last(), any::<&Summary>().stop_reason(), kiosk.is_writing());
}

fn flash_store<F: NorFlash>() {
    keep!(FlashStore::<F>::new(any(), any()));
    let store: &mut FlashStore<F> = any();
    keep!(store.provision(), store.install(any()), store.append(any()), store.save_clock(any()));
    keep!(store.scan(any(), any()), store.has_room(any()), store.erase(), store.flash());
}

/// The firmware's own driver, then the shapes of a serial chip, an STM32L4 and an STM32H7.
fn flash_stores() {
    flash_store::<board::Flash>();
    flash_store::<AnyFlash<1, 4096>>();
    flash_store::<AnyFlash<8, 2048>>();
    flash_store::<AnyFlash<32, { 128 * 1024 }>>();
}

/// Shows that the search finds a panic where there is one.
#[inline(never)]
fn canary() {
    keep!(any::<&[u8]>()[any::<usize>()]);
}

#[entry]
fn main() -> ! {
    for part in [models, estimates, banks, sessions, formats, questions, keys, kiosks, flash_stores, canary] {
        part();
    }
    board::halt()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    board::halt()
}
