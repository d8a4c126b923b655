// The states, rows and arrows that no instance has reached.

/** @import { Coverage, Scene } from "#types" */
import { rowCard } from "#controls";
import { h } from "#dom";
import { link } from "#words";

/** @type {(title: string, items: import("#dom").Tag[]) => import("#dom").Tag} */
function section(title, items) {
  const list = items.length > 0 ? h("ul", {}, items) : h("p", {}, "None");
  return h("section", {}, h("h2", {}, title), list);
}

const percent = (/** @type {number} */ value) => `${value.toFixed(1)}%`;

/** @param {Coverage} coverage */
export function coverageOfAll(coverage) {
  const card = (/** @type {Coverage["machines"][number]} */ one) =>
    h(
      "li",
      { class: one.percent < 100 ? "row missed" : "row Taken" },
      h("code", {}, `${one.name} ${percent(one.percent)}`),
      link(one, one),
      h("span", { class: "dim" }, one.summary),
    );
  return section(`All machines: ${percent(coverage.percent)}`, coverage.machines.map(card));
}

/** @param {Scene} scene */
export function coveragePanel(scene) {
  const { machine, crowd, coverage, choice } = scene;
  const own = coverage?.machines.find(({ number }) => number === choice.machine);
  if (!coverage || !own) return [h("p", { class: "dim" }, "The coverage has not been loaded.")];
  const rows = [...machine.rows.keys()].filter((index) => machine.rows[index].compiled);
  const missedRows = rows.filter((index) => crowd.taken[index] === 0);
  const missedStates = machine.states.filter((_, index) => !crowd.reached[index]);
  const missedArrows = own.missed_arrows.map(([{ row }, words]) =>
    rowCard(scene, row, "missed", h("span", { class: "verdict" }, `never ${words}`)),
  );
  return [
    h("h3", {}, `Coverage of ${machine.name}: ${percent(own.percent)}`),
    h("p", { class: "dim" }, own.summary),
    section(
      "States never reached",
      missedStates.map((state) =>
        h("li", { class: "row missed" }, h("code", {}, state.name), link(machine, state)),
      ),
    ),
    section(
      "Rows never taken",
      missedRows.map((index) => rowCard(scene, index, "missed")),
    ),
    missedArrows.length > 0 && section("Arrows never taken", missedArrows),
    coverageOfAll(coverage),
  ];
}
