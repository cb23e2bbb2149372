// A finished game's graph of the value, with its errors marked.

import { byId, counted, setText } from "./dom.js";
import { game, isLatest, nameOf } from "./game.js";
import { moveChip } from "./panels.js";

const [WIDTH, HEIGHT, MARGIN] = [340, 120, 17];
const SIGNS = { blunder: "??", mistake: "?" };
const { shape } = BoardView;

const x = (ply) => (WIDTH * ply) / game.moves.length;
const y = (share) => MARGIN + (HEIGHT - 2 * MARGIN) * (1 - share);
let listed = "";

export function plyAt({ clientX }) {
  const { left, width } = byId("graph").getBoundingClientRect();
  return Math.round(((clientX - left) / width) * game.moves.length);
}

export function drawReview() {
  byId("review").hidden = !game.ending || !game.moves.length;
  if (byId("review").hidden) return;
  const notes = game.notes.filter(Boolean);
  const errors = notes.filter(({ mark }) => mark);
  const count = (kind) => counted(errors.filter(({ mark }) => mark === kind).length, kind);
  const progress = `${notes.length} of ${game.moves.length} moves judged…`;
  setText(byId("review-summary"), game.notes[0] ? `${count("blunder")}, ${count("mistake")}` : progress);
  byId("graph").replaceChildren(graph(notes, errors));
  const plies = errors.map(({ ply }) => ply).join();
  // Only on a change, or a button would go from under the focus.
  if (plies !== listed) byId("errors").replaceChildren(...errors.map(({ ply, mark }) => moveChip(ply, SIGNS[mark])));
  listed = plies;
  setText(byId("judgement"), judgement());
}

function judgement() {
  const note = game.notes[game.shown - 1];
  if (!game.shown || isLatest()) return "Click the graph to go to a move.";
  if (!note) return "…";
  const { side, square } = game.moves[game.shown - 1];
  return note.mark
    ? `${nameOf(square)} is a ${note.mark}: ${note.value} for ${side}. Better was ★ ${nameOf(note.best)}: ${note.best_value}.`
    : `${nameOf(square)}: ${note.value} for ${side}.`;
}

function graph(notes, errors) {
  const values = notes.length ? [{ ply: notes[0].ply - 1, share: notes[0].best_share }, ...notes] : [];
  const points = values.map(({ ply, share }) => `${x(ply)},${y(share)}`).join(" ");
  const outline = `${x(values[0]?.ply ?? game.moves.length)},${y(0.5)} ${points} ${WIDTH},${y(0.5)}`;
  const area = (side, top) => {
    const half = shape("svg", { y: top, height: HEIGHT / 2, viewBox: `0 ${top} ${WIDTH} ${HEIGHT / 2}` });
    half.append(shape("polygon", { class: `area ${side}`, points: outline }));
    return half;
  };
  const dot = ({ ply, share, mark }) =>
    shape("circle", { class: mark, cx: x(ply), cy: y(share), r: mark === "blunder" ? 5 : 3 });
  const svg = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` });
  svg.append(
    shape("rect", { class: "ground", width: WIDTH, height: HEIGHT, rx: 4 }),
    area("X", 0),
    area("O", HEIGHT / 2),
    shape("line", { class: "level", x2: WIDTH, y1: y(0.5), y2: y(0.5) }),
    shape("text", { x: 5, y: 12 }, "X wins"),
    shape("text", { x: 5, y: HEIGHT - 5 }, "O wins"),
    shape("line", { class: "now", x1: x(game.shown), x2: x(game.shown), y2: HEIGHT }),
    shape("polyline", { class: "curve", points }),
    ...errors.map(dot),
  );
  return svg;
}
