//! A trace: `steps.jsonl`, its pictures, and `index.html`. Each call is appended to both files, so they are whole
//! whenever the host dies.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use pagehand_dom_reader::Rect;
use pagehand_sanitize::internal::clip;
use pagehand_sanitize::{Error, ErrorKind};
use serde_json::{Value, json};

use super::claim::{Occupant, create_held, first_free, occupant};
use super::redact::{Hidden, Redactor};
use crate::event::{Actor, milliseconds, timestamp};
use crate::files::{cannot_write, create_private_dir, create_private_file};

const VERSION: u32 = 1;
const STEPS: &str = "steps.jsonl";
const VIEWER: &str = "index.html";
/// What the start of every release's viewer holds.
const VIEWER_MARKS: [&str; 2] = ["<title>pagehand trace</title>", "Content-Security-Policy"];
const PICTURES: &str = "pictures";
/// The limit for all the pictures of a trace, and again for all of its text.
const MAX_BYTES: usize = 100 << 20;
/// The longest reply, and the longest arguments as JSON, in characters.
const MAX_CHARS: usize = 100_000;
/// The most actions of one call that are listed, and the most that get a picture.
const MAX_ACTIONS: usize = 1000;
const MAX_SHOTS: usize = 50;

/// One call of a session.
pub(crate) struct Call {
    pub(crate) number: u64,
    pub(crate) by: Actor,
    pub(crate) time: SystemTime,
    pub(crate) took: Duration,
    pub(crate) name: String,
    pub(crate) arguments: Value,
    pub(crate) reply: String,
    pub(crate) error: Option<ErrorKind>,
    /// Where the page was afterwards, and how it looked.
    pub(crate) url: Option<String>,
    pub(crate) shot: Option<Shot>,
    pub(crate) actions: Vec<Acted>,
}

/// One action of a call.
pub(crate) struct Acted {
    name: &'static str,
    step: Option<String>,
    /// As its line in the numbered list.
    element: Option<String>,
    /// The page just before the input.
    pub(super) shot: Option<Shot>,
    /// The point of the viewport that the caller aimed at.
    pub(super) point: Option<(f64, f64)>,
    /// Whether it is the step at which a run failed.
    has_failed: bool,
}

/// A picture of the viewport, with what is private blanked.
pub(crate) struct Shot {
    /// A JPEG or a PNG.
    pub(crate) bytes: Vec<u8>,
    /// The size of the viewport, in CSS pixels.
    pub(crate) size: (f64, f64),
    pub(crate) element: Option<Rect>,
}

pub(super) struct TraceFiles {
    folder: PathBuf,
    steps: File,
    viewer: File,
    /// The last picture and its name. A page that has not changed shows it again.
    last_picture: Option<(Vec<u8>, String)>,
    pictures: usize,
    picture_room: usize,
    /// `None` once the trace has said that it is full.
    text_room: Option<usize>,
}

impl Acted {
    pub(super) fn push(all: &mut Vec<Self>, name: &'static str, step: Option<String>) {
        // The last action of a long run is kept, since it is the one that may have failed.
        all.truncate(MAX_ACTIONS - 1);
        all.push(Self { name, step, element: None, shot: None, point: None, has_failed: false });
    }

    /// Marks the step at which a run failed. It is added if it never began, as when its condition failed.
    pub(super) fn mark_failed(all: &mut Vec<Self>, name: &'static str, step: String) {
        if all.last().is_none_or(|last| last.step.as_ref() != Some(&step)) {
            Self::push(all, name, Some(step));
        }
        if let Some(last) = all.last_mut() {
            last.has_failed = true;
        }
    }

    /// Names the last action's element, unless it has one, and says whether that wants a picture.
    pub(super) fn name_element(all: &mut [Self], element: &str) -> bool {
        let has_room = all.iter().filter(|acted| acted.shot.is_some()).count() < MAX_SHOTS;
        all.last_mut().is_some_and(|acted| {
            acted.element.get_or_insert_with(|| element.to_owned());
            has_room && acted.shot.is_none()
        })
    }
}

