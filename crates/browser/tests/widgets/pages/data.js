export const FRUITS = ["Apple", "Apricot", "Banana", "Cherry", "Grape", "Grapefruit", "Mango"];
export const STATES = ["Arkansas", "Kansas", "Ohio", "Virginia", "West Virginia"];

/** @param {string} text */
export function asPhone(text) {
  const digits = text.replace(/\D/g, "").slice(0, 10);
  return digits.length > 6 ? `(${digits.slice(0, 3)}) ${digits.slice(3, 6)}-${digits.slice(6)}` : digits;
}

/** @param {string} query */
export function fruitsLike(query) {
  return query ? FRUITS.filter((fruit) => fruit.toLowerCase().includes(query.toLowerCase())) : [];
}

export const FORM = {
  name: "old",
  phone: "",
  quantity: "1",
  notes: "",
  gift: false,
  terms: false,
  size: "s",
  plan: "free",
  day: "",
  volume: "2",
  query: "",
};

/** A program of 5,000 lines, of which an editor draws a few dozen. */
export const LONG_PROGRAM = Array.from({ length: 5000 }, (_, index) => `let item${index + 1} = ${index + 1};`).join(
  "\n",
);
