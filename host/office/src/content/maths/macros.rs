//! What MathJax and common packages know and the converter lacks, in terms that it has.

#[rustfmt::skip]
pub(super) const MACROS: &[(&str, &str)] = &[
    ("boxed", r"\begin{array}{|c|}\hline #1\\\hline\end{array}"),
    ("substack", r"\begin{subarray}{c}#1\end{subarray}"),
    ("textcolor", r"{\color{#1}#2}"),
    ("dotsb", r"\cdots"),
    ("dotsi", r"\cdots"),
    ("dotsm", r"\cdots"),
    ("dotsc", r"\ldots"),
    ("dotso", r"\ldots"),
    ("hdots", r"\ldots"),
    ("centerdot", r"\cdot"),
    ("bold", r"\mathbf{#1}"),
    ("pmb", r"\boldsymbol{#1}"),
    ("ensuremath", r"{#1}"),
    ("smash", r"{#1}"),
    ("degree", r"^\circ"),
    ("textdegree", r"^\circ"),
    ("celsius", r"^\circ\mathrm{C}"),
    ("ohm", r"\Omega"),
    ("upmu", r"\text{µ}"),
    ("permil", r"\text{‰}"),
    ("euro", r"\text{€}"),
    ("cent", r"\text{¢}"),
    ("textcent", r"\text{¢}"),
    ("textdollar", r"\$"),
    ("overarc", r"\overset{\frown}{#1}"),
    ("wideparen", r"\overset{\frown}{#1}"),
    ("nicefrac", r"{}^{#1}/_{#2}"),
    ("sfrac", r"{}^{#1}/_{#2}"),
    ("abs", r"\left|#1\right|"),
    ("norm", r"\left\|#1\right\|"),
    ("lcm", r"\operatorname{lcm}"),
    ("sgn", r"\operatorname{sgn}"),
    ("sen", r"\operatorname{sen}"),
    ("strut", r"\mathstrut"),
    ("allowbreak", r"{}"),
];

/// Each environment, with what opens and what closes one like it.
const ENVIRONMENTS: [(&str, &str, &str); 4] = [
    ("eqnarray", "{array}{rcl}", "{array}"),
    ("eqnarray*", "{array}{rcl}", "{array}"),
    ("split", "{aligned}", "{aligned}"),
    ("smallmatrix", "{matrix}", "{matrix}"),
];
/// Commands that no macro can stand for, as it cannot take text. A size of letters is the reader's to choose.
#[rustfmt::skip]
const SYNONYMS: [(&str, &str); 16] = [
    ("mbox", r"\text"), ("hbox", r"\text"), ("textnormal", r"\text"), ("emph", r"\textit"), ("cr", r"\\"),
    ("tiny", " "), ("scriptsize", " "), ("footnotesize", " "), ("small", " "), ("normalsize", " "), ("large", " "),
    ("Large", " "), ("LARGE", " "), ("huge", " "), ("Huge", " "), ("hfill", " "),
];

/// `tex` without what the converter would refuse or misread.
pub(super) fn restated(tex: &str) -> String {
    // TeX would take the rest of `50% of x` for a comment, and show none of it.
    let mut tex = tex.replace("\\%", "%").replace('%', "\\%");
    if tex.contains(r"\begin") {
        for (name, opens, closes) in ENVIRONMENTS {
            tex = tex.replace(&format!("\\begin{{{name}}}"), &format!("\\begin{opens}"));
            tex = tex.replace(&format!("\\end{{{name}}}"), &format!("\\end{closes}"));
        }
    }
    let mut pieces = tex.split('\\');
    let mut restated = String::from(pieces.next().unwrap_or_default());
    while let Some(piece) = pieces.next() {
        let (command, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_alphabetic).count());
        match SYNONYMS.iter().find(|(known, _)| *known == command) {
            Some((_, synonym)) => restated.extend([synonym, rest]),
            None if piece.is_empty() => restated
                .extend(["\\"].into_iter().chain(pieces.next().into_iter().flat_map(|text| ["\\", text]))),
            None => restated.extend(["\\", piece]),
        }
    }
    restated
}
