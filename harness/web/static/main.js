// Joins the page to the server: sends what the person asks for, and draws what comes back.

import { byId, setText } from "./dom.js";
import {
  SIDES, game, hearGame, isLatest, isPerson, isPersonsTurn, isShownOver, isWatched, nameOf, show, shownBoard, shownSide,
} from "./game.js";
import { drawMoves, drawPlayers, drawThinking, isThinkingShown, playerName } from "./panels.js";
import { drawReview, plyAt } from "./review.js";
import { buildSetup, describe, openSetup, readSetup } from "./setup.js";
import { setScene } from "./stage.js";

// The address has the server's secret, so a game is resumed only by the server that began it.
const SAVED = location.pathname;
const SHORTCUTS = { u: "undo", h: "hint", p: "pause", n: "new", t: "think", ",": "back", ".": "forward" };
const STEPPING_KEYS = { ArrowLeft: "back", ArrowRight: "forward" };

const socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
const send = (type, fields) => socket.send(JSON.stringify({ type, ...fields }));
const isSettingUp = () => !byId("setup").hidden;
const notify = (text) => setText(byId("notice"), text);

let resumed = null;
let pausedBeforeSetup = false;
let arriving = false;

const HEARD = {
  menu(menu) {
    buildSetup(menu);
    resumed = JSON.parse(sessionStorage.getItem(SAVED));
    send("start", resumed?.game ?? { setup: menu.setup });
  },
  game(news) {
    const wasWatched = game.setup && isWatched();
    hearGame(news);
    arriving = !news.setup && news.added.length > 0;
    if (news.setup) begin(wasWatched);
    else if (arriving) announce(news.added.at(-1));
    if (!game.analysis) look();
  },
  search: (search) => (game.search = search),
  analysis(analysis) {
    if (analysis.side === shownSide() && String(analysis.board) === String(shownBoard())) game.analysis = analysis;
  },
  hint({ square }) {
    game.hint = square;
    byId("spoken").textContent = `Try ${nameOf(square)}`;
  },
  note: (note) => (game.notes[note.ply - 1] = note),
  refusal: ({ text }) => notify(text),
};

function begin(wasWatched) {
  // The thinking would give a person's game away, so it is on unasked only when nobody plays.
  if (isWatched() !== wasWatched) byId("think").checked = resumed?.thinking ?? isWatched();
  resumed = null;
  document.querySelector("main").hidden = false;
  leaveSetup();
}

function announce({ side, square }) {
  byId("spoken").textContent = `${side} played ${nameOf(square)}`;
  if (isPerson(side)) byId("typed").value = "";
}

function look() {
  send("look", { ply: isThinkingShown() && !isSettingUp() ? game.shown : null });
}

function leaveSetup() {
  byId("setup").hidden = true;
  byId("game").hidden = byId("new").disabled = false;
  notify("");
  if (game.setup && !isWatched()) byId("board").focus({ preventScroll: true, focusVisible: false });
  scrollTo(0, 0);
}

function status() {
  if (!isLatest()) return [null, game.shown ? `After move ${game.shown} of ${game.moves.length}` : "The start"];
  if (game.ending) {
    const { winner, forfeit } = game.ending;
    const name = winner && (isWatched() ? `${playerName(winner)} (${winner})` : playerName(winner));
    const result = winner ? `${name} ${name === "You" ? "win" : "wins"}` : "A draw";
    return [winner, forfeit ? `${result} by forfeit` : result];
  }
  if (isPerson(game.side)) return [game.side, "Your move"];
  return game.paused ? [null, "Paused"] : [game.side, `${playerName(game.side)} is thinking…`];
}

function drawStatus(side, text) {
  byId("status").className = side ?? "";
  setText(byId("status"), text);
}

function play(move) {
  notify("");
  send("play", { move });
}

function drawBoard() {
  const [board, { gravity }, side] = [shownBoard(), game.setup, shownSide()];
  const candidates = isThinkingShown() ? (game.analysis?.candidates ?? []) : [];
  const heat = candidates.map(({ line, weight, label }) => ({ square: line[0], weight, label }));
  const note = game.notes[game.shown - 1];
  const traced = candidates[game.traced]?.line ?? [];
  const sideAt = (index) => SIDES[(SIDES.indexOf(side) + index) % SIDES.length];
  const stars = [
    isLatest() && game.hint && { square: game.hint, side, label: "★" },
    note?.mark && { square: note.best, side: game.moves[game.shown - 1].side, label: "★" },
  ].filter(Boolean);
  const ghosts = traced.length ? traced.map((square, index) => ({ square, side: sideAt(index), label: index + 1 })) : stars;
  const [last, line] = [game.moves[game.shown - 1]?.square, isLatest() ? game.ending?.line : null];
  const uncovered = heat.filter(({ square }) => !ghosts.some((ghost) => String(ghost.square) === String(square)));
  const scene = { drawing: { board, gravity, last, line, heat: traced.length ? [] : uncovered, ghosts }, arriving };
  if (isLatest() && !game.ending && !isWatched()) {
    scene.pick = (square) => isPersonsTurn() && play(gravity ? BoardView.columnName(square[1]) : nameOf(square));
    scene.preview = ([row, column]) => {
      const square = gravity ? game.landings[column] : board[row][column] === "." && [row, column];
      return square && isPersonsTurn() ? { square, side } : null;
    };
  }
  setScene(scene);
}

