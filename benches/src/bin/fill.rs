//! Times `fill` of a short value, which is typed key by key, and of a long one, which is not.

use std::time::Instant;

use pagehand::Target;
use pagehand_benches::{median, milliseconds};
use pagehand_testing::Bench;

const ROUNDS: usize = 41;

#[tokio::main]
async fn main() {
    let bench = Bench::new().await;
    bench.show("<input aria-label=Name>").await;
    let field = Target::from(bench.ref_of("Name").await);
    println!("| Characters | Fill |\n|---:|---:|");
    for length in [20, 2000] {
        let mut samples = Vec::new();
        for round in 0..ROUNDS {
            let value = format!("{round:x<length$}");
            let start = Instant::now();
            let outcome = bench.session.fill(field.clone(), &value).await.unwrap();
            samples.push(milliseconds(start));
            assert!(outcome.entries()[0].value().is_some_and(|shown| shown.starts_with(&value[..20])));
        }
        println!("| {length} | {:.0} ms |", median(&samples));
    }
    bench.browser.close().await.expect("the browser closes");
}
