// Moves the diagram about, by pointer, wheel and keys.

/** @import { Area, Size } from "#types" */
import { scaleToFit } from "#arrange";

const MARGIN = 4;
const LARGEST_FIT = 1.25;
const KEY_STEP = 60;
/** A press that moves less than this is a click. */
const DRAG = 4;

export class PanZoom {
  #frame;
  #scene;
  #x = 0;
  #y = 0;
  #scale = 1;
  /** Until the user moves the diagram. */
  isFitted = false;
  #whole = { width: 0, height: 0 };

  /**
   * @param {HTMLElement} frame
   * @param {HTMLElement} scene
   */
  constructor(frame, scene) {
    this.#frame = frame;
    this.#scene = scene;
    frame.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => this.#onPress(event));
    frame.addEventListener("keydown", (event) => this.#onKey(event));
  }

  get room() {
    const { width, height } = this.#frame.getBoundingClientRect();
    return { width: Math.max(1, width - 2 * MARGIN), height: Math.max(1, height - 2 * MARGIN) };
  }

  /** @param {Size} size */
  fit({ width, height }) {
    this.#whole = { width, height };
    const scale = Math.min(LARGEST_FIT, scaleToFit({ width, height }, this.room));
    this.#centre({ x: 0, y: 0, width, height }, scale);
    this.isFitted = true;
  }

  /**
   * Brings `area` into view, unless it is so already: at the `readable` scale, if it fits at that.
   * @param {Area} area
   * @param {number} readable
   */
  reveal(area, readable) {
    const { width, height } = this.#frame.getBoundingClientRect();
    const [left, top] = [this.#x + area.x * this.#scale, this.#y + area.y * this.#scale];
    const [right, bottom] = [left + area.width * this.#scale, top + area.height * this.#scale];
    const scale = Math.min(Math.max(this.#scale, readable), scaleToFit(area, this.room));
    if (scale !== this.#scale || left < 0 || top < 0 || right > width || bottom > height)
      this.#centre(area, scale);
  }

  /**
   * @param {number} factor
   * @param {{ clientX: number, clientY: number }} [about] The middle, if left out.
   */
  zoom(factor, about) {
    const frame = this.#frame.getBoundingClientRect();
    const x = about ? about.clientX - frame.left : frame.width / 2;
    const y = about ? about.clientY - frame.top : frame.height / 2;
    const scale = Math.min(4, Math.max(0.01, this.#scale * factor));
    const change = scale / this.#scale;
    this.#show(x - (x - this.#x) * change, y - (y - this.#y) * change, scale);
  }

  /**
   * @param {Area} area
   * @param {number} scale
   */
  #centre(area, scale) {
    const { width, height } = this.#frame.getBoundingClientRect();
    const [x, y] = [area.x + area.width / 2, area.y + area.height / 2];
    /** @type {(middle: number, frame: number, whole: number) => number} */
    const offset = (middle, frame, whole) => {
      // It leaves no room empty on one side while some of the diagram is hidden on the other.
      const spare = frame - whole * scale;
      if (spare >= 0) return spare / 2;
      return Math.min(MARGIN, Math.max(spare - MARGIN, frame / 2 - middle * scale));
    };
    this.#show(offset(x, width, this.#whole.width), offset(y, height, this.#whole.height), scale);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  #show(x, y, scale) {
    [this.#x, this.#y, this.#scale, this.isFitted] = [x, y, scale, false];
    this.#scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    this.zoom(Math.exp(-event.deltaY * pixels * 0.002), event);
  }

  /** @param {PointerEvent} press */
  #onPress(press) {
    if (press.button !== 0) return;
    const [x, y] = [this.#x - press.clientX, this.#y - press.clientY];
    const held = new AbortController();
    /** @param {PointerEvent} move */
    const drag = ({ clientX, clientY, pointerId }) => {
      if (Math.hypot(clientX - press.clientX, clientY - press.clientY) >= DRAG) {
        // The click that ends the drag then goes to the frame, not to a state.
        this.#frame.setPointerCapture(pointerId);
      }
      if (this.#frame.hasPointerCapture(pointerId))
        this.#show(x + clientX, y + clientY, this.#scale);
    };
    addEventListener("pointermove", drag, { signal: held.signal });
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => held.abort(), { signal: held.signal });
    }
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    /** @type {Record<string, [number, number] | undefined>} */
    const steps = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
    const step = steps[event.key];
    if (!step) return;
    event.preventDefault();
    this.#show(this.#x + step[0] * KEY_STEP, this.#y + step[1] * KEY_STEP, this.#scale);
  }
}
