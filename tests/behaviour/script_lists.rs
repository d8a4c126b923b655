//! `for item in &LIST`, around a wait. In these traces, `|` ends a tick.

use fsm_runtime::fsm;

use crate::trace::Trace;

struct Stage {
    lines: Vec<&'static str>,
    t: Trace,
}

fsm! {
    #[fsm(time = u32, serde)]
    machine Speech;
    context stage: Stage;
    states {
        Speaking {
            script {
                for line in &stage.lines { stage.t.log(line); wait; stage.t.log(format!("/{line}")); }
                stage.t.log("end");
            }
        },
    }
    transitions {}
}

fn play(m: &mut Speech, stage: &mut Stage, frames: usize) {
    for _ in 0..frames {
        m.tick(1, stage);
        stage.t.log("|");
    }
}

fn in_second_line() -> (Speech, Stage) {
    let (lines, t) = (vec!["a", "b", "c"], Trace::default());
    let (mut m, mut stage) = (Speech::new(), Stage { lines, t });
    play(&mut m, &mut stage, 2);
    stage.t.expect("a | /a b |");
    (m, stage)
}

#[test]
fn the_item_is_looked_up_again_after_each_wait() {
    let (mut m, mut stage) = in_second_line();
    stage.lines = vec!["w", "x", "y", "z"];
    play(&mut m, &mut stage, 3);
    stage.t.expect("/x y | /y z | /z end |");
}

#[test]
fn the_loop_ends_if_the_list_has_shrunk_past_the_item() {
    let (mut m, mut stage) = in_second_line();
    stage.lines.truncate(1);
    play(&mut m, &mut stage, 1);
    stage.t.expect("end |");
}

#[test]
fn a_save_goes_on_from_the_same_item() {
    let (m, mut stage) = in_second_line();
    let mut m = serde_json::from_str(&serde_json::to_string(&m).unwrap()).unwrap();
    play(&mut m, &mut stage, 2);
    stage.t.expect("/b c | /c end |");
}

#[test]
fn whatever_gives_a_slice_can_be_gone_through() {
    const COMBOS: [&[(u32, char)]; 2] = [&[], &[(2, 'a'), (1, 'b')]];
    fsm! {
        #[fsm(time = u32)]
        machine Lists;
        context t: Trace;
        states {
            A {
                moves: usize = 1,
                rows: [Box<[u8]>; 2] = [[1, 2].into(), [3].into()],
                script {
                    for &(windup, name) in &COMBOS[*moves] { wait windup; t.log(name); }
                    for row in &mut *rows { for cell in &mut *row { wait until true; *cell *= 2; } }
                    for row in &rows { for row in &row[..] { if *row == 4 { continue; } wait; t.log(row); } }
                    for word in &"x y".split(' ').collect::<Vec<_>>() { wait; t.log(word); }
                }
            },
        }
        transitions {}
    }
    let (mut m, t) = (Lists::new(), &mut Trace::default());
    for _ in 0..8 {
        m.tick(1, t);
        t.log("|");
    }
    t.expect("| | a | b | 2 | 6 | x | y |");
}
