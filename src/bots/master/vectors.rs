//! Runs the networks with AVX2 where the processor has it. The results are the same without.

/// `work` and all that it calls must be inlined, since only this function's own code is compiled anew.
/// `docs/benchmarks.md` has the gain that this `unsafe` buys.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn with_vectors<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            // It is safe, since the processor has every feature that the function enables.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}
