//! What HTML says of a field's purpose, and the English phrases by which a label that holds a sensitive word turns
//! out to ask for something else. In another language such a field counts as sensitive. The phrases are written as in
//! [`languages`](super::languages).

/// Where the Chinese, Japanese and Korean blocks start.
pub(super) const FIRST_UNSPACED: char = '\u{2e80}';

#[rustfmt::skip]
pub(super) const KINDS_WITHOUT_TEXT: &[&str] = &[
    "a", "button", "checkbox", "color", "date", "datetime-local", "file", "image", "month", "option", "radio",
    "range", "reset", "select", "select-multiple", "select-one", "submit", "summary", "switch", "time", "week",
];

/// Values of `autocomplete` that say what else the field is for.
#[rustfmt::skip]
pub(super) const OTHER_PURPOSES: &[&str] = &[
    "cc-exp", "cc-exp-month", "cc-exp-year", "cc-name", "cc-type", "email", "postal-code", "username",
];

/// What a payment form asks for beside the number.
pub(super) const CARD_DETAILS: &[&str] =
    &[" holder ", " cardholder ", " name on ", " card name ", " card type ", " expir", " exp ", " last "];

/// These name a code that is no secret.
#[rustfmt::skip]
pub(super) const PUBLIC_CODES: &[&str] = &[
    " promo ", " coupon ", " voucher ", " discount ", " postal ", " post code ", " zip ", " area code ", " sort code ",
    " country ", " product ", " tracking ", " booking ", " referral ", " room ", " game ", " ticket ",
];

/// What a site asks for in order to reach a person.
#[rustfmt::skip]
pub(super) const CONTACT: &[&str] = &[
    " email ", " e mail ", " username ", " user name ", " phone ", " mobile ", " telephone ",
];

/// A label that ends so asks for a contact, whatever that is for: "OTP mobile number".
#[rustfmt::skip]
pub(super) const CONTACT_ENDINGS: &[&str] = &[
    " email address $", " phone number $", " mobile number $", " reset email $", " recovery email $",
];

/// These tie a contact to a secret as its purpose or its source: "Email for password reset", "Code sent to email".
pub(super) const PREPOSITIONS: &[&str] =
    &[" to ", " for ", " from ", " on ", " at ", " by ", " via ", " of ", " in "];

/// Beside a mention, these may ask for the secret after all: "Never share your password. Enter it here".
pub(super) const STAND_INS: &[&str] =
    &[" code ", " pin ", " token ", " enter it ", " type it ", " new one ", " old one "];

/// Where these are asked for too, a "PIN code" is the postal one of India.
#[rustfmt::skip]
pub(super) const ADDRESS: &[&str] = &[
    " city ", " town ", " district ", " street ", " landmark ", " locality ", " state ", " address line ", " postal ",
    " zip ", " delivery ", " shipping ", " area pin",
];

/// In the name of a secret, these say that it is a password, a code or a card's.
#[rustfmt::skip]
pub(super) const SECRET_NAMES: &[&str] = &[
    "passw", "code ", " card", "card ", " pass ", " pw ", " pin ",
];
