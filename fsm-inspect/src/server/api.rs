//! The page's questions and commands.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use miniserde::{Serialize, json};

use super::http::{Request, Response};
use crate::coverage::{Coverage, Report};
use crate::description::Machine;
use crate::layout::Chart;
use crate::live::control::{self, Break, BreakOn, Control, Halt, Order};
use crate::live::{halts, pace};
use crate::store::history::History;
use crate::store::{Instance, InstanceKey, Store};
use crate::view::moment::{Moment, moment};
use crate::view::timeline::{Timeline, timeline};
use crate::view::{self, Crowd, Filter, Member, Overview};
use crate::why::short;
use crate::{lock, recording};

const MOST_LISTED: usize = 100;
const MOST_CALLS_AT_ONCE: usize = 200;
const MOST_CHARTS: usize = 256;
/// The server paces the page, because a browser slows the timers of a tab that is out of sight.
const PAUSE_BETWEEN_VIEWS: Duration = Duration::from_millis(100);

pub struct Api {
    store: Arc<Mutex<Store>>,
    /// The recording of each process.
    files: Vec<PathBuf>,
    /// As JSON.
    charts: Mutex<HashMap<ChartKey, Arc<OnceLock<String>>>>,
}

/// A machine's number, and its folded parents.
type ChartKey = (u16, Vec<u16>);

/// All that the page shows, but for the chart, which never changes.
#[derive(Serialize)]
struct View {
    overview: Overview,
    crowd: Option<Crowd>,
    member: Option<Member>,
    timeline: Option<Timeline>,
    moment: Option<Moment>,
    coverage: Option<Report>,
    /// `None` unless the game is running.
    controls: Option<Controls>,
}

#[derive(Serialize)]
struct Controls {
    breaks: Vec<Break>,
    halt: Option<Halt>,
    /// How many orders are waiting for the instance's next call.
    orders: usize,
    /// The instance after whose next call the game will halt.
    stepping: Option<u32>,
    silent_millis: u32,
    /// How far the calls that have been stored lag behind the game.
    behind_millis: u32,
    /// Why the chosen state can't be forced on the instance.
    bars_force: Option<String>,
    /// How long the last halt was that was taken off a `dt`, if it has just been.
    taken_off: Option<String>,
}

impl Api {
    pub fn new(store: Arc<Mutex<Store>>, files: Vec<PathBuf>) -> Self {
        Self {
            store,
            files,
            charts: Mutex::default(),
        }
    }

    pub fn answer(&self, route: &str, request: &Request) -> Result<String, Response> {
        match (request.is_post, route) {
            (false, "view") => self.view(request),
            (false, "chart") => self.chart(request.required("machine")?, request.list("folded")?),
            (false, "calls") => self.calls(request),
            (true, "break" | "send" | "force" | "step" | "go" | "cancel") if self.is_live() => {
                self.command(route, request).map(|()| "null".into())
            }
            _ => Err(Response::refusal("404 Not Found", "There is no such page.")),
        }
    }

    fn is_live(&self) -> bool {
        lock(&self.store).is_live
    }

    fn machine(&self, number: u16) -> Result<Arc<Machine>, Response> {
        let store = lock(&self.store);
        let kind = store.types.get(usize::from(number));
        let missing = || Response::bad_request("There is no such machine.");
        Ok(Arc::clone(&kind.ok_or_else(missing)?.description))
    }

    /// No lock is held during the layout, which may take seconds.
    fn chart(&self, number: u16, folded: Vec<u16>) -> Result<String, Response> {
        let machine = self.machine(number)?;
        let chart = {
            let mut charts = lock(&self.charts);
            if charts.len() > MOST_CHARTS {
                charts.clear();
            }
            Arc::clone(charts.entry((number, folded.clone())).or_default())
        };
        Ok(chart
            .get_or_init(|| json::to_string(&Chart::new(&machine, &folded)))
            .clone())
    }

    /// The newest of an instance's calls from `first` to `last`.
    fn calls(&self, request: &Request) -> Result<String, Response> {
        let (number, key): (usize, InstanceKey) =
            (request.required("machine")?, request.required("instance")?);
        let (first, last): (u32, u32) = (request.required("first")?, request.required("last")?);
        let store = lock(&self.store);
        let kind = store.types.get(number);
        let instance = kind
            .and_then(|kind| kind.instances.get(&key))
            .ok_or_else(no_instance)?;
        let places = (0..=instance.history.place_of(last))
            .rev()
            .take(MOST_CALLS_AT_ONCE);
        let moments = places.filter_map(|at| moment(&store, key, &instance.history, at));
        let moments: Vec<_> = moments.take_while(|moment| moment.call >= first).collect();
        drop(store);
        Ok(json::to_string(&moments))
    }

