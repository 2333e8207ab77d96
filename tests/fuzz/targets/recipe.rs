//! A recipe is refused with one of its lines, or does the same however it was saved. Its result is
//! refused or reads back, and its counts tell whether it changed anything. The text is the recipe
//! and then a page, with a NUL between them.

#![no_main]

use coppice_fuzz::{is_same_page, parse_any};
use coppice_html::Recipe;

const PAGE: &str = "<main>\n  <h2 class='ml-2 old'>In 1999</h2>\n  <ul><li><a href=/old/a.php rel=me>\
    <b>a</b></a></ul>\n  <center id=text><s>{{ b }}</s> <u>c</u></center>\n  <table><tr><td>d</table>\n\
    <pre id=markup>\n\ne</pre><svg><a xlink:href=f /></svg></main>\n<script>1 < 2</script>\n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (toml, source) = text.split_once('\0').unwrap_or((text, PAGE));
    let toml = toml.replace(['\r', '\u{FEFF}'], "");
    let from_windows = Recipe::from_toml(&format!("\u{FEFF}{}", toml.replace('\n', "\r\n")));
    let recipe = match Recipe::from_toml(&toml) {
        Ok(recipe) => recipe,
        Err(error) => {
            assert!((1..=toml.split('\n').count()).contains(&error.line()), "{error}");
            return assert_eq!(from_windows.err(), Some(error));
        }
    };
    // Each rule can multiply the size of the page.
    if recipe.rules().len() > 12 {
        return;
    }
    // The length chooses the parser, so that a sample recipe is an input as it stands.
    let parser = text.len() * 37 % 256;
    let Some(page) = parse_any(parser, source) else { return };
    let [result, again] = [recipe, from_windows.unwrap()].map(|recipe| recipe.apply(&page).ok());
    assert_eq!(result.as_ref().map(|it| it.html()), again.as_ref().map(|it| it.html()));
    let Some(applied) = result else { return };

    assert!(applied.counts().iter().all(|count| count.changed <= count.matched));
    if applied.counts().iter().all(|count| count.changed == 0) {
        assert_eq!(applied.html().to_source().unwrap(), source);
    }
    let Ok(written) = applied.html().to_source() else { return };
    let Some(read) = parse_any(parser, &written) else { return };
    assert!(is_same_page(&read, applied.html()), "{written:?} {:?}", applied.html());
});
