//! Names of downloads, and paths of uploads.

use std::path::{Component, Path, PathBuf};

use crate::text::{excerpt, fold, is_joiner, scrub_line, strip_invisible};
use crate::{Error, ErrorKind, Secrets};

/// Leaves room for a counter or `.crdownload` within the 255 bytes that file systems allow.
const NAME_BYTES: usize = 200;
const EXTENSION_BYTES: usize = 16;
const MAX_SUGGESTED_CHARS: usize = 300;
const MAX_FOLDER_ENTRIES: usize = 10_000;

/// Turns the name that a page suggests for a download into one plain, visible file name, valid on any OS.
///
/// It has at most 200 bytes and keeps its extension. If nothing is left of it, it is `download`.
///
/// ```
/// assert_eq!(pagehand_sanitize::safe_file_name("../../.report: May.pdf"), "report_ May.pdf");
/// ```
pub fn safe_file_name(suggested: &str) -> String {
    let is_edge = |c: char| c == '.' || c == ' ' || is_joiner(c);
    let last = suggested.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or_default();
    let name = fold(&strip_invisible(last)).replace(['<', '>', ':', '"', '|', '?', '*'], "_");
    // A leading dot hides the file, and a leading dash makes it an option to many programs.
    let name = name.trim_start_matches(|c| is_edge(c) || c == '-').trim_end_matches(is_edge);
    let dot = name.rfind('.').filter(|dot| name.len() - dot <= EXTENSION_BYTES);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    let stem = stem[..stem.floor_char_boundary(NAME_BYTES - 1 - extension.len())].trim_end_matches(is_edge);
    match stem {
        "" => "download".to_owned(),
        _ if is_windows_device(stem) => format!("_{stem}{extension}"),
        _ => format!("{stem}{extension}"),
    }
}

/// The [safe name](safe_file_name) of a download, with its secrets masked.
pub fn download_name(suggested: &str, secrets: &Secrets) -> String {
    safe_file_name(&scrub_line(&secrets.mask_file_name(suggested), MAX_SUGGESTED_CHARS, secrets))
}

/// Resolves `path` to a regular file inside `root`. A relative path starts at `root`.
///
/// Symbolic links are followed, so one that leads out of the root is outside it.
///
/// # Errors
///
/// A path outside is denied whether or not it exists. One inside is not found if it is missing, and
/// invalid input if it is no regular file.
pub fn inside_root(root: &Path, path: &Path) -> Result<PathBuf, Error> {
    let (resolved, shown) = (resolve_inside(root, path)?, excerpt(&path.to_string_lossy()));
    if resolved.is_file() {
        return Ok(resolved);
    }
    Err(Error::invalid(format!("{shown} is not a regular file. Give the path of a file.")))
}

/// The same for a folder, in which there must be nothing but files and folders. A link could lead out of the root.
pub fn folder_inside_root(root: &Path, path: &Path) -> Result<PathBuf, Error> {
    let (folder, shown) = (resolve_inside(root, path)?, excerpt(&path.to_string_lossy()));
    let unreadable = |error| {
        Error::invalid(format!("This field takes one folder, and {shown} cannot be read as one: {error}."))
    };
    let (mut waiting, mut count) = (vec![folder.clone()], 0);
    while let Some(inner) = waiting.pop() {
        for entry in inner.read_dir().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            count += 1;
            match entry.file_type().map_err(unreadable)? {
                _ if count > MAX_FOLDER_ENTRIES => {
                    return Err(Error::invalid(format!(
                        "{shown} holds more than {MAX_FOLDER_ENTRIES} files and folders."
                    )));
                }
                kind if kind.is_dir() => waiting.push(entry.path()),
                kind if kind.is_file() => {}
                _ => {
                    let name = excerpt(&entry.file_name().to_string_lossy());
                    return Err(Error::denied(format!(
                        "{shown} holds {name}, which is a link or a special file."
                    )));
                }
            }
        }
    }
    Ok(folder)
}

fn resolve_inside(root: &Path, path: &Path) -> Result<PathBuf, Error> {
    let unusable =
        |error| Error::invalid(format!("The upload root {} cannot be used: {error}.", root.display()));
    let real_root = root.canonicalize().map_err(unusable)?;
    let given_root = std::path::absolute(root).map_err(unusable)?;
    let shown = excerpt(&path.to_string_lossy());
    let outside = || Error::denied(format!("{shown} is outside the upload root. Give a path inside it."));
    let missing = || Error::new(ErrorKind::NotFound, format!("There is no file {shown} in the upload root."));

    // The walk never looks at a path outside, so that its answer cannot tell what exists there.
    let relative = path.strip_prefix(&real_root).or_else(|_| path.strip_prefix(&given_root)).unwrap_or(path);
    let mut resolved = real_root.clone();
    let mut exists = true;
    for component in relative.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if resolved != real_root => _ = resolved.pop(),
            Component::Normal(name) => resolved.push(name),
            _ => return Err(outside()),
        }
        if exists {
            match resolved.canonicalize() {
                Ok(real) if real.starts_with(&real_root) => resolved = real,
                Err(_) if !resolved.is_symlink() => exists = false,
                _ => return Err(outside()),
            }
        }
    }
    if exists { Ok(resolved) } else { Err(missing()) }
}

/// Windows takes these names for devices, whatever follows the first dot.
fn is_windows_device(stem: &str) -> bool {
    let name = stem.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let number = name.strip_prefix("COM").or_else(|| name.strip_prefix("LPT"));
    matches!(name.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || number.is_some_and(|number| number.chars().count() == 1 && number.starts_with(char::is_numeric))
}
