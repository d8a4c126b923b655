// Breakpoints and orders, which only a running game has. A breakpoint that is set while an instance
// is shown is for that instance; one set on the crowd is for all.

/** @import { Scene } from "#types" */
import { h } from "#dom";
import { link, rowText } from "#words";

/**
 * The breakpoints on a state, a row or unhandled events that apply to what is shown.
 * @param {Scene} scene
 * @param {string} on
 * @param {number} index
 */
export function breaksOn({ controls, choice }, on, index) {
  return (controls?.breaks ?? []).filter(
    (point) =>
      point.machine === choice.machine &&
      point.on === on &&
      point.index === index &&
      (point.instance === null || point.instance === choice.instance),
  );
}

/** @type {(scene: Scene, on: string, index: number) => boolean} */
export function hasBreak(scene, on, index) {
  return breaksOn(scene, on, index).length > 0;
}

/** @type {(scene: Scene, on: string, index: number) => import("#dom").Attributes} */
function toggle(scene, on, index) {
  const isSet = hasBreak(scene, on, index);
  return { "data-action": "break", "data-on": on, "data-index": index, "aria-pressed": isSet };
}

/**
 * A row with its link and its breakpoint, and then `more`.
 * @param {Scene} scene
 * @param {number} index
 * @param {string | false} tone
 * @param {...import("#dom").Child} more
 */
export function rowCard(scene, index, tone, ...more) {
  const row = scene.machine.rows[index];
  const title = `Break when ${rowText(row)} is taken`;
  const attributes = { class: "breakpoint", title, "aria-label": title };
  const button = scene.controls && h("button", { ...attributes, ...toggle(scene, "Row", index) });
  return h(
    "li",
    { class: `row ${tone || ""}` },
    h("code", {}, rowText(row)),
    h("span", { class: "place" }, link(scene.machine, row), button),
    more,
  );
}

/** @param {Scene} scene */
export function runButtons({ controls, member }) {
  if (!controls) return [];
  const isPending = controls.stepping !== null;
  const canStep = (member !== null || controls.halt !== null) && !isPending;
  return [
    h(
      "button",
      { "data-action": "step", disabled: !canStep },
      controls.halt ? "Step " : "Halt ",
      h("kbd", {}, "S"),
    ),
    h(
      "button",
      { "data-action": "go", disabled: !controls.halt && !isPending },
      isPending ? "Don't halt " : "Go on ",
      h("kbd", {}, "G"),
    ),
  ];
}

/** @param {Scene} scene */
export function controlPanel(scene) {
  const { controls, machine, member, choice } = scene;
  if (!controls) return null;
  const state =
    choice.state === null ? null : { index: choice.state, ...machine.states[choice.state] };
  /** @type {(action: string, index: number, isPossible: boolean, text: string, why: string) => import("#dom").Tag} */
  const order = (action, index, isPossible, text, why) =>
    h(
      "button",
      {
        "data-action": action,
        "data-index": index,
        disabled: !isPossible,
        title: !isPossible && why,
      },
      text,
    );
  const sends = machine.events.map(({ name, can_send }, index) =>
    order("send", index, can_send, `Send ${name}`, "Only an event without data can be sent."),
  );
  const bar = controls.bars_force;
  return h(
    "section",
    {},
    h("h2", {}, "Control"),
    h(
      "div",
      { class: "buttons" },
      h("button", toggle(scene, "Unhandled", 0), "Break on unhandled"),
      state && h("button", toggle(scene, "State", state.index), `Break on ${state.name}`),
      member &&
        state &&
        order("force", state.index, bar === null, `Force ${state.name}`, bar ?? ""),
      member && sends,
    ),
    !state &&
      h("p", { class: "dim" }, `Click a state to break on it${member ? " or force it" : ""}.`),
    member && bar !== null && h("p", { class: "dim" }, `It can't be forced: ${bar}`),
    controls.orders > 0 &&
      h(
        "p",
        {},
        `${controls.orders} waiting for the instance's next call. `,
        h("button", { "data-action": "cancel" }, "Cancel"),
      ),
    controls.breaks.length > 0 &&
      h(
        "p",
        {},
        h(
          "button",
          { "data-action": "clear" },
          `Clear all breakpoints (${controls.breaks.length})`,
        ),
      ),
  );
}
