//! Inflects verbs.

/// The form of a verb that an ending joins.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// 書く
    Plain,
    /// 書き
    Stem,
    /// 書いて
    Te,
    /// 書いた
    Ta,
    /// 書か
    Negative,
    /// 書けば
    Conditional,
}

/// A verb in another form, if its IPADIC `conjugation` is a modern one.
pub(super) fn inflected(lemma: &str, conjugation: &str, form: Form) -> Option<String> {
    let (root, last) = lemma.split_at(lemma.char_indices().last()?.0);
    let family = conjugation.split('・').next()?;
    // The negative, stem and conditional forms, and what comes before て.
    let (root, [negative, stem, conditional, euphonic]) = match (family, last) {
        ("一段", _) => (root, ["", "", "れ", ""]),
        ("サ変", _) => (lemma.strip_suffix("する")?, ["し", "し", "すれ", "し"]),
        ("カ変", _) if root.ends_with('来') => (root, ["", "", "れ", ""]),
        ("カ変", _) => (root.strip_suffix('く')?, ["こ", "き", "くれ", "き"]),
        ("五段", "く") if conjugation.contains("促音便") => (root, ["か", "き", "け", "っ"]),
        ("五段", "く") => (root, ["か", "き", "け", "い"]),
        ("五段", "ぐ") => (root, ["が", "ぎ", "げ", "い"]),
        ("五段", "す") => (root, ["さ", "し", "せ", "し"]),
        ("五段", "つ") => (root, ["た", "ち", "て", "っ"]),
        ("五段", "ぬ") => (root, ["な", "に", "ね", "ん"]),
        ("五段", "ぶ") => (root, ["ば", "び", "べ", "ん"]),
        ("五段", "む") => (root, ["ま", "み", "め", "ん"]),
        ("五段", "る") if !conjugation.contains("特殊") => (root, ["ら", "り", "れ", "っ"]),
        ("五段", "う") => (root, ["わ", "い", "え", "っ"]),
        _ => return None,
    };
    let voiced = euphonic == "ん" || last == "ぐ";
    Some(match form {
        Form::Plain => lemma.to_owned(),
        Form::Negative if lemma == "ある" => String::new(),
        Form::Negative => [root, negative].concat(),
        Form::Stem => [root, stem].concat(),
        Form::Conditional => [root, conditional, "ば"].concat(),
        Form::Te => [root, euphonic, if voiced { "で" } else { "て" }].concat(),
        Form::Ta => [root, euphonic, if voiced { "だ" } else { "た" }].concat(),
    })
}
