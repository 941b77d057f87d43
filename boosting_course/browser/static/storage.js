// Saved work, in the format that docs/browser.md describes. Every later release must go on reading it.

const FORMAT = 1;
export const ANSWER = "answer/";
export const KEPT = "kept/";

function parse(raw) {
  try {
    const record = JSON.parse(raw);
    if (typeof record.text === "string" || record.format > FORMAT) return record;
  } catch {
    // Damaged, but perhaps still somebody's work.
  }
  return { text: raw };
}

/** The texts of one assignment. Each has an entry of its own, so two tabs never write over each other's. */
export class Store {
  #prefix;
  #seen = new Map(); // as this tab last read or wrote them
  #unsaved = new Map(); // in the order in which they must be written

  /** `changed()` is called when another tab changes something, and `warn(failing)` after each try at saving. */
  constructor(assignment, { changed, warn }) {
    this.#prefix = `boosting-course/${assignment}/`;
    Object.assign(this, { changed, warn });
    this.#read();
    const refresh = () => {
      this.#read();
      changed();
    };
    addEventListener("storage", (event) => event.key?.startsWith(this.#prefix) && refresh());
    addEventListener("pageshow", (event) => event.persisted && refresh());
    addEventListener("beforeunload", (event) => this.#save() || event.preventDefault());
  }

  get texts() {
    return new Map([...this.#seen, ...this.#unsaved].filter(([, text]) => text.trim()));
  }

  /** A blank text removes the entry. */
  set(name, text) {
    this.#unsaved.set(name, text);
    this.#save();
  }

  clear() {
    this.#unsaved.clear();
    for (const name of this.texts.keys()) localStorage.removeItem(this.#prefix + name);
  }

  /** Sets a text aside, unless it is there already. */
  keep(text) {
    if ([...this.texts].some(([name, kept]) => name.startsWith(KEPT) && kept.trim() === text.trim())) return;
    // First in line: if there is no room for it, the text that replaces it is not written either.
    this.#unsaved = new Map([[newName(), text], ...this.#unsaved]);
    this.#save();
  }

  #read() {
    try {
      const names = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
      const found = new Map(names.map((key) => key.slice(this.#prefix.length)).map((n) => [n, this.#stored(n).text]));
      // What waits to be written keeps its old reading, by which #write sees that another tab came between.
      for (const name of new Set([...this.#seen.keys(), ...found.keys()])) {
        if (!this.#unsaved.has(name)) this.#seen.set(name, found.get(name) ?? "");
      }
    } catch {
      this.warn(true);
    }
  }

  #stored(name) {
    const record = parse(localStorage.getItem(this.#prefix + name) ?? "");
    return typeof record.text === "string" ? record : { ...record, text: "" };
  }

  #save() {
    try {
      for (const [name, text] of this.#unsaved) {
        this.#write(name, text);
        this.#unsaved.delete(name);
      }
    } catch {
      // Refused or full: the texts stay in line for the next try.
    }
    this.warn(this.#unsaved.size > 0);
    return this.#unsaved.size === 0;
  }

  #write(name, text) {
    const record = this.#stored(name);
    if (record.format > FORMAT) throw new Error("Saved by a later release.");
    if (record.text.trim() && ![text, this.#seen.get(name)].includes(record.text)) {
      this.#write(newName(), record.text); // typed in another tab, and never shown in this one
      this.#seen.set(name, record.text);
      queueMicrotask(this.changed);
    }
    const { format, text: _, ...unknown } = record;
    if (text.trim() || Object.keys(unknown).length) {
      localStorage.setItem(this.#prefix + name, JSON.stringify({ format: FORMAT, text, ...unknown }));
    } else localStorage.removeItem(this.#prefix + name);
    this.#seen.set(name, text);
  }
}

let made = 0;

function newName() {
  return `${KEPT}${Date.now()}-${String(made++).padStart(4, "0")}-${Math.random().toString(36).slice(2, 8)}`;
}
