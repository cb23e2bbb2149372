// The form for a new game, and the board that is painted with it.

import { byId, fromTemplate } from "./dom.js";
import { SIDES, game, shownBoard, shownSide } from "./game.js";
import { setScene } from "./stage.js";

const BUDGETS_MS = [100, 250, 500, 1000, 2000, 5000, 10000, 30000];
const TITLES = { diamond: "Diamond", tictactoe: "Tic-tac-toe", connect4: "Connect Four", gomoku: "Gomoku", fiar: "Five in a Row", cassini: "Cassini" };
const OWN = "";

const form = byId("setup");
const fields = form.elements;
const choices = {};
let menu = null;
let board = [];
let person = null;

const option = (value, text = value) => new Option(text, value);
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
  fields.game.replaceChildren(...Object.keys(menu.games).map((name) => option(name, titleOf(name))), option(OWN, "Your own"));
  fields.rows.max = fields.columns.max = menu.longest_side;
  const budgets = [...new Set([...BUDGETS_MS, menu.setup.budget_ms])].sort((a, b) => a - b);
  fields.budget.replaceChildren(...budgets.map((ms) => option(ms, `${ms / 1000} s`)));
  const labels = { engine: "Engine", random: "Random moves" };
  const notes = { [menu.levels[0]]: ": beginner", [menu.levels.at(-1)]: ": full" };
  for (const side of SIDES) {
    const choice = (choices[side] = fromTemplate("choice"));
    choice.classList.add(side);
    choice.ariaLabel = `Player ${side}`;
    choice.querySelector("span").textContent = `${side} is played by`;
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

const readPosition = () => ({ board, k: Number(fields.k.value), gravity: fields.gravity.checked, side: fields.side.value });

function readChoice(side) {
  const [name, level, personality] = [...choices[side].querySelectorAll("select")].map((select) => select.value);
  return { name, level: Number(level), personality };
}

function writeChoice(side, choice) {
  for (const select of choices[side].querySelectorAll("select")) select.value = choice[select.dataset.field];
}

function load(position) {
  board = position.board;
  [fields.rows.value, fields.columns.value] = [board.length, board[0].length];
  [fields.k.value, fields.gravity.checked, fields.side.value] = [position.k, position.gravity, position.side];
  refresh();
}

function refresh() {
  const position = readPosition();
  fields.game.value = namedGame(position) ?? OWN;
  fields.k.max = Math.max(2, board.length, board[0].length);
  for (const side of SIDES) {
    choices[side].hidden = side === person;
    for (const label of choices[side].querySelectorAll(".engine")) label.hidden = readChoice(side).name !== "engine";
  }
  byId("title").textContent = describe(position);
  byId("notice").textContent = "";
  setScene({ drawing: position, brush });
}

// A stroke that begins on the brush's own mark erases, so that a second click takes back the first.
function brush([row, column]) {
  const mark = board[row][column] === fields.brush.value ? "." : fields.brush.value;
  return (squares) => {
    board = [...board];
    for (const [row, column] of squares) board[row] = board[row].slice(0, column) + mark + board[row].slice(column + 1);
    refresh();
  };
}

// The corner a1 stays where it is, so every painted square keeps its name.
function resize() {
  if (!fields.rows.validity.valid || !fields.columns.validity.valid) return;
  const [rows, columns] = [fields.rows.valueAsNumber, fields.columns.valueAsNumber];
  const rowAt = (_, row) => (board[row + board.length - rows] ?? "").padEnd(columns, ".").slice(0, columns);
  board = Array.from({ length: rows }, rowAt);
}

// A person who changes sides keeps the opponent.
function changeSides(side) {
  if (person && side) writeChoice(person, readChoice(side));
  person = side;
}

form.addEventListener("change", ({ target }) => {
  if (target === fields.game) return target.value === OWN || load(menu.games[target.value]);
  if (target.name === "person") changeSides(target.value || null);
  resize();
  refresh();
});

byId("clear").addEventListener("click", () => load({ ...readPosition(), board: board.map((row) => ".".repeat(row.length)) }));
byId("copy").addEventListener("click", () => load({ ...game.setup, board: shownBoard(), side: shownSide() }));
