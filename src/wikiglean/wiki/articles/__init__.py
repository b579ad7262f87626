"""An article as HTML, wikitext or plain text, to an `Article`."""
