//! Turns a pasted class list into rows. The screen shows them at once, so a wrong reading is seen and mended.

use thetabox_files::tables::{Row, Rows, Table};
use thetabox_office::roster::usual_rows;

use crate::sheet::set;

pub fn pupils_in(text: &str) -> Rows {
    let with_headings = Table::parse("list.txt", text.as_bytes()).and_then(|table| usual_rows(&table));
    with_headings.unwrap_or_else(|_| without_headings(text))
}

/// A first column whose every cell has a digit holds ids. Cells with no digit make the name, and the next the class.
fn without_headings(text: &str) -> Rows {
    let has_digit = |cell: &str| cell.contains(char::is_numeric);
    let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()));
    let split = |&line: &&'_ str| -> Vec<String> {
        let cells = match line.trim().split_once([',', ';', ' ', '\u{3000}', '、']) {
            _ if text.contains('\t') => line.split('\t').collect(),
            Some((first, rest)) if has_digit(first) => {
                [first.trim_end_matches(['.', ')'])].into_iter().chain(rest.split([',', ';'])).collect()
            }
            _ => vec![line],
        };
        cells.into_iter().map(|cell| cell.trim().into()).collect()
    };
    let lines = Vec::from_iter(lines.iter().map(split));
    let has_ids =
        lines.iter().all(|cells| has_digit(&cells[0]) && (cells.len() > 1 || !cells[0].contains(' ')));
    let row = |cells: &Vec<String>| {
        let (id, rest) = cells.split_at(has_ids.into());
        let (name, others) =
            rest.split_at(rest.iter().skip(1).take_while(|it| !has_digit(it)).count() + rest.len().min(1));
        let mut row = Row::new();
        set(&mut row, "id", &id.concat());
        set(&mut row, "name", &name.join(" "));
        for (cell, number) in others.iter().zip(1..) {
            set(&mut row, &if number == 1 { "class".into() } else { format!("note {}", number - 1) }, cell);
        }
        row
    };
    Rows { rows: lines.iter().map(row).collect(), ..Rows::default() }
}

#[cfg(test)]
mod tests {
    use thetabox_files::tables::cell_of;

    use super::pupils_in;

    #[test]
    fn a_list_is_read_as_teachers_paste_it() {
        for (text, first) in [
            ("Lee, Ann\nBo Yang\n", ["", "Lee, Ann", ""]),
            ("007\tAnn\tLee\t7A\r\n008\tBo\tYang\t7B", ["007", "Ann Lee", "7A"]),
            ("1. Ann Lee\n2. Bo Yang", ["1", "Ann Lee", ""]),
            ("a01,Ann Lee,7A\na02,Bo,7A", ["a01", "Ann Lee", "7A"]),
            ("Surname\tFirst name\tStudent ID\nLee\tAnn\t5", ["5", "Ann Lee", ""]),
            ("氏名\n山田 花", ["", "山田 花", ""]),
            ("Pupil 1\nPupil 2", ["", "Pupil 1", ""]),
            ("s1\ns2", ["s1", "", ""]),
        ] {
            let row = &pupils_in(text).rows[0];
            assert_eq!(["id", "name", "class"].map(|heading| cell_of(row, heading)), first, "{text}");
        }
    }
}
