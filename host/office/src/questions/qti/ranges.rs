//! Holds numeric keys to the program that they were read from, at and beside every end.

use crate::questions::TypedKey;
use crate::questions::range::Range;

type Score<'s> = &'s dyn Fn(&str) -> Result<f64, String>;

/// Moves an end in by a trace if the program leaves the end itself out, as `gt` does.
pub(super) fn tightened(key: &TypedKey, inside: &str, score: Score<'_>) -> Result<TypedKey, String> {
    let (TypedKey::Number { low, high }, Some([least, most])) = (key, key.range().map(Range::ends)) else {
        return Ok(key.clone());
    };
    let end = |text: &String, next: String| {
        Ok::<_, String>(if least < most && score(text)? < score(inside)? - 1e-9 {
            next
        } else {
            text.clone()
        })
    };
    Ok(TypedKey::Number { low: end(low, beside(least, 1.0))?, high: end(high, beside(most, -1.0))? })
}

/// `keys` come with a number that each accepts. `nothing` is the score with no answer.
pub(super) fn check(keys: &[(&TypedKey, &str)], nothing: f64, score: Score<'_>) -> Result<(), String> {
    let ends =
        keys.iter().filter_map(|(key, _)| key.range()).flat_map(Range::ends).filter(|end| end.abs() < 1e15);
    for trial in ends.flat_map(|end| [beside(end, -2.0), beside(end, 2.0)]) {
        let decides = keys.iter().find(|(key, _)| key.accepts(&trial) == Ok(true));
        let expected = decides.map_or(Ok(nothing), |(_, inside)| score(inside))?;
        if (score(&trial)?.max(nothing) - expected.max(nothing)).abs() > 1e-9 {
            return Err("the numbers that it accepts are not plain ranges; simplify its key".into());
        }
    }
    Ok(())
}

/// A number that differs in about its tenth digit, by so many `steps`.
fn beside(number: f64, steps: f64) -> String {
    let step = if number == 0.0 { 1e-9 } else { 10_f64.powf(number.abs().log10().floor() - 9.0) };
    format!("{:.10e}", number + steps * step).parse::<f64>().unwrap_or(number).to_string()
}
