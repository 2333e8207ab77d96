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
  name: string;
  cost: number;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function labelOf({ label, parent, secondParent }: Step): string {
  return label ?? (parent === null ? "Start" : secondParent === null ? "Take back" : "Merge");
}

export class UndoTree {
  readonly #root: HTMLElement;
  readonly #listener: TreeListener;
  /** Rows are kept from one drawing to the next, and so are their ticks and the focus. */
  readonly #rows = new Map<number, Row>();
  #drawn: { history: History; ids: number[]; current: number } | null = null;

  constructor(root: HTMLElement, listener: TreeListener) {
    this.#root = root;
    this.#listener = listener;
  }

  /** The ticked versions, oldest first. */
  get picked(): number[] {
    return this.#drawn?.ids.filter((id) => this.#rows.get(id)?.tick.checked) ?? [];
  }

  /** What it costs to save every step after the first version. */
  get totalCost(): number {
    return Array.from(this.#rows.values()).reduce((sum, row) => sum + row.cost, 0);
  }

  nameOf(id: number): string {
    return this.#rows.get(id)?.name ?? "";
  }

  untick(): void {
    for (const row of this.#rows.values()) row.tick.checked = false;
    this.#listener.picked();
  }

  focus(): void {
    this.#rows.get(this.#drawn?.current ?? -1)?.button.focus();
  }

  draw(history: History): void {
    const { ids, currentId } = history;
    const steps = new Map(ids.map((id) => [id, history.step(id)]));
    for (const [id, row] of this.#rows) {
      if (steps.has(id)) continue;
      row.item.remove();
      this.#rows.delete(id);
    }
    const list = this.#root.querySelector("ol") as HTMLOListElement;
    for (const [index, step] of Array.from(steps.values()).entries()) {
      // Of the steps that are drawn already, only one that is being typed can have changed.
      const isKnown = this.#rows.has(step.id) && history === this.#drawn?.history && ![currentId, this.#drawn.current].includes(step.id);
      if (isKnown) continue;
      const row = this.#rows.get(step.id) ?? this.#addRow(step.id);
      if (list.children[index] !== row.item) list.insertBefore(row.item, list.children[index] ?? null);
      // Ids differ from one tab to the next and grow long, so a row is named by its place.
      row.name = `${index}. ${labelOf(step)}`;
      row.cost = step.parent === null ? 0 : history.savedCost(step.id);
      row.button.replaceChildren(make("span", {}, row.name), make("data", { value: String(row.cost) }, row.cost ? `+${formatBytes(row.cost)}` : ""));
      row.button.ariaCurrent = String(step.id === currentId);
      row.button.tabIndex = row.tick.tabIndex = step.id === currentId ? 0 : -1;
      row.tick.ariaLabel = `Pick ${row.name}`;
    }
    this.#drawn = { history, ids, current: currentId };
    this.#drawBranches(steps, currentId);
    const top = ids.indexOf(currentId) * ROW;
    this.#root.scrollTop = Math.min(top, Math.max(this.#root.scrollTop, top + ROW - this.#root.clientHeight));
  }

  #addRow(id: number): Row {
    const button = make("button", { onclick: () => this.#listener.jump(id) });
    const tick = make("input", { type: "checkbox", onchange: () => this.#listener.picked() });
    const item = make("li", { onkeydown: (event) => this.#moveFocus(id, event) }, button, tick);
    const row = { item, button, tick, name: "", cost: 0 };
    this.#rows.set(id, row);
    return row;
  }

  /** Up and down go from version to version, or among the ticks from tick to tick. */
  #moveFocus(id: number, event: KeyboardEvent): void {
    const ids = this.#drawn?.ids ?? [];
    const at = ids.indexOf(id);
    const index = { ArrowUp: at - 1, ArrowDown: at + 1, ArrowLeft: at, ArrowRight: at, Home: 0, End: ids.length - 1 }[event.key];
    if (index === undefined || event.altKey) return;
    event.preventDefault();
    const next = ids[index] ?? id;
    const isTick = event.key === "ArrowRight" || (event.key !== "ArrowLeft" && event.target instanceof HTMLInputElement);
    this.#rows.get(next)?.[isTick ? "tick" : "button"].focus();
    if (!isTick && next !== id) this.#listener.jump(next);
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
