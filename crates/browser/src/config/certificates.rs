//! Certificates that the host trusts, in the two forms that Chromium takes.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use pagehand_sanitize::Error;
use pagehand_sanitize::internal::decode_text;
use sha2::{Digest, Sha256};

use super::invalid;
use crate::files::read_file;

const SEQUENCE: u8 = 0x30;
/// The tags of the optional `version` and `extensions` of a `TBSCertificate` (RFC 5280, section 4.1).
const VERSION: u8 = 0xa0;
const EXTENSIONS: u8 = 0xa3;
const BASIC_CONSTRAINTS: &[u8] = &[0x55, 0x1d, 0x13];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Trusted {
    /// The certificates that may sign others, as base64. Chromium verifies chains up to them.
    pub(crate) authorities: Vec<String>,
    /// The SHA-256 of each other certificate's public key, as base64. Chromium takes none of those as a root.
    keys: Vec<String>,
}

/// One DER value.
#[derive(Clone, Copy)]
struct Value<'a> {
    tag: u8,
    content: &'a [u8],
    whole: &'a [u8],
}

impl Trusted {
    /// Reads files of PEM certificates, or of one in DER. It blocks.
    pub(crate) fn read(files: &[PathBuf]) -> Result<Self, Error> {
        let mut trusted = Self::default();
        for file in files {
            trusted.add(&read_file(file, 4)?).ok_or_else(|| {
                let file = file.display();
                invalid(format!(
                    "{file} holds no certificate, or a damaged one. One starts -----BEGIN CERTIFICATE-----."
                ))
            })?;
        }
        Ok(trusted)
    }

    pub(crate) fn flag(&self) -> Option<String> {
        (!self.keys.is_empty())
            .then(|| format!("--ignore-certificate-errors-spki-list={}", self.keys.join(",")))
    }

    fn add(&mut self, file: &[u8]) -> Option<()> {
        let text = decode_text(file).unwrap_or_default();
        let blocks: Vec<_> = text.split("-----BEGIN CERTIFICATE-----").skip(1).collect();
        if blocks.is_empty() {
            return self.add_der(file);
        }
        for block in blocks {
            let base64: String = block.split_once("-----END")?.0.split_whitespace().collect();
            self.add_der(&BASE64_STANDARD.decode(base64).ok()?)?;
        }
        Some(())
    }

    fn add_der(&mut self, der: &[u8]) -> Option<()> {
        let signed = values(values(der).next()?.content).next()?;
        let fields = || values(signed.content).filter(|field| field.tag != VERSION);
        // The serial number, the algorithm, the issuer, the validity and the subject come before it.
        let key = fields().nth(5).filter(|key| key.tag == SEQUENCE)?;
        // A certificate of version 1 has no extensions, and so may sign.
        if fields().find(|field| field.tag == EXTENSIONS).is_none_or(|list| says_authority(list).is_some()) {
            self.authorities.push(BASE64_STANDARD.encode(der));
        } else {
            self.keys.push(BASE64_STANDARD.encode(Sha256::digest(key.whole)));
        }
        Some(())
    }
}

/// `Some` if the extensions have `CA:TRUE`.
fn says_authority(extensions: Value<'_>) -> Option<()> {
    let is_constraints =
        |one: &Value<'_>| values(one.content).next().is_some_and(|id| id.content == BASIC_CONSTRAINTS);
    let extension = values(values(extensions.content).next()?.content).find(is_constraints)?;
    let constraints = values(values(extension.content).last()?.content).next()?;
    (values(constraints.content).next()?.whole == [1, 1, 0xff]).then_some(())
}

/// The values that follow one another in `bytes`, up to the first that is malformed.
fn values(mut bytes: &[u8]) -> impl Iterator<Item = Value<'_>> {
    std::iter::from_fn(move || {
        let (&[tag, first], rest) = bytes.split_first_chunk()?;
        let (length, rest) = match first {
            ..=0x7f => (usize::from(first), rest),
            0x81..=0x83 => {
                let (digits, rest) = rest.split_at_checked(usize::from(first - 0x80))?;
                (digits.iter().fold(0, |length, &digit| length << 8 | usize::from(digit)), rest)
            }
            _ => return None,
        };
        let (content, rest) = rest.split_at_checked(length)?;
        let whole = &bytes[..bytes.len() - rest.len()];
        bytes = rest;
        Some(Value { tag, content, whole })
    })
}

#[cfg(test)]
mod tests {
    use rcgen::{BasicConstraints, CertificateParams, IsCa, KeyPair, PublicKeyData};

    use super::*;

    #[test]
    fn an_authority_becomes_a_root_and_any_other_certificate_a_key() {
        let key = KeyPair::generate().unwrap();
        let [authority, leaf] =
            [IsCa::Ca(BasicConstraints::Unconstrained), IsCa::ExplicitNoCa].map(|is_ca| {
                let mut params = CertificateParams::new(["a.test".to_owned()]).unwrap();
                params.is_ca = is_ca;
                params.self_signed(&key).unwrap()
            });
        let mut trusted = Trusted::default();
        let file = format!("\u{feff}A note\n{}{}", authority.pem(), leaf.pem()).replace('\n', "\r\n");
        trusted.add(file.as_bytes()).unwrap();
        let hash = BASE64_STANDARD.encode(Sha256::digest(key.subject_public_key_info()));
        assert_eq!(
            trusted,
            Trusted { authorities: vec![BASE64_STANDARD.encode(authority.der())], keys: vec![hash] }
        );

        assert!(trusted.add(leaf.der()).is_some());
        assert!(trusted.add(key.serialize_pem().as_bytes()).is_none());
        assert!((0..leaf.der().len()).all(|end| trusted.add(&leaf.der()[..end]).is_none()));
    }
}
