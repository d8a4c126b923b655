// An instance's calls along an axis of time, with a band for each region.

/** @import { Machine, Mark, Moment, Scene } from "#types" */
/** @import { Life } from "#life" */
import { byId, h, patch } from "#dom";
import { CLOCK_MILLIS, bisect } from "#life";
import { count, isRegion, outwards, seconds, stateNames } from "#words";

/** The band of what lies in no region. */
const TOP = -1;
/** In place of states that are too brief to draw. */
const SEVERAL = -1;
const USUAL_MILLIS = 30_000;
const LEAST_MILLIS = 1;
/** In pixels: how near a click must be to a mark, and how much room each mark and tick takes. */
const SNAP = 8;
const MARK_ROOM = 3;
const TICK_ROOM = 80;
/** Of marks that share their room, the first of these is drawn. */
const KINDS = ["Order", "Trouble", "Moved", "Acted", "Verdicts"];

/**
 * For each band, the state that it shows while `leaves` are active.
 * @param {Machine} machine
 * @param {number[]} leaves
 */
function statesByBand(machine, leaves) {
  /** @type {Map<number, number>} */
  const bands = new Map();
  for (const leaf of leaves) {
    /** @type {number | null} */
    let shown = leaf;
    for (const state of outwards(machine, leaf).filter((state) => isRegion(machine, state))) {
      bands.set(state, shown ?? state);
      shown = machine.states[state].parent;
    }
    if (shown !== null) bands.set(TOP, shown);
  }
  return bands;
}

/** @typedef {{ from: number, to: number }} Range */

export class Timeline {
  #slider = byId("bands");
  /** @type {Scene | null} */
  #scene = null;
  /** How much is shown while it follows the latest call. */
  #millis = USUAL_MILLIS;
  /**
   * What is shown while it doesn't. It stands still, so that marks can be aimed at.
   * @type {Range | null}
   */
  #fixed = null;
  #range = { from: 0, to: 1 };
  /** @type {{ mark: Mark, x: number }[]} */
  #drawn = [];
  /** @type {number | null} */
  #pointer = null;

