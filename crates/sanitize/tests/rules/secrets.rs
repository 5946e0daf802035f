use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use pagehand_sanitize::internal::{Destination, quoted, scrub_line};
use pagehand_sanitize::{ErrorKind, Secrets, clean_url, scrub};
use proptest::prelude::*;

use crate::{HOME, SECRET, kind, mixture, secret, seeded};

fn spell(c: char, way: u8) -> String {
    let bytes =
        |prefix: &str| c.to_string().bytes().map(|byte| format!("{prefix}{byte:02x}")).collect::<String>();
    match way {
        0 => bytes("%"),
        1 => bytes("%25").to_uppercase(),
        2 => format!("&#{};", u32::from(c)),
        3 => format!("&#x{:X};", u32::from(c)),
        4 => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
        5 => html_escape::encode_safe(&c.to_string()).into_owned(),
        _ => c.to_string(),
    }
}

#[test]
fn echoes_are_masked() {
    for echo in [
        SECRET,
        "TR0UB4DOR &3/É",
        "tr0ub4dor\n   &3/é",
        "tr0ub4dor+%263%2F%C3%A9",
        "tr0ub4dor%20&3/%e9",
        "tr0ub4dor%2B%25263%252F%25C3%25A9",
        "tr0ub4dor&nbsp;&amp;3&#x2F;&eacute;",
        "tr0ub4dor &amp;amp;3/é",
        r"tr0ub4dor \u00263\/\u00e9",
        "tr0ub4dor%20%263%2F%5Cu00e9",
        &STANDARD.encode(SECRET),
    ] {
        assert_eq!(secret(SECRET).mask(&format!("a{echo}.")), "a$password.", "{echo}");
    }
    assert_eq!(secret("straße1").mask("STRASSE1"), "$password");
}

#[test]
fn overlapping_secrets_leave_nothing_behind() {
    let mut secrets = secret("abcd");
    secrets.insert("long", "abcdef", ["a.test"]).unwrap();
    secrets.insert("tail", "efghij", ["a.test"]).unwrap();
    assert_eq!(secrets.mask("abcdef abcdefghij abcd"), "$long $long$tail $password");
}

#[test]
fn a_placeholder_is_not_masked_again() {
    assert_eq!(secret("pass").mask("$password pass"), "$password $password");
    assert_eq!(secret("password1").mask("$password1"), "$$password");
}

#[test]
fn a_short_secret_is_masked_only_on_its_own() {
    assert_eq!(
        secret("12").mask("12 2012 a12 MTI= (12) a%2012"),
        "$password 2012 a12 MTI= ($password) a%20$password"
    );
}

#[test]
fn only_known_placeholders_expand() {
    let mut secrets = secret("one!");
    secrets.insert("password-2", "$password", ["example.com"]).unwrap();
    let typed = secrets.expand("$5 $unknown $passwords $password-2 $password.", HOME).unwrap();
    assert_eq!(typed.expose(), "$5 $unknown $passwords $password one!.");
    assert!(typed.has_secret());
    assert_eq!(secrets.expand("$password$password-2", HOME).unwrap().expose(), "one!$password");
    assert!(secrets.mentions("a $password") && !secrets.mentions("costs $5"));
    assert!(!format!("{secrets:?} {typed:?}").contains("one!"));
}

#[test]
fn a_secret_goes_only_to_its_hosts() {
    for origin in ["https://badexample.com", "https://a.example.com", "null", "", "://", "data:,example.com"]
    {
        assert_eq!(kind(secret(SECRET).expand("$password", origin)), Some(ErrorKind::Denied), "{origin}");
        assert!(secret(SECRET).expand("plain", origin).is_ok());
    }
}

