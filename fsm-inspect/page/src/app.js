// Keeps what the user has chosen, asks the source about it, and draws the answer.

/** @import { Chart, Choice, Halt, Scene, View } from "#types" */
import { breaksOn, runButtons } from "#controls";
import { coveragePanel } from "#coverage";
import { crowdPanel, machineList, memberList, stateOptions } from "#crowd";
import { diagram } from "#diagram";
import { byId, h, patch } from "#dom";
import { instancePanel } from "#instance";
import { PanZoom } from "#panzoom";
import { openSource } from "#source";
import { callAt, showTimeline } from "#timeline";
import { count } from "#words";

const RETRY_MILLIS = 1000;
const ZOOM_STEP = 1.25;

const source = openSource();
const camera = new PanZoom(byId("diagram"), byId("scene"));
const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {Choice} */
let choice = { machine: 0, state: null, instance: null, call: null, search: "", gone: false };
let coverage = false;
/**
 * The last answer, and the choice that it answers.
 * @type {{ view: View, choice: Choice } | null}
 */
let answer = null;
/**
 * By machine. `null` while it is on its way.
 * @type {Map<number, Chart | null>}
 */
const charts = new Map();
/** @type {Chart | null} */
let drawnChart = null;
/** @type {Scene | null} */
let scene = null;
let lastHalt = "";
/** @type {Choice | null} */
let listedFor = null;
/** Why the last command failed. */
let complaint = "";

/** @param {Partial<Choice>} change */
function choose(change) {
  choice = { ...choice, ...change };
  complaint = "";
  refresh(false).catch(showLost);
}

/** @param {boolean} pause Whether the server should wait a little before it answers. */
async function refresh(pause) {
  const asked = choice;
  const view = await source.view(asked, pause);
  if (asked !== choice) return;
  answer = { view, choice };
  if (view.crowd && !charts.has(choice.machine)) loadChart(choice.machine).catch(showLost);
  followHalt(view.controls?.halt ?? null);
  draw();
}

/** @param {number} machine */
async function loadChart(machine) {
  charts.set(machine, null);
  try {
    charts.set(machine, await source.chart(machine));
  } catch (error) {
    charts.delete(machine);
    throw error;
  }
  draw();
}

/** @param {Halt | null} halt */
function followHalt(halt) {
  const name = halt ? `${halt.instance} ${halt.call}` : "";
  if (halt && name !== lastHalt) {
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
  while (!answer || answer.view.controls) {
    try {
      await refresh(answer !== null);
    } catch {
      showLost();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS));
    }
  }
}

/** @type {(tone: string, text: string) => void} */
function showStatus(tone, text) {
  byId("status").className = tone;
  patch(byId("status"), [text]);
}

function showLost() {
  showStatus("lost", "No answer. The program has ended, or is stopped in a debugger.");
}

function draw() {
  if (!answer) return;
  const { view, choice } = answer;
  const { overview, controls, crowd } = view;
  const halt = controls?.halt;
  if (complaint) showStatus("lost", complaint);
  else if (halt)
    showStatus(
      "halted",
      `Halted: ${overview.machines[halt.machine]?.name} #${halt.instance} ${halt.reason}`,
    );
  else showStatus(controls ? "live" : "", controls ? "Live" : "Recording");
  patch(byId("machines"), machineList(overview, choice.machine, choice.gone || !controls));
  patch(
    byId("notices"),
    overview.notices.map((notice) => h("li", {}, notice)),
  );
  byId("coverage-toggle").ariaPressed = String(coverage);

  const chart = charts.get(choice.machine) ?? null;
  scene = chart && crowd && { ...view, crowd, choice, machine: chart.machine, coverage };
  patch(byId("placeholder"), [!scene && (crowd ? "Laying out…" : "No machine has been called.")]);
  patch(byId("scene"), chart && scene ? diagram(chart, scene) : []);
  if (chart !== drawnChart) {
    drawnChart = chart;
    patch(byId("state-filter"), scene ? stateOptions(scene) : []);
    fit();
  }
  byId("timeline").hidden = !scene?.moment;
  if (scene) drawPanels(scene);
  else for (const id of ["members", "details"]) patch(byId(id), []);
}

