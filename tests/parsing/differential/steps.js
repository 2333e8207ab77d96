// Parses each case's old page, performs its steps, and compares the DOM with a parse of the new page.

const parse = (markup) => new DOMParser().parseFromString(markup, "text/html");

const verdicts = JSON.parse(document.getElementById("cases").textContent).map(({ old, fresh, steps }) => {
  const [live, wanted] = [parse(old), parse(fresh)];
  const before = new Set(live.querySelectorAll("*"));
  try {
    applySteps(live, steps);
  } catch (error) {
    return [error.name, 0];
  }
  // The first check leaves out the order of attributes and the content of templates.
  const isSame = live.isEqualNode(wanted) && live.documentElement.outerHTML === wanted.documentElement.outerHTML;
  const made = [...live.querySelectorAll("*")].filter((element) => !before.has(element));
  return [isSame ? "same" : "differs", made.length];
});
document.documentElement.textContent = ["", JSON.stringify(verdicts), ""].join("VERDICT" + "S");
