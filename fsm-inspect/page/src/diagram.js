// The statechart, showing the crowd, one instance or the coverage.

/** @import { Arrow, Chart, Judgement, Point, Scene, StateBox } from "#types" */
import { hasBreak } from "#controls";
import { classes, h } from "#dom";
import { activeStates, count, isRegion, rowText } from "#words";

// As in the layout.
const LINE_HEIGHT = 15;
const TITLE_HEIGHT = 30;

/**
 * @param {Chart} chart
 * @param {Scene} scene
 */
export function diagram(chart, scene) {
  const painter = new Painter(scene);
  const arrows = chart.arrows.filter((arrow) => painter.shows(arrow));
  // In groups, so that a change in the arrows doesn't disturb the boxes, and text lies on top.
  return [
    h(
      "g",
      {},
      chart.boxes.map((box) => painter.box(box)),
    ),
    h(
      "g",
      {},
      arrows.map((arrow) => painter.arrow(arrow)),
    ),
    h(
      "g",
      {},
      arrows.map((arrow) => painter.label(arrow)),
    ),
    h(
      "g",
      {},
      chart.boxes.map((box) => painter.heading(box)),
    ),
  ];
}

class Painter {
  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.machine = scene.machine;
    this.moment = scene.coverage ? null : scene.moment;
    this.showsCrowd = !scene.coverage && !scene.moment;
    this.active = activeStates(this.machine, this.moment?.leaves ?? []);
    this.parents = new Set(this.machine.states.map(({ parent }) => parent ?? -1));
    this.largestCount = Math.max(1, ...scene.crowd.counts);
    /** @type {Map<number, Judgement>} */
    this.judgements = new Map();
    for (const judgement of this.moment?.steps.flatMap((step) => step.rows) ?? []) {
      const wasTaken = this.judgements.get(judgement.row)?.kind === "Taken";
      if (!wasTaken) this.judgements.set(judgement.row, judgement);
    }
  }

  /**
   * A loose arrow crosses other states, so it is drawn only near what the user is looking at.
   * @param {Arrow} arrow
   */
  shows({ loose, from, to, row }) {
    const { state } = this.scene.choice;
    const isChosen = state !== null && (from === state || to === state);
    return !loose || isChosen || this.judgements.has(row) || this.active.has(from ?? -1);
  }

  /** @param {number} row */
  tone(row) {
    if (this.scene.coverage) return this.scene.crowd.taken[row] === 0 && "missed";
    return this.judgements.get(row)?.kind;
  }

  /** @param {StateBox} box */
  box({ state, x, y, width, height }) {
    const shape = h("rect", { x, y, width, height });
    if (state === null) return h("g", { class: "box any" }, shape);
    const { crowd, choice, coverage } = this.scene;
    const inside = this.showsCrowd ? crowd.counts[state] : 0;
    const isActive = this.active.has(state);
    const isMissed = coverage && !crowd.reached[state];
    const remark = isActive ? "active" : isMissed ? "never reached" : inside > 0 && count(inside);
    const attributes = {
      class: classes(
        "box",
        this.parents.has(state) && "parent",
        isRegion(this.machine, state) && "region",
        inside > 0 && "occupied",
        isActive && "active",
        isMissed && "missed",
        choice.state === state && "chosen",
      ),
      "--share": `${Math.round(8 + (26 * inside) / this.largestCount)}%`,
      role: "button",
      tabindex: 0,
      "aria-label": [this.machine.states[state].name, remark].filter(Boolean).join(", "),
      "aria-pressed": choice.state === state,
      "data-action": "state",
      "data-index": state,
    };
    return h("g", attributes, shape);
  }

  /** @param {StateBox} box */
  heading({ state, x, y, width, initial, lines }) {
    const inside = state !== null && this.showsCrowd ? this.scene.crowd.counts[state] : 0;
    const name = state === null ? "any" : this.machine.states[state].name;
    /** @type {(line: StateBox["lines"][number], at: number) => import("#dom").Tag} */
    const line = ({ row, text }, at) => {
      const top = TITLE_HEIGHT + at * LINE_HEIGHT;
      return h(
        "g",
        { class: this.tone(row) },
        h("text", { x: 10, y: top + 11 }, text),
        this.fill(row, 6, top, width - 12, LINE_HEIGHT),
      );
    };
    const isParent = this.parents.has(state ?? NaN);
    return h(
      "g",
      { class: classes("heading", isParent && "parent"), transform: `translate(${x} ${y})` },
      initial && h("circle", { class: "initial", cx: 12, cy: 16, r: 3 }),
      h("text", { class: "title", x: initial ? 20 : 10, y: 20.5 }, name),
      h("text", { class: "count", x: width - 8, y: 20 }, inside > 0 && count(inside)),
      lines.map(line),
      state !== null &&
        hasBreak(this.scene, "State", state) &&
        h("circle", { class: "stop", cx: 2, cy: 2, r: 5 }),
    );
  }

  /** @param {Arrow} arrow */
  arrow({ row, points }) {
    const tip = points[points.length - 1];
    const back = points.findLast(({ y }) => y !== tip.y)?.y ?? tip.y - 1;
    const base = tip.y + Math.sign(back - tip.y) * 7;
    return h(
      "g",
      { class: classes("arrow", this.tone(row)) },
      h("path", { d: curve([...points.slice(0, -1), { x: tip.x, y: base }], tip) }),
      h("polygon", { points: `${tip.x},${tip.y} ${tip.x - 4},${base} ${tip.x + 4},${base}` }),
    );
  }

  /** @param {Arrow} arrow */
  label({ row, label, at, label_width: width }) {
    const height = label.length * LINE_HEIGHT + 4;
    const [x, y] = [at.x - width / 2, at.y - height / 2];
    const { line } = this.machine.rows[row];
    return h(
      "g",
      { class: classes("label", this.tone(row)) },
      h("title", {}, `${rowText(this.machine.rows[row])}\n${this.machine.file}:${line}`),
      h("rect", { x, y, width, height }),
      label.map((text, index) => h("text", { x: at.x, y: y + 13 + index * LINE_HEIGHT }, text)),
      this.fill(row, x, y, width, height),
      hasBreak(this.scene, "Row", row) && h("circle", { class: "stop", cx: x, cy: y, r: 4 }),
    );
  }

  /**
   * The part of a rectangle that a row's timer has run through.
   * @type {(row: number, x: number, y: number, width: number, height: number) => import("#dom").Child}
   */
  fill(row, x, y, width, height) {
    const progress = this.judgements.get(row)?.progress;
    return !!progress && h("rect", { class: "fill", rx: 4, x, y, width: width * progress, height });
  }
}

/**
 * A path through `points`, which end at the base of an arrowhead.
 * @param {Point[]} points
 * @param {Point} tip
 */
function curve(points, tip) {
  const base = points[points.length - 1];
  const isUnderHead = (/** @type {Point} */ { x, y }) => x === tip.x && Math.abs(y - tip.y) < 7;
  const kept = [...points.slice(0, -1).filter((point) => !isUnderHead(point)), base];
  const segments = kept.slice(1).map(({ x, y }, at) => {
    const middle = (kept[at].y + y) / 2;
    return `C${kept[at].x} ${middle} ${x} ${middle} ${x} ${y}`;
  });
  return `M${kept[0].x} ${kept[0].y}${segments.join("")}`;
}
