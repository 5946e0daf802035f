//! What a script works through: one tool, used with no more knowledge than a model would have.
//!
//! Steps are queued until the script needs to see the page, so each tool can join them in its own way. A ref
//! comes only from a reply. A text to click, wait for or search for must be in the prompt or in a reply.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use pagehand_benches::tool::{Kind, Tool};
use regex::Regex;
use serde_json::json;
use tempfile::NamedTempFile;

use crate::driver::Driver;
use crate::step::{Step, Target};
use crate::{PASSWORD, Result};

/// How often a script looks for something that is not there, since a page may still be drawing it.
const MAX_LOOKS: usize = 4;

pub struct Agent {
    driver: Driver,
    tool: Tool,
    origin: String,
    transcript: bool,
    queue: Vec<Step>,
    /// The task's words. There are none while signing in, when a script may know anything.
    prompt: Option<&'static str>,
    /// The replies of this task.
    seen: String,
    /// Where in `seen` the replies since the last action begin.
    latest: usize,
    spent_before: (usize, usize),
    _secrets: NamedTempFile,
}

impl Agent {
    pub fn start(driver: Driver, programs: &[PathBuf; 3], origin: String, transcript: bool) -> Result<Self> {
        let mut secrets = NamedTempFile::new()?;
        write!(secrets, "{}", json!({"password": {"value": PASSWORD, "hosts": ["127.0.0.1"]}}))?;
        let flags =
            if driver == Driver::Pagehand { vec!["--secrets".into(), secrets.path().into()] } else { vec![] };
        Ok(Self {
            driver,
            tool: Tool::start(driver.kind(), programs, &flags),
            origin,
            transcript,
            queue: Vec::new(),
            prompt: None,
            seen: String::new(),
            latest: 0,
            spent_before: (0, 0),
            _secrets: secrets,
        })
    }

    /// Forgets the replies so far, and starts counting.
    pub fn begin(&mut self, prompt: &'static str) {
        (self.prompt, self.latest, self.spent_before) = (Some(prompt), 0, self.tool.spent);
        self.seen.clear();
    }

    /// The calls and the bytes of replies since [`Agent::begin`].
    pub fn spent(&self) -> (usize, usize) {
        (self.tool.spent.0 - self.spent_before.0, self.tool.spent.1 - self.spent_before.1)
    }

