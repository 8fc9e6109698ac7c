// Hosts the player in Streamlit. The player's own source, with `mount`, is put before this.

/**
 * @typedef {ReturnType<typeof mount>} Mounted
 * @typedef {{text: string, identity: string, step: number | undefined, player: Mounted}} Hosted
 */

/** @type {Map<Element, Hosted>} */
const hostedPlayers = new Map();
/** Where each run was left, so that coming back to the page finds it there. */
const leftAtStep = new Map();
let addressKeeper = 0;

/** @param {number | undefined} step */
function putStepInAddress(step) {
  if (stepInAddress() === step) return;
  const address = new URL(location.href);
  if (step === undefined) address.searchParams.delete("step");
  else address.searchParams.set("step", String(step));
  history.replaceState(history.state, "", address);
}

function stepInAddress() {
  const step = new URL(location.href).searchParams.get("step") ?? "";
  return /^\d{1,9}$/.test(step) ? Number(step) : undefined;
}

/**
 * @param {{data: Uint8Array, parentElement: ShadowRoot,
 *   setTriggerValue: (name: string, value: unknown) => void}} component
 */
export default function render({ data, parentElement, setTriggerValue }) {
  const host =
    parentElement.querySelector(".tv-host") ??
    parentElement.appendChild(
      Object.assign(document.createElement("div"), { className: "tv-host" }),
    );
  const text = new TextDecoder().decode(data);
  const cut = text.indexOf("\n");
  const { identity, address, ...options } = JSON.parse(text.slice(0, cut));
  const last = hostedPlayers.get(host);

  if (last?.text !== text) {
    last?.player.destroy();
    const linked = address && !last ? stepInAddress() : undefined;
    const step = linked ?? (address ? leftAtStep.get(identity) : undefined) ?? options.step;
    const player = mount(host, JSON.parse(text.slice(cut + 1)), {
      ...options,
      step,
      onStep: (/** @type {number} */ now) => {
        hosted.step = now;
        if (!address || !host.isConnected) return;
        leftAtStep.set(identity, now);
        putStepInAddress(now);
      },
      onToken: (/** @type {string} */ word, /** @type {number} */ at) =>
        setTriggerValue("token", { word, step: at }),
    });
    const hosted = { text, identity, step, player };
    hostedPlayers.set(host, hosted);
    if (address) leftAtStep.set(identity, step);
  }

  // The server rewrites the address without knowing the step, so put it back when it does.
  // Streamlit renders many times and cleans up once, so each render replaces the last one's timer.
  if (address) {
    const page = location.pathname;
    clearInterval(addressKeeper);
    addressKeeper = setInterval(() => {
      const hosted = hostedPlayers.get(host);
      if (hosted && host.isConnected && location.pathname === page) putStepInAddress(hosted.step);
    }, 400);
  }
  return () => {
    setTimeout(() => {
      if (host.isConnected) return;
      hostedPlayers.get(host)?.player.destroy();
      hostedPlayers.delete(host);
    });
  };
}
