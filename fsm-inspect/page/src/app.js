// Keeps what the user has chosen, asks the server about it, and draws what is known.

/** @import { Choice, Export, Halt, Moment, Scene, View } from "#types" */
/** @import { Life } from "#life" */
import { readChoice, writeChoice } from "#address";
import { Canvas } from "#canvas";
import { breaksOn, runButtons } from "#controls";
import { coverageOfAll, coveragePanel } from "#coverage";
import { crowdPanel, machineList, memberList, stateOptions } from "#crowd";
import { byId, field, h, patch } from "#dom";
import { instancePanel } from "#instance";
import { Memory, chartName, filtered } from "#memory";
import { Server } from "#server";
import { status } from "#status";
import { Timeline } from "#timeline";
import { count } from "#words";

const RETRY_MILLIS = 1000;
const ZOOM_STEP = 1.25;

/** @type {Export | null} */
const exported = JSON.parse(byId("recording").textContent ?? "null");
const server = exported ? null : new Server();
const memory = new Memory();
const canvas = new Canvas();
const timeline = new Timeline((call) => choose({ call }));

let choice = readChoice();
/**
 * By machine.
 * @type {Map<number, number[]>}
 */
const folds = new Map();
/** @type {Scene | null} */
let scene = null;
/**
 * The halt that the page last went to. After a reload it is unknown, and the page stays where it was.
 * @type {string | null}
 */
let lastHalt = choice.instance === null ? "" : null;
/** @type {Choice | null} */
let listedFor = null;
let isLoadingCalls = false;
/** Why the last command or choice failed. */
let complaint = "";

const link = () => server?.link ?? "none";

/** @param {Partial<Choice>} change */
function choose(change) {
  choice = { ...choice, ...change };
  complaint = "";
  const isLoaded = Object.keys(change).join() === "call";
  if (isLoaded || link() !== "up") draw();
  refresh(false).catch(draw);
}

/** @param {boolean} pause Whether the server should wait a little before it answers. */
async function refresh(pause) {
  if (!server) return;
  const asked = choice;
  const since = memory.lives.get(asked.instance ?? NaN)?.since ?? 0;
  /** @type {View} */
  const view = await server.ask("GET", "view", { ...asked, since, held: held(), pause });
  if (asked !== choice) return;
  memory.takeView(view, asked);
  listedFor = asked;
  const life = memory.lives.get(asked.instance ?? NaN);
  if (life && view.moment && asked.call !== null && !life.moments.has(asked.call)) {
    life.forget(asked.call);
    choice = { ...choice, call: view.moment.call };
    complaint = `Call ${count(asked.call)} was not kept. This is call ${count(view.moment.call)}.`;
  }
  if (life) loadCalls(server, life).catch(draw);
  followHalt(view.controls?.halt ?? null);
  draw();
}

/** A list whose entries change places can't be chosen from, so one that is in use keeps its order. */
function held() {
  const list = byId("members");
  const filters = /** @type {const} */ (["machine", "state", "search", "gone"]);
  const isSameList = filters.every((name) => listedFor?.[name] === choice[name]);
  if (!isSameList || !list.matches(":hover, :has(:focus-visible)")) return null;
  return [...list.querySelectorAll("button")].map((button) => Number(button.dataset.index));
}

/** @type {(server: Server, life: Life) => Promise<void>} */
async function loadCalls(server, life) {
  if (isLoadingCalls) return;
  isLoadingCalls = true;
  try {
    for (let missing; choice.instance === life.member.key && (missing = life.missing());) {
      const { machine, instance } = choice;
      /** @type {Moment[]} */
      const moments = await server.ask("GET", "calls", { machine, instance, ...missing });
      life.remember(moments, choice.call);
      if (!life.moments.has(missing.last)) life.forget(missing.last);
    }
  } finally {
    isLoadingCalls = false;
  }
}

/**
 * Asks for it if need be. It is `null` while it is on its way, and `undefined` if it can't be had.
 * @type {(machine: number, folded: number[]) => import("#types").Chart | null | undefined}
 */
function chartOf(machine, folded) {
  const name = chartName(machine, folded);
  if (server && link() === "up" && !memory.charts.has(name)) {
    memory.charts.set(name, null);
    server.ask("GET", "chart", { machine, folded }).then(
      (chart) => (memory.charts.set(name, chart), draw()),
      () => memory.charts.delete(name),
    );
  }
  return memory.charts.get(name);
}

/** @param {Halt | null} halt */
function followHalt(halt) {
  const name = halt ? `${halt.instance} ${halt.call}` : "";
  if (halt && lastHalt !== null && name !== lastHalt) {
    const { machine, instance } = halt;
    choose({
      machine,
      instance,
      call: null,
      state: machine === choice.machine ? choice.state : null,
    });
  }
  lastHalt = name;
}

