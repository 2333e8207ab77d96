//! The public suites and the recorded cases. The tokenizer's suite is beside the tokenizer.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;

use coppice_html::standard::{self, FragmentContext, ParseOptions, Parsed, ScriptingMode};
use coppice_html::syntax::Namespace;
use coppice_html::{Category, Node};
use serde_json::{Value, json};

use crate::standard_parser::{named_errors, spanned};
use crate::support;

/// The name and the bytes of each `.dat` file in a folder of the suites.
fn files(folder: &str) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(support::data("conformance").join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let suites = paths.filter(|path| path.extension().is_some_and(|extension| extension == "dat"));
    suites
        .map(|path| (path.file_name().unwrap().display().to_string(), fs::read(&path).unwrap()))
        .collect()
}

/// Writes the children of `parent` in the suite's format.
fn dump(parent: &Node, depth: usize, out: &mut String) {
    for node in parent.children() {
        let line = match node.category() {
            Category::Element => match node.namespace().unwrap() {
                Namespace::Svg => format!("<svg {}>", node.name().unwrap()),
                Namespace::MathMl => format!("<math {}>", node.name().unwrap()),
                _ => format!("<{}>", node.name().unwrap()),
            },
            Category::Text => format!("\"{}\"", node.as_text().unwrap()),
            Category::Comment => format!("<!-- {} -->", node.as_comment().unwrap()),
            Category::ProcessingInstruction => {
                let instruction = node.as_processing_instruction().unwrap();
                format!("<?{} {}?>", instruction.target(), instruction.data())
            }
            Category::Doctype => {
                let doctype = node.as_doctype().unwrap();
                match [doctype.public_id(), doctype.system_id()].map(Option::unwrap_or_default) {
                    ["", ""] => format!("<!DOCTYPE {}>", doctype.name()),
                    [public, system] => {
                        format!("<!DOCTYPE {} \"{public}\" \"{system}\">", doctype.name())
                    }
                }
            }
            _ => "content".into(),
        };
        writeln!(out, "| {}{line}", "  ".repeat(depth)).unwrap();
        let printed = |attribute: coppice_html::tree::Attribute<'_>| match attribute.namespace() {
            Some(_) => {
                format!("{} {}", attribute.prefix().unwrap_or("xmlns"), attribute.local_name())
            }
            None => attribute.name().into(),
        };
        let mut attributes: Vec<_> =
            node.attributes().map(|own| (printed(own), own.value().unwrap())).collect();
        attributes.sort_by_key(|(name, _)| name.encode_utf16().collect::<Vec<_>>());
        for (name, value) in attributes {
            writeln!(out, "| {}{name}=\"{value}\"", "  ".repeat(depth + 1)).unwrap();
        }
        dump(node, depth + 1, out);
    }
}

/// The lines of each section of a case, by heading.
fn sections(case: &str) -> HashMap<&str, Vec<&str>> {
    const HEADINGS: [&str; 6] =
        ["#errors", "#new-errors", "#document-fragment", "#script-on", "#script-off", "#document"];
    let (mut sections, mut heading) = (HashMap::from([("#data", vec![])]), "#data");
    for line in case.split('\n') {
        if HEADINGS.contains(&line) && heading != "#document" {
            heading = line;
            sections.insert(heading, vec![]);
        } else {
            sections.get_mut(heading).unwrap().push(line);
        }
    }
    sections
}

/// The named errors of the cases that still list one from before processing instructions.
fn corrected_errors(file: &str, number: usize) -> Option<Vec<&'static str>> {
    Some(match (file, number) {
        ("comments01.dat", 12..=14) => vec!["disallowed-processing-instruction-target"],
        ("html5test-com.dat", 12) | ("tests1.dat", 44 | 47) => vec![],
        ("tests1.dat", 40) => vec!["eof-in-processing-instruction"],
        ("tests1.dat", 41) => vec!["invalid-first-character-of-processing-instruction-target"],
        _ => return None,
    })
}

