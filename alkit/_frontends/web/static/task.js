// What the page does differently for each kind of labelling. `tasks.js` fills it in, and
// `one-label.js` lists its members.
export const task = {};
