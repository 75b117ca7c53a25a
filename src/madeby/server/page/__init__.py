"""The web page: a thin client of the HTTP API."""

from madeby.server.page.routes import router

__all__ = ["router"]
