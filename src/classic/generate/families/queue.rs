//! Jobs that any thread may borrow, and whose results are taken in order.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// A job that is out for longer is lent again. Its thread may have panicked, or been left behind
/// by a fork. Doing a job twice changes nothing.
const LOAN: Duration = Duration::from_secs(10);

/// The place of a job among all that a queue has had.
pub type Ticket = u64;

pub struct Queue<Job, Done> {
    first: Ticket,
    loans: VecDeque<Loan<Job, Done>>,
}

struct Loan<Job, Done> {
    job: Job,
    since: Option<Instant>,
    done: Option<Done>,
}

impl<Job: Clone, Done> Queue<Job, Done> {
    pub fn new() -> Self {
        Self { first: 0, loans: VecDeque::new() }
    }

    pub fn len(&self) -> usize {
        self.loans.len()
    }

    pub fn push(&mut self, job: Job) {
        self.loans.push_back(Loan { job, since: None, done: None });
    }

    pub fn oldest(&self) -> Option<&Job> {
        self.loans.front().map(|loan| &loan.job)
    }

    /// Lends out the oldest job that no thread is doing.
    pub fn lend(&mut self) -> Option<(Ticket, Job)> {
        let is_free = |loan: &Loan<Job, Done>| {
            loan.done.is_none() && loan.since.is_none_or(|since| since.elapsed() > LOAN)
        };
        let (ticket, loan) = (self.first..).zip(&mut self.loans).find(|(_, loan)| is_free(loan))?;
        loan.since = Some(Instant::now());
        Some((ticket, loan.job.clone()))
    }

    /// Ends a loan. Without a result, the job is free again.
    pub fn hand_in(&mut self, ticket: Ticket, done: Option<Done>) {
        let place = ticket.checked_sub(self.first);
        if let Some(loan) = place.and_then(|place| self.loans.get_mut(place as usize)) {
            loan.since = None;
            loan.done = loan.done.take().or(done);
        }
    }

    /// Takes the oldest job with its result, if that job is done.
    pub fn pop(&mut self) -> Option<(Job, Done)> {
        let done = self.loans.front_mut()?.done.take()?;
        self.first += 1;
        Some((self.loans.pop_front()?.job, done))
    }
}

#[cfg(test)]
#[test]
fn results_come_in_order_and_a_job_handed_back_is_lent_again() {
    let mut queue = Queue::new();
    "abc".chars().for_each(|job| queue.push(job));
    assert_eq!([queue.lend(), queue.lend()], [Some((0, 'a')), Some((1, 'b'))]);
    queue.hand_in(1, Some('B'));
    assert_eq!(queue.pop(), None);
    queue.hand_in(0, None);
    assert_eq!([queue.lend(), queue.lend(), queue.lend()], [Some((0, 'a')), Some((2, 'c')), None]);
    queue.hand_in(0, Some('A'));
    assert_eq!([queue.pop(), queue.pop(), queue.pop()], [Some(('a', 'A')), Some(('b', 'B')), None]);
    // A second borrower comes late.
    queue.hand_in(0, Some('A'));
    assert_eq!(queue.pop(), None);
}
