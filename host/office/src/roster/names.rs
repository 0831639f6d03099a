//! Examinees' names, which show when two files use one id for different people.

use thetabox_files::text::{fold, heading_key, letters};
use thetabox_stats::responses::{Attribute, Responses};

pub(super) const WHOLE_NAME: [&str; 5] = ["name", "full name", "student name", "氏名", "名前"];

/// The column that the user means by `name`.
pub(crate) fn column_named<'a>(columns: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    let with = |key: fn(&str) -> String| {
        let wanted = Some(key(name.trim())).filter(|wanted| !wanted.is_empty())?;
        columns.iter().find(|column| key(&column.name) == wanted)
    };
    with(fold).or_else(|| with(heading_key))
}

/// The column of a whole name, or else those of its parts, as `find` finds them by heading.
pub(super) fn name_columns<C>(find: impl Fn(&str) -> Option<C>) -> Vec<C> {
    let any = |headings: &[&str]| headings.iter().find_map(|heading| find(heading));
    let parts =
        match [any(&["first name", "given name", "forename"]), any(&["surname", "last name", "family name"])]
        {
            _ if let whole @ Some(_) = any(&WHOLE_NAME) => [whole, None],
            [None, None] => [any(&["姓"]), any(&["名"])],
            parts => parts,
        };
    parts.into_iter().flatten().collect()
}

/// Each row's name, if the responses were read with their person columns and have one.
pub(crate) fn names_in(responses: &Responses) -> impl Fn(usize) -> String {
    let columns = name_columns(|heading| column_named(responses.attributes(), heading));
    move |row| Vec::from_iter(columns.iter().map(|column| column.value(row))).join(" ").trim().into()
}

/// Whether two names can be one person's: one has all the words of the other, in any order, or the same letters.
pub fn may_be_one_person(one: &str, other: &str) -> bool {
    let words = |name: &str| {
        Vec::from_iter(
            fold(name).split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).map(String::from),
        )
    };
    let is_within = |few: &str, many: &str| words(few).iter().all(|word| words(many).contains(word));
    one == other
        || is_within(one, other)
        || is_within(other, one)
        || letters(&fold(one)) == letters(&fold(other))
}

#[cfg(test)]
mod tests {
    use super::may_be_one_person;

    #[test]
    fn a_name_may_be_shortened_or_turned_round() {
        for (one, other) in [("Ann Lee", "LEE, Ann"), ("Ann", "Ann Lee"), ("", "Ann"), ("山田 花", "山田花")]
        {
            assert!(may_be_one_person(one, other), "{one}");
        }
        assert!(!may_be_one_person("Ann Lee", "Bo Lee") && !may_be_one_person("Pupil 1", "Pupil 11"));
    }
}
