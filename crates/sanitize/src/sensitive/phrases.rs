//! The words by which pages name sensitive fields.
//!
//! Phrases are looked for in lower-case words with a space on both sides of each. A phrase that lacks
//! a space at one end matches inside compounds there, and in scripts that have no spaces.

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
    " credit card ", " creditcard ", " debit card ", " cc number ", " cc num ", " cc no ", " ccnumber ",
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
    " digit code ", " bestätigungscode ", " einmalcode ", " einmalpasswort ", " sicherheitscode ",
    " verifizierungscode ", " code de vérification ", " code de sécurité ", " code à usage unique ",
    " código de verificación ", " código de seguridad ", " código de verificação ", " código de segurança ",
    " codice di verifica ", " codice di sicurezza ", " verificatiecode ", " engångskod ",
    " kod weryfikacyjny ", " doğrulama kodu ", " код подтверждения ", " одноразовый код ", " код из смс ",
    "验证码", "驗證碼", "动态码", "認証コード", "確認コード", "ワンタイム", "인증번호", "인증 번호", "인증 코드",
];

#[rustfmt::skip]
const PASSWORD: &[&str] = &[
    "password ", "passwd ", " pwd ", " pass word ", " passphrase ", " pass phrase ", " passcode ",
    " pass code ", " pin code ", " pin number ", " your pin ", " enter pin ", " new pin ", " current pin ",
    " confirm pin ", " card pin ", " digit pin ", " security pin ", " user pin ", " user pass ", " userpass ",
    " login pass ", " new pass ", " old pass ", " confirm pass ", " seed phrase ", " recovery phrase ",
    "passwort ", "kennwort ", " geheimzahl ", " mot de passe ", " code secret ", " code pin ", " contraseña ",
    " contrasena ", " senha ", " palavra passe ", "wachtwoord ", "lösenord ", " adgangskode ", " passord ",
    " salasana ", " hasło ", " heslo ", " jelszó ", " parola ", " parolă ", " şifre ", " пароль ", " пин код ",
    " κωδικός πρόσβασης ", "密码", "密碼", "パスワード", "暗証番号", "비밀번호",
];

/// Words that name a password only when there is no other: "Pin to top" and "Boarding pass" do not.
const PASSWORD_ALONE: &[&str] = &["pass", "pin", "pw"];

/// A phrase that holds one of these is about a secret, and does not ask for it.
#[rustfmt::skip]
const ABOUT: &[&str] = &[
    " search ", " filter ", " hint ", " question ", " length ", " policy ", " expiry ", " expiration ",
    " expires ", " exp ", " holder ", " cardholder ", " name on ", " card name ", " card type ", " last 4 ",
    " last four ", " gift card ", " loyalty ", " library card ", " id card ", " membership ", " promo ",
    " coupon ", " postal ", " zip ", " area ",
];

/// Whichever comes first, one of these or a sensitive phrase, says what the field is for:
/// "Email to reset your password", but "Password for this email".
const CONTACT: &[&str] =
    &[" email ", " e mail ", " username ", " user name ", " phone number ", " mobile number "];

/// What `words` ask for, if it is sensitive.
pub(super) fn named_by(words: &str) -> Option<Sensitivity> {
    let is_bare = PASSWORD_ALONE.contains(&words.trim_matches(|c: char| !c.is_alphabetic()));
    let tables = [
        (CARD, Sensitivity::Card),
        (ONE_TIME_CODE, Sensitivity::OneTimeCode),
        (PASSWORD, Sensitivity::Password),
    ];
    let Some((at, found)) =
        tables.into_iter().find_map(|(table, kind)| Some((first_of(table, words)?, kind)))
    else {
        return is_bare.then_some(Sensitivity::Password);
    };
    // What follows the phrase at a distance only describes it: "Password (minimum length 8)".
    let head = words
        .get(at..)
        .and_then(|rest| rest.match_indices(' ').nth(if found == Sensitivity::Password { 2 } else { 3 }));
    let head = head.map_or(words, |(end, _)| &words[..=at + end]);
    let asks_for_contact =
        CONTACT.iter().filter_map(|phrase| Some(words.find(phrase)? + phrase.len())).any(|end| end <= at);
    (first_of(ABOUT, head).is_none() && !asks_for_contact).then_some(found)
}

/// Whether `words` name a purpose that is plainly not a secret.
pub(super) fn is_about_something_else(words: &str) -> bool {
    first_of(ABOUT, words).is_some() || CONTACT.iter().any(|phrase| words.starts_with(phrase))
}

fn first_of(phrases: &[&str], words: &str) -> Option<usize> {
    phrases.iter().filter(|phrase| words.contains(**phrase)).filter_map(|phrase| words.find(phrase)).min()
}
