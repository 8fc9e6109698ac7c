"""Why a text splits as it does, and why not another way."""
