//! Lines, and the ASCII characters that keyboards type other characters for.

/// `str::lines` would bring a path that panics into a board's firmware.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.as_bytes().split(|&byte| byte == b'\n').flat_map(core::str::from_utf8)
}

/// The ASCII character that a full-width one, or a tablet's "smart" punctuation, stands for.
pub(super) fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from((character as u32 - 0xFEE0) as u8),
        '\u{2010}'..='\u{2015}' | '−' => '-',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}

/// Like [`narrow`], and also for what a Japanese keyboard types for the minus, full stop and comma keys.
pub(super) fn plain(character: char) -> char {
    match character {
        'ー' => '-',
        '。' => '.',
        '、' => ',',
        _ => narrow(character),
    }
}
