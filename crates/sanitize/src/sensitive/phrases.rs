//! The words by which pages name sensitive fields.
//!
//! Phrases are looked for in lower-case words set off by spaces, between `^` and `$`. A phrase that lacks
//! a space at one end matches inside compounds there, and in scripts that have no spaces.

use std::ops::Range;

use super::Sensitivity;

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

#[rustfmt::skip]
const CARD: &[&str] = &[
    " card number ", " card no ", " card num ", " card nr ", "cardnumber ", " cardno ", " cardnum ",
    " credit card $", " creditcard $", " debit card $", " cc number ", " cc num ", " cc no ", " ccnumber ",
    " ccnum ", " ccno ", " cvv ", " cvc ", " csc ", " cvn ", " card code ", " card security ",
    " card verification ", "kartennummer ", "kartenprüf", " numéro de carte ", " numéro de la carte ",
    " cryptogramme ", " número de tarjeta ", " número de la tarjeta ", " numero de tarjeta ",
    " numero della carta ", " numero carta ", " numero di carta ", " número do cartão ", "kaartnummer ",
    " kortnummer ", " numer karty ", " číslo karty ", " kart numarası ", " номер карты ", " номер картки ",
    "卡号", "卡號", "カード番号", "セキュリティコード", "카드 번호", "카드번호",
];

#[rustfmt::skip]
const ONE_TIME_CODE: &[&str] = &[
    " otp ", " totp ", " otpcode ", " 2 fa ", " mfa ", " two factor ", " 2 factor ", " two step ",
    " one time code ", " one time pass", " one time pin ", " onetime code ", " verification code ",
    " verify code ", " authentication code ", " authenticator code ", " authenticator app ", " auth code ",
    " security code ", " sms code ", " login code ", " sign in code ", " backup code ", " recovery code ",
    " code we sent ", " code sent to ", " code from your ", "^ email code $",
    " digit code ", " bestätigungscode ", " einmalcode ", " einmalpasswort ", " sicherheitscode ",
    " verifizierungscode ", " code de vérification ", " code de sécurité ", " code à usage unique ",
    " código de verificación ", " código de seguridad ", " código de verificação ", " código de segurança ",
    " codice di verifica ", " codice di sicurezza ", " verificatiecode ", " engångskod ",
    " kod weryfikacyjny ", " doğrulama kodu ", " код подтверждения ", " одноразовый код ", " код из смс ",
    "验证码", "驗證碼", "动态码", "認証コード", "確認コード", "ワンタイム", "인증번호", "인증 번호", "인증 코드",
];

#[rustfmt::skip]
const PASSWORD: &[&str] = &[
    "^ pass $", "^ pin $", "^ pw $",
    "password ", "passwd ", " pwd ", " pass word ", " passphrase ", " pass phrase ", " passcode ",
    " pass code ", " pin code ", " pin number ", " your pin ", " enter pin ", " new pin ", " current pin ",
    " confirm pin ", " card pin ", " digit pin ", " security pin ", " user pin ", " user pass ", " userpass ",
    " login pass ", " new pass ", " old pass ", " confirm pass ", " seed phrase ", " recovery phrase ",
    "passwort ", "kennwort ", " geheimzahl ", " mot de passe ", " code secret ", " code pin ", " contraseña ",
    " contrasena ", " senha ", " palavra passe ", "wachtwoord ", "lösenord ", " adgangskode ", " passord ",
    " salasana ", " hasło ", " heslo ", " jelszó ", " parola ", " parolă ", " şifre ", " пароль ", " пин код ",
    " κωδικός πρόσβασης ", "密码", "密碼", "パスワード", "暗証番号", "비밀번호",
];

/// A phrase that holds one of these is about a secret, and does not ask for it.
#[rustfmt::skip]
const ABOUT: &[&str] = &[
    " search ", " filter ", " hint ", " question ", " length ", " policy ", " expiry ", " expiration ",
    " expires ", " exp ", " holder ", " cardholder ", " name on ", " card name ", " card type ", " last ",
    " gift card ", " loyalty ", " library card ", " id card ", " membership ", " promo ", " coupon ",
    " postal ", " zip ", " area ",
];

/// Well before a sensitive phrase, these say what the field is for: "Email to reset your password".
const CONTACT: &[&str] =
    &[" email ", " e mail ", " username ", " user name ", " phone number ", " mobile number "];

/// What `words` ask for, if it is sensitive.
pub(super) fn named_by(words: &str) -> Option<Sensitivity> {
    let tables = [
        (CARD, Sensitivity::Card),
        (ONE_TIME_CODE, Sensitivity::OneTimeCode),
        (PASSWORD, Sensitivity::Password),
    ];
    let (found, sensitivity) =
        tables.into_iter().find_map(|(table, kind)| Some((first_of(table, words)?, kind)))?;
    // Only the next word changes the phrase: "Password length", but "Password (minimum length 8)".
    let head = words[found.end..].find(' ').map_or(words, |next| &words[..=found.end + next]);
    let asks_for_contact = first_of(CONTACT, words).is_some_and(|contact| contact.end < found.start);
    (first_of(ABOUT, head).is_none() && !asks_for_contact).then_some(sensitivity)
}

/// Whether a label names a purpose that is no secret.
pub(super) fn is_about_something_else(label: &str) -> bool {
    first_of(ABOUT, label).is_some() || first_of(CONTACT, label).is_some_and(|contact| contact.start == 1)
}

fn first_of(phrases: &[&str], words: &str) -> Option<Range<usize>> {
    let found = phrases.iter().filter(|phrase| phrase.len() <= words.len() && words.contains(**phrase));
    found.filter_map(|phrase| words.find(phrase).map(|at| at..at + phrase.len())).min_by_key(|at| at.start)
}
