//! One form for text of any script, however it was encoded.

use alloc::string::String;

use icu_normalizer::DecomposingNormalizerBorrowed as Normalizer;
use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory};
use icu_properties::{CodePointMapData, CodePointSetData};

/// Unicode's NFKD, but for superscripts. Digits become ASCII, and invisible characters go.
pub(in crate::bank) fn plain_form(text: &str) -> String {
    if text.is_ascii() {
        return text.into();
    }
    let invisible = CodePointSetData::new::<DefaultIgnorableCodePoint>();
    let mut form = String::new();
    for character in text.chars().filter(|&character| !invisible.contains(character)).map(plain) {
        if character.is_ascii() || is_superscript(character) {
            form.push(character);
            continue;
        }
        let parts: String = Normalizer::new_nfkd().normalize_iter([character].into_iter()).collect();
        // A space keeps 1½ from becoming 11/2.
        if parts.contains('⁄') && form.ends_with(|last: char| last.is_ascii_digit()) {
            form.push(' ');
        }
        let is_unit = matches!(character, '㍸'..='㎯');
        form.extend(parts.chars().map(|part| match part {
            '2' if is_unit => '²',
            '3' if is_unit => '³',
            _ => digit(part).unwrap_or(plain(part)),
        }));
    }
    with_accents_in_order(&form)
}

/// The ASCII character for what other scripts' keyboards type as a full stop, comma, slash or apostrophe.
fn plain(character: char) -> char {
    match character {
        '٫' | '۔' | '।' | '։' | '።' => '.',
        '،' => ',',
        '⁄' | '∕' => '/',
        '´' | 'ʼ' => '\'',
        _ => super::characters::plain(character),
    }
}

/// Puts combining marks in canonical order. NFD would do so in one call, but its tables would add 35 KB to every
/// tablet's page.
fn with_accents_in_order(form: &str) -> String {
    let mut ordered = String::with_capacity(form.len());
    for piece in form.split_inclusive(is_superscript) {
        let (before, superscript) = piece.split_at(piece.trim_end_matches(is_superscript).len());
        ordered.extend([&*Normalizer::new_nfkd().normalize(before), superscript]);
    }
    ordered
}

/// Whether Unicode decomposes it as `<super>`. The ordinal signs and `™` are left out, as they stand for their letters.
pub(super) fn is_superscript(character: char) -> bool {
    matches!(character, '²' | '³' | '¹' | '⁰'..='ⁿ' | 'ʰ'..='ʸ' | 'ˠ'..='ˤ' | 'ᴬ'..='ᵡ' | 'ᵸ' | 'ᶛ'..='ᶿ' | 'ⱽ')
}

/// The ASCII digit for a digit of any script. Unicode encodes each script's digits in a run from 0 to 9, and some
/// runs adjoin.
fn digit(character: char) -> Option<char> {
    let is_digit = |code: &u32| {
        CodePointMapData::<GeneralCategory>::new().get32(*code) == GeneralCategory::DecimalNumber
    };
    let place_in_run = (0..=character as u32).rev().take_while(is_digit).count().checked_sub(1)?;
    char::from_digit(place_in_run as u32 % 10, 10)
}
