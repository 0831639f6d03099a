// The screens that an examinee sees, from signing in to the end.

import { askingScreen } from "./asking.js";
import { ofExam } from "./bidi.js";
import { Painter } from "./content.js";
import { gradeBelow, minutesAndSeconds, say } from "./display.js";
import { button, facts, field, h, notice, panel } from "./dom.js";
import { form, refusal, submitButton } from "./forms.js";
import { deliveryNotice, nextPupilButton, notMeButton, seatScreen } from "./joining.js";
import { forgetPassages } from "./passage.js";
import { extraMinutesOf, identify, listed, sittingOf } from "./people.js";
import { questionCard } from "./question.js";
import { writingScreen } from "./writing.js";

/** @import { Admission, App } from "./app.js" */
/** @import { Done, Person } from "./engine.js" */

/** @param {App} app */
export function examineeScreen(app) {
  const { screen, admission } = app;
  if (screen.kind === "question") return askingScreen(app, screen);
  if (screen.kind === "writing") return writingScreen(app, screen, screen.place === 0 && shortfall(app));
  if (screen.kind === "done" && app.sitting?.hasLeft) {
    return panel({ symbol: "tablet", title: say("moved"), text: say("movedText") }, app.link && nextPupilButton(app));
  }
  if (screen.kind === "done") return doneScreen(app, app.sitting?.void ? { ...screen, marks: null } : screen);
  if (screen.kind === "held") {
    const title = say(screen.interrupted ? "interruptedTitle" : "pausedTitle");
    return panel({ symbol: "pause", tone: "caution", title, text: say("heldText") });
  }
  if (!admission && app.link) return seatScreen(app, app.link);
  if (!admission) return panel({ symbol: "clock", title: say("waitTitle"), text: say("waitText") });
  if (!admission.person) return signInScreen(app, admission);
  return admission.practising ? practiceScreen(app, admission) : welcomeScreen(app, admission, admission.person);
}

/**
 * Says that the scored questions were cut short, if they were, and what that costs.
 * @param {App} app
 */
function shortfall({ sitting, about }) {
  if (!sitting?.scoredEnding || sitting.scoredEnding === "finished" || sitting.void || about.longest === 0)
    return false;
  const ranOutBeforeWriting = sitting.scoredEnding === "timeUp" && about.written > 0 && !about.isFree;
  // The count of answers leaves out written ones, which in a free form are questions like any other.
  const isOneList = about.isFree && about.written > 0 && about.unreachedAreWrong;
  const sentences = [
    ranOutBeforeWriting && say(about.writtenSeconds > 0 ? "firstPartOver" : "writtenUnreached"),
    !isOneList && say("youAnswered", { count: sitting.answered }),
    sitting.hasEntry && say("entryRefused"),
    isOneList ? say("blanksWrong") : say(about.unreachedAreWrong ? "restWrong" : "restLeftOut"),
  ];
  const element = notice("caution", sentences.filter(Boolean).join(say("betweenSentences")));
  element.setAttribute("role", "alert");
  return element;
}

/**
 * @param {App} app
 * @param {Admission} admission
 */
function signInScreen(app, admission) {
  const { input, box } = field("examinee", say("examineeId"), { required: true, "data-focus": true });
  const signIn = () => {
    const person = identify(app, input.value);
    if (app.roster && !listed(app, person.id)) throw refusal("notListed");
    if (sittingOf(app, person.id)) throw refusal("satAlready");
    admission.person = person;
    app.draw();
  };
  return panel({ symbol: "person", title: say("signIn") }, form(signIn, box, submitButton(say("continue"))));
}

/**
 * @param {App} app
 * @param {Admission} admission
 * @param {Person} person
 */
