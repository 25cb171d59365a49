//! The guarded text means what the preprocessor made of the plain one.

use focal_runtime::Result;

use crate::subject::Subject;

#[test]
fn the_branches_that_the_device_takes_are_guarded() -> Result<()> {
    let body = "#if defined(cl_khr_fp64) || defined(__NO_SUCH_VENDOR__)
        a[i] = 64;
        #elif __OPENCL_VERSION__ >= 110
        a[i] = 32;
        #endif
        a[0] = __OPENCL_VERSION__; a[1] = as_int(NAN); a[2] = isinf(INFINITY);";
    Subject::new("", body)?
        .allows(15)?
        .catches(16, &["wrote outside `a`"])?;
    Ok(())
}

#[test]
fn pragmas_and_overloads_keep_their_meaning() -> Result<()> {
    let helpers = "#define TIMES 2
        #pragma pack(push, 1)
        typedef struct { char tag; int value; } Packed;
        #pragma pack(pop)
        __attribute__((overloadable)) int get(global int* p, int i) { return p[i]; }
        __attribute__((overloadable)) int get(int value, int i) { return value + i; }";
    let body = "#pragma unroll TIMES
        for (int k = 0; k < 2; k++) a[k] = get(a, i) + get(1, i) + sizeof(Packed) + ((global Packed*)a)[i / 2].value;";
    Subject::new(helpers, body)?
        .allows(15)?
        .catches(16, &["read outside `a`"])?;
    Ok(())
}

#[test]
fn a_loop_keeps_its_pragma_wherever_guards_add_text() -> Result<()> {
    let helpers = "int sum_of(global int* p) {
        #pragma unroll
        for (int k = 1; k < 4; k++) p[0] += p[k];
        return p[0];
    }
    int twice(global int* p) {
        #pragma OPENCL FP_CONTRACT OFF
        while (p[0] < 0) p[0] = 0;
        return 2 * p[0];
    }";
    let body = "local int t[4];
        #pragma unroll
        for (int k = 0; k < 4; k++) (t + k)[0] = k;
        a[0] = sum_of(a + i) + twice(a) + t[3];";
    Subject::new(helpers, body)?
        .allows(12)?
        .catches(13, &["index 16 of 16"])?;
    Ok(())
}

#[test]
fn a_drivers_macro_stays_undefined() -> Result<()> {
    let helpers = "constant int LARGEST = CHAR_MAX;
        #undef CHAR_MAX
        constant int CHAR_MAX = 3;
        void unused(void) {
            #undef M_PI_F
        }
        constant int M_PI_F = 4;";
    Subject::new(helpers, "a[i] = LARGEST + CHAR_MAX + M_PI_F;")?
        .allows(15)?
        .catches(16, &["index 16 of 16"])?;
    Ok(())
}
