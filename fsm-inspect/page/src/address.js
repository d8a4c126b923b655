// Keeps what is chosen in the page's address, so that a reload or a link comes back to it.

/** @import { Choice } from "#types" */

const KEPT = /** @type {const} */ (["machine", "state", "instance", "call"]);

/** @returns {Choice} */
export function readChoice() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [machine, state, instance, call] = KEPT.map((name) =>
    /^\d{1,15}$/.test(given.get(name) ?? "") ? Number(given.get(name)) : null,
  );
  return { machine: machine ?? 0, state, instance, call, search: "", gone: false, coverage: false };
}

/** @param {Choice} choice */
export function writeChoice(choice) {
  const chosen = KEPT.filter((name) => choice[name] !== null);
  const hash = `#${chosen.map((name) => `${name}=${choice[name]}`).join("&")}`;
  try {
    if (hash !== location.hash) history.replaceState(null, "", hash);
  } catch {
    // Browsers limit how often, and the next drawing tries again.
  }
}
