//! Content as plain text, for terminals, boards and tables.

use thetabox_files::text::fold;
use unicode_width::UnicodeWidthStr;

use super::maths::{lowered, raised};
use super::node::{Node, Role, descendants};

/// A question with one of these words points at its own emphasis, which must then stay visible.
const EMPHASIS_WORDS: [&str; 5] = ["bold", "italic", "highlight", "太字", "斜体"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Reading,
    /// For a digest, which must not change when formulas come to be shown better.
    Naming,
}

pub(crate) fn speaks_of_emphasis(question: &str) -> bool {
    let question = fold(question);
    EMPHASIS_WORDS.iter().any(|word| question.contains(word))
}

pub(super) fn text_form(nodes: &[Node], purpose: Purpose) -> String {
    let has_groups = nodes.iter().any(|node| matches!(node, Node::Group(..)));
    let marks_emphasis = has_groups
        && descendants(nodes).any(|node| matches!(node, Node::Text(text) if speaks_of_emphasis(text)));
    Writer { purpose, marks_emphasis }.all(nodes).trim_end().into()
}

struct Writer {
    purpose: Purpose,
    marks_emphasis: bool,
}

impl Writer {
    fn all(&self, nodes: &[Node]) -> String {
        let between = if nodes.first().is_some_and(Node::is_block) { "\n" } else { "" };
        nodes.iter().map(|node| self.one(node)).collect::<Vec<_>>().join(between)
    }

    fn one(&self, node: &Node) -> String {
        let is_naming = self.purpose == Purpose::Naming;
        match node {
            Node::Text(text) | Node::Fault { typed: text, .. } => text.clone(),
            Node::Group(role, children) => self.group(*role, children),
            Node::Formula(formula) if is_naming => formula.typed.clone(),
            Node::Formula(formula) => formula.text_form(),
            Node::Image(_) | Node::Sound(_) if is_naming => String::new(),
            Node::Image(image) if image.alt.is_empty() => "[picture]".into(),
            Node::Image(image) => format!("[picture: {}]", image.alt),
            Node::Sound(_) => "[recording]".into(),
            Node::Gap(number) => format!("___({})___", number + 1),
        }
    }

    fn group(&self, role: Role, children: &[Node]) -> String {
        let list = |label: &dyn Fn(u32) -> String| {
            let item = |(item, place)| {
                let label: String = label(place);
                format!(
                    "{label}{}",
                    self.one(item).replace('\n', &format!("\n{}", " ".repeat(label.width())))
                )
            };
            children.iter().zip(0..).map(item).collect::<Vec<_>>().join("\n")
        };
        let text = || self.all(children);
        match role {
            Role::BulletedList => list(&|_| "• ".into()),
            Role::NumberedList { numerals, start } => {
                list(&|place| label(numerals, u32::from(start) + place))
            }
            Role::Table => self.table(children),
            Role::Superscript => match text() {
                ending if is_ordinal(&ending) => ending,
                power => raised(&power),
            },
            Role::Subscript => lowered(&text()),
            Role::Reading => format!("（{}）", text()),
            Role::Strike => format!("~~{}~~", text()),
            Role::Underline => format!("_{}_", text()),
            Role::Highlight if self.purpose == Purpose::Reading => format!("_{}_", text()),
            Role::Strong | Role::Emphasis | Role::Highlight if self.marks_emphasis => format!("_{}_", text()),
            _ => text(),
        }
    }

    /// Columns, each as wide as its widest cell. A cell that spans others stands in the first of them.
    fn table(&self, children: &[Node]) -> String {
        let (mut lines, mut grid, mut covered) = (Vec::new(), Vec::new(), Vec::<u8>::new());
        for child in children {
            let Node::Group(Role::Row, cells) = child else {
                lines.push(self.one(child));
                continue;
            };
            let mut row = Vec::new();
            for cell in cells {
                let Node::Group(Role::Cell { columns, rows, .. }, _) = *cell else { continue };
                while covered.get(row.len()).is_some_and(|&rows| rows > 0) {
                    row.push(String::new());
                }
                let (columns, rows) = if row.len() < MOST_SPANNED_COLUMNS { (columns, rows) } else { (1, 1) };
                let span = row.len()..row.len() + usize::from(columns.max(1));
                covered.resize(covered.len().max(span.end), 0);
                covered[span.clone()].fill(rows);
                row.push(self.one(cell).replace('\n', " "));
                row.resize(span.end, String::new());
            }
            covered.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
            grid.push(row);
        }
        let mut widths = vec![0; covered.len()];
        for (column, cell) in grid.iter().flat_map(|row| row.iter().enumerate()) {
            widths[column] = cell.width().min(WIDEST_COLUMN).max(widths[column]);
        }
        for row in &grid {
            let padded = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| cell.clone() + &" ".repeat(width.saturating_sub(cell.width())));
            lines.push(padded.collect::<Vec<_>>().join(" | ").trim_end().into());
        }
        lines.join("\n")
    }
}

/// Past this many columns, each cell takes one place whatever it spans.
const MOST_SPANNED_COLUMNS: usize = 50;
/// One long cell does not pad all the others past this.
const WIDEST_COLUMN: usize = 40;

fn is_ordinal(ending: &str) -> bool {
    matches!(ending, "st" | "nd" | "rd" | "th")
}

/// Options may cite a list's labels, so they are kept as a browser shows them.
fn label(numerals: char, number: u32) -> String {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let label = match (numerals, number) {
        ('a' | 'A', 1..=26) => char::from(b'a' + number as u8 - 1).to_string(),
        ('i' | 'I', 1..=39) => "x".repeat(number as usize / 10) + UNITS[number as usize % 10],
        _ => number.to_string(),
    };
    format!("{}. ", if numerals.is_uppercase() { label.to_uppercase() } else { label })
}
