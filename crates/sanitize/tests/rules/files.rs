use std::fs;
use std::path::Path;

use pagehand_sanitize::{ErrorKind, inside_root, safe_file_name};
use proptest::prelude::*;

use crate::{kind, mixture, seeded};

#[test]
fn download_names_are_plain() {
    for (suggested, name) in [
        ("Résumé 2024.tar.gz", "Résumé 2024.tar.gz"),
        ("../../.bashrc", "bashrc"),
        (r"C:\a\b:c.txt. ", "b_c.txt"),
        ("a\u{202e}fdp.exe", "afdp.exe"),
        ("nul.tar.gz", "_nul.tar.gz"),
        ("COM1", "_COM1"),
        ("..", "download"),
        ("", "download"),
    ] {
        assert_eq!(safe_file_name(suggested), name);
    }
    let long = safe_file_name(&format!("{}.pdf", "日".repeat(500)));
    assert!(long.len() <= 200 && long.ends_with("日.pdf"));
}

#[test]
fn uploads_stay_inside_their_root() {
    let folder = tempfile::tempdir().unwrap();
    let (root, private) = (folder.path().join("up"), folder.path().join("private.txt"));
    fs::create_dir_all(root.join("sub")).unwrap();
    fs::write(root.join("a.txt"), "").unwrap();
    fs::write(&private, "").unwrap();
    let resolve = |path: &str| inside_root(&root, Path::new(path));

    let file = root.join("a.txt");
    for path in ["a.txt", "./sub/../a.txt", file.to_str().unwrap()] {
        assert_eq!(resolve(path).unwrap(), file.canonicalize().unwrap());
    }
    for path in ["../private.txt", "../missing.txt", "missing/../../private.txt", private.to_str().unwrap()] {
        assert_eq!(kind(resolve(path)), Some(ErrorKind::Denied), "{path}");
    }
    assert_eq!(kind(resolve("sub/missing.txt")), Some(ErrorKind::NotFound));
    assert_eq!(kind(resolve("sub")), Some(ErrorKind::InvalidInput));

    #[cfg(unix)]
    {
        for (link, target) in
            [("in", "a.txt"), ("out", "../private.txt"), ("dangling", "../missing"), ("parent", "..")]
        {
            std::os::unix::fs::symlink(target, root.join(link)).unwrap();
        }
        assert!(resolve("in").is_ok());
        for path in ["out", "dangling", "parent/private.txt", "parent/missing.txt", "missing/../parent/../.."]
        {
            assert_eq!(kind(resolve(path)), Some(ErrorKind::Denied), "{path}");
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_download_name_is_one_visible_component(suggested in mixture(&["/", "\\", ".", "..", " ", "a", "con", ":", "\0"])) {
        let name = safe_file_name(&suggested);
        prop_assert!(!name.is_empty() && !name.starts_with('.') && !name.ends_with(['.', ' ']));
        prop_assert!(!name.contains(['/', '\\', ':', '\0']));
    }
}
