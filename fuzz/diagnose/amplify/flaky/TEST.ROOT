# Makes this folder a jtreg test suite.
