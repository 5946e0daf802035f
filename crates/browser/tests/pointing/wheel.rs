//! Panels that move by the wheel alone.

use pagehand::ErrorKind;
use pagehand_testing::Bench;
use serde_json::json;

/// 8 of 40 rows, on a page that scrolls too. `rows` says how many rows a turn of `delta` moves.
fn panel(rows: &str) -> String {
    format!(
        "<pre id=log style='overflow:hidden;height:160px;font:14px/20px monospace'></pre><p style=height:300vh>Tail</p>
         <script>let at=0;const draw=()=>log.textContent=Array.from({{length:8}},(_,n)=>`<row ${{at+n}}>`).join('\\n');draw();
         log.onwheel=({{deltaY:delta}})=>{{at=Math.max(0,Math.min(32,at+Math.trunc({rows})));draw()}};
         onscroll=()=>hit('page')</script>"
    )
}

#[tokio::test]
async fn steps_skip_no_row_however_the_panel_scales_the_wheel() {
    let bench = Bench::new().await;
    for rows in ["delta/20", "delta/7", "delta/2", "Math.sign(delta)*3", "delta/100"] {
        bench.show(panel(rows)).await;
        let mut seen = bench.read().await;
        for step in 0.. {
            let reply = bench.ok("scroll", json!({"selector": "#log", "to": "down"})).await;
            seen += &bench.read().await;
            if reply.contains("no further") {
                break;
            }
            assert!(step < 12, "{rows}: {reply}");
        }
        let missed: Vec<_> = (0..40).filter(|row| !seen.contains(&format!("<row {row}>"))).collect();
        assert!(missed.is_empty(), "{rows}: {missed:?}");
        bench.saw(&[]).await;
    }
}

#[tokio::test]
async fn until_and_the_ends_work_by_the_wheel() {
    let bench = Bench::new().await;
    bench.show(panel("Math.sign(delta)*2")).await;
    for row in ["<row 30>", "<row 3>"] {
        bench.ok("scroll", json!({"selector": "#log", "until": row})).await;
        assert!(bench.read().await.contains(row));
    }
    bench.refused("scroll", json!({"selector": "#log", "until": "Tail"}), ErrorKind::NotFound).await;
    for (to, row) in [("top", "<row 0>"), ("bottom", "<row 39>")] {
        bench.ok("scroll", json!({"selector": "#log", "to": to})).await;
        assert!(bench.read().await.contains(row));
    }
    bench.saw(&[]).await;
}

#[tokio::test]
async fn a_box_that_only_clips_leaves_the_scrolling_to_the_page() {
    let bench = Bench::new().await;
    bench
        .show("<p id=card style='overflow:hidden;height:100px'>Card</p><p style=height:300vh></p><p>Tail</p>")
        .await;
    let reply = bench.ok("scroll", json!({"selector": "#card", "to": "down"})).await;
    assert!(reply.contains("The page shows 680-"), "{reply}");
    bench.ok("scroll", json!({"selector": "#card", "until": "Tail"})).await;
}
