// How many relevant records were found, by how many were read.
import { HEIGHT, MARGIN, shape } from "./chart.js";
import { counted, number } from "./dom.js";

const GRID_LINES = 4;

export function findsChart({ finds, read, imported_relevant: known }, width) {
  const found = known + finds.length;
  const step = Math.max(1, Math.ceil(found / GRID_LINES));
  const [left, right, bottom] = [MARGIN.left, width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (place) => left + ((right - left) * place) / read;
  const y = (count) => bottom - ((bottom - MARGIN.top) * count) / (step * GRID_LINES);
  const points = (corners) => corners.map(([place, count]) => `${x(place)},${y(count)}`).join(" ");
  const grid = Array.from({ length: GRID_LINES + 1 }, (_, at) => at * step).flatMap((count) => [
    shape("line", { x1: left, x2: right, y1: y(count), y2: y(count) }),
    shape("text", { x: left - 6, y: y(count) + 4, "text-anchor": "end" }, number(count)),
  ]);
  const stairs = finds.flatMap((place, at) => [[place, known + at], [place, known + at + 1]]);
  const last = finds.at(-1) ?? read;
  const summary = `${counted(finds.length, "relevant record")} among the ${number(read)} that were read.`;
  return shape(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": summary },
    ...grid,
    shape("polygon", { points: points([[last, 0], [last, found], [read, found], [read, 0]]) }),
    shape("polyline", { points: points([[0, known], ...stairs, [read, found]]) }),
    shape("text", { x: left, y: HEIGHT - 6 }, "0"),
    shape("text", { x: right, y: HEIGHT - 6, "text-anchor": "end" }, `${counted(read, "record")} read`),
  );
}
