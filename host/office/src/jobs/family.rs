//! From scores to a sheet for each pupil's family.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use thetabox_files::disk::{read_file, write_file};
use thetabox_files::outputs::{Output, PageKind, check_outputs};
use thetabox_files::text::listed;
use thetabox_files::{Notebook, Progress};
use thetabox_stats::model::Model;

use super::ResponseFiles;
use super::inputs::{file_name, open_bank, questions, require_ids};
use crate::collect::{Counting, OpenBank, Options, Refusal, Source, collect, is_bank};
use crate::error::FamilyError;
use crate::exam::{Exam, language_tag};
use crate::family::{Pupils, Sheets, Subject, TOPIC_COLUMNS, write_topics};
use crate::languages::{Translations, Words};
use crate::responses::ReadOptions;
use crate::roster::Roster;
use crate::seal::Keyholder;
use crate::{Error, Note, Result};

const SHEETS: Output<'_> = Output::Page(PageKind::Family);

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The subjects, in their order on a sheet.
    pub subjects: Vec<SubjectFiles>,
    /// A table of names and classes.
    pub roster: Option<PathBuf>,
    /// Its columns to show. By default they are those that name a school or a class.
    pub shown: Vec<String>,
    /// The only pupils to write sheets for, if any are named. The others still inform percentiles and topics.
    pub only: Vec<String>,
    /// The language of thetabox's own words. By default it is the first exam's.
    pub language: Option<String>,
    /// An office's own translation files.
    pub translations: Vec<PathBuf>,
    /// Where the page with every sheet goes.
    pub output: Option<PathBuf>,
    /// The folder for a page for each pupil.
    pub each: Option<PathBuf>,
    /// Where the table of topic scores goes.
    pub topics: Option<PathBuf>,
}

/// Where a subject's results are. Banks of different exams may share their results, and are then a subject each.
#[derive(Debug, Clone, Default)]
pub struct SubjectFiles {
    /// One model, or some banks.
    pub scorers: Vec<PathBuf>,
    /// A model's responses, whose questions give the topics; or banks' results, whose questions correct keys.
    pub answers: ResponseFiles,
    /// The rules. A bank takes only their words for families, and among several banks they go by title.
    pub exams: Vec<PathBuf>,
    /// The responses or results of an earlier exam.
    pub before: Vec<PathBuf>,
    /// What scores those, if it is not the same.
    pub before_scorers: Vec<PathBuf>,
    /// With banks, which of a pupil's sittings counts.
    pub counting: Counting,
    /// With banks, items to score every sitting without.
    pub dropped: Vec<String>,
    /// With banks, tables of marks for the written answers.
    pub marks: Vec<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// Each subject's title, with the number of pupils who sat it.
    pub subjects: Vec<(String, usize)>,
    /// The pupils with a sheet, in the sheets' order.
    pub pupils: Vec<String>,
    /// The results that are damaged, altered or from another bank.
    pub refused: Vec<Refusal>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Scores each subject, joins the subjects by id, and writes the sheets.
pub fn run(request: &Request, keys: &mut dyn Keyholder, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let inputs = request.subjects.iter().flat_map(SubjectFiles::inputs);
    let inputs = inputs.chain(&request.roster).chain(&request.translations);
    let outputs =
        [(request.output.as_deref(), SHEETS), (request.topics.as_deref(), Output::Table(&TOPIC_COLUMNS))];
    let earlier = check_outputs(&outputs, inputs)?;
    let translations = Translations::read(&request.translations, progress)?;
    let roster =
        request.roster.as_deref().map(|path| Roster::read_for_results(path, progress)).transpose()?;
    let mut reader = Reader {
        keys,
        translations: &translations,
        language: request
            .language
            .as_deref()
            .map(language_tag)
            .transpose()?
            .map(Into::into)
            .unwrap_or_default(),
        roster: roster.as_ref(),
        matches_ids: roster.is_some() || request.subjects.len() > 1,
        refused: Vec::new(),
        progress,
    };
    let mut subjects = Vec::new();
    for files in &request.subjects {
        subjects.extend(reader.subjects(files)?);
    }
    Subject::join(&mut subjects, roster.as_ref())?;
    let mut pupils = Pupils::new(&subjects, roster.as_ref(), &request.shown, progress)?;
    let file_names = pupils.file_names();
    if file_names.is_empty() {
        return Err(FamilyError::Nobody.into());
    } else if !request.only.is_empty() {
        pupils.keep(&request.only)?;
    }
    let language = reader.language.get().map_or("en", String::as_str);
    translations.note_mismatches(&[language], "is not used", progress);
    let sheets = Sheets { words: translations.for_exam(language) };

    earlier.check_answers(pupils.contents().flatten())?;
    let own_files = request.each.iter().flat_map(|it| pupils.ids().map(|id| it.join(&file_names[id])));
    let own_files: Vec<PathBuf> = own_files.collect();
    for (file, contents) in own_files.iter().zip(pupils.contents()).filter(|(file, _)| file.exists()) {
        check_outputs(&[(Some(file), SHEETS)], &request.output)?.check_answers(contents)?;
    }
    request.each.iter().for_each(|folder| note_other_sheets(folder, file_names.values(), progress));
    progress.check()?;
    if let Some(folder) = &request.each {
        std::fs::create_dir_all(folder).map_err(|cause| Error::io(folder, cause))?;
    }
    for (file, page) in own_files.iter().zip(sheets.of_each(&pupils)) {
        write_file(file, page?.as_bytes())?;
    }
    if let Some(file) = &request.output {
        write_file(file, sheets.of_all(&pupils)?.as_bytes())?;
    }
    request.topics.iter().try_for_each(|file| write_topics(file, &pupils))?;
    Ok(Report {
        subjects: subjects.iter().map(|subject| (subject.title.clone(), subject.pupils())).collect(),
        pupils: pupils.ids().map(Into::into).collect(),
        refused: reader.refused,
        notes: notebook.notes(),
    })
}

impl SubjectFiles {
    fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let lists = [&self.scorers, &self.exams, &self.before, &self.before_scorers, &self.marks];
        lists.into_iter().flatten().chain(self.answers.inputs())
    }

