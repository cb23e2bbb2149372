// Draws a board as SVG. A plain script that adds one name, BoardView; its look is in board.css.
//
//   const view = new BoardView(element);
//   view.draw({
//     board: ["-..", ".X.", "..O"],   // All else is optional. A square is [row, column] from the top left.
//     gravity: false,
//     last: [2, 2],                   // the last move
//     line: [[0, 0], [1, 1], [2, 2]], // the winning line; its two ends are enough
//     heat: [{square: [0, 1], weight: 0.8, label: "61%"}],  // candidate moves; weight from 0 to 1
//     ghosts: [{square: [0, 1], side: "X", label: "1"}],    // stones that are not played yet
//     cursor: [0, 1],
//   });
//   view.squareAt(pointerEvent);       // the square under the pointer, or null
//   BoardView.squareName([0, 1], 3);   // "b3", on a board of 3 rows
//
// The CSS variables --board-height and --board-square bound its size.

"use strict";

class BoardView {
  static #UNIT = 100;
  static #LABEL_PIXELS = 12;

  #element;
  #svg;
  #layers = {};
  #drawnFrom = {};
  #rows = 1;
  #columns = 1;

  constructor(element) {
    this.#element = element;
    this.#svg = BoardView.shape("svg", { role: "img" });
    for (const name of ["coordinates", "ground", "heat", "stones", "marks"]) {
      this.#layers[name] = this.#svg.appendChild(BoardView.shape("g", { "data-layer": name }));
    }
    element.classList.add("board");
    element.replaceChildren(this.#svg);
    new ResizeObserver(() => this.#drawCoordinates()).observe(this.#svg);
  }

  static columnName(column) {
    return ["", "a", "b"][Math.floor(column / 26)] + String.fromCharCode(97 + (column % 26));
  }

  static squareName([row, column], rows) {
    return BoardView.columnName(column) + (rows - row);
  }

  squareAt({ clientX, clientY }) {
    const box = this.#svg.getBoundingClientRect();
    const row = Math.floor(((clientY - box.top) / box.height) * this.#rows);
    const column = Math.floor(((clientX - box.left) / box.width) * this.#columns);
    return row >= 0 && row < this.#rows && column >= 0 && column < this.#columns ? [row, column] : null;
  }

  draw({ board, gravity = false, last = null, line = null, heat = [], ghosts = [], cursor = null }) {
    this.#resize(board.length, board[0].length);
    this.#element.classList.toggle("gravity", gravity);
    this.#svg.setAttribute("aria-label", BoardView.#description(board, last));
    const bare = board.map((row) => row.replace(/[XO]/g, "."));
    this.#layer("ground", BoardView.#ground, bare, gravity);
    this.#layer("heat", BoardView.#heat, heat, gravity);
    this.#layer("stones", BoardView.#stones, board, last, line?.length ? line : null);
    this.#layer("marks", BoardView.#marks, ghosts, cursor);
  }

  // A layer is drawn again only when what it shows has changed, which keeps a large board quick.
  #layer(name, draw, ...contents) {
    const key = JSON.stringify(contents);
    if (this.#drawnFrom[name] !== key) this.#layers[name].replaceChildren(...draw(...contents));
    this.#drawnFrom[name] = key;
  }

  #resize(rows, columns) {
    if (rows === this.#rows && columns === this.#columns) return;
    [this.#rows, this.#columns] = [rows, columns];
    this.#element.style.setProperty("--rows", rows);
    this.#element.style.setProperty("--columns", columns);
    this.#svg.setAttribute("viewBox", `0 0 ${columns * BoardView.#UNIT} ${rows * BoardView.#UNIT}`);
    this.#drawCoordinates();
  }

  // Labels keep their size on the screen, so on a crowded board only every few lines have one.
  #drawCoordinates() {
    const [unit, rows, columns] = [BoardView.#UNIT, this.#rows, this.#columns];
    const pixel = (columns * unit) / this.#svg.getBoundingClientRect().width;
    if (!Number.isFinite(pixel)) return;
    const size = BoardView.#LABEL_PIXELS * pixel;
    const every = (widthInEms) => Math.ceil((widthInEms * size) / unit);
    const group = BoardView.shape("g", { class: "coordinates", "font-size": size });
    for (let column = 0; column < columns; column += every(columns > 26 ? 1.7 : 1.1)) {
      const place = { x: (column + 0.5) * unit, y: rows * unit + 1.1 * size };
      group.append(BoardView.shape("text", place, BoardView.columnName(column)));
    }
    for (let number = 1; number <= rows; number += every(1.25)) {
      group.append(BoardView.shape("text", { x: -1.15 * size, y: (rows - number + 0.5) * unit }, number));
    }
    this.#svg.style.setProperty("--pixel", `${pixel}px`);
    this.#layers.coordinates.replaceChildren(group);
  }

  static #ground(board, gravity) {
    const [width, height] = [board[0].length * BoardView.#UNIT, board.length * BoardView.#UNIT];
    const hatch = "m-36 0l36-36m-36 72l72-72m-36 72l36-36";
    return [
      ...(gravity ? [BoardView.shape("rect", { class: "frame", width, height, rx: 22 })] : []),
      BoardView.#stamp("tiles", BoardView.#squaresOf(board, "."), BoardView.#tile(gravity)),
      BoardView.#stamp("forbidden", BoardView.#squaresOf(board, "-"), hatch),
    ];
  }

  static #heat(heat, gravity) {
    return heat.flatMap(({ square, weight, label }) => {
      const glow = BoardView.#stamp("heat", [square], BoardView.#tile(gravity));
      glow.setAttribute("fill-opacity", 0.06 + 0.49 * weight);
      const place = { class: "heat-label", ...BoardView.#centre(square) };
      return label ? [glow, BoardView.shape("text", place, label)] : [glow];
    });
  }

  static #stones(board, last, line) {
    const markOn = ([row, column]) => board[row][column];
    const others = BoardView.shape("g", line ? { class: "beside-line" } : {});
    const isLast = ([row, column]) => row === last?.[0] && column === last?.[1];
    for (const side of "XO") {
      const squares = BoardView.#squaresOf(board, side).filter((square) => !isLast(square));
      others.append(BoardView.#stonesOf(side, squares));
    }
    const shapes = [others];
    if (line) {
      const [from, to] = [line[0], line.at(-1)];
      const [{ x: x1, y: y1 }, { x: x2, y: y2 }] = [from, to].map(BoardView.#centre);
      const steps = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]));
      const along = (_, step) => from.map((start, axis) => start + step * Math.sign(to[axis] - start));
      shapes.push(BoardView.shape("line", { class: `line ${markOn(from)}`, x1, y1, x2, y2 }));
      shapes.push(BoardView.#stonesOf(markOn(from), Array.from({ length: steps + 1 }, along)));
    }
    if (last) {
      const newest = BoardView.#stonesOf(markOn(last), [last]);
      newest.classList.add("newest");
      newest.style.setProperty("--row", last[0]);
      newest.append(BoardView.#stamp("last", [last], BoardView.#circle(45)));
      shapes.push(newest);
    }
    return shapes;
  }

  static #marks(ghosts, cursor) {
    const shapes = ghosts.map(({ square, side, label }) => {
      const ghost = BoardView.shape("g", { class: `ghost ${side}` });
      ghost.append(BoardView.#stamp("disc", [square], BoardView.#circle(37)));
      if (label) ghost.append(BoardView.shape("text", BoardView.#centre(square), label));
      return ghost;
    });
    return cursor ? [...shapes, BoardView.#stamp("cursor", [cursor], BoardView.#tile(false))] : shapes;
  }

  static #stonesOf(side, squares) {
    const sign = side === "X" ? "m-15-15l30 30m0-30l-30 30" : BoardView.#circle(17);
    const group = BoardView.shape("g", { class: side });
    group.append(BoardView.#stamp("disc", squares, BoardView.#circle(39)), BoardView.#stamp("sign", squares, sign));
    return group;
  }

  static #description(board, last) {
    const count = (side) => board.join("").split(side).length - 1;
    const stones = `${count("X")} stones of X and ${count("O")} of O`;
    const move = last ? `; the last move was ${BoardView.squareName(last, board.length)}` : "";
    return `A board of ${board.length} rows and ${board[0].length} columns with ${stones}${move}`;
  }

  static #squaresOf(board, mark) {
    const squares = [];
    board.forEach((marks, row) => {
      for (let column = 0; column < marks.length; column++) if (marks[column] === mark) squares.push([row, column]);
    });
    return squares;
  }

  // Outlines start at the centre of a square and use relative steps, so one path can repeat them.
  static #tile(round) {
    return round ? BoardView.#circle(41) : "m-35-47h70q12 0 12 12v70q0 12-12 12h-70q-12 0-12-12v-70q0-12 12-12z";
  }

  static #circle(radius) {
    const half = (across) => `a${radius} ${radius} 0 1 0 ${across} 0`;
    return `m${-radius} 0${half(2 * radius)}${half(-2 * radius)}z`;
  }

  static #stamp(name, squares, outline) {
    const steps = squares.map(BoardView.#centre).map(({ x, y }) => `M${x} ${y}${outline}`);
    return BoardView.shape("path", { class: name, d: steps.join("") });
  }

  static #centre([row, column]) {
    return { x: (column + 0.5) * BoardView.#UNIT, y: (row + 0.5) * BoardView.#UNIT };
  }

  static shape(tag, attributes, text = "") {
    const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    shape.textContent = text;
    return shape;
  }
}
