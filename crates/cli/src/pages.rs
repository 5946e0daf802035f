//! The commands that look at one page.

use std::path::{Path, PathBuf};

use pagehand::procedures as action;
use pagehand::{Action, Error, ErrorKind, Output, Target};

use crate::arguments::{Read, Screenshot, Snapshot};
use crate::options::{Options, read_file, write_file};
use crate::terminal::{in_session, print, print_bytes, tell, warn};

pub(crate) async fn read(arguments: Read, options: &Options) -> Result<(), Error> {
    let mut read = action::Read::default();
    read.target = arguments.narrowing.selector.map(Target::selector);
    (read.find, read.offset) = (arguments.narrowing.find, arguments.narrowing.offset);
    read.limit = Some(arguments.limit.unwrap_or(action::limits::READ_CHARS));
    let output = match as_file(&arguments.source) {
        Some(path) => Output::Reading(pagehand::read_html(&read_file(&path)?, &read, &options.secrets()?)?),
        None => look(&arguments.source.to_string_lossy(), read, options).await?,
    };
    match output {
        Output::Reading(reading) if arguments.raw && !options.json => {
            reading
                .next_offset()
                .inspect(|next| tell(format!("total={} next_offset={next}", reading.total())));
            print(reading.markdown())
        }
        output => show(&output, options),
    }
}

pub(crate) async fn snapshot(arguments: Snapshot, options: &Options) -> Result<(), Error> {
    let mut snapshot = action::Snapshot::default();
    snapshot.target = arguments.narrowing.selector.map(Target::selector);
    (snapshot.find, snapshot.offset) = (arguments.narrowing.find, arguments.narrowing.offset);
    show(&look(&arguments.url, snapshot, options).await?, options)
}

pub(crate) async fn screenshot(arguments: Screenshot, options: &Options) -> Result<(), Error> {
    let mut screenshot = action::Screenshot::default();
    screenshot.target = arguments.selector.map(Target::selector);
    (screenshot.full_page, screenshot.marks) = (arguments.full_page, arguments.marks);
    let output = look(&arguments.url, screenshot, options).await?;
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
        let mut facts = output.to_json();
        facts["path"] = path.to_string_lossy().into();
        print(if options.json { facts.to_string() } else { format!("{output}\n{}", path.display()) })?;
    }
    Ok(())
}

pub(crate) fn show(output: &Output, options: &Options) -> Result<(), Error> {
    if options.json { print(output.to_json()) } else { print(output) }
}

async fn look(url: &str, action: impl Into<Action>, options: &Options) -> Result<Output, Error> {
    in_session(options.builder(false)?, async |session| {
        let opened = session.open(url).await?;
        opened.notices().iter().for_each(tell);
        if !opened.is_settled() {
            warn("the page had not settled.");
        }
        match opened.status() {
            Some(status @ 400..) => Err(Error::new(
                ErrorKind::NavigationFailed,
                format!("The server answered with status {status}."),
            )
            .quoting(opened.quoted_text())),
            _ => session.run(action).await,
        }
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
