// The sanitizer's floor, stated again and judged on the DOM that this browser builds.
//
// Markup is parsed only into documents that have no window, where nothing runs or is fetched.
"use strict";

const words = (list) => new Set(list.split(" "));

const FORBIDDEN_ELEMENTS = words(
  "applet base button dialog embed form frame frameset iframe input link math meta noembed " +
    "noframes noscript object option plaintext script select style svg template textarea title xmp",
);
const FORBIDDEN_SCHEMES = words("javascript: data: vbscript: file:");
const ONE_URL = words(
  "action background cite classid codebase data datasrc dynsrc formaction href icon longdesc " +
    "lowsrc manifest poster src usemap",
);
const MANY_URLS = words("archive attributionsrc imagesrcset ping profile srcset");

// Elements in which `innerHTML` starts the parser in different modes.
const CONTEXTS = ["div", "table", "tr", "select"];

function urlFault(text) {
  const [a, b] = ["http://a.invalid/", "https://b.invalid/"].map((base) => URL.parse(text, base));
  if (a && FORBIDDEN_SCHEMES.has(a.protocol)) return "scheme";
  // Such a URL takes its scheme from the page, but not its host.
  if (a && b && a.protocol !== b.protocol && a.hostname === b.hostname) return "//host";
}

function attributeFault(element, { name, value, namespaceURI }) {
  if (name.startsWith("on")) return "handler";
  if (["style", "srcdoc", "xmlns"].includes(name) || name.includes(":") || namespaceURI) {
    return "attribute";
  }
  if (name === "align") {
    const allowed = /^t[dh]$/.test(element.localName) && /^(left|center|right)$/.test(value);
    return allowed ? undefined : "align";
  }
  if (ONE_URL.has(name)) return urlFault(value);
  if (MANY_URLS.has(name)) return value.split(/[\t\n\f\r ,]+/).map(urlFault).find(Boolean);
}

function nodeFault(node) {
  if (node.nodeType === Node.PROCESSING_INSTRUCTION_NODE) return "instruction";
  if (node.nodeType !== Node.ELEMENT_NODE) return;
  if (node.namespaceURI !== "http://www.w3.org/1999/xhtml") return "foreign";
  if (FORBIDDEN_ELEMENTS.has(node.localName)) return "element";
  return [...node.attributes].map((attribute) => attributeFault(node, attribute)).find(Boolean);
}

function faultBelow(root) {
  const walker = document.createTreeWalker(root);
  while (walker.nextNode()) {
    const fault = nodeFault(walker.currentNode);
    if (fault) return fault;
  }
}

const inert = document.implementation.createHTMLDocument("");

// The first fault in each way of reading `markup` that has one.
function faults(markup) {
  const found = { document: faultBelow(new DOMParser().parseFromString(markup, "text/html")) };
  for (const name of CONTEXTS) {
    const context = inert.createElement(name);
    context.innerHTML = markup;
    found[name] = faultBelow(context);
  }
  return found;
}

const verdicts = JSON.parse(document.getElementById("cases").textContent).map(faults);
document.documentElement.textContent = `VERDICTS${JSON.stringify(verdicts)}VERDICTS`;
