// An instance's calls from left to right, with a band for each region.

/** @import { Machine, Moment, Scene, Timeline } from "#types" */
import { byId, h, patch } from "#dom";
import { count, isRegion, outwards } from "#words";

/** The band of what lies in no region. */
const TOP = -1;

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

/**
 * @param {Machine} machine
 * @param {Timeline} timeline
 */
function spansByBand(machine, { marks, last }) {
  /** @type {Map<number, { state: number, from: number, to: number }[]>} */
  const bands = new Map();
  const changes = marks.filter(({ leaves }) => leaves !== null);
  changes.forEach(({ call: from, leaves }, at) => {
    const to = changes[at + 1]?.call ?? last + 1;
    for (const [band, state] of statesByBand(machine, leaves ?? [])) {
      const spans = bands.get(band) ?? [];
      const before = spans.at(-1);
      if (before?.state === state && before.to === from) before.to = to;
      else spans.push({ state, from, to });
      bands.set(band, spans);
    }
  });
  return [...bands].sort(([one], [other]) => one - other);
}

/**
 * The call that lies this far along the timeline, from 0 to 1.
 * @param {Timeline} timeline
 * @param {number} share
 */
export function callAt({ marks, last }, share) {
  const first = marks[0].call;
  return Math.min(last, first + Math.floor(Math.max(0, share) * (last + 1 - first)));
}

/**
 * @param {Scene} scene
 * @param {Timeline} timeline
 * @param {Moment} moment
 */
export function showTimeline(scene, timeline, moment) {
  const { machine } = scene;
  const first = timeline.marks[0].call;
  const percent = (/** @type {number} */ calls) =>
    `${((100 * calls) / (timeline.last + 1 - first)).toFixed(2)}%`;
  const middle = (/** @type {number} */ call) => percent(Math.max(0, call - first) + 0.5);

  const bands = spansByBand(machine, timeline);
  const names = bands.map(([band]) => (band === TOP ? machine.name : machine.states[band].name));
  patch(
    byId("band-names"),
    [...names, "changes"].map((name) => h("div", {}, name)),
  );

  /** @param {{ state: number, from: number, to: number }} span */
  const span = ({ state, from, to }) => {
    const { name } = machine.states[state];
    // The golden angle keeps the colours of neighbours apart.
    const place = {
      "--left": percent(from - first),
      "--width": percent(to - from),
      "--hue": state * 137.5 + 250,
    };
    return h("div", { class: "span", title: name, ...place }, name);
  };
  const marks = timeline.marks.map(({ call, kind }) =>
    h("div", { class: `mark ${kind}`, "--left": middle(call) }),
  );
  const slider = byId("bands");
  patch(slider, [
    h("div", { class: "cursor", "--left": middle(moment.call) }),
    ...bands.map(([, spans]) => h("div", { class: "band" }, spans.map(span))),
    h("div", { class: "band" }, marks),
  ]);
  slider.ariaValueMin = String(first);
  slider.ariaValueMax = String(timeline.last);
  slider.ariaValueNow = String(moment.call);
  patch(byId("transport"), transport(scene, timeline, moment));
}

/**
 * @param {Scene} scene
 * @param {Timeline} timeline
 * @param {Moment} moment
 */
function transport({ choice }, { last }, { call, previous, next, cause, millis }) {
  /** @type {(action: string, symbol: string, title: string, disabled: boolean) => import("#dom").Tag} */
  const button = (action, symbol, title, disabled) =>
    h("button", { "data-action": action, title, "aria-label": title, disabled }, symbol);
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
      `Call ${count(call)} of ${count(last)} · `,
      h("code", {}, cause),
      ` · ${(millis / 1000).toFixed(2)} s`,
    ),
    skipped > 0 && h("span", { class: "dim" }, `The next ${count(skipped)} were not kept.`),
  ];
}
