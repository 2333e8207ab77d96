// The plain records that calls take and give. They hold no WebAssembly memory.

/** A stretch of a source, in UTF-16 code units: `source.slice(start, end)`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The index of each child on the way down from the root. */
export type Path = readonly number[];

/** Beside a node, or at either end of its content. */
export type Place = "before" | "start" | "end" | "after";

/**
 * Which parser reads a source: a browser's, the lenient one, or the lenient one for a template or XML.
 * `"html"` is the default reading, of a page in which nothing is template code.
 */
export type Syntax =
  | "standard"
  | "lenient"
  | "html"
  | "jinja"
  | "django"
  | "twig"
  | "nunjucks"
  | "liquid"
  | "handlebars"
  | "ember"
  | "erb"
  | "ejs"
  | "php"
  | "blade"
  | "go"
  | "vue"
  | "svelte"
  | "angular"
  | "xml";

export type Category =
  | "document"
  | "element"
  | "text"
  | "comment"
  | "doctype"
  | "processing-instruction"
  | "template-content"
  | "code";

export interface Attribute {
  readonly name: string;
  readonly value: string;
}

export interface AttributeSpans {
  /** From the name through the closing quote. */
  readonly whole: Span;
  readonly name: Span;
  /** Without its quotes. */
  readonly value: Span | null;
}

/** A place where the source breaks the rules of HTML. */
export interface Diagnostic {
  /** The HTML Standard's code, such as `duplicate-attribute`, or `unexpected-token`. */
  readonly id: string;
  readonly message: string;
  /** What is wrong, in plain words for the page's author. */
  readonly sentence: string;
  readonly span: Span;
  /** The elements whose missing end tags made this token unexpected, innermost first. */
  readonly unclosed: readonly { readonly name: string; readonly startTag: Span }[];
}

export interface MarkdownOptions {
  /** The page's address, against which its URLs are resolved. */
  readonly base?: string;
  /** Whether to keep hidden content, which by default is left out. `false` also drops what is only `aria-hidden`. */
  readonly hidden?: boolean;
  /** Whether to keep links, and not just their text. The default is true. */
  readonly links?: boolean;
  /** Whether to keep images. The default is true. */
  readonly images?: boolean;
  /** Whether to leave TeX in text unescaped. The default is false. */
  readonly texInText?: boolean;
}

export interface AttributeJson {
  readonly name: string;
  readonly value?: string;
  readonly namespace?: string;
}

/** The JSON form of a tree. */
export type NodeJson = { readonly dialect?: string } & (
  | { readonly category: "document" | "template-content"; readonly children: readonly NodeJson[] }
  | {
      readonly category: "element";
      readonly name: string;
      readonly namespace?: string;
      readonly attributes: readonly AttributeJson[];
      readonly children: readonly NodeJson[];
    }
  | { readonly category: "text" | "comment" | "code"; readonly value: string }
  | { readonly category: "doctype"; readonly name: string; readonly public?: string; readonly system?: string }
  | { readonly category: "processing-instruction"; readonly target: string; readonly data: string }
);

/** One change to a live DOM. Its path is in the DOM as the steps before it have left it. */
export type DomStep = { readonly path: Path } & (
  | { readonly op: "set-text"; readonly text: string }
  | { readonly op: "set-attribute"; readonly attribute: AttributeJson }
  | { readonly op: "remove-attribute" | "rename"; readonly name: string }
  | { readonly op: "remove" }
  | { readonly op: "take"; readonly count: number; readonly slot: number }
  | { readonly op: "insert"; readonly node: NodeJson }
  | { readonly op: "put"; readonly slot: number }
);
