fsm! {
    machine Radio;
    states { Off, On { states { Tuner, Tape } } }
    events { Power, Source }
    transitions {
        Off + Power => history(On),
        On + Power => Off,
        Tuner + Source => Tape,
    }
}
