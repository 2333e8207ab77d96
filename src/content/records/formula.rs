//! Keeps a page's text from running as a formula when a CSV file is opened in a spreadsheet.

use std::borrow::Cow;

/// What starts a formula. Some East Asian editions of Excel take the full-width forms too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// `cell` with a leading `'` if a spreadsheet would run it as a formula. A signed number, and a
/// lone `-` or `+`, stay as they are.
///
/// ```
/// use coppice_html::records::escape_formula;
///
/// assert_eq!(escape_formula("=1+2"), "'=1+2");
/// assert_eq!(escape_formula("-1,200.5"), "-1,200.5");
/// ```
pub fn escape_formula(cell: &str) -> Cow<'_, str> {
    // Importers may strip white space before they look.
    let trimmed = cell.trim();
    let is_harmless =
        trimmed.strip_prefix(['+', '-']).is_some_and(|rest| rest.is_empty() || is_number(rest));
    let is_formula = trimmed.starts_with(FORMULA_SIGNS) && !is_harmless;
    if is_formula || cell.starts_with(['\t', '\r']) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

/// Whether `text` is an unsigned number such as `1,200.5`, `2e-3`, `$4` or `5%`.
fn is_number(text: &str) -> bool {
    const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];
    let text = text.strip_prefix(CURRENCIES).unwrap_or(text);
    let text = text.strip_suffix('%').or(text.strip_suffix(CURRENCIES)).unwrap_or(text).trim_end();
    text.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && text.replace([',', '.'], "").parse::<f64>().is_ok()
        && text.contains(|c: char| c.is_ascii_digit())
}
