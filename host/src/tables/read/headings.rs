//! The headings that people give the columns beside the items, as [`heading_key`] has them.

use crate::tables::text::{fold, heading_key};

/// The best first.
#[rustfmt::skip]
pub const ID: &[&str] = &[
    "id", "studentid", "examineeid", "candidateid", "pupilid", "personid", "participantid", "respondentid",
    "learnerid", "userid", "subjectid", "idnumber", "studentnumber", "studentno", "candidatenumber", "candidateno",
    "rollnumber", "rollno", "sid", "受験番号", "受験者番号", "受験者id", "学籍番号", "学生番号", "生徒番号", "生徒id",
    "student", "examinee", "candidate", "pupil", "person", "participant", "respondent", "learner", "user",
    "username", "受験者", "出席番号", "番号", "no", "nr",
];
/// What stands in for an id where there is none: a name, or the row numbers of pandas and R.
pub const STAND_IN_ID: &[&str] = &[
    "name",
    "studentname",
    "fullname",
    "氏名",
    "名前",
    "email",
    "emailaddress",
    "unnamed0",
    "index",
    "rownames",
];
pub const ITEM: &[&str] =
    &["item", "itemid", "itemname", "question", "questionid", "問題", "問題番号", "項目"];
pub const RESPONSE: &[&str] =
    &["resp", "response", "score", "correct", "answer", "value", "正誤", "解答", "回答", "得点"];

/// A heading made only of these words describes the examinee.
#[rustfmt::skip]
const DESCRIBING_WORDS: &[&str] = &[
    "total", "totals", "sum", "score", "scores", "raw", "scaled", "mark", "marks", "points", "percent", "percentage",
    "pct", "mean", "average", "rank", "result", "correct", "theta", "se", "answered", "final", "overall", "pass",
    "passed", "fail", "failed", "grade", "name", "first", "last", "full", "given", "family", "surname", "firstname",
    "lastname", "email", "age", "sex", "gender", "male", "female", "girl", "boy", "birth", "dob", "birthday",
    "birthdate", "ethnicity", "race", "language", "esl", "ell", "iep", "sen", "ses", "class", "classroom", "school",
    "teacher", "year", "cohort", "section", "centre", "center", "country", "region", "district", "form", "booklet",
    "version", "wave", "treat", "treatment", "date", "time", "timestamp", "duration", "started", "completed",
    "status", "absent", "present", "attempt", "comment", "comments", "note", "notes", "remarks", "student", "test",
    "exam", "id", "of", "is", "taken", "totalscore", "sumscore", "rawscore",
];
#[rustfmt::skip]
const DESCRIBING_JAPANESE: &[&str] = &[
    "合計", "総点", "得点", "点数", "平均", "正答数", "正答率", "順位", "偏差値", "合否", "合格", "氏名", "名前", "ふりがな",
    "フリガナ", "年齢", "性別", "生年月日", "学年", "学校", "クラス", "組", "備考", "日付", "日時", "欠席",
];

/// The first column that has one of `names`, trying them in order.
pub fn find(keys: &[String], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| keys.iter().position(|key| key == name))
}

/// Whether a heading such as `Total (28)`, `first_name` or `性別` says that its column is no item.
pub fn describes_examinee(heading: &str) -> bool {
    let (folded, key) = (fold(heading), heading_key(heading));
    let name = folded.split(['(', '[', '/']).next().unwrap_or_default();
    let words = || name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_japanese =
        !name.contains(char::is_numeric) && DESCRIBING_JAPANESE.iter().any(|word| name.contains(word));
    (words().next().is_some() && words().all(|word| DESCRIBING_WORDS.contains(&word)))
        || is_japanese
        || ID.contains(&&*key)
        || STAND_IN_ID.contains(&&*key)
        // The Item Response Warehouse's prefix for covariates.
        || folded.starts_with("cov_")
}

/// Whether an id marks the row of totals, or of keys, that a spreadsheet or scanner adds to the examinees.
#[inline]
pub fn is_summary_row(id: &str) -> bool {
    const IDS: [&str; 11] =
        ["total", "totals", "mean", "average", "sum", "key", "answer key", "合計", "平均", "正解", "正答率"];
    !id.ends_with(|last: char| last.is_ascii_digit()) && IDS.iter().any(|name| id.eq_ignore_ascii_case(name))
}

/// What numbered headings such as `Q1` and `Q12b` have in common: the text before their first digit.
pub fn stem(heading: &str) -> Option<String> {
    let folded = fold(heading);
    folded.find(|letter: char| letter.is_ascii_digit()).map(|digit| folded[..digit].to_owned())
}
