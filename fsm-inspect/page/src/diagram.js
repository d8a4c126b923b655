// The statechart, showing the crowd, one instance or the coverage.

/** @import { Arrow, Judgement, Layout, Point, Scene, StateBox, Way } from "#types" */
import { titleWidth } from "#arrange";
import { hasBreak } from "#controls";
import { classes, h } from "#dom";
import { activeStates, count, isRegion, outwards, rowText, stateNames } from "#words";

// As in the layout.
const LINE_HEIGHT = 13;
const TITLE_HEIGHT = 25;
/** An arrow that stands for several rows takes the first of these that any has. */
const TONES = ["missed", "Taken", "Blocked", "Holding", "Waiting"];
const BRIEF = new Intl.NumberFormat("en", { notation: "compact" });

/**
 * @param {Layout} chart
 * @param {Scene} scene
 * @param {number[]} folded
 */
export function diagram(chart, scene, folded) {
  const painter = new Painter(scene, folded);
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
      arrows.map((arrow) => arrow.label.length > 0 && painter.label(arrow)),
    ),
    h(
      "g",
      {},
      chart.boxes.map((box) => painter.heading(box)),
    ),
  ];
}

class Painter {
  /**
   * @param {Scene} scene
   * @param {number[]} folded
   */
  constructor(scene, folded) {
    this.scene = scene;
    this.folded = folded;
    this.machine = scene.machine;
    this.moment = scene.choice.coverage ? null : scene.moment;
    this.showsCrowd = !scene.choice.coverage && !scene.moment;
    const covered = scene.coverage?.machines.find(({ number }) => number === scene.choice.machine);
    this.missedArrows = Map.groupBy(
      (covered?.missed_arrows ?? []).map(([arrow]) => arrow),
      ({ row }) => row,
    );
    this.active = activeStates(this.machine, this.moment?.leaves ?? []);
    this.parents = new Set(this.machine.states.map(({ parent }) => parent ?? -1));
    this.largestCount = Math.max(1, ...scene.crowd.counts);
    const judged = (this.moment?.steps ?? []).flatMap(({ rows, from }) => {
      const active = activeStates(this.machine, from);
      return rows.map((judgement) => ({ ...judgement, active }));
    });
    this.judgements = Map.groupBy(judged, ({ row }) => row);
  }

  /**
   * A loose arrow crosses other states, so it is drawn only near what the user is looking at.
   * @param {Arrow} arrow
   */
  shows({ loose, from, to, ways }) {
    const { state } = this.scene.choice;
    const isChosen = state !== null && (from === state || to === state);
    return (
      !loose || isChosen || this.active.has(from ?? -1) || ways.some((way) => this.judgement(way))
    );
  }

  /**
   * Whether a row that chose this branch went this way.
   * @type {(way: Way, branch: number | null) => boolean}
   */
  leads({ row, to }, branch) {
    const branches = this.machine.rows[row].branches ?? [];
    if (to === null || branches.length === 0) return true;
    return branch !== null && branches[branch].targets.includes(to);
  }

  /** @type {(way: Way) => Judgement | undefined} */
  judgement(way) {
    const fitting = (this.judgements.get(way.row) ?? []).filter(
      ({ active, kind, branch }) =>
        (way.from === null || active.has(way.from)) &&
        (kind !== "Taken" || this.leads(way, branch)),
    );
    return fitting.find(({ kind }) => kind === "Taken") ?? fitting.at(-1);
  }

  /** @param {Way} way */
  isMissed(way) {
    const { taken, reached } = this.scene.crowd;
    if (taken[way.row] === 0 || (way.to !== null && !reached[way.to])) return true;
    const missed = this.missedArrows.get(way.row) ?? [];
    return missed.some(({ from, branch }) => from === way.from && this.leads(way, branch));
  }

  /** @param {Way[]} ways */
  tone(ways) {
    const tones = ways.map((way) =>
      this.scene.choice.coverage ? this.isMissed(way) && "missed" : this.judgement(way)?.kind,
    );
    return TONES.find((tone) => tones.includes(tone));
  }

