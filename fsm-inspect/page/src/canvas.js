// The diagram in its frame: which layout is drawn, and how it is brought into view.

/** @import { Area, Chart, Layout, Scene } from "#types" */
import { arrange, leastScale, scaleToFit } from "#arrange";
import { diagram } from "#diagram";
import { byId, field, patch } from "#dom";
import { PanZoom } from "#panzoom";

export class Canvas {
  camera = new PanZoom(byId("diagram"), byId("scene"));
  /** @type {Layout | null} */
  #layout = null;
  /** @type {unknown[]} */
  #arrangedFor = [];
  /** @type {number | null} */
  #instance = null;

  /**
   * @param {Scene} scene
   * @param {Chart | null} chart That of the folds, if there is one.
   * @param {number[]} folded
   */
  draw(scene, chart, folded) {
    const [room, detail] = [this.camera.room, field("detail").value];
    const inputs = [scene.machine, chart, String(folded), room.width, room.height, detail];
    const isNew = inputs.some((input, at) => input !== this.#arrangedFor[at]);
    const before = this.#layout;
    const layout =
      isNew || !before
        ? arrange(scene.machine, chart?.layouts ?? [], folded, room, detail)
        : before;
    [this.#layout, this.#arrangedFor] = [layout, inputs];
    patch(byId("scene"), diagram(layout, scene, folded));

    const instance = scene.moment && scene.choice.instance;
    if (layout !== before || instance !== this.#instance || (isNew && this.camera.isFitted)) {
      this.fit();
      const { counts } = scene.crowd;
      const lit = scene.moment?.leaves ?? [...counts.keys()].filter((state) => counts[state] > 0);
      if (scaleToFit(layout, room) < leastScale(layout)) this.reveal(lit);
    }
    this.#instance = instance;
  }

  clear() {
    this.#layout = null;
    patch(byId("scene"), []);
  }

  fit() {
    if (this.#layout) this.camera.fit(this.#layout);
  }

  /** @param {(number | null)[]} states */
  reveal(states) {
    const boxes = this.#layout?.boxes.filter(
      ({ state }) => state !== null && states.includes(state),
    );
    if (this.#layout && boxes?.length) this.camera.reveal(around(boxes), leastScale(this.#layout));
  }
}

/** @param {Area[]} areas */
function around(areas) {
  const [x, y] = [Math.min(...areas.map(({ x }) => x)), Math.min(...areas.map(({ y }) => y))];
  const right = Math.max(...areas.map((area) => area.x + area.width));
  const bottom = Math.max(...areas.map((area) => area.y + area.height));
  return { x, y, width: right - x, height: bottom - y };
}
