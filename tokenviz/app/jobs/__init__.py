"""Long work, which runs in other processes so that it slows no one's page."""
