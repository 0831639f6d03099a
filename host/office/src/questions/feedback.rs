//! Gives equal feedback one form, and sets aside what cannot be shown. Nothing here refuses a question.

use std::mem::take;

use thetabox_core::Arrangement;

use super::comment::on_typed;
use super::{Comment, FULL_CREDIT, Occasion, Part, PartKey, SheetItem, TypedKey};
use crate::content::{Content, Node};

/// Each typed answer is compared with all the others, so their number is bounded.
const MOST_TYPED: usize = 200;

impl SheetItem {
    /// All its feedback, the most specific first, each with the number of its part.
    pub fn comments(&self) -> impl Iterator<Item = (usize, &Comment)> {
        let parts = self.composite.iter().flat_map(|key| key.parts.iter().enumerate());
        let of_parts = parts.flat_map(|(number, part)| part.feedback.iter().map(move |it| (number, it)));
        of_parts.chain(self.feedback.iter().map(|comment| (0, comment)))
    }

    /// The text of each comment that is not left out.
    pub(super) fn shown_feedback(&self) -> impl Iterator<Item = &Content> {
        self.comments().filter(|(_, it)| !matches!(it.occasion, Occasion::Never(_))).map(|(_, it)| &it.text)
    }

    pub(super) fn settle_feedback(&mut self) {
        if self.comments().next().is_none() {
            return;
        }
        let key = self.as_composite();
        let (mut of_part, mut of_whole): (Vec<_>, Vec<_>) =
            take(&mut self.feedback).into_iter().partition(|it| it.occasion.is_of_part());
        let mut settled = |comments: Vec<Comment>, part: Option<&Part>, arrangement, options| {
            let placed = comments.into_iter().flat_map(|it| placed(it, part, arrangement, options));
            let (own, others): (Vec<_>, Vec<_>) =
                tidied(placed).into_iter().partition(|it| it.occasion.is_of_part());
            of_whole.extend(others);
            own
        };
        if let Some(composite) = &mut self.composite {
            for part in &mut composite.parts {
                let comments = [take(&mut part.feedback), take(&mut of_part)];
                // A list of answers with no feedback must not keep away that of a table's columns.
                let says_something = |list: &Vec<Comment>| list.iter().any(|it| !it.text.is_empty());
                let comments = comments.into_iter().filter(says_something).flatten().collect();
                let options = part.options().map_or(0, |list| list.options.len());
                part.feedback = settled(comments, Some(&*part), composite.arrangement, options);
            }
        } else {
            let only = key.as_ref().map(|key| &key.parts[0]);
            self.feedback = settled(of_part, only, Arrangement::Single, self.options.len());
        }
        // Moodle gives every question words for a partly right answer, though most can have none.
        let is_all_or_nothing = key.is_some_and(|key| key.totals().is_ok_and(|totals| totals.len() == 1));
        of_whole.retain(|it| !(is_all_or_nothing && it.occasion == Occasion::PartlyRight));
        if self.written.is_some() {
            let is_verdict =
                |it: &&mut Comment| !matches!(it.occasion, Occasion::Always | Occasion::Never(_));
            of_whole.iter_mut().filter(is_verdict).for_each(|it| it.occasion = Occasion::untold());
        }
        self.feedback.extend(tidied(of_whole));
    }
}

/// The comment on each occasion that its part can have. Some formats have no place for any other.
fn placed(comment: Comment, part: Option<&Part>, arrangement: Arrangement, options: usize) -> Vec<Comment> {
    let is_listed = matches!(arrangement, Arrangement::Single | Arrangement::Gaps);
    let occasions = match (comment.occasion, part.map(|part| &part.key)) {
        (Occasion::Chosen(option), _) if is_listed && option < options => vec![Occasion::Chosen(option)],
        (Occasion::Chosen(_), _) if is_listed => {
            vec![Occasion::Never("it is for an option that is not there".into())]
        }
        (Occasion::Missed, _) if arrangement == Arrangement::Match => vec![Occasion::Missed],
        (Occasion::Missed, Some(PartKey::Options(list))) if is_listed && list.most == 1 => {
            (0..options).filter(|&at| list.credits[at] < FULL_CREDIT).map(Occasion::Chosen).collect()
        }
        (Occasion::Typed(key), Some(PartKey::Typed(keys))) => {
            let match_case = keys.iter().any(|(key, _)| key.match_case() == Some(true));
            key.singly().into_iter().map(|key| Occasion::Typed(key.minding_case(match_case))).collect()
        }
        (occasion, _) if occasion.is_of_part() => vec![Occasion::untold()],
        (occasion, _) => vec![occasion],
    };
    occasions.into_iter().map(|occasion| occasion.saying(comment.text.clone())).collect()
}

