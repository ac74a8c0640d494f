// The accuracy estimate and its interval, by the number of labels.
import { number, percent } from "./dom.js";

export const HEIGHT = 220;
export const MARGIN = { left: 42, right: 10, top: 10, bottom: 26 };

export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function accuracyChart(history, width, measure) {
  // Undoing can lower the count. The latest round at each count stands.
  const rounds = [...new Map(history.map((round) => [round.labels, round])).values()];
  rounds.sort((a, b) => a.labels - b.labels);
  const [first, last] = [rounds[0], rounds.at(-1)];
  const [left, right] = [MARGIN.left, width - MARGIN.right];
  const x = (labels) => left + ((right - left) * (labels - first.labels)) / (last.labels - first.labels || 1);
  const y = (share) => MARGIN.top + (1 - share) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const points = (key) => rounds.map((round) => `${x(round.labels)},${y(round[key])}`);
  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    shape("line", { x1: left, x2: right, y1: y(share), y2: y(share) }),
    shape("text", { x: left - 6, y: y(share) + 4, "text-anchor": "end" }, percent(share)),
  ]);
  const figure = (round) =>
    round.answered_enough ? percent(round.estimate) : `between ${percent(round.low)} and ${percent(round.high)}`;
  const summary = `${measure} went from ${figure(first)} to ${figure(last)}.`;
  // The line breaks where an estimate would flatter.
  const stretches = [[]];
  points("estimate").forEach((point, at) => (rounds[at].answered_enough ? stretches.at(-1).push(point) : stretches.push([])));
  return shape(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": summary },
    ...grid,
    shape("polygon", { points: [...points("high"), ...points("low").reverse()].join(" ") }),
    ...stretches.filter((line) => line.length).map((line) => shape("polyline", { points: line.join(" ") })),
    ...(last.answered_enough ? [shape("circle", { cx: x(last.labels), cy: y(last.estimate), r: 4 })] : []),
    shape("text", { x: left, y: HEIGHT - 6 }, number(first.labels)),
    shape("text", { x: right, y: HEIGHT - 6, "text-anchor": "end" }, `${number(last.labels)} labels`),
  );
}
