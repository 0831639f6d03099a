//! Which columns are items, and how their cells become scores.

use thetabox::tables::{Coding, ItemSheet, ReadOptions, Reading};

use super::{assert_refused, grid, item_names, read, read_with, wide};

fn partial_credit() -> ReadOptions<'static> {
    ReadOptions { partial_credit: true, ..ReadOptions::default() }
}

fn keyed() -> ReadOptions<'static> {
    let items = ItemSheet::parse("items.csv", b"item,key\nq1,B\nq2,a\nq3,3\n").unwrap();
    ReadOptions { items: Some(items), ..ReadOptions::default() }
}

#[test]
fn a_stray_2_or_9_is_named_with_or_without_partial_credit() {
    for stray in ["121", "191"] {
        let mut rows = ["101", "010"].repeat(50);
        rows[40] = stray;
        for options in [ReadOptions::default(), partial_credit()] {
            let remedy = format!("--missing {}", &stray[1..2]);
            assert_refused(read_with(wide(&rows), &options), &["class.csv, row 42, column q2", &remedy]);
        }
    }
    let reading = Reading { missing: vec!["9".into()], ..Reading::default() };
    let responses =
        read_with("id,q1,q2\na,9,1\nb,0,9.0\n", &ReadOptions { reading, ..ReadOptions::default() });
    assert_eq!(grid(&responses.unwrap()), [".1", "0."]);
}

#[test]
fn the_first_bad_cell_is_named_by_its_spreadsheet_row() {
    assert_refused(read("Title\n\nid,q1,q2\n\"a\nb\",1,0\n\nc,1,0.5\n"), &["row 6, column q2", "`0.5`"]);
    assert_refused(read("id,item,resp\na,q1,1\na,q2,2\n"), &["row 3, column resp", "`q2`"]);
    let mut rows = vec!["1010101010"; 90_000];
    (rows[50_000], rows[89_000]) = ("10101?1010", "?010101010");
    assert_refused(read(wide(&rows)), &["row 50002, column q6"]);
}

#[test]
fn rows_that_do_not_match_the_header_are_named() {
    assert_refused(read("id,q1,q2\na,1,0\nb,1,0,1\nc,1,1\n"), &["row 3, column D", "no heading"]);
    assert_refused(read("id,q1,q2\na,1,0\nc,1,1\nb,1"), &["row 4, column q2", "cut short"]);
    assert_refused(read("id,q1,q2\na,1,0\n,1,1\n"), &["row 3, column id", "empty"]);
}

#[test]
fn repeats_are_named() {
    assert_refused(read("id,q1\n007,1\n7,0\n007,1\n"), &["row 4", "`007`", "from row 2"]);
    assert_refused(read("id,q1,q2,Q1\na,1,0,1\n"), &["column Q1", "columns B and D"]);
    assert_refused(read("id,item,resp\na,q1,1\nb,q1,0\na,q1,0\n"), &["row 4", "`a`", "`q1`", "from row 2"]);
}

#[test]
fn columns_about_the_examinee_are_never_items() {
    let row = |row: usize| {
        let (right, bit) = (row % 3, row % 2);
        format!(
            "Ann {row},s{row},1{bit},{bit},{right},1,1,{},{bit},5,Leeds,{},A,{bit}\n",
            right + 2,
            150 + row
        )
    };
    let header = "Name,id,age,Sex,q1,q2,q3,Punkte,passed,Total (3),town,height,group,性別\n";
    let table = header.to_owned() + &(0..30).map(row).collect::<String>();
    let responses = read_with(table + "All,Total,,,9,9,9,,,,,,,\n", &partial_credit()).unwrap();
    assert_eq!((item_names(&responses), responses.examinees()), (vec!["q1", "q2", "q3"], 30));
    assert_eq!(responses.attribute("group").unwrap().levels, ["A"]);
    let summary = responses.summary();
    assert!(
        summary.lines().count() == 2 && summary.contains("not items: `Name`, `age`, `Sex`, `Punkte`"),
        "{summary}"
    );
}

