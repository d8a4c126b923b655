//! An `async` machine needs no allocator and no executor.

use core::future::Future;

/// A display on a bus.
pub trait Display {
    /// Sends it a page.
    fn show(&mut self, page: u8) -> impl Future<Output = Result<(), u8>>;
}

::machines::fsm! {
    #[fsm(time = u32, requests, accepts, serde)]
    pub async machine Pager<D: Display>;
    context display: D;
    error u8;
    states {
        On {
            regions {
                Pages { script { for page in 0..3 { display.show(page).await?; wait 5; wait + Button; } } },
                Light { states { Lit { exit { display.show(9).await? } }, Dim } },
            }
        },
        Menu { enter { display.show(8).await?; fsm.raise(Button) } },
        final Broken,
    }
    events { Button, Open }
    transitions {
        Lit after 10 => Dim,
        Dim + Button => Lit,
        Pages done => Pages,
        On + Open => push(Menu),
        Menu + Button => defer(2),
        Menu + Open => pop,
        _ failed => reset(Broken),
    }
}

struct Blank;

impl Display for Blank {
    fn show(&mut self, _: u8) -> impl Future<Output = Result<(), u8>> {
        core::future::ready(Ok(()))
    }
}

/// Wakes a pager twice. It is not generic, so that code is made for the target.
#[must_use]
pub fn has_run_at_once() -> bool {
    let task = core::pin::pin!(async {
        let (mut pager, display) = (Pager::new(), &mut Blank);
        pager.send(PagerEvent::Button, display).await?;
        for _ in 0..2 {
            pager.settle(display).await?;
            let nap = pager.due_in(display).ok_or(0)?;
            pager.tick(nap, display).await?;
        }
        pager.settle(display).await?;
        Ok::<_, u8>(pager.is(PagerStateId::Dim))
    });
    let mut context = core::task::Context::from_waker(core::task::Waker::noop());
    task.poll(&mut context) == core::task::Poll::Ready(Ok(true))
}

#[test]
fn it_runs_without_an_executor() {
    assert!(has_run_at_once());
}
