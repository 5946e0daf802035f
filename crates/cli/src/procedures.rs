//! `pagehand record`, `pagehand run` and `pagehand procedures`.

use std::collections::BTreeMap;
use std::path::Path;

use pagehand::person::record_in_live_view;
use pagehand::procedures::internal::mask_json;
use pagehand::procedures::{Batch, RunProcedure, Store, Stored};
use pagehand::sanitize::internal::{fold, strip_invisible};
use pagehand::{Action, Error, ErrorKind, Output, Secrets};
use serde_json::{Value, json};

use crate::arguments::{Procedures, Record, Run};
use crate::files::{read_file, write_file};
use crate::options::Options;
use crate::session::in_session;
use crate::setup::Asking;
use crate::terminal::{Terminal, is_interactive, print};
use crate::{live_view, pages, setup};

pub(crate) async fn record(Record { url }: Record, options: &Options) -> Result<(), Error> {
    let terminal = Terminal::new(options);
    // A store that cannot be opened is reported before the person has done their task.
    setup::store(options)?.list()?;
    let recorded = in_session(options, Asking::Needless, async |session| {
        pages::open(terminal, session, &url).await?;
        terminal.info("Do the task in the live view, and then press Stop recording.");
        live_view::show(terminal, &session.live_view().await?, true);
        record_in_live_view(&session.seat(), &url).await
    });
    let discarded =
        || Error::new(ErrorKind::Cancelled, "The recording was discarded, and nothing was stored.");
    let stored = Stored::from(recorded.await?.ok_or_else(discarded)?);
    terminal.print_either(table(std::slice::from_ref(&stored)), json!(stored))
}

pub(crate) async fn run(Run { procedure, params }: Run, options: &Options) -> Result<(), Error> {
    let params: BTreeMap<_, _> = params.into_iter().collect();
    let name = procedure.to_string_lossy();
    let action: Action =
        if procedure.is_file() || name == "-" || name.contains(['/', '\\']) || name.ends_with(".json") {
            match load(&procedure)?.as_slice() {
                [one] => Batch::new(one.procedure().bind(&params)?).into(),
                other => {
                    return Err(Error::new(
                        ErrorKind::InvalidInput,
                        format!("{name} holds {} procedures. Import it, and run one by name.", other.len()),
                    ));
                }
            }
        } else {
            let mut run = RunProcedure::new(name);
            run.params = params;
            run.into()
        };
    let terminal = Terminal::new(options);
    let asking = Asking::possible_if(is_interactive());
    setup::warn_if_policy_falls_back(options, asking);
    let output = in_session(options, asking, async |session| {
        tokio::spawn(terminal.show_progress(session.events()));
        session.run(action).await
    });
    let output = output.await?;
    if !output.images().is_empty() {
        terminal.warn("the run's screenshots were not saved. `pagehand screenshot` saves one.");
    }
    match output {
        Output::Run(run) if !options.json => print(run.whole()),
        output => terminal.print_output(&output),
    }
}

pub(crate) fn manage(command: Procedures, options: &Options) -> Result<(), Error> {
    let (terminal, store) = (Terminal::new(options), setup::store(options)?);
    let secrets = setup::secrets(options)?;
    let masked = |procedures: Vec<Stored>| without_secrets(procedures, &secrets, terminal);
    let done = |verb: &str, names: Vec<&str>| {
        terminal.print_either(format!("{verb}: {}", names.join(", ")), json!({verb: names}))
    };
    match command {
        Procedures::List => {
            let procedures = store.list()?;
            let summaries = procedures.iter().map(Stored::summary).collect::<Value>();
            terminal.print_either(secrets.mask(&table(&procedures)), mask_json(&summaries, &secrets))
        }
        Procedures::Show { name } => print(format!("{:#}", mask_json(&json!(store.get(&name)?), &secrets))),
        Procedures::Import { files, replace } => {
            let procedures = files.iter().map(|file| load(file)).collect::<Result<Vec<_>, _>>()?.concat();
            let procedures = masked(procedures)?;
            store.import(&procedures, replace)?;
            done("imported", names(&procedures))
        }
        Procedures::Export { names: wanted, output } => {
            let procedures = if wanted.is_empty() {
                store.list()?
            } else {
                wanted.iter().map(|name| store.get(name)).collect::<Result<_, _>>()?
            };
            let procedures = masked(procedures)?;
            let file = Stored::to_file(&procedures);
            match output {
                // An empty store more often means a wrong --data-dir than a wish to empty a backup.
                Some(path)
                    if procedures.is_empty()
                        && path.is_file()
                        && load(&path).is_ok_and(|old| !old.is_empty()) =>
                {
                    let message = format!(
                        "No procedure is stored, so those in {} were left as they are. Check --data-dir, or delete the file.",
                        path.display()
                    );
                    Err(Error::new(ErrorKind::NotFound, message))
                }
                Some(path) => {
                    write_file(&path, file.as_bytes()).and_then(|()| done("exported", names(&procedures)))
                }
                None => print(file),
            }
        }
        Procedures::Delete { name } => store.delete(&name).and_then(|()| done("deleted", vec![&name])),
    }
}

/// The procedures with placeholders in place of the values of secrets.
fn without_secrets(
    procedures: Vec<Stored>,
    secrets: &Secrets,
    terminal: Terminal,
) -> Result<Vec<Stored>, Error> {
    let written = json!(procedures);
    let masked = mask_json(&written, secrets);
    if masked == written {
        return Ok(procedures);
    }
    terminal.warn("a procedure held the value of a secret, which was replaced by its $name.");
    Stored::from_file(masked.to_string().as_bytes())
}

fn load(path: &Path) -> Result<Vec<Stored>, Error> {
    Stored::from_file(&read_file(path)?).map_err(|error| error.context(format!("{}: ", path.display())))
}

fn names(procedures: &[Stored]) -> Vec<&str> {
    procedures.iter().map(|stored| stored.procedure().name()).collect()
}

/// The output of `procedures list`, in aligned columns.
fn table(procedures: &[Stored]) -> String {
    if procedures.is_empty() {
        return "No procedure is stored.".to_owned();
    }
    let row = |stored: &Stored| {
        let procedure = stored.procedure();
        let params: Vec<_> = procedure.params().iter().map(|param| param.name.as_str()).collect();
        let last = if stored.runs() == 0 {
            "-"
        } else if stored.last_run_failed() {
            "failed"
        } else {
            "ok"
        };
        let description = fold(&strip_invisible(procedure.description()));
        [
            procedure.name().to_owned(),
            procedure.site().unwrap_or_default(),
            params.join(","),
            stored.runs().to_string(),
            last.to_owned(),
            description,
        ]
    };
    let header = ["NAME", "SITE", "PARAMS", "RUNS", "LAST RUN", "DESCRIPTION"].map(str::to_owned);
    let rows: Vec<_> = std::iter::once(header).chain(procedures.iter().map(row)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0) + 2;
    let widths = [0, 1, 2, 3, 4, 5].map(width);
    let line = |row: &[String; 6]| {
        row.iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}"))
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
