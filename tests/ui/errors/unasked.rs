//! Code that needs a form which the machine hasn't asked for.

use fsm_runtime::fsm;

struct Net {
    port: u16,
}

impl Net {
    fn dial(&self) -> Result<u32, ()> {
        Ok(self.port.into())
    }
}

fsm! {
    context net: Net;
    states {
        Idle { port: u16 = net.port, exit { net.dial()?; } },
        Open { socket: u32, since: f32 = fsm.elapsed(), number: u8 = "1".parse()? },
    }
    events { Dial }
    transitions {
        Idle + Dial if net.dial().ok()? > 0 => Open { socket: net.dial()? },
    }
}

fn main() {
    Machine::new().send(Event::Dial, &mut Net { port: 1 });
}
