// The header's account of the game, and of how far back the page is.

/** @import { Controls, Link, Overview } from "#types" */
/** @import { Life } from "#life" */
import { count, seconds } from "#words";

const SILENT_AFTER_MILLIS = 2000;
const BEHIND_AFTER_MILLIS = 2000;

const LOST = {
  ended: "No answer: the program has ended",
  frozen: "No answer: the program is frozen, or stopped in a debugger",
  restarted: "The program was started again: open the new address that it printed",
};

/**
 * @param {Link} link
 * @param {Overview | null} overview
 * @param {Controls | null} controls
 * @returns {[tone: string, text: string]}
 */
function ofGame(link, overview, controls) {
  if (link !== "up" && link !== "none") return ["lost", LOST[link]];
  if (!overview) return ["", "Loading…"];
  if (!controls) return ["", "Recording"];
  const { halt, stepping, silent_millis, behind_millis } = controls;
  if (halt) {
    const who = `${overview.machines[halt.machine]?.name} #${halt.instance}`;
    return ["halted", `Halted: ${who} ${halt.reason}`];
  }
  if (stepping !== null) return ["halted", `Will halt after the next call of #${stepping}`];
  if (behind_millis > BEHIND_AFTER_MILLIS)
    return ["past", `${seconds(behind_millis)} behind: calls come faster than they can be stored`];
  if (silent_millis > SILENT_AFTER_MILLIS)
    return ["", `No machine has been called for ${Math.floor(silent_millis / 1000)} s`];
  return ["live", "Live"];
}

/**
 * @param {Link} link
 * @param {Overview | null} overview
 * @param {Controls | null} controls
 * @param {{ life: Life, call: number } | null} pinned The call that is shown in place of the latest.
 * @returns {[tone: string, text: string]}
 */
export function status(link, overview, controls, pinned) {
  const [tone, game] = ofGame(link, overview, controls);
  const parts = [game];
  if (pinned) {
    const { life, call } = pinned;
    const [calls, time] = [life.last - call, life.timeOf(life.last) - life.timeOf(call)];
    const back = `${seconds(time)} back (${count(calls)} ${calls === 1 ? "call" : "calls"})`;
    if (tone === "live") return ["past", `Showing the past: ${back}`];
    if (calls > 0) parts.push(`showing ${back}`);
  }
  if (controls?.taken_off && tone !== "lost")
    parts.push(`a halt of ${controls.taken_off} s was taken off the game's dt`);
  return [tone, parts.join(" · ")];
}
