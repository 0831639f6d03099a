//! The shell and the plots that every HTML report shares: one file, which works offline and prints well.
//!
//! A report is a minijinja template that starts with `{% extends "page.html" %}` and fills the blocks `title`,
//! `subtitle`, `nav` and `content`. `{% from "parts.html" import figure, stat %}` shows a
//! [`Figure`](plot::Figure) or a headline number. Every value is escaped. The filters `fixed(decimals)`,
//! `percent(decimals)`, `count` and `p` format numbers, and show a dash for none.

pub mod plot;

use minijinja::value::{Serde, Value};
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

use crate::text::{fixed, grouped};
use crate::{Error, Result};

const NO_VALUE: &str = "–";

/// Renders `template` with the fields of `context` as its variables.
pub fn render(template: &str, context: &impl Serialize) -> Result<String> {
    // The name's ending turns escaping on.
    let render =
        |it: Environment<'_>| it.render_named_str("report.html", template, Value::from(Serde(context)));
    environment().and_then(render).map_err(Error::Template)
}

fn environment() -> Result<Environment<'static>, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_template("page.html", include_str!("../../assets/page.html"))?;

    environment.add_template("parts.html", include_str!("../../assets/parts.html"))?;
    environment.add_global("style", Value::from_safe_string(include_str!("../../assets/style.css").into()));
    environment.add_global("version", env!("CARGO_PKG_VERSION"));
    let or_dash = |text: Option<String>| text.unwrap_or_else(|| NO_VALUE.to_owned());
    let finite = |number: Option<f64>| number.filter(|number| number.is_finite());
    environment.add_filter("fixed", move |number: Option<f64>, decimals: usize| {
        or_dash(finite(number).map(|number| fixed(number, decimals)))
    });
    environment.add_filter("percent", move |share: Option<f64>, decimals: usize| {
        or_dash(finite(share).map(|share| fixed(100.0 * share, decimals) + "%"))
    });
    environment.add_filter("count", move |number: Option<usize>| or_dash(number.map(grouped)));
    environment.add_filter("p", move |p: Option<f64>| {
        or_dash(finite(p).map(|p| if p < 0.001 { "<0.001".to_owned() } else { fixed(p, 3) }))
    });
    Ok(environment)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_escaped_and_numbers_formatted() {
        let template = r#"{% extends "page.html" %}{% block content %}[{{ name }}|{{ n|count }}|{{ x|fixed(1) }}|{{
            y|fixed(1) }}|{{ z|percent(0) }}|{{ n|fixed(0) }}]{% endblock %}"#;
        let context = serde_json::json!({ "name": "<b>", "n": 1_002_003, "x": -0.01, "y": -1.26, "z": null });
        assert!(render(template, &context).unwrap().contains("[&lt;b&gt;|1,002,003|0.0|−1.3|–|1002003]"));
    }
}
