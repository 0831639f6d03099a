//! The `report` command.

use thetabox::model::ModelItem;
use thetabox::tables::Coding;

use super::data::*;
use crate::support::{Scratch, records};

/// A model `m`, and responses `r.csv` in which one item is unfair and one examinee has no answers.
fn exam(name: impl Fn(&str) -> String) -> Scratch {
    let (scratch, mut model, theta) = (Scratch::new(), mixed_bank(20, 1), abilities(2500, 1, |_| 0.0));
    model.items.iter_mut().for_each(|known| known.item.name = name(&known.item.name));
    model.save(&scratch.path("m")).unwrap();
    let responses = complete(&model, 2500, |row, item| theta[row] - f32::from(item == 0 && row % 2 == 1));
    let header: Vec<_> = model.items.iter().map(|known| known.item.name.as_str()).collect();
    let mut table = format!("id,school,{}\n", header.join(","));
    for (row, answers) in responses.rows().enumerate() {
        let cells: Vec<_> = answers.scores.iter().map(u8::to_string).collect();
        table += &format!(
            "{},{},{}\n",
            name(&format!("s{row}")),
            name(["north", "south"][row % 2]),
            cells.join(",")
        );
    }
    scratch.write("r.csv", table + "absent,north" + &",NA".repeat(20) + "\n");
    scratch
}

#[test]
fn the_page_is_in_order_and_the_tables_are_whole() {
    let scratch = exam(str::to_owned);
    let summary = scratch.json(
        "report m r.csv -o r.html --dif school --item-table i.csv --person-table p.csv --dif-table d.csv",
    );
    assert_eq!(summary["findings"][0]["concern"], "dif");
    let text = |name| String::from_utf8(scratch.read(name)).unwrap();
    let page = text("r.html");
    let sections = ["attention", "curves", "precision", "map", "groups", "tables"];
    assert!(sections.map(|id| page.find(&format!("<h2 id=\"{id}\"")).unwrap()).is_sorted());
    assert!(!page.contains("://") && !page.contains("<script"));

    assert!(records(&text("i.csv"))[0].text("flags").contains("harder for school “south”"));
    assert_eq!(records(&text("d.csv"))[0].text("class"), "C");
    let examinees = records(&text("p.csv"));
    assert_eq!((examinees.len(), examinees[2500].text("theta")), (2501, ""));
    scratch.refuses("report m r.csv -o r.csv", &["is an input"]);
    scratch.refuses("report m r.csv -o r.html --dif school --dif religion", &["religion"]);
}

#[test]
fn markup_stays_text() {
    let scratch = exam(|name| format!("<u>{name}</u>'&"));
    scratch.write(
        "items.csv",
        "item,question,option_a,option_b,key,format\n<u>q2</u>'&,Is <u>1</u> odd?,yes,no,A,plain\n",
    );
    scratch.succeeds("report m r.csv -o r.html --dif school --items items.csv");
    let page = String::from_utf8(scratch.read("r.html")).unwrap();
    assert!(!page.contains("<u>"));
    for shown in ["&lt;u&gt;q1", "&lt;u&gt;south", "<th scope=\"row\">&lt;u&gt;s", "Is &lt;u&gt;1"] {
        assert!(page.contains(shown), "{shown}");
    }
}

#[test]
fn a_wrong_key_is_found_in_a_model_from_elsewhere() {
    let (scratch, mut model, theta) = (Scratch::new(), mixed_bank(25, 1), abilities(600, 1, |_| 0.0));
    model.items.retain(|known| known.item.highest_score() == 1);
    let names: Vec<_> = model.items.iter().map(|known| known.item.name.as_str()).collect();
    let mut table = format!("id,{}\n", names.join(","));
    for (row, answers) in complete(&model, 600, |row, _| theta[row]).rows().enumerate() {
        let choice = |(item, score)| if score == 1 { "B" } else { ["A", "C", "D"][(row + item) % 3] };
        table += &format!("s{row},{}\n", answers.iter().map(choice).collect::<Vec<_>>().join(","));
    }
    model.items.iter_mut().for_each(|known| known.item.coding = Coding::Key(1));
    model.items[2].item.coding = Coding::Key(3);
    model.save(&scratch.path("m")).unwrap();
    let found = scratch.write("r.csv", table).json("report m r.csv");
    let (first, second) = (&found["findings"][0], &found["findings"][1]);
    assert_eq!([&first["concern"], &first["items"][0], &second["concern"]], ["key", "q3", "misfit"]);
    assert!(first["detail"].as_str().unwrap().contains("B (option 2)"));

    // A model that was calibrated on marks takes its keys from the questions.
    model.items.iter_mut().for_each(|known| known.item.coding = Coding::Scores(vec![0, 1]));
    model.save(&scratch.path("m")).unwrap();
    let key = |known: &ModelItem| {
        format!("{},{}\n", known.item.name, if known.item.name == "q3" { "D" } else { "B" })
    };
    scratch.write("keys.csv", format!("item,key\n{}", model.items.iter().map(key).collect::<String>()));
    let again = scratch.json("report m r.csv --items keys.csv");
    assert_eq!([&again["findings"], &again["unchecked"]], [&found["findings"], &found["unchecked"]]);
}

#[test]
fn two_tables_cannot_share_a_file_however_it_is_spelt() {
    exam(str::to_owned).refuses("report m r.csv --item-table t.csv --person-table ./t.csv", &["two outputs"]);
}

#[test]
fn threads_do_not_change_the_result() {
    let scratch = exam(str::to_owned);
    let [one, three] = ["1", "3"].map(|threads| {
        let mut command = scratch.command("report m r.csv -o r.html --dif school --json");
        (command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout, scratch.read("r.html"))
    });
    assert!(one == three);
}

#[test]
fn what_could_not_be_checked_comes_first_and_is_never_green() {
    let (scratch, mut model, theta) = (Scratch::new(), mixed_bank(40, 1), abilities(400, 1, |_| 0.0));
    model.items.retain(|known| known.item.highest_score() == 1);
    let responses = complete(&model, 400, |row, _| theta[row]);
    model.items.iter_mut().for_each(|known| known.item.coding = Coding::Key(1));
    model.save(&scratch.path("m")).unwrap();
    let names: Vec<_> = model.items.iter().map(|known| known.item.name.as_str()).collect();
    let page = |cells: [&str; 2], options: &str| {
        let mut table = format!("id,school,{}\n", names.join(","));
        for (row, answers) in responses.rows().enumerate() {
            let cells: Vec<_> = answers.scores.iter().map(|&score| cells[usize::from(score)]).collect();
            table += &format!("s{row},{},{}\n", if row < 10 { "north" } else { "south" }, cells.join(","));
        }
        scratch.write("r.csv", table).succeeds(&format!("report m r.csv -o r.html {options}"));
        String::from_utf8(scratch.read("r.html")).unwrap()
    };
    assert!(page(["A", "B"], "").contains("Nothing was flagged"));
    for (page, check) in [
        (page(["FALSE", "TRUE"], ""), "The keys of all"),
        (page(["A", "B"], "--dif school"), "DIF by school"),
    ] {
        let top = &page[..page.find("id=\"curves\"").unwrap()];
        assert!(top.contains(check) && !top.contains("Nothing was flagged"), "{check}");
    }
}
