// The form for a new game, and the board that is painted with it.

import { byId, fromTemplate } from "./dom.js";
import { SIDES, game, shownBoard, shownSide } from "./game.js";
import { setScene } from "./stage.js";

const BUDGETS_MS = [100, 250, 500, 1000, 2000, 5000, 10000, 30000];
const TITLES = {
  diamond: "Diamond",
  tictactoe: "Tic-tac-toe",
  connect4: "Connect Four",
  gomoku: "Gomoku",
  fiar: "Five in a Row",
  cassini: "Cassini",
};
const OWN = "";

const form = byId("setup");
const fields = form.elements;
const choices = {};
// Marks by square name. Those beyond the edge are kept, so that typing 1 on the way to 15 loses nothing.
const painted = new Map();
let menu = null;
let [rows, columns] = [0, 0];
let person = null;

const option = (value, text = value) => new Option(text, value);
const placeOf = (square) => BoardView.squareName(square, rows);
const titleOf = (name) => TITLES[name] ?? name;

function namedGame({ board, k, gravity }) {
  const same = (named) => named.k === k && named.gravity === gravity && String(named.board) === String(board);
  return Object.keys(menu.games).find((name) => same(menu.games[name]));
}

export function describe(setup) {
  const [name, size] = [namedGame(setup), `${setup.board.length}×${setup.board[0].length}`];
  return [name && titleOf(name), size, `${setup.k} in a row`, setup.gravity && "gravity"].filter(Boolean).join(" · ");
}

export function buildSetup(offered) {
  menu = offered;
  fields.game.replaceChildren(
    ...Object.keys(menu.games).map((name) => option(name, titleOf(name))),
    option(OWN, "Your own"),
  );
  fields.rows.max = fields.columns.max = menu.longest_side;
  const budgets = [...new Set([...BUDGETS_MS, menu.setup.budget_ms])].sort((a, b) => a - b);
  fields.budget.replaceChildren(...budgets.map((ms) => option(ms, `${ms / 1000} s`)));
  const labels = { engine: "Engine", random: "Random moves" };
  const notes = { [menu.levels[0]]: " easy", [menu.levels.at(-1)]: " full" };
  for (const side of SIDES) {
    const choice = (choices[side] = fromTemplate("choice"));
    choice.classList.add(side);
    choice.ariaLabel = `Player ${side}`;
    choice.querySelector("span").textContent = `Player ${side}`;
    const [name, level, personality] = choice.querySelectorAll("select");
    name.append(...menu.players.map((player) => option(player, labels[player])));
    level.append(...menu.levels.map((number) => option(number, number + (notes[number] ?? ""))));
    personality.append(...menu.personalities.map((voice) => option(voice, voice.replaceAll("-", " "))));
  }
  byId("choices").replaceChildren(...Object.values(choices));
}

export function openSetup(setup) {
  for (const side of SIDES) writeChoice(side, setup.players[side]);
  fields.budget.value = setup.budget_ms;
  person = setup.person;
  form.querySelector(`[name="person"][value="${person ?? ""}"]`).checked = true;
  load(setup);
}

export function readSetup() {
  const players = Object.fromEntries(SIDES.map((side) => [side, readChoice(side)]));
  return { ...readPosition(), person, players, budget_ms: Number(fields.budget.value) };
}

function readPosition() {
  const rowAt = (_, row) => Array.from({ length: columns }, (_, column) => painted.get(placeOf([row, column])) ?? ".");
  const board = Array.from({ length: rows }, rowAt).map((marks) => marks.join(""));
  return { board, k: Number(fields.k.value), gravity: fields.gravity.checked, side: fields.side.value };
}

function readChoice(side) {
  const [name, level, personality] = [...choices[side].querySelectorAll("select")].map((select) => select.value);
  return { name, level: Number(level), personality };
}

function writeChoice(side, choice) {
  for (const select of choices[side].querySelectorAll("select")) select.value = choice[select.dataset.field];
}

function load(position) {
  [rows, columns] = [fields.rows.value, fields.columns.value] = [position.board.length, position.board[0].length];
  painted.clear();
  position.board.forEach((marks, row) =>
    [...marks].forEach((mark, column) => painted.set(placeOf([row, column]), mark)),
  );
  [fields.k.value, fields.gravity.checked, fields.side.value] = [position.k, position.gravity, position.side];
  refresh();
}

function refresh() {
  const position = readPosition();
  fields.game.value = namedGame(position) ?? OWN;
  fields.k.max = Math.max(2, rows, columns);
  for (const side of SIDES) {
    choices[side].hidden = side === person;
    for (const label of choices[side].querySelectorAll(".engine")) label.hidden = readChoice(side).name !== "engine";
  }
  byId("title").textContent = describe(position);
  byId("notice").textContent = "";
  setScene({ drawing: position, brush });
}

// A stroke that begins on the brush's own mark erases, so that a second click takes back the first.
function brush(first) {
  const mark = painted.get(placeOf(first)) === fields.brush.value ? "." : fields.brush.value;
  return (squares) => {
    for (const square of squares) painted.set(placeOf(square), mark);
    refresh();
  };
}

// A person who changes sides keeps the opponent.
function changeSides(side) {
  if (person && side) writeChoice(person, readChoice(side));
  person = side;
}

form.addEventListener("input", ({ target }) => {
  if (target === fields.game) return target.value === OWN || load(menu.games[target.value]);
  if (target.name === "person") changeSides(target.value || null);
  if (fields.rows.validity.valid) rows = fields.rows.valueAsNumber;
  if (fields.columns.validity.valid) columns = fields.columns.valueAsNumber;
  refresh();
});

byId("clear").addEventListener("click", () => {
  painted.clear();
  refresh();
});
byId("copy").addEventListener("click", () => load({ ...game.setup, board: shownBoard(), side: shownSide() }));
