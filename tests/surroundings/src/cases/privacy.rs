//! Public machines whose context, payloads and events are private.

use machines::fsm;

#[derive(Debug, Clone, PartialEq)]
struct Secret(u8);

#[derive(Debug, Clone, PartialEq)]
#[allow(dead_code)]
enum Whisper {
    Word(Secret),
}

trait Listener {
    fn hear(&mut self, secret: &Secret);
}

fsm! {
    pub machine Vault;
    context secret: Secret;
    states {
        Shut,
        Open { inside: Secret = Secret(0), states { Ajar { key: Secret = Secret(1) } } },
    }
    events { Fill(Secret) }
    transitions { Shut + Fill(inside) if inside == *secret => Open { inside } }
}

fsm! {
    pub machine Gossip;
    context listener: impl Listener;
    states { Talking }
    events Whisper;
    transitions { Talking + Word(secret) => listener.hear(&secret) }
}

fsm! {
    pub machine Rumour;
    context listener: dyn Listener;
    states { Talking { enter { listener.hear(&Secret(0)) } } }
    transitions {}
}

#[test]
fn private_types_work() {
    let mut vault = Vault::new();
    vault.send(VaultEvent::Fill(Secret(3)), &mut Secret(3));
    assert_eq!(vault.state(), &VaultState::Ajar { key: Secret(1) });
}
