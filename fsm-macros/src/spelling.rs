//! Guessing which name a misspelt one stands for.

/// The closest of `known`, if one is close: a few slips away, or with a part added or left off.
pub fn nearest<'k>(wrong: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let wrong = wrong.to_lowercase();
    let letters: Vec<char> = wrong.chars().collect();
    let (mut nearest, mut least) = (None, usize::MAX);
    for name in known {
        match distance_if_close(&wrong, &letters, name) {
            Some(distance) if distance < least => (nearest, least) = (Some(name), distance),
            _ => {}
        }
    }
    nearest
}

/// `wrong` is in lowercase, and `letters` are its own.
fn distance_if_close(wrong: &str, letters: &[char], name: &str) -> Option<usize> {
    let name = name.to_lowercase();
    let name_letters: Vec<char> = name.chars().collect();
    let length_gap = letters.len().abs_diff(name_letters.len());
    let slips_allowed = (letters.len().max(name_letters.len()) + 1) / 3;
    let is_long_enough = letters.len().min(name_letters.len()) >= 3;
    if is_long_enough && (name.contains(wrong) || wrong.contains(&*name)) {
        return Some(length_gap);
    }
    (length_gap <= slips_allowed)
        .then(|| slips(letters, &name_letters))
        .filter(|slips| *slips <= slips_allowed)
}

/// Edit distance, counting a swap of neighbours as one.
fn slips(from: &[char], to: &[char]) -> usize {
    let mut two_back = vec![0; to.len() + 1];
    let mut previous: Vec<usize> = (0..=to.len()).collect();
    let mut current = two_back.clone();
    for i in 0..from.len() {
        current[0] = i + 1;
        for j in 0..to.len() {
            let replace = previous[j] + usize::from(from[i] != to[j]);
            current[j + 1] = replace.min(previous[j + 1] + 1).min(current[j] + 1);
            if i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j] {
                current[j + 1] = current[j + 1].min(two_back[j - 1] + 1);
            }
        }
        (two_back, previous, current) = (previous, current, two_back);
    }
    previous[to.len()]
}
