//! Gives the collector the text of style sheets from other origins, which no script may read. Without all of a
//! page's rules, it has to ask each element for its style.

use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::page::GetResourceContentParams;
use futures_util::future::join_all;

use super::Realm;

/// A larger sheet is not copied, which makes calls on its page slower.
const MAX_SHEET_BYTES: usize = 1 << 20;
/// The browser has the sheets already, so a longer wait means that it is fetching one again.
const MAX_WAIT: Duration = Duration::from_millis(300);

impl Realm {
    /// A sheet that cannot be had only makes later calls slower.
    pub(crate) async fn copy_foreign_sheets(&self, addresses: &[String]) {
        let copy = async |address: &String| {
            let ask = GetResourceContentParams::new(self.frame().to_owned(), address.clone());
            let sheet = self.state.unless_interrupted(self.cdp.call(ask)).await.ok()?;
            let is_usable = !sheet.base64_encoded && sheet.content.len() <= MAX_SHEET_BYTES;
            is_usable.then_some(())?;
            self.add_foreign_sheet(address, &sheet.content).await.ok()
        };
        tokio::time::timeout(MAX_WAIT, join_all(addresses.iter().map(copy))).await.ok();
    }
}