function welcomeScreen(app, admission, person) {
  const { seconds, longest, mayStopEarly, unreachedAreWrong, written, writtenSeconds, isFree, isPractice } = app.about;
  const extraMinutes = extraMinutesOf(person, admission.typedMinutes);
  const count = isFree ? longest + written : longest;
  const spoken = (/** @type {number} */ span) =>
    span % 60 ? minutesAndSeconds(span) : say("minutes", { count: span / 60 });
  const scoredRules = [
    say("ruleForward"),
    say("ruleGuess"),
    seconds > 0 && say("ruleEntry"),
    seconds > 0 && unreachedAreWrong && say("ruleUnreached"),
  ];
  const writtenRules = [
    say(longest > 0 ? "ruleWrittenLast" : "ruleWritten"),
    longest > 0 &&
      seconds > 0 &&
      (writtenSeconds > 0 ? say("ruleKept", { time: spoken(writtenSeconds) }) : say("ruleShared")),
  ];
  const freeRules = [say("ruleFree"), longest > 0 && say("ruleBlank"), seconds > 0 && say("ruleHandedIn")];
  const forwardRules = [...(longest > 0 ? scoredRules : []), ...(written > 0 ? writtenRules : [])];
  const rules = [...(isFree ? freeRules : forwardRules), isPractice && say("rulePractice"), say("ruleSaved")];
  const change = (/** @type {Partial<Admission>} */ changes) => () => {
    Object.assign(admission, changes);
    app.draw();
  };
  const begin = async () => {
    forgetPassages();
    await app.start(person, extraMinutes);
    app.draw();
  };
  return panel(
    { symbol: "person", title: say("welcome"), text: ofExam(person.name) || undefined, wide: true },
    facts([
      [say("examineeId"), ofExam(person.id)],
      count > 0 && [say("questions"), mayStopEarly ? say("upTo", { count }) : String(count)],
      written > 0 && !isFree && [say("writtenQuestions"), String(written)],
      [say("time"), seconds > 0 ? spoken(seconds + writtenSeconds + 60 * extraMinutes) : say("untimed")],
      seconds > 0 && extraMinutes > 0 && [say("extraIncluded"), spoken(60 * extraMinutes)],
    ]),
    h("ul", { class: "points" }, ...rules.map((rule) => rule && h("li", {}, rule))),
    admission.practising === false && notice("good", say("practiceDone")),
    form(
      begin,
      h(
        "div",
        { class: "row end" },
        longest > 0 && button(say("tryPractice"), change({ practising: true })),
        submitButton(say("begin")),
      ),
    ),
    admission.selfNamed && button(say("notMe"), change({ person: undefined }), "plain"),
    admission.isByHub && notMeButton(app),
  );
}

/**
 * @param {App} app
 * @param {Admission} admission
 */
function practiceScreen(app, admission) {
  const options = ["5", "6", "7", "10"].map((text) => ({ content: [text], text }));
  const submit = () => {
    admission.practising = false;
    app.draw();
  };
  return questionCard(
    new Painter(app),
    {
      wording: { passage: null, passageId: null, text: [say("practiceText")], image: null },
      answer: { arrangement: "single", lists: [options], parts: [{ prompt: [], input: "options", list: 0, most: 1 }] },
      isChoice: true,
      entry: null,
    },
    { heading: say("practice"), aside: "", note: notice("plain", say("practiceNote")) },
    { label: say(app.about.isFree ? "nextQuestion" : "next"), submit },
  );
}

/**
 * @param {App} app
 * @param {Done} done
 */
function doneScreen(app, { ending, marks }) {
  const { score, outOf, below } = marks ?? {};
  const grade = below ? gradeBelow(below) : ofExam(marks?.grade ?? "");
  const cutShort = shortfall(app);
  const title = say(ending === "finished" && cutShort ? "handedInTitle" : `${ending}Title`);
  return panel(
    {
      symbol: ending === "timeUp" ? "clock" : "check",
      tone: cutShort ? "plain" : "good",
      title,
      text: say("doneText"),
    },
    cutShort,
    Boolean(score || grade) &&
      facts([
        !!score && [say("score"), outOf ? say("scoreOf", { score, outOf }) : ofExam(score)],
        !!grade && [say("grade"), grade],
      ]),
    Boolean(score || grade) && app.about.written > 0 && notice("plain", say("markedLater")),
    app.link && deliveryNotice(app),
    app.link && nextPupilButton(app),
  );
}
