"""What makes Python start quickly in the browser. Each runs in a process of its own."""

import subprocess
import sys
import textwrap


def run(code):
    subprocess.run([sys.executable, "-c", textwrap.dedent(code)], check=True)


def test_a_postponed_module_is_imported_when_it_is_used():
    run("""
        import sys
        from tokenviz.site.browser.on_demand import postpone
        postpone(name := "numpy.linalg._umath_linalg")
        import numpy as np
        assert not hasattr(sys.modules[name], "__file__")
        assert np.linalg.inv([[2.0]]).item() == 0.5
        assert np.linalg.inv([[4.0]]).item() == 0.25
        assert hasattr(sys.modules[name], "__file__")
    """)


def test_classes_that_share_generated_bytecode_keep_their_own_defaults():
    run("""
        import marshal, types
        from dataclasses import make_dataclass
        from tokenviz.site.browser import generated
        generated.FILE = types.SimpleNamespace(read_bytes=lambda: marshal.dumps({}))
        generated.reuse_bytecode()
        one = make_dataclass("Count", [("n", int, 1)])
        compiled = dict(generated.by_source)
        two = make_dataclass("Count", [("n", int, 2)])
        assert compiled and generated.by_source == compiled
        assert (one().n, two().n) == (1, 2)
    """)


def test_a_saved_pattern_matches_as_a_new_one_does():
    run("""
        import marshal, re, types
        from tokenviz.site.browser import generated
        generated.FILE = types.SimpleNamespace(read_bytes=lambda: marshal.dumps({}))
        generated.reuse_bytecode()
        for _ in range(2):
            assert re.search("(?P<run>[é-ü]+)", "aÉü", re.IGNORECASE)["run"] == "Éü"
            assert re.search("(?P<run>[é-ü]+)", "aÉü")["run"] == "ü"
            assert len(generated.by_source) == 2
            generated.by_source.update(marshal.loads(marshal.dumps(generated.by_source)))
            re.purge()
    """)


def test_an_import_waits_until_its_name_is_used():
    run(r"""
        import sys
        from tokenviz.site.browser.lazy_imports import rewritten
        source = b'''if True: pass
        from tokenviz.textbook import bpe as later
        from tokenviz.core import limits, prose, work
        def use(): return later
        def shadow(limits): return limits
        class Quoted:
            field: "list[prose]" = lambda: prose
        '''.replace(b"\n        ", b"\n")
        exec(compile(rewritten(source), "", "exec"))
        assert "tokenviz.textbook" not in sys.modules
        assert use() is sys.modules["tokenviz.textbook.bpe"]
        assert shadow(3) == 3
        assert {"limits", "prose", "work"} <= set(globals())
    """)
