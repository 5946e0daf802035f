//! Refs and replays give the same verdicts in German, Japanese and Arabic.

use pagehand::ErrorKind::{NotFound, StaleRef};
use pagehand_testing::Bench;
use serde_json::json;

use crate::{recorded, run_with, store};

struct Language {
    root: &'static str,
    /// The second name holds the first.
    people: [&'static str; 4],
    /// The second number holds the first.
    numbers: [&'static str; 2],
    delete: &'static str,
    delete_all: &'static str,
}

const LANGUAGES: [Language; 3] = [
    Language {
        root: "lang=de",
        people: ["Jörg", "Jörg Müller", "Käthe", "Günther"],
        numbers: ["70", "1.070"],
        delete: "Löschen",
        delete_all: "Alle löschen",
    },
    Language {
        root: "lang=ja",
        people: ["鈴木健", "鈴木健太", "佐藤花子", "田中一郎"],
        numbers: ["７０", "７００"],
        delete: "削除",
        delete_all: "すべて削除",
    },
    Language {
        root: "lang=ar dir=rtl",
        people: ["علي", "علي حسن", "فاطمة", "خالد"],
        numbers: ["٧٠", "٧٠٠"],
        delete: "حذف",
        delete_all: "حذف الكل",
    },
];

/// Rows of a key, a cell and a button that tells of its row's key.
fn rows(verb: &str, rows: &[[&str; 2]]) -> String {
    let button = format!("<button onclick=hit(this.closest(`tr`).cells[0].innerText)>{verb}</button>");
    rows.iter().map(|[key, cell]| format!("<tr><td>{key}<td>{cell}<td>{button}")).collect()
}

impl Language {
    fn table(&self, verb: &str, cells: &[[&str; 2]]) -> String {
        format!("<html {}><table id=t>{}</table>", self.root, rows(verb, cells))
    }
}

#[tokio::test]
async fn a_ref_follows_its_row_and_outlives_no_change_of_key_or_name() {
    let bench = Bench::new().await;
    for language in LANGUAGES {
        let Language { people: [short, long, third, fourth], numbers: [few, many], delete, .. } = language;
        for (first, now, holds) in [
            (short, rows(delete, &[[third, fourth], [short, fourth]]), true),
            (short, rows(delete, &[[long, fourth], [third, fourth]]), false),
            (few, rows(delete, &[[many, fourth], [third, fourth]]), false),
            (short, rows(language.delete_all, &[[short, fourth], [third, fourth]]), false),
        ] {
            bench.show(language.table(delete, &[[first, fourth], [third, fourth]])).await;
            let target = json!({"ref": bench.ref_of(delete).await});
            bench.session.host().evaluate::<String>(format!("t.innerHTML = '{now}'")).await.unwrap();
            if holds {
                bench.ok("click", target).await;
                bench.saw(&[first]).await;
            } else {
                bench.refused("click", target, StaleRef).await;
            }
        }
    }
    bench.saw(&[]).await;
}

#[tokio::test]
async fn a_replay_presses_in_the_row_of_its_key_or_nowhere() {
    for language in LANGUAGES {
        let bench = Bench::new().await;
        let Language { people: [short, long, third, fourth], delete, .. } = language;
        bench.show(language.table(delete, &[[short, fourth], [third, fourth]])).await;
        bench.ok("click", json!({"ref": bench.ref_of(delete).await})).await;
        let as_recorded = json!({"steps": recorded(&bench, 1, &[]).await});
        store(&bench, recorded(&bench, 1, &[(short, "<<x>>")]).await).await;

        // The recorded key is now only part of another key, and a cell of another row.
        bench.show(language.table(delete, &[[long, fourth], [fourth, short], [third, long]])).await;
        bench.refused("batch", as_recorded.clone(), NotFound).await;
        bench.refused("run_procedure", run_with(short), NotFound).await;
        bench.ok("run_procedure", run_with(long)).await;

        bench.show(language.table(language.delete_all, &[[short, fourth], [third, fourth]])).await;
        bench.refused("batch", as_recorded.clone(), NotFound).await;
        bench.show(language.table(delete, &[[long, fourth], [short, fourth]])).await;
        bench.ok("batch", as_recorded).await;
        bench.saw(&[short, long, short]).await;
    }
}

#[tokio::test]
async fn a_grids_cell_is_replayed_whatever_words_it_holds() {
    for language in LANGUAGES {
        let bench = Bench::new().await;
        let Language { root, people: [short, long, third, fourth], .. } = language;
        let grid = |rows: [[&str; 2]; 2]| {
            let rows = rows.map(|[key, value]| {
                format!("<tr><th>{key}<td role=gridcell tabindex=0 onclick=\"hit('{key}')\">{value}")
            });
            format!("<html {root}><table role=grid>{}</table>", rows.concat())
        };
        bench.show(grid([[short, third], [long, fourth]])).await;
        bench.ok("click", json!({"ref": bench.ref_of(third).await})).await;
        let steps = recorded(&bench, 1, &[]).await;
        bench.show(grid([[long, third], [short, fourth]])).await;
        bench.ok("batch", json!({"steps": steps})).await;
        bench.saw(&[short, short]).await;
    }
}