    /// The earlier exam. Corrections carry over only to the same banks.
    fn earlier(&self) -> Self {
        let scorers = if self.before_scorers.is_empty() { &self.scorers } else { &self.before_scorers };
        let has_banks = scorers.iter().chain(&self.scorers).any(|path| is_bank(path));
        let is_corrected = self.before_scorers.is_empty() || !has_banks;
        let mut answers = ResponseFiles { paths: self.before.clone(), ..self.answers.clone() };
        answers.items.take_if(|_| !is_corrected);
        let dropped = if is_corrected { self.dropped.clone() } else { Vec::new() };
        Self { scorers: scorers.clone(), answers, counting: self.counting, dropped, ..Self::default() }
    }
}

struct Reader<'r> {
    keys: &'r mut dyn Keyholder,
    translations: &'r Translations,
    /// That of the sheets. The first exam to be read settles it, unless it was asked for.
    language: OnceCell<String>,
    roster: Option<&'r Roster>,
    /// Whether ids have to mean the same in several files.
    matches_ids: bool,
    refused: Vec<Refusal>,
    progress: Progress<'r>,
}

impl<'r> Reader<'r> {
    fn subjects(&mut self, files: &SubjectFiles) -> Result<Vec<Subject>> {
        let progress = self.progress;
        let exams = files.exams.iter().map(|path| Exam::read(path)).collect::<Result<Vec<_>>>()?;
        let rules = exams.first().cloned().unwrap_or_default();
        let has_before = !files.before.is_empty();
        let mut subjects = self.scored(files, &rules, has_before, progress)?;
        take_words(&mut subjects, files, &exams)?;
        subjects.retain(|subject| subject.pupils() > 0);
        if has_before && !subjects.is_empty() {
            let mut rules = Exam { title: String::new(), ..rules };
            rules.scoring.method = subjects[0].method().unwrap_or_default();
            let before = self.scored(&files.earlier(), &rules, true, Progress::Hidden)?;
            Subject::find_growth(&mut subjects, &before, self.roster, progress)?;
        }
        Subject::find_percentiles(&mut subjects, progress)?;
        for subject in &mut subjects {
            subject.score_topics(progress)?;
            if let grades @ [_, ..] = &subject.unexplained_grades()[..] {
                progress.note(&Note::NoMeanings { title: subject.title.clone(), grades: grades.into() });
            }
        }
        Ok(subjects)
    }

    /// Advice on an exam's questions and keys goes to `advice`.
    fn scored(
        &mut self,
        files: &SubjectFiles,
        rules: &Exam,
        has_growth: bool,
        advice: Progress<'_>,
    ) -> Result<Vec<Subject>> {
        let first = files.scorers.first().ok_or(FamilyError::Nobody)?;
        if files.answers.paths.is_empty() {
            return Err(FamilyError::NoResults(first.clone()).into());
        }
        let mut subjects = match files.scorers.iter().find(|path| !is_bank(path)) {
            None => self.of_banks(files, advice)?,
            Some(model) if files.scorers.len() == 1 => {
                vec![self.of_model(model, files, rules, has_growth, advice)?]
            }
            Some(model) => return Err(FamilyError::SeveralModels(model.clone()).into()),
        };
        subjects.iter_mut().try_for_each(|subject| subject.identify(self.roster))?;
        Ok(subjects)
    }

