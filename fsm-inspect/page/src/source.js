// Where the page's facts come from: a server, or the data in an exported file.

/** @import { Chart, Choice, Crowd, Moment, Overview, Timeline, View } from "#types" */
import { byId } from "#dom";
import { activeStates } from "#words";

/**
 * @typedef {Record<string, string | number | boolean | null>} Query
 * @typedef {object} Source
 * @property {(choice: Choice, pause: boolean) => Promise<View>} view
 * @property {(machine: number) => Promise<Chart>} chart
 * @property {(command: string, query: Query) => Promise<unknown>} command
 * @typedef {{ overview: Overview, machines: { chart: Chart, crowd: Crowd,
 *   lives: { timeline: Timeline, moments: Moment[] }[] }[] }} Export
 */

/** @returns {Source} */
export function openSource() {
  /** @type {Export | null} */
  const exported = JSON.parse(byId("recording").textContent ?? "null");
  if (exported) {
    return {
      view: async (choice) => exportedView(exported, choice),
      chart: async (machine) => exported.machines[machine].chart,
      command: async () => null,
    };
  }
  return {
    view: (choice, pause) => ask("GET", "view", { ...choice, pause }),
    chart: (machine) => ask("GET", "chart", { machine }),
    command: (command, query) => ask("POST", command, query),
  };
}

/**
 * @template T
 * @param {string} method
 * @param {string} route
 * @param {Query} query
 * @returns {Promise<T>}
 */
async function ask(method, route, query) {
  const given = Object.entries(query).filter(([, value]) => value !== null);
  const parameters = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  const response = await fetch(`${route}?${parameters}`, { method });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Answers as a server would.
 * @param {Export} exported
 * @param {Choice} choice
 * @returns {View}
 */
function exportedView({ overview, machines }, { machine, state, instance, call, search }) {
  const empty = { crowd: null, member: null, timeline: null, moment: null, controls: null };
  if (!machines[machine]) return { overview, ...empty };
  const { chart, crowd, lives } = machines[machine];
  const sought = search.trim().replace(/^#/, "").toLowerCase();
  const members = crowd.members.filter(
    ({ leaves, label, number }) =>
      (state === null || activeStates(chart.machine, leaves).has(state)) &&
      ((label ?? "").toLowerCase().includes(sought) || String(number) === sought),
  );
  const all = state === null ? crowd.matching : crowd.counts[state];
  const listed = { ...crowd, members, matching: sought ? members.length : all };

  const at = crowd.members.findIndex(({ key }) => key === instance);
  if (at < 0) return { overview, ...empty, crowd: listed };
  const { timeline, moments } = lives[at];
  const place = Math.max(
    0,
    moments.findLastIndex((moment) => moment.call <= (call ?? Infinity)),
  );
  const [previous, next] = [place - 1, place + 1].map((other) => moments[other]?.call ?? null);
  const moment = { ...moments[place], previous, next };
  return { overview, crowd: listed, member: crowd.members[at], timeline, moment, controls: null };
}
