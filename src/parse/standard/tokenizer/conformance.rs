//! html5lib's tokenizer suite. It lives here because it starts the tokenizer in states that no
//! public call can.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{State, Tokenizer};
use crate::parse::standard::eager::{Token, push_tokens};
use crate::parse::standard::meter::Meter;

/// The suite predates processing instructions, and expects this error for every `<?`.
const RETIRED: &str = "unexpected-question-mark-instead-of-tag-name";

/// The tokens in the suite's form, and the ids of the errors. `end_tag_name` is the suite's
/// `lastStartTag`: the element whose end tag ends the text, when `state` is one of raw text.
fn tokenize(
    input: &str,
    state: State,
    end_tag_name: &'static str,
) -> (Vec<Value>, Vec<&'static str>) {
    let mut tokenizer = Tokenizer { state, end_tag_name, ..Tokenizer::new(input) };
    let mut meter = Meter::start(&Default::default(), None);
    let (mut tokens, mut errors) = (Vec::new(), Vec::new());
    while tokens.last() != Some(&Token::Eof) {
        let lexeme = tokenizer.next(false, &mut meter).unwrap();
        errors.extend(tokenizer.errors.iter().map(|error| error.id.as_str()));
        push_tokens(lexeme, &tokenizer, &mut tokens);
    }
    let mut output: Vec<Value> = Vec::new();
    for token in tokens {
        let row = match token {
            Token::Chars { value } => {
                let before = output.pop_if(|last| last[0] == "Character");
                json!([
                    "Character",
                    before.as_ref().map_or("", |last| last[1].as_str().unwrap()).to_owned()
                        + &value
                ])
            }
            Token::StartTag { name, attributes, self_closing } => {
                let attributes: Value =
                    attributes.into_iter().map(|own| (own.name, own.value)).collect();
                if self_closing {
                    json!(["StartTag", name, attributes, true])
                } else {
                    json!(["StartTag", name, attributes])
                }
            }
            Token::EndTag { name } => json!(["EndTag", name]),
            Token::Comment { value } => json!(["Comment", value]),
            Token::ProcessingInstruction { target, data } => {
                json!(["ProcessingInstruction", target, data])
            }
            Token::Doctype { name, public_id, system_id, force_quirks } => {
                json!(["DOCTYPE", name, public_id, system_id, !force_quirks])
            }
            Token::Eof => break,
        };
        output.push(row);
    }
    (output, errors)
}

/// Decodes `\uXXXX` once more in every string; `None` if that gives a lone surrogate.
fn unescaped(value: &Value) -> Option<Value> {
    serde_json::from_str(&value.to_string().replace(r"\\u", r"\u")).ok()
}

fn expectation(case: &Value) -> (Vec<Value>, Vec<&str>) {
    let errors = case["errors"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|error| error["code"].as_str().unwrap());
    let (output, mut errors) =
        (case["output"].as_array().unwrap().clone(), errors.collect::<Vec<_>>());
    let Some(retired) = errors.iter().position(|&id| id == RETIRED) else {
        return (output, errors);
    };
    match &case["input"].as_str().unwrap()["<?".len()..] {
        "namespace>" => (vec![json!(["ProcessingInstruction", "namespace", ""])], vec![]),
        "foo-->" => (vec![json!(["ProcessingInstruction", "foo--", ""])], vec![]),
        rest if rest.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            (vec![], vec!["eof-in-processing-instruction"])
        }
        rest => {
            errors[retired] = "invalid-first-character-of-processing-instruction-target";
            // The old error came from the `?`. The new one comes from the next character, whose
            // own error is raised first, as soon as it is read.
            if rest.starts_with(char::is_control)
                && errors.get(1) == Some(&"control-character-in-input-stream")
            {
                errors.swap(0, 1);
            }
            (output, errors)
        }
    }
}

#[test]
#[ignore = "needs the html5lib suites under COPPICE_TEST_DATA"]
fn the_tokenizer_suite_passes() {
    let root = std::env::var_os("COPPICE_TEST_DATA")
        .expect("COPPICE_TEST_DATA names the folder of test data");
    let files = fs::read_dir(Path::new(&root).join("conformance/tokenizer"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let (mut count, mut failures) = (0, Vec::new());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "test")) {
        let suite: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        let cases = suite["tests"].as_array().unwrap().iter();
        for case in cases.filter_map(|case| {
            if case["doubleEscaped"] == true { unescaped(case) } else { Some(case.clone()) }
        }) {
            count += 1;
            let end_tag_name: &str =
                case["lastStartTag"].as_str().unwrap_or_default().to_owned().leak();
            for state in case["initialStates"].as_array().unwrap_or(&vec![json!("Data state")]) {
                let state = match state.as_str().unwrap() {
                    "Data state" => State::Data,
                    "RCDATA state" => State::Rcdata,
                    "RAWTEXT state" => State::Rawtext,
                    "Script data state" => State::ScriptData,
                    "PLAINTEXT state" => State::Plaintext,
                    "CDATA section state" => State::CdataSection,
                    other => panic!("unknown state {other}"),
                };
                let found = tokenize(case["input"].as_str().unwrap(), state, end_tag_name);
                if found != expectation(&case) {
                    failures.push(format!(
                        "{} in {state:?}: {found:?}, not {:?}",
                        case["input"],
                        expectation(&case)
                    ));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
    assert_eq!(count, 6802);
}
