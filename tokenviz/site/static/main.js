// The site: shows the page's opening example at once, and hands every action to Python.

import { fitToFrame, offerEmbedCode } from "./built/embed.js";
import { mountScreen } from "./built/screen.js";
import { Engine } from "./engine.js";
import { keepForOffline, prepareForOffline } from "./offline.js";
import { showFailure, showStatus } from "./status.js";
import {
  currentPage,
  currentParameters,
  EMBED,
  IS_EMBED,
  keepForReload,
  keepUnanswered,
  keptChoices,
  keptTexts,
  keptUnanswered,
  linkTo,
  setParameters,
  showLink,
} from "./url.js";

/** @import {Reply, Request, Screen} from "./types.js" */

const PATIENCE_MS = 1500;
const LOADING = "Loading Python…";

/** @type {Screen | undefined} the last screen from Python */
let latest;
/** @type {Map<string, File>} every upload by its key and name, for a worker that starts again */
const uploads = new Map();
/** @type {Request[]} the one that Python is answering, and then those that wait */
let pending = [];
let hasChosen = keptUnanswered().length > 0;
let showsOpening = false;
let lastTypedKey = "";
let slowTimer = 0;
let hasAnswered = false;

const engine = new Engine({
  context: () => ({ url: currentParameters(), is_embed: IS_EMBED }),
  onLoading: (share) => showStatus(share < 1 ? LOADING : "Starting Python…", { share }),
  onReply,
});

const main = /** @type {HTMLElement} */ (document.getElementById("screen"));
const mounted = mountScreen(main, {
  send(request) {
    for (const file of request.kind === "upload" ? (request.files ?? []) : []) {
      uploads.set(`${request.key}/${file.name}`, file);
    }
    engine.send(request);
  },
  ownsKeys: true,
  onPending,
  onPosition: setParameters,
  cancel: restart,
  href: (page, parameters) =>
    document.querySelector(`nav [data-page="${page}"]`) ? linkTo(page, parameters) : null,
  readySlides: (drawing) => readySlides(/** @type {Screen} */ (drawing)),
});

/** @type {(request: Request) => void} */
const send = mounted.send;
/** @param {Request} request */
const isChoice = (request) => ["act", "upload"].includes(request.kind);
/** @param {Request} request */
const isNavigation = (request) => ["open", "go"].includes(request.kind);

/** @param {Reply} reply @param {Request} request */
function onReply(reply, request) {
  if (reply.failure) {
    mounted.receive(reply);
    if (!latest && !showsOpening) showWaiting(currentPage());
    showFailure(`Python ${engine.isReady ? "has stopped" : "couldn't start"}. ${reply.failure}`);
    return showStatus("", { button: "Start again", onPress: restart });
  }
  keepForOffline(reply.fetched ?? []);
  showStatus("");
  showFailure();
  if (reply.screen) adopt(reply.screen, request);
  else mounted.receive(reply);
}

/** @param {Screen} screen @param {Request} request */
function adopt(screen, request) {
  // The opening example is already on the page, and its player may have moved on.
  const isShown = !latest && request.kind === "open" && showsOpening;
  latest = screen;
  keepForReload(screen);
  if (pending.slice(1).some(isNavigation)) return mounted.receive({});
  const resets = isNavigation(request) && !isShown;
  const continuesTyping = Boolean(request.isTyping) && request.key === lastTypedKey;
  if (isChoice(request) || resets) lastTypedKey = (request.isTyping && request.key) || "";
  const url = isShown ? { ...screen.url, ...currentParameters() } : screen.url;
  // A choice can start the replay again without changing its run.
  const movesPlayer =
    isChoice(request) && !request.isTyping && url.step !== currentParameters().step;
  if (isChoice(request)) keepUnanswered([]);
  showLink(linkTo(screen.page, url), isChoice(request) && !continuesTyping && !request.isRepeated);
  markPage(screen.page);
  mounted.receive({ screen }, { resets: resets || movesPlayer });
}

/** Slow work can be cancelled. @param {Request[]} requests */
function onPending(requests) {
  pending = requests;
  hasChosen ||= pending.some(isChoice);
  const onThisPage = pending.slice(pending.findLastIndex(isNavigation) + 1);
  const actions = onThisPage.filter((one) => one.kind === "act");
  if (!engine.isReady && actions.length) keepUnanswered(actions);
  document.body.dataset.python = !engine.isReady ? "loading" : pending.length ? "busy" : "idle";
  // The downloads for offline use wait until the user has their first answer.
  if (engine.isReady && !pending.length && !hasAnswered) {
    hasAnswered = true;
    prepareForOffline().then((works) => (document.body.dataset.offline = `${works}`));
  }
  clearTimeout(slowTimer);
  if (!engine.isReady || pending.every((one) => one.isQuiet)) return;
  const offerCancel = () => showStatus("Working…", { button: "Cancel", onPress: restart });
  slowTimer = setTimeout(offerCancel, PATIENCE_MS);
}

