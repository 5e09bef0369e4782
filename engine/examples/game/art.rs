//! The game's own pictures, and the order in which they and the world's layers are drawn.

use grainfall::{Camera, CellPos, Image, Layer, Look, Renderer, Result, Rgb, World, Zoom};

use crate::play::{Game, PRICE, SIZE, door};

const INKS: [(u8, Rgb); 11] = [
    (b'a', Rgb(96, 92, 128)),
    (b'b', Rgb(74, 70, 104)),
    (b'c', Rgb(44, 42, 66)),
    (b'm', Rgb(170, 118, 82)),
    (b'n', Rgb(134, 88, 62)),
    (b'w', Rgb(196, 140, 64)),
    (b'i', Rgb(60, 60, 68)),
    (b'y', Rgb(255, 214, 64)),
    (b's', Rgb(250, 200, 160)),
    (b'r', Rgb(220, 60, 60)),
    (b'u', Rgb(50, 80, 170)),
];

/// From rows of inks with spaces between them. A dot is clear.
fn picture(rows: &str) -> Result<Image> {
    let ink = |sign| {
        INKS.iter()
            .find(|it| it.0 == sign)
            .map_or([0; 4], |&(_, Rgb(red, green, blue))| [red, green, blue, 255])
    };
    let (rgba, height) =
        (Vec::from_iter(rows.split(' ').flat_map(str::bytes).flat_map(ink)), rows.split(' ').count() as u32);
    Image::new(rgba.len() as u32 / 4 / height, height, &rgba)
}

pub fn barrel() -> Result<Image> {
    picture(".wwnwwnww. iiiiiiiiii wwwnwwnwww wwwnwwnwww wwwnwwnwww wwwnwwnwww iiiiiiiiii .wwnwwnww.")
}

pub struct Art {
    /// Light, ground and fluids.
    layers: [Renderer; 3],
    miner: Image,
    pub pixels: Vec<u32>,
}

impl Art {
    pub fn new(world: &World) -> Result<Self> {
        let mut layers = [Layer::Light, Layer::Ground, Layer::Fluids].map(Renderer::of);
        let bricks = picture("aaaaaaac abbbbbbc abbbbbbc cccccccc aaacaaaa bbbcabbb bbbcabbb cccccccc")?;
        layers[1].set_texture(world.materials().id("bedrock")?, Some(&bricks));
        layers[1].set_texture(world.materials().id("marl")?, Some(&picture("mmmnnm mmmmmm nmmmmn mmnmmm")?));
        let miner = picture(".yyy. yyyyy .ssi. .sss. rrrrr srrrs .uuu. .u.u. .u.u. .i.ii")?;
        Ok(Self { layers, miner, pixels: vec![0; (SIZE.0 * SIZE.1) as usize] })
    }

    pub fn draw(&mut self, game: &Game) -> Result<()> {
        let (miner, body) = (game.miner, game.miner.body);
        let mut capture = game.world.capture(&Camera::showing(game.world.bounds(), Zoom::ONE), Look::Natural);
        capture.add_light(body.centre(), 0xff_e8_b0);
        self.layers.iter_mut().try_for_each(|layer| layer.draw_capture(&capture).map(drop))?;

        let sprite = |pos: CellPos| {
            let x = if miner.facing < 0 { body.max().x - pos.x } else { pos.x - body.min().x };
            self.miner.get(x.try_into().ok()?, (pos.y - body.min().y).try_into().ok()?)
        };
        for (index, (pixel, pos)) in self.pixels.iter_mut().zip(game.world.bounds().cells()).enumerate() {
            let [light, ground, fluids] =
                self.layers.each_ref().map(|layer| layer.rgba().as_chunks().0[index]);
            let behind = over(ground, lit(backdrop(pos, miner.worth >= PRICE), light));
            *pixel = over(fluids, sprite(pos).map_or(behind, |colour| lit(colour, light))).pixel();
        }
        Ok(())
    }
}

fn backdrop(pos: CellPos, is_open: bool) -> Rgb {
    let shade = (pos.y / 6 + (pos.x / 20 + pos.y / 16) % 2 * 5) as u8;
    match door().contains(pos) {
        true if is_open => Rgb(255, 250, 200),
        true if pos.x % 3 == 0 || pos.y % 7 == 0 => Rgb(200, 170, 70),
        _ => Rgb(16 + shade / 2, 22 + shade, 34 + shade),
    }
}

fn scaled(value: u8, share: u8) -> u8 {
    (u16::from(value) * u16::from(share) / 255) as u8
}

fn lit(Rgb(red, green, blue): Rgb, light: [u8; 4]) -> Rgb {
    Rgb(scaled(red, light[0]), scaled(green, light[1]), scaled(blue, light[2]))
}

fn over([red, green, blue, alpha]: [u8; 4], under: Rgb) -> Rgb {
    let under = lit(under, [!alpha; 4]);
    Rgb(red + under.0, green + under.1, blue + under.2)
}
