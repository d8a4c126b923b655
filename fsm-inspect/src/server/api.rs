//! The page's questions and commands.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use miniserde::{Serialize, json};

use super::http::{Request, Response};
use crate::description::Machine;
use crate::layout::Chart;
use crate::live::control::{self, Break, BreakOn, Control, Halt, Order};
use crate::lock;
use crate::store::{InstanceKey, Store};
use crate::view::moment::{Moment, moment};
use crate::view::timeline::{Timeline, timeline};
use crate::view::{self, Crowd, Filter, Member, Overview};

const MOST_LISTED: usize = 100;
/// The server paces the page, because a browser slows the timers of a tab that is out of sight.
const PAUSE_BETWEEN_VIEWS: Duration = Duration::from_millis(100);

pub struct Api {
    store: Arc<Mutex<Store>>,
    is_live: bool,
    /// As JSON, by the machine's number.
    charts: Mutex<HashMap<u16, Arc<OnceLock<String>>>>,
}

/// All that the page shows, but for the chart, which never changes.
#[derive(Serialize)]
struct View {
    overview: Overview,
    crowd: Option<Crowd>,
    member: Option<Member>,
    timeline: Option<Timeline>,
    moment: Option<Moment>,
    /// `None` for a recording.
    controls: Option<Controls>,
}

#[derive(Serialize)]
struct Controls {
    breaks: Vec<Break>,
    halt: Option<Halt>,
    /// How many orders are waiting for the instance's next call.
    orders: usize,
}

impl Api {
    pub fn new(store: Arc<Mutex<Store>>, is_live: bool) -> Self {
        Self {
            store,
            is_live,
            charts: Mutex::default(),
        }
    }

    pub fn answer(&self, route: &str, request: &Request) -> Result<String, Response> {
        match (request.is_post, route) {
            (false, "view") => self.view(request),
            (false, "chart") => self.chart(request.required("machine")?),
            (true, "break" | "send" | "force" | "step" | "go") if self.is_live => {
                self.command(route, request).map(|()| "null".into())
            }
            _ => Err(Response::refusal("404 Not Found", "There is no such page.")),
        }
    }

    fn machine(&self, number: u16) -> Result<Arc<Machine>, Response> {
        let store = lock(&self.store);
        let kind = store.types.get(usize::from(number));
        let missing = || Response::bad_request("There is no such machine.");
        Ok(Arc::clone(&kind.ok_or_else(missing)?.description))
    }

    /// No lock is held during the layout, which may take seconds.
    fn chart(&self, number: u16) -> Result<String, Response> {
        let machine = self.machine(number)?;
        let chart = Arc::clone(lock(&self.charts).entry(number).or_default());
        Ok(chart
            .get_or_init(|| json::to_string(&Chart::new(&machine)))
            .clone())
    }

    fn view(&self, request: &Request) -> Result<String, Response> {
        let number: Option<usize> = request.optional("machine")?;
        let key: Option<InstanceKey> = request.optional("instance")?;
        let call = request.optional("call")?.unwrap_or(u32::MAX);
        let filter = Filter {
            with_gone: !self.is_live || request.optional("gone")?.unwrap_or(false),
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
            }
        };
        let controls = self.is_live.then(|| control::for_page(controls));

        let store = lock(&self.store);
        let kind = number.and_then(|number| store.types.get(number));
        let chosen = kind
            .zip(key)
            .and_then(|(kind, key)| Some((kind, key, kind.instances.get(&key)?)));
        let view = View {
            overview: view::overview(&store),
            crowd: kind.map(|kind| view::crowd(&store, kind, &filter)),
            member: chosen.map(|(_, key, instance)| view::member(&store, key, instance)),
            timeline: chosen.map(|(_, _, instance)| timeline(&instance.history)),
            moment: chosen.and_then(|(kind, _, instance)| {
                moment(
                    &kind.description,
                    &instance.history,
                    instance.history.place_of(call),
                )
            }),
            controls,
        };
        drop(store);
        Ok(json::to_string(&view))
    }

    fn command(&self, command: &str, request: &Request) -> Result<(), Response> {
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
                "force" if machine.states.get(at).is_some_and(|state| state.can_force) => {
                    Order::Force(index)
                }
                _ => return impossible(),
            };
            if !lock(&self.store).types[usize::from(number)]
                .instances
                .contains_key(&instance.into())
            {
                return Err(Response::bad_request("This machine has no such instance."));
            }
            control::for_page(|control| control.order(instance, order))
        };
        let full = || Response::refusal("429 Too Many Requests", "Too many are waiting already.");
        had_room.then_some(()).ok_or_else(full)
    }
}
