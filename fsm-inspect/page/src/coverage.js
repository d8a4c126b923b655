// The rows and states that no instance has reached.

/** @import { Scene } from "#types" */
import { rowCard } from "#controls";
import { h } from "#dom";
import { link } from "#words";

/** @param {Scene} scene */
export function coveragePanel(scene) {
  const { machine, crowd } = scene;
  const rows = [...machine.rows.keys()].filter((index) => machine.rows[index].compiled);
  const missedRows = rows.filter((index) => crowd.taken[index] === 0);
  const missedStates = machine.states.filter((_, index) => !crowd.reached[index]);
  /** @type {(missed: unknown[], all: unknown[]) => string} */
  const share = (missed, all) => `${all.length - missed.length} of ${all.length}`;
  /** @type {(title: string, items: import("#dom").Tag[]) => import("#dom").Tag} */
  const section = (title, items) =>
    h(
      "section",
      {},
      h("h2", {}, title),
      items.length > 0 ? h("ul", {}, items) : h("p", {}, "None"),
    );
  return [
    h("h3", {}, `Coverage of ${machine.name}`),
    h(
      "p",
      { class: "dim" },
      `${share(missedRows, rows)} rows, ${share(missedStates, machine.states)} states`,
    ),
    section(
      "States never reached",
      missedStates.map(({ name, line }) =>
        h("li", { class: "row missed" }, h("code", {}, name), link(machine, line)),
      ),
    ),
    section(
      "Rows never taken",
      missedRows.map((index) => rowCard(scene, index, "missed")),
    ),
  ];
}
