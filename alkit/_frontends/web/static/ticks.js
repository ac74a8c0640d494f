// Which classes are ticked for the text on show.
import { desk } from "./desk.js";

// The queue's text keeps its ticks while another one is opened from a list.
let queued = {};
let current = queued;

const isClass = (name) => desk.turn.classes.includes(name);

export const ticks = {
  /** In the order of the classes. */
  get names() {
    const names = current.edited ?? current.given ?? [];
    return desk.turn?.classes.filter((name) => names.includes(name)) ?? [];
  },

  get edited() {
    return Boolean(current.edited);
  },

  /** Neither the person, the model nor an earlier answer has said anything. */
  get blank() {
    return !current.edited && !current.given;
  },

  set(name, on) {
    current.edited = [...this.names.filter((other) => other !== name), ...(on ? [name] : [])];
  },

  /** Starts from the text's label or suggestion. True if a tick was lost with its class's name. */
  follow(item, isOpened) {
    const again = Boolean(item.unknown?.length);
    if (!isOpened && (queued.id !== item.id || queued.again !== again)) {
      // An answer that was taken back usually needs one tick changed.
      const { undone } = desk.turn;
      queued = { id: item.id, again, edited: !again && undone?.id === item.id ? undone?.label : null };
    }
    if (!isOpened) current = Object.assign(queued, { given: item.suggestion });
    else if (current.row !== item) current = { row: item, given: item.label };
    const names = current.edited ?? current.given ?? [];
    if (names.every(isClass)) return false;
    current.edited = names.filter(isClass);
    return true;
  },
};
