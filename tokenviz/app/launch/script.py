"""What the `tokenviz` command runs. Streamlit reads the settings in the folder beside it."""

from tokenviz.app.shell import main

main()
