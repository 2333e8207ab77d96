//! The whole loop of an editor: type, ask what is under the caret, run a command, show what
//! changed, undo, and save the session.
//!
//! `cargo run --example editor`

use std::error::Error;
use std::iter;

use coppice_html::diff::text_edits;
use coppice_html::source::{Position, Side, Unit};
use coppice_html::{Cursor, Edit, History, Html, Pass, SanitizeOptions, diff};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Editor {
    history: History,
    /// The text on screen, which is always the current version's source.
    buffer: String,
    caret: usize,
    preview: Pass,
}

impl Editor {
    fn open(source: &str) -> Result<Editor> {
        let history = History::new(Html::parse_standard(source)?);
        let preview = Pass::sanitize(SanitizeOptions::for_articles());
        Ok(Editor { history, buffer: source.into(), caret: 0, preview })
    }

    fn page(&self) -> &Html {
        self.history.current()
    }

    fn click(&mut self, line: usize, column: usize) -> Result<()> {
        let offset = self.page().offset(Position { line, column }, Unit::Utf16);
        self.caret = offset.ok_or("there is no such place")?;
        self.history.end_run();
        Ok(())
    }

    /// Stores the caret with the current step, for when undo or redo comes back to it.
    fn remember_caret(&mut self) {
        self.history.set_data(self.history.current_id(), self.caret.to_string());
    }

    /// Parses a few bytes around the caret. A run of keys is one step to undo.
    fn press(&mut self, key: char) -> Result<()> {
        let typed = self.page().splice_source(self.caret..self.caret, key.to_string())?;
        self.remember_caret();
        self.history.commit_merging("typing", typed);
        self.buffer.insert(self.caret, key);
        self.caret += key.len_utf8();
        Ok(())
    }

    /// The elements around the caret, outermost first.
    fn breadcrumbs(&self) -> String {
        let Some(here) = self.page().node_at(self.caret) else { return String::new() };
        let nodes = iter::successors(Some(here), Cursor::parent);
        let mut names: Vec<_> = nodes.filter_map(|cursor| cursor.node().name()).collect();
        names.reverse();
        names.join(" > ")
    }

    /// Edits the node at the caret.
    fn command(&mut self, label: &str, edit: Edit) -> Result<()> {
        let target = self.page().node_at(self.caret).ok_or("the caret is past the end")?.path();
        let edited = self.page().edit(&target, edit)?.refresh_spans()?;
        self.commit(label, edited);
        Ok(())
    }

    fn press_enter(&mut self) -> Result<()> {
        self.commit("new paragraph", self.page().split_block(self.caret)?);
        Ok(())
    }

    fn commit(&mut self, label: &str, next: Html) {
        let before = self.page().clone();
        self.remember_caret();
        self.history.commit_as(label, next);
        self.show_since(&before);
    }

    /// Puts the caret back where it was just before the step that is undone.
    fn undo(&mut self) {
        let before = self.page().clone();
        self.history.undo();
        self.show_since(&before);
        let stored = self.history.data(self.history.current_id());
        let caret = stored.and_then(|data| str::from_utf8(data).ok()?.parse().ok());
        self.caret = caret.unwrap_or(self.caret);
    }

    /// Brings the buffer and the caret from `before` to the current version.
    fn show_since(&mut self, before: &Html) {
        for change in text_edits(before, self.page()).iter().rev() {
            self.buffer.replace_range(change.span().bytes(), change.text());
        }
        self.caret = self.page().follow_offset_with(before, self.caret, Side::After).unwrap_or(0);
    }

    /// Sanitizes only what changed since the last call.
    fn preview(&mut self) -> String {
        self.preview.run(self.history.current()).to_html()
    }
}

fn main() -> Result<()> {
    let mut editor = Editor::open("<!doctype html>\n<h1>Hazel</h1>\n<p>Cut it in winter.</p>\n")?;
    let opened = editor.page().clone();

    editor.click(2, 10)?;
    "<b>low</b> ".chars().try_for_each(|key| editor.press(key))?;
    editor.click(2, 14)?;
    assert_eq!(editor.breadcrumbs(), "html > body > p > b");
    assert!(editor.page().diagnostics().is_empty());

    editor.click(2, 21)?;
    editor.press_enter()?;
    assert!(editor.buffer[editor.caret..].starts_with("in winter.</p>"));
    editor.undo();
    assert!(editor.buffer[..editor.caret].ends_with("<b>low</b> "));

    editor.click(1, 1)?;
    editor.command("add a class", Edit::add_class("title"))?;
    assert_eq!(editor.buffer, editor.page().to_source().unwrap());
    println!(
        "{}\nChanges:\n{}\nPreview:\n{}",
        editor.buffer.clone(),
        diff(&opened, editor.page()),
        editor.preview()
    );

    editor.undo();
    assert_eq!(
        editor.buffer,
        "<!doctype html>\n<h1>Hazel</h1>\n<p>Cut it <b>low</b> in winter.</p>\n"
    );

    // `save` and `load` do the same with a file.
    let mut reopened = History::from_bytes(&editor.history.to_bytes()?)?;
    assert!(
        reopened.redo().is_some_and(|page| page.to_source().unwrap().contains("class=\"title\""))
    );
    Ok(())
}

#[test]
fn the_session_goes_as_it_says() -> Result<()> {
    main()
}
