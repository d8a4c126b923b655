// Names, rows and links, as every part of the page writes them.

/** @import { File, Machine, Member, Row } from "#types" */
import { field, h } from "#dom";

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

/** @param {number} millis */
export function seconds(millis) {
  return `${(millis / 1000).toFixed(millis < 10_000 ? 2 : 1)} s`;
}

/**
 * The address at which an editor opens this line.
 * @param {string} editor
 * @param {string} path
 * @param {number} line
 */
export function editorAddress(editor, path, line) {
  // Windows writes `\\?\C:\..` for `C:\..`, and `\\?\UNC\host\..` for `\\host\..`.
  const plain = path.replace(/^\\\\\?\\UNC\\/, "\\\\").replace(/^\\\\\?\\/, "");
  const parts = plain.split(plain.startsWith("/") ? "/" : /[\\/]/).filter(Boolean);
  const hasDrive = /^[a-z]:/i.test(plain);
  const encoded = parts.map((part, at) => (hasDrive && at === 0 ? part : encodeURIComponent(part)));
  const full = (hasDrive ? "" : plain.startsWith("\\\\") ? "//" : "/") + encoded.join("/");
  if (editor === "idea") return `idea://open?file=${full}&line=${line}`;
  return `${editor}://file${hasDrive ? "/" : ""}${full}:${line}`;
}

/**
 * A link that opens the editor at something of this machine's.
 * @param {File} machine
 * @param {{ line: number, elsewhere?: File | null }} item
 */
export function link(machine, { line, elsewhere }) {
  const { file, path } = elsewhere ?? machine;
  const href = path !== null && editorAddress(field("editor").value, path, line);
  const name = file.split(/[\\/]/).at(-1);
  return h("a", { href, title: `${file}:${line}` }, `${name}:${line}`);
}
