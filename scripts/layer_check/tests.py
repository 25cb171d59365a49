"""The checker finds what is planted in small crates, and nothing else."""

import tempfile
import unittest
from pathlib import Path

from .rules import check_crate


def check(files: dict[str, str], crate: str = "focal-runtime") -> str:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / crate
        for name, text in files.items():
            file = folder / "src" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
        return "\n".join(check_crate(folder)).replace(f"{folder}/src/", "")


def check_low(code: str) -> str:
    """Checks a crate in which `high` depends on `low`, and `low` holds `code`."""
    return check(
        {
            "lib.rs": "mod high; mod low; pub use high::{High, High as Renamed, inner::*};",
            "high/mod.rs": "pub mod inner; use crate::low::Low; pub struct High; make!(Made);",
            "high/inner.rs": "pub fn globbed() {} make!(Clone, Deep);"
            "#[macro_export] macro_rules! exported {}",
            "low.rs": "pub struct Low;\n" + code,
        }
    )


class Paths(unittest.TestCase):
    def test_each_way_to_name_an_item_is_an_edge(self) -> None:
        for code in [
            "use crate::high::High;",
            "use crate::high;",
            "use crate::high::*;",
            "use crate::high::{self as other};",
            "use crate::{low::Low, high::{inner::{globbed}}};",
            "use super::High;",
            "use crate::Renamed as _;",
            "use crate::globbed;",
            "use crate::high::Made;",
            "use crate::Deep;",
            "use crate::high::NamedByAMacro;",
            "use crate as root; fn f(_: root::High) {}",
            "use super::*; fn f(_: High) {}",
            "pub use crate::High; fn f(_: High) {}",
            "fn f() { use crate::High; }",
            "fn f() { crate::High::new::<u8>(); }",
            "fn f() { crate::exported!(); }",
            "fn f<'a>(_: &'a self::super::High, _: &'a u8) {}",
            "fn f() { ['\"', '\\'']; crate::globbed(); '\"'; }",
            "struct Wrapper(pub (crate::High, u8));",
            "macro_rules! m { () => { $crate::globbed() } }",
            "mod inline { use super::super::High; }",
            "#[cfg(not(test))] use crate::High;",
            "#[cfg(any(test, unix))] use crate::High;",
            "#[cfg(test)] mod tests {} use crate::High;",
            "struct S { #[cfg(test)] a: u8, b: crate::High }",
        ]:
            with self.subTest(code):
                self.assertIn("high -> low -> high", check_low(code))

    def test_text_and_tests_are_no_edge(self) -> None:
        for code in [
            "// crate::High",
            "/// [`crate::High`]",
            "/* /* nested */ crate::High */",
            'const S: &str = "\\" crate::High";',
            'const S: &str = r#"" crate::High "#;',
            "fn f() { quote!(crate::High); }",
            "#[cfg(test)] mod tests { use crate::High; }",
            "#[cfg(all(unix, test))] mod file_that_is_never_read;",
            "pub use crate::High;",
            "use super::*; #[derive(Clone)] struct S; fn f(globbed: u8) { x.globbed(); }",
            "pub(in crate::high) fn f() {}",
            "use other_crate::high::High; fn f(_: ::high::High) {}",
        ]:
            with self.subTest(code):
                self.assertEqual(check_low(code), "")


class Cycles(unittest.TestCase):
    def test_a_long_cycle_is_printed_with_its_places(self) -> None:
        files = {
            "lib.rs": "mod a; mod b; mod c;",
            "a.rs": "pub struct A(crate::b::B);",
            "b.rs": "/*\n*/\npub struct B(crate::c::C);",
            "c.rs": "use crate::{\na::A,\n};\npub struct C;",
        }
        expected = [
            "a cycle in crate of focal-runtime: a -> b -> c -> a",
            "  a.rs:1: crate::b::B",
            "  b.rs:3: crate::c::C",
            "  c.rs:2: crate::a::A",
        ]
        self.assertEqual(check(files).splitlines(), expected)

    def test_files_of_one_folder_are_found_through_its_reexports(self) -> None:
        files = {
            "lib.rs": "mod f;",
            "f/mod.rs": "mod a; mod b; pub(crate) use a::A; pub(crate) use self::b::B;",
            "f/a.rs": "pub struct A;",
            "f/b.rs": "use crate::f::A; pub struct B;",
        }
        self.assertEqual(check(files), "")
        files["f/a.rs"] += "use super::B;"
        self.assertIn("crate::f of focal-runtime: a -> b -> a", check(files))

    def test_a_folders_own_items_are_one_part(self) -> None:
        files = {
            "lib.rs": "mod f;",
            "f/mod.rs": "mod a; pub use a::A; pub struct Own;",
            "f/a.rs": "use super::Own; pub struct A;",
        }
        self.assertEqual(check(files), "")
        for code in ["fn f(_: a::A) {}", "use a::A as Private;", "fn f(_: A) {}"]:
            with self.subTest(code):
                changed = files | {"f/mod.rs": files["f/mod.rs"] + code}
                self.assertIn("mod.rs -> a -> mod.rs", check(changed))

    def test_two_folders_form_a_cycle_though_no_files_do(self) -> None:
        files = {
            "lib.rs": "mod f; mod g;",
            "f/mod.rs": "pub mod a; pub mod b;",
            "f/a.rs": "use crate::g::G;",
            "f/b.rs": "pub struct B;",
            "g.rs": "use crate::f::b::B; pub struct G;",
        }
        self.assertIn("f -> g -> f", check(files))

    def test_an_inline_module_is_part_of_its_file(self) -> None:
        code = "mod sealed { impl Sealed for super::Low {} } trait T: sealed::Sealed {}"
        self.assertEqual(check_low(code), "")


class ContextField(unittest.TestCase):
    def test_it_is_refused_in_the_runtime_only(self) -> None:
        for code in ["self.ctx.0.pool", "context\n.0", "q.context().0"]:
            with self.subTest(code):
                files = {"lib.rs": "fn f() { " + code + " }"}
                self.assertIn("lib.rs:1: ", check(files))
                self.assertEqual(check(files, crate="focal-syntax"), "")

    def test_other_fields_and_comments_pass(self) -> None:
        self.assertEqual(check({"lib.rs": "fn f() { self.0; ctx.pool; ctx..0; } // ctx.0"}), "")