fn parse_case(input: &str, context: Option<&str>, mode: ScriptingMode) -> Parsed {
    let options = ParseOptions::default().scripting_mode(mode);
    let context = match context.map(|context| context.split_once(' ').ok_or(context)) {
        None => return Parsed::clone(&standard::parse(input, &options).unwrap()),
        Some(Ok(("svg", name))) => FragmentContext::new(Namespace::Svg, name),
        Some(Ok((_, name))) => FragmentContext::new(Namespace::MathMl, name),
        Some(Err(name)) => FragmentContext::html(name),
    };
    Parsed::clone(&standard::parse_fragment(input, &context, &options).unwrap())
}

#[test]
#[ignore = "needs the html5lib suites under COPPICE_TEST_DATA"]
fn the_tree_construction_suite_passes() {
    let (mut count, mut failures) = (0, Vec::new());
    for (file, bytes) in files("tree-construction") {
        let text = String::from_utf8(bytes).unwrap();
        for (case, number) in text
            .strip_prefix("#data\n")
            .unwrap()
            .trim_end_matches('\n')
            .split("\n\n#data\n")
            .zip(1..)
        {
            count += 1;
            let sections = sections(case);
            let input = sections["#data"].join("\n");
            let listed = sections
                .get("#new-errors")
                .into_iter()
                .flatten()
                .map(|line| line.rsplit(' ').next().unwrap());
            let errors = corrected_errors(&file, number).unwrap_or_else(|| listed.collect());
            let modes =
                [(ScriptingMode::Inert, "#script-off"), (ScriptingMode::Disabled, "#script-on")];
            for (mode, _) in
                modes.into_iter().filter(|(_, excluded)| !sections.contains_key(excluded))
            {
                let parsed = parse_case(
                    &input,
                    sections.get("#document-fragment").map(|lines| lines[0]),
                    mode,
                );
                let mut tree = String::new();
                dump(parsed.tree(), 0, &mut tree);
                if tree.trim_end_matches('\n') != sections["#document"].join("\n") {
                    failures.push(format!("{file} {number}: {input:?} gave\n{tree}"));
                }
                if file != "processing-instructions.dat" && named_errors(&parsed) != errors {
                    failures.push(format!(
                        "{file} {number}: {input:?} gave {:?}, not {errors:?}",
                        named_errors(&parsed)
                    ));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
    assert_eq!(count, 1916);
}

#[test]
#[ignore = "needs the html5lib suites under COPPICE_TEST_DATA"]
fn the_encoding_suite_passes() {
    let mut count = 0;
    for (file, bytes) in files("encoding") {
        let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
        while lines.any(|line| line == b"#data\n") {
            count += 1;
            let data: Vec<u8> = lines
                .by_ref()
                .take_while(|&line| line != b"#encoding\n")
                .flatten()
                .copied()
                .collect();
            let expected =
                String::from_utf8_lossy(lines.next().unwrap()).trim().to_ascii_lowercase();
            let options = ParseOptions::default();
            for parsed in [
                standard::parse_bytes(&data, &options),
                standard::parse_stream(&data[..], &options),
            ] {
                let name = parsed.unwrap().metadata().encoding.name().unwrap();
                assert_eq!(name, expected, "{file}: {}", String::from_utf8_lossy(&data));
            }
        }
    }
    assert_eq!(count, 82);
}

#[test]
#[ignore = "needs the recorded cases under COPPICE_TEST_DATA"]
fn recorded_spans_and_errors_match() {
    for case in support::cases("standard.jsonl") {
        let parsed = spanned(case["html"].as_str().unwrap());
        let span = |node| {
            parsed
                .span(node)
                .map_or(Value::Null, |span| json!([span.utf16().start, span.utf16().end]))
        };
        let spans: Value = parsed
            .html()
            .walk()
            .filter(|node| node.category() != Category::Document)
            .map(span)
            .collect();
        assert_eq!(spans, case["spans"], "{}", case["html"]);
        assert_eq!(json!(named_errors(&parsed)), case["errors"], "{}", case["html"]);
    }
}
