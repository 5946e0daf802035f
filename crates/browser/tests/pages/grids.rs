//! Data grids that draw their pinned columns in panes of their own.

use pagehand::ErrorKind;
use pagehand_testing::Bench;
use serde_json::json;

/// A pane's share of some rows: the first one's number, the first column's number, and the cells of each row.
fn pane(role: &str, first_row: usize, first_column: usize, rows: &[&[&str]]) -> String {
    let rows = rows.iter().zip(first_row..).map(|(cells, row)| {
        let cells = cells.iter().zip(first_column..).map(|(cell, column)| {
            format!("<div role={role} aria-colindex={column} style=width:90px>{cell}</div>")
        });
        format!("<div role=row aria-rowindex={row} style=display:flex>{}</div>", cells.collect::<String>())
    });
    format!("<div>{}</div>", rows.collect::<String>())
}

/// The pane at the end, which has only buttons, comes first in the markup.
fn orders() -> String {
    let sorts = |title| format!("<button>{title}</button>");
    let [order, state, sum, action] = ["Order", "State", "Sum", "Action"].map(sorts);
    let header =
        pane("columnheader", 1, 1, &[&[&order]]) + &pane("columnheader", 1, 2, &[&[&state, &sum, &action]]);
    let pay = |id| format!("<button onclick=\"hit('{id}');{id}.textContent='Paid'\">Pay</button>");
    let body = [
        pane("gridcell", 2, 4, &[&[&pay("a")], &[&pay("b")]]),
        pane("gridcell", 2, 1, &[&["<span id=first>SO-1</span>"], &["SO-2"]]),
        pane("gridcell", 2, 2, &[&["<span id=a>Due</span>", "10"], &["<span id=b>Due</span>", "20"]]),
    ];
    format!(
        "<div role=grid aria-rowcount=50><div class=grid-header style=display:flex>{header}</div>
         <div style=display:flex;height:30px;overflow:auto>{}</div></div>",
        body.concat()
    )
}

#[tokio::test]
async fn a_row_is_read_whole_and_under_its_header() {
    let bench = Bench::new().await;
    let table = "| Order | State | Sum | Action |\n|---|---|---|---|\n| SO-1 | Due | 10 | Pay |\n| SO-2 | Due | 20 | Pay |\n";
    let opened = bench.ok("open", json!({"url": bench.site.page(orders())})).await;
    let main = bench.ok("read", json!({"main": true})).await;
    for reply in [&opened, &main] {
        let rows = "\"Action\" |\n|---|---|---|---|\n| SO-1 | Due | 10 | [6] button \"Pay\" |\n| SO-2 | Due | 20 | [";
        assert!(reply.contains(rows) && reply.contains("[5] region"), "{reply}");
    }
    assert_eq!(bench.read().await, format!("{table}[unread: about 47 rows, not drawn until scrolled to]"));
    let data = bench.session.host().table("[role=grid]").await.unwrap();
    assert_eq!(data.rows()[1], ["SO-2", "Due", "20", "Pay"]);
}

#[tokio::test]
async fn a_control_belongs_to_the_record_in_the_other_panes() {
    let bench = Bench::new().await;
    bench.show(orders()).await;
    let list = bench.session.snapshot().await.unwrap();
    let pay_in = |row| {
        let entry = list.entries().iter().find(|entry| entry.context() == Some(row));
        json!({"ref": entry.unwrap_or_else(|| panic!("{list}")).reference()})
    };
    let found = bench.ok("snapshot", json!({"find": "SO-2"})).await;
    assert_eq!(found.matches("\"Pay\"").count(), 1, "{found}");

    let paid = bench.ok("click", pay_in("SO-2 Due 20")).await;
    assert!(paid.contains("| SO-2 | Paid | 20 | [7] button \"Pay\" |"), "{paid}");
    bench.session.host().evaluate::<String>("first.textContent = 'SO-9'").await.unwrap();
    bench.refused("click", pay_in("SO-1 Due 10"), ErrorKind::StaleRef).await;
    bench.saw(&["b"]).await;
}

#[tokio::test]
async fn a_reply_that_has_no_room_for_all_rows_cuts_none() {
    let bench = Bench::new().await;
    let boxes = "<input type=checkbox>".repeat(12);
    let (pinned, others): (&[&str], &[&str]) = (&[&boxes, "name"], &["<button>sum</button>"]);
    let panes = pane("gridcell", 1, 1, &[pinned; 9]) + &pane("gridcell", 1, 3, &[others; 9]);
    let url = bench.site.page(format!("<div role=grid style=display:flex>{panes}</div>"));
    let reply = bench.ok("open", json!({"url": url})).await;
    assert!(reply.contains("button \"sum\""), "{reply}");
    let rows: Vec<_> = reply.lines().filter(|line| line.starts_with("| ")).collect();
    assert!(
        (1..9).contains(&rows.len())
            && rows.iter().all(|row| row.contains("| name | [") && row.ends_with("\"sum\" |")),
        "{reply}"
    );
}

#[tokio::test]
async fn a_cell_and_the_words_that_listen_in_it_are_one_entry_and_stay_in_their_row() {
    let bench = Bench::new().await;
    let cell = |text| format!("<td tabindex=0 width=200><span onclick=hit('{text}')>{text}</span>");
    let table = format!("<table id=t hidden><tr><th>Item<th>Sum<tr>{}{}</table>", cell("Tea"), cell("12"));
    bench.show(format!("<button onclick=t.hidden=false>Go</button>{table}")).await;
    let outcome = bench.session.click(pagehand::Target::text("Go")).await.unwrap();
    assert!(
        outcome.entries().len() == 2
            && outcome.to_string().contains("| [2] cell \"Tea\" | [3] cell \"12\" |"),
        "{outcome}"
    );
    bench.ok("click", json!({"ref": outcome.entries()[1].reference()})).await;
    bench.saw(&["12"]).await;
}

#[tokio::test]
async fn a_ref_holds_in_panes_that_are_grids_themselves_and_beside_a_hidden_row() {
    let bench = Bench::new().await;
    let row = |column, cells| format!("<tr aria-rowindex=1 aria-colindex={column}>{cells}");
    let (start, end) = (
        row(1, "<td aria-colindex=1><a href=#>SO-1</a>"),
        row(2, "<td aria-colindex=2>Due<td aria-colindex=3><button onclick=hit('paid')>Pay</button>"),
    );
    let old = format!("<table hidden>{}</table>", start.repeat(9));
    bench
        .show(format!(
            "<div role=grid><table role=grid>{start}</table><table role=grid>{end}</table>{old}</div>"
        ))
        .await;
    bench.ok("click", json!({"ref": bench.ref_of("Pay").await})).await;
    bench.saw(&["paid"]).await;
}
