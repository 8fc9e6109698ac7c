import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.quick"]

# Two test processes share two cores, so the threads of NumPy and PyTorch would only wait on them.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# By default, Python looks for garbage after every 700 new objects, and training makes millions.
gc.set_threshold(100_000, 20, 50)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=100,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    folder = os.environ.get("TOKENVIZ_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("TOKENVIZ_DATA doesn't name the reference data (see docs/development.md)")
    return Path(folder)


@pytest.fixture(scope="session")
def novels(data_dir):
    return (data_dir / "english" / "english_novels.txt").read_text(encoding="utf-8")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skips_in_ci((yield))


def _fail_skips_in_ci(report):
    """A laptop may lack a browser or a network; CI may not."""
    left_out = getattr(report, "left_out", False)  # by --quick
    if report.skipped and not left_out and os.environ.get("TOKENVIZ_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, which CI doesn't allow: {report.longrepr}"
    return report
