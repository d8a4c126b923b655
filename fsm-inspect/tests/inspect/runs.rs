//! A machine that another runs.

use fsm_runtime::fsm;
use serde_json::{Value, json};

use crate::support::{eventually, game, list, live, replay, run};

fsm! {
    machine Combo;
    states { Windup, Open, final Done }
    events { Press }
    transitions { Windup after 0.25 => Open, Open + Press => Done }
}

fsm! {
    machine Knight;
    states { Slash { combo: Combo = Combo::new(), script { run combo; } }, Idle }
    events { Press }
    transitions {
        Slash { combo } + Press => { combo.send(ComboEvent::Press); }
        Slash done => Idle,
    }
}

fn play() {
    let mut knight = Knight::new();
    (0..3).for_each(|_| _ = knight.tick(0.0625));
    knight.tick(0.125);
    knight.tick(0.0625);
    knight.send(KnightEvent::Press);
    knight.settle();
    assert_eq!(knight.id(), KnightStateId::Idle);
}

#[test]
fn it_is_part_of_its_parents_calls_and_is_covered() {
    let page = replay(play);
    let steps = |call| {
        let moment = page.moment(call);
        let [run] = list(&moment["runs"]) else {
            panic!("{moment}")
        };
        let step = |step: &Value| json!([step["ago"], step["title"], step["result"]]);
        list(&run[1]["steps"]).iter().map(step).collect::<Vec<_>>()
    };
    assert_eq!(steps(3), [json!([null, "poll", "nothing fired"])]);
    assert_eq!(steps(5)[0], json!(["0.062", "poll", "Windup -> Open"]));
    assert_eq!(steps(6), [json!([null, "Press", "Open -> Done"])]);

    let view = page.get("view?machine=0&instance=1");
    let marked: Vec<_> = list(&view["timeline"]["marks"])
        .iter()
        .map(|mark| &mark["call"])
        .collect();
    assert_eq!(marked, [1, 5, 6, 7]);
    let crowd = page.get("view?machine=1")["crowd"].take();
    assert_eq!(
        [&crowd["taken"], &crowd["reached"], &crowd["matching"]],
        [&json!([1, 1]), &json!([true, true, true]), &json!(0)]
    );
}

#[test]
fn the_log_says_who_runs_it() {
    let log = run(game(play).env("FSM_LOG", "1"));
    assert!(
        log.contains("fsm: Knight #1 runs Combo: Press: Open -> Done"),
        "{log}"
    );
}

#[test]
fn a_breakpoint_in_it_halts_at_its_parent() {
    live(|page| {
        play();
        eventually(|| {
            (page
                .ask("POST", "break?machine=1&on=Row&index=0&set=true")
                .0
                == 200)
                .then_some(())
        });
        std::thread::spawn(play);
        let halt = eventually(|| {
            Some(page.get("view")["controls"]["halt"].take()).filter(Value::is_object)
        });
        let reason = "runs Combo, which took Windup after 0.25 => Open";
        assert_eq!(
            halt,
            json!({ "machine": 0, "instance": 2, "call": 5, "reason": reason })
        );
    });
}
