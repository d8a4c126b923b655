// Asks the program that the page came from, and knows how that last went.

/** @import { Link } from "#types" */

/** @typedef {Record<string, string | number | boolean | number[] | null>} Query */

const FROZEN_AFTER_MILLIS = 2000;

export class Server {
  /** @type {Link} */
  #link = "up";
  #heard = performance.now();
  /**
   * When each view that is on its way was asked for.
   * @type {Set<{ at: number }>}
   */
  #awaited = new Set();

  /** @returns {Link} */
  get link() {
    const [oldest] = this.#awaited;
    const waited = oldest ? performance.now() - Math.max(oldest.at, this.#heard) : 0;
    return this.#link === "up" && waited > FROZEN_AFTER_MILLIS ? "frozen" : this.#link;
  }

  /**
   * @template T
   * @param {"GET" | "POST"} method
   * @param {string} route
   * @param {Query} query
   * @returns {Promise<T>}
   */
  async ask(method, route, query) {
    const given = Object.entries(query).filter(([, value]) => value !== null);
    const parameters = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
    const asking = { at: performance.now() };
    if (route === "view") this.#awaited.add(asking);
    let response, text;
    try {
      // A command may be the last thing that a closing tab does.
      response = await fetch(`${route}?${parameters}`, { method, keepalive: method === "POST" });
      text = await response.text();
    } catch (error) {
      this.#link = "ended";
      throw error;
    } finally {
      this.#awaited.delete(asking);
    }
    // Only another run, with another secret, refuses the address that gave us this page.
    this.#link = response.status === 403 ? "restarted" : "up";
    this.#heard = performance.now();
    if (!response.ok) throw new Error(text);
    return JSON.parse(text);
  }
}
