// The playground's live mode: each change of a setting or a point refits the model in Python.

import { Activity } from "./activity.js";
import { codeEditor } from "./editors.js";
import { button, element, fill, region, row, withCode } from "./elements.js";
import { LOSS, allows, readAddress, readNumber, writeAddress, writeNumber } from "./live-state.js";
import { Python } from "./python.js";
import { decode, draw } from "./renderer.js";
import { ANSWER, Store } from "./storage.js";

const CODE = `${ANSWER}code`;

export function start(settings, anchor) {
  new Live(settings).mount(anchor);
}

class Live {
  picture = null;
  wanted = false; // something has changed since the running refit began

  constructor(page) {
    Object.assign(this, { page, strings: page.strings, state: readAddress(page), python: new Python(page) });
    this.activity = new Activity(this.python);
    this.plot = element("div", { class: "explorer-plot" });
    this.problem = element("p", { class: "in-page-problem", role: "alert" });
    this.retry = button(this.strings.retry, () => this.refit());
  }

  mount(anchor) {
    const controls = Object.entries(this.page.controls).map(([name, control]) => this.slider(name, control));
    const status = row(this.activity.status, this.activity.output, this.retry);
    status.classList.add("in-page-refit");
    const parts = [this.plot, status, this.lossChoice(), ...controls, this.problem, ...this.pointTools()];
    const panel = region("in-page-live", ...parts);
    anchor.replaceChildren(panel, this.codeBox());
    anchor.classList.remove("d-print-none");
    Object.assign(panel, { tabIndex: -1 }).focus({ preventScroll: true });
    panel.scrollIntoView({ block: "start", behavior: "instant" });
    if (this.state.invalid) this.problem.textContent = this.strings.badAddress;

    this.plot.addEventListener("click", (event) => this.addClicked(event));
    let width;
    new ResizeObserver(() => {
      if (width !== this.plot.clientWidth) requestAnimationFrame(() => this.draw());
      width = this.plot.clientWidth;
    }).observe(this.plot);
    this.refit();
  }

  changed() {
    this.problem.textContent = "";
    this.refit();
  }

  /** One refit at a time: a slider that is dragged skips the values that it passes meanwhile. */
  async refit() {
    writeAddress(this.state);
    this.wanted = true;
    if (this.plot.ariaBusy === "true") return;
    [this.plot.ariaBusy, this.retry.hidden] = ["true", true];
    while (this.wanted) {
      this.wanted = false;
      const packed = await this.activity.call("refit", { settings: this.state.settings, points: this.state.points });
      this.retry.hidden = Boolean(packed);
      if (!packed) break;
      this.picture = await decode(packed);
      this.draw();
    }
    this.plot.ariaBusy = "false";
    this.plot.classList.toggle("outdated", !this.retry.hidden);
  }

  draw() {
    if (this.picture) draw(this.plot, this.picture, 0, this.strings.caption);
  }

  lossChoice() {
    const options = Object.entries(this.page.losses).map(([value, name]) => element("option", { value }, name));
    const select = Object.assign(element("select", {}, ...options), { value: this.state.settings[LOSS] });
    select.addEventListener("change", () => {
      this.state.settings[LOSS] = select.value;
      this.changed();
    });
    return element("label", { class: "in-page-control" }, element("span", {}, this.strings.loss), select);
  }

  slider(name, control) {
    const { label, low, reach, step } = control;
    const min = Math.ceil(low / step) * step;
    const range = element("input", { type: "range", min, max: reach, step, "aria-label": label });
    const field = element("input", { type: "text", inputmode: "decimal", autocomplete: "off", "aria-label": label });
    const show = () => {
      range.value = this.state.settings[name];
      range.ariaValueText = field.value = writeNumber(this.state.settings[name], this.page.language);
    };
    const set = (value) => {
      if (value !== undefined) this.state.settings[name] = value;
      show();
      if (value !== undefined) this.changed();
    };
    range.addEventListener("input", () => set(Number(range.value)));
    field.addEventListener("change", () => set(this.typed(field, control)));
    show();
    return element("div", { class: "in-page-control", "data-name": name }, element("span", {}, label), range, field);
  }

  /** The field's number; or undefined, once the page says what the field takes. */
  typed(field, limits) {
    const value = readNumber(field.value, this.page.language);
    if (allows(limits, value)) return value;
    const [low, high] = [limits.low, limits.high].map((limit) => writeNumber(limit, this.page.language));
    this.problem.textContent = fill(this.strings[limits.whole ? "whole" : "number"], { label: limits.label, low, high });
    return undefined;
  }

  pointTools() {
    const { axes } = this.page;
    // Plain text fields: a phone's number pad may have no minus sign.
    const fields = axes.map(() => element("input", { type: "text", autocomplete: "off" }));
    const labels = axes.map(({ label }, i) => element("label", {}, `${label} `, fields[i]));
    const add = () => {
      const point = fields.map((field, i) => this.typed(field, axes[i]));
      if (!point.includes(undefined)) this.add(point);
    };
    for (const field of fields) field.addEventListener("keydown", ({ key }) => key === "Enter" && add());
    const keepUpTo = (end) => () => {
      this.state.points = this.state.points.slice(0, end);
      this.changed();
    };
    const removers = [button(this.strings.undo, keepUpTo(-1)), button(this.strings.clear, keepUpTo(0))];
    return [element("p", {}, this.strings.click), row(...labels, button(this.strings.add, add), ...removers)];
  }

  addClicked({ clientX, clientY }) {
    const area = this.plot.querySelector(".explorer-area")?.getBoundingClientRect();
    if (!area) return;
    const shares = [(clientX - area.left) / area.width, (area.bottom - clientY) / area.height];
    if (shares.some((share) => share < 0 || share > 1)) return;
    this.add(this.page.axes.map(({ low, high }, i) => Number((low + shares[i] * (high - low)).toFixed(2))));
  }

  add(point) {
    if (this.state.points.length < this.page.mostPoints) {
      this.state.points.push(point);
      this.changed();
    } else this.problem.textContent = fill(this.strings.full, { count: this.page.mostPoints });
  }

  codeBox() {
    const warning = element("p", { class: "in-page-problem", role: "alert" });
    const saved = () => store.texts.get(CODE) ?? this.page.example;
    const store = new Store("playground", {
      changed: () => (editor.text = saved()),
      warn: (failing) => (warning.textContent = failing ? this.strings.unsaved : ""),
    });
    const run = async () => {
      const { settings, points } = this.state;
      const blocks = await activity.call("run", { code: editor.text, rows: settings.rows, points });
      if (blocks) activity.show(blocks);
    };
    const editor = codeEditor({ text: saved(), label: this.strings.code, changed: (t) => store.set(CODE, t), run });
    const trigger = button(this.strings.run, run, "primary");
    const activity = new Activity(this.python, trigger);
    const introduction = [
      element("h3", {}, this.strings.code),
      element("p", {}, ...withCode(this.strings.names)),
      element("p", { class: "in-page-keys" }, this.strings.keys),
    ];
    const controls = row(trigger, activity.status);
    return region("in-page-box", ...introduction, editor.element, warning, controls, activity.output);
  }
}
