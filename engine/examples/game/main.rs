//! Dig out enough amber, and reach the door before the blight reaches you. With `--headless` it plays itself.

mod art;
mod blight;
mod play;

use std::collections::VecDeque;

use art::Art;
use minifb::{Key, Scale, Window, WindowOptions};
use play::{Fate, Game, Input, PRICE, SIZE};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How many ticks can be rewound.
const MEMORY: usize = 600;

fn main() -> Result<()> {
    if std::env::args().any(|word| word == "--headless") { headless() } else { in_a_window() }
}

fn in_a_window() -> Result<()> {
    let (mut game, mut past) = (Game::new()?, VecDeque::new());
    let (start, mut art, (width, height)) =
        (game.snapshot(), Art::new(&game.world)?, (SIZE.0 as usize, SIZE.1 as usize));
    let mut window =
        Window::new("Blight", width, height, WindowOptions { scale: Scale::X4, ..WindowOptions::default() })?;
    window.set_target_fps(60);
    while window.is_open() && !window.is_key_down(Key::Escape) {
        let held = |key| window.is_key_down(key);
        if held(Key::Enter) {
            past.clear();
            game.restore(&start)?;
        } else if held(Key::Backspace) {
            past.pop_back().map(|moment| game.restore(&moment)).transpose()?;
        } else if game.miner.fate == Fate::Playing {
            past.drain(..past.len().saturating_sub(MEMORY));
            past.push_back(game.snapshot());
            game.tick(Input {
                across: i32::from(held(Key::Right)) - i32::from(held(Key::Left)),
                jumps: held(Key::Up),
                digs: held(Key::Space),
            })?;
        }
        window.set_title(&match game.miner.fate {
            Fate::Playing => format!(
                "Blight: {} of {PRICE} amber. Arrows move, Space digs, Backspace rewinds",
                game.miner.worth
            ),
            Fate::Won => "Blight: you got out. Enter starts again".into(),
            Fate::Lost => "Blight: it caught you. Backspace rewinds, Enter starts again".into(),
        });
        art.draw(&game)?;
        window.update_with_buffer(&art.pixels, width, height)?;
    }
    Ok(())
}

/// Along the upper gallery and back along the lower one.
fn autopilot(game: &Game) -> Input {
    let is_below = game.miner.body.min().y > 90;
    Input {
        across: if is_below { -1 } else { 1 },
        jumps: game.miner.is_blocked && game.world.tick().is_multiple_of(7),
        digs: true,
    }
}

fn play_out(game: &mut Game, mut input: impl FnMut(&Game) -> Input) -> Result<Fate> {
    while game.miner.fate == Fate::Playing && game.world.tick() < 3_000 {
        game.tick(input(game))?;
    }
    println!(
        "{:?} at tick {}, with {} amber; hash {}",
        game.miner.fate,
        game.world.tick(),
        game.miner.worth,
        game.world.hash()?
    );
    Ok(game.miner.fate)
}

fn headless() -> Result<()> {
    let mut game = Game::new()?;
    (0..100).try_for_each(|_| game.tick(autopilot(&game)))?;
    let (fork, mut inputs) = (game.snapshot(), VecDeque::new());
    let first = play_out(&mut game, |game| {
        inputs.push_back(autopilot(game));
        autopilot(game)
    })?;
    let end = (game.world.hash()?, game.miner);

    game.restore(&fork)?;
    let idle = play_out(&mut game, |_| Input::default())?;

    game.restore(&fork)?;
    play_out(&mut game, |_| inputs.pop_front().unwrap_or_default())?;
    if (first, idle) != (Fate::Won, Fate::Lost) || (game.world.hash()?, game.miner) != end {
        return Err("the game was not won, lost and won again alike".into());
    }
    Ok(())
}

#[test]
fn it_plays_itself() -> Result<()> {
    headless()
}
