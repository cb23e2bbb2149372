// The game as the server last told it, and which of its positions is on show. The rules are the server's alone.

export const SIDES = ["X", "O"];

export const game = {
  setup: null,
  moves: [],
  side: "X",
  landings: [],
  ending: null,
  greetings: {},
  paused: false,

  shown: 0, // How many of the moves are on the board.
  search: null,
  analysis: null,
  traced: null, // The rank of the candidate whose line is laid out on the board.
  hint: null,
  notes: [], // On each move of a finished game. They come from the last to the first.
};

export const isLatest = () => game.shown === game.moves.length;
export const isPerson = (side) => side === game.setup.person;
export const isWatched = () => !game.setup.person;
export const isPersonsTurn = () => isLatest() && !game.ending && isPerson(game.side);
export const shownSide = () => game.moves[game.shown]?.side ?? game.side;
export const isShownOver = () => isLatest() && Boolean(game.ending);
export const nameOf = (square) => BoardView.squareName(square, game.setup.board.length);

export function shownBoard() {
  const rows = game.setup.board.map((row) => [...row]);
  for (const { side, square } of game.moves.slice(0, game.shown)) rows[square[0]][square[1]] = side;
  return rows.map((row) => row.join(""));
}

/** `kept` is how many of the known moves still stand; `added` follow them. */
export function hearGame({ kept, added, ...rest }) {
  const followed = isLatest() || game.shown > kept || rest.setup;
  const changed = rest.setup || added.length || kept < game.moves.length || Boolean(rest.ending && !game.ending);
  game.moves.splice(kept, Infinity, ...added);
  Object.assign(game, rest);
  if (changed) Object.assign(game, { search: null, hint: null, notes: [] });
  if (changed && followed) show(game.moves.length);
}

export function show(ply) {
  game.shown = Math.max(0, Math.min(ply, game.moves.length));
  game.analysis = null;
}
