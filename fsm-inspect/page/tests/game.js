// The example game, the command and a browser. `cargo build -p fsm-inspect --bins --examples` comes first,
// and `cargo build -p fsm-examples -p fsm-tests --examples --features fsm-runtime/inspect`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { TestContext } from "node:test" */

const target = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../../../target");
export const options = { timeout: 240_000 };
export const GAME = join(target, "debug/examples/skirmish");
export const ODDITIES = join(target, "debug/examples/oddities");
export const EXAMPLES = join(target, "debug/examples");
const COMMAND = join(target, "debug/fsm-inspect");

function findBrowser() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  const path = process.env.CHROMIUM ?? paths.find(existsSync);
  assert(path, "Install Chromium, or set CHROMIUM to the path of a browser.");
  return path;
}

/**
 * Starts the game, until the test ends.
 * @param {TestContext} test
 * @param {number} number Of soldiers, or for the oddities of frames.
 */
export async function startGame(test, number, { program = GAME, inspect = "1" } = {}) {
  const game = spawn(program, [String(number)], { env: { ...process.env, FSM_INSPECT: inspect } });
  test.after(() => game.kill("SIGKILL"));
  const seconds = createInterface(game.stdout);
  const [line] = await once(createInterface(game.stderr), "line");
  return { address: line.split(" ").at(-1), nextSecond: () => once(seconds, "line"), game };
}

/**
 * Runs a program to its end, and gives the address of an export of it.
 * @param {TestContext} test
 * @param {string} program
 * @param {...string} words
 */
export function exportOf(test, program, ...words) {
  const folder = mkdtempSync(join(tmpdir(), "fsm-inspect-"));
  test.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "out.html");
  execFileSync(program, words, { env: { ...process.env, FSM_RECORD: folder } });
  execFileSync(COMMAND, ["export", folder, file]);
  return pathToFileURL(file).href;
}

/**
 * Opens a page, which must not report an error, open a dialog or ask for any other address.
 * @param {TestContext} test
 * @param {string} address
 */
export async function openPage(test, address) {
  const browser = await chromium.launch({ executablePath: findBrowser() });
  const faults = [];
  test.after(async () => {
    await browser.close();
    assert.deepEqual(faults, []);
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(45_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on(
    "console",
    (message) => /Content Security/.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => {
    if (!request.url().startsWith(address) && !request.url().startsWith("data:"))
      faults.push(request.url());
  });
  await page.goto(address);
  /** @type {(where: string, text: string | RegExp) => Promise<void>} */
  const sees = (where, text) => page.locator(where, { hasText: text }).first().waitFor();
  /** @type {(name: string | RegExp) => Promise<void>} */
  const press = (name) => page.getByRole("button", { name }).first().click();
  return { page, sees, press };
}

/**
 * The call on show. The one before stays until a chosen call has been loaded, so this waits for that.
 * @param {import("playwright-core").Page} page
 * @returns {Promise<number>}
 */
export async function callShown(page) {
  const settled = await page.waitForFunction(() => {
    const chosen = new URLSearchParams(location.hash.slice(1)).get("call");
    const shown = document.querySelector("#bands").ariaValueNow;
    return (chosen ?? shown) === shown && Number(shown);
  });
  return settled.jsonValue();
}
