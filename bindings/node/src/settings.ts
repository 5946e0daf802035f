// Made from the library's table of options by crates/browser/tests/sdk/bindings.rs. Do not edit.

/** The settings that a context may have too. */
export interface Settings {
  /** Work in this open tab of an attached browser, and leave it open */
  cdp_target?: string;
  /** When a person is asked */
  policy?: "trusted" | "standard" | "strict" | "unattended";
  /** Hosts that open without asking, such as example.com,*.example.org */
  allow?: string[];
  /** A fence: no request reaches any other host */
  only?: string[];
  /** Secrets that are typed as $name: {"name": {"value": "…", "hosts": ["example.com"]}} */
  secrets?: string | object;
  /** Treat the fields that this CSS selector matches as password fields */
  sensitive_fields?: string[];
  /** Treat the fields that this CSS selector matches as ordinary, whatever their labels say */
  ordinary_fields?: string[];
  /** How far into a page the agent sees */
  reach?: "page" | "all";
  /** Let pop-ups be tabs of their own */
  tabs?: boolean;
  /** Let the agent read the data that pages fetch */
  responses?: boolean;
  /** Allow uploads of the files inside this folder */
  upload_root?: string;
  /** Save downloads in this folder */
  download_dir?: string;
  /** The limit for one action, in seconds */
  timeout?: number;
  /** Release a browser that has been unused for this long, in seconds */
  idle?: number;
  /** The most characters in a reply, for a client that cuts longer ones */
  reply_limit?: number;
  /** Keep procedures in this SQLite file */
  store?: string;
  /** The size of the viewport, such as 390x844@3 */
  viewport?: string;
  /** How many device pixels make a CSS pixel */
  scale?: number;
  /** Lay pages out as a phone does, with a touch screen */
  mobile?: boolean;
  /** Show pages a touch screen */
  touch?: boolean;
  /** The language and formats of pages, such as de-DE */
  locale?: string;
  /** The time zone of pages, such as Europe/Berlin */
  timezone?: string;
  /** The user agent */
  user_agent?: string;
  /** The colours that pages are asked for */
  color_scheme?: "light" | "dark";
  /** Write cookies and local storage here as they change */
  save_state?: string;
  /** Load cookies and local storage, in Playwright's storageState format, into a throwaway profile */
  state?: string | object;
  /** Send every request through http://user:password@host:port, https:// or socks5:// */
  proxy?: string;
  /** Sign in by HTTP authentication, on that secret's hosts */
  http_auth?: string[];
  /** Add a header to the requests for that secret's hosts */
  header?: string[];
  /** Record each call with a picture, to step through in DIR/index.html */
  trace?: string;
  /** Record the requests, as HAR 1.2 */
  har?: string;
  /** Keep the values of cookies in the HAR */
  har_cookies?: boolean;
  /** Keep the responses that are text in the HAR */
  har_bodies?: boolean;
}

/** The settings of a browser, and of its sessions. */
export interface BrowserSettings extends Settings {
  /** Where the profile and the procedures are kept */
  data_dir?: string;
  /** The browser to launch */
  chrome?: string;
  /** Add an argument to the browser's command line */
  chrome_args?: string[];
  /** Use a throwaway profile, and not the saved one with its sign-ins */
  isolated?: boolean;
  /** Fail while another browser has the saved profile */
  require_profile?: boolean;
  /** Show the browser's window */
  headed?: boolean;
  /** Trust this certificate, or this authority's */
  trust_cert?: string[];
  /** Work in your own Chrome, through the extension that `pagehand extension` sets up */
  extension?: boolean;
  /** Attach to a running browser, and touch only our own tabs; or to one page's socket */
  cdp?: string;
  /** Take the browser from a Selenium Grid, or any WebDriver endpoint that offers CDP */
  grid?: string;
  /** A header for the cdp or grid address, such as "Authorization: Bearer …" */
  cdp_headers?: Record<string, string>;
}
