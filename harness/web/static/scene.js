// What the board shows of a game, and what choosing a square does in it.

import { SIDES, game, isLatest, isPersonsTurn, isWatched, nameOf, shownBoard, shownSide } from "./game.js";
import { isThinkingShown } from "./panels.js";

/** For `setScene`. `play` is given a move as a person would type it. */
export function gameScene(play) {
  const [board, { gravity }] = [shownBoard(), game.setup];
  const [last, line] = [game.moves[game.shown - 1]?.square, isLatest() ? game.ending?.line : null];
  const drawing = { board, gravity, last, line, ...advice() };
  if (!isLatest() || game.ending || isWatched()) return { drawing };
  return {
    drawing,
    pick: (square) => isPersonsTurn() && play(gravity ? BoardView.columnName(square[1]) : nameOf(square)),
    preview([row, column]) {
      const square = gravity ? game.landings[column] : board[row][column] === "." && [row, column];
      return square && isPersonsTurn() ? { square, side: game.side } : null;
    },
  };
}

function advice() {
  const candidates = isThinkingShown() ? (game.analysis?.candidates ?? []) : [];
  const sideAfter = (plies) => SIDES[(SIDES.indexOf(shownSide()) + plies) % SIDES.length];
  const traced = candidates[game.traced]?.line;
  if (traced) return { ghosts: traced.map((square, index) => ({ square, side: sideAfter(index), label: index + 1 })) };

  const note = game.notes[game.shown - 1];
  const stars = [];
  if (isLatest() && game.hint) stars.push({ square: game.hint, side: sideAfter(0), label: "★" });
  if (note?.mark) stars.push({ square: note.best, side: sideAfter(1), label: "★" });
  const heat = candidates
    .map(({ line, weight, label }) => ({ square: line[0], weight, label }))
    .filter(({ square }) => !stars.some((star) => String(star.square) === String(square)));
  return { heat, ghosts: stars };
}
