//! A derive may depend on one of the user's features, which brings its crate.

use std::fs;

use crate::Crate;

const MAIN: &str = r#"
#[focal_runtime::cl_kernels(
    source = "typedef enum { WALL } Cell; typedef struct { char tag; Cell cell; } Site;",
    derive = [
        Eq,
        #[cfg(feature = "serde")] Serialize,
        #[cfg(feature = "serde")] serde::Deserialize,
        #[cfg(any())] Hash,
        #[cfg(all())] Hash,
        #[cfg(any())] absent::Macro,
    ]
)]
mod kernels {
    #[cfg(feature = "serde")]
    use serde::Serialize;
}

fn main() {
    let sites = std::collections::HashSet::from([kernels::types::Site::default(); 2]);
    print!("{}", sites.len());
    #[cfg(feature = "serde")]
    {
        let saved = serde_json::to_string(&sites).unwrap();
        assert_eq!(sites, serde_json::from_str(&saved).unwrap());
        print!(" {saved}");
    }
}
"#;

const SERDE: &str = "
dependencies.serde = { version = '1', features = ['derive'], optional = true }
dependencies.serde_json = { version = '1', optional = true }
features.serde = ['dep:serde', 'dep:serde_json']
";

#[test]
fn serde_may_be_optional() {
    let user = Crate::new("optional");
    let manifest = fs::read_to_string(user.0.join("Cargo.toml")).unwrap();
    user.write("Cargo.toml", format!("{SERDE}{manifest}"));
    user.write("src/main.rs", MAIN);
    assert_eq!(user.cargo("run"), "1");
    assert_eq!(
        user.cargo("run --features serde"),
        r#"1 [{"tag":0,"cell":0}]"#
    );
}
