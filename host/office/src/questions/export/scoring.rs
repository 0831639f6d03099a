//! A key as the declarations and the response processing of a QTI 2.1 item.

use thetabox_core::Arrangement;

use crate::content::Element;
use crate::questions::{Composite, FULL_CREDIT, Options, PartKey, TypedKey};

/// The variable that takes the answer to a part. The rows of a match share one, and so do the places of an order.
pub(super) fn variable(key: &Composite, part: usize) -> String {
    if key.arrangement == Arrangement::Gaps { format!("RESPONSE{}", part + 1) } else { "RESPONSE".into() }
}

pub(super) fn option_id(position: usize) -> String {
    format!("option{}", position + 1)
}

pub(super) fn row_id(part: usize) -> String {
    format!("row{}", part + 1)
}

pub(super) struct Scoring<'s> {
    pub key: &'s Composite,
    pub marks: f64,
}

impl Scoring<'_> {
    pub fn declarations(&self) -> Vec<Element> {
        let count = if self.key.arrangement == Arrangement::Gaps { self.key.parts.len() } else { 1 };
        (0..count).map(|part| self.declaration(part)).collect()
    }

    fn declaration(&self, number: usize) -> Element {
        let right = |part: usize| -> Vec<String> {
            match &self.key.parts[part].key {
                PartKey::Options(options) => {
                    options.right().into_iter().map(|position| self.value(part, position)).collect()
                }
                PartKey::Typed(keys) => Vec::from_iter(
                    keys.iter().filter(|it| it.1 == FULL_CREDIT).find_map(|(key, _)| match key {
                        TypedKey::Text { accepted, .. } => accepted.lines().next().map(Into::into),
                        _ => key.range().map(|range| (range.ends().iter().sum::<f64>() / 2.0).to_string()),
                    }),
                ),
            }
        };
        let (cardinality, base_type, parts) = match (self.key.arrangement, &self.key.parts[number].key) {
            (Arrangement::Match, _) => ("multiple", "directedPair", 0..self.key.parts.len()),
            (Arrangement::Order, _) => ("ordered", "identifier", 0..self.key.parts.len()),
            (_, PartKey::Options(options)) => {
                (if options.most > 1 { "multiple" } else { "single" }, "identifier", number..number + 1)
            }
            (_, PartKey::Typed(keys)) => {
                ("single", if keys[0].0.range().is_some() { "float" } else { "string" }, number..number + 1)
            }
        };
        let values: Vec<Element> =
            parts.flat_map(right).map(|value| Element::new("value").saying(value)).collect();
        let several = self.key.parts[number]
            .options()
            .filter(|options| options.most > 1 && !self.key.is_all_or_nothing);
        let mapping = several.map(|Options { credits, .. }| {
            let entry = |(position, &credit)| {
                Element::new("mapEntry")
                    .with("mapKey", option_id(position))
                    .with("mappedValue", self.earned(number, credit))
            };
            Element::new("mapping")
                .with("lowerBound", 0)
                .with("defaultValue", 0)
                .holding(credits.iter().enumerate().map(entry))
        });
        Element::new("responseDeclaration")
            .with("identifier", variable(self.key, number))
            .with("cardinality", cardinality)
            .with("baseType", base_type)
            .holding((!values.is_empty()).then(|| Element::new("correctResponse").holding(values)))
            .holding(mapping)
    }

    pub fn rules(&self) -> Vec<Element> {
        let parts = 0..self.key.parts.len();
        let branch = |name: &str, test: Element, marks: f64| {
            Element::new(name).holding([test, add(constant("float", marks))])
        };
        let mut rules = Vec::new();
        if self.key.is_all_or_nothing {
            let is_right =
                |part: usize| match self.key.parts[part].options().filter(|options| options.most > 1) {
                    Some(_) => of(
                        "match",
                        [
                            named("variable", &variable(self.key, part)),
                            named("correct", &variable(self.key, part)),
                        ],
                    ),
                    None => {
                        of("or", self.tests(part).into_iter().filter(|it| it.1 == FULL_CREDIT).map(|it| it.0))
                    }
                };
            rules.push(of(
                "responseCondition",
                [branch(
                    "responseIf",
                    of("and", parts.filter(|&part| self.key.parts[part].weight > 0).map(is_right)),
                    self.marks,
                )],
            ));
        } else {
            rules.extend(parts.map(|part| {
                match self.key.parts[part].options().filter(|options| options.most > 1) {
                    Some(_) => add(named("mapResponse", &variable(self.key, part))),
                    None => of(
                        "responseCondition",
                        self.tests(part).into_iter().enumerate().map(|(place, (test, credit))| {
                            branch(
                                if place == 0 { "responseIf" } else { "responseElseIf" },
                                test,
                                self.earned(part, credit),
                            )
                        }),
                    ),
                }
            }));
            let is_negative = of("lt", [named("variable", "SCORE"), constant("float", 0)]);
            let floor = of(
                "responseIf",
                [is_negative, named("setOutcomeValue", "SCORE").holding([constant("float", 0)])],
            );
            let has_penalty = self
                .key
                .parts
                .iter()
                .filter_map(|it| it.options())
                .any(|it| it.most == 1 && it.credits.iter().any(|&credit| credit < 0));
            rules.extend(has_penalty.then(|| of("responseCondition", [floor])));
        }
        rules
    }

    fn earned(&self, part: usize, credit: i32) -> f64 {
        let whole: u32 = self.key.parts.iter().map(|part| part.weight).sum();
        self.marks * f64::from(self.key.parts[part].weight) * f64::from(credit)
            / (f64::from(whole) * f64::from(FULL_CREDIT))
    }

    fn value(&self, part: usize, position: usize) -> String {
        let row = (self.key.arrangement == Arrangement::Match).then(|| row_id(part) + " ");
        row.unwrap_or_default() + &option_id(position)
    }

    /// Each test of a part that takes one answer, with what it earns. The first that holds decides.
    fn tests(&self, part: usize) -> Vec<(Element, i32)> {
        match &self.key.parts[part].key {
            PartKey::Options(Options { credits, .. }) => {
                let earning = credits.iter().enumerate().filter(|it| *it.1 != 0);
                earning.map(|(position, &credit)| (self.is_chosen(part, position), credit)).collect()
            }
            PartKey::Typed(keys) => {
                keys.iter().map(|(key, credit)| (self.accepts(part, key), *credit)).collect()
            }
        }
    }

    pub fn is_chosen(&self, part: usize, position: usize) -> Element {
        let given = || named("variable", &variable(self.key, part));
        match self.key.arrangement {
            Arrangement::Match => {
                of("member", [constant("directedPair", self.value(part, position)), given()])
            }
            Arrangement::Order => of(
                "match",
                [of("index", [given()]).with("n", part + 1), constant("identifier", option_id(position))],
            ),
            _ if self.key.parts[part].options().is_some_and(|list| list.most > 1) => {
                of("member", [constant("identifier", option_id(position)), given()])
            }
            _ => of("match", [given(), constant("identifier", option_id(position))]),
        }
    }

    pub fn accepts(&self, part: usize, key: &TypedKey) -> Element {
        let given = || named("variable", &variable(self.key, part));
        match key {
            TypedKey::Text { accepted, match_case } => of(
                "or",
                accepted.lines().map(|line| {
                    of("stringMatch", [given(), constant("string", line)]).with("caseSensitive", match_case)
                }),
            ),
            TypedKey::Pattern { pattern, match_case } => {
                of("patternMatch", [given()]).with("pattern", expression(pattern, *match_case))
            }
            TypedKey::Number { low, high } => {
                let ends = key
                    .range()
                    .filter(|_| low.contains('/'))
                    .map(|range| range.ends().map(|end| end.to_string()));
                let [low, high] = ends.unwrap_or([low.clone(), high.clone()]);
                of(
                    "and",
                    [
                        of("gte", [given(), constant("float", low)]),
                        of("lte", [given(), constant("float", high)]),
                    ],
                )
            }
        }
    }
}

/// A pattern with wildcards as a regular expression of XML Schema, which has no flag for capitals.
fn expression(pattern: &str, match_case: bool) -> String {
    let piece = |letter: char| match (
        letter,
        letter.to_lowercase().chain(letter.to_uppercase()).find(|&it| it != letter),
    ) {
        ('\0', _) => "\\*".into(),
        ('*', _) => ".*".into(),
        (_, Some(other)) if !match_case => format!("[{letter}{other}]"),
        _ if ".\\[]()|?+{}^".contains(letter) => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    pattern.replace("\\*", "\0").chars().map(piece).collect()
}

pub(super) fn of(name: &str, children: impl IntoIterator<Item = Element>) -> Element {
    Element::new(name).holding(children)
}

pub(super) fn named(name: &str, identifier: &str) -> Element {
    Element::new(name).with("identifier", identifier)
}

pub(super) fn constant(base_type: &str, value: impl ToString) -> Element {
    Element::new("baseValue").with("baseType", base_type).saying(value)
}

fn add(marks: Element) -> Element {
    named("setOutcomeValue", "SCORE").holding([of("sum", [named("variable", "SCORE"), marks])])
}
