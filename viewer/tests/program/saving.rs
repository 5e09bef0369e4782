//! Saving under signals, kills and failing disks.

use std::{
    os::unix::{fs::MetadataExt, fs::PermissionsExt, process::CommandExt},
    time::Duration,
};

use crate::{Desk, PROGRAM, Running, refusal, wait_for};

/// Starts to run the world on, and waits until it has written to its file.
fn resumed(desk: &Desk) -> Running {
    let before = desk.read("w.grainfall");
    let running =
        desk.start("run w.grainfall --ticks 99999999 --save w.grainfall --checkpoint 1 --threads 1");
    wait_for("a checkpoint", || desk.read("w.grainfall") != before);
    running
}

#[test]
fn after_any_kill_the_file_is_one_whole_tick() {
    let desk = Desk::new();
    let totals = desk.json("run mix-500 --ticks 0 --save w.grainfall")["totals"].clone();
    for round in 0..12 {
        let running = resumed(&desk);
        std::thread::sleep(Duration::from_millis(round * 7));
        drop(running);
        assert_eq!(desk.json("run w.grainfall --ticks 0")["totals"], totals);
    }
    let last = desk.json("run w.grainfall --ticks 0");
    assert!(last["tick"] != 0);
    assert_eq!(desk.json(&format!("run mix-500 --ticks {}", last["tick"]))["hash"], last["hash"]);
}

#[test]
fn a_second_process_is_refused_and_sigterm_saves() {
    let desk = Desk::new();
    desk.json("run waterfall --ticks 0 --save w.grainfall");
    let mut running = resumed(&desk);
    desk.refuses("run dam-64 --save w.grainfall", "in use by another process");
    running.signal("TERM");
    running.succeeds();
    assert!(desk.json("run w.grainfall --ticks 0")["tick"] != 0);
}

#[test]
fn a_full_disk_warns_goes_on_and_keeps_the_last_checkpoint() {
    let desk = Desk::new();
    desk.write("s.toml", "size = [900, 900]\n[[edit]]\ntick = 5\ntool = 'circle'\nat = [450, 450]\nradius = 600\nmaterial = 'sand'\nchance = 0.5");
    desk.json("run s.toml --ticks 1 --save w.grainfall");
    // A limit on the size of files makes writes fail as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 128; \
                  exec \"$0\" run w.grainfall --ticks 9999999999 --save w.grainfall --checkpoint 10 2>log";
    desk.write("log", "");
    let log = || String::from_utf8(desk.read("log")).unwrap();
    let mut running = Running(desk.launcher("sh").args(["-c", script, PROGRAM]).spawn().unwrap());
    wait_for("a warning", || log().contains("warning: not saved"));
    running.signal("TERM");
    assert_eq!(running.0.wait().unwrap().code(), Some(1));
    assert!(log().contains("stopped by SIGTERM") && log().contains("full"), "{}", log());
    assert_eq!(desk.json("run w.grainfall --ticks 0")["tick"], 1);
}

#[test]
fn a_read_only_folder_is_named() {
    let desk = Desk::new();
    let set_mode = |name: &str, mode| {
        std::fs::set_permissions(desk.path(name), PermissionsExt::from_mode(mode)).unwrap()
    };
    std::fs::create_dir(desk.path("locked")).unwrap();
    set_mode("locked", 0o555);
    let mut command = desk.launcher(PROGRAM);
    // Root may write anywhere, so it runs a copy as another user.
    if std::fs::metadata(desk.path("")).unwrap().uid() == 0 {
        set_mode("", 0o755);
        assert!(desk.launcher("cp").args([PROGRAM, "copy"]).status().unwrap().success());
        command = desk.launcher("./copy");
        command.uid(65_534);
    }
    refusal(command.args(["run", "dam-64", "--save", "locked/w.grainfall"]), "read-only");
}
