// The page's end of the worker. Requests go one at a time, so each acts on the last one's screen.

/** @import {Reply, Request} from "./types.js" */

export class Engine {
  /** @type {Request[]} */
  waiting = [];
  /** @type {Request | undefined} */
  running;
  isReady = false;
  hasFailed = false;

  /**
   * @param {object} page
   * @param {() => object} page.context what every request carries
   * @param {(reply: Reply, request: Request) => void} page.onReply
   * @param {(share: number) => void} page.onLoading
   */
  constructor(page) {
    this.page = page;
    this.worker = this.#startWorker();
  }

  /** @param {Request} request */
  send(request) {
    const last = this.waiting.at(-1);
    if (last?.isTyping && last.key === request.key) this.waiting.pop();
    // Slides are made ahead of time, so they give way to whatever the user does.
    const firstSlide = this.waiting.findIndex((one) => one.kind === "slide");
    const jumps = request.kind !== "slide" && firstSlide >= 0;
    this.waiting.splice(jumps ? firstSlide : this.waiting.length, 0, request);
    this.#next();
  }

  /** End the worker, whatever it is doing, and start a new one. */
  restart() {
    this.worker.terminate();
    this.waiting = [];
    this.running = undefined;
    this.isReady = false;
    this.hasFailed = false;
    this.worker = this.#startWorker();
  }

  #startWorker() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => {
      if (!("loaded" in data)) this.#finish(data);
      else if (!this.hasFailed) this.page.onLoading(data.loaded);
    };
    worker.onerror = ({ message }) =>
      this.#finish({ failure: message ?? "Its script, worker.js, couldn't be loaded." });
    return worker;
  }

  /** @param {Reply} reply */
  #finish(reply) {
    const request = this.running;
    this.running = undefined;
    this.hasFailed = Boolean(reply.failure);
    this.isReady ||= !reply.failure;
    if (request) this.page.onReply(reply, request);
    this.#next();
  }

  #next() {
    if (this.running) return;
    this.running = this.waiting.shift();
    if (this.running) this.worker.postMessage({ ...this.page.context(), ...this.running });
  }
}
