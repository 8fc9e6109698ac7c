// The browser's side of `tv.explore`: two screens, whose actions go to the kernel. See widget.py.

import { mountScreen } from "../../screen/static/mount.js";

/** @import {Action, Drawing, Reply} from "../../screen/static/types.js" */
/**
 * @typedef {object} Message from Python. Each view of the widget receives it
 * @property {string} [view] with `pane`, the screen whose action this answers
 * @property {string} [pane]
 * @property {Reply} [reply]
 * @property {string[]} [redraw] the panes that have changed
 *
 * @typedef {object} Model the part of anywidget's model that is used here
 * @property {(name: "_opening") => {drawing: Drawing, still: string}} get
 * @property {(name: "_edits", value: string) => void} set
 * @property {() => void} save_changes
 * @property {(message: object) => void} send
 * @property {(event: string, listener: (message: Message, buffers: any[]) => void) => void} on
 * @property {(event: string, listener: (message: Message, buffers: any[]) => void) => void} off
 */

// Cells that depend on the widget run in a pause, so that they don't hold up the typing.
const PAUSE_MS = 250;
const KERNEL_PATIENCE_MS = 2000;
const NO_ANSWER =
  "Waiting for Python. It may be running a cell. If it was restarted, run this cell again.";

/** @param {{model: Model, el: HTMLElement}} widget */
function renderExplorer({ model, el }) {
  const view = `${Math.random()}`;
  const frame = el.appendChild(document.createElement("div"));
  frame.className = "tv-explorer";
  shareKeys(frame);
  const status = frame.appendChild(document.createElement("p"));
  status.role = "status";
  /** @type {Record<string, ReturnType<typeof mountPane>>} */
  const panes = {};
  for (const pane of ["main", "detail"]) {
    const element = frame.appendChild(document.createElement("div"));
    element.dataset.pane = pane;
    element.dataset.compact = "";
    element.hidden = true;
    panes[pane] = mountPane(element, status, (action) => model.send({ view, pane, action }));
  }

  let editTimer = 0;
  function announceEdit() {
    model.set("_edits", `${view}:${editTimer}`);
    model.save_changes();
  }

  /** @param {Message} message @param {any[]} buffers */
  function hear(message, buffers) {
    for (const [name, pane] of Object.entries(panes)) {
      if (message.view === view && message.pane === name) {
        pane.receive({ ...message.reply, content: buffers?.[0] });
      } else if (message.redraw?.includes(name)) {
        pane.redraw(message.view === view);
      }
    }
    if (message.view === view && message.redraw?.length) {
      clearTimeout(editTimer);
      editTimer = setTimeout(announceEdit, PAUSE_MS);
    }
  }
  model.on("msg:custom", hear);
  const { drawing, still } = model.get("_opening");
  frame.appendChild(document.createElement("style")).textContent = `.${still} { display: none }`;
  panes.main.open(drawing);
  for (const pane of Object.values(panes)) pane.redraw(false);
  return () => {
    clearTimeout(editTimer);
    model.off("msg:custom", hear);
    for (const pane of Object.values(panes)) pane.destroy();
    frame.remove();
  };
}

/**
 * @param {HTMLElement} element
 * @param {HTMLElement} status
 * @param {(action: Action) => void} send
 */
function mountPane(element, status, send) {
  /** @type {Action[]} the one that Python is answering, and then those that wait */
  let pending = [];
  let slowTimer = 0;
  const screen = mountScreen(element, {
    send,
    onPosition: (value) => screen.send({ kind: "position", value, isQuiet: true }),
    onPending(actions) {
      pending = actions;
      if (slowTimer || actions.every((one) => one.isQuiet)) return;
      slowTimer = setTimeout(() => status.replaceChildren(NO_ANSWER), KERNEL_PATIENCE_MS);
    },
  });

  /** @param {Reply} reply */
  function receive(reply) {
    clearTimeout(slowTimer);
    slowTimer = 0;
    status.replaceChildren(reply.failure ? `Python couldn't answer: ${reply.failure}` : "");
    const [answered, ...later] = pending;
    // A change from elsewhere moves the player, unless the user has moved it since.
    const resets = answered?.kind === "redraw" && !later.some((one) => one.kind === "position");
    if (reply.screen) element.hidden = !reply.screen.page;
    screen.receive(reply, { resets });
    if (resets && answered.value) element.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} reveals whether the user asked for this change, and so wants to see it */
  function redraw(reveals) {
    screen.send({ kind: "redraw", key: "redraw", value: reveals, isQuiet: true, isTyping: true });
  }

  /** @param {Drawing} drawing */
  function open(drawing) {
    element.hidden = false;
    screen.show(drawing);
  }

  return { receive, redraw, open, destroy: screen.destroy };
}

/**
 * Keys that are pressed in the widget are its own, so that typing "dd" deletes no cell. The
 * notebook keeps those that run a cell or save.
 * @param {HTMLElement} frame
 */
function shareKeys(frame) {
  /** @param {KeyboardEvent} event */
  const isForNotebook = ({ key, shiftKey, ctrlKey, metaKey }) =>
    key === "Enter" ? shiftKey || ctrlKey || metaKey : key === "s" && (ctrlKey || metaKey);
  /** @param {KeyboardEvent} event */
  const mark = (event) =>
    frame.toggleAttribute("data-lm-suppress-shortcuts", !isForNotebook(event));
  frame.addEventListener("keydown", mark, true); // JupyterLab looks for this attribute
  frame.addEventListener("keydown", (event) => {
    if (!isForNotebook(event) && event.key !== "Escape") event.stopPropagation();
  });
}

export default { render: renderExplorer };
