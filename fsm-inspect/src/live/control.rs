//! Breakpoints, stepping, and what the page asks an instance to do.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use miniserde::Serialize;

use super::{halts, sinks, switches};
use crate::description::Machine;
use crate::format::frame::{Cause, Header};
use crate::format::note::{Incident, Verdict};
use crate::lock;
use crate::probe::declared;
use crate::story::{Finding, Story};

/// A page that has asked nothing for this long is taken to be closed.
const LEASE: Duration = Duration::from_secs(3);
const MOST_BREAKS: usize = 1024;
const MOST_ORDERS: usize = 64;

static CONTROL: Mutex<Control> = Mutex::new(Control {
    breaks: Vec::new(),
    orders: Vec::new(),
    stepping: None,
    halt: None,
    halted_at: None,
    last_heard: None,
});
static RELEASED: Condvar = Condvar::new();

// Copies of what `CONTROL` says, so that an ordinary call takes no lock.
static HALTED: AtomicBool = AtomicBool::new(false);
static CAN_HALT: AtomicBool = AtomicBool::new(false);
static STEPPING: AtomicU32 = AtomicU32::new(0);
/// A bit for each instance with orders, by its number modulo 64.
static ORDERED: AtomicU64 = AtomicU64::new(0);

/// The instance that the page shows, all of whose calls are reported in full.
static WATCHED: AtomicU32 = AtomicU32::new(0);

pub struct Control {
    pub breaks: Vec<Break>,
    orders: Vec<(u32, Order)>,
    /// The instance after whose next call the game halts.
    pub stepping: Option<u32>,
    pub halt: Option<Halt>,
    halted_at: Option<Instant>,
    last_heard: Option<Instant>,
}

/// Something for an instance to do before its next call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Handle the event of this number.
    Send(u16),
    /// Go to the state of this number.
    Force(u16),
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Break {
    pub machine: u16,
    /// `None` for any.
    pub instance: Option<u32>,
    pub on: BreakOn,
    /// Of the state or the row.
    pub index: u16,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum BreakOn {
    State,
    Row,
    Unhandled,
}

/// The call after which the game is waiting.
#[derive(Clone, Serialize)]
pub struct Halt {
    machine: u16,
    instance: u32,
    call: u32,
    reason: String,
}

/// Lets a page read or change the controls, and renews its lease.
pub fn for_page<T>(work: impl FnOnce(&mut Control) -> T) -> T {
    let mut control = lock(&CONTROL);
    control.forget_closed_page();
    control.last_heard = Some(Instant::now());
    let result = work(&mut control);
    control.publish();
    result
}

impl Control {
    pub fn watch(&mut self, instance: Option<u32>) {
        WATCHED.store(instance.unwrap_or(0), Relaxed);
    }

    /// False if there are too many.
    pub fn set_break(&mut self, wanted: Break, is_set: bool) -> bool {
        self.breaks.retain(|&other| other != wanted);
        let has_room = self.breaks.len() < MOST_BREAKS;
        self.breaks.extend((is_set && has_room).then_some(wanted));
        has_room
    }

    /// False if too many are waiting for that instance. Those for others may never be collected,
    /// so the oldest makes way.
    pub fn order(&mut self, instance: u32, order: Order) -> bool {
        if self.orders.len() == MOST_ORDERS {
            match self.orders.iter().position(|&(other, _)| other != instance) {
                Some(oldest) => self.orders.remove(oldest),
                None => return false,
            };
        }
        self.orders.push((instance, order));
        true
    }

    /// Those of one instance, or of all.
    pub fn cancel_orders(&mut self, instance: Option<u32>) {
        self.orders
            .retain(|order| instance.is_some_and(|one| one != order.0));
    }

    pub fn orders_for(&self, instance: u32) -> usize {
        self.orders
            .iter()
            .filter(|order| order.0 == instance)
            .count()
    }

    /// Lets the game go on: for good, or until that instance has had one more call.
    pub fn resume(&mut self, until: Option<u32>) {
        self.stepping = until;
        self.halt = None;
        if let Some(start) = self.halted_at.take() {
            halts::add(start);
        }
    }

    /// Leaves the game as if no page had been open.
    pub fn let_go(&mut self) {
        self.breaks.clear();
        self.cancel_orders(None);
        self.resume(None);
        self.watch(None);
        self.publish();
    }

    fn forget_closed_page(&mut self) {
        if self.last_heard.is_some_and(|heard| heard.elapsed() > LEASE) {
            self.let_go();
        }
    }

    fn publish(&self) {
        let bits = self.orders.iter().map(|&(instance, _)| bit(instance));
        ORDERED.store(bits.fold(0, |all, bit| all | bit), Relaxed);
        STEPPING.store(self.stepping.unwrap_or(0), Relaxed);
        CAN_HALT.store(self.stepping.is_some() || !self.breaks.is_empty(), Relaxed);
        HALTED.store(self.halt.is_some(), Relaxed);
        RELEASED.notify_all();
    }
}

fn bit(instance: u32) -> u64 {
    1 << (instance % 64)
}

#[inline(always)]
pub fn watches(instance: u32) -> bool {
    WATCHED.load(Relaxed) == instance || STEPPING.load(Relaxed) == instance
}

#[inline(always)]
pub fn is_halted() -> bool {
    HALTED.load(Relaxed)
}

/// Whether the game is running and no instance has orders.
#[inline(always)]
pub fn is_calm() -> bool {
    !is_halted() && ORDERED.load(Relaxed) == 0
}

pub fn take_order(instance: u32) -> Option<Order> {
    if ORDERED.load(Relaxed) & bit(instance) == 0 {
        return None;
    }
    let mut control = lock(&CONTROL);
    control.forget_closed_page();
    let at = control
        .orders
        .iter()
        .position(|order| order.0 == instance)?;
    let (_, order) = control.orders.remove(at);
    control.publish();
    Some(order)
}

#[inline(always)]
pub fn wait_if_halted() {
    if is_halted() {
        drop(wait_for_release());
    }
}

#[cold]
fn wait_for_release() -> MutexGuard<'static, Control> {
    let mut control = lock(&CONTROL);
    control.forget_closed_page();
    while control.halt.is_some() {
        let woken = RELEASED.wait_timeout(control, LEASE / 10);
        control = woken.unwrap_or_else(PoisonError::into_inner).0;
        control.forget_closed_page();
    }
    control
}

