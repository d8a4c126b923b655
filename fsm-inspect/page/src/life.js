// What the page has loaded of one instance. A call that is here never changes, and outlasts the game.

/** @import { Mark, Member, Moment, Timeline } from "#types" */

/** The game's clock moves in steps of this. The calls of one step are spread over it. */
export const CLOCK_MILLIS = 20;
/** So many of the newest calls are loaded unasked. */
const LOADED_AHEAD = 4000;
const MOST_MOMENTS = 20_000;
/** Calls from different threads may reach the server out of order, so the last few are asked again. */
const OVERLAP = 16;

/**
 * The first place below `length` that `isPast`, which holds for all after it too.
 * @param {number} length
 * @param {(at: number) => boolean} isPast
 */
export function bisect(length, isPast) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Life {
  /**
   * Each one's number and time, in order.
   * @type {[number, number][]}
   */
  calls = [];
  /** @type {Mark[]} */
  marks = [];
  /** @type {Map<number, Moment>} */
  moments = new Map();
  /** Without a server, only the calls that were loaded can be shown. */
  isOffline = false;

  /** @param {Member} member */
  constructor(member) {
    this.member = member;
  }

  get last() {
    return this.calls.at(-1)?.[0] ?? 0;
  }

  /** The call from which the server should tell of it. */
  get since() {
    return this.calls.at(-OVERLAP)?.[0] ?? 0;
  }

  /** @param {Timeline} timeline */
  extend({ calls, marks, first, last, recent_from }) {
    if (last < this.last) return;
    // What happened between the two is lost, and the bands would make it up.
    const from = first > this.last + 1 ? 0 : calls[0][0];
    const isLoaded = (/** @type {number} */ call) => this.moments.has(call);
    const oldest = Math.min(first, this.calls.find(([call]) => isLoaded(call))?.[0] ?? first);
    const standing = this.marks.findLast(({ call }) => call <= oldest)?.call ?? 0;
    this.marks = this.marks.filter(({ call }) => call >= standing && call < from).concat(marks);
    const marked = new Set(this.marks.map(({ call }) => call));
    this.calls = this.calls
      .filter(
        ([call]) => call < from && (call >= recent_from || marked.has(call) || isLoaded(call)),
      )
      .concat(calls);
  }

  /**
   * @param {Moment[]} moments
   * @param {number | null} chosen It is never forgotten.
   */
  remember(moments, chosen) {
    for (const moment of moments) this.moments.set(moment.call, moment);
    for (const call of this.moments.keys()) {
      if (this.moments.size <= MOST_MOMENTS) break;
      if (call !== chosen) this.moments.delete(call);
    }
  }

  /**
   * The server has dropped this call.
   * @param {number} lost
   */
  forget(lost) {
    this.calls = this.calls.filter(([call]) => call !== lost);
  }

  /** The newest stretch of calls that is worth loading. */
  missing() {
    const wanted = this.calls.slice(-LOADED_AHEAD).map(([call]) => call);
    const last = wanted.findLast((call) => !this.moments.has(call));
    if (last === undefined) return null;
    const loaded = wanted.findLast((call) => call < last && this.moments.has(call));
    return { first: loaded === undefined ? wanted[0] : loaded + 1, last };
  }

  /** @param {number} call */
  canShow(call) {
    return !this.isOffline || this.moments.has(call);
  }

  /**
   * The nearest call before or after this one that can be shown.
   * @param {number} call
   * @param {1 | -1} direction
   */
  beside(call, direction) {
    const { calls } = this;
    let at = bisect(calls.length, (at) => calls[at][0] > call - (direction < 0 ? 1 : 0));
    if (direction < 0) at -= 1;
    while (calls[at] && !this.canShow(calls[at][0])) at += direction;
    return calls[at]?.[0] ?? null;
  }

  /**
   * In milliseconds since the inspector started.
   * @param {number} call
   */
  timeOf(call) {
    const { calls } = this;
    const at = bisect(calls.length - 1, (at) => calls[at][0] >= call);
    const millis = calls[at][1];
    const start = bisect(at, (other) => calls[other][1] >= millis);
    const end = bisect(calls.length, (other) => calls[other][1] > millis);
    const room = Math.min(CLOCK_MILLIS, (calls[end]?.[1] ?? Infinity) - millis);
    return millis + (room * (at - start)) / (end - start);
  }

  /**
   * The last call up to this time that can be shown, or else the first after it.
   * @param {number} time
   */
  callAt(time) {
    const { calls } = this;
    const after = calls[bisect(calls.length, (at) => this.timeOf(calls[at][0]) > time)];
    return this.beside(after?.[0] ?? Infinity, -1) ?? this.beside(0, 1);
  }
}
