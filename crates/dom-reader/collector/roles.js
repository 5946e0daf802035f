// The one reading of the `role` attribute. `Node::explicit_role` in Rust has the same rule, and a test compares them.

/** Every role that an author may use. */
export const ROLES = new Set(
  (
    "alert alertdialog application article banner blockquote button caption cell checkbox code columnheader " +
    "combobox comment complementary contentinfo definition deletion dialog directory doc-backlink doc-biblioref " +
    "doc-glossref doc-noteref document emphasis feed figure form generic graphics-document graphics-object " +
    "graphics-symbol grid gridcell group heading image img insertion link list listbox listitem log main mark " +
    "marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option " +
    "paragraph presentation progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox" +
    " separator slider spinbutton status strong subscript suggestion superscript switch tab table tablist " +
    "tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem"
  ).split(" "),
);

/** Roles that stand for another. */
export const ROLE_SYNONYMS = new Map([
  ["directory", "list"],
  ["doc-backlink", "link"],
  ["doc-biblioref", "link"],
  ["doc-glossref", "link"],
  ["doc-noteref", "link"],
  ["image", "img"],
  ["presentation", "none"],
]);

/**
 * The first token of a `role` attribute that is a known role, in any ASCII case.
 * @param {string | null} attribute
 * @returns {string} Empty if there is none.
 */
export function parseRole(attribute) {
  if (!attribute) return "";
  // Nearly every attribute is one role in lower case.
  const role = ROLES.has(attribute)
    ? attribute
    : (attribute
        .replace(/[A-Z]/g, (letter) => letter.toLowerCase())
        .split(/[ \t\n\f\r]+/)
        .find((token) => ROLES.has(token)) ?? "");
  return ROLE_SYNONYMS.get(role) ?? role;
}
