// The page says only what is so.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { editorAddress } from "#words";
import { ODDITIES, callShown, exportOf, openPage, options, startGame } from "./game.js";

const startOddities = (t, frames = 1e9, inspect = "1") =>
  startGame(t, frames, { program: ODDITIES, inspect });

test("the header says how far back the page is, and a reload stays there", options, async (t) => {
  const { page, sees, press } = await openPage(t, (await startGame(t, 3)).address);
  await press(/^Radio/);
  await press(/^#2/);
  await sees("#transport", /of \d\d\d/);
  await sees("#status", /^Live$/);
  const { x, y, width } = await page.locator("#bands").boundingBox();
  await page.mouse.click(x + width / 2, y + 5);
  await sees("#status", /^Showing the past: [\d.]+ s back \(\d+ calls\)$/);
  const call = await callShown(page);
  await page.reload();
  await sees("h3", "Radio #2");
  await sees("#status", "Showing the past");
  assert.equal(await callShown(page), call);
  await press("Back to now");
  await sees("#status", /^Live$/);

  await page.mouse.move(x + width / 2, y + 5);
  await page.mouse.down();
  await sees("#status", "Showing the past");
  await page.mouse.move(x + width + 5, y + 5, { steps: 4 });
  await page.mouse.up();
  await sees("#status", /^Live$/);
});

test("a game that is frozen, has ended or was restarted is not live", options, async (t) => {
  const { address, game } = await startGame(t, 3);
  const { page, sees, press } = await openPage(t, address);
  await press(/^#1 Ada/);
  await sees("#transport", /of \d\d\d/);
  game.kill("SIGSTOP");
  await sees("#status", "frozen");
  game.kill("SIGCONT");
  await sees("#status", /^Live$/);

  game.kill();
  await once(game, "exit");
  await sees("#status", "has ended");
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await sees("#why", "call 2");
  await page.keyboard.press("c");
  assert.match(
    await page.locator("#status").textContent(),
    /^No answer: .* ended · showing .* back/,
  );

  await startGame(t, 3, { inspect: new URL(address).port });
  await sees("#status", "started again");
});

test("a page that stays outlasts its program", options, async (t) => {
  const { sees, press } = await openPage(t, (await startOddities(t, 0, "stay")).address);
  await sees("#status", "Recording");
  await press(/^#1/);
  await sees("#why", "KeepWait → KeepTalk");
});

test("what waits for a call is shown, and can be withdrawn", options, async (t) => {
  const { page, sees, press } = await openPage(t, (await startOddities(t)).address);
  await press(/^#1/);
  await press("Send Go");
  await sees("#details", "1 waiting");
  await press("Cancel");
  await page.getByText("1 waiting").waitFor({ state: "detached" });
  await press(/^Halt/);
  await sees("#status", "Will halt after the next call of #1");
  await press(/^Don't halt/);
  await sees("#status", /^Live$/);
  await page.getByLabel("List the instances in a state").selectOption({ label: "Keep" });
  await sees("#details", "It can't be forced: Keep is not a leaf.");
});

test(
  "a halt that is taken off the dt is told of, and an order has its mark",
  options,
  async (t) => {
    const { page, sees, press } = await openPage(t, (await startOddities(t)).address);
    await press(/^Turret/);
    await sees("#members li:first-child", "flipped between Loading and Firing in every frame");
    await press(/hitched/);
    await press(/^Halt/);
    await sees("#status", "Halted");
    await press(/^Firing/);
    await press("Force Firing");
    await page.waitForTimeout(1000);
    await press(/^Go on/);
    await sees("#status", /a halt of [\d.]+ s was taken off the game's dt/);
    await page.locator("#bands .mark.Order").waitFor();
  },
);

test("the list under the pointer keeps its order, but not its news", options, async (t) => {
  const { page, sees, press } = await openPage(t, (await startGame(t, 20)).address);
  await press(/^Running, \d/);
  await sees("h3", "Running");
  await page.locator("#members button").first().hover();
  await page.waitForTimeout(500);
  const first = page.locator("#members button").first();
  const key = await first.getAttribute("data-index");
  await first.filter({ hasNotText: "Running" }).waitFor();
  assert.equal(await first.getAttribute("data-index"), key);
});

test("each step is shown at its moment", options, async (t) => {
  const { page, sees, press } = await openPage(t, exportOf(t, ODDITIES, "1"));
  await press(/^Turret/);
  await press(/hitched/);
  await sees("#why", "call 2");
  const lines = await page.locator("#why :is(.moment, .step)").allTextContents();
  assert.deepEqual(
    lines.filter((line) => line !== "poll: nothing fired"),
    [
      "At the moment 0.15 ago",
      "poll: Loading → Firing",
      "At the moment 0.05 ago",
      "poll: Firing → Loading",
      "In the present",
    ],
  );
});

test("coverage misses an arrow of a taken row, and a machine never called", options, async (t) => {
  const { page, sees, press } = await openPage(t, exportOf(t, ODDITIES, "1"));
  await press(/^Sentry/);
  await press(/^Coverage/);
  await sees("h3", "Coverage of Sentry: 70.0%");
  await sees("#details .missed", /never from .* to Far/);
  await sees("#details .missed", /Spare 0.0%.*never called/);
  const ways = page.locator(".arrow", { hasText: "Look(is_near)" });
  assert.deepEqual(await ways.evaluateAll((all) => all.map((one) => one.matches(".missed"))), [
    false,
    true,
  ]);
});

test("editor links take the paths of Windows", () => {
  for (const [path, expected] of [
    ["/home/a b/c\\d.rs", "vscode://file/home/a%20b/c%5Cd.rs:7"],
    ["C:\\game\\a.rs", "vscode://file/C:/game/a.rs:7"],
    ["\\\\?\\C:\\game\\a.rs", "vscode://file/C:/game/a.rs:7"],
    ["\\\\wsl.localhost\\Ubuntu\\a.rs", "vscode://file//wsl.localhost/Ubuntu/a.rs:7"],
    ["\\\\?\\UNC\\wsl.localhost\\Ubuntu\\a.rs", "vscode://file//wsl.localhost/Ubuntu/a.rs:7"],
  ])
    assert.equal(editorAddress("vscode", path, 7), expected);
  assert.equal(editorAddress("idea", "\\\\?\\C:\\a.rs", 7), "idea://open?file=C:/a.rs&line=7");
});

test("a machine that is run is shown inside its parent's instance", options, async (t) => {
  const { sees, press } = await openPage(t, exportOf(t, ODDITIES, "0"));
  await press(/^Knight/);
  await press(/^#/);
  await sees(".run", /It runs Swing.*Windup after 1e9 => Strike.*not due.*time in Windup0.5/);
});
