//! How the encoding of bytes is chosen.

use coppice_html::standard::{self, Budgets, EncodingSource::*, ParseOptions, StreamParser};
use serde_json::json;

/// Checks the encoding, its source, and how many bytes of a stream settle it.
#[track_caller]
fn check(bytes: &[u8], options: &ParseOptions, expected: (&str, standard::EncodingSource, usize)) {
    for size in [1, bytes.len().max(1)] {
        let mut parser = StreamParser::new(options).unwrap();
        bytes.chunks(size).for_each(|chunk| parser.push(chunk).unwrap());
        let metadata = parser.finish().unwrap().metadata();
        let (encoding, usage) = (metadata.encoding, metadata.resource_usage);
        assert_eq!(
            (&*encoding.name().unwrap(), encoding.source(), usage.encoding_prescan_bytes),
            expected
        );
    }
}

#[test]
fn a_bom_beats_the_transport_which_beats_a_meta() {
    let labelled = |label| ParseOptions::default().transport_encoding(label);
    check(b"\xEF\xBB\xBF<meta charset=gbk>", &labelled("koi8-r"), ("utf-8", Bom, 3));
    check(b"\xFE\xFF\0a", &labelled("koi8-r"), ("utf-16be", Bom, 2));
    check(b"<meta charset=gbk>", &labelled(" 'KOI8-R' "), ("koi8-r", Transport, 1));
    check(b"\xEF\xBBabc", &labelled("koi8-r"), ("koi8-r", Transport, 3));
    check(b"<meta charset=gbk>abc", &labelled("unheard-of"), ("gbk", Meta, 18));
}

#[test]
fn only_a_whole_meta_in_the_window_counts() {
    let options = ParseOptions::default();
    check(b"<meta charset=utf-16>", &options, ("utf-8", Meta, 21));
    check(
        b"<META content='a; Charset = big5;' http-equiv=content-type>",
        &options,
        ("big5", Meta, 59),
    );
    check(b"<meta content='charset=big5'>", &options, ("windows-1252", Default, 29));
    check(
        b"<!--<meta charset=gbk>--><a b='<meta charset=gbk>'>",
        &options,
        ("windows-1252", Default, 51),
    );
    check(b"<meta charset=gbk ", &options, ("windows-1252", Default, 18));

    let padded = |len: usize| format!("{:>len$}", "<meta charset=gbk>");
    check(padded(16_384).as_bytes(), &options, ("gbk", Meta, 16_384));
    check(padded(16_385).as_bytes(), &options, ("windows-1252", Default, 16_384));

    let window = |limit| {
        ParseOptions::default().budgets(Budgets::default().max_encoding_prescan_bytes(limit))
    };
    check(b"<meta charset=gbk>", &window(17), ("windows-1252", Default, 17));
    check(b"\xEF\xBB\xBFa", &window(0), ("utf-8", Bom, 0));
}

#[test]
fn an_xml_declaration_ranks_between_a_meta_and_the_default() {
    let options = ParseOptions::default();
    for (page, name, source) in [
        ("<?xml version=\"1.0\" encoding=\"utf-8\"?><p>café", "utf-8", XmlDeclaration),
        ("<?xml encoding\u{1}=\n'KOI8-R'>", "koi8-r", XmlDeclaration),
        ("<?xml encoding='utf-16'?>", "utf-8", XmlDeclaration),
        ("<?xml encoding='koi8-r'?><meta charset=gbk>", "gbk", Meta),
        (" <?xml encoding='gbk'?>", "windows-1252", Default),
        ("<?XML encoding='gbk'?>", "windows-1252", Default),
        ("<?xml encoding=gbk ?>", "windows-1252", Default),
        ("<?xml encoding=' gbk'?>", "windows-1252", Default),
        ("<?xml encoding='gbk'", "windows-1252", Default),
        ("<?xml?><a encoding='gbk'>", "windows-1252", Default),
    ] {
        check(page.as_bytes(), &options, (name, source, page.len()));
    }
    check(b"<\0?\0x\0m\0l\0", &options, ("utf-16le", XmlDeclaration, 6));
    check(b"\0<\0?\0x\0m\0l", &options, ("utf-16be", XmlDeclaration, 6));
    check(b"<?xml encoding='gbk'?>", &options.transport_encoding("big5"), ("big5", Transport, 1));
}

#[test]
fn undeclared_bytes_are_in_the_default_encoding() {
    let text = |bytes: &[u8], options: ParseOptions| {
        standard::parse_bytes(bytes, &options.retain_source(true))
            .unwrap()
            .source_text()
            .unwrap()
            .to_owned()
    };
    assert_eq!(text("é".as_bytes(), ParseOptions::default()), "Ã©");
    assert_eq!(
        text(b"\xC3\xA9\xC3", ParseOptions::default().default_encoding("utf8")),
        "é\u{FFFD}"
    );
    assert_eq!(text("\u{FEFF}\u{FEFF}a".as_bytes(), ParseOptions::default()), "\u{FEFF}a");
}

#[test]
fn metadata_says_where_the_input_came_from() {
    let options = ParseOptions::default();
    let [text, bytes] = [standard::parse("é", &options), standard::parse_bytes("é", &options)]
        .map(|parsed| json!(parsed.unwrap().metadata()));
    assert_eq!([&text["inputKind"], &text["transportByteLength"]], [&json!("text"), &json!(null)]);
    assert_eq!(text["encoding"], json!({"name": null, "source": "already-decoded"}));
    assert_eq!([&bytes["inputKind"], &bytes["transportByteLength"]], [&json!("bytes"), &json!(2)]);
    assert_eq!(bytes["encoding"], json!({"name": "windows-1252", "source": "default"}));
}
