//! What a script works through: one tool, used with no more knowledge than a model would have.
//!
//! Steps are queued until the script needs to see the page, so each tool can join them in its own way. A ref
//! comes only from a reply. A text to click, wait for or search for must be in the prompt or in a reply.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use pagehand_benches::tool::{Kind, Tool};
use regex::Regex;
use serde_json::json;
use tempfile::NamedTempFile;

use crate::driver::Driver;
use crate::step::{Step, Target};
use crate::{PASSWORD, Result, reply};

/// How often a script searches for something that is not there, since a page may still be drawing it.
const MAX_SEARCHES: usize = 6;
const SEARCH_PAUSE: Duration = Duration::from_millis(300);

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
    /// The last reply.
    latest: String,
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
            latest: String::new(),
            spent_before: (0, 0),
            _secrets: secrets,
        })
    }

    /// Forgets the replies so far, and starts counting.
    pub fn begin(&mut self, prompt: &'static str) {
        (self.prompt, self.spent_before) = (Some(prompt), self.tool.spent);
        self.seen.clear();
    }

    /// The calls and the bytes of replies since [`Agent::begin`].
    pub fn spent(&self) -> (usize, usize) {
        (self.tool.spent.0 - self.spent_before.0, self.tool.spent.1 - self.spent_before.1)
    }

    pub fn kind(&self) -> Kind {
        self.driver.kind()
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

    pub fn paste(&mut self, target: &Target, text: &str) {
        self.queue.push(Step::Paste(target.clone(), text.to_owned()));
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
        let mut targets = [const { None }; N];
        self.look(|agent| {
            let mut words = BTreeSet::new();
            for (target, (role, name)) in targets.iter_mut().zip(controls) {
                *target = target.take().or_else(|| reply::target(&agent.latest, role, name));
                if target.is_none() {
                    words.insert(agent.search_word(role, name));
                }
            }
            (!words.is_empty()).then(|| Step::List(words.into_iter().collect()))
        })?;
        match targets.iter().position(Option::is_none) {
            Some(missing) => Err(format!("no reply shows {:?}", controls[missing]).into()),
            None => Ok(targets.map(|target| target.expect("none is missing"))),
        }
    }

    /// Runs the queue, and gives the first group of `pattern`. The page's text is searched for `words` if the
    /// replies have no match.
    pub fn answer(&mut self, words: &str, pattern: &str) -> Result<String> {
        let (pattern, mut answer) = (Regex::new(pattern)?, None);
        self.look(|agent| {
            answer = pattern.captures(&agent.latest).map(|found| found[1].to_owned());
            answer.is_none().then(|| Step::Read(words.to_owned()))
        })?;
        Ok(answer.ok_or_else(|| format!("no reply matches {pattern}"))?)
    }

    /// Runs the queue, and gives every passage of the page's text that has `words`.
    pub fn read_all(&mut self, words: &str) -> Result<&str> {
        self.queue.push(Step::ReadAll(words.to_owned()));
        self.flush()?;
        Ok(&self.latest)
    }

    /// Runs the queue.
    pub fn flush(&mut self) -> Result {
        let steps = std::mem::take(&mut self.queue);
        if let Some(text) = steps.iter().filter_map(Step::sought_text).find(|text| !self.knows(text)) {
            return Err(
                format!("the script uses {text:?}, which is in neither the prompt nor a reply").into()
            );
        }
        if !steps.is_empty() {
            self.latest.clear();
        }
        for (name, arguments) in self.driver.calls(&steps) {
            // A model would not spend a call on waiting for what the last reply showed.
            if name.starts_with("wait")
                && arguments["text"].as_str().is_some_and(|text| self.latest.contains(text))
            {
                continue;
            }
            let start = Instant::now();
            let result = self.tool.try_call(name, arguments.clone());
            if self.transcript {
                let (Ok(text) | Err(text)) = &result;
                eprintln!(">>> {name} {arguments}\n{text}\n({} bytes, {:.2?})", text.len(), start.elapsed());
            }
            let reply = result.map_err(|error| format!("{name}: {}", self.driver.decode(error)))?;
            self.latest = self.driver.decode(reply);
            self.seen += &self.latest;
        }
        Ok(())
    }

    /// Runs the queue, and then each search that `next_search` asks for, up to [`MAX_SEARCHES`].
    fn look(&mut self, mut next_search: impl FnMut(&Self) -> Option<Step>) -> Result {
        // pagehand answers an action with the page, which may spare a search. The peers do not, so their
        // first search joins the queue.
        if self.driver == Driver::Pagehand {
            self.flush()?;
        } else if !self.queue.is_empty() {
            self.latest.clear();
        }
        for done in 0.. {
            let Some(search) = next_search(self).filter(|_| done < MAX_SEARCHES) else { break };
            if done > 0 {
                std::thread::sleep(SEARCH_PAUSE);
            }
            self.queue.push(search);
            self.flush()?;
        }
        Ok(())
    }

    /// What a model could search for without knowing a control's name: a word that the prompt shares with
    /// the name, or else the role.
    fn search_word(&self, role: &str, name: &str) -> String {
        let prompt = self.prompt.unwrap_or(name).to_lowercase();
        let mut words = std::iter::once(name).chain(name.split(' ')).map(str::to_lowercase);
        words.find(|word| word.len() > 2 && prompt.contains(word)).unwrap_or_else(|| role.to_owned())
    }

    fn knows(&self, text: &str) -> bool {
        self.prompt.is_none_or(|prompt| prompt.contains(text) || self.seen.contains(text))
    }
}
