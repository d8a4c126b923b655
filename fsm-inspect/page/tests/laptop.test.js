// The page can be read and worked with at 1280 by 800.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import {
  EXAMPLES,
  GAME,
  ODDITIES,
  callShown,
  exportOf,
  openPage,
  options,
  startGame,
} from "./game.js";

/** The lit states that are out of sight, and the text that is too small or leaves its box. */
function faultsOfChart() {
  const frame = document.querySelector("#frame").getBoundingClientRect();
  const isWithin = (inner, outer) =>
    inner.left >= outer.left &&
    inner.right <= outer.right &&
    inner.top >= outer.top &&
    inner.bottom <= outer.bottom;
  const boxes = [...document.querySelectorAll(".box")];
  const lit = boxes.filter((box) => box.matches(".active, .occupied"));
  const texts = [...document.querySelectorAll("#scene text")].filter((text) => text.textContent);
  const size = (text) => parseFloat(getComputedStyle(text).fontSize) * text.getCTM().a;
  const overflows = (title, at) =>
    title.getBoundingClientRect().right > boxes[at].getBoundingClientRect().right;
  return [
    ...(lit.length === 0 ? ["nothing is lit"] : []),
    ...lit
      .filter((box) => !isWithin(box.getBoundingClientRect(), frame))
      .map((box) => box.ariaLabel),
    ...texts.filter((text) => size(text) < 10.99).map((text) => text.textContent),
    ...[...document.querySelectorAll(".title")].filter(overflows).map((title) => title.textContent),
  ];
}

const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50))));

test("every example shows its lit states in text of 11 px", options, async (t) => {
  const examples = readdirSync(join(import.meta.dirname, "../../../examples"))
    // The crowd is a benchmark, which would record millions of calls.
    .filter((file) => file.endsWith(".rs") && file !== "crowd.rs")
    .map((file) => [join(EXAMPLES, basename(file, ".rs"))]);
  assert(examples.length >= 13);
  const { page } = await openPage(t, "file:///");
  for (const command of [...examples, [GAME, "5", "60"], [ODDITIES, "1"]]) {
    await page.goto(exportOf(t, ...command));
    await page.locator(".box").first().waitFor();
    // One that is only ever run has no instances.
    for (const machine of await page.locator("#machines button", { hasNotText: /\D0$/ }).all()) {
      for (const button of [machine, page.locator("#members button").first()]) {
        await button.click();
        await drawn(page);
        assert.deepEqual(await page.evaluate(faultsOfChart), [], `${command}`);
      }
    }
  }
});

test("panels and parents fold, and make room for labels", options, async (t) => {
  const { page, sees, press } = await openPage(
    t,
    (await startGame(t, 9, { program: ODDITIES, inspect: "stay" })).address,
  );
  await press(/^#1/);
  await sees("#why", "KeepTalk");
  assert.deepEqual(
    [await page.locator(".box").count(), await page.locator(".label").count()],
    [60, 0],
  );
  for (const parent of ["Town", "Wood", "Cave", "Lake", "Keep", "Peak"])
    await press(`Fold ${parent}`);
  await page.getByRole("button", { name: "Unfold Peak" }).waitFor();
  await sees(".inside", "KeepTalk");
  await sees(".label", "+ Go");
  assert.equal(await page.locator(".box").count(), 6);
  await press("Unfold Keep");
  await page.getByRole("button", { name: "KeepTalk, active" }).waitFor();
  assert.deepEqual(await page.evaluate(faultsOfChart), []);

  await press("Lists");
  await press("Details");
  assert.equal((await page.locator("#frame").boundingBox()).width, 1280);
});

test("the timeline has an axis, zooms, tells of a mark and snaps to it", options, async (t) => {
  const { page, sees, press } = await openPage(t, exportOf(t, ODDITIES, "200"));
  await press(/^Sentry/);
  await press(/^#2/);
  await sees(".axis", "2.0 s");
  const mark = page.locator("#bands .mark.Trouble");
  const { x, y } = await mark.boundingBox();
  await page.mouse.move(x + 7, y + 5);
  await sees("#tip", "deferred Nap expired");
  await page.mouse.click(x + 7, y + 5);
  await sees("#why .notice", "Deferred Nap expired");

  const [call, axis] = [await callShown(page), await page.locator(".axis").textContent()];
  await page.mouse.wheel(0, -600);
  await sees(".axis", /\d\.\d\d s/);
  assert(Math.abs((await mark.boundingBox()).x - x) < 50);
  await press("Show all the time");
  assert.deepEqual(
    [await callShown(page), await page.locator(".axis").textContent()],
    [call, axis],
  );
});
