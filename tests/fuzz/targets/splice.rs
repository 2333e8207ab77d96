//! A run of splices gives what a full parse gives. The text is the source and then each insertion,
//! with `|` between them.

#![no_main]

use coppice_fuzz::{parse, range, spans, split};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(([parser, places @ ..], text)) = split::<7>(data) else { return };
    let mut parts = text.split('|');
    let mut source = parts.next().unwrap_or_default().to_owned();
    let Some(mut page) = parse(parser, &source) else { return };
    for (place, insertion) in places.chunks(2).zip(parts) {
        let range = range(&source, place[0], place[1] % 16);
        source.replace_range(range.clone(), insertion);
        let Some(fresh) = parse(parser, &source) else { return };
        page = page.splice_source(range, insertion).unwrap();
        assert_eq!(
            (&page, spans(&page), page.diagnostics()),
            (&fresh, spans(&fresh), fresh.diagnostics())
        );
        assert_eq!(page.to_source().unwrap(), source);
    }
});
