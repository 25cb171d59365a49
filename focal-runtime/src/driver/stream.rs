//! Copying host memory past the processor's caches.

/// As `copy_from_slice`, for bytes that this core won't read again. An ordinary store first fetches
/// the line that it overwrites, which wastes a third of the memory's bandwidth.
#[cfg(target_arch = "x86_64")]
pub(crate) fn stream(to: &mut [u8], from: &[u8]) {
    let (head, lines, tail) = bytemuck::pod_align_to_mut::<u8, [std::arch::x86_64::__m128i; 4]>(to);
    let (first, rest) = from.split_at(head.len());
    let (middle, last) = rest.split_at(size_of_val(lines));
    head.copy_from_slice(first);
    tail.copy_from_slice(last);
    if lines.is_empty() {
        return;
    }
    // In assembly, so that it is just as fast in a debug build.
    // SAFETY: it copies `middle` to `lines`, which is aligned and just as long. It ends with the
    // fence that such stores need.
    unsafe {
        std::arch::asm!(
            "2:",
            ".irp at, 0, 16, 32, 48",
            "movdqu {value}, [{from} + \\at]",
            "movntdq [{to} + \\at], {value}",
            ".endr",
            "add {from}, 64",
            "add {to}, 64",
            "dec {count}",
            "jnz 2b",
            "sfence",
            from = inout(reg) middle.as_ptr() => _,
            to = inout(reg) lines.as_mut_ptr() => _,
            count = inout(reg) lines.len() => _,
            value = out(xmm_reg) _,
            options(nostack),
        );
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn stream(to: &mut [u8], from: &[u8]) {
    to.copy_from_slice(from);
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_alignment_and_length_is_copied() {
        let from: Vec<u8> = (1..=250).collect();
        for (start, len) in (0..17).flat_map(|start| (0..220).map(move |len| (start, len))) {
            let mut to = [0; 250];
            super::stream(&mut to[start..start + len], &from[3..3 + len]);
            assert_eq!(
                to[..],
                [
                    &vec![0; start],
                    &from[3..3 + len],
                    &vec![0; 250 - start - len]
                ]
                .concat()
            );
        }
    }
}
