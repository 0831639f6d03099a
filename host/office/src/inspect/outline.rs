//! A file's facts as text.

use serde_json::Value;
use thetabox_files::text::printable;

use super::Facts;

/// The facts as lines of text. Those that a file does not have are left out.
pub fn outline(facts: &Facts) -> String {
    let width = facts.0.keys().map(|name| name.len() + 2).max().unwrap_or(0);
    let mut text = String::new();
    for (name, value) in &facts.0 {
        let lines = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let mut label = name.replace('_', " ");
        for line in lines.iter().map(inline).filter(|line| !line.is_empty()) {
            text += &format!("{:width$}{}\n", std::mem::take(&mut label), printable(&line));
        }
    }
    text
}

fn inline(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => {
            ((number.as_f64().unwrap_or(0.0) * 1e4).round() / 1e4).to_string()
        }
        Value::Object(fields) => {
            let is_name = |key: &str| matches!(key, "name" | "item");
            let name = fields.iter().filter(|(key, _)| is_name(key)).map(|(_, value)| inline(value));
            let rest = fields.iter().filter(|(key, value)| !is_name(key) && !value.is_null());
            let rest = rest.map(|(key, value)| format!("{} {}", key.replace('_', " "), inline(value)));
            name.chain(rest).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}