  /** @param {StateBox} box */
  box({ state, x, y, width, height }) {
    const shape = h("rect", { x, y, width, height });
    if (state === null) return h("g", { class: "box any" }, shape);
    const { crowd, choice } = this.scene;
    const inside = this.showsCrowd ? crowd.counts[state] : 0;
    const isActive = this.active.has(state);
    const isMissed = choice.coverage && !crowd.reached[state];
    const remark = isActive ? "active" : isMissed ? "never reached" : inside > 0 && count(inside);
    const attributes = {
      class: classes(
        "box",
        this.parents.has(state) && !this.folded.includes(state) && "parent",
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
    const ring = { class: "ring", x: x + 3, y: y + 3, width: width - 6, height: height - 6 };
    return h("g", attributes, shape, this.machine.states[state].is_final && h("rect", ring));
  }

  /** @param {StateBox} box */
  heading({ state, x, y, width, height, initial, lines }) {
    const inside = state !== null && this.showsCrowd ? this.scene.crowd.counts[state] : 0;
    const name = state === null ? "any" : this.machine.states[state].name;
    /** @type {(line: StateBox["lines"][number], at: number) => import("#dom").Tag} */
    const line = ({ row, again, text }, at) => {
      const way = { row, from: state, to: again ? state : null };
      const top = TITLE_HEIGHT + at * LINE_HEIGHT;
      return h(
        "g",
        { class: this.tone([way]) },
        h("text", { x: 10, y: top + 10 }, text),
        this.fill(way, 6, top, width - 12, LINE_HEIGHT),
      );
    };
    const [isParent, isFolded] = [
      this.parents.has(state ?? NaN),
      this.folded.includes(state ?? NaN),
    ];
    return h(
      "g",
      {
        class: classes("heading", isParent && !isFolded && "parent"),
        transform: `translate(${x} ${y})`,
      },
      initial && h("circle", { class: "initial", cx: 12, cy: 13, r: 3 }),
      h("text", { class: "title", x: initial ? 20 : 10, y: 17.5 }, name),
      h(
        "text",
        { class: "count", x: width - (isParent ? 26 : 7), y: 17.5 },
        inside > 0 && BRIEF.format(inside),
      ),
      isParent && foldButton(Number(state), name, isFolded, width - 23),
      lines.map(line),
      isFolded &&
        h(
          "text",
          { class: "inside", x: 10, y: height - 8 },
          this.inside(Number(state), width - 20),
        ),
      state !== null &&
        hasBreak(this.scene, "State", state) &&
        h("circle", { class: "stop", cx: 2, cy: 2, r: 5 }),
    );
  }

  /**
   * What a folded parent says of its children.
   * @type {(parent: number, room: number) => string}
   */
  inside(parent, room) {
    const isInside = (/** @type {number} */ state) =>
      outwards(this.machine, state).includes(parent, 1);
    let text = stateNames(this.machine, this.moment?.leaves.filter(isInside) ?? []);
    while (titleWidth(text) > room) text = `${text.slice(0, -2)}…`;
    return text || `${[...this.machine.states.keys()].filter(isInside).length} states`;
  }

  /** @param {Way[]} ways */
  tip(ways) {
    const rows = [...new Set(ways.map(({ row }) => this.machine.rows[row]))];
    return h("title", {}, rows.map((row) => `${rowText(row)}  (line ${row.line})`).join("\n"));
  }

  /** @param {Arrow} arrow */
  arrow({ ways, points, loose }) {
    const tip = points[points.length - 1];
    const back = points.findLast(({ y }) => y !== tip.y)?.y ?? tip.y - 1;
    const base = tip.y + Math.sign(back - tip.y) * 7;
    const d = curve([...points.slice(0, -1), { x: tip.x, y: base }], tip);
    return h(
      "g",
      { class: classes("arrow", this.tone(ways)) },
      this.tip(ways),
      // One that lies over states would take their clicks.
      h("path", { class: "reach", d: !loose && d }),
      h("path", { class: "line", d }),
      h("polygon", { points: `${tip.x},${tip.y} ${tip.x - 4},${base} ${tip.x + 4},${base}` }),
    );
  }

  /** @param {Arrow} arrow */
  label({ ways, label, at, label_width: width }) {
    const height = label.length * LINE_HEIGHT + 4;
    const [x, y] = [at.x - width / 2, at.y - height / 2];
    return h(
      "g",
      { class: classes("label", this.tone(ways)) },
      this.tip(ways),
      h("rect", { x, y, width, height }),
      label.map((text, index) => h("text", { x: at.x, y: y + 12 + index * LINE_HEIGHT }, text)),
      this.fill(ways[0], x, y, width, height),
      hasBreak(this.scene, "Row", ways[0].row) &&
        h("circle", { class: "stop", cx: x, cy: y, r: 4 }),
    );
  }

  /**
   * The part of a rectangle that a row's timer has run through.
   * @type {(way: Way, x: number, y: number, width: number, height: number) => import("#dom").Child}
   */
  fill(way, x, y, width, height) {
    const progress = this.judgement(way)?.progress;
    return !!progress && h("rect", { class: "fill", rx: 4, x, y, width: width * progress, height });
  }
}

/** @type {(state: number, name: string, isFolded: boolean, x: number) => import("#dom").Tag} */
function foldButton(state, name, isFolded, x) {
  const title = `${isFolded ? "Unfold" : "Fold"} ${name}`;
  const acts = { role: "button", tabindex: 0, "data-action": "fold", "data-index": state };
  return h(
    "g",
    { class: "fold", transform: `translate(${x} 4)`, "aria-label": title, ...acts },
    h("title", {}, title),
    h("rect", { width: 17, height: 17, rx: 4 }),
    h("path", { d: isFolded ? "M4 8.5h9M8.5 4v9" : "M4 8.5h9" }),
  );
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
  // Where it turns back it runs level, and elsewhere upright.
  const turns = (/** @type {number} */ at) =>
    (kept[at].y - kept[at - 1]?.y) * (kept[at + 1]?.y - kept[at].y) < 0;
  const segments = kept.slice(1).map(({ x, y }, at) => {
    if (turns(at + 1)) return `Q${kept[at].x} ${y} ${x} ${y}`;
    if (turns(at)) return `Q${x} ${kept[at].y} ${x} ${y}`;
    const middle = (kept[at].y + y) / 2;
    return `C${kept[at].x} ${middle} ${x} ${middle} ${x} ${y}`;
  });
  return `M${kept[0].x} ${kept[0].y}${segments.join("")}`;
}
