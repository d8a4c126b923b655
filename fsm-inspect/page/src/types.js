// What the server sends. The Rust types of these names say what each field means.

/**
 * @typedef {{ file: string, path: string | null }} File
 * @typedef {{ line: number, elsewhere: File | null }} Written
 * @typedef {Written & { name: string, parent: number | null, regions: boolean,
 *   is_final: boolean | null, waits: (Written & { text: string })[] }} State
 * @typedef {Written & { source: string, trigger: string, guard: string, effect: string,
 *   sources: { state: number | null }[], targets: number[],
 *   branches: { targets: number[] }[] | null, compiled: boolean }} Row
 * @typedef {{ name: string, module: string, file: string, path: string | null, line: number,
 *   regions: boolean, states: State[], events: { name: string, can_send: boolean }[],
 *   rows: Row[] }} Machine
 */

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ width: number, height: number }} Size
 * @typedef {Point & Size} Area
 * @typedef {Area & { state: number | null, initial: boolean,
 *   lines: { row: number, again: boolean, text: string }[] }} StateBox
 * @typedef {{ row: number, from: number | null, to: number | null }} Way
 * @typedef {{ ways: Way[], from: number | null, to: number, points: Point[], label: string[],
 *   at: Point, label_width: number, loose: boolean }} Arrow
 * @typedef {Size & { labelled: boolean, boxes: StateBox[], arrows: Arrow[] }} Layout
 * @typedef {{ machine: Machine, layouts: Layout[] }} Chart
 */

/**
 * @typedef {{ machines: { name: string, module: string, live: number, gone: number,
 *   troubled: number }[], notices: string[] }} Overview
 * @typedef {{ key: number, number: number, label: string | null, clone_of: number | null,
 *   leaves: number[], gone: boolean, trouble: { words: string, call: number } | null }} Member
 * @typedef {{ counts: number[], reached: boolean[], taken: number[], members: Member[],
 *   matching: number }} Crowd
 * @typedef {{ call: number, kind: string, leaves: number[], lines: string[] }} Mark
 * @typedef {{ calls: [number, number][], marks: Mark[], first: number, last: number,
 *   recent_from: number }} Timeline
 * @typedef {{ row: number, kind: string, words: string, by: number | null,
 *   progress: number | null, branch: number | null }} Judgement
 * @typedef {{ title: string, ago: string | null, result: string, trouble: boolean,
 *   from: number[], rows: Judgement[] }} Step
 * @typedef {{ call: number, millis: number,
 *   cause: string, leaves: number[], steps: Step[], more_steps: number, notices: string[],
 *   runs: [number, Moment][],
 *   clocks: { state: number, time: string }[],
 *   scripts: { state: number, wait: number, time: string | null, progress: number | null }[],
 *   data_from: number | null, fields: { state: number, name: string, text: string }[],
 *   waiting: { queue: string, text: string }[] }} Moment
 * @typedef {{ machine: number, instance: number | null, on: string, index: number }} Break
 * @typedef {{ machine: number, instance: number, call: number, reason: string }} Halt
 * @typedef {{ breaks: Break[], halt: Halt | null, orders: number, stepping: number | null,
 *   silent_millis: number, behind_millis: number,
 *   bars_force: string | null, taken_off: string | null }} Controls
 * @typedef {{ percent: number, machines: (File & { number: number | null, name: string,
 *   line: number, percent: number, summary: string, missed_arrows: [{ row: number,
 *   from: number | null, branch: number | null }, string][] })[] }} Coverage
 * @typedef {{ overview: Overview, crowd: Crowd | null, member: Member | null,
 *   timeline: Timeline | null, moment: Moment | null, coverage: Coverage | null,
 *   controls: Controls | null }} View
 * @typedef {{ overview: Overview, coverage: Coverage, machines: { chart: Chart, crowd: Crowd,
 *   lives: { timeline: Timeline, moments: Moment[] }[] }[] }} Export
 */

/**
 * How the server answers. An exported page has none.
 * @typedef {"up" | "frozen" | "ended" | "restarted" | "none"} Link
 */

/**
 * What the user has chosen. A `call` of `null` follows the latest.
 * @typedef {{ machine: number, state: number | null, instance: number | null,
 *   call: number | null, search: string, gone: boolean, coverage: boolean }} Choice
 */

/**
 * All that a part of the page draws from.
 * @typedef {Omit<View, "timeline"> & { choice: Choice, machine: Machine, crowd: Crowd,
 *   life: import("#life").Life | null, machineOf: (number: number) => Machine | undefined }} Scene
 */

export {};
