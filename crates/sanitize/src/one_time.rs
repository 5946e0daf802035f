//! One-time codes (RFC 6238), which are made as they are typed and masked from then on.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use totp_rs::{Builder, Secret, Totp};

use crate::occurrences::SecretMatcher;

/// How many codes stay masked. Older ones expired long ago.
const MAX_MASKED_CODES: usize = 16;

pub(crate) struct OneTimeCodes {
    totp: Totp,
    /// The latest last.
    made: Mutex<VecDeque<(String, SecretMatcher)>>,
}

impl OneTimeCodes {
    /// From a seed in base32, as a site shows it, or from an `otpauth://` address.
    pub(crate) fn parse(seed: &str) -> Option<Self> {
        // Sites still give out seeds that are shorter than the RFC allows.
        let totp = if seed.trim().starts_with("otpauth:") {
            Totp::from_url_unchecked(seed.trim()).ok()?
        } else {
            let letters = seed.replace(|c: char| c.is_whitespace() || matches!(c, '-' | '='), "");
            Builder::new()
                .with_secret(Secret::try_from_base32(letters.to_ascii_uppercase()).ok()?)
                .build_noncompliant()
        };
        let is_usable =
            totp.step() > 0 && (6..=8).contains(&totp.digits()) && totp.secret().as_bytes().len() >= 10;
        is_usable.then(|| Self { totp, made: Mutex::default() })
    }

    /// In base32.
    pub(crate) fn seed(&self) -> String {
        self.totp.secret().to_base32()
    }

    pub(crate) fn at(&self, time: SystemTime) -> String {
        let seconds = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
        let code = self.totp.generate(seconds).to_string();
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if made.iter().all(|(known, _)| *known != code) {
            made.push_back((code.clone(), SecretMatcher::of(&code)));
        }
        if made.len() > MAX_MASKED_CODES {
            made.pop_front();
        }
        code
    }

    /// Where `text` has a code that has been made.
    pub(crate) fn find(&self, text: &str) -> Vec<Range<usize>> {
        let made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        made.iter().flat_map(|(_, matcher)| matcher.find(text)).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{ErrorKind, FieldHints, Secrets, check_typing};

    /// That of the test vectors in appendix B of the RFC.
    const SEED: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

    #[test]
    fn codes_are_those_of_the_rfc_however_the_seed_is_written() {
        let at = |seed: &str, seconds| {
            OneTimeCodes::parse(seed).unwrap().at(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds))
        };
        assert_eq!(at("gezd gnbv gy3t qojq gezd gnbv gy3t qojq\n", 59), "287082");
        assert_eq!(at(&format!("otpauth://totp/Shop:ana?secret={SEED}&digits=8"), 1_111_111_109), "07081804");
        for wrong in [
            "",
            "123456",
            &format!("otpauth://totp/a?secret={SEED}&period=0"),
            &format!("otpauth://totp/a?secret={SEED}&digits=40"),
        ] {
            assert!(OneTimeCodes::parse(wrong).is_none(), "{wrong}");
        }
    }

    #[test]
    fn a_code_goes_only_into_a_sensitive_field_and_is_then_masked_in_every_copy() {
        let file = format!(r#"{{"second": {{"totp": "{SEED}", "hosts": "a.test"}}}}"#);
        let secrets = Secrets::from_json(file.as_bytes()).unwrap();
        let (copy, field) = (secrets.clone(), FieldHints::new("password").sensitivity());
        let code = check_typing("$second", field, "https://a.test", &secrets).unwrap();
        assert_eq!(code.expose().len(), 6);
        assert_eq!(copy.mask(&format!("{} from {SEED}", code.expose())), "$second from $second");
        assert_eq!(
            check_typing("$second", None, "https://a.test", &secrets).unwrap_err().kind(),
            ErrorKind::Denied
        );
    }
}
