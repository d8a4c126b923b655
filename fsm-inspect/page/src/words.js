// Names, rows and links, as every part of the page writes them.

/** @import { Machine, Member, Row } from "#types" */
import { byId, h } from "#dom";

/**
 * A state and its parents, from the inside.
 * @param {Machine} machine
 * @param {number} state
 */
export function outwards(machine, state) {
  const path = [];
  for (let at = /** @type {number | null} */ (state); at !== null; at = machine.states[at].parent) {
    path.push(at);
  }
  return path;
}

/**
 * @param {Machine} machine
 * @param {number[]} leaves
 */
export function activeStates(machine, leaves) {
  return new Set(leaves.flatMap((leaf) => outwards(machine, leaf)));
}

/**
 * @param {Machine} machine
 * @param {number} state
 */
export function isRegion(machine, state) {
  const { parent } = machine.states[state];
  return parent === null ? machine.regions : machine.states[parent].regions;
}

/**
 * @param {Machine} machine
 * @param {number[]} states
 */
export function stateNames(machine, states) {
  return states.map((state) => machine.states[state].name).join(" & ");
}

/** @param {Member} member */
export function memberName({ number, label }) {
  return label === null ? `#${number}` : `#${number} ${label}`;
}

/** @param {Row} row */
export function rowText({ source, trigger, guard, effect }) {
  return [source, trigger, guard, "=>", effect].filter(Boolean).join(" ");
}

/** @param {number} number */
export function count(number) {
  return number.toLocaleString("en");
}

/**
 * A link that opens the editor at a line of the machine's file.
 * @param {Machine} machine
 * @param {number} line
 */
export function link({ file, path }, line) {
  const editor = /** @type {HTMLSelectElement} */ (byId("editor")).value;
  const parts = (path ?? "").split(/[\\/]/).filter(Boolean);
  const encoded = parts.map(encodeURIComponent).join("/").replace("%3A", ":");
  const href =
    editor === "idea"
      ? `idea://open?file=/${encoded}&line=${line}`
      : `${editor}://file/${encoded}:${line}`;
  const name = file.split(/[\\/]/).at(-1);
  return h("a", { href: path !== null && href, title: `${file}:${line}` }, `${name}:${line}`);
}
