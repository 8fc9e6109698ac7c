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
