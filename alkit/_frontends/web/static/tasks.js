// The one place that chooses by the project's task.
import { labelSets } from "./label-sets.js";
import { oneLabel } from "./one-label.js";
import { screening } from "./screening.js";
import { task } from "./task.js";

const TASKS = { multi_label: labelSets, screening };

Object.assign(task, oneLabel);

/** Parts of the page name the tasks that they are for in `data-tasks`. */
export function adopt(name) {
  if (document.body.dataset.task === name) return;
  document.body.dataset.task = name;
  for (const part of document.querySelectorAll("[data-tasks]")) {
    part.classList.toggle("for-this-task", part.dataset.tasks.split(" ").includes(name));
  }
  Object.assign(task, oneLabel, TASKS[name]);
  task.start();
}
