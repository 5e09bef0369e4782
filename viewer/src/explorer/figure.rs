//! How an explorer looks.

use grainfall::{Capture, CellPos};

use super::{Explorer, gear};

/// Facing right, from one column left of its box.
const BODY: [&str; 8] =
    ["  hhh  ", " hhhhL ", "  sse  ", "  sss  ", "pcccc  ", "pccacc ", "pccaac ", " bbbb  "];
const STANDING: [&str; 3] = ["  t t  ", "  t t  ", "  kkkk "];
const STRIDES: [[&str; 3]; 4] = [
    [" tt tt ", " t   t ", "kk   kk"],
    ["  ttt  ", " kt t  ", "    kk "],
    ["  tt   ", "  tt   ", "  kkk  "],
    ["  ttt  ", "  t tk ", "  kk   "],
];
const LEAPING: [&str; 3] = ["  tttt ", " kt  k ", "       "];
const TORCH: u32 = 0xf0_dc_a8;
const FLAMES: [u32; 3] = [0xff_f4_b0, 0xff_b0_30, 0xff_60_18];
const HURT: u32 = 0xff_40_30;

fn colour(sign: u8) -> Option<u32> {
    Some(match sign {
        b'h' => 0xff_d0_30,
        b'L' => 0xff_ff_f0,
        b's' | b'a' => 0xf0_b8_90,
        b'e' | b'k' => 0x28_20_24,
        b'c' => 0xe0_40_38,
        b'p' => 0xb8_c0_d0,
        b'b' => 0x60_40_28,
        b't' => 0x30_48_98,
        _ => return None,
    })
}

impl Explorer {
    pub fn draw(&self, picture: &mut Capture) {
        for bomb in &self.bombs {
            let at = CellPos::from(bomb.at);
            picture.add_sprite(
                [(0, 0), (1, 0), (-1, -1), (0, -1), (1, -1), (-1, 0), (0, -2)]
                    .map(|(dx, dy)| (at.offset(dx, dy), 0x30_30_3c)),
            );
            picture.add_sprite([(at.offset(1, -3), FLAMES[usize::from(bomb.fuse / 3 % 3)])]);
            picture.add_light(at, 0x90_50_10);
        }
        let place =
            |x: i32, y: i32| CellPos::from(self.at).offset(if self.faces_left { 5 - x } else { x - 1 }, y);
        if self.gone > 0 {
            let rise = 30 - i32::from(self.gone) / 3;
            return picture.add_sprite(
                (0..7).map(|x| (place(x + (x - 3) * rise / 10, 6 - rise * (2 + x * 5 % 3) / 4), HURT)),
            );
        }
        let legs = match self.controls.across {
            _ if self.is_swimming => STRIDES[(self.age / 10 % 2) as usize],
            _ if self.aloft > 3 => LEAPING,
            0 => STANDING,
            _ => STRIDES[(self.age / 5 % 4) as usize],
        };
        let flashes = self.unhurt < 6 && self.age / 3 % 2 == 1;
        for (y, row) in (0..).zip(BODY.into_iter().chain(legs)) {
            picture.add_sprite((0..).zip(row.bytes()).filter_map(|(x, sign)| {
                colour(sign).map(|own| (place(x, y), if flashes { HURT } else { own }))
            }));
        }
        if self.controls.aim != (0, 0) {
            picture.add_sprite((2..7).map(|cells| {
                (gear::ahead(self, cells + i32::from(self.controls.digs && self.age & 2 == 0)), 0xd0_d8_e0)
            }));
        }
        if self.is_flying {
            picture.add_sprite(
                (0..4 + self.age as i32 % 3).map(|down| (place(0, 7 + down), FLAMES[down as usize / 2])),
            );
            picture.add_light(place(0, 9), 0xd0_80_30);
        }
        if self.has_light {
            picture.add_light(place(4, 3), TORCH);
        }
    }
}
