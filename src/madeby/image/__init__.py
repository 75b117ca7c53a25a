"""Pictures: decoding, metadata, invisible marks and pixels."""
