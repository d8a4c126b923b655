//! Past a few hundred arms the generated functions are cut into pieces, which must change nothing.

use fsm_runtime::{Outcome, fsm};

#[derive(Default)]
struct Desk {
    /// The state whose polled rows may run.
    chosen: Option<State>,
    is_jammed: bool,
    entered: Vec<State>,
    polled: Vec<State>,
}

#[derive(Debug, PartialEq)]
struct Jam;

impl Desk {
    fn work(&self) -> Result<(), Jam> {
        if self.is_jammed { Err(Jam) } else { Ok(()) }
    }
}

macro_rules! switchboard {
    ($($state:ident)*) => {
        fsm! {
            context desk: Desk;
            error Jam;
            states { Start, $($state { enter { desk.entered.push(State::$state) } }),* }
            events { Call(State), Hold, #[fsm(allow(unused_event))] Ring }
            transitions {
                $(Start + Call(State::$state) => {
                    desk.work()?;
                    if desk.chosen.is_some() {
                        return;
                    }
                    $state
                })*
                _ + Hold => defer,
                $($state after 1.0 => { desk.work()?; Start })*
                // Each of these can stay, so each has a `match` of its own.
                $(Start if desk.chosen == Some(State::$state) => {
                    desk.polled.push(State::$state);
                    if !desk.is_jammed {
                        return $state;
                    }
                })*
            }
        }
    };
}

switchboard! {
    S1 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 S12 S13 S14 S15 S16 S17 S18 S19 S20 S21 S22 S23 S24 S25
    S26 S27 S28 S29 S30 S31 S32 S33 S34 S35 S36 S37 S38 S39 S40 S41 S42 S43 S44 S45 S46 S47 S48
    S49 S50 S51 S52 S53 S54 S55 S56 S57 S58 S59 S60 S61 S62 S63 S64 S65 S66 S67 S68 S69 S70 S71
    S72 S73 S74 S75 S76 S77 S78 S79 S80 S81 S82 S83 S84 S85 S86 S87 S88 S89 S90 S91 S92 S93 S94
    S95 S96 S97 S98 S99 S100 S101 S102 S103 S104 S105 S106 S107 S108 S109 S110 S111 S112 S113
    S114 S115 S116 S117 S118 S119 S120 S121 S122 S123 S124 S125 S126 S127 S128 S129 S130 S131
    S132 S133 S134 S135 S136 S137 S138 S139 S140 S141 S142 S143 S144 S145 S146 S147 S148 S149
    S150 S151 S152 S153 S154 S155 S156 S157 S158 S159 S160 S161 S162 S163 S164 S165 S166 S167
    S168 S169 S170 S171 S172 S173 S174 S175 S176 S177 S178 S179 S180 S181 S182 S183 S184 S185
    S186 S187 S188 S189 S190 S191 S192 S193 S194 S195 S196 S197 S198 S199 S200 S201 S202 S203
    S204 S205 S206 S207 S208 S209 S210 S211 S212 S213 S214 S215 S216 S217 S218 S219 S220 S221
    S222 S223 S224 S225 S226 S227 S228 S229 S230 S231 S232 S233 S234 S235 S236 S237 S238 S239
    S240 S241 S242 S243 S244 S245 S246 S247 S248 S249 S250 S251 S252 S253 S254 S255 S256 S257
    S258 S259 S260 S261 S262 S263
}

#[test]
fn an_event_finds_its_row_in_any_piece() -> Result<(), Jam> {
    for &state in &State::ALL[1..] {
        let (mut machine, mut desk) = (Machine::new(), Desk::default());
        let call = Event::Call(state);
        desk.is_jammed = true;
        assert_eq!(machine.send(call.clone(), &mut desk), Err(Jam));
        (desk.is_jammed, desk.chosen) = (false, Some(state));
        assert_eq!(machine.send(call.clone(), &mut desk)?, Outcome::Stay);
        desk.chosen = None;
        assert_eq!(machine.send(call, &mut desk)?, Outcome::Goto(state));
        assert_eq!(desk.entered, [state]);
    }
    let (mut machine, desk) = (Machine::new(), &mut Desk::default());
    assert_eq!(machine.send(Event::Hold, desk)?, Outcome::Deferred);
    let ring = machine.send(Event::Ring, desk)?;
    assert_eq!(ring, Outcome::Unhandled(Event::Ring));
    Ok(())
}

#[test]
fn a_poll_finds_its_row_in_any_piece() -> Result<(), Jam> {
    for &state in &State::ALL[1..] {
        let (mut machine, mut desk) = (Machine::new(), Desk::default());
        (desk.is_jammed, desk.chosen) = (true, Some(state));
        assert_eq!(machine.settle(&mut desk)?.transitions(), 0);
        desk.is_jammed = false;
        assert_eq!(machine.tick(1.0, &mut desk)?.transitions(), 1);
        assert_eq!((machine.id(), &desk.polled[..]), (state, &[state; 2][..]));

        (desk.is_jammed, desk.chosen) = (true, None);
        assert_eq!(machine.settle(&mut desk), Err(Jam));
        desk.is_jammed = false;
        machine.settle(&mut desk)?;
        assert_eq!((machine.id(), desk.entered), (State::Start, vec![state]));
    }
    Ok(())
}
