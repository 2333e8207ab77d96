use std::fs;

use encoding_rs::SHIFT_JIS;

use crate::{Site, coppice};

#[test]
fn only_what_was_asked_for_changes() {
    let page = |link: &str| format!("<!doctype HTML>\r\n<UL><li>&copy; {link}\r\n</UL></x>");
    for (change, link) in [
        (
            "--set-attr rel=a=\"b\" --set-attr id=",
            "<A HREF='/' rel=\"a=&quot;b&quot;\" id=\"\"><b>x</b></A>",
        ),
        ("--remove-attr href --remove-attr absent", "<A><b>x</b></A>"),
        ("--set-text <i>", "<A HREF='/'>&lt;i&gt;</A>"),
        ("--unwrap", "<b>x</b>"),
        ("--remove", ""),
    ] {
        for parser in ["standard", "lenient"] {
            let run = coppice(
                &format!("edit a {change} --parser {parser}"),
                page("<A HREF='/'><b>x</b></A>"),
            );
            assert_eq!(run.ok(), page(link), "{change} {parser}");
        }
    }
    assert_eq!(coppice("edit nothing --remove", page("")).ok(), page(""));
    assert_eq!(coppice("edit b --remove --to text", "a<b>b</b>").ok(), "a\n");
}

#[test]
fn a_match_may_lie_inside_another() {
    for (change, expected) in
        [("--remove", "."), ("--unwrap", "ab."), ("--set-text c", "<q>c</q>.")]
    {
        assert_eq!(coppice(&format!("edit q {change}"), "<q>a<q>b</q></q>.").ok(), expected);
    }
}

#[test]
fn the_encoding_and_its_mark_are_kept() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    let rows: [(Vec<u8>, Vec<u8>); 4] = [
        ("\u{FEFF}ü<p>x".into(), "\u{FEFF}ü<p>é日".into()),
        (utf16("\u{FEFF}😀<p>x"), utf16("\u{FEFF}😀<p>é日")),
        (
            b"<meta charset=latin1>\xFC<p>x".into(),
            b"<meta charset=latin1>\xFC<p>\xE9&#26085;".into(),
        ),
        (
            b"<meta charset=sjis><p>x".into(),
            SHIFT_JIS.encode("<meta charset=sjis><p>&#233;日").0.into(),
        ),
    ];
    let site = Site::new(&[]);
    for (before, after) in rows {
        site.write("a.html", before);
        assert_eq!(site.run("edit p --set-text é日 a.html").bytes, after);
        assert_eq!(site.run("edit p --set-text é日 --in-place a.html").ok(), "");
        assert_eq!(fs::read(site.path("a.html")).unwrap(), after);
    }
}

#[test]
fn a_file_is_left_whole_if_the_edit_cannot_be_stored() {
    let rows: [(&[u8], &str, &str); 4] = [
        // Shift_JIS spells U+2252 in two ways, and its encoder picks the other.
        (b"<meta charset=sjis>\x87\x90<p>x", "p --remove", "bytes cannot be kept"),
        (b"<meta charset=sjis><style>x</style>", "style --set-text ¥", "cannot hold"),
        (b"<meta charset=latin1><script>x</script>", "script --set-text 日", "cannot hold"),
        (b"<script>x</script>", "script --set-text </script>", "cannot be written"),
    ];
    let site = Site::new(&[]);
    for (bytes, change, cause) in rows {
        site.write("a.html", bytes);
        site.run(&format!("edit {change} --in-place a.html")).fails(&["a.html", cause]);
        assert_eq!(fs::read(site.path("a.html")).unwrap(), bytes);
        assert_eq!(site.run("edit absent --remove a.html").bytes, bytes);
    }
    assert_eq!(site.list("."), ["a.html"]);
}

#[test]
fn a_file_named_twice_is_edited_once() {
    let site = Site::new(&[("site/a.html", "<i>1</i><i>2</i><i>3</i>")]);
    let names = "site/../site/a.html ".repeat(40);
    site.run(&format!("edit i:first-child --remove --in-place site {names}")).ok();
    assert_eq!(site.read("site/a.html"), "<i>2</i><i>3</i>");
}

#[cfg(unix)]
#[test]
fn in_place_keeps_permissions_and_links_and_leaves_an_unchanged_file_alone() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let site = Site::new(&[("elsewhere/a.html", "<p id=1>"), ("site/same.html", "<p id=2>")]);
    fs::set_permissions(site.path("elsewhere/a.html"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("../elsewhere/a.html", site.path("site/link.html")).unwrap();
    let stamp = || {
        fs::metadata(site.path("site/same.html")).map(|file| (file.ino(), file.modified().unwrap()))
    };
    let before = stamp().unwrap();

    site.run("edit p --set-attr id=2 --in-place site").ok();
    assert_eq!(site.read("elsewhere/a.html"), "<p id=2>");
    assert_eq!(fs::metadata(site.path("elsewhere/a.html")).unwrap().mode() & 0o777, 0o640);
    assert!(site.path("site/link.html").is_symlink());
    assert_eq!(stamp().unwrap(), before);
}

#[test]
fn a_dry_run_shows_a_unified_diff_and_writes_nothing() {
    let page = "1\n2\n3\n4\r4\n<br>\r\n5";
    let site = Site::new(&[("a.html", page), ("b.html", "same")]);
    for flags in ["--dry-run", "--dry-run --in-place"] {
        assert_eq!(
            site.run(&format!("edit br --set-attr id=x {flags} a.html b.html")).ok(),
            "--- a.html\n+++ a.html\n@@ -2,5 +2,5 @@\n 2\n 3\n 4\r4\n-<br>\r\n+<br id=\"x\">\r\n 5\n\
             \\ No newline at end of file\n"
        );
        assert_eq!(site.read("a.html"), page);
    }
}
