// One instance at one moment: the verdict on each row, and what it held.

/** @import { Judgement, Machine, Member, Moment, Scene, Step } from "#types" */
import { controlPanel, rowCard } from "#controls";
import { classes, h } from "#dom";
import { count, link, memberName, rowText, stateNames } from "#words";

/**
 * @param {Scene} scene
 * @param {Member} member
 * @param {Moment} moment
 */
export function instancePanel(scene, member, moment) {
  const { machine } = scene;
  const remarks = [
    stateNames(machine, moment.leaves),
    member.clone_of !== null && `a clone of #${member.clone_of}`,
    member.gone && "no longer called",
  ];
  const { trouble } = member;
  return [
    h("h3", {}, `${machine.name} ${memberName(member)}`),
    h("p", { class: "dim" }, remarks.filter(Boolean).join(" · ")),
    trouble &&
      h(
        "p",
        { class: "notice" },
        `It ${trouble.words}, last at `,
        h(
          "button",
          { "data-action": "call", "data-index": trouble.call },
          `call ${count(trouble.call)}`,
        ),
      ),
    h(
      "section",
      { id: "why" },
      h("h2", {}, `Why · call ${count(moment.call)}`),
      steps(scene, moment),
    ),
    ...moment.runs.map(([number, own]) => run(scene, number, own)),
    data(scene, moment),
    controlPanel(scene),
  ];
}

/**
 * @param {Scene} scene
 * @param {Moment} moment
 */
function steps(scene, moment) {
  return [
    moment.notices.map((notice) =>
      h("p", { class: "notice" }, notice[0].toUpperCase() + notice.slice(1)),
    ),
    moment.steps.flatMap((one, at) => [
      one.ago !== (moment.steps[at - 1]?.ago ?? null) &&
        h(
          "p",
          { class: "moment" },
          one.ago === null ? "In the present" : `At the moment ${one.ago} ago`,
        ),
      step(
        scene,
        one,
        moment.steps.slice(0, at).findLast(({ rows }) => rows.length > 0),
      ),
    ]),
    moment.steps.length === 0 && h("p", { class: "dim" }, "No row was tried."),
    moment.more_steps > 0 &&
      h("p", { class: "notice" }, `It took ${count(moment.more_steps)} more steps.`),
  ].flat();
}

/**
 * A machine that the instance runs.
 * @type {(scene: Scene, number: number, moment: Moment) => import("#dom").Child}
 */
function run(scene, number, moment) {
  const machine = scene.machineOf(number);
  if (!machine) return null;
  const own = { ...scene, machine, controls: null };
  return h(
    "section",
    { class: "run" },
    h("h2", {}, `It runs ${machine.name}`),
    h("p", { class: "dim" }, stateNames(machine, moment.leaves)),
    steps(own, moment),
    h("dl", {}, facts(machine, moment)),
  );
}

/**
 * @param {Scene} scene
 * @param {Step} step
 * @param {Step | undefined} before The last one to try any rows.
 */
function step(scene, { title, result, trouble, rows }, before) {
  const repeats = JSON.stringify(rows) === JSON.stringify(before?.rows);
  const outcome = h("span", {}, result.replaceAll(" -> ", " → "));
  return h(
    "div",
    {},
    h("p", { class: classes("step", trouble && "trouble") }, `${title}: `, outcome),
    repeats
      ? h("p", { class: "dim" }, "The verdicts were the same as above.")
      : h(
          "ul",
          {},
          rows.map((row) => verdict(scene, row)),
        ),
  );
}

/**
 * @param {Scene} scene
 * @param {Judgement} judgement
 */
function verdict(scene, { row, kind, words, by, progress }) {
  const other = by === null ? null : scene.machine.rows[by];
  const blame = other ? [" ", h("code", {}, rowText(other)), ` (line\u00a0${other.line})`] : [];
  return rowCard(scene, row, kind, h("span", { class: "verdict" }, words, blame), bar(progress));
}

/** @param {number | null} value */
function bar(value) {
  return value !== null && h("progress", { value, "aria-label": "Time passed" });
}

/**
 * @param {Machine} machine
 * @param {Moment} moment
 */
function facts(machine, { clocks, scripts, fields, waiting }) {
  const name = (/** @type {number} */ state) => machine.states[state].name;
  /** @type {(term: string, text: string, ...more: import("#dom").Child[]) => import("#dom").Tag[]} */
  const pair = (term, text, ...more) => [h("dt", {}, term), h("dd", {}, h("code", {}, text), more)];
  return [
    ...fields.map((field) => pair(`${name(field.state)}.${field.name}`, field.text)),
    ...clocks.map(({ state, time }) => pair(`time in ${name(state)}`, time)),
    ...scripts.map(({ state, wait, time, progress }) => {
      const written = machine.states[state].waits[wait];
      return pair(
        `script of ${name(state)}`,
        written.text,
        time ? ` (${time}) ` : " ",
        link(machine, written),
        bar(progress),
      );
    }),
    ...waiting.map(({ queue, text }) => pair(queue, text)),
  ].flat();
}

/**
 * @param {Scene} scene
 * @param {Moment} moment
 */
function data({ machine }, moment) {
  const { call, fields, waiting, data_from } = moment;
  const pairs = facts(machine, moment);
  const isOld = data_from !== call && (data_from === null || fields.length + waiting.length > 0);
  const age =
    data_from === null
      ? "No fields or queues were kept for this call."
      : `Fields and queues are as of call ${count(data_from)}.`;
  return h(
    "section",
    { id: "data", hidden: pairs.length === 0 && !isOld },
    h("h2", {}, "After the call"),
    h("dl", {}, pairs),
    isOld && h("p", { class: "dim" }, age),
  );
}
