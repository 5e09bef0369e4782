//! The one check of a command's inputs and outputs, made before anything is written.
//!
//! No output may be an input, another output, a world or a hand-written scene. The exception is a world
//! saved over a world, of which the engine keeps a backup.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    identity::Identity,
    names::{has_extension, holds_something, may_be_world},
};

/// Enough of a file to tell what it is.
const HEAD_BYTES: u64 = 100;
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
/// Where SQLite keeps the application id, and what a world has there.
const APPLICATION_AT: usize = 68;
const APPLICATION: &[u8] = b"GRFL";

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    /// The file that the world is saved in. It alone may be an input, if that is a world.
    World,
    WorldCopy,
    Recording,
    Picture,
}

struct Claim {
    identity: Identity,
    /// What the file is to the command, for messages.
    purpose: String,
    is_input_world: bool,
}

pub struct Claims(Vec<Claim>);

impl Claims {
    /// Starts from all that the command reads.
    pub fn new(materials: &[PathBuf], scene_inputs: &[PathBuf]) -> Self {
        let input = |path: &PathBuf, is_input_world| {
            let purpose = format!("the input {}", path.display());
            Some(Claim { identity: Identity::of(path)?, purpose, is_input_world })
        };
        let materials = materials.iter().filter_map(|path| input(path, false));
        let scene = scene_inputs.iter().filter_map(|path| input(path, may_be_world(path)));
        Self(materials.chain(scene).collect())
    }

    pub fn includes(&self, path: &Path) -> bool {
        Identity::of(path).is_some_and(|identity| self.0.iter().any(|claim| claim.identity == identity))
    }

    /// Adds what `option` writes, or says why it must not be written.
    pub fn add(&mut self, option: &str, output: Output, path: &Path) -> Result<()> {
        self.claim(option, output, path).with_context(|| format!("{option} {}", path.display()))
    }

    fn claim(&mut self, option: &str, output: Output, path: &Path) -> Result<()> {
        if let Ok(found) = path.metadata() {
            ensure!(!found.is_dir(), "it is a folder");
            // A device or a pipe, such as /dev/null, holds nothing to lose.
            if !found.is_file() {
                return Ok(());
            }
        }
        let identity = Identity::of(path).context("there is no such folder")?;
        let clashes =
            |claim: &&Claim| claim.identity == identity && !(output == Output::World && claim.is_input_world);
        if let Some(claim) = self.0.iter().find(clashes) {
            bail!("it would replace {}", claim.purpose);
        }
        check_name(output, path)?;
        check_contents(output, path)?;
        self.0.push(Claim { identity, purpose: format!("the output of {option}"), is_input_world: false });
        Ok(())
    }
}

fn check_name(output: Output, path: &Path) -> Result<()> {
    ensure!(
        !path.as_os_str().as_encoded_bytes().ends_with(b"-journal"),
        "a name that ends in -journal belongs to a world's crash recovery"
    );
    match output {
        Output::World | Output::WorldCopy => ensure!(
            may_be_world(path) && !has_extension(path, "gif"),
            "a world's name cannot end in .png, .toml or .gif; the usual ending is .grainfall"
        ),
        Output::Recording => {
            ensure!(has_extension(path, "toml"), "a recording is a scene file, so its name must end in .toml")
        }
        // This also protects the backups that a save has yet to make.
        Output::Picture => {
            ensure!(!has_extension(path, "grainfall"), "only a world's name can end in .grainfall")
        }
    }
    Ok(())
}

/// It opens the file, so that must be known not to be a world that this process has open.
fn check_contents(output: Output, path: &Path) -> Result<()> {
    if matches!(output, Output::World | Output::WorldCopy) || !holds_something(path) {
        return Ok(());
    }
    let mut head = Vec::new();
    File::open(path)
        .and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
        .context("cannot see what it would replace")?;
    ensure!(!is_world(&head), "it would replace a world");
    ensure!(
        output != Output::Recording || is_recording(&head),
        "it would replace a file that is not a recording"
    );
    Ok(())
}

fn is_world(head: &[u8]) -> bool {
    head.starts_with(SQLITE_MAGIC) && head.get(APPLICATION_AT..).is_some_and(|id| id.starts_with(APPLICATION))
}

/// A recording's first line is padded to a fixed width, which nobody does by hand, and its base is next.
fn is_recording(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let mut lines = head.lines();
    let is_end = |line: &str| {
        let tick = line.strip_prefix("end = ").and_then(|tick| tick.trim_end().parse::<u64>().ok());
        tick.is_some_and(|tick| line == format!("end = {tick:<20}"))
    };
    lines.next().is_some_and(is_end) && lines.next().is_some_and(|line| line.starts_with("base = "))
}