  /** @param {(call: number | null) => void} goTo */
  constructor(goTo) {
    const x = (/** @type {MouseEvent} */ event) =>
      event.clientX - this.#slider.getBoundingClientRect().left;
    /** @type {(event: PointerEvent, snaps: boolean) => void} */
    const scrub = (event, snaps) => {
      this.#slider.setPointerCapture(event.pointerId);
      const call = this.#callAt(x(event), snaps);
      if (call !== this.#scene?.choice.call) goTo(call);
    };
    let pressedAt = NaN;
    this.#slider.addEventListener("pointerdown", (event) => {
      pressedAt = x(event);
      if (event.button === 0) scrub(event, true);
    });
    this.#slider.addEventListener("pointermove", (event) => {
      this.#pointer = x(event);
      // A hand that shakes during a click must not lose the mark.
      if (Math.abs(this.#pointer - pressedAt) > MARK_ROOM) pressedAt = NaN;
      if (event.buttons === 1 && Number.isNaN(pressedAt)) scrub(event, false);
      this.#showTip();
    });
    this.#slider.addEventListener("pointerleave", () => {
      this.#pointer = null;
      this.#showTip();
    });
    /** @param {WheelEvent} event */
    const onWheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
      const across = event.deltaX || (event.shiftKey ? event.deltaY : 0);
      if (Math.abs(across) < Math.abs(event.deltaY))
        return this.zoom(Math.exp(-event.deltaY * pixels * 0.003), this.#timeAt(x(event)));
      const from = this.#timeAt(across * pixels);
      this.#fix(from, this.#range.to - this.#range.from);
      this.#redraw();
    };
    this.#slider.addEventListener("wheel", onWheel, { passive: false });
  }

  /**
   * @param {number} factor 0 shows all.
   * @param {number} [about] The time that stays in its place. That of the call, if left out.
   */
  zoom(factor, about) {
    const { life, moment, choice } = this.#scene ?? {};
    if (!life || !moment) return;
    const { from, to } = this.#range;
    this.#millis = Math.max(LEAST_MILLIS, (to - from) / factor);
    const kept = about ?? life.timeOf(moment.call);
    if (
      choice?.call === null &&
      (about === undefined || this.#millis >= extent(life).to - extent(life).from)
    )
      this.#fixed = null;
    else this.#fix(factor ? kept - (kept - from) / factor : 0, this.#millis);
    this.#redraw();
  }

  /** @type {(from: number, millis: number) => void} */
  #fix(from, millis) {
    if (!this.#scene?.life) return;
    const all = extent(this.#scene.life);
    from = Math.max(all.from, Math.min(from, all.to - millis));
    this.#fixed = { from, to: Math.min(all.to, from + millis) };
  }

  #redraw() {
    if (this.#scene) this.draw(this.#scene);
  }

  /** @param {number} x */
  #timeAt(x) {
    const { from, to } = this.#range;
    return from + (x / this.#slider.clientWidth) * (to - from);
  }

  /** @param {number} x */
  #markAt(x) {
    const near = this.#drawn.filter((one) => Math.abs(one.x - x) <= SNAP);
    return near.toSorted((one, other) => Math.abs(one.x - x) - Math.abs(other.x - x))[0]?.mark;
  }

  /**
   * `null` is the latest call, which is at the right end.
   * @type {(x: number, snaps: boolean) => number | null}
   */
  #callAt(x, snaps) {
    const { life, controls } = this.#scene ?? {};
    if (!life) return null;
    const mark = snaps && x >= 1 ? this.#markAt(x) : undefined;
    if (mark && life.canShow(mark.call)) return mark.call;
    const isAtEnd = x >= this.#slider.clientWidth - MARK_ROOM;
    if (isAtEnd && (controls || this.#range.to >= extent(life).to)) return null;
    return life.callAt(this.#timeAt(x < 1 ? 0 : x));
  }

  #showTip() {
    const [tip, x, scene] = [byId("tip"), this.#pointer, this.#scene];
    const mark = x === null ? undefined : this.#markAt(x);
    const call = x === null ? null : (mark?.call ?? scene?.life?.callAt(this.#timeAt(x)) ?? null);
    tip.hidden = call === null;
    if (x === null || call === null || !scene?.life) return;
    const leaves = scene.life.marks.findLast((other) => other.call <= call)?.leaves ?? [];
    const lines = mark?.lines ?? [stateNames(scene.machine, leaves)];
    patch(tip, [
      h("b", {}, `Call ${count(call)} · ${seconds(scene.life.timeOf(call))}`),
      ...lines.map((line) => h("div", {}, line.replaceAll(" -> ", " → "))),
      !scene.life.canShow(call) && h("div", { class: "dim" }, "It was not loaded."),
    ]);
    const { left, top } = this.#slider.getBoundingClientRect();
    tip.style.left = `${Math.min(left + x, innerWidth - tip.offsetWidth - 4)}px`;
    tip.style.top = `${top - tip.offsetHeight - 6}px`;
  }

  /** @type {(scene: Scene, life: Life, moment: Moment) => void} */
  #follow(scene, life, moment) {
    const before = this.#scene;
    this.#scene = scene;
    const isSame = before?.life === life;
    if (!isSame) [this.#millis, this.#fixed] = [USUAL_MILLIS, null];
    const all = extent(life);
    const latest = { from: Math.max(all.from, all.to - this.#millis), to: all.to };
    if (scene.choice.call === null) {
      if (before?.choice.call !== null) this.#fixed = null;
    } else {
      const { from, to } = (this.#fixed ??= isSame ? this.#range : latest);
      const time = life.timeOf(moment.call);
      const hasMoved = !isSame || before.moment?.call !== moment.call;
      if (hasMoved && this.#pointer === null && (time < from || time > to))
        this.#fix(time - (to - from) / 2, to - from);
    }
    this.#range = this.#fixed ?? latest;
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { machine, life, moment } = scene;
    if (!life || !moment) return;
    this.#follow(scene, life, moment);
    const { from, to } = this.#range;
    const width = Math.max(1, this.#slider.clientWidth);
    const xOf = (/** @type {number} */ time) => ((time - from) / (to - from)) * width;
    const percent = (/** @type {number} */ x) => `${((100 * x) / width).toFixed(2)}%`;

    const firstAfter = (/** @type {number} */ time) =>
      bisect(life.marks.length, (at) => life.timeOf(life.marks[at].call) > time);
    const marks = life.marks
      .slice(Math.max(0, firstAfter(from) - 1), firstAfter(to))
      .map((mark) => ({ mark, x: xOf(life.timeOf(mark.call)) }));
    const sharing = Map.groupBy(
      marks.filter(({ x }) => x >= 0),
      ({ x }) => Math.floor((x - xOf(0)) / MARK_ROOM),
    );
    const rank = (/** @type {{ mark: Mark }} */ { mark }) => KINDS.indexOf(mark.kind);
    this.#drawn = [...sharing.values()].map((some) =>
      some.reduce((one, other) => (rank(other) < rank(one) ? other : one)),
    );

    const bands = spansByBand(machine, marks, width);
    const names = bands.map(([band]) => (band === TOP ? machine.name : machine.states[band].name));
    patch(
      byId("band-names"),
      [...names, "changes"].map((name) => h("div", {}, name)),
    );
    /** @param {Range & { state: number }} span */
    const span = ({ state, from, to }) => {
      // The golden angle keeps the colours of neighbours apart.
      const place = {
        "--left": percent(from),
        "--width": percent(to - from),
        "--hue": state * 137.5 + 250,
      };
      return h(
        "div",
        { class: state === SEVERAL ? "span several" : "span", ...place },
        machine.states[state]?.name,
      );
    };
    const cursor = xOf(life.timeOf(moment.call));
    patch(this.#slider, [
      h("div", {
        class: "cursor",
        hidden: cursor < 0 || cursor > width,
        "--left": percent(cursor),
      }),
      ...bands.map(([, spans]) => h("div", { class: "band" }, spans.map(span))),
      h(
        "div",
        { class: "band" },
        this.#drawn.map(({ mark, x }) =>
          h("div", { class: `mark ${mark.kind}`, "--left": percent(x) }),
        ),
      ),
      h(
        "div",
        { class: "band axis" },
        ticks(this.#range, width).map(([time, text]) =>
          h("div", { "--left": percent(xOf(time)) }, text),
        ),
      ),
    ]);
    this.#slider.ariaValueMin = String(life.calls[0][0]);
    this.#slider.ariaValueMax = String(life.last);
    this.#slider.ariaValueNow = String(moment.call);
    patch(byId("transport"), transport(scene, life, moment));
    this.#showTip();
  }
}

/** @param {Life} life */
function extent(life) {
  const [from, last] = [life.timeOf(0), life.timeOf(life.last)];
  return { from, to: last + Math.max(LEAST_MILLIS, Math.min(20, (last - from) / 100)) };
}

/** @type {(range: Range, width: number) => [time: number, text: string][]} */
function ticks({ from, to }, width) {
  const least = Math.max(CLOCK_MILLIS, ((to - from) * TICK_ROOM) / width);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
  const digits = Math.max(0, 3 - Math.floor(Math.log10(step)));
  const first = Math.ceil(from / step);
  const times = Array.from(
    { length: Math.floor(to / step) - first + 1 },
    (_, at) => (first + at) * step,
  );
  return times.map((time) => [time, `${(time / 1000).toFixed(digits)} s`]);
}

/** @type {(machine: Machine, marks: { mark: Mark, x: number }[], width: number) => [number, (Range & { state: number })[]][]} */
function spansByBand(machine, marks, width) {
  /** @type {Map<number, (Range & { state: number })[]>} */
  const bands = new Map();
  marks.forEach(({ mark, x }, at) => {
    const [from, to] = [Math.max(0, x), marks[at + 1]?.x ?? width];
    for (const [band, state] of statesByBand(machine, mark.leaves)) {
      const spans = bands.get(band) ?? [];
      join(spans, { state, from, to });
      bands.set(band, spans);
    }
  });
  for (const [band, spans] of bands) {
    /** @type {typeof spans} */
    const drawn = [];
    for (const span of spans)
      join(drawn, span.to - span.from < 1 ? { ...span, state: SEVERAL } : span);
    bands.set(band, drawn);
  }
  return [...bands].sort(([one], [other]) => one - other);
}

/** @type {<T extends Range & { state: number }>(spans: T[], span: T) => void} */
function join(spans, span) {
  const before = spans.at(-1);
  if (before?.state === span.state && before.to === span.from) before.to = span.to;
  else spans.push(span);
}

/** @type {(scene: Scene, life: Life, moment: Moment) => import("#dom").Child[]} */
function transport({ choice }, life, { call, cause, millis }) {
  /** @type {(action: string, symbol: string, title: string, disabled?: boolean) => import("#dom").Tag} */
  const button = (action, symbol, title, disabled) =>
    h("button", { "data-action": action, title, "aria-label": title, disabled }, symbol);
  const [previous, next] = [life.beside(call, -1), life.beside(call, 1)];
  const skipped = (next ?? call + 1) - call - 1;
  return [
    button("previous-change", "«", "The change before", previous === null),
    button("previous", "‹", "The call before", previous === null),
    button("next", "›", "The call after", next === null),
    button("next-change", "»", "The change after", next === null),
    h("button", { "data-action": "latest", "aria-pressed": choice.call === null }, "Latest"),
    h(
      "span",
      {},
      `Call ${count(call)} of ${count(life.last)} · `,
      h("code", {}, cause),
      ` · ${seconds(millis)}`,
    ),
    h("span", { class: "dim" }, skipped > 0 && `The next ${count(skipped)} were not kept.`),
    button("time-out", "−", "Show more time"),
    button("time-all", "All", "Show all the time"),
    button("time-in", "+", "Show less time"),
  ];
}
