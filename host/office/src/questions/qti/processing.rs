//! Runs the response processing of QTI 2 and 3.

use foldhash::HashMap;
use regex_lite::Regex;
use thetabox_files::text::quoted;

use super::fit::Responses;
use crate::content::Element;

/// A value of any type as its texts: none for NULL, and several for a container.
type Value = Vec<String>;

pub(super) struct Processing<'p> {
    item: &'p Element,
    responses: &'p Responses<'p>,
    outcomes: HashMap<&'p str, Value>,
    /// Whether the rules that only choose feedback are run too.
    runs_all: bool,
}

/// A response's declaration.
pub(super) fn declaration<'e>(item: &'e Element, variable: &str) -> Option<&'e Element> {
    item.all("responsedeclaration").find(|it| it.attribute("identifier") == variable)
}

/// The values under an element such as `correctResponse`.
pub(super) fn values(parent: Option<&Element>, name: &str) -> Value {
    let values = parent.into_iter().flat_map(|parent| parent.all(name)).flat_map(|it| it.all("value"));
    values.map(|value| spaced(&value.text())).collect()
}

pub(super) fn spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl<'p> Processing<'p> {
    fn new(item: &'p Element, responses: &'p Responses<'p>) -> Self {
        let declared = item
            .all("outcomedeclaration")
            .filter(|it| matches!(it.attribute("basetype"), "float" | "integer"));
        let start = |it: &'p Element| {
            (
                it.attribute("identifier"),
                Some(values(Some(it), "defaultvalue")).filter(|it| !it.is_empty()).unwrap_or(number(0.0)),
            )
        };
        let mut processing =
            Self { item, responses, outcomes: declared.map(start).collect(), runs_all: false };
        processing.outcomes.entry("SCORE").or_insert(number(0.0));
        processing
    }

    /// Every outcome after these responses.
    pub fn outcomes(
        item: &'p Element,
        responses: &'p Responses<'p>,
    ) -> Result<HashMap<&'p str, Value>, String> {
        let mut processing = Self { runs_all: true, ..Self::new(item, responses) };
        for declared in item.all("outcomedeclaration") {
            processing
                .outcomes
                .entry(declared.attribute("identifier"))
                .or_insert(values(Some(declared), "defaultvalue"));
        }
        let rules = item.child("responseprocessing").filter(|rules| rules.elements().next().is_some());
        processing.run(rules.ok_or("a template sets no feedback")?)?;
        Ok(processing.outcomes)
    }

    /// The item's score for these responses.
    pub fn score(item: &'p Element, responses: &'p Responses<'p>) -> Result<f64, String> {
        let mut processing = Self::new(item, responses);
        let rules = item.child("responseprocessing");
        if let Some(rules) = rules.filter(|rules| rules.elements().any(|rule| processing.is_scoring(rule))) {
            processing.run(rules)?;
            return Ok(as_number(&processing.outcomes["SCORE"]).unwrap_or(0.0));
        }
        let template = rules.map_or("", |rules| rules.attribute("template"));
        let score = |variable: &&str| match declaration(item, variable).and_then(|it| it.child("mapping")) {
            Some(_) if !template.contains("match_correct") => processing.mapped(variable),
            _ => processing
                .is_same(
                    variable,
                    processing.variable(variable),
                    values(declaration(item, variable), "correctresponse"),
                )
                .into(),
        };
        Ok(responses.keys().map(score).sum())
    }

    /// Rules that only choose feedback are passed over, so they need not be understood.
    fn is_scoring(&self, rule: &Element) -> bool {
        let sets_number = |it: &Element| {
            it.name.ends_with("outcomevalue") && self.outcomes.contains_key(it.attribute("identifier"))
        };
        [rule].into_iter().chain(rule.descendants()).any(|it| sets_number(it) || it.name == "exitresponse")
    }

    /// Returns whether processing goes on.
    fn run(&mut self, rules: &'p Element) -> Result<bool, String> {
        let has_test = matches!(&*rules.name, "responseif" | "responseelseif");
        for rule in rules.elements().skip(has_test.into()) {
            match &*rule.name {
                _ if !self.runs_all && !self.is_scoring(rule) => {}
                "exitresponse" => return Ok(false),
                "setoutcomevalue" => {
                    let value = self.operands(rule)?.into_iter().next().unwrap_or_default();
                    self.outcomes.insert(rule.attribute("identifier"), value);
                }
                "responsecondition" => {
                    for branch in rule.elements() {
                        let test = branch.elements().next().filter(|_| branch.name != "responseelse");
                        if test.map_or(Ok(truth(true)), |test| self.evaluate(test))? == truth(true) {
                            if !self.run(branch)? {
                                return Ok(false);
                            }
                            break;
                        }
                    }
                }
                name => return Err(unknown(name)),
            }
        }
        Ok(true)
    }

    fn variable(&self, name: &str) -> Value {
        let given = self.responses.get(name).filter(|values| values.iter().any(|value| !value.is_empty()));
        let given = given.map(|values| values.iter().map(|&value| value.into()).collect());
        given.or_else(|| self.outcomes.get(name).cloned()).unwrap_or_default()
    }

    fn is_same(&self, variable: &str, one: Value, other: Value) -> bool {
        let declared = declaration(self.item, variable);
        let [one, other] = [one, other].map(|value| {
            let mut value: Value = value.iter().map(|text| canonical(text, declared)).collect();
            if declared.is_some_and(|it| it.attribute("cardinality") != "ordered") {
                value.sort();
            }
            value
        });
        // Some tools list each accepted answer as a correct value of a single response.
        let is_single = declared.is_some_and(|it| it.attribute("cardinality") == "single");
        !one.is_empty() && (one == other || (is_single && one.iter().any(|it| other.contains(it))))
    }

    fn mapped(&self, variable: &str) -> f64 {
        let (declared, given) = (declaration(self.item, variable), self.variable(variable));
        let Some(mapping) = declared.and_then(|it| it.child("mapping")).filter(|_| !given.is_empty()) else {
            return 0.0;
        };
        let stated = |element: &Element, name| element.attribute(name).parse::<f64>().ok();
        let earned = |text: &String| {
            let is_meant = |entry: &&Element| {
                let (key, text) =
                    (canonical(&spaced(entry.attribute("mapkey")), declared), canonical(text, declared));
                key == text
                    || (entry.attribute("casesensitive") == "false"
                        && key.to_lowercase() == text.to_lowercase())
            };
            mapping.all("mapentry").find(is_meant).and_then(|entry| stated(entry, "mappedvalue"))
        };
        let sum: f64 =
            given.iter().map(|text| earned(text).or(stated(mapping, "defaultvalue")).unwrap_or(0.0)).sum();
        sum.max(stated(mapping, "lowerbound").unwrap_or(f64::MIN))
            .min(stated(mapping, "upperbound").unwrap_or(f64::MAX))
    }

    fn operands(&self, parent: &Element) -> Result<Vec<Value>, String> {
        parent.elements().map(|operand| self.evaluate(operand)).collect()
    }

    fn evaluate(&self, expression: &Element) -> Result<Value, String> {
        let (name, identifier, operands) =
            (&*expression.name, expression.attribute("identifier"), self.operands(expression)?);
        let variable = expression.find("variable").next().map_or("", |it| it.attribute("identifier"));
        let numbers: Option<Vec<f64>> = operands.iter().map(as_number).collect();
        let has = |container: &Value, value: &String| {
            let declared = declaration(self.item, variable);
            container.iter().any(|known| canonical(known, declared) == canonical(value, declared))
        };
        let is_case_blind = expression.attribute("casesensitive") == "false";
        let cased =
            |value: &Value| if is_case_blind { value.concat().to_lowercase() } else { value.concat() };
        Ok(match (name, &operands[..], numbers.as_deref()) {
            ("basevalue", ..) => vec![spaced(&expression.text())],
            ("variable", ..) => self.variable(identifier),
            ("correct", ..) => values(declaration(self.item, identifier), "correctresponse"),
            ("mapresponse", ..) => number(self.mapped(identifier)),
            ("null", ..) => Vec::new(),
            ("multiple" | "ordered", all, _) => all.concat(),
            ("isnull", [value], _) => truth(value.is_empty()),
            ("containersize", [value], _) => number(value.len() as f64),
            ("not", [value], _) => value.iter().map(|it| (it != "true").to_string()).collect(),
            ("and", all, _) => truth(all.iter().all(|value| *value == truth(true))),
            ("or", all, _) => truth(all.contains(&truth(true))),
            (_, all, _) if all.iter().any(Vec::is_empty) => Vec::new(),
            ("match", _, Some(&[one, other])) if declaration(self.item, variable).is_none() => {
                truth((one - other).abs() < 1e-9)
            }
            ("match", [one, other], _) => truth(self.is_same(variable, one.clone(), other.clone())),
            ("member", [one, other], _) => {
                truth(if one.len() == 1 { has(other, &one[0]) } else { has(one, &other[0]) })
            }
            ("contains", [whole, part], _) => truth(part.iter().all(|value| has(whole, value))),
            ("index", [list], _) => {
                let position = expression.attribute("n").parse::<usize>().unwrap_or(0).wrapping_sub(1);
                list.get(position).filter(|value| !value.is_empty()).cloned().into_iter().collect()
            }
            ("stringmatch", [one, other], _) if expression.attribute("substring") != "true" => {
                truth(cased(one) == cased(other))
            }
            ("patternmatch", [text], _) => {
                // XML Schema's expressions have no anchors, so `$` is only a sign.
                let pattern = expression.attribute("pattern").replace("\\$", "$").replace('$', "\\$");
                let pattern = Regex::new(&format!("^(?:{pattern})$")).map_err(|_| unknown(name))?;
                truth(pattern.is_match(&text.concat()))
            }
            ("sum", _, Some(all)) => number(all.iter().sum()),
            ("product", _, Some(all)) => number(all.iter().product()),
            ("max", _, Some(all)) => number(all.iter().copied().fold(f64::MIN, f64::max)),
            ("min", _, Some(all)) => number(all.iter().copied().fold(f64::MAX, f64::min)),
            ("integertofloat", _, Some(&[value])) => number(value),
            ("subtract", _, Some(&[one, other])) => number(one - other),
            ("divide", _, Some(&[one, other])) => number(one / other),
            ("lt", _, Some(&[one, other])) => truth(one < other),
            ("lte", _, Some(&[one, other])) => truth(one <= other),
            ("gt", _, Some(&[one, other])) => truth(one > other),
            ("gte", _, Some(&[one, other])) => truth(one >= other),
            ("equal", _, Some(&[one, other])) => {
                let is_turned = expression.elements().next().is_some_and(|first| first.name != "variable");
                let (one, other) = if is_turned { (other, one) } else { (one, other) };
                // The first tolerance is for below, and the last for above.
                let mut tolerances = expression.attribute("tolerance").split_whitespace();
                let tolerance = if one < other { tolerances.next() } else { tolerances.next_back() };
                let unit = match expression.attribute("tolerancemode") {
                    "absolute" => 1.0,
                    "relative" => other.abs() / 100.0,
                    _ => 0.0,
                };
                let tolerance = unit * tolerance.and_then(|it| it.parse().ok()).unwrap_or(0.0);
                truth((one - other).abs() <= tolerance + 1e-13 * other.abs())
            }
            _ => return Err(unknown(name)),
        })
    }
}

/// One spelling for equal numbers, and for a pair either way round.
fn canonical(text: &str, declared: Option<&Element>) -> String {
    match (declared.map_or("", |it| it.attribute("basetype")), text.split_once(' ')) {
        ("pair", Some((one, other))) if other < one => format!("{other} {one}"),
        ("float" | "integer", _) if let Ok(number) = text.parse::<f64>() => number.to_string(),
        _ => text.into(),
    }
}

fn number(value: f64) -> Value {
    vec![value.to_string()]
}

fn as_number(value: &Value) -> Option<f64> {
    if let [only] = &value[..] { only.parse().ok() } else { None }
}

fn truth(value: bool) -> Value {
    vec![value.to_string()]
}

fn unknown(name: &str) -> String {
    format!("its marks depend on QTI's {}, which an exam cannot follow", quoted(name))
}
