use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use crate::{Site, coppice};

#[test]
fn the_mark_then_the_option_then_a_declaration_decides() {
    let tagged =
        |label: &str, bytes: &[u8]| [format!("<META CHARSET={label}>").as_bytes(), bytes].concat();
    let utf16 = |unit: fn(u16) -> [u8; 2]| "\u{FEFF}é😀".encode_utf16().flat_map(unit).collect();
    let rows: [(&str, Vec<u8>, &str); 8] = [
        ("", "é".into(), "é"),
        ("--encoding latin1", "\u{FEFF}<meta charset=gbk>é".into(), "é"),
        ("", utf16(u16::to_le_bytes), "é😀"),
        ("", utf16(u16::to_be_bytes), "é😀"),
        ("--encoding UTF-8", tagged("latin1", "é".as_bytes()), "é"),
        ("", tagged("sjis", &SHIFT_JIS.encode("日本").0), "日本"),
        ("", tagged("utf-16", "é".as_bytes()), "é"),
        ("", b"<?xml version='1.0' encoding='koi8-r'?>\xD1".into(), "я"),
    ];
    for parser in ["standard", "lenient"] {
        for (option, bytes, text) in &rows {
            let run = coppice(&format!("render --to text --parser {parser} {option}"), bytes);
            assert_eq!(run.ok().trim_end(), *text);
        }
    }
}

#[test]
fn a_guess_is_named_with_the_byte_that_ruled_out_utf8() {
    for (encoding, text, byte) in [
        (WINDOWS_1252, "Un café très sucré à côté", "0xE9 at offset 6"),
        (WINDOWS_1251, "Съешь ещё этих мягких французских булок", "0xD1 at offset 0"),
    ] {
        let run = coppice("render --to text", encoding.encode(text).0);
        assert_eq!((run.code, run.out.trim_end()), (0, text));
        let words = ["warning: <stdin>", encoding.name(), byte, "--encoding utf-8"];
        assert!(words.iter().all(|word| run.err.contains(word)), "{run:?}");
    }
}

#[test]
fn a_character_with_only_a_lookalike_gets_a_reference() {
    for label in ["shift_jis", "euc-jp"] {
        let run = coppice("edit p --set-text ¥‾−\\", format!("<meta charset={label}><p>x"));
        assert_eq!(run.ok(), format!("<meta charset={label}><p>&#165;&#8254;&#8722;\\"));
    }
}

#[test]
fn a_changed_declaration_changes_the_bytes_or_is_refused() {
    let latin = &b"<meta charset=latin1><p>\xE9"[..];
    let xhtml = &b"<?xml encoding='latin1'?><meta charset=latin1>\xE9"[..];
    let edit = |page: &[u8], change: &str| coppice(&format!("edit meta {change}"), page);
    assert_eq!(edit(latin, "--set-attr charset=utf-8").ok(), "<meta charset=utf-8><p>é");
    assert_eq!(edit(latin, "--set-attr charset=sjis").ok(), "<meta charset=sjis><p>&#233;");
    assert_eq!(
        edit("<meta charset=utf-8><p>é".as_bytes(), "--set-attr charset=latin1").bytes,
        latin
    );
    assert_eq!(edit("<meta charset=utf-8>é".as_bytes(), "--remove").ok(), "é");
    edit(latin, "--remove").fails(&["no longer declare", "windows-1252"]);
    edit(latin, "--set-attr charset=klingon").fails(&["no longer declare"]);
    edit(latin, "--set-attr charset=iso-2022-kr").fails(&["cannot be stored"]);
    edit(xhtml, "--set-attr charset=utf-8").fails(&["XML declaration"]);
    edit("<meta charset=utf-8><script>日</script>".as_bytes(), "--set-attr charset=latin1")
        .fails(&["cannot hold"]);
}

#[test]
fn undecodable_bytes_get_a_warning_or_a_refusal_that_names_the_place_and_the_evidence() {
    let long = ["é".repeat(5000).as_bytes(), b"\xFF"].concat();
    let rows: [(&str, &[u8], &[&str]); 5] = [
        ("--encoding utf-8", &long, &["offset 10000", "UTF-8", "--encoding"]),
        ("", b"\xEF\xBB\xBFa\xE9", &["offset 4", "byte order mark"]),
        ("", b"\xFF\xFEa\0b", &["offset 4", "UTF-16LE"]),
        ("", b"<meta charset=utf-8>caf\xE9 ", &["offset 23", "meta tag", "--encoding"]),
        ("", b"<meta charset=gbk>\xC8\xD5\xA5<", &["offset 20", "GBK", "--encoding"]),
    ];
    let site = Site::new(&[]);
    for (option, bytes, words) in rows {
        site.write("page.html", bytes);
        let run = site.run(&format!("render {option} page.html"));
        assert!(run.code == 0 && run.out.contains('\u{FFFD}'), "{run:?}");
        assert!(words.iter().all(|word| run.err.contains(word)), "{run:?}");
        let run = site.run(&format!("edit p --remove {option} page.html"));
        assert_eq!(run.fails(&[&["page.html"], words].concat()), "");
    }
}

#[test]
fn valid_utf8_under_a_stale_tag_is_read_and_written_as_utf8() {
    let page = "<meta charset=latin1><p>é";
    assert_eq!(coppice("render --to text", page).ok(), "é\n");
    assert_eq!(coppice("edit p --append-text 日", page).ok(), format!("{page}日"));
    assert_eq!(coppice("render --to text --encoding latin1", page).ok(), "Ã©\n");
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
