use pagehand_sanitize::internal::holds_card_number;
use pagehand_sanitize::{ErrorKind, FieldHints, Sensitivity, check_typing};

use crate::{HOME, SECRET, kind, rows, secret};

/// What a row's field is judged to hold, in the table's word.
fn judge(row: &str) -> &'static str {
    let hint = |name: &str| row.split(" | ").find_map(|cell| cell.strip_prefix(name)?.strip_prefix('='));
    let [neighbours, boxes] =
        ["neighbours", "boxes"].map(|name| hint(name).map(|texts| texts.replace(" / ", "\n")));
    let field = FieldHints::new(hint("kind").unwrap_or("text"))
        .autocomplete(hint("autocomplete").unwrap_or_default())
        .name(hint("name").unwrap_or_default())
        .id(hint("id").unwrap_or_default())
        .label(hint("label").unwrap_or_default())
        .placeholder(hint("placeholder").unwrap_or_default())
        .neighbours(neighbours.as_deref().unwrap_or_default())
        .box_captions(boxes.as_deref());
    match field.sensitivity() {
        Some(Sensitivity::Password) => "password",
        Some(Sensitivity::OneTimeCode) => "code",
        Some(Sensitivity::Card) => "card",
        Some(other) => panic!("the table has no word for {other}"),
        None => "-",
    }
}

#[test]
fn fields_are_judged_as_the_table_says() {
    let is_surprise = |row: &&str| row.starts_with(judge(row)) == row.ends_with(" | misjudged");
    let surprises: Vec<_> = rows(include_str!("cases/fields.txt")).filter(is_surprise).collect();
    assert!(surprises.is_empty(), "{surprises:#?}");
}

#[test]
fn a_generated_id_says_nothing_of_its_field() {
    for (id, expected) in [
        ("block-8c1d7e40-52fa-4b6e-9a03-77d1c0e5b214", "-"),
        ("BLOCK-8C1D7E40-2FA1-4B6E-9A03-77D1C0E5B214", "-"),
        ("field_91b2fa07c3", "-"),
        ("2fa-8c1d7e40-51ab-4b6e-9a03-77d1c0e5b214", "code"),
        ("otp_91b2fa07c3", "code"),
        ("2fa1", "code"),
        ("otpcode20240101", "code"),
    ] {
        assert_eq!(judge(&format!("id={id}")), expected, "{id}");
        assert_eq!(judge(&format!("id={id} | boxes=Date of birth / {id}")), expected, "a box with {id}");
    }
}

/// `docs/security.md` states these figures.
#[test]
fn the_error_rates_are_as_stated() {
    let (ordinary, sensitive): (Vec<_>, Vec<_>) =
        rows(include_str!("cases/fields.txt")).partition(|row| row.starts_with('-'));
    let misses = sensitive.iter().filter(|row| judge(row) == "-").count();
    let false_alarms = ordinary.iter().filter(|row| judge(row) != "-").count();
    assert_eq!([(misses, sensitive.len()), (false_alarms, ordinary.len())], [(5, 99), (4, 72)]);
}

#[test]
fn card_numbers_need_an_issuer_and_a_check_digit() {
    for card in [
        "4242 4242 4242 4242",
        "pay with 5555-5555-5555-4444.",
        "3782 822463 10005",
        "1.4242 4242 4242 4242",
        "10,4242424242424242",
        "No.4242424242424242",
        "2 6011111111111117 12 28",
        "４２４２４２４２４２４２４２４２",
    ] {
        assert!(holds_card_number(card), "{card}");
    }
    for other in [
        "order 1234567890123456",
        "4242424242424241",
        "0000000000000000",
        "4006381333931",
        "0.4123456789012349",
        "x = 12.4242424242424242 + 0,4242424242424242",
        "942424242424242420000",
    ] {
        assert!(!holds_card_number(other), "{other}");
    }
}

#[test]
fn only_placeholders_get_into_a_sensitive_field() {
    let secrets = secret(SECRET);
    let fill = |typed, origin| check_typing(typed, Some(Sensitivity::Password), origin, &secrets);
    assert_eq!(fill("$password", HOME).unwrap().expose(), SECRET);
    assert_eq!(fill("", HOME).unwrap().expose(), "");
    for typed in ["hunter2", "$password!", "$unknown"] {
        let error = fill(typed, HOME).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::SensitiveField);
        assert!(error.message().contains("($password)") && !error.message().contains(typed));
    }
    assert_eq!(kind(fill("$password", "https://a.test")), Some(ErrorKind::Denied));
    let elsewhere = fill("hunter2", "https://a.test").unwrap_err();
    assert!(elsewhere.message().contains("browser_handoff") && !elsewhere.message().contains('$'));
}

#[test]
fn a_card_number_is_typed_only_as_a_secret() {
    let card = "4242424242424242";
    assert_eq!(kind(check_typing(card, None, HOME, &secret(card))), Some(ErrorKind::SensitiveField));
    assert!(check_typing("$password", Some(Sensitivity::Card), HOME, &secret(card)).is_ok());
    assert!(check_typing("costs $5, order 1234567890123456", None, HOME, &secret(card)).is_ok());
}
