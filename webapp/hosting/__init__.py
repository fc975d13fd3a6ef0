"""Serves a WSGI application with waitress, sized for a whole class."""
