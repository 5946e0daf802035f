//! An application's process, with a port on loopback and a folder of its own.

use std::fs::File;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::{Result, retry};

const START_TIMEOUT: Duration = Duration::from_secs(90);
const STOP_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Server {
    pub port: u16,
    /// The `Authorization` header of [`Server::request`].
    pub authorization: Option<String>,
    process: Option<Child>,
    home: tempfile::TempDir,
}

impl Server {
    /// Chooses the port and makes the folder. Nothing runs until [`Server::start`].
    pub fn new() -> Result<Self> {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        Ok(Self { port, authorization: None, process: None, home: tempfile::tempdir()? })
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn read(&self, name: &str) -> Result<String> {
        Ok(std::fs::read_to_string(self.path(name)).map_err(|error| format!("{name}: {error}"))?)
    }

    pub fn write(&self, name: &str, content: &str) -> Result {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().ok_or("the file is in no folder")?)?;
        Ok(std::fs::write(path, content)?)
    }

    /// A command that runs in the folder, and inherits no settings, proxy or credentials.
    pub fn command(&self, program: &Path) -> Result<Command> {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders =
            program.parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command.current_dir(&self.home).env_clear().env("HOME", self.home.path()).env("LANG", "C.UTF-8");
        command.env("PATH", std::env::join_paths(folders)?);
        Ok(command)
    }

    /// Starts the application, and waits until it serves `health_path`.
    pub fn start(&mut self, command: &mut Command, health_path: &str) -> Result {
        let log = File::create(self.path("server.log"))?;
        self.process = Some(command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn()?);
        if let Err(error) = retry(START_TIMEOUT, || self.request("GET", health_path, "")) {
            return Err(
                format!("the application did not start: {error}\n{}", self.read("server.log")?).into()
            );
        }
        Ok(())
    }

    /// The body of a successful response. HTTP/1.0 keeps it from being chunked.
    pub fn request(&self, method: &str, path: &str, json: &str) -> Result<String> {
        let mut head = format!("{method} {path} HTTP/1.0\r\nHost: 127.0.0.1:{}\r\n", self.port);
        if let Some(authorization) = &self.authorization {
            head += &format!("Authorization: {authorization}\r\n");
        }
        let mut stream = TcpStream::connect(("127.0.0.1", self.port))?;
        stream.set_read_timeout(Some(START_TIMEOUT))?;
        write!(
            stream,
            "{head}Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{json}",
            json.len()
        )?;
        let mut response = String::new();
        stream.read_to_string(&mut response)?;
        let (head, body) = response.split_once("\r\n\r\n").ok_or("the response is cut short")?;
        match head.split(' ').nth(1).unwrap_or_default() {
            status if status.starts_with('2') => Ok(body.to_owned()),
            status => Err(format!("{method} {path} gave {status}: {body:.200}").into()),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let Some(mut process) = self.process.take() else { return };
        // SIGTERM comes first, so that JupyterLab ends its kernels and terminals.
        Command::new("sh").args(["-c", "kill \"$0\"", &process.id().to_string()]).status().ok();
        if retry(STOP_TIMEOUT, || Ok(process.try_wait()?.ok_or("it still runs")?)).is_err() {
            process.kill().ok();
            process.wait().ok();
        }
    }
}
