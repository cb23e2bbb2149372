// What stands around the board: the status, the actions, the players, the engine's thinking and the moves.

import { byId, element, fromTemplate, scrollWithin, setText } from "./dom.js";
import { SIDES, game, isLatest, isPerson, isPersonsTurn, isShownOver, isWatched, nameOf, shownSide } from "./game.js";

const LINES_SHOWN = 3;
const compact = new Intl.NumberFormat("en", { notation: "compact" });

const cards = Object.fromEntries(SIDES.map((side) => [side, fromTemplate("player")]));
for (const side of SIDES) {
  cards[side].classList.add(side);
  cards[side].querySelector(".stone").textContent = side;
  byId("players").append(cards[side]);
}

const lines = Array.from({ length: LINES_SHOWN }, () => byId("candidates").appendChild(fromTemplate("line")));

let listed = [];

export const isThinkingShown = () => byId("think").checked && !isShownOver();

function playerName(side) {
  if (isPerson(side)) return "You";
  return game.greetings[side]?.nickname || game.setup.players[side].name;
}

function effort({ depth, nodes }) {
  return [depth && `depth ${depth}`, nodes && `${compact.format(nodes)} positions`].filter(Boolean).join(" · ");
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

export function drawStatus([side, text] = status()) {
  byId("status").className = side ?? "";
  setText(byId("status"), text);
}

export function drawActions() {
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
  setText(byId("forfeit"), game.ending?.forfeit ?? "");
  byId("undo").disabled = !game.moves.some(({ side }) => isPerson(side));
  byId("hint").disabled = !isPersonsTurn();
  byId("typed").placeholder = game.setup.gravity ? "Column" : "Square";
  setText(byId("pause"), game.paused ? "Resume" : "Pause");
}

export function drawPlayers() {
  for (const side of SIDES) {
    const [card, { name, level }] = [cards[side], game.setup.players[side]];
    const toMove = side === shownSide() && !isShownOver();
    const thinking = toMove && isLatest() && !isPerson(side) && !game.paused;
    const about = name === "engine" && !isPerson(side) ? `level ${level}` : "";
    const said = game.moves.slice(0, game.shown).findLast((move) => move.side === side);
    card.ariaCurrent = toMove;
    card.querySelector(".name").title = isPerson(side) ? "" : name;
    setText(card.querySelector(".name"), playerName(side));
    setText(card.querySelector(".doing"), thinking ? effort(game.search ?? {}) || "thinking…" : about);
    setText(card.querySelector(".utterance"), said ? said.utterance : (game.greetings[side]?.introduction ?? ""));
  }
}

export function drawThinking() {
  byId("thinking").hidden = !isThinkingShown();
  const candidates = game.analysis?.candidates ?? [];
  if (game.analysis) byId("balance").style.setProperty("--share", game.analysis.share);
  setText(byId("value"), game.analysis?.outlook ?? "…");
  setText(byId("effort"), effort(game.analysis ?? {}));
  lines.forEach((row, rank) => {
    const [first = "", ...rest] = candidates[rank]?.line.map(nameOf) ?? [];
    [first, rest.join(" "), candidates[rank]?.value ?? ""].forEach((text, cell) => setText(row.children[cell], text));
    row.className = shownSide();
    row.hidden = !first;
  });
}

/** A button that shows the position after this many moves. */
export function moveChip(ply, suffix = "") {
  const { side, square } = game.moves[ply - 1];
  const button = element("button", { className: side, value: ply }, `${ply}.${nameOf(square)}${suffix}`);
  return element("li", {}, button);
}

export function drawMoves() {
  const list = byId("moves");
  let kept = 0;
  while (kept < listed.length && listed[kept] === game.moves[kept]) kept++;
  while (list.children.length > kept) list.lastChild.remove();
  for (let ply = kept + 1; ply <= game.moves.length; ply++) {
    list.appendChild(moveChip(ply)).firstChild.tabIndex = -1; // The step buttons serve the keyboard.
  }
  listed = [...game.moves];
  const [marked, current] = [list.querySelector("[aria-current]"), list.children[game.shown - 1]?.firstChild];
  if (marked !== current) marked?.removeAttribute("aria-current");
  if (marked !== current && current) {
    current.ariaCurrent = true;
    const { left, top, height } = current.getBoundingClientRect();
    scrollWithin(list, left, top + height / 2);
  }
  byId("first").disabled = byId("back").disabled = game.shown === 0;
  byId("forward").disabled = byId("latest").disabled = isLatest();
}
