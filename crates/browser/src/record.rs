//! What a session keeps on disk: a trace of its calls, and a HAR of its requests.

mod appended_file;
mod claim;
mod entered;
mod har;
mod network;
mod redact;
mod steps;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use pagehand_sanitize::{Error, Secrets};
use serde_json::value::RawValue;

use self::entered::Entered;
use self::har::HarFile;
use self::network::NetworkLog;
use self::redact::Redactor;
use self::steps::TraceFiles;
pub(crate) use self::steps::{Acted, Call, Shot};
use crate::config::Config;
use crate::failures::WriteFailures;
use crate::files::{behind_links, numbered};
use crate::output::NoticeQueue;
use crate::task::{drop_unblocked, lock, unblock};

/// With this many requests in memory, they are written without waiting for the end of a call.
const WRITE_AT: usize = 500;

/// What the records of one browser's sessions share.
#[derive(Default)]
pub(crate) struct Archive {
    /// The paths that a session has written to.
    taken: Mutex<HashSet<PathBuf>>,
    records: Mutex<Vec<Weak<Records>>>,
    pub(crate) failures: Arc<WriteFailures>,
}

/// One session's. A session that keeps neither a trace nor a HAR has none.
pub(crate) struct Records {
    session: u64,
    config: Arc<Config>,
    archive: Arc<Archive>,
    notices: Arc<NoticeQueue>,
    entered: Mutex<Entered>,
    network: Mutex<NetworkLog>,
    /// The actions of the call under way.
    acted: Mutex<Vec<Acted>>,
    /// Locked only on the blocking pool.
    files: Mutex<Option<Files>>,
    is_open: AtomicBool,
    is_write_due: AtomicBool,
    failure: Mutex<Option<Error>>,
}

struct Files {
    trace: Option<TraceFiles>,
    har: Option<HarFile>,
}

/// What is to be written. Dropping it writes it, and blocks.
struct Writing {
    records: Arc<Records>,
    call: Option<Call>,
    /// Whether requests that have yet to end are written too.
    is_last: bool,
}

impl Archive {
    pub(crate) fn records_for(
        self: &Arc<Self>,
        session: u64,
        config: &Arc<Config>,
        notices: &Arc<NoticeQueue>,
    ) -> Option<Arc<Records>> {
        config.context.is_recorded().then(|| {
            let records = Arc::new(Records {
                session,
                config: Arc::clone(config),
                archive: Arc::clone(self),
                notices: Arc::clone(notices),
                entered: Mutex::default(),
                network: Mutex::default(),
                acted: Mutex::default(),
                files: Mutex::default(),
                is_open: AtomicBool::new(false),
                is_write_due: AtomicBool::new(false),
                failure: Mutex::default(),
            });
            let mut all = lock(&self.records);
            all.retain(|records| records.strong_count() > 0);
            all.push(Arc::downgrade(&records));
            records
        })
    }

    pub(crate) async fn finish(&self) {
        let all: Vec<_> = lock(&self.records).iter().filter_map(Weak::upgrade).collect();
        for records in all {
            if let Err(error) = records.finish().await {
                records.report(error);
            }
            unblock(move || records.release()).await;
        }
    }

    /// The first session gets a path as it is, and each later one `otherwise`.
    fn claim(&self, path: &Path, otherwise: impl FnOnce() -> PathBuf) -> PathBuf {
        if lock(&self.taken).insert(path.to_owned()) { path.to_owned() } else { otherwise() }
    }
}

/// A body as a HAR would hold it.
pub(crate) fn masked_body(
    records: Option<&Records>,
    secrets: &Secrets,
    media_type: &str,
    body: &str,
) -> String {
    let plain = || Redactor { masks: secrets.clone(), ..Redactor::default() };
    records.map_or_else(plain, Records::redactor).body(media_type, body)
}

impl Records {
    pub(crate) fn has_trace(&self) -> bool {
        self.config.context.trace.is_some()
    }

    /// Creates the files, so that a call fails before it acts if they cannot be had.
    pub(crate) async fn open(self: &Arc<Self>) -> Result<(), Error> {
        if self.is_open.load(Ordering::Relaxed) {
            return Ok(());
        }
        let this = Arc::clone(self);
        unblock(move || this.files(&mut lock(&this.files)).map(drop)).await
    }

    /// The secrets, and the entered values that no record may hold.
    pub(crate) fn masks(&self) -> Secrets {
        self.redactor().masks
    }

    pub(crate) fn value_entered(&self, report: &str, is_person: bool) {
        lock(&self.entered).note(report, is_person, &self.config.context.secrets);
    }

    /// `is_person` says whether a person has the page.
    pub(crate) fn cdp_event(self: &Arc<Self>, method: &str, params: &RawValue, is_person: bool) {
        if is_person && method == "Page.javascriptDialogClosed" {
            lock(&self.entered).note_dialog(params);
        }
        if self.config.context.har.is_none() {
            return;
        }
        let mut network = lock(&self.network);
        network.awaits_bodies = self.config.context.har_bodies;
        network.apply(method, params, is_person);
        if network.finished() >= WRITE_AT && !self.is_write_due.swap(true, Ordering::Relaxed) {
            drop(network);
            self.write_soon(None, false);
        }
    }

    pub(crate) fn action_began(&self, name: &'static str, step: Option<String>) {
        if self.has_trace() {
            Acted::push(&mut lock(&self.acted), name, step);
        }
    }

