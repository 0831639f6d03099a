//! `thetabox-writing demo`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use thetabox_files::disk::write_file;
use thetabox_files::tables::Table;
use thetabox_files::text::{counted, printable};
use thetabox_terminal::{as_argument, invocation};
use thetabox_writing::audit::{self, Answers};
use thetabox_writing::essay::{self, Essays, Plan, Scoring, Tools, Traits};
use thetabox_writing::example;
use thetabox_writing::japanese::Dictionary;
use thetabox_writing::typos::{self, Corpus, Document, Review, SoundWords};

use crate::common::SHOWN;

/// Try each tool on a bundled example
///
/// Writes some model-written answers and essays in English and Japanese, audits the answers' marks, trains and
/// tests an essay scorer, finds the typos in a text, and prints commands to try next. It downloads nothing; the
/// typos need the dictionary from `thetabox-writing setup`.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  thetabox-writing demo -o example")]
pub struct Args {
    /// The folder for the example's files
    #[arg(short, long, value_name = "DIR", default_value = "thetabox-writing-demo")]
    output: PathBuf,
}

pub fn run(Args { output: folder }: Args) -> Result<()> {
    example::write(&folder)?;
    let out = &mut io::stdout();
    writeln!(out, "The example's texts are model-written, and their marks and scores model-labelled.")?;

    writeln!(out, "\n1. Audit the marks of short answers")?;
    audit_marks(&folder, out)?;

    writeln!(out, "\n2. Learn to score essays, and score new ones")?;
    score_essays(&folder, "English", "en", out)?;
    score_essays(&folder, "Japanese", "ja", out)?;

    writeln!(out, "\n3. Learn from a small corpus, and find the typos in a Japanese text")?;
    let has_dictionary = Dictionary::default_path().is_ok_and(|path| path.exists());
    if has_dictionary {
        find_typos(&folder, out)?;
    } else {
        writeln!(
            out,
            "   Skipped: it needs the Japanese dictionary. `thetabox-writing setup` adds this part."
        )?;
    }
    Ok(write!(out, "\n{}", printable(&next_steps(&folder, has_dictionary)))?)
}

fn audit_marks(folder: &Path, out: &mut impl Write) -> Result<()> {
    let mut answers = Answers::read(&folder.join("answers.csv"), None, SHOWN)?;
    answers.describe(&Table::read(&folder.join("questions.csv"))?)?;
    let audit = audit::audit(&answers, &audit::Options::default(), SHOWN)?;
    write_file(&folder.join("audit.html"), audit.page()?.as_bytes())?;
    let audit::Summary { answers, questions, flagged, .. } = audit.summary;
    writeln!(out, "   Of {answers} answers to {questions} questions, {flagged} deserve a second look:")?;
    for audit::Finding { question, answer, suspicion, .. } in audit.flagged() {
        let (suspicion, mark) = (100.0 * suspicion.unwrap_or_default(), answer.mark.unwrap_or_default());
        let text = if answer.text.is_empty() { "(blank)" } else { &answer.text };
        writeln!(out, "   {suspicion:3.0}%  {} on {}, marked {mark}: {text}", answer.id, question.name)?;
    }
    Ok(())
}

fn score_essays(folder: &Path, language: &str, code: &str, out: &mut impl Write) -> Result<()> {
    let mut essays = Essays::read(&folder.join(format!("essays-{code}.csv")), None, &Traits::Found, SHOWN)?;
    let (options, tools) = (essay::Options::default(), Tools::default());
    let evaluation = essay::evaluate(&essays, &Plan::default(), &options, &tools, SHOWN)?;
    let (model, _) = essay::Model::train(&essays, &options, &tools, SHOWN)?;
    model.save(&folder.join(format!("essays-{code}.model")))?;
    let scored = counted(evaluation.essays, "scored essay");
    writeln!(out, "   {language}: {scored}; mean QWK {:.2} on those held out", evaluation.mean_qwk)?;

    essays.essays.retain(|essay| essay.scores.iter().all(Option::is_none));
    let scores = model.score(&essays, Scoring { feedback: true, ..Scoring::default() }, &tools, SHOWN)?;
    write_file(&folder.join(format!("feedback-{code}.html")), scores.page()?.as_bytes())?;
    for (essay, row) in essays.essays.iter().zip(&scores.rows) {
        let traits = model.traits().iter().zip(&row.scores);
        let given: Vec<_> =
            traits.filter_map(|(each, score)| Some(format!("{} {}", each.name, (*score)?))).collect();
        let outcome =
            row.referral.map_or(given.join(", "), |why| format!("for a person to score ({})", why.reason()));
        writeln!(out, "     {}: {outcome}", essay.id)?;
    }
    Ok(())
}

fn find_typos(folder: &Path, out: &mut impl Write) -> Result<()> {
    let (dictionary, corpus) = (Dictionary::installed()?, Corpus::open(&[folder.join("corpus-ja.txt")])?);
    let model = typos::Model::train(&corpus, &dictionary, &typos::Options::default(), SHOWN)?;
    model.save(&folder.join("demo.typos"))?;
    let mut documents = Document::read(&folder.join("typos-ja.txt"), None, SHOWN)?;
    documents[0].id = "typos-ja.txt".into();
    let review = Review::new(&model, &dictionary, documents, &SoundWords::default(), true, SHOWN)?;
    write_file(&folder.join("typos.html"), review.page()?.as_bytes())?;
    Ok(format!("{review}{}", review.summary()).lines().try_for_each(|line| writeln!(out, "   {line}"))?)
}

fn next_steps(folder: &Path, has_dictionary: bool) -> String {
    let (program, file) = (invocation("thetabox-writing"), |name: &str| as_argument(&folder.join(name)));
    let mut pages = vec![file("audit.html"), file("feedback-en.html"), file("feedback-ja.html")];
    let typos = if has_dictionary {
        pages.push(file("typos.html"));
        format!(
            "# List the typos as a table\n   {program} typos check {} {} --csv",
            file("demo.typos"),
            file("typos-ja.txt")
        )
    } else {
        format!(
            "# Install the dictionary (12 MB), and see the typos too\n   {program} setup\n   {program} demo -o {}",
            as_argument(folder)
        )
    };
    format!(
        "Open in a browser:
   {pages}

Try next:
   # Rank every mark by how suspect it is
   {program} audit {answers} --scheme {questions} -o {ranked}
   # See how the scorer agrees with the marker, and score essays with it
   {program} essay evaluate {essays}
   {program} essay score {model} {essays}
   {typos}
",
        pages = pages.join("\n   "),
        answers = file("answers.csv"),
        questions = file("questions.csv"),
        ranked = file("audit.xlsx"),
        essays = file("essays-ja.csv"),
        model = file("essays-ja.model"),
    )
}