function drawActions() {
  const live = isLatest() && !game.ending;
  const offered = {
    undo: isLatest() && !isWatched(),
    hint: live && !isWatched(),
    typing: live && !isWatched(),
    pause: !game.ending && isWatched(),
    branch: !isLatest(),
    again: Boolean(game.ending),
  };
  for (const [id, shown] of Object.entries(offered)) byId(id).hidden = !shown;
  byId("undo").disabled = !game.moves.some(({ side }) => isPerson(side));
  byId("hint").disabled = !isPersonsTurn();
  byId("typed").placeholder = game.setup.gravity ? "Column" : "Square";
  setText(byId("pause"), game.paused ? "Resume" : "Pause");
}

function draw() {
  if (!game.setup) return;
  if (isSettingUp()) return drawStatus(null, "Set up a game");
  setText(byId("title"), describe(game.setup));
  drawStatus(...status());
  setText(byId("forfeit"), game.ending?.forfeit ?? "");
  drawActions();
  drawBoard();
  drawPlayers();
  drawThinking();
  drawReview();
  drawMoves();
}

function step(ply) {
  arriving = false;
  notify("");
  show(ply);
  look();
}

const CLICKED = {
  undo: () => send("undo"),
  hint: () => send("hint"),
  pause: () => send("pause", { paused: !game.paused }),
  branch: () => send("start", { setup: game.setup, moves: game.moves.slice(0, game.shown) }),
  again: () => send("start", { setup: game.setup }),
  think: () => step(game.shown),
  first: () => step(0),
  back: () => step(game.shown - 1),
  forward: () => step(game.shown + 1),
  latest: () => step(game.moves.length),
  moves: ({ target }) => target.matches("button") && step(Number(target.value)),
  errors: (event) => CLICKED.moves(event),
  new() {
    pausedBeforeSetup = game.paused;
    byId("setup").hidden = false;
    byId("game").hidden = byId("new").disabled = true;
    send("pause", { paused: true });
    openSetup(game.setup);
    byId("setup").elements.game.focus({ preventScroll: true });
  },
  cancel() {
    leaveSetup();
    send("pause", { paused: pausedBeforeSetup });
  },
};

function on(target, type, act) {
  target.addEventListener(type, (event) => {
    if (type === "submit") event.preventDefault();
    act(event);
    draw();
  });
}

for (const [id, act] of Object.entries(CLICKED)) on(byId(id), "click", act);
on(byId("setup"), "submit", () => send("start", { setup: readSetup() }));
on(byId("typing"), "submit", () => (isPersonsTurn() ? play(byId("typed").value) : notify("it is not your turn")));
for (const type of ["pointerdown", "pointermove"]) {
  on(byId("graph"), type, (event) => event.buttons === 1 && plyAt(event) !== game.shown && step(plyAt(event)));
}

for (const [rank, row] of [...byId("candidates").children].entries()) {
  on(row, "pointerenter", () => (game.traced = rank));
  on(row, "pointerleave", () => (game.traced = null));
}

addEventListener("keydown", (event) => {
  if (!game.setup || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  if (isSettingUp()) return event.key === "Escape" && byId("cancel").click();
  if (event.target === byId("typed") || socket.readyState !== WebSocket.OPEN) return;
  const control = byId(SHORTCUTS[event.key] ?? STEPPING_KEYS[event.key]);
  if (control && !control.hidden) control.click();
  else if (game.setup.gravity && /^[1-9]$/.test(event.key) && isPersonsTurn()) play(event.key);
  else return;
  event.preventDefault();
});

// The tab keeps the game, so the server needs nothing of a tab that has closed.
document.addEventListener("visibilitychange", () => {
  if (!game.setup) return;
  const { setup, moves } = game;
  const paused = isSettingUp() ? pausedBeforeSetup : game.paused;
  sessionStorage.clear();
  sessionStorage.setItem(SAVED, JSON.stringify({ game: { setup, moves, paused }, thinking: byId("think").checked }));
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

on(socket, "message", ({ data }) => {
  for (const { type, ...news } of JSON.parse(data)) HEARD[type](news);
});

socket.addEventListener("close", ({ reason }) => {
  document.querySelector("main").inert = byId("new").disabled = true;
  byId("offline").hidden = false;
  byId("offline").textContent = reason || "The server has stopped. Run kinarow play --web to play again.";
});
