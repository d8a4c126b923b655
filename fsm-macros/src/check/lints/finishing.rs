//! `done` rows whose state nothing finishes.

use super::Warner;
use crate::model::{Finishing, Row};
use crate::rust::text;
use crate::syntax::Trigger;

pub fn never(rows: &[&Row], warner: &mut Warner) {
    let tree = &warner.machine.tree;
    let finishing = Finishing::new(warner.machine);
    for row in rows {
        let Trigger::Done(keyword) = *row.trigger else {
            continue;
        };
        let idle = row.alternatives.iter().filter(|source| match source.state {
            _ if warner.row_allows(row) => false,
            Some(state) if warner.state_allows(state) => false,
            _ => source.join.others.is_empty() && !finishing.includes_own(source, tree),
        });
        let states: Vec<_> = idle
            .map(|source| source.state.map(|id| &tree[id]))
            .collect();
        let subject = match states[..] {
            [] => continue,
            [None, ..] => "any state of this row".to_owned(),
            _ => text::list(states.iter().flatten().map(|state| state.name), "or"),
        };
        let (wrong, help) = match states[..] {
            [Some(state)] if state.script.is_some() => (
                format!("the script of {subject} never ends"),
                "leave its `loop` with `break` or `return`",
            ),
            _ => (
                format!("nothing calls `fsm.finish()` for {subject}"),
                "call it in one of that state's own hooks or rows",
            ),
        };
        warner.warn(keyword, wrong, help);
    }
}
