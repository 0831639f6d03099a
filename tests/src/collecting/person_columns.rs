//! Names, classes and the like follow the scores.

use super::class_tables::{quiz_class, text};
use super::{collect, column};
use crate::exams::fixtures::typical;
use crate::support::{Scratch, records};

fn with_model() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("model", typical(2).to_bytes().unwrap());
    scratch
}

fn header(scratch: &Scratch, arguments: &str) -> String {
    scratch.succeeds(&format!("score model {arguments}")).lines().next().unwrap().into()
}

#[test]
fn a_rosters_columns_follow_collects_scores_and_never_pass_for_its_own() {
    let scratch = quiz_class();
    scratch.write("roster.csv", "id,Grade,school\nANA,7,North\neve,8,South\n");
    let (_, rows, _) = collect(&scratch, "codes.txt --roster roster.csv");
    assert_eq!(column(&rows, "school"), ["North", "", "", "", "South"]);
    assert_eq!([rows[0].text("person_Grade"), rows[0].text("grade")], ["7", "pass"]);

    for roster in ["", "--roster roster.csv", "--roster roster.csv"] {
        scratch.succeeds(&format!("collect bank codes.txt -o scores.csv {roster}"));
    }
    scratch.write("scores.csv", text(&scratch, "scores.csv").replace("school", "my notes"));
    scratch.refuses("collect bank codes.txt -o scores.csv --roster roster.csv", &["`my notes`"]);
}

#[test]
fn score_keeps_the_columns_about_people_and_not_old_results() {
    let scratch = with_model();
    scratch.write(
        "wide.csv",
        "id,Name,q1,q2,Total,Klasse,note\n1,Ana,1,0,1,7A,\"two\nlines\"\n2,陳,1,1,2,7B,\n",
    );
    assert_eq!(header(&scratch, "wide.csv"), "id,theta,se,answered,Name,Klasse,note");
    scratch.write("more.csv", "id,q1,q2\n3,0,1\n");
    assert_eq!(column(&scratch.table("score model wide.csv more.csv"), "Name"), ["Ana", "陳", ""]);
    assert_eq!(header(&scratch, "wide.csv --ignore note"), "id,theta,se,answered,Name,Klasse");

    scratch.write(
        "long.csv",
        "id,name,section,item,resp\n1,,x,q1,1\n1,Ana,y,q2,0\n2,Ben,x,q1,0\n2,Ben,y,q2,1\n",
    );
    assert_eq!(header(&scratch, "long.csv"), "id,theta,se,answered,name");
    assert_eq!(column(&scratch.table("score model long.csv"), "name"), ["Ana", "Ben"]);

    (0..2).for_each(|_| drop(scratch.succeeds("score model wide.csv -o scores.xlsx")));
    scratch.refuses("score model wide.csv --ignore note -o scores.xlsx", &["`note`"]);
}

#[test]
fn score_takes_a_roster_and_says_where_it_disagrees() {
    let scratch = with_model();
    scratch.write("wide.csv", "id,class,q1,q2\na,7A,1,0\nb,7A,1,1\nc,7C,0,0\n");
    scratch.write(
        "roster.csv",
        "id,first name,surname,Class,school\nB,Ben,Two,7B,North\nA,Ana,One,,North\nd,D,Four,7A,\n",
    );
    let output = scratch.run("score model wide.csv --roster roster.csv", b"");
    let [table, notes] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let rows = records(&table);
    assert_eq!(column(&rows, "name"), ["Ana One", "Ben Two", ""]);
    assert_eq!(column(&rows, "class"), ["7A", "7B", "7C"]);
    for note in ["which is taken (1): `b`", "no responses (1): `d`", "not on the roster (1): `c`"] {
        assert!(notes.contains(note), "{notes}");
    }
}

#[test]
fn no_average_of_scores_is_offered_as_a_groups_ability() {
    let scratch = with_model();
    scratch.write("wide.csv", "id,group,q1,q2\na,x,1,0\nb,x,1,1\nc,y,0,0\n");
    let summary = scratch.json("score model wide.csv");
    assert!(
        summary["scored"] == 3 && summary.get("mean_theta").is_none() && summary.get("sd_theta").is_none()
    );
    let group = &scratch.json("report model wide.csv")["groups"][0];
    assert!(group["examinees"] == 2 && group.get("mean").is_none());
}
