//! The commands that work on one page: `read`, `snapshot`, `screenshot` and `pick`.

use std::path::{Path, PathBuf};

use pagehand::{Action, Error, ErrorKind, Outcome, Output, Session, Target, action};

use crate::arguments::{Pick, Read, Screenshot, Snapshot};
use crate::files::{read_file, write_file};
use crate::options::Options;
use crate::session::in_session;
use crate::setup;
use crate::setup::Asking;
use crate::terminal::{Terminal, print, print_bytes};

pub(crate) async fn read(arguments: Read, options: &Options) -> Result<(), Error> {
    let terminal = Terminal::new(options);
    let mut read = action::Read::default();
    read.target = arguments.filter.selector.map(Target::selector);
    (read.find, read.offset) = (arguments.filter.find, arguments.filter.offset);
    read.limit = Some(arguments.limit.unwrap_or(pagehand::procedures::internal::limits::READ_CHARS));
    let output = match as_file(&arguments.source) {
        Some(path) => {
            let bytes = read_file(&path)?;
            let read_saved =
                if bytes.starts_with(b"%PDF-") { pagehand::read_pdf } else { pagehand::read_html };
            Output::Reading(read_saved(&bytes, &read, &setup::secrets(options)?)?)
        }
        None => run_on_page(&arguments.source.to_string_lossy(), read, options).await?,
    };
    match output {
        Output::Reading(reading) if arguments.raw && !options.json => {
            if let Some(next) = reading.next_offset() {
                terminal.info(format!("total={} next_offset={next}", reading.total()));
            }
            print(reading.markdown())
        }
        output => terminal.print_output(&output),
    }
}

pub(crate) async fn snapshot(arguments: Snapshot, options: &Options) -> Result<(), Error> {
    let mut snapshot = action::Snapshot::default();
    snapshot.target = arguments.filter.selector.map(Target::selector);
    (snapshot.find, snapshot.offset) = (arguments.filter.find, arguments.filter.offset);
    Terminal::new(options).print_output(&run_on_page(&arguments.url, snapshot, options).await?)
}

pub(crate) async fn screenshot(arguments: Screenshot, options: &Options) -> Result<(), Error> {
    if options.json && arguments.output.as_ref().is_some_and(|path| path == "-") {
        let message = "--json and --output - both write to standard output. Name a file.";
        return Err(Error::new(ErrorKind::InvalidInput, message));
    }
    let terminal = Terminal::new(options);
    let mut screenshot = action::Screenshot::default();
    screenshot.target = arguments.selector.map(Target::selector);
    (screenshot.full_page, screenshot.marks) = (arguments.full_page, arguments.marks);
    let output = run_on_page(&arguments.url, screenshot, options).await?;
    for image in output.images() {
        let extension = image.media_type().trim_start_matches("image/");
        let first_unused_name = || {
            (1..)
                .map(|number| PathBuf::from(format!("screenshot-{number}.{extension}")))
                .find(|path| !path.exists())
        };
        let path = arguments.output.clone().or_else(first_unused_name).unwrap_or_default();
        if path == Path::new("-") {
            return print_bytes(image.bytes());
        }
        write_file(&path, image.bytes())?;
        let named =
            path.extension().map(|named| named.to_string_lossy().to_lowercase().replace("jpg", "jpeg"));
        if named.is_some_and(|named| named != extension) {
            terminal.warn(&format!(
                "{} holds a {} picture, whatever its name says.",
                path.display(),
                extension.to_uppercase()
            ));
        }
        let mut json = output.to_json();
        json["path"] = path.to_string_lossy().into();
        terminal.print_either(format!("{output}\n{}", path.display()), json)?;
    }
    Ok(())
}

pub(crate) async fn pick(arguments: Pick, options: &Options) -> Result<(), Error> {
    let terminal = Terminal::new(options);
    let picks = in_session(options, Asking::Needless, async |session| {
        open(terminal, session, &arguments.url).await?;
        session.pick(arguments.prompt.unwrap_or_default()).await
    });
    terminal.print_output(&Output::Picks(picks.await?))
}

/// Opens a URL, and prints the notices, such as an alert that was dismissed.
pub(crate) async fn open(terminal: Terminal, session: &Session, url: &str) -> Result<Outcome, Error> {
    if Path::new(url).is_file() {
        let message =
            format!("{url} is a file, and only `pagehand read` takes one. Serve it, and give its address.");
        return Err(Error::new(ErrorKind::InvalidInput, message));
    }
    let opened = session.open(url).await?;
    terminal.notices(opened.notices());
    if !opened.is_settled() {
        terminal.warn("the page had not settled.");
    }
    Ok(opened)
}

/// Opens a URL in a new session, and runs one action there. An HTTP error status is a failure.
async fn run_on_page(url: &str, action: impl Into<Action>, options: &Options) -> Result<Output, Error> {
    in_session(options, Asking::Needless, async |session| {
        open(Terminal::new(options), session, url).await?.error_for_status()?;
        session.run(action.into()).await
    })
    .await
}

/// The path, if the argument of `read` is a file and not a web address. An argument that cannot begin with a host
/// counts as a file even if none exists, so that the error names the missing file.
fn as_file(source: &Path) -> Option<PathBuf> {
    let text = source.to_string_lossy();
    if let Some(url) = pagehand::sanitize::Url::parse(&text).ok().filter(|url| url.scheme() == "file") {
        return url.to_file_path().ok();
    }
    let first = text.split(['/', '\\']).next().unwrap_or_default();
    let is_html = [".html", ".htm", ".xhtml"].iter().any(|extension| first.ends_with(extension));
    let has_no_host =
        is_html || first.starts_with('.') || (!first.contains(['.', ':']) && first != "localhost");
    (source.is_file() || source.is_absolute() || has_no_host).then(|| source.to_owned())
}
