// The office's side of a test: a scratch folder, the thetabox command and a small exam.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const PASSPHRASE = "correct horse battery staple";
const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
const BUILT = resolve(REPOSITORY, process.env.CARGO_TARGET_DIR ?? "target", "debug");
export const BINARY = resolve(process.env.THETABOX_PROGRAMS ?? BUILT, "thetabox");

/** @param {(string | number)[][]} rows */
export function csv(rows) {
  return rows.map((row) => row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(",") + "\n").join("");
}

/**
 * The cells of a question's options.
 * @param {(string | number)[]} options
 */
export function lettered(options) {
  return Object.fromEntries(options.map((option, place) => [`option_${String.fromCharCode(97 + place)}`, option]));
}

export class Office {
  folder = mkdtempSync(join(tmpdir(), "thetabox-"));

  constructor() {
    process.on("exit", () => rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 }));
  }

  /** @param {string} name */
  path(name) {
    return join(this.folder, name);
  }

  /** @param {string} name */
  url(name) {
    return pathToFileURL(this.path(name)).href;
  }

  /** @type {(name: string, contents: string | Buffer) => void} */
  write = (name, contents) => writeFileSync(this.path(name), contents);

  /** @type {(name: string) => string} */
  read = (name) => readFileSync(this.path(name), "utf8");

  /** @param {string} command Split at spaces. */
  run(command) {
    const env = { ...process.env, THETABOX_PASSPHRASE: PASSPHRASE, XDG_CONFIG_HOME: this.folder, HOME: this.folder };
    return execFileSync(BINARY, command.split(" "), { cwd: this.folder, env, encoding: "utf8", stdio: "pipe" });
  }

  /**
   * The rows of a table with no commas in its cells.
   * @param {string} command
   */
  table(command) {
    const [header, ...rows] = this.run(command)
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(","));
    return rows.map((row) => Object.fromEntries(header.map((name, column) => [name, row[column]])));
  }

  /**
   * Writes NAME.bank and NAME.html: a fixed form, which shows its score. It is forward only unless it `isFree`.
   * @param {string} name
   * @param {Record<string, string | number | undefined>[]} questions Cells by their columns' names.
   * @param {string} rules
   */
  form(name, questions, rules = "", { isFree = false, sealed = false } = {}) {
    const columns = [...new Set(questions.flatMap(Object.keys))];
    const rows = questions.map((cells, place) => [`q${place + 1}`, ...columns.map((column) => cells[column] ?? "")]);
    this.write("items.csv", csv([["item", ...columns], ...rows]));
    this.write("exam.toml", isFree ? rules : `navigation = "forward"\n${rules}`);
    this.run(`pack --items items.csv --exam exam.toml -o ${name}.bank${sealed ? "" : " --unsealed"}`);
    this.run(`kiosk ${name}.bank -o ${name}.html --show-score`);
    return this.url(`${name}.html`);
  }

  /**
   * Writes NAME.bank and NAME.html: an adaptive exam of `length` questions from 40, whose right option is known
   * from the question's text.
   * @param {string} name
   * @param {{ length?: number, rules?: string, sealed?: boolean, kiosk?: string }} options
   */
  sums(name, { length = 4, rules = "minutes = 10", sealed = false, kiosk = "" } = {}) {
    const numbers = Array.from({ length: 40 }, (_, index) => index + 10);
    const wording = numbers.map((n) => [`q${n}`, `What is twice ${n}?`, 2 * n, 2 * n + 1, 2 * n + 2, n + 2, "A"]);
    const columns = ["item", "question", "option_a", "option_b", "option_c", "option_d", "key"];
    this.write("items.csv", csv([columns, ...wording]));
    this.write("curves.csv", csv([["item", "a", "b"], ...numbers.map((n) => [`q${n}`, 1.2, (n - 30) / 10])]));
    const stop = `[stop]\nmin_items = ${length}\nmax_items = ${length}\nse = 0`;
    this.write("exam.toml", `title = "${name}"\n${rules}\n${stop}`);
    this.run("import curves.csv -o sums.model");
    this.run(`pack sums.model --items items.csv --exam exam.toml -o ${name}.bank${sealed ? "" : " --unsealed"}`);
    this.run(`kiosk ${name}.bank -o ${name}.html ${kiosk}`.trim());
    return this.url(`${name}.html`);
  }
}
