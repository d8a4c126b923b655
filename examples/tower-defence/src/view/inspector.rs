//! The panel that shows one machine live. All that it knows of the machine's shape comes from `GRAPH`.

use std::fmt::Display;

use fsm_runtime::graph::{Edge, Effect, Entry, Graph};
use macroquad::prelude::*;
use tower_defence::cannon::Cannon;
use tower_defence::creep::Creep;
use tower_defence::log::Log;
use tower_defence::scene::{Game, Scene};
use tower_defence::world::Selection;

use super::paint::*;
use super::{diagram, field};

const AREA: Rect = Rect::new(field::AREA.w, 0.0, SCREEN.x - field::AREA.w, SCREEN.y);
const LEFT: f32 = AREA.x + 22.0;
const RIGHT: f32 = SCREEN.x - 22.0;
const LINE: f32 = 20.0;

/// A machine of any type, at one moment.
pub struct Live<'a, Id: 'static> {
    pub graph: Graph<Id>,
    pub active: Id,
    pub elapsed: f32,
    pub log: &'a Log<Id>,
    /// The time now, on the log's clock.
    pub clock: f32,
}

/// Shows the selected unit, or else the scenes.
pub fn draw(painter: &Painter, game: &Game) {
    fill(AREA, PANEL);
    let world = game.world();
    match world.selection {
        Some(Selection::Tower(cell)) if let Some(tower) = world.tower(cell) => Live {
            graph: Cannon::GRAPH,
            active: tower.machine.id(),
            elapsed: tower.machine.elapsed(),
            log: &tower.gun.log,
            clock: world.clock,
        }
        .draw(painter, "Cannon"),
        Some(Selection::Enemy(tag)) if let Some(enemy) = world.enemy(tag) => Live {
            graph: Creep::GRAPH,
            active: enemy.machine.id(),
            elapsed: enemy.machine.elapsed(),
            log: &enemy.body.log,
            clock: world.clock,
        }
        .draw(painter, "Creep"),
        _ => Live {
            graph: Scene::GRAPH,
            active: game.scene.id(),
            elapsed: game.scene.elapsed(),
            log: &game.stage.log,
            clock: game.stage.clock,
        }
        .draw(painter, "Scene"),
    }
}

impl<Id: Copy + PartialEq + Display> Live<'_, Id> {
    fn draw(&self, painter: &Painter, name: &str) {
        painter.text(name, vec2(LEFT, 28.0), Style(Face::Bold, 20.0, CHALK));
        let origin = format!("{name}::GRAPH");
        painter.right_aligned(&origin, vec2(RIGHT, 29.0), Style(Face::Code, 13.0, MIST));
        diagram::draw(painter, self, vec2(AREA.center().x, 64.0));
        self.draw_rows(painter, 442.0);
        self.draw_log(painter, 596.0);
    }

    fn draw_rows(&self, painter: &Painter, top: f32) {
        let lines = section(painter, &format!("Rows that apply in {}", self.active), top);
        for (edge, y) in self.graph.edges_from(self.active).zip(lines) {
            let style = Style(Face::Code, 12.0, CHALK);
            painter.text(&condition(edge), vec2(LEFT, y), style);
            painter.right_aligned(
                &outcome(edge),
                vec2(RIGHT, y),
                Style(Face::Code, 12.0, AMBER),
            );
        }
    }

    fn draw_log(&self, painter: &Painter, top: f32) {
        let lines = section(painter, "Last transitions", top);
        for (transition, y) in self.log.newest_first().zip(lines) {
            let age = self.clock - transition.time;
            let style = Style(Face::Plain, 13.0, mix(AQUA, MIST, age / diagram::GLOW_TIME));
            let change = format!("{} → {}", transition.from, transition.to);
            painter.text(&change, vec2(LEFT, y), style);
            painter.right_aligned(&format!("{age:.1} s ago"), vec2(RIGHT, y), style);
        }
    }
}

/// Draws a heading, and returns the heights of the lines below it.
fn section(painter: &Painter, heading: &str, y: f32) -> impl Iterator<Item = f32> + use<> {
    let end = painter.text(heading, vec2(LEFT, y), Style(Face::Bold, 12.0, MIST));
    line(end + vec2(10.0, 0.5), vec2(RIGHT, y + 0.5), 1.0, SLATE);
    (1..u8::MAX).map(move |row| y + 3.0 + LINE * f32::from(row))
}

fn condition<Id: Copy>(edge: &Edge<Id>) -> String {
    let guard = edge.guard().map(|guard| format!(" if {guard}"));
    let text = format!("{}{}", edge.trigger(), guard.unwrap_or_default());
    text.trim_start().to_owned()
}

fn outcome<Id: Copy + Display>(edge: &Edge<Id>) -> String {
    match (edge.effect(), edge.target()) {
        (Effect::Goto(Entry::History(id)), _) => format!("history({id})"),
        (Effect::Push(_), Some(id)) => format!("push({id})"),
        (Effect::Reset(_), Some(id)) => format!("reset({id})"),
        (_, Some(id)) => id.to_string(),
        (Effect::Pop, None) => "pop".to_owned(),
        (_, None) => "stay".to_owned(),
    }
}
