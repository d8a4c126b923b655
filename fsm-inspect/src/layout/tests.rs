use super::{Chart, Layout, Point, StateBox};
use crate::description::{Machine, Row, Source, State};

fn random_machine(seed: u64, states: u16, rows: u16, nested: bool) -> Machine {
    let mut random = fastrand::Rng::with_seed(seed);
    let state = |at: u16| State {
        name: format!("State{at}"),
        line: 1,
        parent: (nested && at > 0 && random.bool()).then(|| random.u16(0..at)),
        regions: random.u8(0..4) == 0,
        ..State::default()
    };
    let all = (0..states).map(state).collect();
    let row = |at| Row {
        line: 1,
        trigger: format!("+ Event{at}"),
        sources: vec![Source {
            state: (random.u8(0..10) > 0).then(|| random.u16(0..states)),
            with: Vec::new(),
            without: Vec::new(),
        }],
        targets: vec![random.u16(0..states)],
        compiled: true,
        ..Row::default()
    };
    Machine {
        name: "Random".into(),
        module: String::new(),
        file: String::new(),
        path: None,
        line: 1,
        regions: false,
        states: all,
        events: Vec::new(),
        rows: (0..rows).map(row).collect(),
    }
}

/// How far inside the box the point is. It is negative outside.
fn depth(within: &StateBox, Point { x, y }: Point) -> f64 {
    let across = (x - within.x).min(within.x + within.width - x);
    across.min(y - within.y).min(within.y + within.height - y)
}

fn check(machine: &Machine, chart: &Layout) {
    let find = |state| chart.boxes.iter().find(|one| one.state == state).unwrap();
    let parent = |one: &StateBox| one.state.and_then(|state| machine.state(state).parent);
    for (at, one) in chart.boxes.iter().enumerate() {
        let corners = [(0.0, 0.0), (one.width, one.height)].map(|(x, y)| Point {
            x: one.x + x,
            y: one.y + y,
        });
        assert!(corners[1].x <= chart.width && corners[1].y <= chart.height);
        if parent(one).is_some() {
            assert!(
                corners
                    .iter()
                    .all(|&corner| depth(find(parent(one)), corner) > 0.0)
            );
        }
        for other in chart.boxes[..at]
            .iter()
            .filter(|other| parent(other) == parent(one))
        {
            let is_before =
                |a: &StateBox, b: &StateBox| a.x + a.width <= b.x || a.y + a.height <= b.y;
            assert!(
                is_before(one, other) || is_before(other, one),
                "siblings overlap"
            );
        }
    }
    let lines: usize = chart.boxes.iter().map(|one| one.lines.len()).sum();
    let ways: usize = chart.arrows.iter().map(|arrow| arrow.ways.len()).sum();
    let loops = machine
        .rows
        .iter()
        .filter(|row| row.sources[0].state == Some(row.targets[0]))
        .count();
    if chart.boxes.iter().filter(|one| one.state.is_some()).count() == machine.states.len() {
        assert_eq!(
            (ways + loops, lines),
            (machine.rows.len(), if chart.labelled { loops } else { 0 })
        );
    }
    for arrow in &chart.arrows {
        assert!(depth(find(arrow.from), arrow.points[0]).abs() < 0.01);
        assert!(depth(find(Some(arrow.to)), *arrow.points.last().unwrap()).abs() < 0.01);
        let is_leaf = |one: &&StateBox| {
            machine
                .states
                .iter()
                .all(|state| one.state.is_none() || state.parent != one.state)
        };
        for leaf in chart.boxes.iter().filter(is_leaf).filter(|_| !arrow.loose) {
            let mut points = arrow.points.iter().chain([&arrow.at]);
            assert!(
                points.all(|&point| depth(leaf, point) < 0.01),
                "an arrow crosses a leaf"
            );
        }
    }
}

#[test]
fn boxes_nest_and_arrows_join_them_without_crossing_a_leaf() {
    for seed in 0..40 {
        let machine = random_machine(seed, 1 + seed as u16 % 12, seed as u16 % 17, true);
        let folded = if seed % 4 == 0 { &[1][..] } else { &[] };
        for layout in Chart::new(&machine, folded).layouts {
            check(&machine, &layout);
            assert!(layout.arrows.iter().all(|arrow| !arrow.loose));
        }
    }
}

#[test]
fn a_crowded_parent_becomes_a_grid() {
    for nested in [false, true] {
        let machine = random_machine(1, 300, 600, nested);
        let chart = &Chart::new(&machine, &[]).layouts[0];
        check(&machine, chart);
        assert!(chart.arrows.iter().any(|arrow| arrow.loose));
    }
}

#[test]
fn long_guards_keep_what_tells_them_apart() {
    let mut machine = random_machine(3, 6, 4, false);
    for (at, row) in (0..).zip(&mut machine.rows) {
        let common = "body.is_ready() && ".repeat([2, 20][usize::from(at / 2)]);
        (row.line, row.guard) = (at.into(), format!("if {common}body.hp > {at}"));
        (row.sources[0].state, row.targets[0], row.trigger) = (Some(0), 1 + at, String::new());
    }
    let arrows = &Chart::new(&machine, &[]).layouts[0].arrows;
    let ends: Vec<_> = arrows
        .iter()
        .map(|arrow| &**arrow.label.last().unwrap())
        .collect();
    assert_eq!(ends, ["body.hp > 0", "body.hp > 1", "… line 2", "… line 3"]);
}
