// Takes files and folders that are dropped anywhere on a screen that has a place for them.

import { act } from "./actions.js";

const dropzone = () => /** @type {HTMLFormElement | null} */ (document.querySelector("form.dropzone"));

/**
 * A file, or all those in a folder, each with its path within the drop.
 * @param {FileSystemEntry} entry
 * @returns {Promise<[File, string][]>}
 */
async function filesOf(entry) {
  if (entry.isFile) {
    const file = await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle));
    return [[file, entry.fullPath.slice(1)]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {[File, string][]} */
  const found = [];
  // A reader gives a hundred at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((...settle) => reader.readEntries(...settle));
    if (some.length === 0) return found;
    found.push(...(await Promise.all(some.map(filesOf))).flat());
  }
}

/**
 * @param {DataTransferItem} item
 * @returns {Promise<[File, string][]> | [File, string][]}
 */
function filesIn(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry?.isDirectory ? filesOf(entry) : file ? [[file, file.name]] : [];
}

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  // Left to itself, the browser would open the file in place of the office.
  event.preventDefault();
  event.dataTransfer.dropEffect = dropzone() ? "copy" : "none";
  dropzone()?.classList.add("over");
});

addEventListener("dragleave", () => dropzone()?.classList.remove("over"));

addEventListener("drop", async (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  const [form, body] = [dropzone(), new FormData()];
  form?.classList.remove("over");
  const files = await Promise.all([...event.dataTransfer.items].map(filesIn));
  for (const [file, path] of files.flat()) body.append("file", file, path);
  if (form) await act(form.getAttribute("action") ?? "", form, () => body);
});

addEventListener("change", async ({ target }) => {
  const chooser = /** @type {HTMLInputElement} */ (target);
  if (!chooser.form?.matches(".dropzone")) return;
  await act(chooser.form.getAttribute("action") ?? "", chooser.form);
  // The same file can then be chosen again.
  chooser.value = "";
});
