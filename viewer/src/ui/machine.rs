//! The controls of the machine in hand.

use egui::{Align2, Context, Label, Rect, Slider, vec2};
use egui_phosphor::regular as icon;
use grainfall::{Dial, Facing};

use super::widgets::{ICON, caption, icon_button, panel};
use crate::{
    app::{
        App,
        machines::{reading, word},
    },
    base::text::capitalised,
};

const WIDTH: f32 = 170.0;
const ARROWS: [(Facing, &str); 4] = [
    (Facing::Left, icon::ARROW_LEFT),
    (Facing::Up, icon::ARROW_UP),
    (Facing::Down, icon::ARROW_DOWN),
    (Facing::Right, icon::ARROW_RIGHT),
];

/// Returns where it is, if there is such a machine.
pub fn show(context: &Context, app: &mut App, room: Rect) -> Option<Rect> {
    let controls = app.controls()?;
    Some(panel(context, "machine", Align2::RIGHT_TOP, room.right_top(), |ui| {
        ui.set_width(WIDTH);
        let name = app.world.materials()[controls.material].name();
        caption(ui, &format!("{} {name}", if controls.at.is_some() { "This" } else { "New" }));
        if let Some(own) = controls.facing {
            ui.horizontal(|ui| {
                for (facing, icon) in ARROWS {
                    let name = format!("Face {}", word(facing));
                    if icon_button(ui, icon, &name, facing == own)
                        .on_hover_text(name + ". T turns it.")
                        .clicked()
                    {
                        app.set_facing(facing);
                    }
                }
            });
        }
        let Some((dial, own)) = controls.dial else { return };
        let mut number = own;
        ui.add(Label::new(capitalised(&reading(dial, own))).truncate());
        ui.horizontal(|ui| {
            number = number.saturating_sub(icon_button(ui, icon::MINUS, "Less", false).clicked().into());
            ui.spacing_mut().slider_width = WIDTH - 2.0 * (ICON + ui.spacing().item_spacing.x);
            ui.add_sized(
                vec2(ui.spacing().slider_width, ICON),
                Slider::new(&mut number, 0..=Dial::MAX).show_value(false),
            );
            number = Dial::MAX.min(number + u8::from(icon_button(ui, icon::PLUS, "More", false).clicked()));
        });
        if number != own {
            app.set_number(number);
        }
    }))
}
