//! A user's `macro_rules!` around the macro, with every kind of fragment.

macro_rules! timer {
    (
        #[$meta:meta] $vis:vis $name:ident, $context:ident: $ty:ty, $limit:expr, $length:expr,
        $hook:block, $guard:expr, $pattern:pat, $body:expr, $events:path
    ) => {
        machines::fsm! {
            #[$meta]
            #[fsm(limit = $limit, time = u32)]
            $vis machine $name;
            context $context: $ty;
            states {
                Waiting { enter $hook },
                Ringing { rings: $ty = $length, update { *rings += fsm.elapsed() } },
            }
            events $events;
            transitions {
                Waiting after $length if $guard => Ringing,
                Ringing + $pattern => $body,
            }
        }
    };
}

mod input {
    #[derive(Debug, Clone, PartialEq)]
    #[allow(dead_code)]
    pub enum Button {
        Snooze(u32),
        Stop(u32),
    }
}

timer!(
    #[derive(Eq, Hash)] pub(crate) Alarm, count: u32, 4, 1 + 1,
    { *count += 1 + fsm.elapsed() }, *count == 1 || *count == 7, Snooze(n) | Stop(n),
    if n > 0 { Waiting } else { *count = 0 }, input::Button
);

#[test]
fn fragments_keep_their_meaning() {
    let (mut alarm, mut count) = (Alarm::new(), 7);
    alarm.start(&mut count);
    count = 7;
    for expected in [
        AlarmStateId::Waiting,
        AlarmStateId::Waiting,
        AlarmStateId::Ringing,
    ] {
        alarm.tick(1, &mut count);
        assert_eq!(alarm.id(), expected);
    }
    alarm.send(input::Button::Stop(1), &mut count);
    assert_eq!((alarm.id(), count), (AlarmStateId::Waiting, 8));
}

macro_rules! volley {
    (
        $name:ident<$item:ident: $bound:path>, $context:ident, $error:ty, $vis:vis $field:ident,
        $count:expr, $length:expr, $shot:stmt, $ready:expr, $state:ident
    ) => {
        machines::fsm! {
            #[fsm(time = u32)]
            machine $name<$item: $bound>;
            context $context: u32;
            error $error;
            regions {
                Gun {
                    $vis $field: $item = $item::default(),
                    states {
                        $state { script { for _ in 0..$count * 2 { $shot; wait $length * 2; } wait until !$ready; } },
                        Spent,
                    }
                },
                Smoke { states { Clear, Thick } },
            }
            transitions {
                $state done => Spent,
                Clear & $state if $ready for $length * 2 => Thick,
                Thick after once $length * 2 if fsm.since($state) > 0 => Clear,
            }
        }
    };
}

volley!(Battery<T: Default>, shots, (), pub heat, 1 + 1, 2 - 1, *shots += 1, *shots == 1 || *shots == 2, Firing);

#[test]
fn fragments_keep_their_meaning_in_scripts_and_timed_rows() {
    let (mut battery, mut shots) = (Battery::<u8>::new(), 0);
    for _ in 0..8 {
        battery.tick(1, &mut shots).unwrap();
    }
    assert!(battery.is(BatteryStateId::Firing) && battery.is(BatteryStateId::Thick));
    battery.settle(&mut shots).unwrap();
    assert!(battery.is(BatteryStateId::Spent));
    assert_eq!((shots, battery.heat()), (4, Some(&0)));
}
