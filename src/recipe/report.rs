//! The forms in which findings are shown: to a person, and to the tools of a CI system.

use std::fmt::Write;

use serde_json::{Value, json};

use super::{Finding, Recipe, Severity};
use crate::html::report::{Location, printable};

/// How many lines of each side of a fix are shown to a person, and how many characters of each.
const MOST_LINES: usize = 12;
const MOST_CHARACTERS: usize = 240;

impl Finding {
    /// `file:line:column: severity: message [rule]`, over the line and then the fix. No character in it
    /// can command a terminal.
    pub fn to_text(&self, file: &str) -> String {
        let Finding { start, severity, message, rule, excerpt, .. } = self;
        let mut text = printable(&format!("{file}:{start}: {severity}: {message} [{rule}]"));
        let _ = write!(text, "\n{excerpt}");
        for (sign, side) in self.fix.iter().flat_map(|fix| [('-', &fix.old), ('+', &fix.new)]) {
            let mut lines = side.lines();
            for line in lines.by_ref().take(MOST_LINES) {
                let shown: String = line.chars().take(MOST_CHARACTERS).collect();
                let _ = write!(
                    text,
                    "\n  {sign} {}{}",
                    printable(&shown),
                    if shown.len() < line.len() { "…" } else { "" }
                );
            }
            text.extend(lines.next().map(|_| format!("\n  {sign} …")));
        }
        text
    }

    /// One line of JSON, with `file` and the `excerpt` of its line added.
    pub fn to_json(&self, file: &str) -> String {
        #[derive(serde::Serialize)]
        struct Record<'a> {
            file: &'a str,
            #[serde(flatten)]
            finding: &'a Finding,
            excerpt: &'a str,
        }
        serde_json::to_string(&Record { file, finding: self, excerpt: self.excerpt.text() })
            .unwrap_or_default()
    }

    /// The workflow command that makes GitHub Actions show it on its line.
    pub fn to_github(&self, file: &str) -> String {
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let level = if self.severity == Severity::Note {
            "notice".into()
        } else {
            self.severity.to_string()
        };
        let (start, end) = (self.start, self.end);
        let end_column = if start.line == end.line {
            format!(",endColumn={}", end.column)
        } else {
            String::new()
        };
        format!(
            "::{level} file={},line={},col={},endLine={}{end_column},title={}::{}",
            property(file.strip_prefix("./").unwrap_or(file)),
            start.line,
            start.column,
            end.line,
            property(&self.rule),
            data(&self.message)
        )
    }
}

impl Recipe {
    /// A SARIF 2.1.0 log of this recipe's `findings`, each with its file. `is_complete` is false if some
    /// file could not be checked.
    pub fn to_sarif<'f>(
        &self,
        findings: impl IntoIterator<Item = (&'f str, &'f Finding)>,
        is_complete: bool,
    ) -> String {
        // Two rules may look for the same thing, and an id must be unique.
        let id = |index: usize| {
            let label = self.rules.get(index).map_or("", |rule| rule.label());
            let is_repeated = self.rules.iter().take(index).any(|other| other.label() == label);
            if is_repeated { format!("{label} ({})", index + 1) } else { label.into() }
        };
        let rules = self.rules.iter().enumerate().map(|(index, rule)| {
            json!({"id": id(index), "defaultConfiguration": {"level": rule.severity}})
        });
        let results = findings.into_iter().map(|(file, finding)| {
            let artifact = json!({"uri": uri(file)});
            let place = json!({"artifactLocation": artifact, "region": region(finding.start, finding.end)});
            let mut result = json!({
                "ruleId": id(finding.rule_index),
                "ruleIndex": finding.rule_index,
                "level": finding.severity,
                "message": {"text": finding.message},
                "locations": [{"physicalLocation": place}],
            });
            if let Some(fix) = &finding.fix {
                let replacement = json!({"deletedRegion": region(fix.start, fix.end), "insertedContent": {"text": fix.new}});
                result["fixes"] = json!([{"artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]}]);
            }
            result
        });
        let driver = json!({"name": "coppice", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules)});
        let run = json!({
            "tool": {"driver": driver},
            "invocations": [{"executionSuccessful": is_complete}],
            "columnKind": "utf16CodeUnits",
            "results": Value::from_iter(results),
        });
        format!(
            "{:#}",
            json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
        )
    }
}

fn region(start: Location, end: Location) -> Value {
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

/// A path as a URI reference.
fn uri(file: &str) -> String {
    let bytes = file.strip_prefix("./").unwrap_or(file).bytes().map(|byte| match byte {
        b'\\' if cfg!(windows) => "/".into(),
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    });
    format!("{}{}", if file.starts_with('/') { "file://" } else { "" }, bytes.collect::<String>())
}
