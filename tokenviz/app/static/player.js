// Hosts the player in Streamlit. The player's own source, with `mount`, is put before this.

/**
 * @typedef {{update: (data: unknown, options: object) => void, destroy: () => void}} Mounted
 * @typedef {{text: string, identity: string, step: number, player: Mounted}} Hosted
 */

/** @type {Map<Element, Hosted>} */
const hostedPlayers = new Map();
/** Where each run was left, so that coming back to the page finds it there. */
const leftAtStep = new Map();

/** @param {number} step */
function putStepInAddress(step) {
  const address = new URL(location.href);
  if (Number(address.searchParams.get("step")) === step) return;
  if (step) address.searchParams.set("step", String(step));
  else address.searchParams.delete("step");
  history.replaceState(history.state, "", address);
}

function stepInAddress() {
  const step = Number(new URL(location.href).searchParams.get("step"));
  return Number.isInteger(step) && step > 0 ? step : undefined;
}

/**
 * @param {{data: Uint8Array, parentElement: ShadowRoot,
 *   setTriggerValue: (name: string, value: unknown) => void}} component
 */
export default function render({ data, parentElement, setTriggerValue }) {
  const host =
    parentElement.querySelector(".tv-host") ??
    parentElement.appendChild(Object.assign(document.createElement("div"), { className: "tv-host" }));
  const text = new TextDecoder().decode(data);
  const cut = text.indexOf("\n");
  const { identity, address, ...options } = JSON.parse(text.slice(0, cut));
  const last = hostedPlayers.get(host);

  if (last?.text !== text) {
    last?.player.destroy();
    const linked = address && !last ? stepInAddress() : undefined;
    const step = linked ?? (address ? leftAtStep.get(identity) : undefined) ?? options.step ?? 0;
    const player = mount(host, JSON.parse(text.slice(cut + 1)), {
      ...options,
      step,
      onStep: (/** @type {number} */ now) => {
        hosted.step = now;
        if (!address || !host.isConnected) return;
        leftAtStep.set(identity, now);
        putStepInAddress(now);
      },
      onToken: (/** @type {string} */ token) => setTriggerValue("token", token),
    });
    const hosted = { text, identity, step, player };
    hostedPlayers.set(host, hosted);
    if (address) leftAtStep.set(identity, step);
  }

  // The server rewrites the address without knowing the step, so put it back when it does.
  const page = location.pathname;
  const keeper = setInterval(() => {
    const hosted = hostedPlayers.get(host);
    if (address && hosted && location.pathname === page) putStepInAddress(hosted.step);
  }, 400);
  return () => {
    clearInterval(keeper);
    setTimeout(() => {
      if (host.isConnected) return;
      hostedPlayers.get(host)?.player.destroy();
      hostedPlayers.delete(host);
    });
  };
}
