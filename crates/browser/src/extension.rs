//! The extension through which pagehand works in the person's own Chrome.
//!
//! [`install`] writes it to the data folder. The person loads that folder at `chrome://extensions`, and gives the
//! extension its pairing code once. [`Builder::extension`](crate::Builder::extension) then uses it.

mod link;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use pagehand_sanitize::{Error, ErrorKind};
use serde::{Deserialize, Serialize};

use self::link::Link;
use crate::channel::{PageChannel, SocketChannel};
use crate::config::Config;
use crate::files::{read_file, replace_private_file};
use crate::launch::default_data_dir;
use crate::task::unblock;

/// The extension's id in Chrome, which follows from the `key` in its manifest.
pub const ID: &str = "jgpfeadecajlnilajgkaaadccbfbojgb";

const PAIRING_FILE: &str = "extension.json";
const PAIRING_VERSION: u32 = 1;
/// Below the ports that systems hand out by themselves.
const PORTS: std::ops::Range<u16> = 20_000..32_000;

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../extension/", $name)))),*] };
}
const FILES: [(&str, &str); 7] =
    files!["manifest.json", "worker.js", "link.js", "store.js", "popup.html", "popup.css", "popup.js"];

/// What the person needs to set the extension up.
pub struct Installation {
    folder: PathBuf,
    code: String,
}

/// What pagehand and the extension share.
#[derive(Clone, Serialize, Deserialize)]
struct Pairing {
    version: u32,
    port: u16,
    key: String,
}

/// Writes the extension to `extension` in the data folder, over any earlier version. The pairing code is made the
/// first time, and stays the same until `extension.json` there is deleted. It blocks.
///
/// # Errors
///
/// `Storage` if the folder cannot be written, or holds a pairing that cannot be read.
pub fn install(data_dir: impl AsRef<Path>) -> Result<Installation, Error> {
    let (folder, file) = (data_dir.as_ref().join("extension"), data_dir.as_ref().join(PAIRING_FILE));
    for (name, text) in FILES {
        replace_private_file(&folder.join(name), text.as_bytes())?;
    }
    if !file.exists() {
        let pairing = Pairing::new()
            .map_err(|error| Error::new(ErrorKind::Storage, format!("Cannot pair: {error}.")))?;
        replace_private_file(&file, serde_json::json!(pairing).to_string().as_bytes())?;
    }
    let Pairing { port, key, .. } = Pairing::load(&file)?;
    Ok(Installation { folder: std::path::absolute(&folder).unwrap_or(folder), code: format!("{port}.{key}") })
}

pub(crate) async fn channel(config: &Config) -> Result<Arc<dyn PageChannel>, Error> {
    let file = config.browser.data_dir.clone().map_or_else(default_data_dir, Ok)?.join(PAIRING_FILE);
    let missing =
        || Error::new(ErrorKind::BrowserUnavailable, "The extension is not set up. Run: pagehand extension");
    let pairing = unblock(move || if file.exists() { Pairing::load(&file) } else { Err(missing()) }).await?;
    Ok(Arc::new(SocketChannel::new(Box::new(Link { pairing, opens_tab: false }))))
}

impl Installation {
    /// The folder to load as an unpacked extension.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The code for the extension's popup. Whoever has it on this machine can use the person's Chrome.
    pub fn code(&self) -> &str {
        &self.code
    }
}

impl fmt::Debug for Installation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Installation").field("folder", &self.folder).finish_non_exhaustive()
    }
}

impl Pairing {
    fn new() -> Result<Self, getrandom::Error> {
        let port = PORTS.start + (getrandom::u32()? % PORTS.len() as u32) as u16;
        Ok(Self { version: PAIRING_VERSION, port, key: random_text()? })
    }

    fn load(file: &Path) -> Result<Self, Error> {
        let pairing = serde_json::from_slice::<Self>(&read_file(file, 1)?).ok();
        pairing.filter(|pairing| pairing.version == PAIRING_VERSION).ok_or_else(|| {
            let message = format!(
                "{} is damaged, or from a later pagehand. Delete it, and pair again.",
                file.display()
            );
            Error::new(ErrorKind::Storage, message)
        })
    }
}

fn random_text() -> Result<String, getrandom::Error> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).map(|()| BASE64_URL_SAFE_NO_PAD.encode(bytes))
}
