//! Simulated tablets against `thetabox hub`, all on this computer. Each does what a page does, from an address of its own.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::process::Stdio;
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rand::RngExt;
use socket2::{Domain, Socket, Type};
use thetabox::seal::random;
use thetabox::synthetic::generator;
use thetabox::take::workspace_for;
use thetabox_core::{Admission, Bank, Command};
use thetabox_kiosk::link::{Claim, Heard, Link, Phase, PublicKey, Seat};
use thetabox_kiosk::{Journal, TabletKiosk};

use crate::peers::{finish, thetabox};

const PASSPHRASE: &str = "four words for this";
const QUESTIONS: usize = 20;
const SECONDS_OF_TYPING: usize = 20;
const SECOND: Duration = Duration::from_secs(1);

pub fn run() -> Result<()> {
    println!(
        "| tablets | records | median, ms | 99%, ms | slowest, ms | within 100 ms | the hub's memory, MiB |"
    );
    println!("|{}", " --- |".repeat(7));
    [30, 500, 1000].into_iter().try_for_each(lesson)
}

fn lesson(tablets: u32) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let command = |words: &str| {
        let mut command = thetabox()?;
        command.current_dir(&folder).env("THETABOX_PASSPHRASE", PASSPHRASE).args(words.split(' '));
        anyhow::Ok(command)
    };
    let items = String::from_iter((0..QUESTIONS).map(|n| format!("q{n},What is {n} + 0?,{n},none,A,\n")));
    fs::write(
        folder.path().join("items.csv"),
        format!("item,question,option_a,option_b,key,type\n{items}why,Why?,,,,essay"),
    )?;
    fs::write(folder.path().join("exam.toml"), "navigation = 'forward'\nminutes = 30")?;
    finish(&mut command("pack --items items.csv --exam exam.toml -o exam.bank --recovery-key key")?)?;
    let bytes = fs::read(folder.path().join("exam.bank"))?;
    let (bank, port) = (Bank::open(&bytes)?, TcpListener::bind("127.0.0.1:0")?.local_addr()?.port());
    let mut hub = command(&format!("hub exam.bank --no-open --port {port}"))?;
    let mut hub = hub.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let teacher =
        BufReader::new(hub.stdout.take().context("no output")?).lines().next().context("no address")??;
    let waits = scope(|scope| {
        let bank = &bank;
        let pupils = Vec::from_iter((0..tablets).map(|number| scope.spawn(move || sit(bank, port, number))));
        teach(&teacher, tablets, || pupils.iter().all(|pupil| pupil.is_finished()))?;
        pupils.into_iter().map(|pupil| pupil.join().expect("no tablet panics")).collect::<Result<Vec<_>>>()
    });
    let status = fs::read_to_string(format!("/proc/{}/status", hub.id()));
    hub.kill().and_then(|()| hub.wait())?;
    let memory: f64 = between(&status?, "VmHWM:", "kB")?.trim().parse()?;
    let scores = finish(&mut command("collect exam.bank results")?)?.stdout;
    ensure!(scores.lines().count() == 1 + tablets as usize, "some results are missing");
    let mut waits = waits?.concat();
    waits.sort_by(f64::total_cmp);
    let at = |share: f64| waits[((waits.len() - 1) as f64 * share) as usize];
    let within = 100.0 * waits.partition_point(|&wait| wait <= 100.0) as f64 / waits.len() as f64;
    println!(
        "| {tablets} | {} | {:.1} | {:.0} | {:.0} | {within:.2}% | {:.0} |",
        waits.len(),
        at(0.5),
        at(0.99),
        at(1.0),
        memory / 1024.0
    );
    Ok(())
}

/// Watches the teacher's screen as its page does, admits whoever waits, and starts the room once it is full.
fn teach(address: &str, tablets: u32, is_over: impl Fn() -> bool) -> Result<()> {
    let (port, home) = between(address, "127.0.0.1:", "\n")?.split_once('/').context("no token")?;
    let mut browser = Client::open(Ipv4Addr::LOCALHOST, port.parse()?)?;
    let form = "--x\r\nContent-Disposition: form-data; name=\"sent\"\r\n\r\n\r\n--x--\r\n";
    while !is_over() {
        let screen = browser.ask("GET", &format!("/{home}"), "")?;
        if let Ok(action) = between(&screen, r#"id="admit-all" class="primary" data-action=""#, "\"") {
            browser.ask("POST", &format!("/{home}{}", action.replace("&amp;", "&")), form)?;
        } else if screen.contains("Start the exam") && screen.contains(&format!("Joined: {tablets}.")) {
            browser.ask("POST", &format!("/{home}direct-class?what=resume"), form)?;
        }
        sleep(SECOND * 7 / 10);
    }
    Ok(())
}

