"""Blocks that hold other blocks."""

import streamlit as st

from tokenviz.app.render.dispatch import draw, draw_all
from tokenviz.app.tab import stay
from tokenviz.pages.shared.blocks import Columns, Fold, Group, Menu, Row


@draw.register
def _group(group: Group) -> None:
    with st.container(key=group.key):
        draw_all(group.children)


@draw.register
def _row(row: Row) -> None:
    with st.container(horizontal=True, vertical_alignment=row.align, key=row.key):
        draw_all(row.children)


@draw.register
def _columns(columns: Columns) -> None:
    places = st.columns(columns.widths, gap="medium", vertical_alignment=columns.align)
    for place, child in zip(places, columns.children, strict=True):
        with place:
            draw(child)


@draw.register
def _menu(menu: Menu) -> None:
    with st.popover(menu.label, key=menu.key, on_change=stay if menu.lazy else "ignore") as panel:
        if panel.open or not menu.lazy:
            with st.container(width=menu.width or "stretch"):
                draw_all(menu.children)


@draw.register
def _fold(fold: Fold) -> None:
    with st.expander(fold.label, key=fold.key, on_change=stay) as panel:
        if panel.open:
            draw_all(fold.children)
