//! `coppice merge`, on its own and as git's merge driver.

use std::process::Command;

use crate::Site;

fn site(pages: [&[u8]; 3]) -> Site {
    let site = Site::new(&[]);
    ["base", "ours", "theirs"].iter().zip(pages).for_each(|(name, bytes)| site.write(name, bytes));
    site
}

#[test]
fn the_result_is_printed_or_written_over_ours() {
    let site = site([b"<P>a b\r\n", b"<P>x b\r\n", b"<P>a y\r\n"]);
    assert_eq!(site.run("merge base ours theirs").ok(), "<P>x y\r\n");
    assert_eq!(site.run("merge --in-place base ours theirs").ok(), "");
    assert_eq!(site.read("ours"), "<P>x y\r\n");
}

#[test]
fn a_conflict_is_marked_and_named() {
    let run = site([b"<p>a\n", b"<p>b\n", b"<p>c\n"])
        .run("merge --marker-size 3 --path x.html base ours theirs");
    assert_eq!((run.code, &*run.out), (1, "<<< ours\n<p>b\n===\n<p>c\n>>> theirs\n"));
    assert_eq!(run.err, "conflict: x.html:1:4: both sides changed this, in different ways\n");
}

#[test]
fn conflicts_can_be_labelled_or_listed_as_json() {
    let site = site([b"<hr>\n<p>a\n", b"<hr>\n<p>b\n", b"<hr>\n<p>cc\n"]);
    let run = site.run("merge --path -p.html --ours-label=main --theirs-label=%Y base ours theirs");
    assert_eq!(run.out, "<hr>\n<<<<<<< main\n<p>b\n=======\n<p>cc\n>>>>>>> theirs\n");

    let run = site.run("merge --to json base ours theirs");
    let found: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    let expected = serde_json::json!([{
        "kind": "rival", "line": 2, "column": 4, "base": "a", "ours": "b", "theirs": "cc",
        "both": "b cc", "before": "<hr>\n<p>", "after": "\n", "base_range": {"start": 8, "end": 9},
        "ours_range": {"start": 8, "end": 9}, "theirs_range": {"start": 8, "end": 10},
    }]);
    assert_eq!((run.code, &found["conflicts"]), (1, &expected));
}

#[test]
fn the_syntax_is_chosen_by_option_or_by_name() {
    let site = site([b"<?= a + b ?> c", b"<?= x + b ?> c", b"<?= a + b ?> y"]);
    assert_eq!(site.run("merge --path x.php base ours theirs").ok(), "<?= x + b ?> y");
    let site = self::site([b"{{ a + b }}", b"{{ x + b }}", b"{{ a + y }}"]);
    for (options, code) in
        [("", 1), ("--syntax html", 0), ("--syntax jinja", 1), ("--path x.twig", 1)]
    {
        assert_eq!(site.run(&format!("merge {options} base ours theirs")).code, code);
    }
}

#[test]
fn the_encoding_is_kept_unless_a_side_changed_it() {
    let utf16 = |text: &str| {
        Vec::from_iter(format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    let latin = |text: &[u8]| [b"<meta charset=latin1>", text].concat();
    let plain = |text: &str| text.as_bytes().to_vec();
    for [base, ours, theirs, expected] in [
        ["é a b", "é x b", "é a y", "é x y"].map(utf16),
        [&b"\xE9 a b"[..], b"\xE9 x b", b"\xE9 a \xFF", b"\xE9 x \xFF"].map(latin),
        ["é a b", "é x b", "\u{FEFF}é a y", "\u{FEFF}é x y"].map(plain),
        ["\u{FEFF}é a b", "é x b", "\u{FEFF}é a y", "é x y"].map(plain),
    ] {
        let run = site([&base, &ours, &theirs]).run("merge base ours theirs");
        assert_eq!((run.code, run.bytes), (0, expected));
    }
}

#[test]
fn a_file_that_cannot_be_read_is_merged_by_lines() {
    let page = |lines: &str| [b"<meta charset=utf-8>\xFF\n", lines.as_bytes()].concat();
    let run = site([&page("a\nb\nc\n"), &page("A\nb\nc\n"), &page("a\nb\nC\n")])
        .run("merge base ours theirs");
    assert!(
        run.code == 0 && run.bytes == page("A\nb\nC\n") && run.err.contains("by lines"),
        "{run:?}"
    );
    assert_eq!(
        site([b"a b\n", b"x b\n", b"a y\n"]).run("merge --max-bytes 2 base ours theirs").code,
        1
    );

    let binary = site([b"\x89PNG\r\n\x1A\n\0a", b"\x89PNG\r\n\x1A\n\0b", b"\x89PNG\r\n\x1A\n\0c"]);
    assert_eq!(binary.run("merge base ours theirs").fails(&["binary"]), "");
    assert_eq!(binary.run("merge base ours absent").fails(&["absent"]), "");
}

/// Runs git in `site` with none of the user's settings, and gives its exit code and output.
fn git(site: &Site, arguments: &[&str]) -> (i32, Vec<u8>) {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]).args(arguments);
    command.env("GIT_CONFIG_GLOBAL", site.path("no-config")).env("GIT_CONFIG_NOSYSTEM", "1");
    let output = command.current_dir(site.path("")).output().expect("`git` is on PATH");
    (output.status.code().unwrap(), output.stdout)
}

/// A repository with the documented driver, and one page whose name looks like an option.
struct Repository(Site);

impl Repository {
    const PAGE: &str = "-a page.html";

