// A pupil's screens in a class with a hub, until the exam begins and once it is over.

import { say } from "./display.js";
import { button, examTitle, facts, field, h, notice, panel } from "./dom.js";
import { ask, form, refusal, submitButton } from "./forms.js";
import { identify, idAndName, listed } from "./people.js";

/** @import { App } from "./app.js" */
/** @import { Claim } from "./engine.js" */
/** @import { Link } from "./link.js" */

/** A longer roster is quicker to type from than to search. */
const MOST_NAMES = 60;

/** @param {Link} link */
function tabletCode({ code }) {
  return facts([[say("thisTablet"), code]]);
}

/** @type {(app: App, claim: Claim) => void} */
function claimSeat(app, claim) {
  app.link?.claim(claim);
  app.admission = undefined;
  app.draw();
}

/** @param {App} app */
export function notMeButton(app) {
  return button(say("notMe"), () => claimSeat(app, "nobody"), "plain");
}

/**
 * Before the teacher admits the tablet, which knows no name until then.
 * @param {App} app
 */
export function joiningScreen(app) {
  const [link, { title }] = [/** @type {Link} */ (app.link), app.about];
  if (link.hasJoined) {
    const text = say(app.hasRecords ? "rejoining" : "awaitAdmission");
    return panel({ symbol: "clock", title: say("waitTitle"), text }, tabletCode(link));
  }
  const { input, box } = field("examinee", say("examineeId"), { hint: say("joinHint"), "data-focus": true });
  const join = () => claimSeat(app, input.value.trim() ? { wants: identify(app, input.value).id } : "keep");
  return panel(
    { symbol: "person", title: title ? examTitle(title) : say("exam") },
    form(join, box, submitButton(say("join"))),
  );
}

/**
 * On a tablet that is unlocked, with nobody yet allowed to begin.
 * @param {App} app
 * @param {Link} link
 */
export function seatScreen(app, link) {
  const { seat, phase } = link.standing ?? {};
  if (seat === "open" || seat === "unlisted") return pickingScreen(app, seat === "unlisted");
  const isSeated = typeof seat === "object";
  const text = say(
    !seat ? "awaitAdmission" : !isSeated ? "awaitTeacher" : phase === "ended" ? "classOver" : "awaitStart",
  );
  return panel(
    { symbol: "clock", title: say("waitTitle"), text },
    isSeated && facts([[say("examineeId"), idAndName(app, seat.granted)]]),
    tabletCode(link),
    seat && notMeButton(app),
  );
}

/**
 * @param {App} app
 * @param {boolean} wasUnlisted
 */
function pickingScreen(app, wasUnlisted) {
  const { input, box } = field("examinee", say("examineeId"), { required: true });
  const pick = (/** @type {string} */ id) => claimSeat(app, { wants: identify(app, id).id });
  const names = (app.roster?.length ?? 0) <= MOST_NAMES ? (app.roster ?? []) : [];
  return panel(
    { symbol: "person", title: say("signIn"), wide: names.length > 0 },
    deliveryNotice(app),
    wasUnlisted && notice("serious", say("notListed")),
    names.length > 0 &&
      h("div", { class: "names-to-pick" }, ...names.map(({ id }) => button(idAndName(app, id), () => pick(id)))),
    form(() => pick(input.value), box, submitButton(say("continue"))),
    app.link && tabletCode(app.link),
  );
}

/**
 * Says whether the hub has the last result.
 * @param {App} app
 */
export function deliveryNotice(app) {
  const last = app.sittings.at(-1);
  if (!last || last.hasLeft) return false;
  const name = listed(app, last.examinee)?.name || last.examinee;
  return last.exported ? notice("good", say("delivered", { name })) : notice("caution", say("undelivered"));
}

/** @param {App} app */
export function nextPupilButton(app) {
  const next = async () => {
    await app.act("dismiss");
    app.draw();
  };
  return app.sitting?.exported && button(say("nextExaminee"), next, "plain");
}

/**
 * Explains a lost link, and takes the hub's new address.
 * @param {Link} link
 */
export function askForAddress(link) {
  const { input, box } = field("address", say("hubAddress"), { dir: "ltr", inputmode: "url", required: true });
  const submit = () => {
    const typed = input.value
      .normalize("NFKC")
      .trim()
      .replace(/^\w+:\/\//, "");
    let address;
    try {
      address = new URL(`http://${typed}`);
    } catch {
      throw refusal("badAddress");
    }
    address.port ||= location.port;
    link.redirect(address.origin);
  };
  return ask({ title: say("noLink"), yes: say("continue"), submit }, h("p", {}, say("noLinkText")), box);
}
