//! The columns of an items table that are not read. An office's own are welcome, unless a question depends on one.

use thetabox_core::format::MAX_OPTIONS;
use thetabox_files::Result;
use thetabox_files::tables::UnusedColumns;
use thetabox_files::text::{fold, heading_key};
use thetabox_stats::responses::option_letter;

use super::columns::Columns;

/// How a heading ends, as [`heading_key`] has it, if its cells decide what is right.
const OF_THE_KEY: &[&str] =
    &["key", "answer", "accepted", "alternative", "synonym", "tolerance", "margin", "正解", "正答", "別解"];
/// The same, if examinees would have to see or hear them.
const OF_THE_WORDING: &[&str] = &[
    "passage",
    "stimulus",
    "reading",
    "scenario",
    "vignette",
    "instruction",
    "direction",
    "prompt",
    "stem",
    "question",
    "option",
    "choice",
    "distractor",
    "audio",
    "sound",
    "video",
    "media",
    "image",
    "picture",
    "figure",
    "diagram",
    "formula",
    "本文",
    "文章",
    "資料",
    "音声",
    "動画",
    "画像",
    "選択肢",
    "問題文",
];
/// What may follow those, as in `audio_file`.
const ENDINGS: &[&str] = &["s", "file", "text", "url", "link", "path", "clip", "name", "id", "ファイル"];
/// A heading that starts with one of these is for people, as `model answer` is.
const FOR_PEOPLE: &[&str] = &["note", "comment", "feedback", "model", "sample", "メモ", "備考"];
/// Cells that ask for a kind of question or of markup, whatever their column is called.
const REQUESTS: &[&str] = &[
    "multiple",
    "multipleresponse",
    "multipleanswer",
    "multiselect",
    "match",
    "matching",
    "order",
    "ordering",
    "gaps",
    "cloze",
    "passage",
    "html",
    "markdown",
];

/// Refuses a column that looks misspelt, or as if a question needs it.
pub(super) fn refuse_needed(unused: &UnusedColumns<'_>, columns: &Columns) -> Result<()> {
    let table = unused.table;
    if let Some((column, fault)) = unused.iter().find_map(|(at, heading)| Some((at, slip(heading, columns)?)))
    {
        return Err(table.heading_error(column, fault));
    }
    let has_lettered_options = columns.options.first().is_some_and(|&first| table.header()[first].len() == 1);
    // A letter far past the options is more likely a statistic, such as `p`.
    let last_option = columns.options.len().max(8) + 1;
    let matters = |&(column, heading): &(usize, &str)| {
        let key = heading_key(heading);
        let is_option = has_lettered_options
            && matches!(key.as_bytes(), [letter @ b'a'..=b'z'] if usize::from(letter - b'a') <= last_option);
        let is_request = (key.ends_with("type") || key == "format" || key == "形式")
            && table.rows().any(|row| REQUESTS.contains(&&*heading_key(row.text(column))));
        let is_wording = is_option || is_request || key == "text" || ends_in(heading, OF_THE_WORDING);
        !FOR_PEOPLE.iter().any(|word| key.starts_with(word))
            && (ends_in(heading, OF_THE_KEY) || (columns.question.is_some() && is_wording))
    };
    if let Some((column, heading)) = unused.filled().find(matters) {
        return Err(table.heading_error(
            column,
            format!(
                "the questions seem to need this column, and thetabox cannot use it. Move what it holds into the \
                 question, options or key; if it is only for you, head it `note {heading}`"
            ),
        ));
    }

    Ok(())
}

/// Whether a heading ends in one of `words`, but for a label such as the 2 of `key 2` or the b of `distractor_b`.
fn ends_in(heading: &str, words: &[&str]) -> bool {
    let folded = fold(heading);
    let labelled = folded.rsplit_once([' ', '_', '-']).filter(|(_, label)| label.len() == 1);
    let key = heading_key(labelled.map_or(&folded, |(rest, _)| rest));
    let key = key.trim_end_matches(|letter: char| letter.is_ascii_digit());
    // `question_id` only names a question.
    let stems = ENDINGS.iter().filter_map(|ending| {
        key.strip_suffix(ending).filter(|&stem| stem != "question" || !matches!(*ending, "id" | "name"))
    });
    stems.chain([key]).any(|stem| words.iter().any(|word| stem.ends_with(word)))
}

/// A misspelt heading would lose its keys or rules unnoticed.
fn slip(heading: &str, columns: &Columns) -> Option<String> {
    let heading = heading_key(heading);
    let is_near =
        |name: &str| strsim::damerau_levenshtein(&heading, &heading_key(name)) <= 1 + name.len() / 7;
    if let Some(name) = columns.missing().find(|name| is_near(name)) {
        return Some(format!("did you mean `{name}`? Correct or rename it"));
    }
    let last = option_letter(MAX_OPTIONS as u8 - 1).to_lowercase();
    (is_near("optiona") && heading != "optional")
        .then(|| format!("options go in option_a, option_b, … up to option_{last}, with none left out"))
}
