// Runs in the page's own world. A page that opens a PDF from memory revokes its address at once, and the file could
// then not be read.

export function keepPdfBlobs() {
  /** How much later than the page asks a PDF's address is revoked, in milliseconds. */
  const KEPT_MS = 60_000;
  const { apply } = Reflect;
  const { timeout } = AbortSignal;
  const addresses = new Set();
  URL.createObjectURL = new Proxy(URL.createObjectURL, {
    apply(create, self, args) {
      const address = apply(create, self, args);
      if (args[0]?.type === "application/pdf") addresses.add(address);
      return address;
    },
  });
  URL.revokeObjectURL = new Proxy(URL.revokeObjectURL, {
    apply(revoke, self, args) {
      if (!addresses.delete(args[0])) return apply(revoke, self, args);
      // This is no timer of the page's, for which an action would wait.
      apply(timeout, AbortSignal, [KEPT_MS]).addEventListener("abort", () => apply(revoke, self, args));
    },
  });
}
