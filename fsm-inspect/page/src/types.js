// What the server sends. The Rust types of these names say what each field means.

/**
 * @typedef {{ name: string, line: number, parent: number | null, regions: boolean,
 *   can_force: boolean, waits: { text: string, line: number }[] }} State
 * @typedef {{ line: number, source: string, trigger: string, guard: string, effect: string,
 *   sources: { state: number | null }[], targets: number[], compiled: boolean }} Row
 * @typedef {{ name: string, module: string, file: string, path: string | null, line: number,
 *   regions: boolean, states: State[], events: { name: string, can_send: boolean }[],
 *   rows: Row[] }} Machine
 */

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ x: number, y: number, width: number, height: number }} Area
 * @typedef {Area & { state: number | null, initial: boolean,
 *   lines: { row: number, text: string }[] }} StateBox
 * @typedef {{ row: number, from: number | null, to: number, points: Point[], label: string[],
 *   at: Point, label_width: number, loose: boolean }} Arrow
 * @typedef {{ machine: Machine, width: number, height: number, boxes: StateBox[],
 *   arrows: Arrow[] }} Chart
 */

/**
 * @typedef {{ machines: { name: string, module: string, live: number, gone: number }[],
 *   notices: string[] }} Overview
 * @typedef {{ key: number, number: number, label: string | null, clone_of: number | null,
 *   leaves: number[], gone: boolean }} Member
 * @typedef {{ counts: number[], reached: boolean[], taken: number[], members: Member[],
 *   matching: number }} Crowd
 * @typedef {{ marks: { call: number, kind: string, leaves: number[] | null }[],
 *   last: number }} Timeline
 * @typedef {{ row: number, kind: string, words: string, by: number | null,
 *   progress: number | null }} Judgement
 * @typedef {{ title: string, result: string, trouble: boolean, rows: Judgement[] }} Step
 * @typedef {{ call: number, previous: number | null, next: number | null, millis: number,
 *   cause: string, leaves: number[], steps: Step[], notices: string[],
 *   clocks: { state: number, time: string }[],
 *   scripts: { state: number, wait: number, time: string | null, progress: number | null }[],
 *   data_from: number | null, fields: { state: number, name: string, text: string }[],
 *   waiting: { queue: string, text: string }[] }} Moment
 * @typedef {{ machine: number, instance: number | null, on: string, index: number }} Break
 * @typedef {{ machine: number, instance: number, call: number, reason: string }} Halt
 * @typedef {{ breaks: Break[], halt: Halt | null, orders: number }} Controls
 * @typedef {{ overview: Overview, crowd: Crowd | null, member: Member | null,
 *   timeline: Timeline | null, moment: Moment | null, controls: Controls | null }} View
 */

/**
 * What the user has chosen. A `call` of `null` follows the latest.
 * @typedef {{ machine: number, state: number | null, instance: number | null,
 *   call: number | null, search: string, gone: boolean }} Choice
 */

/**
 * All that a part of the page draws from.
 * @typedef {View & { choice: Choice, machine: Machine, crowd: Crowd, coverage: boolean }} Scene
 */

export {};
