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
//   BoardView.shape("rect", {x: 1});   // an SVG element, for a page's other drawings
//
// The CSS variables --board-height and --board-square bound its size.

"use strict";

class BoardView {
  static #UNIT = 100;
  static #LABEL_PIXELS = 12;

  #element;
  #svg;
  #layers = {};
  #drawnFrom = new WeakMap();
  #rows = 1;
  #columns = 1;

  constructor(element) {
    this.#element = element;
    this.#svg = BoardView.shape("svg", { role: "img" });
    for (const name of ["coordinates", "frame", "ground", "heat", "stones", "latest", "marks"]) {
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
    const { frame, ground, stones, latest } = this.#layers;
    const bare = board.map((marks) => marks.replace(/[XO]/g, "."));
    const earlier = board.map((marks, row) => (row === last?.[0] ? [...marks].with(last[1], ".").join("") : marks));
    this.#fill(frame, BoardView.#frame, gravity, this.#rows, this.#columns);
    bare.forEach((marks, row) => this.#fill(ground.children[row], BoardView.#ground, marks, row, gravity));
    this.#fill(this.#layers.heat, BoardView.#heat, heat, gravity);
    earlier.forEach((marks, row) => this.#fill(stones.children[row], BoardView.#stones, marks, row));
    stones.classList.toggle("beside-line", Boolean(line?.length));
    this.#fill(latest, BoardView.#latest, board, last, line);
    this.#fill(this.#layers.marks, BoardView.#marks, ghosts, cursor);
  }

  // A layer or row is drawn again only when what it shows has changed, which keeps a large board quick.
  #fill(group, draw, ...contents) {
    const key = JSON.stringify(contents);
    if (this.#drawnFrom.get(group) !== key) group.replaceChildren(...draw(...contents));
    this.#drawnFrom.set(group, key);
  }

  #resize(rows, columns) {
    if (rows === this.#rows && columns === this.#columns) return;
    [this.#rows, this.#columns] = [rows, columns];
    for (const layer of [this.#layers.ground, this.#layers.stones]) {
      layer.replaceChildren(...Array.from({ length: rows }, () => BoardView.shape("g", {})));
    }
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
      const place = { x: (column + 0.5) * unit, y: rows * unit + 1.2 * size };
      group.append(BoardView.shape("text", place, BoardView.columnName(column)));
    }
    for (let number = 1; number <= rows; number += every(1.25)) {
      group.append(BoardView.shape("text", { x: -1.3 * size, y: (rows - number + 0.5) * unit }, number));
    }
    this.#svg.style.setProperty("--pixel", `${pixel}px`);
    this.#layers.coordinates.replaceChildren(group);
  }

  static #frame(gravity, rows, columns) {
    const [width, height] = [columns, rows].map((squares) => squares * BoardView.#UNIT + 12);
    return gravity ? [BoardView.shape("rect", { class: "frame", x: -6, y: -6, width, height, rx: 22 })] : [];
  }

  static #ground(marks, row, gravity) {
    const hatch = "m-50-25l25-25m25 0l-50 50m0 25l75-75m25 0l-100 100m25 0l75-75m0 25l-50 50m25 0l25-25";
    return [
      BoardView.#stamp("tiles", BoardView.#squaresOf(marks, row, "."), BoardView.#tile(gravity)),
      BoardView.#stamp("forbidden", BoardView.#squaresOf(marks, row, "-"), hatch),
    ];
  }

  static #heat(heat, gravity) {
    return heat.flatMap(({ square, weight, label }) => {
      const glow = BoardView.#stamp("heat", [square], BoardView.#tile(gravity));
      glow.setAttribute("fill-opacity", 0.1 + 0.45 * weight);
      const place = { class: "heat-label", ...BoardView.#centre(square) };
      return label ? [glow, BoardView.shape("text", place, label)] : [glow];
    });
  }

  static #stones(marks, row) {
    return [..."XO"].map((side) => BoardView.#stonesOf(side, BoardView.#squaresOf(marks, row, side)));
  }

  static #latest(board, last, line) {
    const markOn = ([row, column]) => board[row][column];
    const shapes = [];
    if (line?.length) {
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

  static #squaresOf(marks, row, wanted) {
    return [...marks].flatMap((mark, column) => (mark === wanted ? [[row, column]] : []));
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
