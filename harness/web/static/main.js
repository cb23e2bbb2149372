// Joins the page to the server: sends what the person asks for, and draws what comes back.

import { byId, setText } from "./dom.js";
import { game, hearGame, isPerson, isPersonsTurn, isWatched, nameOf, show, shownBoard, shownSide } from "./game.js";
import { drawActions, drawMoves, drawPlayers, drawStatus, drawThinking, isThinkingShown } from "./panels.js";
import { drawReview, plyAt } from "./review.js";
import { gameScene } from "./scene.js";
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
  refusal({ text }) {
    notify(text);
    if (isSettingUp()) byId("notice").scrollIntoView({ block: "nearest" });
  },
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

function play(move) {
  notify("");
  send("play", { move });
}

function draw() {
  if (!game.setup) return;
  if (isSettingUp()) return drawStatus([null, "Set up a game"]);
  setText(byId("title"), describe(game.setup));
  drawStatus();
  drawActions();
  setScene({ ...gameScene(play), arriving });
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