    /// Its first commit is on the branch `base`, and has `page`.
    fn new(page: &str) -> Repository {
        let repository = Repository(Site::new(&[(".gitattributes", "*.html merge=coppice\n")]));
        let manual = include_str!("../../docs/guides/merge.md");
        let line = manual.lines().find(|line| line.starts_with("git config")).unwrap();
        let driver = line.split('\'').nth(1).unwrap();
        let driver = driver.replacen("coppice", &format!("'{}'", env!("CARGO_BIN_EXE_coppice")), 1);
        assert_eq!(repository.run("init -q -b base"), 0);
        assert_eq!(git(&repository.0, &["config", "merge.coppice.driver", &driver]).0, 0);
        repository.commit(page);
        repository
    }

    fn run(&self, arguments: &str) -> i32 {
        git(&self.0, &Vec::from_iter(arguments.split(' '))).0
    }

    fn commit(&self, page: &str) {
        self.0.write(Repository::PAGE, page);
        assert_eq!([self.run("add ."), self.run("commit -q -m edit")], [0; 2]);
    }

    fn branch(&self, name: &str, page: &str) {
        assert_eq!(self.run(&format!("checkout -q -b {name} base")), 0);
        self.commit(page);
    }

    fn page(&self) -> String {
        self.0.read(Repository::PAGE)
    }
}

#[test]
#[ignore = "needs `git` on PATH"]
fn git_merges_and_rebases_with_the_documented_driver() {
    let git = Repository::new("<p class=a>one two</p>\n");
    git.branch("left", "<p class=a>1 two</p>\n");
    git.branch("right", "<p class='a b'>one 2</p>\n");
    git.branch("rival", "<p class=a>uno two</p>\n");

    for join in ["merge -q -m join right", "rebase -q right"] {
        assert_eq!([git.run("checkout -q --detach left"), git.run(join)], [0; 2]);
        assert_eq!(git.page(), "<p class='a b'>1 2</p>\n");
    }
    assert_eq!(git.run("merge -q rival"), 1);
    let sides = "<p class='a b'>1 2</p>\n=======\n<p class='a b'>uno 2</p>\n";
    assert!(git.page().contains(sides), "{}", git.page());
    assert_eq!(
        [git.run("merge --abort"), git.run("-c merge.conflictStyle=zdiff3 merge -q rival")],
        [0, 1]
    );
    let page = git.page();
    let version = String::from_utf8(self::git(&git.0, &["version"]).1).unwrap();
    let numbers = version.split([' ', '.', '\n']).filter_map(|number| number.parse::<u32>().ok());
    let [ours, theirs] = if numbers.ge([2, 44]) { ["HEAD", "rival"] } else { ["ours", "theirs"] };
    assert!(page.starts_with(&format!("<<<<<<< {ours}\n")), "{page}");
    assert!(page.ends_with(&format!(">>>>>>> {theirs}\n")), "{page}");
    assert!(page.contains("\n||||||| ") && page.contains(">one 2</p>\n======="), "{page}");
}

#[test]
#[ignore = "needs `git` on PATH"]
fn a_criss_cross_is_clean_only_if_both_sides_settled_it_alike() {
    let page =
        |price: &str, words: &str| format!("<p>\nOak\n{price}\npounds\n</p>\n<p>{words}</p>\n");
    for (price, code) in [("five", 0), ("twenty", 1)] {
        let git = Repository::new(&page("ten", "a b"));
        git.branch("left", &page("five", "a b"));
        git.branch("right", &page("twenty", "a b"));
        assert_eq!(git.run("merge -q left"), 1);
        git.commit(&page(price, "a y"));
        assert_eq!([git.run("checkout -q left"), git.run("merge -q right^")], [0, 1]);
        git.commit(&page("five", "x b"));

        assert_eq!(git.run("merge -q -m join right"), code);
        match code {
            0 => assert_eq!(git.page(), page("five", "x y")),
            _ => assert!(git.page().contains("five\n=======\ntwenty\n"), "{}", git.page()),
        }
    }
}

#[test]
#[ignore = "needs `git` on PATH"]
fn a_merge_that_git_can_make_has_the_same_bytes_unless_it_is_a_guess() {
    const LINES: [&str; 6] = ["<p>a</p>\n", "<p>b</p>\n", "\n", "<hr>\n", "c d\n", "<br>\r\n"];
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let (mut clean, mut guesses) = (0, 0);
    for _ in 0..300 {
        let line =
            |n: usize| LINES.get(n).map_or_else(|| format!("<p>{n}</p>\n"), ToString::to_string);
        let base = Vec::from_iter((0..20).map(|_| line(below(16))));
        let [ours, theirs] = [(); 2].map(|()| {
            let mut lines = base.clone();
            for _ in 0..2 {
                let at = below(lines.len() - 1);
                lines.splice(
                    at..at + below(3),
                    (0..below(3)).map(|_| line(below(30))).collect::<Vec<_>>(),
                );
            }
            lines.concat()
        });
        let site = site([base.concat().as_bytes(), ours.as_bytes(), theirs.as_bytes()]);
        if let (0, expected) = git(&site, &["merge-file", "-p", "ours", "base", "theirs"]) {
            let run = site.run("merge base ours theirs");
            assert!(run.code == 1 || run.bytes == expected, "{base:?}\n{ours:?}\n{theirs:?}");
            clean += 1;
            guesses += run.code;
        }
    }
    assert!(clean > 100 && guesses * 20 < clean, "{guesses} of {clean} clean merges were refused");
}
