//! The way to a browser that cannot be given a pipe: a port on loopback, which the browser chooses.

use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::cdp::Transport;

pub(super) const FLAG: &str = "--remote-debugging-port=0";
/// In the profile, once the browser listens: the port on one line, and the socket's path on the next.
const ADDRESS_FILE: &str = "DevToolsActivePort";

/// The address that an earlier browser left may be anyone's by now.
pub(super) fn forget(profile: &Path) {
    std::fs::remove_file(profile.join(ADDRESS_FILE)).ok();
}

/// Waits for as long as it takes the browser to listen.
#[cfg(any(feature = "remote", not(unix)))]
pub(super) async fn connect(profile: &Path) -> io::Result<Arc<dyn Transport>> {
    loop {
        let written = std::fs::read_to_string(profile.join(ADDRESS_FILE)).unwrap_or_default();
        if let Some((port, path)) = written.split_once('\n').filter(|(_, path)| !path.is_empty()) {
            let address = format!("127.0.0.1:{}", port.trim());
            let stream = tokio::net::TcpStream::connect(&address).await?;
            stream.set_nodelay(true)?;
            let url = format!("ws://{address}{}", path.trim());
            return Ok(Arc::new(crate::cdp::Socket::open(stream, &url, Default::default()).await?));
        }
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    }
}

#[cfg(not(any(feature = "remote", not(unix))))]
pub(super) async fn connect(_: &Path) -> io::Result<Arc<dyn Transport>> {
    Err(io::Error::other("it takes no pipe, and a port needs pagehand's remote feature"))
}
