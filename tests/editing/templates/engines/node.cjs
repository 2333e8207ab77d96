// Compiles components with Svelte or Vue. See real.rs for what goes in and comes out.
const load = require("module").createRequire(process.cwd() + "/");

function svelte(source) {
  const { ast } = load("svelte/compiler").compile(source, { generate: false });
  const code = [];
  const visit = (node) => {
    const part = node.expression ?? (node.type === "Script" ? node.content : null);
    if (part) code.push(source.slice(part.start, part.end));
    const below = [node.attributes, node.value, node.children, node.else, node.then, node.catch];
    below.flat().filter((child) => child?.type).forEach(visit);
  };
  [ast.module, ast.instance, ast.html].filter(Boolean).forEach(visit);
  return code;
}

function vue(source) {
  const compiler = load("vue-template-compiler");
  const { template, script } = compiler.parseComponent(source);
  const { ast, errors } = compiler.compile(template?.content ?? "<div></div>");
  if (errors.length > 0) throw new Error(errors[0]);
  const code = [script?.content ?? ""];
  const visit = (node) => {
    const directives = Object.entries(node.attrsMap ?? {}).filter(([name]) => /^(v-|[:@#])/.test(name));
    code.push(...directives.flat(), ...(node.tokens ?? []).flatMap((token) => token["@binding"] ?? []));
    const branches = (node.ifConditions ?? []).slice(1).map(({ block }) => block);
    [...(node.children ?? []), ...Object.values(node.scopedSlots ?? {}), ...branches].forEach(visit);
  };
  visit(ast);
  return code.sort();
}

const read = { svelte, vue }[process.argv[2]];
const results = JSON.parse(require("fs").readFileSync(0, "utf8")).map((source) => {
  try {
    return read(source);
  } catch {
    return null;
  }
});
process.stdout.write(JSON.stringify(results));
