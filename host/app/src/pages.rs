//! Lays out the screens.

use std::sync::LazyLock;

use minijinja::value::{Kwargs, Serde, Value};
use minijinja::{Environment, UndefinedBehavior};
use serde_json::json;
use thetabox_files::text::fold;

use crate::fault::Result;
use crate::reply::Reply;
use crate::visit::{Visit, in_address};
use crate::words::{LANGUAGES, Words};

const STEPS: [&str; 9] =
    ["questions", "pupils", "rules", "hand-out", "collect", "marking", "keys", "results", "next-term"];

macro_rules! templates {
    ($($name:literal)*) => { [$((concat!($name, ".html"), include_str!(concat!("../assets/screens/", $name, ".html")))),*] };
}

static ENVIRONMENTS: LazyLock<[Environment<'static>; 2]> =
    LazyLock::new(|| LANGUAGES.each_ref().map(environment));

fn environment(words: &'static Words) -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    let templates = templates!(
        "frame" "parts" "home" "questions" "editor" "preview" "pupils" "rules" "hand-out" "class" "view" "collect" "unlock"
        "marking" "keys" "results" "next-term" "stopped"
    );
    for (name, source) in templates {
        environment.add_template(name, source).expect("the templates are sound");
    }
    environment.add_function("t", move |key: &str, named: Kwargs| {
        let values =
            Vec::from_iter(named.args().filter_map(|name| Some((name, named.get::<Value>(name).ok()?))));
        words.say(key, &Vec::from_iter(values.iter().map(|(name, value)| (*name, value as _))))
    });
    environment.add_filter("in_address", |text: &str| in_address(text));
    environment.add_global("language", words.language);
    environment.add_global("steps", Value::from(Serde(STEPS)));
    environment
}

/// A template with the fields of `context`, and with `exam` if the visit has one.
pub fn render(visit: &Visit, template: &str, mut context: serde_json::Value) -> Result<String> {
    let exam = visit.exam().ok();
    context["exam"] = json!(
        exam.map(|it| json!({ "title": it.title(), "query": format!("exam={}", in_address(&it.name)) }))
    );
    let at = LANGUAGES.iter().position(|words| words.language == visit.words.language).unwrap_or_default();
    let page = ENVIRONMENTS[at]
        .get_template(&format!("{template}.html"))
        .and_then(|it| it.render(Value::from(Serde(context))));
    Ok(page.map_err(thetabox_files::Error::Template)?)
}

pub fn screen(visit: &Visit, template: &str, context: serde_json::Value) -> Result<Reply> {
    render(visit, template, context).map(Reply::Screen)
}

/// The part of a long list that the visit asks for: those whose `text` has what it seeks, `size` to a page.
pub fn paged<T>(
    visit: &Visit,
    all: impl Iterator<Item = T>,
    size: usize,
    text: impl Fn(&T) -> String,
) -> (Vec<T>, serde_json::Value) {
    let sought = fold(visit.text("find").trim());
    let found = Vec::from_iter(all.filter(|it| sought.is_empty() || fold(&text(it)).contains(&sought)));
    let pages = found.len().div_ceil(size).max(1);
    let page = visit.number("page").unwrap_or(1).clamp(1, pages);
    let kept = visit.fields.iter().filter(|(name, _)| name != "page");
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(kept).finish();
    let paging = json!({ "page": page, "pages": pages, "find": visit.text("find"), "query": query });
    (found.into_iter().skip((page - 1) * size).take(size).collect(), paging)
}
