//! The words by which pages name sensitive fields and tokens, by language.
//!
//! A page may mix languages, so the phrases of all of them are looked for in every text. They are looked for in
//! lower-case words set off by spaces, between `^` and `$`, and accents make no difference. A phrase that lacks a
//! space at one end matches inside compounds there, and in scripts that have no spaces.

use std::sync::LazyLock;

use self::Term::*;
use crate::unicode::without_accents;

/// What a phrase says.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Term {
    /// A payment card's number or security code.
    Card,
    OneTimeCode,
    Password,
    /// A credential that no field asks for, as the name of a parameter.
    Token,
    /// Enough to say that a row of boxes takes a code.
    BareCode,
    /// Before a sensitive phrase, it makes the field one that is about secrets: "Search passwords".
    TopicBefore,
    /// The same directly after the phrase: "Password hint".
    TopicAfter,
    /// Beside a card's phrase, it names another kind of card, or a part of the number that may be shown.
    OtherCard,
    /// Before a sensitive phrase in its clause, it only mentions the secret: "Do not include your password".
    Mention,
    /// The same directly after the phrase.
    MentionAfter,
    /// What follows is an example of a value.
    Example,
}

impl Term {
    /// Its phrases in all languages, without accents.
    pub(crate) fn phrases(self) -> &'static [String] {
        static PHRASES: LazyLock<[Vec<String>; Example as usize + 1]> = LazyLock::new(|| {
            let mut by_term: [Vec<String>; _] = Default::default();
            for (term, phrases) in LANGUAGES.iter().flat_map(|(_, terms)| *terms) {
                by_term[*term as usize]
                    .extend(phrases.iter().map(|phrase| without_accents(phrase).into_owned()));
            }
            by_term
        });
        &PHRASES[self as usize]
    }
}

/// A language's tag, and its phrases for each term.
type Language = (&'static str, &'static [(Term, &'static [&'static str])]);