    fn of_model(
        &self,
        path: &Path,
        files: &SubjectFiles,
        rules: &Exam,
        has_growth: bool,
        advice: Progress<'_>,
    ) -> Result<Subject> {
        let (model, reader) = (
            Model::load(path)?,
            ReadOptions { person_columns: true, ..files.answers.reader(self.progress)? },
        );
        if !files.marks.is_empty() || !files.dropped.is_empty() {
            return Err(FamilyError::CorrectionsWithModel(path.into()).into());
        }
        let responses = model.read_responses(&files.answers.paths, &reader)?;
        self.progress.status(&responses.summary());
        if self.matches_ids || has_growth {
            require_ids(&responses)?;
        }
        let (words, method) = (self.words(rules.language.as_deref().unwrap_or("en")), rules.scoring.method);
        let mut subject =
            Subject::of_responses(stem(path), (model, responses), method, rules, &words, self.progress)?;
        match &reader.items {
            Some(questions) => subject.take_topics(questions, advice),
            None => advice.note(&Note::NoTopics(subject.title.clone())),
        }
        Ok(subject)
    }

    fn of_banks(&mut self, files: &SubjectFiles, advice: Progress<'_>) -> Result<Vec<Subject>> {
        let options = Options {
            roster: self.roster.cloned(),
            items: questions(&files.answers.items, self.progress)?,
            counting: files.counting,
            dropped: files.dropped.clone(),
            marks: files.marks.clone(),
        };
        let contents = files.scorers.iter().map(|path| read_file(path)).collect::<Result<Vec<_>, _>>()?;
        let mut banks = Vec::new();
        for (path, bytes) in files.scorers.iter().zip(&contents) {
            let bank = open_bank(bytes, path)?;
            let key = self.keys.key(&bank, path)?;
            banks.push(
                OpenBank::new(file_name(path), bank, key).map_err(|cause| Error::in_file(path, cause))?,
            );
        }
        let sources: Vec<_> = files.answers.paths.iter().cloned().map(Source::Path).collect();
        let collection = collect(&banks, &sources, &options, self.progress)?;
        collection.refused.iter().for_each(|refusal| self.progress.status(&format!("refused: {refusal}")));
        collection.notes.iter().for_each(|note| advice.note(note));
        self.refused.extend_from_slice(&collection.refused);
        let names: Vec<String> = files.scorers.iter().map(|path| stem(path)).collect();
        Subject::of_collection(&collection, &names, &self.words(collection.languages()[0]))
    }

    fn words(&self, exam_language: &str) -> Words<'r> {
        self.translations.for_exam(self.language.get_or_init(|| exam_language.into()))
    }
}

/// Gives each subject the words in its rules.
fn take_words(subjects: &mut [Subject], files: &SubjectFiles, exams: &[Exam]) -> Result<()> {
    let is_one_exam = Subject::are_one_exam(subjects);
    for (number, (path, exam)) in files.exams.iter().zip(exams).enumerate() {
        let mut take = || {
            if let Some(other) = exams[..number].iter().position(|it| is_one_exam || it.title == exam.title) {
                let title = if is_one_exam { &subjects[0].title } else { &exam.title };
                return Err(FamilyError::SecondRules {
                    other: files.exams[other].clone(),
                    title: title.clone(),
                }
                .into());
            }
            let mut own = subjects.iter_mut().filter(|it| is_one_exam || it.title == exam.title).peekable();
            own.peek().ok_or_else(|| FamilyError::NoSuchTitle(exam.title.clone()))?;
            own.try_for_each(|subject| {
                subject.check_packed_with(exam).and_then(|()| subject.take_words(exam))
            })
        };
        take().map_err(|cause: Error| Error::in_file(path, cause))?;
    }
    Ok(())
}

/// The folder is there to be sent, so a sheet from an earlier run would go with it.
fn note_other_sheets<'n>(folder: &Path, own: impl Iterator<Item = &'n String>, progress: Progress<'_>) {
    let own: foldhash::HashSet<&String> = own.collect();
    let found =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| file_name(&entry.path()));
    let others = Vec::from_iter(found.filter(|name| name.starts_with("family-") && !own.contains(name)));
    if !others.is_empty() {
        progress.note(&format!("{} also holds sheets of other pupils: {}", folder.display(), listed(others)));
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
