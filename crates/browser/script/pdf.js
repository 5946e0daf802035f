// Gets the file that the browser's viewer for PDF or XML shows.

import { isPdfDocument } from "../../dom-reader/collector/appearance.js";
import { calls } from "../../dom-reader/collector/calls.js";

/** The document as XML, unless it is a PDF. Where the browser draws a tree, it keeps the source in a hidden element. */
calls.xmlSource = () => {
  if (isPdfDocument(document)) return null;
  const nodes = (document.getElementById("webkit-xml-viewer-source-xml") ?? document).childNodes;
  return [...nodes].map((node) => new XMLSerializer().serializeToString(node)).join("\n");
};

/** Asks for the document's own address again, from the browser's cache if that has it. */
calls.fetchPdf = async (maxBytes) => {
  try {
    const response = await fetch(location.href, { cache: "force-cache", redirect: "error" });
    if (!response.ok || !response.body) return { verdict: "unavailable" };
    const reader = response.body.getReader();
    const parts = [];
    let size = 0;
    let isTooLarge = Number(response.headers.get("content-length")) > maxBytes;
    while (!isTooLarge) {
      const { value } = await reader.read();
      if (!value) return { verdict: "file", base64: await base64Of(new Blob(parts)) };
      parts.push(value);
      isTooLarge = (size += value.length) > maxBytes;
    }
    await reader.cancel();
    return { verdict: "tooLarge" };
  } catch {
    return { verdict: "unavailable" };
  }
};

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}
