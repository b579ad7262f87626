"""People's judgements of `complement`, as in sections 5.2 and 5.3 of Eklou, Asano and Yoshikawa (2012)."""
