//! Topics from Moodle's categories.

use foldhash::HashMap;
use thetabox_files::text::fold;

/// The topic of each category: the last part of its path, or the whole path where two end alike.
pub(super) fn of_categories(categories: impl Iterator<Item = String>) -> HashMap<String, String> {
    let path = |category: &str| -> Vec<String> {
        // Moodle doubles a slash within a name.
        let category = category.replace("//", "\0");
        let parts = category.split('/').map(|part| part.trim().replace('\0', "/"));
        let is_root = |part: &String| part == "top" || (part.starts_with('$') && part.ends_with('$'));
        parts.filter(|part| !part.is_empty()).skip_while(is_root).collect()
    };
    let paths: Vec<_> =
        categories.map(|category| (path(&category), category)).filter(|it| !it.0.is_empty()).collect();
    let (mut only_path, mut spellings) = (HashMap::default(), HashMap::default());
    for (path, _) in &paths {
        let whole = Some(fold(&path.join("/")));
        let only = only_path.entry(fold(&path[path.len() - 1])).or_insert_with(|| whole.clone());
        only.take_if(|only| Some(&*only) != whole.as_ref());
    }
    let mut topic = |path: &[String]| {
        let last = &path[path.len() - 1];
        let topic = if only_path[&fold(last)].is_some() { last.clone() } else { path.join("/") };
        spellings.entry(fold(&topic)).or_insert(topic).clone()
    };
    paths.iter().map(|(path, category)| (category.clone(), topic(path))).collect()
}
