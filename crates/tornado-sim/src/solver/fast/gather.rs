//! Reading and writing scattered points, from several threads at once and without bounds checks.
#![allow(unsafe_code)]

use crate::lanes::{Quad, Quads, ROW, Real, prefetch};
use std::marker::PhantomData;

/// Sixteen places in a tile's quads.
pub(super) type Places = [u32; ROW];

/// A tile's positions and degrees, lent to all the tasks of one phase.
///
/// Every method is safe to call only under this contract, which the phases and the schedule establish: each place or
/// slot that is passed is in bounds, and no other thread uses it during the phase.
#[derive(Clone, Copy)]
pub(super) struct SharedPoints<'a> {
    quads: *mut Quad,
    degrees: *mut u32,
    count: usize,
    borrow: PhantomData<&'a mut ()>,
}

// SAFETY: the pointers come from exclusive borrows, and by the contract threads use disjoint elements.
unsafe impl Sync for SharedPoints<'_> {}

impl<'a> SharedPoints<'a> {
    pub fn new((quads, degrees): (&'a mut [Quad], &'a mut [u32])) -> Self {
        assert_eq!(quads.len(), degrees.len());
        Self { quads: quads.as_mut_ptr(), degrees: degrees.as_mut_ptr(), count: quads.len(), borrow: PhantomData }
    }

    pub fn prefetch_row(self, row: usize) {
        prefetch(self.quads.cast::<[Quad; ROW]>().wrapping_add(row));
    }

    #[inline(always)]
    pub unsafe fn gather<F: Real>(self, token: F::Token, places: &Places, part: usize) -> Quads<F> {
        // SAFETY: by the contract.
        F::gather(token, |lane| unsafe { self.quad(places[part * F::LANES + lane]) })
    }

    #[inline(always)]
    pub unsafe fn scatter<F: Real>(self, quads: Quads<F>, places: &Places, part: usize) {
        // SAFETY: by the contract.
        F::scatter(quads, |lane, quad| unsafe { *self.quads.add(places[part * F::LANES + lane] as usize) = quad });
    }

    #[inline(always)]
    pub unsafe fn quad(self, place: u32) -> Quad {
        debug_assert!((place as usize) < self.count);
        // SAFETY: by the contract.
        unsafe { *self.quads.add(place as usize) }
    }

    pub unsafe fn degree(self, slot: usize) -> &'a mut u32 {
        assert!(slot < self.count);
        // SAFETY: by the contract.
        unsafe { &mut *self.degrees.add(slot) }
    }
}
