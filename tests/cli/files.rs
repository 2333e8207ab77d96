//! What a file keeps when it is replaced, and what `patch` makes of a dry run.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::Site;

const EDIT: &str = "edit p --set-attr id=b";

#[test]
fn a_read_only_file_is_refused() {
    let site = Site::new(&[("a.html", "<p>"), ("out/a.html", "old")]);
    for name in ["a.html", "out/a.html"] {
        fs::set_permissions(site.path(name), Permissions::from_mode(0o444)).unwrap();
    }
    site.run(&format!("{EDIT} --in-place a.html")).fails(&["a.html", "read-only"]);
    site.run("render --out-dir out a.html").fails(&["out/a.html", "read-only"]);
    assert_eq!([site.read("a.html"), site.read("out/a.html")], ["<p>", "old"]);
    assert_eq!(site.list("out"), ["a.html"]);
}

#[test]
fn an_earlier_result_keeps_its_permissions() {
    let site = Site::new(&[("a.html", "new"), ("out/a.html", "old")]);
    fs::set_permissions(site.path("out/a.html"), Permissions::from_mode(0o600)).unwrap();
    site.run("sanitize --out-dir out a.html").ok();
    assert_eq!(site.read("out/a.html"), "new");
    assert_eq!(fs::metadata(site.path("out/a.html")).unwrap().mode() & 0o777, 0o600);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a temporary folder with extended attributes and access control lists"]
fn extended_attributes_and_access_lists_are_kept_and_not_gained() {
    const ACCESS: &str = "system.posix_acl_access";
    // The owner and user 1234 may read and write. The group may not, though the mask allows it.
    let entries: [(u16, u16, u32); 5] =
        [(1, 6, u32::MAX), (2, 6, 1234), (4, 0, u32::MAX), (16, 6, u32::MAX), (32, 0, u32::MAX)];
    let mut list = 2u32.to_le_bytes().to_vec();
    for (tag, rights, id) in entries {
        list.extend([&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat());
    }
    let site = Site::new(&[("listed.html", "<p>"), ("plain.html", "<p>")]);
    xattr::set(site.path("listed.html"), ACCESS, &list).unwrap();
    xattr::set(site.path("listed.html"), "user.origin", b"here").unwrap();
    xattr::set(site.path("."), "system.posix_acl_default", &list).unwrap();

    site.run(&format!("{EDIT} --in-place .")).ok();
    let get = |file, name| xattr::get(site.path(file), name).unwrap();
    assert_eq!(site.read("listed.html"), "<p id=\"b\">");
    assert_eq!(get("listed.html", ACCESS), Some(list));
    assert_eq!(get("listed.html", "user.origin"), Some(b"here".into()));
    assert_eq!(get("plain.html", ACCESS), None);
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupt_or_a_hang_up_leaves_only_whole_results() {
    [1, 2, 15].into_iter().for_each(check_signal);
}

#[cfg(target_os = "linux")]
fn check_signal(signal: i32) {
    let site = Site::new(&[("out/0.html", "")]);
    let page = "<p>text</p>".repeat(2000);
    (0..40).for_each(|number| site.write(&format!("in/{number}.html"), &page));
    // Nobody writes to this pipe, so the run is still under way when the signal comes.
    assert!(Command::new("mkfifo").arg(site.path("last.html")).status().unwrap().success());
    let mut child = Command::new("env")
        // The tests may have been started with these signals ignored, as by `nohup`.
        .args(["--default-signal", env!("CARGO_BIN_EXE_coppice")])
        .args("sanitize --out-dir out in last.html".split(' '))
        .current_dir(site.path("."))
        .spawn()
        .unwrap();
    while site.read("out/0.html").is_empty() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(signal));
    for name in site.list("out") {
        assert!(name.ends_with(".html") && site.read(&format!("out/{name}")) == page, "{name}");
    }
}

#[test]
#[ignore = "needs GNU patch"]
fn patch_accepts_a_dry_run() {
    let pages = ["<p>\n", "<p>\r", "a\r<p>\rb", "<p>\r\n\r\n\r", "\u{FEFF}<p>é"];
    for name in ["a.html", "a b.html", " a.html", "a\t\"b\\\n.html", "é.html"] {
        for page in pages {
            let name = format!("site/{name}");
            let site = Site::new(&[(&name, page)]);
            site.write("changes", site.run(&format!("{EDIT} --dry-run site")).ok());
            let mut patch = Command::new("patch");
            patch.args(["-p0", "--batch", "--input", "changes"]).current_dir(site.path("."));
            assert!(patch.output().unwrap().status.success(), "{}", site.read("changes"));
            assert_eq!(site.read(&name), page.replace("<p>", "<p id=\"b\">"));
        }
    }
}

#[test]
fn of_two_runs_on_one_folder_neither_loses_an_edit_in_silence() {
    let site = Site::new(&[]);
    let names: Vec<_> = (0..60).map(|number| format!("in/{number}.html")).collect();
    names.iter().for_each(|name| site.write(name, "<p>text</p>".repeat(100)));
    let site = &site;
    std::thread::scope(|scope| {
        let runs = ["a", "b"].map(|class| {
            (
                class,
                scope
                    .spawn(move || site.run(&format!("edit p --set-attr {class}=1 --in-place in"))),
            )
        });
        for (class, run) in runs.map(|(class, run)| (class, run.join().unwrap())) {
            for name in &names {
                let is_refused = run.code == 2 && run.err.contains(name);
                assert_ne!(
                    site.read(name).contains(&format!("{class}=")),
                    is_refused,
                    "{name}: {run:?}"
                );
            }
        }
    });
}

#[test]
#[ignore = "needs git and patch"]
fn a_dry_run_applies_however_the_path_was_given() {
    let site = Site::new(&[]);
    let absolute = site.path("my site").display().to_string().replace(' ', "␣");
    for path in ["my␣site", "./my␣site/", "my␣site/../my␣site/é.html", ".", &absolute] {
        for tool in ["patch -s -p0 -i changes", "git apply -p0 changes"] {
            site.write("my site/é.html", b"<meta charset=latin1>\r\n<p>caf\xE9");
            site.write(
                "changes",
                site.run(&format!("edit p --add-class a --dry-run {path}")).bytes,
            );
            let tool = tool.replace("patch", "patch --binary");
            assert!(
                Command::new("sh")
                    .args(["-c", &tool])
                    .current_dir(site.path("."))
                    .status()
                    .unwrap()
                    .success()
            );
            let edited = std::fs::read(site.path("my site/é.html")).unwrap();
            assert_eq!(
                edited, b"<meta charset=latin1>\r\n<p class=\"a\">caf\xE9",
                "{path}: {tool}"
            );
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs `script`, to stand in for a terminal"]
fn no_escape_sequence_reaches_a_terminal() {
    let site = Site::new(&[("in/\x1b]0;name\x07.html", "<p>\x1b]0;text\x07 \u{9b}2J</i>")]);
    for arguments in
        ["select p --to text -n", "check", "edit p --remove --dry-run", "edit p --remove --check"]
    {
        let line = format!("'{}' {arguments} in", env!("CARGO_BIN_EXE_coppice"));
        let mut script = Command::new("script");
        script.args(["-qc", &line, "/dev/null"]).current_dir(site.path(".")).env("NO_COLOR", "1");
        let shown = String::from_utf8(script.output().unwrap().stdout).unwrap();
        assert!(
            shown.contains("name")
                && !shown.contains("\x1b]")
                && !shown.contains(['\x07', '\u{9b}']),
            "{shown:?}"
        );
    }
}
