// What the caller of a generated machine asks: was the event taken, and has the tick moved it?

impl<N, E> Gives<bool> for fsm_runtime::Outcome<N, E> {
    #[inline(always)]
    fn give(self) -> bool {
        !matches!(self, Self::Unhandled(_))
    }
}

impl Gives<bool> for fsm_runtime::Report {
    #[inline(always)]
    fn give(self) -> bool {
        self.transitions() > 0
    }
}
