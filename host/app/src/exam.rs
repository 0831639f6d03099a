//! One exam's folder, and the names of its files.

use std::fs;
use std::path::{Path, PathBuf};

use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};
use thetabox_files::disk::{folder_of, has_ending, is_within};
use thetabox_files::text::register_order;

use crate::fault::{Fault, Result};

pub const ITEMS: &str = "items.csv";
pub const MEDIA: &str = "items-media";
pub const ROSTER: &str = "roster.csv";
pub const RULES: &str = "exam.toml";
/// The model that an adaptive exam is packed with.
pub const MODEL: &str = "exam.model";
/// The model that is trained on this exam's answers.
pub const CALIBRATED: &str = "calibrated.model";
pub const RESULTS: &str = "results";
pub const MARKS: &str = "marks.csv";
pub const CORRECTED: &str = "corrected.csv";
pub const DROPPED: &str = "dropped.txt";
/// Holds what only the app reads, in the office's folder and in each exam's.
pub const OWN: &str = ".thetabox";
/// The name of the office's folder itself, which may be an exam too.
pub const WHOLE_FOLDER: &str = ".";
const MOST_LETTERS: usize = 50;

pub struct Exam {
    pub name: String,
    pub folder: PathBuf,
}

impl Exam {
    /// The exam of this name in the office's folder, and never a place outside that.
    pub fn open(office: &Path, name: &str) -> Result<Self> {
        let folder = if name == WHOLE_FOLDER { office.into() } else { office.join(name) };
        match (name == WHOLE_FOLDER || is_plain_name(name)) && folder.is_dir() && is_within(&folder, office) {
            true => Ok(Self { name: name.into(), folder }),
            false => Err(Fault::said("fault.noExam")),
        }
    }

    /// Makes a folder that is named after `title`.
    pub fn create(office: &Path, title: &str) -> Result<Self> {
        let folder = free_name(office, &safe_name(title).replace('.', " "), "");
        fs::create_dir(&folder).map_err(Fault::io(&folder))?;
        Ok(Self { name: file_name(&folder), folder })
    }

    pub fn all(office: &Path) -> Vec<Self> {
        let names =
            [WHOLE_FOLDER.to_owned()].into_iter().chain(entries(office).into_iter().map(|it| file_name(&it)));
        let is_exam =
            |exam: &Self| [ITEMS, RULES].iter().any(|name| exam.has(name)) || !exam.banks().is_empty();
        names.filter_map(|name| Self::open(office, &name).ok()).filter(is_exam).collect()
    }

    /// The path of one of its files, unless a link would lead that out of the folder.
    pub fn file(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.folder.join(&name);
        if is_within(&path, &self.folder) {
            Ok(path)
        } else {
            Err(Fault::about("fault.outside", name.as_ref().display()))
        }
    }

    /// The same, if the file is there.
    pub fn existing(&self, name: &str) -> Result<Option<PathBuf>> {
        Ok(Some(self.file(name)?).filter(|path| path.exists()))
    }

    /// A folder within it, which is made if need be.
    pub fn subfolder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.file(name)?;
        fs::create_dir_all(&folder).map_err(Fault::io(&folder))?;
        Ok(folder)
    }

    pub fn has(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    /// A file's bytes, which are none if it is not there.
    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        Ok(self
            .existing(name)?
            .map(|path| thetabox_files::disk::read_file(&path))
            .transpose()?
            .unwrap_or_default())
    }

    /// Tells apart any two states of these files.
    pub fn digest(&self, names: &[&str]) -> Result<String> {
        Ok(digest(names.iter().map(|name| self.read(name)).collect::<Result<Vec<_>>>()?))
    }

    pub fn title(&self) -> String {
        let rules = self.file(RULES).ok().and_then(|path| thetabox_office::exam::Exam::read(&path).ok());
        rules
            .map(|rules| rules.title)
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| file_name(&self.folder))
    }

    /// Every bank that was handed out, in the order of their numbers.
    pub fn banks(&self) -> Vec<PathBuf> {
        entries(&self.folder)
            .into_iter()
            .filter(|path| has_ending(path, &["bank"]) && path.is_file())
            .collect()
    }

    /// Every file of results, with the journals of `take`.
    pub fn result_files(&self) -> Vec<PathBuf> {
        let holds_results = |path: &PathBuf| path.ends_with(RESULTS) || has_ending(path, &["journals"]);
        entries(&self.folder).into_iter().filter(holds_results).flat_map(files_in).collect()
    }
}

/// What a folder holds, less links and hidden files.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let found = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_own = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|kind| !kind.is_symlink());
    let mut paths =
        Vec::from_iter(found.filter(is_own).map(|it| it.path()).filter(|it| is_plain_name(&file_name(it))));
    paths.sort_by(|one, other| {
        let names = [one, other].map(|path| file_name(path));
        let [one, other] = names.each_ref().map(|name| register_order(name));
        one.cmp(&other)
    });
    paths
}

/// A file itself, or all that a folder holds at any depth.
pub fn files_in(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() { entries(&path).into_iter().flat_map(files_in).collect() } else { vec![path] }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Whether it names something in a folder on any system, and nothing hidden.
pub fn is_plain_name(name: &str) -> bool {
    let is_divider = |sign| "/\\\0".contains(sign) || (cfg!(windows) && sign == ':');
    !(name.is_empty() || name.starts_with(['.', '~']) || name.contains(is_divider))
}

/// A name like `text` that Windows allows too.
pub fn safe_name(text: &str) -> String {
    let kept = |letter: char| if letter.is_alphanumeric() || "-_.()".contains(letter) { letter } else { ' ' };
    let letters = String::from_iter(text.chars().map(kept).take(MOST_LETTERS));
    let name = Vec::from_iter(letters.trim_matches(['.', ' ']).split_whitespace()).join(" ");
    let device = name.split('.').next().unwrap_or_default().trim_end_matches(char::is_numeric).to_lowercase();
    if ["", "con", "prn", "aux", "nul", "com", "lpt", RESULTS].contains(&&*device) {
        format!("exam {name}").trim().into()
    } else {
        name
    }
}

/// `stem` and `ending` in `folder`, with a number between them if that name is taken.
pub fn free_name(folder: &Path, stem: &str, ending: &str) -> PathBuf {
    let named = |number| {
        folder.join(if number == 1 {
            format!("{stem}{ending}")
        } else {
            format!("{stem} ({number}){ending}")
        })
    };
    (1..).map(named).find(|path| path.symlink_metadata().is_err()).expect("some number is free")
}

/// The path itself, or the same with a number if it is taken.
pub fn free_place(path: &Path) -> PathBuf {
    let ending = path.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
    free_name(folder_of(path), &path.file_stem().unwrap_or_default().to_string_lossy(), &ending)
}

pub fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let add =
        |sum: Sha256, part: &[u8]| sum.chain_update((part.len() as u64).to_le_bytes()).chain_update(part);
    HEXLOWER
        .encode(&parts.into_iter().fold(Sha256::new(), |sum, part| add(sum, part.as_ref())).finalize()[..12])
}
