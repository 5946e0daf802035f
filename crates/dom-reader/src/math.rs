//! [MathML](https://www.w3.org/TR/mathml-core/) as linear notation: `(-b ± sqrt(b^2 - 4ac))/(2a)`.

use pagehand_sanitize::internal::fold;

use crate::dom::{Kind, Node};
use crate::visible::{Step, Walk};

/// Elements that lie deeper than this in a formula add their text, and no notation.
const MAX_DEPTH: usize = 64;

/// Operators that stand between spaces, where they have something on both sides.
const INFIX: &str = "=≠≈≡<>≤≥+-−±∓×÷·⋅→⇒⇔↦∈∉⊂⊆∪∩∧∨";

/// A child of an element of a formula, as it is written.
struct Term<'a> {
    tag: &'a str,
    text: String,
}

/// Whether `text` needs no brackets as a script or as a part of a fraction: one number, one word or one sign.
pub(crate) fn is_atom(text: &str) -> bool {
    let is_number = text.chars().all(|c| c.is_numeric() || c == '.');
    is_number || text.chars().all(char::is_alphabetic) || text.chars().count() == 1
}

/// The raw text of a `math` element.
pub(crate) fn linearize(formula: Node<'_>) -> String {
    let mut open: Vec<(Node<'_>, Vec<Term<'_>>)> = Vec::new();
    let mut walk = Walk::new(formula);
    while let Some(step) = walk.next() {
        let term = match step {
            Step::Enter(node) if node.is_unpainted() || node.tag() == "mphantom" => {
                walk.skip_inside();
                continue;
            }
            Step::Enter(node) if node.kind() != Kind::Text => {
                if open.len() < MAX_DEPTH {
                    open.push((node, Vec::new()));
                }
                continue;
            }
            Step::Enter(node) if node.is_painted_text() && !node.text().trim().is_empty() => {
                Term { tag: "", text: fold(node.text()) }
            }
            Step::Enter(_) => continue,
            Step::Leave(node) => match open.pop_if(|(innermost, _)| *innermost == node) {
                Some((_, terms)) => Term { tag: node.tag(), text: notation(node, &terms) },
                None => continue,
            },
        };
        match open.last_mut() {
            Some((_, terms)) => terms.push(term),
            None => return term.text,
        }
    }
    String::new()
}

fn notation(element: Node<'_>, terms: &[Term<'_>]) -> String {
    let joined = |separator| terms.iter().map(|term| term.text.as_str()).collect::<Vec<_>>().join(separator);
    let has_no_bar = element.attribute("linethickness").is_some_and(|width| {
        width.trim_end_matches(char::is_alphabetic).parse::<f32>().is_ok_and(|width| width == 0.0)
    });
    match (element.tag(), terms) {
        ("mfrac", [above, below]) if has_no_bar => format!("{} choose {}", operand(above), operand(below)),
        ("mfrac", [above, below]) => format!("{}/{}", operand(above), operand(below)),
        ("msup" | "mover", [base, above]) => format!("{}^{}", base_of(base), operand(above)),
        ("msub" | "munder", [base, below]) => format!("{}_{}", base_of(base), operand(below)),
        ("msubsup" | "munderover", [base, below, above]) => {
            format!("{}_{}^{}", base_of(base), operand(below), operand(above))
        }
        ("mmultiscripts", [base, scripts @ ..]) => {
            let mut sides = scripts.split(|term| term.tag == "mprescripts").map(script_pairs);
            let after = sides.next().unwrap_or_default();
            let before = sides.next().map(|before| before + " ").unwrap_or_default();
            format!("{before}{}{after}", base_of(base))
        }
        ("msqrt", _) => format!("sqrt({})", row(terms)),
        ("mroot", [base, index]) => format!("root({}, {})", index.text, base.text),
        ("mfenced", _) => format!("({})", joined(", ")),
        ("mtable", _) => format!("[{}]", joined("; ")),
        ("mtr" | "mlabeledtr", _) => joined(", "),
        ("semantics" | "maction", [shown, ..]) => shown.text.clone(),
        ("ms", _) => format!("\"{}\"", joined("")),
        // The invisible operators are function application, times, separator and plus.
        ("mo", _) => joined("").replace(['\u{2061}', '\u{2062}', '\u{2063}', '\u{2064}'], ""),
        _ => row(terms),
    }
}

