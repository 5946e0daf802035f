//! Giving a page files from inside the upload root.

use std::path::Path;
use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::dom::{BackendNodeId, SetFileInputFilesParams};
use pagehand_procedures::Upload;
use pagehand_sanitize::{Draft, ErrorKind, inside_root};
use pagehand_snapshot::internal::Purpose;

use super::Driver;
use super::effects::sent;
use super::fill::Kind;
use super::pointer::{Intent, obstructed};
use crate::fault::{Fault, Result};
use crate::output::Outcome;

/// How long a button may take to open its file chooser once the page has settled.
const CHOOSER_PATIENCE: Duration = Duration::from_millis(500);

impl Driver {
    pub(super) async fn upload(&mut self, upload: &Upload) -> Result<Outcome> {
        let root = self.config.upload_root.clone().unwrap_or_default();
        let mut files = Vec::new();
        for path in &upload.paths {
            let not_text =
                |_| Fault::new(ErrorKind::InvalidInput, "A file's path is not valid Unicode. Rename it.");
            files
                .push(inside_root(&root, Path::new(path))?.into_os_string().into_string().map_err(not_text)?);
        }
        let target = self.resolve(&upload.target, Purpose::Any).await?;
        let (input, field) = self.field_in(target.clone()).await?;
        let mut found = if field.kind == Kind::File { input } else { target };
        self.permit_act("upload to", Some(&found), &upload.paths.join(", ")).await?;
        let tab = self.begin().await?;
        let mut give = SetFileInputFilesParams::new(files);
        let (line, takes_several) = if field.kind == Kind::File {
            found = self.by_ref(found.reference).await?;
            if let Some(obstacle) =
                ["disabled", "inert"].into_iter().find(|state| found.description.entry().is(state))
            {
                return Err(obstructed(&found, obstacle).into());
            }
            give.object_id = Some(found.realm.handle(found.key()).await?);
            (found.realm.cdp().clone(), field.multiple)
        } else {
            self.tap(&mut found, Intent::OPERATE).await?;
            self.settle().await?;
            let mut state = tab.state().subscribe();
            tokio::time::timeout(CHOOSER_PATIENCE, async {
                state.wait_for(|state| state.chooser.is_some()).await.is_ok()
            })
            .await
            .ok();
            let Some((line, node, multiple)) = tab.state().quietly(|state| state.chooser.take()) else {
                let error =
                    found.refusal(ErrorKind::NotOperable, "This was clicked, but opened no file chooser:");
                return self.conclude_checked(Err(error)).await;
            };
            give.backend_node_id = Some(BackendNodeId::new(node));
            (line, multiple)
        };
        let count = give.files.len();
        if count > 1 && !takes_several {
            return Err(found
                .refusal(ErrorKind::InvalidInput, "This takes one file at a time, and was given none:")
                .into());
        }
        tab.state().quietly(|state| state.settle.renew(std::time::Instant::now()));
        sent(tab.state().guard(line.call(give)).await.map(drop))?;
        let mut remarks = Draft::new();
        remarks.say(if count == 1 {
            "The page has the file.".to_owned()
        } else {
            format!("The page has the {count} files.")
        });
        self.conclude_checked(Ok(remarks)).await
    }
}
