//! Many files at once.

use std::io::Read;
use std::process::Stdio;

use crate::Site;

#[test]
fn folders_are_searched_in_order_of_name() {
    let site = Site::new(&[
        ("site/b.HTM", "b"),
        ("site/a/z.html", "a"),
        ("site/c.xhtml", "c"),
        ("site/._b.HTM", "metadata"),
        ("site/notes.txt", "notes"),
    ]);
    assert_eq!(
        site.feed("render --to text site/notes.txt - site", "in").ok(),
        "notes\nin\na\nb\nc\n"
    );
}

#[test]
fn output_keeps_its_order_however_long_each_page_takes() {
    let site = Site::new(&[]);
    let results = (0..100).map(|number| {
        // The first few give more output than a job may run ahead of the printer.
        let value = format!("{number} ").repeat(if number < 3 { 2_200_000 } else { 1 });
        site.write(&format!("{number:03}.html"), format!("<script>{value}</script>"));
        value + "\n"
    });
    let expected: String = results.collect();
    assert!(site.run("select script --to text --parser lenient .").ok() == expected);
}

#[test]
fn a_bad_file_does_not_stop_the_rest() {
    let site = Site::new(&[("a.html", "a"), ("c.html", "c"), ("empty/x.txt", "")]);
    site.write("b.html", "<i>".repeat(10_000));
    let run = site.run("render --to text a.html b.html absent.html empty c.html");
    let blamed: Vec<_> = run.err.lines().map(|line| line.split(": ").nth(1).unwrap()).collect();
    assert_eq!(blamed, ["b.html", "absent.html", "empty"]);
    assert_eq!((run.code, &*run.out), (2, "a\nc\n"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let site = Site::new(&[("big.html", &"text ".repeat(1 << 14))]);
    let mut command = site.command(&format!("render {}", "big.html ".repeat(50)));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
fn a_closed_pipe_never_turns_a_1_into_a_0() {
    let bad = "</i>".repeat(20_000);
    let site = Site::new(&[("good.html", "<!doctype html>"), ("bad.html", &bad)]);
    site.write("long.html", "<hr>".repeat(20_000));
    let late = format!("check --to json {} bad.html", "good.html ".repeat(100));
    for arguments in ["check bad.html", &late, "diff good.html long.html"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = site.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(1), &b""[..]), "{arguments}");
    }
}

#[test]
fn an_out_dir_inside_the_input_is_not_read_on_later_runs() {
    let site = Site::new(&[("site/a.html", "<P>1")]);
    for text in ["1", "2", "3"] {
        site.write("site/a.html", text);
        site.run("sanitize --out-dir ./site/out/ site").ok();
        assert_eq!(site.list("site/out"), [".written-by-coppice", "a.html"]);
        assert_eq!(site.read("site/out/a.html"), text);
    }
}

#[test]
fn out_dir_mirrors_the_inputs() {
    let site = Site::new(&[("site/a.htm", "a"), ("site/d/a.html", "d"), ("other/b.v2.html", "b")]);
    assert_eq!(site.run("render --to text --out-dir out/text site other/b.v2.html").ok(), "");
    assert_eq!(site.list("out/text"), ["a.txt", "b.v2.txt", "d"]);
    assert_eq!(site.read("out/text/d/a.txt"), "d\n");

    site.write("out/a.htm", "an earlier result");
    site.run("sanitize --out-dir out site").ok();
    assert_eq!(site.read("out/a.htm"), "a");
}

#[test]
fn no_result_overwrites_another() {
    let site =
        Site::new(&[("x/a.htm", "1"), ("x/a.html", "2"), ("y/a.html", "3"), ("y/b.html", "4")]);
    let run = site.run("render --to text --out-dir out x y");
    assert_eq!(run.err.matches("would overwrite").count(), 2);
    run.fails(&["a.htm", "a.txt"]);
    assert_eq!([site.read("out/a.txt"), site.read("out/b.txt")], ["1\n", "4\n"]);
}

#[test]
fn no_result_overwrites_an_input() {
    let site = Site::new(&[("site/a.html", "<P>1"), ("site/d/a.html", "<P>2")]);
    for folder in ["site", "./new/../site/", "site/d"] {
        site.run(&format!("render --out-dir {folder} site")).fails(&["overwrite the input"]);
        assert_eq!([site.read("site/a.html"), site.read("site/d/a.html")], ["<P>1", "<P>2"]);
    }
}

#[cfg(unix)]
#[test]
fn no_result_overwrites_an_input_through_a_link() {
    let site = Site::new(&[("site/a.html", "<P>1"), ("hard/keep", "")]);
    std::os::unix::fs::symlink("site", site.path("soft")).unwrap();
    std::fs::hard_link(site.path("site/a.html"), site.path("hard/a.html")).unwrap();
    site.run("render --out-dir soft site").fails(&["overwrite the input"]);
    site.run("render --out-dir hard site").ok();
    assert_eq!(site.read("site/a.html"), "<P>1");
}

#[test]
fn a_page_that_fails_leaves_no_file() {
    let site = Site::new(&[("deep.html", &"<i>".repeat(10_000))]);
    site.run("render --out-dir out deep.html").fails(&["deep.html"]);
    assert_eq!(site.list("out"), [""; 0]);
}
