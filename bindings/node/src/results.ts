// What calls give. Properties hold page text with no boundary. `String()` of a `Result` or a `Reply` is for a model.

/** A box, in CSS pixels. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** An element of the numbered list. `ref` names it as a target. */
export interface Entry {
  ref: number;
  role: string;
  name: string;
  value?: string | null;
  states?: string[];
  link?: string | null;
  context?: string | null;
  scroll?: string | null;
  selector?: string | null;
  suggestions?: string[];
  offscreen?: boolean;
  rect: Rect;
}

/** A picture, with its `data` in Base64. Inside a notice it has none, and the result's own `images` has it. */
export interface Image {
  media_type: string;
  width: number;
  height: number;
  data?: string;
}

/** A link, with its absolute address. */
export interface Link {
  url: string;
  text: string;
}

/** A tab. `tab` is its number. */
export interface Tab {
  tab: number;
  title: string;
  url: string;
  current: boolean;
}

/** An element that a person picked. As JSON it is the stored format. */
export interface ElementReference {
  version: number;
  title: string;
  url: string;
  captured_at: string;
  role: string;
  name: string;
  text: string;
  context: string;
  path: string;
  rect: Rect;
  fingerprint: string;
  boundary?: string | null;
  screenshot?: string | null;
  screenshot_omitted?: string | null;
}

/** What a person picked. `ending` is `finished`, `page_changed`, `interrupted` or `timed_out`. */
export interface Picked {
  kind: string;
  references: ElementReference[];
  images: Image[];
  lost: number;
  cancelled: boolean;
  ending: string;
}

/** Something that happened beside the call, such as a `download_saved`. It has only the keys of its kind. */
export interface Notice {
  kind: string;
  message?: string | null;
  dialog?: string | null;
  accepted?: boolean | null;
  name?: string | null;
  path?: string | null;
  host?: string | null;
  scheme?: string | null;
  reason?: string | null;
  url?: string | null;
  entry?: Entry | null;
  picks?: Picked | null;
  text?: string | null;
  parts?: string[];
}

/** What an action gives. `String()` is what a model is shown, with page text inside the boundary. */
export interface Result {
  kind: string;
  notices: Notice[];
  images: Image[];
}

/** What changed between the last call and this one. */
export interface EarlierChanges {
  text: string;
  added: Entry[];
  removed: Entry[];
}

/** What an action did: the new page if it `navigated`, and otherwise what changed. */
export interface Outcome extends Result {
  url: string;
  title: string;
  navigated: boolean;
  status: number | null;
  changed: boolean;
  text: string;
  entries: Entry[];
  added: Entry[];
  removed: Entry[];
  new_text: string;
  passing_text: string;
  earlier: EarlierChanges;
  scrolled: boolean;
  unread: string[];
  total: number | null;
  next_offset: number | null;
  settled: boolean;
  busy: string | null;
  remark: string;
}

/** One chunk of a page as Markdown. `unread` has the reason for each part that could not be read. */
export interface Reading extends Result {
  url: string;
  title: string;
  markdown: string;
  unread: string[];
  total: number;
  next_offset: number | null;
  remark: string;
}

/** One page of the numbered list. */
export interface Snapshot extends Result {
  url: string;
  title: string;
  entries: Entry[];
  unread: string[];
  total: number;
  next_offset: number | null;
}

/** One page of a page's links. */
export interface Links extends Result {
  url: string;
  title: string;
  links: Link[];
  unread: string[];
  total: number;
  next_offset: number | null;
}

/** A picture for a model, with secrets blanked. `images[0].data` has it in Base64. */
export interface Screenshot extends Result {
  media_type: string;
  width: number;
  height: number;
  marks: Entry[];
  remark: string;
}

/** A table or a list of cards, with each row by its headers. `unread` says why rows may be missing. */
export interface RowSet {
  kind: string;
  url: string;
  title: string;
  headers: string[];
  rows: Record<string, string>[];
  footer: Record<string, string>[];
  unread: string[];
  total: number;
  next_offset: number | null;
  remark: string;
}

/** What `rows` gives. */
export type Rows = Result & RowSet;

/** A step in one round of a run. `status` is `done`, `unchanged`, `skipped` or `failed`. */
export interface StepReport {
  label: string;
  action: string;
  status: string;
}

/** A batch or a procedure that ran to its end. */
export interface Run extends Result {
  readings: string[];
  transcript: string;
  steps: StepReport[];
  tables: RowSet[];
}

/** What a person picked when asked. */
export type Picks = Result & Picked;

/** The open tabs. */
export interface Tabs extends Result {
  tabs: Tab[];
}

/** Lines of text: logs, the history, or the stored procedures. */
export interface Report extends Result {
  lines: string[];
  total: number;
  next_offset: number | null;
  remark: string;
}

/** The answer to a model's tool call. A failure is a reply too, with its code in `error`. */
export interface Reply {
  text: string;
  images: Image[];
  error: string | null;
}

/** What the agent wants to do: `open` a `url`, or `act` on an element there. `message` words it for a person. */
export interface Question {
  kind: string;
  session: number;
  url: string;
  action?: string | null;
  phrase?: string | null;
  role?: string | null;
  name?: string | null;
  shown?: string | null;
  record?: string | null;
  input?: string | null;
  detail?: string | null;
  by_page?: boolean | null;
  message: string;
}

/** Something that happened in a session, such as a `navigation`. It has only the keys of its kind. */
export interface Event {
  kind: string;
  time?: string | null;
  session: number;
  call?: number | null;
  by?: string | null;
  name?: string | null;
  target?: string | null;
  step?: string | null;
  error?: string | null;
  took_ms?: number | null;
  question?: Question | null;
  allowed?: boolean | null;
  asked?: boolean | null;
  url?: string | null;
  holder?: string | null;
  state?: string | null;
  path?: string | null;
  reason?: string | null;
  count?: number | null;
}

/** A table, with each row by its headers. `unread` says why rows may be missing. */
export interface Table {
  headers: string[];
  rows: Record<string, string>[];
  footer: Record<string, string>[];
  unread: string[];
}

/** An element that a selector matched. */
export interface Match {
  text: string;
  links: string[];
  attributes: Record<string, string>;
  shown: boolean;
}

/** Cookies and local storage. `state` is in Playwright's format, and `skipped` names what it lacks. */
export interface Logins {
  state: Record<string, unknown>;
  skipped: string[];
}
