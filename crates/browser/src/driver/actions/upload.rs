//! Giving a page files from inside the upload root.

use std::path::{Path, PathBuf};
use std::time::Duration;

use pagehand_procedures::Upload;
use pagehand_sanitize::{ErrorKind, inside_root};
use pagehand_snapshot::internal::Purpose;

use crate::driver::context::Context;
use crate::driver::interaction::{Interaction, remark, sent};
use crate::driver::policy::{self, Request};
use crate::driver::resolve::{self, Element};
use crate::driver::{pointer, typing};
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::page::FileChooser;
use crate::page::calls::{FieldKind, HitOptions, Obstacle};
use crate::task::unblock;

/// How long a button may take to open its file chooser once the page has settled.
const MAX_CHOOSER_WAIT: Duration = Duration::from_millis(500);

pub(super) async fn upload(cx: &mut Context<'_>, upload: &Upload) -> Result<Outcome> {
    let no_root = || policy::denied("The host has set no upload root, so no file can be uploaded.");
    let files =
        files_inside(cx.config().upload_root.clone().ok_or_else(no_root)?, upload.paths.clone()).await?;
    let count = files.len();
    let target = resolve::target(cx, &upload.target, Purpose::Any).await?;
    let (input, field) = typing::field_in(cx, target.clone()).await?;
    let mut element = if field.kind == FieldKind::File { input } else { target };
    let mut act =
        Interaction::begin(cx, Request::new("upload to", &element).with(&upload.paths.join(", "))).await?;
    if field.kind == FieldKind::File {
        resolve::verify(&mut act, &mut element).await?;
        for (state, obstacle) in [("disabled", Obstacle::Disabled), ("inert", Obstacle::Inert)] {
            if element.description.entry().is(state) {
                return Err(element.obstructed(obstacle));
            }
        }
        check_count(&element, count, field.multiple)?;
        sent(act.input.set_input_files(&element.realm, element.key(), files).await)?;
    } else {
        let Some(chooser) = open_chooser(&mut act, &mut element).await? else {
            let error =
                element.error(ErrorKind::NotOperable, "This was clicked, but opened no file chooser:");
            return act.finish_checked(Err(error)).await;
        };
        check_count(&element, count, chooser.multiple)?;
        sent(act.input.answer_file_chooser(&chooser, files).await)?;
    }
    let words = if count == 1 {
        "The page has the file.".to_owned()
    } else {
        format!("The page has the {count} files.")
    };
    act.finish_checked(Ok(remark(words))).await
}

/// The absolute paths of files, each of which has to lie inside `root`.
async fn files_inside(root: PathBuf, paths: Vec<String>) -> Result<Vec<String>> {
    let not_text = |_| Fault::new(ErrorKind::InvalidInput, "A file's path is not valid Unicode. Rename it.");
    let absolute = move |path: String| {
        inside_root(&root, Path::new(&path))?.into_os_string().into_string().map_err(not_text)
    };
    unblock(move || paths.into_iter().map(absolute).collect()).await
}

async fn open_chooser(act: &mut Interaction<'_>, button: &mut Element) -> Result<Option<FileChooser>> {
    pointer::click(act, button, HitOptions::CLICK).await?;
    act.settle().await?;
    let state = act.input.tab().state();
    tokio::time::timeout(MAX_CHOOSER_WAIT, state.until(|state| state.file_chooser.is_some())).await.ok();
    Ok(state.update_quietly(|state| state.file_chooser.take()))
}

fn check_count(element: &Element, count: usize, takes_several: bool) -> Result<()> {
    if count > 1 && !takes_several {
        return Err(element
            .error(ErrorKind::InvalidInput, "This takes one file at a time, and was given none:")
            .into());
    }
    Ok(())
}
