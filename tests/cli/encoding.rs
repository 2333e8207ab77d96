use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use crate::{Site, coppice};

#[test]
fn the_mark_then_the_option_then_the_tag_then_a_guess_decides() {
    let (french, russian) =
        ("Un café très sucré à côté", "Съешь ещё этих мягких французских булок");
    let tagged =
        |label: &str, bytes: &[u8]| [format!("<META CHARSET={label}>").as_bytes(), bytes].concat();
    let utf16 = |unit: fn(u16) -> [u8; 2]| "\u{FEFF}é😀".encode_utf16().flat_map(unit).collect();
    let rows: [(&str, Vec<u8>, &str); 9] = [
        ("", "é".into(), "é"),
        ("--encoding latin1", "\u{FEFF}<meta charset=gbk>é".into(), "é"),
        ("", utf16(u16::to_le_bytes), "é😀"),
        ("", utf16(u16::to_be_bytes), "é😀"),
        ("--encoding UTF-8", tagged("latin1", "é".as_bytes()), "é"),
        ("", tagged("sjis", &SHIFT_JIS.encode("日本").0), "日本"),
        ("", tagged("utf-16", "é".as_bytes()), "é"),
        ("", WINDOWS_1252.encode(french).0.into(), french),
        ("", WINDOWS_1251.encode(russian).0.into(), russian),
    ];
    for parser in ["standard", "lenient"] {
        for (option, bytes, text) in &rows {
            let run = coppice(&format!("render --to text --parser {parser} {option}"), bytes);
            assert_eq!(run.ok().trim_end(), *text);
        }
    }
}

#[test]
fn undecodable_bytes_are_an_error_that_names_the_place_and_the_evidence() {
    let long = ["é".repeat(5000).as_bytes(), b"\xFF"].concat();
    let rows: [(&str, &[u8], &[&str]); 5] = [
        ("--encoding utf-8", &long, &["offset 10000", "UTF-8", "--encoding"]),
        ("", b"\xEF\xBB\xBFa\xE9", &["offset 4", "byte order mark"]),
        ("", b"\xFF\xFEa\0b", &["offset 4", "UTF-16LE"]),
        ("", b"<meta charset=utf-8>caf\xE9 ", &["offset 23", "meta tag", "--encoding"]),
        ("", "<meta charset=gbk>日<".as_bytes(), &["GBK", "--encoding utf-8"]),
    ];
    let site = Site::new(&[]);
    for (option, bytes, words) in rows {
        site.write("page.html", bytes);
        let run = site.run(&format!("render {option} page.html"));
        assert_eq!(run.fails(&[&["page.html"], words].concat()), "");
    }
}

#[test]
fn a_tag_that_the_bytes_belie_is_obeyed_with_a_warning() {
    let run = coppice("render --to text", "<meta charset=latin1>é");
    assert_eq!((run.code, &*run.out), (0, "Ã©\n"));
    assert!(run.err.starts_with("warning: <stdin>") && run.err.contains("--encoding utf-8"));
}

#[test]
fn a_rendered_file_reads_rightly_whatever_its_tag_says() {
    let tag = r#"<meta charset="latin1">"#;
    let rows = [
        ("", &b""[..], &b"\xE9"[..], "é", true),
        ("", b"", b"&eacute;", "é", true),
        ("", b"\xEF\xBB\xBF", "é".as_bytes(), "é", true),
        ("", b"", b"e", "e", false),
        ("--encoding utf-8", b"", "é".as_bytes(), "é", false),
    ];
    let site = Site::new(&[]);
    for (option, mark, body, text, is_misdeclared) in rows {
        site.write("page.html", [mark, tag.as_bytes(), body].concat());
        let run = |more| site.run(&format!("render --parser lenient {option} {more} page.html"));
        let printed = run("");
        assert_eq!((printed.code, printed.out), (0, format!("{tag}{text}")));
        assert_eq!(printed.err.contains("its meta tag says windows-1252"), is_misdeclared);

        run("--out-dir out").ok();
        let mark = if is_misdeclared { "\u{FEFF}" } else { "" };
        assert_eq!(site.read("out/page.html"), format!("{mark}{tag}{text}"));
        site.run(&format!("diff {option} page.html out/page.html")).ok();
    }
}
