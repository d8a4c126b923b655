// All that the page has been told, from which it draws. An exported file fills it at the start, and
// a server bit by bit, so that what was loaded can still be read when the game has ended.

/** @import { Chart, Choice, Controls, Coverage, Crowd, Export, Machine, Overview, View } from "#types" */
import { Life } from "#life";
import { activeStates } from "#words";

const MOST_LIVES = 8;

export class Memory {
  /** @type {Overview | null} */
  overview = null;
  /** @type {Controls | null} */
  controls = null;
  /** @type {Coverage | null} */
  coverage = null;
  /** @type {Map<number, Crowd>} */
  crowds = new Map();
  /** @type {Map<number, Life>} */
  lives = new Map();
  /**
   * By `chartName`. `null` while it is on its way.
   * @type {Map<string, Chart | null>}
   */
  charts = new Map();

  /** @param {Export} exported */
  takeExport({ overview, coverage, machines }) {
    [this.overview, this.coverage] = [overview, coverage];
    machines.forEach(({ chart, crowd, lives }, machine) => {
      this.charts.set(chartName(machine, []), chart);
      this.crowds.set(machine, crowd);
      lives.forEach(({ timeline, moments }, at) => {
        const life = new Life(crowd.members[at]);
        life.extend(timeline);
        life.remember(moments, null);
        this.lives.set(life.member.key, life);
      });
    });
  }

  /**
   * @param {View} view
   * @param {Choice} asked
   */
  takeView({ overview, controls, coverage, crowd, member, timeline, moment }, asked) {
    [this.overview, this.controls] = [overview, controls];
    this.coverage = coverage ?? this.coverage;
    if (crowd) this.crowds.set(asked.machine, crowd);
    if (!member || !timeline || !moment) return;
    const life = this.lives.get(member.key) ?? new Life(member);
    life.member = member;
    life.extend(timeline);
    life.remember([moment], asked.call);
    this.lives.delete(member.key);
    this.lives.set(member.key, life);
    const [oldest] = this.lives.keys();
    if (this.lives.size > MOST_LIVES) this.lives.delete(oldest);
  }
}

/** @type {(machine: number, folded: number[]) => string} */
export const chartName = (machine, folded) => `${machine} ${folded}`;

/**
 * Filters the list as a server would.
 * @param {Machine} machine
 * @param {Crowd} crowd
 * @param {Choice} choice
 * @returns {Crowd}
 */
export function filtered(machine, crowd, { state, search }) {
  const sought = search.trim().replace(/^#/, "").toLowerCase();
  const members = crowd.members.filter(
    ({ leaves, label, number }) =>
      (state === null || activeStates(machine, leaves).has(state)) &&
      ((label ?? "").toLowerCase().includes(sought) || String(number) === sought),
  );
  const all = state === null ? crowd.matching : crowd.counts[state];
  return { ...crowd, members, matching: sought ? members.length : all };
}
