// The page's end of the worker. The screen sends it one request at a time.

/** @import {Reply, Request} from "./types.js" */

export class Engine {
  /** @type {Request | undefined} */
  running;
  isReady = false;
  /** @type {string | undefined} why the last request got no answer */
  failure;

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
    this.running = request;
    this.worker.postMessage({ ...this.page.context(), ...request });
  }

  /** End the worker, whatever it is doing, and start a new one. */
  restart() {
    this.worker.terminate();
    [this.running, this.isReady, this.failure] = [undefined, false, undefined];
    this.worker = this.#startWorker();
  }

  #startWorker() {
    const early = /** @type {{earlyWorker?: Worker}} */ (globalThis); // from watch_start.js
    const worker =
      early.earlyWorker ?? new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    delete early.earlyWorker;
    worker.onmessage = ({ data }) => {
      if (!("loaded" in data)) this.#finish(data);
      else if (!this.failure && !this.isReady) this.page.onLoading(data.loaded);
    };
    worker.onerror = ({ message }) =>
      this.#finish({ failure: message ?? "Its script, worker.js, couldn't be loaded." });
    return worker;
  }

  /** @param {Reply} reply */
  #finish(reply) {
    const request = this.running;
    [this.running, this.failure] = [undefined, reply.failure];
    this.isReady ||= !reply.failure;
    if (request) this.page.onReply(reply, request);
  }
}
