"""Images, sheets and sounds: finding, decoding and caching."""