/** A running game is asked again and again, which also tells it that the page is still open. */
async function follow() {
  while (!memory.overview || memory.controls) {
    try {
      await refresh(memory.overview !== null);
    } catch {
      draw();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS));
    }
  }
}

/** @returns {Scene | null} */
function compose() {
  const { overview, coverage } = memory;
  const crowd = memory.crowds.get(choice.machine);
  const machine = crowd && chartOf(choice.machine, [])?.machine;
  if (!overview || !crowd || !machine) return null;
  if (choice.state !== null && !machine.states[choice.state]) choice = { ...choice, state: null };
  const isUp = link() === "up";
  const life = memory.lives.get(choice.instance ?? NaN) ?? null;
  let moment = null;
  if (life) {
    life.isOffline = !isUp;
    const nearest = () => life.beside(choice.call ?? Infinity, -1) ?? life.beside(0, 1) ?? NaN;
    // Until a call has come, the one before stays.
    const waiting = isUp && scene?.life === life ? scene.moment : null;
    moment =
      life.moments.get(choice.call ?? life.last) ?? waiting ?? life.moments.get(nearest()) ?? null;
  }
  return {
    ...{ overview, coverage, choice, machine, life, moment },
    crowd: isUp ? crowd : filtered(machine, crowd, choice),
    machineOf: (number) => chartOf(number, [])?.machine,
    member: life?.member ?? null,
    controls: isUp ? memory.controls : null,
  };
}

function draw() {
  const before = scene;
  scene = compose();
  writeChoice(choice);
  drawHeader();
  const { overview, controls, coverage } = memory;
  if (!overview) return;
  patch(byId("machines"), machineList(overview, choice.machine, choice.gone || !controls));
  patch(
    byId("notices"),
    overview.notices.map((notice) => h("li", {}, notice)),
  );
  const absent = link() === "up" ? "Laying out…" : "This machine was not loaded.";
  const placeholder = overview.machines[choice.machine] ? absent : "No machine has been called.";
  patch(byId("placeholder"), [!scene && placeholder]);
  byId("timeline").hidden = !scene?.moment;
  if (scene?.machine !== before?.machine)
    patch(byId("state-filter"), scene ? stateOptions(scene) : []);
  if (!scene) {
    canvas.clear();
    patch(byId("members"), []);
    return patch(byId("details"), [choice.coverage && coverage && coverageOfAll(coverage)]);
  }
  drawPanels(scene);
  // Last, when it is known how much room is left.
  const folded = folds.get(choice.machine) ?? [];
  const chart = chartOf(choice.machine, folded);
  if (chart !== null) canvas.draw(scene, chart ?? null, folded);
}

function drawHeader() {
  const { life, moment } = scene ?? {};
  const pinned = life && moment && choice.call !== null ? { life, call: moment.call } : null;
  const isComplaining = complaint !== "" && link() === "up";
  const [tone, text] = isComplaining
    ? ["lost", complaint]
    : status(link(), memory.overview, memory.controls, pinned);
  byId("status").className = tone;
  patch(byId("status"), [text]);
  byId("return").hidden = !pinned;
  byId("coverage-toggle").ariaPressed = String(choice.coverage);
  patch(byId("run"), scene ? runButtons(scene) : []);
}

/** @param {Scene} scene */
function drawPanels(scene) {
  const { member, moment, controls, overview } = scene;
  timeline.draw(scene);
  if (choice.coverage) patch(byId("details"), coveragePanel(scene));
  else
    patch(
      byId("details"),
      member && moment ? instancePanel(scene, member, moment) : crowdPanel(scene),
    );

  const { gone } = overview.machines[choice.machine];
  byId("gone-filter").hidden = !controls || (gone === 0 && !choice.gone);
  patch(byId("gone-count"), [`With ${count(gone)} no longer called`]);
  const state = String(choice.state ?? "");
  if (field("state-filter").value !== state) field("state-filter").value = state;
  patch(byId("members"), memberList(scene));
}

/** @type {(name: string, query: import("#server").Query) => void} */
function command(name, query) {
  complaint = "";
  const complain = (/** @type {Error} */ error) => (complaint = error.message);
  if (scene?.controls) server?.ask("POST", name, query).catch(complain);
}

/** @param {number | null | undefined} call */
function goTo(call) {
  if (typeof call === "number") choose({ call });
}

/** @param {1 | -1} direction */
function goBy(direction) {
  if (scene?.moment) goTo(scene.life?.beside(choice.call ?? scene.moment.call, direction));
}

/** @param {1 | -1} direction */
function goToChange(direction) {
  const { life, moment } = scene ?? {};
  if (!life || !moment) return;
  const now = choice.call ?? moment.call;
  const calls = life.marks.map(({ call }) => call).filter((call) => life.canShow(call));
  const later = () => calls.find((call) => call > now) ?? life.beside(Infinity, -1);
  goTo(direction > 0 ? later() : calls.findLast((call) => call < now));
}