/// One comment for each occasion, in order, without those that say nothing or could not be shown.
fn tidied(comments: impl IntoIterator<Item = Comment>) -> Vec<Comment> {
    let (mut kept, mut typed) = (Vec::<Comment>::new(), 0);
    for Comment { occasion, mut text } in comments {
        typed += usize::from(matches!(occasion, Occasion::Typed(_)));
        let has_gap = text.descendants().any(|node| matches!(node, Node::Gap(_)));
        let cause = match &occasion {
            _ if text.is_empty() => None,
            Occasion::Never(cause) => Some(&**cause),
            Occasion::Typed(_) if typed > MOST_TYPED => Some("it is on more than 200 typed answers"),
            _ => text.fault().or(has_gap.then_some("it has a character for private use")),
        };
        if let Some(never) = cause.map(|cause| Occasion::Never(cause.into())) {
            let is_new = kept.iter().all(|known| known.occasion != never);
            kept.extend(is_new.then(|| never.saying(take(&mut text))));
            text = Content::default();
        }
        match (&occasion, kept.iter().position(|known| known.occasion == occasion)) {
            (Occasion::Typed(key), _) => {
                let is_reached =
                    typed <= MOST_TYPED && !on_typed(&kept).any(|(earlier, _)| earlier.covers(key));
                kept.extend(is_reached.then(|| occasion.saying(text)));
            }
            _ if text.is_empty() => {}
            (_, Some(at)) => kept[at].text = kept[at].text.followed_by(text.nodes().iter().cloned()),
            (_, None) => kept.push(occasion.saying(text)),
        }
    }
    let is_needed = |&(at, comment): &(usize, &Comment)| match &comment.occasion {
        Occasion::Typed(key) => {
            on_typed(&kept[at..]).any(|(later, text)| !text.is_empty() && later.may_meet(key))
        }
        _ => true,
    };
    let mut kept: Vec<_> = kept.iter().enumerate().filter(is_needed).map(|(_, it)| it.clone()).collect();
    kept.sort_by_key(|comment| match comment.occasion {
        Occasion::Chosen(option) => (0, option),
        Occasion::Typed(_) | Occasion::Missed => (1, 0),
        Occasion::Right => (2, 0),
        Occasion::PartlyRight => (3, 0),
        Occasion::Wrong => (4, 0),
        Occasion::Always => (5, 0),
        Occasion::Never(_) => (6, 0),
    });
    kept
}

/// Typed answers as Moodle lists them, where the first that fits gives both the credit and the feedback.
pub(super) fn listed(keys: &[(TypedKey, i32)], comments: &[Comment]) -> Vec<(TypedKey, i32, Content)> {
    let mut answers: Vec<(TypedKey, i32)> =
        keys.iter().flat_map(|(key, credit)| key.singly().into_iter().map(|key| (key, *credit))).collect();
    for (key, _) in on_typed(comments) {
        match answers.iter().position(|(known, _)| known.covers(key)) {
            Some(at) if key.covers(&answers[at].0) => {}
            Some(at) => answers.insert(at, (key.clone(), answers[at].1)),
            None => answers.push((key.clone(), 0)),
        }
    }
    let with_feedback = |(key, credit): (TypedKey, i32)| {
        let text = on_typed(comments).find(|(known, _)| known.covers(&key)).map(|(_, text)| text.clone());
        (key, credit, text.unwrap_or_default())
    };
    answers.into_iter().map(with_feedback).collect()
}
