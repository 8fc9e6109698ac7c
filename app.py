"""`streamlit run app.py` opens tokenviz."""

from tokenviz.app.shell import main

main()
