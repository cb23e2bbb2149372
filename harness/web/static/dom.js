// Small helpers for the page's elements. Text goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Leaves the same text alone, so that a screen reader does not say it again. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** Scrolls one box, and never the page, until a point of the screen is well inside it. */
export function scrollWithin(box, x, y) {
  const { left, top, width, height } = box.getBoundingClientRect();
  const step = (offset, size) => (Math.abs(offset - size / 2) > 0.4 * size ? offset - size / 2 : 0);
  box.scrollBy(step(x - left, width), step(y - top, height));
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
