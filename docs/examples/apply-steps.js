// Performs the JSON form of `diff::dom_steps` on a live DOM.

const HTML = "http://www.w3.org/1999/xhtml";

/** Changes the children of `root`, which must equal the old version's, into the new version's. */
function applySteps(root, steps) {
  const kept = new Map();
  const find = (path) => path.reduce(childAt, root);
  const insert = (path, nodes) => {
    const parent = find(path.slice(0, -1));
    const next = parent.childNodes[path.at(-1)] ?? null;
    for (const node of nodes) parent.insertBefore(node, next);
  };
  const owner = root.ownerDocument ?? root;

  for (const step of steps) {
    switch (step.op) {
      case "set-text":
        find(step.path).data = step.text;
        break;
      case "set-attribute":
        setAttribute(find(step.path), step.attribute);
        break;
      case "remove-attribute":
        find(step.path).removeAttribute(step.name);
        break;
      case "rename": {
        const old = find(step.path);
        const renamed = owner.createElementNS(old.namespaceURI, step.name);
        for (const attribute of old.attributes) renamed.setAttributeNode(attribute.cloneNode());
        while (old.firstChild) renamed.append(old.firstChild);
        old.replaceWith(renamed);
        break;
      }
      case "remove":
        find(step.path).remove();
        break;
      case "take": {
        const nodes = [find(step.path)];
        while (nodes.length < step.count) nodes.push(nodes.at(-1).nextSibling);
        for (const node of nodes) node.remove();
        kept.set(step.slot, nodes);
        break;
      }
      case "insert":
        insert(step.path, [create(owner, step.node)]);
        break;
      case "put":
        insert(step.path, kept.get(step.slot));
        break;
      default:
        throw new Error(`unknown step: ${step.op}`);
    }
  }
}

function childAt(parent, index) {
  const isTemplate = parent.namespaceURI === HTML && parent.localName === "template";
  return isTemplate ? parent.content : parent.childNodes[index];
}

function setAttribute(element, { name, value = "", namespace }) {
  if (namespace) element.setAttributeNS(namespace, name, value);
  else element.setAttribute(name, value);
}

/** A DOM node for one in the JSON form of trees. */
function create(owner, json) {
  switch (json.category) {
    case "text":
      return owner.createTextNode(json.value);
    case "comment":
      return owner.createComment(json.value);
    case "doctype":
      return owner.implementation.createDocumentType(json.name, json.public ?? "", json.system ?? "");
    case "processing-instruction":
      return owner.createProcessingInstruction(json.target, json.data);
  }
  const element = json.namespace
    ? owner.createElementNS(json.namespace, json.name)
    : owner.createElement(json.name);
  for (const attribute of json.attributes) setAttribute(element, attribute);
  const content = json.children.find((child) => child.category === "template-content");
  const parent = content ? element.content : element;
  for (const child of (content ?? json).children) parent.append(create(owner, child));
  return element;
}
