//! A file for a translator to start from.

use super::tag::Tag;
use super::{FILES, SHIPPED};

/// The contents of a translation file.
#[derive(Debug)]
pub struct Starter {
    /// Its text.
    pub text: String,
    /// Whether the phrases are in the file's language already. If not, they are in English.
    pub is_translated: bool,
}

/// The shipped file for `language`, or else the English one with a line for each of that language's plural forms.
/// The error says that it is no language code.
pub fn starter(language: &str) -> Result<Starter, String> {
    let tag = Tag::parse(language)?;
    let shipped = SHIPPED.iter().position(|shipped| shipped.tag.fit(&tag).is_some());
    let (mut lines, mut singular) = (Vec::new(), None);
    let mut is_heading = true;
    for line in FILES[shipped.unwrap_or(0)].lines() {
        is_heading &= !line.starts_with('[');
        match line.split_once(" = ") {
            Some(("language", _)) if is_heading => lines.push(format!("language = \"{tag}\"")),
            _ if shipped.is_some() => lines.push(line.into()),
            Some(("name", _)) if is_heading => {
                lines.push(format!("name = \"{tag}\" # Put the language's own name here, such as Deutsch."));
            }
            Some((key, text)) if key.ends_with(".one") => singular = Some(text),
            Some((key, plural)) if let Some(key) = key.strip_suffix(".other") => {
                let text = |form| singular.filter(|_| form == "one").unwrap_or(plural);
                lines.extend(
                    tag.plural_forms().into_iter().map(|form| format!("{key}.{form} = {}", text(form))),
                );
            }
            _ => lines.push(line.into()),
        }
    }
    Ok(Starter { text: lines.join("\n") + "\n", is_translated: shipped.is_some() })
}
