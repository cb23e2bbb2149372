// Lists the games and replays one. What it reads is packed by archive.py. Players' words become text nodes only.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Games are numbered from 1, in the order of the records file.
class Archive {
  static #PLANES = 16;

  #index;
  #blocks;
  #open = {};

  static async open() {
    const archive = new Archive();
    const [index, ...blocks] = byId("archive").children;
    [archive.#index, archive.#blocks] = [await Archive.#unpack(index).json(), blocks];
    return archive;
  }

  static #unpack(script) {
    const bytes = Uint8Array.from(atob(script.textContent), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
  }

  get players() {
    return this.#index.players;
  }

  get size() {
    return this.#index.games.length / 4;
  }

  outline(number) {
    const { games, results } = this.#index;
    const at = 4 * (number - 1);
    const [winner, reason] = results[games[at + 2]];
    const ending = winner || reason === "draw" ? reason : "unplayed";
    return { number, X: games[at], O: games[at + 1], winner, ending, length: games[at + 3] };
  }

  async game(number) {
    const block = this.#index.firstGames.findLastIndex((first) => first < number);
    if (this.#open.block !== block) {
      const [words, numbers] = this.#blocks.slice(2 * block, 2 * block + 2).map(Archive.#unpack);
      this.#open = { block, content: Promise.all([words.json(), numbers.arrayBuffer()]) };
    }
    const [{ games, starts, texts }, buffer] = await this.#open.content;
    const planes = new Uint8Array(buffer);
    const stride = planes.length / Archive.#PLANES;
    const read = (field, move) =>
      [3, 2, 1, 0].reduce((sum, byte) => 256 * sum + planes[(4 * field + byte) * stride + move], 0);
    const [start, budget, detail, movesAt] = games[number - 1 - this.#index.firstGames[block]];
    const outline = this.outline(number);
    const turns = starts[start].side === "X" ? "XO" : "OX";
    const moves = Array.from({ length: outline.length }, (_, turn) => {
      const [row, column, tenths, text] = [0, 1, 2, 3].map((field) => read(field, movesAt + turn));
      return { side: turns[turn % 2], square: [row, column], ms: tenths / 10, utterance: texts[text] };
    });
    return { ...outline, ...starts[start], budget, moves, detail: texts[detail] };
  }
}

const isForfeit = ({ ending }) => !["line", "draw", "unplayed"].includes(ending);
const endingInWords = ({ ending }) => byId("ending").querySelector(`[value="${ending}"]`).textContent;

// One game on the board, after `shown` of its moves.
class Replay {
  static #STEP_MS = 700;
  static #MS_A_LETTER = 30;
  static #LONGEST_PAUSE_MS = 4000;

  game;
  shown = 0;
  #players;
  #onStep;
  #view = new BoardView(byId("board"));
  #timer = null;

  constructor(players, onStep) {
    [this.#players, this.#onStep] = [players, onStep];
    byId("first").onclick = () => this.step(0);
    byId("back").onclick = () => this.step(this.shown - 1);
    byId("forth").onclick = () => this.step(this.shown + 1);
    byId("last").onclick = () => this.step(Infinity);
    byId("play").onclick = () => (this.#timer ? this.#pause() : this.#play(this.#atEnd ? 0 : this.shown + 1));
    byId("slider").oninput = ({ target }) => this.step(target.valueAsNumber);
  }

  load(game, shown) {
    this.game = game;
    const { number, board, k, gravity, budget, moves } = game;
    const sides = [..."XO"].map((side) =>
      element("span", {}, element("b", { className: side }, side), " ", this.#name(side)),
    );
    byId("sides").replaceChildren(...sides);
    byId("rules").textContent = `Game ${number}: ${k} in a row${gravity ? " with gravity" : ""}, ${budget} ms a move`;
    byId("slider").max = moves.length;
    const lines = moves.map(({ side, square, ms, utterance }, turn) =>
      element(
        "li",
        { onclick: () => this.step(turn + 1) },
        element("span", { className: "muted" }, turn + 1),
        element("b", { className: side }, `${side} ${BoardView.squareName(square, board.length)}`),
        element("small", { className: ms > budget ? "bad" : "muted" }, `${ms.toFixed(1)} ms`),
        element("span", { className: "words", dir: "auto" }, utterance),
      ),
    );
    byId("moves").replaceChildren(...lines, element("li", { className: "verdict words" }, ...this.#verdict()));
    this.#pause();
    this.#show(shown);
  }

  step(shown) {
    this.#pause();
    this.#show(shown);
    this.#onStep();
  }

  get #atEnd() {
    return this.shown === this.game.length;
  }

  #play(shown) {
    this.step(shown);
    if (this.#atEnd) return;
    const reading = Replay.#MS_A_LETTER * (this.game.moves[shown - 1]?.utterance.length ?? 0);
    const pause = Math.min(Replay.#STEP_MS + reading, Replay.#LONGEST_PAUSE_MS);
    this.#timer = setTimeout(() => this.#play(shown + 1), pause);
    byId("play").textContent = "Pause";
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    byId("play").textContent = "Play";
  }

  #show(shown) {
    const { moves, gravity, k } = this.game;
    this.shown = Math.max(0, Math.min(shown, moves.length));
    const marks = this.game.board.map((row) => [...row]);
    for (const { side, square } of moves.slice(0, this.shown)) marks[square[0]][square[1]] = side;
    const move = moves[this.shown - 1];
    const line = move && Replay.#lineThrough(marks, move.square, k);
    this.#view.draw({ board: marks.map((row) => row.join("")), gravity, last: move?.square, line });
    byId("slider").value = this.shown;
    byId("caption").replaceChildren(...this.#caption(move));

    const list = byId("moves");
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = list.children[this.shown - 1];
    current?.setAttribute("aria-current", "step");
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
  }

  #caption(move) {
    const words = [];
    if (move) {
      const square = BoardView.squareName(move.square, this.game.board.length);
      words.push(element("b", { className: move.side }, `${this.shown}. ${move.side} ${square} `));
      words.push(element("bdi", {}, move.utterance), "\n");
    }
    if (this.#atEnd) words.push(element("b", {}, ...this.#verdict()));
    return words.length ? words : [`${this.game.side} moves first.`];
  }

  #verdict() {
    const { winner, ending, detail } = this.game;
    const cause = detail ? [": ", element("bdi", {}, detail)] : ["."];
    if (!winner) return ending === "draw" ? ["A draw."] : ["Not played", ...cause];
    if (!isForfeit(this.game)) return [this.#name(winner), " wins", ...cause];
    return [this.#name(winner === "X" ? "O" : "X"), ` forfeits (${endingInWords(this.game)})`, ...cause];
  }

  #name(side) {
    return element("bdi", {}, this.#players[this.game[side]]);
  }

  static #lineThrough(marks, [row, column], k) {
    for (const [down, right] of [[0, 1], [1, 0], [1, 1], [1, -1]]) {
      const along = (steps) => [row + steps * down, column + steps * right];
      const alike = (steps) => marks[along(steps)[0]]?.[along(steps)[1]] === marks[row][column];
      let [from, to] = [0, 0];
      while (alike(from - 1)) from--;
      while (alike(to + 1)) to++;
      if (to - from + 1 >= k) return [along(from), along(to)];
    }
    return null;
  }
}

// The list of games and its filters, kept in step with the page's address.
class Programme {
  static #PAGE = 10;
  static #FILTERS = ["player", "opponent", "ending"];
  static #ADDRESS_DELAY_MS = 300; // Safari refuses to rewrite the address much more often.

  #archive;
  #replay;
  #found = [];
  #chosen;
  #page = 0;
  #addressTimer;

  constructor(archive) {
    this.#archive = archive;
    this.#replay = new Replay(archive.players, () => this.#updateAddress());
    const players = [...archive.players.entries()].sort(([, a], [, b]) => a.localeCompare(b, "en", { numeric: true }));
    for (const id of ["player", "opponent"]) byId(id).append(...players.map(([n, name]) => new Option(name, n)));
    for (const id of Programme.#FILTERS) {
      byId(id).onchange = () => {
        this.#filter();
        this.#choose(this.#found[0]).then(() => this.#updateAddress());
      };
    }
    byId("earlier").onclick = () => this.#list(this.#page - 1);
    byId("later").onclick = () => this.#list(this.#page + 1);
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("hashchange", () => this.#followAddress());
    if (!this.#followAddress()) {
      this.#filter();
      this.#choose(1);
    }
  }

  #followAddress() {
    clearTimeout(this.#addressTimer);
    const asked = new URLSearchParams(location.hash.slice(1));
    if (!["game", ...Programme.#FILTERS].some((key) => asked.has(key))) return false;
    for (const id of Programme.#FILTERS) {
      byId(id).value = asked.get(id) ?? "";
      if (byId(id).selectedIndex < 0) byId(id).value = "";
    }
    this.#filter();
    const game = Number(asked.get("game"));
    this.#choose(this.#found.includes(game) ? game : this.#found[0], Number.parseInt(asked.get("move")) || 0);
    byId("games").scrollIntoView();
    byId("replay").focus({ preventScroll: true });
    return true;
  }

  #updateAddress() {
    clearTimeout(this.#addressTimer);
    const filters = Programme.#FILTERS.map((id) => [id, byId(id).value]).filter(([, value]) => value);
    const moment = this.#chosen ? [["game", this.#chosen], ["move", this.#replay.shown]] : [];
    const rewrite = () => history.replaceState(null, "", `#${new URLSearchParams([...filters, ...moment])}`);
    this.#addressTimer = setTimeout(rewrite, Programme.#ADDRESS_DELAY_MS);
  }

  #filter() {
    const [player, opponent, ending] = Programme.#FILTERS.map((id) => byId(id).value);
    const is = (number, wanted) => wanted === "" || number === Number(wanted);
    const ended = (game) => ending === "" || (ending === "forfeit" ? isForfeit(game) : game.ending === ending);
    this.#found = [];
    for (let number = 1; number <= this.#archive.size; number++) {
      const game = this.#archive.outline(number);
      const met = (is(game.X, player) && is(game.O, opponent)) || (is(game.O, player) && is(game.X, opponent));
      if (met && ended(game)) this.#found.push(number);
    }
  }

  async #choose(number, shown = 0) {
    this.#chosen = number;
    this.#list(Math.floor(Math.max(0, this.#found.indexOf(number)) / Programme.#PAGE));
    byId("replay").hidden = !number;
    const game = number && (await this.#archive.game(number));
    if (game && this.#chosen === number) this.#replay.load(game, shown);
  }

  async #watch(number) {
    if (!number) return;
    byId("replay").focus();
    await this.#choose(number);
    this.#updateAddress();
  }

  #list(page) {
    this.#page = page;
    const [from, total] = [page * Programme.#PAGE, this.#found.length];
    const numbers = this.#found.slice(from, from + Programme.#PAGE);
    const [first, last, all] = [from + 1, from + numbers.length, total].map((n) => n.toLocaleString("en"));
    byId("found").value = total ? `${first}–${last} of ${all}` : "No such games";
    byId("earlier").disabled = !page;
    byId("later").disabled = from + numbers.length >= total;
    byId("list").replaceChildren(...numbers.map((number) => element("li", {}, this.#entry(number))));
  }

  #entry(number) {
    const game = this.#archive.outline(number);
    const result = { X: "1–0", O: "0–1" }[game.winner] ?? (game.ending === "draw" ? "½–½" : "–");
    const name = (side) =>
      element("bdi", { className: game.winner === side ? "winner" : "" }, this.#archive.players[game[side]]);
    const how = ["line", "draw"].includes(game.ending) ? `${game.length} moves` : endingInWords(game);
    return element(
      "button",
      { onclick: () => this.#watch(number), ariaCurrent: number === this.#chosen ? "true" : null },
      name("X"),
      element("span", {}, result),
      name("O"),
      element("small", { className: isForfeit(game) ? "bad" : "muted" }, how),
    );
  }

  // The keys that also scroll the page act only while the focus is in the replay.
  #press(event) {
    const { key, target } = event;
    const { top, bottom } = byId("replay").getBoundingClientRect();
    const inSight = top < innerHeight && bottom > 0;
    const taken = event.altKey || event.ctrlKey || event.metaKey || target.matches("select, .sheet, [type=text]");
    if (!inSight || taken || !this.#replay.game) return;
    const neighbour = (step) => this.#watch(this.#found[this.#found.indexOf(this.#chosen) + step]);
    const click = (id) => () => byId(id).click();
    const anywhere = { ArrowLeft: click("back"), ArrowRight: click("forth") };
    const inside = { Home: click("first"), End: click("last"), " ": !target.matches("button") && click("play") };
    const action =
      anywhere[key] ||
      { p: () => neighbour(-1), n: () => neighbour(1) }[key.toLowerCase()] ||
      (byId("replay").contains(target) && inside[key]);
    if (!action) return;
    event.preventDefault();
    action();
  }
}

if (byId("replay")) Archive.open().then((archive) => new Programme(archive));