    fn view(&self, request: &Request) -> Result<String, Response> {
        let number: Option<usize> = request.optional("machine")?;
        let key: Option<InstanceKey> = request.optional("instance")?;
        let call = request.optional("call")?.unwrap_or(u32::MAX);
        let since = request.optional("since")?.unwrap_or(0);
        let wants_coverage = request.optional("coverage")?.unwrap_or(false);
        let is_live = self.is_live();
        let filter = Filter {
            held: &request.list("held")?,
            with_gone: !is_live || request.optional("gone")?.unwrap_or(false),
            state: request.optional("state")?,
            search: request.text("search").unwrap_or_default(),
            most: MOST_LISTED,
        };
        if request.optional("pause")?.unwrap_or(false) {
            thread::sleep(PAUSE_BETWEEN_VIEWS);
        }

        let instance = key.map(|key| key as u32);
        let controls = |control: &mut Control| {
            control.watch(instance);
            Controls {
                breaks: control.breaks.clone(),
                halt: control.halt.clone(),
                orders: instance.map_or(0, |instance| control.orders_for(instance)),
                stepping: control.stepping,
                silent_millis: 0,
                behind_millis: 0,
                bars_force: None,
                taken_off: halts::just_taken_off().map(short),
            }
        };
        let controls = is_live.then(|| control::for_page(controls));

        let mut store = lock(&self.store);
        if let Some(key) = key {
            store.open(key, |instance| self.read_again(key, instance));
        }
        let kind = number.and_then(|number| store.types.get(number));
        let chosen = kind
            .zip(key)
            .and_then(|(kind, key)| Some((kind, key, kind.instances.get(&key)?)));
        let bars_force = chosen
            .zip(filter.state)
            .and_then(|((kind, _, instance), state)| {
                kind.description.states.get(usize::from(state))?;
                kind.description.bars_force(state, &instance.leaves)
            });
        let view = View {
            overview: view::overview(&store),
            crowd: kind.map(|kind| view::crowd(&store, kind, &filter)),
            member: chosen.map(|(kind, key, instance)| {
                view::member(&store, &kind.description, key, instance)
            }),
            timeline: chosen.map(|(_, key, Instance { history, .. })| {
                timeline(&store, key, history, history.place_of(since)..history.len())
            }),
            moment: chosen.and_then(|(_, key, instance)| {
                moment(
                    &store,
                    key,
                    &instance.history,
                    instance.history.place_of(call),
                )
            }),
            coverage: wants_coverage.then(|| Coverage(&store).report()),
            controls: controls.map(|controls| Controls {
                silent_millis: store.silent_millis(),
                behind_millis: pace::millis().saturating_sub(store.millis()),
                bars_force,
                ..controls
            }),
        };
        drop(store);
        Ok(json::to_string(&view))
    }

    fn read_again(&self, key: InstanceKey, instance: &Instance) -> Option<History> {
        let file = self
            .files
            .get((key >> 32) as usize)
            .filter(|_| instance.history.was_trimmed)?;
        let history = recording::histories(file, &[(key as u32, instance.last.0)])
            .ok()?
            .pop();
        history.filter(|history| history.len() >= instance.history.len())
    }

    fn command(&self, command: &str, request: &Request) -> Result<(), Response> {
        if command == "cancel" {
            let instance = request.optional("instance")?;
            control::for_page(|control| control.cancel_orders(instance));
            return Ok(());
        }
        if let "step" | "go" = command {
            let until = (command == "step")
                .then(|| request.required("instance"))
                .transpose()?;
            control::for_page(|control| control.resume(until));
            return Ok(());
        }
        let number = request.required("machine")?;
        let machine = self.machine(number)?;
        let index: u16 = request.required("index")?;
        let at = usize::from(index);
        let impossible = || Err(Response::bad_request("This machine can't do that."));

        let had_room = if command == "break" {
            let on = match request.text("on") {
                Some("State") if at < machine.states.len() => BreakOn::State,
                Some("Row") if at < machine.rows.len() => BreakOn::Row,
                Some("Unhandled") => BreakOn::Unhandled,
                _ => return impossible(),
            };
            let point = Break {
                machine: number,
                instance: request.optional("instance")?,
                on,
                index,
            };
            let is_set = request.required("set")?;
            control::for_page(|control| control.set_break(point, is_set))
        } else {
            let instance: u32 = request.required("instance")?;
            let order = match command {
                "send" if machine.events.get(at).is_some_and(|event| event.can_send) => {
                    Order::Send(index)
                }
                "force" if at < machine.states.len() => Order::Force(index),
                _ => return impossible(),
            };
            let leaves = lock(&self.store).types[usize::from(number)]
                .instances
                .get(&instance.into())
                .ok_or_else(no_instance)?
                .leaves
                .clone();
            if let Some(reason) = (command == "force")
                .then(|| machine.bars_force(index, &leaves))
                .flatten()
            {
                return Err(Response::bad_request(&reason));
            }
            control::for_page(|control| control.order(instance, order))
        };
        let full = || Response::refusal("429 Too Many Requests", "Too many are waiting already.");
        had_room.then_some(()).ok_or_else(full)
    }
}

fn no_instance() -> Response {
    Response::bad_request("This machine has no such instance.")
}
