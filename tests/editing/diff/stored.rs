//! The JSON form.

use coppice_html::diff::{DiffError, diff_with};
use coppice_html::{Diff, Html};

use crate::diff::ignoring;

/// Written by version 1 of the format. It must load for ever, and must never be regenerated.
const FROZEN: &str = include_str!("../../formats/diff-1.json");

fn versions() -> [Html; 2] {
    [
        "<h1 id=a>Title</h1><!--a--><p>one</p><p>two</p><b>bold</b><hr><img alt=x>",
        "<img alt=x>\n<h1 lang=en>Titel</h1><!--b--><p>one</p><p>two</p><i>bold</i><br>",
    ]
    .map(|source| Html::parse_standard(source).unwrap())
}

#[test]
fn the_frozen_sample_still_loads_and_is_written_the_same() {
    let [old, new] = versions();
    let loaded = Diff::from_json(FROZEN).unwrap();
    assert_eq!(loaded.apply(&old).as_ref(), Ok(&new));
    assert_eq!(loaded.invert().apply(&new), Ok(old));
    assert_eq!(loaded.apply(&new), Err(DiffError::WrongBase));
    assert_eq!(loaded.to_json_with_ignored(), FROZEN.trim_end());
}

#[test]
fn serde_agrees_with_the_direct_calls() {
    let [old, new] = versions();
    let changes = diff_with(&old, &new, &ignoring("w"));
    let value = serde_json::to_value(&changes).unwrap();
    assert_eq!(serde_json::to_string(&changes).unwrap(), changes.to_json());
    assert_eq!(
        Diff::from_json(&format!("\u{FEFF}{value:#}")).unwrap().to_json(),
        changes.to_json()
    );
    assert_eq!(serde_json::from_value::<Diff>(value).unwrap().len(), changes.len());
}

#[test]
fn what_was_ignored_is_stored_only_on_request() {
    let [old, new] = ["<!--old secret--><p>a", "<!--new secret--><p>b"].map(Html::parse);
    let changes = diff_with(&old, &new, &ignoring("c"));
    assert!(!changes.to_json().contains("secret"));
    let error = Diff::from_json(&changes.to_json()).unwrap().apply(&old).unwrap_err();
    assert!(error.to_string().contains("ignored"), "{error}");
    assert_eq!(Diff::from_json(&changes.to_json_with_ignored()).unwrap().apply(&old), Ok(new));
}

#[test]
fn faults_are_named() {
    let [old, _] = versions();
    for (from, to, message) in [
        (
            r#""version":1"#,
            r#""version":2,"more":0"#,
            "the diff is in version 2 of the format, and only version 1 can be read",
        ),
        ("coppice-diff", "other", r#"invalid diff: the format is not "coppice-diff""#),
        (r#""count":1,"#, "", "invalid diff: changes[0]: `count` is missing"),
        (r#""count":1,"#, r#""count":4000000000,"#, "invalid diff: it moves too many nodes"),
        ("[0,1,6]", "[0,1,60]", "invalid diff: there is no place /0/1/60"),
        ("Titel", "Title", "invalid diff: its changes do not lead to its new tree"),
    ] {
        let result =
            Diff::from_json(&FROZEN.replacen(from, to, 1)).and_then(|changes| changes.apply(&old));
        assert_eq!(result.unwrap_err().to_string().split(';').next(), Some(message));
    }
}

#[test]
fn an_altered_diff_gives_the_right_version_or_an_error() {
    let [old, new] = versions();
    for at in 0..FROZEN.len() {
        for text in ["", "0", "1", "3", "18446744073709551615"] {
            let Ok(changes) =
                Diff::from_json(&format!("{}{text}{}", &FROZEN[..at], &FROZEN[at + 1..]))
            else {
                continue;
            };
            assert!(!changes.to_string().is_empty());
            assert!(changes.apply(&old).ok().is_none_or(|result| result == new));
            assert!(changes.invert().apply(&new).ok().is_none_or(|result| result == old));
        }
    }
}
