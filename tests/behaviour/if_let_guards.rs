mod if_let_guards {
    use fsm_runtime::{Outcome, fsm};

    fsm! {
        context seen: Option<u32>;
        states {
            Patrol,
            Combat { target: u32 = 0, states { Chase, Search } },
            Gloat { over: u32 },
        }
        events { Order(String) }
        transitions {
            _ if let Some(over @ 100..) = *seen => Gloat { over },
            Patrol if let Some(target) = *seen => Combat { target },
            Patrol + Order(text) if let Ok(target) = text.parse::<u32>() && target > 0 => Combat { target },
            Chase + Order(text) if let Some(rest) = text.strip_prefix("later") && rest.is_empty() => defer,
            Combat & !Search after 1.0 if let None = *seen => Search,
            Search { target } + Order => Gloat { over: *target },
        }
    }

    #[test]
    fn an_event_row_uses_what_its_guard_binds() {
        let mut m = Machine::new();
        for wrong in ["nobody", "0"].map(|text| Event::Order(text.into())) {
            assert_eq!(m.send(wrong.clone(), &mut None), Outcome::Unhandled(wrong));
        }
        let outcome = m.send(Event::Order("7".into()), &mut None);
        assert_eq!(outcome, Outcome::Goto(StateId::Chase));
    }

    #[test]
    fn polled_rows_timers_and_deferral_take_such_guards() {
        let mut m = Machine::new();
        m.tick(1.0, &mut Some(7));
        m.settle(&mut Some(7));
        assert_eq!(m.send(Event::Order("later".into()), &mut None), Outcome::Deferred);
        m.settle(&mut None);
        assert_eq!(m.state(), &State::Gloat { over: 7 });
    }

    #[test]
    fn an_interrupt_takes_such_a_guard() {
        let mut m = Machine::new();
        assert_eq!(m.settle(&mut Some(100)).transitions(), 1);
        assert_eq!(m.settle(&mut Some(101)).transitions(), 0);
        assert_eq!(m.state(), &State::Gloat { over: 100 });
    }
}
