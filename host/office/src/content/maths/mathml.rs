//! Keeps of any MathML only what draws a formula, and restates what browsers no longer know.

use thetabox_files::text::quoted;

use crate::content::element::{Child, Element};

const TOKENS: [&str; 5] = ["mi", "mn", "mo", "ms", "mtext"];
/// Each other element, with the number of children that it must have, if that is fixed.
const LAYOUTS: [(&str, Option<usize>); 22] = [
    ("math", None),
    ("mrow", None),
    ("mstyle", None),
    ("mspace", None),
    ("mpadded", None),
    ("mphantom", None),
    ("menclose", None),
    ("msqrt", None),
    ("mroot", Some(2)),
    ("mfrac", Some(2)),
    ("msub", Some(2)),
    ("msup", Some(2)),
    ("msubsup", Some(3)),
    ("munder", Some(2)),
    ("mover", Some(2)),
    ("munderover", Some(3)),
    ("mmultiscripts", None),
    ("mprescripts", None),
    ("none", None),
    ("mtable", None),
    ("mtr", None),
    ("mtd", None),
];
#[rustfmt::skip]
const ATTRIBUTES: [&str; 24] = [
    "accent", "accentunder", "columnalign", "columnspan", "depth", "display", "displaystyle", "fence", "form", "height",
    "largeop", "linethickness", "lspace", "mathcolor", "mathvariant", "maxsize", "minsize", "movablelimits", "notation",
    "rowspan", "rspace", "scriptlevel", "stretchy", "width",
];
/// How the properties start that align and rule a matrix.
const PROPERTIES: [&str; 6] = ["text-align", "justify-items", "padding", "border", "color", "margin"];
/// Combining marks, and the signs with a width that stand for them. Chromium draws a lone mark left of its place.
#[rustfmt::skip]
const SPACING_ACCENTS: [(&str, &str); 17] = [
    ("\u{300}", "`"), ("\u{301}", "´"), ("\u{302}", "ˆ"), ("\u{303}", "˜"), ("\u{304}", "¯"), ("\u{305}", "¯"),
    ("\u{306}", "˘"), ("\u{307}", "˙"), ("\u{308}", "¨"), ("\u{30c}", "ˇ"), ("\u{20d0}", "↼"), ("\u{20d1}", "⇀"),
    ("\u{20d6}", "←"), ("\u{20d7}", "→"), ("\u{20db}", "˙˙˙"), ("\u{20dc}", "˙˙˙˙"), ("\u{20e1}", "↔"),
];

/// The letters of a `mathvariant`, if Unicode has them.
type Variants<'v> = &'v dyn Fn(&str, &str) -> Option<String>;

pub(super) fn checked(element: &Element, variants: Variants<'_>) -> Result<Element, String> {
    let name = &*element.name;
    let mut kept = Element::new(name);
    let is_inert = |value: &str| value.chars().all(|it| it.is_ascii_alphanumeric() || " .-+%#".contains(it));
    let is_drawn = |(name, value): &&(String, String)| ATTRIBUTES.contains(&&**name) && is_inert(value);
    kept.attributes.extend(element.attributes.iter().filter(is_drawn).cloned());
    let is_safe = |declaration: &&str| {
        declaration.split_once(':').is_some_and(|(property, value)| {
            PROPERTIES.iter().any(|known| property.starts_with(known))
                && is_inert(property)
                && is_inert(value)
        })
    };
    let style: Vec<_> = element.attribute("style").split(';').map(str::trim).filter(is_safe).collect();
    kept = kept.with_some("style", (!style.is_empty()).then(|| style.join(";")));
    if TOKENS.contains(&name) {
        let text = element.text().trim_matches(|it: char| it.is_ascii_whitespace()).to_owned();
        // Only the combining marks have wide forms in the font.
        let is_fixed = name == "mo" && element.attribute("stretchy") != "true";
        if let Some((_, sign)) = SPACING_ACCENTS.iter().find(|(mark, _)| is_fixed && *mark == text) {
            // An arrow at its full size is twice as wide as a letter.
            let shrinks = "↼⇀←→↔".contains(sign) && element.attribute("scriptlevel").is_empty();
            return Ok(kept.with_some("scriptlevel", shrinks.then_some("+1")).saying(sign));
        }
        let variant = variants(&text, element.attribute("mathvariant"));
        kept.attributes.retain(|(name, _)| variant.is_none() || name != "mathvariant");
        return Ok(kept.holding(variant.or(Some(text)).filter(|text| !text.is_empty()).map(Child::Text)));
    }
    let shown = element.elements().filter(|child| !child.name.starts_with("annotation"));
    let children: Vec<Element> = shown.map(|child| checked(child, variants)).collect::<Result<_, _>>()?;
    match (name, LAYOUTS.iter().find(|(known, _)| *known == name)) {
        ("semantics" | "maction", _) => Ok(children.into_iter().next().unwrap_or(Element::new("mrow"))),
        ("mfenced", _) => Ok(fenced(element, children)),
        (_, None) => Err(format!("browsers cannot draw the MathML {}", quoted(name))),
        (_, Some(&(_, Some(count)))) if count != children.len() => {
            Err(format!("{} needs {count} parts", quoted(name)))
        }
        _ if element
            .children
            .iter()
            .any(|child| matches!(child, Child::Text(text) if !text.trim().is_empty())) =>
        {
            Err(format!("{} holds loose text", quoted(name)))
        }
        ("mover" | "munder", _) => Ok(kept.holding(over_narrow_letter(children, name == "mover"))),
        ("math", _) => Ok(kept.holding(unwrapped(children))),
        _ => Ok(kept.holding(children)),
    }
}

/// A letter that is narrower than a mark does not stretch it, so the mark would be misplaced as a fixed one is.
fn over_narrow_letter(mut children: Vec<Element>, is_above: bool) -> Vec<Element> {
    if let [base, mark] = &mut children[..]
        && matches!(&*base.text(), "i" | "j" | "l" | "t")
    {
        let sign = match &*mark.text() {
            "\u{332}" | "\u{305}" if is_above => "¯",
            "\u{332}" => "_",
            "\u{302}" => "ˆ",
            _ => return children,
        };
        *mark = Element::new("mo").with("stretchy", "false").saying(sign);
    }
    children
}

fn fenced(element: &Element, children: Vec<Element>) -> Element {
    let stated = |name: &str, usual: &str| {
        element
            .attributes
            .iter()
            .find(|(known, _)| known == name)
            .map_or(usual, |(_, value)| value.trim())
            .to_owned()
    };
    let sign = |text: String| (!text.is_empty()).then(|| Element::new("mo").saying(text));
    let separators: Vec<char> = stated("separators", ",").chars().filter(|it| !it.is_whitespace()).collect();
    let mut row = Element::new("mrow").holding(sign(stated("open", "(")));
    for (place, child) in children.into_iter().enumerate() {
        let separator = place.checked_sub(1).and_then(|before| separators.get(before).or(separators.last()));
        row = row.holding(separator.and_then(|separator| sign(separator.to_string()))).holding([child]);
    }
    row.holding(sign(stated("close", ")")))
}

/// A formula is a row already, so one row round all of it adds nothing.
fn unwrapped(children: Vec<Element>) -> Vec<Element> {
    match &children[..] {
        [row] if row.name == "mrow" && row.attributes.is_empty() => {
            unwrapped(row.elements().cloned().collect())
        }
        _ => children,
    }
}
