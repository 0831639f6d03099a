//! What an element's name, classes and `style` say of how its text looks.

use crate::content::element::Element;
use crate::content::node::Role;

/// Each role, with the elements that give it, the endings of classes that do, and a property with its values.
type Source = (Role, &'static [&'static str], &'static [&'static str], &'static str, &'static [&'static str]);

const SOURCES: [Source; 8] = [
    (Role::Code, &["code", "tt", "kbd", "samp"], &[], "font-family", &["monospace", "courier", "consolas"]),
    (Role::Superscript, &["sup"], &["superscript"], "vertical-align", &["super"]),
    (Role::Subscript, &["sub"], &["subscript"], "vertical-align", &["sub"]),
    (Role::Emphasis, &["i", "em", "var", "cite", "dfn"], &["italic"], "font-style", &["italic", "oblique"]),
    (Role::Strong, &["b", "strong"], &["bold"], "font-weight", &["bold", "600", "700", "800", "900"]),
    (Role::Underline, &["u", "ins"], &["underline"], "text-decoration", &["underline"]),
    (
        Role::Strike,
        &["s", "strike", "del"],
        &["strike", "line-through"],
        "text-decoration",
        &["line-through"],
    ),
    (Role::Highlight, &["mark"], &["highlighted", "txt-highlight"], "", &[]),
];
/// The most characters of a power or an index. Longer text is shifted only to line it up.
const LONGEST_SCRIPT: usize = 12;

pub(super) fn roles(element: &Element) -> impl Iterator<Item = Role> {
    let shift = shift(element);
    let applies = move |(role, names, classes, property, values): &Source| {
        let stated = declared(element, property);
        // Google Docs wraps what is copied from it in a `b` whose weight is normal.
        let is_named = names.contains(&&*element.name) && !matches!(&*stated, "normal" | "400");
        is_named
            || shift == Some(*role)
            || values.iter().any(|value| stated.contains(value))
            || classes.iter().any(|ending| has_class_ending(element, ending))
            // Around code, this class asks for its syntax to be coloured.
            || (*role == Role::Highlight && has_class_ending(element, "highlight") && !is_or_holds(element, &["pre", "code"]))
    };
    SOURCES.into_iter().filter(applies).map(|source| source.0)
}

fn has_class_ending(element: &Element, ending: &str) -> bool {
    let mut starts = element.attribute("class").split(' ').filter_map(|class| class.strip_suffix(ending));
    starts.any(|start| !["no", "no-", "not-"].contains(&start))
}

fn is_or_holds(element: &Element, names: &[&str]) -> bool {
    [element].into_iter().chain(element.descendants()).any(|it| names.contains(&&*it.name))
}

/// Word raises and lowers text by a property of its own, with which it also lines up pictures and formulas.
fn shift(element: &Element) -> Option<Role> {
    let raise = declared(element, "mso-text-raise");
    let height: f64 =
        raise.split(|it: char| it.is_alphabetic() || "% !".contains(it)).next()?.parse().ok()?;
    let is_script = height != 0.0
        && element.text().trim().chars().count() <= LONGEST_SCRIPT
        && !is_or_holds(element, &["img", "math"]);
    is_script.then_some(if height < 0.0 { Role::Subscript } else { Role::Superscript })
}

/// The values of the properties that start with `property`, in lower case.
pub(super) fn declared(element: &Element, property: &str) -> String {
    let declarations = element.attribute("style").split(';').filter_map(|it| it.split_once(':'));
    let own = declarations
        .filter(|(name, _)| !property.is_empty() && name.trim().to_lowercase().starts_with(property));
    own.map(|(_, value)| value.trim().to_lowercase()).collect()
}

pub(super) fn is_hidden(element: &Element) -> bool {
    declared(element, "display").starts_with("none")
        || declared(element, "visibility").starts_with("hidden")
        || element.attributes.iter().any(|(name, _)| name == "hidden")
}

/// What it says by a look that the tree has no place for.
pub(super) fn unshown_meaning(element: &Element) -> Option<&'static str> {
    let start = element.attribute("start").parse().unwrap_or(1_u32);
    let is_renumbered =
        |(item, place): (&Element, u64)| item.attribute("value").parse().is_ok_and(|it: u64| it != place);
    let is_reversed = element.attributes.iter().any(|(name, _)| name == "reversed");
    match &*element.name {
        "ol" if is_reversed || element.all("li").zip(start.into()..).any(is_renumbered) => {
            Some("a list's numbers do not count up by one; type them as text")
        }
        "v:imagedata" => Some("a picture was pasted from Word; insert it as an image"),
        _ if [&*declared(element, "font-family"), &element.attribute("face").to_lowercase()]
            .iter()
            .any(|font| font.trim_start_matches(['"', '\'']).starts_with("symbol"))
            && element.text().contains(|letter: char| letter.is_ascii_alphabetic()) =>
        {
            Some("letters are in the font Symbol, which shows them as Greek; type the Greek letters")
        }
        _ if declared(element, "text-decoration").contains("overline") => {
            Some("text has a line over it; write it as TeX, with \\overline")
        }
        _ => None,
    }
}

/// Whether its text or its background has a colour, as opposed to a shade of grey.
pub(super) fn is_coloured(element: &Element) -> bool {
    let colours = [
        declared(element, "color"),
        declared(element, "background"),
        element.attribute("color").to_lowercase(),
    ];
    colours.iter().any(|colour| {
        let channels: Vec<i32> = match colour.strip_prefix('#').filter(|digits| digits.is_ascii()) {
            Some(digits) => {
                let width = if digits.len() < 6 { 1 } else { 2 };
                let channel = |at| {
                    i32::from_str_radix(&digits.get(at * width..(at + 1) * width)?.repeat(3 - width), 16).ok()
                };
                (0..3).filter_map(channel).collect()
            }
            None => colour
                .split(|it: char| !it.is_ascii_digit())
                .filter_map(|it| it.parse().ok())
                .take(3)
                .collect(),
        };
        match channels.iter().max().zip(channels.iter().min()) {
            Some((most, least)) => most - least > 60,
            None => COLOUR_WORDS[..7].iter().any(|name| colour.contains(name)),
        }
    })
}

/// CSS's own names come first.
#[rustfmt::skip]
pub(super) const COLOUR_WORDS: [&str; 29] = [
    "red", "blue", "green", "yellow", "orange", "purple", "pink", "colour", "coloured", "color", "colored", "highlighted",
    "rouge", "bleu", "vert", "couleur", "rojo", "azul", "verde", "amarillo", "rot", "blau", "grün", "rote", "blaue", "grüne", "赤", "青", "色",
];

pub(super) fn numbering(list: &Element) -> Role {
    let style = declared(list, "list-style");
    let named = [("lower-alpha", 'a'), ("lower-latin", 'a'), ("upper-alpha", 'A'), ("upper-latin", 'A')];
    let mut named = named.into_iter().chain([("lower-roman", 'i'), ("upper-roman", 'I')]);
    let named = named.find(|(name, _)| style.contains(name) || list.attribute("class").contains(name));
    let typed = list.attribute("type").chars().next().filter(|&numerals| "aAiI".contains(numerals));
    let of_class = list.attribute("class").split(' ').find_map(|class| class.strip_prefix("start-"));
    Role::NumberedList {
        numerals: named.map(|(_, numerals)| numerals).or(typed).unwrap_or('1'),
        start: of_class.unwrap_or(list.attribute("start")).parse().unwrap_or(1),
    }
}
