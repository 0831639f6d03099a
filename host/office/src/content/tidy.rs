//! One shape for content that shows alike, so that it compares equal however it was marked up.

use super::node::{Node, Role};

/// Joins neighbouring texts, and neighbouring runs of one style.
pub(super) fn merged(nodes: Vec<Node>) -> Vec<Node> {
    let mut merged: Vec<Node> = Vec::with_capacity(nodes.len());
    for node in nodes {
        match (merged.last_mut(), node) {
            (_, Node::Text(text)) if text.is_empty() => {}
            (Some(Node::Text(before)), Node::Text(text)) => before.push_str(&text),
            (Some(Node::Group(earlier, before)), Node::Group(role, mut children))
                if *earlier == role && !role.is_block() && role != Role::Ruby =>
            {
                if let (Some(Node::Text(end)), Some(Node::Text(start))) =
                    (before.last_mut(), children.first_mut())
                {
                    end.push_str(&std::mem::take(start));
                    children.remove(0);
                }
                before.extend(children);
            }
            (_, node) => merged.push(node),
        }
    }
    merged
}

/// Either blocks alone, or no block at all. One paragraph needs no group.
pub(super) fn flow(nodes: Vec<Node>) -> Vec<Node> {
    let mut blocks = Vec::new();
    for (is_block, run) in runs(nodes) {
        if !is_block {
            blocks.extend(
                Some(trimmed(run)).filter(|run| !run.is_empty()).map(|run| Node::Group(Role::Paragraph, run)),
            );
            continue;
        }
        for block in run {
            match block {
                Node::Group(Role::Paragraph, children) => blocks.extend(match flow(children) {
                    inner if inner.first().is_none_or(Node::is_block) => inner,
                    inner => vec![Node::Group(Role::Paragraph, inner)],
                }),
                block => blocks.push(block),
            }
        }
    }
    match &mut blocks[..] {
        [Node::Group(Role::Paragraph, only)] => std::mem::take(only),
        _ => blocks,
    }
}

/// `nodes` in a style. It goes inside any blocks, and leaves out the spaces at its ends.
pub(super) fn styled(role: Role, nodes: Vec<Node>) -> Vec<Node> {
    let mut all = Vec::new();
    for (is_block, run) in runs(nodes) {
        if is_block {
            all.extend(run.into_iter().map(|block| match block {
                Node::Group(own, children) => Node::Group(own, styled(role, children)),
                other => other,
            }));
            continue;
        }
        let mut run = merged(run);
        if let (Role::Underline, [Node::Text(blank)]) = (role, &run[..])
            && blank.trim().is_empty()
            && blank.contains(KEPT_SPACE)
        {
            // Underlined spaces are a blank to fill in.
            all.push(Node::Text("_".repeat(blank.chars().count())));
            continue;
        }
        let after = take_edge(run.last_mut(), |text| text.split_off(text.trim_end().len()));
        let before =
            take_edge(run.first_mut(), |text| text.drain(..text.len() - text.trim_start().len()).collect());
        let inner = Some(merged(run)).filter(|inner| !inner.is_empty());
        all.extend(
            [Node::Text(before)]
                .into_iter()
                .chain(inner.map(|it| Node::Group(role, it)))
                .chain([Node::Text(after)]),
        );
    }
    merged(all)
}

/// While HTML is read, a space that shows is this, and a plain one may collapse.
pub(super) const KEPT_SPACE: char = '\u{a0}';

fn take_edge(node: Option<&mut Node>, take: impl Fn(&mut String) -> String) -> String {
    if let Some(Node::Text(text)) = node { take(text) } else { String::new() }
}

/// A run of text with no empty line at either end, and no space at its last.
pub(super) fn trimmed(run: Vec<Node>) -> Vec<Node> {
    let mut run = merged(run);
    take_edge(run.last_mut(), |text| text.split_off(text.trim_end().len()));
    take_edge(run.first_mut(), |text| {
        let blank = &text[..text.len() - text.trim_start().len()];
        let empty_lines = blank.rfind('\n').map_or(0, |feed| feed + 1);
        text.drain(..empty_lines).collect()
    });
    merged(run)
}

/// Neighbouring blocks, and neighbouring nodes that are not, each with which they are.
fn runs(nodes: Vec<Node>) -> Vec<(bool, Vec<Node>)> {
    let mut runs: Vec<(bool, Vec<Node>)> = Vec::new();
    for node in nodes {
        match runs.last_mut() {
            Some((is_block, run)) if *is_block == node.is_block() => run.push(node),
            _ => runs.push((node.is_block(), vec![node])),
        }
    }
    runs
}
