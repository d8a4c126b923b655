import assert from "node:assert/strict";
import { test } from "node:test";
import { GAME, callShown, exportOf, openPage, options, startGame } from "./game.js";

const HELD_BACK =
  /_ if body.hp == 0 => Dead.*held back by !\(Reloading \| Dead\) if body.ammo == 0 => Steady/;
const MARKUP = "</script><img src=x onerror=alert(1)>";

async function assertMarkupIsText({ page, sees, press }) {
  await press(/^Radio/);
  await press(/^#2/);
  await sees("h3", MARKUP);
  await sees("#data", MARKUP);
  assert.equal(await page.locator("img").count(), 0);
}

test("the page says why the soldier doesn't die", options, async (t) => {
  const browser = await openPage(t, (await startGame(t, 20)).address);
  const { page, sees, press } = browser;
  await press(/^Steady, \d/);
  await press(/^#1 Ada/);
  await sees("#why .row", HELD_BACK);
  await page.getByRole("button", { name: "Steady, active" }).waitFor();
  await sees("#data", "Aiming.foe7");
  const link = page.locator("#why .row", { hasText: HELD_BACK }).first().locator("a");
  assert.match(await link.getAttribute("href"), /^vscode:\/\/file\/.*skirmish\.rs:\d+$/);
  assert.deepEqual(await page.locator("#band-names div").allTextContents(), [
    "Soldier",
    "Legs",
    "Arms",
    "changes",
  ]);

  await page.locator("#bands").click({ position: { x: 0, y: 10 } });
  await sees("#transport", "Call 1 of");
  await page.getByRole("button", { name: "Lowered, active" }).waitFor();
  await sees("#why .row", "not due (0 of 1.5)");
  await assertMarkupIsText(browser);
});

test("the keyboard reaches an instance, its past and the diagram", options, async (t) => {
  const { page, sees } = await openPage(t, (await startGame(t, 3)).address);
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await sees("#members", "Ada");
  await type("/", "a", "d");
  await sees("#members", /^#1 Ada[^#]*$/);
  await type("Tab", "Enter");
  await sees("#transport", /of \d\d/);
  await type("Home");
  await sees("#transport", "Call 1 of");
  await type("ArrowRight");
  await sees("#transport", "Call 2 of");
  await type("Escape");
  await sees("#details", "Choose an instance");

  const view = () => page.locator("#scene").getAttribute("transform");
  const fitted = await view();
  await page.locator("#diagram").focus();
  await type("ArrowLeft", "+");
  assert.notEqual(await view(), fitted);
  await type("0");
  assert.equal(await view(), fitted);
  await type("Tab", "Enter");
  await sees("h3", "Soldier: Alive");
});

test("the page halts, steps and orders the game, and closing it lets go", options, async (t) => {
  const { address, nextSecond } = await startGame(t, 3);
  const { page, sees, press } = await openPage(t, address);
  await press(/^Radio/);
  await press(/^#2/);
  await press(/^Quiet/);
  await press("Break on Quiet");
  await sees("#details", "Clear all breakpoints (1)");
  assert(await page.getByRole("button", { name: "Send Say" }).isDisabled());
  await press("Send Hush");
  await sees("#status", "Halted: Radio #2 entered Quiet");
  await sees("#why", "Hush from the page: Talking → Quiet");

  const call = await callShown(page);
  await press(/^Step/);
  await sees("#transport", `Call ${(call + 1).toLocaleString("en")} of`);
  await press(/^Go on/);
  await nextSecond();
  await press("Force Quiet");
  await sees("#status", "Halted");
  await page.close();
  await nextSecond();
  await nextSecond();
});

test("10,000 agents are counted and can be inspected", options, async (t) => {
  const { address, nextSecond, game } = await startGame(t, 10_000);
  const { page, sees, press } = await openPage(t, address);
  await sees("#machines", "Soldier10,000");
  await sees("#members", "and 9,900 more");
  await page.getByLabel("Find an instance").fill("#9000");
  await press(/^#9000/);
  await sees("#why .row", "_ if body.hp == 0");
  const hears = (call) =>
    page.waitForFunction((call) => document.querySelector("#bands").ariaValueMax > call, call, {
      timeout: options.timeout / 2,
    });
  // Every call is kept from now on. The page may lag far behind, so the game says when that is.
  const [second] = await nextSecond();
  await hears(60 * Number(second.split(" ").at(-1)) + 250);
  await page.locator("h3").click();
  await page.keyboard.press("ArrowLeft");
  const last = await callShown(page);
  // The newest calls come from several threads, and may have gaps at first.
  await hears(last + 20);
  await sees("#status", /back \(/);
  for (let step = 0; step < 200; step++) await page.keyboard.press("ArrowLeft");
  assert.equal(await callShown(page), last - 200);
  await sees("#why", `call ${last - 200}`);
  game.kill();
  await sees("#status", "No answer");
});

test("an export shows the same, and the coverage", options, async (t) => {
  const browser = await openPage(t, exportOf(t, GAME, "1", "300"));
  const { page, sees, press } = browser;
  await press(/^#1 Ada/);
  await sees("#why .row", HELD_BACK);
  await press(/^Coverage/);
  await page.getByRole("button", { name: "Dead, never reached" }).waitFor();
  await sees("#details .missed", "Dead + Respawn => Alive");
  await assertMarkupIsText(browser);
});
