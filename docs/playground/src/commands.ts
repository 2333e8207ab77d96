// The commands on a selection. Each gives the next version, or throws to say why there is none.

import { Edit, type Html, type Span } from "coppice-html";

const HEADINGS = "h1, h2, h3, h4, h5, h6";

function around(page: Html, { start }: Span, selector: string) {
  return (page.nodeAt(start) ?? page.document).closest(selector);
}

export function requireText({ start, end }: Span): void {
  if (start === end) throw new Error("Select some text first.");
}

export function toggleBold(page: Html, selection: Span): Html {
  requireText(selection);
  const bold = around(page, selection, "strong, b");
  const isAllBold = bold?.name && bold.span && selection.end <= bold.span.end;
  return isAllBold ? page.unwrapRange(selection, bold.name) : page.wrapRange(selection, "strong");
}

export function link(page: Html, selection: Span, href: string): Html {
  return page.wrapRange(selection, "a", { href });
}

export function toggleHeading(page: Html, selection: Span): Html {
  const block = (page.textAt(selection.start) ?? page.nodeAt(selection.start))?.closest(`p, ${HEADINGS}`);
  if (!block) throw new Error("Put the caret in a paragraph or a heading first.");
  return page.edit(block, Edit.rename(block.matches(HEADINGS) ? "p" : "h2"));
}
