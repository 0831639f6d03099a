//! Headings that both programs know, as [`heading_key`](crate::text::heading_key) has them.

/// The usual headings of a column of ids, the best first.
#[rustfmt::skip]
pub const ID: &[&str] = &[
    "id", "studentid", "examineeid", "candidateid", "pupilid", "personid", "participantid", "respondentid",
    "learnerid", "userid", "subjectid", "idnumber", "studentnumber", "studentno", "candidatenumber", "candidateno",
    "rollnumber", "rollno", "sid", "zipgradeid", "testtakerid", "受験番号", "受験者番号", "受験者id", "学籍番号", "学生番号", "生徒番号", "生徒id",
    "student", "examinee", "candidate", "pupil", "person", "participant", "respondent", "learner", "user",
    "username", "受験者", "出席番号", "番号", "no", "nr",
];

/// The headings of the table of written answers that a marker fills in.
pub const WRITTEN_COLUMNS: [&str; 5] = ["id", "question", "prompt", "answer", "mark"];
