// The board as a control: pointer, keyboard cursor and zoom. What a chosen square means is up to its caller.

import { byId, scrollWithin } from "./dom.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const MARKS = { ".": "empty", "-": "forbidden", X: "X", O: "O" };
const SMALL_SQUARE_PIXELS = 20;

const [board, frame, zoom] = ["board", "window", "zoom"].map(byId);
const view = new BoardView(board);
const svg = board.querySelector("svg");

let scene = null;
let cursor = null;
let byKeys = false;
let hovered = null;
let stroke = null;

/**
 * `drawing` is as BoardView takes it. With `pick(square)`, a square can be chosen, and `preview(square)` is the
 * stone that it would give. With `brush(square)`, which returns a function to paint with, squares can be dragged over.
 */
export function setScene(next) {
  const size = ({ drawing }) => `${drawing.board.length}x${drawing.board[0].length}`;
  const resized = !scene || size(scene) !== size(next);
  const moved = String(scene?.drawing.last) !== String(next.drawing.last);
  scene = next;
  if (resized) {
    cursor = hovered = null;
    setZoom(false);
  }
  if (moved) board.classList.toggle("arriving", Boolean(next.arriving));
  board.classList.toggle("playable", Boolean(next.pick));
  board.classList.toggle("painting", Boolean(next.brush));
  draw();
  if (resized) offerZoom();
  if (moved && next.drawing.last) reveal(next.drawing.last);
}

function draw() {
  const { drawing, preview, pick, brush } = scene;
  const shownCursor = (pick || brush) && byKeys ? placeOf(cursor ?? middle()) : null;
  const pointed = shownCursor ?? hovered;
  const ghosts = [pointed && preview?.(pointed), ...(drawing.ghosts ?? [])].filter(Boolean);
  view.draw({ ...drawing, ghosts, cursor: shownCursor });
}

const dimensions = () => [scene.drawing.board.length, scene.drawing.board[0].length];
const middle = () => dimensions().map((size) => Math.floor(size / 2));
const placeOf = (square) => scene.preview?.(square)?.square ?? square;

function reveal([row, column]) {
  if (!frame.classList.contains("zoomed")) return;
  const { left, top, width } = svg.getBoundingClientRect();
  const size = width / dimensions()[1];
  scrollWithin(frame, left + (column + 0.5) * size, top + (row + 0.5) * size);
}

function setZoom(zoomed) {
  frame.classList.toggle("zoomed", zoomed);
  zoom.ariaPressed = zoomed;
}

function offerZoom() {
  const small = svg.getBoundingClientRect().width / dimensions()[1] < SMALL_SQUARE_PIXELS;
  zoom.hidden = !small && !frame.classList.contains("zoomed");
}

function moveCursor(step) {
  byKeys = true;
  cursor = (cursor ?? middle()).map((at, axis) => Math.max(0, Math.min(at + step[axis], dimensions()[axis] - 1)));
  const [row, column] = placeOf(cursor);
  const name = BoardView.squareName([row, column], dimensions()[0]);
  byId("spoken").textContent = `${name}, ${MARKS[scene.drawing.board[row][column]]}`;
  reveal([row, column]);
  draw();
}

// A quick drag skips squares between its events.
function paintTo(square) {
  const { from, paint } = stroke;
  const count = Math.max(...square.map((end, axis) => Math.abs(end - from[axis])));
  const between = (_, step) =>
    from.map((start, axis) => Math.round(start + ((square[axis] - start) * (step + 1)) / count));
  stroke.from = square;
  if (count) paint(Array.from({ length: count }, between));
}

board.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || !(scene.pick || scene.brush)) return;
  const square = cursor ?? middle();
  if (event.key in STEPS) moveCursor(STEPS[event.key]);
  else if (event.key !== "Enter" && event.key !== " ") return;
  else if (!byKeys)
    moveCursor([0, 0]); // No move is made on a cursor that was not to be seen.
  else if (scene.brush) scene.brush(square)([square]);
  else scene.pick(square);
  event.preventDefault();
});

board.addEventListener("click", (event) => {
  const square = view.squareAt(event);
  if (square) scene.pick?.((cursor = square));
});

board.addEventListener("pointerdown", (event) => {
  const square = view.squareAt(event);
  byKeys = false;
  if (!square || !scene.brush || event.button !== 0) return;
  stroke = { from: (cursor = square), paint: scene.brush(square) };
  // On a zoomed board a finger may be scrolling, which only its lifting tells from a tap.
  stroke.waiting = event.pointerType === "touch" && frame.classList.contains("zoomed");
  if (!stroke.waiting) stroke.paint([square]);
});

board.addEventListener("pointermove", (event) => {
  const square = view.squareAt(event);
  if (stroke && !stroke.waiting && square) paintTo(square);
  if (event.pointerType === "touch" || String(square) === String(hovered)) return;
  hovered = square;
  draw();
});

board.addEventListener("pointerleave", () => {
  hovered = null;
  draw();
});

addEventListener("pointerup", () => {
  if (stroke?.waiting) stroke.paint([stroke.from]);
  stroke = null;
});
addEventListener("pointercancel", () => (stroke = null));
for (const type of ["focus", "blur"]) {
  board.addEventListener(type, () => {
    byKeys = type === "focus" && board.matches(":focus-visible");
    if (scene) draw();
  });
}
addEventListener("resize", () => scene && offerZoom());

zoom.addEventListener("click", () => {
  setZoom(zoom.ariaPressed !== "true");
  reveal(scene.drawing.last ?? middle());
  offerZoom();
});
