// Small plans of the judged storeys, which show the holes that the tower covers.

import { byId, element, show } from "./dom.js";

/** They are turned as the player sees the board, the upper storey on top.
 * @param {import("./messages.js").State} state @param {number} quarter The turns that the eye has gone around.
 */
export function showPlans({ tray, hand }, quarter) {
  const plans = tray?.plans ?? [];
  const ghost = plans.length ? (hand?.cells ?? []).map(String) : [];
  show(byId("plans"), [plans, ghost, quarter], () =>
    plans.map((squares, storey) => plan(squares, storey, ghost, quarter)).reverse(),
  );
}

/**
 * @param {import("./messages.js").Tray["plans"][0]} squares @param {number} storey
 * @param {string[]} ghost @param {number} quarter
 */
function plan(squares, storey, ghost, quarter) {
  const columns = squares.map(([x, y]) => [x, y, -x, -y][quarter]);
  const rows = squares.map(([x, y]) => [-y, x, y, -x][quarter]);
  const [left, top] = [Math.min(...columns), Math.min(...rows)];
  const grid = element("div", "squares");
  grid.style.setProperty(
    "--across",
    String(1 + Math.max(Math.max(...columns) - left, Math.max(...rows) - top)),
  );
  squares.forEach(([x, y, colour], n) => {
    const square = element(
      "i",
      `${colour ? "" : "hole"} ${ghost.includes(String([x, y, storey])) ? "aimed" : ""}`,
    );
    square.style.gridArea = `${rows[n] - top + 1} / ${columns[n] - left + 1}`;
    square.style.background = colour ?? "";
    grid.append(square);
  });
  return element("div", "plan", element("b", "", String(storey + 1)), grid);
}
