//! SPSS's `.sav` and `.zsav` files, as CSV.

use std::io::Cursor;

use ambers::MissingSpec;
use anyhow::{Context, Result, ensure};
use arrow::array::{Array, AsArray};
use arrow::datatypes::Float64Type;
use arrow::util::display::array_value_to_string;

use super::workbook;
use crate::{limits, text};

const BATCH_ROWS: usize = 1024;

/// SPSS does not say why a value is missing, so a code that it declares so becomes an empty cell, unless it is
/// among the `explained` ones.
pub(super) fn as_csv(bytes: &[u8], explained: &[String]) -> Result<Vec<u8>> {
    let damaged = "this SPSS file is damaged or cut short; save it again";
    let mut scanner = ambers::scan_sav_from_reader(Cursor::new(bytes), BATCH_ROWS).context(damaged)?;
    let metadata = scanner.metadata().clone();
    ensure!(metadata.number_columns <= limits::ITEMS, limits::passed(limits::ITEMS, "items"));

    let is_explained = |cell: &str| {
        explained.iter().any(|value| {
            value == cell || text::number(value).is_some_and(|it| Some(it) == text::number(cell))
        })
    };
    let codes: Vec<&[MissingSpec]> = (metadata.variable_names.iter())
        .map(|name| metadata.variable_missing_values.get(name).map_or(&[][..], Vec::as_slice))
        .collect();

    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(&metadata.variable_names)?;
    while let Some(batch) = scanner.next_batch().context(damaged)? {
        for row in 0..batch.num_rows() {
            for (column, codes) in batch.columns().iter().zip(&codes) {
                let cell = match column.as_primitive_opt::<Float64Type>() {
                    Some(numbers) if numbers.is_valid(row) => numbers.value(row).to_string(),
                    _ => array_value_to_string(column, row)?,
                };
                let is_missing = codes.iter().any(|code| is_code(&cell, code)) && !is_explained(&cell);
                csv.write_field(if is_missing { "" } else { &cell })?;
            }
            csv.write_record(None::<&[u8]>)?;
        }
        ensure!(csv.get_ref().len() <= limits::UNPACKED_BYTES, workbook::too_large());
    }
    ensure!(metadata.number_rows.is_none_or(|rows| rows < 0 || rows == scanner.rows_read() as i64), damaged);
    Ok(csv.into_inner()?)
}

fn is_code(cell: &str, code: &MissingSpec) -> bool {
    match code {
        MissingSpec::Value(code) => cell.parse() == Ok(*code),
        MissingSpec::Range { lo, hi } => cell.parse().is_ok_and(|value| (*lo..=*hi).contains(&value)),
        MissingSpec::StringValue(code) => cell == code.trim_end(),
    }
}
