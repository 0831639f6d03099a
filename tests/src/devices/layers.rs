//! The core's imports run as the table in docs/architecture.md says.

use std::collections::HashMap;
use std::fs::{read_dir, read_to_string};
use std::path::Path;

use crate::support::repository;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}

/// What follows each `opening`, up to the end of its statement.
fn statements<'s>(source: &'s str, opening: &'s str) -> impl Iterator<Item = &'s str> {
    source.split(opening).skip(1).map(|rest| rest.split(';').next().unwrap())
}

fn source_of(module: &Path) -> String {
    match read_dir(module) {
        Ok(files) => files.map(|file| source_of(&file.unwrap().path())).collect(),
        Err(_) => read_to_string(module).unwrap(),
    }
}

#[test]
fn each_module_of_the_core_imports_only_from_those_before_it() {
    let map = read_to_string(repository().join("docs/architecture.md")).unwrap();
    let rows =
        map.split("| `core/src` |").nth(1).unwrap().lines().skip(2).map_while(|row| row.split('|').nth(1));
    let mut ranks: HashMap<_, _> = rows.flat_map(words).zip(0..).collect();
    let folder = repository().join("core/src");
    let root = read_to_string(folder.join("lib.rs")).unwrap();
    for export in statements(&root, "pub use ") {
        let rank = ranks[words(export).next().unwrap()];
        ranks.extend(words(export).skip(1).map(|name| (name, rank)));
    }

    for path in
        read_dir(folder).unwrap().map(|file| file.unwrap().path()).filter(|path| !path.ends_with("lib.rs"))
    {
        let module = path.file_stem().unwrap().to_str().unwrap();
        let own = ranks.get(module).unwrap_or_else(|| panic!("the table leaves out {module}"));
        for name in statements(&source_of(&path), "use crate::").flat_map(words) {
            assert!(ranks.get(name).is_none_or(|rank| rank <= own), "{module} imports {name}");
        }
    }
}
