// Draws a history: a row for each version, oldest first, with the branches beside them.

import type { History, Step } from "coppice-html";

import { make } from "./dom.js";

/** In pixels. The height is also in style.css. */
const ROW = 36;
const LANE = 16;

export interface TreeListener {
  jump(id: number): void;
  /** A version was ticked or unticked. */
  picked(): void;
}

interface Row {
  readonly item: HTMLLIElement;
  readonly button: HTMLButtonElement;
  readonly tick: HTMLInputElement;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function nameOf({ id, label }: Step): string {
  return `${id}. ${label ?? "Start"}`;
}

export class UndoTree {
  readonly #root: HTMLElement;
  readonly #listener: TreeListener;
  /** Rows are kept from one drawing to the next, and so are their ticks and the focus. */
  readonly #rows = new Map<number, Row>();

  constructor(root: HTMLElement, listener: TreeListener) {
    this.#root = root;
    this.#listener = listener;
  }

  /** The ticked versions, oldest first. */
  get picked(): number[] {
    return Array.from(this.#rows).flatMap(([id, row]) => (row.tick.checked ? id : []));
  }

  untick(): void {
    for (const row of this.#rows.values()) row.tick.checked = false;
  }

  draw(history: History): void {
    const steps = new Map(history.ids.map((id) => [id, history.step(id)]));
    for (const [id, row] of this.#rows) {
      if (steps.has(id)) continue;
      row.item.remove();
      this.#rows.delete(id);
    }
    for (const step of steps.values()) {
      const { button } = this.#rows.get(step.id) ?? this.#addRow(step);
      const cost = history.cost(step.id);
      button.replaceChildren(make("span", {}, nameOf(step)), make("data", { value: String(cost) }, cost ? `+${formatBytes(cost)}` : ""));
      button.ariaCurrent = String(step.id === history.currentId);
    }
    this.#drawBranches(steps, history.currentId);
    const top = history.ids.indexOf(history.currentId) * ROW;
    this.#root.scrollTop = Math.min(top, Math.max(this.#root.scrollTop, top + ROW - this.#root.clientHeight));
  }

  #addRow(step: Step): Row {
    const button = make("button", { onclick: () => this.#listener.jump(step.id) });
    const onchange = () => this.#listener.picked();
    const tick = make("input", { type: "checkbox", ariaLabel: `Pick ${nameOf(step)}`, onchange });
    const row = { item: make("li", {}, button, tick), button, tick };
    this.#root.querySelector("ol")?.append(row.item);
    this.#rows.set(step.id, row);
    return row;
  }

  #drawBranches(steps: Map<number, Step>, current: number): void {
    const lanes = lanesOf(steps);
    const points = new Map([...lanes].map(([id, lane], row) => [id, { x: (lane + 1) * LANE, y: (row + 0.5) * ROW }]));
    let [lines, dots, width] = ["", "", 0];
    for (const [id, { x, y }] of points) {
      const { parent, secondParent } = steps.get(id) as Step;
      const [from, merged] = [points.get(parent ?? -1), points.get(secondParent ?? -1)];
      // A branch bends as it leaves its parent, and a merge as it arrives.
      const bend = (a: number, b: number) => `c0 ${ROW / 2} ${b - a} ${ROW / 2} ${b - a} ${ROW}`;
      if (from) lines += `<path d="M${from.x} ${from.y}${bend(from.x, x)}V${y}"/>`;
      if (merged) lines += `<path class="merged" d="M${merged.x} ${merged.y}V${y - ROW}${bend(merged.x, x)}"/>`;
      dots += `<circle cx="${x}" cy="${y}" r="4.5" class="${id === current ? "current" : ""}"/>`;
      width = Math.max(width, x + LANE);
    }
    this.#root.style.setProperty("--graph", `${width}px`);
    (this.#root.querySelector("svg") as SVGElement).innerHTML = lines + dots;
  }
}

/** A first child stays in its parent's lane. Any other takes the first lane that is free since the parent. */
function lanesOf(steps: Map<number, Step>): Map<number, number> {
  const lanes = new Map<number, number>();
  /** For each lane, the last id to which a line in it runs. */
  const busyUntil: number[] = [];
  const mergedInto = new Map([...steps.values()].map((step) => [step.secondParent, step.id]));
  for (const { id, parent, children } of steps.values()) {
    const inherited = parent !== null && steps.get(parent)?.children[0] === id ? lanes.get(parent) : undefined;
    const free = busyUntil.findIndex((last) => last <= (parent ?? id));
    const lane = inherited ?? (free < 0 ? busyUntil.length : free);
    busyUntil[lane] = Math.max(id, children[0] ?? 0, mergedInto.get(id) ?? 0);
    lanes.set(id, lane);
  }
  return lanes;
}
