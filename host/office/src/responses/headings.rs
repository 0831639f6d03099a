//! The headings that people give the columns beside the items, as [`heading_key`] has them.

pub use thetabox_files::headings::ID;
use thetabox_files::text::{fold, heading_key};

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
#[rustfmt::skip]
pub const ITEM: &[&str] = &[
    "item", "itemid", "itemname", "itemcode", "itemnumber", "itemno", "question", "questionid", "questionname",
    "questionnumber", "questionno", "qid", "problem", "problemid", "task", "taskid", "variable", "問題", "問題番号", "問題id",
    "項目",
];
/// Marks first, since they need no key.
#[rustfmt::skip]
pub const RESPONSE: &[&str] = &[
    "resp", "itemscore", "score", "scored", "correct", "iscorrect", "points", "正誤", "得点", "response", "itemresponse",
    "answer", "value", "outcome", "result", "解答", "回答",
];
pub const FORM: &[&str] =
    &["form", "version", "booklet", "testform", "formid", "bookletid", "testversion", "keyversion", "冊子"];
/// What puts an examinee's attempts in order.
pub const ATTEMPT: &[&str] =
    &["attempt", "startedon", "started", "starttime", "開始日時", "timestamp", "submitted"];

/// What a column says of the examinee, by how it could be 0 or 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// It may be coded so, like a class or a year.
    Category,
    /// It never is, like a name or a total.
    Measure,
    /// It often is.
    YesOrNo,
}

/// A heading made only of these words describes the examinee.
#[rustfmt::skip]
const DETAILS: [(Detail, &[&str]); 3] = [
    (Detail::YesOrNo, &[
        "pass", "passed", "fail", "failed", "sex", "gender", "male", "female", "girl", "boy", "esl", "ell", "iep", "sen",
        "ses", "treat", "treatment", "completed", "status", "absent", "present", "is", "性別", "合否", "合格", "欠席",
    ]),
    (Detail::Measure, &[
        "total", "totals", "sum", "percent", "percentage", "pct", "mean", "average", "rank", "theta", "name", "surname",
        "firstname", "lastname", "email", "date", "timestamp", "duration", "totalscore", "sumscore", "rawscore", "合計",
        "総点", "平均", "正答数", "正答率", "順位", "偏差値", "氏名", "名前", "ふりがな", "フリガナ", "生年月日", "日付", "日時",
    ]),
    (Detail::Category, &[
        "score", "scores", "raw", "scaled", "mark", "marks", "points", "result", "correct", "se", "answered", "final",
        "overall", "grade", "first", "last", "full", "given", "family", "age", "birth", "dob", "birthday", "birthdate",
        "ethnicity", "race", "language", "class", "classroom", "school", "teacher", "year", "cohort", "section", "centre",
        "center", "country", "region", "district", "form", "booklet", "version", "wave", "time", "started", "attempt",
        "comment", "comments", "note", "notes", "remarks", "student", "test", "exam", "id", "of", "taken", "得点", "点数",
        "年齢", "学年", "学校", "クラス", "組", "備考",
    ]),
];

/// The first column that has one of `names`, trying them in order.
pub fn find(keys: &[String], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| keys.iter().position(|key| key == name))
}

/// What a heading such as `Total (28)`, `first_name` or `性別` says of the examinee, if its column is no item.
pub fn detail(heading: &str) -> Option<Detail> {
    let (folded, key) = (fold(heading), heading_key(heading));
    // The Item Response Warehouse's prefix for covariates.
    if folded.starts_with("cov_") {
        return Some(Detail::YesOrNo);
    }
    let name = folded.split(['(', '[', '/']).next().unwrap_or_default();
    let of_word = |word: &str| {
        // Japanese has no spaces, and says last what a thing is: 国語合計点 is a total, and 平均の速さ a speed.
        let heads = [word, word.trim_end_matches(['点', '名', '欄'])];
        let is_japanese = |known: &str| !known.is_ascii() && heads.iter().any(|head| head.ends_with(known));
        let is = |known: &&str| word == *known || (is_japanese(known) && !word.contains(char::is_numeric));
        DETAILS.iter().find(|(_, words)| words.iter().any(is)).map(|&(detail, _)| detail)
    };
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_id = ID.contains(&&*key) || STAND_IN_ID.contains(&&*key);
    let details = words.map(of_word).collect::<Option<Vec<_>>>().unwrap_or_default();
    details.into_iter().max().or(is_id.then_some(Detail::Category))
}

/// Whether a column that is no item says who the examinee is, and not how they did. In a table that a tool wrote, most
/// columns are about the attempt, so there it must be a usual one.
pub fn is_about_person(heading: &str, is_from_tool: bool) -> bool {
    #[rustfmt::skip]
    const RESULTS: [&str; 33] = [
        "total", "totals", "sum", "percent", "percentage", "pct", "mean", "average", "rank", "theta", "se", "answered",
        "score", "scores", "totalscore", "sumscore", "rawscore", "mark", "marks", "points", "result", "correct", "time",
        "timestamp", "duration", "started", "attempt", "合計", "点", "平均", "正答", "順位", "偏差値",
    ];
    const OF_ATTEMPT: [&str; 6] = ["grade", "status", "completed", "date", "version", "test"];
    const OF_PERSON: [&str; 5] = ["institution", "department", "groups", "姓", "名"];
    let folded = fold(heading);
    let has = |known: &&str| match known.is_ascii() {
        true => folded.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == *known),
        false => folded.contains(known),
    };
    let is_usual =
        || OF_PERSON.contains(&&*folded) || (detail(heading).is_some() && !OF_ATTEMPT.iter().any(has));
    !RESULTS.iter().any(has) && (!is_from_tool || is_usual())
}

/// Whether a row's first cell marks the averages that Moodle adds to the examinees.
#[inline]
pub fn is_average_row(first: &str) -> bool {
    #[rustfmt::skip]
    const NAMES: [&str; 7] = [
        "Overall average", "Group average", "Gesamtdurchschnitt", "Moyenne globale", "Promedio general", "全平均", "グループ平均",
    ];
    NAMES.contains(&first)
}

/// Whether an id marks the row of totals, or of keys, that a spreadsheet or scanner adds to the examinees.
#[inline]
pub fn is_summary_row(id: &str) -> bool {
    const IDS: [&str; 11] =
        ["total", "totals", "mean", "average", "sum", "key", "answer key", "合計", "平均", "正解", "正答率"];
    !id.ends_with(|last: char| last.is_ascii_digit())
        && (IDS.iter().any(|name| id.eq_ignore_ascii_case(name)) || is_average_row(id))
}

/// What numbered headings such as `Q1` and `Q12b` have in common: the text before their first digit.
pub fn stem(heading: &str) -> Option<String> {
    let folded = fold(heading);
    folded.find(|letter: char| letter.is_ascii_digit()).map(|digit| folded[..digit].to_owned())
}
