//! A written answer in a terminal: its text, its cursor, and how they are drawn below the question.

use std::ops::Range;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::keyboard::Key;

pub(super) struct Editor {
    pub question: String,
    pub text: String,
    pub limit: usize,
    /// A position in `text`.
    cursor: usize,
    /// The first row in view, of the question's and then the answer's.
    top: usize,
    /// How far the examinee has scrolled above the answer, to read a long question.
    looking_back: usize,
}

impl Editor {
    pub fn new(question: String, text: String, limit: usize) -> Self {
        // A question that fills the screen is first shown from its start.
        let looking_back = if text.is_empty() { usize::MAX } else { 0 };
        Self { question, cursor: text.len(), text, limit, top: 0, looking_back }
    }

    pub fn length(&self) -> usize {
        self.text.chars().count()
    }

    pub fn press(&mut self, key: Key, columns: usize) {
        let before = self.text[..self.cursor].char_indices().next_back().map_or(0, |(at, _)| at);
        let after = self.cursor + self.text[self.cursor..].chars().next().map_or(0, char::len_utf8);
        let looking_back = std::mem::take(&mut self.looking_back);
        match key {
            Key::Character(letter) if self.length() < self.limit => {
                self.text.insert(self.cursor, letter);
                self.cursor += letter.len_utf8();
            }
            Key::Backspace => {
                self.text.replace_range(before..self.cursor, "");
                self.cursor = before;
            }
            Key::Delete => self.text.replace_range(self.cursor..after, ""),
            Key::Left => self.cursor = before,
            Key::Right => self.cursor = after,
            Key::Up | Key::Down | Key::Home | Key::End => {
                let rows = wrapped(&self.text, columns);
                let (row, column) = self.position(&rows);
                match key {
                    Key::Up if row == 0 => self.looking_back = looking_back.saturating_add(1),
                    Key::Down if looking_back > 0 => self.looking_back = looking_back - 1,
                    Key::Up => self.move_to(&rows, row - 1, column),
                    Key::Down => self.move_to(&rows, row + 1, column),
                    _ => self.move_to(&rows, row, if key == Key::Home { 0 } else { usize::MAX }),
                }
            }
            _ => {}
        }
    }

    /// The rows that are in view, and the cursor's row and column among them.
    pub fn view(&mut self, columns: usize, height: usize) -> (Vec<&str>, (usize, usize)) {
        let (asked, answer) = (wrapped(&self.question, columns), wrapped(&self.text, columns));
        let (row, column) = self.position(&answer);
        let row = asked.len() + 1 + row;
        let least_top = (row + 1).saturating_sub(height);
        self.looking_back = self.looking_back.min(least_top);
        self.top = self.top.clamp(least_top, row) - self.looking_back;
        if row == asked.len() + 1 {
            self.top = least_top - self.looking_back;
        }
        let asked = asked.into_iter().map(|row| &self.question[row]);
        let rows = asked.chain([""]).chain(answer.into_iter().map(|row| &self.text[row]));
        let rows = rows.skip(self.top).take(height).map(|row| row.trim_end_matches('\n'));
        (rows.collect(), ((row - self.top).min(height - 1), column))
    }

    fn position(&self, rows: &[Range<usize>]) -> (usize, usize) {
        let row = rows.partition_point(|row| row.start <= self.cursor) - 1;
        (row, self.text[rows[row].start..self.cursor].width())
    }

    fn move_to(&mut self, rows: &[Range<usize>], row: usize, column: usize) {
        let Some(span) = rows.get(row) else { return };
        let places = self.text[span.clone()].char_indices().map(|(at, _)| span.start + at);
        let places = places.chain((row + 1 == rows.len()).then_some(span.end));
        let within = places.take_while(|&at| self.text[span.start..at].width() <= column);
        self.cursor = within.last().unwrap_or(span.start);
    }
}

/// Breaks `text` into rows narrower than `columns`, after a space where there is one.
fn wrapped(text: &str, columns: usize) -> Vec<Range<usize>> {
    let (mut rows, mut start, mut width, mut after_space) = (Vec::new(), 0, 0, None);
    for (at, letter) in text.char_indices() {
        let own = letter.width().unwrap_or(0);
        if width + own >= columns && at > start {
            let end = after_space.take().unwrap_or(at);
            rows.push(start..end);
            (start, width) = (end, text[end..at].width());
        }
        width += own;
        if letter == '\n' {
            rows.push(start..at + 1);
            (start, width, after_space) = (at + 1, 0, None);
        } else if letter == ' ' {
            after_space = Some(at + 1);
        }
    }
    rows.push(start..text.len());
    rows
}

#[cfg(test)]
mod tests {
    use super::{Editor, Key};

    #[test]
    fn the_cursor_goes_by_what_is_drawn_and_the_limit_holds() {
        let mut editor = Editor::new("Why?".into(), "one two 三四五\nsix".into(), 16);
        for key in [Key::Up, Key::Character('!'), Key::Character('?'), Key::Up, Key::Home, Key::Delete] {
            editor.press(key, 10);
        }
        assert_eq!(editor.view(10, 5), (vec!["Why?", "", "ne two ", "三!四五", "six"], (2, 0)));
    }

    #[test]
    fn a_long_question_can_be_read_to_its_end_and_back() {
        let mut editor = Editor::new("a\nb\nc\nd".into(), String::new(), 9);
        assert_eq!(editor.view(10, 3).0, ["a", "b", "c"]);
        editor.press(Key::Down, 10);
        assert_eq!(editor.view(10, 3).0, ["b", "c", "d"]);
        editor.press(Key::Character('x'), 10);
        assert_eq!(editor.view(10, 3), (vec!["d", "", "x"], (2, 1)));
        editor.press(Key::Up, 10);
        assert_eq!(editor.view(10, 3).0, ["c", "d", ""]);
    }
}
