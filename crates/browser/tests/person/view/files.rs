//! Files between the person's machine and the page.

use pagehand_testing::{Response, builder, eventually};
use serde_json::json;

use super::View;
use crate::{A, B, BOXES, Room};

impl View {
    /// Chooses files in the card's field, as the person's own browser would let them.
    fn choose_files(&mut self, files: &[std::path::PathBuf]) {
        self.middle_of("#fields input[type=file]");
        let field =
            self.0.call("Runtime.evaluate", json!({"expression": "document.querySelector('#fields input')"}));
        self.0
            .call("DOM.setFileInputFiles", json!({"objectId": field["result"]["objectId"], "files": files}));
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_file_field_takes_the_person_s_files_up_to_the_limit() {
    let room = Room::showing(
        "<input id=a type=file multiple aria-label=Scans onchange=\"Promise.all([...files].map(async (file) => \
         `${file.name} ${file.size} ${(await file.text()).slice(-3)}`)).then((all) => hit(all.join()))\">",
    )
    .await;
    let folder = tempfile::tempdir().unwrap();
    let [small, large, huge] = ["é a.txt", "b.txt", "c.bin"].map(|name| folder.path().join(name));
    std::fs::write(&small, "one").unwrap();
    std::fs::write(&large, "x".repeat(1_500_000) + "two").unwrap();
    std::fs::File::create(&huge).unwrap().set_len(51 << 20).unwrap();
    let mut view = View::of(&room).await;
    view.start_recording();
    view.click_page(A);
    view.sees("of 50 MiB in all");
    view.photograph("file.png");
    view.choose_files(&[huge]);
    view.push("#accept");
    view.until("$('#fields input').validationMessage.includes('too much')");
    view.choose_files(&[small, large]);
    view.push("#accept");
    room.saw(&["é a.txt 3 one,b.txt 1500003 two"]).await;
    view.sees("Upload <<file>> to file \"Scans\"");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn the_person_s_download_is_served_behind_the_token_whether_or_not_the_host_keeps_downloads() {
    let (kept, own) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (is_kept, builder) in [(false, builder()), (true, builder().download_dir(kept.path()))] {
        let room = Room::with(builder).await;
        let (name, content) = (format!("kept-{is_kept}.html"), "<b>sums</b>".repeat(50_000));
        let attachment = format!("attachment; filename={name}");
        let file = room
            .site
            .respond(Response::of("text/html", content.clone()).header("Content-Disposition", &attachment));
        room.show(format!("{BOXES}<a id=b href={file}>Export</a>")).await;
        let mut view = View::of(&room).await;
        view.0.call_browser(
            "Browser.setDownloadBehavior",
            json!({"behavior": "allow", "downloadPath": own.path()}),
        );
        view.push("#take");
        view.sees("You have the page");
        view.click_page(B);
        view.push("#files a");
        view.photograph("download.png");
        assert!(
            eventually(|| std::fs::read_to_string(own.path().join(&name)).is_ok_and(|text| text == content))
                .await
        );
        assert_eq!(kept.path().join(&name).exists(), is_kept);

        view.push("#give");
        view.sees("The agent has the page");
        if !is_kept {
            assert!(!room.ok("snapshot", json!({})).await.contains(&name));
            assert!(room.ok("click", json!({"text": "Export"})).await.contains("cancelled"));
            assert_eq!(view.get("$('#files').children.length"), 1);
        }
        let (root, origin) = (view.get("location.href"), view.get("location.origin"));
        let (root, origin) = (root.as_str().unwrap(), origin.as_str().unwrap());
        view.0.open(&format!("{root}download/7"), "document.body.innerText.includes('no longer there')");
        view.0.open(
            &format!("{origin}/{}/download/0", "0".repeat(32)),
            "document.body.innerText.includes('Forbidden')",
        );
    }
}
