"""Random programs through Paddle's public API, checked against `opreg`."""
