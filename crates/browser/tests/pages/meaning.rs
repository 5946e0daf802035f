//! What only a browser's styles and layout add to the words.

use pagehand_testing::Bench;
use serde_json::json;

async fn assert_readings(cases: &[(&str, &str)]) {
    let bench = Bench::new().await;
    let mut wrong = Vec::new();
    for (html, expected) in cases {
        bench.show(html).await;
        let text = bench.read().await;
        wrong.extend(
            (text != *expected).then(|| format!("{html}\n  expected {expected:?}\n  but read {text:?}")),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn what_a_style_sheet_adds_is_read() {
    assert_readings(&[
        (
            "<style>.old { text-decoration: line-through } .up { vertical-align: super }</style>
             <p><span class=old>£48</span> £35 a m<span class=up>2</span>",
            "~~£48~~ £35 a m^2",
        ),
        (
            "<style>.gone::after { content: ' (' attr(data-why) ')' } li::before { content: '›' }
             .tip::after { content: 'unseen'; opacity: 0 } h2::before { content: 'Step ' counter(a) }</style>
             <h2>Mugs</h2><ul><li class=tip>Blue<li class=gone data-why='Sold out'>Red</ul>",
            "## Mugs\n\n- Blue\n- Red (Sold out)",
        ),
        (
            "<style>.mi { font-family: 'Material Symbols Outlined' } .fa-check::before { content: '\\f00c' }</style>
             <p><span class=mi>schedule</span>Due today<p><i class='fa fa-check'></i>Paid",
            "Due today\n\n[icon: check?] Paid",
        ),
        (
            "<style>.loud { font-weight: 700 }</style><p class=loud>Page</p>
             <div contenteditable>a <span class=loud>b</span> <em>c</em></div><div contenteditable class=loud>Title</div>",
            "Page\n\na **b** *c*\nTitle",
        ),
        ("<p>Take <math><mfrac><mi>w</mi><mn>3</mn></mfrac></math> mg.", "Take w/3 mg."),
        (
            "<svg width=99 height=99><rect aria-label='Bolt: 5591' width=9 height=9 />
             <circle r=9><title>Drill: 2394</title></circle><rect width=9 height=9 /></svg>",
            "![Bolt: 5591]\n![Drill: 2394]",
        ),
        (
            "<canvas><p hidden>no</p><table aria-rowcount=9><tr aria-rowindex=1><th>id<th>n
             <tr aria-rowindex=2><td>SO-7<td>18</table></canvas>",
            "[unread: canvas]\n\n| id | n |\n|---|---|\n| SO-7 | 18 |\n[unread: about 7 rows, not drawn until scrolled to]",
        ),
    ])
    .await;
}

#[tokio::test]
async fn icons_with_no_name_differ_as_their_drawings_do() {
    let bench = Bench::new().await;
    let cells = ["M2 8l4 4 8-9", "M2 2l12 12", "M2 8l4 4 8-9"]
        .map(|path| format!("<td><svg width=16 height=16><path d='{path}' /></svg>"));
    let dot = "<td><span class=online style='display:block;width:9px;height:9px;background:green'></span>";
    bench.show(format!("<table><tr>{}{dot}</table>", cells.concat())).await;
    let text = bench.read().await;
    let cells: Vec<_> = text.split('|').skip(1).map(str::trim).collect();
    assert!(
        cells[0].starts_with("[icon: unknown ") && cells[0] != cells[1] && cells[0] == cells[2],
        "{text}"
    );
    assert_eq!(cells[3], "[icon: online?]");
}

#[tokio::test]
async fn a_custom_element_has_what_its_internals_say() {
    let bench = Bench::new().await;
    bench
        .show(
            "<x-switch></x-switch><x-switch role=checkbox aria-label=Own></x-switch><label for=f>Bound</label><x-box id=f></x-box>
            <style>x-switch, x-box { display: block; height: 20px }</style><script>
            customElements.define('x-switch', class extends HTMLElement {
              #aria = Object.assign(this.attachInternals(), { role: 'switch', ariaLabel: 'Wi-Fi', ariaChecked: 'false' });
              connectedCallback() { this.onclick = () => this.#aria.ariaChecked = 'true' }
            });
            customElements.define('x-box', class extends HTMLElement {
              static formAssociated = true;
              #aria = Object.assign(this.attachInternals(), { role: 'checkbox' });
            });</script>",
        )
        .await;
    assert_eq!(bench.list().await, "[1] switch \"Wi-Fi\"\n[2] checkbox \"Own\"\n[3] checkbox \"Bound\"");
    let reply = bench.ok("click", json!({"text": "Wi-Fi"})).await;
    assert!(reply.contains("switch \"Wi-Fi\" checked"), "{reply}");
    assert_eq!(bench.read().await, "[x]\n[ ]\nBound\n[ ]");
}

/// A scroller that shows rows 51 to 55 of 200, in the place of `ROWS`. Rows with a style that places them at `N`
/// pixels are out of order.
fn virtual_list(row_style: &str, markup: &str) -> String {
    let order = if row_style.is_empty() { [50, 51, 52, 53, 54] } else { [52, 50, 51, 54, 53] };
    let rows = order
        .map(|n| {
            format!(
                "<div style='height:20px;{}'>r{}</div>",
                row_style.replace('N', &(n * 20).to_string()),
                n + 1
            )
        })
        .concat();
    let inside = markup.replace("ROWS", &rows);
    format!(
        "<div id=s style='height:100px;overflow:auto;position:relative'>{inside}</div><script>s.scrollTop=1000</script>"
    )
}

#[tokio::test]
async fn a_virtual_list_says_what_it_has_not_drawn_however_it_keeps_room() {
    let pages = [
        virtual_list("", "<div style=height:1000px></div>ROWS<div style=height:2900px></div>"),
        virtual_list("", "<div style='padding:1000px 0 2900px'>ROWS</div>"),
        virtual_list(
            "",
            "<div style=height:4000px><div style='transform:translateY(1000px)'>ROWS</div></div>",
        ),
        virtual_list(
            "",
            "<div style='position:absolute;top:1000px'>ROWS</div><div style=height:4000px></div>",
        ),
        virtual_list("position:absolute;top:Npx", "<div style=height:4000px>ROWS</div>"),
        virtual_list("position:absolute;transform:translateY(Npx)", "<div style=height:4000px>ROWS</div>"),
    ];
    let gap = |count| format!("[unread: about {count} rows, not drawn until scrolled to]");
    let expected = format!("{}\nr51\nr52\nr53\nr54\nr55\n{}", gap(50), gap(145));
    assert_readings(&pages.each_ref().map(|page| (page.as_str(), expected.as_str()))).await;

    let bench = Bench::new().await;
    bench.show(&pages[0]).await;
    assert!(bench.ok("read", json!({"find": "r120"})).await.contains("there is more to scroll to"));
}

#[tokio::test]
async fn room_that_hides_no_rows_is_no_gap() {
    assert_readings(&[
        ("<div style=height:3000px><p>a<p>b<p>c</div>", "a\n\nb\n\nc"),
        ("<div style=height:2000px></div><div contenteditable style=height:400px><div>a</div></div>", "a"),
        (
            "<div style='height:40px;overflow:auto'><div style=padding:100px><p>a<p>b<p>c<p>d</div></div>",
            "a\n\nb\n\nc\n\nd",
        ),
    ])
    .await;
}

#[tokio::test]
async fn the_lines_of_an_editor_are_fenced_without_their_numbers() {
    assert_readings(&[(
        "<div style=display:flex><div><div>1</div><div>2</div><div>3</div></div>
         <div contenteditable style='font-family:monospace;white-space:pre'><div>if a:</div><div><br></div><div>  b</div></div></div>",
        "```\nif a:\n\n  b\n```",
    )])
    .await;
}
