//! The whole loop: pack, take, collect, mark, audit, score the essays, train, and score.

use std::fmt::Write;

use thetabox::synthetic::{generator, normal};
use thetabox_tests::support::{Record, Scratch, records};

const PUPILS: usize = 90;
/// The marker gets through this many essays, and the scorer does the rest.
const MARKED_ESSAYS: usize = 65;
const SUMS: usize = 6;
/// The pupil whose right answer the marker slips on.
const SLIP: usize = 4;
/// The pupil who leaves the essay out.
const SILENT: usize = 80;

const RIGHT: [&str; 3] =
    ["It is less dense than water.", "Ice is less dense than water", "because it is less dense"];
const WRONG: [&str; 3] = ["Because it is cold.", "it is very cold and white", "Ice is cold, so it stays up"];
const PLAIN: [&str; 4] =
    ["Lakes are cold.", "I like the lake.", "The ice is on the lake.", "Fish are in the lake."];
const REASONED: [&str; 6] = [
    "Ice has a lower density than liquid water, so it rises and floats.",
    "Because water expands as it freezes, ice gathers at the surface of a lake.",
    "That layer insulates the water underneath, which therefore remains liquid.",
    "Consequently fish and plants in the lake survive even a severe winter.",
    "If ice sank instead, a lake would gradually freeze from the bottom upwards.",
    "In spring, sunlight reaches the floating ice directly and melts it quickly.",
];

struct Pupil {
    ability: f32,
    knows_why: bool,
    /// From 1 to 4, in halves.
    essay_mark: f32,
}

fn id(pupil: usize) -> String {
    format!("{pupil:03}")
}

fn sit(scratch: &Scratch, number: usize) -> Pupil {
    let random = &mut generator(8, number as u64);
    let ability = normal(random, 0.0, 1.0);
    let mut passes = |difficulty: f32| ability + normal(random, 0.0, 0.9) > difficulty;
    let sums: String =
        (0..SUMS).map(|sum| if passes(sum as f32 / 3.0 - 1.0) { "A\n" } else { "B\n" }).collect();
    let knows_why = passes(0.0) || number == SLIP;
    let halves = (2.0 * ability + 3.0 + normal(random, 0.0, 0.5)).round().clamp(0.0, 6.0);
    let reasons = REASONED.iter().cycle().skip(number).take(halves as usize);
    let essay: Vec<&str> =
        PLAIN.iter().cycle().skip(number).take(2 + number % 3).chain(reasons).copied().collect();
    let essay = if number == SILENT { String::new() } else { essay.join(" ").replacen(". ", ".\\n", 1) };
    let why = if knows_why { RIGHT } else { WRONG }[number % 3];
    let input = format!("{sums}{why}\n{essay}\n");
    let output = scratch.run(&format!("take exam.bank --id {}", id(number)), input.as_bytes());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Pupil { ability, knows_why, essay_mark: 1.0 + halves / 2.0 }
}

/// Writes the collected table again with the marks that `mark` gives, as a marker's spreadsheet would.
fn write_marked(scratch: &Scratch, name: &str, mark: impl Fn(usize, &str) -> Option<f32>) {
    let mut table = csv::Writer::from_path(scratch.path(name)).unwrap();
    table.write_record(["id", "question", "prompt", "answer", "mark"]).unwrap();
    for row in read(scratch, "answers.csv") {
        let mark = mark(row.number("id") as usize, row.text("question")).map(|mark| mark.to_string());
        let cells = ["id", "question", "prompt", "answer"].map(|column| row.text(column));
        table.write_record(cells.into_iter().chain([mark.as_deref().unwrap_or_default()])).unwrap();
    }
}

fn read(scratch: &Scratch, name: &str) -> Vec<Record> {
    records(str::from_utf8(&scratch.read(name)).unwrap().trim_start_matches('\u{feff}'))
}

/// The root mean square of the scores' distances from the true abilities.
fn error(scores: &[Record], pupils: &[Pupil]) -> f64 {
    let squared =
        |row: &Record| (row.number("theta") - f64::from(pupils[row.number("id") as usize].ability)).powi(2);
    (scores.iter().map(squared).sum::<f64>() / scores.len() as f64).sqrt()
}