/// The halt that this call, which has just ended, calls for.
pub fn halt_after(machine: &Machine, header: &Header, notes: &[u8]) -> Option<Halt> {
    if !CAN_HALT.load(Relaxed) || !switches::may_be_on() {
        return None;
    }
    let mut control = lock(&CONTROL);
    control.forget_closed_page();
    // A step is of one instance, so the others' breakpoints wait.
    if control.stepping.is_some_and(|one| one != header.instance) {
        return None;
    }
    let may_apply = |point: &&Break| point.instance.is_none_or(|one| one == header.instance);
    let points: Vec<_> = control.breaks.iter().filter(may_apply).collect();
    let story = (!points.is_empty()).then(|| Story::read(notes));
    let mut stories = story
        .iter()
        .flat_map(|story| story.with_runs(header.machine));
    let hit = stories.find_map(|(number, story)| {
        let mut points = points.iter().filter(|point| point.machine == number);
        if number == header.machine {
            let begins = header.call == 1 || header.cause == Cause::Start;
            return points.find_map(|point| point.reason(machine, begins, story));
        }
        let run = points
            .clone()
            .next()
            .and_then(|_| declared::called(number))?;
        let reason = points.find_map(|point| point.reason(run, false, story))?;
        Some(format!("runs {}, which {reason}", run.name))
    });
    let stepped = control.stepping.map(|_| "had one more call".into());
    Some(Halt {
        machine: header.machine,
        instance: header.instance,
        call: header.call,
        reason: hit.or(stepped)?,
    })
}

/// Halts the game, and waits until it may go on.
#[cold]
pub fn halt(halt: Halt) {
    // Another thread's halt comes first. Meanwhile the page may clear its breakpoints, or step.
    let mut control = wait_for_release();
    if control
        .stepping
        .map_or(control.breaks.is_empty(), |one| one != halt.instance)
    {
        return;
    }
    (control.stepping, control.halt) = (None, Some(halt));
    control.halted_at = Some(Instant::now());
    control.publish();
    drop(control);
    sinks::drain();
    wait_if_halted();
}

impl Break {
    /// What the instance did, if it is what this waits for.
    fn reason(&self, machine: &Machine, begins: bool, story: &Story<'_>) -> Option<String> {
        let index = self.index;
        if self.on == BreakOn::State && begins && machine.is_active(index, story.first_leaves()) {
            return Some(format!("began in {}", machine.state(index).name));
        }
        story.steps.iter().find_map(|step| match self.on {
            BreakOn::State => step
                .enters(machine, index)
                .then(|| format!("entered {}", machine.state(index).name)),
            BreakOn::Row => step
                .findings
                .contains(&(index, Finding::Verdict(Verdict::Taken)))
                .then(|| format!("took {}", machine.row(index).text())),
            BreakOn::Unhandled => step
                .incidents
                .contains(&Incident::Unhandled)
                .then(|| format!("didn't handle {}", step.title(machine))),
        })
    }
}
