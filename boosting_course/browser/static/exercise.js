// Turns an exercise's page into a worksheet: boxes for its answers, and buttons to check, download and load them.

import { Activity } from "./activity.js";
import { codeEditor, textEditor } from "./editors.js";
import { button, element, fill, region, row } from "./elements.js";
import { downloadNotebook } from "./notebook.js";
import { Python } from "./python.js";
import { ANSWER, KEPT, Store } from "./storage.js";

export function start(settings, anchor) {
  new Worksheet(settings).mount(anchor);
}

class Worksheet {
  editors = new Map(); // by their names in the store
  stubs = new Map();

  constructor(settings) {
    Object.assign(this, { settings, strings: settings.strings, cells: settings.notebook.cells });
    this.python = new Python(settings);
    this.warning = region("in-page-warning", element("span", {}, this.strings.unsaved), this.downloadButton());
    Object.assign(this.warning, { role: "alert", hidden: true });
    this.keptWork = region("in-page-kept", element("h2", {}, this.strings.kept), element("p", {}, this.strings.keptWhy));
    this.store = new Store(settings.assignment, {
      changed: () => this.showSaved(),
      warn: (failing) => (this.warning.hidden = !failing),
    });
  }

  mount(anchor) {
    const article = anchor.closest("article");
    const [listings, placeholders] = ["div.cell", ".written-placeholder"].map((s) => [...article.querySelectorAll(s)]);
    this.cells.forEach((cell, index) => {
      const box = this.settings.boxes.find((each) => each.cell === index);
      if (box?.written) placeholders.shift().replaceWith(this.writtenBox(box));
      if (cell.cell_type !== "code") return;
      const listing = listings.shift();
      if (box) listing.replaceWith(this.codeBox(box));
      else if (this.settings.hidden.includes(index)) listing.remove();
      else if (index > this.settings.boxes[0].cell) listing.after(region("in-page-box", ...this.runner(index).parts));
    });
    const keys = element("p", { class: "in-page-keys" }, this.strings.keys);
    anchor.replaceChildren(region("in-page-tools", element("p", {}, this.strings.welcome), keys, ...this.fileTools()));
    const leaving = row(this.downloadButton(), button(this.strings.erase, () => this.erase()));
    article.append(this.keptWork, region("in-page-tools", leaving), this.warning);
    article.querySelector(".notebook-steps")?.remove();
    // The theme's own button would give the blank exercise, which a student might hand in unawares.
    document.querySelector(".btn-download-source-button")?.addEventListener("click", (event) => {
      event.preventDefault();
      this.download();
    });
    this.showSaved();
  }

  /** The boxes that hold something other than their stubs, by question. */
  get answers() {
    const texts = this.store.texts;
    const typed = this.settings.boxes.map(({ key }) => [key, texts.get(ANSWER + key)]);
    return Object.fromEntries(typed.filter(([key, text]) => text && text !== this.stubs.get(ANSWER + key)));
  }

  /** What was set aside, and the answers to questions that this release no longer has. */
  get kept() {
    const isKept = (name) => name.startsWith(KEPT) || (name.startsWith(ANSWER) && !this.stubs.has(name));
    return new Map([...this.store.texts].filter(([name]) => isKept(name)).sort());
  }

  showSaved() {
    const texts = this.store.texts;
    for (const name of this.kept.keys()) if (!this.editors.has(name)) this.keptWork.append(this.keptBox(name));
    for (const [name, editor] of this.editors) {
      const text = texts.get(name) ?? this.stubs.get(name) ?? "";
      if (text === editor.text) continue;
      editor.text = text;
      editor.outdate?.();
    }
    this.keptWork.hidden = !this.kept.size;
  }

  codeBox({ key, title, cell }) {
    const { run, parts, output } = this.runner(cell, this.strings.check);
    // Hints stay while the answer is being mended, but a tick belongs to the text that earned it.
    const outdate = () => output.querySelectorAll("[data-kind=right]").forEach((block) => block.remove());
    const changed = (text) => {
      this.store.set(ANSWER + key, text);
      outdate();
    };
    const editor = codeEditor({ text: "", label: fill(this.strings.answer, { title }), changed, run });
    this.editors.set(ANSWER + key, Object.assign(editor, { outdate }));
    this.stubs.set(ANSWER + key, this.cells[cell].source);
    return this.box(key, editor.element, ...parts);
  }

  writtenBox({ key, title }) {
    const [label, changed] = [fill(this.strings.answer, { title }), (text) => this.store.set(ANSWER + key, text)];
    const editor = textEditor({ text: "", label, changed, placeholder: this.strings.write });
    this.editors.set(ANSWER + key, editor);
    this.stubs.set(ANSWER + key, "");
    return this.box(key, editor.element);
  }

  box(key, ...children) {
    const made = region("in-page-box", ...children);
    made.dataset.question = key;
    return made;
  }

  keptBox(name) {
    const editor = textEditor({ text: "", label: this.strings.kept, changed: (text) => this.store.set(name, text) });
    this.editors.set(name, editor);
    return editor.element;
  }

  runner(cell, label = this.strings.run) {
    const run = async () => {
      const [answers, own] = [this.answers, this.settings.boxes.find((box) => box.cell === cell)?.key];
      const blocks = await activity.call("check", { cells: this.cells, answers, cell });
      const edited = answers[own] !== this.answers[own];
      if (blocks) activity.show(blocks.filter(([kind]) => !(edited && kind === "right")));
    };
    const trigger = button(label, run, "primary");
    const activity = new Activity(this.python, trigger);
    return { run, parts: [row(trigger, activity.status), activity.output], output: activity.output };
  }

  downloadButton() {
    return button(this.strings.download, () => this.download());
  }

  download() {
    downloadNotebook(this.settings, this.answers, [...this.kept.values()]);
  }

  /** For a shared computer. The reload drops the boxes' undo history and the feedback too. */
  erase() {
    if (!confirm(this.strings.eraseSure)) return;
    this.store.clear();
    location.reload();
  }

  fileTools() {
    // No `accept`: a phone greys out the files of a type that it does not know.
    const chooser = element("input", { type: "file", hidden: "" });
    const trigger = button(this.strings.load, () => activity.busy || chooser.click());
    const activity = new Activity(this.python, trigger);
    chooser.addEventListener("change", async () => {
      const [file] = chooser.files;
      if (file) await this.load(file, activity);
      chooser.value = "";
    });
    return [row(this.downloadButton(), trigger, chooser, activity.status), activity.output];
  }

  async load(file, activity) {
    if (file.size > this.settings.largestFile) return activity.show([["notice", this.strings.tooLarge]]);
    const bytes = await file.arrayBuffer().catch(() => null);
    if (!bytes) return activity.show([["notice", this.strings.unreadable]]);
    const data = new Uint8Array(bytes);
    const loaded = await activity.call("import", { data, cells: this.cells, given: this.settings.given });
    if (!loaded) return;
    const [before, aside] = [this.answers, loaded.kept];
    for (const { key, title } of this.settings.boxes) {
      const replaced = before[key] && loaded.answers[key] && before[key].trim() !== loaded.answers[key].trim();
      if (replaced) aside.push(`${fill(this.strings.replaced, { title })}\n${before[key]}`);
    }
    for (const text of aside) this.store.keep(text);
    for (const [key, text] of Object.entries(loaded.answers)) this.store.set(ANSWER + key, text);
    this.showSaved();
    const summary = fill(this.strings.loaded, { file: file.name, count: Object.keys(loaded.answers).length });
    activity.show([["notice", aside.length ? `${summary} ${this.strings.setAside}` : summary]]);
  }
}
