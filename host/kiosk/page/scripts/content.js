// Draws what an author wrote. Only the elements and attributes that are listed here can reach the page.

import { LANGUAGES, runsAgainst } from "./bidi.js";
import { layoutDirection, ownWriting, say } from "./display.js";
import { h } from "./dom.js";
import { formula, withPunctuation } from "./formula.js";
import { loadAfterPaint } from "./media.js";
import { picture } from "./picture.js";
import { soundControls } from "./sound.js";

/** @import { App } from "./app.js" */
/** @import { Attributes } from "./dom.js" */
/** @import { Tree } from "./engine.js" */
/** @typedef {(part: number) => Node | undefined} GapFiller */

const CONTENT_TAGS = new Set(
  "p h2 blockquote pre ul ol li table caption tbody tr th td strong em u s mark code sup sub ruby rt".split(" "),
);
const CONTENT_ATTRIBUTES = new Set(["type", "start", "colspan", "rowspan"]);
/** A picture that is narrower or lower than this is a symbol in its line, and gets no buttons. */
const FIGURE_PIXELS = { width: 160, height: 64 };

/** Draws content in the exam's language. */
export class Painter {
  #app;

  /**
   * @param {App} app
   * @param {string} [language] The page's own, if there is none.
   */
  constructor(app, language) {
    this.#app = app;
    /** The attributes of anything that holds the author's words. */
    this.written = language ? LANGUAGES.exam : { ...ownWriting(), dir: layoutDirection() };
    /** The same for a box that takes a number. */
    this.numeric = { ...this.written, dir: "ltr" };
  }

  /**
   * @param {Tree} tree
   * @param {Attributes & { class?: string }} attributes
   * @param {GapFiller} [gap]
   */
  block(tree, attributes = {}, gap) {
    const classes = `content ${attributes.class ?? ""}`.trim();
    const inner = withPunctuation(tree.map((node) => this.#node(node, gap)));
    return this.#keepOrder(h("div", { ...this.written, ...attributes, class: classes }, ...inner));
  }

  /**
   * Lets a block with no word in the exam's direction, such as a number or a quotation, run its own way.
   * @param {HTMLElement} element
   */
  #keepOrder(element) {
    const isBlock = element.matches("div, p, h2, blockquote, li, caption, th, td");
    if (isBlock && runsAgainst(element.textContent ?? "", this.written.dir)) element.classList.add("foreign");
    return element;
  }

  /**
   * @param {number} file
   * @param {string} alt
   * @param {string} [width]
   */
  image(file, alt, width) {
    const image = h("img", { alt: alt || say("picture"), width, draggable: "false" });
    loadAfterPaint(image, this.#app.engine, file);
    return image;
  }

  /**
   * @param {Tree[number]} node
   * @param {GapFiller} [gap]
   * @returns {Node | string | undefined}
   */
  #node(node, gap) {
    if (typeof node === "string") return node;
    const [tag, attributes, ...children] = node;
    if (tag === "math") return formula(node);
    if (tag === "gap") return gap?.(Number(attributes.part));
    if (tag === "audio") return soundControls(this.#app, Number(attributes.src), Number(attributes["data-plays"] ?? 0));
    if (tag === "img") {
      const image = this.image(Number(attributes.src), attributes.alt, attributes.width);
      image.addEventListener("load", () => frameIfLarge(image));
      return image;
    }
    const kept = Object.entries(attributes).filter(([name]) => CONTENT_ATTRIBUTES.has(name));
    // A screen reader would announce an empty corner as the heading of its row and column.
    const name = tag === "th" && children.length === 0 ? "td" : CONTENT_TAGS.has(tag) ? tag : "span";
    const inner = withPunctuation(children.map((child) => this.#node(child, gap)));
    const element = h(/** @type {"span"} */ (name), Object.fromEntries(kept), ...inner);
    return tag === "table" ? h("div", { class: "frame table" }, element) : this.#keepOrder(element);
  }
}

/** @param {HTMLImageElement} image */
function frameIfLarge(image) {
  const { width, height } = image.getBoundingClientRect();
  const isLarge = width >= FIGURE_PIXELS.width && height >= FIGURE_PIXELS.height;
  if (!isLarge || !image.closest(".wording, .passage") || image.closest("table, .options")) return;
  const place = new Text();
  image.before(place);
  place.replaceWith(picture(image));
}