/// Makes a record every second. Returns the milliseconds from each until the hub said that it was on the disk.
fn sit(bank: &Bank<'_>, port: u16, number: u32) -> Result<Vec<f64>> {
    let (mut draw, examinee) = (generator(1, number.into()), &number.to_string());
    sleep(SECOND.mul_f64(draw.random_range(0.0..5.0)));
    let mut client = Client::open(Ipv4Addr::from_bits(Ipv4Addr::LOCALHOST.to_bits() + 1 + number), port)?;
    let hub: PublicKey = serde_json::from_str(between(&client.ask("GET", "/", "")?, r#""key":"#, "}")?)?;
    let (mut link, mut workspace) = (Link::new(random()?, hub), workspace_for(bank));
    let mut exchange = |link: &mut Link, mut kiosk: Option<&mut TabletKiosk<'_>>| loop {
        let answer = client.ask("POST", "/link", &link.report(kiosk.as_deref_mut(), random()?)?)?;
        match link.hear(answer.as_bytes(), kiosk.as_deref_mut()) {
            Heard::More => {}
            heard => return (heard == Heard::Enough).then_some(()).context("the hub refused"),
        }
    };
    link.claim(Claim::Wants(examinee.into()));
    while link.key().is_none() {
        sleep(SECOND);
        exchange(&mut link, None)?;
    }
    let mut kiosk =
        TabletKiosk::open(bank, link.key().context("no key")?, Journal::default(), &mut workspace)?;
    while !link
        .guidance
        .as_ref()
        .is_some_and(|it| it.phase == Phase::Running && matches!(it.seat, Seat::Granted(_)))
    {
        sleep(SECOND);
        exchange(&mut link, Some(&mut kiosk))?;
    }
    let (essay, mut waits) = ("word ".repeat(SECONDS_OF_TYPING), Vec::new());
    let typing = (1..=SECONDS_OF_TYPING).map(|words| Command::Write { place: 0, text: &essay[..5 * words] });
    let start = Command::Start(Admission { examinee, entropy: &hub, ..Admission::default() });
    let began = Instant::now();
    for (command, second) in [start]
        .into_iter()
        .chain([Command::Choose(0); QUESTIONS])
        .chain(typing)
        .chain([Command::HandIn])
        .zip(1..)
    {
        sleep((SECOND * second).saturating_sub(began.elapsed()));
        // From when it was due, so that a slow answer also counts against the records behind it.
        kiosk.apply(1000 * u64::from(second), command)?;
        link.follow(command, &mut kiosk, 1000 * u64::from(second))?;
        exchange(&mut link, Some(&mut kiosk))?;
        ensure!(link.is_held(&mut kiosk), "the hub did not store a record");
        waits.push((began.elapsed() - SECOND * second).as_secs_f64() * 1000.0);
    }
    Ok(waits)
}

fn between<'t>(text: &'t str, start: &str, end: &str) -> Result<&'t str> {
    text.split_once(start)
        .and_then(|(_, rest)| rest.split(end).next())
        .with_context(|| format!("no `{start}`"))
}

/// One connection that is kept open. The HTTP clients at hand cannot choose the address that they call from.
struct Client(BufReader<TcpStream>, u16);

impl Client {
    fn open(source: Ipv4Addr, port: u16) -> Result<Self> {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
        socket.bind(&SocketAddr::from((source, 0)).into())?;
        socket.connect(&SocketAddr::from((Ipv4Addr::LOCALHOST, port)).into())?;
        Ok(Self(BufReader::new(socket.into()), port))
    }

    fn ask(&mut self, method: &str, path: &str, body: &str) -> Result<String> {
        let head = format!(
            "{method} {path} HTTP/1.1\r\nhost: 127.0.0.1:{}\r\ncontent-length: {}",
            self.1,
            body.len()
        );
        let request = format!("{head}\r\ncontent-type: multipart/form-data; boundary=x\r\n\r\n{body}");
        self.0.get_mut().write_all(request.as_bytes())?;
        let mut head = String::new();
        while self.0.read_line(&mut head)? > 2 {}
        let mut body = vec![0; between(&head, "content-length: ", "\r")?.parse()?];
        self.0.read_exact(&mut body)?;
        Ok(String::from_utf8(body)?)
    }
}
