//! The times as a bar chart.

use pagehand_benches::tool::Kind;

const COLOURS: [&str; 3] = ["#0b7a55", "#8a8f98", "#c3c7cd"];
const LEFT: f64 = 300.0;
const LONGEST_BAR: f64 = 380.0;

/// Each group of bars has its own scale.
pub(crate) fn svg(medians: &[(&str, [f64; 3])]) -> String {
    let mut times: Vec<_> =
        medians.iter().filter_map(|(name, values)| Some((name.strip_suffix(", ms")?, values))).collect();
    times.sort_by_key(|(name, _)| name.split(',').next());
    let mut shapes = Vec::new();
    for (index, kind) in Kind::ALL.into_iter().enumerate() {
        let x = 180 + index * 190;
        shapes.push(format!(
            r#"<rect x="{x}" y="12" width="12" height="12" fill="{}"/><text x="{}" y="22">{}</text>"#,
            COLOURS[index],
            x + 18,
            kind.name()
        ));
    }
    for (row, (name, values)) in times.iter().enumerate() {
        let (top, longest) = (42 + row * 52, values.iter().copied().fold(0.0, f64::max));
        shapes.push(format!(r#"<text x="{}" y="{}" text-anchor="end">{name}</text>"#, LEFT - 10.0, top + 24));
        for (index, value) in values.iter().enumerate() {
            let (y, width) = (top + index * 14, LONGEST_BAR * value / longest);
            shapes.push(format!(
                r#"<rect x="{LEFT}" y="{y}" width="{width:.0}" height="12" fill="{}"/>"#,
                COLOURS[index]
            ));
            shapes.push(format!(
                r#"<text x="{:.0}" y="{}" font-size="11">{value:.0} ms</text>"#,
                LEFT + width + 5.0,
                y + 10
            ));
        }
    }
    let height = 48 + times.len() * 52;
    let size = format!(r#"width="760" height="{height}""#);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13"><rect {size} fill="white"/>{}</svg>"#,
        shapes.join("\n")
    ) + "\n"
}
