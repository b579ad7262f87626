"""Side-by-side timings. Run them with `make bench` on a quiet machine."""
