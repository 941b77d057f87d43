// The live mode's settings and points: their limits, and their place in the page's address.

export const LOSS = "loss"; // loader.js starts the live mode when the address has this parameter

export function allows({ low, high, whole }, value) {
  return value >= low && value <= high && (!whole || Number.isInteger(value));
}

/** NaN unless the text is one plain number. Either decimal mark will do, but not "1,000" in English. */
export function readNumber(text, language = "en") {
  const typed = text.trim().replace("−", "-");
  const thousands = language === "en" ? /^[1-9]\d{0,2},\d{3}$/ : /^[1-9]\d{0,2}\.\d{3}$/;
  const plain = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(typed) && !thousands.test(typed);
  return plain ? Number(typed.replace(",", ".")) : NaN;
}

export function writeNumber(value, language) {
  return language === "en" ? String(value) : String(value).replace(".", ",");
}

/** What the address says, with the opening value wherever it says nothing or something `invalid`. */
export function readAddress({ controls, losses, axes, mostPoints }) {
  const query = new URLSearchParams(location.search);
  const state = { settings: {}, points: [], invalid: false };
  const take = (name, start, read, isValid) => {
    const value = query.has(name) ? read(query.get(name)) : start;
    state.invalid ||= !isValid(value);
    return isValid(value) ? value : start;
  };
  state.settings[LOSS] = take(LOSS, Object.keys(losses)[0], String, (name) => Object.hasOwn(losses, name));
  for (const [name, control] of Object.entries(controls)) {
    state.settings[name] = take(name, control.start, readNumber, (value) => allows(control, value));
  }
  const readPoints = (text) => text.split(" ").map((pair) => pair.split("_").map((part) => readNumber(part)));
  const isPoint = (point) => point.length === 2 && point.every((value, i) => allows(axes[i], value));
  state.points = take("points", [], readPoints, (points) => points.length <= mostPoints && points.every(isPoint));
  return state;
}

let waiting;

/** Written once the sliders rest, since browsers limit how often an address may change. */
export function writeAddress({ settings, points }) {
  clearTimeout(waiting);
  waiting = setTimeout(() => {
    const search = new URLSearchParams(settings);
    if (points.length) search.set("points", points.map((point) => point.join("_")).join(" "));
    history.replaceState(history.state, "", `?${search}${location.hash}`);
    for (const link of document.querySelectorAll("a.language-switch")) link.search = search;
  }, 200);
}
