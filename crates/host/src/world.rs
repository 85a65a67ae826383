//! The time and the randomness that the caller lends, and the ids made from them.

use std::time::{Duration, UNIX_EPOCH};

use uuid::{Builder, Uuid};

/// Fills a buffer with random bytes. Tokens come from it, so outside tests it must be cryptographically secure.
pub type Random = Box<dyn Fn(&mut [u8])>;

/// The last millisecond that has a four-digit year.
const END_OF_TIME: u64 = 253_402_300_799_999;
const ALPHANUMERIC: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

pub(crate) struct World {
    /// Milliseconds since 1970, fixed for the length of one call.
    pub now: u64,
    pub random: Random,
}

impl World {
    fn bytes<const N: usize>(&self) -> [u8; N] {
        let mut bytes = [0; N];
        (self.random)(&mut bytes);
        bytes
    }

    pub(crate) fn uuid(&self) -> Uuid {
        Builder::from_random_bytes(self.bytes()).into_uuid()
    }

    /// `prefix` and `N` random letters and digits, each worth a little under six bits.
    pub(crate) fn id<const N: usize>(&self, prefix: &str) -> String {
        let letter = |byte: u8| ALPHANUMERIC.get(usize::from(byte) % ALPHANUMERIC.len()).copied().map(char::from);
        prefix.chars().chain(self.bytes::<N>().into_iter().filter_map(letter)).collect()
    }

    pub(crate) fn token(&self, prefix: &str) -> String {
        self.id::<43>(prefix)
    }

    /// A message id that sorts after `previous`, unless that one's clock is unbelievable.
    pub(crate) fn message_id(&self, previous: Option<&str>) -> String {
        let now = MessageClock::at(self.now);
        let lead = previous.and_then(MessageClock::of).map(|clock| clock.lead_over(now));
        let step = lead.filter(|lead| *lead <= MessageClock::HOUR).map_or(0, |lead| lead + 1);
        self.id::<14>(&format!("msg_{:012x}", (now.0 + step) & MessageClock::MASK))
    }
}

/// The 48 bits at the start of a message id, which order a transcript. They wrap about every two years.
#[derive(Clone, Copy)]
pub(crate) struct MessageClock(u64);

impl MessageClock {
    const MASK: u64 = (1 << 48) - 1;
    const TICKS_PER_MS: u64 = 4096;
    const HOUR: u64 = 3_600_000 * Self::TICKS_PER_MS;
    /// Ids are dated two minutes back, so that a client with a fast clock does not overtake the answer.
    const BACKDATED_MS: u64 = 120_000;

    pub(crate) fn at(now: u64) -> Self {
        Self(now.wrapping_sub(Self::BACKDATED_MS).wrapping_mul(Self::TICKS_PER_MS) & Self::MASK)
    }

    /// The clock of `id`, if it is a well-formed message id.
    pub(crate) fn of(id: &str) -> Option<Self> {
        let (clock, random) = id.strip_prefix("msg_")?.split_at_checked(12)?;
        let well_formed = clock.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
            && random.len() == 14
            && random.bytes().all(|byte| byte.is_ascii_alphanumeric());
        u64::from_str_radix(clock, 16).ok().filter(|_| well_formed).map(Self)
    }

    fn lead_over(self, other: Self) -> u64 {
        self.0.wrapping_sub(other.0) & Self::MASK
    }

    pub(crate) fn is_after(self, other: Self) -> bool {
        (1..=Self::MASK / 2).contains(&self.lead_over(other))
    }

    pub(crate) fn is_over_an_hour_after(self, other: Self) -> bool {
        self.is_after(other) && self.lead_over(other) > Self::HOUR
    }
}

pub(crate) fn iso_time(ms: u64) -> String {
    humantime::format_rfc3339_millis(UNIX_EPOCH + Duration::from_millis(ms.min(END_OF_TIME))).to_string()
}

pub(crate) fn parse_time(text: &str) -> Option<u64> {
    humantime::parse_rfc3339(text).ok()?.duration_since(UNIX_EPOCH).ok()?.as_millis().try_into().ok()
}

/// Reads the 8-4-4-4-12 form, and none of the others that a UUID can be written in.
pub(crate) fn parse_uuid(text: &str) -> Option<Uuid> {
    Uuid::try_parse(text).ok().filter(|_| text.len() == uuid::fmt::Hyphenated::LENGTH)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn world(now: u64) -> World {
        World { now, random: Box::new(|bytes| bytes.fill(0)) }
    }

    #[test]
    fn a_message_id_carries_the_backdated_clock() {
        assert_eq!(world(1_790_932_811_304).message_id(None), "msg_0fbe8296800000000000000000");
    }

    #[test]
    fn a_new_id_follows_the_last_even_where_the_clock_wraps() {
        let mut rng = fastrand::Rng::with_seed(6);
        let wrap = (1 << 36) * 26 + MessageClock::BACKDATED_MS;
        for _ in 0..1000 {
            let mut moment = || world(wrap - 1_000_000 + rng.u64(..2_000_000));
            let last = moment().message_id(None);
            let next = moment().message_id(Some(&last));
            assert!(MessageClock::of(&next).unwrap().is_after(MessageClock::of(&last).unwrap()), "{last} {next}");
        }
    }

    #[test]
    fn any_time_can_be_written() {
        assert_eq!([0, u64::MAX].map(iso_time), ["1970-01-01T00:00:00.000Z", "9999-12-31T23:59:59.999Z"]);
    }
}
