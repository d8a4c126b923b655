//! The palette, text, and the shapes that macroquad lacks.

use std::f32::consts::FRAC_PI_2;

use macroquad::prelude::*;

/// Everything is drawn at this size, then scaled to the window.
pub const SCREEN: Vec2 = vec2(1280.0, 720.0);

pub const NIGHT: Color = Color::from_hex(0x12161f);
pub const PANEL: Color = Color::from_hex(0x1a202c);
pub const SLATE: Color = Color::from_hex(0x2c3547);
pub const STEEL: Color = Color::from_hex(0x56627a);
pub const MIST: Color = Color::from_hex(0x98a4ba);
pub const CHALK: Color = Color::from_hex(0xedf1f7);
pub const AMBER: Color = Color::from_hex(0xffc94d);
pub const CORAL: Color = Color::from_hex(0xff6b5e);
pub const AQUA: Color = Color::from_hex(0x5fd4e8);
pub const FLAME: Color = Color::from_hex(0xff9433);
pub const WATER: Color = Color::from_hex(0x4aa3cf);
pub const SHADOW: Color = Color::new(0.02, 0.08, 0.08, 0.3);

#[derive(Clone, Copy)]
pub enum Face {
    Plain,
    Bold,
    Code,
}

#[derive(Clone, Copy)]
pub struct Style(pub Face, pub f32, pub Color);

pub struct Painter {
    fonts: [Font; 3],
    camera: Camera2D,
    /// The window's units to one of ours.
    scale: f32,
}

impl Painter {
    pub fn new() -> Self {
        let files = [
            dejavu::sans::regular(),
            dejavu::sans::bold(),
            dejavu::sans_mono::regular(),
        ];
        Self {
            fonts: files.map(|file| load_ttf_font_from_bytes(file).expect("a built-in font")),
            camera: Camera2D::default(),
            scale: 1.0,
        }
    }

    /// Centres the picture in the window, as large as it fits.
    pub fn fit_window(&mut self) {
        let window = vec2(screen_width(), screen_height()).max(Vec2::ONE);
        self.scale = (window / SCREEN).min_element();
        self.camera.target = SCREEN / 2.0;
        self.camera.zoom = 2.0 * self.scale / window;
        set_camera(&self.camera);
    }

    pub fn pointer(&self) -> Vec2 {
        self.camera.screen_to_world(mouse_position().into())
    }

    /// Writes from `left`, which is level with the middle of a capital letter. Returns where the text ends.
    pub fn text(&self, text: &str, left: Vec2, style: Style) -> Vec2 {
        let baseline = (left + vec2(0.0, style.1 * 0.36)).round();
        let size = draw_text_ex(text, baseline.x, baseline.y, self.params(style));
        left + vec2(size.width, 0.0)
    }

    pub fn centred(&self, text: &str, centre: Vec2, style: Style) {
        self.text(
            text,
            centre - vec2(self.width(text, style) / 2.0, 0.0),
            style,
        );
    }

    pub fn right_aligned(&self, text: &str, right: Vec2, style: Style) {
        self.text(text, right - vec2(self.width(text, style), 0.0), style);
    }

    pub fn width(&self, text: &str, style: Style) -> f32 {
        let params = self.params(style);
        measure_text(text, params.font, params.font_size, params.font_scale).width
    }

    /// Glyphs are made for the window's own resolution, to stay sharp.
    fn params(&self, Style(face, size, color): Style) -> TextParams<'_> {
        let pixels = (size * self.scale.ceil()).round();
        TextParams {
            font: Some(&self.fonts[face as usize]),
            font_size: pixels as u16,
            font_scale: size / pixels,
            color,
            ..TextParams::default()
        }
    }
}

pub fn mix(from: Color, to: Color, amount: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), amount.clamp(0.0, 1.0)))
}

pub fn disc(centre: Vec2, radius: f32, colour: Color) {
    let sides = (radius * 0.6 + 14.0).min(72.0) as u8;
    draw_poly(centre.x, centre.y, sides, radius, 0.0, colour);
}

/// The first `part` of a ring, clockwise from the top.
pub fn ring(centre: Vec2, radius: f32, thickness: f32, part: f32, colour: Color) {
    draw_arc(
        centre.x,
        centre.y,
        72,
        radius,
        -90.0,
        thickness,
        360.0 * part,
        colour,
    );
}

pub fn line(from: Vec2, to: Vec2, thickness: f32, colour: Color) {
    draw_line(from.x, from.y, to.x, to.y, thickness, colour);
}

pub fn fill(area: Rect, colour: Color) {
    draw_rectangle(area.x, area.y, area.w, area.h, colour);
}

pub fn around(centre: Vec2, size: Vec2) -> Rect {
    Rect::new(
        centre.x - size.x / 2.0,
        centre.y - size.y / 2.0,
        size.x,
        size.y,
    )
}

pub fn grow(area: Rect, by: f32) -> Rect {
    around(area.center(), area.size() + 2.0 * by)
}

/// The points of a quarter circle, clockwise from the angle of `quarter` right angles.
fn corner(centre: Vec2, radius: f32, quarter: u8) -> impl Iterator<Item = Vec2> {
    (0..=6u8).map(move |step| {
        let angle = (f32::from(quarter) + f32::from(step) / 6.0) * FRAC_PI_2;
        centre + Vec2::from_angle(angle) * radius
    })
}

/// One fan of triangles, so that a translucent colour is even.
pub fn rounded(area: Rect, radius: f32, colour: Color) {
    let inner = grow(area, -radius);
    let centres = [
        vec2(inner.right(), inner.bottom()),
        vec2(inner.left(), inner.bottom()),
        vec2(inner.left(), inner.top()),
        vec2(inner.right(), inner.top()),
    ];
    let corners = centres.into_iter().zip(0..);
    let outline: Vec<_> = corners
        .flat_map(|(centre, quarter)| corner(centre, radius, quarter))
        .collect();
    for (&a, &b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        draw_triangle(area.center(), a, b, colour);
    }
}

pub fn bordered(area: Rect, radius: f32, inside: Color, border: Color) {
    rounded(area, radius, border);
    rounded(grow(area, -1.5), radius - 1.5, inside);
}
