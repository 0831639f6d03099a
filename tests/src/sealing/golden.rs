//! Each format's exact bytes, in base 32. They were built field by field in Python, as docs/formats.md lays them
//! out, with the `cryptography` package's AES-SIV and argon2-cffi. The unsealed bank is in exams/damage.rs.

use thetabox::seal::{RecoveryKey, unlock, unseal};
use thetabox::take::MemoryStore;
use thetabox_core::format::FileKind;
use thetabox_core::{Bank, Code, Command, Estimate, Provision, UnlockCode};

use crate::exams::fixtures::{fixed_length, sheet, try_pack, two_pl};
use crate::journal::fixtures::{Exam, admit};
use crate::support::PASSPHRASE;

const RECOVERY_KEY: &str = "\
    KRBFQSYBAAQAAAAAA4DQOBYHA4DQOBYHA4DQOBYHA4DQOBYHA4DQOBYHA4DQOBYHA4DXXBWGEHIVKC5F";
const MODEL: &str = "\
    KRBFQTIBAAVQAAAAAAAQE4JRAABAAAQBAAAAAQAEAAAAAPYAAAAAAAAAAAAAAAAAAAAIAPYAAAAAAAAAAAAAAJKTHNFLOVX76I";
const BANK: &str = "\
    KRBFQQQBAAEACAAAMXWEQRHLGAFJTPVNA65T4VNBES4P7NALERY74OAN3UN6RGTA2TAU4CIJBEEQSCIJBEEQSCIJBEEQSCIIAAAA\
    AAPOP7M63FBRA5PSGRHSFORT4BY6VPWYTECY4V7LQB5WVQ7K7YO3V6IZS4DO43KI3L2X6PRUCKRNL62F6AKUAJSW4AIAAEAQAAAA\
    AAAAAAAAAAAAAAAAAAAQAAEAH4AABAB7AAAAAAAA7JBQAAGIIIAAAAAAAAAIAPYABAAAAACAAAAAAPYAAEAAUAIAAAAIAPYAACAD\
    6AABAACAEAAAAABHIMAAAAAAAAAAAAAAACA6AAAAAOAAAAADQATRGHGTKGJNCERJ4AYQXZ64SJVG6S6JTN6U7MQ3LKKRGHEEMAEZ\
    JWJKVELPNBONPAAN4JPN7K7ZM3W6MF4VJ3QP6O4BVTPRKI2G3SDA";
const PROVISION: &str = "\
    KRBFQUABABMAAAAA5REEJ2ZQBKM34AIBAEAQCAIBAEAQCAIBAEAQCAIBAEAQCAIBAEAQCAIBAEAQCAIB7HVYZ2JIHUYDMBDEBQ22\
    NVYY4G6A575MXB2B3DEGIKMJ2EKI6KLZWKZ47YWBZIEDTF5HY3U3UXVG7DQ7XVXA5HEVJE";
const JOURNAL: &str = "\
    KRBFQSQBAAEAAAAA5REEJ2ZQBKM35NB24JJKBVDGJI6ABHQ7V5PQCAFR7BPFH4OOEBTEDGUVTBIQNNOWWOYXRS3Y5NW3O2F6ZH4S\
    SB453NJDKXOGLUOWIPY6NZ2UXD2ZIAISUPC33BVZT5GV3IFSEAFTJU4P6AIAOLT5GG7PFWLPYHP67EGE24AABPWPEJDGNPLOBDYS\
    B4EW5IGRMJICQAHCB5OBAAIAOY6YX44HXVOT545MXZZ6DAQTLCLWDNYP732RX62PGMPCKGZBVWHYT5HWCOA22";
const RESULT: &str = "\
    KRBFQUQBABFAAAAA5REEJ2ZQBKM34DEJWFGTWNWIDJRHV3K5K66BYQAGI7GQPUGMB2LHBP5OF4CA5DL3CJB3YBTOJHYDZPM57HN5\
    4OMYG3PL3S6G6SOXIFXVRY4TNEYTBYNVX6SFDAODQOBN5N7A";

fn bytes(code: &str) -> &'static [u8] {
    Code::decode(FileKind::Bank, code, vec![0; code.len()].leak()).unwrap()
}

fn exam() -> Exam {
    let bank = Box::leak(Box::new(Bank::open(bytes(BANK)).unwrap()));
    Exam { bytes: bytes(BANK), key: unlock(bank, PASSPHRASE).unwrap(), bank }
}

#[test]
fn model_and_sealed_bank() {
    let (mut model, mut questions) = (two_pl([(2.0, 0.5)]), sheet(1, 1));
    (questions.items[0].question, questions.items[0].options) = ("?".into(), vec!["y".into(), "n".into()]);
    let plain =
        try_pack(Some(&model), Some(&questions), &format!("title = 'T'\n{}", fixed_length(1))).unwrap().bytes;
    let (golden, fresh) = (exam(), Exam::sealing(&plain));
    assert_eq!(unseal(golden.bank, &golden.key).unwrap(), plain);
    assert_eq!(RecoveryKey::parse(RECOVERY_KEY.as_bytes()).unwrap().unlock(golden.bank).unwrap(), golden.key);
    // Only the salt, and the key that is wrapped with it, are fresh.
    assert_eq!(fresh.bank.file().secrets, golden.bank.file().secrets);
    assert_eq!(fresh.bank.fingerprint(), golden.bank.fingerprint());

    model.items[0].answered = 0;
    assert_eq!(model.to_bytes().unwrap(), bytes(MODEL));
}

#[test]
fn provisioning() {
    let (exam, code) = (exam(), UnlockCode::new([1; 15]));
    assert_eq!(code.to_string(), "040G-2081-040G-2081-040G-2081");
    assert_eq!(Provision::new(exam.bank, &exam.key, [1; 32], &code).code().to_string(), PROVISION);
}

#[test]
fn journal_and_result() {
    let (exam, (journal, bank)) = (exam(), MemoryStore::parse(bytes(JOURNAL)).unwrap());
    let mut desk = exam.desk();
    let place =
        desk.does(admit("007")).waits(9).question().2.iter().position(|option| option == "y").unwrap();
    let written = &desk.does(Command::Choose(place as u8)).kiosk.store().records;
    assert_eq!((&written[..2], bank), (&journal.records[..2], exam.bank.fingerprint()));

    // The last record has a made-up score, so that these bytes do not depend on the estimator.
    assert_eq!(exam.boot(journal).unwrap().code(1), RESULT);
    assert_eq!(exam.receipt(RESULT).outcome.estimate, Estimate { theta: 1.0, se: 0.5 });
    let row = &exam.scratch().write("result.txt", RESULT).table("collect bank result.txt")[0];
    assert!(row.text("flags") == "score-differs" && row.number("theta") < 0.9, "{row:?}");
}