/** @param {Scene} scene */
function drawPanels(scene) {
  const { member, moment, timeline, choice, controls, overview } = scene;
  patch(byId("run"), runButtons(scene));
  if (timeline && moment) showTimeline(scene, timeline, moment);
  if (coverage) patch(byId("details"), coveragePanel(scene));
  else
    patch(
      byId("details"),
      member && moment ? instancePanel(scene, member, moment) : crowdPanel(scene),
    );

  const { gone } = overview.machines[choice.machine];
  byId("gone-filter").hidden = !controls || (gone === 0 && !choice.gone);
  patch(byId("gone-count"), [`With ${count(gone)} no longer called`]);
  if (document.activeElement !== byId("state-filter") || choice !== listedFor) {
    field("state-filter").value = String(choice.state ?? "");
  }
  // A list whose entries change places can't be chosen from.
  const list = byId("members");
  const listed = [...list.querySelectorAll("button")].map((button) => button.dataset.index);
  const isReordered = listed.some((key, at) => key !== String(scene.crowd.members[at]?.key));
  if (choice !== listedFor || !isReordered || !list.matches(":hover, :has(:focus-visible)")) {
    patch(list, memberList(scene));
  }
  listedFor = choice;
}

function fit() {
  if (drawnChart) camera.fit({ x: 0, y: 0, width: drawnChart.width, height: drawnChart.height });
}

/** @param {number | null | undefined} state */
function reveal(state) {
  const box = drawnChart?.boxes.find((box) => box.state !== null && box.state === state);
  if (box) camera.reveal(box);
}

/** @type {(name: string, query: import("#source").Query) => void} */
function command(name, query) {
  complaint = "";
  const complain = (/** @type {Error} */ error) => (complaint = error.message);
  source.command(name, query).catch(complain);
}

/** @param {number | null | undefined} call */
function goTo(call) {
  if (typeof call === "number") choose({ call });
}

/** @param {1 | -1} direction */
function goToChange(direction) {
  const now = scene?.moment?.call ?? NaN;
  const calls = (scene?.timeline?.marks ?? []).map(({ call }) => call);
  const last = scene?.timeline?.last;
  goTo(
    direction > 0
      ? (calls.find((call) => call > now) ?? last)
      : calls.findLast((call) => call < now),
  );
}

/**
 * By the `data-action` of what was clicked, with its `data-index` and `data-on`.
 * @type {Record<string, (index: number, on: string) => void>}
 */
const actions = {
  machine: (machine) => choose({ machine, state: null, instance: null, call: null }),
  state: (state) => choose({ state: state === choice.state ? null : state }),
  instance: (instance) => {
    coverage = false;
    reveal(scene?.crowd.members.find(({ key }) => key === instance)?.leaves[0]);
    choose({ instance, call: null });
  },
  back: () => choose(choice.instance === null ? { state: null } : { instance: null, call: null }),
  coverage: () => {
    coverage = !coverage;
    draw();
  },
  find: () => field("search").focus(),
  help: () => byId("help").togglePopover(),
  fit,
  "zoom-in": () => camera.zoom(ZOOM_STEP),
  "zoom-out": () => camera.zoom(1 / ZOOM_STEP),
  first: () => goTo(scene?.timeline?.marks[0].call),
  previous: () => goTo(scene?.moment?.previous),
  next: () => goTo(scene?.moment?.next),
  "previous-change": () => goToChange(-1),
  "next-change": () => goToChange(1),
  latest: () => choose({ call: null }),
  step: () => {
    const instance = choice.instance ?? scene?.controls?.halt?.instance;
    if (scene?.controls && instance !== undefined) command("step", { instance });
  },
  go: () => scene?.controls && command("go", {}),
  send: (index) => command("send", { machine: choice.machine, instance: choice.instance, index }),
  force: (index) => command("force", { machine: choice.machine, instance: choice.instance, index }),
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

/** @param {PointerEvent} event */
function scrub({ buttons, clientX, pointerId }) {
  if (buttons !== 1 || !scene?.timeline) return;
  byId("bands").setPointerCapture(pointerId);
  const { left, width } = byId("bands").getBoundingClientRect();
  const call = callAt(scene.timeline, (clientX - left) / width);
  if (call !== choice.call) goTo(call);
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
byId("bands").addEventListener("pointerdown", scrub);
byId("bands").addEventListener("pointermove", scrub);
byId("diagram").addEventListener("focusin", ({ target }) => {
  if (target instanceof SVGElement && target.matches(".box:focus-visible"))
    reveal(Number(target.dataset.index));
});
field("search").addEventListener("input", () => choose({ search: field("search").value }));
field("gone").addEventListener("change", () => choose({ gone: field("gone").checked }));
field("state-filter").addEventListener("change", () => {
  const { value } = field("state-filter");
  choose({ state: value === "" ? null : Number(value) });
  reveal(choice.state);
});
rememberEditor();
follow();