#[test]
fn an_item_that_is_named_like_a_total_is_not_lost() {
    let table = |names: &str| {
        let cells =
            |row: usize| (0..names.split(',').count()).map(move |column| format!(",{}", row >> column & 1));
        format!(
            "id,{names}\n{}",
            (0..64).map(|row| format!("s{row}{}\n", cells(row).collect::<String>())).collect::<String>()
        )
    };
    for names in ["prime,mean,time,平均の速さ,group,name", "half,組み合わせ,angle"] {
        assert_eq!(item_names(&read(table(names)).unwrap()).join(","), names);
    }
    for (names, doubtful) in
        [("q1,q2,q3,mean", "mean"), ("prime,half,time", "time"), ("prime,half,sum,sex", "sum")]
    {
        assert_refused(read(table(names)), &[&format!("column {doubtful}"), "--keep", "--ignore"]);
    }
    assert_eq!(item_names(&read(table("prime,half,sex,国語合格")).unwrap()), ["prime", "half"]);
}

#[test]
fn options_settle_what_a_column_is() {
    let table = "id,q1,q2,q3,q4,q5,time,tutored\na,1,0,1,1,0,1,0\nb,0,0,1,1,1,0,1\n";
    assert!(read(table).unwrap().summary().contains("not numbered like the rest: `tutored`"));
    let (ignore, keep, attributes) = (vec!["Q2".into()], vec!["time".into()], vec!["Tutored".into()]);
    let responses =
        read_with(table, &ReadOptions { ignore, keep, attributes, ..ReadOptions::default() }).unwrap();
    assert_eq!(item_names(&responses), ["q1", "q3", "q4", "q5", "time"]);
    assert_eq!(responses.attribute("tutored").unwrap().of_row, [0, 1]);
    let misspelt = || vec!["tutord".to_owned()];
    assert_refused(
        read_with(table, &ReadOptions { ignore: misspelt(), ..ReadOptions::default() }),
        &["`tutord`"],
    );
    assert_refused(
        read_with(table, &ReadOptions { attributes: misspelt(), ..ReadOptions::default() }),
        &["tutord"],
    );
}

#[test]
fn categories_keep_their_order_and_their_values() {
    let table = wide(&["101", "230", "311", "430", "501"]);
    let responses = read_with(&table, &partial_credit()).unwrap();
    assert_eq!(grid(&responses), ["001", "120", "211", "320", "401"]);
    assert_eq!(responses.items()[1].coding, Coding::Scores(vec![0, 1, 3]));
    assert_refused(read(&table), &["row 3, column q1", "--model gpcm"]);
}

#[test]
fn chosen_options_are_marked_against_the_key() {
    for table in ["id,q1,q2,q3\na,B,b,ｃ\nb,d,A,NA\n", "id,q1,q2,q3\na,2,2,3\nb,4,1,NA\n"] {
        let responses = read_with(table, &keyed()).unwrap();
        assert_eq!(grid(&responses), ["101", "01."]);
        assert_eq!((responses.choices(0), responses.choices(1)), (Some(&[1, 1, 2][..]), Some(&[3, 0][..])));
    }
    assert_refused(read_with(wide(&["223", "491"]), &keyed()), &["row 3, column q2", "--missing 9"]);
    assert_refused(read_with(wide(&["223", "401"]), &keyed()), &["row 3, column q2", "--missing 0"]);
    assert_refused(read(wide(&["BAC"])), &["row 2, column q1", "--items"]);
}

#[test]
fn marked_responses_stay_marked_when_keys_are_given() {
    let responses = read_with(wide(&["101", "010"]), &keyed()).unwrap();
    assert_eq!((grid(&responses), responses.choices(0)), (vec!["101".into(), "010".into()], None));
}

#[test]
fn anchored_items_keep_their_coding_beside_new_ones() {
    let known = read_with(wide(&["10", "21", "31"]), &partial_credit()).unwrap();
    let scratch = crate::support::Scratch::new();
    let paths = [scratch.write("new.csv", "id,q9,Q1\na,4,3\nb,2,2\nc,3,3\n").path("new.csv")];
    let responses = super::read_known(&paths, known.items(), false, &partial_credit());
    assert_eq!((item_names(&responses), grid(&responses).join(" ")), (vec!["q9", "q1"], "22 01 12".into()));
}