/** End the worker, and give a new one the choices and files of the last screen. */
function restart() {
  engine.restart();
  mounted.abandon();
  showStatus(LOADING, { share: 0 });
  showFailure();
  if (!latest) return openUrl();
  const { page, choices, files, working: cancelled } = latest;
  latest.working = {};
  const held = Object.entries(files).flatMap(([key, names]) =>
    names.flatMap((name) => uploads.get(`${key}/${name}`) ?? []),
  );
  send({ kind: "restore", page, value: { choices, files, cancelled }, files: held, isQuiet: true });
}

/** The build made the Tour's slides for its opening example. @param {Screen} screen */
async function readySlides(screen) {
  const withoutStop = (/** @type {Screen["url"]} */ { stop, ...rest }) => JSON.stringify(rest);
  const { url, slides } = await (await fetch(new URL("slides.json", import.meta.url))).json();
  return withoutStop(url) === withoutStop(screen.url) ? slides : undefined;
}

/** @param {string} page */
function markPage(page) {
  if (main.dataset.page === page) return;
  main.dataset.page = page;
  scrollTo(0, 0);
  for (const link of document.querySelectorAll("nav a")) {
    const isOpen = link.getAttribute("data-page") === page;
    link.ariaCurrent = isOpen ? "page" : null;
    if (isOpen) document.title = `${link.textContent} · tokenviz`;
  }
}

/** For a page that can't be shown until Python has loaded. @param {string} page */
function showWaiting(page) {
  const html = `<p class="waiting">Python is loading in your browser. This page will appear
    in a few seconds, with your choices.</p>`;
  showsOpening = false;
  markPage(page);
  mounted.show({ page, html: engine.failure ? "" : html, parts: {} });
}

function openUrl() {
  const [page, url, unanswered] = [currentPage(), currentParameters(), keptUnanswered()];
  const earlier = latest ? {} : keptChoices();
  send({ kind: "open", page, url, earlier, value: keptTexts(), isQuiet: true });
  for (const action of unanswered) send({ ...action, isRepeated: true });
}

/**
 * Show the example that the build drew, but only if it is what the URL asks for.
 * @param {Document} source
 */
function showOpening(source) {
  /** @type {Screen} */
  const screen = JSON.parse(source.getElementById("opening")?.textContent ?? "");
  const { step, stop, ...asked } = currentParameters();
  const fits = Object.entries(asked).every(([name, value]) => screen.url[name] === value);
  if (hasChosen || !fits || IS_EMBED) {
    hasChosen = true;
    return showWaiting(screen.page);
  }
  for (const part of Object.values(screen.parts)) {
    if (part.reportsPosition && /^\d+$/.test(step)) part.position.step = Number(step);
    if (part.order?.includes(stop)) part.settings.stop = stop;
  }
  showsOpening = true;
  markPage(screen.page);
  mounted.show(screen, { resets: true });
}

async function showOpeningOfUrl() {
  const page = currentPage();
  showWaiting(page);
  const html = await (await fetch(linkTo(page))).text();
  if (latest || page !== currentPage()) return;
  showOpening(new DOMParser().parseFromString(html, "text/html"));
}

// The pages change without a reload, which would start Python again.
for (const link of document.querySelectorAll("link[rel=icon], header a, footer a")) {
  const anchor = /** @type {HTMLAnchorElement} */ (link);
  anchor.setAttribute("href", anchor.href); // a relative link would move with the page
  const { page } = anchor.dataset;
  anchor.onclick = (event) => {
    if (!page || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const url = currentParameters();
    showLink(linkTo(page), true);
    send({ kind: "go", page, url });
    if (!latest) showOpeningOfUrl();
  };
}
addEventListener("popstate", () => {
  openUrl();
  if (!latest) showOpeningOfUrl();
});
showOpening(document);
if (IS_EMBED) {
  document.documentElement.dataset.embed = EMBED.embed_options ?? "";
  main.dataset.compact = "";
  fitToFrame(main);
}
offerEmbedCode("hash");
showStatus(LOADING, { share: 0 });
openUrl();
