//! Pipe tables, and telling a table of data from one that lays out a page.

use std::iter::repeat_n;

use crate::render::conventions::numbering::integer;
use crate::syntax::Tag;
use crate::tree::{Edge, Node, Traverse};

/// The columns within which `colspan` and `rowspan` leave empty cells. A span is a few bytes of
/// input however many cells it covers.
const MAX_SPANNED_COLUMNS: usize = 32;

/// The size from which a cell of paragraphs is taken for a column of the page.
const PAGE_COLUMN_BYTES: usize = 4096;

/// Whether `table`, which `traverse` covers, should be a pipe table. One that has no header cell,
/// and holds what a single line cannot, is written as the blocks in it.
pub(super) fn holds_data(table: &Node, mut traverse: Traverse<'_>) -> bool {
    if table.has_token("role", "presentation") || table.has_token("role", "none") {
        return false;
    }
    let needs_blocks = |cell: &Node| {
        let blocks = [Tag::Table, Tag::Pre, Tag::Blockquote, Tag::H1, Tag::H2, Tag::H3];
        blocks.iter().any(|&tag| cell.may_contain(tag))
            || (cell.expanded_bytes() > PAGE_COLUMN_BYTES
                && (cell.may_contain(Tag::P) || cell.may_contain(Tag::Br)))
    };
    let mut fits = true;
    traverse.next();
    while let Some(edge) = traverse.next() {
        match (edge, edge.node().tag()) {
            (Edge::Open(_), Tag::Th) => return true,
            (Edge::Open(node), Tag::Td | Tag::Table) => {
                fits &= !needs_blocks(node);
                traverse.skip_children();
            }
            _ => {}
        }
    }
    fits
}

/// A table being gathered. Its header has to be as wide as its widest row, so it is written last.
#[derive(Default)]
pub(super) struct Table {
    /// The rows so far, one to a line. Short ones are left short, which readers allow.
    rows: String,
    /// The rows of `tfoot`, each after a line feed. They go last wherever they are written.
    footer: String,
    in_footer: bool,
    /// The rows that came before the first `thead`, while that is gathered. A browser shows them after it.
    before_head: String,
    has_head: bool,
    /// How many rows outside the footer have had a cell.
    written_rows: usize,
    /// How many rows have begun.
    row: usize,
    /// How many cells the current row has, and the first column that its spans leave free.
    cells: usize,
    column: usize,
    /// For each column, the first row that no cell above reaches.
    spanned_until: [usize; MAX_SPANNED_COLUMNS],
    width: usize,
    /// The delimiter under each cell of the first row.
    delimiters: Vec<&'static str>,
    in_head: bool,
    in_data_cell: bool,
    /// Whether the first row has content that is not a header.
    starts_with_data: bool,
    /// Whether some of that content is not bold. A row in bold is a header in all but name.
    starts_with_plain_data: bool,
    has_content: bool,
}

impl Table {
    pub(super) fn begin_group(&mut self, tag: Tag) {
        self.put_back_early_rows();
        if tag == Tag::Thead && !std::mem::replace(&mut self.has_head, true) {
            self.before_head = std::mem::take(&mut self.rows);
            self.delimiters.clear();
            (self.written_rows, self.starts_with_data, self.starts_with_plain_data) =
                (0, false, false);
        }
        (self.in_head, self.in_footer) = (tag == Tag::Thead, tag == Tag::Tfoot);
        self.spanned_until.fill(0);
        self.begin_row();
    }

    fn put_back_early_rows(&mut self) {
        let early = std::mem::take(&mut self.before_head);
        if early.is_empty() {
            return;
        } else if self.written_rows == 0 {
            // The `thead` had no cell.
            self.starts_with_plain_data = true;
        } else {
            self.rows.push('\n');
        }
        self.written_rows += early.lines().count();
        self.rows.push_str(&early);
    }

    fn is_in_first_row(&self) -> bool {
        self.written_rows == 1 && !self.in_footer
    }

    fn out(&mut self) -> &mut String {
        if self.in_footer { &mut self.footer } else { &mut self.rows }
    }

    pub(super) fn begin_row(&mut self) {
        self.row += 1;
        (self.cells, self.column) = (0, 0);
    }

    pub(super) fn begin_cell(&mut self, cell: &Node) {
        if self.cells == 0 {
            self.written_rows += usize::from(!self.in_footer);
            let start = if self.is_in_first_row() { "|" } else { "\n|" };
            self.out().push_str(start);
        }
        while self.spanned_until.get(self.column).is_some_and(|&until| until > self.row) {
            self.column += 1;
        }
        let skipped = self.column - self.cells;
        self.out().extend(repeat_n(" |", skipped));
        self.cells = self.column + 1;
        self.width = self.width.max(self.cells);
        self.in_data_cell = cell.tag() == Tag::Td && !self.in_head;
        if self.is_in_first_row() {
            self.delimiters.resize(self.column, PLAIN);
            self.delimiters.push(delimiter(cell));
        }

        let span =
            |name| integer(cell, name).and_then(|span| usize::try_from(span).ok()).unwrap_or(1);
        let end = self.column.saturating_add(span("colspan")).min(MAX_SPANNED_COLUMNS);
        let until = match span("rowspan") {
            0 => usize::MAX,
            rows => self.row.saturating_add(rows),
        };
        self.spanned_until.iter_mut().take(end).skip(self.column).for_each(|row| *row = until);
        self.column = end.max(self.cells);
    }

    /// Ends the cell, whose content `write` appends.
    pub(super) fn end_cell(&mut self, is_bold: bool, write: impl FnOnce(&mut String)) {
        let out = self.out();
        out.push(' ');
        let start = out.len();
        write(out);
        let has_content = out.len() > start;
        out.push_str(if has_content { " |" } else { "|" });
        self.has_content |= has_content;
        if has_content && self.in_data_cell && self.is_in_first_row() {
            self.starts_with_data = true;
            self.starts_with_plain_data |= !is_bold;
        }
    }

    /// Appends the table, unless all its cells are empty.
    pub(super) fn write(mut self, out: &mut String) {
        if !self.has_content {
            return;
        }
        self.put_back_early_rows();
        let lacks_header = self.starts_with_plain_data
            || (self.starts_with_data && self.written_rows == 1)
            || self.written_rows == 0;
        self.rows.push_str(&self.footer);
        let (header, header_cells, body) = match self.rows.split_once('\n') {
            _ if lacks_header => ("|", 0, Some(self.rows.trim_start())),
            Some((first, rest)) => (first, self.delimiters.len(), Some(rest)),
            None => (&*self.rows, self.delimiters.len(), None),
        };
        out.push_str(header);
        out.extend(repeat_n(" |", self.width - header_cells));
        out.push_str("\n|");
        self.delimiters.resize(self.width, PLAIN);
        out.extend(self.delimiters);
        out.extend(body.into_iter().flat_map(|body| ["\n", body]));
    }
}

const PLAIN: &str = " --- |";

fn delimiter(cell: &Node) -> &'static str {
    let align = cell.attribute("align").unwrap_or_default().trim_ascii();
    [("left", " :-- |"), ("center", " :-: |"), ("right", " --: |")]
        .into_iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(align))
        .map_or(PLAIN, |(_, delimiter)| delimiter)
}
