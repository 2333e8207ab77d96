//! The pages to measure on.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub struct Corpus {
    pub pages: Vec<String>,
    /// The page for the editing jobs.
    pub large: String,
}

impl Corpus {
    pub fn load(folder: Option<&Path>, large: Option<&Path>) -> Result<Corpus> {
        let pages = match folder {
            Some(folder) => read_folder(folder).with_context(|| folder.display().to_string())?,
            None => (1..=12).map(|size| generate(size * size * 12)).collect(),
        };
        let large = match large {
            Some(file) => read(file)?,
            None => pages.iter().max_by_key(|page| page.len()).cloned().unwrap_or_default(),
        };
        Ok(Corpus { pages, large })
    }

    pub fn bytes(&self) -> usize {
        self.pages.iter().map(String::len).sum()
    }
}

fn read(file: &Path) -> Result<String> {
    fs::read_to_string(file).with_context(|| file.display().to_string())
}

fn read_folder(folder: &Path) -> Result<Vec<String>> {
    let mut files =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| {
        file.extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("html") || end.eq_ignore_ascii_case("htm"))
    });
    files.sort();
    ensure!(!files.is_empty(), "the folder holds no .html file");
    files.iter().map(|file| read(file)).collect()
}

/// An article of `sections` sections, with the furniture of a real page.
fn generate(sections: usize) -> String {
    let mut page =
        String::from("<!DOCTYPE html>\n<html lang=en><head><title>Woodland notes</title><script>");
    page +=
        &"for (let i = 0; i < stools.length && !done; i++) { cut(stools[i]); }\n".repeat(sections);
    page += "</script></head>\n<body><nav><a href=\"/\">Home</a></nav>\n<main>\n";
    for n in 0..sections {
        let _ = write!(
            page,
            r#"<section class="note note-{kind}" data-index="{n}">
  <h2 id="note-{n}">Hazel &amp; ash, year {n}</h2>
  <p>A stool that is cut in winter sends up new rods by May, and after seven summers they are
  <em>thick enough</em> for hurdles. See <a href="https://example.org/notes/{n}?a=1&amp;b=2" title="Notes">the notes</a>.</p>
  <ul><li>Cut low<li>Slope the face — away from the centre</ul>
  <img src="/photos/{n}.jpg" alt="A cut stool" width="640" height="480">
</section>
"#,
            kind = n % 7,
        );
    }
    page + "</main></body></html>\n"
}
