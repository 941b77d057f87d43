// The playground's live mode: each change of a setting or a point goes to Python, for the models that it affects.

import { choices, element, region, row, withCode } from "../elements.js";
import { decode, onNewWidth } from "../explorer/renderer.js";
import { Activity } from "../python/activity.js";
import { codeBox } from "../python/code-box.js";
import { Python } from "../python/python.js";
import { holdStill } from "../sliders.js";
import { Controls } from "./controls.js";
import { linkedTask, readState, sliderSettings, writeAddress } from "./state.js";
import { classification, regression } from "./tasks.js";

const LAYOUTS = { regression, classification };

export class Live {
  tasks = {}; // those opened so far, by name; `task` is the one in view
  wanted = false; // something has changed since the running refit began

  constructor(page, anchor) {
    Object.assign(this, { page, strings: page.strings, python: new Python(page) });
    this.activity = new Activity(this.python, this.strings.retry, () => this.refit(), "");
    this.retry = this.activity.trigger;
    this.body = element("div", { class: "live-body" });
    const [names, linked] = [Object.keys(this.page.tasks), linkedTask()];
    const first = linked ?? names[0];
    const labels = names.map((name) => [name, this.page.tasks[name].label]);
    const choice = choices("live-switch", this.strings.task, labels, (name) => {
      const { nu, depth, lambda, gamma, M } = this.task.state.settings; // not `rows`: 50 would hide the shapes
      const carried = Object.entries({ nu, depth, lambda, gamma, M }).filter(([, value]) => value !== undefined);
      this.open(name, carried, true);
    });
    choice.value = first;
    const panel = region("in-page-live", row(choice.element, this.activity.status, this.retry), this.activity.output, this.body);
    anchor.replaceChildren(panel, this.codeBox());
    anchor.classList.remove("d-print-none");
    this.open(first, linked ? location.search : sliderSettings(), !linked);
    Object.assign(panel, { tabIndex: -1 }).focus({ preventScroll: true });
    panel.scrollIntoView({ block: "start", behavior: "instant" });
    onNewWidth(this.body, () => this.draw());
  }

  /** A task starts from `query` the first time, and after that is as it was left. */
  open(name, query, quietly) {
    if (!this.tasks[name]) {
      const description = this.page.tasks[name];
      const state = readState(description, new URLSearchParams(query), this.page.mostPoints);
      state.invalid &&= !quietly;
      const controls = new Controls(this.page, description, state, () => this.refit());
      this.tasks[name] = { state, example: description.example, ...LAYOUTS[name](controls) };
    }
    this.task = this.tasks[name];
    this.body.replaceChildren(this.task.element);
    this.code.refresh();
    this.draw();
    this.refit();
  }

  /** One call at a time: a slider that is dragged skips the values that it passes meanwhile. */
  async refit() {
    writeAddress(this.task.state);
    this.wanted = true;
    if (this.body.ariaBusy === "true") return;
    [this.body.ariaBusy, this.retry.hidden] = ["true", true];
    while (this.wanted && this.retry.hidden) {
      this.wanted = false;
      this.retry.hidden = await this.update(this.task.parts);
    }
    this.body.ariaBusy = "false";
    this.body.classList.toggle("outdated", !this.retry.hidden);
  }

  /** Whether the parts are now up to date. Python is not asked again for what one already shows. */
  async update(parts) {
    const drawings = []; // Python fits the next model while the page draws this one
    let answered = true;
    for (const part of parts) {
      const request = part.request();
      const key = JSON.stringify(request);
      if (key === part.key) continue;
      const result = await this.activity.call(...request);
      answered = Boolean(result);
      if (!answered) break;
      drawings.push(this.show(part, key, result));
    }
    await Promise.all(drawings);
    return answered;
  }

  async show(part, key, result) {
    const isFirst = !part.result;
    Object.assign(part, { key, result: { ...result, pictures: await decode(result.pictures) } });
    if (isFirst) part.draw(part.result);
    else holdStill(this.body.querySelector(".live-stage"), part.element, () => part.draw(part.result));
  }

  draw() {
    for (const part of this.task.parts) {
      part.element.style.minHeight = "";
      if (part.result) part.draw(part.result);
    }
  }

  codeBox() {
    const request = (code) => {
      const { settings, points } = this.task.state;
      return ["run", { code, rows: settings.rows, shape: settings.shape ?? "", noise: settings.noise ?? 0, points }];
    };
    this.code = codeBox(this.page, this.python, { label: this.strings.code, original: () => this.task.example, request });
    const introduction = [element("h3", {}, this.strings.code), element("p", {}, ...withCode(this.strings.names))];
    return region("in-page-box", ...introduction, ...this.code.parts);
  }
}
