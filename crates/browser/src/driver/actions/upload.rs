//! Giving a page files from inside the upload root, or the session's downloads.

use std::path::{Path, PathBuf};
use std::time::Duration;

use pagehand_procedures::Upload;
use pagehand_sanitize::internal::folder_inside_root;
use pagehand_sanitize::{ErrorKind, inside_root};
use pagehand_snapshot::EntryState;
use pagehand_snapshot::internal::Purpose;

use super::files;
use crate::driver::context::Context;
use crate::driver::element::Element;
use crate::driver::interaction::{Checked, Interaction, remark, sent};
use crate::driver::policy::{self, Request};
use crate::driver::refs;
use crate::driver::resolve;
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
    let (root, count) = (cx.config().upload_root.clone().ok_or_else(no_root)?, upload.paths.len());
    let target = resolve::target(cx, &upload.target, Purpose::Any).await?;
    let (input, field) = typing::field_in(cx, target.clone()).await?;
    let paths = upload.paths.iter().map(|path| (path.clone(), files::download_named(cx, path))).collect();
    let files = files_inside(root, paths, field.takes_folder).await?;
    let mut element = if field.kind == FieldKind::File { input } else { target };
    let mut act =
        Interaction::begin(cx, Request::new("upload to", &element).with(&upload.paths.join(", "))).await?;
    if field.kind == FieldKind::File {
        refs::verify(&mut act, &mut element).await?;
        for (state, obstacle) in
            [(EntryState::Disabled, Obstacle::Disabled), (EntryState::Inert, Obstacle::Inert)]
        {
            if element.description.entry().is(state) {
                return Err(element.obstructed(obstacle));
            }
        }
        check_count(&element, count, field.multiple && !field.takes_folder)?;
        sent(act.input.set_input_files(&element.realm, element.key(), files).await)?;
    } else {
        let chooser = match open_chooser(&mut act, &mut element).await? {
            Some(chooser) if chooser.backend_node_id.is_some() => chooser,
            picker => {
                let checked = drop_files(&mut act, &mut element, files, picker.is_some()).await?;
                return act.finish_checked(checked).await;
            }
        };
        check_count(&element, count, chooser.multiple)?;
        sent(act.input.answer_file_chooser(&chooser, files).await)?;
    }
    let words = if field.takes_folder {
        "The page has the folder.".to_owned()
    } else if count == 1 {
        "The page has the file.".to_owned()
    } else {
        format!("The page has the {count} files.")
    };
    act.finish_checked(Ok(remark(words))).await
}

/// The absolute paths of files or of folders, each of which has to lie inside `root`, or else be the download
/// that stands beside it.
async fn files_inside(
    root: PathBuf,
    paths: Vec<(String, Option<PathBuf>)>,
    are_folders: bool,
) -> Result<Vec<String>> {
    let not_text = |_| Fault::new(ErrorKind::InvalidInput, "A file's path is not valid Unicode. Rename it.");
    let absolute = move |(path, download): (String, Option<PathBuf>)| {
        let resolve = if are_folders { folder_inside_root } else { inside_root };
        let file = resolve(&root, Path::new(&path))
            .or_else(|error| download.filter(|_| !are_folders).ok_or(error))?;
        file.into_os_string().into_string().map_err(not_text)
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

/// Drags the files onto an element whose click opened no chooser that can be served, and drops them if the page
/// accepts them. `has_picker` says that it opened one of the File System Access API.
async fn drop_files(
    act: &mut Interaction<'_>,
    zone: &mut Element,
    files: Vec<String>,
    has_picker: bool,
) -> Result<Checked> {
    let message = if has_picker {
        "This opens its chooser with showOpenFilePicker or the like, which cannot be given files, and takes no drop:"
    } else {
        "This was clicked, but opened no file chooser, and takes no drop:"
    };
    let refusal = zone.error(ErrorKind::NotOperable, message).then("Look for a file input or a drop zone.");
    if !act.is_same_page() {
        return Ok(Err(refusal));
    }
    // The click may have removed or covered the element.
    let Ok((point, _)) = pointer::hit_point(act, zone, HitOptions::CLICK).await else {
        return Ok(Err(refusal));
    };
    act.input.watch_drop(&zone.realm, zone.key()).await?;
    let dragged = act.input.drag_files_to(point, files).await?;
    // Many pages put up their drop zone only when a drag enters. It gets `dragenter` first, and then `dragover`.
    act.settle().await?;
    dragged.hover().await?;
    dragged.hover().await?;
    if !zone.realm.accepts_drop().await? {
        return Ok(Err(refusal));
    }
    sent(dragged.release().await)?;
    Ok(Ok(remark(
        "It opened no file chooser that can be served, so the upload was dropped on it. Check that the page took it.",
    )))
}

fn check_count(element: &Element, count: usize, takes_several: bool) -> Result<()> {
    if count > 1 && !takes_several {
        return Err(element
            .error(ErrorKind::InvalidInput, "This takes one file at a time, and was given none:")
            .into());
    }
    Ok(())
}
