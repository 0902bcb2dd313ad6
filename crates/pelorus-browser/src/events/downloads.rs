//! Downloads. The browser saves each under its id; a finished one gets the name that the site gave it.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use pelorus_core::Notice;
use serde::Deserialize;

use crate::{cdp::Incoming, state::State};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Beginning {
    frame_id: Arc<str>,
    guid: String,
    suggested_filename: String,
}

#[derive(Deserialize)]
struct Progress {
    guid: String,
    state: String,
}

pub(super) fn apply(state: &mut State, event: &Incoming) -> Option<()> {
    if event.method == "Browser.downloadWillBegin" {
        let Beginning { frame_id, guid, suggested_filename } = event.parse()?;
        let tab = state.tabs.iter().find(|tab| tab.frames.contains_key(&frame_id))?;
        // A tab that opened only to download closes at once, so its opener is the one to tell.
        let id = match &tab.opener {
            Some(opener) if tab.location.status.is_none() => Arc::clone(opener),
            _ => Arc::clone(&tab.id),
        };
        let tab = state.tab(&id)?;
        tab.downloads.insert(guid.clone(), suggested_filename);
        (tab.step.download, tab.step.due) = (Some(guid), None);
        return Some(());
    }
    let progress = event.parse::<Progress>().filter(|progress| progress.state != "inProgress")?;
    let (name, tab) = state.tabs.iter_mut().find_map(|tab| Some((tab.downloads.remove(&progress.guid)?, tab)))?;
    let saved = match &tab.options.downloads {
        None => Err("downloads are off here".to_owned()),
        Some(_) if progress.state != "completed" => Err("the download was cut short".to_owned()),
        Some(folder) => give_name(folder, &progress.guid, &name).map_err(|error| error.to_string()),
    };
    tab.add_notice(match saved {
        Ok(path) => Notice::Downloaded { path: path.display().to_string() },
        Err(cause) => Notice::request_lost(name, cause),
    });
    Some(())
}

/// Renames the file, with a number in front if the name is taken.
fn give_name(folder: &Path, id: &str, name: &str) -> io::Result<PathBuf> {
    let name = Path::new(name).file_name().map_or(id.into(), |name| name.to_string_lossy());
    let mut path = folder.join(&*name);
    for number in 2.. {
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                path = folder.join(format!("{number}-{name}"));
            }
            reserved => {
                reserved?;
                break;
            }
        }
    }
    fs::rename(folder.join(id), &path).map(|()| path)
}