    /// Names the element of the action under way, and says whether that still wants a picture of it.
    pub(crate) fn name_element(&self, element: &str) -> bool {
        Acted::name_element(&mut lock(&self.acted), element)
    }

    pub(crate) fn show_element(&self, shot: Shot) {
        if let Some(acted) = lock(&self.acted).last_mut() {
            acted.shot = Some(shot);
        }
    }

    /// Notes the point of the viewport at which the action under way aims.
    pub(crate) fn show_point(&self, x: f64, y: f64) {
        if let Some(acted) = lock(&self.acted).last_mut() {
            acted.point = Some((x, y));
        }
    }

    pub(crate) fn step_failed(&self, name: &'static str, step: String) {
        if self.has_trace() {
            Acted::mark_failed(&mut lock(&self.acted), name, step);
        }
    }

    pub(crate) fn take_acted(&self) -> Vec<Acted> {
        std::mem::take(&mut lock(&self.acted))
    }

    /// Writes a call, and the requests that have ended. A failure is kept for [`finish`](Self::finish).
    pub(crate) async fn write(self: &Arc<Self>, call: Call) {
        let writing = Writing { records: Arc::clone(self), call: Some(call), is_last: false };
        unblock(move || drop(writing)).await;
    }

    /// The same where nobody can wait.
    pub(crate) fn write_soon(self: &Arc<Self>, call: Option<Call>, is_last: bool) {
        drop_unblocked(Writing { records: Arc::clone(self), call, is_last });
    }

    /// Writes all that is left, and gives the first failure since it was last called.
    pub(crate) async fn finish(self: &Arc<Self>) -> Result<(), Error> {
        let writing = Writing { records: Arc::clone(self), call: None, is_last: true };
        unblock(move || drop(writing)).await;
        lock(&self.failure).take().map_or(Ok(()), Err)
    }

    /// Lets a later run take the files for an earlier run's, although a session or a task may keep them open.
    fn release(&self) {
        if let Some(Files { trace, har }) = &*lock(&self.files) {
            trace.iter().for_each(TraceFiles::release);
            har.iter().for_each(HarFile::release);
        }
    }

    /// Leaves a failure for the browser's close to report.
    fn report(&self, error: Error) {
        let context = &self.config.context;
        let path = context.har.iter().chain(&context.trace).next().cloned().unwrap_or_default();
        self.archive.failures.add(&numbered(&path, self.session), error);
    }

    fn redactor(&self) -> Redactor {
        lock(&self.entered).redactor(&self.config.context.secrets)
    }

    fn files<'a>(&self, files: &'a mut Option<Files>) -> Result<&'a mut Files, Error> {
        if let Some(files) = files {
            return Ok(files);
        }
        let (context, session) = (&self.config.context, self.session);
        let trace = context
            .trace
            .as_ref()
            .map(|dir| self.archive.claim(dir, || dir.join(format!("session-{session}"))));
        let har = context.har.as_ref().map(|file| self.archive.claim(file, || numbered(file, session)));
        let create = || {
            let trace = trace.as_deref().map(TraceFiles::create).transpose()?;
            Ok::<_, Error>(Files { trace, har: har.as_deref().map(HarFile::create).transpose()? })
        };
        let created = create().inspect_err(|_| {
            lock(&self.archive.taken).retain(|path| ![trace.as_ref(), har.as_ref()].contains(&Some(path)));
        })?;
        for (asked, given) in [
            (&trace, created.trace.as_ref().map(TraceFiles::folder)),
            (&har, created.har.as_ref().map(HarFile::path)),
        ] {
            if let Some((_, given)) =
                asked.as_ref().zip(given).filter(|(asked, given)| behind_links(asked) != behind_links(given))
            {
                let words = format!(
                    "Another run is writing to the same record, so this one goes to {}.",
                    given.display()
                );
                self.notices.remark(words);
            }
        }
        self.is_open.store(true, Ordering::Relaxed);
        Ok(files.insert(created))
    }
}

impl Drop for Records {
    fn drop(&mut self) {
        if let Some(error) = lock(&self.failure).take() {
            self.report(error);
        }
    }
}

impl Writing {
    fn write(&mut self) -> Result<(), Error> {
        let records = &self.records;
        let mut files = lock(&records.files);
        records.is_write_due.store(false, Ordering::Relaxed);
        let exchanges = lock(&records.network).take(self.is_last);
        // A session that was never used leaves the files of an earlier run alone.
        if self.call.is_none() && exchanges.is_empty() {
            return Ok(());
        }
        let (Files { trace, har }, redactor) = (records.files(&mut files)?, records.redactor());
        let traced = trace
            .as_mut()
            .zip(self.call.take())
            .map(|(trace, call)| trace.append(records.session, call, &redactor));
        let logged =
            har.as_mut().map(|har| har.append(&exchanges, &redactor, records.config.context.har_cookies));
        traced.into_iter().chain(logged).collect()
    }
}

impl Drop for Writing {
    fn drop(&mut self) {
        let written = self.write();
        if self.is_last
            && let Some(Files { har: Some(har), .. }) = &mut *lock(&self.records.files)
        {
            har.tidy();
        }
        if let Err(error) = written {
            tracing::warn!(target: "pagehand", session = self.records.session, "a record was not written");
            lock(&self.records.failure).get_or_insert(error);
        }
    }
}
