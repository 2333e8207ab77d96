//! `coppice compare`, with small shell programs.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::{Run, Site};

fn site(program: &str) -> Site {
    Site::new(&[
        ("new.sh", program),
        ("in/a.html", "<h1>Tea</h1><hr><p>Pour <em>slowly</em>"),
        ("in/b.html", "<P>Wait<hr>"),
        ("in/c.html", "<p>$(touch pwned) `touch pwned`"),
    ])
}

const COMPARE: &str = "compare --old cat --new sh␣new.sh";

/// The key, the number of pages and the example of each group.
fn groups(run: &Run) -> Vec<(String, u64, String)> {
    let report: Value = serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}"));
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let row = |group: &Value| {
        (text(&group["key"]), group["pages"].as_u64().unwrap(), text(&group["input"]))
    };
    report["groups"].as_array().unwrap().iter().map(row).collect()
}

fn is_running(id: &str) -> bool {
    let state = std::fs::read_to_string(format!("/proc/{id}/stat"));
    state.is_ok_and(|state| !state.contains(") Z "))
}

#[test]
fn groups_come_commonest_first_in_each_format() {
    let site = site("sed 's/<hr>//; s/em>/i>/g; s/<P>/<p>/'");
    let run = site.run(&format!("{COMPARE} in"));
    let expected = "\
2 pages: <hr> is dropped
      key: element-dropped hr
    pages: in/a.html, in/b.html
    input: <hr>
      old: <hr>
      new:
   change: body: `<hr>` -> nothing
           in/a.html, line 1 of the old: body > hr (and 1 more page)

1 page: <em> becomes <i>
      key: element-renamed em i
    pages: in/a.html
    input: <em>
      old: <em>
      new: <i>
   change: em: `<em>` -> `<i>`
           in/a.html, line 1 of the new: body > p > i

Differences on 2 of 3 pages, in 2 groups.
";
    assert_eq!((run.code, &*run.out, &*run.err), (1, expected, ""));
    let report: Value =
        serde_json::from_str(&site.run(&format!("{COMPARE} --to json in")).out).unwrap();
    let second = &report["groups"][1];
    assert_eq!(
        json!([second["pages"], second["input"], second["old"], second["new"]]),
        json!([1, "<em>", "<em>", "<i>"])
    );
    let html = site.run(&format!("{COMPARE} --to html in")).out;
    assert!(html.contains("&lt;<del>em</del><ins>i</ins>&gt;") && !html.contains("<hr>"), "{html}");
    assert_eq!(site.list("."), ["in", "new.sh"]);
}

#[test]
fn only_new_groups_fail_once_others_are_accepted() {
    let site = site("sed 's/<hr>//'");
    let check = format!("{COMPARE} --accept known.txt --to json in");
    site.run(&check).fails(&["known.txt", "--update-accept"]);
    site.run(&format!("{check} --update-accept")).ok();
    assert!(site.read("known.txt").ends_with("\nelement-dropped hr\n  body: `<hr>` -> nothing\n"));
    assert_eq!(site.run(&check).code, 0);
    site.write("new.sh", "sed 's/<hr>//; s/em>/i>/g'");
    let run = site.run(&check);
    assert_eq!(
        (run.code, groups(&run)),
        (1, vec![("element-renamed em i".into(), 1, "<em>".into())])
    );
}

#[test]
fn it_takes_the_ignore_rules_of_diff() {
    let site = site("sed 's/<hr>/ <!--x-->/; s/<p>/<p nonce=1>/'");
    let run = site
        .run(&format!("{COMPARE} --ignore whitespace,comments --ignore-attr nonce --to json in"));
    assert_eq!(groups(&run), [("element-dropped hr".into(), 2, "<hr>".into())]);
}

#[test]
fn each_manner_of_failing_is_a_group_and_leaves_no_process() {
    let site = site(
        "page=$(cat); sleep 600 & echo $! >> started
         case $page in *T*) echo 'KeyError: 1' >&2; exit 3;; *W*) sleep 600;; *'$'*) yes;; esac
         printf %s \"$page\"",
    );
    let run = site.run(&format!("{COMPARE} --timeout 2 --max-output 9999 --to json in"));
    let found: Vec<_> =
        groups(&run).into_iter().map(|(key, _, input)| format!("{key}: {input}")).collect();
    assert_eq!(
        found,
        [
            "new-fails crash with KeyError: T",
            "new-fails endless output: $",
            "new-fails time-out: W"
        ]
    );
    assert!(!site.read("started").lines().any(is_running));
}

