// The bar above every screen: the title, the timer, the display settings and the proctor's way in.

import { LANGUAGES } from "./bidi.js";
import { display, minutesAndSeconds, say, setDisplay } from "./display.js";
import { button, choice, examTitle, h, icon } from "./dom.js";
import { keepWordsWhole } from "./fit.js";
import { ask, openDialog, passphraseField } from "./forms.js";
import { askForAddress } from "./joining.js";
import { idAndName } from "./people.js";
import { verifyProctor } from "./pin.js";

/** @import { App } from "./app.js" */

/** The minutes left that a screen reader announces, from the last. The timer changes colour at the first. */
const WARNINGS = [1, 5];

/** @param {App} app */
export function bar(app) {
  const id = app.admission?.person?.id ?? app.sitting?.examinee;
  const who = app.view === "examinee" && id !== undefined && idAndName(app, id);
  const [{ title }, { link }] = [app.about, app];
  /** @type {(symbol: import("./dom.js").Icon, label: string, click: () => unknown) => HTMLElement} */
  const tool = (symbol, label, click) =>
    h("button", { type: "button", "aria-label": label, click }, icon(symbol), h("span", {}, label));
  return h(
    "header",
    { class: app.view === "desk" && "proctors" },
    h(
      "div",
      { class: "names" },
      h("p", { class: "title" }, app.view === "locked" ? "thetabox" : title ? examTitle(title) : say("exam")),
      who && h("p", { class: "who" }, who),
    ),
    h(
      "div",
      { class: "timer", role: "timer", "aria-label": say("timeLeft") },
      icon("clock"),
      h("span", { dir: "ltr" }),
    ),
    link &&
      h(
        "div",
        { class: "no-link", hidden: true },
        tool("warning", say("noLink"), () => askForAddress(link)),
      ),
    tool("text", say("display"), () => chooseDisplay(app)),
    app.view === "examinee" && tool("lock", say("proctor"), () => callProctor(app)),
    app.view === "joining" && tool("lock", say("proctor"), () => app.show("locked")),
  );
}

/** @param {App} app */
export function drawTimer({ secondsLeft, link }) {
  document.querySelector(".no-link")?.toggleAttribute("hidden", !link?.isDown);
  const timer = /** @type {HTMLElement} */ (document.querySelector(".timer"));
  timer.hidden = secondsLeft === null;
  const count = WARNINGS.find((minutes) => secondsLeft !== null && secondsLeft <= 60 * minutes);
  timer.classList.toggle("low", count !== undefined);
  timer.lastElementChild?.replaceChildren(minutesAndSeconds(secondsLeft ?? 0));

  const announcer = /** @type {HTMLElement} */ (document.getElementById("announcer"));
  if (announcer.dataset.warning === String(count)) return;
  announcer.dataset.warning = String(count);
  announcer.textContent = count ? say("minutesLeft", { count: Math.ceil((secondsLeft ?? 0) / 60) }) : "";
}

/**
 * Opens the proctor's screen for whoever has the PIN or the passphrase.
 * @param {App} app
 */
export async function callProctor(app) {
  const passphrase = passphraseField("passphraseOrPin");
  const submit = async () => verifyProctor(app, await passphrase.take());
  const warning = app.isAsking && app.secondsLeft !== null && h("p", {}, say("clockRuns"));
  const question = { title: say("proctorOnly"), yes: say("open"), submit };
  if (!app.about.sealed || (await ask(question, warning, passphrase.box))) await app.openDesk();
}

/**
 * Draws the same screen again, with whatever has been ticked or typed on it.
 * @param {App} app
 */
function redraw(app) {
  const inputs = () => [.../** @type {HTMLElement} */ (document.querySelector("main")).querySelectorAll("input")];
  const before = inputs();
  app.draw();
  for (const [place, input] of inputs().entries()) {
    const { value, checked } = before[place];
    if (input.value === value && input.checked === checked) continue;
    Object.assign(input, { value, checked }).dispatchEvent(new Event("input", { bubbles: true }));
  }
}

/** @param {App} app */
function chooseDisplay(app) {
  const { dialog, show } = openDialog();
  /** @type {(name: keyof typeof display, options: [value: string, label: string][]) => HTMLElement} */
  const setting = (name, options) => {
    const choices = options.map(([value, label]) => {
      const change = () => {
        void app.changeDisplay({ [name]: value });
        setDisplay(app.display);
        if (name !== "language") return keepWordsWhole();
        redraw(app);
        fillDialog();
        /** @type {HTMLElement} */ (dialog.querySelector("[name=language]:checked")).focus();
      };
      const lang = name === "language" && value;
      return choice({ name, value, checked: display[name] === value, change }, h("bdi", { lang }, label));
    });
    return h("fieldset", {}, h("legend", {}, say(name)), h("div", { class: `segments ${name}` }, ...choices));
  };
  const fillDialog = () =>
    show(
      say("display"),
      setting(
        "textSize",
        [1, 1.25, 1.5, 2].map((size) => [String(size), `${100 * size}%`]),
      ),
      setting("contrast", [
        ["normal", say("normal")],
        ["high", say("high")],
      ]),
      setting(
        "language",
        LANGUAGES.translations.map(({ language, name }) => [language, name]),
      ),
      button(say("close"), () => dialog.close(), "primary"),
    );
  fillDialog();
}
