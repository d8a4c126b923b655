//! The panel that shows one machine live. All that it knows of the machine's shape comes from `GRAPH`.

use std::fmt::Display;

use fsm_runtime::graph::{Edge, Effect, Entry, Trigger};
use fsm_runtime::prelude::*;
use macroquad::prelude::*;
use tower_defence::log::Log;
use tower_defence::scene::Game;
use tower_defence::world::Selection;

use super::paint::*;
use super::{diagram, field};

const AREA: Rect = Rect::new(field::AREA.w, 0.0, SCREEN.x - field::AREA.w, SCREEN.y);
const LEFT: f32 = AREA.x + 22.0;
const RIGHT: f32 = SCREEN.x - 22.0;
const LINE: f32 = 18.0;

/// A machine of any type, at one moment.
pub struct Live<'a, M: StateMachine> {
    pub machine: &'a M,
    pub log: &'a Log<M::Id>,
    /// The time now, on the log's clock.
    pub clock: f32,
}

/// Shows the selected unit, or else the scenes.
pub fn draw(painter: &Painter, game: &Game) {
    fill(AREA, PANEL);
    let world = game.world();
    match world.selection {
        Some(Selection::Tower(cell)) if let Some(tower) = world.tower(cell) => Live {
            machine: &tower.machine,
            log: &tower.gun.log,
            clock: world.clock,
        }
        .draw(painter, "Cannon"),
        Some(Selection::Enemy(tag)) if let Some(enemy) = world.enemy(tag) => Live {
            machine: &enemy.machine,
            log: &enemy.body.log,
            clock: world.clock,
        }
        .draw(painter, "Creep"),
        _ => Live {
            machine: &game.scene,
            log: &game.stage.log,
            clock: game.stage.clock,
        }
        .draw(painter, "Scene"),
    }
}

impl<M: StateMachine<Time = f32>> Live<'_, M> {
    /// One for each active region.
    pub fn leaves(&self) -> impl Iterator<Item = M::Id> {
        let is_leaf = |&id: &M::Id| {
            self.machine
                .active()
                .all(|it| M::GRAPH.parent(it) != Some(id))
        };
        self.machine.active().filter(is_leaf)
    }

    /// The edges that apply in any of the leaves, in the order in which they are tried.
    pub fn open_edges(&self) -> impl Iterator<Item = &'static Edge<M::Id>> {
        let applies = |edge: &&Edge<M::Id>| {
            let mut open = self.leaves().flat_map(|leaf| M::GRAPH.edges_from(leaf));
            open.any(|it| it == *edge)
        };
        M::GRAPH.edges().iter().filter(applies)
    }

    fn draw(&self, painter: &Painter, name: &str) {
        painter.text(name, vec2(LEFT, 28.0), Style(Face::Bold, 20.0, CHALK));
        let origin = format!("{name}::GRAPH");
        painter.right_aligned(&origin, vec2(RIGHT, 29.0), Style(Face::Code, 13.0, MIST));
        diagram::draw(painter, self, vec2(AREA.center().x, 64.0));
        self.draw_rows(painter, 442.0);
        self.draw_log(painter, 612.0);
    }

    fn draw_rows(&self, painter: &Painter, top: f32) {
        let leaves: Vec<_> = self.leaves().map(|leaf| leaf.to_string()).collect();
        let heading = format!("Rows that apply in {}", leaves.join(" & "));
        for (edge, y) in self.open_edges().zip(section(painter, &heading, top)) {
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
    let (trigger, guard) = (edge.trigger(), guard.unwrap_or_default());
    let text = match trigger {
        Trigger::For(_) => format!("{guard} {trigger}"),
        _ => format!("{trigger}{guard}"),
    };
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
