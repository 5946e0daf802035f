use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use pagehand_procedures::{EditProcedure, SqliteStore, Store, Stored};
use pagehand_sanitize::ErrorKind;
use tempfile::TempDir;

use crate::{assert_refused, files, named, stores};

/// Written by version 1. Every later release must open it, so it never changes.
const VERSION_1: &[u8] = include_bytes!("../fixtures/v1.sqlite");

fn scratch(content: Option<&[u8]>) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(if content.is_some() { "store.sqlite" } else { "new/store.sqlite" });
    content.inspect(|content| fs::write(&path, content).unwrap());
    (folder, path)
}

fn tamper(path: &Path, sql: &str) {
    let database = rusqlite::Connection::open(path).unwrap();
    database.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    database.execute_batch(sql).unwrap();
}

#[test]
fn it_keeps_the_contract_and_makes_its_file_on_first_use() {
    let (_folder, path) = scratch(None);
    let store = SqliteStore::lazy(&path);
    assert!(!path.parent().unwrap().exists());
    stores::check_contract(&store);
    #[cfg(unix)]
    for (path, mode) in [(path.as_path(), 0o600), (path.parent().unwrap(), 0o700)] {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn version_1_opens() {
    let (_folder, path) = scratch(Some(VERSION_1));
    assert_eq!(
        SqliteStore::open(path).unwrap().list().unwrap(),
        Stored::from_file(files::VERSION_1).unwrap()
    );
}

#[test]
fn a_newer_foreign_or_damaged_file_is_refused_and_left_alone() {
    let scribbled = [&VERSION_1[..VERSION_1.len() - 4096], &[0xAB; 4096]].concat();
    for (content, sql, words) in [
        (VERSION_1, "PRAGMA user_version = 2", "version 2, which is newer"),
        (VERSION_1, "PRAGMA journal_mode = WAL; PRAGMA user_version = 2", "newer"),
        (b"", "CREATE TABLE notes (text)", "another program's"),
        (b"my notes, which are not a database", "", "damaged"),
        (b"x", "", "damaged"),
        (&VERSION_1[..5000], "", "damaged"),
        (&scribbled, "", "damaged"),
    ] {
        let (_folder, path) = scratch(Some(content));
        if !sql.is_empty() {
            tamper(&path, sql);
        }
        let before = fs::read(&path).unwrap();
        assert_refused(SqliteStore::open(&path), ErrorKind::Storage, words);
        assert_refused(SqliteStore::lazy(&path).insert(&named("a")), ErrorKind::Storage, words);
        assert!(fs::read(&path).unwrap() == before, "{words}");
    }
}

#[test]
fn changes_under_an_open_store_are_noticed() {
    let (_folder, path) = scratch(Some(VERSION_1));
    let store = SqliteStore::open(&path).unwrap();
    tamper(&path, "UPDATE procedures SET definition = '{' WHERE name = 'lots'");
    assert_refused(store.list(), ErrorKind::Storage, "damaged procedure, \"lots\"");
    let mut delete = EditProcedure::new("lots");
    delete.delete = true;
    store.edit(&delete).unwrap();
    assert_eq!(store.list().unwrap().len(), 1);
    tamper(&path, "PRAGMA user_version = 2");
    assert_refused(store.record_run("pause", false), ErrorKind::Storage, "newer");
}

/// Starts this test binary again, to run [`writer`].
fn spawn_writer(path: &Path, prefix: &str, count: usize) -> Child {
    Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "sqlite::writer", "--ignored", "--nocapture"])
        .env("WRITER_PATH", path)
        .env("WRITER_JOB", format!("{prefix} {count}"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Once its input closes, stores pairs of procedures and prints the name of each pair that was acknowledged.
#[test]
#[ignore = "the child process of other tests"]
fn writer() {
    let (Some(path), Ok(job)) = (std::env::var_os("WRITER_PATH"), std::env::var("WRITER_JOB")) else {
        return;
    };
    let (prefix, count) = job.split_once(' ').unwrap();
    std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
    let store = SqliteStore::open(path).unwrap();
    for number in 0..count.parse().unwrap() {
        let name = format!("{prefix}-{number}");
        store.import(&[named(&name).into(), named(&format!("{name}-twin")).into()], false).unwrap();
        println!("\nsaved {name}");
        let _ = store.insert(&named("counter"));
        store.record_run("counter", false).unwrap();
    }
}

#[test]
fn processes_race_to_create_and_fill_one_store() {
    let (_folder, path) = scratch(None);
    let mut writers: Vec<Child> = ["a", "b", "c", "d"].map(|prefix| spawn_writer(&path, prefix, 10)).into();
    writers.iter_mut().for_each(|writer| drop(writer.stdin.take()));
    assert!(writers.into_iter().all(|writer| writer.wait_with_output().unwrap().status.success()));
    let store = SqliteStore::open(path).unwrap();
    assert_eq!((store.list().unwrap().len(), store.get("counter").unwrap().runs()), (81, 40));
}

#[test]
fn a_killed_writer_loses_nothing_that_was_acknowledged() {
    let (_folder, path) = scratch(None);
    for round in 0..12 {
        let mut writer = spawn_writer(&path, &format!("r{round}"), 10_000);
        drop(writer.stdin.take());
        let lines = BufReader::new(writer.stdout.take().unwrap()).lines();
        let mut saved = lines.filter_map(|line| Some(line.unwrap().strip_prefix("saved ")?.to_owned()));
        let first = saved.next().unwrap();
        std::thread::sleep(Duration::from_micros(round * 1700));
        writer.kill().unwrap();
        writer.wait().unwrap();

        let all = SqliteStore::open(&path).unwrap().list().unwrap();
        let names: Vec<&str> =
            all.iter().map(|stored| stored.procedure().name()).filter(|name| *name != "counter").collect();
        assert!(saved.chain([first]).all(|name| names.contains(&name.as_str())));
        assert_eq!(
            names.iter().filter(|name| name.ends_with("-twin")).count() * 2,
            names.len(),
            "half a write is left"
        );
    }
}
