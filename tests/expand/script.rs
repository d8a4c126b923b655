fsm! {
    machine Gunner;
    context gun: Gun;
    states {
        Volley {
            script {
                for shot in 0..3 {
                    gun.shoot(shot);
                    wait 0.1;
                }
                wait until gun.is_cool();
            }
        },
    }
    transitions {
        Volley done => Volley,
    }
}
