//! `coppice reconcile`.

use crate::Site;

#[test]
fn the_original_keeps_its_encoding() {
    let site = Site::new(&[("loaded", "<p>café</p>"), ("saved", "<p>café 日</p>")]);
    site.write("page.html", b"<meta charset=latin1><P>caf\xE9\r\n");
    assert_eq!(site.run("reconcile --in-place page.html loaded saved").ok(), "");
    assert!(site.run("render --to text page.html").ok().contains("café 日"));
}

#[test]
fn a_conflict_is_marked_and_named() {
    let site = Site::new(&[
        ("page.html", "<p id=a>x</p>\n<p id=b>x</p>\n"),
        ("loaded", "<p>x</p><p>x</p>"),
        ("saved", "<p>x</p>"),
    ]);
    let run = site.run("reconcile page.html loaded saved");
    assert_eq!(run.code, 1);
    assert!(
        run.out.contains("<<<<<<< original") && run.err.contains("no one place"),
        "{}",
        run.err
    );
    site.run("reconcile page.html absent saved").fails(&["absent"]);
}
