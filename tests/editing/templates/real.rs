//! Edits of real templates, judged by their own engines. `.ci/install-templates` installs both, into
//! the folder that `COPPICE_TEMPLATES` names. Run with `--nocapture` for the figures.
//!
//! Each script in `engines/` reads a JSON list of sources. For each, it writes `null` if the engine
//! refuses it, and otherwise the list of the pieces of code that the engine found in it.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use coppice_html::{Edit, Html, Node, Syntax};

/// An edit, with the way to take its marks out of the result again.
struct Job {
    name: &'static str,
    selector: &'static str,
    edit: fn(&Node) -> Edit,
    undo: fn(&str) -> String,
}

const JOBS: [Job; 4] = [
    Job {
        name: "attribute",
        selector: "a, img, input, button, div, span, li, td, option",
        edit: |_| Edit::set_attribute("data-marked", "1"),
        undo: |source| without(source, &[r#"data-marked="1""#, "data-marked='1'"]),
    },
    Job {
        name: "class",
        selector: "a, img, input, button, div, span, li, td, option",
        edit: |_| Edit::add_class("marked-class"),
        undo: |source| {
            without(source, &[r#"class="marked-class""#, "class='marked-class'", "marked-class"])
        },
    },
    Job {
        name: "rename",
        selector: "a, b, strong, em, h1, h2, h3, button, label",
        edit: |element| Edit::rename(format!("marked-{}", element.name().unwrap())),
        undo: |source| source.replace("<marked-", "<").replace("</marked-", "</"),
    },
    Job {
        name: "wrap",
        selector: "table, img, input, select, textarea, a",
        edit: |_| Edit::wrap(Node::element("marked-wrapper")),
        undo: |source| without(source, &["<marked-wrapper>", "</marked-wrapper>"]),
    },
];

fn without(source: &str, marks: &[&str]) -> String {
    marks.iter().fold(source.to_owned(), |source, mark| source.replace(mark, ""))
}

/// Whether `restored` is `source`, but for the space before a new attribute or class, and the
/// quotes that a longer value needs.
fn only_adds_separators(source: &str, restored: &str) -> bool {
    let mut old = source.bytes().peekable();
    restored.bytes().all(|byte| old.next_if_eq(&byte).is_some() || b" \t\r\n\"".contains(&byte))
        && old.next().is_none()
}

/// `written` without the code that the new class needs in a tag with branches or a spread.
fn without_new_code(written: &str) -> String {
    let branches = ["{% else %}", "<% else %>", "<?php else: ?>", "<?php } else { ?>"];
    let branches = branches.map(|tag| format!(r#"{tag} class="marked-class" "#));
    let marks = branches.iter().map(String::as_str).chain(["class:marked-class={true}"]);
    without(written, &marks.collect::<Vec<_>>())
}

/// Whether `written` is `source` with wrappers, onto which Vue's `v-if` and the like have moved.
fn only_moves_attributes(source: &str, written: &str) -> bool {
    let sorted = |text: &str| {
        let mut bytes: Vec<u8> = text.bytes().filter(|it| !it.is_ascii_whitespace()).collect();
        bytes.sort_unstable();
        bytes
    };
    let wrappers =
        "<marked-wrapper></marked-wrapper>".repeat(written.matches("<marked-wrapper").count());
    sorted(written) == sorted(&format!("{source}{wrappers}"))
}

fn root() -> PathBuf {
    std::env::var_os("COPPICE_TEMPLATES")
        .expect("COPPICE_TEMPLATES names the folder of templates")
        .into()
}

fn files(folder: &Path, extension: &str, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (path, kind) = (entry.path(), entry.file_type().unwrap());
        if kind.is_dir() {
            files(&path, extension, found);
        } else if kind.is_file() && path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
}

/// What the engine finds in each of `sources`.
pub fn read_with(engine: &[&str], sources: &[&str]) -> Vec<Option<Vec<String>>> {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(&serde_json::to_vec(sources).unwrap()).unwrap();
    input.rewind().unwrap();
    let script = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/editing/templates/engines")
        .join(engine[1]);
    let mut command = Command::new(engine[0]);
    command
        .arg(script)
        .args(&engine[2..])
        .current_dir(root())
        .stdin(input)
        .stderr(Stdio::inherit());
    serde_json::from_slice(&command.output().expect(engine[0]).stdout).unwrap()
}

fn check(folder: &str, extension: &str, syntax: Syntax, engine: &[&str]) {
    let mut paths = Vec::new();
    files(&root().join(folder), extension, &mut paths);
    paths.sort();
    let sources: Vec<String> =
        paths.iter().map(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).into()).collect();
    let before = read_with(engine, &sources.iter().map(String::as_str).collect::<Vec<_>>());
    let parsed = before.iter().flatten().count();
    println!("{folder}: {} files, of which the engine parses {parsed}", paths.len());
    assert!(parsed >= 20 && parsed * 10 >= paths.len() * 8);

    let (mut faults, mut all_refused) = (Vec::new(), 0);
    for job in JOBS {
        let (mut edited, mut refused) = (Vec::new(), 0);
        for (at, source) in sources.iter().enumerate() {
            let page = Html::parse_with(source, syntax);
            let written = page.rewrite(job.selector, job.edit).map_err(|error| error.to_string());
            match written.and_then(|page| crate::templates::edits::written(&page)) {
                Ok(written) if written == *source => {}
                Ok(written) => edited.push((at, written)),
                Err(error) => {
                    println!("  refused {}: {}: {error}", job.name, paths[at].display());
                    refused += 1;
                }
            }
        }
        let plainer: Vec<_> = edited.iter().map(|(_, it)| without_new_code(it)).collect();
        let differing =
            edited.iter().map(|(_, it)| it).zip(&plainer).filter(|(whole, plain)| whole != plain);
        let all: Vec<_> =
            plainer.iter().chain(differing.map(|it| it.0)).map(String::as_str).collect();
        let mut after = read_with(engine, &all);
        assert!(
            after.split_off(plainer.len()).iter().all(Option::is_some),
            "new code does not parse"
        );
        for (((at, _), written), after) in edited.iter().zip(&plainer).zip(after) {
            let keeps_bytes = only_adds_separators(&sources[*at], &(job.undo)(written))
                || (syntax == Syntax::Vue && only_moves_attributes(&sources[*at], written));
            let fault = if !keeps_bytes {
                "other bytes changed"
            } else if before[*at].is_some() && after != before[*at] {
                if after.is_none() { "it no longer parses" } else { "its code changed" }
            } else {
                continue;
            };
            faults.push(format!("{}: {}: {fault}", job.name, paths[*at].display()));
        }
        println!("{folder}: {}: {} edited, {refused} refused", job.name, edited.len());
        assert!(!edited.is_empty());
        all_refused += refused;
    }
    assert!(all_refused * 100 <= JOBS.len() * paths.len() * 3, "{all_refused} refused");
    assert!(faults.is_empty(), "{faults:#?}");
}

macro_rules! packages {
    ($($name:ident: $folder:literal, $extension:literal, $syntax:ident, $engine:expr;)*) => {$(
        #[test]
        #[ignore = "needs the packages and engines of .ci/install-templates"]
        fn $name() {
            check($folder, $extension, Syntax::$syntax, &$engine);
        }
    )*};
}

packages! {
    django: "python/django/contrib", "html", Django, ["python3", "python.py", "django"];
    sphinx: "python/sphinx", "html", Jinja, ["python3", "python.py", "jinja"];
    flask_admin: "python/flask_admin/templates", "html", Jinja, ["python3", "python.py", "jinja"];
    wordpress: "debian/usr/share/wordpress", "php", Php, ["php", "php.php"];
    redmine: "debian/usr/share/redmine", "erb", Erb, ["ruby", "erb.rb"];
    carbon: "node_modules/carbon-components-svelte/src", "svelte", Svelte, ["node", "node.cjs", "svelte"];
    element_ui: "node_modules/element-ui/packages", "vue", Vue, ["node", "node.cjs", "vue"];
}
