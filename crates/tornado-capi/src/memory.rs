//! The caller's memory. These types have private fields and no constructors, so their values all come from C, whose
//! side of the bargain is that each pointer is NULL or good for its length until the call returns.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{Failure, Outcome, Status};

/// UTF-8 text that ends with a zero byte.
#[repr(transparent)]
pub struct Text(*const c_char);

/// Items for the library to read.
#[repr(C)]
pub struct Slice<T> {
    items: *const T,
    count: usize,
}

/// Room for the library to fill.
#[repr(C)]
pub struct List<T> {
    items: *mut T,
    capacity: usize,
    count: MaybeUninit<usize>,
}

/// What a pointer that must not be NULL points to.
pub fn given<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| Failure(Status::NullPointer, format!("`{name}` is NULL")))
}

fn check_array<T>(items: *const T, count: usize) -> Outcome {
    given((!items.is_null()).then_some(()), "items")?;
    if !items.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure(Status::BadInput, format!("`items` is misaligned, or cannot hold {count} items")));
    }
    Ok(())
}

impl Text {
    pub(crate) fn read(&self, name: &str) -> Outcome<&str> {
        let start = given((!self.0.is_null()).then_some(self.0), name)?;
        // SAFETY: it is not NULL, so the caller vouches for it.
        let text = unsafe { CStr::from_ptr(start) };
        text.to_str().map_err(|error| Failure(Status::BadInput, format!("`{name}` must be UTF-8: {error}")))
    }
}

impl<T> Slice<T> {
    pub(crate) fn read(&self) -> Outcome<&[T]> {
        if self.count == 0 {
            return Ok(&[]);
        }
        check_array(self.items, self.count)?;
        // SAFETY: it is aligned and not NULL, and the caller vouches for `count` items there.
        Ok(unsafe { std::slice::from_raw_parts(self.items, self.count) })
    }
}

impl<T> List<T> {
    /// Writes all `count` of `items`, or none.
    pub(crate) fn fill_with(&mut self, count: usize, items: impl IntoIterator<Item = T>) -> Outcome {
        self.count.write(count);
        if count > self.capacity {
            let message = format!("there are {count} items, and the list has room for {}", self.capacity);
            return Err(Failure(Status::ShortBuffer, message));
        }
        if count > 0 {
            check_array(self.items, self.capacity)?;
        }
        for (index, item) in (0..count).zip(items) {
            // SAFETY: it is aligned and not NULL, and the caller vouches for `capacity` items there.
            unsafe { self.items.add(index).write(item) };
        }
        Ok(())
    }

    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    /// Lends its room to `write`, which returns how many items it has put at the start.
    pub(crate) fn fill_in_place(&mut self, write: impl FnOnce(&mut [MaybeUninit<T>]) -> usize) -> Outcome {
        check_array(self.items, self.capacity)?;
        // SAFETY: it is aligned and not NULL, and the caller vouches for `capacity` items there.
        self.count.write(write(unsafe { std::slice::from_raw_parts_mut(self.items.cast(), self.capacity) }));
        Ok(())
    }

    pub(crate) fn fill(&mut self, items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> Outcome {
        let items = items.into_iter();
        self.fill_with(items.len(), items)
    }
}

impl List<c_char> {
    pub(crate) fn fill_text(&mut self, text: &str) -> Outcome {
        self.fill_with(text.len() + 1, text.bytes().chain([0]).map(|byte| byte as c_char))
    }
}
