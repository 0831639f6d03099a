//! A class's hub, and sittings that move. `tests/browser` has the same with real pages.

mod guards;
mod moving;
mod network;

use thetabox::Progress;
use thetabox::collect::{OpenBank, Options, Sitting, Source, collect};
use thetabox::hub::{Hub, Order, PublicKey};
use thetabox::jobs::hub as job;
use thetabox::seal::{RecoveryKey, random};
use thetabox::take::workspace_for;
use thetabox_core::{Admission, Bank, Command, Key, Screen};
use thetabox_kiosk::link::{Claim, Link, public_key};
use thetabox_kiosk::{Journal, TabletKiosk};

use crate::decoders::targets::link::key_in;
use crate::support::Scratch;

const QUESTIONS: usize = 6;
const LOOPBACK: std::net::IpAddr = std::net::IpAddr::V4(std::net::Ipv4Addr::LOCALHOST);

/// Six questions in ten minutes, whose right option is the first, for the examinees `1` and `2`.
struct Exam {
    scratch: Scratch,
    bank: &'static Bank<'static>,
    key: Key,
}

impl Exam {
    fn new(navigation: &str) -> Self {
        let scratch = Scratch::new();
        let items = String::from_iter((0..QUESTIONS).map(|at| format!("q{at},Question {at}?,yes,no,A\n")));
        scratch.write("items.csv", format!("item,question,option_a,option_b,key\n{items}"));
        scratch.write(
            "exam.toml",
            format!("minutes = 10\nnavigation = '{navigation}'\nselection.shuffle_options = false"),
        );
        scratch.write("class.csv", "id,name\n1,Annabel\n2,Bobby\n");
        scratch.succeeds("pack --items items.csv --exam exam.toml -o exam.bank --recovery-key office.key");
        let bytes = &*scratch.read("exam.bank").leak();
        let bank = Box::leak(Box::new(Bank::open(bytes).unwrap()));
        let key = RecoveryKey::read(&scratch.path("office.key")).unwrap().unlock(bank).unwrap();
        Self { scratch, bank, key }
    }

    fn hub(&self) -> Hub {
        let [bank, roster, results] =
            ["exam.bank", "class.csv", "results"].map(|name| self.scratch.path(name));
        let request = job::Request { bank, roster: Some(roster), results, ..job::Request::default() };
        let recovery = RecoveryKey::read(&self.scratch.path("office.key")).unwrap();
        job::run(&request, &mut &recovery, Progress::Hidden).unwrap().hub
    }

    fn kiosk(&self) -> TabletKiosk<'static> {
        TabletKiosk::open(self.bank, self.key.clone(), Journal::default(), workspace_for(self.bank).leak())
            .unwrap()
    }

    fn collect(&self, source: Source) -> (Vec<Sitting>, Vec<String>) {
        let (banks, options) =
            ([OpenBank::new("exam", self.bank.clone(), self.key.clone()).unwrap()], Options::default());
        let collection = collect(&banks, &[source], &options, Progress::Hidden).unwrap();
        (collection.sittings, collection.refused.iter().map(ToString::to_string).collect())
    }
}

/// What a page does, less the screen.
struct Tablet {
    key: PublicKey,
    link: Link,
    kiosk: TabletKiosk<'static>,
}

impl Tablet {
    fn new(exam: &Exam, hub: &Hub, id: &str) -> Self {
        let secret = random().unwrap();
        let mut link = Link::new(secret, key_in(&hub.page));
        link.claim(Claim::Wants(id.into()));
        Self { key: public_key(&secret), link, kiosk: exam.kiosk() }
    }

    /// Admitted, in a room that is running, and granted its id unless the teacher has to allow that.
    fn admitted(exam: &Exam, hub: &Hub, id: &str) -> Self {
        let mut tablet = Self::new(exam, hub, id);
        tablet.settle(hub);
        hub.admit(&[tablet.key]).and_then(|()| hub.order(None, Order::Resume)).unwrap();
        tablet.settle(hub);
        tablet
    }

    fn begin(&mut self, examinee: &str) {
        let start = Command::Start(Admission { examinee, entropy: &self.key, ..Admission::default() });
        self.kiosk.apply(0, start).and_then(|()| self.link.follow(start, &mut self.kiosk, 0)).unwrap();
    }

    fn report(&mut self) -> String {
        self.link.report(Some(&mut self.kiosk), random().unwrap()).unwrap()
    }

    fn hear(&mut self, answer: &str) {
        self.link.hear(answer.as_bytes(), Some(&mut self.kiosk));
        self.link.obey(&mut self.kiosk, 0).unwrap();
    }

    /// Asks over a sound network until nothing more can change.
    fn settle(&mut self, hub: &Hub) {
        for _ in 0..4 {
            let answer = hub.answer(self.report().as_bytes(), LOOPBACK).unwrap();
            self.hear(&answer);
        }
    }
}

/// The number of the question on the screen.
fn number_of(kiosk: &mut TabletKiosk<'_>) -> Option<usize> {
    if let Screen::Question(asking) = kiosk.screen().unwrap() { Some(asking.number) } else { None }
}
