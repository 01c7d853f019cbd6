"""Text: shaped by HarfBuzz, broken into lines, and drawn from an atlas of glyphs."""
