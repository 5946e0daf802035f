//! From a picked element to its reference and its picture.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use pagehand_dom_reader::Rect;
use pagehand_dom_reader::internal::Key;
use pagehand_sanitize::Secrets;
use pagehand_snapshot::internal::Picture;
use pagehand_snapshot::{BrowserElementReference, Image};

use crate::config::Config;
use crate::fault::{Fault, Result};
use crate::launch::{create_private_dir, default_data_dir};
use crate::page::calls::{PrivateContent, ScreenshotArea};
use crate::page::{Realm, Tab};
use crate::task::unblock;

/// Around the element, in CSS pixels.
const MARGIN: u32 = 8;
/// A pick's picture is scaled down to this width, height and size.
const MAX_WIDTH: u32 = 640;
const MAX_HEIGHT: u32 = 480;
const MAX_BYTES: usize = 180_000;
/// The most frames of other origins that are searched for inputs.
const MAX_FRAMES: usize = 16;
const UNCHECKED: &str = "part of it could not be checked for inputs";

/// A picture, or the reason why it is withheld.
type Withheld<T> = std::result::Result<T, String>;

pub(super) async fn of_picked(
    tab: &Tab,
    realm: &Arc<Realm>,
    key: Key,
    config: &Config,
) -> Result<(BrowserElementReference, Option<Image>)> {
    realm.find_closed_roots().await?;
    let [whole, in_view] = realm.capture_picked(key).await?;
    let (whole, in_view) = whole.dom.subjects().zip(in_view.dom.subjects()).next().ok_or(Fault::Gone)?;
    let reference = BrowserElementReference::new(whole, in_view, SystemTime::now(), &config.context.secrets);

    let screenshot = match screenshot(tab, realm, key, &config.context.secrets).await {
        Err(Fault::Gone) => Err("it left the page".to_owned()),
        Err(Fault::Refused(_)) => Err("the browser could not take it".to_owned()),
        other => other?,
    };
    let folder = config.browser.data_dir.clone().map_or_else(default_data_dir, Ok);
    let saving = unblock(move || {
        let (bytes, ScreenshotArea { area, viewport }) = screenshot?;
        let unusable = |error: pagehand_sanitize::Error| error.message().to_owned();
        let picture =
            Picture::decode(&bytes, viewport).map_err(unusable)?.crop(area).ok_or("it is out of view")?;
        let image = picture.encode(MAX_WIDTH, MAX_HEIGHT, MAX_BYTES).map_err(unusable)?;
        let file = save(&image, &folder.map_err(unusable)?.join("references"));
        Withheld::Ok((file.map_err(|error| format!("it could not be saved: {error}"))?, image))
    });
    Ok(match saving.await {
        Ok((file, image)) => (reference.with_screenshot(Ok(file)), Some(image)),
        Err(reason) => (reference.with_screenshot(Err(&reason)), None),
    })
}

/// Takes the whole viewport, since a clipped screenshot resizes the page under the person's pointer.
async fn screenshot(
    tab: &Tab,
    realm: &Arc<Realm>,
    key: Key,
    secrets: &Secrets,
) -> Result<Withheld<(Vec<u8>, ScreenshotArea)>> {
    let measure = || realm.screenshot_area(key, MARGIN);
    let shown = measure().await?;
    if let Some(reason) = reason_to_withhold(tab, realm, shown.area, secrets).await? {
        return Ok(Err(reason));
    }
    let taking = async {
        realm.show_pick_overlay(false).await?;
        tab.screenshot(None, false).await
    };
    let taken = taking.await;
    drop(realm.show_pick_overlay(true));
    let bytes = taken?;
    if measure().await? != shown {
        return Ok(Err("it was moving".to_owned()));
    }
    Ok(reason_to_withhold(tab, realm, shown.area, secrets).await?.map_or(Ok((bytes, shown)), Err))
}

/// Why a part of the viewport must not be shown. A picture shows frames of other origins and closed
/// roots too, so they are searched, though nothing else is taken from them.
async fn reason_to_withhold(
    tab: &Tab,
    top: &Arc<Realm>,
    area: Rect,
    secrets: &Secrets,
) -> Result<Option<String>> {
    let mut waiting = vec![(Arc::clone(top), None, area)];
    for _ in 0..=MAX_FRAMES {
        let Some((outer, frame, area)) = waiting.pop() else { break };
        let searching = async {
            let mut realm = outer;
            if let Some(frame) = frame {
                realm = tab.enter_frame(&realm, frame).await?;
                realm.find_closed_roots().await?;
            }
            Ok((realm.private_content_in(area, !secrets.is_empty()).await?, realm))
        };
        match searching.await {
            Ok((PrivateContent { reason: Some(reason), .. }, _)) => return Ok(Some(reason)),
            Ok((PrivateContent { text, .. }, _)) if secrets.mask(&text) != text => {
                return Ok(Some("a secret would show in it".to_owned()));
            }
            Ok((PrivateContent { frames, .. }, realm)) => {
                waiting
                    .extend(frames.into_iter().map(|(frame, area)| (Arc::clone(&realm), Some(frame), area)));
            }
            Err(_) if frame.is_some() => return Ok(Some(UNCHECKED.to_owned())),
            Err(fault) => return Err(fault),
        }
    }
    Ok((!waiting.is_empty()).then(|| UNCHECKED.to_owned()))
}

fn save(image: &Image, folder: &Path) -> io::Result<PathBuf> {
    create_private_dir(folder)?;
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
        std::fs::set_permissions(folder, std::fs::Permissions::from_mode(0o700))?;
        options.mode(0o600);
    }
    let name = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
    let extension = image.media_type().trim_start_matches("image/");
    let path = std::path::absolute(folder.join(format!("{name:016x}.{extension}")))?;
    options.write(true).create_new(true).open(&path)?.write_all(image.bytes())?;
    Ok(path)
}
