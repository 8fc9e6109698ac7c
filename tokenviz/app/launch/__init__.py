"""Start the app's server."""
