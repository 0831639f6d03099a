//! A question as an importer finds it, and the tags that carry what other formats have no place for.

use thetabox_core::Arrangement;
use thetabox_files::text::{counted, fold, quoted};
use thetabox_stats::responses::{Mark, option_among, option_letter};

use super::composite::{Composite, Options, Part, PartKey};
use super::range::Range;
use super::{Comment, SheetItem, TypedKey, Written};
use crate::content::{Content, Remarks};

/// An option that ends with this stays in its place. The mark is not shown.
pub(crate) const PINNED: &str = "[fixed]";

pub(super) struct Found {
    pub question: Content,
    pub answer: Answer,
    pub marks: Option<Mark>,
    pub tags: Vec<String>,
    pub feedback: Vec<Comment>,
}

pub(super) enum Answer {
    Marked(Composite),
    Written,
}

impl Answer {
    pub fn of(arrangement: Arrangement, parts: Vec<Part>) -> Self {
        Self::Marked(Composite { arrangement, parts, is_all_or_nothing: false })
    }

    pub fn single(part: impl Into<Part>) -> Self {
        Self::of(Arrangement::Single, vec![part.into()])
    }

    /// True and false, in the language of the question if that is Japanese.
    pub fn verdict(question: &str, is_true: bool) -> Self {
        let is_japanese = question.contains(|letter| matches!(letter, 'ぁ'..='ヺ'));
        let options = if is_japanese { ["正しい", "誤り"] } else { ["True", "False"] };
        Self::single(Options::with_right(options.map(Content::from).into(), (!is_true).into()))
    }

    /// Gives its first part this feedback.
    pub fn with_feedback(mut self, feedback: Vec<Comment>) -> Self {
        if let Self::Marked(key) = &mut self {
            key.parts.iter_mut().take(1).for_each(|part| part.feedback.clone_from(&feedback));
        }
        self
    }

    pub fn all_or_nothing_if(mut self, is_so: bool) -> Self {
        if let Self::Marked(key) = &mut self {
            key.is_all_or_nothing |= is_so;
        }
        self
    }
}

impl Found {
    pub fn into_item(mut self, remarks: &Remarks) -> Result<SheetItem, String> {
        for tag in &mut self.tags {
            *tag = match tag.split_once('=').map(|(name, value)| (fold(name), value)) {
                Some((name, value)) if ["enemy", "topic"].contains(&name.trim()) => format!("{name}={value}"),
                _ => fold(tag),
            };
        }
        let values = |name: &'static str| {
            let pairs = self.tags.iter().filter_map(|tag| tag.split_once('='));
            pairs.filter(move |(known, _)| known.trim() == name).map(|(_, value)| value.trim())
        };
        let has = |tag: &str| self.tags.iter().any(|known| known == tag);
        let unreadable = |value: &str, what: &str| format!("{} in a tag is not {what}", quoted(value));
        let mut item = SheetItem {
            question: self.question,
            feedback: self.feedback,
            pretest: has("pretest"),
            enemies: values("enemy").map(Into::into).collect(),
            topic: values("topic").next().map(Into::into),
            ..SheetItem::default()
        };
        let Answer::Marked(mut key) = self.answer.all_or_nothing_if(has("all-or-nothing")) else {
            let marks = self.marks.map(f64::from).filter(|&marks| marks > 0.0);
            if marks.is_some_and(|marks| marks.fract() != 0.0) {
                remarks.borrow_mut().push("a written question has whole marks, so these are rounded up");
            }
            let terms = Written::tagged(&self.tags)?;
            item.written =
                Some(Written { marks: terms.marks.or(marks.map(|marks| marks.ceil() as u8)), ..terms });
            return Ok(item);
        };
        let mut marks =
            values("marks").map(|marks| marks.parse().map_err(|()| unreadable(marks, "a number of marks")));
        item.set_marks(marks.next_back().transpose()?.or(self.marks));
        let weights: Vec<_> = values("weights").flat_map(str::split_whitespace).collect();
        if !weights.is_empty() && weights.len() != key.parts.len() {
            return Err(format!("it has {} weights for {}", weights.len(), counted(key.parts.len(), "part")));
        }
        for (part, weight) in key.parts.iter_mut().zip(weights) {
            part.weight = weight.parse::<u16>().map_err(|_| unreadable(weight, "a whole weight"))?.into();
        }
        if let Some(Part { key: PartKey::Options(options), .. }) = key.parts.first_mut() {
            let pinned = values("fixed")
                .flat_map(str::split_whitespace)
                .filter_map(|letter| option_among(letter, options.options.len()));
            options.pinned |= pinned.fold(0, |mask, position| mask | 1 << position);
            options.most = values("most")
                .find_map(|most| most.parse().ok().filter(|&most| most > 0))
                .unwrap_or(options.most);
        }
        item.settle(key, remarks)?;
        // QTI has only decimals.
        let ends = |key: &TypedKey| key.range().map(Range::ends);
        let fraction = values("fraction").find_map(|fraction| TypedKey::number(fraction).ok());
        item.typed = item.typed.map(|key| fraction.filter(|it| ends(it) == ends(&key)).unwrap_or(key));
        Ok(item)
    }
}