/// Writes terms side by side, with a space where they would otherwise read as one.
fn row(terms: &[Term<'_>]) -> String {
    let mut text = String::new();
    let mut last: Option<&Term<'_>> = None;
    let mut is_after_infix = false;
    for term in terms.iter().filter(|term| !term.text.is_empty()) {
        let follows_operand =
            last.is_some_and(|last| last.tag != "mo" || last.text.ends_with([')', ']', '|', '!']));
        let is_infix = term.tag == "mo" && follows_operand && term.text.chars().all(|c| INFIX.contains(c));
        if last.is_some_and(|last| is_infix || is_after_infix || would_merge(last, term)) {
            text.push(' ');
        }
        text.push_str(&term.text);
        (last, is_after_infix) = (Some(term), is_infix);
    }
    text
}

fn would_merge(left: &Term<'_>, right: &Term<'_>) -> bool {
    let is_letter = |term: &Term<'_>| term.tag == "mi" && term.text.chars().count() == 1;
    let is_product = is_letter(right) && (is_letter(left) || left.tag == "mn");
    let ends_in_operand = !matches!(left.tag, "mo" | "mi" | "mn") && left.text.contains(['/', '^', '_']);
    let starts_word = right.text.starts_with(char::is_alphanumeric);
    left.text.ends_with(',')
        || (ends_in_operand && right.tag != "mo")
        || (left.text.ends_with(char::is_alphanumeric) && starts_word && !is_product)
}

/// The subscripts and superscripts of `mmultiscripts`, which come in pairs.
fn script_pairs(scripts: &[Term<'_>]) -> String {
    let marked = scripts.iter().zip(['_', '^'].into_iter().cycle()).filter(|(term, _)| !term.text.is_empty());
    marked.map(|(term, mark)| format!("{mark}{}", operand(term))).collect()
}

fn operand(term: &Term<'_>) -> String {
    let is_product = term.tag == "mrow" && term.text.chars().filter(|c| c.is_alphabetic()).count() > 1;
    if (is_atom(&term.text) && !is_product) || is_bracketed(&term.text) {
        term.text.clone()
    } else {
        format!("({})", term.text)
    }
}

/// What a script is attached to. One that already has a subscript needs no brackets: `x_i^2`.
fn base_of(term: &Term<'_>) -> String {
    if matches!(term.tag, "msub" | "mi" | "mo") { term.text.clone() } else { operand(term) }
}

/// Whether the bracket that opens `text` is the one that closes it.
fn is_bracketed(text: &str) -> bool {
    let mut depth = 0_i32;
    let closes = |&(_, c): &(usize, char)| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        depth <= 0
    };
    text.starts_with(['(', '['])
        && text.char_indices().find(closes).is_some_and(|(at, _)| at + 1 == text.len())
}

impl<'a> Node<'a> {
    /// Whether the node only draws the formula that stands beside it as MathML, for assistive technology.
    pub(crate) fn is_drawing_of_formula(self) -> bool {
        let elements =
            |parent: Node<'a>| parent.laid_out_children().take(5).filter(|node| node.kind() == Kind::Element);
        let Some(parent) = self.rendered_parent().filter(|_| self.is_true("aria-hidden")) else {
            return false;
        };
        let mut others = elements(parent).filter(|&sibling| sibling != self);
        let (Some(other), None) = (others.next(), others.next()) else { return false };
        let wraps_formula = || other.laid_out_children().take(3).any(|inner| inner.tag() == "math");
        let has_text = parent.laid_out_children().take(5).any(|node| !node.text().trim().is_empty());
        !has_text && !other.is_unpainted() && (other.tag() == "math" || wraps_formula())
    }
}
