//! Questions found by line, the faults among them, and names for those that have none.

use std::path::Path;

use crc::{CRC_64_XZ, Crc};
use foldhash::HashMap;
use thetabox_core::format::MAX_OPTIONS;
use thetabox_files::tables::Source;
use thetabox_files::text::{fold, grouped, quoted};
use thetabox_files::{Error, Result};
use unicode_normalization::UnicodeNormalization;

use super::SheetItem;
use crate::limits;

const FAULTS_SHOWN: usize = 20;

/// A whole file, with a line feed for each line end.
pub(super) fn text(mut source: Source<'_>) -> Result<String> {
    let mut text = String::new();
    loop {
        let more = source.read_into(&mut text)?;
        if text.len() > limits::QUESTION_FILE_BYTES {
            return Err(source.error(limits::passed(limits::QUESTION_FILE_BYTES, "bytes")));
        }
        if !more {
            // Files that were joined have a byte-order mark at each seam.
            return Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', ""));
        }
    }
}

/// The questions of a file so far, and all that is wrong with it, so that one run shows what to mend.
#[derive(Default)]
pub(super) struct Listing {
    items: Vec<SheetItem>,
    line_of_name: HashMap<String, usize>,
    faults: Vec<String>,
    further_faults: usize,
}

impl Listing {
    /// Adds the question that starts at `line`, and names it if it has no name.
    pub fn add(&mut self, line: usize, mut item: SheetItem) {
        let label = if item.name.is_empty() { item.question.clone() } else { item.name.clone() };
        let is_untitled = item.name.is_empty();
        if is_untitled {
            item.name = name_from_wording(&item);
        }
        let fault = if item.question.is_empty() && item.image.is_none() {
            "the question has no text".to_owned()
        } else if item.options.len() > MAX_OPTIONS {
            limits::passed(MAX_OPTIONS, "options")
        } else if item.name.len() > limits::NAME_BYTES {
            limits::passed(limits::NAME_BYTES, "bytes in the title")
        } else {
            match self.line_of_name.insert(fold(&item.name), line) {
                None => return self.items.push(item),
                Some(first) if is_untitled => format!("the same question is at line {first}; remove one"),
                Some(first) => format!("the title is repeated from line {first}; give each its own"),
            }
        };
        self.refuse(line, &label, &fault);
    }

    /// Notes what is wrong with the question at `line`, which `label` helps to find.
    pub fn refuse(&mut self, line: usize, label: &str, fault: &str) {
        if self.faults.len() < FAULTS_SHOWN {
            self.faults.push(format!("line {line}, {}: {fault}", quoted(label)));
        } else {
            self.further_faults += 1;
        }
    }

    /// Whether the file is past a limit, so that reading can stop.
    pub fn is_full(&self) -> bool {
        self.items.len() + self.further_faults > limits::ITEMS
    }

    pub fn finish(self, path: &Path) -> Result<Vec<SheetItem>> {
        self.check(path)?;
        match self.items.len() {
            0 => Err(Error::file(path, "there are no questions")),
            1..=limits::ITEMS => Ok(self.items),
            _ => Err(Error::file(path, limits::passed(limits::ITEMS, "items"))),
        }
    }

    /// Fails with every fault that was noted.
    pub fn check(&self, path: &Path) -> Result<()> {
        let message = match (&self.faults[..], self.further_faults) {
            ([], _) => return Ok(()),
            ([fault], _) => fault.clone(),
            (faults, further) => {
                let rest =
                    if further > 0 { format!("\n  and {} more", grouped(further)) } else { String::new() };
                format!("these questions cannot be asked as they stand:\n  {}{rest}", faults.join("\n  "))
            }
        };
        Err(Error::file(path, message))
    }
}

/// Models match items by name, so this follows what is asked, and never the place in the file. A sealed bank shows
/// its names, so it is a digest, and leaves the key out. Changing the recipe would orphan every model.
fn name_from_wording(item: &SheetItem) -> String {
    const CRC: Crc<u64> = Crc::<u64>::new(&CRC_64_XZ);
    let image = item.image.as_ref().map(|image| image.path.to_string_lossy().into_owned());
    let mut digest = CRC.digest();
    for part in [&item.question].into_iter().chain(&item.options).chain(&image) {
        let words: Vec<_> = part.split_whitespace().collect();
        digest.update(words.join(" ").nfc().chain(['\n']).collect::<String>().as_bytes());
    }
    format!("q-{:010x}", digest.finalize() >> 24)
}
