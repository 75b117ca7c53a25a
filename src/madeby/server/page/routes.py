"""The page's screens and files."""

from fastapi import APIRouter

router = APIRouter(include_in_schema=False)