#[rustfmt::skip]
const LANGUAGES: &[Language] = &[
    ("en", &[
        (Card, &[
            " card number ", " card no ", " card num ", " card nr ", "cardnumber ", " cardno ", " cardnum ",
            " credit card $", " creditcard $", " debit card $", " cc number ", " cc num ", " cc no ",
            " ccnumber ", " ccnum ", " ccno ", " cvv ", " cvc ", " csc ", " cvn ", " card code ",
            " card security ", " card verification ",
        ]),
        (OneTimeCode, &[
            " otp ", " totp ", " otpcode ", " 2 fa ", " mfa ", " two factor ", " 2 factor ", " two step ",
            " one time code ", " one time pass", " one time pin ", " onetime code ", " verification code ",
            " verify code ", " authentication code ", " authenticator code ", " authenticator app ",
            " auth code ", " security code ", " sms code ", " login code ", " sign in code ", " backup code ",
            " recovery code ", " code we sent ", " code sent to ", " code from your ", "^ email code $",
            " reset code ", " reset token ", " code that we sent ", " code we texted ", " code we emailed ",
            " digit code ",
        ]),
        (Password, &[
            "^ pass $", "^ pin $", "^ pw $", "password ", "passwd ", " pwd ", " pass word ", " passphrase ",
            " pass phrase ", " passcode ", " pass code ", " pin code ", " pin number ", " your pin ",
            " enter pin ", " new pin ", " current pin ", " confirm pin ", " card pin ", " digit pin ",
            " security pin ", " user pin ", " user pass ", " userpass ", " login pass ", " new pass ",
            " old pass ", " confirm pass ", " seed phrase ", " recovery phrase ",
        ]),
        (BareCode, &[" code ", " pin ", " token ", " verify ", " verification ", " authenticator "]),
        (TopicBefore, &[" search ", " filter ", " hint ", " length "]),
        (TopicAfter, &[
            " hint ", " question ", " length ", " policy ", " expiry ", " expiration ", " expires ", " exp ",
            " holder ", " last ", " manager ", " strength ", " rules ", " requirements ", " attempts ",
            " issuer ",
        ]),
        (OtherCard, &[
            " gift ", " loyalty ", " library ", " id ", " identity ", " membership ", " member ", " insurance ",
            " health ", " medicare ", " medicaid ", " student ", " ration ", " sim ", " transit ", " rewards ",
            " club ", " residence ", " green ", " access ", " time ", " last ", " name on ", " holder ",
            " cardholder ", " expiry ", " expiration ",
        ]),
        (Mention, &[
            " not ", " never ", " don t ", " without ", " forgot ", " forgotten ", " lost ", " ll send ",
            " will send ", " to send ", " to receive ", " to reset ", " to recover ", " reason ", " why ",
        ]),
        (Example, &[" such as ", " e g ", " eg ", " example ", " like "]),
    ]),
    ("ar", &[
        (Card, &["رقم البطاقة", "رقم بطاقة الائتمان", "رمز أمان البطاقة"]),
        (OneTimeCode, &[
            "رمز التحقق", "رمز تحقق", "كود التحقق", "رمز التأكيد", "رمز التفعيل", "كود التفعيل", "رمز المصادقة",
            "رمز الأمان", "لمرة واحدة",
        ]),
        (Password, &["كلمة المرور", "كلمة مرور", "كلمة السر", "الرقم السري", "الرمز السري", "رمز المرور"]),
        (Token, &["رمز الوصول", "توكن"]),
        (BareCode, &[" رمز ", " الرمز ", " كود "]),
        (TopicBefore, &[" تلميح ", " بحث "]),
        (Mention, &[" نسيت "]),
        (Example, &[" مثل ", " مثال "]),
    ]),
    ("bn", &[
        (Card, &["কার্ড নম্বর"]),
        (OneTimeCode, &["ওটিপি", "যাচাইকরণ কোড", "ভেরিফিকেশন কোড"]),
        (Password, &["পাসওয়ার্ড", " পিন "]),
        (Token, &["টোকেন"]),
        (BareCode, &[" কোড "]),
        (TopicAfter, &[" ইঙ্গিত "]),
    ]),
    ("cs", &[
        (Card, &[" číslo karty ", " číslo platební karty "]),
        (OneTimeCode, &[" ověřovací kód ", " jednorázový kód "]),
        (Password, &[" heslo ", " hesla "]),
        (BareCode, &[" kód "]),
        (TopicBefore, &[" nápověda "]),
    ]),
    ("da", &[
        (Card, &[" kortnummer "]),
        (OneTimeCode, &[" bekræftelseskode ", " engangskode "]),
        (Password, &["adgangskode ", "kodeord "]),
    ]),
    ("de", &[
        (Card, &["kartennummer ", "kartenprüf"]),
        (OneTimeCode, &[
            " bestätigungscode ", " einmalcode ", " einmalpasswort ", " sicherheitscode ",
            " verifizierungscode ", " tan ", " mtan ", " smstan ",
        ]),
        (Password, &["passwort ", "kennwort ", " geheimzahl "]),
        (Token, &["zugangsschlüssel ", "geheimnis "]),
        (TopicAfter, &[" hinweis ", " frage ", " richtlinie ", " länge "]),
        (OtherCard, &["versicherten", "versicherungs", "kundenkarten", "gutschein", "geschenk"]),
        (Mention, &[" kein ", " keine ", " niemals "]),
        (MentionAfter, &[" vergessen "]),
        (Example, &[" z b ", " beispiel "]),
    ]),
    ("el", &[
        (Card, &[" αριθμός κάρτας "]),
        (OneTimeCode, &[" κωδικός επαλήθευσης ", " κωδικός επιβεβαίωσης "]),
        (Password, &[" κωδικός πρόσβασης ", " κωδικού πρόσβασης ", " συνθηματικό "]),
        (TopicBefore, &[" υπόδειξη "]),
    ]),
    ("es", &[
        (Card, &[" número de tarjeta ", " número de la tarjeta "]),
        (OneTimeCode, &[
            " código de verificación ", " código de seguridad ", " código de confirmación ",
            " código de un solo uso ",
        ]),
        (Password, &[" contraseña ", " clave de acceso ", " clave secreta ", "^ clave $"]),
        (BareCode, &[" código "]),
        (TopicBefore, &[" pista ", " buscar "]),
        (OtherCard, &[" regalo ", " fidelidad ", " sanitaria "]),
        (Mention, &[" nunca ", " olvidaste "]),
        (Example, &[" ejemplo ", " p ej "]),
    ]),
    ("fa", &[
        (Card, &["شماره کارت"]),
        (OneTimeCode, &["کد تایید", "کد تأیید", "رمز پویا", "یکبار مصرف", "یک بار مصرف"]),
        (Password, &["رمز عبور", "کلمه عبور", "گذرواژه", "رمز دوم"]),
        (Token, &["توکن"]),
        (BareCode, &[" کد "]),
        (TopicBefore, &[" راهنمای "]),
    ]),
    ("fi", &[
        (Card, &[" kortin numero "]),
        (OneTimeCode, &["vahvistuskoodi "]),
        (Password, &["salasana "]),
    ]),
    ("fr", &[
        (Card, &[" numéro de carte ", " numéro de la carte ", " cryptogramme "]),
        (OneTimeCode, &[
            " code de vérification ", " code de sécurité ", " code à usage unique ", " code de confirmation ",
        ]),
        (Password, &[" mot de passe ", " motdepasse ", " mdp ", " code secret ", " code pin "]),
        (Token, &[" jeton "]),
        (TopicBefore, &[" indice ", " rechercher "]),
        (OtherCard, &[" cadeau ", " fidélité ", " vitale "]),
        (Mention, &[" jamais "]),
        (MentionAfter, &[" oublié "]),
        (Example, &[" exemple ", " par ex "]),
    ]),
    ("he", &[
        (Card, &["מספר כרטיס", "מספר הכרטיס"]),
        (OneTimeCode, &["קוד אימות", "קוד האימות", "קוד חד פעמי", "קוד אבטחה"]),
        (Password, &["סיסמה", "סיסמא", "סיסמת", "קוד סודי"]),
        (Token, &["אסימון", "טוקן"]),
        (BareCode, &[" קוד "]),
        (TopicBefore, &[" רמז "]),
        (OtherCard, &[" מועדון ", " מתנה "]),
        (Mention, &[" שכחת"]),
        (Example, &[" לדוגמה ", " למשל "]),
    ]),
    ("hi", &[
        (Card, &["कार्ड नंबर", "कार्ड संख्या"]),
        (OneTimeCode, &["ओटीपी", "सत्यापन कोड", "पुष्टिकरण कोड", "सुरक्षा कोड", "वेरिफिकेशन कोड"]),
        (Password, &["पासवर्ड", "कूटशब्द", "^ पिन $"]),
        (Token, &["टोकन"]),
        (BareCode, &[" कोड "]),
        (TopicAfter, &[" संकेत "]),
        (OtherCard, &[" राशन ", " आधार ", " पैन ", " सदस्यता "]),
        (MentionAfter, &[" भूल "]),
        (Example, &[" जैसे ", " उदाहरण "]),
    ]),
    ("hu", &[
        (Card, &["kártyaszám "]),
        (OneTimeCode, &[" ellenőrző kód ", " megerősítő kód "]),
        (Password, &["jelszó "]),
        (TopicAfter, &[" emlékeztető "]),
    ]),
    ("id", &[
        (Card, &[" nomor kartu ", " nombor kad "]),
        (OneTimeCode, &[" kode verifikasi ", " kod pengesahan ", " kode keamanan "]),
        (Password, &[" kata sandi ", " kata laluan ", "^ sandi $"]),
        (BareCode, &[" kode "]),
        (TopicBefore, &[" petunjuk "]),
        (OtherCard, &[" keluarga ", " anggota "]),
        (Mention, &[" lupa "]),
        (Example, &[" contoh "]),
    ]),
    ("it", &[
        (Card, &[" numero della carta ", " numero carta ", " numero di carta "]),
        (OneTimeCode, &[" codice di verifica ", " codice di sicurezza "]),
        (Password, &[" parola d ordine "]),
        (BareCode, &[" codice "]),
        (TopicBefore, &[" suggerimento "]),
        (TopicAfter, &[" chiave "]),
        (OtherCard, &[" fedeltà ", " regalo ", " identità "]),
        (MentionAfter, &[" dimenticata "]),
        (Example, &[" esempio ", " ad es "]),
    ]),
    ("ja", &[
        (Card, &["カード番号", "セキュリティコード"]),
        (OneTimeCode, &["認証コード", "確認コード", "認証番号", "ワンタイム"]),
        (Password, &["パスワード", "暗証番号", "パスコード"]),
        (Token, &["トークン"]),
        (BareCode, &["コード"]),
        (TopicAfter, &["のヒント", "ヒント", "を検索"]),
        (OtherCard, &["会員", "ポイント", "ギフト"]),
        (MentionAfter, &["をお忘れ", "を忘れ"]),
        (Example, &[" 例 ", "例えば"]),
    ]),
    ("ko", &[
        (Card, &["카드 번호", "카드번호"]),
        (OneTimeCode, &["인증번호", "인증 번호", "인증 코드", "인증코드", "보안 코드"]),
        (Password, &["비밀번호", "비밀 번호", "패스워드", "^ 암호 $"]),
        (Token, &["토큰"]),
        (BareCode, &["코드"]),
        (TopicAfter, &[" 힌트"]),
        (OtherCard, &["회원", "멤버십"]),
        (Example, &[" 예 "]),
    ]),
    ("mr", &[
        (OneTimeCode, &["पडताळणी कोड"]),
        (Password, &["संकेतशब्द"]),
    ]),
    ("nl", &[
        (Card, &["kaartnummer "]),
        (OneTimeCode, &[" verificatiecode ", " beveiligingscode "]),
        (Password, &["wachtwoord "]),
        (OtherCard, &["klanten", "cadeau"]),
        (MentionAfter, &[" vergeten "]),
        (Example, &[" bijv ", " bijvoorbeeld "]),
    ]),
    ("no", &[
        (Card, &[" kortnummer "]),
        (OneTimeCode, &[" bekreftelseskode ", " engangskode "]),
        (Password, &["passord "]),
    ]),
    ("pl", &[
        (Card, &[" numer karty "]),
        (OneTimeCode, &[" kod weryfikacyjny ", " kod jednorazowy "]),
        (Password, &[" hasło ", " hasła ", " haslo "]),
        (TopicBefore, &[" podpowiedź "]),
        (OtherCard, &[" lojalnościowej ", " podarunkowej "]),
        (Example, &[" np "]),
    ]),
    ("pt", &[
        (Card, &[" número do cartão "]),
        (OneTimeCode, &[" código de verificação ", " código de segurança "]),
        (Password, &[" senha ", " palavra passe "]),
        (TopicBefore, &[" dica "]),
        (OtherCard, &[" fidelidade ", " presente "]),
        (Mention, &[" esqueceu "]),
        (Example, &[" exemplo "]),
    ]),
    ("ro", &[
        (Card, &[" numărul cardului ", " număr card "]),
        (OneTimeCode, &[" cod de verificare "]),
        (Password, &[" parolă ", " parolei "]),
    ]),
    ("ru", &[
        (Card, &[" номер карты ", " номер банковской карты "]),
        (OneTimeCode, &[
            " код подтверждения ", " одноразовый код ", " код из смс ", " код из sms ", " проверочный код ",
        ]),
        (Password, &[" пароль ", " пароля ", " пин код ", " parol "]),
        (Token, &[" токен ", " ключ доступа "]),
        (BareCode, &[" код "]),
        (TopicBefore, &[" подсказка ", " поиск ", " длина "]),
        (OtherCard, &[" лояльности ", " подарочной ", " бонусной ", " дисконтной ", " скидочной "]),
        (Mention, &[" забыли "]),
        (Example, &[" например "]),
    ]),
    ("sv", &[
        (Card, &[" kortnummer "]),
        (OneTimeCode, &[" engångskod ", " verifieringskod "]),
        (Password, &["lösenord "]),
    ]),
    ("sw", &[
        (Card, &[" namba ya kadi ", " nambari ya kadi "]),
        (OneTimeCode, &[" msimbo wa uthibitishaji "]),
        (Password, &[" nenosiri ", " neno la siri ", " nywila "]),
    ]),
    ("ta", &[
        (Card, &["அட்டை எண்"]),
        (OneTimeCode, &["சரிபார்ப்புக் குறியீடு", "சரிபார்ப்பு குறியீடு"]),
        (Password, &["கடவுச்சொல்"]),
    ]),
    ("te", &[
        (Card, &["కార్డ్ నంబర్"]),
        (OneTimeCode, &["ధృవీకరణ కోడ్"]),
        (Password, &["పాస్వర్డ్"]),
    ]),
    ("th", &[
        (Card, &["หมายเลขบัตร", "เลขบัตรเครดิต", "เลขที่บัตรเครดิต"]),
        (OneTimeCode, &["รหัสยืนยัน", "รหัสการยืนยัน", "รหัสความปลอดภัย", "รหัสใช้ครั้งเดียว"]),
        (Password, &["รหัสผ่าน", "รหัสลับ", "รหัสพิน"]),
        (Token, &["โทเค็น", "โทเคน"]),
        (BareCode, &["รหัส"]),
        (TopicBefore, &["คำใบ้", "ค้นหา"]),
        (OtherCard, &["ประชาชน", "ประจำตัว", "สมาชิก"]),
        (Mention, &["ลืม"]),
        (Example, &["เช่น"]),
    ]),
    ("tr", &[
        (Card, &[" kart numarası "]),
        (OneTimeCode, &[" doğrulama kodu ", " güvenlik kodu ", " onay kodu "]),
        (Password, &[" şifre ", " şifreniz", " parola ", " parolanız"]),
        (TopicAfter, &[" ipucu "]),
        (Example, &[" örneğin ", " örn "]),
    ]),
    ("uk", &[
        (Card, &[" номер картки "]),
        (OneTimeCode, &[" код підтвердження "]),
        (Password, &[" паролю "]),
        (TopicBefore, &[" підказка "]),
        (Example, &[" наприклад "]),
    ]),
    ("ur", &[
        (Card, &["کارڈ نمبر"]),
        (OneTimeCode, &["تصدیقی کوڈ", "توثیقی کوڈ"]),
        (Password, &["پاس ورڈ", "پاسورڈ"]),
        (Token, &["ٹوکن"]),
    ]),
    ("vi", &[
        (Card, &[" số thẻ tín dụng ", "^ số thẻ $"]),
        (OneTimeCode, &[" mã xác minh ", " mã xác nhận ", " mã xác thực ", " mã bảo mật "]),
        (Password, &[" mật khẩu ", " matkhau "]),
        (TopicBefore, &[" gợi ý "]),
        (Mention, &[" quên "]),
        (Example, &[" ví dụ "]),
    ]),
    ("zh", &[
        (Card, &["卡号", "卡號"]),
        (OneTimeCode, &["验证码", "驗證碼", "动态码", "校验码", "安全码", " yanzhengma "]),
        (Password, &["密码", "密碼", "口令", " mima "]),
        (Token, &["令牌", "密钥", "密鑰"]),
        (TopicBefore, &["搜索", "搜尋"]),
        (TopicAfter, &["提示"]),
        (OtherCard, &["会员", "會員", "礼品", "禮品", "积分", "社保"]),
        (Mention, &["忘记", "忘記"]),
        (Example, &["例如", "比如"]),
    ]),
];
