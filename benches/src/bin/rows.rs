//! Times `rows` with `all` on virtual lists of growing length.

use std::time::Instant;

use pagehand_benches::milliseconds;
use pagehand_testing::Bench;

#[tokio::main]
async fn main() {
    let bench = Bench::new().await;
    println!("| Rows | Time | For each row |\n|---:|---:|---:|");
    for count in [1000, 3000, 10_000] {
        let page = format!(
            "<div id=s style='height:600px;overflow:auto'><div id=r style='height:{count}em;font-size:24px;position:relative'></div></div><script>
             (s.onscroll=()=>{{const a=Math.max(0,(s.scrollTop/24|0)-10);r.innerHTML=[...Array(45).keys()].map(n=>a+n).filter(n=>n<{count})
               .map(n=>`<div style='position:absolute;top:${{24*n}}px;display:flex;font-size:16px'><div style=width:120px>row ${{n}}</div><div>12.00</div></div>`).join('')}})()
             </script>"
        );
        bench.show(page).await;
        let start = Instant::now();
        let rows = bench.session.rows().all(true).await.unwrap();
        let took = milliseconds(start);
        assert!(rows.rows().iter().map(|row| row[0].clone()).eq((0..count).map(|n| format!("row {n}"))));
        println!("| {count} | {:.1} s | {:.1} ms |", took / 1000.0, took / f64::from(count));
    }
    bench.browser.close().await.expect("the browser closes");
}