/**
 * By the `data-action` of what was clicked, with its `data-index` and `data-on`.
 * @type {Record<string, (index: number, on: string) => void>}
 */
const actions = {
  machine: (machine) => choose({ machine, state: null, instance: null, call: null }),
  state: (state) => choose({ state: state === choice.state ? null : state }),
  instance: (instance) => choose({ instance, call: null, coverage: false }),
  back: () => choose(choice.instance === null ? { state: null } : { instance: null, call: null }),
  coverage: () => choose({ coverage: !choice.coverage }),
  find: () => {
    if (byId("nav").hidden) actions.panel(0, "nav");
    field("search").focus();
  },
  help: () => byId("help").togglePopover(),
  panel: (_, id) => {
    byId(id).hidden = !byId(id).hidden;
    byId(`${id}-toggle`).ariaExpanded = String(!byId(id).hidden);
  },
  fold: (state) => {
    const folded = new Set(folds.get(choice.machine));
    if (!folded.delete(state)) folded.add(state);
    folds.set(choice.machine, [...folded].sort());
    draw();
  },
  fit: () => canvas.fit(),
  "zoom-in": () => canvas.camera.zoom(ZOOM_STEP),
  "zoom-out": () => canvas.camera.zoom(1 / ZOOM_STEP),
  "time-in": () => timeline.zoom(2),
  "time-out": () => timeline.zoom(1 / 2),
  "time-all": () => timeline.zoom(0),
  call: goTo,
  first: () => goTo(scene?.life?.beside(0, 1)),
  previous: () => goBy(-1),
  next: () => goBy(1),
  "previous-change": () => goToChange(-1),
  "next-change": () => goToChange(1),
  latest: () => choose({ call: null }),
  step: () => {
    const instance = choice.instance ?? scene?.controls?.halt?.instance;
    if (instance !== undefined) command("step", { instance });
  },
  go: () => command("go", {}),
  send: (index) => command("send", { machine: choice.machine, instance: choice.instance, index }),
  force: (index) => command("force", { machine: choice.machine, instance: choice.instance, index }),
  cancel: () => command("cancel", { instance: choice.instance }),
  break: (index, on) => {
    const points = scene ? breaksOn(scene, on, index) : [];
    for (const point of points) command("break", { ...point, set: false });
    const { machine, instance } = choice;
    if (points.length === 0) command("break", { machine, instance, on, index, set: true });
  },
  clear: () =>
    scene?.controls?.breaks.forEach((point) => command("break", { ...point, set: false })),
};

/** @type {Record<string, string | undefined>} */
const keys = {
  ArrowLeft: "previous",
  ArrowRight: "next",
  "[": "previous-change",
  "]": "next-change",
  Home: "first",
  End: "latest",
  Escape: "back",
  s: "step",
  g: "go",
  c: "coverage",
  "/": "find",
  "?": "help",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  0: "fit",
};

/** @param {Event} event */
function act({ target }) {
  const element = target instanceof Element ? target.closest("[data-action]") : null;
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return;
  const { action = "", index, on = "" } = element.dataset;
  actions[action](Number(index), on);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target, key } = event;
  const isTyping = target instanceof Element && target.matches("[type=search], select");
  const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  if (isTyping || isTaken || (key === "Escape" && byId("help").matches(":popover-open"))) return;
  const action = keys[key] ?? keys[key.toLowerCase()];
  if (action) actions[action](0, "");
  else if (target instanceof SVGElement && (key === "Enter" || key === " ")) act(event);
  else return;
  event.preventDefault();
}

/** Storage is refused in some files and frames, and then the editor is chosen for each visit. */
function rememberEditor() {
  const editor = field("editor");
  editor.addEventListener("change", draw);
  try {
    editor.value = localStorage.getItem("editor") ?? editor.value;
    editor.addEventListener("change", () => localStorage.setItem("editor", editor.value));
  } catch {
    return;
  }
}

addEventListener("click", act);
addEventListener("keydown", onKey);
addEventListener("pagehide", () => command("cancel", {}));
byId("diagram").addEventListener("focusin", ({ target }) => {
  if (target instanceof SVGElement && target.matches("g:focus-visible"))
    canvas.reveal([Number(target.dataset.index)]);
});
field("detail").addEventListener("change", draw);
field("search").addEventListener("input", () => choose({ search: field("search").value }));
field("gone").addEventListener("change", () => choose({ gone: field("gone").checked }));
field("state-filter").addEventListener("change", () => {
  const { value } = field("state-filter");
  choose({ state: value === "" ? null : Number(value) });
  canvas.reveal([choice.state]);
});
new ResizeObserver(() => requestAnimationFrame(draw)).observe(byId("frame"));
rememberEditor();
if (exported) memory.takeExport(exported);
else {
  // A frozen program gives no answer to draw on.
  setInterval(() => link() === "frozen" && draw(), RETRY_MILLIS / 2);
  follow();
}
