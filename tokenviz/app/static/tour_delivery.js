// Hands one stop to the tour, which may be mounted before this or after it.

/** @param {{data: Uint8Array}} component */
export default function render({ data }) {
  const detail = new TextDecoder().decode(data);
  const deliver = () => document.dispatchEvent(new CustomEvent("tokenviz-slide", { detail }));
  deliver();
  document.addEventListener("tokenviz-tour", deliver);
  return () => document.removeEventListener("tokenviz-tour", deliver);
}
