//! One call of one instance: why each row did or didn't fire, and what the machine held after.

use miniserde::Serialize;

use crate::description::Machine;
use crate::format::frame::{Cause, Flags, Header};
use crate::format::note::{Incident, Note, Notes, Queue};
use crate::store::history::{History, Record};
use crate::store::{InstanceKey, Store};
use crate::story::{Step, Story, ago};
use crate::why::{self, Judgement, progress, short};

/// A call that loops may have thousands.
const MOST_STEPS: usize = 80;

#[derive(Default, Serialize)]
pub struct Moment {
    pub call: u32,
    /// The numbers of the calls on either side that were kept.
    previous: Option<u32>,
    next: Option<u32>,
    millis: u32,
    cause: String,
    leaves: Vec<u16>,
    steps: Vec<StepView>,
    more_steps: usize,
    notices: Vec<String>,
    /// The machines that it runs, each with the number of its type. They tell of no call or fields.
    runs: Vec<(usize, Moment)>,
    clocks: Vec<Clock>,
    scripts: Vec<Script>,
    /// The call that the fields and queues are from, which may be an earlier one.
    data_from: Option<u32>,
    fields: Vec<Field>,
    waiting: Vec<Waiting>,
}

#[derive(Serialize)]
struct StepView {
    title: String,
    /// How long before the call its moment was, unless it is the present.
    ago: Option<String>,
    result: String,
    trouble: bool,
    /// The active leaves before it.
    from: Vec<u16>,
    rows: Vec<Judgement>,
}

#[derive(Serialize)]
struct Clock {
    state: u16,
    time: String,
}

#[derive(Serialize)]
struct Script {
    state: u16,
    wait: u16,
    time: Option<String>,
    progress: Option<f64>,
}

#[derive(Serialize)]
struct Field {
    state: u16,
    name: String,
    text: String,
}

#[derive(Serialize)]
struct Waiting {
    queue: &'static str,
    text: String,
}

/// The moment of the record at this place in the history of the instance with this key.
pub fn moment(store: &Store, key: InstanceKey, history: &History, at: usize) -> Option<Moment> {
    let Record { header, notes } = history.get(at)?;
    let (story, machine) = (Story::read(notes), store.type_for(key, header.machine)?.1);
    let call_at = |at| history.get(at).map(|record| record.header.call);
    let mut earlier = (0..=at).rev().filter_map(|at| history.get(at));
    let with_text = earlier.find(|record| record.header.flags.any(Flags::HAS_TEXT));

    let mut moment = Moment {
        call: header.call,
        previous: at.checked_sub(1).and_then(call_at),
        next: call_at(at + 1),
        millis: header.millis,
        cause: cause(header),
        data_from: with_text.map(|record| record.header.call),
        ..Moment::default()
    };
    moment.tell(machine, &story, notes);
    let texts = with_text
        .into_iter()
        .flat_map(|record| Notes::new(&record.notes));
    texts.for_each(|note| moment.add_text(note));

    let mut runs = Vec::new();
    for (run, story) in &story.runs {
        let (number, machine) = store.type_for(key, run.machine)?;
        let at = runs
            .iter()
            .position(|&other| other == (number, run.address))
            .unwrap_or_else(|| {
                runs.push((number, run.address));
                moment.runs.push((number, Moment::default()));
                runs.len() - 1
            });
        moment.runs[at].1.tell(machine, story, run.notes);
    }
    Some(moment)
}

impl Moment {
    /// Adds these steps, and has the machine as it is after them.
    fn tell(&mut self, machine: &Machine, story: &Story<'_>, notes: &[u8]) {
        let step = |(at, step): (usize, &Step<'_>)| StepView {
            title: step.title(machine),
            from: step.from.clone(),
            ago: ago(step.lag),
            result: step.result(machine),
            trouble: [Incident::Unhandled, Incident::Refused]
                .iter()
                .any(|bad| step.incidents.contains(bad)),
            rows: why::judge(machine, step, story.was_cut_short(at)),
        };
        let room = MOST_STEPS - self.steps.len();
        self.steps
            .extend(story.steps.iter().enumerate().take(room).map(step));
        self.more_steps += story.steps.len().saturating_sub(room);
        self.notices.extend(
            story
                .notices
                .iter()
                .map(|notice| story.word(notice, machine)),
        );
        (self.leaves, self.clocks, self.scripts) = (story.leaves.clone(), Vec::new(), Vec::new());
        Notes::new(notes).for_each(|note| self.add_time(note));
    }

    fn add_time(&mut self, note: Note<'_>) {
        match note {
            Note::Clock { state, time } => self.clocks.push(Clock {
                state,
                time: short(time),
            }),
            Note::Wait {
                state,
                wait,
                clock,
                length,
            } => self.scripts.push(Script {
                state,
                wait,
                time: (!length.is_nan()).then(|| format!("{} of {}", short(clock), short(length))),
                progress: progress(clock, length),
            }),
            _ => {}
        }
    }

    fn add_text(&mut self, note: Note<'_>) {
        match note {
            Note::Field { state, name, text } => {
                self.fields.push(Field {
                    state,
                    name: name.into(),
                    text: text.into(),
                });
            }
            Note::Waiting { queue, text } => {
                let queue = match queue {
                    Queue::Stack => "suspended",
                    Queue::Raised => "raised",
                    Queue::Deferred => "deferred",
                    Queue::Request => "requested",
                };
                self.waiting.push(Waiting {
                    queue,
                    text: text.into(),
                });
            }
            _ => {}
        }
    }
}

pub fn cause(header: &Header) -> String {
    match header.cause {
        Cause::Tick => return format!("tick({})", short(header.dt)),
        Cause::Settle => "settle",
        Cause::Send => "send",
        Cause::HandleEvent => "handle_event",
        Cause::Apply => "apply or force",
        Cause::Start => "start",
        Cause::Stop => "stop",
        Cause::Sync => "sync",
        Cause::PageForce => "force, from the page",
        Cause::PageSend => "send, from the page",
    }
    .into()
}
