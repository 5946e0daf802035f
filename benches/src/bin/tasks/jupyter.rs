//! JupyterLab, with a notebook and a few files.

mod tasks;

use serde_json::json;

use crate::agent::Agent;
use crate::server::Server;
use crate::{App, Result, install};

pub const APP: App = App { start, sign_in, tasks: tasks::ALL };

const TOKEN: &str = "a-token-for-loopback";
const SETTINGS: &str = "[greenhouse]\nvent_opens_at = 24\nheater_starts_at = 8\n";

const CELLS: [&str; 2] = ["import scales", "scales.weigh()"];

fn start() -> Result<Server> {
    let (program, mut server) =
        (install::python_program("jupyter-lab", "jupyterlab==4.7.*")?, Server::new()?);
    seed(&server)?;
    let config = json!({
        "ServerApp": {
            "ip": "127.0.0.1", "port": server.port, "port_retries": 0, "allow_root": true,
            "root_dir": server.path("files"),
        },
        "IdentityProvider": {"token": TOKEN},
        // News, the check for updates and the extension catalogue would reach other hosts.
        "LabApp": {
            "open_browser": false, "news_url": null, "extension_manager": "readonly",
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        },
    });
    server.write(".jupyter/jupyter_lab_config.json", &config.to_string())?;
    server.write(
        ".jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings",
        &json!({"fetchNews": "false", "checkForUpdates": false}).to_string(),
    )?;
    let mut command = server.command(&program)?;
    server.start(command.env("SHELL", "/bin/sh"), "/api")?;
    Ok(server)
}

fn seed(server: &Server) -> Result {
    let cell = |(n, source)| {
        json!({
            "cell_type": "code", "id": format!("cell-{n}"), "source": source,
            "metadata": {}, "outputs": [], "execution_count": null,
        })
    };
    let notebook = json!({
        "nbformat": 4, "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "cells": CELLS.into_iter().enumerate().map(cell).collect::<Vec<_>>(),
    });
    server.write("files/harvest.ipynb", &notebook.to_string())?;
    server.write("files/scales.py", include_str!("jupyter/scales.py"))?;
    server.write("files/climate.toml", SETTINGS)?;
    server.write("files/draft.txt", "Sow the basil in April.\n")
}

fn sign_in(agent: &mut Agent) -> Result {
    agent.open(&format!("/lab?token={TOKEN}"));
    agent.wait_for("climate.toml");
    agent.flush()
}