#[test]
fn an_interrupt_kills_the_programs() {
    let site = site("sleep 600 & echo $! > started; wait");
    site.write("started", "");
    let mut child = site.command(&format!("{COMPARE} in/a.html")).spawn().unwrap();
    let wait_until = |is_so: &dyn Fn() -> bool| {
        let start = Instant::now();
        while !is_so() {
            assert!(start.elapsed() < Duration::from_secs(60));
            std::thread::sleep(Duration::from_millis(10));
        }
    };
    wait_until(&|| site.read("started").ends_with('\n'));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(!child.wait().unwrap().success());
    wait_until(&|| !is_running(site.read("started").trim()));
}

#[test]
fn a_long_lived_program_starts_once_and_sees_no_input_twice() {
    let site = site(
        "echo >> starts
         while read -r line; do printf '%s\\n' \"$line\" | tee -a seen | sed 's/<hr>//; s/em>/i>/g'; done",
    );
    let mut command = site.command(&format!("{COMPARE} --long-lived --to json in in"));
    assert_eq!(command.env("RAYON_NUM_THREADS", "1").output().unwrap().status.code(), Some(1));
    let seen = site.read("seen");
    let distinct: std::collections::HashSet<_> = seen.lines().collect();
    assert!(distinct.len() > 10 && distinct.len() == seen.lines().count(), "{seen}");
    assert_eq!(site.read("starts"), "\n");

    site.write("new.sh", r#"while read -r line; do echo '{"error": "TypeError: no"}'; done"#);
    assert_eq!(
        groups(&site.run(&format!("{COMPARE} --long-lived --to json in")))[0].0,
        "new-fails error with TypeError"
    );
    site.write("new.sh", "while read -r line; do echo ready; done");
    assert_eq!(
        groups(&site.run(&format!("{COMPARE} --long-lived --to json in")))[0].0,
        "new-fails bad reply"
    );
}

#[test]
fn one_program_is_held_to_a_law_on_generated_pages() {
    let site = site("sed 's/<br>/<br><br>/g'");
    let run = site.run("compare --new sh␣new.sh --cases 30 --to json");
    assert_eq!(
        (run.code, &groups(&run)[0].0, &groups(&run)[0].2),
        (1, &"element-added br".into(), &"<br>".into())
    );
    assert_eq!(
        site.run("compare --new sh␣new.sh --law keeps-text in").ok(),
        "No difference on 3 pages.\n"
    );
}

#[test]
fn programs_that_never_run_are_an_error() {
    let site = site("exit 1");
    site.run("compare --old cat --new no-such-program in")
        .fails(&["no-such-program", "every page"]);
    site.run("compare --old false --new false in").fails(&["nothing was compared"]);
    site.run("compare --old cat --new cat --law idempotent in").fails(&["one program"]);
    site.run("compare in").fails(&["--old"]);
}

#[test]
#[ignore = "needs Node, and Python with bleach and nh3"]
fn the_manuals_long_lived_programs_work() {
    let site = site("");
    site.write("link.html", "<p>See <a href=/a>this</a><hr>");
    let run = |old: &str, new: &str| {
        let mut command = site.command("compare --long-lived --timeout 60 --to json link.html");
        command.args(["--old", old, "--new", new]);
        command.env("DIR", concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples/programs"));
        let report: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
        report["groups"]
            .as_array()
            .unwrap()
            .iter()
            .map(|group| group["key"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        run(r#"python3 "$DIR/with_bleach.py""#, r#"python3 "$DIR/with_nh3.py""#),
        ["attribute-added rel", "element-added hr", "element-added p"]
    );
    assert_eq!(run("cat", r#"node "$DIR/no_rules.mjs""#), ["element-dropped hr"]);
}

#[test]
fn the_old_program_is_run_again_to_find_what_it_does_not_repeat() {
    let site =
        site("echo >> runs; echo \"<script nonce=n$(wc -l < runs | tr -d ' ')></script>\"; cat");
    let run = site.run("compare --old sh␣new.sh --new sh␣new.sh in/a.html");
    assert!(run.ok().contains("script@nonce on 1 page"));
}

#[test]
fn a_generated_page_is_printed_by_its_number() {
    let site = site("tee seen");
    site.run("compare --old cat --new sh␣new.sh --cases 1 --seed 7").ok();
    assert_eq!(site.run("compare --print-case 0 --seed 7").ok(), site.read("seen"));
}
