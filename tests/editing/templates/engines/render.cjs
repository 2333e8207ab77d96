// Renders templates with the engines that run in Node. See commute.rs for what goes in and comes out.
const load = require("module").createRequire(process.cwd() + "/renderers/");

/** Each gives a function from a context to the output. */
const engines = {
  handlebars: (source) => load("handlebars").compile(source),
  ejs: (source) => load("ejs").compile(source),
  nunjucks: (source) => (context) => load("nunjucks").renderString(source, context),
  twig: (source) => (context) => load("twig").twig({ data: source, rethrow: true }).render(context),
  liquid: (source) => (context) => new (load("liquidjs").Liquid)().parseAndRenderSync(source, context),
  vue: (template) => (context) =>
    load("vue/server-renderer").renderToString(load("vue").createSSRApp({ template, data: () => context })),
  svelte(source) {
    const script = "<script>let { a, b, v, list, p, title } = $props(); const classes = [{ a }, 'b'];</script>";
    const { js } = load("svelte/compiler").compile(script + source, { generate: "server" });
    const body = js.code.replace(/^import .*/gm, "").replace("export default", "return");
    const component = new Function("$", body)(internals.svelte);
    return (props) => internals.svelte.render(component, { props }).body;
  },
  ember(source) {
    load("@glimmer/syntax").preprocess(source);
    return () => "";
  },
  angular(source) {
    const { errors } = internals.angular.parseTemplate(source, "template.html");
    if (errors?.length) throw new Error(errors[0].msg);
    return () => "";
  },
};
const internals = {};

async function main(name) {
  const module = { svelte: "svelte/internal/server", angular: "@angular/compiler" }[name];
  if (module) internals[name] = await import(load.resolve(module));
  const results = [];
  for (const source of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
    try {
      const render = engines[name](source);
      const outputs = [];
      for (const [a, b] of [[false, false], [false, true], [true, false], [true, true]]) {
        outputs.push(await render({ a, b, v: "v", list: [1, 2], title: "own", p: { title: "given", class: "given" } }));
      }
      results.push(outputs);
    } catch (error) {
      console.error(error.message);
      results.push(null);
    }
  }
  process.stdout.write(JSON.stringify(results));
}

main(process.argv[2]);
