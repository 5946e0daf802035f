//! The commands that look at one page.

use std::path::{Path, PathBuf};

use pagehand::{Action, Error, ErrorKind, Outcome, Output, Session, Target, action};

use crate::arguments::{Read, Screenshot, Snapshot};
use crate::files::{read_file, write_file};
use crate::options::Options;
use crate::session::in_session;
use crate::terminal::{info, notice, print, print_bytes, print_either, print_output, warn};

pub(crate) async fn read(arguments: Read, options: &Options) -> Result<(), Error> {
    let mut read = action::Read::default();
    read.target = arguments.filter.selector.map(Target::selector);
    (read.find, read.offset) = (arguments.filter.find, arguments.filter.offset);
    read.limit = Some(arguments.limit.unwrap_or(pagehand::procedures::internal::limits::READ_CHARS));
    let output = match as_file(&arguments.source) {
        Some(path) => Output::Reading(pagehand::read_html(&read_file(&path)?, &read, &options.secrets()?)?),
        None => run_on_page(&arguments.source.to_string_lossy(), read, options).await?,
    };
    match output {
        Output::Reading(reading) if arguments.raw && !options.json => {
            reading
                .next_offset()
                .inspect(|next| info(format!("total={} next_offset={next}", reading.total())));
            print(reading.markdown())
        }
        output => print_output(&output),
    }
}

pub(crate) async fn snapshot(arguments: Snapshot, options: &Options) -> Result<(), Error> {
    let mut snapshot = action::Snapshot::default();
    snapshot.target = arguments.filter.selector.map(Target::selector);
    (snapshot.find, snapshot.offset) = (arguments.filter.find, arguments.filter.offset);
    print_output(&run_on_page(&arguments.url, snapshot, options).await?)
}

pub(crate) async fn screenshot(arguments: Screenshot, options: &Options) -> Result<(), Error> {
    if options.json && arguments.output.as_ref().is_some_and(|path| path == "-") {
        let message = "--json and --output - both write to standard output. Name a file.";
        return Err(Error::new(ErrorKind::InvalidInput, message));
    }
    let mut screenshot = action::Screenshot::default();
    screenshot.target = arguments.selector.map(Target::selector);
    (screenshot.full_page, screenshot.marks) = (arguments.full_page, arguments.marks);
    let output = run_on_page(&arguments.url, screenshot, options).await?;
    for image in output.images() {
        let extension = image.media_type().trim_start_matches("image/");
        let free = || {
            (1..)
                .map(|number| PathBuf::from(format!("screenshot-{number}.{extension}")))
                .find(|path| !path.exists())
        };
        let path = arguments.output.clone().or_else(free).unwrap_or_default();
        if path == Path::new("-") {
            return print_bytes(image.bytes());
        }
        write_file(&path, image.bytes())?;
        let named =
            path.extension().map(|named| named.to_string_lossy().to_lowercase().replace("jpg", "jpeg"));
        if named.is_some_and(|named| named != extension) {
            warn(&format!(
                "{} holds a {} picture, whatever its name says.",
                path.display(),
                extension.to_uppercase()
            ));
        }
        let mut json = output.to_json();
        json["path"] = path.to_string_lossy().into();
        print_either(format!("{output}\n{}", path.display()), json)?;
    }
    Ok(())
}

/// Opens the page that a command names, and says what happened beside that.
pub(crate) async fn open(session: &Session, url: &str) -> Result<Outcome, Error> {
    if Path::new(url).is_file() {
        let message =
            format!("{url} is a file, and only `pagehand read` takes one. Serve it, and give its address.");
        return Err(Error::new(ErrorKind::InvalidInput, message));
    }
    let opened = session.open(url).await?;
    opened.notices().iter().for_each(notice);
    if !opened.is_settled() {
        warn("the page had not settled.");
    }
    Ok(opened)
}

async fn run_on_page(url: &str, action: impl Into<Action>, options: &Options) -> Result<Output, Error> {
    in_session(options.builder(false)?, async |session| {
        open(session, url).await?.error_for_status()?;
        session.run(action.into()).await
    })
    .await
}

/// The file that a person means. A missing one is still a file if it is written as one.
fn as_file(source: &Path) -> Option<PathBuf> {
    let text = source.to_string_lossy();
    if let Some(url) = pagehand::sanitize::Url::parse(&text).ok().filter(|url| url.scheme() == "file") {
        return url.to_file_path().ok();
    }
    let (first, is_html) = (text.split(['/', '\\']).next().unwrap_or_default(), |name: &str| {
        name.ends_with(".html") || name.ends_with(".htm")
    });
    let has_no_host =
        is_html(first) || first.starts_with('.') || (!first.contains(['.', ':']) && first != "localhost");
    (source.is_file() || source.is_absolute() || has_no_host).then(|| source.to_owned())
}