#[test]
fn the_file_is_read_as_people_write_it() {
    let file = "\u{feff}{\r\n\"pin\": {\"value\": 123456789012345678901.50, \"hosts\": \"example.com\"},\r\n\
                \"key\": {\"value\": \"é\", \"hosts\": [\"*.a.test\"]}}\r\n";
    let secrets =
        Secrets::from_json(&file.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    assert_eq!(secrets.names().collect::<Vec<_>>(), ["pin", "key"]);
    assert_eq!(secrets.expand("$pin", HOME).unwrap().expose(), "123456789012345678901.50");
}

#[test]
fn an_error_in_the_file_gives_its_place_and_no_value() {
    for file in [
        r#""hunter2""#,
        r#"{"a": "hunter2"}"#,
        r#"{"a": {"value": hunter2}}"#,
        r#"{"a": {"value": "hunter2"}}"#,
        r#"{"a": {"value": "hunter2", "hosts": []}}"#,
        r#"{"a": {"value": ["hunter2"], "hosts": ["a.test"]}}"#,
        r#"{"a": {"value": "", "hosts": ["a.test"]}}"#,
        r#"{"a": {"value": "a.test", "hosts": ["hunter2!"]}}"#,
        r#"{"a": {"value": "b", "hosts": ["a.test"], "hunter2": 1}}"#,
        r#"{"a": {"value": "b", "hosts": ["a.test"], "fields": "hunter2"}}"#,
        r#"{"hunter2!": {"value": "b", "hosts": ["a.test"]}}"#,
    ] {
        let error = Secrets::from_json(format!("\n{file}").as_bytes()).unwrap_err();
        assert!(error.message().contains("line 2, column"), "{error}");
        assert!(!format!("{error} {error:?}").contains("hunter2"), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_output_holds_a_secret_in_any_mix_of_encodings(
        value in r#"[ -~é日😀]{0,6}QZXJ[ -~é日😀]{0,6}"#,
        ways in prop::collection::vec(0..9_u8, 16),
        around in mixture(&["%", "&", "\\", "%25", "&#", ";", "a", " ", "$", "\\u", "é"]),
    ) {
        let secrets = secret(&value);
        let mixed: String = value.trim().chars().zip(ways).map(|(c, way)| spell(c, way)).collect();
        prop_assert_eq!(secrets.mask(&mixed), "$password");
        let form: String = url::form_urlencoded::byte_serialize(quoted(&value).as_bytes()).collect();
        for echo in [value.to_uppercase(), quoted(&value), form, value] {
            let text = format!("{around}{echo}{around}");
            for shown in [scrub(&text, &secrets), scrub_line(&text, 30, &secrets), clean_url(&text, &secrets)] {
                prop_assert!(!shown.contains("QZ"), "{shown}");
            }
        }
    }

    #[test]
    fn a_secret_is_masked_anywhere_in_base64(value in "[!-~é]{4,20}", before in "[a-z:]{0,5}", after in "[a-z]{0,3}") {
        let plain = format!("{before}{value}{after}");
        for blob in [STANDARD.encode(&plain), URL_SAFE_NO_PAD.encode(&plain)] {
            let masked = secret(&value).mask(&blob).into_owned();
            let left = masked.replace("$password", "");
            prop_assert!(blob.len() - left.len() >= value.len() * 8 / 6 - 1, "{masked}");
        }
    }
}

#[test]
fn a_code_that_is_spread_over_boxes_or_blocks_is_masked() {
    let mut secrets = pagehand_sanitize::Secrets::none();
    secrets.insert("code", "493817", ["example.com"]).unwrap();
    assert_eq!(secrets.mask("Sent: 4 9 3 8 1 7."), "Sent: $code.");
    let mut blocks = "Page 4\n\n4\n\n9\n\n3\n\n8\n\n1\n\n7\nEnd".to_owned();
    secrets.blank_across_lines(&mut blocks);
    assert_eq!(blocks, "Page 4\n\n*\n\n*\n\n*\n\n*\n\n*\n\n*\nEnd");
}

#[test]
fn any_secret_is_masked_in_groups_cells_and_list_items() {
    assert_eq!(secret("493817").mask("493 817, 49-38-17, 1493 817"), "$password, $password, 1493 817");
    assert_eq!(secret("4938").mask("4 9 3 8"), "$password");
    assert_eq!(secret("1234").mask("1 2 3 4"), "1 2 3 4");
    assert_eq!(secret("into").mask("in to"), "in to");
    for (markdown, blanked) in [
        ("Tr0ub\n\n4dör!x", "*****\n\n*******"),
        ("| Tr0 | ub4 |\n|---|---|\n| dör | !x |", "| *** | *** |\n|---|---|\n| **** | ** |"),
        ("- Tr0ub\n- 4dör!x", "- *****\n- *******"),
    ] {
        let mut text = markdown.to_owned();
        secret("Tr0ub4dör!x").blank_across_lines(&mut text);
        assert_eq!(text, blanked);
    }
}

#[test]
fn a_secret_goes_only_into_the_fields_that_it_is_for() {
    let entry =
        |(name, fields)| format!(r#""{name}": {{"value": "v-{name}", "hosts": "example.com"{fields}}}"#);
    let entries = [
        ("user", ""),
        ("dbPassword", ""),
        ("backup_code", ""),
        ("card", ""),
        ("kept", r#", "fields": "sensitive""#),
        ("free_password", r#", "fields": "any""#),
    ];
    let secrets = Secrets::from_json(format!("{{{}}}", entries.map(entry).join(",")).as_bytes()).unwrap();
    let taken = |asks_for_secret| {
        let field = Destination { sensitivity: None, asks_for_secret, origin: HOME };
        let is_taken = |name: &&str| field.check_typing(&format!("see ${name}"), &secrets).is_ok();
        secrets.names().filter(is_taken).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(taken(true), "user dbPassword backup_code card kept free_password");
    assert_eq!(taken(false), "user free_password");
    let unknown = secrets.clone().set_fields("nobody", pagehand_sanitize::SecretFields::Any);
    assert_eq!(kind(unknown), Some(ErrorKind::InvalidInput));
}

#[test]
fn a_secret_goes_only_over_https_or_where_its_host_says_otherwise() {
    let mut secrets = Secrets::none();
    secrets.insert("user", "ada-1815", ["example.com", "http://old.example.com", "localhost"]).unwrap();
    let is_typed = |origin| {
        Destination { sensitivity: None, asks_for_secret: false, origin }
            .check_typing("$user", &secrets)
            .is_ok()
    };
    let origins =
        ["https://example.com", "http://example.com", "http://old.example.com", "http://localhost:8080"];
    assert_eq!(origins.map(is_typed), [true, false, true, true]);
}

#[test]
fn a_secret_that_serves_requests_is_typed_only_if_it_says_where() {
    let json = r#"{"key": {"value": "k-1815", "hosts": "example.com"}, "both": {"value": "b-1852", "hosts": "example.com", "fields": "any"}}"#;
    let mut secrets = Secrets::from_json(json.as_bytes()).unwrap();
    secrets.reserve_for_requests("Bearer $key $both");
    let field = Destination { sensitivity: None, asks_for_secret: true, origin: HOME };
    assert_eq!(["$key", "$both"].map(|text| field.check_typing(text, &secrets).is_ok()), [false, true]);
}

#[test]
fn a_download_s_name_and_a_logged_address_lose_their_secrets() {
    use pagehand_sanitize::internal::{download_name, mask_tokens};

    assert!(!download_name("for a_b_c-1815.csv", &secret("a/b:c-1815")).contains("1815"));
    let logged =
        mask_tokens("GET https://example.com/a?page=2&access_token=abcdef123456 failed", &Secrets::none());
    assert!(logged.contains("page=2") && !logged.contains("abcdef"), "{logged}");
}
