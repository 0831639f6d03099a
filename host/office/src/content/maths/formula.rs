//! A formula, and where it came from.

use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use thetabox_files::text::quoted;

use super::delimiters::has_command_or_power;
use super::macros::{MACROS, restated};
use super::{linear, mathml};
use crate::content::element::Element;
use crate::limits;

const TEX: &str = "application/x-tex";

static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
    let macros = MACROS.iter().map(|&(name, meaning)| (name.into(), meaning.into())).collect();
    let config = MathCoreConfig { macros, allow_unreliable_rendering: true, ..MathCoreConfig::default() };
    LatexToMathML::new(config).expect("the macros are sound")
});

/// A formula. Two are equal if their MathML is.
#[derive(Debug, Clone)]
pub struct Formula {
    pub(crate) mathml: Element,
    /// The TeX that it was written in, if it was.
    pub tex: Option<String>,
    /// That with the author's delimiters.
    pub(crate) typed: String,
}

impl Formula {
    /// Converts TeX that has no delimiters. A display formula takes a line of its own.
    pub fn from_tex(tex: &str, is_display: bool) -> Result<Self, String> {
        let refuse = |cause: String| format!("the TeX {} cannot be shown: {cause}", quoted(tex));
        let mathml = converted(tex, is_display)
            .and_then(|math| mathml::checked(&math, &in_variant))
            .map_err(refuse)?;
        Ok(Self { mathml, tex: Some(tex.into()), typed: tex.into() })
    }

    /// An option such as `2\sqrt{3}`, which banks often write with no delimiters. One with words is left as text.
    pub(crate) fn from_bare_tex(text: &str) -> Option<Self> {
        let mut runs = text.split(|letter: char| !letter.is_alphabetic() && letter != '\\');
        let has_words = runs.any(|run| run.split('\\').next().is_some_and(|word| word.chars().count() > 3));
        let is_tex = has_command_or_power(&text.replace('^', "")) || text.contains("^{");
        // In TeX `%` would hide the rest, and `x^11` would raise only one digit.
        let raises_part =
            text.split('^').skip(1).any(|power| power.bytes().take_while(u8::is_ascii_digit).count() > 1);
        let is_safe = !text.replace("\\%", "").contains(['%', '\n']) && !raises_part;
        Self::from_tex(text, false).ok().filter(|_| is_tex && is_safe && !has_words)
    }

    pub(crate) fn from_mathml(math: &Element) -> Result<Self, String> {
        let mathml = mathml::checked(math, &in_variant)
            .map_err(|cause| format!("a formula cannot be shown: {cause}"))?;
        let formula = Self { typed: linear::linear(&mathml), mathml, tex: None };
        let notes = math.elements().flat_map(Element::elements);
        let tex = notes.filter(|note| note.name == "annotation" && note.attribute("encoding") == TEX);
        let mut sources = tex.filter_map(|tex| Self::from_tex(&tex.text(), formula.is_display()).ok());
        Ok(sources.find(|source| *source == formula).unwrap_or(formula))
    }

    /// The MathML for another program, with any TeX as a note on it.
    pub(crate) fn annotated(&self) -> Element {
        let mut math = self.mathml.clone().with("xmlns", "http://www.w3.org/1998/Math/MathML");
        let Some(tex) = &self.tex else { return math };
        let shown = Element::new("mrow").holding(std::mem::take(&mut math.children));
        let note = Element::new("annotation").with("encoding", TEX).saying(tex);
        math.holding([Element::new("semantics").holding([shown, note])])
    }

    /// Whether it takes a line of its own.
    pub fn is_display(&self) -> bool {
        self.mathml.attribute("display") == "block"
    }

    /// The formula on one line, such as `(x − 1)/3`.
    pub fn text_form(&self) -> String {
        linear::linear(&self.mathml)
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.mathml == other.mathml
    }
}

fn converted(tex: &str, is_display: bool) -> Result<Element, String> {
    if tex.len() > limits::TEX_BYTES {
        return Err(limits::passed(limits::TEX_BYTES, "bytes"));
    }
    // The converter recurses.
    let step = |letter| i32::from(letter == '{') - i32::from(letter == '}');
    let depths =
        tex.chars().scan(0, |depth, letter| Some(*depth + step(letter)).inspect(|&next| *depth = next));
    if depths.max() > Some(limits::NESTING as i32 / 4) {
        return Err("its braces are nested too deeply".into());
    }
    let tex = restated(tex);
    let display = if is_display { MathDisplay::Block } else { MathDisplay::Inline };
    let converted =
        CONVERTER.convert_with_local_state(&tex, display).map_err(|error| error.error_message())?;
    Element::from_xml(&converted.mathml)
}

/// Browsers have no `mathvariant`, but Unicode has letters for each, such as ℝ.
fn in_variant(letters: &str, variant: &str) -> Option<String> {
    let command = match variant {
        "bold" => "mathbf",
        "bold-italic" => "boldsymbol",
        "double-struck" => "mathbb",
        "script" | "bold-script" => "mathscr",
        "fraktur" | "bold-fraktur" => "mathfrak",
        _ => return None,
    };
    let is_plain = letters.chars().all(char::is_alphanumeric);
    Some(converted(&format!("\\{command}{{{letters}}}"), false).ok().filter(|_| is_plain)?.text())
}