    /// What to type for the password. pagehand takes only a placeholder.
    pub fn password(&self) -> &'static str {
        if self.driver == Driver::Pagehand { "$password" } else { PASSWORD }
    }

    pub fn open(&mut self, path: &str) {
        self.queue.push(Step::Open(format!("{}{path}", self.origin)));
    }

    pub fn click(&mut self, target: &Target) {
        self.queue.push(Step::Click(target.clone()));
    }

    pub fn right_click(&mut self, target: &Target) {
        self.queue.push(Step::RightClick(target.clone()));
    }

    pub fn check(&mut self, target: &Target) {
        self.queue.push(Step::Check(target.clone()));
    }

    pub fn choose(&mut self, target: &Target, option: &str) {
        self.queue.push(Step::Choose(target.clone(), option.to_owned()));
    }

    pub fn fill(&mut self, target: &Target, text: &str) {
        self.queue.push(Step::Fill(target.clone(), text.to_owned()));
    }

    pub fn submit(&mut self, target: &Target, text: &str) {
        self.queue.push(Step::Submit(target.clone(), text.to_owned()));
    }

    pub fn append(&mut self, target: &Target, text: &str) {
        self.queue.push(Step::Append(target.clone(), text.to_owned()));
    }

    pub fn press(&mut self, key: &str) {
        self.queue.push(Step::Press(key.to_owned()));
    }

    pub fn wait_for(&mut self, text: &str) {
        self.queue.push(Step::WaitFor(text.to_owned()));
    }

    /// Runs the queue, and gives a target for each role and start of a name. The page is searched for those
    /// that the replies do not show.
    pub fn find<const N: usize>(&mut self, controls: [(&str, &str); N]) -> Result<[Target; N]> {
        self.flush_if_replies_show_page()?;
        let mut targets =
            controls.map(|(role, name)| self.shown(role, name).filter(|_| self.queue.is_empty()));
        for look in 0.. {
            let missing: Vec<_> = (0..N).filter(|&index| targets[index].is_none()).collect();
            let Some(&first) = missing.first() else { break };
            if look == MAX_LOOKS {
                return Err(format!("no reply shows {:?}", controls[first]).into());
            }
            let mut words: Vec<_> = missing.iter().map(|&index| self.search_word(controls[index])).collect();
            words.sort();
            words.dedup();
            self.queue.push(Step::List(words));
            self.flush()?;
            for index in missing {
                targets[index] = self.shown(controls[index].0, controls[index].1);
            }
        }
        Ok(targets.map(|target| target.expect("the loop ends when none is missing")))
    }

    /// Runs the queue, and gives the first group of `pattern`. The page's text is searched for `words` if the
    /// replies have no match.
    pub fn answer(&mut self, words: &str, pattern: &str) -> Result<String> {
        let pattern = Regex::new(pattern)?;
        self.flush_if_replies_show_page()?;
        for look in 0.. {
            if let Some(found) = pattern.captures(&self.seen[self.latest..]).filter(|_| self.queue.is_empty())
            {
                return Ok(found[1].to_owned());
            }
            if look == MAX_LOOKS {
                break;
            }
            self.read(words)?;
        }
        Err(format!("no reply matches {pattern}").into())
    }

    /// Runs the queue, and gives what a search of the page's text finds.
    pub fn read(&mut self, words: &str) -> Result<&str> {
        self.queue.push(Step::Read(words.to_owned()));
        self.flush()?;
        Ok(&self.seen[self.latest..])
    }

    /// Runs the queue.
    pub fn flush(&mut self) -> Result {
        let steps = std::mem::take(&mut self.queue);
        if let Some(text) = steps.iter().filter_map(Step::sought_text).find(|text| !self.knows(text)) {
            return Err(
                format!("the script uses {text:?}, which is in neither the prompt nor a reply").into()
            );
        }
        for (name, arguments) in self.driver.calls(&steps) {
            let start = Instant::now();
            let result = self.tool.try_call(name, arguments.clone());
            if self.transcript {
                let (Ok(text) | Err(text)) = &result;
                eprintln!(">>> {name} {arguments}\n{text}\n({} bytes, {:.2?})", text.len(), start.elapsed());
            }
            let reply = result.map_err(|error| format!("{name}: {}", self.driver.decode(error)))?;
            self.latest = self.seen.len();
            self.seen += &self.driver.decode(reply);
        }
        Ok(())
    }

    /// pagehand answers an action with the page, which may spare a search. The peers do not, so their search
    /// joins the queue.
    fn flush_if_replies_show_page(&mut self) -> Result {
        if self.driver.kind() == Kind::Pagehand { self.flush() } else { Ok(()) }
    }

    /// The control, if the last reply shows it.
    fn shown(&self, role: &str, name: &str) -> Option<Target> {
        let (latest, escaped) = (&self.seen[self.latest..], regex::escape(name));
        let pattern = match self.driver.kind() {
            Kind::Pagehand => format!(r#"(?m)^(?:\+ )?\[(\d+)\] {role} "{escaped}"#),
            // A control without a name is followed by its text.
            Kind::Playwright | Kind::AgentBrowser if name.is_empty() => format!(r"- '?{role} .*?ref=(\w+)"),
            Kind::Playwright | Kind::AgentBrowser => {
                format!(r#"- '?{role} (?:"{escaped}.*?ref=(\w+)|\[.*?ref=(\w+).*(?:\n.*)?: {escaped})"#)
            }
        };
        if let Some(found) = Regex::new(&pattern).expect("the name is escaped").captures(latest) {
            return found.iter().skip(1).flatten().next().map(|id| Target::Ref(id.as_str().to_owned()));
        }
        let is_text = self.driver.kind() == Kind::Pagehand
            && !name.is_empty()
            && latest.lines().any(|line| line == name);
        is_text.then(|| Target::Control(role.to_owned(), name.to_owned()))
    }

    /// What a model could search for without knowing a control's name: a word that the prompt shares with
    /// the name, or else the role.
    fn search_word(&self, (role, name): (&str, &str)) -> String {
        let prompt = self.prompt.unwrap_or(name).to_lowercase();
        let mut words = std::iter::once(name).chain(name.split(' ')).map(str::to_lowercase);
        words.find(|word| word.len() > 2 && prompt.contains(word)).unwrap_or_else(|| role.to_owned())
    }

    fn knows(&self, text: &str) -> bool {
        self.prompt.is_none_or(|prompt| prompt.contains(text) || self.seen.contains(text))
    }
}
