"""`tv.explore`: the pages in a notebook's cell. It is a transport for `screen/`, over anywidget."""
