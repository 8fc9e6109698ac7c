"""Draws any page as plain HTML, for a transport such as the static site.

A transport carries actions from `static/mount.js` to a `Screen`, and carries the replies back.
"""
