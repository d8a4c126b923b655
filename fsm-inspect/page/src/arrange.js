// Picks the fullest layout of a chart that can be read in the window.

/** @import { Area, Arrow, Layout, Machine, Point, Size, StateBox } from "#types" */
import { outwards } from "#words";

/** Labels are 11 px and the names of states 13, and no text should show smaller than 11. */
export const leastScale = (/** @type {Layout} */ layout) => (layout.labelled ? 1 : 11 / 13);

// As in the server's layouts.
const TITLE_HEIGHT = 25;
const FOLDED = { width: 170, height: 44 };
const PADDING = 7;
const GAP = { x: 10, y: 14 };

/** @type {(layout: Size, room: Size) => number} */
export function scaleToFit({ width, height }, room) {
  return Math.min(room.width / width, room.height / height);
}

/**
 * @param {Machine} machine
 * @param {Layout[]} layouts The server's, if there are any for these folds.
 * @param {number[]} folded
 * @param {Size} room
 * @param {string} detail
 */
export function arrange(machine, layouts, folded, room, detail) {
  /** @type {(some: Layout[]) => Layout | undefined} */
  const best = (some) => {
    const fit = (/** @type {Layout} */ one) => Math.min(1.1, scaleToFit(one, room));
    return some.toSorted((one, other) => fit(other) - fit(one))[0];
  };
  const [labels, arrows] = [true, false].map((wanted) =>
    best(layouts.filter(({ labelled }) => labelled === wanted)),
  );
  const fitting = [labels, arrows].find((one) => one && scaleToFit(one, room) >= leastScale(one));
  const widths = [0.7, 0.85, 1, 1.17, 1.5, 2, 3, 5].map((times) => times * room.width);
  return (
    { auto: fitting, labels, arrows: arrows ?? labels }[detail] ??
    /** @type {Layout} */ (best(widths.map((width) => outline(machine, folded, width))))
  );
}

/** @type {(text: string) => number} */
export const titleWidth = (() => {
  const pen = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d")
  );
  pen.font = `600 13px ${getComputedStyle(document.body).getPropertyValue("--mono")}`;
  return (text) => pen.measureText(text).width;
})();

/**
 * The states alone, packed in rows. Its arrows have no room of their own.
 * @param {Machine} machine
 * @param {number[]} folded
 * @param {number} widest
 * @returns {Layout}
 */
function outline(machine, folded, widest) {
  const children = Map.groupBy(machine.states.keys(), (state) => machine.states[state].parent);
  const rows = [...machine.rows.entries()].filter(([, row]) => row.compiled);
  const hasAny = rows.some(([, row]) => row.sources.some(({ state }) => state === null));

  /** @type {(states: (number | null)[], starts: boolean, top: number, widest: number) => Size & { boxes: StateBox[] }} */
  const pack = (states, starts, top, widest) => {
    const boxes = [];
    let [x, y, width, height] = [PADDING, top, 0, top];
    for (const state of states) {
      const nested = box(state, starts && state === states[0], widest - 2 * PADDING);
      if (x > PADDING && x + nested[0].width + PADDING > widest) [x, y] = [PADDING, height + GAP.y];
      for (const one of nested) boxes.push({ ...one, x: one.x + x, y: one.y + y });
      [width, height] = [
        Math.max(width, x + nested[0].width),
        Math.max(height, y + nested[0].height),
      ];
      x += nested[0].width + GAP.x;
    }
    return { boxes, width: width + PADDING, height: height + PADDING };
  };
  /** @type {(state: number | null, initial: boolean, widest: number) => StateBox[]} */
  const box = (state, initial, widest) => {
    const inner = state === null ? undefined : children.get(state);
    const title = titleWidth(state === null ? "any" : machine.states[state].name);
    const width = title + (initial ? 62 : 52) + (inner ? 20 : 0);
    const own = { state, initial, lines: [], x: 0, y: 0, width, height: TITLE_HEIGHT };
    if (state === null || !inner) return [own];
    const packed = folded.includes(state)
      ? { ...FOLDED, boxes: [] }
      : pack(inner, !machine.states[state].regions, TITLE_HEIGHT, widest);
    return [
      { ...own, width: Math.max(width, packed.width), height: packed.height },
      ...packed.boxes,
    ];
  };
  const top = [...(children.get(null) ?? []), ...(hasAny ? [null] : [])];
  const { boxes, width, height } = pack(top, !machine.regions, GAP.y, widest);

  const byState = new Map(boxes.map((one) => [one.state, one]));
  /** @type {(state: number | null) => StateBox} */
  const shownAs = (state) => {
    const around = state === null ? [null] : outwards(machine, state);
    return /** @type {StateBox} */ (around.map((at) => byState.get(at)).find(Boolean));
  };
  /** @type {Arrow[] | undefined} */
  let arrows;
  const route = () => {
    const ways = rows.flatMap(([row, { sources, targets }]) =>
      sources.flatMap(({ state: from }) => targets.map((to) => ({ row, from, to }))),
    );
    const pairs = Map.groupBy(
      ways,
      ({ from, to }) => `${shownAs(from).state} ${shownAs(to).state}`,
    );
    return [...pairs.values()].flatMap((ways) => {
      const [from, to] = [shownAs(ways[0].from), shownAs(ways[0].to)];
      const points = straight(from, to);
      const rest = { points, at: points[1], label: [], label_width: 0, loose: true };
      return from === to ? [] : { ways, from: from.state, to: Number(to.state), ...rest };
    });
  };
  // Most outlines are only measured.
  return {
    labelled: false,
    width,
    height,
    boxes,
    get arrows() {
      return (arrows ??= route());
    },
  };
}

/** @type {(from: Area, to: Area) => Point[]} */
function straight(from, to) {
  const [isDown, isUp] = [to.y > from.y + from.height, from.y > to.y + to.height];
  const start = { x: from.x + from.width * 0.6, y: from.y + (isDown ? from.height : 0) };
  const end = { x: to.x + to.width * 0.4, y: to.y + (isUp ? to.height : 0) };
  const y = isDown || isUp ? (start.y + end.y) / 2 : Math.min(start.y, end.y) - GAP.y + 3;
  return [start, { x: (start.x + end.x) / 2, y }, end];
}
