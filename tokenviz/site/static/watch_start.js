// Starts Python at once, and says why main.js didn't start. The build puts this inside each page.

addEventListener(
  "error",
  (event) => {
    const script = event.target instanceof HTMLScriptElement && event.target.src;
    const failure = document.getElementById("failure");
    if (!failure || document.body.dataset.python || !(script || event.message)) return;
    let reason = `this browser can't run its script (${event.message}). Try a newer browser.`;
    if (location.protocol === "file:") {
      reason = "it was opened as a file. Serve its folder, as with python3 -m http.server.";
    } else if (script) {
      reason = `${script}, or a script that it imports, couldn't be loaded. Check your connection,
        and reload. If it is your site, check that the whole folder is on the server.`;
      // A cached page may name the scripts of an earlier build, and a reload gets the new page.
      const [visit] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
      if (visit && visit.type !== "reload") location.reload();
    }
    failure.textContent = `The site couldn't start, because ${reason}`;
    failure.hidden = false;
  },
  true,
);

// Python takes longest, so it doesn't wait for the page's other scripts. engine.js takes it over.
const early = /** @type {{earlyWorker?: Worker}} */ (globalThis);
early.earlyWorker = new Worker(document.currentScript?.dataset.worker ?? "", { type: "module" });
early.earlyWorker.onerror = (event) => {
  event.preventDefault(); // engine.js tries again, and says what is wrong
  delete early.earlyWorker;
};