impl SheetItem {
    /// One mark goes without saying, except beside a key alone, where it may be a correction.
    pub(super) fn set_marks(&mut self, marks: Option<Mark>) {
        self.weight = marks.filter(|&marks| marks != Mark::whole(1) || self.question.is_empty());
    }

    /// Its key as parts, unless a person marks it or it has none.
    pub(crate) fn as_composite(&self) -> Option<Composite> {
        let typed = self.typed.clone().map(|key| PartKey::Typed(vec![(key, super::FULL_CREDIT)]).into());
        let chosen = self.key.filter(|_| !self.options.is_empty()).map(|key| {
            Options { pinned: self.pinned, ..Options::with_right(self.options.clone(), key.into()) }.into()
        });
        let feedback = || self.feedback.iter().filter(|it| it.occasion.is_of_part()).cloned().collect();
        let single = |part: Part| Composite {
            arrangement: Arrangement::Single,
            parts: vec![part.with_feedback(feedback())],
            is_all_or_nothing: false,
        };
        self.composite.clone().or(typed.or(chosen).map(single))
    }

    /// The tags that give back what neither Moodle XML nor QTI can say.
    pub(super) fn tags(&self) -> Vec<String> {
        let mut tags = Vec::from_iter(self.pretest.then(|| "pretest".to_owned()));
        tags.extend(self.enemies.iter().map(|enemy| format!("enemy={enemy}")));
        if let Some(terms) = self.written {
            let usual = if terms.is_essay { Written::ESSAY } else { Written::SHORT };
            tags.extend((!terms.is_essay).then(|| "short".into()));
            tags.extend((terms.limit != usual.limit).then(|| format!("limit={}", terms.limit)));
        }
        tags
    }
}

impl Composite {
    /// The tags that give back what Moodle XML cannot say of it.
    pub(super) fn tags(&self) -> Vec<String> {
        let mut tags = Vec::from_iter(self.is_all_or_nothing.then(|| "all-or-nothing".to_owned()));
        if self.arrangement != Arrangement::Gaps && self.parts.iter().any(|part| part.weight != 1) {
            let weights: Vec<_> = self.parts.iter().map(|part| part.weight.to_string()).collect();
            tags.push(format!("weights={}", weights.join(" ")));
        }
        if let Some(Options { options, most, pinned, .. }) =
            self.parts[0].options().filter(|_| self.arrangement == Arrangement::Single)
        {
            tags.extend((2..options.len()).contains(&(*most).into()).then(|| format!("most={most}")));
            let letters: Vec<_> =
                (0..options.len() as u8).filter(|at| pinned >> at & 1 == 1).map(option_letter).collect();
            tags.extend(
                (1..options.len()).contains(&letters.len()).then(|| format!("fixed={}", letters.join(" "))),
            );
        }
        tags
    }
}
