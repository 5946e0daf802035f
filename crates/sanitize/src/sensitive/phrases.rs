//! The words by which pages name sensitive fields.
//!
//! Phrases are looked for in lower-case words set off by spaces, between `^` and `$`. A phrase that lacks
//! a space at one end matches inside compounds there, and in scripts that have no spaces.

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
pub(super) const CARD: &[&str] = &[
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
pub(super) const ONE_TIME_CODE: &[&str] = &[
    " otp ", " totp ", " otpcode ", " 2 fa ", " mfa ", " two factor ", " 2 factor ", " two step ",
    " one time code ", " one time pass", " one time pin ", " onetime code ", " verification code ",
    " verify code ", " authentication code ", " authenticator code ", " authenticator app ", " auth code ",
    " security code ", " sms code ", " login code ", " sign in code ", " backup code ", " recovery code ",
    " code we sent ", " code sent to ", " code from your ", "^ email code $", " reset code ", " reset token ",
    " code that we sent ", " code we texted ", " code we emailed ",
    " digit code ", " bestätigungscode ", " einmalcode ", " einmalpasswort ", " sicherheitscode ",
    " verifizierungscode ", " code de vérification ", " code de sécurité ", " code à usage unique ",
    " código de verificación ", " código de seguridad ", " código de verificação ", " código de segurança ",
    " codice di verifica ", " codice di sicurezza ", " verificatiecode ", " engångskod ",
    " kod weryfikacyjny ", " doğrulama kodu ", " код подтверждения ", " одноразовый код ", " код из смс ",
    "验证码", "驗證碼", "动态码", "認証コード", "確認コード", "ワンタイム", "인증번호", "인증 번호", "인증 코드",
];

#[rustfmt::skip]
pub(super) const PASSWORD: &[&str] = &[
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

/// Before any sensitive phrase, these make the field one that is about secrets: "Search passwords".
pub(super) const BEFORE_ANY: &[&str] = &[" search ", " filter ", " hint ", " length "];

/// Before a card's phrase, these name another kind of card, or a part of the number that may be shown.
#[rustfmt::skip]
pub(super) const BEFORE_CARD: &[&str] = &[
    " gift ", " loyalty ", " library ", " id ", " identity ", " membership ", " member ", " insurance ", " health ",
    " medicare ", " medicaid ", " student ", " ration ", " sim ", " transit ", " rewards ", " club ", " residence ",
    " green ", " access ", " time ", " last ", " name on ", " holder ", " cardholder ", " expiry ", " expiration ",
    "versicherten", "versicherungs", "kundenkarten", "gutschein", "geschenk",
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

/// As the next word after a sensitive phrase, these make it part of another: "Password hint".
#[rustfmt::skip]
pub(super) const AFTER_ANY: &[&str] = &[
    "hint", "question", "length", "policy", "expiry", "expiration", "expires", "exp", "holder", "last", "manager",
    "strength", "rules", "requirements", "attempts", "issuer", "chiave",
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

/// Before a sensitive phrase in its clause, these only mention it: "Do not include your password".
#[rustfmt::skip]
pub(super) const MENTIONS: &[&str] = &[
    " not ", " never ", " don t ", " without ", " forgot ", " forgotten ", " lost ", " ll send ", " will send ",
    " to send ", " to receive ", " to reset ", " to recover ", " reason ", " why ", " kein ", " keine ", " niemals ",
    " jamais ", " nunca ", " olvidaste ", " esqueceu ",
];

/// The same as the next word after the phrase.
pub(super) const MENTIONS_AFTER: &[&str] = &["vergessen", "oublié", "dimenticata", "vergeten"];

/// Beside a mention, these may ask for the secret after all: "Never share your password. Enter it here".
pub(super) const STAND_INS: &[&str] =
    &[" code ", " pin ", " token ", " enter it ", " type it ", " new one ", " old one "];

/// Enough to say what a row of boxes takes.
#[rustfmt::skip]
pub(super) const CODE_WORDS: &[&str] = &[
    " code ", " pin ", " token ", " verify ", " verification ", " authenticator ", " código ", " codice ", " код ",
];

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
