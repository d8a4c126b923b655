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
