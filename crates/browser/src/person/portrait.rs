//! From a picked element to its reference and its picture.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide_cdp::cdp::browser_protocol::page::CaptureScreenshotParams;
use pagehand_dom_reader::internal::Key;
use pagehand_dom_reader::{Capture, Rect};
use pagehand_sanitize::Secrets;
use pagehand_snapshot::internal::Picture;
use pagehand_snapshot::{BrowserElementReference, Image};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::builder::Config;
use crate::fault::{Fault, Result};
use crate::launch::{create_private_dir, default_data_dir};
use crate::tab::{Realm, Tab};

/// Around the element, in CSS pixels.
const MARGIN: u32 = 8;
const MAX_WIDTH: u32 = 640;
const MAX_HEIGHT: u32 = 480;
const MAX_BYTES: usize = 180_000;
/// The most frames of other origins that are searched for inputs.
const MAX_FRAMES: usize = 16;
const UNCHECKED: &str = "part of it could not be checked for inputs";

/// A picture, or the reason why it is withheld.
type Withheld<T> = std::result::Result<T, String>;

#[derive(Deserialize, PartialEq)]
struct Framing {
    area: Rect,
    viewport: Rect,
}

pub(super) async fn portray(
    tab: &Tab,
    realm: &Arc<Realm>,
    key: Key,
    config: &Config,
) -> Result<(BrowserElementReference, Option<Image>)> {
    realm.find_closed_roots().await?;
    let [whole, in_view]: [Capture; 2] = realm.call("portray", key).await?;
    let (whole, in_view) = whole.dom.subjects().zip(in_view.dom.subjects()).next().ok_or(Fault::Gone)?;
    let reference = BrowserElementReference::new(whole, in_view, SystemTime::now(), &config.secrets);

    let photograph = match photograph(tab, realm, key, &config.secrets).await {
        Err(Fault::Gone) => Err("it left the page".to_owned()),
        Err(Fault::Refused(_)) => Err("the browser could not take it".to_owned()),
        other => other?,
    };
    let folder = config.data_dir.clone().map_or_else(default_data_dir, Ok);
    let developing = tokio::task::spawn_blocking(move || {
        let (bytes, Framing { area, viewport }) = photograph?;
        let unusable = |error: pagehand_sanitize::Error| error.message().to_owned();
        let picture =
            Picture::decode(&bytes, viewport).map_err(unusable)?.crop(area).ok_or("it is out of view")?;
        let image = picture.encode(MAX_WIDTH, MAX_HEIGHT, MAX_BYTES).map_err(unusable)?;
        let file = save(&image, &folder.map_err(unusable)?.join("references"));
        Withheld::Ok((file.map_err(|error| format!("it could not be saved: {error}"))?, image))
    });
    Ok(match developing.await.map_err(|error| Fault::Refused(error.to_string()))? {
        Ok((file, image)) => (reference.with_screenshot(Ok(file)), Some(image)),
        Err(reason) => (reference.with_screenshot(Err(&reason)), None),
    })
}

/// Takes the whole viewport, since a clipped screenshot resizes the page under the person's pointer.
async fn photograph(
    tab: &Tab,
    realm: &Arc<Realm>,
    key: Key,
    secrets: &Secrets,
) -> Result<Withheld<(Vec<u8>, Framing)>> {
    #[derive(Deserialize)]
    struct Taken {
        data: String,
    }

    let frame = || realm.call::<Framing, _>("framing", json!({"key": key, "margin": MARGIN}));
    let framing = frame().await?;
    if let Some(reason) = objection(tab, realm, framing.area, secrets).await? {
        return Ok(Err(reason));
    }
    let taking = async {
        realm.call::<IgnoredAny, _>("paintPick", false).await?;
        let take = CaptureScreenshotParams { optimize_for_speed: Some(true), ..Default::default() };
        tab.state().guard(tab.cdp().call_as(take)).await
    };
    let taken = taking.await;
    drop(realm.call::<IgnoredAny, _>("paintPick", true));
    let Taken { data } = taken?;
    if frame().await? != framing {
        return Ok(Err("it was moving".to_owned()));
    }
    let bytes = BASE64_STANDARD.decode(data).map_err(|error| Fault::Refused(error.to_string()))?;
    Ok(objection(tab, realm, framing.area, secrets).await?.map_or(Ok((bytes, framing)), Err))
}

/// Why a part of the viewport must not be shown. A picture shows frames of other origins and closed
/// roots too, so they are searched, though nothing else is taken from them.
async fn objection(tab: &Tab, top: &Arc<Realm>, area: Rect, secrets: &Secrets) -> Result<Option<String>> {
    #[derive(Deserialize)]
    struct Exposure {
        reason: Option<String>,
        text: String,
        frames: Vec<(Key, Rect)>,
    }

    let mut waiting = vec![(Arc::clone(top), None, area)];
    for _ in 0..=MAX_FRAMES {
        let Some((outer, frame, area)) = waiting.pop() else { break };
        let searching = async {
            let mut realm = outer;
            if let Some(frame) = frame {
                realm = tab.enter(&realm, frame).await?;
                realm.find_closed_roots().await?;
            }
            let asked = json!({"area": area, "wantsText": !secrets.is_empty()});
            Ok((realm.call::<Exposure, _>("exposure", asked).await?, realm))
        };
        match searching.await {
            Ok((Exposure { reason: Some(reason), .. }, _)) => return Ok(Some(reason)),
            Ok((Exposure { text, .. }, _)) if secrets.mask(&text) != text => {
                return Ok(Some("a secret would show in it".to_owned()));
            }
            Ok((Exposure { frames, .. }, realm)) => {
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
