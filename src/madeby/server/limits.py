"""Sizes and times past which the server refuses a request."""

from madeby.limits import MAX_FILE_BYTES

MAX_SCAN_BYTES = MAX_FILE_BYTES + 2**16  # Leaves room for the form around the file.
MAX_BATCH_BYTES = 512 * 2**20
MAX_JSON_BYTES = 16 * 2**20
MAX_OTHER_BODY_BYTES = 2**12
MAX_BATCH_PARTS = 10_000
MAX_BATCH_UPLOADS_AT_ONCE = 16
MAX_UNPACKED_DOCUMENTS = 100_000
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_NAME_LENGTH = 1000
STALLED_SECONDS = 30
