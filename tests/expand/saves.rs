fsm! {
    #[fsm(serde)]
    machine Lamp;
    states { Off, On { charge: u8 = 3 } }
    transitions {
        Off after 1.0 => On,
    }
}
