// Files between the person's machine and the page: the card for a file field, and the list of downloads.

import { byId, create, toast } from "./elements.js";
import { send } from "./link.js";

/** In Base64 it must fit in one message. */
const CHUNK_BYTES = 512 << 10;

/**
 * @param {{ maxFiles: number, maxMebibytes: number }} limits
 * @param {() => void} close
 * @returns {import("./dialog.js").Card}
 */
export function cardOfFileChooser({ maxFiles, maxMebibytes }, close) {
  const field = create("input", { type: "file", multiple: maxFiles > 1, required: true, ariaLabel: "Files" });
  const limit =
    maxFiles > 1
      ? `Up to ${maxFiles} files, of ${maxMebibytes} MiB in all.`
      : `One file, of up to ${maxMebibytes} MiB.`;
  const answer = (/** @type {boolean} */ accept) => {
    const files = [...(field.files ?? [])];
    const size = files.reduce((sum, file) => sum + file.size, 0);
    field.setCustomValidity(size > maxMebibytes << 20 || files.length > maxFiles ? `That is too much. ${limit}` : "");
    if (accept && !field.reportValidity()) return;
    if (accept) upload(files).catch(() => toast("A file could not be read."));
    close();
  };
  return { caption: "The page asks for a file", message: limit, fields: [field], answer };
}

/** @param {File[]} files */
async function upload(files) {
  // All is read before anything is sent, so that two uploads cannot mix.
  const requests = [];
  for (const file of files) {
    requests.push({ begin_file: file.name });
    for (let start = 0; start < file.size; start += CHUNK_BYTES)
      requests.push({ file_bytes: await base64Of(file.slice(start, start + CHUNK_BYTES)) });
  }
  for (const request of [...requests, "finish_upload"]) send(request);
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}

/** @param {{ name?: string, failure?: string }[]} downloads The oldest first. */
export function showDownloads(downloads) {
  const items = downloads.map(({ name, failure }, place) => {
    const link = create("a", { href: `download/${place}`, download: name, title: name }, name ?? "");
    return create("li", {}, failure ? create("strong", {}, `Failed: ${failure}`) : link);
  });
  byId("downloads").hidden = items.length === 0;
  byId("files").replaceChildren(...items.reverse());
}
