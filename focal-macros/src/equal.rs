//! A test for equal values.

/// Whether all the values are equal to each other. That is true if there are none.
pub(crate) fn all_equal<T: PartialEq>(values: impl IntoIterator<Item = T>) -> bool {
    let mut values = values.into_iter();
    match values.next() {
        Some(first) => values.all(|value| value == first),
        None => true,
    }
}
