// The lists of machines and instances, and what is said of a machine when no instance is chosen.

/** @import { Overview, Scene } from "#types" */
import { controlPanel, rowCard } from "#controls";
import { h } from "#dom";
import { count, link, memberName, outwards, stateNames } from "#words";

const MOST_ROWS = 200;

/**
 * @param {Overview} overview
 * @param {number} chosen
 * @param {boolean} withGone
 */
export function machineList({ machines }, chosen, withGone) {
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const { name } of machines) uses.set(name, (uses.get(name) ?? 0) + 1);
  return machines.map(({ name, module, live, gone, troubled }, index) => {
    const attributes = {
      "data-action": "machine",
      "data-index": index,
      title: `${module}::${name}`,
    };
    const shown = uses.get(name) === 1 ? name : `${module.split("::").at(-1)}::${name}`;
    const trouble = troubled > 0 && `${count(troubled)} in trouble`;
    return entry(
      attributes,
      index === chosen,
      shown,
      count(withGone ? live + gone : live),
      trouble,
    );
  });
}

/** @param {Scene} scene */
export function memberList({ machine, crowd, choice, controls }) {
  const entries = crowd.members.map((member) => {
    const states = stateNames(machine, member.leaves);
    const attributes = { "data-action": "instance", "data-index": member.key, title: states };
    const remark = member.gone && controls ? "gone" : states;
    return entry(
      attributes,
      member.key === choice.instance,
      memberName(member),
      remark,
      member.trouble?.words,
    );
  });
  const more = crowd.matching - entries.length;
  const footnote = more > 0 ? `and ${count(more)} more` : entries.length === 0 && "None";
  return [...entries, footnote && h("li", { class: "dim" }, footnote)];
}

/** @type {(attributes: import("#dom").Attributes, isChosen: boolean, name: string, remark: string, trouble?: string | false) => import("#dom").Tag} */
function entry(attributes, isChosen, name, remark, trouble) {
  const parts = [h("span", {}, name), h("span", { class: "dim" }, remark)];
  return h(
    "li",
    {},
    h(
      "button",
      { ...attributes, "aria-current": isChosen },
      parts,
      trouble && h("span", { class: "trouble" }, trouble),
    ),
  );
}

/** @param {Scene} scene */
export function stateOptions({ machine }) {
  const option = (/** @type {{ name: string }} */ { name }, /** @type {number} */ value) =>
    h("option", { value }, "\u00a0\u00a0".repeat(outwards(machine, value).length - 1) + name);
  return [h("option", { value: "" }, "In any state"), ...machine.states.map(option)];
}

/** @param {Scene} scene */
export function crowdPanel(scene) {
  const { machine, crowd, choice } = scene;
  const state = choice.state === null ? null : machine.states[choice.state];
  const around = choice.state === null ? [] : outwards(machine, choice.state);
  const applies = (/** @type {number} */ index) => {
    const { compiled, sources, targets } = machine.rows[index];
    const isFrom = sources.some((source) => source.state === null || around.includes(source.state));
    return compiled && (!state || isFrom || targets.includes(around[0]));
  };
  const rows = [...machine.rows.keys()].filter(applies);
  const card = (/** @type {number} */ index) => {
    const taken = crowd.taken[index];
    const words = ["never taken", "taken once"][taken] ?? `taken ${count(taken)} times`;
    return rowCard(scene, index, false, h("span", { class: "verdict" }, words));
  };
  const advice =
    choice.instance === null
      ? "Choose an instance to see why its rows do or don't fire."
      : "Nothing has been loaded of the instance that was chosen.";
  return [
    h(
      "h3",
      {},
      state ? `${machine.name}: ${state.name} ` : `${machine.name} `,
      link(machine, state ?? machine),
    ),
    h("p", { class: "dim" }, advice),
    controlPanel(scene),
    h("h2", {}, state ? `Rows from and to ${state.name}` : "Rows"),
    h("ul", {}, rows.slice(0, MOST_ROWS).map(card)),
    rows.length > MOST_ROWS &&
      h("p", { class: "dim" }, `Choose a state to see the other ${rows.length - MOST_ROWS}.`),
  ];
}
