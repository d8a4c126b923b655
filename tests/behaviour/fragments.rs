//! The fragments of a user's `macro_rules!` mean in a machine what they mean anywhere else.

use fsm_runtime::fsm;

macro_rules! doubler {
    ($t:expr, $cond:expr) => {
        fsm! {
            #[fsm(time = u32)]
            machine Doubler;
            context seen: Vec<u32>;
            states {
                Start {
                    n: u32 = $t * 2,
                    enter { seen.extend([*n, $t * 2]) }
                    exit { if fsm.elapsed() > 0 { seen.push($t * 2) } }
                },
                End { n: u32, enter { seen.push(*n) } },
                Never,
            }
            events { Go }
            transitions {
                Start if $cond && seen.is_empty() => Never,
                Start + Go if !$cond => Never,
                Start + Go => { seen.push($t * 2); return; }
                Start after $t * 2 => End { n: $t * 2 },
            }
        }
    };
}

macro_rules! handed_on {
    ($t:expr, $cond:expr) => {
        doubler!($t, $cond);
    };
}

#[test]
fn an_expression_stays_whole_in_defaults_times_guards_bodies_and_hooks() {
    macro_rules! check {
        () => {
            let (mut machine, mut seen) = (Doubler::new(), Vec::new());
            machine.send(DoublerEvent::Go, &mut seen);
            for _ in 0..4 {
                machine.tick(1, &mut seen);
                assert_eq!(machine.id(), DoublerStateId::Start);
            }
            machine.tick(1, &mut seen);
            assert_eq!((machine.id(), seen), (DoublerStateId::End, vec![4; 5]));

            let diagram = Doubler::GRAPH.dot().to_string();
            assert!(diagram.contains("after (1 + 1) * 2"), "{diagram}");
            assert!(diagram.contains("!(1 < 2 || 2 < 1)"), "{diagram}");
        };
    }
    {
        doubler!(1 + 1, 1 < 2 || 2 < 1);
        check!();
    }
    {
        handed_on!(1 + 1, 1 < 2 || 2 < 1);
        check!();
    }
}

#[derive(PartialEq)]
struct Point {
    x: i32,
}

struct Tools {
    double: fn(i32) -> i32,
}

#[derive(Debug, Clone, PartialEq)]
struct Buffer<T, const N: usize>([T; N]);

const TOOLS: Tools = Tools { double: |n| n * 2 };

/// Evaluates the code in a row's body, in a default and in plain Rust.
macro_rules! agrees {
    ($($code:tt)*) => {{
        fsm! {
            context out: Vec<i32>;
            states { Only { n: i32 = { $($code)* } } }
            events { Go }
            transitions { Only { n } + Go => { out.push(*n); let value = { fsm.finish(); $($code)* }; out.push(value); } }
        }
        let mut out = Vec::new();
        Machine::new().send(Event::Go, &mut out);
        let expected: i32 = { $($code)* };
        assert_eq!(out, [expected; 2], "{}", stringify!($($code)*));
    }};
}

#[test]
#[allow(clippy::all, redundant_semicolons)]
fn every_kind_of_fragment_keeps_its_grouping() {
    macro_rules! cases {
        ($sum:expr, $negative:expr, $cast:expr, $closure:expr, $field:expr, $point:expr, $range:expr,
         $either:pat, $small:ty, $object:ty, $list:ty, $let:stmt, $name:ident, $life:lifetime, $size:expr) => {
            agrees!(10 - $sum);
            agrees!(-$sum);
            agrees!($sum.pow(2));
            agrees!($sum as u8 as i32);
            agrees!($negative.abs());
            agrees!(($cast < 3) as i32);
            agrees!($closure(4));
            agrees!($field(4));
            agrees!(if $point == $point { $point.x } else { 0 });
            agrees!(match $point { Point { x } => x });
            agrees!($range.sum::<i32>());
            agrees!(match 2 { n @ $either => n, _ => 0 });
            agrees!(match &2 { &$either => 1, _ => 0 });
            agrees!((7 as $small < 9) as i32);
            agrees!(let text: &$object = &1; text.to_string().len() as i32);
            agrees!(let list: Option<$list> = Some(<$list>::new()); list.map_or(9, |it| it.len() as i32));
            agrees!($let; $name * 2);
            agrees!($life: loop { break $life $sum * 2 });
            agrees!(let buffer: Buffer<u8, { $size * 2 }> = Buffer([0; $size * 2]); buffer.0.len() as i32);
        };
    }
    cases!(1_i32 + 2, -3_i32, 2 as u8, |n: i32| n + 1, TOOLS.double, Point { x: 5 }, 1..4,
        1 | 2, u8, dyn ToString + Send, Vec<u8>, let n = 1 + 2, n, 'outer, 1 + 1);
}
