//! The examples that end each command's help.

pub(crate) const PROGRAM: &str = "\
Examples:
  pagehand doctor                  # is a browser there, and does it start?
  pagehand read example.com        # the page as Markdown
  pagehand snapshot example.com    # what can be clicked or filled
  pagehand mcp --help              # how to give an agent the browser
  pagehand skill                   # the same for an agent in a shell

Exit status: 0 for success, 2 for wrong input, 130 if interrupted, 1 for any other failure.";

pub(crate) const MCP: &str = r#"An MCP client starts this command itself. Most take this configuration:
  {"mcpServers": {"pagehand": {"command": "pagehand", "args": ["mcp"]}}}

Examples:
  pagehand mcp --allow 'example.com,*.example.com'    # ask before opening any other host
  pagehand mcp --policy trusted --only example.com    # never ask, and reach no other host
  pagehand mcp --tools open,read,links                # an agent that only reads
  pagehand mcp --http 127.0.0.1:8931                  # for several clients, with PAGEHAND_TOKEN set
  pagehand mcp --watch                                # watch the agent in your own browser"#;

pub(crate) const DO: &str = "\
`pagehand skill` lists the tools and their arguments.

Examples:
  pagehand do --allow example.com open url=example.com
  pagehand do fill text=Search 'value=Acme Holdings' submit=true
  pagehand do click ref=12
  pagehand do --session other --isolated open url=example.org";

pub(crate) const SESSIONS: &str = "\
Examples:
  pagehand sessions list
  pagehand sessions close default
  pagehand sessions close --all";

pub(crate) const SKILL: &str = "\
Examples:
  pagehand skill > .claude/skills/pagehand/SKILL.md
  pagehand skill >> AGENTS.md";

pub(crate) const READ: &str = "\
Examples:
  pagehand read example.com
  pagehand read example.com/manual --find 'rate limit'
  pagehand read example.com --selector main --raw > page.md
  pagehand read saved.html --json";

pub(crate) const SNAPSHOT: &str = "\
Examples:
  pagehand snapshot example.com
  pagehand snapshot example.com --find search --json";

pub(crate) const SCREENSHOT: &str = "\
Examples:
  pagehand screenshot example.com --full-page --output page.png
  pagehand screenshot example.com --marks";

pub(crate) const PICK: &str = "\
The page is shown in your own browser. A click picks and ends, Shift-click adds, and Esc ends.

Examples:
  pagehand pick localhost:3000 --prompt 'Which button is broken?' --json";

pub(crate) const RECORD: &str = "\
The page is shown in your own browser. Do the task there, press Stop recording, check the steps, and name them.
What you type becomes a parameter, and a password becomes $password, which a run takes from --secrets.

Examples:
  pagehand record localhost:3000/issues/new";

pub(crate) const RUN: &str = r#"A procedure file:
  {"name": "search", "description": "Searches example.com.", "params": [{"name": "q"}],
   "steps": [{"action": "open", "url": "example.com/search?q=<<q|url>>"}, {"action": "read"}]}

Examples:
  pagehand run search.json --param 'q=Acme Holdings'
  pagehand run search --param q=Acme --only example.com --policy trusted --json"#;

pub(crate) const PROCEDURES: &str = "\
Examples:
  pagehand procedures import search.json
  pagehand procedures list
  pagehand procedures export --output backup.json";

pub(crate) const EXTENSION: &str = "\
Examples:
  pagehand extension          # once, and after each update
  pagehand mcp --extension";

pub(crate) const DOCTOR: &str = "\
Examples:
  pagehand doctor
  pagehand doctor --cdp http://localhost:9222";

pub(crate) const COMPLETIONS: &str = "\
Examples:
  pagehand completions bash > ~/.local/share/bash-completion/completions/pagehand
  pagehand completions zsh > ~/.zfunc/_pagehand    # a folder in $fpath
  pagehand completions fish > ~/.config/fish/completions/pagehand.fish";
