// Elements as plain values, and a way to bring the page into line with them. The page is redrawn
// ten times a second, and changing only what differs keeps the focus, a selection and a click alive.

/**
 * @typedef {Record<string, string | number | boolean | null | undefined>} Attributes
 * @typedef {{ tag: string, attributes: Attributes, children: Child[] }} Tag
 * @typedef {Tag | string | false | null | undefined} Child
 */

/**
 * Describes an element. A string among its children is always text.
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 * @returns {Tag}
 */
export function h(tag, attributes = {}, ...children) {
  return { tag, attributes, children: children.flat() };
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {...(string | false | null | undefined)} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * Makes `children` the contents of `parent`.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  let node = parent.firstChild;
  for (const child of children) {
    if (!child) continue;
    const name = typeof child === "string" ? "#text" : child.tag;
    if (node?.nodeName.toLowerCase() !== name) {
      const made =
        typeof child === "string"
          ? document.createTextNode("")
          : document.createElementNS(parent.namespaceURI, name);
      parent.insertBefore(made, node);
      node = made;
    }
    if (typeof child === "string") {
      if (node.nodeValue !== child) node.nodeValue = child;
    } else if (node instanceof HTMLElement || node instanceof SVGElement) {
      setAttributes(node, child.attributes);
      patch(node, child.children);
    }
    node = node.nextSibling;
  }
  while (node) {
    const stale = node;
    node = node.nextSibling;
    stale.remove();
  }
}

/** @type {WeakMap<Element, Attributes>} */
const lastAttributes = new WeakMap();

/**
 * A name that starts with `--` is a CSS property, since the page's policy forbids `style`.
 * @param {HTMLElement | SVGElement} element
 * @param {Attributes} attributes
 */
function setAttributes(element, attributes) {
  const before = lastAttributes.get(element) ?? {};
  for (const name of Object.keys({ ...before, ...attributes })) {
    const value = attributes[name];
    if (value === before[name]) continue;
    const isAbsent = (value ?? false) === false && !name.startsWith("aria-");
    if (name.startsWith("--")) element.style.setProperty(name, isAbsent ? null : String(value));
    else if (isAbsent || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  lastAttributes.set(element, attributes);
}
