//! A formula on one line, with brackets wherever its layout did their work.

use crate::content::element::Element;

const SUPERSCRIPTS: (&str, &str) = ("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ");
const SUBSCRIPTS: (&str, &str) = ("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎");
const OPENING: &str = "([{⟨⌊⌈";
const CLOSING: &str = ")]}⟩⌋⌉";
/// Signs that take no space on either side.
const TIGHT: &str = "|‖∣/!′″‴°%.'…$";
/// The accents that are said by name.
const ACCENTS: [(&str, &str); 6] = [
    ("→\u{20d7}", "vec"),
    ("¯‾_\u{304}\u{305}\u{332}―", "bar"),
    ("^ˆ\u{302}", "hat"),
    ("~˜\u{303}", "tilde"),
    ("˙\u{307}", "dot"),
    ("⌢⏜", "arc"),
];

pub(super) fn linear(math: &Element) -> String {
    row(math).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Text as a superscript, in Unicode's own characters where it has them all.
pub(in crate::content) fn raised(text: &str) -> String {
    shifted(text, SUPERSCRIPTS).unwrap_or_else(|| format!("^({text})"))
}

/// The same for a subscript.
pub(in crate::content) fn lowered(text: &str) -> String {
    shifted(text, SUBSCRIPTS).unwrap_or_else(|| format!("_({text})"))
}

fn shifted(text: &str, (plain, small): (&str, &str)) -> Option<String> {
    text.chars().map(|letter| small.chars().nth(plain.chars().position(|it| it == letter)?)).collect()
}

fn row(parent: &Element) -> String {
    let children: Vec<&Element> = parent.elements().map(unwrapped).collect();
    let (mut text, texts) = (String::new(), children.iter().map(|child| of(child)).collect::<Vec<_>>());
    for (place, &child) in children.iter().enumerate() {
        let (before, after) = (place.checked_sub(1).map(|it| children[it]), children.get(place + 1).copied());
        let follows_term =
            before.is_some_and(|it| !is_sign(it) || CLOSING.contains(&it.text()) || it.text() == "!");
        let precedes_term = after.is_some_and(|it| !is_sign(it) || OPENING.contains(&it.text()));
        let follows_division = before.is_some_and(|it| matches!(&*it.text(), "/" | "÷"));
        let precedes_division = after.is_some_and(|it| matches!(&*it.text(), "/" | "÷"));
        let own = texts[place].clone();
        text += &match &*child.name {
            "mo" if matches!(&*own, "," | ";") => format!("{own} "),
            "mo" if [OPENING, CLOSING, TIGHT].iter().any(|signs| signs.contains(&own)) => own,
            "mo" if follows_term || !matches!(&*own, "−" | "-" | "+" | "±" | "¬") => format!(" {own} "),
            "mi" if own.chars().count() > 1 => format!(" {own}"),
            "mfrac" if before.is_some_and(|it| it.name == "mn") && !precedes_term && is_numeric(child) => {
                format!(" {own}")
            }
            "mfrac"
                if (follows_term || precedes_term || follows_division || precedes_division)
                    && !is_binomial(child) =>
            {
                format!("({own})")
            }
            "msqrt" if precedes_term && !own.ends_with(')') => format!("√({})", own.replacen('√', "", 1)),
            "mtext" => own.replace('\u{a0}', " "),
            _ => own,
        };
        let is_name = |element: &Element| element.name == "mi" && element.text().chars().count() > 1;
        let is_function =
            is_name(child) || (child.name.starts_with("msu") && child.elements().next().is_some_and(is_name));
        let argument = texts[place + 1..].iter().find(|it| !it.trim().is_empty());
        let is_limit = child.name.starts_with("munder") || text.ends_with(['_', '^']);
        if is_limit || (is_function && argument.is_some_and(|it| !it.starts_with('('))) {
            text.push(' ');
        }
    }
    text
}

fn of(element: &Element) -> String {
    let parts: Vec<&Element> = element.elements().collect();
    let whole = |part: &Element| of(part).trim().to_owned();
    let tight = |part: &Element| whole(part).replace(" − ", "−").replace(" + ", "+").replace(" = ", "=");
    let above = |part: &Element| match &*tight(part) {
        "∘" => "°".into(),
        mark if mark.chars().all(|it| "′″‴*∗°".contains(it)) => mark.into(),
        power => raised(power),
    };
    match (&*element.name, &parts[..]) {
        // The other signs of this kind stand for multiplication and application, and are invisible.
        ("mi" | "mn" | "mo" | "ms" | "mtext", _) => {
            element.text().replace(|it| matches!(it, '\u{2061}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}'), "")
        }
        ("mspace", _) => " ".into(),
        ("mphantom" | "none" | "mprescripts", _) => String::new(),
        ("mfrac", [top, bottom]) if is_binomial(element) => {
            format!("{} choose {}", operand(top), operand(bottom))
        }
        ("mfrac", [top, bottom]) => format!("{}/{}", dividend(top), operand(bottom)),
        ("msqrt", _) => {
            format!("√{}", bracketed(row(element).trim(), parts.len() == 1 && is_single(parts[0])))
        }
        ("mroot", [base, degree]) => format!(" {}√({})", raised(&tight(degree)), whole(base)),
        ("mover" | "munder", [base, mark]) if let Some(name) = accent(&mark.text()) => {
            format!("{name}({})", whole(base))
        }
        ("msup" | "mover", [base, power]) => format!("{}{}", scripted(base), above(power)),
        ("msub" | "munder", [base, index]) => format!("{}{}", scripted(base), lowered(&tight(index))),
        ("msubsup" | "munderover", [base, index, power]) => {
            format!("{}{}{}", scripted(base), lowered(&tight(index)), above(power))
        }
        ("mmultiscripts", [base, scripts @ ..]) => {
            let mut sides = scripts.split(|script| script.name == "mprescripts").map(|side| {
                let shift =
                    |(place, script): (usize, &&Element)| [lowered, raised][place % 2](&tight(script));
                side.iter().enumerate().map(shift).collect::<String>()
            });
            let after = sides.next().unwrap_or_default();
            format!("{}{}{after}", sides.next().unwrap_or_default(), scripted(base))
        }
        ("menclose", _) if element.attribute("notation").contains("strike") => {
            format!("cancel({})", row(element).trim())
        }
        ("mtable", rows) => rows.iter().map(|it| whole(it)).collect::<Vec<_>>().join("; "),
        ("mtr", cells) => {
            cells.iter().map(|it| whole(it)).filter(|it| !it.is_empty()).fold(String::new(), |line, cell| {
                let is_aligned = line.is_empty() || cell.starts_with(['=', '<', '>', '≤', '≥', '≈']);
                format!("{line}{} {cell}", if is_aligned { "" } else { "," })
            })
        }
        _ => row(element),
    }
}

/// The one element that a row holds, or else the row.
fn unwrapped(element: &Element) -> &Element {
    let mut children = element.elements();
    match (&*element.name, children.next(), children.next()) {
        ("mrow" | "mstyle" | "mpadded", Some(only), None) => unwrapped(only),
        _ => element,
    }
}

fn is_sign(element: &Element) -> bool {
    element.name == "mo"
}

fn is_binomial(fraction: &Element) -> bool {
    fraction.attribute("linethickness").trim_end_matches(char::is_alphabetic) == "0"
}

fn is_numeric(fraction: &Element) -> bool {
    fraction.elements().all(|part| unwrapped(part).name == "mn")
}

/// Whether it reads as one thing: a number, a letter, a power, or a whole in brackets.
fn is_single(element: &Element) -> bool {
    let element = unwrapped(element);
    let signs: Vec<String> =
        element.elements().map(|it| if is_sign(it) { it.text() } else { " ".into() }).collect();
    match (&*element.name, &signs[..]) {
        ("mrow", [first, inner @ .., last]) => {
            OPENING.contains(first)
                && CLOSING.contains(last)
                && !inner.iter().any(|sign| CLOSING.contains(sign))
        }
        (name, _) => !matches!(name, "mfrac" | "mstyle" | "mpadded" | "mtable"),
    }
}

fn bracketed(text: &str, is_single: bool) -> String {
    if is_single { text.into() } else { format!("({text})") }
}

fn operand(element: &Element) -> String {
    bracketed(of(element).trim(), is_single(element))
}

/// A product needs no brackets before a stroke.
fn dividend(element: &Element) -> String {
    let inner = unwrapped(element);
    let is_product = inner.name == "mrow" && inner.elements().all(|it| !is_sign(it) && is_single(it));
    bracketed(of(element).trim(), is_product || is_single(element))
}

fn scripted(base: &Element) -> String {
    let is_layered = matches!(&*unwrapped(base).name, "msup" | "msqrt" | "mroot");
    let text = of(base);
    bracketed(text.trim(), text.trim().is_empty() || (is_single(base) && !is_layered))
}

fn accent(mark: &str) -> Option<&'static str> {
    ACCENTS.iter().find(|(signs, _)| !mark.is_empty() && signs.contains(mark)).map(|(_, name)| *name)
}
