//! Finds the TeX in a text.

/// When text between single dollar signs is TeX, if it also keeps to Pandoc's rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dollars {
    /// Always, as in a table. `\$` is then a dollar sign.
    Always,
    /// Only in a text where one such piece has a command or a power. Moodle and Canvas take none for TeX, so their
    /// authors had no need to guard `$a=$b`.
    IfPlainlyTex,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Piece<'t> {
    Text(&'t str),
    /// `\$` outside a formula.
    Dollar,
    Tex {
        /// With its delimiters.
        typed: &'t str,
        tex: &'t str,
        is_display: bool,
    },
}

pub(crate) fn pieces(text: &str, dollars: Dollars) -> Vec<Piece<'_>> {
    let all = split(text, true);
    let is_plainly_tex = |piece: &Piece<'_>| matches!(piece, Piece::Tex { typed, tex, .. } if typed.len() == tex.len() + 2 && has_command_or_power(tex));
    if dollars == Dollars::Always || all.iter().any(is_plainly_tex) { all } else { split(text, false) }
}

pub(super) fn has_command_or_power(tex: &str) -> bool {
    let is_command = |rest: &str| rest.chars().take_while(char::is_ascii_alphabetic).count() > 1;
    tex.contains('^') || tex.contains("_{") || tex.split('\\').skip(1).any(is_command)
}

fn split(text: &str, takes_dollars: bool) -> Vec<Piece<'_>> {
    let (mut pieces, mut start, mut at) = (Vec::new(), 0, 0);
    // A delimiter that has no end is not sought again, or many of them would take quadratic time.
    let mut unended: Vec<&str> = Vec::new();
    while let Some(sign) = text[at..].find(['\\', '$']).map(|offset| at + offset) {
        let rest = &text[sign..];
        let pairs = [("\\(", "\\)"), ("\\[", "\\]"), ("$$", "$$"), ("$", "$")];
        let pair = pairs.into_iter().find(|(open, _)| rest.starts_with(open));
        let pair = pair.filter(|&(open, _)| !unended.contains(&open) && (takes_dollars || open != "$"));
        at = sign + if rest.starts_with("$$") || rest.starts_with("\\\\") { 2 } else { 1 };
        let piece = match pair {
            _ if takes_dollars && rest.starts_with("\\$") => Piece::Dollar,
            None => continue,
            Some((open, close)) => {
                let Some(length) = end_of(&rest[open.len()..], close) else {
                    unended.push(open);
                    continue;
                };
                let (typed, after) = rest.split_at(open.len() + length + close.len());
                let tex = &typed[open.len()..][..length];
                if tex.trim().is_empty() || (open == "$" && is_money_or_code(&text[..sign], tex, after)) {
                    continue;
                }
                let is_alone = |around: Option<&str>| around.is_none_or(|line| line.trim().is_empty());
                let has_own_line =
                    is_alone(text[..sign].rsplit('\n').next()) && is_alone(after.split('\n').next());
                Piece::Tex { typed, tex, is_display: open == "\\[" || (open == "$$" && has_own_line) }
            }
        };
        at = sign + if let Piece::Tex { typed, .. } = piece { typed.len() } else { 2 };
        pieces.extend([Piece::Text(&text[start..sign]), piece]);
        start = at;
    }
    pieces.push(Piece::Text(&text[start..]));
    pieces
}

/// Whether what stands between two single dollar signs is no formula.
fn is_money_or_code(before: &str, inside: &str, after: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let breaks_pandoc_s_rule = inside.trim() != inside || after.starts_with(is_digit);
    // As in `US$5 or CA$`.
    let has_currency = before.ends_with(|it: char| it.is_ascii_alphabetic()) && inside.starts_with(is_digit);
    // As in `5$+10$`.
    let is_amount =
        |text: &str| text.starts_with(is_digit) && text.chars().all(|it| is_digit(it) || ".,".contains(it));
    let joins_amounts =
        before.ends_with(is_digit) && inside.strip_prefix(['+', '-', '=', '/']).is_some_and(is_amount);
    // As in `$HOME/$USER`.
    let joins_variables =
        inside.ends_with(['/', ':', '.']) && after.starts_with(|it: char| it.is_ascii_alphabetic());
    breaks_pandoc_s_rule
        || (!has_command_or_power(inside) && (has_currency || joins_amounts || joins_variables))
}

/// Where `close` is, unless a backslash escapes it.
fn end_of(tex: &str, close: &str) -> Option<usize> {
    let mut letters = tex.char_indices();
    while let Some((at, letter)) = letters.next() {
        if tex[at..].starts_with(close) {
            return Some(at);
        } else if letter == '\\' {
            letters.next();
        }
    }
    None
}
