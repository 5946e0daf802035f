//! What styles, formulas, icons and charts add to the words.

use pagehand_dom_reader::{Capture, Markdown};
use pagehand_sanitize::Secrets;
use serde_json::{Value, json};

use crate::{by_id, page, read};

fn assert_readings(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|&(html, expected)| {
        let text = read(&format!("<body>{html}")).to_string();
        (text != expected).then(|| format!("{html}\n  expected {expected:?}\n  but read {text:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// A live page, from the collector's records for all nodes but the document.
fn captured(records: Value) -> Capture {
    let mut nodes = vec![json!([-1, 17, 0, "https://example.com/"])];
    nodes.extend(records.as_array().unwrap().iter().cloned());
    serde_json::from_value(json!({"title": "", "nodes": nodes, "subjects": [], "limits": [], "lastKey": 0}))
        .unwrap()
}

fn text_of(capture: &Capture) -> Markdown {
    Markdown::of(capture.dom().root(), &Secrets::none())
}

#[test]
fn scripts_are_marked_and_bracketed_where_their_end_is_unclear() {
    assert_readings(&[
        ("10<sup>4</sup> litres, 2<sup>-1</sup>, CO<sub>2</sub>.", "10^4 litres, 2^-1, CO_2."),
        ("H<sub>2</sub>O x<sup>n + 1</sup> e<sup>x<sup>2</sup></sup>", "H_(2)O x^(n + 1) e^(x^2)"),
        ("said<sup>1</sup><sup>2</sup>", "said^(1)^2"),
        ("m<span style=vertical-align:super>3</span> a<span role=subscript>i</span>", "m^3 a_i"),
        ("1<sup>st</sup> Acme<sup>®</sup> said<sup>[7]</sup> Na<sup>+</sup>", "1st Acme® said[7] Na^+"),
    ]);
    assert_eq!(read("<p>H<sub>2</sub>O<p>10<sup>4</sup>").find("h2o").hits(), 1);
    assert_eq!(read("<p>H<sub>2</sub>O<p>10<sup>4</sup>").find("10^4").hits(), 1);
}

#[test]
fn struck_text_is_marked_and_so_is_emphasis_in_an_editor() {
    assert_readings(&[
        ("<span style='text-decoration:line-through'>£48</span> £35", "~~£48~~ £35"),
        ("<ul><li style='text-decoration:red line-through'>Milk<li>Tea</ul>", "- ~~Milk~~\n- Tea"),
        ("<p><b>plain</b> <i>page</i>", "plain page"),
        ("<div contenteditable>a <b>b <i>c</i></b> <i>d <b>e</b></i></div>", "a **b *c*** *d **e***"),
        ("<div contenteditable><h2><b>Title</b></h2><b style=font-weight:400>no</b></div>", "## Title\n\nno"),
    ]);
    let dom = page("<del><p id=old>£48</p></del>");
    assert_eq!(Markdown::of(by_id(&dom, "old"), &Secrets::none()).as_str(), "~~£48~~");
}

#[test]
fn a_formula_is_written_on_one_line() {
    let [a, b, c, x, n] = ["a", "b", "c", "x", "n"].map(|name| format!("<mi>{name}</mi>"));
    let [zero, two] = ["<mn>0</mn>", "<mn>2</mn>"];
    let cases = [
        (
            format!(
                "{x}<mo>=</mo><mfrac><mrow><mo>-</mo>{b}<mo>±</mo><msqrt><msup>{b}{two}</msup><mo>-</mo>
                 <mn>4</mn>{a}<mo>&it;</mo>{c}</msqrt></mrow><mrow>{two}{a}</mrow></mfrac>"
            ),
            "x = (-b ± sqrt(b^2 - 4ac))/(2a)",
        ),
        (format!("{two}<mfrac><mn>1</mn>{two}</mfrac>{x}"), "2 1/2 x"),
        (format!("<mfrac>{a}<mrow>{b}{c}</mrow></mfrac>"), "a/(bc)"),
        (
            format!(
                "<munderover><mo>∑</mo><mrow>{x}<mo>=</mo>{zero}</mrow>{n}</munderover><msub>{a}{x}</msub>"
            ),
            "∑_(x = 0)^n a_x",
        ),
        (format!("<msup><mrow><mo>(</mo>{a}<mo>+</mo>{b}<mo>)</mo></mrow>{two}</msup>"), "(a + b)^2"),
        (format!("<mi>sin</mi><mo>&af;</mo><mroot>{x}{n}</mroot>"), "sin root(n, x)"),
        (
            format!("<mtable><mtr><mtd>{a}</mtd><mtd>{b}</mtd></mtr><mtr><mtd>{c}</mtd></mtr></mtable>"),
            "[a, b; c]",
        ),
        (format!("<mfrac linethickness=0px>{n}{two}</mfrac>"), "n choose 2"),
        (format!("<mmultiscripts>{c}<none/>{two}<mprescripts/>{a}{b}</mmultiscripts>"), "_a^b c^2"),
        (format!("<semantics>{x}<annotation>\\x</annotation></semantics><mphantom>{a}</mphantom>"), "x"),
        (
            format!("{}{x}", "<msqrt><mrow>".repeat(1000)),
            &format!("{}x{}", "sqrt(".repeat(32), ")".repeat(32)),
        ),
    ];
    for (formula, expected) in &cases {
        assert_eq!(read(&format!("<math>{formula}</math>")).as_str(), *expected);
    }
    assert_readings(&[
        ("Take <math><msup><mi>w</mi><mn>3</mn></msup></math>.", "Take w^3."),
        ("a<math display=block><mi>b</mi></math>c", "a\n\nb\n\nc"),
        ("<span><span><math><mi>y</mi></math></span><span aria-hidden=true>drawn</span></span>", "y"),
    ]);
}

#[test]
fn an_icon_leaves_a_guess_where_it_gives_a_verdict_or_is_all_of_a_cell() {
    let row = |cell: &str| {
        let text = read(&format!("<table><tr><th>A<th>B<tr><td>a<td>{cell}</table>")).to_string();
        text.rsplit_once("| a |").unwrap().1.trim_matches([' ', '|']).to_owned()
    };
    for (cell, expected) in [
        ("<svg class='icon icon-x'><path/></svg>", "[icon: x?]"),
        ("<i class='fa fa-paperclip'></i>", "[icon: paperclip?]"),
        ("<i class='fa fa-paperclip'></i> a.txt", "a.txt"),
        ("<i class=status-yes></i>", "[icon: yes?]"),
        ("<svg aria-hidden=true><title>Included</title></svg>", "[icon: Included]"),
        ("<svg class='w-4 text-green'></svg>", "[icon: unknown]"),
        ("<span style='font-family:Material Icons'>attach_file</span>", "[icon: attach file?]"),
        ("<span>\u{f00c}</span>", "[icon: unknown f00c]"),
        ("<i class='bi bi-star-fill'></i><i class='bi bi-star'></i>", "[icon: star filled?] [icon: star?]"),
        ("<button><i class='fa fa-check'></i></button>", ""),
    ] {
        assert_eq!(row(cell), expected, "{cell}");
    }
    assert_readings(&[
        (
            "<ul><li><i class='fa fa-check'></i>SSO<li><i class='fa fa-user'></i>Seats</ul>",
            "- [icon: check?] SSO\n- Seats",
        ),
        ("<span style='font-family:Material Icons'>home</span>Start", "Start"),
        (
            "<a href=/><span style='font-family:Material Icons'>home</span></a>",
            "[https://example.com/] [icon: home?]",
        ),
    ]);
}

#[test]
fn what_is_offered_to_assistive_technology_is_read() {
    assert_readings(&[
        (
            "<div role=graphics-document aria-label=Revenue><svg><rect aria-label='Bolt: 5591' /><rect />
             <circle opacity=0><title>Drill: 2394</title></circle><g aria-label=Axis><text>Bolt</text></g>
             <g aria-label=Trend><path/></g><g aria-hidden=true><rect aria-label=Grid /></g></svg></div>",
            "![Revenue]\n![Bolt: 5591]\n![Drill: 2394]\nBolt\n![Trend]",
        ),
        (
            "<canvas role=img aria-label=Orders><table><tr><th>id<th>n<tr><td>SO-7<td>18</table></canvas>",
            "![Orders] [unread: canvas]\n\n| id | n |\n|---|---|\n| SO-7 | 18 |",
        ),
        ("<canvas>Your browser does not support canvas.</canvas>", "[unread: canvas]"),
        (
            "<embed src=/a/bill.PDF><object data=/x type=application/pdf></object><embed src=/a.swf>",
            "[unread: PDF https://example.com/a/bill.PDF] [unread: PDF https://example.com/x] [unread: embedded content]",
        ),
    ]);
}

#[test]
fn generated_text_is_read_unless_it_only_adorns() {
    let capture = captured(json!([
        [0, 1, 0, "p", {"before": "• ", "after": " Sold out"}], [1, 16, 0, "Mug"],
        [0, 1, 0, "p", {"before": "-"}], [3, 16, 0, "12"],
        [0, 1, 0, "p", {"ligature": "done"}], [5, 16, 0, "Paid"],
        [0, 1, 0, "pre", {"before": "$ "}], [7, 16, 8, "ls"],
    ]));
    assert_eq!(text_of(&capture).as_str(), "Mug Sold out\n\n-12\n\n[icon: done?] Paid\n\n```\nls\n```");
}

#[test]
fn an_editor_is_read_in_the_order_on_screen_with_its_gaps_in_place() {
    let undrawn = |before: u32, after: u32| json!({"before": before, "after": after, "unit": "lines"});
    let capture = captured(json!([
        [0, 1, 0, "div", {"appearance": 512}], [1, 16, 0, "7 8 9"],
        [0, 1, 0, "div", {"appearance": 128}],
        [3, 1, 0, "div", {"rank": 3, "undrawn": undrawn(1, 90)}], [4, 16, 0, "end"],
        [3, 16, 0, "\n  "],
        [3, 1, 0, "div", {"rank": 2}], [7, 16, 0, "\u{a0}\u{a0}pay(\u{a0}x)"],
        [3, 1, 0, "div", {"rank": 1, "appearance": 256}],
        [3, 1, 0, "div", {"rank": 0, "undrawn": undrawn(6, 0)}], [10, 16, 0, "if x:"],
    ]));
    let gap = |count| format!("[unread: about {count}, not drawn until scrolled to]");
    let text = text_of(&capture);
    assert_eq!(
        text.as_str().replace("]\n\n", "]\n"),
        format!(
            "{}\n```\nif x:\n\n  pay( x)\n```\n{}\n```\nend\n```\n{}",
            gap("6 lines"),
            gap("1 line"),
            gap("90 lines")
        )
    );
    assert!(text.gaps().len() == 3 && text.find("missing").gaps().iter().all(|gap| gap.is_undrawn()));
}

#[test]
fn without_links_a_link_is_its_words() {
    let dom = page(
        "<p>See <a href=/a>this</a>, <a href=/b aria-label=Home></a><a href=/c></a> and <a href=#d>that</a>",
    );
    assert_eq!(Markdown::without_links(dom.root(), &Secrets::none()).as_str(), "See this, Home and that");
}

#[test]
fn indentation_by_fixed_spaces_stays() {
    assert_readings(&[(
        "<div>if a:<br>&nbsp; &nbsp; b&nbsp;&nbsp;c</div><div>&nbsp;d</div>",
        "if a:\n    b c\nd",
    )]);
}

#[test]
fn a_name_is_said_once_and_holds_no_ligature() {
    for (html, name) in [
        ("<a id=it href=/><img alt=Home> home</a>", "Home"),
        ("<label for=it>Town</label><label for=it>Town</label><input id=it>", "Town"),
        ("<a id=it href=/>Bora Bora</a>", "Bora Bora"),
        ("<button id=it><b>1</b> <b>1</b></button>", "1 1"),
        ("<button id=it><i style='font-family:Material Icons'>add</i>New</button>", "New"),
    ] {
        assert_eq!(by_id(&page(html), "it").name(), name, "{html}");
    }
}

#[test]
fn a_grid_that_is_made_of_tables_of_one_width_is_one_table() {
    let whole = "| item | n |\n|---|---|\n| a | 1 |\n| b | 2 |";
    let head = "<table><tr><th>item<th>n</table>";
    let row =
        |item, n| format!("<div role=row><div role=gridcell>{item}</div><div role=gridcell>{n}</div></div>");
    let body = "<table role=presentation><tr><td>a<td>1<tr><td>b<td>2</table>";
    for rows in [row("a", 1) + &row("b", 2), body.to_owned()] {
        assert_eq!(read(&format!("<div role=grid>{head}<div>{rows}</div></div>")).as_str(), whole);
    }
    let side_by_side = read(&format!("<div role=grid>{head}{head}</div>"));
    assert_eq!(side_by_side.as_str(), "| item | n |\n|---|---|\n\n| item | n |\n|---|---|");
    let detail = read(&format!("<div role=grid><table><tr><td>Note</table>{}</div>", row("a", 1)));
    assert!(!detail.as_str().contains("| Note"), "{}", detail.as_str());
    // A frozen column is a narrower table, whose rows do not go on those of the other.
    let frozen = read(&format!("<div role=grid><table><tr><th>id<tr><td>7</table>{head}</div>"));
    assert_eq!(frozen.as_str(), "| id |\n|---|\n| 7 |\n\n| item | n |\n|---|---|");
}

#[test]
fn rows_with_one_number_are_joined_only_if_their_columns_differ() {
    let row = |cells: &[(u8, &str)]| {
        let cell =
            |(column, text): &(u8, &str)| format!("<i role=gridcell aria-colindex={column}>{text}</i>");
        format!("<div role=row aria-rowindex=1>{}</div>", cells.iter().map(cell).collect::<String>())
    };
    let grid = |rows: &[String]| format!("<div role=grid>{}</div>", rows.concat());
    let (start, end) = (row(&[(2, "b"), (1, "a")]), row(&[(3, "c"), (4, "d")]));
    assert_eq!(read(&grid(&[end.clone(), start.clone()])).as_str(), "| a | b | c | d |\n|---|---|---|---|");
    assert_eq!(read(&grid(&[end.clone(), end.clone()])).as_str(), "| c | d |\n|---|---|\n| c | d |");
    assert_eq!(
        read(&(grid(&[start]) + &grid(&[end]))).as_str(),
        "| a | b |\n|---|---|\n\n| c | d |\n|---|---|"
    );
}
