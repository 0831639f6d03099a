//! A quiz with every interaction, and an examinee who answers by the words on the screen.

use thetabox::tables::ItemSheet;
use thetabox::take::MemoryStore;
use thetabox_core::{Bank, Command, PartInput, Store};

use crate::exams::fixtures::try_pack;
use crate::journal::fixtures::{Desk, Exam, admit};
use crate::support::Scratch;

/// It is worth 12.5 marks.
pub const QUIZ: &str = "item,type,question,option_a,option_b,option_c,option_d,key,marks,topic\n\
    primes,multiple,Which are prime?,two,three,four,six,A B,2,maths\n\
    animals,match,Classify them.,frog -> amphibian,cat -> mammal,trout -> fish,-> bird,,3,science\n\
    planets,order,Start from the Sun.,Mercury,Venus,Earth,Mars,,4,science\n\
    water,gaps,\"Water is {=wet ~dry}, boils at {#100:1} and freezes into {=ice =%50%snow}.\",,,,,,3,science\n\
    odd,choice,Which is odd?,five,eight,,,A,0.5,maths\n";

/// An answer has `;` between its parts, and `+` between the options that are ticked in one.
pub const RIGHT: [&str; 5] =
    ["two+three", "amphibian;mammal;fish", "Mercury;Venus;Earth;Mars", "wet;100;ice", "five"];
/// These earn 1, 2, 2, 1.5 and no marks.
pub const PARTLY_RIGHT: [&str; 5] =
    ["three", "amphibian;bird;fish", "Mercury;Earth;Venus;Mars", "dry;99;Snow", "eight"];
pub const WRONG: [&str; 5] =
    ["two+three+four+six", "bird;bird;", "Mars;Earth;Venus;Mercury", "dry;98.9;steam", "eight"];

/// A question with a recording that may be played twice, and which is the bank's only file.
pub const LISTENING: &str = "item,type,question,option_a,option_b,option_c,key,audio,plays\n\
    heard,multiple,Which do you hear?,bell,drum,horn,A B,sound.wav,2\n\
    water,gaps,\"Water is {=wet ~dry} and boils at {#100}.\",,,,,,\n";
/// Four samples of silence.
pub const WAV: &[u8] =
    b"RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x04\0\0\0\x80\x80\x80\x80";

pub fn unsealed(bytes: Vec<u8>) -> Exam {
    let bytes = &*bytes.leak();
    let bank = Box::leak(Box::new(Bank::open(bytes).unwrap()));
    Exam { bytes, key: bank.open_key().unwrap(), bank }
}

/// A form with no model, from a question file with this name.
#[track_caller]
pub fn form(name: &str, questions: &str, rules: &str) -> Exam {
    let sheet = ItemSheet::parse(name, questions.as_bytes()).unwrap();
    unsealed(try_pack(None, Some(&sheet), rules).unwrap().bytes)
}

pub fn quiz(rules: &str) -> Exam {
    Exam::sealing(form("quiz.csv", QUIZ, rules).bytes)
}

/// `table` may name the file `sound.wav`.
pub fn with_sound(table: &str, rules: &str) -> Exam {
    let scratch = Scratch::new();
    scratch.write("quiz.csv", table).write("sound.wav", WAV);
    let sheet = ItemSheet::read(&scratch.path("quiz.csv")).unwrap();
    Exam::sealing(&try_pack(None, Some(&sheet), rules).unwrap().bytes)
}

/// The options of each list, as they are shown.
pub fn lists(desk: &mut Desk<impl Store>) -> Vec<Vec<String>> {
    let shown = desk.kiosk.parts().unwrap().unwrap();
    shown.lists.iter().map(|list| list.iter().map(|&(_, text)| text.into()).collect()).collect()
}

/// What a front end sends for an answer to the question in parts that is on the screen.
#[track_caller]
pub fn reply(desk: &mut Desk<impl Store>, answer: &str) -> String {
    let shown = desk.kiosk.parts().unwrap().unwrap();
    let line = |((_, input), words): (&(_, PartInput), &str)| match *input {
        PartInput::Options { list, .. } => {
            let place = |word| shown.lists[usize::from(list)].iter().position(|&(_, text)| text == word);
            let ticked = words.split('+').filter(|word| !word.is_empty());
            ticked.map(|word| char::from(b'A' + place(word).expect(word) as u8)).collect()
        }
        _ => words.to_owned(),
    };
    shown.parts.iter().zip(answer.split(';')).map(line).collect::<Vec<String>>().join("\n")
}

/// Answers the question on the screen, of whatever kind.
#[track_caller]
pub fn answer(desk: &mut Desk<impl Store>, answer: &str) {
    if desk.kiosk.parts().unwrap().is_some() {
        let reply = reply(desk, answer);
        desk.does(Command::Type(&reply));
    } else {
        let place = desk.question().2.iter().position(|option| option == answer);
        desk.does(place.map_or(Command::Type(answer), |place| Command::Choose(place as u8)));
    }
}

/// A kiosk at which `examinee` has given the first answers.
#[track_caller]
pub fn begun(exam: &Exam, examinee: &str, answers: &[&str]) -> Desk<MemoryStore> {
    let mut desk = exam.desk();
    desk.does(admit(examinee));
    for words in answers {
        answer(&mut desk, words);
    }
    desk
}

/// The result code of a whole sitting.
#[track_caller]
pub fn sit(exam: &Exam, examinee: &str, answers: &[&str]) -> String {
    begun(exam, examinee, answers).code(1)
}

/// The marks of each answer in a result.
pub fn marks_in(exam: &Exam, code: &str) -> Vec<f32> {
    exam.receipt(code).answers.iter().map(|it| exam.bank.marks(it.item, it.score).into()).collect()
}

/// A folder with the bank, and in `results` the sittings of `right`, `partly` and `wrong` at [`QUIZ`].
pub fn class(exam: &Exam) -> Scratch {
    let codes = [("right", RIGHT), ("partly", PARTLY_RIGHT), ("wrong", WRONG)];
    let scratch = exam.scratch();
    scratch.write("results", codes.map(|(id, answers)| sit(exam, id, &answers)).join("\n"));
    scratch
}

/// The scores that `collect` gives `right`, `partly` and `wrong`.
#[track_caller]
pub fn collected(scratch: &Scratch, options: &str) -> [f64; 3] {
    let rows = scratch.table(&format!("collect bank results {options}"));
    ["right", "partly", "wrong"]
        .map(|id| rows.iter().find(|row| row.text("id") == id).unwrap().number("score"))
}
