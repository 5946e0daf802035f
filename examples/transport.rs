//! A host that owns its Chromium lends it to pagehand through a `Transport`.
//!
//! It starts Chromium with `--remote-debugging-pipe`, and so runs on Unix only. An application that has only a web
//! view's channel does as `desktop.rs` does.

#[cfg(unix)]
mod host {
    use std::io;
    use std::os::fd::OwnedFd;
    use std::path::Path;
    use std::process::{Child, Command, Stdio};

    use command_fds::{CommandFdExt, FdMapping};
    use pagehand::{BoxFuture, Transport};
    use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Split};
    use tokio::net::unix::pipe::{self, Receiver, Sender};
    use tokio::sync::Mutex;

    /// Each message ends with a zero byte.
    pub struct Pipes {
        commands: Mutex<Sender>,
        answers: Mutex<Split<BufReader<Receiver>>>,
    }

    impl Transport for Pipes {
        fn send(&self, message: String) -> BoxFuture<'_, io::Result<()>> {
            Box::pin(async move { self.commands.lock().await.write_all((message + "\0").as_bytes()).await })
        }

        fn receive(&self) -> BoxFuture<'_, io::Result<Option<String>>> {
            Box::pin(async {
                let message = self.answers.lock().await.next_segment().await?;
                message.map(|bytes| String::from_utf8(bytes).map_err(io::Error::other)).transpose()
            })
        }
    }

    pub fn start_chromium(profile: &Path) -> io::Result<(Child, Pipes)> {
        let ((commands, its_input), (its_output, answers)) = (pipe::pipe()?, pipe::pipe()?);
        let ends: [(OwnedFd, _); 2] =
            [(its_input.into_blocking_fd()?, 3), (its_output.into_blocking_fd()?, 4)];
        let child = Command::new(pagehand_testing::chrome())
            .args([
                "--headless",
                "--no-startup-window",
                "--no-first-run",
                "--remote-debugging-pipe",
                "--disable-background-networking",
            ])
            .args(pagehand_testing::CONFINEMENT)
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.display()))
            .stderr(Stdio::null())
            .fd_mappings(ends.map(|(parent_fd, child_fd)| FdMapping { parent_fd, child_fd }).into())
            .map_err(io::Error::other)?
            .spawn()?;
        Ok((child, Pipes { commands: commands.into(), answers: BufReader::new(answers).split(0).into() }))
    }
}

#[cfg(unix)]
#[tokio::main]
async fn main() -> Result<(), pagehand_examples::Failure> {
    use pagehand::{Browser, Policy, Target};

    let (site, profile) = (pagehand_testing::Site::start(), tempfile::tempdir()?);
    let (mut chromium, pipes) = host::start_chromium(profile.path())?;

    let browser = Browser::builder().transport(pipes).policy(Policy::trusted()).launch().await?;
    let session = browser.session().await?;
    session.open(site.page("<button onclick=\"o.textContent='Pong'\">Ping</button><p id=o>")).await?;
    let outcome = session.click(Target::text("Ping")).await?;
    println!("{outcome}");
    assert_eq!(outcome.text().trim(), "Pong");

    // The browser is the host's, so pagehand only leaves it. It ends when its pipes are dropped.
    browser.close().await?;
    assert!(chromium.try_wait()?.is_none());
    drop((session, browser));
    tokio::task::block_in_place(|| chromium.wait())?;
    Ok(())
}

#[cfg(not(unix))]
fn main() {
    println!("This example needs Unix pipes.");
}
