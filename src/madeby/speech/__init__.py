"""Speech: decoding, finding the voice, and scoring it."""
