//! Everything on the field, and the rules between its parts.

use std::collections::VecDeque;

use glam::{IVec2, Vec2};

use crate::cannon::{Post, Shell, Tower};
use crate::creep::{CreepEvent, CreepStateId, Enemy, Tag};
use crate::map;
use crate::wave::{self, Breed};

pub const LIVES: u32 = 10;
pub const BLAST_RADIUS: f32 = 0.8;
pub const IMPACT_TIME: f32 = 0.35;
const SHELL_SPEED: f32 = 8.0;
const SHELL_DAMAGE: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    Tower(IVec2),
    Enemy(Tag),
}

/// Where a shell has just landed.
#[derive(Clone, Debug, PartialEq)]
pub struct Impact {
    pub position: Vec2,
    pub is_blast: bool,
    pub time: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct World {
    /// Seconds of play.
    pub clock: f32,
    pub gold: u32,
    pub lives: u32,
    /// How many waves have started.
    pub wave: u32,
    pub towers: Vec<Tower>,
    pub enemies: Vec<Enemy>,
    pub shells: Vec<Shell>,
    pub impacts: Vec<Impact>,
    pub selection: Option<Selection>,
    to_come: VecDeque<Breed>,
    spawned: u32,
}

impl Default for World {
    fn default() -> Self {
        Self {
            clock: 0.0,
            gold: 100,
            lives: LIVES,
            wave: 0,
            towers: Vec::new(),
            enemies: Vec::new(),
            shells: Vec::new(),
            impacts: Vec::new(),
            selection: None,
            to_come: VecDeque::new(),
            spawned: 0,
        }
    }
}

impl World {
    /// What the next cannon costs.
    pub fn price(&self) -> u32 {
        40 + 10 * self.towers.len() as u32
    }

    pub fn tower(&self, cell: IVec2) -> Option<&Tower> {
        self.towers.iter().find(|tower| tower.gun.cell == cell)
    }

    pub fn enemy(&self, tag: Tag) -> Option<&Enemy> {
        self.enemies.iter().find(|enemy| enemy.tag == tag)
    }

    pub fn unit_at(&self, point: Vec2) -> Option<Selection> {
        let cell = map::cell_at(point);
        if self.tower(cell).is_some() {
            return Some(Selection::Tower(cell));
        }
        let gap = |enemy: &Enemy| enemy.body.position().distance(point);
        let near = self.enemies.iter().filter(|enemy| gap(enemy) < 0.65);
        let nearest = near.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        Some(Selection::Enemy(nearest.tag))
    }

    pub fn select(&mut self, point: Vec2) {
        self.selection = self.unit_at(point);
    }

    /// Selects the unit at `point`, or else builds a cannon there if the ground and the gold allow.
    pub fn select_or_build(&mut self, point: Vec2) {
        self.select(point);
        let cell = map::cell_at(point);
        if self.selection.is_none() && map::is_grass(cell) && self.gold >= self.price() {
            self.gold -= self.price();
            self.towers.push(Tower::new(cell));
            self.selection = Some(Selection::Tower(cell));
        }
    }

    pub fn start_wave(&mut self) {
        self.wave += 1;
        self.to_come.extend(wave::line_up(self.wave));
    }

    pub fn spawn(&mut self) {
        if let Some(breed) = self.to_come.pop_front() {
            self.spawned += 1;
            let (tag, health) = (Tag(self.spawned), breed.health(self.wave));
            self.enemies
                .push(Enemy::new(tag, breed, health, self.clock));
        }
    }

    pub fn all_have_come(&self) -> bool {
        self.to_come.is_empty()
    }

    pub fn step(&mut self, dt: f32) {
        self.clock += dt;
        for enemy in &mut self.enemies {
            enemy.tick(dt);
        }
        for tower in &mut self.towers {
            let mut post = Post {
                gun: &mut tower.gun,
                enemies: &self.enemies,
                shells: &mut self.shells,
                clock: self.clock,
            };
            tower.machine.tick(dt, &mut post);
        }
        self.move_shells(dt);
        self.clear_away();
    }

    fn move_shells(&mut self, dt: f32) {
        for mut shell in std::mem::take(&mut self.shells) {
            if let Some(enemy) = self.enemy(shell.target) {
                shell.destination = enemy.body.position();
            }
            let offset = shell.destination - shell.position;
            if offset.length() > SHELL_SPEED * dt {
                shell.position += offset.normalize() * SHELL_SPEED * dt;
                self.shells.push(shell);
            } else {
                self.land(&shell);
            }
        }
    }

    fn land(&mut self, shell: &Shell) {
        for enemy in &mut self.enemies {
            let is_near = enemy.body.position().distance(shell.destination) <= BLAST_RADIUS;
            let is_blasted = shell.is_explosive && is_near;
            if is_blasted || enemy.tag == shell.target {
                enemy.send(CreepEvent::Hit(SHELL_DAMAGE));
            }
            if is_blasted {
                enemy.send(CreepEvent::Blast);
            }
        }
        self.impacts.push(Impact {
            position: shell.destination,
            is_blast: shell.is_explosive,
            time: self.clock,
        });
    }

    fn clear_away(&mut self) {
        self.impacts.retain(|it| self.clock - it.time < IMPACT_TIME);
        self.enemies.retain(|enemy| {
            if enemy.machine.is(CreepStateId::Dead) {
                self.gold += enemy.body.breed.bounty();
            } else if enemy.machine.is(CreepStateId::Arrived) {
                self.lives = self.lives.saturating_sub(1);
            } else {
                return true;
            }
            self.selection
                .take_if(|it| *it == Selection::Enemy(enemy.tag));
            false
        });
    }
}