#[test]
fn written_answers_go_from_the_kiosk_through_marking_into_the_scores() {
    let scratch = Scratch::new();
    let mut items = String::from("item,question,option_a,option_b,key,type,marks\n");
    (1..=SUMS).for_each(|sum| writeln!(items, "q{sum},What is twice {sum}?,{},0,A,,", 2 * sum).unwrap());
    items +=
        "why,Why does ice float?,,,,written,1\nlake,What does floating ice mean for a lake?,,,,essay,4\n";
    scratch.write("items.csv", items).write("exam.toml", "selection.shuffle_options = false");
    scratch.succeeds("pack --items items.csv --exam exam.toml -o exam.bank --unsealed");
    let pupils: Vec<Pupil> = (0..PUPILS).map(|number| sit(&scratch, number)).collect();
    scratch.succeeds("collect exam.bank exam.bank.journals --responses responses.csv --written answers.csv");
    assert_eq!(read(&scratch, "answers.csv").len(), 2 * PUPILS);

    let fair = |pupil: usize, question: &str| match question {
        "why" => Some(f32::from(pupils[pupil].knows_why)),
        _ => Some(if pupil == SILENT { 0.0 } else { pupils[pupil].essay_mark }),
    };
    let so_far = |pupil: usize, question: &str| {
        fair(pupil, question).filter(|_| question == "why" || pupil < MARKED_ESSAYS)
    };
    write_marked(&scratch, "marks.csv", |pupil, question| match (pupil, question) {
        (SLIP, "why") => Some(0.0),
        _ => so_far(pupil, question),
    });
    scratch.refuses("collect exam.bank exam.bank.journals --written marks.csv", &["155 marks"]);
    let suspects = scratch.table("thetabox-writing audit marks.csv");
    let first = suspects.iter().find(|row| row.text("question") == "why").unwrap();
    assert_eq!(first.text("id"), id(SLIP));

    write_marked(&scratch, "marks.csv", so_far);
    scratch.refuses("train responses.csv marks.csv -o whole.model", &["`065`", "no mark yet"]);
    let essays = |name: &str| {
        let mut table = csv::Writer::from_writer(Vec::new());
        let mut rows = csv::ReaderBuilder::new().has_headers(false).from_path(scratch.path(name)).unwrap();
        rows.records()
            .map(Result::unwrap)
            .filter(|row| &row[1] != "why")
            .for_each(|row| table.write_record(&row).unwrap());
        table.into_inner().unwrap()
    };
    scratch.write("essays.csv", essays("marks.csv"));
    scratch.succeeds("thetabox-writing essay train essays.csv -o essay.model");
    scratch.succeeds("thetabox-writing essay score essay.model essays.csv -o scored.csv");
    let scored = read(&scratch, "scored.csv");
    let is_referred = |pupil: usize| scored[pupil].text("mark").is_empty();
    assert!(is_referred(SILENT) && (0..PUPILS).filter(|&pupil| is_referred(pupil)).count() < PUPILS / 4);
    write_marked(&scratch, "marks.csv", |pupil, question| {
        so_far(pupil, question).or(fair(pupil, question).filter(|_| is_referred(pupil)))
    });

    let trained = scratch.json("train responses.csv marks.csv scored.csv -o whole.model");
    assert_eq!(trained["model"], "gpcm");
    assert_eq!([&trained["examinees"], &trained["items"]], [PUPILS, SUMS + 2]);
    let whole = scratch.table("score whole.model responses.csv marks.csv scored.csv");
    assert!(whole.iter().all(|row| row.number("answered") as usize == SUMS + 2));
    let (with, without) =
        (error(&whole, &pupils), error(&scratch.table("score whole.model responses.csv"), &pupils));
    assert!(with < 0.9 * without, "the marks take the error only from {without} to {with}");

    scratch.succeeds("pack whole.model --items items.csv -o next.bank --unsealed");
    let next = scratch.json("inspect next.bank");
    assert_eq!((&next["items"], &next["written_questions"]), (&SUMS.into(), &["why", "lake"].into()));
}