impl TraceFiles {
    /// An earlier run's trace moves to `earlier-N` in the folder. Beside one that is still running, this is `run-N`.
    pub(super) fn create(folder: &Path) -> Result<Self, Error> {
        let create = || {
            let mut folder = folder.to_owned();
            match occupant(&folder.join(STEPS), &[r#"{"version":"#, r#""session":"#])? {
                Occupant::RunningRecord => {
                    folder = first_free(2, |number| folder.join(format!("run-{number}")))?
                }
                steps => {
                    let viewer = occupant(&folder.join(VIEWER), &VIEWER_MARKS)?;
                    if [steps, viewer].contains(&Occupant::EarlierRecord) {
                        move_aside(&folder)?;
                    }
                }
            }
            let steps = create_held(&folder.join(STEPS))?;
            let mut viewer = create_private_file(&folder.join(VIEWER))?;
            viewer.write_all(viewer_head().as_bytes())?;
            Ok(Self {
                folder,
                steps,
                viewer,
                last_picture: None,
                pictures: 0,
                picture_room: MAX_BYTES,
                text_room: Some(MAX_BYTES),
            })
        };
        create().map_err(|error| cannot_write(folder, error))
    }

    pub(super) fn release(&self) {
        self.steps.unlock().ok();
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn append(&mut self, session: u64, call: Call, redactor: &Redactor) -> Result<(), Error> {
        self.write(session, call, redactor).map_err(|error| cannot_write(&self.folder, error))
    }

    fn write(&mut self, session: u64, mut call: Call, redactor: &Redactor) -> io::Result<()> {
        let Some(room) = self.text_room else { return Ok(()) };
        let (mut html, mut actions) = (String::new(), Vec::new());
        for Acted { name, step, element, shot, point, has_failed } in call.actions {
            let (element, picture) =
                (element.map(|line| redactor.text(&line)), self.picture(shot, &mut html)?);
            let mut action = json!({"name": name, "step": step, "element": element, "picture": picture});
            if let Some((x, y)) = point {
                action["point"] = json!({"x": x, "y": y});
            }
            if has_failed {
                action["failed"] = true.into();
            }
            actions.push(action);
        }
        // A password may have been refused, or would have been if the call had come that far.
        let hidden = match call.error {
            Some(ErrorKind::InvalidInput) if actions.is_empty() => Hidden::AllText,
            Some(ErrorKind::SensitiveField) => Hidden::Typing,
            Some(_) if actions.len() != 1 || actions[0]["element"].is_null() => Hidden::Typing,
            Some(_) | None => Hidden::Nothing,
        };
        // An error may quote the argument that it refuses.
        let redactor = &redactor.also_masking(&redactor.arguments(&call.name, &mut call.arguments, hidden));
        let arguments = call.arguments.to_string();
        let arguments =
            if arguments.len() > MAX_CHARS { clip(&arguments, MAX_CHARS).into() } else { call.arguments };
        let mut step = json!({
            "version": VERSION, "session": session, "call": call.number, "time": timestamp(call.time),
            "took_ms": milliseconds(call.took), "by": call.by, "name": redactor.text(&call.name), "arguments": arguments,
            "error": call.error.map(ErrorKind::code), "reply": clip(&redactor.text(&call.reply), MAX_CHARS),
            "url": call.url.map(|url| redactor.url(&url)), "picture": self.picture(call.shot, &mut html)?, "actions": actions,
        });
        self.text_room = room.checked_sub(step.to_string().len());
        if self.text_room.is_none() {
            step["note"] = "The trace ends here, at its limit of 100 MiB of text.".into();
        } else if self.picture_room == 0 {
            step["note"] = "There are no more pictures, past the limit of 100 MiB.".into();
        }
        self.steps.write_all(format!("{step}\n").as_bytes())?;
        html += &data_block("step", &step);
        self.viewer.write_all(html.as_bytes())
    }

    /// Saves a picture unless it is the last one again, adds it to `html`, and describes it.
    fn picture(&mut self, shot: Option<Shot>, html: &mut String) -> io::Result<Value> {
        let Some(Shot { bytes, size: (width, height), element }) = shot else { return Ok(Value::Null) };
        let file = match &self.last_picture {
            Some((last, file)) if *last == bytes => file.clone(),
            _ => {
                self.picture_room = self.picture_room.saturating_sub(bytes.len());
                if self.picture_room == 0 {
                    return Ok(Value::Null);
                }
                let kind = if bytes.starts_with(b"\x89PNG") { "png" } else { "jpeg" };
                // The folder may have pictures of the user's.
                let file = loop {
                    self.pictures += 1;
                    let file = format!("{PICTURES}/{:05}.{kind}", self.pictures);
                    if fs::symlink_metadata(self.folder.join(&file)).is_err() {
                        break file;
                    }
                };
                create_private_file(&self.folder.join(&file))?.write_all(&bytes)?;
                let url = format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(&bytes));
                *html += &data_block("picture", &json!({"file": file, "url": url}));
                self.last_picture = Some((bytes, file.clone()));
                file
            }
        };
        let element = element
            .map(|Rect { x, y, width, height }| json!({"x": x, "y": y, "width": width, "height": height}));
        Ok(json!({"file": file, "width": width, "height": height, "element": element}))
    }
}

/// Moves a trace's own files into a new folder in its folder.
fn move_aside(folder: &Path) -> io::Result<()> {
    let aside = first_free(1, |number| folder.join(format!("earlier-{number}")))?;
    create_private_dir(&aside.join(PICTURES))?;
    let pictures =
        fs::read_dir(folder.join(PICTURES)).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let pictures = pictures.filter(|name| name.to_str().is_some_and(is_picture_name));
    let files = pictures.map(|name| Path::new(PICTURES).join(name)).chain([VIEWER, STEPS].map(PathBuf::from));
    files
        .filter(|file| folder.join(file).exists())
        .try_for_each(|file| fs::rename(folder.join(&file), aside.join(&file)))
}

fn is_picture_name(name: &str) -> bool {
    name.split_once('.').is_some_and(|(number, kind)| {
        number.len() >= 5
            && number.bytes().all(|byte| byte.is_ascii_digit())
            && matches!(kind, "png" | "jpeg")
    })
}

/// The viewer, up to where the steps begin. Only its own script may run, and nothing may be fetched.
fn viewer_head() -> String {
    let nonce =
        format!("{:016x}{:016x}", getrandom::u64().unwrap_or_default(), getrandom::u64().unwrap_or_default());
    include_str!("viewer/viewer.html")
        .replace("{{nonce}}", &nonce)
        .replace("/* style */", include_str!("viewer/viewer.css"))
        .replace("/* script */", include_str!("viewer/viewer.js"))
}

/// JSON inside HTML. With no `<` in it, no text can end the element.
fn data_block(class: &str, data: &Value) -> String {
    let data = data.to_string().replace('<', "\\u003c");
    format!("<script type=\"application/json\" class=\"{class}\">{data}</script>\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(picture: &[u8]) -> Call {
        Call {
            number: 1,
            by: Actor::Model,
            time: SystemTime::UNIX_EPOCH,
            took: Duration::ZERO,
            name: "read".to_owned(),
            arguments: json!({}),
            reply: "x".repeat(1000),
            error: None,
            url: None,
            shot: Some(Shot { bytes: picture.to_vec(), size: (1.0, 1.0), element: None }),
            actions: Vec::new(),
        }
    }

    #[test]
    fn a_trace_keeps_a_picture_once_says_where_its_limits_are_and_replaces_no_file() {
        let folder = tempfile::tempdir().unwrap();
        create_private_dir(&folder.path().join(PICTURES)).unwrap();
        for name in ["00001.jpeg", "cat.jpeg"] {
            fs::write(folder.path().join(PICTURES).join(name), "old").unwrap();
        }
        let mut trace = TraceFiles::create(folder.path()).unwrap();
        (trace.picture_room, trace.text_room) = (5, Some(4500));
        for picture in [b"one", b"one", b"two", b"two", b"two"] {
            trace.append(1, call(picture), &Redactor::default()).unwrap();
        }
        let text = fs::read_to_string(folder.path().join("steps.jsonl")).unwrap();
        let steps: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let files: Vec<_> = steps.iter().map(|step| step["picture"]["file"].as_str()).collect();
        assert_eq!(files, [Some("pictures/00002.jpeg"), Some("pictures/00002.jpeg"), None, None]);
        assert!(
            steps[2]["note"].to_string().contains("no more pictures")
                && steps[3]["note"].to_string().contains("ends here")
        );
        let mut names: Vec<_> = fs::read_dir(folder.path().join(PICTURES))
            .unwrap()
            .map(|file| file.unwrap().file_name())
            .collect();
        names.sort();
        assert_eq!(names, ["00001.jpeg", "00002.jpeg", "cat.jpeg"]);
    }

    #[test]
    fn an_earlier_trace_moves_aside_and_a_running_one_stays() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        let mut first = TraceFiles::create(folder.path()).unwrap();
        assert_eq!(TraceFiles::create(folder.path()).unwrap().folder(), path("run-2"));
        first.append(1, call(b"one"), &Redactor::default()).unwrap();
        drop(first);
        assert_eq!(TraceFiles::create(folder.path()).unwrap().folder(), folder.path());
        assert_eq!(fs::read(path("earlier-1/pictures/00001.jpeg")).unwrap(), b"one");
        assert_eq!(fs::read_to_string(path("earlier-1/steps.jsonl")).unwrap().lines().count(), 1);

        fs::write(path("index.html"), "<h1>My site</h1>").unwrap();
        assert!(TraceFiles::create(folder.path()).is_err());
        assert_eq!(fs::read_to_string(path("index.html")).unwrap(), "<h1>My site</h1>");
    }
}
