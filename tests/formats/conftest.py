import pytest


@pytest.fixture(scope="session")
def flores(data_dir):
    """The first 100 lines of each language."""
    files = sorted((data_dir / "flores" / "dev").iterdir())
    return [line for file in files for line in file.read_text("utf-8").split("\n")[:100]]
