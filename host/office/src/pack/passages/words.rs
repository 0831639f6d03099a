//! How long a text is to read.

/// Words are what spaces divide. In a script that has no spaces, a usual number of letters makes one.
pub(super) fn count(text: &str) -> u32 {
    let spaced = text.split(|letter: char| letter.is_whitespace() || letters_in_word(letter).is_some());
    let spaced = spaced.filter(|word| word.contains(char::is_alphanumeric)).count();
    let letters = text.chars().filter(|letter| letter.is_alphabetic());
    let unspaced: f64 = letters.filter_map(letters_in_word).map(f64::recip).sum();
    spaced as u32 + unspaced.round() as u32
}

fn letters_in_word(letter: char) -> Option<f64> {
    match u32::from(letter) {
        // Japanese and Chinese, with their punctuation.
        0x3001..=0x30FF | 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0xFF66..=0xFF9F | 0x20000..=0x3FFFF => {
            Some(2.0)
        }
        // Thai, Lao, Burmese and Khmer.
        0x0E00..=0x0EFF | 0x1000..=0x109F | 0x1780..=0x17FF => Some(4.0),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_are_counted_with_and_without_spaces() {
        let texts = [
            "It's a well-known fact — 42 of them.",
            "今日は、よい天気ですね。",
            "DNAの構造だ",
            "안녕 하세요",
            "",
        ];
        assert_eq!(texts.map(super::count), [7, 5, 3, 2, 0]);
    }
}
