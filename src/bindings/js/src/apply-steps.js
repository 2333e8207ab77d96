// Performs DOM steps on a live DOM.
//
// This file is JavaScript and imports nothing, so that the library's own tests can run it in a browser
// without a build, and so that a page that gets its steps from a server can copy it.

/** @import { AttributeJson, DomStep, NodeJson, Path } from "./types.js" */

const HTML = "http://www.w3.org/1999/xhtml";

/**
 * Changes the children of `root`, which must equal the old version's, into the new version's. A node
 * that stays or moves is not made again, so it keeps its state.
 *
 * Only a document can hold a doctype. In any other root, an empty comment keeps its place.
 *
 * @param {Element | Document | DocumentFragment} root
 * @param {Iterable<DomStep>} steps
 * @returns {void}
 */
export function applySteps(root, steps) {
  const owner = root.ownerDocument ?? root;
  /** @type {Map<number, ChildNode[]>} */
  const kept = new Map();
  /** @type {(path: Path, nodes: Node[]) => void} */
  const insert = (path, nodes) => {
    const parent = find(root, path.slice(0, -1));
    const next = parent.childNodes[path.at(-1) ?? 0] ?? null;
    for (const node of nodes) parent.insertBefore(node, next);
  };

  for (const step of steps) {
    const target = () => /** @type {Element} */ (find(root, step.path));
    switch (step.op) {
      case "set-text":
        target().nodeValue = step.text;
        break;
      case "set-attribute":
        setAttribute(target(), step.attribute);
        break;
      case "remove-attribute":
        target().removeAttribute(step.name);
        break;
      case "rename": {
        const old = target();
        const renamed = owner.createElementNS(old.namespaceURI, step.name);
        for (const attribute of old.attributes) renamed.setAttributeNode(/** @type {Attr} */ (attribute.cloneNode()));
        while (old.firstChild) renamed.append(old.firstChild);
        old.replaceWith(renamed);
        break;
      }
      case "remove":
        target().remove();
        break;
      case "take": {
        /** @type {ChildNode[]} */
        const nodes = [];
        /** @type {ChildNode | null} */
        let next = target();
        for (; next && nodes.length < step.count; next = next.nextSibling) nodes.push(next);
        for (const node of nodes) node.remove();
        kept.set(step.slot, nodes);
        break;
      }
      case "insert": {
        const isMisplaced = step.node.category === "doctype" && root !== owner;
        insert(step.path, [isMisplaced ? owner.createComment("") : create(owner, step.node)]);
        break;
      }
      case "put":
        insert(step.path, kept.get(step.slot) ?? []);
        break;
      default:
        throw new Error(`unknown step: ${JSON.stringify(step)}`);
    }
  }
}

/** @type {(root: Node, path: Path) => Node} */
function find(root, path) {
  return path.reduce((parent, index, depth) => {
    const child = depth > 0 && isTemplate(parent) ? parent.content : parent.childNodes[index];
    if (!child) throw new Error(`the DOM has no node at /${path.join("/")}, so it does not equal the old version`);
    return child;
  }, root);
}

/**
 * `instanceof` would miss a template in another frame.
 * @type {(node: Node) => node is HTMLTemplateElement}
 */
function isTemplate(node) {
  const { namespaceURI, localName } = /** @type {Element} */ (node);
  return namespaceURI === HTML && localName === "template";
}

/** @type {(element: Element, attribute: AttributeJson) => void} */
function setAttribute(element, { name, value = "", namespace }) {
  if (namespace) element.setAttributeNS(namespace, name, value);
  else element.setAttribute(name, value);
}

/**
 * A DOM node for one in the JSON form of trees.
 * @type {(owner: Document, json: NodeJson) => Node}
 */
function create(owner, json) {
  switch (json.category) {
    case "text":
    case "code":
      return owner.createTextNode(json.value);
    case "comment":
      return owner.createComment(json.value);
    case "doctype":
      return owner.implementation.createDocumentType(json.name, json.public ?? "", json.system ?? "");
    case "processing-instruction":
      return owner.createProcessingInstruction(json.target, json.data);
    case "element": {
      const element = json.namespace ? owner.createElementNS(json.namespace, json.name) : owner.createElement(json.name);
      for (const attribute of json.attributes) setAttribute(element, attribute);
      for (const child of json.children) (isTemplate(element) ? element.content : element).append(create(owner, child));
      return element;
    }
    default: {
      const fragment = owner.createDocumentFragment();
      for (const child of json.children) fragment.append(create(owner, child));
      return fragment;
    }
  }
}
