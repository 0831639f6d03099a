//! What essays and typos both need to know of characters.

pub(crate) fn is_line_end(letter: char) -> bool {
    matches!(letter, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Byte-order marks, joiners and variation selectors.
pub(crate) fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0100}'..='\u{e01ef}')
}

/// The byte at which each character starts, and then the text's length.
pub(crate) fn boundaries(text: &str) -> Vec<usize> {
    text.char_indices().map(|(byte, _)| byte).chain([text.len()]).collect()
}

/// The length of two texts' common start, and what each has between that and their common end.
pub(crate) fn difference<'t>(one: &'t [char], other: &'t [char]) -> (usize, &'t [char], &'t [char]) {
    let same = |(one, other): &(&char, &char)| one == other;
    let start = one.iter().zip(other).take_while(same).count();
    let end = one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(same).count();
    (start, &one[start..one.len() - end], &other[start..other.len() - end])
}
