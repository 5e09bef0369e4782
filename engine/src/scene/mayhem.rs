//! The benchmark with everything on: a flood, 300 bodies, a forest fire, machines, and a blast every 30 ticks up to 600.

const VALLEY: i32 = 900;
const PLATEAU: i32 = 740;

#[derive(Default)]
struct Text(String);

impl Text {
    fn edit(&mut self, tool: &str, fields: &str) {
        self.0 += &format!("{{ tool = '{tool}', {fields} }},\n");
    }

    fn rect(&mut self, (x, y): (i32, i32), (width, height): (i32, i32), material: &str, more: &str) {
        let (right, bottom) = (x + width - 1, y + height - 1);
        self.edit(
            "rect",
            &format!("from = [{x}, {y}], to = [{right}, {bottom}], material = '{material}'{more}"),
        );
    }

    fn disc(&mut self, (x, y): (i32, i32), radius: i32, material: &str) {
        self.edit(
            "circle",
            &format!("at = [{x}, {y}], radius = {radius}, material = '{material}', replace = 'air'"),
        );
    }

    fn land(&mut self) {
        self.rect((0, VALLEY + 24), (2048, 100), "stone", "");
        self.rect((0, VALLEY), (1200, 24), "sand", "");
        self.rect((1200, PLATEAU), (848, VALLEY + 24 - PLATEAU), "stone", "");
        self.rect((1216, PLATEAU), (832, 30), "dirt", "");
        self.rect((1216, PLATEAU - 4), (832, 4), "grass", "");
        self.disc((900, VALLEY + 30), 80, "stone");
        self.rect((0, 560), (400, VALLEY - 560), "water", "");
    }

    fn forest(&mut self) {
        for tree in 0..20 {
            let (x, height) = (1250 + 40 * tree, 60 + tree * 37 % 50);
            self.rect((x - 2, PLATEAU - height), (5, height + 8), "wood", "");
            for (dx, dy, radius) in [(0, -6, 24), (-14, 10, 15), (14, 8, 15)] {
                self.disc((x + dx, PLATEAU - height + dy), radius, "leaves");
            }
            if tree % 6 == 1 {
                self.edit("heat", &format!("at = [{x}, {}], radius = 12, degrees = 600", PLATEAU - height));
            }
        }
    }

    fn machines(&mut self) {
        for y in [120, 220, 320] {
            self.rect((1300, y), (200, 4), "conveyor", "");
            self.rect((1294, y), (6, 6), "dynamo", "");
            self.rect((1310, y - 20), (150, 20), "gravel", ", chance = 0.5");
            self.rect((1620, y), (6, 30), "fan", "");
            self.rect((1612, y + 10), (8, 8), "dynamo", "");
            self.rect((1703, y + 1), (250, 1), "copper", "");
            self.rect((1700, y), (3, 3), "clock", ", setting = 4");
            (1..=20).for_each(|gate| self.rect((1700 + 12 * gate, y), (3, 3), "not gate", ""));
            self.rect((1953, y - 4), (10, 10), "lamp", "");
        }
    }
}

pub(super) fn text() -> String {
    let mut text = Text::default();
    text.land();
    text.forest();
    text.machines();
    for body in 0..300 {
        let at = (460 + body % 25 * 28 + body / 25 % 2 * 9, 60 + body / 25 * 50 + body * 7 % 19);
        text.rect(
            at,
            (10 + body % 7, 9 + body % 5),
            ["wood", "brick", "wood", "iron"][body as usize % 4],
            ", loose = true",
        );
    }
    for blast in 1..=20 {
        let (x, y) = if blast % 2 == 0 {
            (1260 + blast * 311 % 740, PLATEAU + 6)
        } else {
            (480 + blast * 197 % 680, VALLEY)
        };
        text.edit("blast", &format!("tick = {}, at = [{x}, {y}], radius = 36", 30 * blast));
    }
    format!("size = [2048, 1024]\nedit = [\n{}]", text.0)
}
