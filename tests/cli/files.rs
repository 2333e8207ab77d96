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
fn an_interrupt_leaves_only_whole_results() {
    let site = Site::new(&[("out/0.html", "")]);
    let page = "<p>text</p>".repeat(2000);
    (0..40).for_each(|number| site.write(&format!("in/{number}.html"), &page));
    // Nobody writes to this pipe, so the run is still under way when the signal comes.
    assert!(Command::new("mkfifo").arg(site.path("last.html")).status().unwrap().success());
    let mut child = site.command("sanitize --out-dir out in last.html").spawn().unwrap();
    while site.read("out/0.html").is_empty() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(2));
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
